//! Whether two values match, and which of them comes first.

use std::cmp::Ordering;

use burin_eval_core::{Result, bail};
use burin_layout::{Along, Layout};

use crate::{Array, Complex, Context, Data, Ratio, Value};

/// How far apart two floats may be and still match, as a fraction of the larger.
pub const TOLERANCE: f64 = 1e-14;

/// Whether the values have the same structure and equal items. After an interrupt the answer is false.
#[inline]
pub fn matches(cx: &Context, x: &Value, y: &Value) -> bool {
    match (x, y) {
        (Value::Array(x), Value::Array(y)) => x.is(y) || arrays_match(cx, x, y),
        (Value::Char(x), Value::Char(y)) => x == y,
        (Value::Int(x, _), Value::Int(y, _)) => x == y,
        (Value::Float(x, _), Value::Float(y, _)) => floats_match(*x, *y, tolerance(cx)),
        (Value::Function(x), Value::Function(y)) => x == y,
        _ => numbers_match(cx, x, y),
    }
}

#[inline]
pub(crate) fn tolerance(cx: &Context) -> f64 {
    if cx.numerics.tolerant() { TOLERANCE } else { 0.0 }
}

/// Unlike `=`, this takes NaN for one value.
#[inline]
pub(crate) fn floats_match(x: f64, y: f64, tolerance: f64) -> bool {
    let gap = (x - y).abs();
    x == y || (gap <= tolerance * x.abs().max(y.abs()) && gap.is_finite()) || (x.is_nan() && y.is_nan())
}

fn numbers_match(cx: &Context, x: &Value, y: &Value) -> bool {
    let (Some(a), Some(b)) = (x.as_complex(), y.as_complex()) else { return false };
    if x.kind().is_exact() && y.kind().is_exact() || !cx.numerics.tolerant() {
        return order_numbers(x, y, a, b).is_eq();
    }
    let gap = (a - b).norm();
    (floats_match(a.re, b.re, 0.0) && floats_match(a.im, b.im, 0.0))
        || (gap <= TOLERANCE * a.norm().max(b.norm()) && gap.is_finite())
}

fn arrays_match(cx: &Context, x: &Array, y: &Array) -> bool {
    if x.is_empty() && y.is_empty() {
        let prototypes_match = matches!((x.prototype(), y.prototype()), (Ok(x), Ok(y)) if matches(cx, &x, &y));
        return prototypes_match && Alignment::of(x.layout(), y.layout()).is_some();
    }
    Alignment::of(x.layout(), y.layout()).is_some_and(|alignment| alignment.matches(cx, (x, 0), (y, 0), x.len()))
}

/// How the items of two cells pair when they are matched.
pub(crate) enum Alignment {
    InOrder,
    /// For each item of the left cell, its partner's position in the right.
    ByKey(Vec<usize>),
}

impl Alignment {
    /// None if cells with these layouts can't match. An axis without keys or a name matches any.
    #[inline]
    pub fn of(x: &Layout, y: &Layout) -> Option<Self> {
        if !x.shape().iter().eq(y.shape()) {
            return None;
        }
        if x.has_labels() && y.has_labels() && x != y { Self::of_labels(x, y) } else { Some(Self::InOrder) }
    }

    fn of_labels(x: &Layout, y: &Layout) -> Option<Self> {
        let mut partners = vec![0; x.count().min(1)];
        for (left, right) in x.axes().zip(y.axes()) {
            let len = left.len;
            let agreed = burin_layout::agree(&left.into(), &right.into()).ok()?;
            if agreed.layout.shape() != [len] {
                return None;
            }
            let partner = |at: usize| match &agreed.right[0] {
                Along::Keyed(_, from) => from[at],
                _ => Some(at),
            };
            let longer = partners.iter().flat_map(|base| (0..len).map(move |at| Some(base * len + partner(at)?)));
            partners = longer.collect::<Option<_>>()?;
        }
        Some(Self::ByKey(partners))
    }

