//! Positions for indexing: edge modes, and indices on fresh axes.

use burin_array::{Axis, Context, Kind, Type, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use burin_primitives::random::Rng;
use burin_primitives::scalar::{Conversion, convert};
use burin_primitives::{Edge, Options};

use super::nested::{each_atom, each_text};
use crate::function::native;

/// `•edge`.
pub fn edge(cx: &Context, length: Option<&Value>, y: &Value) -> Result<Value> {
    if let Some(length) = length {
        return read(cx, Edge::Fill, length, y);
    }
    each_text(cx, y, "the edge mode", &mut |name| {
        let mode = Edge::named(name)?;
        Ok(native(&format!("•edge\"{name}\""), move |interpreter, length, y| match length {
            Some(length) => read(&interpreter.cx, mode, &length, &y),
            None => bail!(Syntax, "an edge mode needs the length of an axis on its left"),
        }))
    })
}

fn read(cx: &Context, mode: Edge, length: &Value, positions: &Value) -> Result<Value> {
    let Some(length) = length.as_whole().and_then(|length| usize::try_from(length).ok()) else {
        return Err(length.unsuitable("the length of the axis", "a whole number of 0 or more"));
    };
    let is_nan = |position: &Value| position.as_real().is_some_and(f64::is_nan);
    let mut has_nan = mode == Edge::Fill || length == 0;
    let read = each_atom(cx, positions, &mut |position| {
        let found = match position.as_whole() {
            Some(at) => mode.position(at, length),
            None if is_nan(position) => None,
            None => return Err(position.unsuitable("a position", "a whole number")),
        };
        has_nan |= found.is_none();
        Ok(found.map_or(Value::Float(f64::NAN, Type::strong(Kind::F64)), Value::count))
    })?;
    if has_nan { convert(cx, Conversion::To(Kind::F64), read) } else { Ok(read) }
}

/// `•index`.
pub fn index(cx: &Context, stem: Option<&Value>, y: &Value) -> Result<Value> {
    let stem = stem.map(|it| it.text("the start of the name")).transpose()?.unwrap_or_default();
    // The session's own stream would repeat names after each seeding.
    let mut rng = Rng::default();
    each_atom(cx, y, &mut |length| {
        let indices = burin_primitives::call(cx, Primitive::Iota, None, length.clone(), &Options::default())?;
        let axis = Axis { name: Some(format!("_{stem}·{:016x}", rng.bits()).into()), ..Axis::plain(indices.size()) };
        Ok(indices.into_array()?.with_layout(axis.into()).into())
    })
}
