//! How much memory the process holds. The allocator reports here, and nothing is counted until a sandbox starts.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);

/// Blocks from before the count began may be freed after, so this can be below zero.
static USED: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    /// The most that the process may hold, for the code that this thread is running.
    static CEILING: Cell<usize> = const { Cell::new(usize::MAX) };
    static WAS_REFUSED: Cell<bool> = const { Cell::new(false) };
}

/// Notes bytes that were allocated or, if negative, freed.
#[inline]
pub fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        USED.fetch_add(bytes, Relaxed);
    }
}

/// Whether the running code may allocate this much more. Asking first turns a runaway into a clean error.
pub fn allows(bytes: usize) -> bool {
    let fits = used().saturating_add(bytes) <= CEILING.get();
    WAS_REFUSED.set(WAS_REFUSED.get() || !fits);
    fits
}

/// Does some work in which no large allocation may take more than so many bytes.
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    within(used().saturating_add(bytes).min(CEILING.get()), work).0
}

/// Gives what is in use already.
pub(super) fn start_counting() -> usize {
    IS_COUNTING.store(true, Relaxed);
    used()
}

pub(super) fn used() -> usize {
    USED.load(Relaxed).max(0).cast_unsigned()
}

/// Does some work under a ceiling, and says whether [`allows`] refused any of it.
pub(super) fn within<T>(ceiling: usize, work: impl FnOnce() -> T) -> (T, bool) {
    let outer = CEILING.replace(ceiling);
    let result = work();
    CEILING.set(outer);
    (result, WAS_REFUSED.take())
}
