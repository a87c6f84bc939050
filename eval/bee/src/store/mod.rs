//! Every text, collection and object of a run, each named by a handle. Handle 0 is the unset value.
//!
//! Registers have no types, so the collector takes any of their words that could be a handle for one. It runs only
//! between the machine's steps, when every handle in use is in a register or in the store.

mod copy;
mod items;
mod sequence;
mod sorted;

use std::rc::Rc;

use burin_analysis_bee::tree::{Id, Name};
use burin_analysis_bee::types::Type;
use burin_eval_core::sandbox::memory;
use burin_eval_core::{Interrupt, error};
use burin_jit::{Boxed, Slots, Table, Window};
pub use items::{Items, Packing, character};
pub use sequence::slice_bounds;
pub use sorted::{Key, Keying, Sorted};

use crate::code::Word;
use crate::fault::{Fault, Result, fault, raise};

/// The most memory that a program's values may take together.
const MAX_BYTES: usize = 4 << 30;

/// The collector runs once as much has been allocated as it last kept, within these bounds.
const ALLOWANCE: (usize, usize) = (1 << 20, 1 << 30);

pub struct Store {
    pub slots: Slots<Object>,
    pub interrupt: Interrupt,
    free: Vec<Word>,
    /// The cells of module-level variables, which are never collected.
    permanent: Vec<Word>,
    /// The bytes that the last collection kept, and that have been allocated since.
    kept: usize,
    added: usize,
    allowance: usize,
}

#[derive(Clone, Default)]
pub enum Object {
    #[default]
    Unset,
    /// An array, a list or a text. Its views are good until it is next resized.
    Sequence {
        items: Items,
        resizes: u64,
    },
    View {
        of: Word,
        start: usize,
        len: usize,
        resizes: u64,
    },
    Sorted(Box<Sorted>),
    Record(Rc<Layout>, Box<[Word]>),
    /// A lambda, a range or a variable's cell. A copy of a value shares these.
    Bundle(Box<[Word]>),
}

/// The fields of a record or an object.
pub struct Layout {
    /// In the order of display, each with its position.
    pub fields: Vec<(Name, Type, usize)>,
    /// The positions that hold handles.
    pub handles: Vec<usize>,
    /// An object's constructor, then its ancestors and its trait.
    pub lineage: Vec<Id>,
    /// An object's constructor has a number, by which calls find their methods. The object holds it at [`CLASS`].
    pub class: Option<Word>,
}

pub const CLASS: usize = 0;

impl Layout {
    pub fn new(fields: Vec<(Name, Type, usize)>, lineage: Vec<Id>, class: Option<Word>) -> Self {
        let handles = fields.iter().filter(|(_, ty, _)| !ty.is_scalar()).map(|(.., at)| *at).collect();
        Self { fields, handles, lineage, class }
    }

    /// Fields lie in order of name, so that records with the same fields can stand for each other.
    pub fn of_record(ty: &Type) -> Self {
        let fields = if let Type::Record(fields) = ty { &fields[..] } else { &[] };
        let mut names: Vec<_> = fields.iter().map(|it| &it.name).collect();
        names.sort();
        let placed = fields.iter().map(|it| (it.name.clone(), it.ty.clone(), names.partition_point(|&n| *n < it.name)));
        Self::new(placed.collect(), Vec::new(), None)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().find(|(field, ..)| **field == *name).map(|(.., at)| *at)
    }
}

impl Store {
    pub fn new(interrupt: Interrupt) -> Self {
        let mut slots = Slots::default();
        slots.set(0, Object::Unset);
        Self { slots, interrupt, free: Vec::new(), permanent: Vec::new(), kept: 0, added: 0, allowance: ALLOWANCE.0 }
    }

    pub fn add(&mut self, object: Object) -> Word {
        self.added += object.bytes();
        let handle = self.free.pop().unwrap_or(self.slots.end() as Word);
        self.slots.set(handle as usize, object);
        handle
    }

    /// A cell for a module-level variable.
    pub fn add_permanent(&mut self, word: Word) -> Word {
        let cell = self.add(Object::Bundle([word].into()));
        self.permanent.push(cell);
        cell
    }

    #[inline]
    pub fn get(&self, handle: Word) -> Result<&Object> {
        self.slots.get(handle as usize).filter(|it| !matches!(it, Object::Unset)).ok_or_else(unset)
    }

    pub fn record(&self, handle: Word) -> Result<(&Rc<Layout>, &[Word])> {
        match self.get(handle)? {
            Object::Record(layout, fields) => Ok((layout, fields)),
            _ => Err(unset()),
        }
    }

