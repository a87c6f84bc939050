//! Every way of typing glyphs: one input method that any front end can drive, and the settings that it reads.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod input;
mod names;
mod settings;

pub use input::{Completions, Edit, InputMethod, Key};
pub use names::Candidate;
pub use settings::Settings;
