//! Keeping the steps of a run, or a fair sample of them if there are too many.
//!
//! Each step has a *weight*, and those below a threshold are kept. Whenever the budget runs out the threshold falls, so
//! a short run is kept whole and nothing needs to know the length of a long one. A step weighs more than the one that
//! it is inside, so detail goes first. Among repeats, such as the passes of a loop, the early and the round-numbered
//! are lightest, so what stays is the start of a loop and ever sparser samples of the rest.

use std::ops::Range;
use std::sync::Arc;

use super::{Place, Step, Text, Trace};
use crate::Source;

/// As many inner steps as someone would scroll through in a terminal.
pub const FOR_READING: usize = 250;

/// The most memory that the kept steps take.
const MAX_BYTES: usize = 16 << 20;

/// No step is kept at this weight, which bounds the depth of a trace.
const MAX_WEIGHT: u32 = 48;

/// The outermost steps and those directly inside them are no more than the source holds, so only memory bounds them.
const INNER_WEIGHT: u32 = 2;

pub struct Recorder {
    most_inner: usize,
    sources: Sources,
    /// Each kept step, with its weight.
    kept: Vec<(Step, u32)>,
    inner: usize,
    bytes: usize,
    threshold: u32,
    /// The steps that are running and were kept when they started, outermost first.
    open: Vec<Open>,
    /// How many running steps, inside all of those, were left out.
    muted: usize,
    total: u64,
}

struct Open {
    number: u64,
    weight: u32,
    repeats: u64,
}

/// The texts that a trace points into.
#[derive(Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn place(&mut self, source: &Arc<Source>, range: Range<usize>, extent: Range<usize>) -> Place {
        let known = self.0.iter().position(|it| Arc::ptr_eq(it, source) || it == source);
        let source = known.unwrap_or_else(|| {
            self.0.push(source.clone());
            self.0.len() - 1
        });
        Place { source, range, extent }
    }
}

impl Recorder {
    /// A recorder that keeps at most so many steps from inside the calls of the outermost statements.
    pub fn new(most_inner: usize) -> Self {
        let (sources, kept, open) = Default::default();
        Self { most_inner, sources, kept, inner: 0, bytes: 0, threshold: MAX_WEIGHT, open, muted: 0, total: 0 }
    }

    /// Starts a step inside the one that is running, and says whether it is kept. Only then is `describe` called.
    pub fn enter(&mut self, is_repeat: bool, describe: impl FnOnce(&mut Sources) -> Step) -> bool {
        let number = self.total;
        self.total += 1;
        let weight = match self.open.last_mut() {
            _ if self.muted > 0 => MAX_WEIGHT,
            None => 0,
            Some(outer) if is_repeat => {
                outer.repeats += 1;
                outer.weight + 1 + outer.repeats.ilog2() - outer.repeats.trailing_zeros()
            }
            Some(outer) => outer.weight + 1,
        };
        if weight >= self.threshold || self.bytes > MAX_BYTES {
            self.muted += 1;
            return false;
        }
        let known = self.sources.0.len();
        let step = Step { number, depth: self.open.len(), ..describe(&mut self.sources) };
        // The traced text is the caller's own, but a program can make any number of others.
        self.bytes += step.bytes() + self.sources.0.iter().skip(known.max(1)).map(|it| it.text.len()).sum::<usize>();
        self.inner += usize::from(weight >= INNER_WEIGHT);
        self.open.push(Open { number, weight, repeats: 0 });
        self.kept.push((step, weight));
        self.thin();
        true
    }

    /// Ends the innermost running step. If it is kept, `complete` adds its outcome.
    pub fn leave(&mut self, complete: impl FnOnce(&mut Step)) {
        if self.muted > 0 {
            self.muted -= 1;
        } else if let Some(Open { number, .. }) = self.open.pop()
            && let Ok(at) = self.kept.binary_search_by_key(&number, |(step, _)| step.number)
        {
            let step = &mut self.kept[at].0;
            self.bytes -= step.bytes();
            complete(step);
            self.bytes += step.bytes();
            self.thin();
        }
    }

    /// Whether the innermost running step is left out, and so all that is inside it.
    pub fn is_muted(&self) -> bool {
        self.muted > 0
    }

    pub fn finish(self) -> Trace {
        let sources = self.sources.0.iter().map(|it| Text { name: it.name.clone(), text: it.text.to_string() });
        Trace { sources: sources.collect(), steps: self.kept.into_iter().map(|it| it.0).collect(), total: self.total }
    }

    fn thin(&mut self) {
        while self.inner > self.most_inner || (self.bytes > MAX_BYTES && self.inner > 0) {
            self.threshold -= 1;
            for (step, _) in self.kept.extract_if(.., |(_, weight)| *weight >= self.threshold) {
                self.inner -= 1;
                self.bytes -= step.bytes();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trace::Kind;

    /// The trace of two statements, the first of which has a call that makes `count` others with this much text each.
    fn record(count: usize, bytes: usize) -> Trace {
        let mut recorder = Recorder::new(100);
        let step = |code: String| move |_: &mut Sources| Step::new(Kind::Call, code, "");
        recorder.enter(false, step("first".into()));
        recorder.enter(false, step("each".into()));
        for pass in 1..=count {
            recorder.enter(true, step(pass.to_string()));
            recorder.leave(|step| step.name = " ".repeat(bytes));
        }
        (0..2).for_each(|_| recorder.leave(|_| {}));
        recorder.enter(false, step("second".into()));
        recorder.leave(|_| {});
        recorder.finish()
    }

    #[test]
    fn a_short_run_is_kept_whole() {
        let trace = record(100, 0);
        assert_eq!((trace.steps.len(), trace.left_out()), (103, 0));
    }

    #[test]
    fn a_long_run_keeps_its_start_a_sample_of_the_rest_and_what_follows() {
        let trace = record(100_000, 0);
        let codes: Vec<_> = trace.steps.iter().map(|step| &*step.code).collect();
        assert_eq!(codes[..6], ["first", "each", "1", "2", "3", "4"]);
        assert_eq!(codes[codes.len() - 2..], ["98304", "second"]);
        assert!(codes.len() <= 103);
        assert_eq!((0..=codes.len()).map(|at| trace.left_out_before(at)).sum::<u64>(), 100_003 - codes.len() as u64);
    }

    #[test]
    fn large_steps_keep_within_the_budget() {
        let trace = record(100, 1 << 20);
        assert!(trace.steps.iter().map(Step::bytes).sum::<usize>() <= MAX_BYTES);
        assert_eq!(trace.steps.last().unwrap().code, "second");
    }
}
