//! Hashes of any cells, such that cells which match have the same hash.
//!
//! Matching forgives two things, so the arguments are surveyed first. Numbers that chain within tolerance all hash as
//! the least of them. If records list their keys in different orders, the order of items is left out of the hash.

use burin_eval_core::Result;
use burin_layout::{Keys, Layout};
use rustc_hash::FxHashMap;

use crate::compare::{floats_match, tolerance};
use crate::ordinal::Ordinal;
use crate::sort::{Direction, sort};
use crate::table::{hash_wide, mix};
use crate::{Array, Complex, Context, Data, Value, limits, parallel};

pub(crate) struct Fingerprints<'a> {
    cx: &'a Context,
    /// For the ordinal of each number that is close to a smaller one, the ordinal that stands for both.
    leaders: FxHashMap<i64, i64>,
    unordered: bool,
}

impl<'a> Fingerprints<'a> {
    /// Prepares to hash the cells of these arrays, each with its cells' layout.
    pub fn new(cx: &'a Context, arrays: &[(&Array, &Layout)]) -> Result<Self> {
        let (mut orders, mut unordered, mut inexact) = (FxHashMap::<usize, Keys>::default(), false, false);
        let mut survey_keys = |layout: &Layout| {
            for keys in (0..layout.rank()).filter_map(|axis| layout.keys(axis)) {
                unordered |= orders.entry(keys.len()).or_insert_with(|| keys.clone()) != keys;
            }
        };
        for &(array, cell) in arrays {
            survey_keys(cell);
            visit(cx, array, &mut |part| {
                if !part.is(array) && part.layout().has_labels() {
                    survey_keys(part.layout());
                }
                inexact = inexact || may_be_inexact(part);
                Ok(())
            })?;
        }
        let mut leaders = FxHashMap::default();
        if inexact && cx.numerics.tolerant() {
            let mut numbers = Vec::new();
            for (array, _) in arrays {
                visit(cx, array, &mut |part| {
                    limits::reserve(&mut numbers, part.len())?;
                    numbers.extend(part.items().filter_map(|item| item.as_complex()).map(project));
                    Ok(())
                })?;
            }
            // A projection can stretch the gap between two complex numbers by a small factor.
            leaders = chains(cx, numbers, 4.0 * tolerance(cx))?;
        }
        Ok(Self { cx, leaders, unordered })
    }

    /// The hash of `len` items from a position. After an interrupt it means nothing.
    pub fn of(&self, array: &Array, start: usize, len: usize) -> u64 {
        let range = start..start + len;
        match array.data() {
            Data::Char(items) => self.combine(items[range].iter().map(|&item| item as u64)),
            Data::F64(items) => self.combine(items[range].iter().map(|&item| self.number(item))),
            Data::Mixed(_) if self.cx.interrupt.check().is_err() => 0,
            Data::Mixed(items) => self.combine(items[range].iter().map(|item| self.value(item))),
            _ => self.combine(range.map(|at| self.value(&array.item(at)))),
        }
    }

    fn combine(&self, hashes: impl Iterator<Item = u64>) -> u64 {
        if self.unordered { hashes.fold(0, |sum, hash| sum.wrapping_add(mix(0, hash))) } else { hashes.fold(0, mix) }
    }

    #[inline]
    fn value(&self, value: &Value) -> u64 {
        match value {
            Value::Char(character) => *character as u64,
            Value::Array(array) => {
                array.shape().iter().fold(self.of(array, 0, array.len()), |hash, &len| mix(hash, len as u64))
            }
            _ => value.as_complex().map_or(0, |number| self.number(project(number))),
        }
    }

    #[inline]
    fn number(&self, number: f64) -> u64 {
        let ordinal = number.ordinal();
        *self.leaders.get(&ordinal).unwrap_or(&ordinal) as u64
    }
}

/// The characters of each item, if all are plain strings. Those need no survey, and threads can share them.
pub(crate) fn strings(array: &Array) -> Result<Option<Vec<&[char]>>> {
    fn text(item: &Value) -> Option<&[char]> {
        item.as_array().filter(|it| it.rank() == 1 && !it.layout().has_labels())?.as_slice()
    }
    let Some(items) = array.as_slice::<Value>().filter(|it| it.first().and_then(text).is_some()) else {
        return Ok(None);
    };
    let mut texts = limits::allocate(items.len())?;
    texts.extend(items.iter().map_while(text));
    Ok((texts.len() == items.len()).then_some(texts))
}

pub(crate) fn hash_texts(cx: &Context, texts: &[&[char]]) -> Result<Vec<u32>> {
    let hash = |text: &[char]| {
        // Three characters fit in a word.
        let word = |three: &[char]| three.iter().fold(0, |word, &character| word << 21 | character as u64);
        hash_wide(text.chunks(3).map(word).fold(text.len() as u64, mix))
    };
    parallel::build(cx, texts.len(), 1, 32, |start, piece| {
        piece.iter_mut().zip(&texts[start..]).for_each(|(slot, text)| *slot = hash(text));
    })
}

/// For each number that a chain of matches joins to a smaller one, its ordinal and that of the chain's least.
pub(crate) fn chains(cx: &Context, numbers: Vec<f64>, tolerance: f64) -> Result<FxHashMap<i64, i64>> {
    let sorted = sort(cx, &Array::vector(numbers), Direction::Up)?;
    let chains = sorted.as_slice::<f64>().unwrap_or_default().chunk_by(|&a, &b| floats_match(a, b, tolerance));
    let pairs = chains.flat_map(|chain| chain.iter().map(|member| (member.ordinal(), chain[0].ordinal())));
    Ok(pairs.filter(|(member, leader)| member != leader).collect())
}

/// Calls `look` on an array and on every array inside it.
fn visit(cx: &Context, array: &Array, look: &mut dyn FnMut(&Array) -> Result<()>) -> Result<()> {
    cx.interrupt.check()?;
    look(array)?;
    let items = array.as_slice::<Value>().unwrap_or_default();
    items.iter().filter_map(Value::as_array).try_for_each(|item| visit(cx, item, look))
}

fn may_be_inexact(array: &Array) -> bool {
    let inexact = |kind: burin_layout::Kind| kind.is_number() && !kind.is_exact();
    match array.data() {
        Data::Mixed(items) => items.iter().any(|item| item.is_atom() && inexact(item.kind())),
        _ => inexact(array.kind()),
    }
}

/// A real that is close for close numbers, and seldom for others: the weight is no simple fraction.
#[inline]
fn project(number: Complex) -> f64 {
    const WEIGHT: f64 = std::f64::consts::LN_2;
    if number.im == 0.0 {
        return number.re;
    }
    (number.re.abs() + WEIGHT * number.im.abs()).copysign(number.re + WEIGHT * number.im)
}
