//! Sorting and grading.
//!
//! - Simple items whose range is no longer than their number are counted.
//! - Other simple items become 64-bit words, which `radix` sorts.
//! - A grade keeps each position in its word's low bits, which makes it stable. The cell fills the other bits, and
//!   words that tie are sorted again by the cell's next bits. That serves items, rows and vectors alike.
//! - Any other cells are merged by comparison.
//! - In each of many short rows, an item goes to the place that counting the items before it gives.

use std::cmp::Ordering;
use std::ops::Range;

use burin_eval_core::{Result, bail};

use crate::compare::order_items;
use crate::ordinal::{Ordinal, extent, narrowed};
use crate::radix::{self, accumulate, bits, sort_words};
use crate::{Array, Context, Data, Item, Kind, Layout, Positions, Value, join, limits, parallel, true_positions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// The longest range that is counted. Beyond it the counts leave the cache.
const COUNTED: u64 = 1 << 16;

/// The longest row in which comparing every pair beats sorting.
const SHORT_ROW: usize = 128;

/// The major cells in order.
pub fn sort(cx: &Context, y: &Array, direction: Direction) -> Result<Array> {
    let by_grade = || y.along(cx, 0, Positions::Narrow(&grade(cx, y, direction)?), None);
    if y.rank() > 1 || y.layout().keys(0).is_some() {
        return by_grade();
    }
    if let Some(wholes) = whole_floats(cx, y)? {
        return Array::uniform(y.layout().clone(), Kind::Int, sort_items(cx, &wholes, direction)?)
            .widened(cx, y.kind());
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
    let is_list = |item: &Value, like: &Value| item.rank() == 1 && item.kind() == like.kind();
    match y.data() {
        _ if len < 2 || size == 0 => limits::collect(0..len as i32),
        Data::Bool(flags) if size == 1 => grade_flags(cx, flags, direction),
        Data::Mixed(items) if size == 1 && items.iter().all(|item| is_list(item, &items[0])) => {
            grade_lists(cx, items, direction)?.map_or_else(by_comparison, Ok)
        }
        _ if let Some(wholes) = whole_floats(cx, y)? => grade_simple(cx, &wholes, size, direction),
        data => with_ordinals!(data, items => grade_simple(cx, items, size, direction), _ => by_comparison()),
    }
}

/// Each row sorted or graded, if the rows are short and simple.
pub fn order_rows(cx: &Context, y: &Array, direction: Direction, grades: bool) -> Result<Option<Array>> {
    fn order<T: Ordinal, R: Item + Copy + Default + Send>(
        cx: &Context,
        items: &[T],
        len: usize,
        flip: i64,
        result: impl Fn(usize, i64) -> R + Sync,
    ) -> Result<Data> {
        let results = parallel::build(cx, items.len(), len, len, |start, piece| {
            let (mut keys, mut places) = ([0; SHORT_ROW], [0; SHORT_ROW]);
            for (out, row) in piece.chunks_exact_mut(len).zip(items[start..].chunks_exact(len)) {
                keys.iter_mut().zip(row).for_each(|(key, item)| *key = item.ordinal() ^ flip);
                count_places(&keys, len, &mut places);
                (0..len).for_each(|at| out[places[at] as usize] = result(at, keys[at] ^ flip));
            }
        })?;
        Ok(results.into())
    }
    fn sorted<T: Ordinal>(cx: &Context, items: &[T], len: usize, flip: i64) -> Result<Data> {
        order(cx, items, len, flip, |_, ordinal| T::from_ordinal(ordinal))
    }
    let Some(&len @ 1..=SHORT_ROW) = y.shape().last() else { return Ok(None) };
    let (layout, flip) = (y.layout().clone(), if direction == Direction::Up { 0 } else { -1 });
    Ok(Some(if grades {
        let data = with_ordinals!(y.data(), it => order(cx, it, len, flip, |at, _| at as u8)?, _ => return Ok(None));
        Array::uniform(layout, Kind::Int, data)
    } else {
        y.with_data(layout, with_ordinals!(y.data(), it => sorted(cx, it, len, flip)?, _ => return Ok(None)))?
    }))
}

/// For each of the first keys, how many come before it in a stable order. Keys go through a vector at a time.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn count_places(keys: &[i64; SHORT_ROW], len: usize, places: &mut [i64; SHORT_ROW]) {
    const WIDTH: usize = 8;
    for group in 0..len.div_ceil(WIDTH) {
        let (own, mut counts) = (&keys.as_chunks::<WIDTH>().0[group], [0; WIDTH]);
        for (other, &key) in keys[..len].iter().enumerate() {
            for lane in 0..WIDTH {
                counts[lane] += i64::from((key < own[lane]) | (key == own[lane]) & (other < group * WIDTH + lane));
            }
        }
        places.as_chunks_mut::<WIDTH>().0[group] = counts;
    }
}

/// Whole numbers have a far shorter range as integers than as floats.
fn whole_floats(cx: &Context, y: &Array) -> Result<Option<Vec<i32>>> {
    y.as_slice().filter(|items| items.len() > 64).map_or(Ok(None), |items| narrowed(cx, items))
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
    let words = sorted_words(cx, items.len(), 0..bits(scale.span), &|range, words| {
        words.iter_mut().zip(&items[range]).for_each(|(word, &item)| *word = scale.word(item));
    })?;
    // For 64-bit items this reuses the words' memory.
    Ok(words.into_iter().map(|word| scale.item::<T>(word)).collect::<Vec<_>>().into())
}

fn grade_flags(cx: &Context, flags: &[bool], direction: Direction) -> Result<Vec<i32>> {
    let cleared = limits::collect(flags.iter().map(|flag| !flag))?;
    let [first, second] = if direction == Direction::Up { [&cleared[..], flags] } else { [flags, &cleared[..]] };
    let mut grade = limits::allocate(flags.len())?;
    for mask in [first, second] {
        grade.extend_from_slice(true_positions(cx, mask)?.as_slice().unwrap_or_default());
    }
    Ok(grade)
}

/// Each cell has `size` items.
fn grade_simple<T: Ordinal>(cx: &Context, items: &[T], size: usize, direction: Direction) -> Result<Vec<i32>> {
    let scale = Scale::of(cx, items, direction)?;
    if size > 1 {
        let cell = |at: usize| at * size..(at + 1) * size;
        return grade_ragged(cx, items.len() / size, &cell, &|at| scale.word(items[at]), bits(scale.span).max(1), 0);
    }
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
    let width = bits(scale.span);
    let key = |at: usize, skip: usize, room| scale.word(items[at]) << (u64::BITS - width) << skip >> (u64::BITS - room);
    grade_by_bits(cx, items.len(), width as usize, |_| width as usize, key)
}

/// Grades vectors of one kind, if that is simple. The end of a vector reads as less than any item.
fn grade_lists(cx: &Context, lists: &[Value], direction: Direction) -> Result<Option<Vec<i32>>> {
    fn grade<T: Ordinal>(cx: &Context, items: &[T], ends: &[usize], direction: Direction) -> Result<Option<Vec<i32>>> {
        let scale = Scale::of(cx, items, direction)?;
        let Some(greatest) = scale.span.checked_add(1) else { return Ok(None) };
        let (shift, end) = if direction == Direction::Up { (1, 0) } else { (0, greatest) };
        let (cell, word) = (|at: usize| ends[at]..ends[at + 1], |at: usize| scale.word(items[at]) + shift);
        grade_ragged(cx, ends.len() - 1, &cell, &word, bits(greatest), end).map(Some)
    }
    if lists[0].kind() == Kind::Mixed {
        return Ok(None);
    }
    let mut ends = limits::allocate(lists.len() + 1)?;
    ends.push(0);
    lists.iter().for_each(|list| ends.push(ends[ends.len() - 1] + list.size()));
    let parts = limits::collect(lists.iter().map(|list| (list, list.size())))?;
    let all = join(cx, Layout::vector(ends[lists.len()]), &parts, 1)?;
    with_ordinals!(all.data(), items => grade(cx, items, &ends, direction), _ => Ok(None))
}

/// Each cell is a range of words of `width` bits, and reads as `end` beyond them.
fn grade_ragged(
    cx: &Context,
    len: usize,
    cell: &(dyn Fn(usize) -> Range<usize> + Sync),
    word: &(dyn Fn(usize) -> u64 + Sync),
    width: u32,
    end: u64,
) -> Result<Vec<i32>> {
    let bits_in = |at: usize| cell(at).len() * width as usize;
    let key = |at: usize, skip, room| {
        let cell = cell(at);
        packed(|column| if column < cell.len() { word(cell.start + column) } else { end }, width, skip, room)
    };
    grade_by_bits(cx, len, (0..len).map(bits_in).fold(1, usize::max), bits_in, key)
}

/// Of the bits of some words, each `width` bits wide, the `room` that follow the first `skip`.
#[inline]
fn packed(word: impl Fn(usize) -> u64, width: u32, skip: usize, room: u32) -> u64 {
    let (mut column, mut held) = (skip / width as usize, width - (skip % width as usize) as u32);
    let mut all = u128::from(word(column));
    while held < room {
        column += 1;
        (all, held) = (all << width | u128::from(word(column)), held + width);
    }
    (all >> (held - room)) as u64 & ((1 << room) - 1)
}

/// Grades cells as strings of at most `longest` bits. `key` gives the `room` bits of a cell that follow `skip` others.
fn grade_by_bits(
    cx: &Context,
    len: usize,
    longest: usize,
    bits_in: impl Fn(usize) -> usize,
    key: impl Fn(usize, usize, u32) -> u64 + Sync,
) -> Result<Vec<i32>> {
    let low = bits(len as u64);
    let (room, mask) = (longest.min((u64::BITS - low) as usize) as u32, (1 << low) - 1);
    let mut words = sorted_words(cx, len, low..low + room, &|range, words| {
        words.iter_mut().zip(range).for_each(|(word, at)| *word = key(at, 0, room) << low | at as u64);
    })?;
    let (mut sorted, mut scratch) = (vec![(&mut words[..], room as usize)], Vec::new());
    while let Some((words, skip)) = sorted.pop().filter(|_| longest > room as usize) {
        for ties in words.chunk_by_mut(|a, b| a ^ b <= mask).filter(|ties| ties.len() > 1) {
            cx.interrupt.check()?;
            if ties.iter().any(|word| bits_in((word & mask) as usize) > skip) {
                ties.iter_mut().for_each(|word| *word = key((*word & mask) as usize, skip, room) << low | *word & mask);
                sort_words(cx, ties, &mut scratch);
                limits::reserve(&mut sorted, 1)?;
                sorted.push((ties, skip + room as usize));
            }
        }
    }
    cx.interrupt.check()?;
    limits::collect(words.iter().map(|word| (word & mask) as i32))
}

/// Makes `len` words a piece at a time and sorts them. They have no higher bits, and are in order of their lower ones.
fn sorted_words(
    cx: &Context,
    len: usize,
    varying: Range<u32>,
    make: &(dyn Fn(Range<usize>, &mut [u64]) + Sync),
) -> Result<Vec<u64>> {
    let words = parallel::build(cx, len, 1, 1, |start, words| make(start..start + words.len(), words))?;
    radix::sort(cx, words, varying)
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
