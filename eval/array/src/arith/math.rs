//! Functions of single numbers. Most have no branches, so that a loop over them becomes vector code.
//!
//! The elementary functions reduce their argument and sum a Taylor series. They use fused multiply-add, which a machine
//! that lacks it does in software, so every machine gives the same bits.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LOG2_E, PI, SQRT_2};

use crate::TOLERANCE;

/// Adding this to a small float rounds it to a whole number, and leaves that number in the low bits.
const SHIFTER: f64 = (3u64 << 51) as f64;

/// ln 2, in a part that stays exact when multiplied by an exponent, and the rest.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];

/// π÷2, and what each sum so far leaves of it.
const HALF_PI: [f64; 3] = [FRAC_PI_2, 6.123_233_995_736_766e-17, -1.497_384_904_859_169_8e-33];

/// Beyond this, the parts of π÷2 may be too few.
pub(super) const LARGE_ANGLE: f64 = 1e6;

/// How far apart two floats may be and still be equal.
#[inline(always)]
fn slack(x: f64, y: f64) -> f64 {
    let slack = TOLERANCE * if x.abs() > y.abs() { x.abs() } else { y.abs() };
    if slack < f64::MAX { slack } else { f64::MAX }
}

#[inline(always)]
pub fn tolerant_equal(x: f64, y: f64) -> bool {
    (x == y) | ((x - y).abs() <= slack(x, y))
}

#[inline(always)]
pub fn tolerant_less(x: f64, y: f64) -> bool {
    y - x > slack(x, y)
}

#[inline(always)]
pub fn tolerant_less_equal(x: f64, y: f64) -> bool {
    (x <= y) | (x - y <= slack(x, y))
}

#[inline(always)]
pub fn tolerant_floor(y: f64) -> f64 {
    let floor = y.floor();
    if (y - floor >= 0.5) & tolerant_equal(y, floor + 1.0) { floor + 1.0 } else { floor }
}

/// Zero divided by zero is zero.
#[inline(always)]
pub fn tolerant_divide(x: f64, y: f64) -> f64 {
    if (x == 0.0) & (y == 0.0) { 0.0 } else { x / y }
}

/// `y` modulo `x`, which is zero if `y` is tolerantly a multiple of `x`.
#[inline(always)]
pub fn tolerant_residue(x: f64, y: f64) -> f64 {
    let quotient = y / x;
    let rest = if tolerant_equal(y, x * quotient.round_ties_even()) { 0.0 } else { y - x * quotient.floor() };
    if x == 0.0 { y } else { rest }
}

/// `y` modulo `x`, with the sign of `x`.
#[inline]
pub fn residue(x: f64, y: f64) -> f64 {
    match y % x {
        _ if x == 0.0 => y,
        0.0 => 0.0,
        rest if (rest < 0.0) != (x < 0.0) => rest + x,
        rest => rest,
    }
}

#[inline]
pub fn integer_residue(x: i64, y: i64) -> i64 {
    if x == 0 {
        return y;
    }
    let rest = y.wrapping_rem(x);
    if (rest != 0) & ((rest ^ x) < 0) { rest + x } else { rest }
}

/// The floor of the quotient. Dividing by zero saturates, by the sign of `x`.
#[inline]
pub fn quotient(x: i64, y: i64) -> i64 {
    if y == 0 {
        return x.saturating_mul(i64::MAX).saturating_mul(2);
    }
    let rest = x.wrapping_rem(y);
    x.wrapping_div(y) - i64::from((rest != 0) & ((rest ^ y) < 0))
}

/// The floor of the quotient, by way of floats, which divide in vectors and are exact at this width.
#[inline(always)]
pub(super) fn narrow_quotient(x: i32, y: i32) -> i32 {
    ((f64::from(x) / f64::from(y)).floor() + SHIFTER).to_bits() as i32
}

