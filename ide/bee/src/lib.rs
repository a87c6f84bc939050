//! Bee's editor features, one to a module. They read what the checker found, so what an editor shows is what runs.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod code;
mod completion;
mod highlight;
mod hover;
mod navigation;
mod outline;
mod rename;
mod signature;

use burin_analysis_bee::{Code, Mode};
use burin_ide_core::*;
use burin_keyboards::Settings;
use burin_syntax_bee::{Changes, Mistake, Spelling};
use burin_syntax_core::Fault;

pub struct Bee;

impl Language for Bee {
    fn diagnostics<'db>(&self, db: &'db Database, file: File) -> &'db [Diagnostic] {
        burin_analysis_bee::diagnostics(db, file, Mode::Program)
    }

    fn codes(&self) -> &'static [&'static str] {
        Code::NAMES
    }

    fn explain(&self, code: &str) -> Option<&'static str> {
        burin_analysis_bee::explain(&code.to_ascii_uppercase())
    }

    fn format(&self, text: &str) -> Result<Vec<Edit>, SyntaxError> {
        edits(burin_syntax_bee::format(text))
    }

    fn respell(&self, text: &str, to_ascii: bool) -> Result<Vec<Edit>, SyntaxError> {
        edits(burin_syntax_bee::respell(text, if to_ascii { Spelling::Ascii } else { Spelling::Glyphs }))
    }

    fn highlights(&self, db: &Database, file: File) -> Vec<Highlight> {
        highlight::highlights(db, file)
    }

    fn hints(&self, db: &Database, at: FileRange) -> Vec<Hint> {
        highlight::hints(db, at)
    }

    fn selections(&self, db: &Database, at: FilePosition) -> Vec<TextRange> {
        outline::selections(db, at)
    }

    /// Spaces group nothing in Bee.
    fn runs(&self, _: &Database, _: FilePosition) -> Vec<TextRange> {
        Vec::new()
    }

    fn glyph_names(&self, db: &Database, at: FileRange) -> Vec<GlyphName> {
        hover::glyph_names(db, at)
    }

    fn hover(&self, db: &Database, at: FilePosition, keyboard: &Settings) -> Option<Hover> {
        hover::hover(db, at, keyboard)
    }

    fn definitions(&self, db: &Database, at: FilePosition) -> Vec<FileRange> {
        navigation::definitions(db, at)
    }

    fn references(&self, db: &Database, at: FilePosition, workspace: Workspace) -> Vec<Reference> {
        navigation::references(db, at, workspace)
    }

    fn rename(&self, db: &Database, at: FilePosition, name: &str, workspace: Workspace) -> Result<Change, Refusal> {
        Ok(rename::rename(db, at, name, workspace)?)
    }

    fn symbols(&self, db: &Database, file: File) -> Vec<Symbol> {
        outline::symbols(db, file)
    }

    fn folds(&self, db: &Database, file: File) -> Vec<Fold> {
        outline::folds(db, file)
    }

    fn completions(&self, db: &Database, at: FilePosition) -> Vec<Completion> {
        completion::completions(db, at)
    }

    fn completion_triggers(&self) -> &'static [char] {
        &['.', '$']
    }

    fn signature_triggers(&self) -> &'static [char] {
        &['(', ',']
    }

    fn signatures(&self, db: &Database, at: FilePosition) -> Option<Signatures> {
        signature::signatures(db, at)
    }

    fn refactorings(&self, db: &Database, at: FileRange, _: Workspace) -> Vec<Refactoring> {
        highlight::annotations(db, at)
    }
}

fn edits(changes: Result<Changes, Mistake>) -> Result<Vec<Edit>, SyntaxError> {
    let changes = changes.map_err(|it| SyntaxError { fault: Fault::Syntax, message: it.message, range: it.range })?;
    Ok(changes.into_iter().map(|(range, text)| Edit { range, text }).collect())
}
