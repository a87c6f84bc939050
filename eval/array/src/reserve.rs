//! Running out of memory as a LIMIT error.
//!
//! A large allocation can fail cleanly, through [`crate::limits`]. A small one can't: Rust aborts. So a block is held
//! in reserve, and the first small allocation to fail releases it and raises the session's flag, which stops the
//! program while there is still room to report why.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::Mutex;

use burin_eval_core::Interrupt;
use burin_eval_core::sandbox::memory;

/// Enough for what a program allocates between two looks at its flag.
const RESERVE_BYTES: usize = 64 << 20;

static RESERVE: Mutex<Option<(Vec<u8>, Interrupt)>> = Mutex::new(None);

/// Sets a block aside, unless one is. Its pages are never touched. `interrupt` is raised when it has to be used.
pub fn replenish(interrupt: &Interrupt) {
    if let Ok(mut reserve) = RESERVE.lock()
        && reserve.is_none()
    {
        let mut block = Vec::new();
        *reserve = block.try_reserve_exact(RESERVE_BYTES).is_ok().then(|| (block, interrupt.clone()));
        // The block isn't the program's, so it doesn't count against a sandbox's limit.
        memory::count(if reserve.is_some() { -RESERVE_BYTES.cast_signed() } else { 0 });
    }
}

/// An allocator that falls back on the reserve, and that counts for the sandbox.
pub struct WithReserve<A>(pub A);

#[inline]
fn or_from_reserve(bytes: usize, replaced: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = allocate();
    let block = if block.is_null() && release(bytes) { allocate() } else { block };
    if !block.is_null() {
        memory::count(bytes.cast_signed() - replaced.cast_signed());
    }
    block
}

/// Whether a failed allocation is worth trying again. The lock may be this thread's own, so this never waits for it.
#[cold]
fn release(bytes: usize) -> bool {
    let is_small = bytes <= RESERVE_BYTES / 4;
    if let Some((_, interrupt)) = RESERVE.try_lock().ok().filter(|_| is_small).and_then(|mut it| it.take()) {
        memory::count(RESERVE_BYTES.cast_signed());
        interrupt.run_out_of_memory();
    }
    is_small
}

// SAFETY: each method passes its caller's guarantees on to the inner allocator. A failed call changes nothing, so it
// can be made again.
#[allow(unsafe_code)]
unsafe impl<A: GlobalAlloc> GlobalAlloc for WithReserve<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_from_reserve(layout.size(), 0, || unsafe { self.0.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_from_reserve(layout.size(), 0, || unsafe { self.0.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        or_from_reserve(bytes, layout.size(), || unsafe { self.0.realloc(block, layout, bytes) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        memory::count(-layout.size().cast_signed());
        unsafe { self.0.dealloc(block, layout) }
    }
}
