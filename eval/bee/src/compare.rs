//! Equality, order and membership, across types.

use std::cmp::Ordering;

use burin_analysis_bee::types::Type;
use rustc_hash::FxHashSet;

use crate::code::Word;
use crate::fault::Result;
use crate::number::{Number, Span};
use crate::store::{Key, Object, Sorted, Store, character};

/// A word with its type.
pub type Typed<'a> = (Word, &'a Type);

/// The order of two scalars or texts.
pub fn order(store: &Store, left: Typed, right: Typed) -> Result<Ordering> {
    Ok(match (left.1, right.1) {
        (Type::Text, Type::Text) => {
            let xs = store.words(left.0)?.take_while(|_| store.interrupt.check().is_ok());
            let order = xs.cmp(store.words(right.0)?);
            store.interrupt.check().map(|()| order)?
        }
        (Type::Text, _) => store.words(left.0)?.cmp([right.0]),
        (_, Type::Text) => order(store, right, left)?.reverse(),
        _ => Number::of(left.0, left.1).order(Number::of(right.0, right.1)),
    })
}

/// It keeps a list instead of recursing, and takes a pair that it meets again as equal, so cycles end.
pub fn equal<'a>(store: &'a Store, left: Typed<'a>, right: Typed<'a>) -> Result<bool> {
    for (word, _) in [left, right].into_iter().filter(|(_, ty)| !ty.is_scalar()) {
        store.get(word)?;
    }
    let mut pairs = Pairs { store, waiting: Vec::new(), met: FxHashSet::default() };
    let mut is_equal = if is_simple(left.1) || is_simple(right.1) {
        order(store, left, right)?.is_eq()
    } else {
        pairs.have_equal_parts(left, right)?
    };
    while is_equal && let Some((left, right)) = pairs.waiting.pop() {
        is_equal = pairs.have_equal_parts(left, right)?;
    }
    Ok(is_equal)
}

fn is_simple(ty: &Type) -> bool {
    ty.is_scalar() || *ty == Type::Text
}

struct Pairs<'a> {
    store: &'a Store,
    waiting: Vec<(Typed<'a>, Typed<'a>)>,
    met: FxHashSet<(Word, Word)>,
}

impl<'a> Pairs<'a> {
    /// Whether two references are equal, leaving aside the parts that now wait their turn.
    fn have_equal_parts(&mut self, (left, of_left): Typed<'a>, (right, of_right): Typed<'a>) -> Result<bool> {
        let store = self.store;
        match (store.get(left)?, store.get(right)?, of_left.item().zip(of_right.item())) {
            (Object::Record(layout, xs), Object::Record(other, ys), _) => {
                let is_alike = layout.lineage.first() == other.lineage.first() && xs.len() == ys.len();
                let pair = |(name, ty, at): &'a (_, Type, usize)| {
                    let (_, of_other, there) = other.fields.iter().find(|(it, ..)| it == name)?;
                    Some(((xs[*at], ty), (ys[*there], of_other)))
                };
                match layout.fields.iter().map(pair).collect::<Option<Vec<_>>>() {
                    Some(pairs) if is_alike => self.all(pairs.into_iter()),
                    _ => Ok(false),
                }
            }
            (Object::Sorted(xs), Object::Sorted(ys), Some((of_x, of_y))) => {
                let mut keys = xs.entries.keys().zip(ys.entries.keys());
                let is_alike = xs.entries.len() == ys.entries.len()
                    && keys.all(|keys| match keys {
                        (Key::Rank(x), Key::Rank(y)) => {
                            Number::of(xs.scalar(*x), of_x).order(Number::of(ys.scalar(*y), of_y)).is_eq()
                        }
                        (x, y) => x == y,
                    });
                match (of_left, of_right) {
                    (Type::Map(_, of_x), Type::Map(_, of_y)) if is_alike => self
                        .all(xs.entries.values().zip(ys.entries.values()).map(|(&x, &y)| ((x, &**of_x), (y, &**of_y)))),
                    _ => Ok(is_alike),
                }
            }
            (Object::Bundle(xs), Object::Bundle(ys), Some((of_x, of_y))) => {
                Ok(xs[2..] == ys[2..] && self.all((0..2).map(|at| ((xs[at], of_x), (ys[at], of_y))))?)
            }
            (_, _, Some((of_x, of_y))) => {
                let (xs, ys) = (store.words(left)?, store.words(right)?);
                Ok(xs.len() == ys.len() && self.all(xs.zip(ys).map(|(x, y)| ((x, of_x), (y, of_y))))?)
            }
            _ => Ok(left == right),
        }
    }

    fn all(&mut self, pairs: impl Iterator<Item = (Typed<'a>, Typed<'a>)>) -> Result<bool> {
        for (left, right) in pairs {
            self.store.interrupt.check()?;
            let differs = if is_simple(left.1) || is_simple(right.1) {
                order(self.store, left, right)?.is_ne()
            } else if left.0 == 0 || right.0 == 0 {
                // A field that is unset in both, such as the end of two chains, is no difference.
                left.0 != right.0
            } else {
                self.waiting.extend(self.met.insert((left.0, right.0)).then_some((left, right)));
                false
            };
            if differs {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn is_member(store: &Store, (word, ty): Typed, (within, of_within): Typed) -> Result<bool> {
    match (of_within, ty) {
        (Type::Range(item), _) => Ok(Span::of_range(store.bundle(within)?, item)?.contains(Number::of(word, ty))),
        (Type::Text, Type::Text) => Ok(store.text(within)?.contains(&store.text(word)?)),
        (Type::Set(key) | Type::Map(key, _), _) => has_key(store, store.sorted(within)?, key, (word, ty)),
        _ => {
            let item = of_within.item().unwrap_or(ty);
            for other in store.words(within)? {
                store.interrupt.check()?;
                if equal(store, (word, ty), (other, item))? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
    }
}

fn has_key(store: &Store, sorted: &Sorted, of_key: &Type, (word, ty): Typed) -> Result<bool> {
    let key = match (of_key, ty) {
        (Type::Text, Type::Text) => Some(store.key(sorted.keying, word)?),
        (Type::Text, _) => Some(Key::Text(character(word).to_string().into())),
        (_, Type::Text) => None,
        _ => Number::of(word, ty).exactly(of_key).map(|word| store.key(sorted.keying, word)).transpose()?,
    };
    Ok(key.is_some_and(|key| sorted.entries.contains_key(&key)))
}

pub fn is_subset(store: &Store, (part, of_part): Typed, (whole, of_whole): Typed) -> Result<bool> {
    let (part, whole) = (store.sorted(part)?, store.sorted(whole)?);
    for key in part.entries.keys() {
        let is_there = match (key, of_part.item().zip(of_whole.item())) {
            (Key::Rank(rank), Some((ty, of_key))) => has_key(store, whole, of_key, (part.scalar(*rank), ty))?,
            _ => whole.entries.contains_key(key),
        };
        if !is_there {
            return Ok(false);
        }
    }
    Ok(true)
}
