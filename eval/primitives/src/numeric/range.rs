//! `↦`: counting from one number or character to another.

use burin_array::{Array, Context, Kind, Value, parallel};
use burin_eval_core::{Result, bail};

use crate::scalar::{Conversion, Dyad, Monad, convert, dyad, monad};

pub fn range(cx: &Context, x: Option<Value>, y: &Value) -> Result<Value> {
    let (x, y) = (x.map(|x| x.item(0)), y.item(0));
    let is_real = |it: &Value| it.as_real().is_some_and(f64::is_finite) || matches!(it, Value::Ratio(_));
    let distance = match (&x, &y) {
        (Some(Value::Char(x)), Value::Char(y)) => Value::int(*y as i64 - *x as i64),
        (None, _) if is_real(&y) => y.clone(),
        (Some(x), _) if is_real(x) && is_real(&y) => dyad(cx, Dyad::Subtract, unbounded(cx, &y)?, unbounded(cx, x)?)?,
        _ => bail!(Domain, "↦ needs finite real numbers, or two characters"),
    };
    let sign = if distance.as_real() < Some(0.0) { -1 } else { 1 };
    let size = monad(cx, Monad::Magnitude, unbounded(cx, &distance)?)?;
    let steps = monad(cx, Monad::Floor, size)?.natural("the length of a range")?;
    let counts = |first: i64, len: usize| {
        let counts = parallel::build(cx, len, 1, 1, |start, piece| {
            piece.iter_mut().zip(first + start as i64..).for_each(|(item, count)| *item = sign * count);
        });
        counts.map(|counts| Value::from(Array::vector(counts)))
    };
    match x {
        Some(x) => dyad(cx, Dyad::Add, x, counts(0, steps + 1)?),
        None if matches!(y.kind(), Kind::Bool | Kind::Int) => counts(1, steps),
        None => convert(cx, Conversion::To(y.kind().real()), counts(1, steps)?),
    }
}

/// Distances between integers mustn't wrap.
fn unbounded(cx: &Context, value: &Value) -> Result<Value> {
    if value.kind().is_integer() { convert(cx, Conversion::To(Kind::Ratio), value.clone()) } else { Ok(value.clone()) }
}
