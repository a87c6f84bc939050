//! A language's `grammar.toml`, filled from its records. Every grammar is a translation of this.
//!
//! The file lists `tokens`. Where two could match, the earlier one must be the longer, since some editors take the
//! first match and others the longest. Each has a `name`, a `style`, and one of:
//!
//! - `pattern`: a regular expression without lookaround or flags. `{reserved}` stands for every character that has a
//!   record, and `{part}` for an entry in the table `parts`.
//! - `category`: every spelling in that category, `except` those listed. `words = true` takes only those that end in
//!   a letter or a digit, and only where the part `tail` doesn't follow. `words = false` takes only the others.
//! - `opens`, `closes` and `pattern`: text that starts a line and may span others. An editor that can't see where a
//!   line starts goes by the pattern.
//! - `quote` and `escape`: text that may span lines, and the pattern of what doesn't close it.
//!
//! `first = true` keeps a token to the start of a file, and `after = "."` to just after that spelling. Brackets come
//! from the records alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use burin_glyphs::{Category, Language, Manifest};
use regex_syntax::escape;
use serde::Deserialize;

pub struct Grammar {
    pub language: &'static Language,
    pub tokens: Vec<Token>,
    pub brackets: Vec<Bracket>,
}

pub struct Token {
    pub name: String,
    pub style: &'static Style,
    pub form: Form,
    pub place: Place,
    /// What may not follow it, for the editors that take the first match.
    pub not_before: Option<String>,
}

