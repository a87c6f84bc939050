//! Conversion from one scalar type to another, with the checks of domains and containers.

use std::ops::RangeInclusive;

use burin_analysis_bee::types::Type;

use crate::code::{Kind, Word};
use crate::fault::{Fault, Result, fault, raise};
use crate::number::{Number, Span, fraction};

#[derive(Clone)]
pub struct Conversion {
    pub from: Type,
    pub to: Type,
    /// The values of `to`, if it is a domain.
    pub domain: Option<Span>,
}

/// The words of a scalar type other than `R`, as counts of steps.
pub fn limits(ty: &Type) -> RangeInclusive<i128> {
    match ty.base() {
        Type::Boolean => 0..=1,
        Type::Character => 0..=u32::from(char::MAX).into(),
        Type::Natural => 0..=u64::MAX.into(),
        Type::Fixed(it) => -(1 << (it.whole + it.fraction))..=(1 << (it.whole + it.fraction)) - 1,
        _ => i64::MIN.into()..=i64::MAX.into(),
    }
}

impl Conversion {
    pub fn new(from: Type, to: Type) -> Self {
        let domain = if let Type::Domain(domain) = &to { Some(Span::of_domain(domain)) } else { None };
        Self { from, to, domain }
    }

    /// A reference stays as it is.
    pub fn apply(&self, word: Word) -> Result<Word> {
        if self.to.is_scalar() { self.take(Number::of(word, &self.from)) } else { Ok(word) }
    }

    pub fn take(&self, number: Number) -> Result<Word> {
        if let Some(domain) = &self.domain {
            let value = nearest(number, &self.to);
            if !domain.contains(value) {
                return Err(self.outside(domain, value));
            }
        }
        Self::fit(number, &self.to)
    }

    /// The word for a number in a type, leaving aside any domain.
    pub fn fit(number: Number, ty: &Type) -> Result<Word> {
        match nearest(number, ty) {
            Number::Real(real) if real.is_finite() => Ok(real.to_bits()),
            Number::Exact { steps, .. } if *ty.base() == Type::Character => {
                let character = u32::try_from(steps).ok().and_then(char::from_u32);
                character.map(Word::from).ok_or_else(|| fault!(OutOfRange, "{number} is not a code point"))
            }
            Number::Exact { steps, .. } if limits(ty).contains(&steps) => Ok(steps as Word),
            _ => raise!(Overflow, "{number} does not fit in {}", ty.base().kind()),
        }
    }

    #[cold]
    fn outside(&self, domain: &Span, value: Number) -> Fault {
        let (low, high) = domain.bounds();
        let side = match (value.order(low).is_lt(), value.order(high).is_gt()) {
            (true, _) => "below",
            (_, true) => "above",
            _ => "not in",
        };
        let character = char::from_u32(value.floor() as u32).filter(|_| *self.from.base() == Type::Character);
        let shown = character.map_or_else(|| value.to_string(), |it| format!("{it:?}"));
        fault!(OutOfRange, "{shown} is {side} the domain of {}", self.to)
    }
}

/// The value that a number becomes in a type, however large it is.
fn nearest(number: Number, ty: &Type) -> Number {
    match ty.base() {
        _ if Kind::of(ty) == Kind::Real => Number::Real(number.to_real()),
        Type::Fixed(_) => Number::Exact { steps: number.rounded(fraction(ty)), fraction: fraction(ty) },
        _ => Number::integer(number.truncated()),
    }
}
