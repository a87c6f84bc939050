//! Pick and First, which follow one path to one item or cell.

use burin_array::{Array, FILL, Layout, Value};
use burin_eval_core::{Result, bail};

use super::selector::position;
use crate::Options;
use crate::structure::check_list;
use crate::structure::keys::is_key;

pub fn first(y: &Value, options: &Options) -> Result<Value> {
    Ok(step(y, &Value::count(0), options)?.0)
}

pub fn pick(path: &Value, y: Value, options: &Options) -> Result<Value> {
    Ok(follow(path, y, options)?.0)
}

/// What the path reaches, and whether that is an item.
pub fn follow(path: &Value, y: Value, options: &Options) -> Result<(Value, bool)> {
    check_list(path, "a path")?;
    if is_key(path) {
        return step(&y, path, options);
    }
    let (last, earlier) = (path.size().wrapping_sub(1), Options::default());
    let next = |(y, _), (at, level)| step(&y, &level, if at == last { options } else { &earlier });
    path.items().enumerate().try_fold((y, true), next)
}

fn step(y: &Value, level: &Value, options: &Options) -> Result<(Value, bool)> {
    let (axes, at) = self::level(y.layout(), level)?;
    let (chosen, is_item) = (options.fill_for(y.kind())?, is_item(y.layout(), axes, level));
    let cell = || y.layout().part(axes..y.rank());
    let fill = || chosen.map_or_else(|| y.prototype(), Ok);
    let reached = match (y, at) {
        (_, FILL) if is_item => fill()?,
        (_, FILL) => Array::filled(cell(), fill()?)?.into(),
        _ if is_item => y.item(at),
        (Value::Array(array), _) if axes > 0 => {
            let (cell, size) = (cell(), cell().count());
            array.slice(cell, at * size..(at + 1) * size)?.into()
        }
        _ => y.clone(),
    };
    Ok((reached, is_item))
}

/// An empty level takes the whole array, even a scalar.
pub fn is_item(of: &Layout, axes: usize, level: &Value) -> bool {
    axes == of.rank() && (axes > 0 || level.size() > 0)
}

/// The number of leading axes that a level selects along, and the position of its cell among them, or [`FILL`].
#[inline]
pub fn level(of: &Layout, level: &Value) -> Result<(usize, usize)> {
    let is_single = level.is_atom() || level.is_text();
    check_list(level, "each level of a path")?;
    let count = if is_single { 1 } else { level.size() };
    let item = |at| if is_single { level.clone() } else { level.item(at) };
    if of.rank() == 0 && count == 1 && !is_key(&item(0)) {
        return Ok((0, position(&Layout::vector(1), 0, &item(0))?));
    }
    if count > of.rank() {
        bail!(Rank, "a level of the path selects along {count} axes, but the shape there is {of}");
    }
    let mut cell = 0_usize;
    for (axis, &len) in of.shape()[..count].iter().enumerate() {
        let item = item(axis);
        let at = if len == 0 && matches!(item.as_whole(), Some(0 | -1)) { FILL } else { position(of, axis, &item)? };
        cell = cell.saturating_mul(len.max(1)).saturating_add(at);
    }
    Ok((count, cell))
}
