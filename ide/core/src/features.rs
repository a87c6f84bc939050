//! The questions and answers of each editor feature.

use crate::{Edit, File, TextRange, TextSize};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FilePosition {
    pub file: File,
    pub offset: TextSize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileRange {
    pub file: File,
    pub range: TextRange,
}

/// The part that a token or a name plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Comment,
    String,
    Number,
    /// An arrow, a separator or other fixed syntax.
    Keyword,
    /// A name that holds data, or whose contents aren't known.
    Value,
    /// A name that each call binds.
    Argument,
    /// A key of a record that holds data.
    Field,
    Function,
    MonadicOperator,
    DyadicOperator,
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// It may span lines.
    pub range: TextRange,
    pub role: Role,
    pub is_definition: bool,
    pub is_built_in: bool,
}

/// Text that an editor shows among the code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: TextSize,
    pub label: String,
    pub kind: HintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Shape,
    /// A bracket. It gets no padding, which would look like a space in the code.
    Grouping,
}

/// A function that is worth knowing by heart.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Idiom {
    pub name: String,
    pub code: String,
    /// Whether it takes one or two.
    pub arguments: usize,
    /// How it works, in a sentence of Markdown.
    pub about: String,
    /// Phrases to find it by, besides its name.
    pub search: Vec<String>,
    /// Code that calls it, and what that displays.
    pub example: String,
    pub result: String,
}

/// What a glyph is called where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlyphName {
    pub range: TextRange,
    /// For the valence used, such as `index of`. Where the code doesn't decide that, both: `indices / index of`.
    pub name: String,
}

/// A part of a statement. Its children run before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// The code of what it does, or of what it is if it has no children. Empty if no code says so, as for a train.
    pub label: String,
    /// The same in words.
    pub name: Option<String>,
    pub role: Role,
    /// All the text that it comes from.
    pub range: TextRange,
    pub shape: Option<String>,
    /// From left to right.
    pub children: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: TextRange,
    pub markdown: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    pub at: FileRange,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Definition,
    Update,
    Read,
}

/// Edits to several files. Each file appears once, and its edits don't overlap.
pub type Change = Vec<(File, Vec<Edit>)>;

/// Why a change can't be made, and the code that is in its way.
pub struct Refusal {
    pub reason: String,
    pub place: Option<FileRange>,
}

impl Refusal {
    /// The reason, with the line and the file of any place.
    pub fn message(&self, db: &crate::Database) -> String {
        let Some(FileRange { file, range }) = self.place else { return self.reason.clone() };
        let line = 1 + file.text(db)[..range.start().into()].matches('\n').count();
        format!("{}, on line {line} of {}", self.reason, file.path(db).file_name().unwrap_or_default().display())
    }
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), place: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub role: Role,
    /// What is known of its value.
    pub detail: Option<String>,
    /// The whole definition.
    pub range: TextRange,
    pub name_range: TextRange,
    /// Its local names.
    pub children: Vec<Symbol>,
}

/// A stretch of text that an editor may hide, if it has lines to spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub range: TextRange,
    pub is_comment: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub role: Role,
    pub detail: Option<String>,
    /// In Markdown.
    pub documentation: Option<String>,
    /// It replaces what has been typed of this item, which the language has already matched.
    pub edit: Edit,
}

/// The ways to call the function at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signatures {
    pub all: Vec<Signature>,
    /// The one in use, and the argument of it that the cursor is in.
    pub active: usize,
    pub argument: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Where the label names each argument, from left to right.
    pub arguments: Vec<TextRange>,
    /// In Markdown.
    pub documentation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refactoring {
    pub title: String,
    pub kind: RefactoringKind,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefactoringKind {
    Extract,
    Inline,
    Rewrite,
}

/// How well what a user typed fits a name, if it does. Lower is better: its start, then a part, then scattered letters.
pub fn fit(typed: &str, name: &str) -> Option<u8> {
    let (typed, name) = (typed.to_lowercase(), name.to_lowercase());
    let mut letters = name.chars();
    match name.find(&typed) {
        Some(at) => Some(u8::from(at > 0)),
        None => typed.chars().all(|wanted| letters.any(|it| it == wanted)).then_some(2),
    }
}
