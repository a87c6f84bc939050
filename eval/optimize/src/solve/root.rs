//! One equation in one variable: step outwards until the sign changes, then narrow that interval by Brent's method.

use super::Search;
use crate::{Step, first_step};

/// A position, and the residual there.
type Sample = (f64, f64);

/// The steps to take on each side of the start. Each is twice the last.
const MAX_STEPS: usize = 100;

impl Search<'_> {
    /// `end` is the other end of a bracket.
    pub(super) fn root(&mut self, start: Sample, end: Option<f64>) -> Step<bool> {
        if start.1 == 0.0 {
            return Ok(true);
        }
        if let Some(end) = end {
            let end = self.sample(end)?;
            return Ok(straddle(start, end) && self.narrow(start, end)?);
        }
        let mut sides = [(start, first_step(start.0)), (start, -first_step(start.0))];
        for _ in 0..MAX_STEPS {
            for (last, step) in &mut sides {
                let next = self.sample(last.0 + *step)?;
                if straddle(*last, next) && self.narrow(*last, next)? {
                    return Ok(true);
                }
                // A step that leaves the domain is halved, since a root may lie near the edge.
                (*last, *step) =
                    if next.1.is_nan() && !last.1.is_nan() { (*last, *step / 2.0) } else { (next, *step * 2.0) };
            }
        }
        // The function may touch zero without crossing it, or cross twice within one step.
        let closest = self.ledger.best.point.clone();
        let residuals = self.residuals(&closest)?;
        self.marquardt(closest, residuals)?;
        Ok(self.ledger.best.value <= self.settings.tolerance * start.1.abs().min(1.0))
    }

    /// Interpolates while that shortens the steps fast enough, and otherwise bisects. A pole isn't a root.
    fn narrow(&mut self, mut other: Sample, mut best: Sample) -> Step<bool> {
        let (bound, width) = (other.1.abs().max(best.1.abs()), best.0 - other.0);
        let (mut previous, mut last, mut before_last) = (other, width, width);
        let precision = self.settings.epsilon.midpoint(self.settings.tolerance.powi(2));
        loop {
            if other.1.abs() < best.1.abs() {
                (previous, best, other) = (best, other, best);
            }
            let least = precision * best.0.abs().max(self.settings.epsilon * width.abs().min(1.0));
            let half = (other.0 - best.0) / 2.0;
            if best.1 == 0.0 || half.abs() <= least || !half.is_finite() || best.1.is_nan() {
                return Ok(best.1.abs() <= bound && half.is_finite());
            }
            let leap = crossing(best, previous, other);
            let is_usable = (0.0..1.5).contains(&(leap / half)) && leap.abs() < 0.5 * before_last.abs();
            (before_last, last) = if is_usable && before_last.abs() > least { (last, leap) } else { (half, half) };
            let next = self.sample(best.0 + if last.abs() < least { least.copysign(half) } else { last })?;
            if straddle(best, next) {
                other = best;
            }
            (previous, best) = (best, next);
        }
    }

    fn sample(&mut self, at: f64) -> Step<Sample> {
        Ok((at, self.residuals(&[at])?[0]))
    }
}

fn straddle(a: Sample, b: Sample) -> bool {
    (a.1 <= 0.0 && b.1 >= 0.0) || (a.1 >= 0.0 && b.1 <= 0.0)
}

/// How far from the first sample the residual is zero, by inverse quadratic interpolation, or else by a secant.
fn crossing((x, fx): Sample, (a, fa): Sample, (b, fb): Sample) -> f64 {
    let secant = (a - x) * (fx / (fx - fa));
    if fa == fb { secant } else { (secant * fb - (b - x) * (fx / (fx - fb)) * fa) / (fb - fa) }
}
