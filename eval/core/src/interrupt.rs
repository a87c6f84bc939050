//! Stopping running code from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::{Result, bail};

const CLEAR: u8 = 0;
const INTERRUPTED: u8 = 1;
const TIMED_OUT: u8 = 2;
const OUT_OF_MEMORY: u8 = 3;

/// A limit of the sandbox that was passed. Each is a state of the flag, which only the sandbox can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Time = 4,
    Memory,
    Output,
}

impl Excess {
    fn of(state: u8) -> Option<Self> {
        [Self::Time, Self::Memory, Self::Output].into_iter().find(|&excess| excess as u8 == state)
    }
}

/// A flag that long work polls. Clones share it, and it stays raised until it is cleared.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicU8>);

impl Interrupt {
    pub fn raise(&self) {
        self.set(INTERRUPTED);
    }

    pub fn time_out(&self) {
        self.set(TIMED_OUT);
    }

    pub fn run_out_of_memory(&self) {
        self.set(OUT_OF_MEMORY);
    }

    /// The flag itself, for compiled code to poll. It is zero unless it is raised.
    pub fn flag(&self) -> &AtomicU8 {
        &self.0
    }

    pub fn clear(&self) {
        self.set(CLEAR);
    }

    /// Raises the flag so that no guard can clear it, and gives the excess that came first.
    pub(crate) fn hold(&self, excess: Excess) -> Excess {
        self.set(excess as u8);
        Excess::of(self.0.load(Relaxed)).unwrap_or(excess)
    }

    /// Clears the flag if it is held, and gives the reason that it was.
    pub(crate) fn release(&self) -> Option<Excess> {
        Excess::of(self.0.load(Relaxed)).inspect(|_| self.0.store(CLEAR, Relaxed))
    }

    fn set(&self, state: u8) {
        _ = self.0.fetch_update(Relaxed, Relaxed, |old| Excess::of(old).is_none().then_some(state));
    }

    /// Waits for another thread's result, unless the flag is raised first.
    pub fn wait_for<T>(&self, result: &Receiver<T>) -> Result<T> {
        loop {
            match result.recv_timeout(Duration::from_millis(20)) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => bail!(Limit, "the work stopped, most likely for lack of memory"),
            }
        }
    }

    /// Fails if the flag is raised. It costs one load, so any loop that can run long should call it.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.0.load(Relaxed) {
            CLEAR => Ok(()),
            INTERRUPTED => bail!(Interrupt, "stopped on request"),
            TIMED_OUT => bail!(Timeout, "the deadline passed"),
            OUT_OF_MEMORY => bail!(Limit, "there isn't enough memory to go on"),
            _ => bail!(Interrupt, "stopped by the sandbox"),
        }
    }
}
