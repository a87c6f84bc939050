//! Numbers every item of a value, so that a selection from it can be written back.
//!
//! The whole value is number 1, and the items of each array are numbered together. An atom's shadow is its number. A
//! nested array's shadow is an array, so it is known by its address, which selecting it leaves unchanged.

use burin_array::{Array, Context, Data, FILL, Value, limits};
use burin_eval_core::{Result, bail};
use rustc_hash::FxHashMap;

use crate::track::{self, FOREIGN};
use crate::write::fit;

pub const WHOLE: i64 = 1;

/// The most arrays inside one tracked value. Shared items can make a small value stand for far more.
const MAX_ARRAYS: usize = 1 << 22;

pub struct Positions {
    /// For each array, the number of its first item and its own number, in increasing order of the first.
    arrays: Vec<(i64, i64)>,
    /// The shadow of each array, which keeps its address from being used again, and the array's number.
    by_address: FxHashMap<usize, (Array, i64)>,
    next: i64,
    /// Whether a primitive that can leave items out has selected from the value.
    pub may_have_dropped: bool,
}

impl Positions {
    /// The numbering of a value, and its shadow.
    pub fn of(cx: &Context, value: &Value) -> Result<(Self, Value)> {
        let (arrays, by_address) = Default::default();
        let mut positions = Self { arrays, by_address, next: WHOLE + 1, may_have_dropped: false };
        let shadow = positions.number(cx, value, WHOLE)?;
        Ok((positions, shadow))
    }

    /// How many numbers are in use, counting 0.
    pub fn count(&self) -> usize {
        self.next as usize
    }

    fn number(&mut self, cx: &Context, value: &Value, own: i64) -> Result<Value> {
        let Value::Array(array) = value else { return Ok(Value::int(own)) };
        cx.interrupt.check()?;
        let (first, layout) = (self.next, array.layout().clone());
        self.next += array.len() as i64;
        if self.arrays.len() >= MAX_ARRAYS || self.next > i32::MAX.into() {
            bail!(Limit, "this value has too many items to track");
        }
        self.arrays.push((first, own));
        let shadow = match array.data() {
            _ if array.is_empty() => track::shadow_of(value, 0)?.into_array()?,
            Data::Mixed(items) => {
                let items = items.iter().enumerate().map(|(at, item)| self.number(cx, item, first + at as i64));
                Array::from_items(layout, limits::try_collect(items)?)?
            }
            _ => Array::new(layout, limits::collect(first as i32..self.next as i32)?),
        };
        self.by_address.insert(shadow.address(), (shadow.clone(), own));
        Ok(shadow.into())
    }

    /// The whole value, with `new` in place of the selection that has this shadow.
    pub fn replace(&self, cx: &Context, mut whole: Value, shadow: &Value, new: Value) -> Result<Value> {
        if let ([(first, _)], None, Some(ids)) = (&self.arrays[..], self.id(shadow), shadow.as_array())
            && ids.kind().is_integer()
        {
            let position = |id: i64| if check(id)? { Ok((id - first) as usize) } else { Ok(FILL) };
            let positions = limits::try_collect(shadow.wholes("positions")?.into_iter().map(position))?;
            track::rewrite(&mut whole, fit(ids.layout(), new)?, &|whole, new| match whole {
                Value::Array(array) => array.scatter(&positions, &new),
                _ => Ok(()),
            })?;
            return Ok(whole);
        }
        for (id, item) in self.pair(cx, shadow, new)? {
            self.set(&mut whole, id, item)?;
        }
        Ok(whole)
    }

    /// The number of each selected item, with its part of a value that fits the selection.
    pub fn pair(&self, cx: &Context, shadow: &Value, value: Value) -> Result<Vec<(i64, Value)>> {
        let mut pairs = Vec::new();
        self.pair_into(cx, shadow, value, &mut pairs)?;
        Ok(pairs)
    }

    fn pair_into(&self, cx: &Context, shadow: &Value, value: Value, pairs: &mut Vec<(i64, Value)>) -> Result<()> {
        if let Some(id) = self.id(shadow) {
            pairs.extend(check(id)?.then_some((id, value)));
            return Ok(());
        }
        cx.interrupt.check()?;
        let value = fit(shadow.layout(), value)?;
        let mut items = shadow.items().enumerate().filter(|(_, item)| item.size() == 0 || !is_padding(item));
        items.try_for_each(|(at, item)| {
            self.pair_into(cx, &item, track::item(&value, at % value.size(), &cx.numerics), pairs)
        })
    }

    /// The number of the one item that a shadow stands for, unless it is an array that selecting made.
    fn id(&self, shadow: &Value) -> Option<i64> {
        match shadow {
            Value::Array(array) => self.by_address.get(&array.address()).map(|known| known.1),
            atom => atom.as_whole(),
        }
    }

    pub fn read(&self, cx: &Context, whole: &Value, id: i64) -> Value {
        let descend =
            |value: Value, &at: &usize| if at < value.size() { track::item(&value, at, &cx.numerics) } else { value };
        self.route(id).iter().fold(whole.clone(), descend)
    }

    pub fn set(&self, whole: &mut Value, id: i64, item: Value) -> Result<()> {
        if id == WHOLE {
            *whole = item;
            return Ok(());
        }
        let route = self.route(id);
        track::rewrite(whole, item, &|whole, item| set(whole, &route, item))
    }

    /// The row-major position at each level on the way to an item.
    fn route(&self, mut id: i64) -> Vec<usize> {
        let mut route = Vec::new();
        while id != WHOLE {
            let (first, array) = self.arrays[self.arrays.partition_point(|it| it.0 <= id) - 1];
            route.push((id - first) as usize);
            id = array;
        }
        route.reverse();
        route
    }
}

/// A route leads nowhere if an earlier write replaced an array on it, and then the write is dropped.
fn set(target: &mut Value, route: &[usize], item: Value) -> Result<()> {
    match (target, route) {
        (Value::Array(array), &[at]) if at < array.len() => array.set(at, item),
        (Value::Array(array), &[at, ref rest @ ..]) if at < array.len() => {
            array.update(at, |inner| set(inner, rest, item))
        }
        _ => Ok(()),
    }
}

/// Whether a number names an item, and not padding.
fn check(id: i64) -> Result<bool> {
    if id == FOREIGN {
        bail!(Domain, "the selection holds an item that didn't come from the array, so it can't be written back");
    }
    Ok(id > 0)
}

fn is_padding(shadow: &Value) -> bool {
    if shadow.is_atom() {
        shadow.as_whole() == Some(0)
    } else {
        shadow.size() > 0 && shadow.items().all(|it| is_padding(&it))
    }
}
