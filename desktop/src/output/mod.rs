//! What a cell shows under its code: text, values, pictures, an error, and a request for input.

mod grid;
mod picture;
mod scroller;
mod value;

use std::collections::HashMap;

use burin_cells::{CellId, Notebook, Output, Status};
use burin_eval_core::words::shortened;
use eframe::egui::{Color32, Frame, Key, Label, Rect, RichText, ScrollArea, TextEdit, TextStyle, Ui, UiBuilder, vec2};
pub use picture::{Content, Picture};
use value::Viewer;

use crate::commands::Command;
use crate::theme::{self, ROUNDING};
use crate::{fonts, icons};

/// Longer text scrolls.
const MAX_LINES: usize = 24;

/// How many characters of one line are shown. Copying gives them all.
const MAX_LINE: usize = 2000;

/// How one cell's outputs are being looked at. It outlasts a run, so that a chart stays a chart.
#[derive(Default)]
pub struct Outputs {
    /// By the output's position.
    slots: HashMap<usize, Slot>,
    /// What is being typed for the running cell, once it has asked.
    answer: Option<String>,
}

#[derive(Default)]
struct Slot {
    viewer: Viewer,
    height: Option<f32>,
}

impl Outputs {
    pub fn show(&mut self, ui: &mut Ui, notebook: &mut Notebook, cell: CellId, commands: &mut Vec<Command>) {
        let colours = theme::colours(ui);
        let is_running = matches!(notebook.status(cell), Status::Running(_) | Status::Asking);
        let count = notebook.outputs(cell).len();
        self.slots.retain(|&at, _| at < count || is_running);
        for at in 0..count {
            let slot = self.slots.entry(at).or_default();
            let space = slot.height.map(|it| Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), it)));
            if let Some(space) = space.filter(|space| !ui.is_rect_visible(*space)) {
                ui.advance_cursor_after_rect(space);
                continue;
            }
            let shown = ui.scope_builder(UiBuilder::new().scope_id(ui.scope_id().with(at)), |ui| {
                match &notebook.outputs(cell)[at] {
                    Output::Printed(printed) => text(ui, printed, colours.text, is_running),
                    Output::Warning(warning) => tinted(ui, colours.warning, |ui| {
                        _ = ui.colored_label(colours.warning, format!("warning: {}", shortened(warning, MAX_LINE)));
                    }),
                    Output::Value(_) => slot.viewer.show(ui, notebook, cell, at, commands),
                }
            });
            slot.height = Some(shown.response.rect.height());
        }
        failure(ui, notebook, cell, commands);
        self.ask(ui, notebook, cell, commands);
    }

    fn ask(&mut self, ui: &mut Ui, notebook: &mut Notebook, cell: CellId, commands: &mut Vec<Command>) {
        let (status, is_new) = (notebook.status(cell), self.answer.is_none());
        // The field stays between questions, or what is typed then would be taken for commands.
        if status != Status::Asking && (is_new || !matches!(status, Status::Running(_))) {
            return commands.extend(self.answer.take().map(|_| Command::Resume));
        }
        let id = ui.scope_id().with("input");
        let answer = self.answer.get_or_insert_default();
        let given = ui.horizontal(|ui| {
            let field = TextEdit::singleline(answer).id(id).font(TextStyle::Monospace).margin(vec2(8.0, 5.0));
            let field = field.hint_text("Type a line, then Enter").desired_width(ui.available_width() - 130.0);
            let field = ui.add(field.return_key(None)).accessible_name("Input for the cell");
            let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if is_new {
                field.request_focus();
                field.scroll_to_me(None);
            }
            let is_ended = ui.button("End of input").clicked();
            (is_entered || is_ended).then_some(is_entered)
        });
        if let Some(has_line) = given.inner.filter(|_| status == Status::Asking) {
            notebook.answer(has_line.then_some(&std::mem::take(answer)));
            ui.ctx().request_repaint();
        }
    }
}

/// Whether a cell has anything to show.
pub fn has_any(notebook: &Notebook, cell: CellId) -> bool {
    !notebook.outputs(cell).is_empty() || notebook.failure(cell).is_some() || notebook.status(cell) == Status::Asking
}

fn failure(ui: &mut Ui, notebook: &Notebook, cell: CellId, commands: &mut Vec<Command>) {
    let Some(failure) = notebook.failure(cell) else { return };
    let colours = theme::colours(ui);
    let colour = if failure.was_stopped { colours.warning } else { colours.error };
    let (message, details) = failure.report.split_once('\n').unwrap_or((&failure.report, ""));
    tinted(ui, colour, |ui| {
        ui.label(RichText::new(shortened(message, MAX_LINE)).font(fonts::bold(14.0)).color(colour));
        if !details.is_empty() {
            text(ui, details, colours.text, false);
        }
        if let Some((cause, _)) = notebook.failure_sites(cell).into_iter().find(|(at, _)| *at != cell)
            && ui.link("Go to the cell where it happened").clicked()
        {
            commands.push(Command::Show(cause));
        }
    });
}

fn tinted(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(colour.gamma_multiply(0.08)).corner_radius(ROUNDING).inner_margin(10).show(ui, |ui| {
        ui.take_available_width();
        contents(ui);
    });
}

/// Text as a terminal would show it. One line wraps, but several may be a matrix, and so they scroll.
fn text(ui: &mut Ui, whole: &str, colour: Color32, follows_the_end: bool) {
    let label = |text: String| Label::new(RichText::new(text).monospace().color(colour));
    let count = whole.lines().count();
    let shown = ui.scope(|ui| {
        if count <= 1 {
            return ui.add(label(shortened(whole.trim_end_matches('\n'), MAX_LINE)).wrap());
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let line_height = ui.text_style_height(&TextStyle::Monospace).round();
        let area =
            ScrollArea::new([true, count > MAX_LINES]).auto_shrink([false, true]).stick_to_bottom(follows_the_end);
        let height = line_height * count.min(MAX_LINES) as f32;
        let area = area.max_height(height).min_scrolled_height(height);
        let lines = area.show_rows(ui, line_height, count, |ui, rows| {
            let rows = if count > MAX_LINES { rows } else { 0..count };
            let lines: Vec<_> =
                whole.lines().skip(rows.start).take(rows.len()).map(|it| shortened(it, MAX_LINE)).collect();
            let text = RichText::new(lines.join("\n")).monospace().color(colour).line_height(Some(line_height));
            ui.add(Label::new(text).extend())
        });
        lines.inner
    });
    shown.inner.context_menu(|ui| {
        if ui.button("Copy all").clicked() {
            ui.ctx().copy_text(whole.into());
        }
    });
}

/// A quiet button beside an output.
fn tool(ui: &mut Ui, label: &str, is_on: Option<bool>) -> bool {
    let colour = theme::colours(ui).accent;
    let style = ui.style().clone();
    icons::make_small(ui);
    ui.visuals_mut().override_text_color = Some(colour);
    let is_clicked = icons::button(ui, None, label, label, is_on).clicked();
    ui.set_style(style);
    is_clicked
}
