//! The values of a range or a domain.

use burin_analysis_bee::types::{Domain, Ends, Type};

use crate::code::{Kind, Word};
use crate::fault::{Fault, Result, fault};
use crate::number::{Number, fraction};

/// Both bounds are included.
#[derive(Clone, Copy)]
pub enum Span {
    /// In steps of 2^-`fraction`. It is empty if `last` comes before `first`.
    Counted {
        first: i128,
        last: i128,
        step: i128,
        fraction: u8,
    },
    Real {
        low: f64,
        high: f64,
    },
}

impl Span {
    /// A range is held as four words: its bounds, its step and its [`Self::flags`].
    pub fn of_range(words: &[Word], item: &Type) -> Result<Self> {
        let step = if Self::counts(item) { words[2] as i64 } else { (f64::from_bits(words[2]) != 0.0).into() };
        if step == 0 {
            return Err(Self::no_step());
        }
        Ok(Self::new(Number::of(words[0], item), Number::of(words[1], item), step.into(), Self::ends(words[3]), item))
    }

    pub fn no_step() -> Fault {
        fault!(OutOfRange, "the step of a range can't be 0")
    }

    pub fn of_domain(domain: &Domain) -> Self {
        // A ratio in a real domain keeps as many bits as a real could.
        let bits = if domain.base == Type::Real { 60 } else { fraction(&domain.base) };
        let bound = |literal| Number::of_literal(literal, bits).unwrap_or(Number::integer(0));
        let step = if Self::counts(&domain.base) && domain.step != 0 { domain.step } else { 1 };
        Self::new(bound(domain.from), bound(domain.to), step, domain.ends, &domain.base)
    }

    /// Whether a range of this type has a step that counts, which is then a `Z`. Any other's step is an `R`.
    pub fn counts(item: &Type) -> bool {
        !matches!(item.base(), Type::Real | Type::Fixed(_))
    }

    pub fn flags(ends: Ends) -> Word {
        Word::from(ends.skips_first) | Word::from(ends.skips_last) << 1
    }

    pub fn ends(flags: Word) -> Ends {
        Ends { skips_first: flags & 1 != 0, skips_last: flags & 2 != 0 }
    }

    fn new(from: Number, to: Number, step: i128, ends: Ends, item: &Type) -> Self {
        if Kind::of(item) == Kind::Real {
            let (low, high) = (from.to_real(), to.to_real());
            let low = if ends.skips_first { low.next_up() } else { low };
            return Self::Real { low, high: if ends.skips_last { high.next_down() } else { high } };
        }
        let fraction = fraction(item);
        let first = from.rounded(fraction).saturating_add(if ends.skips_first { step } else { 0 });
        let last = to.rounded(fraction).saturating_sub(if ends.skips_last { step.signum() } else { 0 });
        Self::Counted { first, last, step, fraction }
    }

    pub fn first(&self) -> Number {
        match *self {
            Self::Counted { first, fraction, .. } => Number::Exact { steps: first, fraction },
            Self::Real { low, .. } => Number::Real(low),
        }
    }

    /// The lower and the upper.
    pub fn bounds(&self) -> (Number, Number) {
        match *self {
            Self::Counted { first, last, step, fraction } => {
                let (low, high) = if step > 0 { (first, last) } else { (last, first) };
                (Number::Exact { steps: low, fraction }, Number::Exact { steps: high, fraction })
            }
            Self::Real { low, high } => (Number::Real(low), Number::Real(high)),
        }
    }

    pub fn contains(&self, number: Number) -> bool {
        let (low, high) = self.bounds();
        let is_on_a_step = match *self {
            Self::Counted { first, step, fraction: 0, .. } => {
                number.floor() == number.ceil() && number.floor().abs_diff(first).is_multiple_of(step.unsigned_abs())
            }
            _ => true,
        };
        is_on_a_step && low.order(number).is_le() && number.order(high).is_le()
    }
}
