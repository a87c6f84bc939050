//! Searching sorted boundaries.
//!
//! - Many queries against integers in a short range read their counts from a table.
//! - Other simple items take binary searches without branches, several at a time so that their loads overlap.
//! - Any other cells take a binary search by comparison.

use std::cmp::Ordering;

use burin_eval_core::Result;

use crate::compare::order_items;
use crate::ordinal::{Ordinal, comparable, ordinals};
use crate::sort::searchable;
use crate::{Array, Context, limits, parallel};

/// How many searches run together.
const LANES: usize = 16;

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
    let Some((x, y)) = comparable(cx, x, y)? else { return Ok(None) };
    let bounds = with_ordinals!(x.data(), items => ordinals(items)?, _ => return Ok(None));
    with_ordinals!(y.data(), items => count_all(cx, &bounds, items).map(Some), _ => Ok(None))
}

/// There is at least one boundary.
fn count_all<T: Ordinal>(cx: &Context, bounds: &[i64], queries: &[T]) -> Result<Vec<i32>> {
    let (below, most) = (bounds[0].saturating_sub(1), bounds[bounds.len() - 1]);
    if below < bounds[0] && below < most && most.abs_diff(below) < queries.len() as u64 / 4 {
        let table = search(cx, bounds, most.abs_diff(below) as usize + 1, &|start, keys| {
            keys.iter_mut().zip(start as i64..).for_each(|(key, at)| *key = below + at);
        })?;
        return parallel::build(cx, queries.len(), 1, 1, |start, piece| {
            let (table, place) = (&table[..], move |query: &T| query.ordinal().clamp(below, most).abs_diff(below));
            piece.iter_mut().zip(&queries[start..]).for_each(|(count, query)| *count = table[place(query) as usize]);
        });
    }
    search(cx, bounds, queries.len(), &|start, keys| {
        keys.iter_mut().zip(&queries[start..]).for_each(|(key, query)| *key = query.ordinal());
    })
}

/// `read` gives the keys from a position.
fn search(cx: &Context, bounds: &[i64], len: usize, read: &(dyn Fn(usize, &mut [i64]) + Sync)) -> Result<Vec<i32>> {
    parallel::build(cx, len, LANES, 8, |start, piece| {
        for (counts, start) in piece.chunks_mut(LANES).zip((start..).step_by(LANES)) {
            let (mut keys, mut lows, mut left) = ([0; LANES], [0; LANES], bounds.len());
            read(start, &mut keys[..counts.len()]);
            while left > 1 {
                let half = left / 2;
                for (low, key) in lows.iter_mut().zip(keys) {
                    *low = std::hint::select_unpredictable(bounds[*low + half] <= key, *low + half, *low);
                }
                left -= half;
            }
            for (count, (low, key)) in counts.iter_mut().zip(lows.into_iter().zip(keys)) {
                *count = low as i32 + i32::from(bounds[low] <= key);
            }
        }
    })
}