    /// Whether `len` items match, from a position in each array.
    pub fn matches(&self, cx: &Context, (x, i): (&Array, usize), (y, j): (&Array, usize), len: usize) -> bool {
        if let Self::ByKey(partners) = self {
            return partners.iter().enumerate().all(|(at, other)| matches(cx, &x.item(i + at), &y.item(j + other)));
        }
        let (i, j) = (i..i + len, j..j + len);
        match (x.data(), y.data()) {
            (Data::Char(x), Data::Char(y)) => x[i] == y[j],
            (Data::Bool(x), Data::Bool(y)) => x[i] == y[j],
            (Data::U8(x), Data::U8(y)) => x[i] == y[j],
            (Data::I16(x), Data::I16(y)) => x[i] == y[j],
            (Data::I32(x), Data::I32(y)) => x[i] == y[j],
            (Data::I64(x), Data::I64(y)) => x[i] == y[j],
            (Data::F64(x), Data::F64(y)) => {
                let tolerance = tolerance(cx);
                // Testing a block for equality without stopping lets it use vectors.
                x[i].chunks(64).zip(y[j].chunks(64)).all(|(x, y)| {
                    let mut pairs = x.iter().zip(y);
                    pairs.clone().fold(true, |all, (x, y)| all & (x == y))
                        || pairs.all(|(&x, &y)| floats_match(x, y, tolerance))
                })
            }
            (Data::Mixed(x), Data::Mixed(y)) => {
                cx.interrupt.check().is_ok() && x[i].iter().zip(&y[j]).all(|(x, y)| matches(cx, x, y))
            }
            _ => i.zip(j).all(|(i, j)| cx.interrupt.check().is_ok() && matches(cx, &x.item(i), &y.item(j))),
        }
    }
}

/// Numbers come first, then characters, then arrays by rank, ravel and shape. There is no tolerance.
pub fn order(cx: &Context, x: &Value, y: &Value) -> Result<Ordering> {
    Ok(match (x, y) {
        (Value::Function(_), _) | (_, Value::Function(_)) => bail!(Domain, "functions have no order"),
        (Value::Array(x), Value::Array(y)) if x.rank() != y.rank() => x.rank().cmp(&y.rank()),
        (Value::Array(x), Value::Array(y)) => order_items(cx, (x, 0), (y, 0), x.len().min(y.len()))?
            .then(x.len().cmp(&y.len()))
            .then(x.shape().cmp(y.shape())),
        (Value::Array(_), _) => Ordering::Greater,
        (_, Value::Array(_)) => Ordering::Less,
        (Value::Char(x), Value::Char(y)) => x.cmp(y),
        _ => match (x.as_complex(), y.as_complex()) {
            (Some(a), Some(b)) => order_numbers(x, y, a, b),
            (a, b) => b.is_some().cmp(&a.is_some()),
        },
    })
}

/// The order of the first pair that differs, among `len` items from a position in each array.
pub(crate) fn order_items(
    cx: &Context,
    (x, i): (&Array, usize),
    (y, j): (&Array, usize),
    len: usize,
) -> Result<Ordering> {
    cx.interrupt.check()?;
    let (i, j) = (i..i + len, j..j + len);
    let decided = |order: &Result<Ordering>| !matches!(order, Ok(Ordering::Equal));
    let first = match (x.data(), y.data()) {
        (Data::Char(x), Data::Char(y)) => return Ok(x[i].cmp(&y[j])),
        (Data::U8(x), Data::U8(y)) => return Ok(x[i].cmp(&y[j])),
        (Data::I32(x), Data::I32(y)) => return Ok(x[i].cmp(&y[j])),
        (Data::F64(x), Data::F64(y)) => x[i].iter().zip(&y[j]).map(|(&x, &y)| Ok(order_floats(x, y))).find(decided),
        (Data::Mixed(x), Data::Mixed(y)) => x[i].iter().zip(&y[j]).map(|(x, y)| order(cx, x, y)).find(decided),
        _ => i.zip(j).map(|(i, j)| order(cx, &x.item(i), &y.item(j))).find(decided),
    };
    first.unwrap_or(Ok(Ordering::Equal))
}

/// NaN comes last.
#[inline]
fn order_floats(x: f64, y: f64) -> Ordering {
    x.partial_cmp(&y).unwrap_or_else(|| x.is_nan().cmp(&y.is_nan()))
}

/// `a` and `b` are the numbers rounded to floats. Rounding keeps order, so only a tie needs their exact values.
fn order_numbers(x: &Value, y: &Value, a: Complex, b: Complex) -> Ordering {
    const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let exact = |value: &Value, rounded: f64| match value {
        Value::Int(value, _) => Some(Ratio::from(*value)),
        Value::Ratio(value) => Some(Ratio::clone(value)),
        _ => Ratio::try_from(rounded).ok(),
    };
    let real = order_floats(a.re, b.re).then_with(|| match (x, y) {
        (Value::Int(x, _), Value::Int(y, _)) => x.cmp(y),
        _ if a.re.abs() < EXACT_FLOATS && !matches!(x, Value::Ratio(_)) && !matches!(y, Value::Ratio(_)) => {
            Ordering::Equal
        }
        _ => match (exact(x, a.re), exact(y, b.re)) {
            (Some(x), Some(y)) => x.cmp(&y),
            (x, y) if a.re > 0.0 => y.is_some().cmp(&x.is_some()),
            (x, y) => x.is_some().cmp(&y.is_some()),
        },
    });
    real.then(order_floats(a.im, b.im))
}
