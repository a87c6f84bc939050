//! The primitives that match cells with each other.

use burin_array::{
    Array, Axis, Classes, Context, Layout, Positions, Value, classify, first_occurrences, limits, matches, parallel,
};
use burin_eval_core::{Result, bail, error};

use super::catenate::catenate;
use super::{keys, with_an_axis};
use crate::axes::Along;

#[inline]
pub fn matching(cx: &Context, x: &Value, y: &Value) -> Result<bool> {
    let same = matches(cx, x, y);
    cx.interrupt.check().map(|()| same)
}

pub fn index_of(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let (x, frame) = queries(x, y)?;
    let found = burin_array::index_of(cx, x, y, frame.count())?;
    if frame.rank() == 0 {
        return Ok(keys::report_one(x.layout().keys(0), found[0] as usize));
    }
    keys::report(x.layout().keys(0), frame, found)
}

/// A count is reported as the key of the last boundary that it includes.
pub fn interval_index(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let (x, frame) = queries(x, y)?;
    let counts = burin_array::intervals(cx, x, &y.to_array()?, frame.count())?;
    let counts = match x.layout().keys(0).filter(|_| !counts.is_empty()) {
        None => Array::new(frame, counts),
        Some(keys) => {
            let key = |count: i32| keys.get((count as usize).wrapping_sub(1)).map(|key| Value::from(&**key));
            let items = counts.into_iter().map(|count| key(count).unwrap_or(Value::int(count.into())));
            Array::from_items(frame, limits::collect(items)?)?
        }
    };
    Ok(if counts.rank() == 0 { counts.item(0) } else { counts.into() })
}

pub fn member(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let (frame, found) = presence(cx, x, y, true)?;
    Ok(if frame.rank() == 0 { Value::Bool(found[0]) } else { Array::new(frame, found).into() })
}

/// The major cells of `x` that are among those of `y`, or that aren't. If all of `x` is one cell, it stays or goes.
pub fn filter(cx: &Context, x: Value, y: &Value, present: bool) -> Result<Value> {
    let (frame, mask) = presence(cx, &x, y, present)?;
    let x = with_an_axis(x)?;
    Ok(Value::from(match frame.rank() {
        0 => x.along(cx, 0, Positions::all(if mask[0] { x.shape()[0] } else { 0 }), None)?,
        1 => x.compress(cx, 0, &mask)?,
        _ => bail!(Rank, "the shape {} has more axes than {}, so their cells can't match", x.layout(), y.layout()),
    }))
}

pub fn union(cx: &Context, x: Value, mut y: Value) -> Result<Value> {
    if y.rank() + 1 == x.rank() {
        y = y.to_array()?.with_layout(Layout::vector(1).then(y.layout())).into();
    }
    let new = filter(cx, y, &x, false)?;
    catenate(cx, x, new, Along::First)
}

/// For each cell of `x`, whether its being among the major cells of `y` is as `wanted`.
fn presence(cx: &Context, x: &Value, y: &Value, wanted: bool) -> Result<(Layout, Vec<bool>)> {
    let (y, frame) = queries(y, x)?;
    let (found, absent) = (burin_array::index_of(cx, y, x, frame.count())?, y.shape()[0] as i32);
    Ok((frame, limits::collect(found.iter().map(|&at| (at != absent) == wanted))?))
}

/// The array to search, and the frame of the cells to look for.
fn queries<'a>(searched: &'a Value, wanted: &Value) -> Result<(&'a Array, Layout)> {
    let (Value::Array(array), [_, cell @ ..]) = (searched, searched.shape()) else {
        let error = error!(Rank, "the argument to search must have an axis, but it is a unit");
        return Err(error.with_hint("brackets make a vector of one item, as in [x]"));
    };
    let cells = || Layout::plain(cell);
    let Some(frame) = wanted.rank().checked_sub(cell.len()) else {
        bail!(Rank, "the cells to search have shape {}, so {} can't be one", cells(), wanted.describe());
    };
    if !wanted.shape()[frame..].iter().eq(cell) {
        bail!(Length, "the cells to search have shape {}, but the queries' shape is {}", cells(), wanted.layout());
    }
    Ok((array, wanted.layout().part(0..frame)))
}

pub fn find(cx: &Context, x: Value, y: Value) -> Result<Value> {
    let starts = burin_array::find(cx, &x.into_array()?, &y.to_array()?)?;
    Ok(if y.is_atom() { Value::Bool(starts[0]) } else { Array::new(y.layout().clone(), starts).into() })
}

pub fn unique(cx: &Context, y: Value) -> Result<Value> {
    let y = with_an_axis(y)?;
    Ok(y.along(cx, 0, first_occurrences(cx, &y)?.into(), None)?.into())
}

pub fn duplicates(cx: &Context, y: Value) -> Result<Value> {
    let (y, classes) = classes(cx, y)?;
    let repeated = classes.firsts.iter().zip(classes.sizes()?).filter(|(_, size)| *size > 1).map(|(&first, _)| first);
    Ok(y.along(cx, 0, repeated.collect::<Vec<_>>().into(), None)?.into())
}

pub fn unique_mask(cx: &Context, y: Value) -> Result<Value> {
    let y = with_an_axis(y)?;
    let firsts = first_occurrences(cx, &y)?;
    let mut mask = limits::collect(std::iter::repeat_n(false, y.shape()[0]))?;
    firsts.into_iter().for_each(|first| mask[first] = true);
    Ok(Array::new(y.layout().part(0..1), mask).into())
}

pub fn self_classify(cx: &Context, y: Value) -> Result<Value> {
    let (y, Classes { ids, firsts }) = classes(cx, y)?;
    let layout: Layout = [Axis::plain(firsts.len()), y.layout().axis(0)].into_iter().collect();
    let table = parallel::build(cx, layout.count(), ids.len(), 1, |start, piece| {
        for (row, class) in piece.chunks_mut(ids.len()).zip((start / ids.len()) as u32..) {
            row.iter_mut().zip(&ids).for_each(|(entry, &id)| *entry = id == class);
        }
    })?;
    Ok(Array::new(layout, table).into())
}

pub fn groups(cx: &Context, y: Value) -> Result<Value> {
    let (y, classes) = classes(cx, y)?;
    if classes.firsts.is_empty() {
        return keys::no_lists(0);
    }
    let mut groups = limits::try_collect(classes.sizes()?.into_iter().map(limits::allocate::<i32>))?;
    for piece in parallel::pieces(cx, classes.ids.len()) {
        piece?.for_each(|at| groups[classes.ids[at] as usize].push(at as i32));
    }
    let report = |group: Vec<i32>| keys::report(y.layout().keys(0), Layout::vector(group.len()), group);
    Ok(Array::list(limits::try_collect(groups.into_iter().map(report))?)?.into())
}

fn classes(cx: &Context, y: Value) -> Result<(Array, Classes)> {
    let y = with_an_axis(y)?;
    classify(cx, &y).map(|classes| (y, classes))
}
