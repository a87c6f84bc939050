//! Threads with the stack that a session needs. An ordinary thread's is too small for the depths that code may reach.

use std::panic::resume_unwind;
use std::{io, thread};

use crate::{Error, Result, error};

/// The limits on depth are chosen to fit in this.
pub const SIZE: usize = 256 << 20;

/// Does some work on such a thread, and waits for it. A panic there carries on here.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = builder().spawn_scoped(scope, work).map_err(refused)?;
        Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Starts some work on such a thread, and leaves it running.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    builder().spawn(work).map(drop).map_err(refused)
}

fn builder() -> thread::Builder {
    thread::Builder::new().name("burin".into()).stack_size(SIZE)
}

fn refused(fault: io::Error) -> Error {
    error!(Limit, "there isn't enough memory to start: {fault}")
}
