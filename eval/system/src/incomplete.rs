//! The regularised incomplete gamma and beta functions, which most distributions are made of.
//!
//! Each gives both tails, so that a small one keeps its digits. Those of `statrs` aren't used: they lose all accuracy
//! for shapes in the millions, as in a binomial distribution with that many trials.

use std::f64::consts::TAU;

/// The largest shape. A sum near the mean takes about √shape terms.
pub(crate) const MAX_SHAPE: f64 = 1e10;

const MAX_TERMS: u32 = 1_000_000;

/// The probabilities below and above a point.
pub(crate) type Tails = [f64; 2];

/// A number from 0 to 1, and its distance from 1. Either can be too small for the other to record.
#[derive(Clone, Copy)]
pub(crate) struct Share(pub f64, pub f64);

impl Share {
    pub fn new(share: f64) -> Self {
        Self(share, 1.0 - share)
    }

    pub fn with_odds(odds: f64) -> Self {
        Self(1.0 / (1.0 + odds.recip()), 1.0 / (1.0 + odds))
    }
}

/// For a shape above 0 and an `x` that isn't negative.
pub(crate) fn gamma(shape: f64, x: f64) -> Tails {
    let scale = log_poisson(shape, x).exp();
    if x < shape + 1.0 {
        let terms = (1..MAX_TERMS).scan(1.0, |term, n| {
            *term *= x / (shape + f64::from(n));
            (*term > f64::EPSILON / 1e5).then_some(*term)
        });
        return from_lower(scale * (1.0 + terms.sum::<f64>()));
    } else if scale == 0.0 {
        return [1.0, 0.0];
    }
    let first = x + 1.0 - shape;
    let [upper, lower] = from_lower(shape * scale / fraction(first, |n| (n * (shape - n), first + 2.0 * n)));
    [lower, upper]
}

/// For shapes above 0.
pub(crate) fn beta(a: f64, b: f64, Share(x, rest): Share) -> Tails {
    let direct = |a: f64, b: f64, Share(x, rest)| {
        let term = |n: f64| {
            let m = (n / 2.0).floor();
            let numerator = if n == 2.0 * m { m * (b - m) } else { -(a + m) * (a + b + m) };
            (numerator / (a + (n - 1.0)) * x / (a + n), 1.0)
        };
        from_lower(log_beta_kernel(a, b, Share(x, rest)).exp() / a / fraction(1.0, term))
    };
    // The fraction converges quickly only below the mean.
    if x < (a + 1.0) / (a + b + 2.0) {
        return direct(a, b, Share(x, rest));
    }
    let [upper, lower] = direct(b, a, Share(rest, x));
    [lower, upper]
}

fn from_lower(lower: f64) -> Tails {
    let lower = lower.clamp(0.0, 1.0);
    [lower, 1.0 - lower]
}

/// `first + a₁/(b₁ + a₂/(b₂ + …))` by Lentz's method, where `term` gives `aₙ` and `bₙ`.
fn fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let nonzero = |number: f64| if number == 0.0 { 1e-300 } else { number };
    let (mut value, mut upper, mut lower, mut settled) = (first, first, 0.0, 0);
    for (a, b) in (1..MAX_TERMS).map(f64::from).map(term) {
        (upper, lower) = (nonzero(b + a / upper), nonzero(b + a * lower).recip());
        value *= upper * lower;
        // Alternate terms can be negligible while the rest aren't.
        settled = if (upper * lower - 1.0).abs() > 2.0 * f64::EPSILON { 0 } else { settled + 1 };
        if settled == 2 {
            break;
        }
    }
    value
}

/// The logarithm of `mean*count × *-mean ÷ !count`, whose three parts are huge and cancel for a large count.
pub(crate) fn log_poisson(count: f64, mean: f64) -> f64 {
    if count == 0.0 || mean == f64::INFINITY {
        return -mean;
    } else if count < 30.0 {
        return count * mean.ln() - mean - libm::lgamma(count + 1.0);
    }
    let (excess, square) = ((mean - count) / count, count * count);
    let log_ratio = if excess > -0.5 { excess.ln_1p() } else { (mean / count).ln() };
    let stirling = (1.0 / 12.0 - (1.0 / 360.0 - (1.0 / 1260.0 - 1.0 / (1680.0 * square)) / square) / square) / count;
    count * (log_ratio - excess) - stirling - (TAU * count).ln() / 2.0
}

/// The logarithm of the probability of these many successes and failures.
pub(crate) fn log_binomial(successes: f64, failures: f64, Share(p, q): Share) -> f64 {
    let trials = successes + failures;
    log_poisson(successes, trials * p) + log_poisson(failures, trials * q) - log_poisson(trials, trials)
}

/// The logarithm of `x*a × (1-x)*b ÷ beta(a, b)`.
pub(crate) fn log_beta_kernel(a: f64, b: f64, x: Share) -> f64 {
    log_binomial(a, b, x) + (a / (a + b) * b).ln()
}
