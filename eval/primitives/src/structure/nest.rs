//! The primitives that add, remove or measure a level of nesting.

use std::ops::Range;

use burin_array::{
    Array, Context, Kind, Layout, Positions, Value, assemble, join, joined_kind, limits, true_positions,
};
use burin_eval_core::{Result, bail};

use super::transpose::permute;
use super::{check_list, naturals, with_an_axis};
use crate::axes::Along;
use crate::{Options, axes};

pub fn depth(cx: &Context, y: &Value) -> Result<usize> {
    let Value::Array(array) = y else { return Ok(0) };
    let Some(items) = array.as_slice::<Value>() else { return Ok(1) };
    cx.interrupt.check()?;
    let mut deepest = if items.is_empty() { depth(cx, &array.prototype()?)? } else { 0 };
    for item in items {
        // Skipping what can't be deeper keeps this linear where items share their parts.
        if item.nesting() > deepest {
            deepest = deepest.max(depth(cx, item)?);
        }
    }
    Ok(1 + deepest)
}

pub fn nest(cx: &Context, y: Value) -> Result<Value> {
    if depth(cx, &y)? > 1 { Ok(y) } else { enclose(cx, y, None) }
}

pub fn enclose(cx: &Context, y: Value, chosen: Option<&Value>) -> Result<Value> {
    match chosen {
        Some(chosen) => enclose_axes(cx, &y, &axes(y.layout(), chosen)?),
        None => Ok(Array::scalar(y)?.into()),
    }
}

pub fn split(cx: &Context, y: Value, chosen: Option<&Value>) -> Result<Value> {
    let axis = chosen.map_or(Along::Last, Along::Chosen).of(y.layout())?;
    if y.rank() == 0 { enclose(cx, y, None) } else { enclose_axes(cx, &y, &[axis]) }
}

fn enclose_axes(cx: &Context, y: &Value, inner: &[usize]) -> Result<Value> {
    let order: Vec<_> = (0..y.rank()).filter(|axis| !inner.contains(axis)).chain(inner.iter().copied()).collect();
    let (y, split) = (permute(cx, y, &order)?.into_array()?, order.len() - inner.len());
    let (frame, cell) = (y.layout().part(0..split), y.layout().part(split..order.len()));
    if frame.count() == 0 {
        return Ok(Array::empty(frame, Array::filled(cell, y.prototype()?)?.into())?.into());
    }
    let size = cell.count();
    if cell.rank() == 1 && !cell.has_labels() {
        let rows = y.pieces(cx, (0..frame.count()).map(|at| at * size..(at + 1) * size))?;
        return Ok(rows.with_layout(frame).into());
    }
    let cells = limits::try_collect((0..frame.count()).map(|at| {
        cx.interrupt.check()?;
        Ok(y.slice(cell.clone(), at * size..(at + 1) * size)?.into())
    }))?;
    Ok(Array::from_items(frame, cells)?.into())
}

pub fn mix(cx: &Context, y: Value, options: &Options) -> Result<Value> {
    let y = y.into_array()?;
    let frame = y.rank();
    let mixed = Value::from(match y.as_slice::<Value>() {
        Some([]) => mix_cells(cx, y.layout(), vec![y.prototype()?], options)?,
        Some(items) if items.iter().any(|item| !item.is_atom()) => mix_cells(cx, y.layout(), items.to_vec(), options)?,
        _ => options.fill_for(y.kind()).map(|_| y)?,
    });
    let Some(spec) = &options.axes else { return Ok(mixed) };
    let rank = mixed.rank();
    let places = match spec.size() {
        1 => Along::Chosen(spec)
            .of(&mixed.layout().part(0..frame).then(&Layout::vector(1)))
            .map(|at| (at..at + rank - frame).collect())?,
        _ => axes(&Layout::plain(mixed.shape()), spec)?,
    };
    if places.len() != rank - frame {
        bail!(Length, "the items have {} axes to place, but {} places are given", rank - frame, places.len());
    }
    let mut outer = 0..;
    let source = |axis| places.iter().position(|&it| it == axis).map(|inner| frame + inner).or_else(|| outer.next());
    permute(cx, &mixed, &(0..rank).filter_map(source).collect::<Vec<_>>())
}

