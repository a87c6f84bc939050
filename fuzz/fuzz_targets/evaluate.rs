//! Any program gives results or errors, and stops when it is told to. Each line is an input to one session.

#![no_main]

use burin_eval_core::{Capture, Interrupt, Setup};
use burin_fuzz::{mutate, programs, supervise};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    supervise(|watch| {
        let interrupt = Interrupt::default();
        watch(&interrupt);
        let interactive = data.len() % 4 == 0;
        let setup = Setup { interactive, ..Setup::new(Capture::default(), interrupt) };
        let mut session = burin_eval_bpl::start(setup);
        session.seal();
        for line in text.lines() {
            if let Err(error) = session.run("<input>", line) {
                assert!(error.report().starts_with(error.kind.name()));
            }
        }
    });
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(data, size, max, seed, programs::change)
});
