//! The keys of one axis.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A key or an axis name.
pub type Label = Arc<str>;

/// Whether a label is one that display leaves out or cuts short.
pub fn is_hidden(label: &str) -> bool {
    label.starts_with('_')
}

/// An optional key for each position of an axis, with no key repeated. Clones share their storage.
#[derive(Clone, Debug, Default)]
pub struct Keys(Arc<Table>);

#[derive(Clone, Debug, Default)]
struct Table {
    keys: Vec<Option<Label>>,
    positions: FxHashMap<Label, usize>,
}

impl Keys {
    /// Fails with the first key that is repeated.
    pub fn new(keys: impl IntoIterator<Item = Option<Label>>) -> Result<Self, Label> {
        let mut all = Self::default();
        keys.into_iter().try_for_each(|key| all.push(key))?;
        Ok(all)
    }

    /// Positions that have no keys yet.
    pub fn blank(len: usize) -> Self {
        Self(Arc::new(Table { keys: vec![None; len], positions: FxHashMap::default() }))
    }

    /// Adds a position, in place unless the keys are shared. Fails with the key if it is there already.
    pub fn push(&mut self, key: Option<Label>) -> Result<(), Label> {
        let table = Arc::make_mut(&mut self.0);
        if let Some(key) = &key {
            match table.positions.entry(key.clone()) {
                Entry::Occupied(_) => return Err(key.clone()),
                Entry::Vacant(entry) => entry.insert(table.keys.len()),
            };
        }
        table.keys.push(key);
        Ok(())
    }

    /// The keys at these positions. A position outside the axis, such as fill, has no key.
    pub fn select(&self, positions: impl IntoIterator<Item = usize>) -> Result<Self, Label> {
        Self::new(positions.into_iter().map(|at| self.get(at).cloned()))
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        self.0.positions.get(key).copied()
    }

    /// For each of these positions, the position of `other` that has its key. Positions without keys pair in order.
    pub fn positions_in<'a>(&'a self, other: &'a Self) -> impl ExactSizeIterator<Item = Option<usize>> + 'a {
        let mut unkeyed = (0..other.len()).filter(|&at| other.get(at).is_none());
        self.iter().map(move |key| key.map_or_else(|| unkeyed.next(), |key| other.position(key)))
    }

    pub fn get(&self, position: usize) -> Option<&Label> {
        self.0.keys.get(position)?.as_ref()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Option<&Label>> + ExactSizeIterator {
        self.0.keys.iter().map(Option::as_ref)
    }

    /// The number of positions, keyed or not.
    pub fn len(&self) -> usize {
        self.0.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.keys.is_empty()
    }

    /// The number of positions that have a key.
    pub fn keyed(&self) -> usize {
        self.0.positions.len()
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.keys == other.0.keys
    }
}

impl Eq for Keys {}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.keys.hash(state);
    }
}
