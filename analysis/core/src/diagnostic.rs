//! A finding about some code, as plain data.

use burin_syntax_core::{TextRange, TextSize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A stable name, such as `unused-name` or `E248`.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub range: TextRange,
    /// Other places in the same file that play a part.
    pub labels: Vec<Label>,
    /// Advice that is likely to be right.
    pub hint: Option<String>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is certain to fail.
    Error,
    /// The code is very likely a mistake, or fails if it runs.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub range: TextRange,
    pub message: String,
}

/// Edits to make together. They don't overlap, and are in source order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
}

impl Diagnostic {
    pub fn new(code: &'static str, severity: Severity, range: TextRange, message: impl Into<String>) -> Self {
        Self { code, severity, message: message.into(), range, labels: Vec::new(), hint: None, fixes: Vec::new() }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn with_label(mut self, range: TextRange, message: impl Into<String>) -> Self {
        self.labels.push(Label { range, message: message.into() });
        self
    }

    /// Offers to replace one range.
    pub fn with_fix(mut self, range: TextRange, text: impl Into<String>) -> Self {
        let text = text.into();
        let title = match text.trim() {
            "" => "Remove this".into(),
            _ if text.contains('\n') => "Rewrite this".into(),
            shown => format!("Write `{shown}`"),
        };
        self.fixes.push(Fix { title, edits: vec![Edit { range, text }] });
        self
    }

    /// The same finding, for code that starts this much later.
    pub fn shifted(mut self, offset: TextSize) -> Self {
        self.range += offset;
        self.labels.iter_mut().for_each(|label| label.range += offset);
        self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|edit| edit.range += offset);
        self
    }
}

/// The page for a code, from Markdown in which each page has its code as a heading.
pub fn page(pages: &'static str, code: &str) -> Option<&'static str> {
    let page = &pages[pages.find(&format!("# `{code}`\n"))?..];
    Some(page.split("\n# `").next()?.trim_end())
}

/// The candidate that a word is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (word.chars().count() / 3).min(2);
    let distance = |it: &str| if it.eq_ignore_ascii_case(word) { 0 } else { strsim::osa_distance(word, it) };
    let close = candidates.filter(|&it| it != word && it.len().abs_diff(word.len()) <= allowed);
    close.map(|it| (distance(it), it)).filter(|it| it.0 <= allowed).min().map(|it| it.1)
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl Edit {
    /// The text after edits that are in source order.
    pub fn apply(text: &str, edits: &[Self]) -> String {
        let (mut edited, mut done) = (String::with_capacity(text.len()), TextSize::new(0));
        for edit in edits {
            edited.extend([&text[TextRange::new(done, edit.range.start())], &edit.text]);
            done = edit.range.end();
        }
        edited + &text[done.into()..]
    }
}
