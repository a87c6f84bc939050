//! How a call's result depends on its arguments, as terms on the tape.
//!
//! Each kind of call first computes its result from arguments *held still*, which the newest tape doesn't follow,
//! though older ones may. It then gives that result its entries, from the formulas for its slopes or from a stand-in.

use burin_analysis_bpl::step::Category;
use burin_array::{Along, Array, Context, FILL, Kind, Mapping, Positions, Value, agree, limits};
use burin_eval_core::{Result, bail, error};
use burin_glyphs::Rank;
use burin_glyphs::bpl::Primitive;
use burin_primitives::scalar::Conversion;
use burin_primitives::{Fixed, Options};

use super::holds;
use super::table::Rule;
use super::tape::{Entries, Map, Tape};
use crate::Interpreter;
use crate::function::{Form, Native, as_primitive, category, form, primitive};
use crate::inverse::{held, map_fixed, solver};
use crate::track::{self, Tracker, split};

/// Functions that give no slope, although their results may be floats.
const STEPPED: &str = "⌊⌈×~∨∧⊼⊽¿⊤⍳↦";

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
        let (rule, name) = (self.primitive_rule(p, x.is_some())?, p.record().spelling);
        if rule.right.is_some() && is_mixed(&x, &y) {
            let (x, y) = stretch(&self.cx, x, y, options.fill.as_ref())?;
            return self.each(&primitive(p), x, y)?.required();
        }
        let takes_cells = rule.stand_in.as_ref().is_some_and(|it| category(it) != Category::Function);
        if takes_cells && let Some(ranks) = extending_ranks(p, x.as_ref(), &y) {
            return self.rank(&primitive(p), &ranks, x, y)?.required();
        }
        let result = self.primitive(p, x.as_ref().map(|x| still(x, level)), still(&y, level), options)?;
        if rule.right.is_none() && rule.stand_in.is_none() {
            return if STEPPED.contains(name) {
                Ok(result)
            } else {
                self.constant_result(name, x.iter().chain([&y]), result)
            };
        }
        if x.iter().chain([&y, &result]).any(|it| holds(it.plain(), &Kind::is_complex)) {
            bail!(Unsupported, "∂ can't differentiate {name} on complex numbers");
        }
        if let Some(stand_in) = &rule.stand_in {
            return self.borrow_slopes(level, result, stand_in, x, y);
        }
        let (x, y) = stretch(&self.cx, x, y, options.fill.as_ref())?;
        self.record_pervasive(level, result, &rule, x, y)
    }

    /// Calls a function that a system function made. Those of `•special` have rules under their names.
    pub(crate) fn differentiate_native(
        &mut self,
        f: &Value,
        native: &Native,
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        let (x, y, name) = (x.map(|x| self.levels.live(x)), self.levels.live(y), &native.name);
        let (rule, level) = (self.rule(name, x.is_some())?, track::newest(x.iter().chain([&y])).unwrap_or(0));
        let whole_left = self.formula("parameters", name)?;
        if rule.right.is_none() && whole_left.is_none() {
            let result = (native.call)(self, x.as_ref().map(|x| x.plain().clone()), y.plain().clone())?;
            return self.constant_result(name, x.iter().chain([&y]), result);
        }
        if rule.left.is_none() && self.is_differentiated(&x) {
            bail!(Unsupported, "∂ can't differentiate {name} with respect to its left argument");
        }
        let result = self.call(f, x.as_ref().map(|x| still(x, level)), still(&y, level))?;
        match (whole_left, x) {
            _ if self.tape(level).is_err() => Ok(result),
            (Some(_), Some(x)) if y.kind() == Kind::Mixed => {
                self.each(&Form::BoundLeft { argument: x, function: f.clone() }.build()?, None, y)?.required()
            }
            (Some(slope), Some(x)) => {
                let right = Some(Form::BoundLeft { argument: x, function: slope }.build()?);
                self.record_pervasive(level, result, &Rule { right, ..rule }, None, y)
            }
            (_, x) if is_mixed(&x, &y) => self.each(f, x, y)?.required(),
            (_, x) => {
                let (x, y) = stretch(&self.cx, x, y, None)?;
                self.record_pervasive(level, result, &rule, x, y)
            }
        }
    }

    /// `fₐ`, if `f` is a function whose result can be complex.
    pub(crate) fn differentiate_real_part(&mut self, f: &Value, x: &Option<Value>, y: &Value) -> Result<Option<Value>> {
        let (inner, mark) = if let Some(Form::Inverse(inner)) = form(f) { (inner, "⁻¹") } else { (f, "") };
        let Some(p) = as_primitive(inner) else { return Ok(None) };
        let table = if x.is_some() { "dyadic" } else { "monadic" };
        let Some(stand_in) = self.formula(table, &format!("{}{mark}ₐ", p.glyph()))? else { return Ok(None) };
        let (x, y) = (x.clone().map(|x| self.levels.live(x)), self.levels.live(y.clone()));
        let (marked, level) =
            (Form::Converted(f.clone(), Conversion::Real).build()?, track::newest(x.iter().chain([&y])));
        let level = level.unwrap_or(0);
        let result = self.call(&marked, x.as_ref().map(|x| still(x, level)), still(&y, level))?;
        self.borrow_slopes(level, result, &stand_in, x, y).map(Some)
    }

    /// Calls a function that has an attached derivative.
    pub(crate) fn follow_rule(&mut self, ruled: &Value, rule: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        if x.is_some() {
            bail!(Domain, "an attached derivative is for a call with one argument: bind the left argument first");
        }
        let y = self.levels.live(y);
        let level = track::newest([&y]).unwrap_or(0);
        let (y, shadow) = split(y, level);
        let result = self.call(ruled, None, y.clone())?;
        let Some(shadow) = shadow.filter(|_| self.tape(level).is_ok()) else { return Ok(result) };
        // The rule is linear, so a direction of zeros that changes as the argument does gives the result's changes.
        let change = self.call(rule, Some(track::wrap(level, y.plain().blank()?, shadow)), y)?;
        // The function may also read a name that varies.
        let change = if track::newest([&result]) == Some(level) {
            self.dyad(result.clone(), Primitive::Plus, change)?
        } else {
            change
        };
        with_slopes_of(level, still(&result, level), change)
    }

    /// The result `r` solves `f r` = `y`, so it changes as `y - f r` does with `r` held, over the slope of `f`. An
    /// inverse that also takes values that `f` never gives has a rule of its own.
    pub(crate) fn differentiate_inverse(
        &mut self,
        p: Primitive,
        fixed: Fixed,
        y: Value,
        options: &Options,
    ) -> Result<Value> {
        let (fixed, y) = (map_fixed(fixed, |it| Ok(self.levels.live(it)))?, self.levels.live(y));
        let (f, known, name) = (primitive(p), held(&fixed).cloned(), format!("{}⁻¹", p.glyph()));
        let level = track::newest(known.iter().chain([&y])).unwrap_or(0);
        let held_still = map_fixed(fixed.clone(), |it| Ok(still(&it, level)))?;
        let result = self.invert_with(&f, held_still, still(&y, level), options)?;
        if self.tape(level).is_err() {
            return Ok(result);
        }
        if holds(result.plain(), &Kind::is_complex) {
            bail!(Unsupported, "∂ can't differentiate {name} on complex numbers");
        }
        let (own, is_swapped) = (self.rule(&name, known.is_some())?, matches!(fixed, Fixed::Right(_)));
        if let Some(stand_in) = own.stand_in.as_ref().filter(|_| !is_swapped) {
            return self.borrow_slopes(level, result, stand_in, known, y);
        }
        let Rule { left, right, .. } = self.primitive_rule(p, known.is_some())?;
        let slope = if is_swapped { left } else { right };
        let Some(slope) = slope.filter(|_| options.axes.is_none()) else {
            return self.constant_result(&name, known.iter().chain([&y]), result);
        };
        if is_mixed(&known, &y) {
            return self.each(&solver(&f, &fixed)?, known, y)?.required();
        }
        if own.right.is_some() && !is_swapped {
            let (x, y) = stretch(&self.cx, known, y, None)?;
            return self.record_pervasive(level, result, &own, x, y);
        }
        let (x, r) = match fixed {
            Fixed::Right(x) => (Some(result.clone()), x),
            _ => (known, result.clone()),
        };
        let (x, r) = stretch(&self.cx, x, r, None)?;
        let again = self.call(&f, x.clone(), r.clone())?;
        let slope =
            self.call_formula(&slope, (&still(&again, level), None), x.map(|x| still(&x, level)), still(&r, level))?;
        // The layout of the left argument leads, and that must be the result's.
        let excess = self.dyad(again, Primitive::Minus, y)?;
        let miss = self.monad(Primitive::Minus, excess)?;
        let like = self.dyad(miss, Primitive::Obelus, slope)?;
        with_slopes_of(level, result, like)
    }

    /// Records a result whose items each depend on one item of each argument. The arguments are already stretched.
    fn record_pervasive(
        &mut self,
        level: usize,
        result: Value,
        rule: &Rule,
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        if result.size() == 0 || !result.kind().is_float() && result.kind() != Kind::Ratio {
            return Ok(result);
        }
        let ((x, of_x), (y, of_y)) =
            (x.map(|x| split(x, level)).map_or((None, None), |(x, own)| (Some(x), own)), split(y, level));
        let varying = [(of_x, &rule.left), (of_y, &rule.right)].map(|(own, slope)| own.zip(slope.as_ref()));
        // Adding a constant changes nothing, so the result can share its argument's entries.
        if let [Some((own, slope)), None] | [None, Some((own, slope))] = &varying
            && slope.as_real() == Some(1.0)
            && (own.is_atom(), own.layout()) == (result.is_atom(), result.layout())
        {
            return Ok(track::wrap(level, result, own.clone()));
        }
        let (x, y) = (x.map(|x| self.as_floats(x)).transpose()?, self.as_floats(y)?);
        let (to, shadow) = self.tape(level)?.allocate(&result)?;
        for (own, slope) in varying.into_iter().flatten() {
            let slopes = self.call_formula(slope, (&result, None), x.clone(), y.clone())?;
            self.tape(level)?.record(Entries::of(&own)?.stretched(to.len()), to.clone(), Map::Scale(slopes))?;
        }
        Ok(track::wrap(level, result, shadow))
    }

    /// Exact arguments become floats, so that the formulas don't divide them as integers.
    pub(super) fn as_floats(&mut self, value: Value) -> Result<Value> {
        if value.kind().is_exact() { self.convert(Conversion::Real, value) } else { Ok(value) }
    }

    /// Gives a result the slopes of what a stand-in for its function gives.
    pub(super) fn borrow_slopes(
        &mut self,
        level: usize,
        result: Value,
        stand_in: &Value,
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        if result.size() == 0 || self.tape(level).is_err() {
            return Ok(result);
        }
        let (left, right) = (still(x.as_ref().unwrap_or(&y), level), still(&y, level));
        let like = self.call_formula(stand_in, (&left, Some(&right)), x, y)?;
        with_slopes_of(level, result, like)
    }

    pub(super) fn tape(&mut self, level: usize) -> Result<&mut Tape> {
        match self.levels.get_mut(level) {
            Some(Tracker::Slopes(tape)) => Ok(tape),
            _ => Err(error!(Domain, "this value has outlived its ∂")),
        }
    }
}

