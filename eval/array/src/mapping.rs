//! A mapping of positions: which item of an argument each item of a result reads.
//!
//! Every structural function describes its work as a mapping, and [`crate::Array::gather`] carries it out.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use burin_eval_core::Result;
use smallvec::SmallVec;

use crate::ordinal::{extent, narrowed};
use crate::{Array, Context, Data, FILL, limits, parallel};

/// The result runs through its lanes in row-major order, and reads the item at the sum of their offsets.
#[derive(Clone, Debug, Default)]
pub struct Mapping<'a> {
    /// What lanes with only one position add to every offset.
    pub(crate) start: usize,
    pub(crate) lanes: SmallVec<[Lane<'a>; 3]>,
}

/// One or more neighbouring axes of the result.
#[derive(Clone, Debug)]
pub(crate) struct Lane<'a> {
    pub positions: Positions<'a>,
    pub stride: usize,
}

/// The positions to read along one axis. All of them are inside the axis, or are [`FILL`].
#[derive(Clone, Debug)]
pub enum Positions<'a> {
    Stepped {
        first: usize,
        step: isize,
        len: usize,
    },
    /// `count` positions from 0, with `before` fills ahead of them and more behind.
    Padded {
        before: usize,
        count: usize,
        len: usize,
    },
    /// Positions from `first`, going back to 0 at `period`.
    Cyclic {
        first: usize,
        period: usize,
        len: usize,
    },
    Listed(Cow<'a, [usize]>),
    /// A program's own integers, read where they lie.
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

impl<'a> Mapping<'a> {
    /// Adds a lane inside the others. Neighbouring positions are `stride` items apart in the argument.
    pub fn push(&mut self, positions: Positions<'a>, stride: usize) {
        if positions.len() == 1 {
            self.start = self.start.saturating_add(positions.get(0).saturating_mul(stride.max(1)));
            return;
        }
        let Positions::Stepped { first, step, len } = positions else {
            self.lanes.push(Lane { positions, stride: stride.max(1) });
            return;
        };
        // Only an empty array has strides that overflow, and nothing is read from one.
        let (first, step) = (first.wrapping_mul(stride), step.wrapping_mul(stride as isize));
        match self.lanes.last_mut().map(|lane| &mut lane.positions) {
            Some(Positions::Stepped { first: outer_first, step: outer_step, len: outer_len })
                if *outer_step == step.wrapping_mul(len as isize) =>
            {
                *outer_first = outer_first.wrapping_add(first);
                (*outer_step, *outer_len) = (step, outer_len.saturating_mul(len));
            }
            _ => self.lanes.push(Lane { positions: Positions::Stepped { first, step, len }, stride: 1 }),
        }
    }

    /// The mapping with one lane.
    pub fn of(positions: Positions<'a>) -> Self {
        let mut mapping = Self::default();
        mapping.push(positions, 1);
        mapping
    }

    /// The row-major position that each item of the result reads, or [`FILL`].
    pub fn offsets(&self) -> Result<Vec<usize>> {
        if self.lanes.iter().any(|lane| lane.positions.is_empty()) {
            return Ok(Vec::new());
        }
        limits::check_count(count(&self.lanes))?;
        if let (0, [Lane { positions, stride: 1 }]) = (self.start, &self.lanes[..]) {
            return match positions {
                Positions::Listed(listed) => limits::collect(listed.iter().copied()),
                Positions::Narrow(listed) => limits::collect(listed.iter().map(|&at| at as usize)),
                Positions::Wide(listed) => limits::collect(listed.iter().map(|&at| at as usize)),
                _ => limits::collect(positions.iter()),
            };
        }
        let mut offsets = vec![self.start];
        for lane in &self.lanes {
            let mut longer = limits::allocate(offsets.len() * lane.positions.len())?;
            for base in offsets {
                longer.extend((0..lane.positions.len()).map(|at| lane.offset(base, at)));
            }
            offsets = longer;
        }
        Ok(offsets)
    }

    /// As [`Self::offsets`], without copying a list that it holds.
    pub fn into_offsets(mut self) -> Result<Vec<usize>> {
        match (self.start, &mut self.lanes[..]) {
            (0, [Lane { positions: Positions::Listed(Cow::Owned(listed)), stride: 1 }]) => Ok(std::mem::take(listed)),
            _ => self.offsets(),
        }
    }

    pub(crate) fn reads_fill(&self) -> bool {
        self.start == FILL
            || self.lanes.iter().any(|lane| match &lane.positions {
                Positions::Padded { count, len, .. } => count < len,
                Positions::Listed(listed) => listed.contains(&FILL),
                _ => false,
            })
    }
}

/// The number of items that some lanes run through.
pub(crate) fn count(lanes: &[Lane]) -> usize {
    lanes.iter().fold(1, |count, lane| count.saturating_mul(lane.positions.len()))
}

impl Lane<'_> {
    /// Saturating keeps [`FILL`] as it is.
    #[inline]
    pub fn offset(&self, base: usize, at: usize) -> usize {
        base.saturating_add(self.positions.get(at).saturating_mul(self.stride))
    }
}

