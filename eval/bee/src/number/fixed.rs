//! Fixed point: each result is the exact one, rounded once, with halves away from zero.

use burin_analysis_bee::types::{Fixed, Type};
use burin_eval_core::Interrupt;

use crate::code::{Arithmetic, Word};
use crate::fault::{Fault, Result, raise};
use crate::number::{Conversion, Number};

/// No operand has more bits after the point than the container has.
pub fn binary(op: Arithmetic, left: Number, right: Number, container: Fixed, interrupt: &Interrupt) -> Result<Word> {
    let fraction = container.fraction;
    let (x, y) = (left.rounded(fraction), right.rounded(fraction));
    let steps = match op {
        Arithmetic::Add => x.saturating_add(y),
        Arithmetic::Subtract => x.saturating_sub(y),
        Arithmetic::Multiply => multiply(left, right, fraction),
        Arithmetic::Remainder if y == 0 => return Err(Fault::zero_division()),
        Arithmetic::Remainder => x.wrapping_rem(y),
        Arithmetic::Power => return power(left, right.floor(), container, interrupt),
        _ => divide(left, right, fraction)?,
    };
    contain(steps, container)
}

fn contain(steps: i128, container: Fixed) -> Result<Word> {
    Conversion::fit(Number::Exact { steps, fraction: container.fraction }, &Type::Fixed(container))
}

/// A number's steps and the bits after its point. A real is rounded first.
fn parts(number: Number, fraction: u8) -> (i128, u8) {
    match number {
        Number::Exact { steps, fraction } => (steps, fraction),
        Number::Real(_) => (number.rounded(fraction), fraction),
    }
}

/// Here and in [`divide`], a result too large to hold is the largest, which no container takes.
fn multiply(left: Number, right: Number, fraction: u8) -> i128 {
    let ((x, of_x), (y, of_y)) = (parts(left, fraction), parts(right, fraction));
    Number::Exact { steps: x.saturating_mul(y), fraction: of_x + of_y }.rounded(fraction)
}

pub fn divide(left: Number, right: Number, fraction: u8) -> Result<i128> {
    let ((x, of_x), (y, of_y)) = (parts(left, fraction), parts(right, fraction));
    if y == 0 {
        return Err(Fault::zero_division());
    }
    let sign = x.signum() * y.signum();
    let Some(dividend) = x.unsigned_abs().checked_mul(1 << (fraction + of_y).saturating_sub(of_x)) else {
        return Ok(sign * i128::MAX);
    };
    let divisor = y.unsigned_abs();
    let rounds_up = dividend % divisor >= divisor.div_ceil(2);
    Ok(sign * i128::try_from(dividend / divisor + u128::from(rounds_up)).unwrap_or(i128::MAX))
}

fn power(base: Number, exponent: i128, container: Fixed, interrupt: &Interrupt) -> Result<Word> {
    if exponent < 0 {
        raise!(OutOfRange, "a fixed-point number can't be raised to the power {exponent}");
    }
    let fraction = container.fraction;
    let mut steps = 1 << fraction;
    for left in (0..exponent).rev() {
        interrupt.check()?;
        let next = multiply(Number::Exact { steps, fraction }, base, fraction);
        contain(next, container)?;
        // From here on only the sign can change.
        if next.abs() == steps.abs() {
            return contain(if left % 2 == 0 { next } else { steps }, container);
        }
        steps = next;
    }
    contain(steps, container)
}

/// Drops at least one low bit, rounding halves up.
pub(super) fn halve(magnitude: u128, bits: u8) -> i128 {
    ((magnitude >> bits) + (magnitude >> (bits - 1) & 1)) as i128
}

/// The number with exactly so many decimals. Zero has no sign.
pub fn decimal(steps: i128, fraction: u8, decimals: usize) -> String {
    let mask = (1u128 << fraction) - 1;
    let (mut whole, mut rest) = (steps.unsigned_abs() >> fraction, steps.unsigned_abs() & mask);
    let mut next_digit = || {
        let digit = (rest * 10) >> fraction;
        rest = (rest * 10) & mask;
        b'0' + digit as u8
    };
    let mut digits: Vec<u8> = (0..decimals).map(|_| next_digit()).collect();
    if next_digit() >= b'5' {
        let nines = digits.iter().rev().take_while(|&&digit| digit == b'9').count();
        digits[decimals - nines..].fill(b'0');
        match (decimals - nines).checked_sub(1) {
            Some(last) => digits[last] += 1,
            None => whole += 1,
        }
    }
    let is_negative = steps < 0 && (whole > 0 || digits.iter().any(|&digit| digit != b'0'));
    let (sign, point) = (if is_negative { "-" } else { "" }, if decimals > 0 { "." } else { "" });
    format!("{sign}{whole}{point}{}", String::from_utf8_lossy(&digits))
}

/// The number with at most so many decimals, and no zeros or point at its end.
pub fn trimmed(steps: i128, fraction: u8, decimals: usize) -> String {
    let text = decimal(steps, fraction, decimals.min(fraction.into()));
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// The fewest decimals that show a difference of `precision`, or as many as any container has.
pub fn decimals_for(precision: f64) -> usize {
    let shows = |decimals: &usize| format!("1e-{decimals}").parse().is_ok_and(|step: f64| step <= precision);
    let guess = (-precision.log10()).clamp(1.0, 64.0) as usize;
    (guess.saturating_sub(1)..64).find(shows).unwrap_or(64)
}