/// Mix joins, so cells of numbers take one kind before they are assembled.
fn mix_cells(cx: &Context, frame: &Layout, mut cells: Vec<Value>, options: &Options) -> Result<Array> {
    let kind = joined_kind(cells.iter())?;
    let fill = options.fill_for(kind)?;
    if kind == Kind::Mixed {
        return assemble(frame, cells, fill.as_ref());
    }
    if frame.count() > 0 && cells.iter().all(|cell| cell.layout() == cells[0].layout()) {
        let parts = limits::collect(cells.iter().map(|cell| (cell, cell.size())))?;
        return join(cx, frame.then(cells[0].layout()), &parts, 1);
    }
    let width = cells.iter().map(Value::size).max().unwrap_or_default();
    if frame.count() > 0 && cells.iter().all(|cell| cell.rank() == 1 && !cell.layout().has_labels()) && width > 0 {
        let fill = fill.unwrap_or_else(|| Value::zero(kind));
        let mut parts = limits::allocate(2 * cells.len())?;
        parts.extend(cells.iter().flat_map(|cell| [(cell, cell.size()), (&fill, width - cell.size())]));
        return join(cx, frame.then(&Layout::vector(width)), &parts, 1);
    }
    let sample = cells[0].clone();
    for cell in cells.iter_mut().filter(|cell| cell.kind() != kind) {
        *cell = cell.to_array()?.widened(cx, kind)?.into();
    }
    let mixed = assemble(frame, cells, fill.as_ref())?;
    if mixed.is_empty() { Array::empty(mixed.layout().clone(), sample.prototype()?) } else { Ok(mixed) }
}

pub fn enlist(cx: &Context, y: Value) -> Result<Value> {
    let (mut leaves, mut count) = (Vec::new(), 0);
    collect_leaves(cx, &y, &mut leaves, &mut count)?;
    let layout = Layout::vector(count);
    let class = |leaf: &Value| leaf.kind().class();
    Ok(Value::from(match &leaves[..] {
        [] => {
            let mut sample = y;
            while !sample.is_atom() {
                sample = sample.prototype()?;
            }
            Array::empty(layout, sample)?
        }
        [(only, _)] => only.to_array()?.with_layout(layout),
        // Enlist places items, which differs from joining them only where classes meet.
        [(first, _), rest @ ..] if rest.iter().all(|(leaf, _)| class(leaf) == class(first)) => {
            join(cx, layout, &leaves, 1)?
        }
        _ => {
            let mut items = limits::allocate(count)?;
            leaves.iter().for_each(|(leaf, _)| items.extend(leaf.items()));
            Array::from_items(layout, items)?
        }
    }))
}

/// The atoms and the uniform arrays that aren't empty, with their sizes.
fn collect_leaves<'a>(
    cx: &Context,
    y: &'a Value,
    leaves: &mut Vec<(&'a Value, usize)>,
    count: &mut usize,
) -> Result<()> {
    if let Some(items) = y.as_array().and_then(Array::as_slice::<Value>) {
        cx.interrupt.check()?;
        return items.iter().try_for_each(|item| collect_leaves(cx, item, leaves, count));
    }
    if y.size() > 0 {
        *count += y.size();
        limits::check_count(*count)?;
        limits::reserve(leaves, 1)?;
        leaves.push((y, y.size()));
    }
    Ok(())
}

