//! Characters that look like a glyph, or like nothing. They are name characters, so they break a program quietly.

use std::fmt;

use burin_glyphs::bpl::LANGUAGE;
use burin_syntax_core::SyntaxError;

use crate::{SyntaxKind, Token, is_name_character};

/// A character that probably isn't what its writer meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confusable {
    pub found: char,
    /// `None` if the character is invisible.
    pub meant: Option<char>,
}

pub fn confusable(found: char) -> Option<Confusable> {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let meant = match found {
        _ if !is_name_character(found) || found.is_ascii_alphabetic() => return None,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => None,
        '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
        _ if found.is_control() => None,
        '！'..='～' => char::from_u32(found as u32 - FULL_WIDTH_OFFSET),
        _ => Some(LANGUAGE.by_lookalike(found)?.glyph()?),
    };
    Some(Confusable { found, meant })
}

/// Why a name may be undefined, if it holds a look-alike or invisible character.
pub fn name_hint(name: &str) -> Option<String> {
    name.chars().find_map(confusable).map(|it| it.to_string())
}

/// Adds to the first error the first look-alike of a bracket, quote or separator, since that is its likely cause.
pub(crate) fn explain(text: &str, tokens: &[Token], errors: &mut [SyntaxError]) {
    let Some(error) = errors.iter_mut().min_by_key(|error| error.range.start()) else { return };
    let names = tokens.iter().filter(|token| token.kind == SyntaxKind::Name);
    let mut suspects = names.flat_map(|name| text[name.range].chars()).filter_map(confusable);
    if let Some(cause) = suspects.find(|it| it.meant.is_some_and(|meant| "()[]{}\"'?;⋄".contains(meant))) {
        error.message = format!("{}; {cause}", error.message);
    }
}

impl fmt::Display for Confusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (found, code) = (self.found, u32::from(self.found));
        match self.meant {
            Some(meant) => write!(f, "`{found}` (U+{code:04X}) only looks like `{meant}`"),
            None => write!(f, "the invisible character U+{code:04X} is part of this name"),
        }
    }
}
