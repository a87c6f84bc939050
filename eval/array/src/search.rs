//! Finding cells among other cells, and classifying them. Nothing here is quadratic.
//!
//! - A few queries, or a few cells to search, are compared one by one.
//! - Integers, characters and whole floats in a short range index a table directly. In a long range they are hashed.
//! - Other floats are hashed by their leading bits, and a query looks in the one or two buckets that it can match.
//! - Any other cells are hashed by [`Fingerprints`], then matched.

use burin_eval_core::Result;
use burin_layout::Kind;

use crate::compare::{Alignment, floats_match, tolerance};
use crate::fingerprint::{Fingerprints, chains};
use crate::ordinal::{Ordinal, extent};
use crate::sort::searchable;
use crate::table::{Table, VACANT, hash_narrow, hash_wide};
use crate::{Array, Context, Data, Value, limits, matches, parallel};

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

/// With no more queries or cells than this, comparing beats building a table.
const FEW: usize = 8;

/// A direct table may have this many slots for each item that uses it.
const SPARSENESS: u64 = 4;

/// Floats whose ordinals agree above this bit share a bucket. Matching ones are at most `REACH` apart.
const BUCKET_BITS: u32 = 9;
const REACH: i64 = 128;

/// For each of `count` cells of `y`, the position of the first major cell of `x` that matches it, or their number.
pub fn index_of(cx: &Context, x: &Array, y: &Value, count: usize) -> Result<Vec<i32>> {
    let len = searchable(x.shape()[0])?;
    if x.rank() == 1 && count <= FEW {
        return y.items().map(|query| cx.interrupt.check().map(|()| scan(cx, x, &query) as i32)).collect();
    }
    let y = y.to_array()?;
    if x.rank() == 1
        && let Some((x, y)) = comparable(x, &y)?
    {
        return match (whole_numbers(&x)?, x.kind().is_float()) {
            (Some(x), _) if let Some(y) = whole_numbers(&y)? => index_of_ordinals(cx, &x, &y),
            (_, true) if cx.numerics.tolerant() => {
                let (x, y) = (doubles(&x)?, doubles(&y)?);
                index_of_floats(cx, x.as_slice().unwrap_or_default(), y.as_slice().unwrap_or_default())
            }
            _ => index_of_ordinals(cx, &x, &y),
        };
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

/// Sorted reals that each match the next are one class.
pub fn classify(cx: &Context, y: &Array) -> Result<Classes> {
    let len = searchable(y.shape()[0])?;
    let simple = if y.len() == len { whole_numbers(y)? } else { None };
    if let Some(y) = &simple {
        return with_ordinals!(y.data(), items => classify_ordinals(cx, items), _ => Ok(Classes::default()));
    }
    if y.len() == len && y.kind().is_float() {
        return classify_floats(cx, doubles(y)?.as_slice().unwrap_or_default());
    }
    let cell = y.layout().part(1..y.rank());
    let size = cell.count();
    let fingerprints = if len > FEW { Some(Fingerprints::new(cx, &[(y, &cell)])?) } else { None };
    let hash = |at: usize| fingerprints.as_ref().map_or(0, |it| hash_wide(it.of(y, at * size, size)));
    classify_hashed(cx, len, hash, |a, b| Alignment::InOrder.matches(cx, (y, a * size), (y, b * size), size))
}

/// The position of the first item that matches, or the number of items.
fn scan(cx: &Context, x: &Array, query: &Value) -> usize {
    fn position<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> usize {
        // Testing a block without stopping lets it use vectors.
        let block = items.chunks(64).position(|block| block.iter().fold(false, |any, &item| any | test(item)));
        block
            .and_then(|block| Some(64 * block + items[64 * block..].iter().position(|&it| test(it))?))
            .unwrap_or(items.len())
    }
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
        (data, _, Some(ordinal)) => with_ordinals!(data, items => equal(items, ordinal), _ => x.len()),
        (Data::F64(items), &Value::Float(query, _), _) => {
            let tolerance = tolerance(cx);
            items.iter().position(|&item| floats_match(item, query, tolerance)).unwrap_or(x.len())
        }
        _ => x.items().position(|item| matches(cx, &item, query)).unwrap_or(x.len()),
    }
}

/// Both arrays with ordinals on one scale, if they hold only characters or only reals that convert exactly.
pub(crate) fn comparable(x: &Array, y: &Array) -> Result<Option<(Array, Array)>> {
    let family = |kind: Kind| (kind.is_exact(), kind.is_float(), kind == Kind::Char);
    let converts = |array: &Array| match array.data() {
        Data::I64(items) => items.iter().all(|item| item.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS),
        _ => array.kind().is_exact() || array.kind().is_float(),
    };
    Ok(match family(x.kind()) {
        (false, false, false) => None,
        shared if shared == family(y.kind()) => Some((x.clone(), y.clone())),
        _ if converts(x) && converts(y) => Some((doubles(x)?, doubles(y)?)),
        _ => None,
    })
}

fn doubles(array: &Array) -> Result<Array> {
    if array.kind() == Kind::F64 { Ok(array.clone()) } else { array.widened(Kind::F64) }
}

/// The items as integers or characters, if tolerance can make no difference to them.
fn whole_numbers(array: &Array) -> Result<Option<Array>> {
    Ok(match array.data() {
        Data::F64(items) if items.iter().all(|&item| f64::from(item as i32) == item) => {
            Some(Array::vector(limits::collect(items.iter().map(|&item| item as i32))?))
        }
        _ => (array.kind().is_exact() || array.kind() == Kind::Char).then(|| array.clone()),
    })
}

/// The first position of each ordinal.
struct Finder {
    least: i64,
    span: u64,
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
            for piece in parallel::pieces(cx, items.len()).rev() {
                piece?.rev().for_each(|at| slots[key(at) as usize] = at as u32);
            }
            return Ok(Self { least, span, len, lookup: Lookup::Direct(slots) });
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
        Ok(Self { least, span, len, lookup })
    }

    fn find_all<T: Ordinal>(&self, cx: &Context, queries: &[T]) -> Result<Vec<i32>> {
        let cost = if matches!(self.lookup, Lookup::Direct(_)) { 1 } else { 8 };
        parallel::build(cx, queries.len(), 1, cost, |start, piece| {
            let keys = queries[start..].iter().map(|query| query.ordinal().wrapping_sub(self.least) as u64);
            let jobs = piece.iter_mut().zip(keys);
            match &self.lookup {
                Lookup::Direct(slots) => {
                    jobs.for_each(|(out, key)| *out = slots[key.min(self.span + 1) as usize] as i32)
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

fn index_of_floats(cx: &Context, items: &[f64], queries: &[f64]) -> Result<Vec<i32>> {
    // Round numbers lie in the middle of a bucket, so that they need only one look.
    let bucket = |ordinal: i64| hash_wide(((ordinal + (1 << (BUCKET_BITS - 1))) >> BUCKET_BITS) as u64);
    let (mut table, tolerance) = (Table::new(items.len())?, tolerance(cx));
    for piece in parallel::pieces(cx, items.len()) {
        for at in piece? {
            let ordinal = items[at].ordinal();
            table.keep_first(bucket(ordinal), at as u32, |other| items[other as usize].ordinal() == ordinal);
        }
    }
    parallel::build(cx, queries.len(), 1, 16, |start, piece| {
        for (out, &query) in piece.iter_mut().zip(&queries[start..]) {
            let mut first = items.len() as u32;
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

fn classify_ordinals<T: Ordinal>(cx: &Context, items: &[T]) -> Result<Classes> {
    let (least, span) = extent(cx, items)?;
    let key = |at: usize| items[at].ordinal().wrapping_sub(least) as u64;
    if span > u32::MAX.into() {
        return classify_hashed(cx, items.len(), |at| hash_wide(key(at)), |a, b| key(a) == key(b));
    }
    if span >= (SPARSENESS * items.len() as u64).max(256) {
        return classify_hashed(cx, items.len(), |at| hash_narrow(key(at) as u32), |_, _| true);
    }
    let (mut slots, mut firsts) = (limits::collect(std::iter::repeat_n(u32::MAX, span as usize + 1))?, Vec::new());
    let mut ids = limits::allocate(items.len())?;
    for piece in parallel::pieces(cx, items.len()) {
        let piece = piece?;
        limits::reserve(&mut firsts, piece.len().min(slots.len()))?;
        ids.extend(items[piece.clone()].iter().zip(piece).map(|(item, at)| {
            let slot = &mut slots[item.ordinal().wrapping_sub(least) as usize];
            if *slot == u32::MAX {
                *slot = firsts.len() as u32;
                firsts.push(at);
            }
            *slot
        }));
    }
    Ok(Classes { ids, firsts })
}

/// Classifies exactly, then merges the classes that chain.
fn classify_floats(cx: &Context, items: &[f64]) -> Result<Classes> {
    let exact = classify_ordinals(cx, items)?;
    if !cx.numerics.tolerant() {
        return Ok(exact);
    }
    let leaders = chains(cx, limits::collect(exact.firsts.iter().map(|&at| items[at]))?, tolerance(cx))?;
    if leaders.is_empty() {
        return Ok(exact);
    }
    let leader = |ordinal| *leaders.get(&ordinal).unwrap_or(&ordinal);
    classify_ordinals(cx, &limits::collect(items.iter().map(|item| leader(item.ordinal())))?)
}

/// Each cell joins a class whose first cell is the `same`.
fn classify_hashed(
    cx: &Context,
    len: usize,
    hash: impl Fn(usize) -> u32,
    same: impl Fn(usize, usize) -> bool,
) -> Result<Classes> {
    let (mut table, mut ids, mut firsts) = (Table::new(len.min(1 << 14))?, limits::allocate(len)?, Vec::new());
    for piece in parallel::pieces(cx, len) {
        let piece = piece?;
        limits::reserve(&mut firsts, piece.len())?;
        for at in piece {
            let id = table.find_or_add(hash(at), firsts.len() as u32, |id| same(firsts[id as usize], at))?;
            if id as usize == firsts.len() {
                firsts.push(at);
            }
            ids.push(id);
        }
    }
    cx.interrupt.check().map(|()| Classes { ids, firsts })
}
