//! What Bee code means: its names and types, its mistakes, and the typed [`tree`] that runs.
//!
//! [`module`] walks a file's items in order, and has each one checked by a query that is keyed by the item's text and
//! by what the names in it stand for. No key holds an offset, so editing a rule's body checks only that rule again.
//! What depends on the whole program, such as isolation, is decided afterwards from each item's summary.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod check;
pub mod entity;
mod imports;
mod isolation;
mod module;
mod program;
pub mod summary;
pub mod tree;
pub mod types;

use burin_analysis_core::{Diagnostic, Severity};
pub use burin_syntax_bee::{Code, Mode};
use burin_syntax_core::TextRange;
pub use check::built_ins;
pub use module::{Module, Placed, module};
pub use program::{diagnostics, program};

/// The page for a code, in Markdown.
pub fn explain(code: &str) -> Option<&'static str> {
    burin_analysis_core::page(include_str!("codes.md"), code)
}

fn finding(code: Code, range: TextRange, message: impl Into<String>) -> Diagnostic {
    let severity = if code == Code::LowerCaseType { Severity::Warning } else { Severity::Error };
    Diagnostic::new(code.name(), severity, range, message)
}
