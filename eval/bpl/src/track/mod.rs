//! Tracked values, which remember where each of their items came from.
//!
//! A tracked value pairs a value with a *shadow* of the same structure, whose atoms are numbers that name items.
//! Whatever only moves items about is done to both, so the shadow of a result says where its items came from. Under and
//! selective assignment read those numbers as [`positions`], and `∂` reads them as entries on its tape.
//!
//! Each tracker has a level. A value tracked by several is wrapped once for each, with the newest outermost.

pub mod positions;
pub mod primitives;

use std::rc::Rc;

use burin_array::{Array, Cells, Context, Data, Layout, Numerics, Tracked, Type, Value, limits};
use burin_eval_core::Result;

use self::positions::Positions;
use crate::calculus::tape::Tape;

/// The number in a shadow for an item that came from elsewhere. Padding has 0, as the fill of any integer array does.
const FOREIGN: i64 = -1;

/// The trackers that are running, oldest first, each with its level.
#[derive(Default)]
pub struct Levels {
    running: Vec<(usize, Tracker)>,
    started: usize,
}

pub enum Tracker {
    Positions(Positions),
    Slopes(Tape),
}

impl Levels {
    #[inline]
    pub fn len(&self) -> usize {
        self.running.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.running.truncate(len);
    }

    pub fn trackers(&self) -> impl Iterator<Item = &Tracker> {
        self.running.iter().map(|it| &it.1)
    }

    pub fn get(&self, level: usize) -> Option<&Tracker> {
        self.running.iter().rfind(|it| it.0 == level).map(|it| &it.1)
    }

    pub fn get_mut(&mut self, level: usize) -> Option<&mut Tracker> {
        self.running.iter_mut().rfind(|it| it.0 == level).map(|it| &mut it.1)
    }

    /// Starts a tracker, and gives the value that it tracks.
    pub fn start(&mut self, tracker: Tracker, value: Value, shadow: Value) -> Value {
        self.started += 1;
        self.running.push((self.started, tracker));
        wrap(self.started, value, shadow)
    }

    /// Stops the newest tracker, and takes a result apart into its value and its shadow, if it has one.
    pub fn stop(&mut self, result: Value) -> Option<(Tracker, Value, Option<Value>)> {
        let result = self.live(result);
        let (level, tracker) = self.running.pop()?;
        let (value, shadow) = split(result, level);
        Some((tracker, value, shadow))
    }

    pub fn start_positions(&mut self, cx: &Context, value: Value) -> Result<Value> {
        let (positions, shadow) = Positions::of(cx, value.plain())?;
        Ok(self.start(Tracker::Positions(positions), value, shadow))
    }

    pub fn stop_positions(&mut self, result: Value) -> Option<(Positions, Value, Option<Value>)> {
        let (Tracker::Positions(positions), value, shadow) = self.stop(result)? else { return None };
        Some((positions, value, shadow))
    }

    /// A value that only tapes follow, for a function that computes and so can't be written through.
    pub fn without_positions(&self, value: Value) -> Value {
        let Some(level) = level_of(&value) else { return value };
        match (self.get(level), split(value, level)) {
            (Some(Tracker::Slopes(_)), (inner, Some(shadow))) => wrap(level, self.without_positions(inner), shadow),
            (_, (inner, _)) => self.without_positions(inner),
        }
    }

    /// A value without the shadows of trackers that have stopped.
    #[inline]
    pub fn live(&self, mut value: Value) -> Value {
        while let Some(level) = level_of(&value).filter(|&level| self.get(level).is_none()) {
            value = split(value, level).0;
        }
        value
    }
}

#[inline]
pub fn is_tracked(value: &Value) -> bool {
    matches!(value, Value::Tracked(_))
}

#[inline]
fn level_of(value: &Value) -> Option<usize> {
    if let Value::Tracked(tracked) = value { Some(tracked.level) } else { None }
}

/// The newest level at which any of some values is tracked.
#[inline]
pub fn newest<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<usize> {
    values.into_iter().filter_map(level_of).max()
}

/// A function is never tracked, so that it can always be called.
pub fn wrap(level: usize, value: Value, shadow: Value) -> Value {
    if matches!(value, Value::Function(_)) { value } else { Value::Tracked(Rc::new(Tracked { level, value, shadow })) }
}

/// The value under a level, and its shadow there if it has one.
pub fn split(value: Value, level: usize) -> (Value, Option<Value>) {
    match value {
        Value::Tracked(tracked) if tracked.level == level => match Rc::try_unwrap(tracked) {
            Ok(Tracked { value, shadow, .. }) => (value, Some(shadow)),
            Err(shared) => (shared.value.clone(), Some(shared.shadow.clone())),
        },
        other => (other, None),
    }
}

/// As [`split`], with a shadow of foreign items for a value that has none.
fn split_whole(value: Value, level: usize) -> Result<(Value, Value)> {
    let (value, shadow) = split(value, level);
    let shadow = shadow.map_or_else(|| shadow_of(value.plain(), FOREIGN), Ok)?;
    Ok((value, shadow))
}