    pub fn bundle(&self, handle: Word) -> Result<&[Word]> {
        match self.get(handle)? {
            Object::Bundle(words) => Ok(words),
            _ => Err(unset()),
        }
    }

    /// Fails unless there is room for this much more. Ask wherever a program decides the size.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        if self.bytes().saturating_add(bytes) > MAX_BYTES {
            raise!(Unexpected, "memory limit exceeded: a program's values may take {} GiB", MAX_BYTES >> 30);
        }
        // No trial may handle the sandbox's limit.
        if !memory::allows(bytes) {
            return Err(error!(Limit, "there isn't enough memory for {bytes} more bytes").into());
        }
        Ok(self.interrupt.check()?)
    }

    /// About how much memory the objects take.
    pub fn bytes(&self) -> usize {
        self.kept + self.added
    }

    #[inline]
    pub fn wants_collecting(&self) -> bool {
        self.added > self.allowance
    }

    /// Frees each object that can't be reached from these words.
    pub fn collect(&mut self, roots: impl Iterator<Item = Word>) -> Result<()> {
        let (mut is_reached, mut waiting) = (vec![false; self.slots.end()], Vec::new());
        let mut reach = |word: Word, waiting: &mut Vec<Word>| {
            if is_reached.get_mut(word as usize).is_some_and(|it| !std::mem::replace(it, true)) {
                waiting.push(word);
            }
        };
        roots.chain(self.permanent.iter().copied()).for_each(|word| reach(word, &mut waiting));
        let mut kept = 0;
        while let Some(handle) = waiting.pop() {
            self.interrupt.check()?;
            if let Ok(object) = self.get(handle) {
                kept += object.bytes();
                object.each_handle(|word| reach(word, &mut waiting));
            }
        }
        self.free.clear();
        for slot in (1..is_reached.len()).rev() {
            if !is_reached[slot] || matches!(self.slots.get(slot), Some(Object::Unset)) {
                self.slots.take(slot);
                self.free.push(slot as Word);
            }
        }
        // A sweep takes time for each slot, however few are in use.
        let allowance = kept.max(is_reached.len() * size_of::<Object>() / 2).clamp(ALLOWANCE.0, ALLOWANCE.1);
        (self.kept, self.added, self.allowance) = (kept, 0, allowance);
        self.afford(0)
    }
}

impl Clone for Store {
    fn clone(&self) -> Self {
        let mut slots = Slots::default();
        (0..self.slots.end()).for_each(|slot| slots.set(slot, self.slots.get(slot).cloned().unwrap_or_default()));
        let (interrupt, free, permanent) = (self.interrupt.clone(), self.free.clone(), self.permanent.clone());
        Self { slots, interrupt, free, permanent, ..*self }
    }
}

#[cold]
fn unset() -> Fault {
    fault!(Unexpected, "this value is unset")
}

#[cold]
fn no_memory() -> Fault {
    fault!(Unexpected, "there isn't enough memory")
}

impl Object {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Unset | Self::View { .. } => 0,
                Self::Sequence { items, .. } => items.capacity() * items.packing().bytes(),
                Self::Sorted(sorted) => sorted.bytes(),
                Self::Record(_, words) | Self::Bundle(words) => size_of_val(&**words),
            }
    }

    fn each_handle(&self, mut visit: impl FnMut(Word)) {
        match self {
            Self::Sequence { items: Items::Handles(handles), .. } => handles.iter().copied().for_each(visit),
            Self::View { of, .. } => visit(*of),
            Self::Sorted(sorted) if sorted.holds_handles => sorted.entries.values().copied().for_each(visit),
            Self::Record(layout, fields) => layout.handles.iter().for_each(|&at| visit(fields[at])),
            Self::Bundle(words) => words.iter().copied().for_each(visit),
            _ => {}
        }
    }
}

impl Boxed for Object {
    #[inline]
    fn table_mut(&mut self) -> Option<Table<'_>> {
        match self {
            Self::Sequence { items, .. } => items.table(),
            Self::Record(_, words) | Self::Bundle(words) => Some(Table::write(words)),
            _ => None,
        }
    }

    #[inline]
    fn window(&self) -> Option<Window> {
        let Self::View { of, start, len, resizes } = *self else { return None };
        Some(Window { of: of as usize, version: resizes, part: start..start + len })
    }

    #[inline]
    fn version(&self) -> u64 {
        if let Self::Sequence { resizes, .. } = *self { resizes } else { 0 }
    }
}
