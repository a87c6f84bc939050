//! What the language says about the token that the pointer rests on.

use burin_cells::{CellId, Kind};
use eframe::egui::{Response, Tooltip, Ui};

use super::Editors;
use super::analysis::{Place, Question};
use super::layout::Laid;
use super::view::with_code;
use crate::list::prose;
use crate::theme;

const WIDTH: f32 = 420.0;

pub struct Hovering {
    place: Place,
    since: f64,
    markdown: Option<String>,
}

impl Editors {
    pub(super) fn show_hover(&mut self, ui: &Ui, cell: CellId, response: &Response, laid: &Laid) {
        let editor = &self.cells[&cell];
        let (now, is_still, has_moved) = ui.input(|it| {
            let pointer = &it.pointer;
            let last_move = it.time - f64::from(pointer.time_since_last_movement());
            (
                it.time,
                !pointer.any_down(),
                last_move > self.edited_at && pointer.time_since_last_movement() < pointer.time_since_last_click(),
            )
        });
        // A pointer that was left lying on the text mustn't cover it while the user types.
        let point =
            response.hover_pos().filter(|_| is_still && has_moved && self.menu.is_none() && editor.kind == Kind::Code);
        let Some(offset) = point.and_then(|it| laid.character_at(&editor.buffer, it)) else {
            self.hover.take_if(|it| it.place.cell == cell);
            return;
        };
        let place = Place { cell, offset: editor.marks.token_at(offset).map_or(offset, |it| it.0.start) };
        let anchor = laid.caret(&editor.buffer, place.offset);
        if self.hover.as_ref().is_none_or(|it| it.place != place) {
            self.hover = Some(Hovering { place, since: now, markdown: None });
            self.ask(Question::Hover(place));
        }
        let Some(hover) = &self.hover else { return };
        let wait = ui.style().interaction.tooltip_delay - (now - hover.since) as f32;
        if wait > 0.0 {
            return ui.ctx().request_repaint_after_secs(wait);
        }
        let problems: Vec<_> = self.cells[&cell].marks.problems.iter().filter(|it| it.0.contains(&offset)).collect();
        if problems.is_empty() && hover.markdown.is_none() {
            return;
        }
        let mut tooltip = Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id.with(place.offset), anchor);
        tooltip.popup = tooltip.popup.interactable(false);
        tooltip.width(WIDTH).show(|ui| {
            for (_, problem) in problems {
                ui.label(with_code(ui, &problem.message, theme::colours(ui).warning));
            }
            if let Some(markdown) = &hover.markdown {
                prose::show_at_size(ui, &mut self.markdown, markdown, 14.0);
            }
        });
    }

    pub(super) fn accept_hover(&mut self, place: Place, markdown: Option<String>) {
        if let Some(hover) = self.hover.as_mut().filter(|it| it.place == place) {
            hover.markdown = markdown;
        }
    }
}
