//! The pervasive functions on complex numbers, on their principal branches.
//!
//! The sign of a zero part chooses the side of a branch cut, so parts are negated rather than taken from zero.

use std::f64::consts::{E, FRAC_PI_2, PI};

use burin_array::arith::math;
use burin_array::{Complex, TOLERANCE};

use super::{Dyad, Monad};

/// A function with a real result gives it as the real part.
pub fn monad(f: Monad, tolerant: bool) -> fn(Complex) -> Complex {
    match f {
        Monad::Conjugate => |y| y.conj(),
        Monad::Negate => |y| -y,
        Monad::Sign => |y| if y == Complex::ZERO { y } else { y / y.norm() },
        Monad::Magnitude => |y| y.norm().into(),
        Monad::Imaginary => |y| y.im.into(),
        Monad::Angle => |y| y.arg().into(),
        Monad::Floor if tolerant => floor::<true>,
        Monad::Floor => floor::<false>,
        Monad::Ceiling if tolerant => |y| Complex::ZERO - floor::<true>(-y),
        Monad::Ceiling => |y| Complex::ZERO - floor::<false>(-y),
        Monad::Exp => exp,
        Monad::Log => ln,
        Monad::Sqrt => |y| sqrt(above(y)),
        Monad::PiTimes => |y| y * PI,
        Monad::Cis => |y| exp(Complex::new(-y.im, y.re)),
        Monad::Factorial => |y| ln_gamma(y + 1.0).exp(),
        Monad::LambertW => lambert_w,
        Monad::Circular(0, _) => |y| sqrt(one_less(y * y)),
        Monad::Circular(1, false) => Complex::sin,
        Monad::Circular(2, false) => Complex::cos,
        Monad::Circular(3, false) => |y| swap(tanh(swap(y))),
        Monad::Circular(4, false) => |y| sqrt(y * y + 1.0),
        Monad::Circular(5, false) => Complex::sinh,
        Monad::Circular(6, false) => Complex::cosh,
        Monad::Circular(7, false) => tanh,
        Monad::Circular(_, false) => |y| sqrt(above(-(y * y) - 1.0)),
        Monad::Circular(1, true) => asin,
        Monad::Circular(2, true) => acos,
        Monad::Circular(3, true) => |y| swap(atanh(swap(y))),
        Monad::Circular(4, true) => |y| sqrt(y - 1.0) * sqrt(y + 1.0),
        Monad::Circular(5, true) => |y| swap(asin(swap(y))),
        Monad::Circular(6, true) => acosh,
        Monad::Circular(7, true) => atanh,
        Monad::Circular(_, true) => |y| Complex::ZERO - sqrt(above(-(y * y) - 1.0)),
        _ => unreachable!("{f:?} doesn't compute in complex numbers"),
    }
}

pub fn dyad(f: Dyad, tolerant: bool) -> fn(Complex, Complex) -> Complex {
    match f {
        Dyad::Add => |x, y| x + y,
        Dyad::Subtract => |x, y| x - y,
        Dyad::Multiply => |x, y| x * y,
        Dyad::Divide if tolerant => |x, y| if x == Complex::ZERO && y == x { x } else { divide(x, y) },
        Dyad::Divide => divide,
        Dyad::Residue if tolerant => residue::<true>,
        Dyad::Residue => residue::<false>,
        Dyad::Power => power,
        Dyad::Log => |x, y| divide(ln(y), ln(x)),
        Dyad::Root => |x, y| power(y, divide(Complex::ONE, x)),
        Dyad::PiRatio => |x, y| divide(x * PI, y),
        Dyad::Binomial => binomial,
        Dyad::Gcd => gcd,
        Dyad::Lcm => |x, y| if x == Complex::ZERO { x } else { x * divide(y, gcd(x, y)) },
        _ => unreachable!("{f:?} doesn't compute in complex numbers"),
    }
}

pub fn is_near(x: Complex, y: Complex) -> bool {
    (x - y).norm() <= (TOLERANCE * x.norm().max(y.norm())).min(f64::MAX)
}

/// A real number lies on the upper side of a cut along the real axis.
fn above(y: Complex) -> Complex {
    Complex::new(y.re, y.im + 0.0)
}

fn one_less(y: Complex) -> Complex {
    Complex::new(1.0 - y.re, -y.im)
}

fn swap(y: Complex) -> Complex {
    Complex::new(y.im, y.re)
}

/// Scaling by a power of two keeps the squares in range, and exact quotients exact.
fn divide(x: Complex, y: Complex) -> Complex {
    if y.im == 0.0 {
        return Complex::new(x.re / y.re, if x.im == 0.0 { 0.0 } else { x.im / y.re });
    }
    let scale = libm::ldexp(1.0, libm::frexp(y.re.abs().max(y.im.abs())).1 - 1);
    (x / scale) / (y / scale)
}

fn sqrt(y: Complex) -> Complex {
    let large = (0.5 * y.re.abs() + 0.5 * y.norm()).sqrt();
    let small = math::tolerant_divide(0.5 * y.im.abs(), large);
    let (re, im) = if y.re >= 0.0 { (large, small) } else { (small, large) };
    Complex::new(re, im.copysign(y.im))
}

fn ln(y: Complex) -> Complex {
    above(y).ln()
}

/// A whole number of quarter turns lands exactly on an axis.
fn exp(y: Complex) -> Complex {
    let (size, quarters) = (y.re.exp(), y.im / FRAC_PI_2);
    match quarters.rem_euclid(4.0) {
        _ if quarters.abs() > 1e9 || quarters.fract() != 0.0 => Complex::from_polar(size, y.im),
        0.0 => Complex::new(size, 0.0),
        1.0 => Complex::new(0.0, size),
        2.0 => Complex::new(-size, 0.0),
        _ => Complex::new(0.0, -size),
    }
}

