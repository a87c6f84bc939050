//! A document with its outputs. A cell that isn't marked stale shows what running the file from the top would show.

mod questions;
mod queue;
mod record;

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use burin_eval_core::trace::Trace;
use burin_eval_core::{Listing, Reads};
use queue::{Active, Visit};
use record::{Record, Visible};
pub use record::{Status, Why};
use rustc_hash::FxHashMap;

use crate::protocol::{Event, Failure, Finished, Output, Request};
use crate::{CellId, Document};

/// How many bytes of overwritten values are kept, by default.
const BUDGET: usize = 1 << 30;

pub struct Notebook {
    document: Document,
    path: Option<PathBuf>,
    seed: u64,
    /// How many bytes of overwritten values the engine keeps. Others are computed again when a cell needs them.
    pub budget: usize,
    records: FxHashMap<CellId, Record>,
    statuses: FxHashMap<CellId, Status>,
    queue: VecDeque<Visit>,
    active: Option<Active>,
    /// A cell whose number was dragged while others were running.
    dragged: Option<CellId>,
    /// How many cells have finished since none was running.
    done: usize,
    reruns: bool,
    /// Whether reruns wait for the user to run something, as they do after Stop.
    is_paused: bool,
    wants_restart: bool,
    requests: Vec<Request>,
    answers: questions::Answers,
    traced: Option<Traced>,
}

/// What came of [`Notebook::trace`].
pub struct Traced {
    pub cell: CellId,
    /// It is good up to any failure.
    pub trace: Trace,
    pub failure: Option<Failure>,
}

impl Notebook {
    /// Nothing runs until it is asked to.
    pub fn new(document: Document, path: Option<&Path>) -> Self {
        let mut notebook = Self {
            document,
            path: None,
            seed: fastrand::u64(..) >> 1,
            budget: BUDGET,
            records: FxHashMap::default(),
            statuses: FxHashMap::default(),
            queue: VecDeque::new(),
            active: None,
            dragged: None,
            done: 0,
            reruns: false,
            is_paused: false,
            wants_restart: false,
            requests: Vec::new(),
            answers: FxHashMap::default(),
            traced: None,
        };
        notebook.set_path(path);
        notebook
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Changes the document in any way, such as putting back an earlier copy.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> T {
        let result = change(&mut self.document);
        self.advance();
        result
    }

    /// The absolute path of its file. Cells run in that file's folder.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn set_path(&mut self, path: Option<&Path>) {
        self.path = path.and_then(|path| std::path::absolute(path).ok());
    }

