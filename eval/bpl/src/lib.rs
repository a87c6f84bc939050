//! The BPL interpreter: it runs the binder's steps, and holds everything that calls user code or reads a name.
//!
//! A statement becomes a `plan`, whose `steps` end in calls that all go through `apply`. From there a call reaches a
//! primitive, a `dfn`, one of the `operators` or a `system` function.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod apply;
mod assign;
mod brackets;
mod calculus;
mod chain;
mod dfn;
mod dissect;
mod execute;
mod find;
mod function;
mod grid;
mod inline;
mod interpreter;
mod inverse;
mod literal;
mod liveness;
mod names;
mod notation;
mod operators;
mod output;
mod path;
mod plan;
mod session;
mod steps;
mod system;
mod trace;
mod track;
mod typed;
mod write;

pub use apply::Returned;
pub use interpreter::Interpreter;
pub use session::start;
