//! Repeating cells and positions by counts: Replicate, Where and Runs, with their inverses.

use burin_array::{
    Array, Axis, Context, FILL, Layout, Mapping, Positions, Value, classify, limits, parallel, true_positions,
};
use burin_eval_core::{Result, bail};

use super::{check_list, keys, naturals, with_an_axis};
use crate::Options;
use crate::axes::Along;

pub fn replicate(cx: &Context, x: &Value, y: Value, options: &Options) -> Result<Value> {
    check_list(x, "the counts")?;
    let y = with_an_axis(y)?;
    let axis = options.axis_or(Along::First).of(y.layout())?;
    let (fill, len) = (options.fill_for(y.kind())?, y.shape()[axis]);
    if let Some(mask) = x.as_array().and_then(Array::as_slice::<bool>).filter(|mask| mask.len() == len) {
        return Ok(y.compress(cx, axis, mask)?.into());
    }
    let counts = x.wholes("the counts")?;
    let positions = match (&counts[..], len) {
        (&[count @ (0..)], 1) => Positions::Stepped { first: 0, step: 0, len: count as usize },
        (&[0], _) => Positions::all(0),
        (&[1], _) => Positions::all(len),
        (&[count @ (2..)], _) if y.layout().keys(axis).is_none() => return repeat_each(cx, &y, axis, count as usize),
        (&[count], _) => repeated(cx, len, |_| count, |at| at)?.into(),
        (_, 1) => repeated(cx, counts.len(), |at| counts[at], |_| 0)?.into(),
        _ if counts.len() != len => {
            bail!(Length, "there must be one count, or one for each cell: there are {} for {len} cells", counts.len())
        }
        _ if let Some(mask) = as_mask(&counts)? => return Ok(y.compress(cx, axis, &mask)?.into()),
        _ => repeated(cx, len, |at| counts[at], |at| at)?.into(),
    };
    Ok(y.along(cx, axis, positions, fill.as_ref())?.into())
}

/// A lane that stands still repeats each cell, with no list of positions.
fn repeat_each(cx: &Context, y: &Array, axis: usize, count: usize) -> Result<Value> {
    let (own, size) = (y.layout().axis(axis), y.layout().strides()[axis]);
    let mut mapping = Mapping::default();
    mapping.push(Positions::all(y.layout().part(0..axis + 1).count()), size);
    mapping.push(Positions::all(count), 0);
    mapping.push(Positions::all(size), 1);
    let layout = y.layout().with_axis(axis, Axis { len: own.len.saturating_mul(count), ..own });
    Ok(y.gather(cx, layout, &mapping, None)?.into())
}

fn as_mask(counts: &[i64]) -> Result<Option<Vec<bool>>> {
    let is_mask = counts.iter().fold(0, |all, count| all | count) & !1 == 0;
    is_mask.then(|| limits::collect(counts.iter().map(|&count| count == 1))).transpose()
}

/// Each of `len` positions, repeated by its count. A negative count gives that many fills.
fn repeated(
    cx: &Context,
    len: usize,
    count: impl Fn(usize) -> i64,
    position: impl Fn(usize) -> usize,
) -> Result<Vec<usize>> {
    /// This many copies are written whatever the count, so that small counts take no branch.
    const AHEAD: usize = 4;
    let mut total = 0_usize;
    for piece in parallel::pieces(cx, len) {
        total = piece?.fold(total, |total, at| total.saturating_add(count(at).unsigned_abs() as usize));
    }
    let (mut positions, mut end) = (parallel::build(cx, total.saturating_add(AHEAD), 1, 1, |_, _| {})?, 0);
    for piece in parallel::pieces(cx, len) {
        for at in piece? {
            let (copies, position) =
                (count(at).unsigned_abs() as usize, if count(at) < 0 { FILL } else { position(at) });
            positions[end..end + AHEAD].fill(position);
            if copies > AHEAD {
                positions[end..end + copies].fill(position);
            }
            end += copies;
        }
    }
    positions.truncate(total);
    Ok(positions)
}

/// One cell for each count: the first of its copies, or fill.
pub fn expand(cx: &Context, x: &Value, y: Value, options: &Options) -> Result<Value> {
    check_list(x, "the counts")?;
    let (mut counts, y) = (x.wholes("the counts")?, with_an_axis(y)?);
    let axis = options.axis_or(Along::First).of(y.layout())?;
    let len = y.shape()[axis];
    if let [count] = counts[..] {
        let copies = count.unsigned_abs() as usize;
        if !len.is_multiple_of(copies) {
            bail!(Domain, "{len} cells can't come from repeating each cell {copies} times");
        }
        counts = limits::collect(std::iter::repeat_n(count, len.checked_div(copies).unwrap_or(1)))?;
    }
    let mut used = 0_usize;
    let positions = limits::collect(counts.iter().map(|&count| {
        let first = if len == 1 { 0 } else { used };
        used = used.saturating_add(count.unsigned_abs() as usize);
        if count > 0 { first } else { FILL }
    }))?;
    if used != len && len != 1 {
        bail!(Length, "the counts must use every cell once: they use {used}, and there are {len}");
    }
    Ok(y.along(cx, axis, positions.into(), options.fill_for(y.kind())?.as_ref())?.into())
}