/// Each mark counts the parts that start at its position. One more mark may follow the last position.
pub fn partitioned_enclose(cx: &Context, x: &Value, y: Value, along: Along) -> Result<Value> {
    let axis = along.of(y.layout())?;
    let y = with_an_axis(y)?;
    let len = y.shape()[axis];
    if let Some(flags) = x.as_array().filter(|x| x.shape() == [len]).and_then(Array::as_slice::<bool>) {
        let starts = Value::from(true_positions(cx, flags)?).wholes("positions")?;
        let start = |at: usize| starts.get(at).map_or(len, |&start| start as usize);
        return parts(cx, &y, axis, (0..starts.len()).map(|at| start(at)..start(at + 1)));
    }
    let marks = marks(x)?;
    if x.rank() == 1 && marks.len() > len + 1 {
        bail!(Length, "there are {} marks for an axis of length {len}", marks.len());
    }
    let mut starts = Vec::new();
    for (at, &mark) in marks.iter().cycle().take(if x.rank() == 0 { len } else { marks.len() }).enumerate() {
        cx.interrupt.check()?;
        limits::reserve(&mut starts, mark)?;
        starts.resize(starts.len() + mark, at);
    }
    parts(cx, &y, axis, (0..starts.len()).map(|at| starts[at]..starts.get(at + 1).copied().unwrap_or(len)))
}

/// A part starts wherever the mark rises, and a zero leaves its position out.
pub fn partition(cx: &Context, x: &Value, y: Value, along: Along) -> Result<Value> {
    let (Value::Array(y), 1..) = (&y, y.rank()) else {
        bail!(Rank, "only an array with an axis can be partitioned, not {}", y.describe());
    };
    let axis = along.of(y.layout())?;
    let ranges = match x.as_array().filter(|x| x.rank() == 1).and_then(Array::as_slice::<bool>) {
        Some(flags) if flags.len() == y.shape()[axis] => true_runs(cx, flags)?,
        _ => rises(&marks(x)?, y.shape()[axis])?,
    };
    parts(cx, y, axis, ranges.into_iter())
}

/// The runs start and end wherever a flag differs from the one before.
fn true_runs(cx: &Context, flags: &[bool]) -> Result<Vec<Range<usize>>> {
    let mut changes = limits::allocate(flags.len() + 1)?;
    changes.extend(flags.first());
    changes.extend(flags.array_windows().map(|[before, flag]| before != flag));
    changes.extend(flags.last());
    let edges = Value::from(true_positions(cx, &changes)?).wholes("positions")?;
    limits::collect(edges.as_chunks().0.iter().map(|&[start, end]| start as usize..end as usize))
}

fn rises(marks: &[usize], len: usize) -> Result<Vec<Range<usize>>> {
    if let [mark] = *marks {
        return Ok(Vec::from_iter((mark > 0 && len > 0).then_some(0..len)));
    }
    if marks.len() != len {
        bail!(Length, "there are {} marks for an axis of length {len}", marks.len());
    }
    let (mut ranges, mut start) = (Vec::new(), 0);
    for run in marks.chunk_by(|&before, &mark| (mark <= before) & ((mark > 0) | (before == 0))) {
        if run[0] > 0 {
            limits::reserve(&mut ranges, 1)?;
            ranges.push(start..start + run.len());
        }
        start += run.len();
    }
    Ok(ranges)
}

fn marks(x: &Value) -> Result<Vec<usize>> {
    check_list(x, "the marks")?;
    naturals(x, "the marks")
}

fn parts(cx: &Context, y: &Array, axis: usize, ranges: impl ExactSizeIterator<Item = Range<usize>>) -> Result<Value> {
    let part = |range: Range<usize>| {
        cx.interrupt.check()?;
        Ok(Value::from(y.along(cx, axis, Positions::range(range.start, range.len()), None)?))
    };
    Ok(Value::from(match ranges.len() {
        0 => Array::empty(Layout::vector(0), part(0..0)?)?,
        _ if y.rank() == 1 && !y.layout().has_labels() => y.pieces(cx, ranges)?,
        _ => Array::list(limits::try_collect(ranges.map(part))?)?,
    }))
}
