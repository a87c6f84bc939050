//! What the keyboard, the clipboard and the system's input method do to the cell that has the caret.

use burin_cells::{CellId, Kind};
use burin_keyboards::Key as Typed;
use eframe::egui::accesskit::{Action as Access, ActionData};
use eframe::egui::text::CCursor;
use eframe::egui::text_selection::text_cursor_state::{ccursor_next_word, ccursor_previous_word};
use eframe::egui::{Event, ImeEvent, Key, Modifiers};

use super::buffer::Buffer;
use super::{Action, Editors, Stroke, widget};

/// How many rows Page Up and Page Down move.
const PAGE: usize = 20;

/// The character that an event types, and whether Alt was held.
///
/// Alt+i arrives as a key and then as the text `i`, and only the text knows of Shift and the layout. So the text is
/// what counts, unless none follows, as when the system keeps Alt+i for an accent.
pub fn typed(event: &Event, next: Option<&Event>, modifiers: &mut Modifiers) -> Vec<Typed> {
    match event {
        Event::ModifiersChanged(now) => *modifiers = *now,
        Event::Key { key, modifiers: now, pressed, .. } => {
            *modifiers = *now;
            let is_alone = *pressed && now.alt && !now.ctrl && !now.command && !matches!(next, Some(Event::Text(_)));
            if let Some(key) = key.name().parse::<char>().ok().filter(|_| is_alone) {
                return vec![Typed::Alt(if now.shift { key } else { key.to_ascii_lowercase() })];
            }
        }
        Event::Text(text) => return text.chars().map(|it| Typed::character(it, false, modifiers.alt)).collect(),
        Event::Ime(ImeEvent::Commit(text)) => {
            return text.chars().filter(|it| !it.is_control()).map(Typed::Text).collect();
        }
        _ => {}
    }
    Vec::new()
}

impl Editors {
    /// Takes the keys of this frame that are still unread, and expands a glyph's name that they end in.
    pub fn finish_typing(&mut self) {
        if let Some(cell) = self.focused().filter(|it| self.renaming.is_none() && self.cells.contains_key(it)) {
            self.read_keys(cell);
            self.press(cell, Typed::Enter);
            self.menu = None;
        }
    }

    /// Removes the events that it uses, so that neither the host nor the next cell acts on them again.
    pub(super) fn read_keys(&mut self, cell: CellId) {
        let (events, mut modifiers) = self.ctx.input_mut(|input| (std::mem::take(&mut input.events), input.modifiers));
        let (mut events, mut unused, mut has_left) = (events.into_iter().peekable(), Vec::new(), false);
        while let Some(event) = events.next() {
            let keys = typed(&event, events.peek(), &mut modifiers);
            if has_left || !self.read_event(cell, &event, &keys) {
                unused.push(event);
                continue;
            }
            has_left = self.focused() != Some(cell) || self.renaming.is_some();
            self.follows_caret = true;
        }
        self.ctx.input_mut(|input| input.events = unused);
    }

    fn read_event(&mut self, cell: CellId, event: &Event, keys: &[Typed]) -> bool {
        match event {
            _ if !keys.is_empty() => {
                self.composing.clear();
                keys.iter().for_each(|&key| self.type_key(cell, key));
            }
            Event::Ime(ImeEvent::Preedit { text, .. } | ImeEvent::Commit(text)) => {
                // Some systems send an empty one whenever they are told where the caret is.
                return std::mem::replace(&mut self.composing, text.trim_matches(char::is_control).into()) != *text;
            }
            Event::Ime(ImeEvent::DeleteSurrounding { before_chars, after_chars }) => {
                self.edit(cell, Stroke::Deleting, |buffer| {
                    let caret = buffer.characters().primary;
                    buffer.replace(buffer.offset(caret - *before_chars)..buffer.offset(caret + *after_chars), "");
                });
            }
            Event::Paste(text) => self.paste(cell, text),
            Event::Copy | Event::Cut => self.copy(cell, *event == Event::Cut),
            Event::Key { key, modifiers, pressed: true, .. } if self.composing.is_empty() => {
                return self.read_key(cell, *key, *modifiers);
            }
            Event::AccessKitActionRequest(request) if request.target_node == widget(cell).accesskit_id() => {
                match (request.action, &request.data) {
                    (Access::SetValue, Some(ActionData::Value(text))) => {
                        self.select(cell, 0..self.text(cell).len());
                        self.paste(cell, text);
                    }
                    (Access::ReplaceSelectedText, Some(ActionData::Value(text))) => self.paste(cell, text),
                    _ => return self.move_caret(cell, event),
                }
            }
            _ => return false,
        }
        true
    }

    fn type_key(&mut self, cell: CellId, key: Typed) {
        self.notice = None;
        if key == Typed::Text(' ') && !self.cells[&cell].buffer.before().ends_with(' ') {
            // Undo takes back a word at a time.
            self.streak = None;
        }
        if !self.press(cell, key)
            && let Typed::Text(character) = key
        {
            self.edit(cell, Stroke::Typing, |buffer| buffer.type_character(character));
        }
        if self.cells[&cell].kind == Kind::Markdown && matches!(key, Typed::Text(_)) {
            // In Markdown a backtick starts code, so a name is expanded only by Tab, as if it had been pasted.
            self.press(cell, Typed::Paste);
        }
        self.offer_completions(cell, true);
    }

    /// Gives a key to the input method, and gives whether that made an edit.
    fn press(&mut self, cell: CellId, key: Typed) -> bool {
        let Some(edit) = self.input.press(self.cells[&cell].buffer.before(), key) else { return false };
        self.edit(cell, Stroke::Typing, |buffer| buffer.replace(edit.start..buffer.selection().end, &edit.insert));
        true
    }

