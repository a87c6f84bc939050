//! The limits on arrays, and allocation that fails with LIMIT instead of aborting.

use std::alloc::{GlobalAlloc, System};

use burin_eval_core::sandbox::memory;
use burin_eval_core::{Result, bail};
use burin_layout::Layout;

/// The most items in one array, and the longest axis.
pub const MAX_ITEMS: usize = 1 << 32;

/// The most axes.
pub const MAX_RANK: usize = 64;

/// How deep arrays and functions may nest. Code may recurse on a value's depth, and stay within the stack.
pub const MAX_DEPTH: usize = 4_000;

/// The size below which a request isn't worth checking against a sandbox's limit.
const SMALL_BYTES: usize = 1 << 16;

/// The size from which a request may be more than a machine has.
const DOUBTFUL_BYTES: usize = 1 << 31;

/// An empty vector with room for `count` items. Use it wherever a program decides the size.
pub fn allocate<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    check_count(count)?;
    if !could_hold::<T>(count) || items.try_reserve_exact(count).is_err() {
        bail!(Limit, "there isn't enough memory for {count} items");
    }
    Ok(items)
}

/// Makes room for `more` items, growing by a factor so that appends stay cheap.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let count = items.len().saturating_add(more);
    check_count(count)?;
    if count > items.capacity() && (!could_hold::<T>(count) || items.try_reserve(more).is_err()) {
        bail!(Limit, "there isn't enough memory for {count} items");
    }
    Ok(())
}

#[inline]
fn could_hold<T>(count: usize) -> bool {
    let bytes = count.saturating_mul(size_of::<T>());
    bytes < SMALL_BYTES || (memory::allows(bytes) && (bytes < DOUBTFUL_BYTES || system_would_give(bytes)))
}

/// The program's allocator may promise more memory than the machine has, and the process would be killed on using it.
/// The system's own refuses, and asking it touches no page.
#[cold]
#[allow(unsafe_code)]
fn system_would_give(bytes: usize) -> bool {
    let Ok(layout) = std::alloc::Layout::from_size_align(bytes.max(1), 1) else { return false };
    // SAFETY: the size isn't zero, and a block that was given goes straight back with the same layout.
    unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
        !block.is_null()
    }
}

/// Collects items whose number a program decides.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = allocate(items.len())?;
    all.extend(items);
    Ok(all)
}

/// Collects items that may fail, stopping at the first failure.
pub fn try_collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = allocate(items.len())?;
    for item in items {
        all.push(item?);
    }
    Ok(all)
}

#[inline]
pub fn check_count(count: usize) -> Result<()> {
    if count > MAX_ITEMS {
        bail!(Limit, "the array would be too large: the limit is {MAX_ITEMS} items");
    }
    Ok(())
}

/// An empty array may not have a longer axis than any other.
#[inline]
pub fn check_layout(layout: &Layout) -> Result<()> {
    check_rank(layout.rank())?;
    check_count(layout.shape().iter().fold(layout.count(), |most, &len| most.max(len)))
}

#[inline]
pub fn check_rank(rank: usize) -> Result<()> {
    if rank > MAX_RANK {
        bail!(Limit, "the array would have {rank} axes: the limit is {MAX_RANK}");
    }
    Ok(())
}

#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        bail!(Limit, "the value would nest more than {MAX_DEPTH} levels deep");
    }
    Ok(())
}
