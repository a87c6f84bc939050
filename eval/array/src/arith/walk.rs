//! Reading an argument where it lies, although the result repeats it, reorders it or takes only part of it.

use burin_layout::{Along, Layout, Shape};
use multiversion::multiversion;
use smallvec::SmallVec;

use crate::{Positions, arith};

/// Where each position of a result is in an argument. The default walk reads straight through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Walk {
    start: usize,
    /// Last axis first. Axes that the argument runs through as one are merged.
    strides: Vec<Stride>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stride {
    len: usize,
    step: isize,
    /// Where a rotated axis goes back to its beginning. For any other axis it is the length.
    wrap: usize,
}

/// A rearrangement of an array of some shape, which a walk can follow.
#[derive(Clone, Debug)]
pub struct View {
    of: Shape,
    /// For each axis of the result, the axis that it runs along, unless it repeats, and its positions there.
    axes: Vec<(Option<usize>, Positions<'static>)>,
}

/// Shorter runs don't repay setting up a vector loop.
const LONG_RUN: usize = 8;

impl View {
    pub fn new(of: &[usize]) -> Self {
        Self { of: of.into(), axes: Vec::new() }
    }

    /// The view that takes every axis whole but one.
    pub fn along(of: &[usize], axis: usize, positions: Positions<'static>) -> Self {
        let mut view = Self::new(of);
        (0..of.len()).for_each(|own| view.push(own, Positions::all(of[own])));
        view.axes[axis].1 = positions;
        view
    }

    /// Adds an axis, whose positions are stepped or one whole cycle. Where two run along one axis, their positions add.
    pub fn push(&mut self, axis: usize, positions: Positions<'static>) {
        self.axes.push((Some(axis), positions));
    }

    /// Adds an axis along which the items repeat.
    pub fn stretch(&mut self, len: usize) {
        self.axes.push((None, Positions::all(len)));
    }

    /// If the items along an axis of the view are a window that slides along an axis of the array, that axis.
    pub fn sliding(&self, along: arith::Along) -> Option<arith::Along> {
        let axis = self.axes.windows(2).position(|pair| pair[0].0.is_some() && pair[0].0 == pair[1].0)?;
        let own = arith::Along::new(Some(&self.of).filter(|it| axis < it.len())?, axis);
        let mut windows = self.of.clone();
        windows[axis] = (own.len + 1).checked_sub(along.len)?;
        windows.insert(axis + 1, along.len);
        let is_like = |(at, (source, positions)): (usize, &(Option<usize>, Positions))| {
            *source == Some(at - usize::from(at > axis))
                && matches!(*positions, Positions::Stepped { first: 0, step: 1, len } if len == windows[at])
        };
        let is_sliding = self.axes.len() == windows.len() && self.axes.iter().enumerate().all(is_like);
        (is_sliding && along.inner == own.inner).then_some(own)
    }
}

impl Walk {
    /// The walk with these lengths and strides, first axis first.
    pub fn new(axes: impl DoubleEndedIterator<Item = (usize, usize)>) -> Self {
        Self::merged(0, axes.rev().map(|(len, step)| Stride::plain(len, step as isize)))
    }

