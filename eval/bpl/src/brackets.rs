//! The arrays that strands and brackets build.

use burin_array::{Array, Axis, Context, Keys, Label, Layout, Value, repeated_key};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use burin_primitives::{Options, call};

use crate::track;

pub fn list(items: Vec<Value>) -> Result<Value> {
    track::place(&Layout::vector(items.len()), items)
}

pub fn cells(rows: Vec<Value>) -> Result<Value> {
    if rows.is_empty() { list(rows) } else { track::assemble(&Layout::vector(rows.len()), rows) }
}

/// A list whose items may have keys. Several keys in one entry take one item each from its value.
pub fn entries(entries: Vec<(Option<Value>, Value)>, cx: &Context) -> Result<Value> {
    let numerics = &cx.numerics;
    if entries.is_empty() {
        return Ok(Array::empty(Layout::vector(0), Value::zero(numerics.default_float()))?.into());
    }
    if entries.iter().all(|(key, _)| key.is_none()) {
        return list(entries.into_iter().map(|(_, item)| item).collect());
    }
    let (mut keys, mut items) = (Vec::new(), Vec::new());
    for (key, value) in entries {
        match key.as_ref().map(Value::plain) {
            Some(several) if several.rank() > 0 && !several.is_text() && several.size() != 1 => {
                let attach = |value| call(cx, Primitive::Colon, Some(several.clone()), value, &Options::default());
                let keyed = track::rearrange_one(value, &attach)?;
                if keyed.rank() != 1 {
                    bail!(Rank, "an entry with several keys must make a vector, not {}", keyed.describe());
                }
                keys.extend((0..keyed.size()).map(|at| keyed.layout().keys(0).and_then(|keys| keys.get(at).cloned())));
                items.extend((0..keyed.size()).map(|at| track::item(&keyed, at, numerics)));
            }
            key => {
                keys.push(key.map(label).transpose()?);
                items.push(value);
            }
        }
    }
    track::place(&Axis::keyed(Keys::new(keys).map_err(repeated_key)?).into(), items)
}

fn label(key: &Value) -> Result<Label> {
    Ok(if key.is_text() { key.clone() } else { key.item(0) }.text("a key")?.into())
}
