//! What the syntax of every language shares: ranges, errors, typed trees, and the limit on nesting.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod tree;

pub use rowan::{TextRange, TextSize};

/// How deeply source may nest. Everything that walks a tree may recurse, because parsers stop here.
pub const MAX_DEPTH: usize = 1200;

/// The stack that a thread needs to parse and analyse source that is nested [`MAX_DEPTH`] deep.
pub const STACK_SIZE: usize = 64 << 20;

/// A reason why text isn't a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SyntaxError {
    pub fault: Fault,
    pub message: String,
    pub range: TextRange,
}

/// The kinds of error that reading code can raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Syntax,
    Value,
    Domain,
    Limit,
}

/// The range between two byte offsets.
pub fn range(start: usize, end: usize) -> TextRange {
    let size = |offset| TextSize::try_from(offset).expect("source is shorter than 4 GiB");
    TextRange::new(size(start), size(end))
}
