//! A small typed IR, and a Cranelift back end for it. It knows no language.
//!
//! A [`Function`] computes values from single numbers, and says nothing of how it is run. A [`Loop`] runs one in
//! vectors, at every position of some arrays. A [`Procedure`] runs one on single numbers, and adds variables, blocks,
//! calls, and the tables of the values in a runtime's [`Slots`].
//!
//! This crate is internal to Burin: its interface may change in any release.

mod code;
mod control;
mod emit;
mod holding;
mod holds;
mod ir;
mod looping;
mod machine;
mod procedure;
mod route;
mod slots;
mod tables;
#[cfg(test)]
mod tests;

pub use code::{Code, Effort, Number};
pub use holds::Window;
pub use ir::{Binary, Function, Test, Type, Unary, Value};
pub use looping::Loop;
pub use machine::{Program, Runtime, Words};
pub use procedure::{Block, Conversion, Math, Overflowing, Procedure, Variable, Whole};
pub use route::Route;
pub use slots::{Boxed, MAX_AXES, Slots, Storage, Stored, Table};
