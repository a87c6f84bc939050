//! Solving A·x = b, given only the affine function A·x − b. The matrix is never formed.
//!
//! A method finds a correction to the current point. The true residual is then measured, and the method starts again
//! from there while that helps, so neither restarts nor drift in its recurrences can fake convergence.

mod krylov;

use burin_eval_core::{ErrorKind, Result, bail, error};

use crate::vector::{difference, norm, scaled};
use crate::{Ledger, Outcome, Settings};

pub trait Affine {
    /// A·x − b.
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>>;

    /// Aᵀ times a weight for each residual, or UNSUPPORTED.
    fn transposed(&mut self, weights: &[f64]) -> Result<Vec<f64>>;

    /// An approximation to the inverse of A, or for least squares of Aᵀ·A, times a vector.
    fn precondition(&mut self, vector: &[f64]) -> Result<Vec<f64>>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Gmres,
    Minres,
    ConjugateGradients,
}

/// The products that a solve may take for each variable, unless its settings say.
const PRODUCTS_EACH: usize = 20;

pub fn run(f: &mut dyn Affine, start: Vec<f64>, method: Option<Method>, settings: Settings) -> Result<Outcome> {
    let count = start.len();
    let at_zero = f.residuals(&vec![0.0; count])?;
    let is_square = at_zero.len() == count;
    let method = method.unwrap_or(if is_square { Method::Gmres } else { Method::Minres });
    if method == Method::Gmres && !is_square {
        bail!(Domain, "GMRES solves a square system, not {} equations in {count} variables", at_zero.len());
    }
    let ledger = Ledger::new(&start, settings.evaluations.unwrap_or(PRODUCTS_EACH * (count + 1)));
    let mut system = System { f, at_zero, is_square, ledger, settings };
    let ending = system.refine(start, method);
    system.ledger.close(ending.map_err(Into::into))
}

/// A square system: the given one, or else its normal equations.
struct System<'a> {
    f: &'a mut dyn Affine,
    /// The residuals at the origin, which are −b.
    at_zero: Vec<f64>,
    is_square: bool,
    ledger: Ledger,
    settings: Settings,
}

impl System<'_> {
    fn refine(&mut self, mut point: Vec<f64>, method: Method) -> Result<bool> {
        let scale = self.squared(self.at_zero.clone()).map_err(|error| match error.kind {
            ErrorKind::Unsupported => error!(Domain, "least squares needs a transpose, but {}", error.message),
            _ => error,
        })?;
        let (mut goal, mut last) = (self.settings.tolerance * norm(&scale), f64::INFINITY);
        loop {
            let residuals = self.f.residuals(&point)?;
            self.ledger.enter(&point, norm(&residuals));
            let miss = self.squared(residuals)?;
            let size = norm(&miss);
            if goal == 0.0 {
                goal = self.settings.tolerance * size;
            }
            if size <= goal || size >= last || size.is_nan() || !self.can_multiply() {
                return Ok(size <= goal);
            }
            let correction = match method {
                Method::Gmres => self.gmres(miss, goal)?,
                Method::Minres => self.minres(miss, goal / size)?,
                Method::ConjugateGradients => self.conjugate_gradients(miss, goal)?,
            };
            (point, last) = (difference(&point, &correction), size);
        }
    }

    /// Whether there are evaluations left for a product, and for measuring the residual after it.
    fn can_multiply(&self) -> bool {
        self.ledger.left() >= if self.is_square { 2 } else { 4 }
    }

    /// The system's matrix times a vector. The vector is first stretched by a power of two until its product dwarfs b,
    /// so that subtracting b costs no accuracy.
    fn multiply(&mut self, vector: &[f64]) -> Result<Vec<f64>> {
        let wanted = norm(&self.at_zero) / norm(vector) / self.settings.epsilon;
        let stretch = if wanted.is_normal() { wanted.log2().ceil().exp2() } else { 1.0 };
        self.ledger.best.evaluations += 1;
        let product = difference(&self.f.residuals(&scaled(stretch, vector))?, &self.at_zero);
        self.squared(scaled(1.0 / stretch, &product))
    }

    /// Residuals, as those of the square system.
    fn squared(&mut self, residuals: Vec<f64>) -> Result<Vec<f64>> {
        if self.is_square {
            return Ok(residuals);
        }
        self.ledger.best.evaluations += 1;
        self.f.transposed(&residuals)
    }
}