    pub(super) fn paste(&mut self, cell: CellId, text: &str) {
        self.press(cell, Typed::Paste);
        self.menu = None;
        self.edit(cell, Stroke::Alone, |buffer| buffer.insert(&text.replace("\r\n", "\n").replace('\r', "\n")));
    }

    /// With no selection, it takes the whole line.
    pub(super) fn copy(&mut self, cell: CellId, cuts: bool) {
        let (buffer, text) = (&self.cells[&cell].buffer, self.text(cell));
        let line = buffer.line_at(buffer.caret());
        let range = Some(buffer.selection()).filter(|it| !it.is_empty());
        let range = range.unwrap_or(line.start..text.len().min(line.end + 1));
        if !range.is_empty() {
            self.ctx.copy_text(text[range.clone()].into());
        }
        if cuts {
            self.menu = None;
            self.edit(cell, Stroke::Alone, |buffer| buffer.replace(range, ""));
        }
    }

    fn read_key(&mut self, cell: CellId, key: Key, modifiers: Modifiers) -> bool {
        if let Some(action) = Action::ALL.into_iter().find(|it| it.is_pressed(key, modifiers)) {
            self.perform(action);
            if matches!(action, Action::Find | Action::Replace) {
                self.blur();
            }
            return true;
        }
        if modifiers.is_none() && self.menu_key(cell, key) {
            return true;
        }
        let (text, caret) = (self.text(cell), self.cells[&cell].buffer.characters().primary);
        let by_word = modifiers.ctrl || modifiers.alt;
        match key {
            Key::Escape => self.blur(),
            Key::Enter if modifiers.is_none() => {
                self.press(cell, Typed::Enter);
                self.edit(cell, Stroke::Alone, Buffer::break_line);
            }
            Key::Tab if modifiers.is_none() => {
                self.tab(cell);
                return true;
            }
            Key::Tab if modifiers.shift_only() => self.edit(cell, Stroke::Alone, Buffer::unindent),
            Key::CloseBracket if modifiers.command => self.edit(cell, Stroke::Alone, Buffer::indent),
            Key::OpenBracket if modifiers.command => self.edit(cell, Stroke::Alone, Buffer::unindent),
            Key::Backspace if by_word => self.delete_to(cell, ccursor_previous_word(&text, caret)),
            Key::Backspace => {
                self.press(cell, Typed::Other);
                self.edit(cell, Stroke::Deleting, Buffer::backspace);
                self.offer_completions(cell, false);
                return true;
            }
            Key::Delete if by_word => self.delete_to(cell, ccursor_next_word(&text, caret)),
            Key::Delete => self.delete_to(cell, caret + 1),
            _ if self.move_by_key(cell, key, modifiers) => {}
            _ => return false,
        }
        self.press(cell, Typed::Other);
        (self.menu, self.notice) = (None, None);
        true
    }

    fn delete_to(&mut self, cell: CellId, other: CCursor) {
        self.edit(cell, Stroke::Deleting, |buffer| buffer.delete_to(other));
    }

    fn tab(&mut self, cell: CellId) {
        let editor = &self.cells[&cell];
        let (has_selection, is_code) = (!editor.buffer.selection().is_empty(), editor.kind == Kind::Code);
        if has_selection || editor.buffer.is_in_indentation() {
            self.edit(cell, Stroke::Alone, Buffer::indent);
        } else if self.press(cell, Typed::Tab) {
            self.menu = None;
        } else if is_code || self.input.completions(self.cells[&cell].buffer.before()).is_some() {
            self.request_completions(cell);
        } else {
            self.edit(cell, Stroke::Alone, Buffer::indent);
        }
    }

    /// Up from the first row and down from the last go to the next cell.
    fn move_by_key(&mut self, cell: CellId, key: Key, modifiers: Modifiers) -> bool {
        let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        match key {
            Key::PageUp | Key::PageDown => {
                let arrow = press(if key == Key::PageUp { Key::ArrowUp } else { Key::ArrowDown });
                (0..PAGE).all(|_| self.move_caret(cell, &arrow))
            }
            Key::ArrowUp | Key::ArrowDown if modifiers.is_none() => {
                let (galley, is_up) = (self.lay_out(cell), key == Key::ArrowUp);
                let row = galley.layout_from_cursor(self.cells[&cell].buffer.characters().primary).row;
                let at = self.order.iter().position(|&it| it == cell).unwrap_or_default();
                let (is_edge, next) =
                    if is_up { (row == 0, at.wrapping_sub(1)) } else { (row + 1 == galley.rows.len(), at + 1) };
                let Some(&next) = self.order.get(next).filter(|_| is_edge) else {
                    return self.move_caret(cell, &press(key));
                };
                let end = if is_up { self.text(next).len() } else { self.cells[&next].buffer.line_at(0).end };
                self.select(next, end..end);
                self.go_to(next);
                true
            }
            Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight | Key::Home | Key::End => {
                self.move_caret(cell, &press(key))
            }
            Key::A | Key::B | Key::E if modifiers.ctrl || modifiers.command => self.move_caret(cell, &press(key)),
            _ => false,
        }
    }

    fn move_caret(&mut self, cell: CellId, event: &Event) -> bool {
        let galley = self.lay_out(cell);
        let Some(editor) = self.cells.get_mut(&cell) else { return false };
        let mut selection = editor.buffer.characters();
        let is_used = selection.on_event(self.ctx.os(), event, &galley, widget(cell));
        editor.buffer.cursor.set_char_range(Some(selection));
        is_used
    }
}
