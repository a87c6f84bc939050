//! `•canvas`: a drawing that a JavaScript function makes from a program's data.

use burin_array::{Array, Context, Value};
use burin_eval_core::{Result, bail};

use crate::records::{self, field};
use crate::{json, markup, text};

/// The record that stands for a drawing.
pub fn drawing(source: &Value, x: Option<Value>, y: Value) -> Result<Value> {
    let options = x.map_or_else(|| Array::record::<&str>([]).map(Value::from), Ok)?;
    if holds_function(&options) || holds_function(&y) {
        bail!(Domain, "the options and the data of a drawing can't hold a function");
    }
    records::record([("source", source.clone()), ("options", options), ("data", y)])
}

fn holds_function(value: &Value) -> bool {
    match value {
        Value::Array(array) => array.may_hold_functions() && array.items().any(|item| holds_function(&item)),
        atom => matches!(atom, Value::Function(_)),
    }
}

/// One line, for where there is no canvas.
pub(crate) fn summary(drawing: &Value) -> Value {
    let is_animated = field(drawing, "options").and_then(|options| field(&options, "fps")).is_some();
    match field(drawing, "data").filter(|data| is_animated && data.rank() == 1) {
        Some(frames) => format!("canvas: {} frames", frames.tally()).as_str().into(),
        None => "canvas".into(),
    }
}

/// A canvas, and a script that draws on it.
pub(crate) fn html(cx: &Context, drawing: &Value) -> Result<String> {
    let [Some(source), Some(options), Some(data)] = ["source", "options", "data"].map(|key| field(drawing, key)) else {
        return Err(drawing.unsuitable("a drawing", "a record of source, options and data"));
    };
    let context = "document.currentScript.previousElementSibling.getContext(\"2d\")";
    let mut script = format!("({}\n)({context},", source.text("the source of a drawing")?);
    javascript(cx, &data, &mut script)?;
    script.push(',');
    javascript(cx, &options, &mut script)?;
    Ok(format!("<canvas></canvas><script>{})</script>", markup::raw_text(&script)))
}

/// A record becomes an object, a string stays one, and any other array becomes `{shape, data}`.
fn javascript(cx: &Context, value: &Value, out: &mut String) -> Result<()> {
    cx.interrupt.check()?;
    if let Some(text) = value.as_text() {
        return text::push(out, &json::string(&text));
    }
    if value.is_atom() {
        return match value.as_real().filter(|number| !number.is_finite()) {
            Some(number) => text::push(out, &number.to_string().replace("inf", "Infinity")),
            None => text::push(out, &json::atom(value)?),
        };
    }
    let entries = records::entries(value, "a record").ok().filter(|_| records::is_record(value));
    text::push(out, &if entries.is_some() { "{".into() } else { format!("{{shape:{:?},data:[", value.shape()) })?;
    for (at, item) in value.items().enumerate() {
        if let Some(entries) = &entries {
            text::push(out, &format!("[{}]:", json::string(&entries[at].0)))?;
        }
        javascript(cx, &item, out)?;
        text::push(out, ",")?;
    }
    text::push(out, if entries.is_some() { "}" } else { "]}" })
}
