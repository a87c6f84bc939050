//! Splitting a loop into pieces, which threads share when the call is large. The interrupt is polled between pieces.
//!
//! `cost` is the work for one position, in simple steps such as an addition. Pieces depend on sizes alone, so results
//! are the same for any number of threads. The pool starts with the first large call.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use burin_eval_core::Result;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use crate::{Context, limits};

/// The steps in one piece: enough to hide handing it out, and few enough that its output stays in cache.
const PIECE: usize = 1 << 14;

/// The steps that repay waking another thread.
const LARGE: usize = 1 << 17;

/// How long a thread waits before it sleeps. Waking takes as long as many a call, and large calls come in runs.
const PATIENCE: Duration = Duration::from_micros(200);

/// The threads that work beside the caller's.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let others = thread::available_parallelism().ok()?.get() - 1;
    (others > 0).then(|| ThreadPoolBuilder::new().num_threads(others).build().ok())?
});

/// Makes `len` items. `work` gets the position of a piece and its items, whose number is a multiple of `unit`.
#[allow(unsafe_code)]
pub fn build<T: Copy + Default + Send>(
    cx: &Context,
    len: usize,
    unit: usize,
    cost: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) -> Result<Vec<T>> {
    let filled = |start, piece: &mut [MaybeUninit<T>]| {
        piece.fill(MaybeUninit::new(T::default()));
        // SAFETY: The whole piece has just been filled.
        work(start, unsafe { piece.assume_init_mut() });
    };
    // SAFETY: Likewise.
    unsafe { build_unfilled(cx, len, unit, cost, filled) }
}

/// As [`build`], but the pieces aren't filled first, which takes as long as a simple kernel does.
///
/// # Safety
///
/// `work` must write every item of its piece, or else the caller must drop the items unread.
#[allow(unsafe_code)]
pub(crate) unsafe fn build_unfilled<T: Copy + Send>(
    cx: &Context,
    len: usize,
    unit: usize,
    cost: usize,
    work: impl Fn(usize, &mut [MaybeUninit<T>]) + Sync,
) -> Result<Vec<T>> {
    let mut items = limits::allocate::<T>(len)?;
    update(cx, &mut items.spare_capacity_mut()[..len], unit, cost, work)?;
    // SAFETY: `update` succeeds only when it has visited every piece.
    unsafe { items.set_len(len) };
    Ok(items)
}

/// Changes items in place, in pieces as [`build`] does. After an interrupt, only some pieces have changed.
pub fn update<T: Send>(
    cx: &Context,
    items: &mut [T],
    unit: usize,
    cost: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) -> Result<()> {
    let (size, steps) = (piece_size(cost).next_multiple_of(unit.max(1)), items.len().saturating_mul(cost));
    if items.is_empty() {
        return Ok(());
    }
    if items.len() <= size {
        work(0, items);
        return Ok(());
    }
    let pieces = Mutex::new(items.chunks_mut(size).enumerate());
    share(cx, steps, &|thread| {
        // Threads work from opposite ends, so each finds in its cache what it wrote in the call before.
        let next = pieces.lock().ok().and_then(|mut it| if thread % 2 == 0 { it.next() } else { it.next_back() });
        next.map(|(index, piece)| work(index * size, piece)).is_some()
    })
}

/// One result for each piece of `0..len`, in order.
pub fn map<R: Send>(cx: &Context, len: usize, cost: usize, work: impl Fn(Range<usize>) -> R + Sync) -> Result<Vec<R>> {
    let size = piece_size(cost);
    let mut results = limits::collect((0..len.div_ceil(size)).map(|_| None))?;
    update(cx, &mut results, 1, size.saturating_mul(cost).max(PIECE), |index, slot| {
        slot[0] = Some(work(index * size..len.min((index + 1) * size)));
    })?;
    Ok(results.into_iter().flatten().collect())
}

/// The pieces of `0..len`, for a loop that must stay on one thread.
pub fn pieces(cx: &Context, len: usize) -> impl DoubleEndedIterator<Item = Result<Range<usize>>> {
    (0..len).step_by(PIECE).map(move |start| cx.interrupt.check().map(|()| start..len.min(start + PIECE)))
}

/// How many threads a call of this many steps should use.
pub fn threads(cx: &Context, steps: usize) -> usize {
    if steps < LARGE || cx.threads == 1 {
        return 1;
    }
    let all = 1 + HELPERS.as_ref().map_or(0, ThreadPool::current_num_threads);
    if cx.threads == 0 { all } else { all.min(cx.threads) }
}

fn piece_size(cost: usize) -> usize {
    (PIECE / cost.max(1)).max(1)
}

/// Calls `next` from each thread, this one included, until it says that no piece is left.
fn share(cx: &Context, steps: usize, next: &(dyn Fn(usize) -> bool + Sync)) -> Result<()> {
    let drain = |thread| {
        loop {
            cx.interrupt.check()?;
            if !next(thread) {
                return Ok(());
            }
        }
    };
    let threads = threads(cx, steps);
    let Some(helpers) = (threads > 1).then(|| HELPERS.as_ref()).flatten() else { return drain(0) };
    let busy = &AtomicUsize::new(threads - 1);
    helpers.in_place_scope(|scope| {
        for thread in 1..threads {
            scope.spawn(move |_| {
                // Any piece that a helper leaves is taken by the caller, whose outcome is the outcome.
                drop(drain(thread));
                helpers.spawn(|| stay_awake(|| rayon::yield_now() == Some(Yield::Executed)));
                busy.fetch_sub(1, Relaxed);
            });
        }
        let outcome = drain(0);
        stay_awake(|| busy.load(Relaxed) == 0);
        outcome
    })
}

fn stay_awake(is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < PATIENCE {
        std::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_every_position_in_whole_units() {
        let built = build(&Context::default(), 300_000, 3, 1, |start, piece: &mut [usize]| {
            assert_eq!((start % 3, piece.len() % 3), (0, 0));
            piece.iter_mut().zip(start..).for_each(|(item, at)| *item = at);
        });
        assert!(built.unwrap().into_iter().eq(0..300_000));
        let ranges = map(&Context::default(), 300_000, 7, |range| range).unwrap();
        assert!(ranges.into_iter().flatten().eq(0..300_000));
    }

    #[test]
    fn an_interrupt_stops_a_large_call() {
        let cx = Context::default();
        assert!(build(&cx, 1 << 20, 1, 1, |_, _: &mut [u8]| cx.interrupt.raise()).is_err());
    }
}
