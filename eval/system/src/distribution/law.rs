//! Each distribution's density, CDF and quantile, of finite numbers and of probabilities.

use statrs::distribution::{Continuous, ContinuousCDF};

use crate::incomplete::{self, Share, Tails, log_beta_kernel, log_binomial, log_poisson};

pub(super) trait Law {
    fn density(&self, x: f64) -> f64;
    fn cdf(&self, x: f64) -> f64;
    fn quantile(&self, p: f64) -> f64;

    fn is_discrete(&self) -> bool {
        false
    }
}

/// A distribution whose functions are all closed forms in `statrs`.
pub(super) struct Closed<L>(pub L);

impl<L: Continuous<f64, f64> + ContinuousCDF<f64, f64>> Law for Closed<L> {
    fn density(&self, x: f64) -> f64 {
        self.0.pdf(x)
    }

    fn cdf(&self, x: f64) -> f64 {
        self.0.cdf(x)
    }

    fn quantile(&self, p: f64) -> f64 {
        match p {
            0.0 => self.0.min(),
            1.0 => self.0.max(),
            _ => self.0.inverse_cdf(p),
        }
    }
}

/// A distribution that is given by its tails, and whose quantiles are found by search.
#[derive(Clone, Copy)]
pub(super) enum Tailed {
    Binomial { trials: f64, chance: f64 },
    Poisson { mean: f64 },
    Beta(f64, f64),
    Gamma { shape: f64, scale: f64 },
    InverseGamma { shape: f64, scale: f64 },
    Student(f64),
    Fisher(f64, f64),
    Weibull { shape: f64, scale: f64 },
    Logistic { location: f64, scale: f64 },
}

/// Stands in for 0 in a density that has a limit there.
const NEAR_ZERO: f64 = 1e-100;

impl Tailed {
    /// The least and the greatest value that can occur.
    fn support(self) -> (f64, f64) {
        match self {
            Self::Binomial { trials, chance } => (trials * chance.floor(), trials * chance.ceil()),
            Self::Beta(..) => (0.0, 1.0),
            Self::Student(_) | Self::Logistic { .. } => (f64::NEG_INFINITY, f64::INFINITY),
            _ => (0.0, f64::INFINITY),
        }
    }

    fn tails(self, x: f64) -> Tails {
        let swap = |[lower, upper]: Tails| [upper, lower];
        let (least, most) = self.support();
        match self {
            _ if x < least => [0.0, 1.0],
            _ if x >= most => [1.0, 0.0],
            Self::Binomial { trials, chance } => {
                swap(incomplete::beta(x.floor() + 1.0, trials - x.floor(), Share::new(chance)))
            }
            Self::Poisson { mean } => swap(incomplete::gamma(x.floor() + 1.0, mean)),
            Self::Beta(a, b) => incomplete::beta(a, b, Share::new(x)),
            Self::Gamma { shape, scale } => incomplete::gamma(shape, x / scale),
            Self::InverseGamma { shape, scale } => swap(incomplete::gamma(shape, scale / x.abs())),
            Self::Student(freedom) => {
                let beyond = incomplete::beta(0.5, freedom / 2.0, Share::with_odds(x * x / freedom))[1] / 2.0;
                if x < 0.0 { [beyond, 1.0 - beyond] } else { [1.0 - beyond, beyond] }
            }
            Self::Fisher(m, n) => incomplete::beta(m / 2.0, n / 2.0, Share::with_odds(m / n * x.abs())),
            Self::Weibull { shape, scale } => {
                let power = (x / scale).powf(shape);
                [-(-power).exp_m1(), (-power).exp()]
            }
            Self::Logistic { location, scale } => {
                let Share(lower, upper) = Share::with_odds(((x - location) / scale).exp());
                [lower, upper]
            }
        }
    }
}

impl Law for Tailed {
    fn density(&self, x: f64) -> f64 {
        // Where the support starts, the density goes as x*shape-1.
        let at_zero = |shape: f64| match shape {
            1.0 => self.density(NEAR_ZERO),
            _ => 0f64.powf(shape - 1.0),
        };
        let (least, most) = self.support();
        match *self {
            _ if x < least || x > most || (self.is_discrete() && x.fract() != 0.0) => 0.0,
            Self::Binomial { trials, chance } => log_binomial(x, trials - x, Share::new(chance)).exp(),
            Self::Poisson { mean } => log_poisson(x, mean).exp(),
            Self::Beta(shape, _) | Self::Gamma { shape, .. } | Self::Weibull { shape, .. } if x == 0.0 => {
                at_zero(shape)
            }
            Self::Fisher(m, _) if x == 0.0 => at_zero(m / 2.0),
            Self::InverseGamma { .. } if x == 0.0 => 0.0,
            Self::Beta(a, b) if x == 1.0 => Self::Beta(b, a).density(0.0),
            Self::Beta(a, b) => (log_beta_kernel(a, b, Share::new(x)) - (x * (1.0 - x)).ln()).exp(),
            Self::Gamma { shape, scale } => shape * (log_poisson(shape, x / scale) - x.ln()).exp(),
            Self::InverseGamma { shape, scale } => shape * (log_poisson(shape, scale / x) - x.ln()).exp(),
            Self::Student(freedom) => {
                let x = x.abs().max(NEAR_ZERO);
                log_beta_kernel(0.5, freedom / 2.0, Share::with_odds(x * x / freedom)).exp() / x
            }
            Self::Fisher(m, n) => (log_beta_kernel(m / 2.0, n / 2.0, Share::with_odds(m / n * x)) - x.ln()).exp(),
            Self::Weibull { shape, scale } => shape * (log_poisson(1.0, (x / scale).powf(shape)) - x.ln()).exp(),
            Self::Logistic { scale, .. } => self.tails(x).iter().product::<f64>() / scale,
        }
    }

    fn cdf(&self, x: f64) -> f64 {
        self.tails(x)[0]
    }

    /// Bisects the floats in their order, which takes 64 steps however deep in a tail the answer is.
    fn quantile(&self, p: f64) -> f64 {
        let (least, most) = self.support();
        match (*self, p) {
            (_, 0.0) => return least,
            (_, 1.0) => return most,
            (Self::Student(_), 0.5) => return 0.0,
            (Self::Logistic { location, scale }, _) => return location + scale * (p / (1.0 - p)).ln(),
            _ => {}
        }
        let reaches = |x: f64| match self.tails(x) {
            // A sum of probabilities can fall a few bits short of the one that it equals.
            [lower, _] if self.is_discrete() => lower >= p * (1.0 - 1e-14),
            [lower, _] if p <= 0.5 => lower >= p,
            [_, upper] => upper <= 1.0 - p,
        };
        let rank = |x: f64| i128::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 };
        let number = |rank: i128| f64::from_bits(rank.unsigned_abs() as u64).copysign(rank as f64);
        let (mut low, mut high) = (rank(least), rank(most));
        while low < high {
            let middle = (low + high).div_euclid(2);
            (low, high) = if reaches(number(middle)) { (low, middle) } else { (middle + 1, high) };
        }
        number(low)
    }

    fn is_discrete(&self) -> bool {
        matches!(self, Self::Binomial { .. } | Self::Poisson { .. })
    }
}
