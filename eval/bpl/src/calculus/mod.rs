//! `∂`, which is exact differentiation on tracked values, and `⇄`, which is built on it.
//!
//! Each number in the argument gets an entry on a [`tape`]. Functions that only move numbers about move their entries
//! too, and record nothing. Arithmetic makes new entries, and records how they depend on older ones, by [`rules`].
//! A [`sweep`] backwards over that record gives a row of the Jacobian, and one forwards gives a column.

mod folds;
mod optimize;
mod rules;
mod sweep;
mod table;
pub mod tape;

use burin_array::{Kind, Layout, Type, Value, limits};
use burin_eval_core::{Result, bail};
use burin_primitives::scalar::Conversion;

use self::sweep::{Direction, Sums};
pub use self::table::Rules;
use self::tape::{Entries, Tape};
use crate::Interpreter;
use crate::track::positions::{Positions, WHOLE};
use crate::track::{self, Tracker};

/// One run of a function, with the linear steps from its argument to its result.
struct Recording {
    argument: Value,
    /// The entry of each number in the argument.
    shadow: Value,
    /// The entries that the argument takes up, at any depth. They come first on the tape.
    inputs: Entries,
    result: Value,
    outputs: Entries,
    tape: Tape,
}

impl Interpreter {
    /// `x f∂ y`.
    pub(crate) fn derivative(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let recording = self.record(f, x, y)?;
        let Recording { argument, shadow, inputs, result, .. } = &recording;
        let (jacobian, width) = (self.jacobian(&recording)?, result.type_of());
        if argument.nesting() <= 1 && argument.kind() != Kind::Mixed {
            let whole = match result.is_atom() && argument.is_atom() {
                true => track::item(&jacobian, 0, &self.cx.numerics),
                false => track::reshape(jacobian, &result.layout().then(argument.layout()))?,
            };
            return self.with_type(whole, argument.type_of(), width);
        }
        let mut rows = limits::allocate(result.size())?;
        for row in 0..result.size() {
            let start = (row * inputs.len()) as isize - inputs.get(0) as isize;
            rows.push(self.shaped_like(argument, shadow, width, &jacobian, start)?);
        }
        match rows.len() {
            _ if result.is_atom() => Ok(rows.swap_remove(0)),
            0 => track::assemble(result.layout(), vec![argument.plain().clone()]),
            _ => track::assemble(result.layout(), rows),
        }
    }

    fn record(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Recording> {
        check_real(y.plain(), "the argument of ∂")?;
        let argument = if y.kind().is_float() {
            self.keep_slopes(y.plain().clone(), &y)
        } else {
            self.convert(Conversion::Real, y)?
        };
        let (positions, shadow) = Positions::of(&self.cx, argument.plain())?;
        let (count, levels) = (positions.count(), self.levels.len());
        let first = if argument.is_atom() { WHOLE } else { WHOLE + 1 } as usize;
        let tracked = self.levels.start(Tracker::Slopes(Tape::new(count)), argument.clone(), shadow.clone());
        let result = self.call(f, x, tracked).inspect_err(|_| self.levels.truncate(levels))?;
        let Some((Tracker::Slopes(tape), result, outputs)) = self.levels.stop(result) else {
            unreachable!("trackers stop in the reverse of the order that they start in")
        };
        check_real(result.plain(), "the result of a function under ∂")?;
        if result.size() > 0 && result.kind() == Kind::Mixed && result.plain().items().any(|item| !item.is_atom()) {
            bail!(Domain, "the result of a function under ∂ must be a simple array, not a nested one");
        }
        let outputs = outputs.map_or(Ok(Entries::constants(result.size())), |shadow| Entries::of(&shadow))?;
        Ok(Recording { argument, shadow, inputs: Entries::Run(first..count), result, outputs, tape })
    }

    /// A matrix of 64-bit floats, with a row for each output and a column for each input. It takes a sweep for each
    /// row or for each column, whichever are fewer.
    fn jacobian(&mut self, Recording { inputs, outputs, tape, .. }: &Recording) -> Result<Value> {
        let by_rows = outputs.len() <= inputs.len();
        let (starts, ends) = if by_rows { (outputs, inputs) } else { (inputs, outputs) };
        let mut lines = Sums::with_room(starts.len().saturating_mul(ends.len()))?;
        for at in 0..starts.len() {
            let start = Entries::Run(starts.get(at)..starts.get(at) + 1);
            let direction = if by_rows { Direction::Backward } else { Direction::Forward };
            lines.append(&self.sweep(tape, &start, &[1.0], direction)?, ends)?;
        }
        let matrix = lines.into_value(Layout::plain(&[starts.len(), ends.len()]));
        if by_rows { Ok(matrix) } else { track::permute(&self.cx, matrix, &[1, 0]) }
    }

    /// A value with the structure of `like`, which has for each number the slope at `start` plus its entry.
    fn shaped_like(
        &mut self,
        like: &Value,
        shadow: &Value,
        width: Type,
        slopes: &Value,
        start: isize,
    ) -> Result<Value> {
        let like = like.plain();
        if like.kind() == Kind::Mixed && like.size() > 0 {
            let items = like.items().zip(shadow.items());
            let items = items.map(|(like, shadow)| self.shaped_like(&like, &shadow, width, slopes, start));
            return track::place(like.layout(), limits::try_collect(items)?);
        }
        if like.size() == 0 {
            return Ok(like.clone());
        }
        let first = shadow.item(0).natural("an entry")?.saturating_add_signed(start);
        let part = match like.is_atom() {
            true => track::item(slopes, first, &self.cx.numerics),
            false => track::rearrange_one(slopes.clone(), &|all| {
                Ok(all.into_array()?.slice(like.layout().clone(), first..first + like.size())?.into())
            })?,
        };
        self.with_type(part, like.type_of(), width)
    }

    /// Slopes at the width that the argument and the result would compute in together.
    fn with_type(&mut self, slopes: Value, argument: Type, result: Type) -> Result<Value> {
        let of = if result.kind.is_float() { argument.promote(result) } else { argument };
        match slopes.plain() {
            Value::Float(slope, _) => Ok(self.keep_slopes(Value::float(*slope, of), &slopes)),
            _ if of.kind == slopes.kind() => Ok(slopes),
            _ => self.convert(Conversion::To(of.kind), slopes),
        }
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

    /// Options are read as plain values, so a fill that varies would lose its slope without a word.
    pub(crate) fn check_fill(&self, options: &Value) -> Result<()> {
        if self.is_differentiated([options]) && options.plain().as_array().is_some_and(|it| it.field("fill").is_some())
        {
            bail!(Unsupported, "∂ can't differentiate with respect to a fill");
        }
        Ok(())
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
    fn search(value: &Value, test: &dyn Fn(Kind) -> bool, seen: &mut rustc_hash::FxHashSet<usize>) -> bool {
        match value {
            // Shared items are visited once, since they can make a small value stand for an enormous one.
            Value::Array(array) if array.kind() == Kind::Mixed => {
                seen.insert(array.address()) && array.items().any(|item| search(&item, test, seen))
            }
            other => test(other.kind()),
        }
    }
    search(value, test, &mut Default::default())
}
