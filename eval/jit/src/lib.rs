//! A small typed IR, and a Cranelift back end for it. It knows no language.
//!
//! A [`Function`] computes values from single numbers, and says nothing of how it is run. A [`Loop`] runs one in vectors,
//! at every position of some arrays. A [`Procedure`] runs one on single numbers, and adds branches, calls and tables.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod code;
mod control;
mod emit;
mod ir;
mod looping;
mod machine;
mod procedure;

pub use code::{Code, Number};
pub use ir::{Binary, Function, Test, Type, Unary, Value};
pub use looping::Loop;
pub use machine::{MAX_TABLES, MAX_WORDS, Machine, Program, Stored, Table};
pub use procedure::{Conversion, Procedure, Storage};