/// A shadow with the same number for every atom.
pub fn shadow_of(value: &Value, id: i64) -> Result<Value> {
    let Value::Array(array) = value else { return Ok(Value::int(id)) };
    let layout = array.layout().clone();
    Ok(Value::Array(match array.data() {
        Data::Mixed(items) if items.is_empty() => Array::empty(layout, shadow_of(&array.prototype()?, id)?)?,
        Data::Mixed(items) => {
            Array::from_items(layout, limits::try_collect(items.iter().map(|it| shadow_of(it, id)))?)?
        }
        _ => Array::filled(layout, Value::int(id))?,
    }))
}

type Move<'a> = &'a dyn Fn(Vec<Value>) -> Result<Value>;

/// Does something that only moves items about, to some values and to their shadows.
#[inline]
pub fn rearrange(values: Vec<Value>, action: Move) -> Result<Value> {
    rearrange_apart(values, action, action)
}

/// As [`rearrange`], for an action that can't treat shadows quite as it does values.
pub fn rearrange_apart(values: Vec<Value>, on_values: Move, on_shadows: Move) -> Result<Value> {
    let Some(level) = newest(&values) else { return on_values(values) };
    let (values, shadows) = values.into_iter().map(|value| split_whole(value, level)).collect::<Result<_>>()?;
    Ok(wrap(level, rearrange_apart(values, on_values, on_shadows)?, on_shadows(shadows)?))
}

#[inline]
pub fn rearrange_one(value: Value, action: &dyn Fn(Value) -> Result<Value>) -> Result<Value> {
    let Some(level) = level_of(&value) else { return action(value) };
    let (value, shadow) = split_whole(value, level)?;
    Ok(wrap(level, rearrange_one(value, action)?, action(shadow)?))
}

/// Moves the items of `value` into `target`, in place, and does the same with their shadows.
#[inline]
pub fn rewrite(target: &mut Value, value: Value, action: &dyn Fn(&mut Value, Value) -> Result<()>) -> Result<()> {
    let Some(level) = newest([&*target, &value]) else { return action(target, value) };
    let (value, source) = split_whole(value, level)?;
    let foreign = (level_of(target) != Some(level)).then(|| shadow_of(target.plain(), FOREIGN)).transpose()?;
    let (mut inner, own) = split(std::mem::replace(target, Value::Bool(false)), level);
    let mut shadow = own.or(foreign).unwrap_or(Value::int(FOREIGN));
    let outcome = rewrite(&mut inner, value, action).and_then(|()| action(&mut shadow, source));
    *target = wrap(level, inner, shadow);
    outcome
}

/// The item at a row-major position, as a program receives it.
#[inline(always)]
pub fn item(value: &Value, at: usize, numerics: &Numerics) -> Value {
    match value.as_array().map(|array| (array.data(), Type::strong(array.kind()))) {
        Some((Data::F64(items), of)) => Value::Float(items[at], of),
        Some((Data::I64(items), of)) => Value::Int(items[at], of),
        _ => any_item(value, at, numerics),
    }
}

fn any_item(value: &Value, at: usize, numerics: &Numerics) -> Value {
    match value {
        Value::Array(array) => array.atom(at, numerics),
        Value::Tracked(tracked) => wrap(tracked.level, item(&tracked.value, at, numerics), tracked.shadow.item(at)),
        atom => atom.clone(),
    }
}

/// As [`item`], with the prototype at [`burin_array::FILL`].
#[inline]
pub fn item_or_fill(value: &Value, at: usize, numerics: &Numerics) -> Result<Value> {
    if at == burin_array::FILL { value.plain().prototype() } else { Ok(item(value, at, numerics)) }
}

/// An item of a vector, or a major cell of any other array.
pub fn major(value: &Value, at: usize, numerics: &Numerics) -> Result<Value> {
    match value.rank() {
        0 | 1 => Ok(item(value, at, numerics)),
        rank => rearrange_one(value.clone(), &|value| Cells::new(value, rank - 1).get(at)),
    }
}

/// The items at some row-major positions.
pub fn select(value: Value, layout: &Layout, positions: &[usize]) -> Result<Value> {
    rearrange_one(value, &|value| Ok(value.into_array()?.select(layout.clone(), positions)?.into()))
}

/// The same items under another layout.
pub fn reshape(value: Value, layout: &Layout) -> Result<Value> {
    rearrange_one(value, &|value| Ok(value.into_array()?.with_layout(layout.clone()).into()))
}

pub fn permute(cx: &Context, value: Value, order: &[usize]) -> Result<Value> {
    if order.is_sorted() { Ok(value) } else { rearrange_one(value, &|it| burin_primitives::permute(cx, &it, order)) }
}

/// An array of these items.
pub fn place(layout: &Layout, items: Vec<Value>) -> Result<Value> {
    rearrange(items, &|items| Ok(Array::from_items(layout.clone(), items)?.into()))
}

/// An array of these cells. For an empty frame pass one, as a sample.
pub fn assemble(frame: &Layout, cells: Vec<Value>) -> Result<Value> {
    rearrange(cells, &|cells| Ok(burin_array::assemble(frame, cells, None)?.into()))
}
