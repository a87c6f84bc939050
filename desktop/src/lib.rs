//! The desktop notebook: a window on a `burin_cells::Notebook`. It knows no one language.
//!
//! Widgets change little themselves. They give a `Command`, as the keys do, and the [`App`] carries those out at the
//! end of the frame. Frames are drawn only when something has happened.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod app;
mod book;
mod chooser;
mod commands;
pub mod editor;
pub mod fonts;
pub mod help;
mod icons;
mod keyboard;
mod learn;
mod list;
mod names;
mod output;
mod palette;
mod preferences;
mod recovery;
mod steps;
pub mod theme;

pub use app::{App, Places};
pub use icons::window_icon;
