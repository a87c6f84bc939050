//! `•special`: special functions of real numbers. A value that is undefined is NaN.

use std::f64::consts::PI;

use burin_array::{Context, Value};
use burin_eval_core::{Result, bail};
use libm::{erf, erfc, lgamma, lgamma_r};
use statrs::function::erf::erf_inv;

use crate::incomplete::{self, MAX_SHAPE, Share};
use crate::options::choose;
use crate::pervade;

/// The highest order of polygamma, past which the factorial in every value overflows.
const MAX_ORDER: f64 = 170.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    GammaLn,
    Digamma,
    Erf,
    Erfc,
    ErfInv,
    Polygamma,
    Beta,
    GammaInc,
    BetaInc,
}

const NAMES: [(&str, Special); 9] = [
    ("gammaln", Special::GammaLn),
    ("digamma", Special::Digamma),
    ("erf", Special::Erf),
    ("erfc", Special::Erfc),
    ("erfinv", Special::ErfInv),
    ("polygamma", Special::Polygamma),
    ("beta", Special::Beta),
    ("gammainc", Special::GammaInc),
    ("betainc", Special::BetaInc),
];

impl Special {
    pub fn named(name: &str) -> Result<Self> {
        choose(&name.into(), "a special function", &NAMES)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    pub fn call(self, cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
        self.pervade(cx, x, y, |function, [a, b], x| match function {
            Self::GammaLn => lgamma(x),
            Self::Digamma => polygamma(0.0, x),
            Self::Erf => erf(x),
            Self::Erfc => erfc(x),
            Self::ErfInv => inverse_erf(x),
            Self::Polygamma => polygamma(a, x),
            Self::Beta => beta(a, x),
            Self::GammaInc => incomplete_gamma(a, x),
            Self::BetaInc => incomplete_beta(a, b, x),
        })
    }

    /// Gives `f` this function's parameters and each number of `y`.
    fn pervade(self, cx: &Context, x: Option<&Value>, y: &Value, f: fn(Self, [f64; 2], f64) -> f64) -> Result<Value> {
        let each = |parameters| pervade::monad(cx, y, &|x, of| Ok(Value::float(f(self, parameters, x), of)));
        match (self, x) {
            (Self::Polygamma | Self::Beta | Self::GammaInc, Some(x)) => {
                pervade::dyad(cx, x, y, &|a, x| f(self, [a, 0.0], x))
            }
            (Self::Polygamma | Self::Beta | Self::GammaInc | Self::BetaInc, None) => {
                bail!(Syntax, "{} needs a left argument", self.name())
            }
            (Self::BetaInc, Some(x)) if x.shape() != [2] => {
                bail!(Length, "betainc needs a pair of shapes on its left, not {}", x.describe())
            }
            (Self::BetaInc, Some(x)) => {
                let (a, b) = (x.item(0), x.item(1));
                each([a.real("each shape")?, b.real("each shape")?])
            }
            (_, Some(_)) => bail!(Syntax, "{} takes no left argument", self.name()),
            (_, None) => each([0.0; 2]),
        }
    }
}

fn inverse_erf(x: f64) -> f64 {
    if x.abs() <= 1.0 { erf_inv(x) } else { f64::NAN }
}

fn beta(a: f64, b: f64) -> f64 {
    let direct = libm::tgamma(a) / libm::tgamma(a + b) * libm::tgamma(b);
    if direct.is_normal() {
        return direct;
    } else if a > 0.0 && b > 0.0 && (a + b).is_finite() {
        // Working from the peak of the beta distribution avoids differences of huge logarithms.
        let peak = -a * (b / a).ln_1p() - b * (a / b).ln_1p();
        return (peak - incomplete::log_beta_kernel(a, b, Share::with_odds(a / b))).exp();
    }
    let [(a, a_sign), (b, b_sign), (sum, sum_sign)] = [a, b, a + b].map(lgamma_r);
    f64::from(a_sign * b_sign * sum_sign) * (a + b - sum).exp()
}

fn is_shape(shape: f64) -> bool {
    shape > 0.0 && shape <= MAX_SHAPE
}

fn incomplete_gamma(a: f64, x: f64) -> f64 {
    if is_shape(a) && x >= 0.0 { incomplete::gamma(a, x)[0] } else { f64::NAN }
}

fn incomplete_beta(a: f64, b: f64, x: f64) -> f64 {
    if is_shape(a) && is_shape(b) && (0.0..=1.0).contains(&x) {
        incomplete::beta(a, b, Share::new(x))[0]
    } else {
        f64::NAN
    }
}

/// The `order`th derivative of the digamma function.
fn polygamma(order: f64, x: f64) -> f64 {
    /// B₂, B₄ and so on.
    const BERNOULLI: [f64; 7] =
        [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0];
    if !(0.0..=MAX_ORDER).contains(&order) || order.fract() != 0.0 || x.is_nan() || (x <= 0.0 && x == x.floor()) {
        return f64::NAN;
    }
    let n = order as i32;
    let sign = if n % 2 == 0 { -1.0 } else { 1.0 };
    if x < 0.0 {
        return -sign * polygamma(order, 1.0 - x) - PI.powi(n + 1) * cotangent_derivative(n, cot_pi(x));
    }
    // The recurrence carries x up to where the asymptotic series is exact to the last bits.
    let (mut x, mut sum) = (x, 0.0);
    while x < 15.0 + 2.0 * order {
        sum += x.powi(-n - 1);
        x += 1.0;
    }
    sum += if n == 0 { -x.ln() } else { x.powi(-n) / order } + x.powi(-n - 1) / 2.0;
    let mut factor = x.powi(-n - 2) * (order + 1.0) / 2.0;
    for (bernoulli, k) in BERNOULLI.iter().zip((2..).step_by(2).map(f64::from)) {
        sum += bernoulli * factor;
        factor *= (order + k) * (order + k + 1.0) / ((k + 1.0) * (k + 2.0) * x * x);
    }
    sign * libm::tgamma(order + 1.0) * sum
}

/// The cotangent of `π×x`, which is exactly 0 halfway between whole numbers.
fn cot_pi(x: f64) -> f64 {
    let x = x - x.round();
    if x.abs() < 0.25 { (PI * x).tan().recip() } else { (PI * (0.5f64.copysign(x) - x)).tan() }
}

/// Each derivative of the cotangent is a polynomial in the cotangent, since the first is `-1-cot²`.
fn cotangent_derivative(order: i32, cotangent: f64) -> f64 {
    let mut coefficients = vec![0.0, 1.0];
    for _ in 0..order {
        let mut next = vec![0.0; coefficients.len() + 1];
        for (power, coefficient) in coefficients.iter().enumerate().skip(1) {
            next[power - 1] -= power as f64 * coefficient;
            next[power + 1] -= power as f64 * coefficient;
        }
        coefficients = next;
    }
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * cotangent + coefficient)
}
