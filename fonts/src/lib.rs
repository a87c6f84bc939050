//! Burin Mono: DejaVu Sans Mono, with the glyphs that it lacks and with subscripts that can be read at small sizes.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod drawings;
mod tables;

use burin_glyphs::{File, Manifest};

pub const FAMILY: &str = "Burin Mono";
pub const FILE_NAME: &str = "BurinMono.ttf";

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = font_files(manifest)?;
    files.push(File::new("README.md", include_str!("../install.md")));
    Ok(files)
}

/// The font, and the licence that must go wherever it goes.
pub fn font_files(manifest: &Manifest) -> Result<Vec<File>, String> {
    let font = tables::build(manifest).map_err(|fault| format!("{FAMILY} can't be made: {fault}"))?;
    Ok(vec![File::new(FILE_NAME, font.bytes), File::new("LICENSE.txt", font.licence)])
}
