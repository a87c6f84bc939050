//! Reverse and Rotate.

use burin_array::{Axis, Context, Mapping, Positions, Value, parallel};
use burin_eval_core::{Result, bail};

use crate::axes::Along;

pub fn reverse(cx: &Context, y: Value, along: Along) -> Result<Value> {
    let axis = along.of(y.layout())?;
    let (Value::Array(array), Some(&len @ 2..)) = (&y, y.shape().get(axis)) else { return Ok(y) };
    Ok(array.along(cx, axis, Positions::Stepped { first: len - 1, step: -1, len }, None)?.into())
}

/// There is one count, or one for each lane along the axis. `back` undoes the rotation.
pub fn rotate(cx: &Context, x: &Value, y: Value, along: Along, back: bool) -> Result<Value> {
    let axis = along.of(y.layout())?;
    let counts = x.wholes("the counts to rotate by")?;
    if !x.kind().is_integer() && counts.iter().any(|&count| count == i64::MAX || count == i64::MIN) {
        bail!(Limit, "a count to rotate by must fit in 64 bits");
    }
    if counts.len() != 1 && x.shape() != y.layout().without_axis(axis).shape() {
        let (own, lanes) = (x.layout(), y.layout().without_axis(axis));
        bail!(Length, "there must be one count, or one for each lane: their shape is {own}, and the lanes' is {lanes}");
    }
    let (Value::Array(array), Some(&len @ 2..), Some(&count)) = (&y, y.shape().get(axis), counts.first()) else {
        return Ok(y);
    };
    let first = |count: i64| {
        let places = count.rem_euclid(len as i64) as usize;
        if back { (len - places) % len } else { places }
    };
    if counts.iter().all(|&other| first(other) == first(count)) {
        return Ok(array.along(cx, axis, Positions::Cyclic { first: first(count), period: len, len }, None)?.into());
    }
    let (firsts, inner): (Vec<_>, _) = (counts.into_iter().map(first).collect(), array.layout().strides()[axis]);
    let positions = parallel::build(cx, array.len(), len * inner, 2, |start, piece| {
        for (block, index) in piece.chunks_mut(len * inner).zip(start / (len * inner)..) {
            for (row, at) in block.chunks_mut(inner).zip(0..) {
                for ((position, first), lane) in row.iter_mut().zip(&firsts[index * inner..]).zip(0..) {
                    let from = if at + first < len { at + first } else { at + first - len };
                    *position = (index * len + from) * inner + lane;
                }
            }
        }
    })?;
    // The lanes disagree about where each key goes.
    let layout = array.layout().with_axis(axis, Axis { keys: None, ..array.layout().axis(axis) });
    Ok(array.gather(cx, layout, &Mapping::of(positions.into()), None)?.into())
}
