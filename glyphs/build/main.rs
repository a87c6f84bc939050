//! Compiles the records into Rust source: static tables, and enums for each language.

#[path = "../src/read.rs"]
mod read;
#[path = "../src/record.rs"]
mod record;

use std::path::{Path, PathBuf};
use std::{env, fs};

use record::{Category, Language, Manifest, Meaning, Valence};

fn main() {
    println!("cargo::rerun-if-changed=.");
    match read::read(Path::new(".")) {
        Ok(manifest) => {
            let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
            fs::write(folder.join("tables.rs"), tables(&manifest)).expect("OUT_DIR is writable");
        }
        Err(message) => message.lines().for_each(|line| println!("cargo::error={line}")),
    }
}

fn tables(manifest: &Manifest) -> String {
    let languages = list(manifest.languages, |it| format!("&{}::LANGUAGE", it.name));
    let modules: String = manifest.languages.iter().map(|it| module(it)).collect();
    format!(
        "/// Every record that Burin was built with.
        pub static MANIFEST: Manifest = Manifest {{ characters: &{:?}, languages: {languages} }};
        {modules}",
        manifest.characters
    )
}

fn module(language: &Language) -> String {
    let Language { name, title, extension, comment, string_quote, character_quote, name_escape, .. } = language;
    let Language { other_comment, string_escape, skeleton, meanings, .. } = language;
    let of = |categories: &[Category]| -> Vec<Variant> {
        let chosen = meanings.iter().enumerate().filter(|(_, meaning)| categories.contains(&meaning.category));
        chosen.map(|(index, meaning)| Variant { identifier: camel_case(meaning.name), index, meaning }).collect()
    };
    let primitives = glyph_enum("Primitive", "A function glyph.", &of(&[Category::Function]));
    let operators = of(&[Category::MonadicOperator, Category::DyadicOperator]);
    let operators = glyph_enum("Operator", "An operator glyph.", &operators);
    let system = system_enum(&of(&[Category::System]));
    let (count, meanings) = (meanings.len(), list(meanings, meaning));
    format!(
        "/// The records of {title}.
        pub mod {name} {{
            use crate::{{Language, Meaning}};
            pub static LANGUAGE: Language = Language {{
                name: {name:?}, title: {title:?}, extension: {extension:?}, comment: {comment:?},
                string_quote: {string_quote:?}, character_quote: {character_quote:?}, name_escape: {name_escape:?},
                other_comment: {other_comment:?}, string_escape: {string_escape:?},
                skeleton: {skeleton:?}, meanings: MEANINGS,
            }};
            static MEANINGS: &[Meaning; {count}] = {meanings};
            {primitives} {operators} {system}
        }}\n"
    )
}

fn meaning(meaning: &Meaning) -> String {
    let Meaning { spelling, variants, name, category, role, monad, dyad, effects, identity, .. } = meaning;
    let Meaning { aliases, traditional, lookalikes, search, options, help, .. } = meaning;
    let [monad, dyad] = [monad, dyad].map(|valence| match valence {
        Some(Valence { name, ranks, pervasive }) => {
            let ranks = list(ranks, |it| format!("crate::Rank::{it:?}"));
            format!("Some(crate::Valence {{ name: {name:?}, ranks: {ranks}, pervasive: {pervasive} }})")
        }
        None => "None".into(),
    });
    let effects = list(effects, |it| format!("crate::Effect::{it:?}"));
    format!(
        "Meaning {{
            spelling: {spelling:?}, variants: &{variants:?}, name: {name:?}, category: crate::Category::{category:?},
            role: {role:?}, monad: {monad}, dyad: {dyad}, effects: {effects}, identity: {identity:?},
            aliases: &{aliases:?}, traditional: {traditional:?}, lookalikes: &{lookalikes:?}, search: &{search:?},
            options: &{options:?}, help: {help:?},
        }}"
    )
}

/// A variant of a generated enum, and the position of its record.
struct Variant<'a> {
    identifier: String,
    index: usize,
    meaning: &'a Meaning,
}

fn glyph_enum(name: &str, summary: &str, variants: &[Variant]) -> String {
    let glyph = |it: &Variant| it.meaning.glyph().expect("a function or operator is spelled with one character");
    let arms: String = variants.iter().map(|it| format!("{:?} => Some(Self::{}),", glyph(it), it.identifier)).collect();
    let glyphs = list(variants, |it| format!("{:?}", glyph(it)));
    let methods = format!(
        "pub fn from_char(glyph: char) -> Option<Self> {{ match glyph {{ {arms} _ => None }} }}
        pub fn glyph(self) -> char {{ const GLYPHS: &[char] = {glyphs}; GLYPHS[self as usize] }}"
    );
    enumeration(name, summary, variants, &methods)
}

fn system_enum(variants: &[Variant]) -> String {
    let methods = "/// Finds one by its name without the sigil, in any letter case.
        pub fn from_name(name: &str) -> Option<Self> {
            Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
        }
        /// Its name without the sigil.
        pub fn name(self) -> &'static str { self.record().name }";
    enumeration("System", "A system function or setting.", variants, methods)
}

fn enumeration(name: &str, summary: &str, variants: &[Variant], methods: &str) -> String {
    if variants.is_empty() {
        return String::new();
    }
    let lines: String =
        variants.iter().map(|it| format!("/// `{}`\n{},\n", it.meaning.spelling, it.identifier)).collect();
    let all: String = variants.iter().map(|it| format!("Self::{},", it.identifier)).collect();
    let (count, indices) = (variants.len(), list(variants, |it| it.index.to_string()));
    format!(
        "/// {summary}
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum {name} {{ {lines} }}
        impl {name} {{
            pub const ALL: [Self; {count}] = [{all}];
            #[inline]
            pub fn record(self) -> &'static Meaning {{
                const INDICES: &[usize] = {indices};
                &MEANINGS[INDICES[self as usize]]
            }}
            {methods}
        }}\n"
    )
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("&[{}]", items.iter().map(write).collect::<Vec<_>>().join(",\n"))
}

fn camel_case(name: &str) -> String {
    let capitalise = |word: &str| word.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
    name.split('-').filter_map(capitalise).collect()
}
