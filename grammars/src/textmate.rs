//! A TextMate bundle, laid out as a VS Code extension, which JetBrains's editors read too.

use burin_glyphs::{File, Manifest};
use regex_syntax::escape;
use serde_json::{Value, json};

use crate::json_file;
use crate::skeleton::{Form, Grammar, Place, Token, grammars};

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = bundle(manifest)?;
    files.push(File::new("README.md", include_str!("../install/textmate.md")));
    Ok(files)
}

pub(crate) fn bundle(manifest: &Manifest) -> Result<Vec<File>, String> {
    let (mut files, mut languages, mut syntaxes) = (Vec::new(), Vec::new(), Vec::new());
    for grammar in grammars(manifest)? {
        let (language, name) = (grammar.language, grammar.language.name);
        let syntax = json_file(format!("syntaxes/{name}.tmLanguage.json"), &syntax(&grammar));
        let configuration = json_file(format!("{name}-configuration.json"), &configuration(&grammar));
        syntaxes.push(
            json!({ "language": name, "scopeName": format!("source.{name}"), "path": format!("./{}", syntax.path) }),
        );
        languages.push(json!({
            "id": name,
            "aliases": [language.title],
            "extensions": [format!(".{}", language.extension)],
            "configuration": format!("./{}", configuration.path),
        }));
        files.extend([syntax, configuration]);
    }
    let package = json!({
        "name": "burin-syntax",
        "publisher": "burin",
        "version": env!("CARGO_PKG_VERSION"),
        "engines": { "vscode": "*" },
        "contributes": { "languages": languages, "grammars": syntaxes },
    });
    files.push(json_file("package.json", &package));
    Ok(files)
}

fn syntax(grammar: &Grammar) -> Value {
    let name = grammar.language.name;
    let brackets = Form::Spellings(grammar.brackets.iter().flat_map(|it| [it.open, it.close]).collect());
    let brackets = json!({ "name": format!("punctuation.bracket.{name}"), "match": brackets.pattern() });
    json!({
        "name": grammar.language.title,
        "scopeName": format!("source.{name}"),
        "fileTypes": [grammar.language.extension],
        "patterns": Vec::from_iter(grammar.tokens.iter().map(|it| rule(it, name)).chain([brackets])),
    })
}

fn rule(token: &Token, language: &str) -> Value {
    let name = format!("{}.{}.{language}", token.style.textmate, token.name);
    match (&token.form, &token.place) {
        (Form::Quoted { quote, escape }, _) => json!({
            "name": name, "begin": quote, "end": quote, "applyEndPatternLast": 1, "patterns": [{ "match": escape }],
        }),
        (Form::Block { opens, closes, .. }, _) => {
            json!({ "name": name, "begin": format!(r"^[ \t]*{opens}"), "end": closes })
        }
        (form, _) if let Some(tail) = &token.not_before => {
            json!({ "name": name, "match": format!("(?:{})(?!{tail})", form.pattern()) })
        }
        (form, Place::Anywhere) => json!({ "name": name, "match": form.pattern() }),
        (form, Place::First) => json!({ "name": name, "match": format!(r"\A(?:{})", form.pattern()) }),
        (form, Place::After(lead)) => {
            json!({ "name": name, "match": format!("(?<={})(?:{})", escape(lead), form.pattern()) })
        }
    }
}

fn configuration(grammar: &Grammar) -> Value {
    let brackets: Vec<_> = grammar.brackets.iter().map(|it| [it.open, it.close]).collect();
    let quote = grammar.language.string_quote.to_string();
    let pairs: Vec<_> = brackets.iter().copied().chain([[quote.as_str(); 2]]).collect();
    let closing =
        pairs.iter().map(|[open, close]| json!({ "open": open, "close": close, "notIn": ["string", "comment"] }));
    let mut configuration = json!({
        "comments": { "lineComment": grammar.language.comment },
        "brackets": brackets,
        "autoClosingPairs": Vec::from_iter(closing),
        "surroundingPairs": pairs,
    });
    // Without this, `x←⍳n` would be one word.
    if let Some(name) = grammar.tokens.iter().find(|it| it.name == "name") {
        configuration["wordPattern"] = portable(&name.form.pattern()).into();
    }
    configuration
}

/// JavaScript knows `\p` only in a mode that refuses `\#` and `\~`.
fn portable(pattern: &str) -> String {
    pattern.replace(r"\p{White_Space}", r"\s").replace(r"\P{White_Space}", r"\S")
}
