//! Deciding what runs next.
//!
//! Any cell above may write what a cell reads, or fail, so a cell needs all of those to be up to date. Running one puts
//! a *visit* to each of them in a queue. Whether a visit runs its cell is decided when its turn comes.

use std::sync::Arc;
use std::time::Instant;

use burin_eval_core::trace::Trace;
use rustc_hash::FxHashSet;

use super::record::{Record, Versions};
use super::{Notebook, Status, Traced, Why};
use crate::CellId;
use crate::protocol::{Finished, Output, Request, Run};

#[derive(Clone, Copy)]
pub struct Visit {
    pub cell: CellId,
    when: When,
    /// Whether it follows from a drag or an edit. Its old outputs then stay until it ends, so that nothing flickers.
    pub is_automatic: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    Always,
    /// It has never run, or its text or what it read has changed.
    Outdated,
    /// Only what it read has changed, and it didn't use the outside.
    Affected,
    /// The engine has dropped something that it wrote, which a cell below needs.
    Dropped,
    /// Always, but only to record its steps: its outputs and what it wrote stay as they were.
    Traced,
}

impl Visit {
    pub fn streams(self) -> bool {
        !self.is_automatic && self.when != When::Traced
    }
}

pub struct Active {
    pub visit: Visit,
    pub outputs: Vec<Output>,
    pub is_asking: bool,
    pub trace: Trace,
    text: Arc<str>,
    since: Instant,
    found: Versions,
}

impl Active {
    pub fn add(&mut self, output: Output) {
        match (self.outputs.last_mut(), output) {
            (Some(Output::Printed(text)), Output::Printed(more)) => text.push_str(&more),
            (_, output) => self.outputs.push(output),
        }
    }
}

impl Notebook {
    /// Runs a cell, after the cells above it that are out of date.
    pub fn run(&mut self, cell: CellId) {
        self.start_after_those_above(cell, When::Always);
    }

    /// Likewise, but to record the cell's steps, which [`Self::take_trace`] then gives.
    pub fn trace(&mut self, cell: CellId) {
        self.traced = None;
        self.start_after_those_above(cell, When::Traced);
    }

    /// There is none if a cell above failed, or was stopped.
    pub fn take_trace(&mut self) -> Option<Traced> {
        self.traced.take()
    }

    fn start_after_those_above(&mut self, cell: CellId, when: When) {
        if let Some(at) = self.document.position(cell).filter(|&at| self.document.cells()[at].has_code()) {
            self.queue.extend(self.visits(0..at, When::Outdated, false));
            self.start(at..at + 1, when);
        }
    }

    pub fn run_all(&mut self) {
        self.start(0..self.document.cells().len(), When::Always);
    }

    /// Runs every cell that is out of date, or comes to be.
    pub fn run_stale(&mut self) {
        self.start(0..self.document.cells().len(), When::Outdated);
    }

    /// Runs a cell and then what depends on it. While a number is dragged, call this at each change: they are merged.
    pub fn run_with_dependents(&mut self, cell: CellId) {
        (self.dragged, self.is_paused) = (Some(cell), false);
        self.advance();
    }

    /// Stops the running cell, and drops the queue.
    pub fn stop(&mut self) {
        self.queue.clear();
        (self.dragged, self.is_paused) = (None, true);
        self.requests.extend(self.active.as_ref().map(|_| Request::Interrupt));
        self.advance();
    }

    /// Whether a cell reruns by itself when something that it read changes.
    pub fn reruns(&self) -> bool {
        self.reruns
    }

    pub fn set_reruns(&mut self, reruns: bool) {
        (self.reruns, self.is_paused) = (reruns, false);
        self.advance();
    }

    /// Starts the next cell if none is running, and brings the statuses up to date.
    pub(super) fn advance(&mut self) {
        let live: FxHashSet<_> = self.document.cells().iter().filter(|it| it.has_code()).map(|it| it.id).collect();
        let gone: Vec<_> = self.records.extract_if(|cell, _| !live.contains(cell)).collect();
        gone.iter().for_each(|(_, record)| self.forget(record));
        // Starting a cell changes no record, so one survey serves throughout.
        let survey = self.survey();
        while self.active.is_none() {
            let Some(visit) = self.queue.pop_front().or_else(|| self.automatic_visit(&survey)) else {
                self.done = 0;
                break;
            };
            self.make(visit);
        }
        self.statuses = survey.into_iter().collect();
        for visit in &self.queue {
            let Some(status) = self.statuses.get_mut(&visit.cell).filter(|_| !visit.is_automatic) else { continue };
            let is_outdated =
                matches!(status, Status::NotRun | Status::Stale(Why::Edited | Why::Stopped | Why::InputChanged));
            if visit.when != When::Outdated || is_outdated {
                *status = Status::Queued;
            }
        }
        if let Some(active) = &self.active {
            self.statuses.insert(
                active.visit.cell,
                if active.is_asking { Status::Asking } else { Status::Running(active.since) },
            );
        }
    }

    pub(super) fn finish(&mut self, finished: Finished) {
        let Some(Active { visit, outputs, text, since, found, trace, .. }) = self.active.take() else { return };
        if visit.when == When::Traced {
            self.traced = Some(Traced { cell: visit.cell, trace, failure: finished.failure });
            return;
        }
        if finished.failure.is_some() {
            self.queue.clear();
        }
        let record = Record::new(text, outputs, since.elapsed(), &found, finished);
        if let Some(old) = self.records.insert(visit.cell, record) {
            self.forget(&old);
        }
        self.done += 1;
        // What was just computed again must not be dropped before the cell that needs it has run.
        if visit.when != When::Dropped {
            self.trim(visit.cell);
        }
    }

