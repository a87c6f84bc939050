//! Telling values apart quickly, and keeping out those that are too large to be a step towards the result.

use std::hash::{DefaultHasher, Hash, Hasher};

use burin_array::Value;

/// Numbers that agree but for this many last bits have one fingerprint, so that rounding doesn't hide a match.
const LOOSE_BITS: u32 = 20;

/// A function whose time grows with a number is tried only if the example has no number larger than this.
const SMALL: f64 = 1e4;

/// What one pass over a value finds.
#[derive(Default)]
pub struct Summary {
    hasher: DefaultHasher,
    /// Its atoms, and the arrays that hold them.
    parts: usize,
    /// The largest magnitude, which is infinite if any atom is neither a character nor a finite real number.
    magnitude: f64,
}

/// How large a value on the way to the result may be.
#[derive(Clone, Copy)]
pub struct Bounds {
    parts: usize,
    magnitude: f64,
    pub are_small: bool,
}

impl Summary {
    /// None if the value has more than so many parts inside it.
    pub fn of(value: &Value, most: usize) -> Option<Self> {
        let mut summary = Self::default();
        summary.add(value, most).map(|()| summary)
    }

    fn add(&mut self, value: &Value, most: usize) -> Option<()> {
        match value {
            Value::Array(array) => {
                self.parts = Some(self.parts + array.len()).filter(|&parts| parts <= most)?;
                (array.shape(), array.layout().has_labels()).hash(&mut self.hasher);
                return array.items().try_for_each(|item| self.add(&item, most));
            }
            Value::Char(character) => character.hash(&mut self.hasher),
            _ => {
                let number = value.as_real().filter(|it| it.is_finite()).unwrap_or(f64::INFINITY);
                self.magnitude = self.magnitude.max(number.abs());
                // Adding zero takes the sign from a negative zero.
                self.hasher.write_u64(((number + 0.0).to_bits() + (1 << (LOOSE_BITS - 1))) >> LOOSE_BITS);
            }
        }
        Some(())
    }
}

impl Bounds {
    pub fn around<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        let summaries = values.filter_map(|value| Summary::of(value, usize::MAX));
        let (parts, largest) = summaries.fold((0, 0f64), |most, it| (most.0.max(it.parts), most.1.max(it.magnitude)));
        Self { parts: 32 + 4 * parts, magnitude: 100.0 * largest.max(100.0), are_small: largest <= SMALL }
    }

    /// The fingerprint of a value that is within bounds.
    pub fn admit(self, value: &Value) -> Option<u64> {
        Summary::of(value, self.parts).filter(|it| it.magnitude <= self.magnitude).map(|it| it.hasher.finish())
    }

    /// The fingerprints of a value and, if its items are all alike, of the one item that could stand for them.
    pub fn either_way(self, value: &Value) -> impl Iterator<Item = u64> + use<> {
        let mut items = value.items().map(|item| self.admit(&item));
        let only = items.next().flatten().filter(|&first| !value.is_atom() && items.all(|it| it == Some(first)));
        self.admit(value).into_iter().chain(only)
    }
}
