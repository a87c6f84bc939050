//! A one-line text box in which glyphs can be typed as they are in a cell.

use burin_keyboards::{InputMethod, Key as Typed, Settings};
use burin_languages::Hosted;
use eframe::egui::text::CCursorRange;
use eframe::egui::text_edit::TextEditState;
use eframe::egui::{Event, Id, Key, Modifiers, Response, TextEdit, TextStyle, Ui, WidgetInfo, accesskit};

use super::keys::typed;

pub struct Field {
    pub text: String,
    label: &'static str,
    input: InputMethod,
    takes_focus: bool,
}

impl Field {
    /// The label shows while it is empty, and is what a screen reader calls it.
    pub fn new(hosted: &'static Hosted, label: &'static str) -> Self {
        let input = InputMethod::new(hosted.records, &Settings::load().unwrap_or_default());
        Self { text: String::new(), label, input, takes_focus: false }
    }

    /// Gives it the keyboard when it is next shown, with its text selected.
    pub fn focus(&mut self) {
        self.takes_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, width: f32) -> Response {
        let id = Id::unique(("field", self.label));
        let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
        if self.takes_focus {
            // A popup is first laid out unseen, and nothing in it can keep the keyboard until then.
            self.takes_focus = ui.is_sizing_pass();
            state.cursor.set_char_range(Some(CCursorRange::select_all_str(&self.text)));
            state.clone().store(ui.ctx(), id);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if ui.memory(|memory| memory.has_focus(id)) {
            let caret = state.cursor.char_range().map_or(usize::MAX, |it| it.sorted_cursors()[0].index.0);
            let before = self.text.chars().take(caret).collect();
            ui.input_mut(|it| it.events = self.with_glyphs(std::mem::take(&mut it.events), before, it.modifiers));
        }
        let takes_tab = self.input.completions(&self.text).is_some();
        let edit = TextEdit::singleline(&mut self.text).id(id).font(TextStyle::Monospace).lock_focus(takes_tab);
        let hint = eframe::egui::RichText::new(self.label).text_style(TextStyle::Body);
        let response = ui.add(edit.hint_text(hint).desired_width(width));
        response.widget_info(|| WidgetInfo::labeled(accesskit::Role::TextInput, true, self.label));
        response
    }

    /// Turns each of the input method's edits into the keys that would make it.
    fn with_glyphs(&mut self, events: Vec<Event>, mut before: String, mut modifiers: Modifiers) -> Vec<Event> {
        let (mut events, mut rewritten) = (events.into_iter().peekable(), Vec::new());
        while let Some(event) = events.next() {
            let mut keys = typed(&event, events.peek(), &mut modifiers);
            let is_text = !keys.is_empty() && !matches!(event, Event::Ime(_));
            match event {
                Event::Key { key: Key::Tab, pressed: true, .. } => keys.push(Typed::Tab),
                Event::Key { key: Key::Enter, pressed: true, .. } => keys.push(Typed::Enter),
                Event::Paste(_) => keys.push(Typed::Paste),
                Event::Ime(_) => rewritten.push(event.clone()),
                _ => {}
            }
            for key in keys {
                match (self.input.press(&before, key), key) {
                    (Some(edit), _) => {
                        let is_in_box = matches!((&event, key), (Event::Ime(_), Typed::Text(_)));
                        let count = before[edit.start..].chars().count() + usize::from(is_in_box);
                        rewritten.extend(std::iter::repeat_n(backspace(), count));
                        before.replace_range(edit.start.., &edit.insert);
                        rewritten.push(Event::Text(edit.insert));
                    }
                    (None, Typed::Text(character)) => {
                        before.push(character);
                        rewritten.extend(is_text.then(|| Event::Text(character.into())));
                    }
                    (None, _) => {}
                }
            }
            if !is_text && !matches!(event, Event::Ime(_)) {
                rewritten.push(event);
            }
        }
        rewritten
    }
}

fn backspace() -> Event {
    Event::Key { key: Key::Backspace, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}