    /// Chooses what the random stream starts from, before anything has run. [`Self::restart`] draws a new one.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub fn status(&self, cell: CellId) -> Status {
        self.statuses.get(&cell).copied().unwrap_or(Status::NotRun)
    }

    /// What a cell has shown so far, or showed when it last ran.
    pub fn outputs(&self, cell: CellId) -> &[Output] {
        match self.streaming(cell) {
            Some(active) => &active.outputs,
            None => self.records.get(&cell).map_or(&[], |record| &record.outputs),
        }
    }

    pub fn failure(&self, cell: CellId) -> Option<&Failure> {
        self.records.get(&cell).filter(|_| self.streaming(cell).is_none())?.failure.as_ref()
    }

    /// Where a cell's failure happened, which may be in a function of another cell, and then the call in the cell
    /// itself.
    pub fn failure_sites(&self, cell: CellId) -> Vec<(CellId, Range<usize>)> {
        let through = self.document.position(cell).map_or(0, |at| at + 1);
        let sites = self.failure(cell).into_iter().flat_map(|failure| &failure.sites);
        let holder = |text| self.document.cells()[..through].iter().rfind(|it| it.has_code() && it.text == text);
        sites.filter_map(|(text, range)| Some((holder(text.clone())?.id, range.clone()))).collect()
    }

    /// How long a cell's last run took.
    pub fn took(&self, cell: CellId) -> Option<Duration> {
        self.records.get(&cell).map(|record| record.took)
    }

    /// Whether a cell used files, the network, the clock or input. It then never reruns by itself.
    pub fn used_outside(&self, cell: CellId) -> bool {
        self.records.get(&cell).is_some_and(|record| record.used_outside)
    }

    /// The names that the cells down to this one leave, in order, each with the cell that last wrote it.
    pub fn names(&self, through: CellId) -> Vec<(&Listing, CellId)> {
        let visible = self.visible(self.document.position(through).map_or(0, |at| at + 1));
        let mut names: Vec<_> =
            visible.0.values().filter_map(|(cell, it)| Some((it.listing.as_ref()?, *cell))).collect();
        names.sort();
        names
    }

    /// While cells are running, how many have finished, and how many there are likely to be.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let queued = self.statuses.values().filter(|status| **status == Status::Queued).count();
        self.active.as_ref().map(|_| (self.done, self.done + 1 + queued))
    }

    /// Gives the cell that is asking a line, or the end of its input.
    pub fn answer(&mut self, line: Option<&str>) {
        if let Some(active) = self.active.as_mut().filter(|active| active.is_asking) {
            active.is_asking = false;
            active.add(Output::Printed(format!("{}\n", line.unwrap_or_default())));
            self.requests.push(Request::Input(line.map(Into::into)));
            self.advance();
        }
    }

    /// Forgets every output and value, and asks for a new engine with a new seed.
    pub fn restart(&mut self) {
        let (budget, reruns) = (self.budget, self.reruns);
        *self = Self { budget, reruns, wants_restart: true, ..Self::new(self.document.clone(), self.path()) };
    }

    pub fn take_restart(&mut self) -> bool {
        std::mem::take(&mut self.wants_restart)
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Output(output) => return self.active.iter_mut().for_each(|active| active.add(output.clone())),
            Event::Answer(question, answer) => return self.learn(question, answer),
            Event::Asking => self.active.iter_mut().for_each(|active| active.is_asking = true),
            Event::Traced(trace) => return self.active.iter_mut().for_each(|active| active.trace = trace.clone()),
            Event::Finished(finished) => self.finish(finished),
        }
        self.advance();
    }

    /// The engine has gone, with all that it kept. Outputs stay, and a running cell shows why.
    pub fn lose_engine(&mut self, why: String) {
        let failure = Some(Failure::stopped(format!("{why} The next run starts another.")));
        self.finish(Finished { failure, reads: Reads::Keys(Vec::new()), writes: Vec::new(), used_outside: false });
        self.records.values_mut().flat_map(|record| &mut record.writes).for_each(|kept| kept.handle = None);
        self.answers.values_mut().for_each(|answer| _ = answer.get_or_insert_with(|| Err(why.clone())));
        self.requests.clear();
        self.stop();
    }

    /// The cell's run, if its outputs replace the old ones as they come.
    fn streaming(&self, cell: CellId) -> Option<&Active> {
        self.active.as_ref().filter(|it| it.visit.cell == cell && (it.visit.streams() || it.is_asking))
    }

    /// What the cells before a position leave.
    fn visible(&self, before: usize) -> Visible<'_> {
        let mut visible = Visible::default();
        for cell in &self.document.cells()[..before] {
            self.records.get(&cell.id).into_iter().for_each(|record| visible.add(cell.id, record));
        }
        visible
    }

    /// The status that each cell with code has by its record, in order.
    fn survey(&self) -> Vec<(CellId, Status)> {
        let (mut visible, mut has_failed, mut is_unsettled) = (Visible::default(), false, false);
        let cells = self.document.cells().iter().filter(|cell| cell.has_code());
        let status = cells.map(|cell| {
            let Some(record) = self.records.get(&cell.id) else {
                is_unsettled = true;
                return (cell.id, Status::NotRun);
            };
            let change = record.change(cell, &visible);
            let status = match change {
                Some(why @ (Why::Edited | Why::Stopped)) => Status::Stale(why),
                _ if has_failed => Status::Stale(Why::FailedAbove),
                Some(why) => Status::Stale(why),
                None if is_unsettled => Status::Stale(Why::WaitsAbove),
                None if record.failure.is_some() => Status::Failed,
                None => Status::Fresh,
            };
            has_failed |= change.is_none() && record.failure.is_some();
            is_unsettled |= change.is_some();
            visible.add(cell.id, record);
            (cell.id, status)
        });
        status.collect()
    }
}
