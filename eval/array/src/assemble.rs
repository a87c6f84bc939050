//! Assembling cells into one array, as Rank, Key and rows in brackets do.

use std::mem::discriminant;

use burin_eval_core::Result;
use burin_layout::{Axis, Kind, Layout};

use crate::{Array, Buffer, Data, Item, Value, limits, with_buffer};

/// The frame followed by the cells' common shape. Cells of lower rank gain leading axes, short ones are padded with
/// `fill` or their own prototype, and items are placed. For an empty frame pass one cell, as a sample.
pub fn assemble(frame: &Layout, cells: Vec<Value>, fill: Option<&Value>) -> Result<Array> {
    if frame.count() > 0 && cells.iter().all(Value::is_atom) {
        return Array::from_items(frame.clone(), cells);
    }
    let cell = common_layout(&cells);
    let layout = frame.then(&cell);
    limits::check_rank(layout.rank())?;
    if layout.count() == 0 {
        return Array::empty(layout, cells[0].prototype()?);
    }
    if let Some(first) = cells[0].as_array().filter(|first| first.kind() != Kind::Mixed)
        && cells.iter().all(|it| it.as_array().is_some_and(|it| alike(it, first)))
    {
        return first.with_data(layout, with_buffer!(first.data(), like => concatenate(like, &cells)?));
    }
    let mut items = limits::allocate(layout.count())?;
    for value in &cells {
        if value.size() == cell.count() {
            items.extend(value.items());
        } else {
            pad(&mut items, value, &cell, fill.cloned().map_or_else(|| value.prototype(), Ok)?);
        }
    }
    Array::from_items(layout, items)
}

fn alike(a: &Array, b: &Array) -> bool {
    a.kind() == b.kind() && discriminant(a.data()) == discriminant(b.data()) && a.shape() == b.shape()
}

fn concatenate<T: Item>(like: &Buffer<T>, cells: &[Value]) -> Result<Data> {
    let mut items = limits::allocate::<T>(like.len().saturating_mul(cells.len()))?;
    for cell in cells.iter().filter_map(|cell| cell.as_array()?.as_slice()) {
        items.extend_from_slice(cell);
    }
    Ok(items.into())
}

/// The longest length on each axis, with the labels that no cell contradicts. Padding removes an axis's keys.
fn common_layout(cells: &[Value]) -> Layout {
    let rank = cells.iter().map(Value::rank).max().unwrap_or(0);
    let common = |axis: usize| {
        let own = cells.iter().map(|cell| (cell.layout(), (axis + cell.rank()).checked_sub(rank)));
        let lengths = own.clone().map(|(layout, axis)| axis.map_or(1, |axis| layout.shape()[axis]));
        let len = lengths.clone().max().unwrap_or(0);
        let name = agreed(own.clone().filter_map(|(layout, axis)| layout.name(axis?)));
        let keys = agreed(own.filter_map(|(layout, axis)| layout.keys(axis?)));
        Axis { len, name, keys: keys.filter(|_| lengths.clone().all(|it| it == len)) }
    };
    (0..rank).map(common).collect()
}

fn agreed<'a, T: PartialEq + Clone + 'a>(mut labels: impl Iterator<Item = &'a T>) -> Option<T> {
    let first = labels.next()?;
    labels.all(|label| label == first).then(|| first.clone())
}

/// Appends a cell of fill, with the value in its leading corner.
fn pad(items: &mut Vec<Value>, value: &Value, cell: &Layout, fill: Value) {
    let (start, strides) = (items.len(), cell.strides());
    items.resize(start + cell.count(), fill);
    for (mut at, item) in value.items().enumerate() {
        let mut offset = 0;
        for (len, stride) in value.shape().iter().rev().zip(strides.iter().rev()) {
            offset += at % len * stride;
            at /= len;
        }
        items[start + offset] = item;
    }
}
