//! The one gather, which applies a [`Mapping`] to items of any type.
//!
//! - One run of neighbouring items is a slice, which may share the argument's storage.
//! - The innermost lane copies whole runs where it can. A cycle copies one period, then doubles what it has written.
//! - Small cells share one list of offsets, so that a short row costs no more for each item than a long one.
//! - When the innermost lane jumps further than the one outside it, as in a transpose, both move in tiles.
//! - Any range of the result can be written alone, so threads share a large call.

use std::mem::MaybeUninit;

use burin_eval_core::Result;
use burin_layout::{Axis, Kind, Layout};
use smallvec::SmallVec;

use crate::mapping::{Lane, count};
use crate::{Array, Context, Data, FILL, Item, Mapping, Positions, Value, limits, parallel, repeated_key};

/// The rows and columns of a tile. Chosen by the `transpose` workload.
const TILE_ROWS: usize = 64;
const TILE_COLUMNS: usize = 16;

/// Wider rows make a band of tiles too long to go without polling the interrupt.
const WIDEST_TILED: usize = 1 << 19;

/// Cells of up to this many items are read through a list of their offsets.
const SHORT_CELL: usize = 16;

/// Runs shorter than this are copied by a loop, which beats a call of `memcpy`.
const SHORT_RUN: usize = 8;

/// Runs generic code on a buffer of items that threads can share, or the last expression on one of values.
macro_rules! with_plain_buffer {
    ($data:expr, $items:ident => $body:expr, $values:pat => $otherwise:expr) => {
        with_ordinals!(
            $data,
            $items => $body,
            $crate::Data::Complex($items) => $body,
            $crate::Data::Mixed($values) => $otherwise
        )
    };
}

impl Array {
    /// The items that a mapping reads. `fill` has this array's kind, and stands in for the prototype.
    pub fn gather(&self, cx: &Context, layout: Layout, mapping: &Mapping, fill: Option<&Value>) -> Result<Self> {
        limits::check_layout(&layout)?;
        let len = layout.count();
        match (mapping.start, &mapping.lanes[..]) {
            _ if len == 0 => return self.slice(layout, 0..0),
            (FILL, _) => {}
            _ if self.is_empty() => {}
            (start, []) => return self.slice(layout, start..start + 1),
            (start, &[Lane { positions: Positions::Stepped { first, step: 1, .. }, .. }]) => {
                if len == self.len() {
                    return Ok(self.clone().with_layout(layout));
                }
                return self.slice(layout, start + first..start + first + len);
            }
            _ => {}
        }
        let fill = match fill {
            Some(fill) => fill.clone(),
            None if self.kind() != Kind::Mixed || self.is_empty() || mapping.reads_fill() => self.prototype()?,
            None => Value::Bool(false),
        };
        if mapping.start == FILL || self.is_empty() {
            let everywhere = Mapping::of(Positions::Stepped { first: 0, step: 0, len });
            return Self::scalar(fill)?.gather(cx, layout, &everywhere, None);
        }
        let widened = self.widened_for(cx, &fill)?;
        let data = with_plain_buffer!(
            widened.as_ref().unwrap_or(self).data(),
            items => gather_plain(cx, items, &fill, mapping)?,
            items => gather_values(cx, items, &fill.strong(), mapping)?
        );
        self.with_data(layout, data)
    }

    /// Selects along one axis. Keys move with their positions.
    pub fn along(&self, cx: &Context, axis: usize, positions: Positions, fill: Option<&Value>) -> Result<Self> {
        if self.rank() == 1 && !self.layout().has_labels() {
            return self.gather(cx, Layout::vector(positions.len()), &Mapping::of(positions), fill);
        }
        self.along_each(cx, [(axis, positions)], fill)
    }

    /// Selects along several axes at once, and takes the others whole.
    pub fn along_each<'a>(
        &self,
        cx: &Context,
        chosen: impl IntoIterator<Item = (usize, Positions<'a>)>,
        fill: Option<&Value>,
    ) -> Result<Self> {
        let mut lanes: SmallVec<[_; 4]> = self.shape().iter().map(|&len| Positions::all(len)).collect();
        let mut axes: SmallVec<[_; 4]> = self.layout().axes().collect();
        for (axis, positions) in chosen {
            axes[axis] = select_axis(&axes[axis], &positions)?;
            lanes[axis] = positions;
        }
        let mut mapping = Mapping::default();
        lanes.into_iter().zip(self.layout().strides()).for_each(|(positions, stride)| mapping.push(positions, stride));
        self.gather(cx, axes.into_iter().collect(), &mapping, fill)
    }
}

/// The axis that some positions make, with their keys.
pub fn select_axis(axis: &Axis, positions: &Positions) -> Result<Axis> {
    limits::check_count(positions.len())?;
    let keys = axis.keys.as_ref().map(|keys| keys.select(positions.iter())).transpose().map_err(repeated_key)?;
    Ok(Axis { len: positions.len(), name: axis.name.clone(), keys })
}

