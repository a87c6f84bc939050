//! The library rules that need more than a few steps of register code. `lower/library.rs` has the others.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use burin_analysis_bee::tree::Library;
use burin_analysis_bee::types::Type;

use crate::code::Word;
use crate::fault::{Result, raise};
use crate::machine::World;
use crate::number::{Conversion, Number, fixed, fraction};
use crate::store::{Keying, Packing, Store};
use crate::text;

/// Sorting this many texts takes about a tenth of a second.
const SORTED_AT_ONCE: usize = 1 << 18;

/// `first` is the type of the first argument.
pub fn call(world: &mut World, rule: Library, first: &Type, arguments: &[Word]) -> Result<Word> {
    let (store, word) = (&world.store, arguments[0]);
    let text = |at: usize| store.text(arguments[at]);
    let integer = |value: i128| Conversion::fit(Number::integer(value), &Type::Integer);
    let made = match rule {
        Library::Length => return Ok(store.length(word)? as Word),
        Library::Floor => return integer(Number::of(word, first).floor()),
        Library::Ceil => return integer(Number::of(word, first).ceil()),
        Library::Round => return integer(Number::of(word, first).rounded(0)),
        Library::Gcd => return integer(gcd((word as i64).unsigned_abs(), (arguments[1] as i64).unsigned_abs()).into()),
        Library::ParseZ => return text::scalar(&text(0)?, &Type::Integer),
        Library::ParseR => return text::scalar(&text(0)?, &Type::Real),
        Library::Contains => return Ok(text(0)?.contains(&text(1)?).into()),
        Library::Find => {
            let whole = text(0)?;
            return integer(whole.find(&text(1)?).map_or(-1, |at| whole[..at].chars().count() as i128));
        }
        Library::Split => {
            let (whole, separator) = (text(0)?, text(1)?);
            return split(&mut world.store, &whole, &separator);
        }
        Library::Sorted => return sorted(&mut world.store, word, first.item().unwrap_or(first)),
        Library::Reverse => return reverse(&mut world.store, word, first.item().unwrap_or(first)),
        Library::Kind => store.record(word)?.0.lineage.first().map_or("Object", |id| &id.name).into(),
        Library::Exact => fixed::trimmed(Number::of(word, first).rounded(fraction(first)), fraction(first), usize::MAX),
        Library::Upper => text(0)?.to_ascii_uppercase(),
        Library::Lower => text(0)?.to_ascii_lowercase(),
        Library::Trim => trim(&text(0)?).into(),
        Library::Replace => replace(store, text(0)?, &text(1)?, &text(2)?)?,
        Library::Join => {
            let mut writer = world.writer()?;
            writer.elements((word, first), &text(1)?)?;
            writer.text
        }
        _ => raise!(Unexpected, "{rule:?} has no service"),
    };
    world.store.add_text(&made)
}

/// Without the ASCII white space at its ends.
pub fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\n', '\u{b}', '\u{c}', '\r'])
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn replace(store: &Store, whole: String, old: &str, new: &str) -> Result<String> {
    if old.is_empty() {
        return Ok(whole);
    }
    store.afford(whole.matches(old).count().saturating_mul(new.len()).saturating_mul(size_of::<char>()))?;
    Ok(whole.replace(old, new))
}

fn split(store: &mut Store, whole: &str, separator: &str) -> Result<Word> {
    // An empty pattern also matches at both ends, where there is no piece.
    let pieces = whole.split(separator).filter(|piece| !(separator.is_empty() && piece.is_empty()));
    let pieces: Vec<_> = pieces.map(|piece| store.add_text(piece)).collect::<Result<_>>()?;
    store.add_words(Packing::Handles, pieces.into_iter())
}

fn reverse(store: &mut Store, sequence: Word, item: &Type) -> Result<Word> {
    let mut items = store.room(Packing::of(item), store.length(sequence)?)?;
    store.words(sequence)?.rev().try_for_each(|word| store.interrupt.check().map(|()| items.push(word)))?;
    Ok(store.add_items(items))
}

fn sorted(store: &mut Store, sequence: Word, item: &Type) -> Result<Word> {
    let (words, mut items) = (store.words(sequence)?, store.room(Packing::of(item), store.length(sequence)?)?);
    match Keying::of(item) {
        Keying::Scalar(kind) => sort(store, words, |&word| kind.rank(word), |word| items.push(word))?,
        Keying::Text => {
            let texts: Vec<_> = words.map(|word| Ok((store.text(word)?, word))).collect::<Result<_>>()?;
            sort(store, 0..texts.len(), |&at| (&texts[at].0, at), |at| items.push(texts[at].1))?;
        }
    }
    Ok(store.add_items(items))
}

/// Hands over the values in order. It sorts them in runs and merges those, so that it can be interrupted.
fn sort<T: Copy, K: Ord>(
    store: &Store,
    mut values: impl ExactSizeIterator<Item = T>,
    key: impl Fn(&T) -> K,
    mut take: impl FnMut(T),
) -> Result<()> {
    let mut runs = Vec::new();
    while values.len() > 0 {
        store.interrupt.check()?;
        let mut run: Vec<_> = values.by_ref().take(SORTED_AT_ONCE).collect();
        run.sort_unstable_by_key(&key);
        runs.push(run);
    }
    let mut heads: BinaryHeap<_> = runs.iter().enumerate().map(|(run, it)| Reverse((key(&it[0]), run, 0))).collect();
    while let Some(mut head) = heads.peek_mut() {
        store.interrupt.check()?;
        let Reverse((_, run, at)) = *head;
        take(runs[run][at]);
        match runs[run].get(at + 1) {
            Some(next) => *head = Reverse((key(next), run, at + 1)),
            None => _ = PeekMut::pop(head),
        }
    }
    Ok(())
}
