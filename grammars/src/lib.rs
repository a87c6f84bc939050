//! What editors need to know about each language, made from the manifest: grammars, and the records as JSON.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod jetbrains;
pub mod records;
mod skeleton;
pub mod textmate;
pub mod tree_sitter;
pub mod vim;

use burin_glyphs::File;

fn json_file(path: impl Into<String>, value: &serde_json::Value) -> File {
    File::new(path, format!("{value:#}\n"))
}
