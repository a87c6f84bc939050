//! The hash table behind every search: 32-bit hashes and positions, in buckets of one cache line.
//!
//! A bucket's slots fill in order and are compared all at once, so the first that matches or is vacant settles a
//! look-up. Unless a bucket overflows there is no branch to mispredict, and the misses of many look-ups overlap.

use burin_eval_core::Result;

use crate::limits;

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    len: usize,
}

const SLOTS: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket {
    hashes: [u32; SLOTS],
    entries: [u32; SLOTS],
}

/// What a look-up that fails gives. It is greater than every entry.
pub(crate) const VACANT: u32 = u32::MAX;

/// The most entries for each bucket, on average. One bucket in twenty is then full.
const LOAD: usize = 4;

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
        let vacant = Bucket { hashes: [0; SLOTS], entries: [VACANT; SLOTS] };
        Ok(Self { buckets: limits::collect(std::iter::repeat_n(vacant, entries / LOAD + 1))?, len: 0 })
    }

    /// An entry with this hash that `accept`s, or [`VACANT`].
    #[inline]
    pub fn find(&self, hash: u32, accept: impl FnMut(u32) -> bool) -> u32 {
        let (bucket, slot) = self.probe(hash, accept);
        self.buckets[bucket].entries[slot]
    }

    /// An entry with this hash that `accept`s, or else `entry`, which is added.
    #[inline]
    pub fn find_or_add(&mut self, hash: u32, entry: u32, accept: impl FnMut(u32) -> bool) -> Result<u32> {
        let (bucket, slot) = self.probe(hash, accept);
        let bucket = &mut self.buckets[bucket];
        if bucket.entries[slot] != VACANT {
            return Ok(bucket.entries[slot]);
        }
        (bucket.hashes[slot], bucket.entries[slot]) = (hash, entry);
        self.len += 1;
        if self.len > LOAD * self.buckets.len() {
            self.reserve(4 * self.len)?;
        }
        Ok(entry)
    }

    /// Adds an entry unless an earlier one `accept`s, with no branch. The table was made with room for it.
    #[inline]
    pub fn keep_first(&mut self, hash: u32, entry: u32, accept: impl FnMut(u32) -> bool) {
        let (bucket, slot) = self.probe(hash, accept);
        let bucket = &mut self.buckets[bucket];
        (bucket.hashes[slot], bucket.entries[slot]) = (hash, entry.min(bucket.entries[slot]));
    }

    #[inline]
    fn probe(&self, hash: u32, mut accept: impl FnMut(u32) -> bool) -> (usize, usize) {
        let mut at = self.home(hash);
        loop {
            let bucket = &self.buckets[at];
            let mut candidates = bucket.candidates(hash);
            while candidates != 0 {
                let slot = candidates.trailing_zeros() as usize % SLOTS;
                if bucket.entries[slot] == VACANT || accept(bucket.entries[slot]) {
                    return (at, slot);
                }
                candidates &= candidates - 1;
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> u32::BITS) as usize
    }

    /// Starts to load the bucket of a hash.
    #[inline]
    #[allow(unsafe_code)]
    pub fn prefetch(&self, hash: u32) {
        let bucket = std::ptr::from_ref(&self.buckets[self.home(hash)]);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: Every x86-64 processor has SSE, and a prefetch changes nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(bucket.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    /// Makes room for this many entries in all.
    #[cold]
    pub fn reserve(&mut self, entries: usize) -> Result<()> {
        if entries <= LOAD * self.buckets.len() {
            return Ok(());
        }
        let old = std::mem::replace(self, Self::new(entries)?);
        self.len = old.len;
        for Bucket { hashes, entries } in old.buckets {
            let taken = hashes.into_iter().zip(entries).take_while(|&(_, entry)| entry != VACANT);
            taken.for_each(|(hash, entry)| self.keep_first(hash, entry, |_| false));
        }
        Ok(())
    }
}

impl Bucket {
    /// A bit for each slot that has this hash or is vacant.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    #[allow(unsafe_code)]
    fn candidates(&self, hash: u32) -> u32 {
        use std::arch::x86_64::*;
        // SAFETY: Every x86-64 processor has SSE2, and any bits make a vector.
        unsafe {
            let [hashes, entries] = [self.hashes, self.entries].map(|it| std::mem::transmute::<_, [__m128i; 2]>(it));
            // Only a vacant entry has its sign bit set.
            let half = |at: usize| _mm_or_si128(_mm_cmpeq_epi32(hashes[at], _mm_set1_epi32(hash as i32)), entries[at]);
            (_mm_movemask_ps(_mm_castsi128_ps(half(0))) | _mm_movemask_ps(_mm_castsi128_ps(half(1))) << 4) as u32
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline]
    fn candidates(&self, hash: u32) -> u32 {
        let bit = |slot: usize| u32::from((self.hashes[slot] == hash) | (self.entries[slot] == VACANT)) << slot;
        (0..SLOTS).map(bit).sum()
    }
}
