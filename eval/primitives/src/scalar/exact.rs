//! The pervasive functions on unbounded numbers.

use burin_array::{Context, Ratio, Value};
use burin_eval_core::{Result, bail};
use dashu::base::{Abs, BitTest, EstimatedLog2, Gcd, UnsignedAbs};
use dashu::integer::{IBig, UBig};

use super::{Dyad, Monad, integer};

/// The most bits in a numerator: about 630,000 digits. A gcd can't be interrupted, and takes a second at this size.
const MAX_BITS: usize = 1 << 21;

/// The most bits in a denominator. Reducing a fraction takes quadratic time, so this is lower.
const MAX_DENOMINATOR_BITS: usize = 1 << 19;

const MAX_FACTORIAL: u32 = 100_000;

/// None if the result is a float.
pub fn monad(f: Monad, y: &Ratio) -> Result<Option<Ratio>> {
    Ok(Some(match f {
        Monad::Conjugate => y.clone(),
        Monad::Negate => -y,
        Monad::Sign => y.signum(),
        Monad::Magnitude => y.clone().abs(),
        Monad::Floor => y.floor().into(),
        Monad::Ceiling => y.ceil().into(),
        Monad::Factorial if y.is_int() && *y >= Ratio::ZERO => match u32::try_from(y.numerator()) {
            Ok(n @ ..=MAX_FACTORIAL) => product(1, n + 1).into(),
            _ => bail!(Limit, "an exact factorial is limited to !{MAX_FACTORIAL}"),
        },
        _ => return Ok(None),
    }))
}

/// None if the result is a float.
pub fn dyad(cx: &Context, f: Dyad, x: &Ratio, y: &Ratio) -> Result<Option<Ratio>> {
    cx.interrupt.check()?;
    let result = match f {
        Dyad::Add => x + y,
        Dyad::Subtract => x - y,
        Dyad::Multiply => x * y,
        Dyad::Divide if y.is_zero() => return Ok(x.is_zero().then_some(Ratio::ZERO)),
        Dyad::Divide => x / y,
        Dyad::Min => x.min(y).clone(),
        Dyad::Max => x.max(y).clone(),
        Dyad::Residue if x.is_zero() => y.clone(),
        Dyad::Residue if x.is_int() && y.is_int() => {
            let rest = y.numerator() % x.numerator();
            (if !rest.is_zero() && rest.sign() != x.sign() { rest + x.numerator() } else { rest }).into()
        }
        Dyad::Residue => y - x * Ratio::from((y / x).floor()),
        Dyad::Power if y.is_int() && !(x.is_zero() && *y < Ratio::ZERO) => power(x, y.numerator())?,
        Dyad::Gcd => gcd(x, y),
        Dyad::Lcm if x.is_zero() => Ratio::ZERO,
        Dyad::Lcm => x * (y / gcd(x, y)),
        Dyad::Binomial if x.is_int() => binomial(cx, x.numerator(), y)?,
        _ => return Ok(None),
    };
    checked(result).map(Some)
}

pub fn checked(result: Ratio) -> Result<Ratio> {
    check_size(result.numerator().bit_len() as f64, result.denominator().bit_len() as f64)?;
    Ok(result)
}

fn check_size(numerator: f64, denominator: f64) -> Result<()> {
    if numerator > MAX_BITS as f64 {
        bail!(Limit, "the exact number would be too large: the limit is {MAX_BITS} bits");
    }
    if denominator > MAX_DENOMINATOR_BITS as f64 {
        bail!(Limit, "the fraction would be too fine: the limit for a denominator is {MAX_DENOMINATOR_BITS} bits");
    }
    Ok(())
}

fn power(base: &Ratio, exponent: &IBig) -> Result<Ratio> {
    if exponent.is_zero() {
        return Ok(Ratio::ONE);
    }
    if base.is_int() && base.numerator().unsigned_abs() <= UBig::ONE {
        return Ok(if exponent.bit(0) { base.clone() } else { base.sqr() });
    }
    let base = if *exponent < IBig::ZERO { Ratio::ONE / base } else { base.clone() };
    let count = saturate(exponent).saturating_abs();
    let bits = |log: f32| f64::from(log) * count as f64;
    check_size(bits(base.numerator().log2_bounds().0), bits(base.denominator().log2_bounds().0))?;
    Ok(base.pow(count as isize))
}

fn gcd(x: &Ratio, y: &Ratio) -> Ratio {
    if x.is_zero() {
        return y.clone().abs();
    }
    let common = x.denominator() / x.denominator().gcd(y.denominator()) * y.denominator();
    Ratio::from_parts(x.numerator().gcd(y.numerator()).into(), common)
}

fn binomial(cx: &Context, k: &IBig, n: &Ratio) -> Result<Ratio> {
    let (is_negative, k, n) = match integer::reflect(k.clone(), n.numerator().clone(), |it| it.bit(0)) {
        _ if !n.is_int() && *k >= IBig::ZERO => (false, k.clone(), n.clone()),
        Some((is_negative, k, top)) if n.is_int() => (is_negative, k, top.into()),
        _ => return Ok(Ratio::ZERO),
    };
    // Each step adds a bit at the least.
    let steps = saturate(&k);
    check_size(steps as f64, 0.0)?;
    let mut result = if is_negative { Ratio::NEG_ONE } else { Ratio::ONE };
    for step in 0..steps {
        cx.interrupt.check()?;
        result = checked(result * (&n - Ratio::from(step)) / Ratio::from(step + 1))?;
    }
    Ok(result)
}

/// The product of `from..to`, by halves, so that the large multiplications are few and balanced.
fn product(from: u32, to: u32) -> UBig {
    if to - from <= 8 {
        return (from..to).map(UBig::from).product();
    }
    product(from, from.midpoint(to)) * product(from.midpoint(to), to)
}

/// An atom that is a whole number, of any size.
pub fn whole(value: &Value, role: &str) -> Result<IBig> {
    match (value, value.as_whole().filter(|_| value.is_atom())) {
        (_, None) => Err(value.unsuitable(role, "a whole number")),
        (Value::Ratio(ratio), _) => Ok(ratio.numerator().clone()),
        (Value::Float(real, _), Some(_)) => Ok(Ratio::try_from(*real).unwrap_or_default().round()),
        (_, Some(whole)) => Ok(whole.into()),
    }
}

pub fn saturate(value: &IBig) -> i64 {
    i64::try_from(value).unwrap_or(if *value < IBig::ZERO { i64::MIN } else { i64::MAX })
}

/// The value modulo 2⁶⁴.
pub fn wrap(value: &IBig) -> i64 {
    u64::try_from(value & IBig::from(u64::MAX)).unwrap_or_default() as i64
}
