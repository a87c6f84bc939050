//! The widget of one cell: its focus, the pointer, what a screen reader is told, and the problems listed under it.

use std::ops::Range;

use burin_cells::{CellId, Kind};
use burin_ide_core::Severity;
use eframe::egui::emath::TSTransform;
use eframe::egui::output::IMEOutput;
use eframe::egui::text::LayoutJob;
use eframe::egui::text_selection::accesskit_text::update_accesskit_for_text_widget;
use eframe::egui::{
    Align, Button, Color32, CursorIcon, EventFilter, FontId, IMEPurpose, PointerButton, Response, Sense, TextFormat,
    TextStyle, Ui, ViewportCommand, WidgetInfo, accesskit, vec2,
};
use pulldown_cmark::{Event as Markdown, Parser};

use super::layout::Laid;
use super::{Action, Editors, widget};
use crate::theme;

/// Half-typed code is nearly always wrong, so its problems wait for a pause of this many seconds.
const PAUSE: f64 = 0.7;
const MOST_LISTED: usize = 5;

impl Editors {
    /// Shows a cell's editor, across the available width. `error` is the part of its text at which a run failed.
    pub fn show(&mut self, ui: &mut Ui, cell: CellId, error: Option<Range<usize>>) -> Response {
        let (id, width) = (widget(cell), ui.available_width());
        let Some(editor) = self.cells.get_mut(&cell) else {
            return ui.allocate_response(vec2(width, 0.0), Sense::hover());
        };
        editor.width = width;
        // A dialog that has just closed keeps the focus from everything under it for one more frame.
        let is_free = ui.memory(|memory| memory.allows_interaction(ui.layer_id()));
        if self.current == Some(cell) && self.takes_focus {
            // The click that asked for it, on a glyph's button for one, would take it away again in the same frame.
            self.takes_focus = !is_free || ui.input(|it| it.pointer.any_click() || it.pointer.any_pressed());
            if !self.takes_focus {
                ui.memory_mut(|memory| memory.request_focus(id));
            } else if is_free {
                ui.ctx().request_repaint();
            }
        }
        if ui.memory(|memory| memory.has_focus(id)) && !self.takes_focus {
            self.set_current(cell);
            let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
            self.read_keys(cell);
        }
        let galley = self.lay_out(cell);
        let (_, rect) = ui.allocate_space(vec2(width, galley.size().y));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        let mut laid = Laid::new(galley, rect.min);
        if self.read_pointer(ui, cell, &response, &laid) | self.keep_in_colour(cell, &laid, ui.clip_rect()) {
            laid = Laid::new(self.lay_out(cell), rect.min);
        }
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let shows_problems = !self.is_being_typed(cell);
        if ui.is_rect_visible(rect) {
            self.paint(ui, cell, &laid, has_focus, shows_problems, error);
        }
        self.describe(ui, cell, &response, &laid);
        if self.current == Some(cell) {
            self.show_at_caret(ui, cell, &response, &laid);
        }
        self.show_hover(ui, cell, &response, &laid);
        response.context_menu(|ui| self.context_menu(ui, cell));
        if shows_problems {
            self.list_problems(ui, cell);
        }
        response
    }

    /// Gives whether the text changed.
    fn read_pointer(&mut self, ui: &Ui, cell: CellId, response: &Response, laid: &Laid) -> bool {
        if response.hovered() {
            ui.set_cursor_icon(CursorIcon::Text);
        }
        if self.drag_number(ui, cell, response, laid) {
            return true;
        }
        let (Some(point), Some(editor)) = (response.interact_pointer_pos(), self.cells.get_mut(&cell)) else {
            return false;
        };
        let (buffer, under) = (&mut editor.buffer, laid.galley.cursor_from_pos(point - laid.origin));
        let is_secondary = ui.input(|input| input.pointer.button_down(PointerButton::Secondary));
        // A right click in the selection is about the selection.
        if is_secondary && buffer.selection().contains(&buffer.offset(under)) {
            return false;
        }
        if buffer.cursor.pointer_interaction(ui, response, under, &laid.galley, response.dragged())
            || response.clicked()
        {
            self.set_current(cell);
            response.request_focus();
            (self.menu, self.notice, self.renaming, self.takes_focus) = (None, None, None, false);
            self.follows_caret = !ui.clip_rect().contains(point);
        }
        if response.clicked() && ui.input(|input| input.modifiers.command) {
            self.perform(Action::Definition);
        }
        false
    }

