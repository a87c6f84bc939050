//! Applying a function throughout a nested value.

use burin_array::{Array, Cells, Context, Kind, Value, assemble, limits};
use burin_eval_core::Result;

pub type Leaf<'a> = &'a mut dyn FnMut(&Value) -> Result<Value>;

/// Calls `f` on each item. With none, the result's prototype is what `f` makes of the argument's, or else 0.
pub fn each_item(cx: &Context, array: &Array, f: Leaf) -> Result<Value> {
    if array.is_empty() {
        let sample = f(&array.prototype()?).unwrap_or_else(|_| Value::int(0));
        return Ok(Array::empty(array.layout().clone(), sample)?.into());
    }
    let results = array.items().map(|item| cx.interrupt.check().and_then(|()| f(&item)));
    Ok(Array::from_items(array.layout().clone(), limits::try_collect(results)?)?.into())
}

/// Calls `f` on each atom.
pub fn each_atom(cx: &Context, value: &Value, f: Leaf) -> Result<Value> {
    match value {
        Value::Array(array) => each_item(cx, array, &mut |item| each_atom(cx, item, f)),
        atom => f(atom),
    }
}

/// Calls `f` on each array of atoms, judging an array by its first item.
pub(crate) fn each_flat(cx: &Context, value: &Value, f: Leaf) -> Result<Value> {
    match value {
        Value::Array(array) if array.kind() == Kind::Mixed && !array.prototype()?.is_atom() => {
            each_item(cx, array, &mut |item| each_flat(cx, item, f))
        }
        flat => f(flat),
    }
}

/// Calls `f` on a string, on each row of a character array, or on the text in each item. `what` names the text's role.
pub fn each_text(cx: &Context, value: &Value, what: &str, f: &mut dyn FnMut(&str) -> Result<Value>) -> Result<Value> {
    match value {
        Value::Array(array) if array.is_empty() && !value.is_text() => {
            let frame = array.layout().part(0..array.rank() - usize::from(array.kind() == Kind::Char));
            let sample = f("").unwrap_or_else(|_| "".into());
            Ok(if frame.count() == 0 { Array::empty(frame, sample) } else { Array::filled(frame, sample) }?.into())
        }
        Value::Array(array) if array.kind() == Kind::Mixed => {
            each_item(cx, array, &mut |item| each_text(cx, item, what, f))
        }
        Value::Array(array) if array.kind() == Kind::Char && array.rank() > 1 => {
            let rows = Cells::new(value.clone(), 1);
            let results = (0..rows.frame.count()).map(|at| each_text(cx, &rows.get(at)?, what, f));
            Ok(assemble(&rows.frame, limits::try_collect(results)?, None)?.into())
        }
        _ => cx.interrupt.check().and_then(|()| f(&value.text(what)?)),
    }
}

/// A vector of strings, which is one even when it is empty.
pub fn strings<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Result<Value> {
    crate::text::list(texts.into_iter().map(|text| text.as_ref().into()).collect())
}
