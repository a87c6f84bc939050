//! The tables that compiled code holds. Each slot has a place of its own here, so using one never closes another.

use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Holds {
    /// One for each slot, up to the last that has been held.
    pub all: Vec<Cell<Hold>>,
    /// The slots whose holds are windows. Any release ends them all, which saves knowing whose items each shows.
    windows: RefCell<Vec<usize>>,
}

/// A table that is open for writing.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    pub storage: u32,
    /// The logarithm of an item's bytes.
    pub shift: u32,
    pub start: *mut u8,
    pub len: usize,
    pub version: u64,
}

const FREE: Hold = Hold { storage: u32::MAX, shift: 0, start: std::ptr::null_mut(), len: 0, version: 0 };

/// Some of the items of the value in another slot, for as long as that has this version.
pub struct Window {
    pub of: usize,
    pub version: u64,
    pub part: Range<usize>,
}

impl Holds {
    #[inline]
    pub fn get(&self, slot: usize) -> Option<&Cell<Hold>> {
        self.all.get(slot).filter(|it| it.get().storage != FREE.storage)
    }

    #[inline]
    pub fn take(&mut self, slot: usize, hold: Hold) {
        if slot >= self.all.len() {
            self.all.resize(slot + 1, Cell::new(FREE));
        }
        self.all[slot].set(hold);
    }

    /// None unless the window is on a table that is held, and is still good.
    pub fn take_window(&mut self, slot: usize, Window { of, version, part }: &Window) -> Option<()> {
        let whole = self.get(*of)?.get();
        if whole.version != *version || part.start > part.end || part.end > whole.len {
            return None;
        }
        self.take(slot, Hold { start: whole.start.wrapping_add(part.start << whole.shift), len: part.len(), ..whole });
        self.windows.get_mut().push(slot);
        Some(())
    }

    #[inline]
    pub fn release(&self, slot: usize) {
        if let Some(hold) = self.get(slot) {
            hold.set(FREE);
            if !self.windows.borrow().is_empty() {
                self.release_windows();
            }
        }
    }

    /// Releases the holds from `end` on.
    #[inline]
    pub fn truncate(&mut self, end: usize) {
        if end < self.all.len() {
            self.release_windows();
            self.all.truncate(end);
        }
    }

    #[cold]
    fn release_windows(&self) {
        self.windows.borrow_mut().drain(..).filter_map(|slot| self.all.get(slot)).for_each(|hold| hold.set(FREE));
    }
}
