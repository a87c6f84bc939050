//! One lesson: its prose, its examples with their results, and its exercises. All the code can be edited and run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use burin_cells::{CellId, Document, Kind, Notebook, Worker};
use burin_course::{Exchange, Marker, Part, Progress, Verdict};
use eframe::egui::{
    Align, Align2, Button, Context, FontId, Frame, Margin, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder, vec2,
};
use egui_commonmark::CommonMarkCache;

use super::outcome::{Outcome, Shown};
use crate::book::History;
use crate::editor::{Editors, Event};
use crate::list::prose;
use crate::steps::{self, Stepper};
use crate::theme::{self, ROUNDING};

const MAX_WIDTH: f32 = 760.0;
/// An answer is saved after this many seconds without typing.
const SAVE_AFTER: f64 = 0.5;

pub struct Page {
    pub editors: Editors,
    marker: Arc<Marker>,
    /// A cell for each example and exercise.
    document: Document,
    history: History,
    /// One for each part of the lesson.
    slots: Vec<Slot>,
    /// The part that had the caret last, which is the one that Run applies to.
    current: Option<usize>,
    edited_at: Option<f64>,
    sender: Sender<Done>,
    results: Receiver<Done>,
    markdown: CommonMarkCache,
    /// A notebook of the code that is being stepped through, and what it needs.
    stepping: Option<(Stepper, Notebook, Worker)>,
    /// Whether it has yet to scroll to its top.
    is_new: bool,
    onward: Onward,
    ctx: Context,
}

#[derive(Default)]
struct Slot {
    cell: Option<CellId>,
    shown: Shown,
    is_running: bool,
    /// It was asked to run again while it was running.
    is_due: bool,
    /// Whether its outcome is new, and should be scrolled to.
    is_fresh: bool,
    /// The answer as it was last saved.
    kept: Arc<str>,
}

/// Going on from the last exercise stops first at the lesson's summary.
#[derive(Clone, Copy, PartialEq)]
enum Onward {
    No,
    ToSummary,
    AtSummary,
    ToNextLesson,
}

enum Done {
    Examples(Result<Vec<Vec<Exchange>>, String>),
    Part { at: usize, code: Arc<str>, outcome: Outcome },
}

