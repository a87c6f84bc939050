//! Hovers: what a token means where it stands, the values around it, and how its statement is read.

use burin_analysis_bpl::step::{Op, Value};
use burin_analysis_bpl::{Fact, analyse};
use burin_glyphs::Meaning;
use burin_glyphs::bpl::LANGUAGE;
use burin_ide_core::markdown::{block, code};
use burin_ide_core::{Database, FilePosition, FileRange, Hover, TextRange, typing};
use burin_keyboards::Settings;
use burin_syntax_bpl::{SyntaxKind, Token, token};

use crate::tree::{Tree, Valence, describe, token_at};
use crate::{meaning, navigation};

/// The most of a piece of code that a hover quotes.
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 600;

pub fn hover(db: &Database, at: FilePosition, keyboard: &Settings) -> Option<Hover> {
    let token = token_at(db, at)?;
    let at = FilePosition { offset: token.range.start(), ..at };
    let trees = Tree::all(analyse(db, at.file).statement_at(at.offset)?);
    let tree = trees.filter(|it| it.range().contains_range(token.range)).min_by_key(|it| it.range().len())?;
    let step = tree.token_step(token.range);
    // A dfn's step covers all its text, and a list's covers its separators.
    let step =
        step.filter(|&it| !matches!(tree.op(it), Op::Dfn(_)) || token.kind.is_opener() || token.kind.is_closer());
    let mut sections = Vec::new();
    if matches!(token.kind, SyntaxKind::Name | SyntaxKind::FieldName) {
        sections.extend(name(db, at, &tree, token.range));
    } else if let Some(meaning) = record(&tree, token) {
        sections.push(glyph(meaning, step.and_then(|it| tree.valence(it))));
        sections.extend(typing::instructions(token::first_glyph(tree.text(token.range)), keyboard));
    }
    sections.extend(step.and_then(|step| values(&tree, step, token)));
    sections.extend(reading(&tree));
    (!sections.is_empty()).then(|| Hover { range: token.range, markdown: sections.join("\n\n") })
}

fn record(tree: &Tree, token: Token) -> Option<&'static Meaning> {
    let text = tree.text(token.range);
    match token.kind {
        SyntaxKind::Number | SyntaxKind::String | SyntaxKind::Character | SyntaxKind::Invalid => None,
        SyntaxKind::SystemName => LANGUAGE.by_spelling(&format!("•{}", token::system_name(text))),
        _ => LANGUAGE.by_spelling(text).or_else(|| LANGUAGE.by_spelling(&token::first_glyph(text).to_string())),
    }
}

fn glyph(meaning: &Meaning, valence: Option<Valence>) -> String {
    let used = valence.and_then(|valence| Some((valence, meaning::name(meaning, valence)?)));
    match used {
        Some((valence, name)) => {
            let call = meaning::call(&meaning::function(meaning), valence);
            format!("{} **{name}**\n\n{}", code(&call), meaning::summary(meaning, valence))
        }
        None => format!("{} **{}**\n\n{}", code(meaning.spelling), meaning.title().to_lowercase(), meaning.summary()),
    }
}

/// What a name holds, and then its definition.
fn name(db: &Database, at: FilePosition, tree: &Tree, range: TextRange) -> Vec<String> {
    let definition = navigation::definitions(db, at).first().copied();
    let at_definition = || Tree::at(db, start(definition?))?.fact_of(definition?.range);
    let is_only =
        || navigation::occurrence_at(db, at).is_some_and(|it| navigation::writes(db, &it.symbol).count() == 1);
    let fact = tree.fact_of(range).or_else(|| at_definition().filter(|_| is_only()));
    let name = code(tree.text(range));
    let heading = fact.as_ref().and_then(describe).map_or(name.clone(), |fact| format!("{name}: {}", code(&fact)));
    let elsewhere = definition.filter(|&it| it != FileRange { file: at.file, range });
    [heading].into_iter().chain(elsewhere.and_then(|it| documentation(db, it))).collect()
}

/// The statement that defines a name, under the comments that stand directly above it.
pub fn documentation(db: &Database, definition: FileRange) -> Option<String> {
    let (text, statement) = (definition.file.text(db), Tree::at(db, start(definition))?.range());
    let before = text[..statement.start().into()].trim_end_matches([' ', '\t']);
    let above = before.strip_suffix('\n').unwrap_or_default().rsplit('\n').map(str::trim);
    let mut lines: Vec<_> = above.take_while(|it| it.starts_with(LANGUAGE.comment)).take(MOST_LINES).collect();
    lines.reverse();
    let source = shortened(&text[statement]);
    lines.push(&source);
    Some(block(LANGUAGE.name, &lines.join("\n")))
}

fn start(FileRange { file, range }: FileRange) -> FilePosition {
    FilePosition { file, offset: range.start() }
}

/// The arguments and result of the call that a token takes part in, or else its own value.
fn values(tree: &Tree, step: Value, token: Token) -> Option<String> {
    let line = |label: &str, fact: &Fact| describe(fact).map(|it| format!("- {label}: {}", code(&it)));
    let lines = match tree.call(step).map(|call| (call, tree.op(call))) {
        Some((call, &Op::Call { left, function, right })) => {
            let function = code(&shortened(tree.source(function)));
            let parts = [("Left of", left), ("Right of", Some(right)), ("Result of", Some(call))];
            parts.iter().filter_map(|(side, it)| line(&format!("{side} {function}"), tree.fact((*it)?))).collect()
        }
        _ if matches!(token.kind, SyntaxKind::Name | SyntaxKind::FieldName) => Vec::new(),
        _ if meaning::of_step(tree.op(step)).is_some() => Vec::new(),
        _ => Vec::from_iter(line("Value", tree.fact(step))),
    };
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn reading(tree: &Tree) -> Option<String> {
    let value = tree.definition().map(|(_, _, value)| value).or(tree.reading.bound.result)?;
    if matches!(tree.op(value), Op::Dfn(_) | Op::Literal(_) | Op::Load(_)) {
        return None;
    }
    let heading = if tree.reading.is_guess { "Probably read as" } else { "Read as" };
    Some(format!("{heading}\n{}", block(LANGUAGE.name, &shortened(&tree.reading.bracketed(tree.statement.text())))))
}

fn shortened(source: &str) -> String {
    let line_end = source.match_indices('\n').nth(MOST_LINES - 1).map(|(at, _)| at);
    let end = line_end.into_iter().chain(source.char_indices().nth(MOST_CHARACTERS).map(|(at, _)| at)).min();
    end.map_or_else(|| source.into(), |end| format!("{} …", source[..end].trim_end()))
}
