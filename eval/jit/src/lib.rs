//! A small typed IR, and a Cranelift back end that turns it into vector loops. It knows no language.
//!
//! A [`Function`] computes one value from single numbers, and says nothing of how it is run. A [`Loop`] runs one at
//! every position of some arrays. The emitter translates a function for any number of lanes, one included, so another
//! way to run functions, such as calling a compiled dfn, needs only a new frame around it.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod code;
mod emit;
mod ir;
mod looping;

pub use code::{Code, Number};
pub use ir::{Binary, Function, Test, Type, Unary, Value};
pub use looping::Loop;
