//! What the slots hold, and the tables through which compiled code reads and writes their items.

use burin_array::{Array, Data, Kind, Value, limits};
use burin_jit::{Boxed, Slots, Table};

#[derive(Clone, Default)]
pub enum Held {
    #[default]
    Nothing,
    Value(Value),
    /// The atom in a place, and whether it is weak.
    Words([u64; 2]),
    /// The results of an operator so far.
    Results(Vec<Value>),
}

impl Held {
    /// Adds to the results, or starts them.
    #[inline]
    pub fn collect(&mut self, item: Value) -> Option<()> {
        match self {
            Self::Results(items) => limits::reserve(items, 1).map(|()| items.push(item)).ok()?,
            other => *other = Self::Results(vec![item]),
        }
        Some(())
    }
}

/// The array in the slot that a word lends or gives. A word that gives a slot is its number inverted.
#[inline]
pub fn peek(slots: &Slots<Held>, word: u64) -> Option<&Array> {
    match slots.get(word.min(!word) as usize)? {
        Held::Value(value) => value.as_array(),
        _ => None,
    }
}

/// The value in such a slot, which is emptied if it is given.
#[inline(always)]
pub fn fetch(slots: &mut Slots<Held>, word: u64) -> Option<Value> {
    if (word as i64) < 0 {
        return if let Held::Value(value) = slots.take(!word as usize) { Some(value) } else { None };
    }
    if let Held::Value(value) = slots.get(word as usize)? { Some(value.clone()) } else { None }
}

impl Boxed for Held {
    #[inline]
    fn table(&self) -> Option<Table<'_>> {
        let array = match self {
            Self::Words(words) => return Some(Table::read(words)),
            Self::Value(Value::Array(array)) => array,
            _ => return None,
        };
        let table = match array.data() {
            Data::Bool(items) => Table::read(items),
            Data::U8(items) => Table::read(items),
            Data::I16(items) => Table::read(items),
            Data::I32(items) => Table::read(items),
            Data::I64(items) => Table::read(items),
            Data::F32(items) => Table::read(items),
            Data::F64(items) => Table::read(items),
            Data::Char(items) => Table::read(items),
            Data::Complex(_) | Data::Mixed(_) => return None,
        };
        Some(if array.kind() == Kind::Int { table.of_any_width() } else { table }.with_shape(array.shape()))
    }

    #[inline]
    fn table_mut(&mut self) -> Option<Table<'_>> {
        let array = match self {
            Self::Words(words) => return Some(Table::write(words)),
            Self::Value(Value::Array(array)) => array,
            _ => return None,
        };
        let (kind, shape) = (array.kind(), burin_array::Shape::from_slice(array.shape()));
        let table = match array.widest_data_mut().ok()? {
            Data::Bool(items) => Table::write(items.make_mut().ok()?),
            Data::U8(items) => Table::write(items.make_mut().ok()?),
            Data::I16(items) => Table::write(items.make_mut().ok()?),
            Data::I32(items) => Table::write(items.make_mut().ok()?),
            Data::I64(items) => Table::write(items.make_mut().ok()?),
            Data::F32(items) => Table::write(items.make_mut().ok()?),
            Data::F64(items) => Table::write(items.make_mut().ok()?),
            Data::Char(items) => Table::write(items.make_mut().ok()?),
            Data::Complex(_) | Data::Mixed(_) => return None,
        };
        Some(if kind == Kind::Int { table.of_any_width() } else { table }.with_shape(&shape))
    }
}
