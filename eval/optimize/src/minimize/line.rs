//! Minimizing along a line: walk downhill until the function rises, then narrow that interval by Brent's method.

use crate::Step;

/// A position on the line, and the value there.
pub type Sample = (f64, f64);

type Function<'a> = &'a mut dyn FnMut(f64) -> Step<f64>;

/// The smaller part of a golden section.
const GOLDEN: f64 = 0.381_966_011_250_105_1;

pub struct Line {
    pub limits: (f64, f64),
    /// The length of the first step.
    pub step: f64,
    /// The precision to find the position to, as a fraction of it.
    pub relative: f64,
    /// The least distance that matters, which serves near 0.
    pub absolute: f64,
}

impl Line {
    /// The least sample near a start, or none if the function falls for ever.
    pub fn minimize(&self, start: Sample, f: Function) -> Step<Option<Sample>> {
        let (mut behind, mut best, mut step) = (None, start, self.step);
        loop {
            let next = (best.0 + step).clamp(self.limits.0, self.limits.1);
            if !next.is_finite() {
                return Ok(None);
            }
            let ahead = if next == best.0 { best } else { (next, f(next)?) };
            match behind {
                _ if ahead.1 < best.1 => (behind, best, step) = (Some(best), ahead, 2.0 * step),
                None => (behind, step) = (Some(ahead), -step),
                Some(behind) => return self.narrow(best, [behind, ahead], f).map(Some),
            }
        }
    }

    /// Steps to the vertex of the parabola through the three best samples, while such steps keep getting shorter.
    /// Otherwise it takes a golden section of the longer side.
    fn narrow(&self, mut best: Sample, [a, b]: [Sample; 2], f: Function) -> Step<Sample> {
        let (mut low, mut high) = (a.0.min(b.0), a.0.max(b.0));
        let (mut second, mut third) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        let (mut last, mut before_last) = (high - low, high - low);
        loop {
            let least = self.relative * best.0.abs() + self.absolute;
            let longer = if high - best.0 > best.0 - low { high - best.0 } else { low - best.0 };
            if longer.abs() <= 2.0 * least {
                return Ok(best);
            }
            let leap = vertex(best, second, third);
            let is_inside = best.0 + leap > low + least && best.0 + leap < high - least;
            (before_last, last) = match is_inside && leap.abs() < 0.5 * before_last.abs() {
                // At a limit, one short step inwards shows whether the least value is on it.
                _ if best.0 == low || best.0 == high => (longer, 0.0),
                true => (last, leap),
                false if leap.abs() < 2.0 * least => (last, 0.0),
                false => (longer, GOLDEN * longer),
            };
            let at = best.0 + if last.abs() < least { least.copysign(longer) } else { last };
            let next = (at, f(at)?);
            if next.1 < best.1 {
                *(if at < best.0 { &mut high } else { &mut low }) = best.0;
                (third, second, best) = (second, best, next);
                continue;
            }
            *(if at < best.0 { &mut low } else { &mut high }) = at;
            if next.1 <= second.1 || second.0 == best.0 {
                (third, second) = (second, next);
            } else if next.1 <= third.1 || third.0 == best.0 || third.0 == second.0 {
                third = next;
            }
        }
    }
}

/// How far from the first of three samples the parabola through them turns. It isn't finite if they are in line.
fn vertex((x, fx): Sample, (w, fw): Sample, (v, fv): Sample) -> f64 {
    let (r, q) = ((x - w) * (fx - fv), (x - v) * (fx - fw));
    ((x - v) * q - (x - w) * r) / (2.0 * (r - q))
}
