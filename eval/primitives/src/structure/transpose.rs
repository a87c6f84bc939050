//! Reordering axes, with the diagonals and splits of `X⍉Y` and the merges of `X⍉⁻¹Y`.

use burin_array::{Axis, Context, Label, Layout, Mapping, Positions, Value, limits};
use burin_eval_core::{Result, bail};

use super::check_list;
use super::keys::distinctly_named;
use super::shape::merged_axis;
use crate::axes::{add_distinct, as_name, axis};

/// Axis `i` of the result is axis `order[i]` of `y`.
pub fn permute(cx: &Context, y: &Value, order: &[usize]) -> Result<Value> {
    let (Value::Array(array), false) = (y, order.is_sorted()) else { return Ok(y.clone()) };
    let (strides, mut mapping) = (array.layout().strides(), Mapping::default());
    order.iter().for_each(|&axis| mapping.push(Positions::all(array.shape()[axis]), strides[axis]));
    Ok(array.gather(cx, order.iter().map(|&axis| array.layout().axis(axis)).collect(), &mapping, None)?.into())
}

pub fn transpose(cx: &Context, y: &Value) -> Result<Value> {
    permute(cx, y, &(0..y.rank()).rev().collect::<Vec<_>>())
}

/// An axis of the argument, or a factor of one, on its way to an axis of the result.
struct Route {
    axis: Axis,
    stride: usize,
    destination: usize,
}

/// Each item of `x` sends an axis of `y` to an axis of the result, or splits it among several.
pub fn reorder(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    if x.size() > y.rank() {
        bail!(Length, "there are {} destinations, but the shape {} has fewer axes", x.size(), y.layout());
    }
    let Value::Array(array) = y else { return Ok(y.clone()) };
    let (strides, mut routes) = (array.layout().strides(), Vec::new());
    for (source, (name, item)) in entries(x).enumerate() {
        let (axis, stride) = (array.layout().axis(source), strides[source]);
        if item.rank() == 0 || item.is_text() {
            let axis = Axis { name: name.or(axis.name), ..axis };
            routes.push(Route { axis, stride, destination: destination(&item)? });
        } else {
            routes.extend(split(&item, axis.len, stride)?);
        }
    }
    let mut unused = 0..;
    for source in x.size()..y.rank() {
        let destination = unused.find(|&it| routes.iter().all(|route| route.destination != it)).unwrap_or_default();
        routes.push(Route { axis: array.layout().axis(source), stride: strides[source], destination });
    }
    routes.sort_by_key(|route| route.destination);
    let (mut axes, mut mapping) = (Vec::new(), Mapping::default());
    for (expected, meeting) in routes.chunk_by(|a, b| a.destination == b.destination).enumerate() {
        if meeting[0].destination != expected {
            bail!(Rank, "the result's axes must run from 0 with no gaps, but nothing goes to axis {expected}");
        }
        let axis = diagonal(meeting);
        mapping.push(Positions::all(axis.len), meeting.iter().fold(0, |sum, it| it.stride.saturating_add(sum)));
        axes.push(axis);
    }
    Ok(array.gather(cx, distinctly_named(axes)?, &mapping, None)?.into())
}

/// Each item of `x` selects an axis of `y` for the result, or merges several into one.
pub fn collect_axes(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    check_list(x, "the axes")?;
    let listed = if as_name(x).is_some() { vec![(None, x.clone())] } else { entries(x).collect() };
    let (mut order, mut axes) = (Vec::new(), Vec::new());
    for (name, item) in listed {
        let start = order.len();
        if item.is_atom() || as_name(&item).is_some() {
            add_distinct(&mut order, axis(y.layout(), &item)?)?;
        } else {
            check_group(&item)?;
            item.items().try_for_each(|member| add_distinct(&mut order, merged_source(y.layout(), &member)?))?;
        }
        let merged = merged_axis(&order[start..].iter().map(|&source| y.layout().axis(source)).collect());
        axes.push(Axis { name: name.or(merged.name), ..merged });
    }
    let rest: Vec<_> = (0..y.rank()).filter(|source| !order.contains(source)).collect();
    axes.extend(rest.iter().map(|&source| y.layout().axis(source)));
    order.extend(rest);
    let layout = distinctly_named(axes)?;
    limits::check_layout(&layout)?;
    Ok(match permute(cx, y, &order)? {
        Value::Array(array) => array.with_layout(layout).into(),
        atom => atom,
    })
}

