//! The pervasive functions on real floats. Each gives NaN outside its real domain.

use std::f64::consts::PI;

use burin_array::arith::math;

use super::{Dyad, Monad, complex, integer};

pub fn monad(f: Monad, tolerant: bool) -> fn(f64) -> f64 {
    match f {
        Monad::Conjugate => |y| y,
        Monad::Negate => |y| -y,
        Monad::Sign => |y| if y == 0.0 { 0.0 } else { y.signum() },
        Monad::Magnitude => f64::abs,
        Monad::Floor if tolerant => math::tolerant_floor,
        Monad::Floor => f64::floor,
        Monad::Ceiling if tolerant => |y| -math::tolerant_floor(-y),
        Monad::Ceiling => f64::ceil,
        Monad::Exp => f64::exp,
        Monad::Log => f64::ln,
        Monad::Sqrt => f64::sqrt,
        Monad::PiTimes => |y| PI * y,
        Monad::Factorial => |y| libm::tgamma(y + 1.0),
        Monad::Angle => |y| 0f64.atan2(y + 0.0),
        Monad::LambertW => |y| Some(complex::lambert_w(y.into())).filter(|w| w.im == 0.0).map_or(f64::NAN, |w| w.re),
        Monad::Circular(0, _) => |y| ((1.0 - y) * (1.0 + y)).sqrt(),
        Monad::Circular(1, false) => f64::sin,
        Monad::Circular(2, false) => f64::cos,
        Monad::Circular(3, false) => f64::tan,
        Monad::Circular(4, false) => |y| y.hypot(1.0),
        Monad::Circular(5, false) => f64::sinh,
        Monad::Circular(6, false) => f64::cosh,
        Monad::Circular(7, false) => f64::tanh,
        Monad::Circular(1, true) => f64::asin,
        Monad::Circular(2, true) => f64::acos,
        Monad::Circular(3, true) => f64::atan,
        Monad::Circular(4, true) => |y| ((y.abs() - 1.0).sqrt() * (y.abs() + 1.0).sqrt()).copysign(y),
        Monad::Circular(5, true) => libm::asinh,
        Monad::Circular(6, true) => |y| if y < 1.0 { f64::NAN } else { libm::acosh(y) },
        Monad::Circular(7, true) => libm::atanh,
        Monad::Circular(..) => |_| f64::NAN,
        _ => unreachable!("{f:?} doesn't compute in floats"),
    }
}

pub fn dyad(f: Dyad, tolerant: bool) -> fn(f64, f64) -> f64 {
    match f {
        Dyad::Add => |x, y| x + y,
        Dyad::Subtract => |x, y| x - y,
        Dyad::Multiply => |x, y| x * y,
        Dyad::Divide if tolerant => math::tolerant_divide,
        Dyad::Divide => |x, y| x / y,
        Dyad::Min => f64::min,
        Dyad::Max => f64::max,
        Dyad::Residue if tolerant => math::tolerant_residue,
        Dyad::Residue => math::residue,
        Dyad::Power => f64::powf,
        Dyad::Log if tolerant => |x, y| if x == 1.0 && y == 1.0 { 0.0 } else { log(x, y) },
        Dyad::Log => log,
        Dyad::Root => root,
        Dyad::PiRatio => |x, y| PI * x / y,
        Dyad::Binomial => binomial,
        Dyad::Gcd if tolerant => gcd::<true>,
        Dyad::Gcd => gcd::<false>,
        Dyad::Lcm if tolerant => lcm::<true>,
        Dyad::Lcm => lcm::<false>,
        _ => unreachable!("{f:?} doesn't compute in floats"),
    }
}

fn log(base: f64, y: f64) -> f64 {
    match base {
        2.0 => y.log2(),
        10.0 => y.log10(),
        _ => y.ln() / base.ln(),
    }
}

fn root(degree: f64, y: f64) -> f64 {
    match degree {
        2.0 => y.sqrt(),
        3.0 => y.cbrt(),
        _ if y < 0.0 && degree.abs() % 2.0 == 1.0 => -(-y).powf(degree.recip()),
        _ => y.powf(degree.recip()),
    }
}

/// The larger magnitude, divided by the numerator of the first convergent that equals the ratio of the two.
fn gcd<const TOLERANT: bool>(x: f64, y: f64) -> f64 {
    if !(x.is_finite() && y.is_finite()) {
        return f64::NAN;
    }
    let (large, small) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let (mut a, mut b) = (large, small);
    let (mut last, mut convergent) = ((0.0, 1.0), (1.0, 0.0));
    while b != 0.0 {
        let rest = a % b;
        let term = ((a - rest) / b).round();
        (last, convergent) = (convergent, (term * convergent.0 + last.0, term * convergent.1 + last.1));
        if TOLERANT && rest != 0.0 && math::tolerant_equal(convergent.0 / convergent.1, large / small) {
            return large / convergent.0;
        }
        (a, b) = (b, rest);
    }
    a
}

fn lcm<const TOLERANT: bool>(x: f64, y: f64) -> f64 {
    x * math::tolerant_divide(y, gcd::<TOLERANT>(x, y))
}

fn binomial(k: f64, n: f64) -> f64 {
    /// With more factors than this, a binomial of whole numbers is infinite.
    const FACTORS: f64 = 1100.0;
    let is_whole = |y: f64| y == y.floor();
    // Multiplying first keeps whole results exact, until that would overflow.
    let step = |c: f64, (top, i): (f64, f64)| if (c * top).is_finite() { c * top / i } else { c / i * top };
    let product = |k: f64, n: f64| (0..k as u32).map(|i| (n - f64::from(i), f64::from(i + 1))).fold(1.0, step);
    if is_whole(k) && is_whole(n) {
        let Some((is_negative, k, n)) = integer::reflect(k, n, |it| it % 2.0 != 0.0) else { return 0.0 };
        return product(k.min(FACTORS), n) * if is_negative { -1.0 } else { 1.0 };
    }
    if [k, n - k].into_iter().any(|it| is_whole(it) && it < 0.0) {
        return 0.0;
    }
    if is_whole(k) && k <= FACTORS {
        return product(k, n);
    }
    let [all, chosen, rest] = [n, k, n - k].map(|it| libm::tgamma(it + 1.0));
    if [all, chosen, rest].into_iter().all(f64::is_normal) {
        return all / chosen / rest;
    }
    let [all, chosen, rest] = [n, k, n - k].map(|it| libm::lgamma_r(it + 1.0));
    (all.0 - chosen.0 - rest.0).exp() * f64::from(all.1 * chosen.1 * rest.1)
}
