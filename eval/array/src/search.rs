//! Finding cells among other cells.
//!
//! - A few queries, or a few cells to search, are compared one by one.
//! - Integers, characters and whole floats in a short range index a table directly. In a long range they are hashed.
//! - Other floats are hashed by their leading bits, and a query looks in the one or two buckets that it can match.
//! - Strings are hashed as they are. Any other cells are hashed by [`Fingerprints`], then matched.

use std::ops::Range;

use burin_eval_core::Result;
use burin_layout::Kind;

use crate::compare::{Alignment, floats_match, tolerance};
use crate::fingerprint::{Fingerprints, hash_texts, strings};
use crate::ordinal::{Ordinal, comparable, doubles, extent};
use crate::sort::searchable;
use crate::table::{Table, VACANT, hash_narrow, hash_wide};
use crate::{Array, Context, Data, Value, limits, matches, parallel};

/// With no more queries or cells than this, comparing beats building a table.
pub(crate) const FEW: usize = 8;

/// A direct table may have this many slots for each item that uses it.
pub(crate) const SPARSENESS: u64 = 4;

/// Floats whose ordinals agree above this bit share a bucket. Matching ones are at most `REACH` apart.
const BUCKET_BITS: u32 = 12;
const REACH: i64 = 128;

/// How many items ahead a bucket is fetched, where mispredicted branches would keep the misses from overlapping.
const AHEAD: usize = 12;

/// For each of `count` cells of `y`, the position of the first major cell of `x` that matches it, or their number.
pub fn index_of(cx: &Context, x: &Array, y: &Value, count: usize) -> Result<Vec<i32>> {
    let len = searchable(x.shape()[0])?;
    if x.rank() == 1 && count <= FEW {
        return y.items().map(|query| cx.interrupt.check().map(|()| scan(cx, x, 0..len, &query) as i32)).collect();
    }
    let y = y.to_array()?;
    if x.rank() == 1
        && let Some((x, y)) = comparable(cx, x, &y)?
    {
        if !(x.kind().is_float() && cx.numerics.tolerant()) {
            return index_of_ordinals(cx, &x, &y);
        }
        let (x, y) = (doubles(cx, &x)?, doubles(cx, &y)?);
        return index_of_floats(cx, x.as_slice().unwrap_or_default(), y.as_slice().unwrap_or_default());
    }
    if x.rank() == 1
        && let Some(texts) = strings(x)?
        && let Some(queries) = strings(&y)?
    {
        return index_of_texts(cx, &texts, &queries);
    }
    let (cell, query) = (x.layout().part(1..x.rank()), y.layout().part(y.rank() + 1 - x.rank()..y.rank()));
    let could_match = cell.count() > 0 || matches(cx, &x.prototype()?, &y.prototype()?);
    let Some(alignment) = Alignment::of(&cell, &query).filter(|_| could_match) else {
        return limits::collect(std::iter::repeat_n(len as i32, count));
    };
    let size = cell.count();
    let same = |at: usize, query: usize| alignment.matches(cx, (x, at * size), (&y, query * size), size);
    let find_each = |find: &dyn Fn(usize) -> Option<usize>| {
        limits::try_collect((0..count).map(|query| {
            let found = find(query).unwrap_or(len) as i32;
            cx.interrupt.check().map(|()| found)
        }))
    };
    if count <= FEW || len <= FEW {
        return find_each(&|query| (0..len).find(|&at| same(at, query)));
    }
    // Cells that hash alike are linked in order, because one may match a query that an earlier one doesn't.
    let fingerprints = Fingerprints::new(cx, &[(x, &cell), (&y, &query)])?;
    let hash = |array: &Array, at: usize| hash_wide(fingerprints.of(array, at * size, size));
    let (mut table, mut links) = (Table::new(len)?, limits::collect((0..len).map(|at| (None, at)))?);
    for at in 0..len {
        cx.interrupt.check()?;
        let first = table.find_or_add(hash(x, at), at as u32, |_| true)? as usize;
        let last = std::mem::replace(&mut links[first].1, at);
        links[last].0 = (first != at).then_some(at);
    }
    find_each(&|query| {
        let first = table.find(hash(&y, query), |_| true);
        std::iter::successors((first != VACANT).then_some(first as usize), |&at| links[at].0)
            .find(|&at| same(at, query))
    })
}

