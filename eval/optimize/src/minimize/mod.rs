//! Finding the point where a function is least.

mod evolution;
mod lbfgs;
mod line;
mod powell;
mod simplex;

use burin_eval_core::{ErrorKind, Result, bail, error};

use self::line::Line;
use crate::{EVALUATIONS_EACH, Ledger, Outcome, Settings, Step, Stop, first_step};

/// The function to minimize. NaN marks a point outside its domain.
pub trait Objective {
    fn value(&mut self, point: &[f64]) -> Result<f64>;

    /// The value at each of some points that a method needs together.
    fn values(&mut self, points: &[Vec<f64>]) -> Result<Vec<f64>>;

    /// The value and the gradient, or UNSUPPORTED.
    fn value_and_gradient(&mut self, point: &[f64]) -> Result<(f64, Vec<f64>)>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Brent,
    Lbfgs,
    Powell,
    NelderMead,
    DifferentialEvolution,
}

/// How to search.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Without one, the size of the start, the bounds and the gradient decide.
    pub method: Option<Method>,
    /// The least and the greatest value of each variable.
    pub bounds: Option<Vec<(f64, f64)>>,
    /// The size of differential evolution's population.
    pub population: Option<usize>,
    pub seed: u64,
}

pub fn run(f: &mut dyn Objective, mut start: Vec<f64>, plan: Plan, settings: Settings) -> Result<Outcome> {
    let (count, is_bounded) = (start.len(), plan.bounds.is_some());
    let bounds = plan.bounds.unwrap_or_else(|| vec![(f64::NEG_INFINITY, f64::INFINITY); count]);
    if bounds.iter().any(|(lower, upper)| lower > upper || lower.is_nan() || upper.is_nan()) {
        bail!(Domain, "each lower bound must be at most its upper bound");
    }
    let population = plan.population.unwrap_or((15 * count).max(5));
    let members = if plan.method == Some(Method::DifferentialEvolution) { population } else { 0 };
    let limit = settings.evaluations.unwrap_or(members.saturating_add(count + 1).saturating_mul(EVALUATIONS_EACH));
    confine(&mut start, &bounds);
    let mut search = Search { f, ledger: Ledger::new(&start, limit), bounds, settings, is_batched: false };
    let ending = match (plan.method, count) {
        (_, 0) => search.value(&mut start).map(|_| true),
        (None | Some(Method::Brent), 1) => search.brent(start[0]),
        (Some(Method::Brent), _) => bail!(Domain, "Brent's method searches along one variable, not {count}"),
        (Some(Method::Lbfgs), _) if is_bounded => bail!(Domain, "L-BFGS takes no bounds"),
        (None, _) if is_bounded => search.powell(start),
        (None | Some(Method::Lbfgs), _) => search.follow_gradient(start, plan.method.is_some()),
        (Some(Method::Powell), _) => search.powell(start),
        (Some(Method::NelderMead), _) => search.nelder_mead(start),
        (Some(Method::DifferentialEvolution), _) => search.evolve(start, population, plan.seed),
    };
    search.ledger.close(ending)
}

/// Each method gives whether its test passed, and leaves the best point in the ledger.
struct Search<'a> {
    f: &'a mut dyn Objective,
    ledger: Ledger,
    bounds: Vec<(f64, f64)>,
    settings: Settings,
    /// Whether even one point goes to the function as a batch, since it has had nothing else.
    is_batched: bool,
}

impl Search<'_> {
    fn brent(&mut self, start: f64) -> Step<bool> {
        let (from, step) = ((start, self.value(&mut [start])?), first_step(start));
        let Settings { tolerance, epsilon, .. } = self.settings;
        let line = Line { limits: self.bounds[0], step, relative: tolerance.max(epsilon), absolute: epsilon * step };
        Ok(line.minimize(from, &mut |at| self.value(&mut [at]))?.is_some())
    }

    /// L-BFGS. If there is no gradient at the start, Nelder–Mead stands in for it, unless it was asked for.
    fn follow_gradient(&mut self, start: Vec<f64>, is_chosen: bool) -> Step<bool> {
        match self.value_and_gradient(&start) {
            Err(Stop::Failed(error)) if error.kind == ErrorKind::Unsupported => match is_chosen {
                true => Err(error!(Domain, "L-BFGS needs a gradient, but {}", error.message).into()),
                false => self.nelder_mead(start),
            },
            first => self.lbfgs(start, first?),
        }
    }

    /// Moves a point inside the bounds, and evaluates it.
    fn value(&mut self, point: &mut [f64]) -> Step<f64> {
        self.ledger.check()?;
        confine(point, &self.bounds);
        let value = if self.is_batched { self.f.values(&[point.to_vec()])?[0] } else { self.f.value(point)? };
        Ok(self.ledger.enter(point, value))
    }

    fn values(&mut self, points: &mut [Vec<f64>]) -> Step<Vec<f64>> {
        self.ledger.check()?;
        points.iter_mut().for_each(|point| confine(point, &self.bounds));
        let values = self.f.values(&points[..points.len().min(self.ledger.left())])?;
        let values: Vec<_> = points.iter().zip(values).map(|(point, value)| self.ledger.enter(point, value)).collect();
        if values.len() < points.len() { Err(Stop::Spent) } else { Ok(values) }
    }

    fn value_and_gradient(&mut self, point: &[f64]) -> Step<(f64, Vec<f64>)> {
        self.ledger.check()?;
        let (value, gradient) = self.f.value_and_gradient(point)?;
        Ok((self.ledger.enter(point, value), gradient))
    }
}

fn confine(point: &mut [f64], bounds: &[(f64, f64)]) {
    point.iter_mut().zip(bounds).for_each(|(at, &(lower, upper))| *at = at.clamp(lower, upper));
}