impl Page {
    pub fn new(ctx: &Context, marker: Marker, progress: &Progress) -> Self {
        let lesson = marker.lesson.clone();
        let mut document = Document::parse("", lesson.language.records.comment);
        let blank = document.cells()[0].id;
        let slots = lesson.parts.iter().map(|part| {
            let text = match *part {
                Part::Prose(_) => return Slot::default(),
                Part::Code(ref code) => code.clone(),
                Part::Exercise(at) => Some(progress.record(&lesson, at).answer)
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| lesson.exercises[at].start.clone()),
            };
            let cell = document.insert(document.cells().len(), Kind::Code, &text);
            Slot { cell: Some(cell), kept: text.into(), ..Slot::default() }
        });
        let slots: Vec<_> = slots.collect();
        document.remove(blank);
        let is_unsolved = |part: &Part| matches!(*part, Part::Exercise(at) if !progress.record(&lesson, at).solved);
        let ((sender, results), current) = (channel(), lesson.parts.iter().position(is_unsolved));
        let mut editors = Editors::new(ctx, lesson.language, None);
        editors.sync(&document);
        // A lesson that is begun opens where the learner stopped, and a new one at its top.
        let is_new = progress.solved(&lesson) == 0 || current.is_none();
        match current.and_then(|at| slots[at].cell) {
            Some(cell) if is_new => editors.refocus(cell),
            Some(cell) => editors.focus(cell),
            None => {}
        }
        let (marker, history, markdown, ctx) = (Arc::new(marker), <_>::default(), <_>::default(), ctx.clone());
        let page = Self {
            editors,
            marker,
            document,
            history,
            slots,
            current,
            edited_at: None,
            sender,
            results,
            markdown,
            stepping: None,
            is_new,
            onward: Onward::No,
            ctx,
        };
        page.spawn(|marker| Done::Examples(marker.examples()));
        page
    }

    pub fn sync(&mut self) {
        self.editors.sync(&self.document);
    }

    /// Takes in what happened in the editors, and gives a topic if help was asked for.
    pub fn take_typing(&mut self) -> Option<String> {
        let mut topic = None;
        for event in self.editors.take_events() {
            match event {
                Event::Edited { texts, joins } => {
                    self.history.record(self.document.clone(), joins);
                    texts.iter().for_each(|(cell, text)| self.document.set_text(*cell, text));
                    self.edited_at = Some(self.ctx.input(|input| input.time));
                    self.stop_stepping();
                }
                Event::Dragged(cell) => self.part_of(cell).into_iter().for_each(|at| self.run_part(at)),
                Event::Reveal(_) => {}
                Event::Help(it) => topic = Some(it),
            }
        }
        topic
    }

    /// Runs the example, or marks the answer, that has the caret. From one that was just found right, it goes on.
    pub fn run(&mut self) {
        let Some(at) = self.current else { return };
        let parts = &self.marker.lesson.parts;
        match (at + 1..parts.len()).find(|&it| matches!(parts[it], Part::Exercise(_))) {
            _ if !self.slots[at].shown.is_right(&self.text(at)) => self.run_part(at),
            Some(next) => (self.current, self.slots[next].is_fresh) = (Some(next), true),
            None if self.onward == Onward::No => self.onward = Onward::ToSummary,
            None => self.onward = Onward::ToNextLesson,
        }
        self.resume();
    }

    /// Steps through the part that has the caret, after the examples above it that work.
    pub fn step_through(&mut self, program: PathBuf) {
        let Some((at, cell)) = self.current.and_then(|at| Some((at, self.slots[at].cell?))) else { return };
        let (lesson, mut document, ctx) = (&self.marker.lesson, self.document.clone(), self.ctx.clone());
        for (other, (slot, part)) in self.slots.iter().zip(&lesson.parts).enumerate() {
            let is_needed = other == at || other < at && part.code().is_some() && !slot.shown.has_failed();
            slot.cell.into_iter().filter(|_| !is_needed).for_each(|it| document.remove(it));
        }
        // If the data can't be written, the examples already say so.
        let mut notebook = Notebook::new(document, self.marker.path().unwrap_or_default().as_deref());
        let worker = Worker::new(program, lesson.language.records.name, move || ctx.request_repaint());
        self.stepping = Some((Stepper::start(&mut notebook, cell), notebook, worker));
        self.editors.blur();
        self.slots[at].is_fresh = true;
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.is_some()
    }

    pub fn stop_stepping(&mut self) {
        (self.stepping, self.editors.spotlight) = (None, Vec::new());
    }

    pub fn steps_panel(&mut self, ui: &mut Ui) {
        let Some((stepper, notebook, worker)) = &mut self.stepping else { return };
        worker.pump(notebook);
        let outcome = stepper.show(ui, notebook, &mut self.editors);
        worker.pump(notebook);
        if matches!(outcome, steps::Outcome::Close) {
            self.stop_stepping();
        }
    }

    pub fn undo(&mut self, is_redo: bool) {
        let restored = if is_redo { self.history.redo(&self.document) } else { self.history.undo(&self.document) };
        if let Some(restored) = restored {
            let changed = restored.cells().iter().zip(self.document.cells()).find(|(old, new)| old != new);
            changed.into_iter().for_each(|(cell, _)| self.editors.focus(cell.id));
            (self.document, self.edited_at) = (restored, Some(self.ctx.input(|input| input.time)));
        }
    }

    /// Gives the keyboard back to the part that had it.
    pub fn resume(&mut self) {
        if let Some(cell) = self.current.and_then(|at| self.slots[at].cell) {
            self.editors.refocus(cell);
        }
    }

    pub(super) fn keep_drafts(&mut self, progress: &mut Progress) {
        self.edited_at = None;
        for (at, part) in self.marker.lesson.parts.iter().enumerate() {
            if let (&Part::Exercise(exercise), text) = (part, self.text(at))
                && std::mem::replace(&mut self.slots[at].kept, text.clone()) != text
            {
                progress.keep_answer(&self.marker.lesson, exercise, &text, false);
            }
        }
    }

    /// Gives whether the learner wants the next lesson, which has this title.
    pub(super) fn show(&mut self, ui: &mut Ui, progress: &mut Progress, next: Option<&str>) -> bool {
        self.receive(progress);
        match self.edited_at.map(|it| it + SAVE_AFTER - ui.input(|input| input.time)) {
            Some(wait) if wait > 0.0 => ui.ctx().request_repaint_after_secs(wait as f32),
            Some(_) => self.keep_drafts(progress),
            None => {}
        }
        let lesson = self.marker.lesson.clone();
        let area = ScrollArea::vertical().id_salt(&lesson.id).auto_shrink(false);
        let shown = area.show(ui, |ui| {
            let margin = ((ui.available_width() - MAX_WIDTH) / 2.0).max(20.0).round();
            let column = ui.available_rect_before_wrap().shrink2(vec2(margin, 0.0));
            let builder = UiBuilder::new().max_rect(column);
            let shown = ui.scope_builder(builder, |ui| {
                if std::mem::take(&mut self.is_new) {
                    ui.scroll_to_cursor(Some(Align::TOP));
                }
                ui.add_space(22.0);
                for (at, part) in lesson.parts.iter().enumerate() {
                    ui.push_id(at, |ui| self.show_part(ui, at, part, progress));
                    ui.add_space(8.0);
                }
                self.ending(ui, progress, next)
            });
            shown.inner
        });
        self.current = self.editors.focused().and_then(|cell| self.part_of(cell)).or(self.current);
        shown.inner
    }

    fn show_part(&mut self, ui: &mut Ui, at: usize, part: &Part, progress: &mut Progress) {
        match *part {
            Part::Prose(ref text) => return prose::show(ui, &mut self.markdown, text),
            Part::Code(_) => {
                self.editor(ui, at, None);
                let text = self.text(at);
                if !self.slots[at].shown.is_of(&text) && part.code() != Some(&text) {
                    ui.label(RichText::new("Shift+Enter runs it").small().weak());
                }
                self.slots[at].shown.show(ui, &text);
            }
            Part::Exercise(exercise) => self.exercise(ui, at, exercise, progress),
        }
        if std::mem::take(&mut self.slots[at].is_fresh) {
            ui.scroll_to_rect(ui.min_rect().expand(24.0), None);
        }
    }

    /// An exercise's editor is outlined, by whether it is solved.
    fn editor(&mut self, ui: &mut Ui, at: usize, is_solved: Option<bool>) {
        let (Some(cell), colours) = (self.slots[at].cell, theme::colours(ui)) else { return };
        let line = match is_solved {
            _ if self.editors.focused() == Some(cell) => colours.accent,
            Some(true) => colours.good,
            Some(false) => colours.weak,
            None => colours.well,
        };
        let fill = if is_solved.is_some() { colours.page } else { colours.well };
        let frame = Frame::new().fill(fill).stroke(Stroke::new(1.0, line)).corner_radius(ROUNDING);
        let padding = ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
            frame.inner_margin(Margin::symmetric(12, 8)).show(ui, |ui| self.editors.show(ui, cell, None)).inner
        });
        if padding.response.clicked() {
            self.editors.focus(cell);
        }
        if self.text(at).is_empty() && is_solved.is_some() {
            let (corner, font) = (padding.inner.rect.left_center() + vec2(4.0, 0.0), FontId::proportional(14.0));
            ui.painter().text(corner, Align2::LEFT_CENTER, "Your answer", font, colours.weak);
        }
    }

    fn exercise(&mut self, ui: &mut Ui, at: usize, number: usize, progress: &mut Progress) {
        let lesson = self.marker.lesson.clone();
        let (exercise, record) = (&lesson.exercises[number], progress.record(&lesson, number));
        self.editor(ui, at, Some(record.solved));
        ui.horizontal(|ui| {
            let check = ui.add(Button::new("Check").shortcut_text("Shift+Enter"));
            if check.accessible_name(format!("Check {}", exercise.name)).clicked() {
                self.current = Some(at);
                self.run_part(at);
                self.resume();
            }
            let help = match exercise.hints.len().saturating_sub(record.hints) {
                0 => "Show a solution",
                _ if record.hints > 0 => "Another hint",
                _ => "Hint",
            };
            if !record.saw_solution
                && ui.button(help).accessible_name(format!("{help} for {}", exercise.name)).clicked()
            {
                progress.take_help(&lesson, number);
                (self.current, self.slots[at].is_fresh) = (Some(at), true);
                self.resume();
            }
            if self.slots[at].is_running {
                ui.weak("Checking…");
            } else if record.solved {
                ui.colored_label(theme::colours(ui).good, "✓ Solved");
            }
        });
        let (text, record) = (self.text(at), progress.record(&lesson, number));
        self.slots[at].shown.show(ui, &text);
        for (at, hint) in exercise.hints.iter().enumerate().take(record.hints) {
            ui.push_id(at, |ui| prose::show(ui, &mut self.markdown, &format!("**Hint {}.** {hint}", at + 1)));
        }
        if record.saw_solution {
            ui.strong("One solution");
            crate::help::transcript(ui, &exercise.solution);
        }
        ui.add_space(10.0);
    }

    fn ending(&mut self, ui: &mut Ui, progress: &Progress, next: Option<&str>) -> bool {
        let (solved, all) = (progress.solved(&self.marker.lesson), self.marker.lesson.exercises.len());
        ui.separator();
        if solved == all {
            ui.colored_label(theme::colours(ui).good, "You have solved every exercise in this lesson.");
        } else {
            ui.label(format!("You have solved {solved} of the {all} exercises in this lesson."));
        }
        let is_asked = self.onward == Onward::ToNextLesson;
        let goes_on = next.is_some_and(|title| ui.button(format!("Next lesson: {title} ›")).clicked() || is_asked);
        ui.add_space(16.0);
        if self.onward == Onward::ToSummary {
            self.onward = Onward::AtSummary;
            ui.scroll_to_cursor(Some(Align::BOTTOM));
        }
        ui.add_space(100.0);
        goes_on
    }

    fn run_part(&mut self, at: usize) {
        let code = self.text(at);
        let slot = &mut self.slots[at];
        slot.is_due = std::mem::replace(&mut slot.is_running, true);
        if !slot.is_due {
            self.spawn(move |marker| {
                let outcome = match marker.lesson.parts[at] {
                    Part::Exercise(exercise) => marker.mark(exercise, &code).map(Outcome::Verdict),
                    _ => marker.try_out(at, &code).map(Outcome::Exchanges),
                };
                Done::Part { at, code, outcome: outcome.unwrap_or_else(Outcome::Fault) }
            });
        }
    }

    /// The marker waits for another process, so it works on a thread.
    fn spawn(&self, work: impl FnOnce(&Marker) -> Done + Send + 'static) {
        let (marker, sender, ctx) = (self.marker.clone(), self.sender.clone(), self.ctx.clone());
        std::thread::spawn(move || {
            _ = sender.send(work(&marker));
            ctx.request_repaint();
        });
    }

    fn receive(&mut self, progress: &mut Progress) {
        let lesson = self.marker.lesson.clone();
        while let Ok(done) = self.results.try_recv() {
            match done {
                Done::Examples(all) => {
                    let untried =
                        self.slots.iter_mut().zip(&lesson.parts).enumerate().filter(|it| it.1.0.shown.is_empty());
                    for (at, slot, code) in untried.filter_map(|(at, (slot, part))| Some((at, slot, part.code()?))) {
                        let outcome = all.as_ref().map(|all| Outcome::Exchanges(all[at].clone()));
                        slot.shown.set(code.into(), outcome.unwrap_or_else(|why| Outcome::Fault(why.clone())));
                    }
                }
                Done::Part { at, code, outcome } => {
                    let slot = &mut self.slots[at];
                    if let (&Part::Exercise(exercise), Outcome::Verdict(verdict)) = (&lesson.parts[at], &outcome) {
                        progress.keep_answer(&lesson, exercise, &code, matches!(verdict, Verdict::Right { .. }));
                        slot.kept = code.clone();
                    }
                    slot.shown.set(code, outcome);
                    (slot.is_running, slot.is_fresh) = (false, self.current == Some(at));
                    if slot.is_due {
                        self.run_part(at);
                    }
                }
            }
        }
    }

    fn part_of(&self, cell: CellId) -> Option<usize> {
        self.slots.iter().position(|it| it.cell == Some(cell))
    }

    fn text(&self, at: usize) -> Arc<str> {
        self.slots[at].cell.and_then(|cell| self.document.cell(cell)).map(|it| it.text.clone()).unwrap_or_default()
    }
}