/// The items of a unit or a vector, with their keys.
fn entries(list: &Value) -> impl Iterator<Item = (Option<Label>, Value)> {
    let key = |at| list.layout().keys(0).and_then(|keys| keys.get(at).cloned());
    (0..list.size()).map(move |at| (key(at), list.item(at)))
}

fn destination(item: &Value) -> Result<usize> {
    if item.is_text() {
        return Err(item.unsuitable("the destination of an axis", "a number").with_hint("⍉⁻¹ selects axes by name"));
    }
    item.natural("the destination of an axis")
}

fn check_group(group: &Value) -> Result<()> {
    check_list(group, "a group of axes")?;
    if group.size() == 0 {
        bail!(Length, "a group of axes can't be empty");
    }
    limits::check_rank(group.size())
}

/// The two items of `[axis size]`. A size of `∞` is left open.
fn pair(item: &Value) -> Result<(Value, Option<usize>)> {
    if item.shape() != [2] {
        return Err(item.unsuitable("each factor of an axis", "a pair of an axis and a size"));
    }
    let size = item.item(1);
    let is_open = size.as_real() == Some(f64::INFINITY);
    Ok((item.item(0), if is_open { None } else { Some(size.natural("the size of a factor")?) }))
}

fn split(group: &Value, len: usize, mut stride: usize) -> Result<Vec<Route>> {
    check_group(group)?;
    let factors = entries(group).map(|(name, item)| Ok((name, pair(&item)?))).collect::<Result<Vec<_>>>()?;
    let sizes = || factors.iter().map(|(_, (_, size))| *size);
    let known = sizes().flatten().fold(1, usize::saturating_mul);
    let inferred = match sizes().filter(Option::is_none).count() {
        0 => 1,
        1 if known > 0 => len / known,
        1 => bail!(Domain, "a size can't be inferred beside a size of 0"),
        _ => bail!(Domain, "only one size of a split can be ∞"),
    };
    if known.saturating_mul(inferred) != len {
        bail!(Length, "the sizes of a split must multiply to {len}, the length of its axis");
    }
    let route = |(name, (to, size)): (_, (Value, Option<usize>))| {
        let axis = Axis { len: size.unwrap_or(inferred), name, keys: None };
        let outer = stride.saturating_mul(axis.len);
        Ok(Route { axis, stride: std::mem::replace(&mut stride, outer), destination: destination(&to)? })
    };
    factors.into_iter().rev().map(route).collect()
}

fn merged_source(layout: &Layout, member: &Value) -> Result<usize> {
    if member.is_atom() || as_name(member).is_some() {
        return axis(layout, member);
    }
    let (source, size) = pair(member)?;
    let source = axis(layout, &source)?;
    match (size, layout.shape()[source]) {
        (Some(size), len) if size != len => bail!(Length, "axis {source} has length {len}, not {size}"),
        _ => Ok(source),
    }
}

/// The shortest length, with the labels that the axes agree on.
fn diagonal(routes: &[Route]) -> Axis {
    fn agreed<'a, T: PartialEq + Clone + 'a>(mut labels: impl Iterator<Item = &'a T>) -> Option<T> {
        labels.next().filter(|&first| labels.all(|label| label == first)).cloned()
    }
    let axes = routes.iter().map(|route| &route.axis);
    let len = axes.clone().map(|axis| axis.len).min().unwrap_or_default();
    let keys = agreed(axes.clone().filter_map(|axis| axis.keys.as_ref())).filter(|keys| keys.len() == len);
    Axis { len, name: agreed(axes.filter_map(|axis| axis.name.as_ref())), keys }
}
