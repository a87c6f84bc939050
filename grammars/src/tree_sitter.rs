//! A tree-sitter grammar of tokens and brackets. How tokens bind depends on what names hold, so no grammar can say.

use burin_glyphs::{File, Manifest};
use serde_json::{Map, Value, json};
use tree_sitter_generate::{ALLOC_HEADER, ARRAY_HEADER, OptLevel, PARSER_HEADER, generate_parser_for_grammar};

use crate::json_file;
use crate::skeleton::{Form, Grammar, Place, Token, grammars};

/// Each language gets a folder, laid out as tree-sitter's own tools expect.
pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = vec![File::new("README.md", include_str!("../install/tree-sitter.md"))];
    for grammar in grammars(manifest)? {
        let (name, rules) = (grammar.language.name, rules(&grammar));
        let (_, parser) =
            generate_parser_for_grammar(&rules.to_string(), Some(version()), OptLevel::default(), &mut vec![])
                .map_err(|fault| format!("tree-sitter refused the grammar of {}: {fault}", grammar.language.title))?;
        let folder = [
            json_file("tree-sitter.json", &metadata(&grammar)),
            json_file("src/grammar.json", &rules),
            File::new("src/parser.c", parser),
            File::new("src/tree_sitter/alloc.h", ALLOC_HEADER),
            File::new("src/tree_sitter/array.h", ARRAY_HEADER),
            File::new("src/tree_sitter/parser.h", PARSER_HEADER),
            File::new("queries/highlights.scm", highlights(&grammar)),
            File::new("queries/folds.scm", folds(&grammar)),
        ];
        files.extend(folder.map(|it| File::new(format!("{name}/{}", it.path), it.contents)));
    }
    Ok(files)
}

fn rules(grammar: &Grammar) -> Value {
    let (mut opening, mut items, mut definitions) = (Vec::new(), Vec::new(), Map::new());
    for token in &grammar.tokens {
        definitions.insert(token.name.clone(), definition(token));
        match &token.place {
            Place::Anywhere => items.push(symbol(&token.name)),
            Place::First => {
                opening.push(json!({ "type": "CHOICE", "members": [symbol(&token.name), { "type": "BLANK" }] }))
            }
            Place::After(spelling) => items.push(sequence([lead(grammar, spelling), symbol(&token.name)])),
        }
    }
    let contents = json!({ "type": "REPEAT", "content": symbol("_item") });
    for bracket in &grammar.brackets {
        definitions.insert(bracket.name.into(), sequence([text(bracket.open), contents.clone(), text(bracket.close)]));
        items.push(symbol(bracket.name));
    }
    // The first rule is the root.
    let mut rules = Map::new();
    rules.insert("source_file".into(), sequence(opening.into_iter().chain([contents])));
    rules.insert("_item".into(), json!({ "type": "CHOICE", "members": items }));
    rules.extend(definitions);
    json!({ "name": grammar.language.name, "rules": rules, "extras": [pattern(r"\p{White_Space}")] })
}

fn definition(token: &Token) -> Value {
    let content = match &token.form {
        Form::Spellings(spellings) => {
            json!({ "type": "CHOICE", "members": Vec::from_iter(spellings.iter().map(|it| text(it))) })
        }
        form => pattern(&form.pattern()),
    };
    if token.place == Place::Anywhere { content } else { json!({ "type": "IMMEDIATE_TOKEN", "content": content }) }
}

/// A spelling that another token follows, under the name that it has everywhere else.
fn lead(grammar: &Grammar, spelling: &str) -> Value {
    let lists_it = |it: &&Token| matches!(&it.form, Form::Spellings(all) if all.contains(&spelling));
    match grammar.tokens.iter().find(lists_it) {
        Some(owner) => json!({ "type": "ALIAS", "content": text(spelling), "named": true, "value": owner.name }),
        None => text(spelling),
    }
}

fn symbol(name: &str) -> Value {
    json!({ "type": "SYMBOL", "name": name })
}

fn text(value: &str) -> Value {
    json!({ "type": "STRING", "value": value })
}

fn pattern(value: &str) -> Value {
    json!({ "type": "PATTERN", "value": value })
}

fn sequence(members: impl IntoIterator<Item = Value>) -> Value {
    json!({ "type": "SEQ", "members": Vec::from_iter(members) })
}

fn highlights(grammar: &Grammar) -> String {
    let tokens: String = grammar.tokens.iter().map(|it| format!("({}) @{}\n", it.name, it.style.tree_sitter)).collect();
    let brackets: Vec<_> = grammar.brackets.iter().map(|it| format!("{:?} {:?}", it.open, it.close)).collect();
    format!("{tokens}[{}] @punctuation.bracket\n", brackets.join(" "))
}

fn folds(grammar: &Grammar) -> String {
    grammar.brackets.iter().map(|it| format!("({}) @fold\n", it.name)).collect()
}

fn metadata(Grammar { language, .. }: &Grammar) -> Value {
    json!({
        "grammars": [{
            "name": language.name,
            "scope": format!("source.{}", language.name),
            "file-types": [language.extension],
            "highlights": "queries/highlights.scm",
        }],
        "metadata": { "version": env!("CARGO_PKG_VERSION"), "license": env!("CARGO_PKG_LICENSE") },
    })
}

fn version() -> (u8, u8, u8) {
    let parts = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"), env!("CARGO_PKG_VERSION_PATCH")];
    parts.map(|it| it.parse().unwrap_or(u8::MAX)).into()
}
