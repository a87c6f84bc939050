//! `]help`: the overview, the manifest's pages, and what the user's own names hold.

use burin_analysis_bpl::step;
use burin_array::Value;
use burin_eval_core::{Output, OutputKind, Result, error};
use burin_glyphs::bpl::LANGUAGE;
use burin_glyphs::{Category, Meaning};
use burin_primitives::display;

use crate::Interpreter;
use crate::function::category;

const OVERVIEW: &str = "\
# Help

- `]help TOPIC` explains a glyph, a system function or one of your names.
  Try `]help ⍳`, `]help iota` or `]help upper`.
- `]Display CODE` draws a value in frames.
- `]dissect CODE` shows which calls a statement makes.
- `]trace CODE` shows each call in turn, with its arguments and its result.
- `]clear` removes every name, and resets every setting.
";

/// The longest line in the overview's lists.
const WIDTH: usize = 76;

pub fn show(interpreter: &mut Interpreter, topic: &str) -> Result<()> {
    let page = match (interpreter.get(topic), LANGUAGE.find(topic)) {
        _ if topic.is_empty() => overview(),
        (Some(value), _) => own_name(interpreter, topic, &value)?,
        (None, Some(meaning)) => meaning.page(),
        (None, None) => related(topic)?,
    };
    let text = page.trim_end().to_string();
    interpreter.host.emit(Output { kind: OutputKind::Display, rich: vec![("text/markdown".into(), page)], text })
}

fn overview() -> String {
    use Category::*;
    let section = |title: &str, categories: &[Category]| {
        let meanings = categories.iter().flat_map(|&it| LANGUAGE.meanings.iter().filter(move |of| of.category == it));
        let mut lines = vec![String::new()];
        for Meaning { spelling, .. } in meanings {
            match lines.last_mut().filter(|line| line.chars().chain(spelling.chars()).count() < WIDTH) {
                Some(line) => line.extend([" ", spelling]),
                None => lines.push(format!(" {spelling}")),
            }
        }
        format!("\n{title}:\n\n   {}\n", lines.join("\n   "))
    };
    [
        OVERVIEW.into(),
        section("Functions", &[Function]),
        section("Operators", &[MonadicOperator, DyadicOperator]),
        section("Syntax", &[Syntax, Bracket, Argument, Literal, Mark, Comment]),
        section("System functions", &[System]),
    ]
    .concat()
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

/// The records that a word finds, or the page if there is only one.
fn related(topic: &str) -> Result<String> {
    let word = topic.to_lowercase();
    let mentions = |it: &&Meaning| it.search.iter().chain(&it.roles()).any(|text| text.contains(&word));
    match LANGUAGE.meanings.iter().filter(mentions).collect::<Vec<_>>()[..] {
        [] => Err(error!(Value, "there is no help on {topic}").with_hint("]help alone lists the topics")),
        [only] => Ok(only.page()),
        ref several => Ok(several.iter().map(|it| format!("- `{}` {}\n", it.spelling, it.title())).collect()),
    }
}
