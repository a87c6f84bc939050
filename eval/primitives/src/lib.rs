//! BPL's primitives, as pure functions of values. Nothing here calls user code or reads a name.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod display;
pub mod format;
mod options;

pub use options::{Fixed, Options};
mod pending;
pub use pending::{fold, fuse, numeric, product, random, scalar};
