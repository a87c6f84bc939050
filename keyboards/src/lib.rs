//! Every way of typing glyphs: one input method that any front end can drive, the settings that it reads, and the
//! generators of keyboard layouts, Compose sequences and the cheatsheet.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod cheatsheet;
mod input;
mod layout;
pub mod macos;
mod names;
mod settings;
pub mod windows;
pub mod xcompose;
pub mod xkb;

pub use input::{Completions, Edit, InputMethod, Key};
pub use names::Candidate;
pub use settings::Settings;
