//! Reads a folder of records and checks them against each other. The build script shares this file.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::record::{Category, Character, Effect, Language, Manifest, Meaning, Rank, Valence, typed};

/// Reads `characters.toml` in `root`, and each folder there that has a `language.toml`.
///
/// The records are never freed, so that they have the same types as the compiled tables.
pub fn read(root: &Path) -> Result<Manifest, String> {
    let path = root.join("characters.toml");
    let file: CharacterFile = parse(&path, &text(&path)?)?;
    let characters =
        file.characters.into_iter().map(|it| Character { glyph: it.glyph, name: it.name.leak(), keys: it.keys.leak() });
    let characters = &*Vec::from_iter(characters).leak();
    let mut languages = Vec::new();
    for folder in entries(root)?.iter().filter(|it| it.join("language.toml").is_file()) {
        let path = folder.join("language.toml");
        let file: LanguageFile = parse(&path, &text(&path)?)?;
        languages.push((file.position, &*Box::leak(Box::new(language(folder, file)?))));
    }
    languages.sort_by_key(|(position, _)| *position);
    let languages = Vec::from_iter(languages.into_iter().map(|(_, language)| language));
    let manifest = Manifest { characters, languages: languages.leak() };
    check(&manifest)?;
    Ok(manifest)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterFile {
    characters: Vec<CharacterEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterEntry {
    glyph: char,
    name: String,
    #[serde(default)]
    keys: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LanguageFile {
    /// Its place in the list of languages. A new one goes last, since programs that read the list may count on it.
    position: usize,
    title: String,
    extension: String,
    comment: String,
    other_comment: Option<String>,
    string_escape: Option<char>,
    string_quote: char,
    character_quote: char,
    name_escape: Option<char>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FrontMatter {
    spelling: String,
    variants: Vec<String>,
    category: String,
    role: Option<String>,
    monad: Option<ValenceEntry>,
    dyad: Option<ValenceEntry>,
    effects: Vec<String>,
    identity: Option<String>,
    aliases: String,
    traditional: Option<char>,
    lookalikes: String,
    search: Vec<String>,
    options: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ValenceEntry {
    name: String,
    #[serde(default)]
    ranks: Vec<f64>,
    #[serde(default)]
    pervasive: bool,
}

fn language(folder: &Path, file: LanguageFile) -> Result<Language, String> {
    let mut meanings = Vec::new();
    for group in entries(folder)?.iter().filter(|it| it.is_dir()) {
        for path in entries(group)?.iter().filter(|it| it.extension().is_some_and(|extension| extension == "md")) {
            meanings.push(meaning(path)?);
        }
    }
    Ok(Language {
        name: stem(folder),
        title: file.title.leak(),
        extension: file.extension.leak(),
        comment: file.comment.leak(),
        other_comment: file.other_comment.map(|it| &*it.leak()),
        string_escape: file.string_escape,
        string_quote: file.string_quote,
        character_quote: file.character_quote,
        name_escape: file.name_escape,
        skeleton: text(&folder.join("grammar.toml"))?.leak(),
        meanings: meanings.leak(),
    })
}

fn meaning(path: &Path) -> Result<Meaning, String> {
    let fault = |message: String| format!("{}: {message}", path.display());
    let page = text(path)?.replace("\r\n", "\n").leak();
    let parts = page.strip_prefix("+++\n").and_then(|rest| rest.split_once("\n+++\n"));
    let (front, help) = parts.ok_or_else(|| fault("a record opens with TOML between two lines of `+++`".into()))?;
    let front: FrontMatter = parse(path, front)?;
    if front.spelling.is_empty() {
        return Err(fault("the record needs a `spelling`".into()));
    }
    let category = choose(&Category::ALL, Category::name, &front.category).map_err(fault)?;
    let effects: Result<Vec<_>, _> = front.effects.iter().map(|it| choose(&Effect::ALL, Effect::name, it)).collect();
    Ok(Meaning {
        spelling: front.spelling.leak(),
        variants: leak_all(front.variants),
        name: stem(path),
        category,
        role: front.role.map(|it| &*it.leak()),
        monad: front.monad.map(|it| valence(it, 1, category)).transpose().map_err(fault)?,
        dyad: front.dyad.map(|it| valence(it, 2, category)).transpose().map_err(fault)?,
        effects: effects.map_err(fault)?.leak(),
        identity: front.identity.map(|it| &*it.leak()),
        aliases: Vec::from_iter(front.aliases.chars()).leak(),
        traditional: front.traditional,
        lookalikes: Vec::from_iter(front.lookalikes.chars()).leak(),
        search: leak_all(front.search),
        options: leak_all(front.options),
        help: help.trim(),
    })
}

/// A function's ranks are infinite unless the record says otherwise, or 0 if it pervades.
fn valence(entry: ValenceEntry, arguments: usize, category: Category) -> Result<Valence, String> {
    let ValenceEntry { name, mut ranks, pervasive } = entry;
    if matches!(category, Category::Function | Category::System) && ranks.is_empty() {
        ranks = vec![if pervasive { 0.0 } else { f64::INFINITY }; arguments];
    }
    let is_rank = |rank: &f64| *rank >= 0.0 && rank.floor() == *rank;
    if !ranks.iter().all(is_rank) || ![0, arguments].contains(&ranks.len()) {
        return Err(format!("`{name}` needs one rank for each argument, either a count or `inf`"));
    }
    let ranks = ranks.iter().map(|&rank| if rank.is_finite() { Rank::Finite(rank as usize) } else { Rank::Infinite });
    Ok(Valence { name: name.leak(), ranks: Vec::from_iter(ranks).leak(), pervasive })
}

fn choose<T: Copy>(all: &[T], name: fn(T) -> &'static str, wanted: &str) -> Result<T, String> {
    all.iter().copied().find(|&it| name(it) == wanted).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&it| name(it)).collect();
        format!("`{wanted}` isn't one of {}", names.join(", "))
    })
}

/// Refuses records that contradict each other, and glyphs that nobody could type.
fn check(manifest: &Manifest) -> Result<(), String> {
    let mut shared = Claims::default();
    for &Character { glyph, name, keys } in manifest.characters {
        shared.claim("character", glyph, name)?;
        shared.claim("name", typed(name), glyph)?;
        if !keys.is_empty() {
            shared.claim("keys", keys, glyph)?;
        }
        if keys.is_empty() != glyph.is_ascii() || keys.len() > 2 || !keys.chars().all(|key| key.is_ascii_graphic()) {
            return Err(format!("`{glyph}` needs one or two ASCII keys, or none if it is ASCII itself"));
        }
    }
    for language in manifest.languages {
        let mut claims = shared.clone();
        // One language's glyph may be a look-alike in another.
        let is_own = |glyph: &str| language.meanings.iter().any(|it| it.spellings().any(|spelling| spelling == glyph));
        claims.0.retain(|(kind, glyph), _| *kind != "character" || is_own(glyph));
        for meaning in language.meanings {
            let owner = meaning.spelling;
            claims.claim("file name", format!("{} {}", meaning.category.name(), meaning.name), owner)?;
            meaning.spellings().try_for_each(|it| claims.claim("spelling", it, meaning.name))?;
            meaning.aliases.iter().chain(meaning.lookalikes).try_for_each(|it| claims.claim("character", it, owner))?;
            if meaning.category != Category::System {
                meaning.roles().into_iter().try_for_each(|it| claims.claim("name", typed(it), owner))?;
            }
            let mut glyphs =
                meaning.spellings().filter_map(|it| it.parse::<char>().ok()).filter(|it| !it.is_ascii_alphabetic());
            if let Some(glyph) = glyphs.find(|&glyph| manifest.characters.iter().all(|it| it.glyph != glyph)) {
                return Err(format!("`{glyph}` has a meaning in {} but no line in characters.toml", language.title));
            }
        }
    }
    Ok(())
}

/// The owner of each thing that only one record may have.
#[derive(Clone, Default)]
struct Claims(HashMap<(&'static str, String), String>);

impl Claims {
    fn claim(&mut self, kind: &'static str, thing: impl ToString, owner: impl ToString) -> Result<(), String> {
        let (thing, owner) = (thing.to_string(), owner.to_string());
        match self.0.insert((kind, thing.clone()), owner.clone()) {
            Some(other) if other != owner => Err(format!("`{other}` and `{owner}` both claim the {kind} `{thing}`")),
            _ => Ok(()),
        }
    }
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| format!("{}: {error}", path.display()))
}

fn text(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}

/// Sorted, so that the tables don't depend on the file system.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.map_err(|error| format!("{}: {error}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> &'static str {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned().leak()
}

fn leak_all(texts: Vec<String>) -> &'static [&'static str] {
    Vec::from_iter(texts.into_iter().map(|text| &*text.leak())).leak()
}
