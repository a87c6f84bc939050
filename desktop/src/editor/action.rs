//! The editor's commands, for keys, menus and the palette.

use burin_cells::Kind;
use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::analysis::{Place, Question};
use super::{Editors, Event, Stroke};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Find,
    Replace,
    Rename,
    Definition,
    Complete,
    Fix,
    Comment,
    Format,
    Help,
}

impl Action {
    pub const ALL: [Self; 9] = [
        Self::Find,
        Self::Replace,
        Self::Rename,
        Self::Definition,
        Self::Complete,
        Self::Fix,
        Self::Comment,
        Self::Format,
        Self::Help,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Find => "Find",
            Self::Replace => "Find and replace",
            Self::Rename => "Rename",
            Self::Definition => "Go to definition",
            Self::Complete => "Complete",
            Self::Fix => "Apply the nearest fix",
            Self::Comment => "Toggle comment",
            Self::Format => "Format cell",
            Self::Help => "Help on this glyph",
        }
    }

    pub fn shortcut(self) -> KeyboardShortcut {
        let (modifiers, key) = match self {
            Self::Find => (Modifiers::COMMAND, Key::F),
            Self::Replace => (Modifiers::CTRL, Key::H),
            Self::Rename => (Modifiers::NONE, Key::F2),
            Self::Definition => (Modifiers::NONE, Key::F12),
            Self::Complete => (Modifiers::CTRL, Key::Space),
            Self::Fix => (Modifiers::COMMAND, Key::Period),
            Self::Comment => (Modifiers::COMMAND, Key::Slash),
            Self::Format => (Modifiers::COMMAND | Modifiers::SHIFT, Key::I),
            Self::Help => (Modifiers::NONE, Key::F1),
        };
        KeyboardShortcut::new(modifiers, key)
    }

    pub fn is_pressed(self, key: Key, modifiers: Modifiers) -> bool {
        self.shortcut().logical_key == key && modifiers.matches_logically(self.shortcut().modifiers)
    }

    fn needs_caret(self) -> bool {
        !matches!(self, Self::Find | Self::Replace | Self::Help)
    }
}

impl Editors {
    pub fn perform(&mut self, action: Action) {
        self.notice = None;
        let place = self.place_in_code();
        if let Some(place) = place.filter(|_| action.needs_caret()) {
            self.focus(place.cell);
        }
        match (action, place) {
            (Action::Find | Action::Replace, _) => self.start_finding(action == Action::Replace),
            (Action::Help, _) => self.events.push(Event::Help(place.and_then(|it| self.topic(it)).unwrap_or_default())),
            (_, None) => self.notice = Some(format!("“{}” needs the caret in a code cell.", action.title())),
            (Action::Rename, Some(place)) => self.start_renaming(place),
            (Action::Definition, Some(place)) => self.ask(Question::Definition(place)),
            (Action::Complete, Some(place)) => self.request_completions(place.cell),
            (Action::Fix, Some(place)) => self.fix_nearest(place),
            (Action::Format, Some(place)) => self.ask(Question::Format(place.cell)),
            (Action::Comment, Some(place)) => {
                let mark = self.hosted.records.comment;
                self.edit(place.cell, Stroke::Alone, |buffer| buffer.toggle_comment(mark));
            }
        }
    }

    /// A cell that has the keyboard reads these among its other keys, in order.
    pub(super) fn read_shortcuts(&mut self) {
        if self.focused().is_none() {
            for action in Action::ALL.into_iter().filter(|it| !it.needs_caret()) {
                if self.ctx.input_mut(|input| input.consume_shortcut(&action.shortcut())) {
                    self.perform(action);
                }
            }
        }
    }

    /// The glyph or system function beside the caret.
    fn topic(&self, Place { cell, offset }: Place) -> Option<String> {
        let editor = self.cells.get(&cell).filter(|it| it.kind == Kind::Code)?;
        let (text, marks) = (editor.buffer.text(), &editor.marks);
        let topic = |character: Option<char>, at: usize| {
            let token = marks.token_at(at).map(|it| marks.text[it.0.clone()].to_string());
            token
                .into_iter()
                .chain(character.map(String::from))
                .find(|it| self.hosted.records.by_spelling(it).is_some())
        };
        let (before, after) = (text[..offset].chars().next_back(), text[offset..].chars().next());
        topic(after, offset).or_else(|| topic(before, offset.checked_sub(1)?))
    }

    fn fix_nearest(&mut self, Place { cell, offset }: Place) {
        let marks = &self.cells[&cell].marks;
        let fixable = marks.problems.iter().filter(|(_, it)| !it.fixes.is_empty() && self.is_current(marks));
        match fixable.min_by_key(|(range, _)| offset.abs_diff(offset.clamp(range.start, range.end))) {
            Some((_, problem)) => self.apply(&problem.fixes[0].1.clone()),
            None => self.notice = Some("This cell has nothing to fix.".into()),
        }
    }

    /// Whether marks are about the code as it is, so that their fixes can be made.
    pub(super) fn is_current(&self, marks: &super::marks::Marks) -> bool {
        !self.is_changed && marks.revision == self.analysis.revision()
    }
}
