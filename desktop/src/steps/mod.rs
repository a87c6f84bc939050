//! Steps forwards and back through one run of a cell. The run is recorded once, so moving about in it runs nothing.

mod values;

use std::ops::Range;

use burin_cells::{CellId, Notebook, Traced};
use burin_eval_core::trace::{Kind, Shown, Step, Trace};
use burin_eval_core::words::first_line;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, CentralPanel, Color32, Event, FontId, Frame, Key, Label, Margin, Modifiers, Panel, Rect, RichText,
    ScrollArea, Sides, Slider, TextFormat, Ui, vec2,
};

use crate::editor::Editors;
use crate::theme;

const ROW_HEIGHT: f32 = 22.0;
/// Deeper steps are indented no further.
const MAX_INDENT: usize = 12;
/// The most characters of code on one line.
const LONGEST: usize = 80;

pub struct Stepper {
    cell: CellId,
    state: State,
    at: usize,
    /// Whether the list should scroll to the step.
    has_moved: bool,
}

enum State {
    Waiting,
    /// There is nothing to step through, for this reason.
    Empty(String),
    Ready(Trace),
}

/// What the host must do.
pub enum Outcome {
    Stay,
    /// Bring this cell into sight.
    Show(CellId),
    Close,
}

#[derive(Clone, Copy)]
enum Move {
    Back,
    Next,
    /// To the next step that isn't inside this one, or the one before that isn't inside another.
    Over,
    BackOver,
    Out,
}

/// Each with its button, its tooltip and its key.
const MOVES: [(Move, &str, &str, Modifiers, Key); 5] = [
    (
        Move::BackOver,
        "« Back over",
        "Shift+Left skips back over the calls inside a step",
        Modifiers::SHIFT,
        Key::ArrowLeft,
    ),
    (Move::Back, "‹ Back", "Left", Modifiers::NONE, Key::ArrowLeft),
    (Move::Next, "Next ›", "Right goes into a step that makes calls", Modifiers::NONE, Key::ArrowRight),
    (Move::Over, "Over »", "Shift+Right skips the calls inside this step", Modifiers::SHIFT, Key::ArrowRight),
    (Move::Out, "Out", "Backspace goes to the step that made this call", Modifiers::NONE, Key::Backspace),
];

impl Stepper {
    pub fn start(notebook: &mut Notebook, cell: CellId) -> Self {
        let has_code = notebook.document().cell(cell).is_some_and(|it| it.has_code());
        notebook.trace(cell);
        let state =
            if has_code { State::Waiting } else { State::Empty("This cell has no code to step through.".into()) };
        Self { cell, state, at: 0, has_moved: true }
    }

    /// Shows its panel along the bottom, and lights the step in the notebook's editors.
    pub fn show(&mut self, ui: &mut Ui, notebook: &mut Notebook, editors: &mut Editors) -> Outcome {
        let frame = Frame::new().fill(theme::colours(ui).panel).inner_margin(Margin::symmetric(12, 8));
        let heights = 120.0..=(ui.available_height() * 0.7).max(120.0);
        let panel = Panel::bottom("steps").frame(frame).resizable(true).default_size(260.0).size_range(heights);
        let outcome = panel.show(ui, |ui| self.contents(ui, notebook)).inner;
        editors.spotlight = self.spotlight(notebook);
        if matches!(outcome, Outcome::Close) {
            editors.spotlight.clear();
            editors.refocus(self.cell);
        }
        outcome
    }