/// For each item of `y`, its position in the row of `x` that goes with it, or the length of a row.
pub fn index_in_rows(cx: &Context, x: &Array, y: &Array) -> Result<Vec<i32>> {
    let len = searchable(x.len() / y.len())?;
    if let (Some(rows), Some(queries)) = (x.as_slice::<f64>(), y.as_slice::<f64>())
        && queries.iter().all(|query| query.is_finite())
    {
        let tolerance = tolerance(cx);
        return parallel::build(cx, y.len(), 1, len, |start, piece| {
            for (found, at) in piece.iter_mut().zip(start..) {
                *found = near(&rows[at * len..][..len], queries[at], tolerance) as i32;
            }
        });
    }
    let mut found = limits::allocate(y.len())?;
    for at in 0..y.len() {
        cx.interrupt.check()?;
        found.push(scan(cx, x, at * len..(at + 1) * len, &y.item(at)) as i32);
    }
    Ok(found)
}

/// Among some items, the position of the first that matches, or their number.
#[inline]
fn scan(cx: &Context, x: &Array, among: Range<usize>, query: &Value) -> usize {
    fn equal<T: Ordinal>(items: &[T], ordinal: i64) -> usize {
        let wanted = T::from_ordinal(ordinal);
        if wanted.ordinal() == ordinal { position(items, |item| item == wanted) } else { items.len() }
    }
    let ordinal = match *query {
        Value::Char(character) if x.kind() == Kind::Char => Some(character as i64),
        _ if !x.kind().is_exact() => None,
        Value::Int(value, _) => Some(value),
        Value::Float(value, _) if f64::from(value as i32) == value => Some(value as i64),
        _ => None,
    };
    match (x.data(), query, ordinal) {
        (data, _, Some(ordinal)) => with_ordinals!(data, items => equal(&items[among], ordinal), _ => among.len()),
        (Data::F64(items), &Value::Float(query, _), _) if query.is_finite() => {
            near(&items[among], query, tolerance(cx))
        }
        _ => among.clone().position(|at| matches(cx, &x.item(at), query)).unwrap_or(among.len()),
    }
}

/// The position of the first item that matches a finite number, or the number of items.
#[inline]
fn near(items: &[f64], query: f64, tolerance: f64) -> usize {
    let size = query.abs();
    let reach = |item: f64| tolerance * if item.abs() > size { item.abs().min(f64::MAX) } else { size };
    position(items, |item| (item - query).abs() <= reach(item))
}

#[inline]
fn position<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
    // Where the match is in a short list can't be predicted, so nothing branches on it.
    if items.len() <= 2 * FEW {
        let bits = items.iter().rfold(1_u32, |bits, &item| bits << 1 | u32::from(test(item)));
        return bits.trailing_zeros() as usize;
    }
    // Testing a block without stopping lets it use vectors.
    let block = items.chunks(64).position(|block| block.iter().fold(false, |any, &item| any | test(item)));
    block
        .and_then(|block| Some(64 * block + items[64 * block..].iter().position(|&it| test(it))?))
        .unwrap_or(items.len())
}

/// The first position of each ordinal.
struct Finder {
    least: i64,
    len: u32,
    lookup: Lookup,
}

enum Lookup {
    /// One slot for each ordinal, and a last for all others.
    Direct(Vec<u32>),
    Narrow(Table),
    Wide(Table, Vec<i64>),
}

fn index_of_ordinals(cx: &Context, x: &Array, y: &Array) -> Result<Vec<i32>> {
    let finder = with_ordinals!(x.data(), items => Finder::new(cx, items, y.len())?, _ => return Ok(Vec::new()));
    with_ordinals!(y.data(), items => finder.find_all(cx, items), _ => Ok(Vec::new()))
}

impl Finder {
    fn new<T: Ordinal>(cx: &Context, items: &[T], queries: usize) -> Result<Self> {
        let ((least, span), len) = (extent(cx, items)?, items.len() as u32);
        let key = |at: usize| items[at].ordinal().wrapping_sub(least) as u64;
        if span < (SPARSENESS * (items.len() + queries) as u64).clamp(256, u32::MAX.into()) {
            let mut slots = limits::collect(std::iter::repeat_n(len, span as usize + 2))?;
            let mut missing = span + 1;
            // Where the items repeat a few values, all of them soon have their positions.
            for piece in parallel::pieces(cx, items.len()) {
                for at in piece? {
                    let slot = &mut slots[key(at) as usize];
                    missing -= u64::from(*slot == len);
                    *slot = (at as u32).min(*slot);
                }
                if missing == 0 {
                    break;
                }
            }
            return Ok(Self { least, len, lookup: Lookup::Direct(slots) });
        }
        let (mut table, narrow) = (Table::new(items.len())?, u32::try_from(span).is_ok());
        for piece in parallel::pieces(cx, items.len()) {
            if narrow {
                piece?.for_each(|at| table.keep_first(hash_narrow(key(at) as u32), at as u32, |_| true));
            } else {
                piece?.for_each(|at| table.keep_first(hash_wide(key(at)), at as u32, |it| key(it as usize) == key(at)));
            }
        }
        let ordinals = || limits::collect(items.iter().map(|item| item.ordinal()));
        let lookup = if narrow { Lookup::Narrow(table) } else { Lookup::Wide(table, ordinals()?) };
        Ok(Self { least, len, lookup })
    }

