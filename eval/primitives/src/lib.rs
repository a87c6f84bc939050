//! BPL's primitives, as pure functions of values. Nothing here calls user code or reads a name.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod axes;
pub mod display;
pub mod fold;
pub mod format;
pub mod fuse;
pub mod group;
pub mod index;
mod inverse;
pub mod native;
pub mod numeric;
mod options;
pub mod product;
pub mod random;
mod rank;
mod renderer;
pub mod scalar;
mod structure;
mod table;

pub use axes::axes;
pub use inverse::invert;
pub use options::{Fixed, Options};
pub use renderer::Carried;
pub use structure::catenate::append;
pub use structure::keys::report_positions;
pub use structure::transpose::permute;
pub use structure::windows::{Edge, windows};
pub use table::{call, takes_axes};
