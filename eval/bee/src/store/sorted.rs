//! Sets and maps. A key is held by value, so changing a text never moves an entry.

use std::collections::BTreeMap;

use burin_analysis_bee::types::Type;

use super::{Object, Packing, Store, unset};
use crate::code::{Kind, Word};
use crate::fault::Result;

/// A set is a map whose values mean nothing.
#[derive(Clone)]
pub struct Sorted {
    pub keying: Keying,
    pub holds_handles: bool,
    pub entries: BTreeMap<Key, Word>,
}

#[derive(Clone, Copy)]
pub enum Keying {
    Scalar(Kind),
    Text,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// See [`Kind::rank`].
    Rank(Word),
    Text(Box<str>),
}

impl Keying {
    pub fn of(key: &Type) -> Self {
        if *key == Type::Text { Self::Text } else { Self::Scalar(Kind::of(key)) }
    }
}

impl Key {
    /// An entry's share of a tree whose nodes are partly full.
    fn bytes(&self) -> usize {
        2 * size_of::<(Self, Word)>() + if let Self::Text(text) = self { text.len() } else { 0 }
    }
}

impl Sorted {
    /// An empty set or map of this type.
    pub fn new(ty: &Type) -> Self {
        let holds_handles = matches!(ty, Type::Map(_, value) if !value.is_scalar());
        Self { keying: ty.item().map_or(Keying::Text, Keying::of), holds_handles, entries: BTreeMap::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.keys().map(Key::bytes).sum::<usize>()
    }

    /// The word of a key that is a scalar.
    pub fn scalar(&self, rank: Word) -> Word {
        match self.keying {
            Keying::Scalar(kind) => kind.ranked(rank),
            Keying::Text => rank,
        }
    }
}

impl Store {
    pub fn sorted(&self, handle: Word) -> Result<&Sorted> {
        match self.get(handle)? {
            Object::Sorted(sorted) => Ok(sorted),
            _ => Err(unset()),
        }
    }

    fn sorted_mut(&mut self, handle: Word) -> Result<&mut Sorted> {
        match self.slots.get_mut(handle as usize) {
            Object::Sorted(sorted) => Ok(sorted),
            _ => Err(unset()),
        }
    }

    pub fn key(&self, keying: Keying, word: Word) -> Result<Key> {
        match keying {
            Keying::Scalar(kind) => Ok(Key::Rank(kind.rank(word))),
            Keying::Text => Ok(Key::Text(self.text(word)?.into())),
        }
    }

    pub fn find(&self, handle: Word, key: Word) -> Result<Option<Word>> {
        let sorted = self.sorted(handle)?;
        Ok(sorted.entries.get(&self.key(sorted.keying, key)?).copied())
    }

    pub fn insert(&mut self, handle: Word, key: Word, value: Word) -> Result<()> {
        let key = self.key(self.sorted(handle)?.keying, key)?;
        let bytes = key.bytes();
        if self.sorted_mut(handle)?.entries.insert(key, value).is_none() {
            self.added += bytes;
        }
        Ok(())
    }

    pub fn remove(&mut self, handle: Word, key: Word) -> Result<()> {
        let key = self.key(self.sorted(handle)?.keying, key)?;
        self.sorted_mut(handle)?.entries.remove(&key);
        Ok(())
    }

    /// A new sequence of a collection's elements, or of a map's keys.
    pub fn snapshot(&mut self, handle: Word, packing: Packing) -> Result<Word> {
        let Object::Sorted(sorted) = self.get(handle)? else { return Ok(self.add_items(self.whole(handle)?)) };
        let mut items = self.room(packing, sorted.entries.len())?;
        let mut texts = Vec::new();
        for key in sorted.entries.keys() {
            match key {
                Key::Rank(rank) => items.push(sorted.scalar(*rank)),
                Key::Text(text) => texts.push(text.clone()),
            }
        }
        for text in texts {
            items.push(self.add_text(&text)?);
        }
        Ok(self.add_items(items))
    }

    /// A new sequence of a map's values.
    pub fn values(&mut self, handle: Word, packing: Packing) -> Result<Word> {
        let entries = &self.sorted(handle)?.entries;
        let mut items = self.room(packing, entries.len())?;
        entries.values().for_each(|&value| items.push(value));
        Ok(self.add_items(items))
    }

    /// A new set of the keys for which `keeps` holds, given whether the first set has them and whether the second has.
    pub fn combine(&mut self, first: Word, second: Word, keeps: fn(bool, bool) -> bool) -> Result<Word> {
        let (first, second) = (self.sorted(first)?, self.sorted(second)?);
        self.afford(first.bytes() + second.bytes())?;
        let (mut xs, mut ys) = (first.entries.keys().peekable(), second.entries.keys().peekable());
        let mut kept = Vec::new();
        while let Some(key) = xs.peek().into_iter().chain(ys.peek()).min().copied() {
            self.interrupt.check()?;
            if keeps(xs.next_if_eq(&key).is_some(), ys.next_if_eq(&key).is_some()) {
                kept.push((key.clone(), 0));
            }
        }
        let entries = kept.into_iter().collect();
        Ok(self.add(Object::Sorted(Box::new(Sorted { entries, ..*first }))))
    }
}
