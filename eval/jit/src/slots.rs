//! The values that a runtime keeps for compiled code, which names them by number and indexes their items.
//!
//! The first access to a slot asks its value for a [`Table`], and remembers where the items are in a small cache that
//! compiled code reads directly, or in the slot's own [`Hold`] if the code holds its tables. That is a borrow which
//! outlives the call that made it. It is sound because the slots own their values, and every way to reach one first
//! ends the borrows that would conflict.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use crate::holds::{Hold, Holds};
use crate::{Type, Window};

/// The most axes whose lengths a table can carry.
pub const MAX_AXES: usize = 3;

/// The slots whose tables are remembered at once. Those whose numbers differ by a multiple of it take turns.
pub(crate) const CACHED: usize = 512;

/// A key is a slot's number times this, plus its storage.
pub(crate) const STORAGES: usize = 16;

/// How a table holds its items. Every integer is read as an `I64`, and every float as an `F64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    Bool,
    U8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// Storing anything but a character fails.
    Char,
    /// Any of the four kinds of integer: see [`Table::of_any_width`].
    Integer,
}

/// A value that a slot can hold.
pub trait Boxed: Default {
    /// Its items for reading. Code that holds its tables never asks for this.
    fn table(&self) -> Option<Table<'_>> {
        None
    }

    /// Its items for writing. This is the time to copy what is shared.
    fn table_mut(&mut self) -> Option<Table<'_>>;

    /// Where its items are, if they are some of another value's. Only code that holds its tables can use them.
    fn window(&self) -> Option<Window> {
        None
    }

    /// A number that changes when the windows on it cease to be good.
    fn version(&self) -> u64 {
        0
    }
}

/// A vector of values that grows as it is written. The rest of it holds defaults.
pub struct Slots<V> {
    values: Vec<V>,
    pub(crate) cache: Rc<[Cell<Extent>]>,
    pub(crate) holds: Holds,
}

/// A borrow of a value's items.
pub struct Table<'a> {
    extent: Extent,
    storage: Storage,
    items: PhantomData<&'a mut ()>,
}

/// What compiled code knows of a table.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub key: usize,
    pub len: usize,
    /// The number of items that may be written: all or none.
    pub writable: usize,
    pub start: *mut u8,
    /// The bits of an item that count once its sign has been extended.
    pub mask: i64,
    /// The logarithm of an item's bytes.
    pub shift: u32,
    /// The bits of a word that an item doesn't fill.
    pub excess: u32,
    pub axes: [usize; MAX_AXES],
}

/// A Rust type for the items of a table.
///
/// # Safety
///
/// The type must have the size and the values of the one that `STORAGE` is named for.
pub unsafe trait Stored {
    const STORAGE: Storage;
}

macro_rules! stored {
    ($($type:ty: $name:ident),*) => {$(
        // SAFETY: This is the primitive of the same name, or another with the same bits.
        unsafe impl Stored for $type {
            const STORAGE: Storage = Storage::$name;
        }
    )*};
}

stored!(bool: Bool, u8: U8, i16: I16, i32: I32, i64: I64, u64: I64, f32: F32, f64: F64, char: Char);

impl<V> Default for Slots<V> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            cache: (0..CACHED).map(|_| Cell::new(Extent::NONE)).collect(),
            holds: Holds::default(),
        }
    }
}

