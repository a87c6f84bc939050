//! What each item of an index means, and the positions that it names on an axis.

use burin_array::{Array, Context, FILL, Layout, Positions, Value, limits};
use burin_eval_core::{Error, Result, bail, error};

use crate::structure::keys::{as_key, is_key};

pub const ONE_AXIS: &str = "several positions on one axis are one selector, as in [[2 0]]⌷v or v.[[2 0]]";

#[derive(Clone, Copy)]
pub enum Selector<'a> {
    /// `:`
    Whole,
    /// `∞`
    Rest,
    /// `¯∞`
    NewAxis,
    /// A position or a key, which removes its axis.
    Single(&'a Value),
    /// Positions or keys on one axis.
    Many(&'a Array),
    /// Vectors that each hold a position or key for this many axes.
    Coordinates(&'a Array, usize),
    /// Paths of any other form, which only Pick's rules can follow.
    Paths(&'a Array),
}

impl<'a> Selector<'a> {
    pub fn read(item: &'a Value) -> Result<Self> {
        Ok(match item {
            Value::Function(function) if function.source(&|_| String::new()) == ":" => Self::Whole,
            Value::Array(array) if !item.is_text() => Self::of_array(array)?,
            _ => match item.as_real() {
                Some(f64::INFINITY) => Self::Rest,
                Some(f64::NEG_INFINITY) => Self::NewAxis,
                _ => Self::Single(item),
            },
        })
    }

    fn of_array(array: &'a Array) -> Result<Self> {
        let is_single = |item: &Value| item.is_atom() || is_key(item);
        let width = |item: &Value| match item.rank() {
            _ if is_single(item) => Some(1),
            0 | 1 if item.nesting() == 1 || item.items().all(|level| is_single(&level)) => Some(item.size()),
            _ => None,
        };
        let sample;
        let items = match array.as_slice::<Value>() {
            Some([]) => {
                sample = [array.prototype()?];
                &sample[..]
            }
            items => items.unwrap_or_default(),
        };
        Ok(match items.first().and_then(width) {
            _ if items.iter().all(is_single) => Self::Many(array),
            Some(first @ 1..) if items.iter().all(|item| width(item) == Some(first)) => Self::Coordinates(array, first),
            _ => Self::Paths(array),
        })
    }

    /// The number of axes that it selects along, apart from `∞`, which takes what the others leave.
    pub fn width(self) -> usize {
        match self {
            Self::Rest | Self::NewAxis => 0,
            Self::Whole | Self::Single(_) | Self::Many(_) => 1,
            Self::Coordinates(_, width) => width,
            Self::Paths(paths) => paths.items().map(|path| path.size()).max().unwrap_or(1).max(1),
        }
    }

    pub fn array(self) -> Option<&'a Array> {
        match self {
            Self::Many(array) | Self::Coordinates(array, _) | Self::Paths(array) => Some(array),
            _ => None,
        }
    }
}

/// The axes that an array of positions puts in the result. Only a named selector brings its keys.
pub fn own_layout(layout: &Layout) -> Layout {
    if layout.has_names() { layout.clone() } else { Layout::plain(layout.shape()) }
}

pub fn positions<'a>(cx: &Context, of: &Layout, axis: usize, array: &'a Array) -> Result<Positions<'a>> {
    if let Some(positions) = Positions::read(cx, array, of.shape()[axis])? {
        return Ok(positions);
    }
    let positions = array.items().map(|item| cx.interrupt.check().and_then(|()| position(of, axis, &item)));
    Ok(limits::try_collect(positions)?.into())
}

/// The position that a number or a key names. NaN reads fill.
#[inline]
pub fn position(of: &Layout, axis: usize, item: &Value) -> Result<usize> {
    let len = of.shape()[axis];
    if let Some(number) = item.as_whole() {
        return inside(number, len).ok_or_else(|| outside(item, len));
    }
    let Some(key) = as_key(item) else { return not_whole(item) };
    let Some(keys) = of.keys(axis) else { bail!(Index, "there is no key \"{key}\": axis {axis} has no keys") };
    keys.position(&key).ok_or_else(|| {
        const SHOWN: usize = 8;
        let known: Vec<_> = keys.iter().flatten().take(SHOWN).map(|key| format!("\"{key}\"")).collect();
        let error = error!(Index, "there is no key \"{key}\"");
        let more = if keys.keyed() > SHOWN { " …" } else { "" };
        if known.is_empty() { error } else { error.with_hint(format!("the keys are {}{more}", known.join(" "))) }
    })
}

/// Negative positions count from the end.
#[inline]
pub fn inside(position: i64, len: usize) -> Option<usize> {
    let at = if position < 0 { len.wrapping_add_signed(position as isize) } else { position as usize };
    (at < len).then_some(at)
}

#[cold]
fn outside(position: &Value, len: usize) -> Error {
    let error = error!(Index, "position {} is outside an axis of length {len}", position.describe());
    if position.as_whole() == Some(len as i64) && len > 0 { error.with_hint("positions count from 0") } else { error }
}

fn not_whole(item: &Value) -> Result<usize> {
    match item.as_real() {
        Some(number) if number.is_nan() => Ok(FILL),
        _ => Err(item.unsuitable("a position", "a whole number or a key")),
    }
}
