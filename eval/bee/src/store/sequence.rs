//! Arrays, lists, texts and views: making, indexing, slicing and resizing them.

use std::ops::Range;

use burin_analysis_bee::types::Ends;

use super::items::AT_ONCE;
use super::{Items, Object, Packing, Store, character, no_memory, unset};
use crate::code::Word;
use crate::fault::{Fault, Result, fault, raise};

impl Store {
    pub fn add_items(&mut self, items: Items) -> Word {
        self.add(Object::Sequence { items, resizes: 0 })
    }

    pub fn add_words(&mut self, packing: Packing, words: impl ExactSizeIterator<Item = Word>) -> Result<Word> {
        let mut items = self.room(packing, words.len())?;
        words.for_each(|word| items.push(word));
        Ok(self.add_items(items))
    }

    pub fn add_text(&mut self, text: &str) -> Result<Word> {
        let mut items = self.room(Packing::Characters, text.chars().count())?;
        text.chars().try_for_each(|it| self.interrupt.check().map(|()| items.push(it.into())))?;
        Ok(self.add_items(items))
    }

    /// No elements yet, with room for so many.
    pub fn room(&self, packing: Packing, count: usize) -> Result<Items> {
        self.afford(count.saturating_mul(packing.bytes()))?;
        let mut items = Items::new(packing);
        if items.reserve(count) { Ok(items) } else { Err(no_memory()) }
    }

    /// The elements that a sequence or a view is part of, and which part.
    #[inline]
    pub fn window(&self, handle: Word) -> Result<(&Items, Range<usize>)> {
        match *self.get(handle)? {
            Object::Sequence { ref items, .. } => Ok((items, 0..items.len())),
            Object::View { of, start, len, resizes } => match self.get(of)? {
                Object::Sequence { items, resizes: now } if *now == resizes => Ok((items, start..start + len)),
                _ => raise!(OutOfRange, "this slice was taken before the array was resized"),
            },
            _ => Err(unset()),
        }
    }

    pub fn words(&self, handle: Word) -> Result<impl DoubleEndedIterator<Item = Word> + ExactSizeIterator + Clone> {
        let (items, part) = self.window(handle)?;
        Ok(part.map(|at| items.get(at)))
    }

    pub fn characters(&self, handle: Word) -> Result<impl Iterator<Item = char>> {
        Ok(self.words(handle)?.map(character))
    }

    pub fn text(&self, handle: Word) -> Result<String> {
        let mut text = String::with_capacity(self.length(handle)?);
        self.characters(handle)?.try_for_each(|it| self.interrupt.check().map(|()| text.push(it)))?;
        Ok(text)
    }

    #[inline]
    pub fn length(&self, handle: Word) -> Result<usize> {
        match self.get(handle)? {
            Object::Sorted(sorted) => Ok(sorted.entries.len()),
            _ => Ok(self.window(handle)?.1.len()),
        }
    }

    /// An element, a field or what a cell holds.
    #[inline]
    pub fn load(&self, handle: Word, index: Word) -> Result<Word> {
        match self.get(handle)? {
            Object::Record(_, words) | Object::Bundle(words) => Ok(words[index as usize]),
            _ => {
                let (items, part) = self.window(handle)?;
                Ok(items.get(position(index, part)?))
            }
        }
    }

    #[inline]
    pub fn put(&mut self, handle: Word, index: Word, word: Word) -> Result<()> {
        let (owner, at) = match *self.get(handle)? {
            Object::Record(..) | Object::Bundle(_) => (handle, index as usize),
            Object::View { of, .. } => (of, position(index, self.window(handle)?.1)?),
            _ => (handle, position(index, self.window(handle)?.1)?),
        };
        match self.slots.get_mut(owner as usize) {
            Object::Sequence { items, .. } => items.set(at, word),
            Object::Record(_, words) | Object::Bundle(words) => words[at] = word,
            _ => return Err(unset()),
        }
        Ok(())
    }

    /// Stores one word in each of some elements.
    pub fn fill(&mut self, handle: Word, part: Range<usize>, word: Word) -> Result<()> {
        let first = self.window(handle)?.1.start;
        let owner = if let Object::View { of, .. } = *self.get(handle)? { of } else { handle };
        let Object::Sequence { items, .. } = self.slots.get_mut(owner as usize) else { return Err(unset()) };
        for start in part.clone().step_by(AT_ONCE) {
            self.interrupt.check()?;
            items.fill(first + start..first + part.end.min(start + AT_ONCE), word);
        }
        Ok(())
    }

    pub fn fill_with_copies(&mut self, handle: Word, mut part: Range<usize>, original: Word) -> Result<()> {
        part.try_for_each(|at| self.copy(original).and_then(|copy| self.put(handle, at as Word, copy)))
    }

    pub fn view(&mut self, handle: Word, part: Range<usize>) -> Result<Word> {
        let (of, start, resizes) = match *self.get(handle)? {
            Object::Sequence { resizes, .. } => (handle, 0, resizes),
            Object::View { of, start, resizes, .. } => (of, start, resizes),
            _ => return Err(unset()),
        };
        Ok(self.add(Object::View { of, start: start + part.start, len: part.len(), resizes }))
    }