fn power(x: Complex, y: Complex) -> Complex {
    if y.im == 0.0 && y.re.fract() == 0.0 && y.re.abs() <= 1024.0 {
        let product = x.powu(y.re.abs() as u32);
        return if y.re < 0.0 { divide(Complex::ONE, product) } else { product };
    }
    match x {
        Complex::ZERO if y.re > 0.0 => x,
        _ if y == Complex::from(0.5) => sqrt(above(x)),
        _ => exp(y * ln(x)),
    }
}

/// McDonnell's floor: the Gaussian integer less than 1 away whose rectangle holds the number.
fn floor<const TOLERANT: bool>(y: Complex) -> Complex {
    let floor = if TOLERANT { math::tolerant_floor } else { f64::floor };
    let corner = Complex::new(floor(y.re), floor(y.im));
    match y - corner {
        rest if floor(rest.re + rest.im) < 1.0 => corner,
        rest if rest.re > rest.im => corner + 1.0,
        _ => corner + Complex::I,
    }
}

fn nearest(y: Complex) -> Complex {
    Complex::new(y.re.round(), y.im.round())
}

fn residue<const TOLERANT: bool>(x: Complex, y: Complex) -> Complex {
    match divide(y, x) {
        _ if x == Complex::ZERO => y,
        quotient if TOLERANT && is_near(y, x * nearest(quotient)) => Complex::ZERO,
        quotient => y - x * floor::<TOLERANT>(quotient),
    }
}

/// Of the four associates, the one in the first quadrant.
fn gcd(mut x: Complex, mut y: Complex) -> Complex {
    let negligible = TOLERANCE * x.norm().max(y.norm());
    while y.norm() > negligible {
        (x, y) = (y, x - y * nearest(divide(x, y)));
    }
    let associates = [x, -x, Complex::new(-x.im, x.re), Complex::new(x.im, -x.re)];
    associates.into_iter().find(|it| it.re > 0.0 && it.im >= 0.0).unwrap_or(x)
}

fn binomial(k: Complex, n: Complex) -> Complex {
    let is_pole = |y: Complex| y.im == 0.0 && y.re < 0.0 && y.re.fract() == 0.0;
    if is_pole(k) || is_pole(n - k) {
        return Complex::ZERO;
    }
    (ln_gamma(n + 1.0) - ln_gamma(k + 1.0) - ln_gamma(n - k + 1.0)).exp()
}

/// Some logarithm of the gamma function: Stirling's series, after moving far enough to the right.
fn ln_gamma(mut y: Complex) -> Complex {
    if y.re < 0.0 {
        return (PI / (y * PI).sin()).ln() - ln_gamma(1.0 - y);
    }
    let mut skipped = Complex::ONE;
    while y.re < 12.0 {
        (skipped, y) = (skipped * y, y + 1.0);
    }
    let terms = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0, -691.0 / 360_360.0];
    let series = terms.into_iter().rfold(Complex::ZERO, |sum, term| sum / (y * y) + term) / y;
    (y - 0.5) * y.ln() - y + 0.5 * (2.0 * PI).ln() + series - skipped.ln()
}

fn tanh(y: Complex) -> Complex {
    // Beyond this the real part rounds to 1, and the library's quotient would overflow.
    if y.re.abs() > 300.0 { y.re.signum().into() } else { y.tanh() }
}

// The inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions".

fn asin(y: Complex) -> Complex {
    let (a, b) = (sqrt(one_less(y)), sqrt(y + 1.0));
    Complex::new(y.re.atan2(a.re * b.re - a.im * b.im), libm::asinh(a.re * b.im - a.im * b.re))
}

fn acos(y: Complex) -> Complex {
    let (a, b) = (sqrt(one_less(y)), sqrt(y + 1.0));
    Complex::new(2.0 * a.re.atan2(b.re), libm::asinh(b.re * a.im - b.im * a.re))
}

fn acosh(y: Complex) -> Complex {
    let (a, b) = (sqrt(y - 1.0), sqrt(y + 1.0));
    Complex::new(libm::asinh(a.re * b.re + a.im * b.im), 2.0 * a.im.atan2(b.re))
}

fn atanh(y: Complex) -> Complex {
    let re = (4.0 * y.re / one_less(y).norm_sqr()).ln_1p();
    Complex::new(0.25 * re, 0.5 * (2.0 * y.im).atan2((1.0 - y.re) * (1.0 + y.re) - y.im * y.im))
}

/// Halley's iteration, from a guess that suits the branch point, the middle distance or the far field.
pub fn lambert_w(y: Complex) -> Complex {
    if y == Complex::ZERO || !y.is_finite() {
        return ln(y + 1.0);
    }
    let y = above(y);
    let mut w = match sqrt(2.0 * (y * E + 1.0)) {
        near if near.norm() < 1e-7 => return near - 1.0,
        near if near.norm() < 2.0 && y.re < -0.2 => near - near * near / 3.0 - 1.0,
        _ if y.norm() < 3.0 && y.re >= -0.2 || y.norm() < 0.5 => ln(y + 1.0),
        _ => ln(y) - ln(ln(y)),
    };
    for _ in 0..50 {
        let miss = w - y * (-w).exp();
        let step = miss / (w + 1.0 - (w + 2.0) * miss / (2.0 * w + 2.0));
        w -= step;
        if step.norm() <= f64::EPSILON * w.norm() {
            break;
        }
    }
    w
}
