//! The box that asks for a name's new spelling.

use burin_ide_core::Role;
use eframe::egui::{Id, Key, Modifiers, Popup, Rect, RichText, Ui};

use super::analysis::{Place, Question};
use super::view::with_code;
use super::{Editors, Field};
use crate::theme;

const WIDTH: f32 = 260.0;

pub struct Renaming {
    place: Place,
    name: Field,
}

impl Editors {
    pub(super) fn start_renaming(&mut self, place: Place) {
        let marks = &self.cells[&place.cell].marks;
        let is_name = |(range, role): &&(std::ops::Range<usize>, Role)| {
            !matches!(role, Role::Comment | Role::String | Role::Number | Role::Keyword)
                && self.hosted.records.by_spelling(&marks.text[range.clone()]).is_none()
        };
        let mut beside = [place.offset, place.offset.saturating_sub(1)].into_iter().filter_map(|it| marks.token_at(it));
        let Some((range, _)) = beside.find(is_name).filter(|_| marks.text == self.text(place.cell)) else {
            self.notice = Some("Put the caret on a name to rename it.".into());
            return;
        };
        let mut name = Field::new(self.hosted, "New name");
        name.text = marks.text[range.clone()].into();
        name.focus();
        (self.renaming, self.menu) = (Some(Renaming { place: Place { offset: range.start, ..place }, name }), None);
        self.takes_focus = false;
    }

    pub(super) fn finish_renaming(&mut self) {
        if let Some(renaming) = self.renaming.take() {
            self.notice = None;
            self.focus(renaming.place.cell);
        }
    }

    pub(super) fn show_renaming(&mut self, ui: &Ui, caret: Rect) {
        let Some(Renaming { place, name }) = &mut self.renaming else { return };
        let popup = Popup::new(Id::unique("rename"), ui.ctx().clone(), caret, ui.layer_id());
        let shown = popup.width(WIDTH).gap(2.0).accessible_name("Rename").show(|ui| {
            name.show(ui, WIDTH);
            match &self.notice {
                Some(why) => ui.label(with_code(ui, why, theme::colours(ui).error)),
                None => ui.label(RichText::new("Enter renames it in every cell").small().weak()),
            };
        });
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if is_pressed(Key::Enter) {
            let question = Question::Rename(*place, name.text.trim().into());
            name.focus();
            self.ask(question);
        } else if is_pressed(Key::Escape) {
            self.finish_renaming();
        } else if ui.input(|it| it.pointer.any_pressed()) && !shown.is_some_and(|it| it.response.contains_pointer()) {
            (self.renaming, self.notice) = (None, None);
        }
    }
}