impl<'a> Positions<'a> {
    /// The items of an array as positions on an axis of length `len`, counting negative ones from the end.
    /// None unless they are stored as numbers, and all are whole and inside the axis.
    pub fn read(cx: &Context, array: &'a Array, len: usize) -> Result<Option<Self>> {
        fn convert<T: Copy + Sync>(
            cx: &Context,
            items: &[T],
            len: usize,
            whole: impl Fn(T) -> i64 + Sync,
        ) -> Result<Option<Positions<'static>>> {
            let inside = AtomicBool::new(true);
            let positions = parallel::build(cx, items.len(), 1, 2, |start, piece: &mut [usize]| {
                let mut most = 0;
                for (position, at) in piece.iter_mut().zip(items[start..].iter().map(|&item| whole(item))) {
                    *position = (if at < 0 { len } else { 0 }).wrapping_add_signed(at as isize);
                    most = most.max(*position);
                }
                inside.fetch_and(most < len, Relaxed);
            })?;
            Ok(inside.into_inner().then(|| positions.into()))
        }
        fn widen<T: Copy + Into<i32> + Sync>(cx: &Context, items: &[T]) -> Result<Positions<'static>> {
            let widen = |start: usize, piece: &mut [usize]| {
                piece.iter_mut().zip(&items[start..]).for_each(|(position, &item)| *position = item.into() as usize);
            };
            parallel::build(cx, items.len(), 1, 1, widen).map(Positions::from)
        }
        let inside = |(least, span): (i64, u64)| least >= 0 && span.saturating_add(least as u64) < len as u64;
        match array.data() {
            Data::I32(items) if inside(extent(cx, items)?) => Ok(Some(Self::Narrow(items))),
            Data::I64(items) if inside(extent(cx, items)?) => Ok(Some(Self::Wide(items))),
            Data::U8(items) if inside(extent(cx, items)?) => widen(cx, items).map(Some),
            Data::I16(items) if inside(extent(cx, items)?) => widen(cx, items).map(Some),
            Data::Bool(items) => convert(cx, items, len, i64::from),
            Data::U8(items) => convert(cx, items, len, i64::from),
            Data::I16(items) => convert(cx, items, len, i64::from),
            Data::I32(items) => convert(cx, items, len, i64::from),
            Data::I64(items) => convert(cx, items, len, i64::from),
            Data::F64(items) => narrowed(cx, items)?.map_or(Ok(None), |items| convert(cx, &items, len, i64::from)),
            _ => Ok(None),
        }
    }

    pub fn all(len: usize) -> Self {
        Self::range(0, len)
    }

    pub fn range(first: usize, len: usize) -> Self {
        Self::Stepped { first, step: 1, len }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Stepped { len, .. } | Self::Padded { len, .. } | Self::Cyclic { len, .. } => *len,
            Self::Listed(listed) => listed.len(),
            Self::Narrow(listed) => listed.len(),
            Self::Wide(listed) => listed.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, at: usize) -> usize {
        match *self {
            Self::Stepped { first, step, .. } => first.wrapping_add_signed(step.wrapping_mul(at as isize)),
            Self::Padded { before, count, .. } => at.checked_sub(before).filter(|&at| at < count).unwrap_or(FILL),
            Self::Cyclic { first, period, .. } => (first + at) % period,
            Self::Listed(ref listed) => listed[at],
            Self::Narrow(listed) => listed[at] as usize,
            Self::Wide(listed) => listed[at] as usize,
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len()).map(|at| self.get(at))
    }
}

impl From<Vec<usize>> for Positions<'_> {
    fn from(listed: Vec<usize>) -> Self {
        Self::Listed(listed.into())
    }
}