#[allow(unsafe_code)]
fn gather_plain<T: Item + Copy + Send + Sync>(cx: &Context, items: &[T], fill: &Value, of: &Mapping) -> Result<Data> {
    let (source, len) = (Source { items, fill: &T::from_value(fill) }, count(&of.lanes));
    let short = ShortCells::of(&of.lanes)?;
    let unit = match (&of.lanes[..], &short) {
        (_, Some(short)) => short.offsets.len(),
        ([.., outer, inner], _) if tile_steps(outer, inner).is_some() => TILE_ROWS * inner.positions.len(),
        _ => 1,
    };
    let mut result = limits::allocate(len)?;
    let spare = &mut result.spare_capacity_mut()[..len];
    parallel::update(cx, spare, unit, 1, |skip, piece| match &short {
        Some(short) => source.write_cells(short.outer, &short.offsets, of.start, skip / unit, piece),
        None => source.write(&of.lanes, of.start, skip, piece),
    })?;
    // SAFETY: `update` has visited every piece, and each writer initialises all of the piece that it is given.
    unsafe { result.set_len(len) };
    Ok(result.into())
}

/// Values can't cross threads.
#[allow(unsafe_code)]
fn gather_values(cx: &Context, items: &[Value], fill: &Value, of: &Mapping) -> Result<Data> {
    let len = count(&of.lanes);
    let mut result = limits::allocate(len)?;
    for piece in parallel::pieces(cx, len) {
        let piece = piece?;
        Source { items, fill }.write(&of.lanes, of.start, piece.start, &mut result.spare_capacity_mut()[..piece.len()]);
        // SAFETY: Pieces come in order, and `write` has initialised all of this one.
        unsafe { result.set_len(piece.end) };
    }
    Ok(result.into())
}

/// A mapping of many small cells, all of which read at the same offsets from their starts.
struct ShortCells<'a> {
    outer: &'a [Lane<'a>],
    offsets: Vec<usize>,
}

impl<'a> ShortCells<'a> {
    fn of(lanes: &'a [Lane<'a>]) -> Result<Option<Self>> {
        let is_short = |&split: &usize| count(&lanes[split..]) <= SHORT_CELL;
        let Some(split) = (1..lanes.len()).find(is_short).filter(|_| count(lanes) > 8 * SHORT_CELL) else {
            return Ok(None);
        };
        let offsets = Mapping { start: 0, lanes: lanes[split..].into() }.offsets()?;
        Ok(Some(Self { outer: &lanes[..split], offsets }))
    }
}

/// The steps of two lanes, if the inner one jumps further.
fn tile_steps(outer: &Lane, inner: &Lane) -> Option<(isize, isize)> {
    match (&outer.positions, &inner.positions) {
        (&Positions::Stepped { step: down, .. }, &Positions::Stepped { step: across, .. }) => {
            (down.unsigned_abs() < across.unsigned_abs() && inner.positions.len() <= WIDEST_TILED)
                .then_some((down, across))
        }
        _ => None,
    }
}

struct Source<'a, T> {
    items: &'a [T],
    fill: &'a T,
}

