//! Folds of a window that slides along an axis.
//!
//! Each round combines neighbouring folds into one twice as wide, and a window is the folds that the bits of its size
//! name. So the work grows with the logarithm of the size, and no item is ever taken away again, which would spoil a
//! sum of floats.

use burin_eval_core::Result;
use multiversion::multiversion;

use super::kernels::{Arithmetic, Ordered};
use super::lane::{Element, with_lane};
use super::machine::{Job, Machine};
use super::{Along, Fold, Graph, Lane, Reg};
use crate::{Context, Data, limits, parallel};

impl Graph {
    /// Folds each run of `size` rows of the root, in its own lane, as [`Graph::scan`] does. None if the graph failed.
    pub fn slide(self, cx: &Context, root: Reg, fold: Fold, along: Along, size: usize) -> Result<Option<Data>> {
        macro_rules! slide {
            ($op:ident in $lanes:tt) => {
                with_lane!(self.lane(root), T in $lanes => self.slide_with(cx, root, along, size, T::$op))
            };
        }
        match fold {
            Fold::Sum | Fold::Parity => slide!(plus in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
            Fold::Product => slide!(times in [I64 i64, F32 f32, F64 f64]),
            Fold::Min => slide!(least in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
            Fold::Max => slide!(most in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
        }
    }

    fn slide_with<T: Element>(
        &self,
        cx: &Context,
        root: Reg,
        Along { outer, len, inner }: Along,
        size: usize,
        op: impl Fn(T, T) -> T + Copy + Sync,
    ) -> Result<Option<Data>> {
        let (job, overlap, cell) = (Job::new(self, root, None), (size - 1) * inner, (len + 1 - size) * inner);
        // Neighbouring stretches both read the items that overlap, so a stretch is several times as long as that.
        let stretch = job.block.max(2 * overlap).min(cell);
        limits::allocate::<T>(2 * (stretch + overlap))?;
        let results = parallel::build(cx, outer * cell, job.piece().max(stretch), 4, |mut at, mut piece: &mut [T]| {
            let (mut machine, mut folds) = (Machine::new(&job, stretch + overlap), Vec::new());
            let mut wider = vec![T::default(); stretch + overlap];
            while !piece.is_empty() {
                let (out, rest) = piece.split_at_mut(piece.len().min(stretch).min(cell - at % cell));
                let start = at / cell * len * inner + at % cell;
                let end = start + out.len() + overlap;
                folds.clear();
                for from in (start..end).step_by(job.block) {
                    folds.extend_from_slice(T::of(machine.root(root, from..end.min(from + job.block))));
                }
                double(&mut folds, &mut wider, size, inner, out, op);
                (at, piece) = (at + out.len(), rest);
            }
        })?;
        Ok((!job.has_failed()).then(|| results.into()))
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn double<'a, T: Copy, F: Fn(T, T) -> T>(
    mut folds: &'a mut [T],
    mut wider: &'a mut [T],
    size: usize,
    inner: usize,
    out: &mut [T],
    op: F,
) {
    let (mut width, mut covered) = (1, 0);
    loop {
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
        let later = &folds[width * inner..];
        let count = later.len();
        for ((both, &first), &second) in wider.iter_mut().zip(&*folds).zip(later) {
            *both = op(first, second);
        }
        (folds, wider, width) = (&mut wider[..count], folds, 2 * width);
    }
}
