//! What system functions do: data formats, files, pictures and statistics, as functions of values.
//!
//! Nothing here knows a syntax or an interpreter. A function takes the call's left argument as `x` and its right
//! argument as `y`. A format has a `read`, and a `write` that inverts it.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod background;
mod bytes;
pub mod canvas;
pub mod csv;
pub mod date;
pub mod decompose;
pub mod deflate;
mod distribution;
pub mod fetch;
pub mod files;
pub mod hash;
pub mod image;
mod imported;
mod incomplete;
pub mod json;
pub mod markup;
pub mod nested;
mod options;
pub mod path;
mod pattern;
mod pervade;
pub mod plot;
mod records;
mod render;
mod special;
mod text;
pub mod uuid;

pub use distribution::Distribution;
pub use options::Options;
pub use pattern::Pattern;
pub use render::Renderer;
pub use special::Special;
