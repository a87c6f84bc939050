//! How BPL code is read: lowering, scopes and the binder.
//!
//! [`lower`] turns text into owned statements, and [`bind`] turns one expression into steps, given the categories of
//! its names. The evaluator and the editor both use them, so what the editor shows is what runs.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod bind;
pub mod hir;
mod lower;
pub mod step;

pub use bind::{bind, rebind};
pub use burin_syntax_bpl::{Fault, Options, SyntaxError};
pub use lower::lower;