    /// A shallow copy of some of the elements.
    pub fn part(&self, handle: Word, part: Range<usize>) -> Result<Items> {
        let (items, whole) = self.window(handle)?;
        let mut copy = self.room(items.packing(), part.len())?;
        copy.append(items, whole.start + part.start..whole.start + part.end, &self.interrupt)?;
        Ok(copy)
    }

    pub fn whole(&self, handle: Word) -> Result<Items> {
        self.part(handle, 0..self.length(handle)?)
    }

    /// A new sequence of the elements of these, one after another.
    pub fn concatenate(&mut self, first: Word, second: Word) -> Result<Word> {
        let parts = [self.window(first)?, self.window(second)?];
        let mut joined = self.room(parts[0].0.packing(), parts[0].1.len() + parts[1].1.len())?;
        parts.into_iter().try_for_each(|(items, part)| joined.append(items, part, &self.interrupt))?;
        Ok(self.add_items(joined))
    }

    /// The elements, about to be resized, with room for so many more.
    #[inline]
    pub fn resize(&mut self, handle: Word, more: usize) -> Result<&mut Items> {
        let (mut extra, mut bytes) = (0, 0);
        match self.get(handle)? {
            Object::Sequence { items, .. } if more > items.capacity() - items.len() => {
                // Growing by half keeps appends cheap.
                extra = more.max(items.len() / 2).max(4);
                bytes = extra.saturating_mul(items.packing().bytes());
                self.afford(bytes)?;
            }
            Object::Sequence { .. } => {}
            _ => raise!(OutOfRange, "a slice of an array can't be resized"),
        }
        self.added += bytes;
        let Object::Sequence { items, resizes } = self.slots.get_mut(handle as usize) else { return Err(unset()) };
        *resizes += 1;
        if extra == 0 || items.reserve(extra) { Ok(items) } else { Err(no_memory()) }
    }

    #[inline]
    pub fn push(&mut self, handle: Word, word: Word) -> Result<()> {
        match self.slots.get_mut(handle as usize) {
            Object::Sequence { items, resizes } if items.len() < items.capacity() => {
                *resizes += 1;
                items.push(word);
            }
            _ => self.resize(handle, 1)?.push(word),
        }
        Ok(())
    }

    pub fn extend(&mut self, handle: Word, more: &Items) -> Result<()> {
        if more.len() > 0 {
            let interrupt = self.interrupt.clone();
            self.resize(handle, more.len())?.append(more, 0..more.len(), &interrupt)?;
        }
        Ok(())
    }

    /// Appends copies of a value, which are deep if it is a reference.
    pub fn grow(&mut self, handle: Word, count: i64, word: Word) -> Result<()> {
        let Ok(count) = usize::try_from(count) else { raise!(OutOfRange, "an array can't have {count} new elements") };
        if count == 0 {
            return self.window(handle).map(drop);
        }
        if self.resize(handle, count)?.packing() != Packing::Handles || word == 0 {
            for done in (0..count).step_by(AT_ONCE) {
                self.interrupt.check()?;
                self.resize(handle, 0)?.push_copies(word, AT_ONCE.min(count - done));
            }
            return Ok(());
        }
        for left in (0..count).rev() {
            let before = self.added;
            let copy = self.copy(word)?;
            // Each copy costs the same, so too many are refused at the first.
            self.afford((self.added - before).saturating_mul(left))?;
            self.resize(handle, 0)?.push(copy);
        }
        Ok(())
    }

    /// Drops elements from one end of a list.
    pub fn shorten(&mut self, handle: Word, count: i64, from_front: bool) -> Result<()> {
        let len = self.length(handle)?;
        let Some(count) = usize::try_from(count).ok().filter(|&count| count <= len) else {
            raise!(OutOfRange, "{count} elements can't be dropped from a list of {len}");
        };
        self.resize(handle, 0)?.remove(if from_front { 0..count } else { len - count..len });
        Ok(())
    }
}

#[inline]
fn position(index: Word, part: Range<usize>) -> Result<usize> {
    let at = from_start(index as i64, part.len()) as usize;
    if at < part.len() { Ok(part.start + at) } else { Err(outside(index as i64, part.len())) }
}

#[inline]
fn from_start(index: i64, len: usize) -> i64 {
    if index < 0 { index + len as i64 } else { index }
}

#[cold]
fn outside(index: i64, len: usize) -> Fault {
    match len {
        0 => fault!(OutOfRange, "index {index} is outside an empty value"),
        _ => fault!(OutOfRange, "index {index} is outside 0..{}", len - 1),
    }
}

/// The positions that a slice covers in a value of this length.
pub fn slice_bounds(from: i64, to: i64, ends: Ends, len: usize) -> Result<Range<usize>> {
    let start = from_start(from, len).saturating_add(ends.skips_first.into());
    let end = from_start(to, len).saturating_add((!ends.skips_last).into());
    // Dropping the first bound of `0!!0` leaves a start that is past the end, yet nothing lies outside.
    let last_start = len + usize::from(ends.skips_first && start > end);
    match (usize::try_from(start), usize::try_from(end)) {
        (Ok(start), Ok(end)) if start <= last_start && end <= len => Ok(start.min(len)..end.max(start.min(len))),
        _ => raise!(OutOfRange, "the slice {from}{}{to} is outside a value of length {len}", ends.dots()),
    }
}
