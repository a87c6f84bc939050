//! Values as the JSON text of the worker protocol.

use std::fmt::Write;

use burin_array::{Array, Axis, Context, Label, Value};
use burin_eval_core::{Result, bail};
use serde_json::json;

/// The longest text of one value. Shared items can make it far larger than the value.
const MAX_BYTES: usize = 1 << 30;

/// A prototype repeats the first item, so each level of nesting doubles the text. Past this depth an array that has
/// items, and so implies its prototype, gives 0 in its place.
const MAX_PROTOTYPE_DEPTH: usize = 8;

/// `null` stands for no value, and for one that holds a function outside a record's entry.
pub fn value(cx: &Context, value: Option<&Value>) -> Result<String> {
    let mut encoder = Encoder { cx, text: String::new(), met_function: value.is_none() };
    value.into_iter().try_for_each(|value| encoder.value(value))?;
    Ok(if encoder.met_function { "null".into() } else { encoder.text })
}

struct Encoder<'a> {
    cx: &'a Context,
    text: String,
    met_function: bool,
}

impl Encoder<'_> {
    fn value(&mut self, value: &Value) -> Result<()> {
        self.cx.interrupt.check()?;
        if self.text.len() > MAX_BYTES {
            bail!(Limit, "the value's JSON would be longer than {MAX_BYTES} bytes");
        }
        match value.plain() {
            Value::Array(array) if array.is_callable() => return self.array(&without_methods(array)?),
            Value::Array(array) => return self.array(array),
            Value::Bool(flag) => self.write(flag),
            Value::Int(whole, _) => self.write(whole),
            Value::Ratio(whole) if whole.is_int() => self.write(whole.numerator()),
            Value::Ratio(x) => {
                self.write(json!({ "rational": [x.numerator().to_string(), x.denominator().to_string()] }))
            }
            Value::Float(x, _) => self.float(*x),
            Value::Complex(z, _) if z.im == 0.0 && !self.cx.numerics.static_kinds => self.float(z.re),
            Value::Complex(z, _) => {
                self.write(r#"{"complex":["#);
                self.float(z.re);
                self.write(',');
                self.float(z.im);
                self.write("]}");
            }
            Value::Char(character) => self.write(json!(character)),
            Value::Function(_) | Value::Tracked(_) => self.met_function = true,
        }
        Ok(())
    }

    fn float(&mut self, x: f64) {
        match x {
            _ if x.is_nan() => self.write(r#"{"nan":1}"#),
            _ if x.is_infinite() => self.write(format_args!(r#"{{"infinity":{}}}"#, x.signum())),
            // This form always has a point or an exponent.
            _ => self.write(format_args!("{x:?}")),
        }
    }

    fn array(&mut self, array: &Array) -> Result<()> {
        self.write(format_args!(r#"{{"shape":{},"data":["#, json!(array.shape())));
        for (at, item) in array.items().enumerate() {
            self.write(if at > 0 { "," } else { "" });
            self.value(&item)?;
        }
        self.write(r#"],"prototype":"#);
        let is_left_out = !array.is_empty() && array.item(0).nesting() > MAX_PROTOTYPE_DEPTH;
        self.value(&if is_left_out { Value::int(0) } else { array.prototype()? })?;
        let axes: Vec<_> = array.layout().axes().collect();
        let label = |label: Option<&Label>| json!(label.map(|it| &**it));
        if axes.iter().any(|axis| axis.keys.is_some()) {
            let keys = axes.iter().map(|axis| Some(axis.keys.as_ref()?.iter().map(label).collect::<Vec<_>>()));
            self.write(format_args!(r#","axis_keys":{}"#, json!(keys.collect::<Vec<_>>())));
        }
        if array.layout().has_names() {
            let names = axes.iter().map(|axis| label(axis.name.as_ref()));
            self.write(format_args!(r#","axis_names":{}"#, json!(names.collect::<Vec<_>>())));
        }
        self.write('}');
        Ok(())
    }

    fn write(&mut self, text: impl std::fmt::Display) {
        // Writing to a string can't fail.
        _ = write!(self.text, "{text}");
    }
}

/// A record without the entries that hold functions, as a module's do.
fn without_methods(array: &Array) -> Result<Array> {
    let Some(keys) = array.layout().keys(0).filter(|_| array.rank() == 1) else { return Ok(array.clone()) };
    let is_kept = |&at: &usize| keys.get(at).is_none() || !matches!(array.item(at), Value::Function(_));
    let kept: Vec<_> = (0..array.len()).filter(is_kept).collect();
    let axis = Axis { len: kept.len(), keys: keys.select(kept.iter().copied()).ok(), ..array.layout().axis(0) };
    Array::from_items(axis.into(), kept.into_iter().map(|at| array.item(at)).collect())
}
