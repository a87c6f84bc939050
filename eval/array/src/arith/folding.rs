//! Folds and scans of a graph's root along one axis.
//!
//! A fold combines whole rows along a leading axis, and keeps several partial results in flight along the last.
//! Narrow integers sum straight into `I64`. A long axis with few results is cut into parts that threads share; the
//! parts depend on sizes alone, so the result doesn't depend on the number of threads.

use std::ops::RangeInclusive;

use burin_eval_core::Result;
use multiversion::multiversion;

use super::kernels::{Arithmetic, Number, Ordered};
use super::lane::{Element, with_lane};
use super::machine::{Job, Machine};
use super::{Graph, Lane, Op, Reg, Slice, SliceMut, Walk};
use crate::{Complex, Context, Data, Kind, limits, parallel};

/// The operations that may be regrouped. On Booleans, `Min` is and, and `Max` is or.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// A fold takes any lane but `Char`, and sums integers and Booleans in `I64`.
    Sum,
    /// `I64`, floats and `Complex`.
    Product,
    /// `Bool`, `I32`, `I64` and floats.
    Min,
    Max,
    /// Exclusive or, of `Bool`.
    Parity,
}

/// A shape, as seen from one axis.
#[derive(Clone, Copy, Debug)]
pub struct Along {
    /// The number of cells: the product of the lengths before the axis.
    pub outer: usize,
    pub len: usize,
    /// The items in a row: the product of the lengths after the axis.
    pub inner: usize,
}

/// With fewer results than this, threads share out the axis too.
const FEW_RESULTS: usize = 1 << 13;

/// The fewest rows in a part, and about the most results that parts may give.
const ROWS_IN_PART: usize = 64;
const MOST_PARTIALS: usize = 1 << 19;

/// Along the last axis, a lane with fewer items doesn't fill enough vectors by itself.
const SHORT_LANE: usize = 32;

/// Along another axis, shorter rows don't either, so several go together.
const SHORT_ROW: usize = 16;
const ROWS_TOGETHER: usize = 16;

/// The lengths of the rows whose folds can be spread. A block of any lane holds one.
const SPREAD_ROWS: RangeInclusive<usize> = 8..=512;

impl Fold {
    fn identity<T: Number>(self) -> T {
        match self {
            Self::Sum | Self::Parity => T::from_real(-0.0),
            Self::Product => T::from_integer(1),
            _ if matches!(T::KIND, Kind::F32 | Kind::F64) => T::from_real(f64::NAN),
            Self::Max if T::KIND == Kind::Bool => T::from_integer(0),
            Self::Min => T::from_real(f64::INFINITY),
            Self::Max => T::from_real(f64::NEG_INFINITY),
        }
    }
}

impl Along {
    pub fn new(shape: &[usize], axis: usize) -> Self {
        let count = |lengths: &[usize]| lengths.iter().fold(1, |count: usize, &len| count.saturating_mul(len));
        Self { outer: count(&shape[..axis]), len: shape[axis], inner: count(&shape[axis + 1..]) }
    }

    pub fn shape(self) -> [usize; 3] {
        [self.outer, self.len, self.inner]
    }

    /// Whether [`Graph::spread`] takes folds along this axis.
    pub fn can_spread(self) -> bool {
        self.inner == 1 && SPREAD_ROWS.contains(&self.len)
    }

    /// Whether a sum along this axis can take a root that sums each block itself.
    pub fn takes_sums(self, graph: &Graph) -> bool {
        self.inner == 1 && self.len > graph.block()
    }
}

