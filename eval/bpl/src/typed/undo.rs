//! Taking back what a failed run wrote to outer names.
//!
//! Arrays are copied on write, so keeping the old value is enough, but then the first write copies it. That suits a
//! long run and not a short one, so a run first notes single items, and keeps the whole once that has cost as much.

use burin_array::{Kind, Layout, Value};
use burin_jit::Slots;
use smallvec::SmallVec;

use super::held::Held;

/// Noting an item takes about as long as copying this many.
const ITEMS_PER_NOTE: usize = 64;

#[derive(Default)]
pub struct Undo {
    /// The slots whose old values can still be had only from the notes.
    watched: SmallVec<[usize; 4]>,
    notes: Vec<(usize, Note)>,
    /// The items that have had to be copied for writes of which no note could be made.
    pub copied: usize,
}

enum Note {
    Whole(Held),
    Item(usize, Value),
    /// A vector had this length.
    Length(usize),
}

impl Undo {
    /// Starts afresh, with the slots that may be written.
    #[inline]
    pub fn start(&mut self, slots: &Slots<Held>, written: &[usize]) {
        // Looking at a slot closes it for writing, so that the next store is heard of.
        written.iter().for_each(|&slot| _ = slots.get(slot));
        self.notes.clear();
        self.watched.clear();
        self.watched.extend_from_slice(written);
    }

    /// Comes before a write of one item, and says whether the next must be told of too.
    #[inline]
    pub fn before_item(&mut self, slots: &Slots<Held>, slot: usize, index: usize) -> bool {
        match slots.get(slot) {
            _ if !self.watched.contains(&slot) => return false,
            Some(Held::Value(array)) if index < array.size() && self.notes.len() < array.size() / ITEMS_PER_NOTE => {
                self.notes.push((slot, Note::Item(index, array.item(index))));
                return true;
            }
            _ => self.keep(slots, slot),
        }
        false
    }

    /// Comes before any other write in place. `appended` is what it adds to the end, if that is all that it does.
    #[inline]
    pub fn before_write(&mut self, slots: &Slots<Held>, slot: usize, appended: Option<&Value>) {
        let Some(Held::Value(old)) = slots.get(slot).filter(|_| self.watched.contains(&slot)) else { return };
        let keeps_kind = |more: &Value| more.kind() == old.kind() && old.kind() != Kind::Mixed && more.is_atom();
        let is_plain =
            old.rank() == 1 && !old.layout().has_labels() && old.as_array().is_some_and(|it| it.renderer().is_none());
        if is_plain && appended.is_some_and(keeps_kind) && self.notes.len() < old.size() / ITEMS_PER_NOTE {
            self.notes.push((slot, Note::Length(old.size())));
        } else {
            self.copied += if self.notes.len() < old.size() / ITEMS_PER_NOTE { old.size() } else { 0 };
            self.keep(slots, slot);
        }
    }

    /// Keeps all that a slot holds, unless that has been done.
    #[inline]
    pub fn keep(&mut self, slots: &Slots<Held>, slot: usize) {
        if let Some(at) = self.watched.iter().position(|&it| it == slot) {
            self.watched.swap_remove(at);
            self.notes.push((slot, Note::Whole(slots.get(slot).cloned().unwrap_or_default())));
        }
    }

    /// Puts everything back.
    pub fn take_back(&mut self, slots: &mut Slots<Held>) {
        while let Some((slot, note)) = self.notes.pop() {
            match (slots.get_mut(slot), note) {
                (held, Note::Whole(old)) => *held = old,
                (Held::Value(Value::Array(array)), Note::Item(at, old)) => drop(array.set(at, old)),
                (Held::Value(Value::Array(array)), Note::Length(len)) => {
                    if let Ok(old) = array.slice(Layout::vector(len), 0..len) {
                        *array = old;
                    }
                }
                _ => {}
            }
        }
    }
}
