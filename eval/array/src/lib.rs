//! Array values and the typed kernels that work on them.
//!
//! A [`Value`] is an unboxed atom or a shared [`Array`]. An array keeps its items in the narrowest [`Data`] that its
//! [`Kind`] allows. Functions are opaque handles, so nothing here knows a syntax or an interpreter.
//!
//! This crate is internal to Burin: its interface may change in any release.

// These two come first because later modules use their macros.
#[macro_use]
mod ordinal;
#[macro_use]
mod gather;

pub mod arith;
mod array;
mod assemble;
mod cells;
mod classify;
mod compare;
mod compress;
mod context;
mod data;
mod find;
mod fingerprint;
mod handle;
mod interval;
mod join;
pub mod limits;
mod mapping;
mod pairing;
pub mod parallel;
mod placing;
mod radix;
mod read;
pub mod reserve;
mod search;
mod sort;
mod table;
mod value;
mod write;

pub use array::Array;
pub use assemble::assemble;
pub use burin_layout::{Along, Axis, Class, Keys, Kind, Label, Layout, Numerics, Shape, Type, is_hidden};
pub use cells::Cells;
pub use classify::{Classes, classify, first_occurrences};
pub use compare::{TOLERANCE, matches, order};
pub use compress::true_positions;
pub use context::Context;
pub use dashu::rational::RBig as Ratio;
pub use data::{Buffer, Data, FILL, Item};
pub use find::find;
pub use gather::select_axis;
pub use handle::{Callable, Function, Tracked};
pub use interval::intervals;
pub use join::{join, joined_kind};
pub use mapping::{Mapping, Positions};
pub use num_complex::Complex64 as Complex;
pub use pairing::{Pairing, agree, repeated_key};
pub use search::{index_in_rows, index_of};
pub use sort::{Direction, grade, order_rows, sort};
pub use value::{Value, round_to};