impl Graph {
    /// Folds the root, which mustn't be empty. None if the graph failed.
    pub fn fold(self, cx: &Context, root: Reg, fold: Fold, along: Along) -> Result<Option<Data>> {
        let job = Job::new(&self, root, None);
        let Along { outer, len, inner } = along;
        let results = outer.saturating_mul(inner);
        let rows = (job.piece() / inner).max(ROWS_IN_PART).max(len / (MOST_PARTIALS / results).max(1));
        let rows = if results < FEW_RESULTS { rows.min(len) } else { len };
        let folder = Folder { cx, job: &job, root, fold, along, rows, parts: len.div_ceil(rows) };
        let lane = if fold == Fold::Sum { self.lane(root).max(Lane::I64) } else { self.lane(root) };
        let partial = with_lane!(lane, T in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64, Complex Complex] => {
            folder.run::<T>()?
        });
        if job.has_failed() || folder.parts == 1 {
            return Ok((!job.has_failed()).then_some(partial));
        }
        let mut rest = Self::default();
        let Some(root) = rest.read(&partial, Walk::default()) else { return Ok(None) };
        rest.fold(cx, root, fold, Along { len: folder.parts, ..along })
    }

    /// Gives each position the fold of its row of floats, so that `m÷+/m` takes one pass. The graph can then only be
    /// mapped. None if it has rows of another length.
    pub fn spread(&mut self, y: Reg, fold: Fold, along: Along) -> Option<Reg> {
        (*self.row.get_or_insert(along.len) == along.len).then(|| self.push(Lane::F64, Op::Spread(fold, y)))
    }

    /// Scans the root from the left, in its own lane, which is one that [`Fold::Min`] or [`Fold::Product`] takes.
    pub fn scan(self, cx: &Context, root: Reg, fold: Fold, along: Along) -> Result<Option<Data>> {
        macro_rules! scan {
            ($op:ident in $lanes:tt) => {
                with_lane!(self.lane(root), T in $lanes => self.scan_with(cx, root, along, T::$op))
            };
        }
        match fold {
            Fold::Sum | Fold::Parity => scan!(plus in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64, Complex Complex]),
            Fold::Product => scan!(times in [I64 i64, F32 f32, F64 f64, Complex Complex]),
            Fold::Min => scan!(least in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
            Fold::Max => scan!(most in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
        }
    }

    fn scan_with<T: Element>(
        &self,
        cx: &Context,
        root: Reg,
        Along { outer, len, inner }: Along,
        op: impl Fn(T, T) -> T,
    ) -> Result<Option<Data>> {
        let (job, cell, count) = (Job::new(self, root, None), len * inner, outer * len * inner);
        let (mut machine, mut out) = (Machine::new(&job, count), limits::allocate::<T>(count)?);
        for start in (0..count).step_by(job.block) {
            cx.interrupt.check()?;
            let mut items = T::of(machine.root(root, start..count.min(start + job.block)));
            let mut within = start % cell;
            while !items.is_empty() {
                // A cell's first row is copied, and the rest of the cell combines with the row before.
                let end = if within < inner { inner } else { cell };
                let run;
                (run, items) = items.split_at(items.len().min(end - within));
                if within < inner {
                    out.extend_from_slice(run);
                } else {
                    accumulate(&mut out, run, inner, &op);
                }
                within = if within + run.len() == cell { 0 } else { within + run.len() };
            }
        }
        Ok((!job.has_failed()).then(|| out.into()))
    }
}

pub(super) fn spread(fold: Fold, items: &[f64], row: usize, out: &mut [f64]) {
    let mut totals = vec![fold.identity(); items.len() / row];
    combine(fold, Slice::F64(items), 1, SliceMut::F64(&mut totals));
    Walk::new([(totals.len(), 1), (row, 0)].into_iter()).read(&totals, 0, out);
}

/// Appends each item combined with the result `inner` places before it.
#[inline]
fn accumulate<T: Copy>(out: &mut Vec<T>, items: &[T], inner: usize, op: impl Fn(T, T) -> T) {
    if inner == 1 {
        let mut last = out[out.len() - 1];
        return out.extend(items.iter().map(move |&item| {
            last = op(last, item);
            last
        }));
    }
    let start = out.len();
    out.extend_from_slice(items);
    for from in (start..out.len()).step_by(inner) {
        let (before, row) = out.split_at_mut(from);
        row.iter_mut().zip(&before[from - inner..]).for_each(|(item, &last)| *item = op(last, *item));
    }
}

/// Folds each part of the axis, giving results of shape `outer parts inner`.
struct Folder<'a> {
    cx: &'a Context,
    job: &'a Job<'a>,
    root: Reg,
    fold: Fold,
    along: Along,
    /// The rows in one part.
    rows: usize,
    parts: usize,
}

impl Folder<'_> {
    fn run<T: Number>(&self) -> Result<Data> {
        let Self { job, along: Along { outer, inner, .. }, rows, parts, .. } = *self;
        let unit = (job.piece() / rows).max(1).next_multiple_of(inner.min(job.block));
        let count = outer.saturating_mul(parts).saturating_mul(inner);
        let results = parallel::build(self.cx, count, unit, rows.saturating_mul(job.cost), |start, piece| {
            piece.fill(self.fold.identity());
            self.piece(start, T::erase(piece));
        })?;
        self.cx.interrupt.check()?;
        Ok(results.into())
    }

    /// Folds into the results from `start`. It leaves off at an interrupt or a failure, which the caller finds.
    fn piece(&self, start: usize, mut out: SliceMut<'_>) {
        let Self { job, root, fold, along: Along { len, inner, .. }, rows, parts, .. } = *self;
        let count = out.shared().count();
        let mut machine = Machine::new(job, count.saturating_mul(rows));
        if parts == 1 && len * inner <= job.block {
            let step = job.block / (len * inner) * inner;
            for from in (0..count).step_by(step) {
                let to = count.min(from + step);
                let items = machine.root(root, (start + from) * len..(start + to) * len);
                combine(fold, items, inner, out.part(from..to));
            }
            return;
        }
        let mut from = 0;
        while from < count {
            let (part, column) = ((start + from) / inner, (start + from) % inner);
            let width = (inner - column).min(count - from).min(job.block);
            let (cell, first) = (part / parts, part % parts * rows);
            let end = len.min(first + rows);
            let step = if width == inner { job.block / inner } else { 1 };
            for row in (first..end).step_by(step) {
                if job.has_failed() || self.cx.interrupt.check().is_err() {
                    return;
                }
                let at = (cell * len + row) * inner + column;
                let items = machine.root(root, at..at + step.min(end - row) * width);
                combine(fold, items, width, out.part(from..from + width));
            }
            from += width;
        }
    }
}

