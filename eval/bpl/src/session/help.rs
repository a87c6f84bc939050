//! `]help`: the overview, the manifest's pages, and what the user's own names hold.

use std::collections::HashSet;

use burin_analysis_bpl::step;
use burin_array::Value;
use burin_eval_core::{Output, Result, no_help};
use burin_glyphs::bpl::LANGUAGE;
use burin_primitives::display;

use crate::Interpreter;
use crate::function::category;

const OVERVIEW: &str = "\
# Help

- `]help TOPIC` explains a glyph, a system function or one of your names.
  Try `]help ⍳`, `]help iota` or `]help upper`.
- `]help CODE` says what each glyph in a line does.
- `]Display CODE` draws a value in frames.
- `]dissect CODE` shows which calls a statement makes.
- `]trace CODE` shows each call in turn, with its arguments and its result.
- `]clear` removes every name, and resets every setting.
";

pub fn show(interpreter: &mut Interpreter, topic: &str) -> Result<()> {
    let page = match interpreter.get(topic) {
        _ if topic.is_empty() => OVERVIEW.to_string() + &LANGUAGE.topics(),
        Some(value) => own_name(interpreter, topic, &value)?,
        None => LANGUAGE.help(topic).or_else(|| glossary(topic)).ok_or_else(|| no_help(topic))?,
    };
    interpreter.host.emit(Output::markdown(page))
}

/// A line for each glyph in some code. Words that are only joined by hyphens aren't code.
fn glossary(code: &str) -> Option<String> {
    let (mut seen, mut lines) = (HashSet::new(), String::new());
    for token in burin_syntax_bpl::tokens(code, Default::default()) {
        let text = &code[token.range];
        if let Some(meaning) = LANGUAGE.by_spelling(text).filter(|it| seen.insert(it.spelling)) {
            lines += &format!("- `{text}` {}. {}\n", meaning.title(), meaning.summary().replace('\n', " "));
        }
    }
    let is_code = !lines.is_empty() && !code.chars().all(|it| it.is_ascii_alphabetic() || " -".contains(it));
    is_code.then(|| lines + "\n`]trace CODE` shows each call with its values, and `]help GLYPH` gives a whole page.\n")
}

fn own_name(interpreter: &Interpreter, name: &str, value: &Value) -> Result<String> {
    let holds = match category(value) {
        step::Category::Function => "a function".into(),
        step::Category::MonadicOperator => "a monadic operator".into(),
        step::Category::DyadicOperator => "a dyadic operator".into(),
        _ => value.describe(),
    };
    Ok(format!("`{name}` is {holds}.\n\n```\n{}\n```", display::show(value, &interpreter.style, &interpreter.cx)?))
}
