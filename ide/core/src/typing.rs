//! Typing glyphs in an editor, for any language. These read only the text before the cursor.

use burin_glyphs::{Category, MANIFEST};
use burin_keyboards::{InputMethod, Settings};
use burin_syntax_core::range;

use crate::{Completion, Edit, Role, markdown};

/// The glyph for the prefix and name that the user has just finished with another key.
pub fn expansion(input: &InputMethod, before: &str) -> Option<Edit> {
    input.expansion(before).map(|edit| Edit { range: range(edit.start, before.len()), text: edit.insert })
}

/// The glyphs that the prefix and name could stand for, if the text ends in them.
pub fn completions(input: &InputMethod, before: &str) -> Option<Vec<Completion>> {
    let found = input.completions(before)?;
    let completions = found.candidates.iter().map(|candidate| Completion {
        label: format!("{} {}", candidate.text, candidate.description()),
        role: role(candidate.meaning.category),
        detail: Some(candidate.meaning.title()),
        documentation: Some(candidate.meaning.summary().into()),
        edit: Edit { range: range(found.start, before.len()), text: candidate.text.into() },
    });
    Some(completions.collect())
}

/// A sentence of Markdown on how to type a glyph, unless it is on every keyboard.
pub fn instructions(glyph: char, keyboard: &Settings) -> Option<String> {
    let character = MANIFEST.character(glyph).filter(|_| !glyph.is_ascii())?;
    let name = markdown::code(&format!("{}{}", keyboard.prefix, burin_glyphs::typed(character.name)));
    let keys = character.shortcut().map(|keys| format!(" or {}", markdown::code(&keys)));
    Some(format!("Type it with {name}{}.", keys.unwrap_or_default()))
}

/// The part that a record plays.
pub fn role(category: Category) -> Role {
    match category {
        Category::Function | Category::System | Category::Library => Role::Function,
        Category::MonadicOperator | Category::Operator | Category::Mark => Role::MonadicOperator,
        Category::DyadicOperator => Role::DyadicOperator,
        Category::Type => Role::Type,
        Category::Argument => Role::Argument,
        Category::Literal => Role::Number,
        Category::Comment => Role::Comment,
        Category::Bracket | Category::Syntax | Category::Keyword => Role::Keyword,
    }
}
