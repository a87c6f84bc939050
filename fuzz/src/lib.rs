//! What the fuzz targets share: running an input under a deadline, and making inputs that get past the parser.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod programs;
pub mod requests;

use std::alloc::System;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use burin_eval_core::{Interrupt, stack};
use cap::Cap;
use fastrand::Rng;

/// Stands for a small machine. Asking it for too much must be a LIMIT error, and never an abort.
#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, 1 << 30);

/// How long a program may run before it is told to stop. One that doesn't stop then meets libFuzzer's own time-out.
const DEADLINE: Duration = Duration::from_millis(100);

/// Runs some work on a thread with a session's stack. The work passes on the interrupt of any session that it starts.
pub fn supervise(work: impl FnOnce(&dyn Fn(&Interrupt)) + Send) {
    let (sender, receiver) = channel::<Interrupt>();
    thread::scope(|scope| {
        let watched = move || work(&|interrupt| sender.send(interrupt.clone()).expect("the supervisor is waiting"));
        scope.spawn(|| stack::run(watched).expect("a thread can start"));
        let Ok(interrupt) = receiver.recv() else { return };
        // A worker clears the flag for each request, so it is raised until the work ends.
        let mut wait = DEADLINE;
        while matches!(receiver.recv_timeout(wait), Err(RecvTimeoutError::Timeout)) {
            interrupt.time_out();
            wait = DEADLINE / 20;
        }
    });
}

/// A libFuzzer mutator, which mostly uses `change`, and sometimes changes bytes as libFuzzer would.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32, change: fn(&mut Rng, &str) -> String) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = change(&mut rng, &String::from_utf8_lossy(&data[..size]));
    if changed.len() > max_size || rng.u8(..6) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    data[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}
