//! Attaching, removing and reporting the keys of positions.

use burin_array::{Array, Axis, Item, Keys, Kind, Label, Layout, Value, limits, repeated_key};
use burin_eval_core::{Result, bail};

use crate::axes;

/// A string, or one character as a string.
#[inline]
pub fn as_key(value: &Value) -> Option<Label> {
    match value {
        Value::Char(character) => Some(character.to_string().into()),
        _ => value.as_text().map(Label::from),
    }
}

pub fn is_key(value: &Value) -> bool {
    matches!(value, Value::Char(_)) || value.is_text()
}

pub fn unkey(y: Value, chosen: Option<&Value>) -> Result<Value> {
    let chosen = chosen.map(|chosen| axes(y.layout(), chosen)).transpose()?;
    let Value::Array(array) = y else { return Ok(y) };
    let stays = |at| chosen.as_ref().is_some_and(|chosen| !chosen.contains(&at));
    let strip = |(at, axis): (_, Axis)| Axis { keys: axis.keys.filter(|_| stays(at)), ..axis };
    let layout = array.layout().axes().enumerate().map(strip).collect();
    Ok(array.with_layout(layout).into())
}

/// `x` is one key for all of `y`, the keys of one axis, or a list of keys for each axis.
pub fn attach(x: &Value, y: Value, chosen: Option<&Value>) -> Result<Value> {
    let names = x.layout().keys(0).filter(|names| !names.is_empty());
    if let (None, None, Some(key)) = (chosen, names, only_key(x)) {
        return Ok(Array::record([(key, y)])?.into());
    }
    if x.rank() == 0 && !is_key(x) && !is_key(&x.item(0)) {
        return Err(x.unsuitable("the keys", "a string or a vector"));
    }
    let is_list = |item: Value| !item.is_atom() && !item.is_text();
    let lists = if names.is_some() || x.items().any(is_list) { x.items().collect() } else { vec![x.clone()] };
    let chosen = match chosen {
        Some(chosen) => axes(y.layout(), chosen)?,
        None if lists.len() > y.rank() => bail!(Rank, "there are keys for more axes than {} has", y.describe()),
        None => (0..lists.len()).collect(),
    };
    if chosen.len() != lists.len() {
        bail!(Length, "there are keys for {} axes, but {} are chosen", lists.len(), chosen.len());
    }
    let mut all: Vec<_> = y.layout().axes().collect();
    for (at, (list, axis)) in lists.iter().zip(chosen).enumerate() {
        all[axis].keys = Some(read_keys(list, all[axis].len)?);
        all[axis].name = names.and_then(|names| names.get(at).cloned()).or(all[axis].name.take());
    }
    Ok(y.into_array()?.with_layout(distinctly_named(all)?).into())
}

/// The key, if there is just one, alone or in a list or a list of lists.
fn only_key(x: &Value) -> Option<Label> {
    let only = |list: &Value| (list.size() == 1).then(|| list.item(0));
    std::iter::successors(Some(x.clone()), only).take(3).find_map(|item| as_key(&item))
}

/// A position's own number leaves it without a key.
fn read_keys(list: &Value, len: usize) -> Result<Keys> {
    let items = match list.rank() {
        _ if is_key(list) => vec![list.clone()],
        0 if is_key(&list.item(0)) => vec![list.item(0)],
        1 => limits::collect(list.items())?,
        _ => return Err(list.unsuitable("the keys of an axis", "a string or a vector")),
    };
    let keys = limits::try_collect(items.iter().enumerate().map(|(at, item)| match as_key(item) {
        None if item.as_whole() != Some(at as i64) => {
            Err(item.unsuitable(&format!("the key of position {at}"), &format!("a string, or {at} for none")))
        }
        key => Ok(key),
    }))?;
    if keys.len() != len {
        bail!(Length, "there are {} keys for an axis of length {len}", keys.len());
    }
    Keys::new(keys).map_err(repeated_key)
}

/// The layout of axes whose names a program chose, so that a repeat is its mistake.
pub fn distinctly_named(axes: Vec<Axis>) -> Result<Layout> {
    limits::check_rank(axes.len())?;
    if let Err(name) = Keys::new(axes.iter().map(|axis| axis.name.clone())) {
        bail!(Domain, "the result would have two axes named \"{name}\"");
    }
    Ok(axes.into_iter().collect())
}

/// For each chosen axis, the selector that takes all of it.
pub fn selectors(layout: &Layout, chosen: &Value) -> Result<Value> {
    let mut selectors = axes(layout, chosen)?.into_iter().map(|axis| selector(layout.axis(axis)));
    Ok(match selectors.len() {
        0 => no_lists(0)?,
        1 if let Some(only) = selectors.next() => only?,
        _ => Array::list(selectors.collect::<Result<_>>()?)?.into(),
    })
}

pub fn selector(Axis { len, name, keys }: Axis) -> Result<Value> {
    report(keys.as_ref(), Axis { len, name, keys: None }.into(), limits::collect((0..len).map(|at| at as i64))?)
}

/// A vector of positions on the first axis, as keys where they have them.
pub fn report_positions(layout: &Layout, positions: &[usize]) -> Result<Value> {
    report(layout.keys(0), Layout::vector(positions.len()), limits::collect(positions.iter().map(|&at| at as i64))?)
}

/// An array of positions, as keys where they have them.
pub fn report<T: Item + Copy + Into<i64>>(keys: Option<&Keys>, layout: Layout, positions: Vec<T>) -> Result<Value> {
    if keys.is_none() || positions.is_empty() {
        return Ok(Array::new(layout, positions).into());
    }
    let items = limits::collect(positions.into_iter().map(|at| report_one(keys, at.into() as usize)))?;
    Ok(Array::from_items(layout, items)?.into())
}

pub fn report_one(keys: Option<&Keys>, at: usize) -> Value {
    keys.and_then(|keys| keys.get(at)).map_or_else(|| Value::count(at), |key| Value::from(&**key))
}

/// An empty vector whose items would be vectors of `width` positions.
pub fn no_lists(width: usize) -> Result<Value> {
    let sample = Array::filled(Layout::vector(width), Value::zero(Kind::Int))?;
    Ok(Array::empty(Layout::vector(0), sample.into())?.into())
}