impl<V: Boxed> Slots<V> {
    /// One more than the last slot that is in use.
    #[inline]
    pub fn end(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&V> {
        let cached = &self.cache[slot % CACHED];
        if cached.get().writable != 0 {
            cached.update(|extent| Extent { writable: 0, ..extent });
        }
        self.holds.release(slot);
        self.values.get(slot)
    }

    #[inline]
    pub fn get_mut(&mut self, slot: usize) -> &mut V {
        if slot >= self.values.len() {
            self.grow(slot + 1);
        }
        self.forget(slot);
        &mut self.values[slot]
    }

    #[inline]
    pub fn set(&mut self, slot: usize, value: V) {
        *self.get_mut(slot) = value;
    }

    #[inline]
    pub fn take(&mut self, slot: usize) -> V {
        std::mem::take(self.get_mut(slot))
    }

    /// Drops the values from `end` on.
    #[inline]
    pub fn truncate(&mut self, end: usize) {
        (end..self.values.len()).take(CACHED).for_each(|slot| self.forget(slot));
        self.holds.truncate(end);
        self.values.truncate(end);
    }

    /// Remembers a slot's table, unless it has none in this storage.
    #[inline]
    pub(crate) fn open(&mut self, slot: usize, storage: usize, writes: bool) -> Option<&Cell<Extent>> {
        self.forget(slot);
        let value = self.values.get_mut(slot)?;
        let table = if writes { value.table_mut() } else { value.table() }?;
        let (cached, key) = (&self.cache[slot % CACHED], slot * STORAGES + storage);
        if table.storage as usize != storage {
            return None;
        }
        cached.set(Extent { key, ..table.extent });
        Some(cached)
    }

    /// Holds a slot's table, unless it has none for writing in this storage.
    #[inline]
    pub(crate) fn hold(&mut self, slot: usize, storage: usize) -> Option<&Cell<Hold>> {
        if self.holds.get(slot).is_none() {
            match self.values.get(slot)?.window() {
                Some(window) => self.hold_own(window.of).and_then(|()| self.holds.take_window(slot, &window))?,
                None => self.hold_own(slot)?,
            }
        }
        self.holds.get(slot).filter(|it| it.get().storage as usize == storage)
    }

    /// Code may have a table's address in a register, so a value whose table is held isn't asked again.
    #[inline]
    fn hold_own(&mut self, slot: usize) -> Option<()> {
        if self.holds.get(slot).is_none() {
            self.uncache(slot);
            let value = self.values.get_mut(slot)?;
            let (version, Table { extent, storage, .. }) = (value.version(), value.table_mut()?);
            let Extent { start, len, shift, writable, .. } = extent;
            let storage = (writable == len).then_some(storage.as_held() as u32)?;
            self.holds.take(slot, Hold { storage, shift, start, len, version });
        }
        Some(())
    }

    #[inline]
    fn grow(&mut self, end: usize) {
        // A table may be part of its value, which moves if the vector does.
        if end > self.values.capacity() {
            (0..self.values.len().min(CACHED)).for_each(|slot| self.forget(slot));
            self.holds.truncate(0);
        }
        self.values.resize_with(end, V::default);
    }

    #[inline]
    fn forget(&self, slot: usize) {
        self.uncache(slot);
        self.holds.release(slot);
    }

    #[inline]
    fn uncache(&self, slot: usize) {
        self.cache[slot % CACHED].update(|extent| Extent { key: Extent::NONE.key, ..extent });
    }
}

/// A run may still hold the cache.
impl<V> Drop for Slots<V> {
    fn drop(&mut self) {
        self.cache.iter().for_each(|cached| cached.set(Extent::NONE));
    }
}

impl<'a> Table<'a> {
    #[inline]
    pub fn read<T: Stored>(items: &'a [T]) -> Self {
        Self::of(items.as_ptr().cast_mut(), items.len(), 0)
    }

    #[inline]
    pub fn write<T: Stored>(items: &'a mut [T]) -> Self {
        Self::of(items.as_mut_ptr(), items.len(), items.len())
    }

    /// Makes the storage of any integers [`Storage::Integer`], so that one procedure reads them at every width, a
    /// little more slowly. They can then be written only if they have 64 bits.
    #[inline]
    pub fn of_any_width(mut self) -> Self {
        match self.storage {
            Storage::I64 => self.storage = Storage::Integer,
            Storage::U8 | Storage::I16 | Storage::I32 => (self.storage, self.extent.writable) = (Storage::Integer, 0),
            _ => {}
        }
        self
    }

    /// Adds the lengths of its first [`MAX_AXES`] axes, for compiled code to find its way by.
    #[inline]
    pub fn with_shape(mut self, shape: &[usize]) -> Self {
        self.extent.axes = std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(0));
        self
    }

    #[inline]
    fn of<T: Stored>(start: *mut T, len: usize, writable: usize) -> Self {
        let (shift, mask) = (size_of::<T>().ilog2(), if T::STORAGE == Storage::U8 { 0xFF } else { -1 });
        let (start, excess) = (start.cast(), 64 - (8 << shift));
        let extent = Extent { len, writable, start, mask, shift, excess, ..Extent::NONE };
        Self { extent, storage: T::STORAGE, items: PhantomData }
    }
}

impl Extent {
    const NONE: Self = Self {
        key: usize::MAX,
        len: 0,
        writable: 0,
        start: std::ptr::null_mut(),
        mask: 0,
        shift: 0,
        excess: 0,
        axes: [0; MAX_AXES],
    };
}

impl Storage {
    /// Any 64 bits are both an integer and a float.
    #[inline]
    pub(crate) fn as_held(self) -> Self {
        if self == Self::F64 { Self::I64 } else { self }
    }

    pub fn read_as(self) -> Type {
        match self {
            Self::Bool => Type::Bool,
            Self::F32 | Self::F64 => Type::F64,
            _ => Type::I64,
        }
    }
}
