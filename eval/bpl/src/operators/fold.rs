//! Reduce and scan.

use burin_array::{Array, Axis, Kind, Layout, Value, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::scalar::Conversion;
use burin_primitives::{axes, fold};

use crate::Interpreter;
use crate::function::{Form, as_primitive};
use crate::operators::axis::moved_last;
use crate::track::{self, item};

#[derive(Clone, Copy)]
pub struct Fold {
    pub scans: bool,
    /// Whether it runs along the first axis, and not the last, unless `⍠` chooses another.
    pub first: bool,
}

/// The lines of items along one axis.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: usize,
    pub len: usize,
    /// How far apart the items of a lane are.
    pub stride: usize,
}

impl Interpreter {
    pub(crate) fn fold(
        &mut self,
        fold: Fold,
        f: &Value,
        chosen: Option<&Value>,
        seed: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        let y = if as_primitive(f).is_some() { self.levels.without_positions(y) } else { y };
        let chosen = chosen.map(|spec| axes(y.layout(), spec)).transpose()?;
        match (chosen.as_deref(), y.rank()) {
            (None, 0) if fold.scans && y.is_atom() => self.reduce_unit(f, seed, y, true),
            (None, 0) if fold.scans => track::place(y.layout(), vec![self.reduce_unit(f, seed, y.clone(), true)?]),
            (None, 0) => self.reduce_unit(f, seed, y, false),
            (None, rank) if fold.scans => self.scan(f, fold.axis(rank), seed, y),
            (None, rank) => self.reduce(f, fold.axis(rank), seed, y),
            (Some(&[axis]), _) if fold.scans => self.scan(f, axis, seed, y),
            (Some(&[axis]), _) => self.reduce(f, axis, seed, y),
            (Some(_), _) if fold.scans => bail!(Rank, "a scan runs along one axis"),
            (Some(several), rank) => {
                let moved = track::permute(&self.cx, y, &moved_last(rank, several))?;
                let (layout, kept) = (moved.layout(), rank - several.len());
                let merged = layout.part(0..kept).then(&Layout::vector(layout.part(kept..rank).count()));
                self.reduce(f, kept, seed, track::reshape(moved, &merged)?)
            }
        }
    }

    fn reduce_unit(&mut self, f: &Value, seed: Option<Value>, y: Value, seed_is_left: bool) -> Result<Value> {
        let only = item(&y, 0, &self.cx.numerics);
        match seed {
            Some(seed) if seed_is_left => self.call(f, Some(seed), only),
            Some(seed) => self.call(f, Some(only), seed),
            None => Ok(only),
        }
    }

    pub(crate) fn reduce(&mut self, f: &Value, axis: usize, seed: Option<Value>, y: Value) -> Result<Value> {
        let (frame, lanes) = (y.layout().without_axis(axis), Lanes::along(y.shape(), axis));
        if let Some(primitive) = as_primitive(f).filter(|_| y.size() > 0)
            && let Some(result) = self.reduce_at_once(primitive, axis, &seed, &y)?
        {
            return Ok(result);
        }
        if let Some(result) = self.fold_compiled([Operator::SlashBar, Operator::Slash], axis, f, &seed, &y)? {
            return Ok(result);
        }
        let seed = match seed {
            Some(seed) if as_primitive(f).is_some_and(|p| fold::widens_seed(p, &seed, &y)) => {
                Some(self.convert(Conversion::To(y.kind()), seed)?)
            }
            seed => seed,
        };
        if lanes.count == 0 {
            let sample = if let Some(seed) = seed { seed.plain().clone() } else { y.plain().prototype()? };
            return Ok(Array::empty(frame, sample)?.into());
        }
        let mut results = limits::allocate(lanes.count)?;
        let numerics = self.cx.numerics;
        for lane in 0..lanes.count {
            let mut items = (0..lanes.len).rev().map(|index| item(&y, lanes.at(lane, index), &numerics));
            let last = seed.clone().or_else(|| items.next()).map_or_else(|| self.identity(f, &y), Ok)?;
            let mut next = |total| match items.next() {
                Some(before) => Some((Some(before), total)),
                None => {
                    results.push(total);
                    None
                }
            };
            if let Some(first) = next(last) {
                self.call_repeatedly(f, y.size(), false, first, |total| Ok(next(total)))?;
            }
        }
        if frame.rank() == 0 { Ok(results.swap_remove(0)) } else { track::place(&frame, results) }
    }

    /// Folds a vector or a simple matrix in one compiled loop, if it can. There is an operator for each axis.
    fn fold_compiled(
        &mut self,
        operators: [Operator; 2],
        axis: usize,
        f: &Value,
        seed: &Option<Value>,
        y: &Value,
    ) -> Result<Option<Value>> {
        let is_compiled = y.rank() == 1 || y.rank() == 2 && y.kind() != Kind::Mixed;
        let count = if is_compiled { y.size().saturating_sub(1) } else { 0 };
        let whole = (operators[axis.min(1)], f, None);
        Ok(self.loop_compiled(whole, count, seed.as_ref(), y)?.and_then(|returned| returned.value))
    }