    fn is_being_typed(&self, cell: CellId) -> bool {
        let wait = self.edited_at + PAUSE - self.ctx.input(|input| input.time);
        let is_waiting = self.current == Some(cell) && wait > 0.0;
        if is_waiting {
            self.ctx.request_repaint_after_secs(wait as f32);
        }
        is_waiting || self.current == Some(cell) && self.menu.is_some()
    }

    fn describe(&self, ui: &Ui, cell: CellId, response: &Response, laid: &Laid) {
        let editor = &self.cells[&cell];
        response.widget_info(|| {
            let (text, number) = (editor.buffer.text(), self.order.iter().take_while(|&&it| it != cell).count() + 1);
            let label = format!("{} of cell {number}", if editor.kind == Kind::Code { "Code" } else { "Text" });
            WidgetInfo { label: Some(label), ..WidgetInfo::text_edit(true, text, text, "") }
        });
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_role(accesskit::Role::MultilineTextInput);
            node.add_action(accesskit::Action::SetValue);
            node.add_action(accesskit::Action::ReplaceSelectedText);
        });
        let (selection, shift) = (editor.buffer.characters(), TSTransform::from_translation(laid.origin.to_vec2()));
        update_accesskit_for_text_widget(ui.ctx(), response.id, Some(selection), shift, &laid.galley);
    }

    fn show_at_caret(&mut self, ui: &mut Ui, cell: CellId, response: &Response, laid: &Laid) {
        let buffer = &self.cells[&cell].buffer;
        let caret = laid.caret(buffer, buffer.caret());
        if std::mem::take(&mut self.follows_caret) {
            ui.scroll_to_rect(caret.expand2(vec2(0.0, laid.row_height)), None);
        }
        if ui.memory(|memory| memory.owns_ime_events(response.id)) {
            let (purpose, rect) = (IMEPurpose::Normal, response.rect);
            let output = IMEOutput { purpose, rect, cursor_rect: caret, should_interrupt_composition: false };
            ui.output_mut(|it| it.ime = Some(output));
        } else {
            self.composing.clear();
        }
        self.show_menu(ui, cell, caret);
        self.show_renaming(ui, caret);
    }

    fn context_menu(&mut self, ui: &mut Ui, cell: CellId) {
        for title in ["Cut", "Copy", "Paste"] {
            if ui.button(title).clicked() {
                match title {
                    "Paste" => ui.send_viewport_cmd(ViewportCommand::RequestPaste),
                    _ => self.copy(cell, title == "Cut"),
                }
                self.focus(cell);
            }
        }
        if self.cells[&cell].kind == Kind::Code {
            ui.separator();
            for action in [Action::Definition, Action::Rename, Action::Comment, Action::Format, Action::Help] {
                let keys = ui.ctx().format_shortcut(&action.shortcut());
                if ui.add(Button::new(action.title()).shortcut_text(keys)).clicked() {
                    self.perform(action);
                }
            }
        }
    }

    fn list_problems(&mut self, ui: &mut Ui, cell: CellId) {
        let (marks, colours, mut chosen) = (&self.cells[&cell].marks, theme::colours(ui), None);
        for (_, problem) in marks.problems.iter().take(MOST_LISTED) {
            ui.horizontal_wrapped(|ui| {
                let colour = if problem.severity == Severity::Error { colours.error } else { colours.warning };
                ui.label(with_code(ui, &problem.message, colour));
                for (title, edits) in &problem.fixes {
                    let button = ui.add(Button::new(with_code(ui, title, colours.text)).small());
                    if button.clicked() && self.is_current(marks) {
                        chosen = Some(edits.clone());
                    }
                }
                if let Some(hint) = &problem.hint {
                    ui.label(with_code(ui, hint, colours.weak));
                }
            });
        }
        if let Some(edits) = chosen {
            self.apply(&edits);
            self.focus(cell);
        }
    }
}

/// A message in small type, in which backticks enclose code as they do in Markdown.
pub fn with_code(ui: &Ui, message: &str, colour: Color32) -> LayoutJob {
    let (mut job, size) = (LayoutJob::default(), TextStyle::Body.resolve(ui.style()).size - 1.0);
    let mut add = |text: &str, font| {
        job.append(text, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) })
    };
    let mut done = 0;
    for (event, range) in Parser::new(message).into_offset_iter() {
        if let Markdown::Code(code) = event {
            add(&message[done..range.start], FontId::proportional(size));
            add(&code, FontId::monospace(size));
            done = range.end;
        }
    }
    add(&message[done..], FontId::proportional(size));
    job
}
