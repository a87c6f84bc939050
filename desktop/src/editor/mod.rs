//! The editor of every cell of one notebook, with all that the language's analysis shows as the user types.
//!
//! The document belongs to the host, and so does undo. Each frame the host calls [`Editors::sync`], shows the cells
//! that are in view, and applies what [`Editors::take_events`] reports. Analysis runs on a thread of its own, so no
//! frame waits for it.

mod action;
mod analysis;
mod buffer;
mod colours;
mod completion;
mod drag;
mod field;
mod find;
mod glyph_bar;
mod hover;
mod keys;
mod layout;
mod marks;
mod paint;
mod rename;
mod strip;
mod view;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use burin_cells::{CellId, Document, Kind};
use burin_ide_core::Edit;
use burin_keyboards::{InputMethod, Settings};
use burin_languages::Hosted;
use eframe::egui::{Context, FocusDirection, Id};

pub use self::action::Action;
use self::analysis::{Analysis, Answer, CellEdits, Place, Question, Statement};
use self::buffer::Buffer;
pub use self::colours::colour;
pub use self::field::Field;
pub use self::view::with_code;

/// What the host must do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Give cells new text. If it `joins`, it is undone together with the edit before it.
    Edited { texts: Vec<(CellId, String)>, joins: bool },
    /// A number in the cell was dragged: run it, and what depends on it.
    Dragged(CellId),
    /// Select the cell, and show its editor in the next frame.
    Reveal(CellId),
    /// Open the help on a topic.
    Help(String),
}

pub struct Editors {
    /// Whether each glyph has its name beneath it.
    pub shows_names: bool,
    /// Parts of cells to light up, such as the call being stepped through. Where two overlap, it is brighter.
    pub spotlight: Vec<(CellId, Range<usize>)>,
    ctx: Context,
    hosted: &'static Hosted,
    keyboard: Settings,
    input: InputMethod,
    cells: HashMap<CellId, Editor>,
    order: Vec<CellId>,
    /// The cell that has the caret, or had it last.
    current: Option<CellId>,
    /// Whether the current cell should take the keyboard when it is next shown, and scroll to its caret.
    takes_focus: bool,
    follows_caret: bool,
    events: Vec<Event>,
    /// Where the last edit ended, if the next may be undone with it.
    streak: Option<(Place, Stroke)>,
    edited_at: f64,
    /// What a system input method is composing.
    composing: String,
    /// Why the last command did nothing, or what is wrong with the user's settings.
    notice: Option<String>,
    analysis: Analysis,
    /// Whether the code has changed since the analysis was given it.
    is_changed: bool,
    analysed_names: bool,
    analysed_caret: Option<Place>,
    statement: Option<Statement>,
    /// The part of that statement which the pointer is over in the strip.
    pointed: Option<Range<usize>>,
    menu: Option<completion::Menu>,
    hover: Option<hover::Hovering>,
    renaming: Option<rename::Renaming>,
    finder: Option<find::Finder>,
    drag: Option<drag::Drag>,
    markdown: egui_commonmark::CommonMarkCache,
}

/// One cell's state.
struct Editor {
    buffer: Buffer,
    kind: Kind,
    marks: marks::Marks,
    /// The width that it was last shown at.
    width: f32,
    /// The part of its text that is in sight, and some more. Only that is coloured, so a long script costs little.
    near: Range<usize>,
}

impl Editor {
    fn is_near(&self, range: &Range<usize>) -> bool {
        range.start <= self.near.end && self.near.start <= range.end
    }
}

/// A kind of edit. Several of one kind in a row are undone together, except those that stand `Alone`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stroke {
    Typing,
    Deleting,
    Dragging,
    Alone,
}

impl Editors {
    /// `path` is the notebook's file, from whose folder the analysis finds the files that the code loads.
    pub fn new(ctx: &Context, hosted: &'static Hosted, path: Option<&Path>) -> Self {
        let (keyboard, notice) = Settings::load().map_or_else(|why| (Settings::default(), Some(why)), |it| (it, None));
        Self {
            shows_names: false,
            spotlight: Vec::new(),
            ctx: ctx.clone(),
            hosted,
            input: InputMethod::new(hosted.records, &keyboard),
            analysis: Analysis::start(ctx, hosted, path, &keyboard),
            keyboard,
            cells: HashMap::new(),
            order: Vec::new(),
            current: None,
            takes_focus: false,
            follows_caret: false,
            events: Vec::new(),
            streak: None,
            edited_at: f64::NEG_INFINITY,
            composing: String::new(),
            notice,
            is_changed: true,
            analysed_names: false,
            analysed_caret: None,
            statement: None,
            pointed: None,
            menu: None,
            hover: None,
            renaming: None,
            finder: None,
            drag: None,
            markdown: <_>::default(),
        }
    }

