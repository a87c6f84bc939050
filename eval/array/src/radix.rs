//! Sorting 64-bit words.
//!
//! - Words that differ in few bits take a stable pass for each digit, starting from the lowest.
//! - Others are spread over buckets by their leading bits, and buckets again by their own range until they are tiny.

use std::ops::Range;

use burin_eval_core::Result;

use crate::{Context, parallel};

/// Up to this many words sort faster by comparison.
const FEW: usize = 48;

/// The most bits that one pass spreads by. The ends of this many buckets stay in the cache.
const RADIX_BITS: u32 = 11;

/// The most passes that beat spreading by leading bits. Chosen by the `grade` workload.
const PASSES: u32 = 3;

/// The words have no higher bits than the `varying` ones, and are already in order of their lower ones.
pub(crate) fn sort(cx: &Context, mut words: Vec<u64>, varying: Range<u32>) -> Result<Vec<u64>> {
    if words.is_sorted() {
        return Ok(words);
    }
    if words.len() > 1 << RADIX_BITS && varying.len() as u32 <= PASSES * RADIX_BITS {
        return by_digits(cx, words, varying);
    }
    if words.len() > 1 << FINE_BITS {
        return by_leading_bits(cx, &words, varying.end);
    }
    sort_words(cx, &mut words, &mut Vec::new());
    cx.interrupt.check().map(|()| words)
}

fn by_digits(cx: &Context, mut words: Vec<u64>, varying: Range<u32>) -> Result<Vec<u64>> {
    const DIGITS: usize = 1 << RADIX_BITS;
    let width = varying.len().div_ceil(varying.len().div_ceil(RADIX_BITS as usize));
    let mut spread = parallel::build(cx, words.len(), 1, 1, |_, _| {})?;
    for shift in varying.step_by(width) {
        let digit = |word: u64| (word >> shift) as usize & ((1 << width) - 1) & (DIGITS - 1);
        let mut next = [0; DIGITS];
        for piece in parallel::pieces(cx, words.len()) {
            words[piece?].iter().for_each(|&word| next[digit(word)] += 1);
        }
        accumulate(&mut next);
        for piece in parallel::pieces(cx, words.len()) {
            for &word in &words[piece?] {
                spread[next[digit(word)] as usize] = word;
                next[digit(word)] += 1;
            }
        }
        std::mem::swap(&mut words, &mut spread);
    }
    Ok(words)
}

pub(crate) fn bits(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// Turns each count into the sum of those before it.
pub(crate) fn accumulate(counts: &mut [u32]) {
    counts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
}

/// Leading bits are far from uniform in floats, so the first pass counts by this many and merges the sparse ones.
const FINE_BITS: u32 = 16;

/// The first pass makes buckets of similar size, which threads share.
fn by_leading_bits(cx: &Context, unsorted: &[u64], width: u32) -> Result<Vec<u64>> {
    /// The words that a bucket aims for, which fit in the fastest cache beside their copy.
    const BUCKET: u32 = 1 << RADIX_BITS;
    let (len, shift) = (unsorted.len(), width - FINE_BITS);
    let mut buckets = vec![0_u32; 1 << FINE_BITS];
    for piece in parallel::pieces(cx, len) {
        unsorted[piece?].iter().for_each(|word| buckets[(word >> shift) as usize] += 1);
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
    let mut words = parallel::build(cx, len, 1, 1, |_, _| {})?;
    for piece in parallel::pieces(cx, len) {
        for &word in &unsorted[piece?] {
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
pub(crate) fn sort_words(cx: &Context, words: &mut [u64], scratch: &mut Vec<u64>) {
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