pub enum Form {
    Pattern(String),
    /// Longest first.
    Spellings(Vec<&'static str>),
    Quoted {
        quote: String,
        escape: String,
    },
    Block {
        opens: String,
        closes: String,
        pattern: String,
    },
}

#[derive(PartialEq)]
pub enum Place {
    Anywhere,
    First,
    After(String),
}

pub struct Bracket {
    pub name: &'static str,
    pub open: &'static str,
    pub close: &'static str,
}

/// A way to colour tokens, and each editor's standard name for it.
pub struct Style {
    name: &'static str,
    pub tree_sitter: &'static str,
    pub textmate: &'static str,
    pub vim: &'static str,
}

const fn style(name: &'static str, tree_sitter: &'static str, textmate: &'static str, vim: &'static str) -> Style {
    Style { name, tree_sitter, textmate, vim }
}

/// Themes seldom colour their own `operator` styles, so operators borrow two that are always coloured.
const STYLES: [Style; 16] = [
    style("comment", "comment", "comment.line", "Comment"),
    style("string", "string", "string.quoted.double", "String"),
    style("character", "string", "string.quoted.single", "Character"),
    style("number", "constant.numeric", "constant.numeric", "Number"),
    style("constant", "constant.builtin", "constant.language", "Constant"),
    style("name", "variable", "variable.other", "Identifier"),
    style("field", "variable.other.member", "variable.other.property", "Identifier"),
    style("argument", "variable.builtin", "variable.language", "Special"),
    style("function", "function.builtin", "support.function", "Function"),
    style("monadic-operator", "keyword", "keyword.control", "Statement"),
    style("dyadic-operator", "type", "support.type", "Type"),
    style("keyword", "keyword", "keyword.control", "Statement"),
    style("operator", "operator", "keyword.operator", "Operator"),
    style("type", "type.builtin", "support.type", "Type"),
    style("mark", "attribute", "storage.modifier", "PreProc"),
    style("punctuation", "punctuation.delimiter", "punctuation.separator", "Delimiter"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Skeleton {
    tokens: Vec<Entry>,
    #[serde(default)]
    parts: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    name: String,
    style: String,
    pattern: Option<String>,
    category: Option<String>,
    except: Vec<String>,
    words: Option<bool>,
    opens: Option<String>,
    closes: Option<String>,
    quote: Option<char>,
    escape: Option<String>,
    first: bool,
    after: Option<String>,
}

/// The grammar of each language.
pub fn grammars(manifest: &Manifest) -> Result<Vec<Grammar>, String> {
    let grammar = |it: &&'static Language| grammar(it).map_err(|fault| format!("{}/grammar.toml: {fault}", it.name));
    manifest.languages.iter().map(grammar).collect()
}

fn grammar(language: &'static Language) -> Result<Grammar, String> {
    let Skeleton { tokens, mut parts } = toml::from_str(language.skeleton).map_err(|fault| fault.to_string())?;
    let glyphs = language.meanings.iter().flat_map(|it| it.spellings()).filter(|it| it.chars().count() == 1);
    parts.insert("reserved".into(), glyphs.map(escape).collect());
    let tokens = tokens.into_iter().map(|entry| token(language, &parts, entry)).collect::<Result<_, _>>()?;
    let brackets = language.meanings.iter().filter(|it| it.category == Category::Bracket);
    let brackets =
        brackets.filter_map(|it| Some(Bracket { name: it.role?, open: it.spelling, close: it.variants.first()? }));
    Ok(Grammar { language, tokens, brackets: brackets.collect() })
}

fn token(language: &Language, parts: &BTreeMap<String, String>, entry: Entry) -> Result<Token, String> {
    let Entry { name, style, except, .. } = entry;
    let style = STYLES.iter().find(|it| it.name == style).ok_or_else(|| format!("there is no style `{style}`"))?;
    let form = match (entry.pattern, entry.category, entry.quote, entry.escape) {
        (Some(pattern), None, None, None) => match entry.opens.zip(entry.closes) {
            Some((opens, closes)) => {
                Form::Block { opens: escape(&opens), closes: escape(&closes), pattern: filled(pattern, parts)? }
            }
            None => Form::Pattern(filled(pattern, parts)?),
        },
        (None, Some(category), None, None) => {
            let meanings = language.meanings.iter().filter(|it| it.category.name() == category);
            let mut spellings: Vec<_> = meanings.flat_map(|it| it.spellings()).collect();
            spellings.retain(|spelling| except.iter().all(|it| it != spelling));
            spellings.retain(|it| {
                entry.words.is_none_or(|words| words == it.ends_with(|last: char| last.is_ascii_alphanumeric()))
            });
            spellings.sort_by_key(|it| Reverse(it.chars().count()));
            if spellings.is_empty() {
                return Err(format!("no record has the category `{category}`"));
            }
            Form::Spellings(spellings)
        }
        (None, None, Some(quote), Some(pattern)) => {
            Form::Quoted { quote: escape(&quote.to_string()), escape: filled(pattern, parts)? }
        }
        _ => return Err(format!("`{name}` needs a `pattern`, or a `category`, or a `quote` and an `escape`")),
    };
    let place = entry.after.map_or(if entry.first { Place::First } else { Place::Anywhere }, Place::After);
    let not_before = (entry.words == Some(true)).then(|| filled("{tail}".into(), parts)).transpose()?;
    Ok(Token { name, style, form, place, not_before })
}

/// Parts may name other parts, but no chain is longer than the table.
fn filled(mut pattern: String, parts: &BTreeMap<String, String>) -> Result<String, String> {
    for (name, part) in parts.iter().cycle().take(parts.len().pow(2)) {
        pattern = pattern.replace(&format!("{{{name}}}"), part);
    }
    regex_syntax::parse(&pattern).map_err(|fault| fault.to_string())?;
    Ok(pattern)
}

impl Form {
    /// The whole token as one regular expression.
    pub fn pattern(&self) -> String {
        match self {
            Self::Pattern(pattern) | Self::Block { pattern, .. } => pattern.clone(),
            Self::Spellings(spellings) => spellings.iter().map(|it| escape(it)).collect::<Vec<_>>().join("|"),
            Self::Quoted { quote, escape } => format!("{quote}(?:{escape}|[^{quote}])*{quote}"),
        }
    }
}
