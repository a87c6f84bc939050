//! Bee's editor features.
//!
//! This crate is internal to Burin: its interface may change in any release.

use burin_analysis_bee::{Code, Mode};
use burin_ide_core::*;
use burin_keyboards::Settings;

pub struct Bee;

impl Language for Bee {
    fn diagnostics<'db>(&self, db: &'db Database, file: File) -> &'db [Diagnostic] {
        burin_analysis_bee::diagnostics(db, file, Mode::Program)
    }

    fn codes(&self) -> &'static [&'static str] {
        Code::NAMES
    }

    fn explain(&self, code: &str) -> Option<&'static str> {
        burin_analysis_bee::explain(code)
    }

    fn format(&self, _: &str) -> Result<Vec<Edit>, SyntaxError> {
        Ok(Vec::new())
    }

    fn highlights(&self, _: &Database, _: File) -> Vec<Highlight> {
        Vec::new()
    }

    fn hints(&self, _: &Database, _: FileRange) -> Vec<Hint> {
        Vec::new()
    }

    fn selections(&self, _: &Database, _: FilePosition) -> Vec<TextRange> {
        Vec::new()
    }

    fn runs(&self, _: &Database, _: FilePosition) -> Vec<TextRange> {
        Vec::new()
    }

    fn hover(&self, _: &Database, _: FilePosition, _: &Settings) -> Option<Hover> {
        None
    }

    fn definitions(&self, _: &Database, _: FilePosition) -> Vec<FileRange> {
        Vec::new()
    }

    fn references(&self, _: &Database, _: FilePosition, _: Workspace) -> Vec<Reference> {
        Vec::new()
    }

    fn rename(&self, _: &Database, _: FilePosition, _: &str, _: Workspace) -> Result<Change, String> {
        Err("there is nothing to rename here".into())
    }

    fn symbols(&self, _: &Database, _: File) -> Vec<Symbol> {
        Vec::new()
    }

    fn folds(&self, _: &Database, _: File) -> Vec<Fold> {
        Vec::new()
    }

    fn completions(&self, _: &Database, _: FilePosition) -> Vec<Completion> {
        Vec::new()
    }

    fn completion_triggers(&self) -> &'static [char] {
        &[]
    }

    fn signatures(&self, _: &Database, _: FilePosition) -> Option<Signatures> {
        None
    }

    fn refactorings(&self, _: &Database, _: FileRange, _: Workspace) -> Vec<Refactoring> {
        Vec::new()
    }
}