#[inline]
pub fn character(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

/// `terms[0] + terms[1]×y + …`, as two interleaved sums, which halves the wait for each result.
#[inline(always)]
fn series<const N: usize>(terms: [f64; N], y: f64) -> f64 {
    let (square, mut even, mut odd) = (y * y, terms[N - 2], terms[N - 1]);
    for pair in (0..N / 2 - 1).rev() {
        (even, odd) = (even.mul_add(square, terms[2 * pair]), odd.mul_add(square, terms[2 * pair + 1]));
    }
    odd.mul_add(y, even)
}

/// The reciprocals of the factorials of `first`, `first + step`, …, each `sign` times the one before.
const fn factorial_terms<const N: usize>(first: usize, step: usize, sign: f64) -> [f64; N] {
    let (mut terms, mut factorial, mut n, mut at) = ([0.0; N], 1.0, 1, 0);
    while at < N {
        factorial *= n as f64;
        if n == first + at * step {
            terms[at] = 1.0 / factorial;
            (factorial, at) = (factorial * sign, at + 1);
        }
        n += 1;
    }
    terms
}

/// The reciprocals of 3, 5, 7, …
const fn odd_terms<const N: usize>() -> [f64; N] {
    let (mut terms, mut at) = ([0.0; N], 0);
    while at < N {
        terms[at] = 1.0 / (2 * at + 3) as f64;
        at += 1;
    }
    terms
}

/// Two to the power of a whole number, given with `SHIFTER` added.
#[inline(always)]
fn power_of_two(shifted: f64) -> f64 {
    f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// `k` and `e` such that the exponential of `y` is `1+e` times two to the `k`.
#[inline(always)]
fn split_exp(y: f64) -> (f64, f64) {
    let k = y.mul_add(LOG2_E, SHIFTER) - SHIFTER;
    let r = k.mul_add(-LN_2[1], k.mul_add(-LN_2[0], y));
    (k, series(const { factorial_terms::<12>(2, 1, 1.0) }, r).mul_add(r * r, r))
}

#[inline(always)]
pub(super) fn exp(y: f64) -> f64 {
    let (k, e) = split_exp(y.clamp(-750.0, 710.0));
    // Scaling in two halves reaches the subnormal numbers and infinity.
    let half = k * 0.5 + SHIFTER;
    (1.0 + e) * power_of_two(half) * power_of_two(k - (half - SHIFTER) + SHIFTER)
}

/// The exponential less one, for `y` from 0 to 700.
#[inline(always)]
fn exp_less_one(y: f64) -> f64 {
    let (k, e) = split_exp(y);
    let scale = power_of_two(k + SHIFTER);
    e * scale + (scale - 1.0)
}

/// A hyperbolic function of `|y`. `near` gives it from the exponential less one, and far out it is half the
/// exponential.
#[inline(always)]
fn hyperbolic(y: f64, near: impl Fn(f64) -> f64) -> f64 {
    let is_far = y.abs() > 80.0;
    // The exponential would overflow before its half does, so its square root is found.
    let e = exp_less_one(if is_far { (0.5 * y.abs()).clamp(0.0, 400.0) } else { y.abs() });
    if is_far { 0.5 * e * e } else { near(e) }
}

#[inline(always)]
pub(super) fn sinh(y: f64) -> f64 {
    hyperbolic(y, |e| 0.5 * (e + e / (e + 1.0))).copysign(y)
}

#[inline(always)]
pub(super) fn cosh(y: f64) -> f64 {
    hyperbolic(y, |e| 0.5 * (e + 1.0) + 0.5 / (e + 1.0))
}

#[inline(always)]
pub(super) fn tanh(y: f64) -> f64 {
    let e = exp_less_one((2.0 * y.abs()).clamp(0.0, 40.0));
    (e / (e + 2.0)).copysign(y)
}

#[inline(always)]
pub(super) fn log(y: f64) -> f64 {
    const LOW: u64 = FRAC_1_SQRT_2.to_bits();
    let (normal, scaled) = if y < f64::MIN_POSITIVE { (y * (1u64 << 54) as f64, 54.0) } else { (y, 0.0) };
    // The number is `1+f` times two to the `k`, with `1+f` within a factor of √2 from 1.
    let bits = normal.to_bits().wrapping_add(1f64.to_bits() - LOW);
    let k = f64::from_bits(SHIFTER.to_bits() | bits >> 52) - (SHIFTER + 1023.0) - scaled;
    let f = f64::from_bits((bits & ((1 << 52) - 1)) + LOW) - 1.0;
    let s = f / (2.0 + f);
    let log = k * LN_2[0] + (f - (s * (f - 2.0 * s * s * series(const { odd_terms::<10>() }, s * s)) - k * LN_2[1]));
    let otherwise = if y == 0.0 { f64::NEG_INFINITY } else { y * f64::INFINITY };
    let otherwise = if y < 0.0 { f64::NAN } else { otherwise };
    if (y > 0.0) & (y < f64::INFINITY) { log } else { otherwise }
}

/// The quadrant of an angle up to [`LARGE_ANGLE`], and the sine and cosine of what is left.
#[inline(always)]
fn split_angle(y: f64) -> (u64, f64, f64) {
    let shifted = y.mul_add(FRAC_2_PI, SHIFTER);
    let k = shifted - SHIFTER;
    let r = k.mul_add(-HALF_PI[2], k.mul_add(-HALF_PI[1], k.mul_add(-HALF_PI[0], y)));
    let square = r * r;
    let sine = series(const { factorial_terms::<8>(3, 2, -1.0) }, square).mul_add(-r * square, r);
    (shifted.to_bits(), sine, series(const { factorial_terms::<8>(2, 2, -1.0) }, square).mul_add(-square, 1.0))
}

#[inline(always)]
fn sine_in(quadrant: u64, sine: f64, cosine: f64) -> f64 {
    f64::from_bits((if quadrant & 1 == 0 { sine } else { cosine }).to_bits() ^ (quadrant >> 1 << 63))
}

#[inline(always)]
pub(super) fn sin(y: f64) -> f64 {
    let (quadrant, sine, cosine) = split_angle(y);
    sine_in(quadrant, sine, cosine)
}

#[inline(always)]
pub(super) fn cos(y: f64) -> f64 {
    let (quadrant, sine, cosine) = split_angle(y);
    sine_in(quadrant.wrapping_add(1), sine, cosine)
}

#[inline(always)]
pub(super) fn tan(y: f64) -> f64 {
    let (quadrant, sine, cosine) = split_angle(y);
    let (above, below) = if quadrant & 1 == 0 { (sine, cosine) } else { (-cosine, sine) };
    above / below
}

/// Whether a sine is at most a half. If so this gives its angle, and otherwise half of the complementary angle.
#[inline(always)]
fn split_asin(sine: f64) -> (bool, f64) {
    const TERMS: [f64; 22] = {
        let (mut terms, mut ratio, mut at) = ([0.0; 22], 1.0, 0);
        while at < terms.len() {
            ratio *= (2 * at + 1) as f64 / (2 * at + 2) as f64;
            terms[at] = ratio / (2 * at + 3) as f64;
            at += 1;
        }
        terms
    };
    let (is_small, half_rest) = (sine <= 0.5, 0.5 - 0.5 * sine);
    let (r, square) = if is_small { (sine, sine * sine) } else { (half_rest.sqrt(), half_rest) };
    (is_small, series(TERMS, square).mul_add(r * square, r))
}

#[inline(always)]
pub(super) fn asin(y: f64) -> f64 {
    let (is_small, angle) = split_asin(y.abs());
    (if is_small { angle } else { FRAC_PI_2 - 2.0 * angle }).copysign(y)
}

#[inline(always)]
pub(super) fn acos(y: f64) -> f64 {
    let (is_small, angle) = split_asin(y.abs());
    let far = if y < 0.0 { PI - 2.0 * angle } else { 2.0 * angle };
    if is_small { FRAC_PI_2 - angle.copysign(y) } else { far }
}

/// The series is summed from the nearest eighth of a turn.
#[inline(always)]
pub(super) fn atan(y: f64) -> f64 {
    let size = y.abs();
    let (base, above, below) =
        if size > SQRT_2 + 1.0 { (FRAC_PI_2, -1.0, size) } else { (FRAC_PI_4, size - 1.0, size + 1.0) };
    let (base, above, below) = if size < SQRT_2 - 1.0 { (0.0, size, 1.0) } else { (base, above, below) };
    let r = above / below;
    (base + (r - r * (r * r) * series(const { odd_terms::<20>() }, -(r * r)))).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(name: &str, ours: fn(f64) -> f64, library: fn(f64) -> f64, most: f64) {
        let even = (-20_000..=20_000).map(|step| most * f64::from(step) / 20_000.0);
        let scales = (-3300..3090).map(|tenth| 10f64.powf(f64::from(tenth) / 10.0)).filter(|y| *y <= most);
        let turns = (1..2000).map(|quarters| f64::from(quarters) * FRAC_PI_2).filter(|y| *y <= most);
        for y in even.chain(scales).chain(turns).chain([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1.0]) {
            let (got, wanted) = (ours(y), library(y));
            let close = got == wanted || got.to_bits().abs_diff(wanted.to_bits()) <= 3;
            assert!(close || got.is_nan() && wanted.is_nan(), "{name} of {y} is {wanted}, not {got}");
        }
    }

    #[test]
    fn elementary_functions_are_within_three_ulps_of_the_library() {
        for most in [1.0, 3.0, 800.0, LARGE_ANGLE] {
            check("sin", sin, f64::sin, most);
            check("cos", cos, f64::cos, most);
            check("tan", tan, f64::tan, most);
        }
        for most in [1.0, 3.0, 800.0, 1e300] {
            check("exp", exp, f64::exp, most);
            check("log", log, f64::ln, most);
            check("tanh", tanh, f64::tanh, most);
            check("sinh", sinh, f64::sinh, most);
            check("cosh", cosh, f64::cosh, most);
            check("acos", acos, f64::acos, most);
            check("atan", atan, f64::atan, most);
            check("asin", asin, f64::asin, most);
        }
    }

    #[test]
    fn integer_division_floors_and_saturates() {
        assert_eq!([quotient(-7, 2), quotient(7, -2), quotient(i64::MIN, -1)], [-4, -4, i64::MIN]);
        assert_eq!([quotient(1, 0), quotient(0, 0), quotient(-1, 0)], [i64::MAX, 0, i64::MIN]);
        assert_eq!([narrow_quotient(-7, 2), narrow_quotient(i32::MAX, 1)], [-4, i32::MAX]);
    }
}
