//! What a cell did when it last ran, and from that, whether it would do the same now.
//!
//! Each entry that a cell writes gets a *version*: a hash of the cell's text and of the versions that it read. A cell
//! is up to date if the cells above it leave the versions that it read.

use std::sync::Arc;
use std::time::{Duration, Instant};

use burin_eval_core::{Listing, Reads, digest};
use rustc_hash::FxHashMap;

use crate::protocol::{Failure, Finished, Handle, Output};
use crate::view::ValueId;
use crate::{Cell, CellId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Prose or a blank cell, or code that has never run.
    NotRun,
    Queued,
    Running(Instant),
    /// It is running, and waits for a line of input.
    Asking,
    /// It shows what running the file from the top would show.
    Fresh,
    /// It is fresh, and what it shows is an error.
    Failed,
    Stale(Why),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Edited,
    Stopped,
    FailedAbove,
    /// Something that it read has changed.
    InputChanged,
    /// Nothing that it read has changed yet, but a cell above has to run first, and may change it or fail.
    WaitsAbove,
}

impl Why {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Edited => "Edited since it ran",
            Self::Stopped => "Stopped before it finished",
            Self::FailedAbove => "A cell above failed, so the file wouldn't get this far",
            Self::InputChanged => "Something that it uses has changed",
            Self::WaitsAbove => "A cell above must run before this can be trusted",
        }
    }
}

pub struct Record {
    pub text: Arc<str>,
    pub outputs: Vec<Output>,
    pub failure: Option<Failure>,
    pub took: Duration,
    pub used_outside: bool,
    pub writes: Vec<Kept>,
    reads: Reads,
    /// A hash of the versions that it read.
    inputs: u64,
}

pub struct Kept {
    pub key: String,
    /// Absent once the engine has dropped the entry.
    pub handle: Option<Handle>,
    pub bytes: usize,
    pub listing: Option<Listing>,
    version: u64,
}

/// The entries that some cells leave, each with the cell that wrote it.
#[derive(Default)]
pub struct Visible<'a>(pub FxHashMap<&'a str, (CellId, &'a Kept)>);

/// The version of each key, as a cell found it.
pub struct Versions(FxHashMap<String, u64>);

impl Record {
    pub fn new(text: Arc<str>, outputs: Vec<Output>, took: Duration, found: &Versions, finished: Finished) -> Self {
        let Finished { failure, reads, writes, used_outside } = finished;
        let inputs = inputs(&reads, |key| found.0.get(key).copied(), found.0.iter().map(|(key, it)| (&**key, *it)));
        let is_repeatable = !used_outside && !failure.as_ref().is_some_and(|it| it.was_stopped);
        let origin = if is_repeatable { digest((&text, inputs)) } else { fastrand::u64(..) };
        let writes = writes.into_iter().map(|write| Kept {
            key: write.key,
            handle: Some(write.handle),
            bytes: write.bytes,
            listing: write.listing,
            version: write.digest.unwrap_or(origin),
        });
        Self { text, outputs, failure, took, used_outside, writes: writes.collect(), reads, inputs }
    }

    /// Why running the cell now might go differently, whatever becomes of the cells above.
    pub fn change(&self, cell: &Cell, above: &Visible) -> Option<Why> {
        let all = above.0.iter().map(|(key, (_, kept))| (*key, kept.version));
        if self.text != cell.text {
            Some(Why::Edited)
        } else if self.failure.as_ref().is_some_and(|it| it.was_stopped) {
            Some(Why::Stopped)
        } else {
            let now = inputs(&self.reads, |key| above.0.get(key).map(|(_, kept)| kept.version), all);
            (now != self.inputs).then_some(Why::InputChanged)
        }
    }

    /// The displayed values that the engine keeps for it.
    pub fn values(&self) -> impl Iterator<Item = ValueId> {
        self.outputs.iter().filter_map(|output| match output {
            Output::Value(shown) => shown.grid.as_ref().map(|(id, _)| *id),
            _ => None,
        })
    }
}

impl<'a> Visible<'a> {
    pub fn add(&mut self, cell: CellId, record: &'a Record) {
        self.0.extend(record.writes.iter().map(|kept| (&*kept.key, (cell, kept))));
    }

    pub fn versions(&self) -> Versions {
        Versions(self.0.iter().map(|(key, (_, kept))| (key.to_string(), kept.version)).collect())
    }
}

/// Hashes what was read of a state, in any order.
fn inputs<'a>(reads: &Reads, version: impl Fn(&str) -> Option<u64>, all: impl Iterator<Item = (&'a str, u64)>) -> u64 {
    match reads {
        Reads::Keys(keys) => keys.iter().map(|key| digest((key, version(key)))).fold(0, u64::wrapping_add),
        Reads::Everything => all.map(digest).fold(0, u64::wrapping_add),
    }
}
