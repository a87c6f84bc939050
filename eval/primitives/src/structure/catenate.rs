//! Joining arrays along an axis.

use burin_array::{Array, Axis, Context, Keys, Label, Layout, Value, join, limits, repeated_key};
use burin_eval_core::{Result, bail, error};

use crate::axes::Along;

pub fn catenate(cx: &Context, mut x: Value, y: Value, along: Along) -> Result<Value> {
    join_onto(cx, &mut x, y, along).map(|()| x)
}

/// `target,←y`. A vector that nothing shares grows in place. After a failure the target is unchanged.
pub fn append(cx: &Context, target: &mut Value, y: Value) -> Result<()> {
    join_onto(cx, target, y, Along::Last)
}

fn join_onto(cx: &Context, x: &mut Value, y: Value, along: Along) -> Result<()> {
    let is_plain = |it: &Value| it.rank() <= 1 && !it.layout().has_labels();
    if is_plain(x) && is_plain(&y) && !matches!(along, Along::Chosen(_)) {
        if !matches!(x, Value::Array(array) if array.rank() == 1) || !grow(x, &y, &Axis::plain(y.size()))? {
            *x = join(cx, Layout::vector(x.size() + y.size()), &[(x, x.size()), (&y, y.size())], 1)?.into();
        }
        return Ok(());
    }
    let (higher, lower) = if x.rank() >= y.rank() { (&*x, &y) } else { (&y, &*x) };
    let axis = match along.of(higher.layout()) {
        Err(_) if lower.rank() == higher.rank() => along.of(lower.layout())?,
        axis => axis?,
    };
    let rank = higher.rank().max(1);
    let (left, right) = (lifted(x, &y, axis, rank)?, lifted(&y, x, axis, rank)?);
    let shapes = (x.layout().clone(), y.layout().clone());
    let mut y = y;
    let mut axes = Vec::new();
    for (at, (ours, theirs)) in left.iter().zip(&right).enumerate() {
        if at != axis && ours.len != theirs.len {
            let (x, y) = shapes;
            bail!(Length, "the shapes {x} and {y} must agree on every axis but axis {axis}, along which they join");
        }
        if let (true, Some(ours), Some(theirs)) = (at != axis, &ours.keys, &theirs.keys)
            && ours != theirs
        {
            let own_axis = if y.rank() < rank && at > axis { at - 1 } else { at };
            y = y.to_array()?.along(cx, own_axis, aligned(ours, theirs)?.into(), None)?.into();
        }
        let name = match (&ours.name, &theirs.name) {
            (Some(a), Some(b)) if a != b => None,
            (a, b) => a.as_ref().or(b.as_ref()).cloned(),
        };
        let keys = if at == axis { None } else { ours.keys.clone().or(theirs.keys.clone()) };
        axes.push(Axis { len: if at == axis { ours.len + theirs.len } else { ours.len }, name, keys });
    }
    // Growing in place needs the only reference to the first axis's keys.
    let (added, keeps_labels) = (&right[axis], axes.iter().zip(&left).skip(1).all(|(new, old)| new == old));
    let grows = axis == 0 && x.rank() == rank && (y.rank() > 0 || rank == 1) && axes[0].name == left[0].name;
    let own_len = left[axis].len;
    drop((left, shapes));
    if grows && keeps_labels && grow(x, &y, added)? {
        return Ok(());
    }
    let own_keys = x.layout().keys(axis).filter(|_| x.rank() == rank);
    axes[axis].keys = joined_keys((own_keys, own_len), added)?;
    let layout: Layout = axes.into_iter().collect();
    let (rows, inner) = (layout.part(0..axis).count(), layout.strides()[axis]);
    let parts = [(&*x, own_len.saturating_mul(inner)), (&y, added.len.saturating_mul(inner))];
    *x = join(cx, layout, &parts, rows)?.into();
    Ok(())
}

fn grow(x: &mut Value, y: &Value, added: &Axis) -> Result<bool> {
    if let Value::Array(array) = x { array.extend(y, added) } else { Ok(false) }
}

/// The axes of an argument at the result's rank. A unit takes the other's lengths.
fn lifted(own: &Value, other: &Value, axis: usize, rank: usize) -> Result<Vec<Axis>> {
    let mut axes: Vec<_> = own.layout().axes().collect();
    match own.rank() {
        0 => axes.extend((0..rank).map(|at| Axis::plain(if at == axis { 1 } else { other.shape()[at] }))),
        own if own + 1 == rank => axes.insert(axis, Axis::plain(1)),
        own if own == rank => {}
        own => bail!(Rank, "arrays of ranks {own} and {rank} can't join: the ranks may differ by one at most"),
    }
    Ok(axes)
}

/// For each of our positions, theirs with the same key. Positions without keys pair in order.
fn aligned(ours: &Keys, theirs: &Keys) -> Result<Vec<usize>> {
    let missing = |key: Option<&Label>| match key {
        Some(key) => error!(Length, "only one argument has the key \"{key}\""),
        None => error!(Length, "the arguments have different keys"),
    };
    limits::try_collect(ours.positions_in(theirs).zip(ours.iter()).map(|(at, key)| at.ok_or_else(|| missing(key))))
}

fn joined_keys((own, own_len): (Option<&Keys>, usize), added: &Axis) -> Result<Option<Keys>> {
    if own.is_none() && added.keys.is_none() {
        return Ok(None);
    }
    let mut keys = own.cloned().unwrap_or_else(|| Keys::blank(own_len));
    let key = |at| added.keys.as_ref().and_then(|keys| keys.get(at).cloned());
    (0..added.len).try_for_each(|at| keys.push(key(at))).map_err(repeated_key)?;
    Ok(Some(keys))
}

/// The items of a vector, joined end to end.
pub fn join_parts(cx: &Context, parts: &Value, along: Along) -> Result<Value> {
    let mut items = parts.items();
    let first =
        items.next().map_or_else(|| Array::empty(Layout::vector(0), parts.prototype()?).map(Value::from), Ok)?;
    items.try_fold(first, |whole, part| cx.interrupt.check().and_then(|()| catenate(cx, whole, part, along)))
}