    fn contents(&mut self, ui: &mut Ui, notebook: &mut Notebook) -> Outcome {
        ui.take_available_space();
        self.receive(notebook);
        let (before, mut outcome) = (self.at, Outcome::Stay);
        let has_keys = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        let mut is_again = false;
        let ending = |ui: &mut Ui| {
            if ui.button("Close").on_hover_text("Esc").clicked()
                || has_keys && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape))
            {
                outcome = Outcome::Close;
            }
            is_again = ui.button("Record again").clicked();
        };
        let is_edited = self.is_edited(notebook);
        Sides::new().shrink_left().show(ui, |ui| self.controls(ui, has_keys, is_edited), ending);
        match &self.state {
            State::Waiting => _ = ui.weak("Running the cell, to record its steps…"),
            State::Empty(why) => _ = ui.label(why),
            State::Ready(trace) => {
                let frame = Frame::new().inner_margin(Margin { right: 8, ..Margin::ZERO });
                let list = Panel::left("step list").frame(frame).default_size(ui.available_width() * 0.36);
                let scrolls = std::mem::take(&mut self.has_moved) || self.at != before;
                self.at = list.show(ui, |ui| list_steps(ui, trace, self.at, scrolls)).inner;
                let frame = Frame::new().inner_margin(Margin { left: 14, ..Margin::ZERO });
                CentralPanel::no_frame().frame(frame).show(ui, |ui| {
                    ScrollArea::both().auto_shrink(false).show(ui, |ui| detail(ui, trace, self.at));
                });
            }
        }
        if is_again {
            *self = Self::start(notebook, self.cell);
        }
        match self.spotlight(notebook).first() {
            Some(&(cell, _)) if self.at != before => Outcome::Show(cell),
            _ => outcome,
        }
    }

    /// The call and its function, in the cell where they are written.
    fn spotlight(&self, notebook: &Notebook) -> Vec<(CellId, Range<usize>)> {
        let State::Ready(trace) = &self.state else { return Vec::new() };
        let (document, step) = (notebook.document(), &trace.steps[self.at]);
        let through = &document.cells()[..document.position(self.cell).map_or(0, |at| at + 1)];
        let found = step.place.as_ref().and_then(|place| {
            let cell = through.iter().rfind(|it| it.has_code() && *it.text == trace.sources[place.source].text)?;
            let function = (step.kind == Kind::Call).then(|| (cell.id, place.range.clone()));
            Some([(cell.id, place.extent.clone())].into_iter().chain(function).collect())
        });
        found.unwrap_or_default()
    }

    fn receive(&mut self, notebook: &mut Notebook) {
        if !matches!(self.state, State::Waiting) {
            return;
        }
        self.state = match notebook.take_trace().filter(|it| it.cell == self.cell) {
            Some(Traced { trace, .. }) if !trace.steps.is_empty() => State::Ready(trace),
            Some(Traced { failure, .. }) => State::Empty(failure.map_or("Nothing ran.".into(), |it| it.report)),
            None if notebook.progress().is_some() => State::Waiting,
            None => State::Empty("This cell wasn't reached, because one above it failed or was stopped.".into()),
        };
    }

    fn is_edited(&self, notebook: &Notebook) -> bool {
        let State::Ready(trace) = &self.state else { return false };
        notebook.document().cell(self.cell).zip(trace.sources.first()).is_none_or(|(cell, it)| *cell.text != it.text)
    }

    fn controls(&mut self, ui: &mut Ui, has_keys: bool, is_edited: bool) {
        let State::Ready(trace) = &self.state else {
            ui.strong("Step through");
            return;
        };
        for (way, label, help, modifiers, key) in MOVES {
            let target = way.from(&trace.steps, self.at);
            let is_pressed = has_keys && ui.input(|it| it.events.iter().any(|it| is_press(it, modifiers, key)));
            let button = ui.add_enabled(target.is_some(), Button::new(label)).on_hover_text(help);
            self.at = target.filter(|_| is_pressed || button.clicked()).unwrap_or(self.at);
        }
        ui.spacing_mut().slider_width = 120.0;
        ui.add(Slider::new(&mut self.at, 0..=trace.steps.len() - 1).show_value(false)).accessible_name("Step");
        ui.label(format!("Step {} of {}", trace.steps[self.at].number + 1, trace.total));
        let mut note = |text: String| _ = ui.add(Label::new(RichText::new(text).weak()).truncate());
        if is_edited {
            note("The cell has changed since this was recorded.".into());
        } else if trace.left_out() > 0 {
            note(format!("This is a sample: {} steps were left out.", trace.left_out()));
        }
    }
}

fn is_press(event: &Event, held: Modifiers, wanted: Key) -> bool {
    matches!(event, Event::Key { key, modifiers, pressed: true, .. } if *key == wanted && modifiers.matches_exact(held))
}

impl Move {
    fn from(self, steps: &[Step], at: usize) -> Option<usize> {
        let depth = steps[at].depth;
        match self {
            Self::Back => at.checked_sub(1),
            Self::Next => Some(at + 1).filter(|&it| it < steps.len()),
            Self::Over => (at + 1..steps.len()).find(|&it| steps[it].depth <= depth),
            Self::BackOver => (0..at).rfind(|&it| steps[it].depth <= depth),
            Self::Out => (0..at).rfind(|&it| steps[it].depth < depth),
        }
    }
}

