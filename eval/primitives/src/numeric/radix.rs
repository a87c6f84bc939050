//! `⊤` and `⊥`. Each digit is one pervasive call on all the numbers.

use burin_array::{Array, Axis, Context, Layout, Numerics, Value, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive::{self, Minus, Obelus, Plus, Stile, Times};

use super::{align, column, items, number_type, stack};
use crate::scalar::{self, Dyad, dyad, weak};

pub fn encode(cx: &Context, bases: &Value, y: Value) -> Result<Value> {
    number_type(bases)?;
    number_type(&y)?;
    if bases.rank() == 0 {
        return dyad(cx, Dyad::Residue, bases.clone(), y);
    }
    digits(cx, bases.layout(), &|at| bases.item(at), bases.prototype()?, y)
}

pub fn encode_binary(cx: &Context, mut y: Value) -> Result<Value> {
    let mut is_exactly_whole = true;
    for item in items(cx, &y) {
        let item = item?;
        if item.as_whole().is_none_or(|whole| whole < 0) {
            return Err(item.unsuitable("a number to encode in binary", "whole, and 0 or more"));
        }
        is_exactly_whole &= !matches!(item, Value::Float(real, _) if real != real.round());
    }
    if !is_exactly_whole {
        let round = |item| if let Value::Float(real, of) = item { Value::Float(real.round(), of) } else { item };
        y = Array::from_items(y.layout().clone(), limits::try_collect(items(cx, &y).map(|it| it.map(round)))?)?.into();
    }
    // Tolerance would lose the low bits of a large float.
    encode_fully(&Context { numerics: Numerics { mathish: false, ..cx.numerics }, ..cx.clone() }, weak(2), y)
}

/// Encodes in one base, with as many digits as the largest number needs.
pub fn encode_fully(cx: &Context, base: Value, y: Value) -> Result<Value> {
    if !base.as_real().is_some_and(|base| base > 1.0 && base.is_finite()) {
        return Err(base.unsuitable("a base that ⊥⁻¹ chooses digits for", "more than 1"));
    }
    number_type(&y)?;
    let mut largest = weak(0);
    for item in items(cx, &y) {
        let item = item?;
        if !item.as_real().is_some_and(|real| real >= 0.0 && (real.is_finite() || item.kind().is_exact())) {
            return Err(item.unsuitable("a number to encode", "finite, and 0 or more"));
        }
        // Exact numbers may differ by less than floats can show.
        if item.as_real() > largest.as_real() || item.kind().is_exact() && item.as_real() == largest.as_real() {
            largest = dyad(cx, Dyad::Max, largest, item)?;
        }
    }
    let mut len = 0;
    while largest.as_real() > Some(0.0) {
        cx.interrupt.check()?;
        (largest, len) = (split(cx, base.clone(), largest)?.0, len + 1);
    }
    digits(cx, &Layout::vector(len), &|_| base.clone(), base.clone(), y)
}

/// `sample` gives the kind of the bases when there are none.
fn digits(cx: &Context, axis: &Layout, base: &dyn Fn(usize) -> Value, sample: Value, mut y: Value) -> Result<Value> {
    let layout = y.layout().then(axis);
    limits::check_layout(&layout)?;
    if layout.count() == 0 {
        return Array::empty(layout, dyad(cx, Dyad::Multiply, sample, y.prototype()?)?).map(Value::from);
    }
    let mut columns = limits::allocate(axis.count())?;
    for at in (0..axis.count()).rev() {
        cx.interrupt.check()?;
        let digit;
        (y, digit) = split(cx, base(at), y)?;
        columns.push(digit);
    }
    columns.reverse();
    stack(cx, &columns, layout)
}

/// What is left to encode, and the last digit. A base of zero takes everything.
fn split(cx: &Context, base: Value, y: Value) -> Result<(Value, Value)> {
    let digit = call(cx, Stile, base.clone(), y.clone())?;
    let rest = match base.as_real() {
        Some(0.0) => digit.blank()?,
        _ if digit.kind().is_integer() => call(cx, Obelus, y, base)?,
        _ => call(cx, Obelus, call(cx, Minus, y, digit.clone())?, base)?,
    };
    Ok((rest, digit))
}

/// A pervasive call that is quick on atoms, since a loop often encodes one number at a time.
#[inline]
fn call(cx: &Context, p: Primitive, x: Value, y: Value) -> Result<Value> {
    match scalar::atoms(&cx.numerics, p, &x, &y) {
        Some(result) => Ok(result),
        None => dyad(cx, Dyad::of(p).expect("it pervades"), x, y),
    }
}

pub fn decode(cx: &Context, bases: &Value, y: &Value) -> Result<Value> {
    let of = number_type(bases)?.promote(number_type(y)?);
    let last = y.rank().saturating_sub(1);
    let y = &align(cx, y, last, &bases.layout().axes().next().unwrap_or(Axis::plain(1)))?;
    let (given, places) = (bases.size(), y.shape().last().copied().unwrap_or(1));
    let len = match (given, places) {
        (1, len) | (len, 1) => len,
        _ if given == places => given,
        _ => bail!(Length, "⊥ has {given} bases for {places} digits"),
    };
    // Arithmetic makes Booleans integers.
    let as_numbers = |digits| dyad(cx, Dyad::Add, digits, weak(0));
    if len == 0 {
        let zero = as_numbers(Value::zero(of.kind))?;
        return if last == 0 { Ok(zero) } else { Array::filled(y.layout().part(0..last), zero).map(Value::from) };
    }
    (1..len).try_fold(as_numbers(column(cx, y, 0)?)?, |total, at| {
        cx.interrupt.check()?;
        let shifted = call(cx, Times, total, bases.item(at % given))?;
        call(cx, Plus, shifted, column(cx, y, at % places)?)
    })
}