    fn start(&mut self, cells: std::ops::Range<usize>, when: When) {
        self.queue.extend(self.visits(cells, when, false));
        self.is_paused = false;
        self.advance();
    }

    fn visits(&self, cells: std::ops::Range<usize>, when: When, is_automatic: bool) -> Vec<Visit> {
        let cells = self.document.cells()[cells].iter().filter(|cell| cell.has_code());
        cells.map(|cell| Visit { cell: cell.id, when, is_automatic }).collect()
    }

    /// What a drag or the rule for reruns calls for, once the queue is empty.
    fn automatic_visit(&mut self, survey: &[(CellId, Status)]) -> Option<Visit> {
        if let Some(at) = self.dragged.take().and_then(|cell| self.document.position(cell)) {
            self.queue.extend(self.visits(0..at, When::Outdated, true));
            self.queue.extend(self.visits(at..at + 1, When::Always, true));
            self.queue.extend(self.visits(at + 1..self.document.cells().len(), When::Affected, true));
            return self.queue.pop_front();
        }
        let mut statuses = (self.reruns && !self.is_paused).then_some(survey)?.iter().copied();
        let is_affected = |&(cell, status): &_| status == Status::Stale(Why::InputChanged) && !self.used_outside(cell);
        statuses.find(is_affected).map(|(cell, _)| Visit { cell, when: When::Affected, is_automatic: true })
    }

    fn make(&mut self, visit: Visit) {
        let Some(at) = self.document.position(visit.cell).filter(|&at| self.is_due(at, visit)) else { return };
        let above = self.visible(at);
        let dropped = above.0.values().filter(|(_, kept)| kept.handle.is_none());
        if let Some(writer) = dropped.filter_map(|(cell, _)| self.document.position(*cell)).min() {
            return self.recompute(writer, at, visit);
        }
        let text = self.document.cells()[at].text.clone();
        let state = above.0.values().filter_map(|(_, kept)| kept.handle).collect();
        let found = above.versions();
        self.requests.push(Request::Run(Run {
            text: text.to_string(),
            state,
            seed: self.seed,
            path: self.path.clone(),
            traces: visit.when == When::Traced,
        }));
        self.active = Some(Active {
            visit,
            outputs: Vec::new(),
            is_asking: false,
            trace: Trace::default(),
            text,
            since: Instant::now(),
            found,
        });
    }

    fn is_due(&self, at: usize, visit: Visit) -> bool {
        let (cell, record) = (&self.document.cells()[at], self.records.get(&visit.cell));
        let change = || record.map(|record| record.change(cell, &self.visible(at)));
        let is_barred = visit.is_automatic && self.used_outside(cell.id);
        cell.has_code()
            && match visit.when {
                When::Always | When::Dropped | When::Traced => true,
                When::Outdated => !is_barred && change() != Some(None),
                When::Affected => !is_barred && change() == Some(Some(Why::InputChanged)),
            }
    }

    /// Puts a visit back, behind one to a cell whose dropped entries it needs.
    fn recompute(&mut self, writer: usize, at: usize, visit: Visit) {
        let cell = &self.document.cells()[writer];
        let is_safe = self.records.get(&cell.id).is_some_and(|it| !it.used_outside && it.text == cell.text);
        if visit.is_automatic && !is_safe {
            self.queue.clear();
            self.is_paused = true;
            return;
        }
        let between = if visit.is_automatic { When::Affected } else { When::Outdated };
        let mut visits = self.visits(writer..writer + 1, When::Dropped, visit.is_automatic);
        visits.extend(self.visits(writer + 1..at, between, visit.is_automatic));
        visits.into_iter().chain([visit]).rev().for_each(|visit| self.queue.push_front(visit));
    }

    /// Drops overwritten entries, from the top, until they fit the budget. What the next cell needs stays, and so does
    /// what came from outside, which might not come out the same again.
    fn trim(&mut self, finished: CellId) {
        let after = self.document.position(finished).map_or(0, |at| at + 1);
        let needed = [after, self.document.cells().len()].map(|before| self.visible(before));
        let needed: FxHashSet<_> = needed.iter().flat_map(|it| it.0.values()).filter_map(|it| it.1.handle).collect();
        let (mut room, mut entries) = (self.budget, Vec::new());
        for cell in self.document.cells().iter().rev() {
            let record = self.records.get_mut(&cell.id).filter(|record| !record.used_outside);
            let writes = record.into_iter().flat_map(|record| &mut record.writes);
            for kept in writes.filter(|kept| kept.handle.is_some_and(|handle| !needed.contains(&handle))) {
                match room.checked_sub(kept.bytes) {
                    Some(left) => room = left,
                    None => entries.extend(kept.handle.take()),
                }
            }
        }
        self.requests.extend((!entries.is_empty()).then_some(Request::Forget { entries, values: Vec::new() }));
    }

    fn forget(&mut self, record: &Record) {
        let entries = record.writes.iter().filter_map(|kept| kept.handle).collect();
        self.requests.push(Request::Forget { entries, values: record.values().collect() });
    }
}
