//! `∂`: exact differentiation on tracked values.
//!
//! Each number in the argument gets an entry on a [`tape`]. Functions that only move numbers about move their entries
//! too, and record nothing. Arithmetic makes new entries, and records how they depend on older ones, by [`rules`].
//! Sweeping that record backwards gives a row of the Jacobian, and sweeping it forwards a column.

mod rules;
pub mod tape;

use burin_array::{Kind, Type, Value, limits};
use burin_eval_core::{Result, bail};
use burin_primitives::scalar::Conversion;

use self::tape::{Direction, Tape, entries};
use crate::Interpreter;
use crate::track::positions::Positions;
use crate::track::{self, Tracker};

impl Interpreter {
    /// `x f∂ y`.
    pub(crate) fn derivative(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        Ok(self.value_and_derivative(f, x, y)?.1)
    }

    pub(crate) fn value_and_derivative(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<(Value, Value)> {
        check_real(y.plain(), "the argument of ∂")?;
        let y = self.convert(Conversion::Real, y)?;
        let (positions, shadow) = Positions::of(&self.cx, y.plain())?;
        let (inputs, levels) = (positions.count(), self.levels.len());
        let tracked = self.levels.start(Tracker::Slopes(Tape::new(inputs)), y.clone(), shadow.clone());
        let result = self.call(f, x, tracked).inspect_err(|_| self.levels.truncate(levels))?;
        let Some((Tracker::Slopes(tape), result, outputs)) = self.levels.stop(result) else {
            unreachable!("trackers stop in the reverse of the order that they start in")
        };
        check_real(result.plain(), "the result of a function under ∂")?;
        if result.nesting() > 1 {
            bail!(Domain, "the result of a function under ∂ must be a simple array, not a nested one");
        }
        let outputs = outputs.map_or_else(|| Ok(vec![0; result.size()]), |shadow| entries(&shadow))?;
        let width = if result.kind().is_float() { result.kind() } else { Kind::Bool };
        let mut rows = limits::allocate(outputs.len().max(1))?;
        if outputs.len() <= y.size() || y.nesting() > 1 {
            for &output in outputs.iter().chain(outputs.is_empty().then_some(&0)) {
                let sums = self.sweep(&tape, output, Direction::Backward)?;
                rows.push(shaped_like(y.plain(), &shadow, width, &|entry| sums.get(entry))?);
            }
        } else {
            let (starts, mut columns) = (entries(&shadow)?, Vec::new());
            for &input in &starts {
                let sums = self.sweep(&tape, input, Direction::Forward)?;
                columns.push(limits::collect(outputs.iter().map(|&output| sums.get(output)))?);
            }
            for (row, _) in outputs.iter().enumerate() {
                let slope = |entry: u32| columns[(entry - starts[0]) as usize][row].clone();
                rows.push(shaped_like(y.plain(), &shadow, width, &slope)?);
            }
        }
        let jacobian = if result.is_atom() { rows.swap_remove(0) } else { track::assemble(result.layout(), rows)? };
        Ok((result, jacobian))
    }

    /// Whether a running `∂` depends on any of these values.
    pub(crate) fn is_differentiated<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> bool {
        values.into_iter().any(|mut value| {
            while let Value::Tracked(tracked) = value {
                if matches!(self.levels.get(tracked.level), Some(Tracker::Slopes(_))) {
                    return true;
                }
                value = &tracked.value;
            }
            false
        })
    }

    /// The result of a function that has no rule. That is fine for counts and text, but floats may vary.
    pub(crate) fn constant_result<'a>(
        &self,
        what: &str,
        arguments: impl IntoIterator<Item = &'a Value>,
        result: Value,
    ) -> Result<Value> {
        if self.is_differentiated(arguments) && holds(result.plain(), &|kind| kind.is_float() || kind.is_complex()) {
            bail!(Unsupported, "∂ can't differentiate {what}");
        }
        Ok(result)
    }

    /// A value that changes just as `like` does, such as the same numbers at another width.
    pub(crate) fn keep_slopes(&self, value: Value, like: &Value) -> Value {
        let Value::Tracked(tracked) = like else { return value };
        let value = self.keep_slopes(value, &tracked.value);
        match self.levels.get(tracked.level) {
            Some(Tracker::Slopes(_)) => track::wrap(tracked.level, value, tracked.shadow.clone()),
            _ => value,
        }
    }
}

fn check_real(value: &Value, what: &str) -> Result<()> {
    if holds(value, &|kind| !kind.is_number()) {
        return Err(value.unsuitable(what, "numbers"));
    }
    if holds(value, &Kind::is_complex) {
        bail!(Unsupported, "∂ can't differentiate complex numbers");
    }
    Ok(())
}

/// Whether any atom, at any depth, has a kind that passes a test.
fn holds(value: &Value, test: &dyn Fn(Kind) -> bool) -> bool {
    match value {
        Value::Array(array) if array.kind() == Kind::Mixed => array.items().any(|item| holds(&item, test)),
        other => test(other.kind()),
    }
}

/// A value with the structure of `like`, which has for each number the slope for its entry, at least as wide as `width`.
fn shaped_like(like: &Value, shadow: &Value, width: Kind, slope: &dyn Fn(u32) -> Value) -> Result<Value> {
    if like.is_atom() {
        let of = Type::strong(like.kind().max(width));
        return Ok(at_width(slope(shadow.as_whole().unwrap_or(0) as u32), of));
    }
    if like.size() == 0 {
        return Ok(like.clone());
    }
    let items = like.items().zip(shadow.items()).map(|(like, shadow)| shaped_like(&like, &shadow, width, slope));
    track::place(like.layout(), limits::try_collect(items)?)
}

fn at_width(number: Value, of: Type) -> Value {
    match &number {
        Value::Tracked(tracked) => {
            track::wrap(tracked.level, at_width(tracked.value.clone(), of), tracked.shadow.clone())
        }
        plain => Value::float(plain.as_real().unwrap_or(f64::NAN), of),
    }
}
