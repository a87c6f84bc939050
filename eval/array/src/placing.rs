//! Placing items side by side: whether they share a kind, and what a mixed array must remember about them.

use burin_eval_core::Result;
use burin_layout::{Class, Kind, Type};

use crate::{Complex, Data, Item, Value, limits, round_to, with_buffer};

/// Facts about a mixed array's items, kept so that reading them takes constant time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub functions: u32,
    pub deep_functions: bool,
    pub nesting: u16,
}

impl Summary {
    pub const FLAT: Self = Self { functions: 0, deep_functions: false, nesting: 1 };

    pub fn of(items: &[Value]) -> Result<Self> {
        items.iter().try_fold(Self::FLAT, Self::with)
    }

    pub fn with(mut self, item: &Value) -> Result<Self> {
        debug_assert!(!matches!(item, Value::Tracked(_)));
        let nesting = item.nesting() + 1;
        limits::check_depth(nesting)?;
        self.nesting = self.nesting.max(nesting as u16);
        let is_function = matches!(item, Value::Function(_));
        self.functions = self.functions.saturating_add(is_function.into());
        self.deep_functions |= is_function || item.as_array().is_some_and(|array| array.may_hold_functions());
        Ok(self)
    }
}

/// The class of an item that a uniform array could hold.
#[inline]
pub(crate) fn class(item: &Value) -> Option<Class> {
    if item.is_atom() { item.kind().class() } else { None }
}

/// The kind and the storage of items that are all of one class.
pub(crate) fn uniform(items: &[Value]) -> Result<Option<(Kind, Data)>> {
    let Some(shared) = class(&items[0]) else { return Ok(None) };
    let mut of = items[0].type_of();
    let (mut least, mut most) = (0, 0);
    for item in items {
        if class(item) != Some(shared) {
            return Ok(None);
        }
        if item.type_of() != of {
            of = of.promote(item.type_of());
        }
        if let Value::Int(value, _) = *item {
            (least, most) = (least.min(value), most.max(value));
        }
    }
    let kind = if of.kind.holds(least) && of.kind.holds(most) { of.kind } else { Kind::Int };
    let mut data = Data::empty(kind, least, most);
    with_buffer!(&mut data, buffer => *buffer = limits::collect(items.iter().map(|item| store(item, kind)))?.into());
    Ok(Some((kind, data)))
}

/// An item in the storage of `kind`, rounded where that storage is wider than the kind.
#[inline]
pub(crate) fn store<T: Item>(item: &Value, kind: Kind) -> T {
    if !matches!(kind, Kind::F16 | Kind::C32) {
        return T::from_value(item);
    }
    let Complex { re, im } = item.as_complex().unwrap_or_default();
    T::from_value(&Value::Complex(Complex::new(round_to(kind, re), round_to(kind, im)).into(), Type::strong(kind)))
}
