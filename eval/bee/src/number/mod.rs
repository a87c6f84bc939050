//! Numbers: checked arithmetic on words, exact values of any numeric type, and conversions between types.

mod arithmetic;
mod convert;
pub mod fixed;
mod span;

use std::cmp::Ordering;
use std::fmt;

pub use arithmetic::{binary, real, unary, wide};
use burin_analysis_bee::tree::Literal;
use burin_analysis_bee::types::Type;
pub use convert::{Conversion, limits};
pub use span::Span;

use crate::code::{Kind, Word};
use crate::fault::Result;

/// The value of a scalar. A character is its code point, and a Boolean is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// `steps` ÷ 2^`fraction`
    Exact {
        steps: i128,
        fraction: u8,
    },
    Real(f64),
}

/// The bits after the point in a word of this type.
pub fn fraction(ty: &Type) -> u8 {
    if let Type::Fixed(fixed) = ty.base() { fixed.fraction } else { 0 }
}

impl Number {
    pub fn of(word: Word, ty: &Type) -> Self {
        match Kind::of(ty) {
            Kind::Real => Self::Real(f64::from_bits(word)),
            Kind::Signed => Self::Exact { steps: (word as i64).into(), fraction: fraction(ty) },
            Kind::Unsigned => Self::integer(word.into()),
        }
    }

    pub fn integer(steps: i128) -> Self {
        Self::Exact { steps, fraction: 0 }
    }

    /// A ratio is rounded to so many bits after the point.
    pub fn of_literal(literal: Literal, fraction: u8) -> Result<Self> {
        Ok(match literal {
            Literal::Boolean(holds) => Self::integer(holds.into()),
            Literal::Character(character) => Self::integer(u32::from(character).into()),
            Literal::Integer(value) => Self::integer(value),
            Literal::Real(bits) => Self::Real(f64::from_bits(bits)),
            Literal::Ratio(p, q) => {
                Self::Exact { steps: fixed::divide(Self::integer(p), Self::integer(q), fraction)?, fraction }
            }
        })
    }

    pub fn to_real(self) -> f64 {
        match self {
            Self::Exact { steps, fraction } => steps as f64 / scale(fraction),
            Self::Real(real) => real,
        }
    }

    /// The nearest count of steps of 2^-`fraction`, with halves away from zero. One too large to hold is the largest.
    pub fn rounded(self, fraction: u8) -> i128 {
        match self {
            Self::Exact { steps, fraction: own } if own <= fraction => steps.saturating_mul(1 << (fraction - own)),
            Self::Exact { steps, fraction: own } => steps.signum() * fixed::halve(steps.unsigned_abs(), own - fraction),
            Self::Real(real) => (real * scale(fraction)).round() as i128,
        }
    }

    pub fn floor(self) -> i128 {
        match self {
            Self::Exact { steps, fraction } => steps >> fraction,
            Self::Real(real) => real.floor() as i128,
        }
    }

    pub fn ceil(self) -> i128 {
        self.floor().saturating_add((self.rest() > 0.0).into())
    }

    pub fn truncated(self) -> i128 {
        if self.floor() < 0 { self.ceil() } else { self.floor() }
    }

    /// How far it is above its floor. This is positive unless it is whole, but may be rounded.
    fn rest(self) -> f64 {
        match self {
            Self::Exact { steps, fraction } => (steps & ((1 << fraction) - 1)) as f64 / scale(fraction),
            Self::Real(real) => real - real.floor(),
        }
    }

    /// The order of the two values, with no rounding.
    pub fn order(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Real(left), Self::Real(right)) => left.partial_cmp(&right).unwrap_or(Ordering::Equal),
            (Self::Exact { fraction: left, .. }, Self::Exact { fraction: right, .. }) => {
                self.rounded(left.max(right)).cmp(&other.rounded(left.max(right)))
            }
            (Self::Exact { steps, fraction }, Self::Real(real)) => {
                let scaled = Self::Real(real * scale(fraction));
                steps.cmp(&scaled.floor()).then(if scaled.rest() > 0.0 { Ordering::Less } else { Ordering::Equal })
            }
            (Self::Real(_), Self::Exact { .. }) => other.order(self).reverse(),
        }
    }

    /// How far apart two numbers are.
    pub fn distance(self, other: Self) -> f64 {
        match (self, other) {
            (Self::Exact { fraction: left, .. }, Self::Exact { fraction: right, .. }) => {
                let fraction = left.max(right);
                self.rounded(fraction).abs_diff(other.rounded(fraction)) as f64 / scale(fraction)
            }
            _ => (self.to_real() - other.to_real()).abs(),
        }
    }

    /// The word of a type that has this very value, if one has.
    pub fn exactly(self, ty: &Type) -> Option<Word> {
        let word = match Kind::of(ty) {
            Kind::Real => self.to_real().to_bits(),
            Kind::Signed | Kind::Unsigned => self.rounded(fraction(ty)) as Word,
        };
        Self::of(word, ty).order(self).is_eq().then_some(word)
    }
}

fn scale(fraction: u8) -> f64 {
    (1u64 << fraction) as f64
}

/// As a message shows it.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exact { steps, fraction } => f.write_str(&fixed::trimmed(steps, fraction, 5)),
            Self::Real(real) => f.write_str(&real_text(real)),
        }
    }
}

/// The display form of an `R`.
pub fn real_text(real: f64) -> String {
    if real == 0.0 || (1e-4..1e16).contains(&real.abs()) {
        return format!("{real}{}", if real.fract() == 0.0 { ".0" } else { "" });
    }
    let scientific = format!("{real:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific };
    let (sign, exponent) = exponent.strip_prefix('-').map_or(('+', exponent), |rest| ('-', rest));
    format!("{digits}e{sign}{exponent:0>2}")
}
