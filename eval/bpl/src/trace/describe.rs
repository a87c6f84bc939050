//! Values and functions as a trace shows them, in texts of a bounded length.

use burin_array::{Kind, Value};
use burin_eval_core::trace::{MAX_ITEMS, Shown};
use burin_eval_core::words::shortened;
use burin_glyphs::Meaning;
use burin_glyphs::bpl::Operator;
use burin_primitives::display::{self, Style};

use super::origins::fits;
use crate::Interpreter;
use crate::function::{Form, as_primitive, form};
use crate::operators::Fold;

/// An array with more items than this shows only its edges.
const SHOWN_IN_FULL: usize = 100;

const WIDTH: usize = 72;

/// Where the text of a value, and of one item, is cut.
const MAX_CHARACTERS: usize = 4000;
const MAX_ITEM_CHARACTERS: usize = 40;

/// What people call the commonest reductions.
const REDUCTIONS: [(char, &str); 6] =
    [('+', "sum"), ('×', "product"), ('⌈', "largest"), ('⌊', "smallest"), ('∧', "all"), ('∨', "any")];

pub fn arguments(this: &Interpreter, x: Option<&Value>, y: &Value) -> Vec<Shown> {
    x.map(|x| value(this, "⍺", x)).into_iter().chain([value(this, "⍵", y)]).collect()
}

pub fn value(this: &Interpreter, label: &str, value: &Value) -> Shown {
    let (value, style) = (value.plain(), &style(this));
    let brief = &Style { limit: Some(MAX_ITEM_CHARACTERS / 2), width: None, ..style.clone() };
    let item = |item: Value| match item {
        Value::Char(character) => character.into(),
        _ => shortened(&text(this, &item, brief, item.rank() > 1), MAX_ITEM_CHARACTERS),
    };
    let items = value.items().take(MAX_ITEMS).map(item).collect();
    Shown { label: label.into(), text: text(this, value, style, false), shape: value.shape().to_vec(), items }
}

/// The value of a statement, which looks as it would with no trace.
pub fn displayed(this: &Interpreter, result: &Value) -> Shown {
    let brief = value(this, "", result);
    let whole = is_cheap(result).then(|| this.shown(result.plain(), &this.style).ok()).flatten();
    Shown { text: whole.unwrap_or(brief.text), ..brief }
}

/// One line of source.
pub fn line(this: &Interpreter, value: &Value) -> String {
    text(this, value, &style(this), true)
}

fn text(this: &Interpreter, value: &Value, style: &Style, on_one_line: bool) -> String {
    // A string needs its quotes to be read as an argument.
    let is_string = value.kind() == Kind::Char && value.rank() <= 1;
    let write = if on_one_line || is_string { display::line } else { display::show };
    let written = is_cheap(value).then(|| write(value, style, &this.cx).ok()).flatten();
    shortened(&written.unwrap_or_else(|| value.describe()), MAX_CHARACTERS)
}

fn style(this: &Interpreter) -> Style {
    Style { boxed: false, limit: Some(SHOWN_IN_FULL), edges: Some(3), width: Some(WIDTH), ..this.style.clone() }
}

/// Display leaves out the middle of each long array, but nesting or many short axes could still make it enormous.
fn is_cheap(value: &Value) -> bool {
    let is_flat = |it: &Value| it.nesting() <= 1 && it.rank() <= 3;
    let is_sampled = value.size() > SHOWN_IN_FULL && value.nesting() <= 2 && value.rank() <= 2;
    is_flat(value)
        || is_sampled
        || fits(value)
        || (value.size() <= SHOWN_IN_FULL && value.items().all(|it| is_flat(&it)))
}

/// What a function is called when it has one argument, or two.
pub fn name(f: &Value, dyadic: bool) -> String {
    let of = |operand: &Value, dyadic| as_primitive(operand).map(|it| valence(it.record(), dyadic));
    match form(f) {
        Some(Form::Primitive(primitive)) => valence(primitive.record(), dyadic),
        Some(Form::System(system)) => valence(system.record(), dyadic),
        Some(Form::Monadic(operator, operand)) => {
            let passes_two = dyadic || *operator == Operator::TildeDiaeresis || Fold::of(*operator).is_some();
            let words = of(operand, passes_two).into_iter().chain([valence(operator.record(), dyadic)]);
            let name = words.collect::<Vec<_>>().join(" ");
            let glyph = as_primitive(operand).filter(|_| Fold::of(*operator).is_some_and(|fold| !fold.scans));
            match REDUCTIONS.iter().find(|it| Some(it.0) == glyph.map(|it| it.glyph())) {
                Some((_, common)) => format!("{name} ({common})"),
                None => name,
            }
        }
        Some(Form::Dyadic(operator, ..)) => valence(operator.record(), dyadic),
        Some(Form::Inverse(inner)) => of(inner, dyadic).map_or("inverse".into(), |name| format!("{name} inverse")),
        Some(Form::Converted(inner, _) | Form::Selected(inner, _) | Form::Ruled { function: inner, .. }) => {
            name(inner, dyadic)
        }
        Some(Form::Dfn(_) | Form::Derived { .. }) => "dfn".into(),
        Some(Form::Fork(_)) => "fork".into(),
        Some(Form::BoundLeft { .. } | Form::BoundRight { .. }) => "bound function".into(),
        Some(_) => "function".into(),
        None => "functions".into(),
    }
}

pub fn valence(record: &Meaning, dyadic: bool) -> String {
    if dyadic { record.dyad } else { record.monad }.map_or(record.name, |valence| valence.name).replace('-', " ")
}
