//! The input method: key presses and the text before the cursor go in, and edits come out.

use burin_glyphs::{Character, Language, MANIFEST, Manifest};

use crate::Settings;
use crate::names::{Candidate, Names};

/// Types glyphs by a prefix key and a name, by Alt and a key sequence, or by a search for their meaning.
#[derive(Debug, Clone)]
pub struct InputMethod {
    language: &'static Language,
    characters: &'static [Character],
    names: Names,
    prefix: char,
    /// Where the user last typed the prefix key. A prefix anywhere else was pasted or recalled.
    typed_prefix: Option<usize>,
    /// A key pressed with Alt that the next key may continue.
    started: Option<char>,
}

/// A key press, as a front end reports it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    /// A character, however the keyboard made it.
    Text(char),
    Alt(char),
    Tab,
    Enter,
    Paste,
    /// Anything else, such as an arrow or Backspace.
    Other,
}

/// A change just before the cursor.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    /// The byte offset from which the text up to the cursor is replaced.
    pub start: usize,
    pub insert: String,
}

/// What could replace the prefix and name that the cursor follows.
#[derive(Debug, Clone)]
pub struct Completions {
    /// The byte offset of the prefix.
    pub start: usize,
    /// The best comes first.
    pub candidates: Vec<Candidate>,
}

impl InputMethod {
    pub fn new(language: &'static Language, settings: &Settings) -> Self {
        Self::with_manifest(&MANIFEST, language, settings)
    }

    pub fn with_manifest(manifest: &Manifest, language: &'static Language, settings: &Settings) -> Self {
        let (characters, names) = (manifest.characters, Names::new(manifest, language));
        Self { language, characters, names, prefix: settings.prefix, typed_prefix: None, started: None }
    }

    /// Takes a key press, given the text before the cursor. An edit is all that the key does, except that Enter also
    /// does its usual job afterwards. With no edit, the front end treats the key as it would have anyway.
    pub fn press(&mut self, before: &str, key: Key) -> Option<Edit> {
        let started = self.started.take();
        match key {
            Key::Text(text) => {
                let edit = started.and_then(|first| self.continue_sequence(before, first, text));
                edit.or_else(|| self.type_text(before, text))
            }
            Key::Alt(first) => self.start_sequence(before, first),
            Key::Tab => self.complete(before),
            Key::Enter => self.finish_typed_name(before),
            Key::Paste => {
                self.typed_prefix = None;
                None
            }
            Key::Other => None,
        }
    }

    /// The glyph for the prefix and name that end `before`, once a non-letter follows them. Strings and comments are
    /// left alone. This is for a front end that tells typing from pasting by itself.
    pub fn expansion(&self, before: &str) -> Option<Edit> {
        let (start, name) = self.name_at_end(before)?;
        let candidate = self.names.resolve(name).filter(|_| self.is_in_code(&before[..start]))?;
        Some(Edit { start, insert: candidate.text.into() })
    }

    /// The menu for the prefix and name that end `before`, if they do.
    pub fn completions(&self, before: &str) -> Option<Completions> {
        let (start, name) = self.name_at_end(before)?;
        Some(Completions { start, candidates: self.names.search(name) })
    }

    /// Whether what follows `before` is outside every string and comment.
    pub fn is_in_code(&self, before: &str) -> bool {
        ends_in_code(before, self.language)
    }

    pub fn prefix(&self) -> char {
        self.prefix
    }

    fn type_text(&mut self, before: &str, text: char) -> Option<Edit> {
        if text.is_ascii_alphabetic() {
            return None;
        }
        let mut edit = self.finish_typed_name(before);
        if text == self.prefix {
            self.typed_prefix = Some(edit.as_ref().map_or(before.len(), |it| it.start + it.insert.len()));
        }
        edit.as_mut()?.insert.push(text);
        edit
    }

    /// The first key's own glyph appears at once, and a second key may replace it.
    fn start_sequence(&mut self, before: &str, first: char) -> Option<Edit> {
        let glyph = self.glyph(&[first]);
        self.started =
            self.characters.iter().any(|it| it.keys.len() > 1 && it.keys.starts_with(first)).then_some(first);
        if glyph.is_none() && self.started.is_none() {
            return None;
        }
        let mut edit = self.finish_typed_name(before).unwrap_or(Edit { start: before.len(), insert: String::new() });
        edit.insert.extend(glyph);
        Some(edit)
    }

    /// As with a dead key, a space settles for the first key's own glyph.
    fn continue_sequence(&self, before: &str, first: char, second: char) -> Option<Edit> {
        let shown = self.glyph(&[first]);
        let kept = shown.map_or(Some(before), |glyph| before.strip_suffix(glyph))?;
        let glyph = if second == ' ' { shown } else { self.glyph(&[first, second]) }?;
        Some(Edit { start: kept.len(), insert: glyph.into() })
    }

    /// Tab is a request, so it also works in strings and on pasted text, and takes a search's only result.
    fn complete(&self, before: &str) -> Option<Edit> {
        let (start, name) = self.name_at_end(before)?;
        let only_result = || <[Candidate; 1]>::try_from(self.names.search(name)).ok().map(|[it]| it.text);
        let text = self.names.resolve(name).map(|it| it.text).or_else(only_result)?;
        Some(Edit { start, insert: text.into() })
    }

    fn finish_typed_name(&mut self, before: &str) -> Option<Edit> {
        let typed_prefix = self.typed_prefix.take()?;
        self.expansion(before).filter(|edit| edit.start == typed_prefix)
    }

    fn name_at_end<'a>(&self, before: &'a str) -> Option<(usize, &'a str)> {
        let rest = before.trim_end_matches(|it: char| it.is_ascii_alphabetic());
        Some((rest.strip_suffix(self.prefix)?.len(), &before[rest.len()..]))
    }

    fn glyph(&self, keys: &[char]) -> Option<char> {
        self.characters.iter().find(|it| it.keys.chars().eq(keys.iter().copied())).map(|it| it.glyph)
    }
}

impl Key {
    /// The key for a character that arrived with modifiers. Windows reports AltGr as Control with Alt.
    pub fn character(character: char, control: bool, alt: bool) -> Self {
        match (control, alt) {
            (false, true) if character.is_ascii() => Self::Alt(character),
            (true, false) => Self::Other,
            _ => Self::Text(character),
        }
    }
}

/// Whether whatever follows `text` is outside every string, character literal and comment.
fn ends_in_code(text: &str, language: &Language) -> bool {
    let (mut rest, escape) = (text.chars(), language.string_escape);
    loop {
        let is_comment =
            language.other_comment.into_iter().chain([language.comment]).any(|it| rest.as_str().starts_with(it));
        let closing = match rest.next() {
            None => return true,
            Some(_) if is_comment => rest.find(|&it| it == '\n'),
            Some(quote)
                if quote == language.string_quote || (quote == language.character_quote && escape.is_some()) =>
            {
                let mut is_escaped = false;
                rest.find(|&it| {
                    let was_escaped = is_escaped;
                    is_escaped = !was_escaped && Some(it) == escape;
                    !was_escaped && it == quote
                })
            }
            // Two quotes are the empty string, unless a third makes them a quoted quote.
            Some(quote) if quote == language.character_quote => rest.next().and_then(|held| {
                if held == quote && !rest.as_str().starts_with(quote) { Some(held) } else { rest.next() }
            }),
            Some(escape) if Some(escape) == language.name_escape => rest.next().or(Some(escape)),
            other => other,
        };
        if closing.is_none() {
            return false;
        }
    }
}
