//! Waiting for work that can't look at the interrupt, such as a library's matrix routine or a network request.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use burin_array::Context;
use burin_eval_core::{Result, bail, error};

const POLL: Duration = Duration::from_millis(20);

/// Runs `work` on a thread of its own. After an interrupt that thread finishes unattended, and its result is dropped.
pub(crate) fn run<T: Send + 'static>(cx: &Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let started = thread::Builder::new().spawn(move || drop(sender.send(work())));
    started.map_err(|why| error!(Limit, "a thread couldn't start: {why}"))?;
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => cx.interrupt.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                bail!(Limit, "the work stopped early, most likely for lack of memory")
            }
        }
    }
}