    pub fn set_path(&mut self, path: Option<&Path>) {
        self.analysis = Analysis::start(&self.ctx, self.hosted, path, &self.keyboard);
        self.is_changed = true;
    }

    /// Starts a frame: takes on whatever the host has changed, and whatever the analysis has found.
    pub fn sync(&mut self, document: &Document) {
        // Until the host has heard of an edit, its text is the older one.
        if !self.events.iter().any(|it| matches!(it, Event::Edited { .. })) {
            self.adopt(document);
        }
        self.update_analysis();
        for answer in self.analysis.take_answers() {
            self.accept(answer);
        }
        self.read_shortcuts();
        if self.focused().is_some() {
            // Until a widget has had the keyboard for a whole frame, egui takes an arrow or Tab to move on from it.
            self.ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        }
    }

    /// Ends a frame. Apply them all before the next [`Self::sync`], which would take back the rest.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.update_analysis();
        if !self.events.is_empty() {
            self.ctx.request_repaint();
        }
        std::mem::take(&mut self.events)
    }

    /// Gives a cell the keyboard, once it is shown.
    pub fn focus(&mut self, cell: CellId) {
        self.set_current(cell);
        (self.takes_focus, self.follows_caret) = (true, true);
        self.ctx.request_repaint();
    }

    /// Gives a cell the keyboard again, without scrolling to its caret.
    pub fn refocus(&mut self, cell: CellId) {
        self.focus(cell);
        self.follows_caret = false;
    }

    /// Takes the keyboard from whichever cell has it.
    pub fn blur(&mut self) {
        if let Some(cell) = self.current {
            self.takes_focus = false;
            self.ctx.memory_mut(|memory| memory.surrender_focus(widget(cell)));
        }
    }

    /// The cell that has the keyboard.
    pub fn focused(&self) -> Option<CellId> {
        let has_focus = |cell| self.ctx.memory(|memory| memory.has_focus(widget(cell)));
        self.current.filter(|&cell| self.takes_focus || self.renaming.is_some() || has_focus(cell))
    }

    /// The byte of a cell's text that its caret is at.
    pub fn caret(&self, cell: CellId) -> usize {
        self.cells.get(&cell).map_or(0, |it| it.buffer.caret())
    }

    pub fn first_step(&self) -> Option<String> {
        self.hosted.language.first_step(self.keyboard.prefix)
    }

    /// Types text where the caret last was.
    pub fn insert(&mut self, text: &str) {
        if let Some(cell) = self.current.or(self.order.first().copied()) {
            self.edit(cell, Stroke::Alone, |buffer| buffer.insert(text));
            self.go_to(cell);
        }
    }

    fn adopt(&mut self, document: &Document) {
        let mut is_changed = !self.order.iter().eq(document.cells().iter().map(|it| &it.id));
        if is_changed {
            self.order = document.cells().iter().map(|it| it.id).collect();
            let mut old = std::mem::take(&mut self.cells);
            self.cells = self.order.iter().filter_map(|id| old.remove_entry(id)).collect();
            if self.current.is_some_and(|it| !self.order.contains(&it)) {
                (self.current, self.takes_focus, self.renaming) = (None, false, None);
            }
        }
        for cell in document.cells() {
            let editor = self.cells.entry(cell.id).or_insert_with(|| Editor {
                buffer: Buffer::new(cell.text.clone()),
                kind: cell.kind,
                marks: <_>::default(),
                width: f32::INFINITY,
                near: 0..layout::NEAR,
            });
            is_changed |= editor.buffer.adopt(&cell.text);
            if editor.kind != cell.kind {
                (editor.kind, editor.marks, is_changed) = (cell.kind, <_>::default(), true);
            }
        }
        if is_changed {
            (self.streak, self.menu, self.drag) = (None, None, None);
            self.note_change();
        }
    }

    fn note_change(&mut self) {
        (self.is_changed, self.hover) = (true, None);
        if let Some(finder) = &mut self.finder {
            finder.forget_matches();
        }
    }

    /// Gives the analysis the code and the caret, if either has changed.
    fn update_analysis(&mut self) {
        if self.is_changed || self.shows_names != self.analysed_names {
            let code = self.order.iter().map(|id| (*id, &self.cells[id])).filter(|(_, it)| it.kind == Kind::Code);
            self.analysis.set_code(code.map(|(id, it)| (id, it.buffer.text().clone())).collect());
            self.analysis.ask(Question::Marks { with_names: self.shows_names });
            (self.is_changed, self.analysed_names, self.analysed_caret) = (false, self.shows_names, None);
        }
        let caret = self.place_in_code();
        if caret.is_none() {
            self.statement = None;
        }
        if std::mem::replace(&mut self.analysed_caret, caret) != caret
            && let Some(caret) = caret
        {
            self.analysis.ask(Question::Statement(caret));
        }
    }

    fn ask(&mut self, question: Question) {
        self.update_analysis();
        self.analysis.ask(question);
    }

    fn accept(&mut self, answer: Answer) {
        match answer {
            Answer::Marks(marks) => {
                for (cell, marks) in marks {
                    if let Some(editor) = self.cells.get_mut(&cell).filter(|it| it.kind == Kind::Code) {
                        editor.marks = marks;
                    }
                }
            }
            Answer::Statement(statement) => self.statement = statement,
            Answer::Hover(place, markdown) => self.accept_hover(place, markdown),
            Answer::Completions(place, found) => self.accept_completions(place, found),
            Answer::Definition(cell, range) => {
                self.select(cell, range);
                self.go_to(cell);
            }
            Answer::Edits(edits) => {
                self.apply(&edits);
                self.finish_renaming();
            }
            Answer::Refusal(why) => self.notice = Some(why),
        }
    }

    fn place_in_code(&self) -> Option<Place> {
        let cell = self.current?;
        self.cells.get(&cell).filter(|it| it.kind == Kind::Code).map(|it| Place { cell, offset: it.buffer.caret() })
    }

    fn set_current(&mut self, cell: CellId) {
        if self.current.replace(cell) != Some(cell) {
            (self.menu, self.renaming, self.statement) = (None, None, None);
            self.composing.clear();
            self.input.press("", burin_keyboards::Key::Paste);
        }
    }

    fn go_to(&mut self, cell: CellId) {
        self.focus(cell);
        self.events.push(Event::Reveal(cell));
    }

    fn select(&mut self, cell: CellId, range: Range<usize>) {
        if let Some(editor) = self.cells.get_mut(&cell) {
            editor.buffer.select(range);
        }
    }

    /// Changes one cell, and tells the host.
    fn edit(&mut self, cell: CellId, stroke: Stroke, change: impl FnOnce(&mut Buffer)) {
        let Some(Editor { buffer, .. }) = self.cells.get_mut(&cell) else { return };
        let (before, start) = (buffer.text().clone(), Place { cell, offset: buffer.caret() });
        let joins = stroke != Stroke::Alone && buffer.selection().is_empty() && self.streak == Some((start, stroke));
        change(buffer);
        if *buffer.text() != before {
            self.streak = Some((Place { cell, offset: buffer.caret() }, stroke));
            self.events.push(Event::Edited { texts: vec![(cell, buffer.text().to_string())], joins });
            self.edited_at = self.ctx.input(|input| input.time);
            self.note_change();
        }
    }

    /// Changes any cells, as one step of undo.
    fn apply(&mut self, edits: &CellEdits) {
        let mut texts = Vec::new();
        for (cell, edits) in edits.iter().filter(|(_, edits)| !edits.is_empty()) {
            if let Some(Editor { buffer, .. }) = self.cells.get_mut(cell) {
                buffer.apply(edits.iter().map(|Edit { range, text }| ((*range).into(), text.as_str())));
                texts.push((*cell, buffer.text().to_string()));
            }
        }
        if !texts.is_empty() {
            self.events.push(Event::Edited { texts, joins: false });
            (self.streak, self.menu) = (None, None);
            self.note_change();
        }
    }

    fn text(&self, cell: CellId) -> Arc<str> {
        self.cells.get(&cell).map(|it| it.buffer.text().clone()).unwrap_or_default()
    }
}

fn widget(cell: CellId) -> Id {
    Id::unique(("editor", cell))
}
