//! What Bee code means: its names and types, and the typed [`tree`] that runs.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod tree;
pub mod types;
