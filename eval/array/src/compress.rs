//! Selecting by a mask.
//!
//! Each piece of the mask is counted first, so threads know where to write. Then 64 flags at a time are packed into a
//! word, whose set bits are visited: the cost follows the number of items kept, with one unpredictable branch a word.

use std::mem::MaybeUninit;
use std::ops::Range;

use burin_eval_core::Result;
use burin_layout::Layout;

use crate::{Array, Context, Positions, limits, parallel};

impl Array {
    /// The cells along an axis where the mask is true.
    pub fn compress(&self, cx: &Context, axis: usize, mask: &[bool]) -> Result<Self> {
        debug_assert_eq!(mask.len(), self.shape()[axis]);
        let by_positions = || self.along(cx, axis, Positions::from(kept(cx, mask, |at| at)?), None);
        if self.rank() > 1 || self.layout().has_labels() {
            return by_positions();
        }
        let data: crate::Data = with_plain_buffer!(
            self.data(),
            items => {
                let items = &items[..];
                kept(cx, mask, |at| items[at])?.into()
            },
            _ => return by_positions()
        );
        self.with_data(Layout::vector(data.len()), data)
    }
}

/// The positions where a mask is true.
pub fn true_positions(cx: &Context, mask: &[bool]) -> Result<Array> {
    if i32::try_from(mask.len()).is_ok() {
        Ok(Array::vector(kept(cx, mask, |at| at as i32)?))
    } else {
        Ok(Array::vector(kept(cx, mask, |at| at as i64)?))
    }
}

/// Masks up to this length are too short to repay splitting.
const SHORT: usize = 1 << 12;

#[allow(unsafe_code)]
fn kept<T: Send>(cx: &Context, mask: &[bool], item: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
    let whole = [(0..mask.len(), if mask.len() <= SHORT { count(mask) } else { 0 })];
    let split;
    let pieces = if mask.len() <= SHORT {
        &whole[..]
    } else {
        split = parallel::map(cx, mask.len(), 1, |range| (range.clone(), count(&mask[range])))?;
        &split[..]
    };
    let total = pieces.iter().map(|(_, count)| count).sum();
    let mut result = limits::allocate(total)?;
    let mut spare = &mut result.spare_capacity_mut()[..total];
    let mut jobs: smallvec::SmallVec<[_; 1]> =
        pieces.iter().filter_map(|(range, count)| Some((range.clone(), spare.split_off_mut(..*count)?))).collect();
    parallel::update(cx, &mut jobs, 1, pieces[0].0.len(), |_, jobs| {
        jobs.iter_mut().for_each(|(range, out)| write(mask, range.clone(), &item, out));
    })?;
    drop(jobs);
    // SAFETY: The pieces cover all `total` slots, and `write` has initialised every slot of each.
    unsafe { result.set_len(total) };
    Ok(result)
}

fn count(mask: &[bool]) -> usize {
    // A byte can hold the sum of this many flags, so the inner loop adds whole vectors of them.
    mask.chunks(224).map(|flags| usize::from(flags.iter().map(|&flag| u8::from(flag)).sum::<u8>())).sum()
}

/// Panics unless it fills `out` exactly.
fn write<T>(mask: &[bool], range: Range<usize>, item: impl Fn(usize) -> T, mut out: &mut [MaybeUninit<T>]) {
    for (flags, first) in mask[range.clone()].chunks(64).zip(range.step_by(64)) {
        let mut word = pack(flags);
        let (now, later) = out.split_at_mut(word.count_ones() as usize);
        for slot in now {
            slot.write(item(first + word.trailing_zeros() as usize));
            word &= word - 1;
        }
        out = later;
    }
    assert!(out.is_empty());
}

#[inline]
fn pack(flags: &[bool]) -> u64 {
    // Multiplying by this moves the low bit of each byte into the top byte.
    const COLLECT: u64 = 0x0102_0408_1020_4080;
    let (eights, rest) = flags.as_chunks::<8>();
    let word = rest.iter().rev().fold(0, |word, &flag| word << 1 | u64::from(flag));
    let byte = |eight: &[bool; 8]| u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(COLLECT) >> 56;
    eights.iter().rev().fold(word, |word, eight| word << 8 | byte(eight))
}
