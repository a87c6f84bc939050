//! The arrays that strands and brackets build.

use burin_array::{Array, Axis, Keys, Kind, Label, Layout, Numerics, Value, repeated_key};
use burin_eval_core::{Result, bail};

use crate::track;

pub fn list(items: Vec<Value>) -> Result<Value> {
    track::place(&Layout::vector(items.len()), items)
}

pub fn cells(rows: Vec<Value>) -> Result<Value> {
    if rows.is_empty() { list(rows) } else { track::assemble(&Layout::vector(rows.len()), rows) }
}

/// A list whose items may have keys. Several keys in one entry take one item each from its value.
pub fn entries(entries: Vec<(Option<Value>, Value)>, numerics: &Numerics) -> Result<Value> {
    if entries.is_empty() {
        return Ok(Array::empty(Layout::vector(0), Value::zero(numerics.default_float()))?.into());
    }
    if entries.iter().all(|(key, _)| key.is_none()) {
        return list(entries.into_iter().map(|(_, item)| item).collect());
    }
    let (mut keys, mut items) = (Vec::new(), Vec::new());
    for (key, value) in entries {
        match key.as_ref().map(Value::plain) {
            Some(several) if several.rank() == 1 && several.kind() != Kind::Char => {
                check_one_each(several, &value)?;
                for at in 0..several.size() {
                    keys.push(Some(label(&several.item(at))?));
                    items.push(track::item(&value, at, numerics));
                }
            }
            key => {
                keys.push(key.map(label).transpose()?);
                items.push(value);
            }
        }
    }
    track::place(&Axis::keyed(Keys::new(keys).map_err(repeated_key)?).into(), items)
}

fn check_one_each(keys: &Value, value: &Value) -> Result<()> {
    keys.items().try_for_each(|key| label(&key).map(drop))?;
    let count = keys.size();
    match value.shape() {
        [len] if *len == count => Ok(()),
        [_] => bail!(Length, "{count} keys need as many items, not {}", value.describe()),
        _ => bail!(Rank, "{count} keys need a vector of as many items, not {}", value.describe()),
    }
}

fn label(key: &Value) -> Result<Label> {
    Ok(key.text("a key")?.into())
}
