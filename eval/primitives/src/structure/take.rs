//! Take and Drop.

use burin_array::{Context, Layout, Positions, Value, limits};
use burin_eval_core::{Result, bail};

use super::check_list;
use crate::{Options, axes};

pub fn take(cx: &Context, x: &Value, y: Value, options: &Options) -> Result<Value> {
    cut(cx, x, y, options, |count, len| match count.unsigned_abs() as usize {
        wanted if wanted <= len => Positions::range(if count < 0 { len - wanted } else { 0 }, wanted),
        wanted => Positions::Padded { before: if count < 0 { wanted - len } else { 0 }, count: len, len: wanted },
    })
}

pub fn drop(cx: &Context, x: &Value, y: Value, options: &Options) -> Result<Value> {
    cut(cx, x, y, options, |count, len| {
        let dropped = len.min(count.unsigned_abs() as usize);
        Positions::range(if count < 0 { 0 } else { dropped }, len - dropped)
    })
}

/// `kept` gives the positions for a count and the length of its axis.
fn cut(
    cx: &Context,
    x: &Value,
    y: Value,
    options: &Options,
    kept: fn(i64, usize) -> Positions<'static>,
) -> Result<Value> {
    let fill = options.fill_for(y.kind())?;
    if let (Some(count), Value::Array(y), None) = (x.as_whole(), &y, &options.axes)
        && let Some(&len) = y.shape().first()
    {
        return Ok(y.along(cx, 0, kept(count, len), fill.as_ref())?.into());
    }
    check_list(x, "the counts")?;
    let counts = x.wholes("the counts")?;
    let chosen = match &options.axes {
        Some(spec) => axes(y.layout(), spec)?,
        None if (1..counts.len()).contains(&y.rank()) => {
            bail!(Rank, "there are {} counts, but the shape {} has fewer axes", counts.len(), y.layout())
        }
        None => limits::check_rank(counts.len()).map(|()| (0..counts.len()).collect())?,
    };
    if chosen.len() != counts.len() {
        bail!(Length, "each axis needs one count: there are {} axes and {} counts", chosen.len(), counts.len());
    }
    if counts.is_empty() {
        return Ok(y);
    }
    let mut y = y.into_array()?;
    if y.rank() == 0 {
        y = y.with_layout(Layout::plain(&vec![1; counts.len()]));
    }
    let positions = chosen.into_iter().zip(counts).map(|(axis, count)| (axis, kept(count, y.shape()[axis])));
    Ok(y.along_each(cx, positions, fill.as_ref())?.into())
}
