//! The menu that completes a glyph's name or meaning, or a name in the code.

use burin_cells::{CellId, Kind};
use burin_ide_core::{Completion, typing};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, FontId, Key, Popup, Rect, RichText, TextFormat, TextStyle, Ui, vec2};

use super::analysis::{Place, Question};
use super::view::with_code;
use super::{Editors, Stroke, colour, widget};
use crate::theme;

const ROWS: usize = 8;
const WIDTH: f32 = 440.0;

#[derive(Default)]
pub struct Menu {
    items: Vec<Completion>,
    selected: usize,
    /// Whether the user asked for it or has moved in it. Until then, Enter starts a line as usual.
    is_wanted: bool,
    /// The caret that the items are for, unless newer ones are on their way.
    place: Option<Place>,
    /// The user took the first item before it came.
    takes_first: bool,
}

impl Editors {
    /// Opens, narrows or closes the menu, after a key that typed or deleted.
    pub(super) fn offer_completions(&mut self, cell: CellId, may_open: bool) {
        let editor = &self.cells[&cell];
        let (before, is_open) = (editor.buffer.before(), self.menu.is_some());
        let in_word = |it: &char| it.is_alphabetic() || *it == '_';
        let word = before.chars().rev().take_while(in_word).count();
        let is_triggered =
            before.trim_end_matches(|it| in_word(&it)).ends_with(self.hosted.language.completion_triggers());
        let may_open = may_open && editor.kind == Kind::Code;
        let is_due = match self.input.completions(before) {
            Some(glyphs) => is_open || may_open && self.input.is_in_code(&before[..glyphs.start]),
            None => is_open && word > 0 || may_open && (word > 1 || is_triggered),
        };
        if is_due { self.fill_menu(cell) } else { self.menu = None }
    }

    pub(super) fn request_completions(&mut self, cell: CellId) {
        self.menu = Some(Menu { is_wanted: true, ..Menu::default() });
        self.fill_menu(cell);
    }

    fn fill_menu(&mut self, cell: CellId) {
        let buffer = &self.cells[&cell].buffer;
        let (place, glyphs) =
            (Place { cell, offset: buffer.caret() }, typing::completions(&self.input, buffer.before()));
        self.menu.get_or_insert_default().place = None;
        match glyphs {
            Some(glyphs) => self.accept_completions(place, glyphs),
            None => self.ask(Question::Completions(place)),
        }
    }

    pub(super) fn accept_completions(&mut self, place: Place, mut items: Vec<Completion>) {
        let (text, caret) = (self.text(place.cell), self.caret(place.cell));
        let Some(menu) = self.menu.take().filter(|_| self.current == Some(place.cell) && caret == place.offset) else {
            return;
        };
        if items.first().is_some_and(|it| text[it.edit.range] == it.edit.text) && !menu.is_wanted {
            items.clear();
        }
        let takes_first = menu.takes_first || menu.is_wanted && menu.items.is_empty() && items.len() == 1;
        self.menu = (!items.is_empty()).then_some(Menu { items, selected: 0, place: Some(place), ..menu });
        if takes_first {
            self.take_completion(place.cell, 0);
        }
    }

    /// Gives whether the menu used the key.
    pub(super) fn menu_key(&mut self, cell: CellId, key: Key) -> bool {
        let Some(menu) = &mut self.menu else { return false };
        let (count, selected) = (menu.items.len(), menu.selected);
        match key {
            Key::Tab => self.take_completion(cell, selected),
            _ if count == 0 => return false,
            Key::Enter if menu.is_wanted => self.take_completion(cell, selected),
            Key::ArrowDown => (menu.selected, menu.is_wanted) = ((selected + 1) % count, true),
            Key::ArrowUp => (menu.selected, menu.is_wanted) = ((selected + count - 1) % count, true),
            Key::Escape => self.menu = None,
            _ => return false,
        }
        true
    }

    fn take_completion(&mut self, cell: CellId, index: usize) {
        let Some(mut menu) = self.menu.take() else { return };
        if menu.place.is_none() {
            self.menu = Some(Menu { takes_first: true, ..menu });
        } else {
            let edit = menu.items.swap_remove(index).edit;
            self.edit(cell, Stroke::Alone, |buffer| buffer.replace(edit.range.into(), &edit.text));
        }
    }

    pub(super) fn show_menu(&mut self, ui: &Ui, cell: CellId, caret: Rect) {
        let Some(menu) = self.menu.as_ref().filter(|it| !it.items.is_empty()) else { return };
        let popup = Popup::new(widget(cell).with("menu"), ui.ctx().clone(), caret, ui.layer_id());
        let shown = popup.width(WIDTH).gap(2.0).accessible_name("Completions").show(|ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = menu.items.iter().enumerate().skip((menu.selected + 1).saturating_sub(ROWS)).take(ROWS);
            let mut chosen = None;
            for (at, item) in rows {
                let row = Button::selectable(at == menu.selected, label(ui, item)).right_text("").truncate();
                chosen = chosen.or(ui.add(row.min_size(vec2(WIDTH, 0.0))).clicked().then_some(at));
            }
            ui.add_space(6.0);
            if let Some(documentation) = &menu.items[menu.selected].documentation {
                ui.label(with_code(ui, &documentation.replace('\n', " "), theme::colours(ui).text));
                ui.add_space(4.0);
            }
            ui.label(
                RichText::new(format!("Tab takes it · {} of {}", menu.selected + 1, menu.items.len())).small().weak(),
            );
            chosen
        });
        match shown {
            Some(shown) if shown.inner.is_some() => {
                self.take_completion(cell, shown.inner.unwrap_or_default());
                self.focus(cell);
            }
            Some(shown) if shown.response.contains_pointer() => {}
            _ if self.focused().is_none() => self.menu = None,
            _ => {}
        }
    }
}

fn label(ui: &Ui, item: &Completion) -> LayoutJob {
    let mut job = LayoutJob::default();
    let format = |font, colour| TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
    // A glyph's label goes on to list its names and keys.
    let (code, words) = match item.label.strip_prefix(&item.edit.text).and_then(|it| it.strip_prefix(' ')) {
        Some(words) => (&item.edit.text, Some(words)),
        None => (&item.label, item.detail.as_deref()),
    };
    job.append(code, 0.0, format(TextStyle::Monospace.resolve(ui.style()), colour(item.role, ui.visuals().dark_mode)));
    if let Some(words) = words {
        job.append(&format!(" {words}"), 8.0, format(FontId::proportional(13.0), theme::colours(ui).text));
    }
    job
}