    fn find_all<T: Ordinal>(&self, cx: &Context, queries: &[T]) -> Result<Vec<i32>> {
        let cost = if matches!(self.lookup, Lookup::Direct(_)) { 1 } else { 8 };
        parallel::build(cx, queries.len(), 1, cost, |start, piece| {
            let least = self.least;
            let keys = queries[start..].iter().map(|query| query.ordinal().wrapping_sub(least) as u64);
            let jobs = piece.iter_mut().zip(keys);
            match &self.lookup {
                Lookup::Direct(slots) => {
                    let (slots, last) = (&slots[..], slots.len() as u64 - 1);
                    jobs.for_each(|(out, key)| *out = slots[key.min(last) as usize] as i32);
                }
                Lookup::Narrow(table) => jobs.for_each(|(out, key)| {
                    let too_wide = if key > u32::MAX.into() { VACANT } else { 0 };
                    *out = (table.find(hash_narrow(key as u32), |_| true) | too_wide).min(self.len) as i32;
                }),
                Lookup::Wide(table, ordinals) => jobs.for_each(|(out, key)| {
                    let same = |at: u32| ordinals[at as usize].wrapping_sub(self.least) as u64 == key;
                    *out = table.find(hash_wide(key), same).min(self.len) as i32;
                }),
            }
        })
    }
}

fn index_of_texts(cx: &Context, texts: &[&[char]], queries: &[&[char]]) -> Result<Vec<i32>> {
    let (mut table, hashes) = (Table::new(texts.len())?, hash_texts(cx, texts)?);
    for piece in parallel::pieces(cx, texts.len()) {
        piece?.for_each(|at| table.keep_first(hashes[at], at as u32, |other| texts[other as usize] == texts[at]));
    }
    let hashes = hash_texts(cx, queries)?;
    parallel::build(cx, queries.len(), 1, 32, |start, piece| {
        for (out, at) in piece.iter_mut().zip(start..) {
            *out = table.find(hashes[at], |other| texts[other as usize] == queries[at]).min(texts.len() as u32) as i32;
        }
    })
}

fn index_of_floats(cx: &Context, items: &[f64], queries: &[f64]) -> Result<Vec<i32>> {
    // Round numbers lie in the middle of a bucket, so that they need only one look.
    let bucket = |ordinal: i64| hash_wide(((ordinal + (1 << (BUCKET_BITS - 1))) >> BUCKET_BITS) as u64);
    let fetch_ahead = |table: &Table, items: &[f64], at: usize| {
        items.get(at + AHEAD).inspect(|item| table.prefetch(bucket(item.ordinal())));
    };
    let (mut table, tolerance) = (Table::new(items.len())?, tolerance(cx));
    for piece in parallel::pieces(cx, items.len()) {
        for at in piece? {
            fetch_ahead(&table, items, at);
            let ordinal = items[at].ordinal();
            table.keep_first(bucket(ordinal), at as u32, |other| items[other as usize].ordinal() == ordinal);
        }
    }
    parallel::build(cx, queries.len(), 1, 16, |start, piece| {
        for (out, at) in piece.iter_mut().zip(start..) {
            fetch_ahead(&table, queries, at);
            let (query, mut first) = (queries[at], items.len() as u32);
            let (below, above) = (bucket(query.ordinal() - REACH), bucket(query.ordinal() + REACH));
            for hash in [Some(below), (above != below).then_some(above)].into_iter().flatten() {
                table.find(hash, |at| {
                    if at < first && floats_match(items[at as usize], query, tolerance) {
                        first = at;
                    }
                    false
                });
            }
            *out = first as i32;
        }
    })
}