    fn merged(start: usize, strides: impl Iterator<Item = Stride>) -> Self {
        let mut merged: Vec<Stride> = Vec::new();
        for Stride { len, step, wrap } in strides.filter(|it| it.len != 1) {
            match merged.last_mut() {
                Some(inner) if inner.wrap == inner.len && inner.step.wrapping_mul(inner.len as isize) == step => {
                    (inner.len, inner.wrap) = (inner.len.saturating_mul(len), inner.len.saturating_mul(wrap));
                }
                _ => merged.push(Stride { len, step, wrap }),
            }
        }
        if matches!(merged[..], [Stride { len, step: 1, wrap }] if wrap == len) {
            merged.clear();
        }
        Self { start, strides: merged }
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

    /// The walk to a view of what this one reads, if there is one. A straight walk always has one.
    pub fn through(&self, view: &View) -> Option<Self> {
        let groups = self.split(&view.of)?;
        let (mut start, mut strides) = (self.start, Vec::new());
        for (axis, positions) in view.axes.iter().rev() {
            let (first, len) = (positions.get(0), positions.len());
            let Some(axis) = *axis else {
                strides.push(Stride::plain(len, 0));
                continue;
            };
            let is_alone = view.axes.iter().filter(|it| it.0 == Some(axis)).count() == 1;
            let offset = match (positions, &groups[axis][..]) {
                (_, group) if len == 1 && (is_alone || first == 0) => offset(group, first),
                (Positions::Stepped { step: 1, .. }, group) if is_alone && len == view.of[axis] => {
                    strides.extend_from_slice(group);
                    0
                }
                (&Positions::Stepped { step, .. }, [own]) if own.wrap == own.len => {
                    strides.push(Stride::plain(len, step.wrapping_mul(own.step)));
                    own.offset(first)
                }
                (Positions::Cyclic { .. }, [own]) if own.wrap == own.len => {
                    strides.push(Stride { wrap: len - first, ..*own });
                    own.offset(first)
                }
                _ => return None,
            };
            start = start.wrapping_add_signed(offset);
        }
        Some(Self::merged(start, strides.into_iter()))
    }

    /// The strides that make up each axis of a shape.
    fn split(&self, shape: &[usize]) -> Option<Vec<SmallVec<[Stride; 1]>>> {
        let mut rest: Vec<Stride> = self.strides.iter().rev().copied().collect();
        if rest.is_empty() {
            rest.push(Stride::plain(shape.iter().product(), 1));
        }
        let mut groups = vec![SmallVec::new(); shape.len()];
        for (group, mut wanted) in groups.iter_mut().zip(shape.iter().copied()).rev() {
            while wanted > 1 {
                let mut next = rest.pop()?;
                if !wanted.is_multiple_of(next.len) {
                    (next.len.is_multiple_of(wanted) && next.wrap.is_multiple_of(wanted)).then_some(())?;
                    let step = next.step * wanted as isize;
                    rest.push(Stride { len: next.len / wanted, step, wrap: next.wrap / wanted });
                    next = Stride::plain(wanted, next.step);
                }
                wanted /= next.len;
                group.push(next);
            }
        }
        Some(groups)
    }

    /// Whether it reads one run of neighbouring items.
    pub fn is_straight(&self) -> bool {
        self.strides.is_empty()
    }

    /// Whether it reads one item again and again.
    pub(super) fn is_still(&self) -> bool {
        matches!(self.strides[..], [Stride { len: 1.., step: 0, .. }])
    }

    /// The position in the argument of a position of the result.
    #[inline]
    pub fn position(&self, at: usize) -> usize {
        if self.is_straight() { self.start + at } else { self.start.wrapping_add_signed(offset(&self.strides, at)) }
    }

    /// Where the items for `len` positions from `at` start, if they lie together.
    #[inline]
    pub(super) fn run(&self, at: usize, len: usize) -> Option<usize> {
        let is_run = self.strides.first().is_none_or(|it| it.step == 1 && it.run(at % it.len) >= len);
        is_run.then(|| self.position(at))
    }

    /// After how many positions it reads the same items again, if they are worth keeping beside blocks of this size.
    pub(super) fn period(&self, block: usize) -> Option<usize> {
        let (outer, inner) = self.strides.split_last().filter(|(outer, _)| outer.step == 0)?;
        let is_slow = outer.len >= LONG_RUN && inner.first().is_some_and(|it| it.step != 1);
        Some(inner.iter().map(|it| it.len).product()).filter(|&it| it <= block * if is_slow { LONG_RUN } else { 1 })
    }

    /// Copies out the items for the result's positions from `at`.
    pub(super) fn read<T: Copy>(&self, items: &[T], at: usize, out: &mut [T]) {
        #[multiversion(targets("x86_64+avx2"))]
        fn read<T: Copy>(walk: &Walk, items: &[T], at: usize, out: &mut [T]) {
            walk.read_rows(items, at, out);
        }
        read(self, items, at, out);
    }

    #[inline(always)]
    fn read_rows<T: Copy>(&self, items: &[T], mut at: usize, mut out: &mut [T]) {
        let Some((&inner, outer)) = self.strides.split_first() else {
            return out.copy_from_slice(&items[self.start + at..][..out.len()]);
        };
        while !out.is_empty() {
            let (within, from) = (at % inner.len, self.position(at));
            let rows = outer.first().filter(|_| within == 0 && out.len() >= inner.len);
            let len = match rows {
                Some(rows) => rows.run(at / inner.len % rows.len).min(out.len() / inner.len) * inner.len,
                None => inner.run(within).min(out.len()),
            };
            let (now, later) = out.split_at_mut(len);
            // With its length known, a short row needs no loop.
            match (rows, inner.len) {
                (None, _) if inner.step > 1 => copy_column(&items[from..], inner.step as usize, now),
                (None, _) => copy_run(items, from, inner.step, now),
                (Some(rows), 2) => copy_short_rows::<T, 2>(items, from, inner, rows.step, now),
                (Some(rows), 3) => copy_short_rows::<T, 3>(items, from, inner, rows.step, now),
                (Some(rows), 4) => copy_short_rows::<T, 4>(items, from, inner, rows.step, now),
                (Some(rows), 8) => copy_short_rows::<T, 8>(items, from, inner, rows.step, now),
                (Some(rows), _) => copy_rows(items, from, inner, rows.step, now),
            }
            (at, out) = (at + len, later);
        }
    }
}

impl Stride {
    fn plain(len: usize, step: isize) -> Self {
        Self { len, step, wrap: len }
    }

