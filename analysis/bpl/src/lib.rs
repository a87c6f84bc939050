//! How BPL code is read, and what can be known about it before it runs.
//!
//! [`lower`] turns text into owned statements, and [`bind`] turns one expression into steps, given the categories of
//! its names. The evaluator calls them directly. [`analyse`] calls them through the database, with categories from
//! inference, so what the editor shows is what runs.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod bind;
mod code;
pub mod fact;
mod file;
mod header;
pub mod hir;
mod infer;
mod lint;
mod lower;
mod reading;
mod resolve;
pub mod step;
mod targets;
mod walk;

pub use bind::{bind, rebind};
pub use burin_syntax_bpl::{Fault, Options, SyntaxError};
pub use code::{codes, explain};
pub use fact::Fact;
pub use file::{Analysis, Load, Statement, analyse};
pub use header::options;
pub use lint::hint;
pub use lower::lower;
pub use reading::Reading;
pub use resolve::{Access, Form, Occurrence, Symbol, occurrences};
