//! How each function's result depends on its arguments, as terms on the tape. The formulas are in `slopes.bpl`.

use std::path::Path;

use burin_analysis_bpl::step::Category;
use burin_array::{Array, Axis, Kind, Layout, Pairing, Value, limits};
use burin_eval_core::{ErrorKind, Result, bail, error};
use burin_glyphs::Rank;
use burin_glyphs::bpl::Primitive;
use burin_primitives::scalar::Conversion;
use burin_primitives::{Fixed, Options};

use super::tape::{Map, Tape, Term, entries};
use crate::Interpreter;
use crate::function::{Form, category, pervades, primitive};
use crate::inverse::{held, map_fixed};
use crate::operators::Lanes;
use crate::track::{self, Tracker, split};

/// Functions that give no slope, although their results may be floats.
const STEPPED: &str = "⌊⌈×~∨∧¿⊤⍳↦";

/// An argument's value under the level being differentiated, and its shadow there if it varies.
type Argument = (Value, Option<Value>);

impl Interpreter {
    /// Calls a primitive that computes new numbers, on arguments that the tape at `level` is following.
    pub(crate) fn differentiate_primitive(
        &mut self,
        level: usize,
        p: Primitive,
        x: Option<Value>,
        y: Value,
        options: &Options,
    ) -> Result<Value> {
        let (dyadic, glyph) = (x.is_some(), p.glyph().to_string());
        if pervades(p, dyadic) && x.iter().chain([&y]).any(|it| it.nesting() > 1) {
            return self.each(&primitive(p), x, y)?.required();
        }
        let stand_in = self.rule(if dyadic { "dyadic" } else { "monadic" }, &glyph)?;
        if let (Some(ranks), Some(_)) = (extending_ranks(p, x.as_ref(), &y), &stand_in) {
            return self.rank(&primitive(p), &ranks, x, y)?.required();
        }
        let still = |value: &Value| split(value.clone(), level).0;
        let result = self.primitive(p, x.as_ref().map(still), still(&y), options)?;
        if super::holds(result.plain(), &Kind::is_complex) {
            bail!(Unsupported, "∂ can't differentiate {glyph} where its result is complex");
        }
        if let Some(stand_in) = stand_in {
            return self.borrow_slopes(level, result, &stand_in, x, y);
        }
        let (left, right) = (self.rule("left", &glyph)?, self.rule(if dyadic { "right" } else { "monad" }, &glyph)?);
        if right.is_none() || !pervades(p, dyadic) {
            return if STEPPED.contains(p.glyph()) {
                Ok(result)
            } else {
                self.constant_result(&glyph, x.iter().chain([&y]), result)
            };
        }
        if options.fill.is_some() {
            bail!(Unsupported, "∂ can't differentiate {glyph} with a chosen fill");
        }
        self.record_pervasive(level, result, [left, right], x, y)
    }

    /// Records a result whose items each depend on one item of each argument, with a function for each slope.
    pub(crate) fn record_pervasive(
        &mut self,
        level: usize,
        result: Value,
        slopes: [Option<Value>; 2],
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        if result.size() == 0 || !result.kind().is_number() && result.kind() != Kind::Mixed {
            return Ok(result);
        }
        let (x, y) = stretch(x, y)?;
        let (x, y) = (x.map(|x| self.as_floats(x, level)).transpose()?, self.as_floats(y, level)?);
        let (to, shadow) = self.tape(level)?.allocate(&result)?;
        for (argument, slope) in [x.as_ref(), Some(&y)].into_iter().zip(slopes) {
            let (Some((_, Some(own))), Some(slope)) = (argument, slope) else { continue };
            let slopes = self.call_rule(&slope, x.as_ref().map(|x| x.0.clone()), y.0.clone())?;
            let from = entries(own)?.into_iter().cycle().take(to.len()).collect();
            self.tape(level)?.record(Term { from, to: to.clone(), map: Map::Scale(slopes) })?;
        }
        Ok(track::wrap(level, result, shadow))
    }

    /// Exact arguments become floats, so that the rules don't divide them as integers.
    fn as_floats(&mut self, value: Value, level: usize) -> Result<Argument> {
        let (value, shadow) = split(value, level);
        Ok((if value.kind().is_float() { value } else { self.convert(Conversion::Real, value)? }, shadow))
    }

    /// Gives a result the slopes of what a stand-in for its function gives.
    fn borrow_slopes(
        &mut self,
        level: usize,
        result: Value,
        stand_in: &Value,
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        let mut f = stand_in.clone();
        if category(&f) != Category::Function {
            let (left, right) = (split(x.as_ref().unwrap_or(&y).clone(), level).0, Some(split(y.clone(), level).0));
            f = Form::Derived { operator: f, left, right }.build()?;
        }
        let like = self.call_rule(&f, x, y)?;
        with_slopes_of(level, result, like)
    }

