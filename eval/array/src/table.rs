//! The hash table behind every search: 32-bit hashes and positions, with linear probing.

use burin_eval_core::Result;

use crate::limits;

pub(crate) struct Table {
    slots: Vec<Slot>,
    /// A hash's home is its leading bits.
    shift: u32,
    len: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    entry: u32,
}

const VACANT: Slot = Slot { hash: 0, entry: u32::MAX };

/// The golden ratio as a fraction, which spreads keys in any regular pattern.
const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Different keys of 32 bits get different hashes, so a table of them never needs to look at the items.
#[inline]
pub(crate) fn hash_narrow(key: u32) -> u32 {
    let spread = key.wrapping_mul((SPREAD >> 32) as u32);
    (spread ^ spread >> 16).wrapping_mul((SPREAD >> 32) as u32)
}

#[inline]
pub(crate) fn hash_wide(key: u64) -> u32 {
    (mix(0, key) >> 32) as u32
}

/// Adds a word to a running hash.
#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ SPREAD.rotate_left(17)) * u128::from(SPREAD);
    (product >> 64) as u64 ^ product as u64
}

impl Table {
    /// A table that takes this many entries before it grows.
    pub fn new(entries: usize) -> Result<Self> {
        let size = (2 * entries).clamp(8, 1 << u32::BITS).next_power_of_two();
        Ok(Self { slots: limits::collect(std::iter::repeat_n(VACANT, size))?, shift: u32::BITS - size.ilog2(), len: 0 })
    }

    /// An entry with this hash that `accept`s.
    #[inline]
    pub fn find(&self, hash: u32, accept: impl FnMut(u32) -> bool) -> Option<u32> {
        self.probe(hash, accept).ok()
    }

    /// An entry with this hash that `accept`s, or else `entry`, which is added.
    #[inline]
    pub fn find_or_add(&mut self, hash: u32, entry: u32, accept: impl FnMut(u32) -> bool) -> Result<u32> {
        self.probe(hash, accept).or_else(|vacancy| {
            self.slots[vacancy] = Slot { hash, entry };
            self.len += 1;
            if 2 * self.len > self.slots.len() {
                self.grow()?;
            }
            Ok(entry)
        })
    }

    #[inline]
    fn probe(&self, hash: u32, mut accept: impl FnMut(u32) -> bool) -> Result<u32, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            if slot.entry == VACANT.entry {
                return Err(at);
            }
            if slot.hash == hash && accept(slot.entry) {
                return Ok(slot.entry);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let old = std::mem::replace(self, Self::new(2 * self.slots.len())?);
        for slot in old.slots.into_iter().filter(|slot| slot.entry != VACANT.entry) {
            self.find_or_add(slot.hash, slot.entry, |_| false)?;
        }
        Ok(())
    }
}
