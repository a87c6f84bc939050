//! Waiting for work that can't look at the interrupt, such as a library's picture decoder or a network request.

use std::sync::mpsc;
use std::thread;

use burin_array::Context;
use burin_eval_core::{Result, error};

/// Runs `work` on a thread of its own. After an interrupt that thread finishes unattended, and its result is dropped.
pub(crate) fn run<T: Send + 'static>(cx: &Context, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    let started = thread::Builder::new().spawn(move || drop(sender.send(work())));
    started.map_err(|why| error!(Limit, "a thread couldn't start: {why}"))?;
    cx.interrupt.wait_for(&receiver)?
}