fn still(value: &Value, level: usize) -> Value {
    split(value.clone(), level).0
}

/// Whether a pervasive call must go item by item.
fn is_mixed(x: &Option<Value>, y: &Value) -> bool {
    x.iter().chain([y]).any(|it| it.kind() == Kind::Mixed && !it.is_atom())
}

fn with_slopes_of(level: usize, result: Value, like: Value) -> Result<Value> {
    let Some(shadow) = split(like, level).1 else { return Ok(result) };
    let shadow = fitted(shadow, result.plain())?;
    Ok(track::wrap(level, result, shadow))
}

/// A shadow with exactly the structure of a value that has as many items, at every depth.
fn fitted(shadow: Value, value: &Value) -> Result<Value> {
    if shadow.is_atom() {
        return track::shadow_of(value, shadow.whole("an entry")?);
    }
    if shadow.size() != value.size() || (value.kind() != Kind::Mixed && shadow.kind() == Kind::Mixed) {
        bail!(Length, "a derivative rule gave {} for a result that is {}", shadow.describe(), value.describe());
    }
    match value.kind() {
        _ if value.is_atom() => Ok(shadow.item(0)),
        _ if value.size() == 0 => track::shadow_of(value, 0),
        Kind::Mixed => {
            let items = shadow.items().zip(value.items()).map(|(shadow, item)| fitted(shadow, &item));
            track::place(value.layout(), limits::try_collect(items)?)
        }
        _ => track::reshape(shadow, value.layout()),
    }
}

