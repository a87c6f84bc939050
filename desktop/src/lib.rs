//! The desktop notebook.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod fonts;
pub mod theme;
