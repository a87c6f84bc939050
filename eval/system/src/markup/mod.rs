//! Element trees, and their text as XML or HTML.
//!
//! An element is a record of `tag`, `attrs` and `children`.

mod read;
mod write;

use burin_array::{Array, Value};
use burin_eval_core::{Result, bail};

pub use self::read::read;
pub use self::write::write;
pub(crate) use self::write::{escape, html, is_character, raw_text};
use crate::{records, text};

pub(crate) const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// An element with attributes `x` and children `y`. They are checked when it is written.
pub fn element(tag: &str, x: Option<Value>, y: Value) -> Result<Value> {
    let attributes = x.map_or_else(|| Array::record::<&str>([]).map(Value::from), Ok)?;
    records::record([("tag", tag.into()), ("attrs", attributes), ("children", y)])
}

/// `•svg`
pub fn svg(x: Option<&Value>, y: Value) -> Result<Value> {
    let defaults = [("xmlns", SVG_NAMESPACE.into()), ("viewBox", "0 0 100 100".into())];
    let given = x.map_or(Ok(Vec::new()), |x| records::entries(x, "the attributes"))?;
    element("svg", Some(records::merged(defaults, given)?), y)
}

/// Checks the name of an element or an attribute.
pub fn check_name(name: &str) -> Result<()> {
    let starts = |it: char| {
        matches!(it, ':' | 'A'..='Z' | '_' | 'a'..='z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='\u{2ff}'  )
            || matches!(it, '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}' | '\u{2070}'..='\u{218f}')
            || matches!(it, '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}' | '\u{f900}'..='\u{fffd}')
            || matches!(it, '\u{10000}'..='\u{effff}')
    };
    let continues = |it: char| starts(it) || matches!(it, '-' | '.' | '0'..='9' | '·' | '\u{300}'..='\u{36f}');
    if !name.starts_with(starts) || !name.chars().all(continues) {
        bail!(Domain, "{} isn't a valid XML name", text::quoted(name));
    }
    Ok(())
}
