//! The manifest: one record for each character, and one for each meaning that a language gives to a spelling.
//!
//! The records are the data files beside this crate's source. The build checks them and compiles them into static
//! tables, so start-up parses nothing. Each language also gets a module, such as [`bpl`], with an enum of its
//! primitives, its operators and its system functions. A `match` on one of those can't miss a record or invent one.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod file;
mod page;
#[cfg(feature = "read")]
mod read;
mod record;
mod search;

pub use file::File;
#[cfg(feature = "read")]
pub use read::read;
pub use record::{Category, Character, Effect, Language, Manifest, Meaning, Rank, Valence, typed};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