/// Two arguments with one layout, as agreement pairs their items. An atom is left as it is.
fn stretch(cx: &Context, x: Option<Value>, y: Value, fill: Option<&Value>) -> Result<(Option<Value>, Value)> {
    let Some(x) = x else { return Ok((None, y)) };
    if x.is_atom() || y.is_atom() || x.layout() == y.layout() {
        return Ok((Some(x), y));
    }
    let agreed = agree(x.layout(), y.layout())?;
    let side = |value: Value, alongs: &[Along]| {
        let (strides, mut mapping) = (value.layout().strides(), Mapping::default());
        for (along, &len) in alongs.iter().zip(agreed.layout.shape()) {
            match along {
                Along::Stretch => mapping.push(Positions::Stepped { first: 0, step: 0, len }, 1),
                Along::Axis(axis) => mapping.push(Positions::all(len), strides[*axis]),
                Along::Keyed(axis, from) => {
                    mapping.push(Vec::from_iter(from.iter().map(|at| at.unwrap_or(FILL))).into(), strides[*axis]);
                }
            }
        }
        let gather = |it: Value| Ok(it.into_array()?.gather(cx, agreed.layout.clone(), &mapping, None)?.into());
        let mut stretched = track::rearrange_one(value, &gather)?;
        if let Some(fill) = fill {
            let positions = mapping.offsets()?;
            let missing: Vec<_> = (0..positions.len()).filter(|&at| positions[at] == FILL).collect();
            track::rewrite(&mut stretched, fill.clone(), &|whole, fill| match whole {
                Value::Array(array) => missing.iter().try_for_each(|&at| array.set(at, fill.clone())),
                _ => Ok(()),
            })?;
        }
        Ok::<_, burin_eval_core::Error>(stretched)
    };
    Ok((Some(side(x, &agreed.left)?), side(y, &agreed.right)?))
}

/// A primitive's own ranks, if an argument has a higher one.
fn extending_ranks(p: Primitive, x: Option<&Value>, y: &Value) -> Option<Value> {
    let valence = if x.is_some() { p.record().dyad } else { p.record().monad }?;
    let ranks = valence.ranks.iter().map(|rank| if let Rank::Finite(rank) = rank { *rank as i64 } else { i64::MAX });
    let ranks: Vec<i64> = ranks.collect();
    let extends = x.into_iter().chain([y]).zip(&ranks).any(|(argument, &rank)| argument.rank() as i64 > rank);
    extends.then(|| Array::vector(ranks).into())
}