    #[inline]
    fn offset(self, at: usize) -> isize {
        self.step * (at as isize - if at < self.wrap { 0 } else { self.len as isize })
    }

    /// How many positions from this one are evenly spaced.
    #[inline]
    fn run(self, at: usize) -> usize {
        (if at < self.wrap { self.wrap } else { self.len }) - at
    }
}

#[inline]
fn offset(strides: &[Stride], mut at: usize) -> isize {
    let mut offset = 0;
    for stride in strides {
        (offset, at) = (offset + stride.offset(at % stride.len), at / stride.len);
    }
    offset
}

#[inline(always)]
fn copy_run<T: Copy>(items: &[T], mut from: usize, step: isize, out: &mut [T]) {
    match step {
        0 => out.fill(items[from]),
        1 if out.len() >= LONG_RUN => out.copy_from_slice(&items[from..][..out.len()]),
        _ => {
            for slot in out {
                (*slot, from) = (items[from], from.wrapping_add_signed(step));
            }
        }
    }
}

/// Vectors can pick every second, third or fourth item, once the compiler knows which it is.
#[inline(always)]
fn copy_column<T: Copy>(items: &[T], step: usize, out: &mut [T]) {
    #[inline(always)]
    fn copy<T: Copy>(items: &[T], step: usize, out: &mut [T]) {
        for (slot, row) in out.iter_mut().zip(items.chunks_exact(step)) {
            *slot = row[0];
        }
    }
    match step {
        2 => copy(items, 2, out),
        3 => copy(items, 3, out),
        4 => copy(items, 4, out),
        _ => copy(items, step, out),
    }
    // The last row may be cut short.
    out[out.len() - 1] = items[(out.len() - 1) * step];
}

#[inline(always)]
fn copy_rows<T: Copy>(items: &[T], mut from: usize, inner: Stride, down: isize, out: &mut [T]) {
    for row in out.chunks_exact_mut(inner.len) {
        let (before, after) = row.split_at_mut(inner.wrap);
        copy_run(items, from, inner.step, before);
        if !after.is_empty() {
            copy_run(items, from.wrapping_add_signed(inner.offset(inner.wrap)), inner.step, after);
        }
        from = from.wrapping_add_signed(down);
    }
}

#[inline(always)]
fn copy_short_rows<T: Copy, const N: usize>(items: &[T], mut from: usize, inner: Stride, down: isize, out: &mut [T]) {
    let (offsets, rows): ([isize; N], _) = (std::array::from_fn(|at| inner.offset(at)), out.as_chunks_mut::<N>().0);
    match (inner.step, down) {
        (_, 0) => rows.fill(offsets.map(|offset| items[from.wrapping_add_signed(offset)])),
        (0, 1) => rows.iter_mut().zip(&items[from..]).for_each(|(row, &item)| *row = [item; N]),
        (0, _) => {
            for row in rows {
                (*row, from) = ([items[from]; N], from.wrapping_add_signed(down));
            }
        }
        _ => {
            for row in rows {
                for at in 0..N {
                    row[at] = items[from.wrapping_add_signed(offsets[at])];
                }
                from = from.wrapping_add_signed(down);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads from every start, by copying, and by lending where it can.
    fn check(walk: &Walk, wanted: &[usize]) {
        let items = Vec::from_iter(0..100);
        for start in 0..wanted.len() {
            let mut out = vec![0; wanted.len() - start];
            walk.read(&items, start, &mut out);
            assert_eq!(out, wanted[start..]);
            assert!(walk.run(start, out.len()).is_none_or(|from| items[from..][..out.len()] == out));
        }
    }

    #[test]
    fn a_walk_may_start_anywhere() {
        check(&Walk::new([(2, 1), (2, 0), (3, 2)].into_iter()), &[0, 2, 4, 0, 2, 4, 1, 3, 5, 1, 3, 5]);
        assert!(Walk::new([(2, 3), (1, 0), (3, 1)].into_iter()).is_straight());
    }

    #[test]
    fn views_compose_until_a_rotated_axis_is_cut() {
        let rotation = |axis, first, len| View::along(&[2, 3], axis, Positions::Cyclic { first, period: len, len });
        let once = Walk::default().through(&rotation(0, 1, 2)).unwrap();
        check(&once, &[3, 4, 5, 0, 1, 2]);
        let twice = once.through(&rotation(1, 2, 3)).unwrap();
        check(&twice, &[5, 3, 4, 2, 0, 1]);
        check(&twice.through(&View::along(&[2, 3], 1, Positions::range(1, 1))).unwrap(), &[3, 0]);
        assert_eq!(twice.through(&View::along(&[2, 3], 1, Positions::range(1, 2))), None);
    }
}
