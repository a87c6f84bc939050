//! The roots of a polynomial, by Aberth's iteration, which improves all of them at once.

use burin_array::{Complex, Context};
use burin_eval_core::{Result, bail};

const MOST_ROUNDS: usize = 2000;

/// The roots, in order of their real and then their imaginary parts. The last coefficient isn't zero.
pub fn find(cx: &Context, coefficients: &[Complex]) -> Result<Vec<Complex>> {
    if !coefficients.iter().all(|it| it.is_finite()) {
        bail!(Domain, "the roots of a polynomial need finite coefficients");
    }
    let zeros = coefficients.iter().take_while(|it| **it == Complex::ZERO).count();
    let polynomial = Polynomial(coefficients[zeros..].to_vec());
    let mut roots = Vec::new();
    for root in polynomial.aberth(cx)? {
        cx.interrupt.check()?;
        roots.push(polynomial.polish(root));
    }
    let (above, below) = (roots.iter().filter(|it| it.im > 0.0).count(), roots.iter().filter(|it| it.im < 0.0).count());
    if above == below && coefficients.iter().all(|it| it.im == 0.0) {
        roots.retain(|root| root.im >= 0.0);
        roots.extend(roots.iter().filter(|root| root.im > 0.0).map(Complex::conj).collect::<Vec<_>>());
    }
    roots.extend(std::iter::repeat_n(Complex::ZERO, zeros));
    roots.sort_by(|a, b| a.re.total_cmp(&b.re).then(a.im.total_cmp(&b.im)));
    Ok(roots)
}

/// The constant term is first.
struct Polynomial(Vec<Complex>);

/// A polynomial near one point.
struct Local {
    /// The step of Newton's method.
    step: Complex,
    /// Whether the value is within its own rounding error of zero.
    is_root: bool,
    /// How far from the point that rounding error could put a root.
    doubt: f64,
}

impl Polynomial {
    fn aberth(&self, cx: &Context) -> Result<Vec<Complex>> {
        let degree = self.0.len() - 1;
        let radius = ((self.0[0].norm().ln() - self.0[degree].norm().ln()) / degree as f64).exp();
        let angle = |at: usize| 0.4 + std::f64::consts::TAU * at as f64 / degree as f64;
        let mut roots: Vec<_> = (0..degree).map(|at| Complex::from_polar(radius, angle(at))).collect();
        for _ in 0..MOST_ROUNDS {
            let mut is_done = true;
            for at in 0..degree {
                cx.interrupt.check()?;
                let (root, local) = (roots[at], self.near(roots[at]));
                if !local.is_root {
                    let push: Complex =
                        roots.iter().filter(|other| **other != root).map(|other| (root - other).finv()).sum();
                    roots[at] -= local.step.fdiv(1.0 - local.step * push);
                    is_done = false;
                }
            }
            if is_done {
                return Ok(roots);
            }
        }
        bail!(Domain, "the roots of this polynomial didn't converge")
    }

    /// A repeated root is a simple root of some derivative, which gives it to full precision.
    /// Then a part that is no larger than the doubt about it becomes zero.
    fn polish(&self, mut root: Complex) -> Complex {
        let (mut current, mut doubt) = (Self(self.0.clone()), self.near(root).doubt);
        let settle = |of: &Self, from| (0..8).fold(from, |point: Complex, _| point - of.near(point).step);
        while current.0.len() > 2 {
            let derivative =
                Self(current.0.iter().zip(0..).skip(1).map(|(term, power)| term * f64::from(power)).collect());
            let better = settle(&derivative, root);
            if !((better - root).norm() <= doubt && current.near(better).is_root && self.near(better).is_root) {
                break;
            }
            (root, doubt, current) = (better, derivative.near(better).doubt, derivative);
        }
        let last = root - current.near(root).step;
        let candidates = [Complex::new(last.re, 0.0), Complex::new(0.0, last.im), last];
        candidates.into_iter().find(|&it| (it - root).norm() <= doubt && self.near(it).is_root).unwrap_or(root)
    }

    /// Outside the unit circle it works in the reciprocal, so that no power overflows.
    fn near(&self, point: Complex) -> Local {
        let (degree, is_far) = (self.0.len() - 1, point.norm() > 1.0);
        let at = if is_far { point.finv() } else { point };
        let (mut value, mut slope, mut size, distance) = (Complex::ZERO, Complex::ZERO, 0.0, at.norm());
        for power in 0..=degree {
            let term = self.0[if is_far { power } else { degree - power }];
            (value, slope, size) = (value * at + term, slope * at + value, size * distance + term.l1_norm());
        }
        let slope = if is_far { (value * degree as f64 - slope * at) * at } else { slope };
        let error = 4.0 * f64::EPSILON * size * (degree as f64).sqrt();
        let step = if value == Complex::ZERO { value } else { value.fdiv(slope) };
        Local { step, is_root: value.norm() <= error, doubt: degree as f64 * error / slope.norm() }
    }
}