    /// Reduces by a primitive without a call for each item, where that gives the same result.
    fn reduce_at_once(&mut self, p: Primitive, axis: usize, seed: &Option<Value>, y: &Value) -> Result<Option<Value>> {
        match (seed, y) {
            (None, Value::Array(array)) => fold::reduce(&self.cx, p, array, axis).transpose(),
            (None, tracked) => self.differentiate_reduction(p, axis, tracked),
            (Some(seed), _) if fold::takes_seed_last(p, seed, y) => {
                let total = self.reduce_at_once(p, axis, &None, y)?;
                total.map(|total| self.dyad(total, p, seed.clone())).transpose()
            }
            _ => Ok(None),
        }
    }

    /// What reducing none of the items of `y` gives.
    pub(crate) fn identity(&self, f: &Value, y: &Value) -> Result<Value> {
        match as_primitive(f) {
            Some(primitive) => fold::identity(&self.cx, primitive, &y.plain().prototype()?),
            None => {
                Err(burin_eval_core::error!(Domain, "this function has no identity, so it can't reduce an empty axis")
                    .with_hint("give the reduction a seed as its left argument"))
            }
        }
    }

    pub(crate) fn scan(&mut self, f: &Value, axis: usize, seed: Option<Value>, y: Value) -> Result<Value> {
        if y.size() == 0 {
            return Ok(y);
        }
        let at_once = match (as_primitive(f), &seed, &y) {
            (Some(primitive), None, Value::Array(array)) => fold::scan(&self.cx, primitive, array, axis).transpose()?,
            (Some(primitive), None, tracked) => self.differentiate_scan(primitive, axis, tracked)?,
            _ => None,
        };
        if let Some(result) = at_once {
            return Ok(result);
        }
        if let Some(result) = self.fold_compiled([Operator::BackslashBar, Operator::Backslash], axis, f, &seed, &y)? {
            return Ok(result);
        }
        let primitive = as_primitive(f).filter(|_| seed.is_none());
        let result = self.along_lanes(f, axis, seed, &y, |result, _| result.clone())?;
        if primitive.is_some_and(|p| fold::widens_scan(p, &y, result.plain())) {
            return self.dyad(result, Primitive::Plus, Value::zero(y.kind()));
        }
        Ok(result)
    }

    /// Finds the argument whose scan is `y`.
    pub(crate) fn unscan(
        &mut self,
        fold: Fold,
        f: &Value,
        chosen: Option<&Value>,
        seed: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        let axis = match chosen.map(|spec| axes(y.layout(), spec)).transpose()?.as_deref() {
            None => fold.axis(y.rank()),
            Some(&[axis]) => axis,
            Some(_) => bail!(Rank, "a scan runs along one axis"),
        };
        let (undo, carry) = (Form::Inverse(f.clone()).build()?, |_: &Value, item: Value| item);
        match (y.rank(), y.size()) {
            (_, 0) => Ok(y),
            (0, _) => {
                let only =
                    self.along_lanes(&undo, 0, seed, &track::reshape(y.clone(), &Axis::plain(1).into())?, carry)?;
                if y.is_atom() { Ok(item(&only, 0, &self.cx.numerics)) } else { track::reshape(only, y.layout()) }
            }
            _ => self.along_lanes(&undo, axis, seed, &y, carry),
        }
    }

    /// Calls `f` on what is carried and each item of each lane. `carry` chooses between the result and the item.
    fn along_lanes(
        &mut self,
        f: &Value,
        axis: usize,
        seed: Option<Value>,
        y: &Value,
        carry: impl Fn(&Value, Value) -> Value,
    ) -> Result<Value> {
        let (lanes, numerics) = (Lanes::along(y.shape(), axis), self.cx.numerics);
        let mut results = limits::collect((0..y.size()).map(|at| item(y, at, &numerics)))?;
        for lane in 0..lanes.count {
            let mut index = usize::from(seed.is_none());
            if index == lanes.len {
                continue;
            }
            let first = (
                seed.clone().or_else(|| Some(results[lanes.at(lane, 0)].clone())),
                results[lanes.at(lane, index)].clone(),
            );
            self.call_repeatedly(f, y.size(), false, first, |result| {
                let slot = &mut results[lanes.at(lane, index)];
                let own = std::mem::replace(slot, result);
                let carried = carry(slot, own);
                index += 1;
                Ok((index < lanes.len).then(|| (Some(carried), results[lanes.at(lane, index)].clone())))
            })?;
        }
        track::place(y.layout(), results)
    }
}

impl Fold {
    pub fn of(operator: Operator) -> Option<Self> {
        let glyph = operator.glyph();
        matches!(glyph, '/' | '⌿' | '\\' | '⍀')
            .then_some(Self { scans: matches!(glyph, '\\' | '⍀'), first: matches!(glyph, '⌿' | '⍀') })
    }

    pub fn axis(self, rank: usize) -> usize {
        if self.first { 0 } else { rank.saturating_sub(1) }
    }
}

impl Lanes {
    pub fn along(shape: &[usize], axis: usize) -> Self {
        let product = |lengths: &[usize]| lengths.iter().fold(1usize, |count, &len| count.saturating_mul(len));
        let stride = product(&shape[axis + 1..]);
        Self { count: product(&shape[..axis]).saturating_mul(stride), len: shape[axis], stride }
    }

    /// The row-major position of an item of a lane.
    #[inline]
    pub fn at(self, lane: usize, index: usize) -> usize {
        if self.stride == 1 {
            lane * self.len + index
        } else {
            (lane / self.stride * self.len + index) * self.stride + lane % self.stride
        }
    }
}
