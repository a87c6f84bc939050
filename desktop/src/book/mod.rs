//! The open notebook: its cells and their editors, its worker, its history and its file.

mod cells;
mod history;
mod saving;

use std::path::Path;

use burin_cells::{CellId, Document, Kind, Notebook, Worker};
use burin_languages::Hosted;
use eframe::egui::Context;
pub use history::History;
use saving::OnDisk;
pub use saving::real_path;

use crate::Places;
use crate::editor::{Editors, Event};
use crate::recovery::Recovery;

pub struct Book {
    pub hosted: &'static Hosted,
    pub notebook: Notebook,
    pub editors: Editors,
    /// The cell that commands apply to.
    pub selected: CellId,
    /// The prose cell that shows its source.
    pub open_prose: Option<CellId>,
    /// A cell to scroll to.
    pub wanted: Option<CellId>,
    /// The cell that was just run, whose output is kept in sight as it comes, until the user turns to something else.
    pub followed: Option<CellId>,
    /// The empty cell that running the last one added. It isn't saved while it stays empty, so running is no edit.
    spare: Option<CellId>,
    /// What saving would write.
    text: String,
    worker: Worker,
    history: History,
    disk: OnDisk,
    recovery: Recovery,
    ctx: Context,
}

impl Book {
    pub fn empty(ctx: &Context, places: &Places, hosted: &'static Hosted) -> Self {
        let recovery = Recovery::new(&places.recovery(), waker(ctx));
        Self::new(ctx, places, hosted, OnDisk::default(), "", recovery)
    }

    fn new(
        ctx: &Context,
        places: &Places,
        hosted: &'static Hosted,
        disk: OnDisk,
        text: &str,
        recovery: Recovery,
    ) -> Self {
        let document = Document::parse(text, hosted.records.comment);
        let cells = document.cells();
        let selected = cells.iter().find(|cell| cell.kind == Kind::Code).unwrap_or(&cells[0]).id;
        let mut book = Self {
            hosted,
            notebook: Notebook::new(document, disk.path.as_deref()),
            editors: Editors::new(ctx, hosted, disk.path.as_deref()),
            selected,
            open_prose: None,
            wanted: None,
            followed: None,
            spare: None,
            text: text.into(),
            worker: Worker::new(places.program.clone(), hosted.records.name, waker(ctx)),
            history: History::default(),
            disk,
            recovery,
            ctx: ctx.clone(),
        };
        book.editors.sync(book.notebook.document());
        book.resume(selected);
        book
    }

    pub fn document(&self) -> &Document {
        self.notebook.document()
    }

    pub fn path(&self) -> Option<&Path> {
        self.disk.path.as_deref()
    }

    pub fn name(&self) -> String {
        self.path().and_then(Path::file_name).map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    /// Whether it has no file and nothing in it.
    pub fn is_blank(&self) -> bool {
        self.path().is_none() && self.text.is_empty()
    }

    /// Exchanges messages with the worker.
    pub fn pump(&mut self) {
        self.worker.pump(&mut self.notebook);
    }

    /// Takes in what happened in the editors, and gives a topic if help was asked for.
    pub fn take_typing(&mut self) -> Option<String> {
        let mut topic = None;
        for event in self.editors.take_events() {
            match event {
                Event::Edited { texts, joins } => {
                    self.followed = None;
                    self.edit_joining(joins, |it| texts.iter().for_each(|(cell, text)| it.set_text(*cell, text)));
                }
                Event::Dragged(cell) => self.notebook.run_with_dependents(cell),
                Event::Reveal(cell) => {
                    self.select(cell);
                    self.open_prose = Some(cell);
                }
                Event::Help(it) => topic = Some(it),
            }
            self.ctx.request_repaint();
        }
        topic
    }

    /// Changes the document, as one step that can be undone.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> T {
        let result = self.edit_joining(false, change);
        self.editors.sync(self.notebook.document());
        result
    }

    pub fn undo(&mut self) {
        let earlier = self.history.undo(self.notebook.document());
        self.restore(earlier);
    }

    pub fn redo(&mut self) {
        let later = self.history.redo(self.notebook.document());
        self.restore(later);
    }

    fn edit_joining<T>(&mut self, joins: bool, change: impl FnOnce(&mut Document) -> T) -> T {
        let (before, at) = (self.document().clone(), self.position());
        let result = self.notebook.edit(change);
        if *self.document() != before {
            self.history.record(before, joins);
            self.note_change(at);
        }
        result
    }

    /// Puts back a copy of the document, and goes to the first cell that this changes.
    fn restore(&mut self, document: Option<Document>) {
        let Some(document) = document else { return };
        let (old, new) = (self.document().cells(), document.cells());
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let changed = new[same.min(new.len() - 1)].id;
        let was_typing = self.editors.focused().is_some();
        self.notebook.edit(|it| *it = document);
        self.note_change(same);
        self.editors.sync(self.notebook.document());
        self.arrive_at(changed, was_typing);
    }

    /// Brings all that follows from the document up to date. If the selected cell has gone, the one at `near` is.
    fn note_change(&mut self, near: usize) {
        let cells = self.document().cells();
        let spare = cells[1..].last().filter(|it| Some(it.id) == self.spare && it.text.is_empty());
        self.text = match spare {
            Some(spare) => {
                let mut saved = self.document().clone();
                saved.remove(spare.id);
                saved.to_text()
            }
            None => self.document().to_text(),
        };
        if self.document().cell(self.selected).is_none() {
            let cells = self.document().cells();
            self.selected = cells[near.min(cells.len() - 1)].id;
        }
        self.protect();
    }

    /// That of the selected cell.
    pub fn position(&self) -> usize {
        self.document().position(self.selected).unwrap_or_default()
    }
}

fn waker(ctx: &Context) -> impl Fn() + Send + Sync + 'static {
    let ctx = ctx.clone();
    move || ctx.request_repaint()
}
