//! What running code looks like from outside, in any language.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod error;
mod interrupt;

pub use error::{Error, ErrorKind, Failure, Result, Site, Source};
pub use interrupt::Interrupt;
