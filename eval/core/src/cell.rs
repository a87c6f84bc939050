//! What a notebook asks of a session: to run a cell on a given state, and say what it read and wrote.
//!
//! A session's state is a set of *entries*, such as one name or the random stream. Only the language knows what they
//! hold. The notebook keeps those that each cell wrote, and hands back the ones that the cells above another left.

use std::any::Any;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Result;

/// What reports call the text of a cell.
pub const CELL_NAME: &str = "<cell>";

/// The key of the entry that holds the random stream.
pub const RANDOM_KEY: &str = "random";

/// All that a cell starts from.
pub struct State<'a> {
    /// No two have the same key.
    pub entries: Vec<&'a Entry>,
    /// What the random stream starts from, until an entry holds it.
    pub seed: u64,
    /// The notebook's file, if it has one.
    pub path: Option<&'a Path>,
}

pub struct Entry {
    pub key: String,
    pub value: Box<dyn Any>,
    /// About how much memory keeping it takes.
    pub bytes: usize,
    /// A hash of the value, where that is cheap. Writing an equal value then leaves its readers fresh.
    pub digest: Option<u64>,
    /// How the list of names shows it, if it is a name that holds something.
    pub listing: Option<Listing>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    /// A few words, such as a shape and a kind.
    pub description: String,
}

pub struct CellRun {
    pub outcome: Result<()>,
    pub reads: Reads,
    pub writes: Vec<Entry>,
    /// Whether it used files, the network, the clock or the environment. The host notices input by itself.
    pub used_outside: bool,
}

/// What a cell took from the state that it started with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reads {
    /// These include the keys that it looked for and didn't find.
    Keys(Vec<String>),
    /// Any entry at all, even one that doesn't exist yet.
    Everything,
}

/// A hash that is the same in a notebook and in its worker.
pub fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
