//! What the manifest says about a glyph or system function, narrowed to one valence.

use burin_analysis_bpl::step::Op;
use burin_glyphs::{Category, Meaning};

use crate::tree::Valence;

/// The record of a step that is a glyph or a system function.
pub fn of_step(op: &Op) -> Option<&'static Meaning> {
    match op {
        Op::Primitive(it) => Some(it.record()),
        Op::Operator(it) => Some(it.record()),
        Op::System(it) => Some(it.record()),
        _ => None,
    }
}

/// What that call is named, if the glyph has it.
pub fn name(meaning: &Meaning, valence: Valence) -> Option<String> {
    let call = if valence == Valence::Monadic { meaning.monad } else { meaning.dyad };
    call.map(|it| it.name.replace('-', " "))
}

/// How a call is written, with `X` and `Y` for the arguments.
pub fn call(function: &str, valence: Valence) -> String {
    let gap = if function.chars().count() > 1 || burin_syntax_bpl::is_name(function) { " " } else { "" };
    if valence == Valence::Monadic { format!("{function}{gap}Y") } else { format!("X{gap}{function}{gap}Y") }
}

/// How the function is written, with `f` and `g` for any operands.
pub fn function(meaning: &Meaning) -> String {
    match meaning.category {
        Category::MonadicOperator => format!("f{}", meaning.spelling),
        Category::DyadicOperator => format!("f{}g", meaning.spelling),
        _ => meaning.spelling.into(),
    }
}

/// What the help page first says about one valence.
pub fn summary(meaning: &Meaning, valence: Valence) -> String {
    let is_one_meaning = meaning.roles().len() < 2;
    let mut paragraphs = meaning.help.split("\n\n").filter(|_| !is_one_meaning);
    paragraphs.find_map(|it| clauses(meaning, it, valence)).unwrap_or_else(|| meaning.summary().replace('\n', " "))
}

/// The clauses of a paragraph that start with a call in this valence, each with the remarks after it.
fn clauses(meaning: &Meaning, paragraph: &str, valence: Valence) -> Option<String> {
    let mut current = None;
    let is_wanted = |clause: &&str| {
        let call = clause.strip_prefix('`').and_then(|it| it.split('`').next()?.split_once(meaning.spelling));
        if let Some((left, _)) = call.filter(|(_, right)| !right.is_empty()) {
            current = Some(if matches!(left, "" | "f") { Valence::Monadic } else { Valence::Dyadic });
        }
        current == Some(valence)
    };
    let sentences = paragraph.replace('\n', " ").replace(", and `", "\n`").replace(". ", ".\n");
    let ended = |it: &str| if it.ends_with('.') { format!("{it} ") } else { format!("{it}, and ") };
    let joined: String = sentences.lines().filter(is_wanted).map(ended).collect();
    (!joined.is_empty()).then(|| format!("{}.", joined.trim_end_matches(", and ").trim_end_matches(". ")))
}
