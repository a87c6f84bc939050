//! Glyph input: the input method sees each key before the line editor's usual bindings do.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use burin_keyboards::{Edit, InputMethod, Key};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use reedline::{
    EditCommand, EditMode, Emacs, Highlighter, PromptEditMode, ReedlineEvent, ReedlineRawEvent, StyledText,
    default_emacs_keybindings,
};

use super::MENU;

/// The two halves that the editor needs, since only its highlighter is shown the text.
pub fn new(method: InputMethod) -> (Keys, Watcher) {
    let mut bindings = default_emacs_keybindings();
    let open_or_next = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext]);
    bindings.add_binding(KeyModifiers::NONE, KeyCode::Tab, open_or_next);
    bindings.add_binding(KeyModifiers::SHIFT, KeyCode::BackTab, ReedlineEvent::MenuPrevious);
    let watcher = Watcher::default();
    (Keys { method, usual: Emacs::new(bindings), watcher: watcher.clone() }, watcher)
}

/// Keeps the text before the cursor, as it was last painted.
#[derive(Clone, Default)]
pub struct Watcher(Arc<Mutex<String>>);

impl Watcher {
    fn before(&self) -> MutexGuard<'_, String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Highlighter for Watcher {
    fn highlight(&self, text: &str, cursor: usize) -> StyledText {
        text[..cursor].clone_into(&mut self.before());
        StyledText { buffer: vec![(Default::default(), text.into())] }
    }
}

pub struct Keys {
    method: InputMethod,
    usual: Emacs,
    watcher: Watcher,
}

impl EditMode for Keys {
    fn parse_event(&mut self, event: ReedlineRawEvent) -> ReedlineEvent {
        let event = Event::from(event);
        let key = key(&event);
        let mut before = self.watcher.before();
        let action = match self.method.press(&before, key) {
            Some(edit) if key == Key::Enter => {
                ReedlineEvent::Multiple(vec![replace(&before, edit), ReedlineEvent::Enter])
            }
            Some(edit) => replace(&before, edit),
            None => ReedlineRawEvent::try_from(event).map_or(ReedlineEvent::None, |it| self.usual.parse_event(it)),
        };
        follow(&mut before, &action);
        action
    }

    fn edit_mode(&self) -> PromptEditMode {
        self.usual.edit_mode()
    }
}

fn key(event: &Event) -> Key {
    match *event {
        Event::Key(KeyEvent { code: KeyCode::Char('j'), modifiers: KeyModifiers::CONTROL, .. }) => Key::Enter,
        Event::Key(KeyEvent { code: KeyCode::Char(character), modifiers, .. }) => {
            Key::character(character, modifiers.contains(KeyModifiers::CONTROL), modifiers.contains(KeyModifiers::ALT))
        }
        Event::Key(KeyEvent { code: KeyCode::Tab, .. }) => Key::Tab,
        Event::Key(KeyEvent { code: KeyCode::Enter, modifiers: KeyModifiers::NONE, .. }) => Key::Enter,
        Event::Paste(_) => Key::Paste,
        _ => Key::Other,
    }
}

/// Escape comes first, to close a menu whose choices were for the text that goes.
fn replace(before: &str, edit: Edit) -> ReedlineEvent {
    let removals = before[edit.start..].chars().map(|_| EditCommand::Backspace);
    let commands = removals.chain([EditCommand::InsertString(edit.insert)]).collect();
    ReedlineEvent::Multiple(vec![ReedlineEvent::Esc, ReedlineEvent::Edit(commands)])
}

/// Keys that arrive together are all read before the next paint, so this keeps the text up to date between them. After
/// a move it is unknown, and counts as empty until it is painted.
fn follow(before: &mut String, action: &ReedlineEvent) {
    match action {
        ReedlineEvent::None | ReedlineEvent::Esc => {}
        ReedlineEvent::Multiple(actions) => actions.iter().for_each(|action| follow(before, action)),
        ReedlineEvent::Edit(commands) => commands.iter().for_each(|command| match command {
            EditCommand::InsertChar(character) => before.push(*character),
            EditCommand::InsertString(text) => before.push_str(text),
            EditCommand::Backspace => _ = before.pop(),
            _ => before.clear(),
        }),
        _ => before.clear(),
    }
}

#[cfg(test)]
mod tests {
    use burin_keyboards::Settings;

    use super::*;

    fn text_after(events: impl IntoIterator<Item = Event>) -> String {
        let (mut keys, watcher) = new(InputMethod::new(burin_languages::ALL[0].records, &Settings::default()));
        events.into_iter().for_each(|event| _ = keys.parse_event(event.try_into().unwrap()));
        watcher.before().clone()
    }

    fn typed(text: &str) -> impl Iterator<Item = Event> {
        text.chars().map(|it| Event::Key(if it == '\t' { KeyCode::Tab } else { KeyCode::Char(it) }.into()))
    }

    #[test]
    fn names_become_glyphs_even_when_keys_arrive_together() {
        assert_eq!(text_after(typed("2 3`rho`iota6")), "2 3⍴⍳6");
        assert_eq!(text_after(typed("`iota\t")), "⍳");
    }

    #[test]
    fn alt_types_a_glyph() {
        let alt = Event::Key(KeyEvent::new(KeyCode::Char('i'), KeyModifiers::ALT));
        assert_eq!(text_after([alt].into_iter().chain(typed("4"))), "⍳4");
    }

    #[test]
    fn pasted_text_stays_as_it_is() {
        assert_eq!(text_after([Event::Paste("`rho `iota".into())].into_iter().chain(typed("5"))), "`rho `iota5");
    }
}
