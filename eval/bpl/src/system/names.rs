//! Looking at names, and removing them, by their text.

use burin_analysis_bpl::step::Category;
use burin_array::Value;
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::{Primitive, System};
use burin_primitives::display;
use burin_syntax_bpl::is_name;

use super::nested::{each_text, strings};
use crate::Interpreter;
use crate::function::{Form, category, primitive};

const NOT_A_NAME: i64 = -1;
const UNDEFINED: i64 = 0;
const SUBJECT: i64 = 2;
const FUNCTION: i64 = 3;
const OPERATOR: i64 = 4;

/// `•nc`.
pub fn class(interpreter: &Interpreter, y: &Value) -> Result<Value> {
    let classes = each_text(&interpreter.cx, y, "a name", &mut |name| {
        let is_system = name.strip_prefix('•').is_some_and(is_name);
        let is_valid = is_name(name) || is_system || ["⍺", "⍵", "⍶", "⍹", "∇", "⍢"].contains(&name);
        let missing = if is_valid { UNDEFINED } else { NOT_A_NAME };
        Ok(Value::int(meaning(interpreter, name).as_ref().map_or(missing, class_of)))
    })?;
    Ok(classes)
}

/// What a name holds, or the function that a glyph or a system name is.
fn meaning(interpreter: &Interpreter, name: &str) -> Option<Value> {
    match (name.parse().ok().and_then(Primitive::from_char), name.strip_prefix('•')) {
        (Some(glyph), _) => Some(primitive(glyph)),
        (_, Some(name)) => Form::System(System::from_name(name)?).build().ok(),
        _ => interpreter.get(name),
    }
}

fn class_of(value: &Value) -> i64 {
    match category(value) {
        Category::Subject | Category::Absent => SUBJECT,
        Category::Function => FUNCTION,
        Category::MonadicOperator | Category::DyadicOperator => OPERATOR,
    }
}

/// `•nl`.
pub fn list(interpreter: &Interpreter, prefix: Option<&Value>, y: &Value) -> Result<Value> {
    let prefix = prefix.map(|it| it.text("the start of the names")).transpose()?.unwrap_or_default();
    if y.rank() > 1 {
        bail!(Rank, "•nl takes a vector of classes, not {}", y.describe());
    }
    let classes = y.wholes("the classes")?;
    if classes.iter().any(|class| !(SUBJECT..=OPERATOR).contains(class)) {
        bail!(Domain, "the classes are 2 for subjects, 3 for functions and 4 for operators");
    }
    let is_wanted = |name: &String| interpreter.get(name).is_some_and(|value| classes.contains(&class_of(&value)));
    strings(interpreter.names().into_iter().filter(|name| name.starts_with(&prefix) && is_wanted(name)))
}

/// `•ex`.
pub fn erase(interpreter: &mut Interpreter, y: &Value) -> Result<Value> {
    each_text(&interpreter.cx.clone(), y, "a name", &mut |name| {
        if is_name(name) {
            interpreter.erase(name);
        }
        Ok(Value::int(is_name(name).into()))
    })
}

/// `•src`.
pub fn source(interpreter: &Interpreter, y: &Value) -> Result<Value> {
    each_text(&interpreter.cx, y, "a name", &mut |name| match meaning(interpreter, name) {
        Some(function @ Value::Function(_)) => {
            Ok(display::source(&function, &interpreter.cx.numerics)?.as_str().into())
        }
        Some(other) => Err(other.unsuitable(&format!("what {name} holds"), "a function or an operator")),
        None => bail!(Value, "the name {name} isn't defined"),
    })
}
