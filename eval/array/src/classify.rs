//! Sorting cells into classes that match, by the same tables as `search` uses.

use burin_eval_core::Result;

use crate::compare::{Alignment, tolerance};
use crate::fingerprint::{Fingerprints, chains, hash_texts, strings};
use crate::ordinal::{Ordinal, doubles, extent, whole_numbers};
use crate::search::{FEW, SPARSENESS};
use crate::sort::searchable;
use crate::table::{Table, hash_narrow, hash_wide};
use crate::{Array, Context, limits, parallel};

/// The classes of matching major cells, numbered in order of first occurrence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Classes {
    /// The class of each cell.
    pub ids: Vec<u32>,
    /// The position of each class's first cell.
    pub firsts: Vec<usize>,
}

impl Classes {
    /// The number of cells in each class.
    pub fn sizes(&self) -> Result<Vec<usize>> {
        let mut sizes = limits::collect(std::iter::repeat_n(0, self.firsts.len()))?;
        self.ids.iter().for_each(|&id| sizes[id as usize] += 1);
        Ok(sizes)
    }
}

/// Sorted reals that each match the next are one class.
pub fn classify(cx: &Context, y: &Array) -> Result<Classes> {
    classes(cx, y, true)
}

/// The `firsts` of [`classify`], which can be known long before the last cell.
pub fn first_occurrences(cx: &Context, y: &Array) -> Result<Vec<usize>> {
    Ok(classes(cx, y, false)?.firsts)
}

fn classes(cx: &Context, y: &Array, needs_ids: bool) -> Result<Classes> {
    let len = searchable(y.shape()[0])?;
    if let Some(y) = &if y.len() == len { whole_numbers(cx, y)? } else { None } {
        return with_ordinals!(y.data(), items => of_ordinals(cx, items, needs_ids), _ => Ok(Classes::default()));
    }
    if y.len() == len && y.kind().is_float() {
        return of_floats(cx, doubles(cx, y)?.as_slice().unwrap_or_default());
    }
    if let Some(texts) = if y.rank() == 1 { strings(y)? } else { None } {
        let same = |a: usize, b: usize| std::ptr::eq(texts[a], texts[b]) || texts[a] == texts[b];
        let hashes = hash_texts(cx, &texts)?;
        return by_hash(cx, len, |at| hashes[at], same);
    }
    let cell = y.layout().part(1..y.rank());
    let size = cell.count();
    let fingerprints = if len > FEW { Some(Fingerprints::new(cx, &[(y, &cell)])?) } else { None };
    let hash = |at: usize| fingerprints.as_ref().map_or(0, |it| hash_wide(it.of(y, at * size, size)));
    by_hash(cx, len, hash, |a, b| Alignment::InOrder.matches(cx, (y, a * size), (y, b * size), size))
}

fn of_ordinals<T: Ordinal>(cx: &Context, items: &[T], needs_ids: bool) -> Result<Classes> {
    let (least, span) = extent(cx, items)?;
    let key = move |item: T| item.ordinal().wrapping_sub(least) as u64;
    if span > u32::MAX.into() {
        return by_hash(cx, items.len(), |at| hash_wide(key(items[at])), |a, b| key(items[a]) == key(items[b]));
    }
    if span >= (SPARSENESS * items.len() as u64).max(256) {
        return by_hash(cx, items.len(), |at| hash_narrow(key(items[at]) as u32), |_, _| true);
    }
    let mut slots = limits::collect(std::iter::repeat_n(u32::MAX, span as usize + 1))?;
    let (slots, mut firsts) = (&mut slots[..], Vec::new());
    for piece in parallel::pieces(cx, items.len()) {
        let piece = piece?;
        limits::reserve(&mut firsts, piece.len().min(slots.len()))?;
        for (&item, at) in items[piece.clone()].iter().zip(piece) {
            let slot = &mut slots[key(item) as usize];
            if *slot == u32::MAX {
                *slot = firsts.len() as u32;
                firsts.push(at);
            }
        }
        if firsts.len() == slots.len() {
            break;
        }
    }
    let ids = parallel::build(cx, if needs_ids { items.len() } else { 0 }, 1, 1, |start, piece| {
        let slots = &*slots;
        piece.iter_mut().zip(&items[start..]).for_each(move |(id, &item)| *id = slots[key(item) as usize]);
    })?;
    Ok(Classes { ids, firsts })
}

/// Classifies exactly, then merges the classes that chain.
fn of_floats(cx: &Context, items: &[f64]) -> Result<Classes> {
    let exact = of_ordinals(cx, items, true)?;
    if !cx.numerics.tolerant() {
        return Ok(exact);
    }
    let distinct = limits::collect(exact.firsts.iter().map(|&at| items[at]))?;
    let leaders = chains(cx, distinct, tolerance(cx))?;
    if leaders.is_empty() {
        return Ok(exact);
    }
    let leader = |ordinal| *leaders.get(&ordinal).unwrap_or(&ordinal);
    of_ordinals(cx, &limits::collect(items.iter().map(|item| leader(item.ordinal())))?, true)
}

/// Each cell joins a class whose first cell is the `same`.
fn by_hash(
    cx: &Context,
    len: usize,
    hash: impl Fn(usize) -> u32,
    same: impl Fn(usize, usize) -> bool,
) -> Result<Classes> {
    /// Hashes are found this many at a time, so that their buckets can be fetched ahead.
    const BATCH: usize = 32;
    let (mut table, mut ids, mut firsts) = (Table::new(len.min(1 << 14))?, limits::allocate(len)?, Vec::new());
    for piece in parallel::pieces(cx, len) {
        let piece = piece?;
        limits::reserve(&mut firsts, piece.len())?;
        if piece.start == piece.len() {
            // Among n cells drawn from d classes, about n²÷2d are repeats.
            let repeats = piece.start - firsts.len();
            table.reserve((piece.start.pow(2) / (2 * repeats + 1)).min(len))?;
        }
        for start in piece.clone().step_by(BATCH) {
            let (batch, mut hashes) = (start..piece.end.min(start + BATCH), [0; BATCH]);
            for (slot, at) in hashes.iter_mut().zip(batch.clone()) {
                *slot = hash(at);
                table.prefetch(*slot);
            }
            for (hash, at) in hashes.into_iter().zip(batch) {
                let id = table.find_or_add(hash, firsts.len() as u32, |id| same(firsts[id as usize], at))?;
                if id as usize == firsts.len() {
                    firsts.push(at);
                }
                ids.push(id);
            }
        }
    }
    cx.interrupt.check().map(|()| Classes { ids, firsts })
}
