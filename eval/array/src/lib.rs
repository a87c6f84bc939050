//! Array values and the typed kernels that work on them.
//!
//! A [`Value`] is an unboxed atom or a shared [`Array`]. An array keeps its items in the narrowest [`Data`] that its
//! [`Kind`] allows. Functions are opaque handles, so nothing here knows a syntax or an interpreter.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod array;
mod assemble;
mod cells;
mod context;
mod data;
mod handle;
pub mod limits;
mod pairing;
pub mod parallel;
mod placing;
mod read;
mod value;
mod write;

pub use array::Array;
pub use assemble::assemble;
pub use burin_layout::{Axis, Class, Keys, Kind, Label, Layout, Numerics, Shape, Type};
pub use cells::Cells;
pub use context::Context;
pub use dashu::rational::RBig as Ratio;
pub use data::{Buffer, Data, FILL, Item};
pub use handle::{Callable, Function, Tracked};
pub use num_complex::Complex64 as Complex;
pub use pairing::{Pairing, agree, repeated_key};
pub use value::{Value, round_to};
