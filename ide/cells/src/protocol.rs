//! What a notebook and its engine say to each other. Between processes, each message is one line of JSON.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use burin_eval_core::trace::Trace;
use burin_eval_core::{CELL_NAME, Error, Listing, Reads, Site, Summary};
use serde::{Deserialize, Serialize};

use crate::view::{Page, ValueId, View};

/// Names an entry of the session's state that the engine keeps.
pub type Handle = u64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// No other is sent until this one has finished.
    Run(Run),
    Interrupt,
    /// A line for the running cell, or the end of its input.
    Input(Option<String>),
    Ask(Question),
    Forget {
        entries: Vec<Handle>,
        values: Vec<ValueId>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Run {
    pub text: String,
    /// The entries that the cells above left.
    pub state: Vec<Handle>,
    pub seed: u64,
    pub path: Option<PathBuf>,
    /// Whether to record its steps. What it writes is then dropped.
    pub traces: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Question {
    /// The page that starts at this row and column.
    Page(View, usize, usize),
    Chart(View),
    Csv(View),
    Html(ValueId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Output(Output),
    /// The running cell waits for [`Request::Input`].
    Asking,
    /// The steps of the run that is about to finish.
    Traced(Trace),
    Finished(Finished),
    Answer(Question, Result<Answer, String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    Page(Page),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Output {
    /// What the cell printed. Each whole line has its ending.
    Printed(String),
    Warning(String),
    /// A statement's value.
    Value(Shown),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// As a terminal would display it.
    pub text: String,
    /// Richer forms, each with its MIME type. Binary content is in Base64.
    pub rich: Vec<(String, Arc<str>)>,
    /// If it has a grid, what the engine calls it, and its first page.
    pub grid: Option<(ValueId, Page)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub failure: Option<Failure>,
    pub reads: Reads,
    pub writes: Vec<Write>,
    pub used_outside: bool,
}

/// All that is known of an entry outside the engine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Write {
    pub key: String,
    pub handle: Handle,
    pub bytes: usize,
    pub digest: Option<u64>,
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// As a terminal would show it: the message, the line with carets under it, any hint, and the calls.
    pub report: String,
    /// Whether it was stopped from outside, and so might have succeeded.
    pub was_stopped: bool,
    /// The innermost and the outermost places in cells, each as the cell's text and a range of it.
    pub(crate) sites: Vec<(Arc<str>, Range<usize>)>,
}

impl Failure {
    pub(crate) fn stopped(report: String) -> Self {
        Self { report, was_stopped: true, sites: Vec::new() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let mut in_cells = error.sites.iter().filter(|site| site.source.name == CELL_NAME);
        let ends = [in_cells.next(), in_cells.next_back()].into_iter().flatten();
        let sites = ends.map(|Site { source, range }| (source.text.clone(), range.clone())).collect();
        Self { report: error.report(), was_stopped: error.kind.is_cancellation(), sites }
    }
}

impl Shown {
    /// The content that it has for a MIME type.
    pub fn form(&self, mime: &str) -> Option<&Arc<str>> {
        self.rich.iter().find(|(it, _)| it == mime).map(|(_, content)| content)
    }

    /// Whether its grid is the best first look at it.
    pub fn prefers_grid(&self) -> bool {
        let suits =
            |page: &Page| Self::suits_grid(&page.summary, &self.text) || page.items.iter().flatten().any(|it| it.opens);
        self.rich.is_empty() && self.grid.as_ref().is_some_and(|(_, page)| suits(page))
    }

    /// Whether a grid shows a value better than its text does. A short, plain vector reads better as one line.
    pub fn suits_grid(Summary { axes, .. }: &Summary, text: &str) -> bool {
        const LONGEST_LINE: usize = 80;
        axes.len() > 1 || axes[0].has_keys || axes[0].len.max(text.chars().count()) > LONGEST_LINE
    }
}
