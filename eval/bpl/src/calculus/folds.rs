//! Folds and products on whole arrays. Each gives nothing where it doesn't apply, and the operator then goes item by
//! item.

use burin_array::arith::math::tolerant_equal;
use burin_array::{Array, Layout, Value, limits};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

use super::sweep::reals;
use super::tape::{Entries, Map};
use crate::Interpreter;
use crate::function::primitive;
use crate::operators::Lanes;
use crate::track::{self, Tracker, split};

impl Interpreter {
    pub(crate) fn differentiate_reduction(&mut self, p: Primitive, axis: usize, y: &Value) -> Result<Option<Value>> {
        let Some((level, still, own)) = self.followed(y).filter(|_| "+×⌈⌊".contains(p.glyph())) else {
            return Ok(None);
        };
        let (lanes, frame) = (Lanes::along(y.shape(), axis), y.layout().without_axis(axis));
        if matches!(p, Primitive::Upstile | Primitive::Downstile) {
            return self.differentiate_extreme(p, axis, level, y).map(Some);
        }
        if p != Primitive::Plus {
            // A product is associative, so the reduction is the end of the scan.
            let Some(scanned) = self.differentiate_scan(p, axis, y)? else { return Ok(None) };
            let ends = limits::collect((0..lanes.count).map(|lane| lanes.at(lane, lanes.len - 1)))?;
            return Ok(Some(match frame.rank() {
                0 => track::item(&scanned, ends[0], &self.cx.numerics),
                _ => track::select(scanned, &frame, &ends)?,
            }));
        }
        let result = self.reduce(&primitive(p), axis, None, still)?;
        let (totals, shadow) = self.tape(level)?.allocate(&result)?;
        let to = if lanes.count == 1 {
            totals.stretched(y.size())
        } else {
            let mut to = limits::allocate(y.size())?;
            for first in totals.iter().step_by(lanes.stride) {
                match lanes.stride {
                    1 => to.resize(to.len() + lanes.len, first as i32),
                    stride => (0..lanes.len).for_each(|_| to.extend(first as i32..(first + stride) as i32)),
                }
            }
            Entries::Listed(to.into())
        };
        self.tape(level)?.record(own, to, Map::Scale(Value::int(1)))?;
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// The greatest or the least item of each lane changes as the first item that matches it does.
    fn differentiate_extreme(&mut self, p: Primitive, axis: usize, level: usize, y: &Value) -> Result<Value> {
        let (lanes, (still, shadow)) = (Lanes::along(y.shape(), axis), split(y.clone(), level));
        let result = self.reduce(&primitive(p), axis, None, still)?;
        let (items, extremes, is_tolerant) = (reals(y)?, reals(&result)?, self.cx.numerics.tolerant());
        let first = |lane: usize| {
            let is_extreme = |item: f64| item == extremes[lane] || is_tolerant && tolerant_equal(item, extremes[lane]);
            (0..lanes.len).map(|at| lanes.at(lane, at)).find(|&at| is_extreme(items[at])).unwrap_or(lanes.at(lane, 0))
        };
        let (firsts, shadow) = (limits::collect((0..lanes.count).map(first))?, shadow.unwrap_or(Value::int(0)));
        let shadow =
            if result.is_atom() { shadow.item(firsts[0]) } else { track::select(shadow, result.layout(), &firsts)? };
        Ok(track::wrap(level, result.clone(), shadow))
    }

    /// Each result depends on its item, and on the result before it. An outer `∂` can't follow that recurrence.
    pub(crate) fn differentiate_scan(&mut self, p: Primitive, axis: usize, y: &Value) -> Result<Option<Value>> {
        let is_alone = self.levels.trackers().filter(|it| matches!(it, Tracker::Slopes(_))).count() == 1;
        let Some((level, still, own)) = self.followed(y).filter(|_| is_alone && "+-×÷⌈⌊".contains(p.glyph()))
        else {
            return Ok(None);
        };
        let (rule, lanes) = (self.primitive_rule(p, true)?, Lanes::along(y.shape(), axis));
        let Some((left, right)) = rule.left.zip(rule.right) else { return Ok(None) };
        let result = self.scan(&primitive(p), axis, None, still.clone())?;
        let mut before = limits::allocate(y.size())?;
        before.extend(std::iter::repeat_n(0.0, lanes.stride).chain(reals(&result)?.iter().copied()).take(y.size()));
        let before: Value = Array::new(y.layout().clone(), before).into();
        let mut slopes = |formula| {
            let slopes = self.call_formula(formula, (&result, None), Some(before.clone()), still.clone())?;
            let (slopes, mut all) = (reals(&slopes)?, limits::allocate(y.size())?);
            all.extend_from_slice(&slopes);
            all.resize(y.size(), slopes[0]);
            Result::<_>::Ok(all)
        };
        let (of_before, mut of_item) = (slopes(&left)?, slopes(&right)?);
        // The first result in each lane is the item itself.
        of_item
            .chunks_mut(lanes.len * lanes.stride)
            .for_each(|lanes_together| lanes_together[..lanes.stride].fill(1.0));
        let tape = self.tape(level)?;
        let (to, shadow) = tape.allocate(&result)?;
        tape.record(own, to.clone(), Map::Scale(Array::vector(of_item).into()))?;
        tape.record(to.clone(), to, Map::Carry(lanes.into(), of_before))?;
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// `x+.×y` as a product of matrices, if it is simply that.
    pub(crate) fn differentiate_product(&mut self, x: &Value, y: &Value) -> Result<Option<Value>> {
        let Some(level) = track::newest([x, y]).filter(|&level| self.tape(level).is_ok()) else { return Ok(None) };
        let is_simple = |it: &Value| it.rank() > 0 && it.size() > 0 && it.kind().is_number() && !it.kind().is_complex();
        if !is_simple(x) || !is_simple(y) || x.shape().last() != y.shape().first() {
            return Ok(None);
        }
        if x.layout().keys(x.rank() - 1).zip(y.layout().keys(0)).is_some_and(|(ours, theirs)| ours != theirs) {
            return Ok(None);
        }
        let (inner, (x, of_x), (y, of_y)) = (y.tally(), split(x.clone(), level), split(y.clone(), level));
        let result =
            self.inner_product(&primitive(Primitive::Plus), &primitive(Primitive::Times), x.clone(), y.clone())?;
        let (to, shadow) = self.tape(level)?.allocate(&result)?;
        let left = Map::TimesLeft(track::reshape(x.clone(), &Layout::plain(&[x.size() / inner, inner]))?);
        let right = Map::Times(track::reshape(y.clone(), &Layout::plain(&[inner, y.size() / inner]))?);
        for (own, map) in [(of_x, right), (of_y, left)] {
            if let Some(own) = own {
                self.tape(level)?.record(Entries::of(&own)?, to.clone(), map)?;
            }
        }
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// The determinant of a square matrix.
    pub(crate) fn differentiate_determinant(&mut self, y: &Value) -> Result<Option<Value>> {
        let (Some((level, still, _)), &[rows, columns]) = (self.followed(y), y.shape()) else { return Ok(None) };
        let Some(stand_in) = self.formula("monadic", "-.×")?.filter(|_| rows == columns) else { return Ok(None) };
        let result = self.expand_minors(&primitive(Primitive::Minus), &primitive(Primitive::Times), still)?;
        self.borrow_slopes(level, result, &stand_in, None, y.clone()).map(Some)
    }

    /// If a tape follows a nonempty array of floats: its level, the array held still, and the array's entries.
    fn followed(&mut self, y: &Value) -> Option<(usize, Value, Entries)> {
        let level =
            track::newest([y]).filter(|&level| y.kind().is_float() && y.size() > 0 && self.tape(level).is_ok())?;
        let (still, shadow) = split(y.clone(), level);
        Some((level, still, Entries::of(&shadow?).ok()?))
    }
}