/// Where: each position, as often as its count says.
pub fn positions_of(cx: &Context, y: &Value) -> Result<Value> {
    let flat = match y.as_array().and_then(Array::as_slice::<bool>) {
        Some(mask) => true_positions(cx, mask)?,
        None => {
            let counts = y.wholes("the counts")?;
            if let Some(&negative) = counts.iter().find(|&&count| count < 0) {
                return Err(Value::int(negative).unsuitable("the counts", "0 or more"));
            }
            match as_mask(&counts)? {
                Some(mask) => true_positions(cx, &mask)?,
                None => {
                    let positions = repeated(cx, counts.len(), |at| counts[at], |at| at)?;
                    Array::vector(positions.into_iter().map(|at| at as i64).collect())
                }
            }
        }
    };
    let layout = y.layout();
    if layout.rank() == 1 && layout.keys(0).is_none() {
        return Ok(flat.into());
    }
    let flat = Value::from(flat).wholes("the positions")?;
    if layout.rank() == 1 {
        return keys::report(layout.keys(0), Layout::vector(flat.len()), flat);
    }
    if flat.is_empty() {
        return keys::no_lists(layout.rank());
    }
    let strides = layout.strides();
    let coordinates = limits::try_collect(flat.iter().map(|&at| {
        cx.interrupt.check()?;
        let along = |axis: usize| keys::report_one(layout.keys(axis), at as usize / strides[axis] % y.shape()[axis]);
        Ok(Value::from(match layout.rank() {
            0 => Array::vector(Vec::<i32>::new()),
            rank => Array::list((0..rank).map(along).collect())?,
        }))
    }))?;
    Ok(Array::list(coordinates)?.into())
}

/// How often each position or coordinate occurs.
pub fn counts_of(y: &Value) -> Result<Value> {
    check_list(y, "the positions")?;
    let is_nested = y.items().any(|item| !item.is_atom());
    let rank = if is_nested { y.item(0).size() } else { 1 };
    limits::check_rank(rank)?;
    let mut coordinates = if is_nested { Vec::new() } else { naturals(y, "the positions")? };
    for item in y.items().filter(|_| is_nested) {
        if item.size() != rank {
            bail!(Length, "the coordinates must have one length, not {rank} and {}", item.size());
        }
        limits::reserve(&mut coordinates, rank)?;
        coordinates.extend(naturals(&item, "the positions")?);
    }
    let len = |axis| coordinates.iter().skip(axis).step_by(rank).max().map_or(0, |most| most + 1);
    let layout = Layout::plain(&(0..rank).map(len).collect::<Vec<_>>());
    let (mut counts, strides) = (limits::collect(std::iter::repeat_n(0_i64, layout.count()))?, layout.strides());
    for at in 0..y.size() {
        counts[coordinates[at * rank..].iter().zip(&strides).map(|(at, stride)| at * stride).sum::<usize>()] += 1;
    }
    Ok(Array::new(layout, counts).into())
}

/// The length of each run of matching cells, the cell that repeats, and any keys.
pub fn runs(cx: &Context, y: Value) -> Result<Value> {
    let (Value::Array(array), 1..) = (&y, y.rank()) else { return Ok(Array::list(vec![Value::count(1), y])?.into()) };
    let ids = classify(cx, array)?.ids;
    let starts = limits::collect((0..ids.len()).map(|at| at == 0 || ids[at] != ids[at - 1]))?;
    let lengths = Array::vector(ids.chunk_by(|a, b| a == b).map(|run| run.len() as i32).collect());
    let first = array.layout().axis(0);
    let unkeyed = array.clone().with_layout(array.layout().with_axis(0, Axis { keys: None, ..first.clone() }));
    let mut items = vec![lengths.into(), unkeyed.compress(cx, 0, &starts)?.into()];
    if first.keys.is_some() {
        items.push(keys::selector(Axis { name: None, ..first })?);
    }
    Ok(Array::list(items)?.into())
}

pub fn decode_runs(cx: &Context, y: &Value) -> Result<Value> {
    if !matches!(y.shape(), [2 | 3]) {
        bail!(Length, "runs are a vector of lengths, cells and perhaps keys, not {}", y.describe());
    }
    let (lengths, cells) = (y.item(0), y.item(1));
    if lengths.rank() == 0 && cells.rank() == 0 && lengths.as_whole() == Some(1) {
        return Ok(cells);
    }
    let decoded = replicate(cx, &lengths, cells, &Options::default())?;
    if y.size() == 2 { Ok(decoded) } else { keys::attach(&y.item(2), decoded, Some(&Value::count(0))) }
}
