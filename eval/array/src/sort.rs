//! Sorting, grading, and searching what is sorted.
//!
//! - Simple items whose range is no longer than their number are counted.
//! - Other simple items become 64-bit words. A grade keeps each position in its word's low bits, which makes it stable.
//!   Words are spread over buckets by their leading bits, and buckets again by their own range until they are tiny.
//! - Any other cells are merged by comparison.

use std::cmp::Ordering;

use burin_eval_core::{Result, bail};

use crate::compare::order_items;
use crate::ordinal::{Ordinal, extent};
use crate::{Array, Context, Data, Positions, limits, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// Up to this many words sort faster by comparison.
const FEW: usize = 48;

/// The most bits that one pass spreads by. The ends of this many buckets stay in the cache.
const RADIX_BITS: u32 = 11;

/// The longest range that is counted. Beyond it the counts leave the cache.
const COUNTED: u64 = 1 << 16;

/// The major cells in order.
pub fn sort(cx: &Context, y: &Array, direction: Direction) -> Result<Array> {
    let by_grade = || y.along(cx, 0, Positions::Narrow(&grade(cx, y, direction)?), None);
    if y.rank() > 1 || y.layout().keys(0).is_some() {
        return by_grade();
    }
    let data = with_ordinals!(y.data(), items => sort_items(cx, items, direction)?, _ => return by_grade());
    y.with_data(y.layout().clone(), data)
}

/// The positions that put the major cells in order. Ties keep their order.
pub fn grade(cx: &Context, y: &Array, direction: Direction) -> Result<Vec<i32>> {
    let len = searchable(y.shape()[0])?;
    let size = y.len().checked_div(len).unwrap_or(0);
    let by_comparison = || {
        merge_sort(len, |i, j| {
            let order = order_items(cx, (y, i * size), (y, j * size), size)?;
            Ok(if direction == Direction::Up { order } else { order.reverse() })
        })
    };
    if size != 1 {
        return by_comparison();
    }
    with_ordinals!(y.data(), items => grade_items(cx, items, direction), _ => by_comparison())
}

/// For each of `count` cells of `y`, how many major cells of the sorted `x` don't come after it.
pub fn intervals(cx: &Context, x: &Array, y: &Array, count: usize) -> Result<Vec<i32>> {
    let len = searchable(x.shape()[0])?;
    let size = x.len().checked_div(len).unwrap_or(0);
    // Converting the boundaries only repays itself for many queries.
    if size == 1
        && count >= len / 16
        && let Some(counts) = simple_intervals(cx, x, y)?
    {
        return Ok(counts);
    }
    limits::try_collect((0..count).map(|query| {
        let (mut low, mut high) = (0, len);
        while low < high {
            let middle = (low + high) / 2;
            match order_items(cx, (x, middle * size), (y, query * size), size)? {
                Ordering::Greater => high = middle,
                _ => low = middle + 1,
            }
        }
        Ok(low as i32)
    }))
}

fn simple_intervals(cx: &Context, x: &Array, y: &Array) -> Result<Option<Vec<i32>>> {
    fn count<T: Ordinal>(cx: &Context, bounds: &[i64], queries: &[T]) -> Result<Vec<i32>> {
        parallel::build(cx, queries.len(), 1, 8, |start, piece| {
            for (slot, query) in piece.iter_mut().zip(&queries[start..]) {
                *slot = bounds.partition_point(|&bound| bound <= query.ordinal()) as i32;
            }
        })
    }
    let Some((x, y)) = crate::search::comparable(x, y)? else { return Ok(None) };
    let bounds =
        with_ordinals!(x.data(), items => limits::collect(items.iter().map(|it| it.ordinal()))?, _ => return Ok(None));
    with_ordinals!(y.data(), items => count(cx, &bounds, items).map(Some), _ => Ok(None))
}

/// Positions are held in 32 bits.
pub(crate) fn searchable(cells: usize) -> Result<usize> {
    if i32::try_from(cells).is_err() {
        bail!(Limit, "there are {cells} cells to sort or search: the limit is {}", i32::MAX);
    }
    Ok(cells)
}

/// Turns items into words from 0 to `span`, in the order wanted.
#[derive(Clone, Copy)]
struct Scale {
    origin: i64,
    span: u64,
    /// All ones to reverse the order.
    flip: i64,
}

impl Scale {
    fn of<T: Ordinal>(cx: &Context, items: &[T], direction: Direction) -> Result<Self> {
        let (least, span) = extent(cx, items)?;
        Ok(match direction {
            Direction::Up => Self { origin: least, span, flip: 0 },
            Direction::Down => Self { origin: !least.wrapping_add_unsigned(span), span, flip: -1 },
        })
    }

    #[inline]
    fn word<T: Ordinal>(self, item: T) -> u64 {
        (item.ordinal() ^ self.flip).wrapping_sub(self.origin) as u64
    }

    #[inline]
    fn item<T: Ordinal>(self, word: u64) -> T {
        T::from_ordinal(self.origin.wrapping_add_unsigned(word) ^ self.flip)
    }

    /// How many items have each word, if counting is the best way.
    fn counts<T: Ordinal>(self, cx: &Context, items: &[T]) -> Result<Option<Vec<u32>>> {
        if self.span >= COUNTED.min(2 * items.len() as u64) {
            return Ok(None);
        }
        let mut counts = vec![0; self.span as usize + 1];
        for piece in parallel::pieces(cx, items.len()) {
            items[piece?].iter().for_each(|&item| counts[self.word(item) as usize] += 1);
        }
        Ok(Some(counts))
    }
}

fn sort_items<T: Ordinal>(cx: &Context, items: &[T], direction: Direction) -> Result<Data> {
    let scale = Scale::of(cx, &items[..searchable(items.len())?], direction)?;
    if let Some(counts) = scale.counts(cx, items)? {
        let mut sorted = limits::allocate::<T>(items.len())?;
        (0..).zip(counts).for_each(|(word, count)| sorted.resize(sorted.len() + count as usize, scale.item(word)));
        return Ok(sorted.into());
    }
    let words = sorted_words(cx, items.len(), scale.span, |at| scale.word(items[at]))?;
    // For 64-bit items this reuses the words' memory.
    Ok(words.into_iter().map(|word| scale.item::<T>(word)).collect::<Vec<_>>().into())
}

fn grade_items<T: Ordinal>(cx: &Context, items: &[T], direction: Direction) -> Result<Vec<i32>> {
    let scale = Scale::of(cx, items, direction)?;
    if let Some(mut next) = scale.counts(cx, items)? {
        accumulate(&mut next);
        let mut grade = limits::collect(std::iter::repeat_n(0, items.len()))?;
        for piece in parallel::pieces(cx, items.len()) {
            for at in piece? {
                let slot = &mut next[scale.word(items[at]) as usize];
                grade[*slot as usize] = at as i32;
                *slot += 1;
            }
        }
        return Ok(grade);
    }
    let position_bits = bits(items.len() as u64);
    let dropped = (bits(scale.span) + position_bits).saturating_sub(u64::BITS);
    let mask = (1 << position_bits) - 1;
    let span = scale.span >> dropped << position_bits | mask;
    let mut words =
        sorted_words(cx, items.len(), span, |at| scale.word(items[at]) >> dropped << position_bits | at as u64)?;
    if dropped > 0 {
        // Words that tie are sorted again, by the bits that made way for the position.
        for ties in words.chunk_by_mut(|a, b| a ^ b <= mask).filter(|ties| ties.len() > 1) {
            cx.interrupt.check()?;
            let low_bits = |at: u64| scale.word(items[at as usize]) & ((1 << dropped) - 1);
            ties.iter_mut().for_each(|word| *word = low_bits(*word & mask) << position_bits | *word & mask);
            ties.sort_unstable();
        }
    }
    limits::collect(words.iter().map(|word| (word & mask) as i32))
}

fn bits(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// Turns each count into the sum of those before it.
fn accumulate(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
}

/// Sorts `len` words of at most `span`. The first pass makes buckets of similar size, which threads share.
fn sorted_words(cx: &Context, len: usize, span: u64, word: impl Fn(usize) -> u64) -> Result<Vec<u64>> {
    /// Leading bits are far from uniform in floats, so the first pass counts by many and merges the sparse ones.
    const FINE_BITS: u32 = 16;
    /// The words that a bucket aims for, which fit in the fastest cache beside their copy.
    const BUCKET: u32 = 1 << RADIX_BITS;
    if len <= 1 << FINE_BITS {
        let mut words: Vec<_> = (0..len).map(word).collect();
        sort_words(cx, &mut words, &mut Vec::new());
        return cx.interrupt.check().map(|()| words);
    }
    let shift = bits(span).saturating_sub(FINE_BITS);
    let mut buckets = vec![0_u32; (span >> shift) as usize + 1];
    for piece in parallel::pieces(cx, len) {
        piece?.for_each(|at| buckets[(word(at) >> shift) as usize] += 1);
    }
    let (aim, mut sizes) = (BUCKET.max(len as u32 >> RADIX_BITS), vec![0]);
    for count in &mut buckets {
        if sizes[sizes.len() - 1] + *count > aim && *count > 0 {
            sizes.push(0);
        }
        let last = sizes.len() - 1;
        sizes[last] += std::mem::replace(count, last as u32);
    }
    let mut next = sizes.clone();
    accumulate(&mut next);
    let mut words = limits::collect(std::iter::repeat_n(0, len))?;
    for piece in parallel::pieces(cx, len) {
        for word in piece?.map(&word) {
            let slot = &mut next[buckets[(word >> shift) as usize] as usize];
            words[*slot as usize] = word;
            *slot += 1;
        }
    }
    let mut rest = &mut words[..];
    let mut jobs: Vec<_> = sizes.iter().filter_map(|&size| rest.split_off_mut(..size as usize)).collect();
    parallel::update(cx, &mut jobs, 1, aim as usize, |_, jobs| {
        let mut scratch = Vec::new();
        jobs.iter_mut().for_each(|job| sort_words(cx, job, &mut scratch));
    })?;
    cx.interrupt.check().map(|()| words)
}

/// Gives up after an interrupt.
fn sort_words(cx: &Context, words: &mut [u64], scratch: &mut Vec<u64>) {
    if words.len() <= FEW {
        return words.sort_unstable();
    }
    if words.is_sorted() || cx.interrupt.check().is_err() {
        return;
    }
    scratch.clear();
    if scratch.try_reserve(words.len()).is_err() {
        return words.sort_unstable();
    }
    scratch.extend_from_slice(words);
    let (least, most) = words.iter().fold((u64::MAX, 0), |(least, most), &it| (least.min(it), most.max(it)));
    let shift = bits(most - least).saturating_sub((bits(words.len() as u64) + 1).min(RADIX_BITS + 2));
    let bucket = |word: u64| ((word - least) >> shift) as usize;
    let mut next = vec![0_u32; bucket(most) + 1];
    words.iter().for_each(|&word| next[bucket(word)] += 1);
    let crowded = next.iter().fold(0, |most, &count| most.max(count)) as usize > FEW / 4;
    accumulate(&mut next);
    for &word in scratch.iter() {
        let slot = &mut next[bucket(word)];
        words[*slot as usize] = word;
        *slot += 1;
    }
    if crowded {
        let mut start = 0;
        for end in next.into_iter().map(|end| end as usize) {
            if end - start > FEW / 4 {
                sort_words(cx, &mut words[start..end], scratch);
            }
            start = end;
        }
    }
    insertion_sort(words);
}

/// Finishes words that are each near their place. The first exchange has no branch, and is usually the only one.
fn insertion_sort(words: &mut [u64]) {
    let (mut below, mut top) = (0, words[0]);
    for at in 1..words.len() {
        let word = words[at];
        let lower = top.min(word);
        top = top.max(word);
        if lower >= below {
            words[at - 1] = lower;
            below = lower;
            continue;
        }
        let mut hole = at - 1;
        while hole > 0 && words[hole - 1] > lower {
            words[hole] = words[hole - 1];
            hole -= 1;
        }
        words[hole] = lower;
    }
    words[words.len() - 1] = top;
}

/// A stable grade whose comparisons may fail, which the standard library's can't.
fn merge_sort(len: usize, order: impl Fn(usize, usize) -> Result<Ordering>) -> Result<Vec<i32>> {
    let (mut grade, mut merged) = (limits::collect(0..len as i32)?, limits::allocate(len)?);
    let mut width = 1;
    while width < len {
        for pair in grade.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(&i), Some(&j)) = (left.first(), right.first()) {
                let side = if order(i as usize, j as usize)?.is_le() { &mut left } else { &mut right };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut grade, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(grade)
}
