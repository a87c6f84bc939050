//! BPL's editor features, one to a module. They all read the binder's steps, so what an editor shows is what runs.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod completion;
mod data;
mod highlight;
mod hints;
mod hover;
mod idioms;
mod meaning;
mod navigation;
mod outline;
mod reading;
mod refactor;
mod rename;
mod selection;
mod signature;
mod tree;

use burin_analysis_bpl::analyse;
use burin_ide_core::*;
use burin_keyboards::Settings;

pub struct Bpl;

impl Language for Bpl {
    fn diagnostics<'db>(&self, db: &'db Database, file: File) -> &'db [Diagnostic] {
        &analyse(db, file).diagnostics
    }

    fn codes(&self) -> &'static [&'static str] {
        burin_analysis_bpl::codes()
    }

    fn explain(&self, code: &str) -> Option<&'static str> {
        burin_analysis_bpl::explain(code)
    }

    fn format(&self, text: &str) -> Result<Vec<Edit>, SyntaxError> {
        let changes = burin_syntax_bpl::format(text, burin_analysis_bpl::options(text))?;
        Ok(changes.into_iter().map(|(range, text)| Edit { range, text }).collect())
    }

    fn highlights(&self, db: &Database, file: File) -> Vec<Highlight> {
        highlight::highlights(db, file)
    }

    fn hints(&self, db: &Database, at: FileRange) -> Vec<Hint> {
        hints::hints(db, at)
    }

    fn selections(&self, db: &Database, at: FilePosition) -> Vec<TextRange> {
        selection::selections(db, at)
    }

    fn runs(&self, db: &Database, at: FilePosition) -> Vec<TextRange> {
        selection::runs(db, at).unwrap_or_default()
    }

    fn idioms(&self) -> &'static [burin_ide_core::Idiom] {
        &idioms::ALL
    }

    fn glyph_names(&self, db: &Database, at: FileRange) -> Vec<GlyphName> {
        reading::glyph_names(db, at)
    }

    fn tree(&self, db: &Database, at: FilePosition) -> Option<Node> {
        reading::tree(db, at)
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
        rename::rename(db, at, name, workspace)
    }

    fn symbols(&self, db: &Database, file: File) -> Vec<Symbol> {
        outline::symbols(db, file)
    }

    fn folds(&self, db: &Database, file: File) -> Vec<Fold> {
        outline::folds(file.text(db))
    }

    fn completions(&self, db: &Database, at: FilePosition) -> Vec<Completion> {
        completion::completions(db, at)
    }

    fn code_to_read(&self, file: &std::path::Path) -> Option<String> {
        data::code_to_read(file)
    }

    fn first_step(&self, prefix: char) -> Option<String> {
        Some(format!("Glyphs have names. Try {prefix}iota10, which becomes ⍳10, and click Plot beside its result."))
    }

    fn completion_triggers(&self) -> &'static [char] {
        &['•', '.', '"']
    }

    fn signatures(&self, db: &Database, at: FilePosition) -> Option<Signatures> {
        signature::signatures(db, at)
    }

    fn refactorings(&self, db: &Database, at: FileRange, workspace: Workspace) -> Vec<Refactoring> {
        refactor::refactorings(db, at, workspace)
    }
}