    /// Calls a function that has an attached derivative. The rule is linear, so the argument itself serves as the direction.
    pub(crate) fn follow_rule(
        &mut self,
        ruled: &Value,
        f: &Value,
        rule: &Value,
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        if x.is_some() {
            bail!(Domain, "an attached derivative is for a call with one argument: bind the left argument first");
        }
        let y = self.levels.live(y);
        let Some(level) = track::newest([&y]) else { return self.call(f, None, y) };
        let still = split(y.clone(), level).0;
        let result = self.call(ruled, None, still.clone())?;
        if self.tape(level).is_err() {
            return Ok(result);
        }
        let like = self.call(rule, Some(y), still)?;
        with_slopes_of(level, result, like)
    }

    /// The result `r` solves `f r` = `y`, so it changes as `y - f r` does with `r` held, over the slope of `f`.
    pub(crate) fn differentiate_inverse(
        &mut self,
        p: Primitive,
        fixed: Fixed,
        y: Value,
        options: &Options,
    ) -> Result<Value> {
        let (fixed, y) = (map_fixed(fixed, |it| Ok(self.levels.live(it)))?, self.levels.live(y));
        let (f, known) = (primitive(p), held(&fixed).cloned());
        let level = track::newest(known.iter().chain([&y])).unwrap_or(0);
        let still = map_fixed(fixed.clone(), |it| Ok(split(it, level).0))?;
        let result = self.invert_with(&f, still.clone(), split(y.clone(), level).0, options)?;
        if self.tape(level).is_err() {
            return Ok(result);
        }
        let side = match fixed {
            Fixed::None => "monad",
            Fixed::Left(_) => "right",
            Fixed::Right(_) => "left",
        };
        let usable = pervades(p, known.is_some()) && options.axes.is_none() && result.nesting() <= 1;
        let Some(slope) = self.rule(side, &p.glyph().to_string())?.filter(|_| usable) else {
            return self.constant_result("this inverse", known.iter().chain([&y]), result);
        };
        let arguments = |fixed: Fixed| match fixed {
            Fixed::None => (None, result.clone()),
            Fixed::Left(x) => (Some(x), result.clone()),
            Fixed::Right(x) => (Some(result.clone()), x),
        };
        let ((x, r), (still_x, still_r)) = (arguments(fixed), arguments(still));
        let (still_x, still_r) = stretch(still_x, still_r)?;
        let (again, slope) = (self.call(&f, x, r)?, self.call_rule(&slope, still_x, still_r)?);
        let miss = self.dyad(y, Primitive::Minus, again)?;
        let like = self.dyad(miss, Primitive::Obelus, slope)?;
        with_slopes_of(level, result, like)
    }

    /// A reduction that doesn't need a call for each item, if `y` is a simple array that a tape is following.
    pub(crate) fn differentiate_reduction(&mut self, p: Primitive, axis: usize, y: &Value) -> Result<Option<Value>> {
        let Some((level, (still, Some(own)))) = self.followed(y) else { return Ok(None) };
        let lanes = Lanes::along(y.shape(), axis);
        if p != Primitive::Plus {
            return if "×⌈⌊".contains(p.glyph()) {
                self.reduce_in_pairs(p, axis, y.clone()).map(Some)
            } else {
                Ok(None)
            };
        }
        let result = self.reduce(&primitive(p), axis, None, still)?;
        let (totals, shadow) = self.tape(level)?.allocate(&result)?;
        let to = limits::collect((0..y.size()).map(|at| totals[lanes.of(at)]))?;
        self.tape(level)?.record(Term { from: entries(&own)?, to, map: Map::Scale(Value::int(1)) })?;
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// Reduces by an associative function in a few calls on whole arrays, each of which halves the axis.
    fn reduce_in_pairs(&mut self, p: Primitive, axis: usize, mut y: Value) -> Result<Value> {
        let (frame, mut leftover) = (y.layout().without_axis(axis), None);
        let every = |y: &Value, start: usize, len: usize| {
            let layout = y.layout().with_axis(axis, Axis::plain(len));
            let (from, to) = (Lanes::along(y.shape(), axis), Lanes::along(layout.shape(), axis));
            let mut positions = vec![0; layout.count()];
            for (lane, index) in (0..from.count).flat_map(|lane| (0..len).map(move |index| (lane, index))) {
                positions[to.at(lane, index)] = from.at(lane, start + 2 * index);
            }
            track::select(y.clone(), &layout, &positions)
        };
        loop {
            let len = y.shape()[axis];
            if len % 2 == 1 {
                let last = every(&y, len - 1, 1)?;
                let total = if let Some(later) = leftover { self.dyad(last, p, later)? } else { last };
                if len == 1 {
                    return if frame.rank() == 0 {
                        Ok(track::item(&total, 0, &self.cx.numerics))
                    } else {
                        track::reshape(total, &frame)
                    };
                }
                leftover = Some(total);
            }
            y = self.dyad(every(&y, 0, len / 2)?, p, every(&y, 1, len / 2)?)?;
        }
    }

    pub(crate) fn differentiate_running_sum(&mut self, axis: usize, y: &Value) -> Result<Option<Value>> {
        let Some((level, (still, Some(own)))) = self.followed(y) else { return Ok(None) };
        let result = self.scan(&primitive(Primitive::Plus), axis, None, still)?;
        let (to, shadow) = self.tape(level)?.allocate(&result)?;
        self.tape(level)?.record(Term {
            from: entries(&own)?,
            to,
            map: Map::RunningSum(Lanes::along(y.shape(), axis)),
        })?;
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// `x+.×y` as a product of matrices, if it is simply that.
    pub(crate) fn differentiate_product(&mut self, x: &Value, y: &Value) -> Result<Option<Value>> {
        let Some(level) = track::newest([x, y]).filter(|&level| self.tape(level).is_ok()) else { return Ok(None) };
        let is_simple = |it: &Value| it.rank() > 0 && it.size() > 0 && it.kind().is_number();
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
                self.tape(level)?.record(Term { from: entries(&own)?, to: to.clone(), map })?;
            }
        }
        Ok(Some(track::wrap(level, result, shadow)))
    }

