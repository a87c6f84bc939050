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

/// The clauses of the summary that are about one valence. Each starts with its call, and takes the remarks after it.
pub fn summary(meaning: &Meaning, valence: Valence) -> String {
    let whole = meaning.summary().replace('\n', " ");
    let mut current = None;
    let is_wanted = |clause: &&str| {
        let call = clause.strip_prefix('`').and_then(|it| it.split('`').next()?.split_once(meaning.spelling));
        if let Some((left, _)) = call.filter(|(_, right)| !right.is_empty()) {
            let left = left.trim_end_matches('f');
            current = Some(if left.is_empty() { Valence::Monadic } else { Valence::Dyadic });
        }
        current.is_none_or(|it| it == valence)
    };
    let sentences = whole.replace(", and `", "\n`").replace(". ", ".\n");
    let clauses: Vec<_> = sentences.lines().filter(is_wanted).collect();
    // An operator's summary describes one call, which stands for both.
    if clauses.is_empty() || meaning.monad.map(|it| it.name) == meaning.dyad.map(|it| it.name) {
        return whole;
    }
    let joined = clauses.iter().map(|it| if it.ends_with('.') { format!("{it} ") } else { format!("{it}, and ") });
    format!("{}.", joined.collect::<String>().trim_end_matches(", and ").trim_end_matches(". "))
}
