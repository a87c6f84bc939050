//! The elements of an array, a list or a text, each kind in no more room than it needs.

use std::collections::VecDeque;
use std::ops::Range;

use burin_analysis_bee::types::Type;
use burin_eval_core::Interrupt;
use burin_jit::{Storage, Table};

use crate::code::Word;
use crate::fault::Result;

/// How many elements are written between two looks at the interrupt.
pub const AT_ONCE: usize = 1 << 20;

/// The least room at each end of a list that has been unwrapped.
const MARGIN: usize = 16;

/// A list grows and shrinks at both ends, so these are rings. One is unwrapped when compiled code indexes it.
#[derive(Clone)]
pub enum Items {
    Flags(VecDeque<bool>),
    Characters(VecDeque<char>),
    Numbers(VecDeque<Word>),
    Handles(VecDeque<Word>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    Flags,
    Characters,
    Numbers,
    Handles,
}

trait Packed: Copy + Into<Word> {
    fn pack(word: Word) -> Self;
}

impl Packed for bool {
    fn pack(word: Word) -> Self {
        word != 0
    }
}

impl Packed for char {
    fn pack(word: Word) -> Self {
        character(word)
    }
}

impl Packed for Word {
    fn pack(word: Word) -> Self {
        word
    }
}

fn unpack(item: impl Packed) -> Word {
    item.into()
}

/// Only a range that runs through the surrogates can make a word that isn't a character.
pub fn character(word: Word) -> char {
    char::from_u32(word as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Does the same to the ring, whatever it holds.
macro_rules! with {
    ($items:expr, |$ring:ident| $work:expr) => {
        match $items {
            Items::Flags($ring) => $work,
            Items::Characters($ring) => $work,
            Items::Numbers($ring) | Items::Handles($ring) => $work,
        }
    };
}

impl Packing {
    /// How a sequence holds elements of this type.
    pub fn of(item: &Type) -> Self {
        match item.base() {
            Type::Boolean => Self::Flags,
            Type::Character => Self::Characters,
            other if other.is_scalar() => Self::Numbers,
            _ => Self::Handles,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Flags => size_of::<bool>(),
            Self::Characters => size_of::<char>(),
            Self::Numbers | Self::Handles => size_of::<Word>(),
        }
    }

    pub fn storage(self) -> Storage {
        match self {
            Self::Flags => Storage::Bool,
            Self::Characters => Storage::Char,
            Self::Numbers | Self::Handles => Storage::I64,
        }
    }
}

impl Items {
    pub fn new(packing: Packing) -> Self {
        match packing {
            Packing::Flags => Self::Flags(VecDeque::new()),
            Packing::Characters => Self::Characters(VecDeque::new()),
            Packing::Numbers => Self::Numbers(VecDeque::new()),
            Packing::Handles => Self::Handles(VecDeque::new()),
        }
    }

    pub fn packing(&self) -> Packing {
        match self {
            Self::Flags(_) => Packing::Flags,
            Self::Characters(_) => Packing::Characters,
            Self::Numbers(_) => Packing::Numbers,
            Self::Handles(_) => Packing::Handles,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        with!(self, |ring| ring.len())
    }

    pub fn capacity(&self) -> usize {
        with!(self, |ring| ring.capacity())
    }

    #[inline]
    pub fn get(&self, at: usize) -> Word {
        with!(self, |ring| unpack(ring[at]))
    }

    #[inline]
    pub fn set(&mut self, at: usize, word: Word) {
        with!(self, |ring| ring[at] = Packed::pack(word));
    }

    pub fn fill(&mut self, part: Range<usize>, word: Word) {
        with!(self, |ring| ring.range_mut(part).for_each(|it| *it = Packed::pack(word)));
    }

    /// Whether there was memory for so many more.
    pub fn reserve(&mut self, more: usize) -> bool {
        with!(self, |ring| ring.try_reserve_exact(more).is_ok())
    }

    #[inline]
    pub fn push(&mut self, word: Word) {
        with!(self, |ring| ring.push_back(Packed::pack(word)));
    }

    pub fn push_front(&mut self, word: Word) {
        with!(self, |ring| ring.push_front(Packed::pack(word)));
    }

    pub fn push_copies(&mut self, word: Word, count: usize) {
        with!(self, |ring| ring.resize(ring.len() + count, Packed::pack(word)));
    }

    pub fn append(&mut self, other: &Self, part: Range<usize>, interrupt: &Interrupt) -> Result<()> {
        for start in part.clone().step_by(AT_ONCE) {
            interrupt.check()?;
            let part = start..part.end.min(start + AT_ONCE);
            match (&mut *self, other) {
                (Self::Flags(ring), Self::Flags(other)) => ring.extend(other.range(part)),
                (Self::Characters(ring), Self::Characters(other)) => ring.extend(other.range(part)),
                (Self::Numbers(ring), Self::Numbers(other)) => ring.extend(other.range(part)),
                (this, _) => part.for_each(|at| this.push(other.get(at))),
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, part: Range<usize>) {
        with!(self, |ring| drop(ring.drain(part)));
    }

    #[inline]
    pub fn table(&mut self) -> Option<Table<'_>> {
        with!(self, |ring| {
            if !ring.as_slices().1.is_empty() {
                unwrap(ring)?;
            }
            Some(ring.as_mut_slices()).filter(|it| it.1.is_empty()).map(|it| Table::write(it.0))
        })
    }
}

/// Moves the elements to the middle of a new ring, so that it takes half as many again to wrap round at either end.
#[cold]
fn unwrap<T: Copy>(ring: &mut VecDeque<T>) -> Option<()> {
    let (mut new, margin) = (VecDeque::new(), ring.len() / 2 + MARGIN);
    new.try_reserve_exact(ring.len() + 2 * margin).ok()?;
    new.resize(margin, *ring.front()?);
    new.append(ring);
    new.drain(..margin);
    *ring = new;
    Some(())
}
