//! Searching for the point where a function is least, or where its residuals are zero.
//!
//! There are three tasks: [`minimize`], [`solve`] and, for an affine function, [`linear`]. Each sees its function only
//! as a trait on slices of floats. An error from that function ends the search, which is also how one is interrupted.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod linear;
pub mod minimize;
pub mod solve;
mod vector;

use burin_eval_core::{Error, Result, bail};

/// When a search stops.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The machine epsilon of the floats that the function works in.
    pub epsilon: f64,
    /// The relative change that is too small to go on for.
    pub tolerance: f64,
    /// The most evaluations. Without it, the task chooses from the size of the problem.
    pub evaluations: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The best point that was evaluated.
    pub point: Vec<f64>,
    /// The function's value there, or the norm of its residuals.
    pub value: f64,
    pub evaluations: usize,
    pub converged: bool,
}

/// The evaluations that a search may make for each variable, unless its settings say.
const EVALUATIONS_EACH: usize = 1000;

/// The most numbers in a simplex, a population, a set of directions or a Jacobian.
const MAX_TABLE: usize = 1 << 26;

/// Why a method ended before its own test did.
enum Stop {
    /// The evaluations ran out.
    Spent,
    Failed(Error),
}

type Step<T> = Result<T, Stop>;

/// Counts a search's evaluations, and keeps the best of them.
struct Ledger {
    best: Outcome,
    limit: usize,
}

impl Ledger {
    fn new(start: &[f64], limit: usize) -> Self {
        Self { best: Outcome { point: start.to_vec(), value: f64::NAN, evaluations: 0, converged: false }, limit }
    }

    fn left(&self) -> usize {
        self.limit.saturating_sub(self.best.evaluations)
    }

    fn check(&self) -> Step<()> {
        if self.left() == 0 { Err(Stop::Spent) } else { Ok(()) }
    }

    /// Enters an evaluation, and gives its value as methods compare it: NaN is greater than every number.
    fn enter(&mut self, point: &[f64], value: f64) -> f64 {
        self.best.evaluations += 1;
        if value < self.best.value || (self.best.value.is_nan() && !value.is_nan()) {
            self.best.point.copy_from_slice(point);
            self.best.value = value;
        }
        if value.is_nan() { f64::INFINITY } else { value }
    }

    /// `ending` says whether the method's test passed.
    fn close(self, ending: Step<bool>) -> Result<Outcome> {
        match ending {
            Ok(passed) => Ok(Outcome { converged: passed && self.best.value.is_finite(), ..self.best }),
            Err(Stop::Spent) => Ok(self.best),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

impl Settings {
    /// Whether going from one value to another is too small a change to go on for.
    fn is_settled(&self, before: f64, after: f64) -> bool {
        before == after || (before - after).abs() <= self.tolerance * after.abs()
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn check_table(what: &str, rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) > MAX_TABLE {
        bail!(Limit, "{what} would hold {rows} by {columns} numbers: the limit is {MAX_TABLE}");
    }
    Ok(())
}

/// How far to look first from a coordinate, when nothing is known of the function.
fn first_step(from: f64) -> f64 {
    0.1 * from.abs().max(1.0)
}
