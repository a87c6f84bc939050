//! Finding the point where some residuals are zero, or where the sum of their squares is least.

mod marquardt;
mod root;

use burin_eval_core::{Interrupt, Result, bail};

use crate::vector::norm;
use crate::{EVALUATIONS_EACH, Ledger, Outcome, Settings, Step};

/// The function to bring to zero. It has as many residuals at every point, and they are NaN outside its domain.
pub trait Residuals {
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>>;

    /// The gradient of each residual in turn, or UNSUPPORTED.
    fn jacobian(&mut self, point: &[f64]) -> Result<Vec<f64>>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Brent,
    LevenbergMarquardt,
}

/// A `bracket` is two points where the one residual has opposite signs.
pub fn run(
    f: &mut dyn Residuals,
    start: Vec<f64>,
    method: Option<Method>,
    bracket: Option<[f64; 2]>,
    settings: Settings,
    interrupt: &Interrupt,
) -> Result<Outcome> {
    if bracket.is_some() && (method == Some(Method::LevenbergMarquardt) || start.len() != 1) {
        bail!(Domain, "a bracket is only for Brent's method, which solves for one variable");
    }
    let start = bracket.map_or(start, |[first, _]| vec![first]);
    let mut ledger = Ledger::new(&start, settings.evaluations.unwrap_or(EVALUATIONS_EACH * (start.len() + 1)));
    let first = f.residuals(&start)?;
    ledger.enter(&start, norm(&first));
    let mut search = Search { f, ledger, settings, interrupt, has_derivative: true };
    let ending = match (method.or(bracket.map(|_| Method::Brent)), &start[..], &first[..]) {
        (None | Some(Method::Brent), &[at], &[residual]) => search.root((at, residual), bracket.map(|[_, end]| end)),
        (Some(Method::Brent), ..) => {
            bail!(Domain, "Brent's method solves one equation in one variable, not {} in {}", first.len(), start.len())
        }
        _ => search.marquardt(start, first),
    };
    search.ledger.close(ending)
}

/// Each method gives whether its test passed, and leaves the best point in the ledger.
struct Search<'a> {
    f: &'a mut dyn Residuals,
    ledger: Ledger,
    settings: Settings,
    interrupt: &'a Interrupt,
    /// False once the function has refused to give a Jacobian.
    has_derivative: bool,
}

impl Search<'_> {
    fn residuals(&mut self, point: &[f64]) -> Step<Vec<f64>> {
        self.ledger.check()?;
        let residuals = self.f.residuals(point)?;
        self.ledger.enter(point, norm(&residuals));
        Ok(residuals)
    }
}
