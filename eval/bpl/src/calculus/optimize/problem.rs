//! The operand of `⇄`, as the searches see it: a function on slices of floats.
//!
//! A search may step outside the function's domain, where a root or a logarithm turns complex. Once the function has
//! given real numbers at the start, a complex result counts as NaN, from which the search steps back.

use burin_array::{Array, Kind, Layout, Type, Value, limits};
use burin_eval_core::{ErrorKind, Result, bail};
use burin_optimize::linear::Affine;
use burin_optimize::minimize::Objective;
use burin_optimize::solve::Residuals;
use burin_primitives::scalar::{self, Conversion};

use crate::Interpreter;
use crate::calculus::Recording;
use crate::calculus::sweep::{Direction, reals};

pub struct Problem<'a> {
    interpreter: &'a mut Interpreter,
    f: &'a Value,
    start: &'a Value,
    /// The floats that the function is given.
    working: Type,
    /// Whether the function takes several points along a last axis.
    pub batches: bool,
    pub preconditioner: Option<Value>,
    /// How many numbers the function gave for the first point.
    results: Option<usize>,
    /// The steps of an affine function, which are the same at every point.
    steps: Option<Recording>,
}

impl<'a> Problem<'a> {
    pub fn new(interpreter: &'a mut Interpreter, f: &'a Value, start: &'a Value, working: Type) -> Self {
        Self { interpreter, f, start, working, batches: false, preconditioner: None, results: None, steps: None }
    }

    /// A point with the start's shape and keys.
    pub fn shaped(&self, point: &[f64], of: Type) -> Result<Value> {
        if self.start.is_atom() {
            return Ok(Value::float(point[0], of));
        }
        self.floats(self.start.layout().clone(), limits::collect(point.iter().copied())?, of.kind)
    }

    fn floats(&self, layout: Layout, items: Vec<f64>, kind: Kind) -> Result<Value> {
        let floats = Array::new(layout, items).into();
        if kind == Kind::F64 { Ok(floats) } else { scalar::convert(&self.interpreter.cx, Conversion::To(kind), floats) }
    }

    fn call(&mut self, f: &Value, point: &[f64]) -> Result<Value> {
        let result = self.interpreter.call(f, None, self.shaped(point, self.working)?)?;
        self.plain(&result)
    }

    fn record(&mut self, point: &[f64]) -> Result<Recording> {
        let recording = self.interpreter.record(self.f, None, self.shaped(point, self.working)?)?;
        self.plain(&recording.result)?;
        Ok(recording)
    }

    fn plain(&self, result: &Value) -> Result<Value> {
        if self.interpreter.is_differentiated([result]) {
            bail!(Unsupported, "∂ can't differentiate ⇄");
        }
        Ok(result.plain().clone())
    }

    /// The numbers that the function gave.
    fn read(&self, result: &Value) -> Result<Vec<f64>> {
        if self.results.is_some() && result.kind().is_complex() {
            return Ok(reals(result)?.into_owned());
        }
        numbers(result, "the result of the operand of ⇄")
    }

    fn read_one(&mut self, result: &Value) -> Result<f64> {
        if !result.is_atom() {
            let error = result.unsuitable("the result of a function to minimize", "one real number");
            return Err(error.with_hint("to bring several residuals to zero, give the option \"solve\":$t"));
        }
        let value = self.read(result)?[0];
        self.results = Some(1);
        Ok(value)
    }

    fn read_residuals(&mut self, result: &Value) -> Result<Vec<f64>> {
        let residuals = self.read(result)?;
        let first = *self.results.get_or_insert(residuals.len());
        if residuals.len() != first {
            bail!(Length, "the operand of ⇄ gave {first} residuals at one point, and {} at another", residuals.len());
        }
        Ok(residuals)
    }

    fn jacobian_of(&mut self, recording: &Recording) -> Result<Vec<f64>> {
        Ok(reals(&self.interpreter.jacobian(recording)?)?.into_owned())
    }
}

impl Objective for Problem<'_> {
    fn value(&mut self, point: &[f64]) -> Result<f64> {
        let result = self.call(self.f, point)?;
        self.read_one(&result)
    }

    fn values(&mut self, points: &[Vec<f64>]) -> Result<Vec<f64>> {
        if !self.batches {
            return points.iter().map(|point| self.value(point)).collect();
        }
        let layout = self.start.layout().then(&Layout::vector(points.len()));
        limits::check_layout(&layout)?;
        let items = limits::collect((0..layout.count()).map(|at| points[at % points.len()][at / points.len()]))?;
        let result = self.interpreter.call(self.f, None, self.floats(layout, items, self.working.kind)?)?;
        if result.shape() != [points.len()] {
            bail!(
                Length,
                "a batch of {} points needs a vector of as many values, not {}",
                points.len(),
                result.describe()
            );
        }
        let values = self.read(&self.plain(&result)?)?;
        self.results = Some(1);
        Ok(values)
    }

    fn value_and_gradient(&mut self, point: &[f64]) -> Result<(f64, Vec<f64>)> {
        match self.record(point) {
            Ok(recording) => Ok((self.read_one(recording.result.plain())?, self.jacobian_of(&recording)?)),
            Err(error)
                if error.kind == ErrorKind::Unsupported && self.results.is_some() && self.value(point)?.is_nan() =>
            {
                Ok((f64::NAN, vec![f64::NAN; point.len()]))
            }
            Err(error) => Err(error),
        }
    }
}

impl Residuals for Problem<'_> {
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>> {
        let result = self.call(self.f, point)?;
        self.read_residuals(&result)
    }

    fn jacobian(&mut self, point: &[f64]) -> Result<Vec<f64>> {
        let recording = self.record(point)?;
        self.read_residuals(recording.result.plain())?;
        self.jacobian_of(&recording)
    }
}

impl Affine for Problem<'_> {
    fn residuals(&mut self, point: &[f64]) -> Result<Vec<f64>> {
        Residuals::residuals(self, point)
    }

    fn transposed(&mut self, weights: &[f64]) -> Result<Vec<f64>> {
        let steps = self.steps.take().map_or_else(|| self.record(&vec![0.0; self.start.size()]), Ok)?;
        let Recording { tape, inputs, outputs, .. } = self.steps.insert(steps);
        let sums = self.interpreter.sweep(tape, outputs, weights, Direction::Backward)?;
        Ok(reals(&sums.read(inputs, Layout::vector(inputs.len()))?)?.into_owned())
    }

    fn precondition(&mut self, vector: &[f64]) -> Result<Vec<f64>> {
        let Some(preconditioner) = self.preconditioner.clone() else { return Ok(vector.to_vec()) };
        let result = self.call(&preconditioner, vector)?;
        if result.size() != vector.len() {
            bail!(Length, "the preconditioner must give {} numbers, not {}", vector.len(), result.describe());
        }
        numbers(&result, "the result of the preconditioner")
    }
}

/// The items of a simple array of real numbers, or the one number.
pub fn numbers(value: &Value, what: &str) -> Result<Vec<f64>> {
    if !value.kind().is_float()
        && let Some(other) = value.items().find(|item| item.as_real().is_none())
    {
        return Err(other.unsuitable(what, "real numbers"));
    }
    Ok(reals(value)?.into_owned())
}
