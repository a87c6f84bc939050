//! A plugin for Vim and Neovim: file types, highlighting and comment settings.

use burin_glyphs::{File, Language, Manifest};
use regex_syntax::escape;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind};

use crate::skeleton::{Form, Grammar, Place, grammars};

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = vec![File::new("README.md", include_str!("../install/vim.md"))];
    for grammar in grammars(manifest)? {
        let Language { name, extension, comment, .. } = grammar.language;
        let scripts = [
            ("syntax", syntax(&grammar)?),
            ("ftdetect", format!("autocmd BufNewFile,BufRead *.{extension} set filetype={name}\n")),
            ("ftplugin", format!("setlocal comments=:{comment} commentstring={comment}\\ %s\n")),
        ];
        files.extend(scripts.map(|(folder, text)| {
            File::new(
                format!("{folder}/{name}.vim"),
                format!("\" Made by `burin generate vim`.\nscriptencoding utf-8\n\n{text}"),
            )
        }));
    }
    Ok(files)
}

fn syntax(grammar: &Grammar) -> Result<String, String> {
    let language = grammar.language.name;
    let mut script = String::from("if exists('b:current_syntax')\n  finish\nendif\n\nsyntax case match\n");
    // A string may span lines, so only the top of the file is sure to be outside one.
    script += "syntax sync fromstart\n\n";
    let brackets = Form::Spellings(grammar.brackets.iter().flat_map(|it| [it.open, it.close]).collect());
    script += &format!("syntax match {language}_bracket /{}/\n", translated(&brackets.pattern())?);
    script += &format!("highlight default link {language}_bracket Delimiter\n");
    // Of two matches at one place, Vim takes the later rule.
    for token in grammar.tokens.iter().rev() {
        let group = format!("{language}_{}", token.name);
        script += &match &token.form {
            Form::Quoted { quote, escape } => {
                let (quote, escape) = (translated(quote)?, translated(escape)?);
                format!("syntax region {group} start=/{quote}/ skip=/{escape}/ end=/{quote}/\n")
            }
            Form::Block { opens, closes, .. } => {
                format!("syntax region {group} start=/^\\s*\\zs{}/ end=/{}/\n", translated(opens)?, translated(closes)?)
            }
            form => {
                let place = match &token.place {
                    Place::Anywhere => String::new(),
                    Place::First => r"\%^".into(),
                    Place::After(lead) => format!(r"\%({}\)\@{}<=", translated(&escape(lead))?, lead.len()),
                };
                let tail = token.not_before.as_deref().map(translated).transpose()?;
                let ending = tail.map(|tail| format!(r"\%({tail}\)\@!")).unwrap_or_default();
                format!("syntax match {group} /{place}{}{ending}/\n", translated(&form.pattern())?)
            }
        };
        script += &format!("highlight default link {group} {}\n", token.style.vim);
    }
    Ok(script + &format!("\nlet b:current_syntax = '{language}'\n"))
}

/// A regular expression in Vim's dialect, ready to go between slashes.
fn translated(pattern: &str) -> Result<String, String> {
    Ok(expression(&regex_syntax::parse(pattern).map_err(|fault| fault.to_string())?))
}

fn expression(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().map(character).collect(),
        HirKind::Class(Class::Unicode(class)) => collection(class.clone()),
        HirKind::Repetition(it) => {
            let most = it.max.map(|most| most.to_string()).unwrap_or_default();
            format!(r"\%({}\)\{{{},{most}}}", expression(&it.sub), it.min)
        }
        HirKind::Capture(it) => expression(&it.sub),
        HirKind::Concat(parts) => parts.iter().map(expression).collect(),
        HirKind::Alternation(parts) => {
            format!(r"\%({}\)", parts.iter().map(expression).collect::<Vec<_>>().join(r"\|"))
        }
        // A skeleton has neither anchors nor bytes.
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => String::new(),
    }
}

fn collection(mut class: ClassUnicode) -> String {
    let is_negated = class.ranges().last().is_some_and(|it| it.end() == char::MAX);
    if is_negated {
        class.negate();
    }
    // Line breaks are left out: a collection matches one only if it names it, even a negated collection.
    let members = class.iter().flat_map(|range| range.start()..=range.end()).filter(|&it| it != '\n');
    let members: String = members
        .map(
            |it| if it.is_whitespace() || r"\/]^-[".contains(it) { format!(r"\u{:04x}", it as u32) } else { it.into() },
        )
        .collect();
    match (is_negated, members.is_empty()) {
        (true, true) => ".".into(),
        (true, false) => format!("[^{members}]"),
        (false, _) if class.iter().any(|range| (range.start()..=range.end()).contains(&'\n')) => {
            format!(r"\%([{members}]\|$\)")
        }
        (false, _) => format!("[{members}]"),
    }
}

fn character(character: char) -> String {
    if r"\/.*[~^$".contains(character) { format!(r"\{character}") } else { character.into() }
}
