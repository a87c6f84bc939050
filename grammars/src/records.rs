//! Every record as JSON, for tools that aren't written in Rust.

use burin_glyphs::{File, Language, Manifest, Meaning, Rank, Valence};
use serde_json::{Value, json};

use crate::json_file;

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let characters = manifest
        .characters
        .iter()
        .map(|it| json!({ "glyph": it.glyph, "name": it.name, "keys": it.keys, "shortcut": it.shortcut() }));
    let records = json!({
        "characters": Vec::from_iter(characters),
        "languages": Vec::from_iter(manifest.languages.iter().map(|it| language(it))),
    });
    Ok(vec![json_file("manifest.json", &records), File::new("README.md", include_str!("../install/manifest.md"))])
}

fn language(language: &Language) -> Value {
    json!({
        "name": language.name,
        "title": language.title,
        "extension": language.extension,
        "comment": language.comment,
        "string_quote": language.string_quote,
        "character_quote": language.character_quote,
        "name_escape": language.name_escape,
        "meanings": Vec::from_iter(language.meanings.iter().map(meaning)),
    })
}

fn meaning(meaning: &Meaning) -> Value {
    json!({
        "spelling": meaning.spelling,
        "variants": meaning.variants,
        "name": meaning.name,
        "title": meaning.title(),
        "category": meaning.category.name(),
        "role": meaning.role,
        "monad": meaning.monad.map(valence),
        "dyad": meaning.dyad.map(valence),
        "effects": Vec::from_iter(meaning.effects.iter().map(|it| it.name())),
        "identity": meaning.identity,
        "aliases": meaning.aliases,
        "lookalikes": meaning.lookalikes,
        "search": meaning.search,
        "options": meaning.options,
        "help": meaning.help,
    })
}

fn valence(valence: Valence) -> Value {
    let ranks = valence.ranks.iter().map(|rank| match rank {
        Rank::Finite(rank) => Some(rank),
        Rank::Infinite => None,
    });
    json!({ "name": valence.name, "ranks": Vec::from_iter(ranks), "pervasive": valence.pervasive })
}
