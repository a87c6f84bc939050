//! Arithmetic on `Z`, `N` and `R`, and on untyped integers. Compiled code leaves every failure to these functions.

use crate::code::{Arithmetic, Kind, Unary, Word};
use crate::fault::{Fault, Result, fault, raise};
use crate::number::real_text;

#[inline]
pub fn binary(op: Arithmetic, kind: Kind, left: Word, right: Word) -> Result<Word> {
    let (signed_left, signed_right) = (left as i64, right as i64);
    let quick = match (op, kind) {
        (_, Kind::Real) => return real(op, f64::from_bits(left), f64::from_bits(right)).map(f64::to_bits),
        (Arithmetic::WrappingAdd, _) => Some(left.wrapping_add(right)),
        (Arithmetic::WrappingSubtract, _) => Some(left.wrapping_sub(right)),
        (Arithmetic::Add, Kind::Signed) => signed_left.checked_add(signed_right).map(i64::cast_unsigned),
        (Arithmetic::Subtract, Kind::Signed) => signed_left.checked_sub(signed_right).map(i64::cast_unsigned),
        (Arithmetic::Multiply, Kind::Signed) => signed_left.checked_mul(signed_right).map(i64::cast_unsigned),
        (Arithmetic::Divide, Kind::Signed) => signed_left.checked_div(signed_right).map(i64::cast_unsigned),
        (Arithmetic::Remainder, Kind::Signed) => signed_left.checked_rem(signed_right).map(i64::cast_unsigned),
        _ => None,
    };
    quick.map_or_else(|| integer(op, kind, left, right), Ok)
}

fn integer(op: Arithmetic, kind: Kind, left: Word, right: Word) -> Result<Word> {
    let (signed, unsigned) = (|word: Word| i128::from(word as i64), i128::from);
    let (result, bounds) = match (kind, op) {
        (Kind::Signed, _) => (exact(op, signed(left), signed(right))?, i64::MIN.into()..=i64::MAX.into()),
        // A shift's count is always a `Z`.
        (_, Arithmetic::ShiftLeft | Arithmetic::ShiftRight) => {
            (exact(op, unsigned(left), signed(right))?, 0..=u64::MAX.into())
        }
        _ => (exact(op, unsigned(left), unsigned(right))?, 0..=u64::MAX.into()),
    };
    match result {
        Some(result) if bounds.contains(&result) => Ok(result as Word),
        Some(result) if result < 0 && kind == Kind::Unsigned => {
            raise!(Overflow, "{} gave {result}, but an N can't be below zero", op.symbol())
        }
        _ => raise!(Overflow, "{} overflowed a 64-bit integer", op.symbol()),
    }
}

/// Arithmetic on literals alone.
pub fn wide(op: Arithmetic, left: i128, right: i128) -> Result<i128> {
    exact(op, left, right)?.ok_or_else(|| fault!(Overflow, "{} overflowed a 128-bit integer", op.symbol()))
}

/// None if the result is too large to hold.
fn exact(op: Arithmetic, left: i128, right: i128) -> Result<Option<i128>> {
    use Arithmetic::*;
    Ok(match op {
        Divide | Remainder if right == 0 => return Err(Fault::zero_division()),
        Power if right < 0 => raise!(OutOfRange, "an integer can't be raised to the power {right}"),
        ShiftLeft | ShiftRight if !(0..64).contains(&right) => raise!(OutOfRange, "shift {right} is outside 0..63"),
        Add | WrappingAdd => left.checked_add(right),
        Subtract | WrappingSubtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide => left.checked_div(right),
        Remainder => Some(left.wrapping_rem(right)),
        // Beyond 127, all that matters of an exponent is whether it is odd.
        Power => left.checked_pow(right.min(128 + right % 2) as u32),
        Root => None,
        ShiftLeft => left.checked_mul(1 << right),
        ShiftRight => Some(left >> right),
        And => Some(left & right),
        Or => Some(left | right),
        Xor => Some(left ^ right),
        Min => Some(left.min(right)),
        Max => Some(left.max(right)),
    })
}

#[inline]
pub fn real(op: Arithmetic, left: f64, right: f64) -> Result<f64> {
    use Arithmetic::*;
    let result = match op {
        Divide | Remainder | Root if right == 0.0 => return Err(Fault::zero_division()),
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide => left / right,
        Remainder => left % right,
        Power => left.powf(right),
        Root if right == 2.0 => left.sqrt(),
        Root => left.powf(1.0 / right),
        Min if right < left => right,
        Max if left < right => right,
        Min | Max => left,
        WrappingAdd | WrappingSubtract | ShiftLeft | ShiftRight | And | Or | Xor => f64::NAN,
    };
    if result.is_finite() { Ok(result) } else { Err(not_finite(op, result)) }
}

#[cold]
fn not_finite(op: Arithmetic, result: f64) -> Fault {
    match result.is_nan() {
        true => fault!(OutOfRange, "{} has no real result here", op.symbol()),
        false => fault!(Overflow, "{} overflowed a 64-bit real", op.symbol()),
    }
}

#[inline]
pub fn unary(op: Unary, word: Word) -> Result<Word> {
    let value = f64::from_bits(word);
    let result = match op {
        Unary::FromSigned => word as i64 as f64,
        Unary::FromUnsigned => word as f64,
        Unary::Truncate => match i64::try_from(value as i128) {
            Ok(integer) => return Ok(integer as Word),
            Err(_) => raise!(Overflow, "{} does not fit in Z", real_text(value)),
        },
        Unary::Negate => -value,
        Unary::Abs => value.abs(),
        Unary::Sqrt => real(Arithmetic::Root, value, 2.0)?,
        Unary::Floor => value.floor(),
    };
    Ok(result.to_bits())
}

impl Arithmetic {
    fn symbol(self) -> &'static str {
        match self {
            Self::Add | Self::WrappingAdd => "+",
            Self::Subtract | Self::WrappingSubtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::Root => "√",
            Self::ShiftLeft => "«",
            Self::ShiftRight => "»",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "⊕",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}
