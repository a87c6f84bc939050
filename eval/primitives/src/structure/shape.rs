//! Shape, Reshape, Ravel and Table, which leave items in their row-major order.

use burin_array::{Array, Axis, Context, Keys, Layout, Mapping, Positions, Value, limits, repeated_key};
use burin_eval_core::{Result, bail};

use super::naturals;
use crate::{Options, axes};

/// The lengths, keyed by the axes' names.
pub fn shape(layout: &Layout) -> Result<Value> {
    let lengths = layout.shape().iter().map(|&len| len as i64).collect();
    if !layout.has_names() {
        return Ok(Array::vector(lengths).into());
    }
    let names = Keys::new(layout.axes().map(|axis| axis.name)).map_err(repeated_key)?;
    Ok(Array::new(Axis::keyed(names).into(), lengths).into())
}

/// The layout with these lengths, whose axes are named by the keys of the shape that they came from.
pub fn layout_of(shape: &Value, lengths: &[usize]) -> Result<Layout> {
    limits::check_rank(lengths.len())?;
    let layout = match shape.layout().keys(0) {
        Some(names) => {
            let axis = |(&len, name): (_, Option<&_>)| Axis { len, name: name.cloned(), keys: None };
            lengths.iter().zip(names.iter()).map(axis).collect()
        }
        None => Layout::plain(lengths),
    };
    limits::check_layout(&layout).map(|()| layout)
}

pub fn reshape(cx: &Context, x: &Value, y: Value, options: &Options) -> Result<Value> {
    let layout = layout_of(x, &naturals(x, "the lengths of a shape")?)?;
    let y = y.into_array()?;
    let fill = options.fill_for(y.kind())?;
    if layout.shape() == y.shape() {
        let keys = y.layout().axes().map(|axis| axis.keys);
        let layout = layout.axes().zip(keys).map(|(axis, keys)| Axis { keys, ..axis }).collect();
        return Ok(y.with_layout(layout).into());
    }
    let positions = match (layout.count(), y.len()) {
        (len, own) if len == own => return Ok(y.with_layout(layout).into()),
        (len, own) if len < own => Positions::all(len),
        (len, 0 | 1) => Positions::Stepped { first: 0, step: 0, len },
        (len, period) => Positions::Cyclic { first: 0, period, len },
    };
    Ok(y.gather(cx, layout, &Mapping::of(positions), fill.as_ref())?.into())
}

pub fn ravel(y: Value, chosen: Option<&Value>) -> Result<Value> {
    let rank = y.rank();
    let Some(chosen) = chosen else { return merge(y, &[(0, rank)]) };
    let chosen = axes(y.layout(), chosen)?;
    if chosen.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
        bail!(Domain, "the axes to ravel must be neighbours, in ascending order");
    }
    let (start, end) = chosen.first().map_or((rank, rank), |&first| (first, first + chosen.len()));
    let single = |axis| (axis, axis + 1);
    merge(y, &(0..start).map(single).chain([(start, end)]).chain((end..rank).map(single)).collect::<Vec<_>>())
}

pub fn table(y: Value) -> Result<Value> {
    let rank = y.rank();
    merge(y, &[(0, rank.min(1)), (rank.min(1), rank)])
}

/// Makes one axis of each span of axes.
fn merge(y: Value, spans: &[(usize, usize)]) -> Result<Value> {
    let layout = spans.iter().map(|&(start, end)| merged_axis(&y.layout().part(start..end))).collect();
    limits::check_layout(&layout)?;
    Ok(y.into_array()?.with_layout(layout).into())
}

/// Only an axis that merges with no other keeps its labels.
pub fn merged_axis(axes: &Layout) -> Axis {
    if axes.rank() == 1 { axes.axis(0) } else { Axis::plain(axes.count()) }
}
