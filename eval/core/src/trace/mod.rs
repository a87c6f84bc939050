//! What a run did, step by step, as plain data in no one language's terms.
//!
//! An evaluator tells a [`Recorder`] when each step starts and ends. The [`Trace`] that results can cross a pipe, and
//! [`Trace::report`] writes it for a terminal.

mod recorder;
mod report;

use std::ops::Range;

pub use recorder::{FOR_READING, Recorder, Sources};
use serde::{Deserialize, Serialize};

/// The most items of one value that a step keeps.
pub const MAX_ITEMS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The texts that steps point into. The first is the one that was traced.
    pub sources: Vec<Text>,
    /// In the order that they started, so each comes before the steps inside it.
    pub steps: Vec<Step>,
    /// How many steps the run took, counting those that were left out.
    pub total: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// How many steps started before it, kept or not.
    pub number: u64,
    /// How many steps it is inside.
    pub depth: usize,
    pub kind: Kind,
    pub place: Option<Place>,
    /// The source of the statement, or of the function that is called.
    pub code: String,
    /// What it is called, in words: `tally`. It may be empty.
    pub name: String,
    /// A call's arguments, left first.
    pub inputs: Vec<Shown>,
    /// The result, or the variables that a statement changed.
    pub outputs: Vec<Shown>,
    /// Why it failed, if it did.
    pub error: Option<String>,
    /// For each item of the first output, the items that it came from. Empty if that isn't known.
    pub origins: Vec<Vec<Origin>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Statement,
    Call,
}

/// Where a step is written, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// A position in [`Trace::sources`].
    pub source: usize,
    /// The function that is called, or the statement.
    pub range: Range<usize>,
    /// The call with its arguments.
    pub extent: Range<usize>,
}

/// A value, cut down to what a person can look at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// The variable that holds it, or an argument's name. A result has none.
    pub label: String,
    /// As it displays, which may take several lines.
    pub text: String,
    pub shape: Vec<usize>,
    /// The texts of its first [`MAX_ITEMS`] items, in row-major order.
    pub items: Vec<String>,
}

/// An item of one of a step's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub input: usize,
    pub item: usize,
}

impl Trace {
    pub fn left_out(&self) -> u64 {
        self.total - self.steps.len() as u64
    }

    /// How many steps are missing just before this position in `steps`, which may be the end.
    pub fn left_out_before(&self, at: usize) -> u64 {
        let expected = at.checked_sub(1).map_or(0, |previous| self.steps[previous].number + 1);
        self.steps.get(at).map_or(self.total, |step| step.number) - expected
    }
}

impl Step {
    /// A step with nothing else known. The recorder gives it its number and depth.
    pub fn new(kind: Kind, code: impl Into<String>, name: impl Into<String>) -> Self {
        let (code, name, (inputs, outputs, origins)) = (code.into(), name.into(), Default::default());
        Self { number: 0, depth: 0, kind, place: None, code, name, inputs, outputs, error: None, origins }
    }

    /// About how much memory it takes.
    fn bytes(&self) -> usize {
        let text = |text: &String| size_of::<String>() + text.len();
        let value = |it: &Shown| size_of::<Shown>() + it.text.len() + it.items.iter().map(text).sum::<usize>();
        let origins = self.origins.iter().map(|it| size_of::<Vec<Origin>>() + size_of_val(&it[..]));
        let texts = [&self.code, &self.name].into_iter().chain(&self.error).map(text);
        size_of::<Self>()
            + texts.chain(self.inputs.iter().chain(&self.outputs).map(value)).chain(origins).sum::<usize>()
    }
}
