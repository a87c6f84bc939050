//! Folds of a window that slides along an axis.
//!
//! Each round combines neighbouring folds into one twice as wide, and a window is the folds that the bits of its size
//! name. So the work grows with the logarithm of the size, and no item is ever taken away again, which would spoil a
//! sum of floats.

use std::ops::Range;

use burin_eval_core::Result;
use multiversion::multiversion;

use super::kernels::{Arithmetic, Ordered};
use super::lane::{Element, with_lane};
use super::machine::{Job, Machine};
use super::{Along, Fold, Graph, Lane, Op, Reg};
use crate::{Context, Data, limits, parallel};

/// A fold of each run of `size` rows.
#[derive(Clone, Copy)]
pub struct Window {
    pub fold: Fold,
    pub along: Along,
    pub size: usize,
}

impl Graph {
    /// Folds the windows of the root, in its own lane, as [`Graph::scan`] does. None if the graph failed.
    pub fn slide(self, cx: &Context, root: Reg, window: Window) -> Result<Option<Data>> {
        macro_rules! slide {
            ($op:ident in $lanes:tt) => {
                with_lane!(self.lane(root), T in $lanes => self.slide_with(cx, root, window, T::$op))
            };
        }
        match window.fold {
            Fold::Sum | Fold::Parity => slide!(plus in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
            Fold::Product => slide!(times in [I64 i64, F32 f32, F64 f64]),
            Fold::Min => slide!(least in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
            Fold::Max => slide!(most in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
        }
    }

    /// A step that folds the windows of stored floats, so that the pass can go on. The window must be short.
    pub fn read_windows(&mut self, data: &Data, window: Window) -> Option<Reg> {
        matches!(data, Data::F64(_)).then(|| {
            self.inputs.push(data.clone());
            self.push(Lane::F64, Op::Slide(self.inputs.len() - 1, window))
        })
    }

    fn slide_with<T: Element>(
        &self,
        cx: &Context,
        root: Reg,
        window: Window,
        op: impl Fn(T, T) -> T + Copy + Sync,
    ) -> Result<Option<Data>> {
        let (job, overlap) = (Job::new(self, root, None), window.overlap());
        // Neighbouring stretches both read the items that overlap, so a stretch is several times as long as that.
        let stretch = job.block.max(2 * overlap).min(window.cell());
        limits::allocate::<T>(3 * (stretch + overlap))?;
        let count = window.along.outer * window.cell();
        let results = parallel::build(cx, count, job.piece().max(stretch), 4, |at, piece: &mut [T]| {
            let (mut machine, mut items) = (Machine::new(&job, stretch + overlap), Vec::new());
            window.stretches(at, piece, stretch, |read, spare, out| {
                items.clear();
                for from in read.clone().step_by(job.block) {
                    items.extend_from_slice(T::of(machine.root(root, from..read.end.min(from + job.block))));
                }
                double(&items, spare, window, out, op);
            });
        })?;
        Ok((!job.has_failed()).then(|| results.into()))
    }
}

impl Window {
    /// Whether it is worth folding block by block, although each block reads some of the next one's items.
    pub fn is_short(self) -> bool {
        self.overlap() <= 256
    }

    /// Writes the results from a position.
    pub(super) fn read(self, items: &[f64], at: usize, out: &mut [f64]) {
        self.stretches(at, out, out.len(), |read, spare, out| match self.fold {
            Fold::Sum | Fold::Parity => double(&items[read], spare, self, out, f64::plus),
            Fold::Product => double(&items[read], spare, self, out, f64::times),
            Fold::Min => double(&items[read], spare, self, out, f64::least),
            Fold::Max => double(&items[read], spare, self, out, f64::most),
        });
    }

    /// How many more items a stretch reads than it gives.
    fn overlap(self) -> usize {
        (self.size - 1) * self.along.inner
    }

    /// The results in each cell.
    fn cell(self) -> usize {
        (self.along.len + 1 - self.size) * self.along.inner
    }

    /// Splits the results from a position into stretches that stay in one cell. `work` gets the positions that one
    /// reads, room for twice as many items, and its results.
    fn stretches<T: Element>(
        self,
        mut at: usize,
        mut out: &mut [T],
        longest: usize,
        mut work: impl FnMut(Range<usize>, &mut [T], &mut [T]),
    ) {
        let (cell, mut spare) = (self.cell(), vec![T::default(); 2 * (longest + self.overlap())]);
        while !out.is_empty() {
            let (now, later) = out.split_at_mut(out.len().min(longest).min(cell - at % cell));
            let start = at + at / cell * self.overlap();
            work(start..start + now.len() + self.overlap(), &mut spare, now);
            (at, out) = (at + now.len(), later);
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn double<T: Copy, F: Fn(T, T) -> T>(items: &[T], spare: &mut [T], window: Window, out: &mut [T], op: F) {
    let (Window { size, along: Along { inner, .. }, .. }, (mut last, mut next)) =
        (window, spare.split_at_mut(items.len()));
    let (mut width, mut covered) = (1, 0);
    loop {
        let folds = if width == 1 { items } else { &last[..items.len() - (width - 1) * inner] };
        if size & width != 0 {
            let part = &folds[covered * inner..][..out.len()];
            if covered == 0 {
                out.copy_from_slice(part);
            } else {
                for (total, &fold) in out.iter_mut().zip(part) {
                    *total = op(*total, fold);
                }
            }
            covered += width;
        }
        if covered == size {
            return;
        }
        for ((both, &first), &second) in next.iter_mut().zip(folds).zip(&folds[width * inner..]) {
            *both = op(first, second);
        }
        (last, next, width) = (next, last, 2 * width);
    }
}
