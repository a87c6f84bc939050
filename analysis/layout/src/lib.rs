//! Kinds, shapes, keys and axis names, with the rules by which they combine.
//!
//! Arrays and inference both use these rules, so what the editor predicts is what running gives.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod agreement;
mod keys;
mod kind;
mod layout;

pub use agreement::{Agreement, Along, Disagreement, agree};
pub use keys::{Keys, Label, is_hidden};
pub use kind::{Class, Kind, Numerics, Type};
pub use layout::{Axis, Layout, Shape};