impl<T: Clone> Source<'_, T> {
    /// Initialises all of `out` with what the lanes read from `base`, leaving out their first `skip` items.
    fn write(&self, lanes: &[Lane], base: usize, skip: usize, mut out: &mut [MaybeUninit<T>]) {
        let (outer, inner) = match lanes {
            [lane] => return self.write_lane(lane, base, skip, out),
            [outer, inner @ ..] => (outer, inner),
            [] => unreachable!("a mapping with no lanes is a slice"),
        };
        let size = count(inner);
        let (mut at, mut skip) = (skip / size, skip % size);
        while !out.is_empty() {
            let rows = (out.len() / size).min(TILE_ROWS);
            let tiled =
                if let [inner] = inner { tile_steps(outer, inner).filter(|_| skip == 0 && rows > 1) } else { None };
            let (now, later) =
                out.split_at_mut(if tiled.is_some() { rows * size } else { (size - skip).min(out.len()) });
            match (outer.offset(base, at), inner, tiled) {
                (FILL, ..) => repeat(self.fill, now),
                (base, _, Some(steps)) => self.write_tiles(inner[0].offset(base, 0), steps, size, now),
                (base, [lane], _) => self.write_lane(lane, base, skip, now),
                (base, ..) => self.write(inner, base, skip, now),
            }
            (at, skip, out) = (at + if tiled.is_some() { rows } else { 1 }, 0, later);
        }
    }

    /// Initialises all of `out`, which holds whole cells, leaving out the first `skip` cells of the lanes.
    fn write_cells(&self, lanes: &[Lane], offsets: &[usize], base: usize, skip: usize, mut out: &mut [MaybeUninit<T>]) {
        let (lane, size) = (&lanes[0], count(&lanes[1..]));
        if size > 1 {
            let (mut at, mut skip) = (skip / size, skip % size);
            while !out.is_empty() {
                let (now, later) = out.split_at_mut(((size - skip) * offsets.len()).min(out.len()));
                self.write_cells(&lanes[1..], offsets, lane.offset(base, at), skip, now);
                (at, skip, out) = (at + 1, 0, later);
            }
            return;
        }
        let (&Self { items, fill }, is_run) = (self, offsets.iter().copied().eq(0..offsets.len()));
        for (cell, at) in out.chunks_exact_mut(offsets.len()).zip(skip..) {
            let items = items.get(lane.offset(base, at)..).unwrap_or_default();
            if let Some(run) = items.get(..offsets.len()).filter(|_| is_run) {
                copy(run, cell);
                continue;
            }
            cell.iter_mut().zip(offsets).for_each(|(slot, &at)| _ = slot.write(items.get(at).unwrap_or(fill).clone()));
        }
    }

    #[inline]
    fn write_lane(&self, lane: &Lane, base: usize, skip: usize, out: &mut [MaybeUninit<T>]) {
        let (items, len) = (&self.items[base..], out.len());
        match (&lane.positions, lane.stride) {
            (&Positions::Stepped { first, step: 1, .. }, _) => copy(&items[first + skip..][..len], out),
            (&Positions::Stepped { first, step: 0, .. }, _) => repeat(&items[first], out),
            (&Positions::Stepped { first, step: -1, .. }, _) => {
                let run = &items[first + 1 - skip - len..][..len];
                out.iter_mut().zip(run.iter().rev()).for_each(|(slot, item)| _ = slot.write(item.clone()));
            }
            (&Positions::Stepped { step, .. }, _) => {
                let mut at = lane.positions.get(skip);
                for slot in out {
                    slot.write(items[at].clone());
                    at = at.wrapping_add_signed(step);
                }
            }
            (&Positions::Padded { before, count, .. }, 1) => {
                let (ahead, rest) = out.split_at_mut(before.saturating_sub(skip).min(len));
                let run = &items[skip.saturating_sub(before).min(count)..count];
                let (inside, behind) = rest.split_at_mut(run.len().min(rest.len()));
                repeat(self.fill, ahead);
                copy(&run[..inside.len()], inside);
                repeat(self.fill, behind);
            }
            (&Positions::Cyclic { first, period, .. }, 1) => cycle(&items[..period], (first + skip) % period, out),
            (Positions::Listed(listed), 1) => self.look_up(items, &listed[skip..][..len], |at| at, out),
            (Positions::Narrow(listed), 1) => self.look_up(items, &listed[skip..][..len], |at| at as usize, out),
            (Positions::Wide(listed), 1) => self.look_up(items, &listed[skip..][..len], |at| at as usize, out),
            _ => {
                for (slot, at) in out.iter_mut().zip(skip..) {
                    slot.write(items.get(lane.offset(0, at)).unwrap_or(self.fill).clone());
                }
            }
        }
    }

    fn look_up<P: Copy>(&self, items: &[T], listed: &[P], at: impl Fn(P) -> usize, out: &mut [MaybeUninit<T>]) {
        let fill = self.fill;
        for (slot, &position) in out.iter_mut().zip(listed) {
            slot.write(items.get(at(position)).unwrap_or(fill).clone());
        }
    }

    /// Writes whole rows of `width` items, a few columns at a time, so that each cache line is read only once.
    fn write_tiles(&self, corner: usize, (down, across): (isize, isize), width: usize, out: &mut [MaybeUninit<T>]) {
        let items = self.items;
        for left in (0..width).step_by(TILE_COLUMNS) {
            let mut first = corner.wrapping_add_signed(across * left as isize);
            for row in out.chunks_exact_mut(width) {
                let mut at = first;
                for slot in &mut row[left..width.min(left + TILE_COLUMNS)] {
                    slot.write(items[at].clone());
                    at = at.wrapping_add_signed(across);
                }
                first = first.wrapping_add_signed(down);
            }
        }
    }
}

#[inline]
fn copy<T: Clone>(items: &[T], out: &mut [MaybeUninit<T>]) {
    if out.len() < SHORT_RUN {
        (0..SHORT_RUN).take_while(|&at| at < items.len()).for_each(|at| _ = out[at].write(items[at].clone()));
        assert_eq!(items.len(), out.len());
    } else {
        out.write_clone_of_slice(items);
    }
}

fn repeat<T: Clone>(item: &T, out: &mut [MaybeUninit<T>]) {
    out.iter_mut().for_each(|slot| _ = slot.write(item.clone()));
}

#[allow(unsafe_code)]
fn cycle<T: Clone>(items: &[T], first: usize, out: &mut [MaybeUninit<T>]) {
    let mut done = 0;
    for run in [&items[first..], &items[..first]] {
        let len = run.len().min(out.len() - done);
        copy(&run[..len], &mut out[done..done + len]);
        done += len;
    }
    while done < out.len() {
        let (written, rest) = out.split_at_mut(done);
        let len = done.min(rest.len());
        // SAFETY: The first `done` items are initialised.
        copy(unsafe { written[..len].assume_init_ref() }, &mut rest[..len]);
        done += len;
    }
}
