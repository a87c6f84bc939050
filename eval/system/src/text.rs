//! Strings as arguments and as results.

use burin_array::{Array, Axis, Kind, Layout, Value, limits};
use burin_eval_core::{Result, bail};

/// The longest text that a function writes, in bytes. A small value can stand for a huge text, since items are shared.
const MAX_WRITTEN: usize = 1 << 31;

/// One string, or each item of an array of strings.
pub(crate) fn all(y: &Value, what: &str) -> Result<Vec<String>> {
    if is_one(y) { Ok(vec![y.text(what)?]) } else { limits::try_collect(y.items().map(|item| item.text(what))) }
}

/// Whether the value is one string or character, not an array of them.
pub(crate) fn is_one(y: &Value) -> bool {
    y.kind() == Kind::Char && y.rank() <= 1
}

/// A string whose length a program or a file decides.
pub(crate) fn value(text: &str) -> Result<Value> {
    let mut characters = limits::allocate(text.chars().count())?;
    if text.is_ascii() {
        characters.extend(text.bytes().map(char::from));
    } else {
        characters.extend(text.chars());
    }
    Ok(Array::vector::<char>(characters).into())
}

/// A vector of items. With none, it is an empty vector of strings.
pub(crate) fn list(items: Vec<Value>) -> Result<Value> {
    array(Axis::plain(items.len()).into(), items)
}

/// An array of items. With none, it is an empty array of strings.
pub(crate) fn array(layout: Layout, items: Vec<Value>) -> Result<Value> {
    if items.is_empty() { Array::empty(layout, "".into()) } else { Array::from_items(layout, items) }.map(Value::from)
}

/// Adds to a text that is being written, within the limit on its length.
pub(crate) fn push(out: &mut String, more: &str) -> Result<()> {
    if out.len() + more.len() > MAX_WRITTEN {
        bail!(Limit, "the text would be too long: the limit is {MAX_WRITTEN} bytes");
    }
    if out.try_reserve(more.len()).is_err() {
        bail!(Limit, "there isn't enough memory for a text of {} bytes", out.len() + more.len());
    }
    out.push_str(more);
    Ok(())
}

/// Text without the byte-order mark that some programs put first.
pub(crate) fn unmarked(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The start of a text, in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut shown = String::new();
    for character in text.chars().take(SHOWN) {
        match character {
            '"' => shown.push_str("\"\""),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    format!("\"{shown}{}\"", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}
