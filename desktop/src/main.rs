//! The desktop notebook.
//!
//! This crate is internal to Burin: its interface may change in any release.

fn main() {}
