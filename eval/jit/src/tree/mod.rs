//! Procedures whose control flow is a tree, and whose writes can be undone.

mod control;
mod machine;
mod procedure;

pub use machine::{MAX_TABLES, MAX_WORDS, Machine, Program, Stored, Table};
pub use procedure::{Conversion, Procedure, Storage};
