//! Indexing: `I⌷Y`, `Y.[I J]` and Pick.
//!
//! Selectors are read (`selector`), given their axes and combined into one mapping (`plan`). A read gathers by that
//! mapping, and a write asks for its positions.

mod pick;
mod plan;
mod selector;

use burin_array::{Array, Context, Layout, Value, assemble, limits};
use burin_eval_core::{Result, bail, error};

pub(crate) use pick::{first, pick};
use plan::Plan;
use selector::Selector;

use crate::structure::check_list;
use crate::structure::keys::is_key;
use crate::{Carried, Options};

/// The places that some selectors reach.
pub struct Selection {
    pub layout: Layout,
    /// Row-major positions, or [`burin_array::FILL`].
    pub positions: Vec<usize>,
    /// Whether the selection is one item itself, and not an array of items.
    pub is_item: bool,
}

/// What `I⌷` selects, or `.[I]` if `paired`. It is INDEX if the selectors [`enter_items`].
pub fn locate(cx: &Context, of: &Layout, selectors: &Value, paired: bool) -> Result<Selection> {
    let items = items(selectors)?;
    let Plan { layout, mapping, is_item } = Plan::new(cx, of, read(&items)?, None, paired)?;
    limits::check_layout(&layout)?;
    Ok(Selection { layout, positions: mapping.into_offsets()?, is_item })
}

/// What one level of a path selects.
pub fn locate_level(_: &Context, of: &Layout, level: &Value) -> Result<Selection> {
    let (axes, cell) = pick::level(of, level)?;
    let layout = of.part(axes..of.rank());
    let (size, is_item) = (layout.count(), pick::is_item(of, axes, level));
    let positions = limits::collect((0..size).map(|at| cell.saturating_mul(size).saturating_add(at)))?;
    Ok(Selection { layout, positions, is_item })
}

/// Whether the selectors hold paths that go on into nested items, where a layout can't follow them.
pub fn enter_items(of: &Layout, selectors: &Value) -> bool {
    items(selectors).is_ok_and(|items| read(&items).is_ok_and(|selectors| paths(of, &selectors).is_some()))
}

/// `Y.[I J]`.
pub fn paired(cx: &Context, y: &Value, selectors: &Value) -> Result<Value> {
    let selected = select(cx, y, selectors, true, &Options::default())?;
    Ok(match Carried::by(Some(selectors), y) {
        Some(renderer) => renderer.pass_to(selected, burin_glyphs::bpl::Primitive::Squad),
        None => selected,
    })
}

/// `I⌷Y`.
pub(crate) fn cross(cx: &Context, selectors: &Value, y: &Value, options: &Options) -> Result<Value> {
    select(cx, y, selectors, false, options)
}

fn select(cx: &Context, y: &Value, selectors: &Value, paired: bool, options: &Options) -> Result<Value> {
    if let (Value::Array(array), None, None) = (y, &options.axes, &options.fill)
        && let Some(at) = one_cell(array.shape(), selectors)
    {
        if selectors.size() == array.rank() {
            return Ok(array.atom(at, &cx.numerics));
        }
        let cell = array.layout().part(selectors.size()..array.rank());
        let size = cell.count();
        return Ok(array.slice(cell, at * size..(at + 1) * size)?.into());
    }
    Ok(select_items(cx, y, &items(selectors)?, paired, options)?.0)
}

/// The commonest selectors are one position on each of some leading axes, and need no plan.
#[inline]
fn one_cell(shape: &[usize], selectors: &Value) -> Option<usize> {
    let leading = shape.get(..selectors.size()).filter(|leading| !leading.is_empty() && selectors.rank() <= 1)?;
    let position = |axis, len| selectors.item(axis).as_whole().and_then(|at| selector::inside(at, len));
    leading
        .iter()
        .enumerate()
        .try_fold(0_usize, |at, (axis, &len)| at.checked_mul(len)?.checked_add(position(axis, len)?))
}

/// The selection, and whether it is one item.
fn select_items(cx: &Context, y: &Value, items: &[Value], paired: bool, options: &Options) -> Result<(Value, bool)> {
    let selectors = read(items)?;
    if let (Some(at), None) = (paths(y.layout(), &selectors), &options.axes) {
        return Ok((follow(cx, y, items, at, paired, options)?, false));
    }
    let fill = options.fill_for(y.kind())?;
    let Plan { layout, mapping, is_item } = Plan::new(cx, y.layout(), selectors, options.axes.as_ref(), paired)?;
    if y.is_atom() && layout.rank() == 0 {
        return Ok((y.clone(), true));
    }
    let selected = y.to_array()?.gather(cx, layout, &mapping, fill.as_ref())?;
    Ok((if is_item { selected.atom(0, &cx.numerics) } else { selected.into() }, is_item))
}

fn items(selectors: &Value) -> Result<Vec<Value>> {
    check_list(selectors, "the selectors")?;
    if is_key(selectors) {
        return Ok(vec![selectors.clone()]);
    }
    if selectors.size() > 2 * limits::MAX_RANK {
        let error = error!(Index, "there are {} selectors, one for each item", selectors.size());
        return Err(error.with_hint(selector::ONE_AXIS));
    }
    Ok(selectors.items().collect())
}

fn read(items: &[Value]) -> Result<Vec<Selector<'_>>> {
    items.iter().map(Selector::read).collect()
}

/// The place of an array of paths into nested items. Only new axes may come before it.
fn paths(of: &Layout, selectors: &[Selector]) -> Option<usize> {
    let at = selectors.iter().position(|selector| !matches!(selector, Selector::NewAxis))?;
    match selectors[at] {
        Selector::Paths(_) if of.rank() > 0 => Some(at),
        Selector::Coordinates(_, width) if (1..width).contains(&of.rank()) => Some(at),
        _ => None,
    }
}

/// Follows each of the paths in `items[at]`, and applies the later selectors to what it reaches.
fn follow(cx: &Context, y: &Value, items: &[Value], at: usize, paired: bool, options: &Options) -> Result<Value> {
    let (paths, later) = (&items[at], &items[at + 1..]);
    let frame = Layout::plain(&vec![1; at]).then(&selector::own_layout(paths.layout()));
    let reached = limits::try_collect(paths.items().map(|path| {
        cx.interrupt.check()?;
        let (value, is_item) = pick::follow(&path, y.clone(), options)?;
        if later.is_empty() { Ok((value, is_item)) } else { select_items(cx, &value, later, paired, options) }
    }))?;
    let shape = |(value, is_item): &(Value, bool)| (!is_item).then(|| Layout::plain(value.shape()));
    let Some(first) = reached.first().map(shape) else { return Ok(Array::empty(frame, y.prototype()?)?.into()) };
    if reached.iter().any(|other| shape(other) != first) {
        bail!(Length, "the paths must all end at items, or all at cells of one shape");
    }
    let values = reached.into_iter().map(|(value, _)| value).collect();
    Ok(if first.is_none() { Array::from_items(frame, values)? } else { assemble(&frame, values, None)? }.into())
}
