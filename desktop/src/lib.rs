//! The desktop notebook.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod editor;
pub mod fonts;
pub mod help;
pub mod theme;
