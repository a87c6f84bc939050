//! Records of parallel arrays, such as the fields of dates and the parts of paths.

use burin_array::{Array, Layout, Value};
use burin_eval_core::{Result, bail};

use crate::text;

pub(crate) fn record<const N: usize>(fields: [(&str, Value); N]) -> Result<Value> {
    Array::record(fields).map(Value::from)
}

/// A record of the defaults, then the given entries. One that has a default's key takes its place.
pub(crate) fn merged<const N: usize>(defaults: [(&str, Value); N], given: Vec<(String, Value)>) -> Result<Value> {
    let mut all = Vec::from(defaults.map(|(key, item)| (key.to_owned(), item)));
    for (key, item) in given {
        match all[..N].iter_mut().find(|(default, _)| *default == key) {
            Some(entry) => entry.1 = item,
            None => all.push((key, item)),
        }
    }
    Array::record(all).map(Value::from)
}

/// The item of a record that has this key.
pub(crate) fn field(record: &Value, key: &str) -> Option<Value> {
    record.as_array()?.field(key)
}

/// Whether the value is a vector with keys.
pub(crate) fn is_record(value: &Value) -> bool {
    value.rank() == 1 && value.layout().keys(0).is_some()
}

/// Each key of a record with its item. Any empty vector is a record with no entries.
pub(crate) fn entries(record: &Value, what: &str) -> Result<Vec<(String, Value)>> {
    match record.layout().keys(0).filter(|keys| record.rank() == 1 && keys.keyed() == keys.len()) {
        Some(keys) => Ok(keys.iter().flatten().map(|key| key.to_string()).zip(record.items()).collect()),
        None if record.shape() == [0] => Ok(Vec::new()),
        None => Err(record.unsuitable(what, "a record with a key for every item")),
    }
}

/// The shape of the cases that a value holds. A string is one case, as a unit is.
pub(crate) fn frame(value: &Value) -> Layout {
    if text::is_one(value) { Layout::scalar() } else { Layout::plain(value.shape()) }
}

/// The frame of fields that each hold one case, or an array of one common shape.
pub(crate) fn common_frame<'a>(fields: impl Iterator<Item = &'a Value>, what: &str) -> Result<Layout> {
    let mut common = Layout::scalar();
    for own in fields.map(frame).filter(|own| own.rank() > 0) {
        if common.rank() > 0 && common != own {
            bail!(Length, "{what} must have the same shape, but they have {common} and {own}");
        }
        common = own;
    }
    Ok(common)
}

/// The case at a position of the common frame.
pub(crate) fn case(value: &Value, at: usize) -> Value {
    if text::is_one(value) { value.clone() } else { value.item(if value.rank() == 0 { 0 } else { at }) }
}

/// The results for a frame of cases: an array, or the only result if the frame has no axes.
pub(crate) fn results(frame: &Layout, mut items: Vec<Value>, sample: Value) -> Result<Value> {
    match frame.count() {
        0 => Array::empty(frame.clone(), sample).map(Value::from),
        _ if frame.rank() == 0 => Ok(items.swap_remove(0)),
        _ => Array::from_items(frame.clone(), items).map(Value::from),
    }
}
