//! Tests of the binder, inference and lints. The evaluator's tests hold inference against real values.

mod binding;
mod diagnostics;
mod facts;
mod files;
mod robustness;

use burin_analysis_core::{Database, File};

/// A database that holds one file.
fn open(text: &str) -> (Database, File) {
    let mut db = Database::new("", |_| None);
    let file = db.set_text("main.bpl", text);
    (db, file)
}
