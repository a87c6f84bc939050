//! Compose sequences: the Compose key twice, which the standard tables leave free, and then a glyph's keys.

use burin_glyphs::{Character, File, Manifest};

use crate::layout::glyphs;
use crate::xkb::keysym;

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let lines: String = glyphs(manifest).map(|character| lines(manifest, character)).collect();
    Ok(vec![
        File::new("README.md", include_str!("../install/xcompose.md")),
        File::new("XCompose", format!("# Made by `burin generate xcompose`.\ninclude \"%L\"\n\n{lines}")),
    ])
}

fn lines(manifest: &Manifest, &Character { glyph, name, keys }: &Character) -> String {
    // No sequence may be the start of another, so one that would be ends with a space.
    let is_start = glyphs(manifest).any(|other| other.keys != keys && other.keys.starts_with(keys));
    let keys: String = keys.chars().chain(is_start.then_some(' ')).map(|key| format!(" <{}>", keysym(key))).collect();
    // On German and Spanish keyboards, the backtick is only there as a dead key.
    let mut spellings = vec![keys.clone(), keys.replace("<grave>", "<dead_grave>")];
    spellings.dedup();
    let result = keysym(glyph);
    spellings.iter().map(|keys| format!("<Multi_key> <Multi_key>{keys} : \"{glyph}\" {result} # {name}\n")).collect()
}
