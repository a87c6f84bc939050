//! The pervasive functions on machine integers. Each gives the true result modulo 2⁶⁴.

use std::ops::{BitAnd, BitXor};

use burin_array::Context;
use burin_array::arith::math;
use burin_eval_core::Result;

use super::{Dyad, Monad};

/// None if the result is a float. `most` is the greatest value of the kind.
pub fn monad(f: Monad, y: i64, most: i64) -> Option<i64> {
    Some(match f {
        Monad::Conjugate | Monad::Floor | Monad::Ceiling => y,
        Monad::Negate => y.wrapping_neg(),
        Monad::Sign => y.signum(),
        Monad::Magnitude => y.wrapping_abs(),
        Monad::Factorial if y < 0 => most,
        // From 66 on, the product has 64 factors of two.
        Monad::Factorial => (1..=y.min(66)).fold(1, i64::wrapping_mul),
        _ => return None,
    })
}

/// Dividing by zero saturates at the limits of the kind.
pub fn dyad(cx: &Context, f: Dyad, x: i64, y: i64, (least, most): (i64, i64)) -> Result<i64> {
    Ok(match f {
        Dyad::Add => x.wrapping_add(y),
        Dyad::Subtract => x.wrapping_sub(y),
        Dyad::Multiply => x.wrapping_mul(y),
        Dyad::Divide if y == 0 => math::quotient(x, y).clamp(least, most),
        Dyad::Divide => math::quotient(x, y),
        Dyad::Min => x.min(y),
        Dyad::Max => x.max(y),
        Dyad::Residue => math::integer_residue(x, y),
        Dyad::Power if x == 0 && y < 0 => most,
        Dyad::Power => power(x, y),
        Dyad::Gcd => gcd(x, y),
        Dyad::Lcm => lcm(x, y),
        Dyad::Binomial => binomial(cx, x.into(), y.into())?,
        _ => unreachable!("{f:?} doesn't compute in integers"),
    })
}

/// A negative power floors.
pub fn power(mut base: i64, mut exponent: i64) -> i64 {
    if exponent < 0 {
        let sign = if base < 0 && exponent % 2 != 0 { -1 } else { 1 };
        return math::quotient(sign, base.saturating_abs());
    }
    let mut result = 1i64;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result.wrapping_mul(base);
        }
        (base, exponent) = (base.wrapping_mul(base), exponent >> 1);
    }
    result
}

pub fn gcd(x: i64, y: i64) -> i64 {
    let (mut x, mut y) = (x.unsigned_abs(), y.unsigned_abs());
    while y != 0 {
        (x, y) = (y, x % y);
    }
    x as i64
}

pub fn lcm(x: i64, y: i64) -> i64 {
    x.wrapping_mul(math::quotient(y, gcd(x, y)))
}

/// `n` choose `k` for any integers, as a sign and a choice with `0 ≤ k ≤ n÷2`. None if it is zero.
pub fn reflect<T>(k: T, n: T, is_odd: impl Fn(&T) -> bool) -> Option<(bool, T, T)>
where
    T: Clone + PartialOrd + From<i8> + std::ops::Sub<Output = T>,
{
    let (zero, one) = (T::from(0), T::from(1));
    let chosen = if n < zero && k < zero { n.clone() - k } else { k };
    let (is_negative, n) = if n < zero { (is_odd(&chosen), chosen.clone() - n - one) } else { (false, n) };
    let rest = n.clone() - chosen.clone();
    (chosen >= zero && rest >= zero).then(|| (is_negative, if rest < chosen { rest } else { chosen }, n))
}

/// Odd numbers have inverses modulo 2⁶⁴, so the factors of two are counted apart.
fn binomial(cx: &Context, k: i128, n: i128) -> Result<i64> {
    let Some((is_negative, k, n)) = reflect(k, n, |it| it % 2 != 0) else { return Ok(0) };
    let (mut above, mut below, mut twos) = (1i64, 1i64, 0);
    for step in 1..=k {
        cx.interrupt.check()?;
        let factor = n - k + step;
        above = above.wrapping_mul((factor >> factor.trailing_zeros()) as i64);
        below = below.wrapping_mul((step >> step.trailing_zeros()) as i64);
        twos = twos + factor.trailing_zeros() - step.trailing_zeros();
    }
    let result = above.wrapping_mul(power(below, i64::MAX)).unbounded_shl(twos);
    Ok(if is_negative { result.wrapping_neg() } else { result })
}

/// Which of 1, `y`, `x` and `x∧y` to combine by exclusive or, to get the function with this truth table.
pub fn terms([neither, right, left, both]: [bool; 4]) -> [bool; 4] {
    [neither, neither ^ right, neither ^ left, neither ^ right ^ left ^ both]
}

pub fn bits<T: Clone + From<i8> + BitAnd<Output = T> + BitXor<Output = T>>(table: [bool; 4], x: &T, y: &T) -> T {
    let all = [T::from(-1), y.clone(), x.clone(), x.clone() & y.clone()];
    all.into_iter().zip(terms(table)).filter(|(_, used)| *used).fold(T::from(0), |result, (term, _)| result ^ term)
}
