//! What an editor can ask about code, and the answers, as plain data.
//!
//! A [`Language`] answers from the [`Database`], in byte ranges. Nothing here knows of a protocol, a window or any one
//! language, so the command line, the server and the notebook all share it.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod aloud;
mod features;
pub mod markdown;
pub mod typing;

pub use burin_analysis_core::{Cancelled, Database, Diagnostic, Edit, File, Fix, Label, Severity, nearest};
use burin_keyboards::Settings;
pub use burin_syntax_core::{SyntaxError, TextRange, TextSize};
pub use features::*;

/// The codes of diagnostics that tools treat specially, in any language that has them.
pub const UNDEFINED_NAME: &str = "undefined-name";
pub const UNUSED_NAME: &str = "unused-name";

/// Lists every source file of the project. That may take a walk over the disk, so it is called only when needed.
pub type Workspace<'a> = &'a dyn Fn() -> Vec<File>;

/// A language's tools. Any method that reads the database unwinds with [`Cancelled`] if it is changed meanwhile.
pub trait Language: Sync {
    fn diagnostics<'db>(&self, db: &'db Database, file: File) -> &'db [Diagnostic];

    /// The code of every kind of diagnostic.
    fn codes(&self) -> &'static [&'static str];

    /// The page for a code, in Markdown.
    fn explain(&self, code: &str) -> Option<&'static str>;

    /// The edits that format a whole file, or why it must be left alone.
    fn format(&self, text: &str) -> Result<Vec<Edit>, SyntaxError>;

    /// The edits that write glyphs in ASCII or the reverse, where a language has both. The result needs formatting.
    fn respell(&self, _text: &str, _to_ascii: bool) -> Result<Vec<Edit>, SyntaxError> {
        Ok(Vec::new())
    }

    /// The tokens that have a colour, in order.
    fn highlights(&self, db: &Database, file: File) -> Vec<Highlight>;

    /// The hints for the statements that touch a range, in order.
    fn hints(&self, db: &Database, at: FileRange) -> Vec<Hint>;

    /// Ever larger pieces of code around a position, each inside the next.
    fn selections(&self, db: &Database, at: FilePosition) -> Vec<TextRange>;

    /// The parts into which spaces group the statement at a position, if there are several.
    fn runs(&self, db: &Database, at: FilePosition) -> Vec<TextRange>;

    fn idioms(&self) -> &'static [Idiom] {
        &[]
    }

    /// The name of each glyph in a range, in order.
    fn glyph_names(&self, _db: &Database, _at: FileRange) -> Vec<GlyphName> {
        Vec::new()
    }

    /// The statement at a position, as the tree that it runs as.
    fn tree(&self, _db: &Database, _at: FilePosition) -> Option<Node> {
        None
    }

    fn hover(&self, db: &Database, at: FilePosition, keyboard: &Settings) -> Option<Hover>;

    fn definitions(&self, db: &Database, at: FilePosition) -> Vec<FileRange>;

    /// Every mention of the name at a position, in its own file and in the workspace.
    fn references(&self, db: &Database, at: FilePosition, workspace: Workspace) -> Vec<Reference>;

    /// The edits that rename the name at a position, or why that could change what the program does.
    fn rename(&self, db: &Database, at: FilePosition, name: &str, workspace: Workspace) -> Result<Change, Refusal>;

    /// The names that a file defines, in order.
    fn symbols(&self, db: &Database, file: File) -> Vec<Symbol>;

    fn folds(&self, db: &Database, file: File) -> Vec<Fold>;

    /// What could go at a position, best first. [`typing`] completes glyphs, in the same way for every language.
    fn completions(&self, db: &Database, at: FilePosition) -> Vec<Completion>;

    /// Code that reads and shows a file of data, such as CSV, if the language can read one with that extension.
    fn code_to_read(&self, _file: &std::path::Path) -> Option<String> {
        None
    }

    /// A first thing for a newcomer to try in a notebook, where `prefix` starts a glyph's name.
    fn first_step(&self, _prefix: char) -> Option<String> {
        None
    }

    /// The characters after which an editor should ask for completions by itself.
    fn completion_triggers(&self) -> &'static [char];

    /// The characters after which an editor should ask for signatures by itself.
    fn signature_triggers(&self) -> &'static [char] {
        &[]
    }

    fn signatures(&self, db: &Database, at: FilePosition) -> Option<Signatures>;

    /// The rewritings of a selection that keep the program's result. Fixes come with their diagnostics.
    fn refactorings(&self, db: &Database, at: FileRange, workspace: Workspace) -> Vec<Refactoring>;
}
