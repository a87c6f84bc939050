//! Any bytes get replies that are JSON, one for each line but an interrupt.

#![no_main]

use std::io::Cursor;

use burin_eval_core::{Setup, worker};
use burin_fuzz::{mutate, requests, supervise};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_target!(|data: &[u8]| {
    let mut output = Vec::new();
    supervise(|watch| {
        let start = |setup: Setup| {
            watch(&setup.interrupt);
            let mut session = burin_eval_bpl::start(setup);
            session.seal();
            session
        };
        worker::serve(start, Cursor::new(data.to_vec()), &mut output, |_| ()).expect("a vector takes any output");
    });
    let is_interrupt = |line: &[u8]| serde_json::from_slice::<Value>(line).is_ok_and(|it| it["interrupt"].is_u64());
    let requests = lines(data).filter(|line| !is_interrupt(line)).count();
    assert_eq!(lines(&output).count(), requests);
    // Skipping a value, unlike building one, works at any depth.
    assert!(lines(&output).all(|reply| serde_json::from_slice::<serde::de::IgnoredAny>(reply).is_ok()));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(data, size, max, seed, requests::change)
});

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}
