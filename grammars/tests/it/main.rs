//! What can be checked with only a C compiler. `.ci/editors` tries the other grammars in real engines.

mod records;
mod tree_sitter;