/// Folds into each row of `out` an equal number of rows of `items`.
fn combine(fold: Fold, items: Slice<'_>, inner: usize, out: SliceMut<'_>) {
    macro_rules! combine {
        ($op:ident in $lanes:tt) => {
            with_lane!(items.lane(), T in $lanes => cells(T::of(items), inner, T::of_mut(out), lane(T::$op), T::$op))
        };
    }
    macro_rules! widen {
        ($($name:ident $type:ty => $wider:ty),*) => {
            match items {
                $(Slice::$name(items) => {
                    let sum = |items: &[$type]| items.iter().map(|&item| <$wider>::from(item)).sum::<$wider>() as i64;
                    cells(items, inner, i64::of_mut(out), sum, i64::plus)
                })*
                _ => combine!(plus in [I64 i64, F32 f32, F64 f64, Complex Complex]),
            }
        };
    }
    match fold {
        // A block is short enough that these sums don't overflow.
        Fold::Sum => widen!(Bool bool => u16, U8 u8 => i32, I16 i16 => i32, I32 i32 => i64),
        Fold::Product => combine!(times in [I64 i64, F32 f32, F64 f64, Complex Complex]),
        Fold::Min => combine!(least in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
        Fold::Max => combine!(most in [Bool bool, I32 i32, I64 i64, F32 f32, F64 f64]),
        Fold::Parity => combine!(plus in [Bool bool]),
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn cells<T: Number, R: Number, L: Fn(&[T]) -> R, F: Fn(R, R) -> R>(
    items: &[T],
    inner: usize,
    out: &mut [R],
    lane: L,
    op: F,
) {
    let size = items.len() / (out.len() / inner);
    let cells = items.chunks_exact(size);
    if inner == 1 {
        // Short lanes go side by side in one vector, each from the right.
        let together = if size < SHORT_LANE { out.len() / 4 * 4 } else { 0 };
        for (results, four) in out[..together].as_chunks_mut::<4>().0.iter_mut().zip(items.chunks_exact(4 * size)) {
            let lanes = [&four[..size], &four[size..][..size], &four[2 * size..][..size], &four[3 * size..][..size]];
            let mut partial = *results;
            for at in (0..size).rev() {
                for (result, lane) in partial.iter_mut().zip(lanes) {
                    *result = op(lane[at].cast(), *result);
                }
            }
            *results = partial;
        }
        for (result, cell) in out[together..].iter_mut().zip(cells.skip(together)) {
            *result = op(*result, lane(cell));
        }
        return;
    }
    for (results, mut cell) in out.chunks_exact_mut(inner).zip(cells) {
        // Short rows are folded many at a time, as one wide row.
        let wide = ROWS_TOGETHER * inner;
        if inner < SHORT_ROW && size >= 4 * wide {
            let (mut partial, rows) = ([R::default(); ROWS_TOGETHER * SHORT_ROW], cell[wide..].chunks_exact(wide));
            for (result, &item) in partial.iter_mut().zip(&cell[..wide]) {
                *result = item.cast();
            }
            cell = rows.remainder();
            for row in rows {
                for (result, &item) in partial.iter_mut().zip(row) {
                    *result = op(*result, item.cast());
                }
            }
            for row in partial[..wide].chunks_exact(inner) {
                for (result, &item) in results.iter_mut().zip(row) {
                    *result = op(*result, item);
                }
            }
        }
        for row in cell.chunks_exact(inner) {
            for (result, &item) in results.iter_mut().zip(row) {
                *result = op(*result, item.cast());
            }
        }
    }
}

/// The fold of items that lie together. The compiler regroups integers by itself, but floats need it spelled out.
#[inline(always)]
fn lane<T: Element>(op: impl Fn(T, T) -> T) -> impl Fn(&[T]) -> T {
    const WIDTH: usize = 16;
    #[inline(always)]
    move |items| {
        let (groups, rest) = items.as_chunks::<WIDTH>();
        let (first, rest) = match groups.split_first() {
            Some((&(mut partial), groups)) if !T::KIND.is_exact() => {
                for group in groups {
                    partial = std::array::from_fn(|at| op(partial[at], group[at]));
                }
                let quarter: [T; 4] = std::array::from_fn(|at| {
                    op(op(partial[at], partial[at + 4]), op(partial[at + 8], partial[at + 12]))
                });
                (op(op(quarter[0], quarter[2]), op(quarter[1], quarter[3])), rest)
            }
            // Short lanes go from the right, as a fold is defined.
            _ => (items[items.len() - 1], &items[..items.len() - 1]),
        };
        rest.iter().rfold(first, |result, &item| op(item, result))
    }
}
