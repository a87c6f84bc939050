//! Writing through a path, in place. A write that fails leaves its target as it was.

use burin_array::{Array, Axis, Context, FILL, Keys, Label, Layout, Value, limits, repeated_key};
use burin_eval_core::{Result, bail, error};

use crate::path::Level;
use crate::track::{self, positions::Positions};

#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    Replace,
    /// `,←` on a single item.
    Append,
}

pub fn write(cx: &Context, target: &mut Value, path: &[Level], value: Value, how: Write) -> Result<()> {
    if path.is_empty() && how == Write::Replace {
        *target = value;
        return Ok(());
    }
    track::rewrite(target, value, &|target, value| write_plain(cx, target, path, value, how))
}

fn write_plain(cx: &Context, target: &mut Value, path: &[Level], value: Value, how: Write) -> Result<()> {
    let Some((level, rest)) = path.split_first() else {
        if how == Write::Append {
            return burin_primitives::append(cx, target, value);
        }
        *target = value;
        return Ok(());
    };
    limits::check_depth(path.len() + value.nesting())?;
    let Value::Array(array) = target else {
        level.locate(cx, &Layout::scalar())?;
        return write_plain(cx, target, rest, value, how);
    };
    if let Some(at) = level.position(array.layout()) {
        return write_item(cx, array, at, rest, value, how);
    }
    if level.enters_items(array.layout()) {
        let (positions, shadow) = Positions::of(cx, target)?;
        let mut part = level.read(cx, target.clone())?;
        write_plain(cx, &mut part, rest, value, how)?;
        *target = positions.replace(cx, target.clone(), &level.read(cx, shadow)?, part)?;
        return Ok(());
    }
    let may_grow = how == Write::Replace && (rest.is_empty() || level.selectors().is_none_or(is_one_key));
    let missing = if may_grow { missing_keys(array.layout(), level) } else { Vec::new() };
    if !missing.is_empty() {
        return write_new_keys(cx, array, &missing, path, value);
    }
    let selection = level.locate(cx, array.layout())?;
    if selection.is_item {
        let at = selection.positions[0];
        return if at == FILL { Ok(()) } else { write_item(cx, array, at, rest, value, how) };
    }
    let mut part = value;
    if !rest.is_empty() {
        let value = std::mem::replace(&mut part, array.select(selection.layout.clone(), &selection.positions)?.into());
        write_plain(cx, &mut part, rest, value, how)?;
        if part.shape() != selection.layout.shape() {
            bail!(Index, "a key can't be added to part of an array: give it beside the other positions, as in m.[i k]");
        }
    }
    array.scatter(&selection.positions, &fit(&selection.layout, part)?)
}

#[inline]
fn write_item(cx: &Context, array: &mut Array, at: usize, rest: &[Level], value: Value, how: Write) -> Result<()> {
    if rest.is_empty() && how == Write::Replace {
        return array.set(at, value);
    }
    array.update(at, |item| write_plain(cx, item, rest, value, how))
}

/// A value with one item for each position of a selection, lined up by key, or else with one item for them all.
pub fn fit(selection: &Layout, value: Value) -> Result<Value> {
    let own = value.layout();
    let by_key = |axis| selection.keys(axis).zip(own.keys(axis)).filter(|(wanted, held)| wanted != held);
    if own.rank() == selection.rank() && (0..own.rank()).any(|axis| by_key(axis).is_some()) {
        let mut positions = vec![0];
        for (axis, (&len, &own_len)) in selection.shape().iter().zip(own.shape()).enumerate() {
            let along = match by_key(axis) {
                Some((wanted, held)) => align(wanted, held)?,
                None if len == own_len => (0..len).collect(),
                None => bail!(Length, "the selection has shape {selection}, but the value has shape {own}"),
            };
            positions = positions.iter().flat_map(|base| along.iter().map(move |at| base * own_len + at)).collect();
        }
        return track::select(value, selection, &positions);
    }
    if value.size() != 1 && own.shape() != selection.shape() {
        bail!(Length, "the selection has shape {selection}, but the value has shape {own}");
    }
    Ok(value)
}

/// The position in `held` of each key of `wanted`. Positions without keys pair in order.
fn align(wanted: &Keys, held: &Keys) -> Result<Vec<usize>> {
    let missing = |key: Option<&Label>| match key {
        Some(key) => error!(Index, "the value has no key \"{key}\" to write"),
        None => error!(Length, "the value has too few items without keys"),
    };
    wanted.positions_in(held).zip(wanted.iter()).map(|(at, key)| at.ok_or_else(|| missing(key))).collect()
}

/// The keys that a level names but the array lacks, each with its axis.
fn missing_keys(layout: &Layout, level: &Level) -> Vec<(usize, Label)> {
    let mut named: Vec<(usize, Label)> = Vec::new();
    match (level, level.selectors()) {
        (Level::Field(key), _) => named.push((0, key.clone())),
        (_, Some(key)) if key.is_text() => named.extend(key.as_text().map(|key| (0, key.into()))),
        (_, Some(selectors)) => {
            let mut axis = 0;
            for (at, selector) in selectors.items().enumerate() {
                let keys = if selector.is_text() { vec![selector.clone()] } else { nested_items(&selector) };
                named.extend(keys.iter().filter_map(Value::as_text).map(|key| (axis, key.into())));
                axis = match selector.as_real() {
                    Some(f64::INFINITY) => layout.rank().saturating_sub(selectors.size() - at - 1),
                    Some(f64::NEG_INFINITY) => axis,
                    _ => axis + 1,
                };
            }
        }
        _ => {}
    }
    named.retain(|(axis, key)| {
        *axis < layout.rank() && layout.keys(*axis).is_none_or(|keys| keys.position(key).is_none())
    });
    named
}

fn is_one_key(selectors: &Value) -> bool {
    selectors.is_text() || (selectors.size() == 1 && selectors.item(0).is_text())
}

fn nested_items(value: &Value) -> Vec<Value> {
    value.as_array().and_then(Array::as_slice).map(<[Value]>::to_vec).unwrap_or_default()
}

fn write_new_keys(
    cx: &Context,
    array: &mut Array,
    missing: &[(usize, Label)],
    path: &[Level],
    value: Value,
) -> Result<()> {
    if array.rank() == 1 && path[0].selectors().is_none_or(is_one_key) {
        let mut item = Array::record::<Label>([])?.into();
        write_plain(cx, &mut item, &path[1..], value, Write::Replace)?;
        return array.push(Some(missing[0].1.clone()), item);
    }
    let mut grown = with_keys(array, missing)?.into();
    write_plain(cx, &mut grown, path, value, Write::Replace)?;
    *array = grown.into_array()?;
    Ok(())
}

/// A copy with more keyed positions, which hold fill.
fn with_keys(array: &Array, missing: &[(usize, Label)]) -> Result<Array> {
    let mut axes: Vec<Axis> = array.layout().axes().collect();
    for (axis, key) in missing {
        let axis = &mut axes[*axis];
        let keys = axis.keys.get_or_insert_with(|| Keys::blank(axis.len));
        keys.push(Some(key.clone())).map_err(repeated_key)?;
        axis.len += 1;
    }
    let layout: Layout = axes.into_iter().collect();
    let old = array.layout().strides();
    let source = |mut at: usize| {
        let mut offset = 0;
        for (axis, &len) in layout.shape().iter().enumerate().rev() {
            if at % len >= array.shape()[axis] {
                return FILL;
            }
            offset += at % len * old[axis];
            at /= len;
        }
        offset
    };
    let positions = limits::collect((0..layout.count()).map(source))?;
    array.select(layout, &positions)
}
