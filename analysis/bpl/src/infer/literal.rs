//! The facts of literals.

use super::{Outcome, fail};
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Subject};
use crate::hir::{Conversion, Digits, Literal, Number};

/// Above this many items, only the kind of a vector's items is kept, so that a huge literal stays cheap.
const LONG: usize = 256;

pub(super) fn fact(literal: &Literal, has_other_numerics: bool) -> Outcome {
    let subject = match literal {
        Literal::Number(number) => {
            let value = checked_value(number)?;
            // Narrow kinds round or wrap, so their arithmetic isn't followed.
            let is_wide = matches!(number.mark, None | Some(Conversion::Integer | Conversion::Double));
            let is_small =
                |value: &f64| is_wide && value.fract() == 0.0 && value.abs() <= limit(has_other_numerics) as f64;
            Subject::number(kind(number), value.filter(is_small).map(|value| value as i64))
        }
        Literal::Boolean(truth) => Subject::number(Kind::Boolean, Some(i64::from(*truth))),
        Literal::Epsilon => Subject::atom(Kind::Float),
        Literal::Character(c) => Subject::character(*c),
        Literal::String(text) => Subject::string(text),
        Literal::Empty(mark) => Subject::vector(0, mark.map_or(Kind::Float, Kind::from)).with_wholes(Some(Vec::new())),
        Literal::Vector(items) if items.len() > LONG => {
            let kind = |item: &Literal| if let Literal::Number(number) = item { kind(number) } else { Kind::Data };
            Subject::vector(items.len(), items.iter().map(kind).reduce(Kind::or).unwrap_or(Kind::Data))
        }
        Literal::Vector(items) => {
            let facts = items.iter().map(|item| fact(item, has_other_numerics)).collect::<Outcome<_>>()?;
            Subject::from_items(vec![Axis::plain(items.len())], facts)
        }
    };
    Ok(Fact::from(subject))
}

/// The largest whole number that is tracked: all below it are exact, and too far apart for tolerance to matter.
pub(super) fn limit(has_other_numerics: bool) -> i64 {
    if has_other_numerics { 2048 } else { 1 << 40 }
}

fn kind(number: &Number) -> Kind {
    match (&number.digits, number.mark) {
        (Digits::Complex(_), _) => Kind::Number,
        (_, Some(mark)) => mark.into(),
        (Digits::Rational(_), None) => Kind::Unbounded,
        (Digits::Real(_), None) => Kind::Float,
    }
}

fn checked_value(number: &Number) -> Outcome<Option<f64>> {
    let Digits::Real(digits) = &number.digits else { return Ok(None) };
    let value = digits.parse::<f64>().ok().filter(|value| value.is_finite());
    let (width, mark) = match number.mark {
        Some(mark @ Conversion::U8) => (burin_layout::Kind::U8, mark),
        Some(mark @ Conversion::I16) => (burin_layout::Kind::I16, mark),
        Some(mark @ Conversion::I32) => (burin_layout::Kind::I32, mark),
        _ => return Ok(value),
    };
    match value {
        Some(value) if !width.holds(value.floor() as i64) => {
            fail(Code::Limit, format!("{} doesn't fit in `{}`", digits.replace('-', "¯"), mark.text()))
        }
        _ => Ok(value),
    }
}

impl From<Conversion> for Kind {
    fn from(conversion: Conversion) -> Self {
        match conversion {
            Conversion::Half | Conversion::Single | Conversion::Double | Conversion::Real => Self::Float,
            Conversion::Unbounded => Self::Unbounded,
            _ => Self::Integer,
        }
    }
}
