//! What the analysis of every language shares: the database of files, and diagnostics.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod database;
mod diagnostic;

pub use database::{Database, Db, File};
pub use diagnostic::{Diagnostic, Edit, Fix, Label, Severity, nearest, page};
pub use salsa::Cancelled;
