//! Reading an argument that repeats along some axes of the result, or has its axes in another order.

use burin_layout::{Along, Layout};
use smallvec::SmallVec;

/// The length of each axis of the result and the argument's stride along it, last axis first.
/// Axes that the argument runs through as one are merged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Walk(Vec<(usize, usize)>);

impl Walk {
    /// The walk with these lengths and strides, first axis first. The default walk reads straight through.
    pub fn new(axes: impl DoubleEndedIterator<Item = (usize, usize)>) -> Self {
        let mut merged: Vec<(usize, usize)> = Vec::new();
        for (len, stride) in axes.rev().filter(|&(len, _)| len != 1) {
            match merged.last_mut() {
                Some((inner, step)) if inner.saturating_mul(*step) == stride => *inner = inner.saturating_mul(len),
                _ => merged.push((len, stride)),
            }
        }
        if matches!(merged[..], [(_, 1)]) { Self::default() } else { Self(merged) }
    }

    /// The walk of one side of an agreement, unless it pairs by key.
    pub fn along(result: &Layout, own: &Layout, alongs: &[Along]) -> Option<Self> {
        let strides = own.strides();
        let axes = result.shape().iter().zip(alongs).map(|(&len, along)| match along {
            Along::Stretch => Some((len, 0)),
            Along::Axis(axis) => Some((len, strides[*axis])),
            Along::Keyed(..) => None,
        });
        Some(Self::new(axes.collect::<Option<SmallVec<[_; 4]>>>()?.into_iter()))
    }

    pub fn is_straight(&self) -> bool {
        self.0.is_empty()
    }

    /// Copies out the items for the result's positions from `start`.
    pub(super) fn read<T: Copy>(&self, items: &[T], start: usize, mut out: &mut [T]) {
        let Some((&(len, stride), outer)) = self.0.split_first() else {
            return out.copy_from_slice(&items[start..start + out.len()]);
        };
        let (mut within, mut rest, mut base) = (start % len, start / len, 0);
        let mut counters: SmallVec<[usize; 4]> = SmallVec::new();
        for &(len, stride) in outer {
            counters.push(rest % len);
            base += rest % len * stride;
            rest /= len;
        }
        let counters = &mut counters[..];
        while !out.is_empty() {
            let (run, after) = out.split_at_mut(out.len().min(len - within));
            let from = base + within * stride;
            match stride {
                0 if run.len() >= LONG_RUN => run.fill(items[from]),
                1 if run.len() >= LONG_RUN => run.copy_from_slice(&items[from..from + run.len()]),
                _ => run.iter_mut().enumerate().for_each(|(at, item)| *item = items[from + at * stride]),
            }
            (out, within) = (after, 0);
            for (counter, &(len, stride)) in counters.iter_mut().zip(outer) {
                *counter += 1;
                base += stride;
                if *counter < len {
                    break;
                }
                (*counter, base) = (0, base - len * stride);
            }
        }
    }
}

/// Shorter runs don't repay setting up a vector loop.
const LONG_RUN: usize = 8;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_may_start_anywhere() {
        let walk = Walk::new([(2, 1), (2, 0), (3, 2)].into_iter());
        let all = [0, 2, 4, 0, 2, 4, 1, 3, 5, 1, 3, 5];
        for start in 0..all.len() {
            let mut out = vec![0; all.len() - start];
            walk.read(&[0, 1, 2, 3, 4, 5], start, &mut out);
            assert_eq!(out, all[start..]);
        }
        assert!(Walk::new([(2, 3), (1, 0), (3, 1)].into_iter()).is_straight());
    }
}