/// Gives the step that is chosen.
fn list_steps(ui: &mut Ui, trace: &Trace, mut chosen: usize, scrolls: bool) -> usize {
    let colours = theme::colours(ui);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding.y) = (0.0, 1.0);
    ScrollArea::vertical().id_salt("steps").auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        trace.steps.len(),
        |ui, rows| {
            if scrolls {
                let corner = ui.max_rect().min + vec2(0.0, (chosen as f32 - rows.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(
                    Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand2(vec2(0.0, ROW_HEIGHT)),
                    None,
                );
            }
            for at in rows {
                let (step, mut job) = (&trace.steps[at], LayoutJob::default());
                let gap = if trace.left_out_before(at) > 0 { "… " } else { "" };
                let code = format!("{gap}{}", call(step));
                job.append(&code, step.depth.min(MAX_INDENT) as f32 * 12.0, code_format(13.0, colours.strong));
                match (&step.error, step.outputs.first()) {
                    (Some(_), _) => job.append(" fails", 4.0, word_format(colours.error)),
                    (None, Some(it)) => job.append(
                        &format!(" → {}", first_line(&it.text, LONGEST)),
                        0.0,
                        code_format(13.0, colours.text),
                    ),
                    (None, None) => {}
                }
                job.append(&format!(" {}", step.name), 6.0, word_format(colours.weak));
                let row = Button::selectable(at == chosen, job).right_text("").truncate();
                if ui.add_sized(vec2(ui.available_width(), ROW_HEIGHT), row).clicked() {
                    chosen = at;
                }
            }
        },
    );
    chosen
}

fn detail(ui: &mut Ui, trace: &Trace, at: usize) {
    let (step, colours) = (&trace.steps[at], theme::colours(ui));
    ui.horizontal(|ui| {
        ui.label(excerpt(ui, trace, step));
        ui.add_space(10.0);
        ui.strong(&step.name);
        if let Some(caller) =
            Move::Out.from(&trace.steps, at).map(|it| &trace.steps[it]).filter(|it| it.kind == Kind::Call)
        {
            ui.weak("inside");
            ui.label(LayoutJob::single_section(first_line(&caller.code, LONGEST), code_format(13.0, colours.weak)));
        }
    });
    if trace.left_out_before(at) > 0 {
        ui.weak(format!("{} steps before this one were left out.", trace.left_out_before(at)));
    }
    ui.add_space(4.0);
    ui.push_id(at, |ui| values::show(ui, step));
    if let Some(error) = &step.error {
        ui.label(LayoutJob::single_section(error.clone(), code_format(13.0, colours.error)));
    }
}

/// The line that a step is written on, with its call and its function lit.
fn excerpt(ui: &Ui, trace: &Trace, step: &Step) -> LayoutJob {
    let plain = code_format(15.0, theme::colours(ui).strong);
    let Some(place) = step.place.as_ref().filter(|_| step.kind == Kind::Call) else {
        return LayoutJob::single_section(first_line(&step.code, LONGEST), plain);
    };
    let (text, wash, mut job) = (&trace.sources[place.source].text, theme::spotlight(ui), LayoutJob::default());
    let start = text[..place.range.start].rfind('\n').map_or(0, |at| at + 1);
    let line = text[start..].lines().next().unwrap_or_default().char_indices().map(|(at, it)| (start + at, it));
    let skipped = text[start..place.range.start].chars().count().saturating_sub(LONGEST / 2);
    for (at, character) in line.skip(skipped).take(LONGEST) {
        let layers = [&place.extent, &place.range].into_iter().filter(|it| it.contains(&at));
        let background = layers.fold(Color32::TRANSPARENT, |under, _| under.blend(wash));
        job.append(character.encode_utf8(&mut [0; 4]), 0.0, TextFormat { background, expand_bg: 0.0, ..plain.clone() });
    }
    job
}

/// A call with the values of its arguments, if they are short.
fn call(step: &Step) -> String {
    let is_short = |it: &Shown| it.text.chars().count() <= 12 && !it.text.contains('\n');
    let code = first_line(&step.code, LONGEST);
    match &step.inputs[..] {
        _ if step.kind != Kind::Call || !step.inputs.iter().all(is_short) => code,
        [right] => format!("{code} {}", right.text),
        [left, right] => format!("{} {code} {}", left.text, right.text),
        _ => code,
    }
}

fn code_format(size: f32, colour: Color32) -> TextFormat {
    TextFormat { valign: Align::Center, ..TextFormat::simple(FontId::monospace(size), colour) }
}

fn word_format(colour: Color32) -> TextFormat {
    TextFormat { font_id: FontId::proportional(12.0), ..code_format(0.0, colour) }
}