    /// The determinant of a square matrix. At a singular one there is no formula, and the expansion by minors serves.
    pub(crate) fn differentiate_determinant(&mut self, y: &Value) -> Result<Option<Value>> {
        let (Some((level, (still, _))), &[rows, columns]) = (self.followed(y), y.shape()) else { return Ok(None) };
        let Some(stand_in) = self.rule("monadic", "determinant")?.filter(|_| rows == columns) else { return Ok(None) };
        let result = self.expand_minors(&primitive(Primitive::Minus), &primitive(Primitive::Times), still)?;
        match self.borrow_slopes(level, result, &stand_in, None, y.clone()) {
            Err(error) if error.kind == ErrorKind::Domain => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The level of the tape that follows a simple array of numbers, and the array taken apart there.
    fn followed(&mut self, y: &Value) -> Option<(usize, Argument)> {
        let level = track::newest([y]).filter(|&level| y.kind().is_number() && self.tape(level).is_ok())?;
        Some((level, split(y.clone(), level)))
    }

    fn tape(&mut self, level: usize) -> Result<&mut Tape> {
        match self.levels.get_mut(level) {
            Some(Tracker::Slopes(tape)) => Ok(tape),
            _ => Err(error!(Domain, "this value has outlived its ∂")),
        }
    }

    /// An entry of one of the tables in `slopes.bpl`.
    fn rule(&mut self, table: &str, name: &str) -> Result<Option<Value>> {
        if self.slopes.is_none() {
            self.slopes = Some(self.load(Path::new("<slopes>"), include_str!("slopes.bpl"))?.into_array()?);
        }
        Ok(self.slopes.as_ref().and_then(|tables| tables.field(table)?.as_array()?.field(name)))
    }

    /// An error in a rule is reported at the user's call, not inside the rule.
    fn call_rule(&mut self, rule: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        self.call(rule, x, y).map_err(|mut error| {
            error.sites.clear();
            error
        })
    }
}

fn with_slopes_of(level: usize, result: Value, like: Value) -> Result<Value> {
    let Some(shadow) = split(like, level).1 else { return Ok(result) };
    if shadow.size() != result.size() {
        bail!(Length, "a derivative rule gave {} for a result that is {}", shadow.describe(), result.describe());
    }
    let shadow = if result.is_atom() { shadow.item(0) } else { track::reshape(shadow, result.layout())? };
    Ok(track::wrap(level, result, shadow))
}

/// Two arguments with one layout, as agreement pairs their items. An atom is left as it is.
fn stretch(x: Option<Value>, y: Value) -> Result<(Option<Value>, Value)> {
    let Some(x) = x else { return Ok((None, y)) };
    if x.is_atom() || y.is_atom() || x.layout() == y.layout() {
        return Ok((Some(x), y));
    }
    let pairing = Pairing::new(x.layout(), y.layout())?;
    let (left, right): (Vec<_>, Vec<_>) = (0..pairing.layout.count()).map(|at| pairing.get(at)).unzip();
    Ok((Some(track::select(x, &pairing.layout, &left)?), track::select(y, &pairing.layout, &right)?))
}

/// A primitive's own ranks, if an argument has a higher one.
fn extending_ranks(p: Primitive, x: Option<&Value>, y: &Value) -> Option<Value> {
    let valence = if x.is_some() { p.record().dyad } else { p.record().monad }?;
    let ranks = valence.ranks.iter().map(|rank| if let Rank::Finite(rank) = rank { *rank as i64 } else { i64::MAX });
    let ranks: Vec<i64> = ranks.collect();
    let extends = x.into_iter().chain([y]).zip(&ranks).any(|(argument, &rank)| argument.rank() as i64 > rank);
    extends.then(|| Array::vector(ranks).into())
}
