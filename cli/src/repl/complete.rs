//! What the text before the cursor could become: a glyph, a name that holds something, or a system function.

use burin_glyphs::{Category, Language};
use burin_keyboards::InputMethod;
use reedline::{CompletionResult, Span, StatusLine, Suggestion};
use unicode_width::UnicodeWidthStr;

pub struct Completer {
    pub language: &'static Language,
    pub method: InputMethod,
    pub names: Vec<String>,
}

impl reedline::Completer for Completer {
    fn complete(&mut self, text: &str, cursor: usize) -> CompletionResult {
        CompletionResult::fresh(self.suggestions(&text[..cursor]))
    }
}

impl Completer {
    fn suggestions(&self, before: &str) -> Vec<Suggestion> {
        let suggest = |start, value: &str, description| Suggestion {
            value: value.into(),
            description,
            span: Span::new(start, before.len()),
            ..Suggestion::default()
        };
        if let Some(glyphs) = self.method.completions(before) {
            return glyphs.candidates.iter().map(|it| suggest(glyphs.start, it.text, Some(it.description()))).collect();
        }
        let is_reserved = |it: char| !it.is_ascii_alphabetic() && self.language.by_spelling(&it.to_string()).is_some();
        let is_in_name = |it: char| !it.is_whitespace() && !it.is_ascii_digit() && !is_reserved(it);
        let start = before.trim_end_matches(is_in_name).len();
        let sigil = before[..start].char_indices().last().map_or(start, |(at, _)| at);
        let system = self.language.meanings.iter().filter(|it| it.category == Category::System && sigil < start);
        let system = system.filter(|it| it.spelling.starts_with(&before[sigil..].to_lowercase()));
        let system: Vec<_> = system.map(|it| suggest(sigil, it.spelling, Some(it.title()))).collect();
        if !system.is_empty() {
            return system;
        }
        let words =
            self.language.meanings.iter().filter(|it| matches!(it.category, Category::Keyword | Category::Library));
        let names =
            self.names.iter().map(String::as_str).chain(words.flat_map(|it| it.spellings()).map(|word| word as &str));
        names.filter(|it| it.starts_with(&before[start..])).map(|it| suggest(start, it, None)).collect()
    }
}

/// A line under the input, with the glyphs that fit the name being typed.
pub struct Preview(pub InputMethod);

impl StatusLine for Preview {
    fn status(&mut self, text: &str, cursor: usize, columns: u16, _: bool) -> String {
        let candidates = self.0.completions(&text[..cursor]).into_iter().flat_map(|it| it.candidates);
        let mut line = String::new();
        for entry in candidates.map(|it| format!("{} {}   ", it.text, it.names[0])) {
            if line.width() + entry.width() >= columns.into() {
                break;
            }
            line.push_str(&entry);
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use burin_keyboards::Settings;

    use super::*;

    fn completed(before: &str) -> Vec<String> {
        let language = burin_languages::ALL[0].records;
        let names = ["total", "totals", "used"].map(String::from).into();
        let completer = Completer { language, method: InputMethod::new(language, &Settings::default()), names };
        completer
            .suggestions(before)
            .into_iter()
            .map(|it| format!("{}{}", &before[..it.span.start], it.value))
            .collect()
    }

    #[test]
    fn names_system_functions_and_glyphs_complete() {
        assert_eq!(completed("2×to"), ["2×total", "2×totals"]);
        assert_eq!(completed("us"), ["used"]);
        assert_eq!(completed("1+•UC"), ["1+•ucs"]);
        assert_eq!(completed("+/`iota")[..2], ["+/⍳", "+/⍸"]);
    }
}
