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

/// A flag that long work polls. Clones share it, and it stays raised until it is cleared.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicU8>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(INTERRUPTED, Relaxed);
    }

    pub fn time_out(&self) {
        self.0.store(TIMED_OUT, Relaxed);
    }

    pub fn run_out_of_memory(&self) {
        self.0.store(OUT_OF_MEMORY, Relaxed);
    }

    /// The flag itself, for compiled code to poll. It is zero unless it is raised.
    pub fn flag(&self) -> &AtomicU8 {
        &self.0
    }

    pub fn clear(&self) {
        self.0.store(CLEAR, Relaxed);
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
            _ => bail!(Limit, "there isn't enough memory to go on"),
        }
    }
}
