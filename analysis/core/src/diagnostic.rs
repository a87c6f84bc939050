//! A finding about some code, as plain data.

use burin_syntax_core::{TextRange, TextSize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A stable name in words, such as `unused-name`.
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
