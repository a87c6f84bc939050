//! Running code that isn't trusted, in any language.
//!
//! The language refuses what reaches outside, once its session is sealed. The limits are kept here: a watchdog looks at
//! the clock and at memory, the host counts output, and either stops the code through its [`Interrupt`].

pub mod memory;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::interrupt::Excess;
use crate::trace::{Recorder, Trace};
use crate::{
    CELL_NAME, CellRun, Error, ErrorKind, Found, Grid, Host, Interrupt, Job, Output, Query, Reads, Result, Session,
    Setup, Site, State, error,
};

const POLL: Duration = Duration::from_millis(5);

/// How long code has to stop once it is told to.
const PATIENCE: Duration = Duration::from_secs(1);

/// Code that is told to stop may still copy all that it holds, but at this many times its limit it isn't stopping.
const MOST_OVERDRAFT: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Sandbox {
    /// How long each input may run.
    pub time: Duration,
    /// The bytes that the session may hold.
    pub memory: usize,
    /// The bytes that each input may write.
    pub output: usize,
    /// Called on another thread when code doesn't stop, as one operation on enormous numbers may not. All that is left
    /// is to end the process.
    pub on_overrun: fn(&Error),
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { time: Duration::from_secs(5), memory: 1 << 30, output: 8 << 20, on_overrun: |_| {} }
    }
}

impl Sandbox {
    /// Starts a sealed session that keeps to the limits.
    pub fn start(self, start: fn(Setup) -> Box<dyn Session>, setup: Setup) -> Box<dyn Session> {
        let mut session = self.limit(start, setup);
        session.seal();
        session
    }

    /// Starts a session that keeps to the limits, and that may read its data before it is sealed.
    pub fn limit(self, start: fn(Setup) -> Box<dyn Session>, setup: Setup) -> Box<dyn Session> {
        let meter = Rc::new(Meter {
            watchdog: Watchdog {
                limits: self,
                interrupt: setup.interrupt.clone(),
                ceiling: memory::start_counting().saturating_add(self.memory),
                is_paused: Arc::default(),
            },
            written: Cell::new(0),
        });
        let host = Metered { host: setup.host, meter: meter.clone(), is_typed: setup.interactive };
        Box::new(Limited { session: start(Setup { host: Box::new(host), ..setup }), meter })
    }

    /// The error for a call, in a sealed session, of a function that reaches outside.
    pub fn refusal(function: &str) -> Error {
        error!(Io, "the sandbox refuses {function}, which reaches outside the session")
            .with_hint("code in the sandbox can't use files, the network, the clock or the environment")
    }

    fn explain(&self, excess: Excess) -> Error {
        match excess {
            Excess::Time => error!(Timeout, "the sandbox's limit of {:?} of time was reached", self.time),
            Excess::Memory => error!(Limit, "the sandbox's limit of {} of memory was reached", size(self.memory)),
            Excess::Output => error!(Limit, "the sandbox's limit of {} of output was reached", size(self.output)),
        }
    }
}

fn size(bytes: usize) -> String {
    let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|unit| bytes.trailing_zeros() >= unit.0);
    unit.map_or_else(|| format!("{bytes} bytes"), |(shift, name)| format!("{} {name}", bytes >> shift))
}

struct Meter {
    watchdog: Watchdog,
    written: Cell<usize>,
}

impl Meter {
    /// Runs one input under the limits.
    fn watch<T>(&self, name: &str, text: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (watchdog, (running, ended)) = (&self.watchdog, mpsc::channel::<()>());
        self.written.set(0);
        let (outcome, was_refused) = memory::within(watchdog.ceiling, || {
            thread::scope(|scope| {
                let _running = running;
                let started = thread::Builder::new().spawn_scoped(scope, move || watchdog.watch(&ended));
                started.map_err(|why| error!(Limit, "the sandbox couldn't start its clock: {why}"))?;
                work()
            })
        });
        let failed_for_room = was_refused && outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Limit);
        let Some(excess) = watchdog.interrupt.release().or(failed_for_room.then_some(Excess::Memory)) else {
            return outcome;
        };
        let mut error = watchdog.limits.explain(excess);
        error.sites = outcome.err().map_or_else(|| vec![Site::whole(name, text)], |stopped| stopped.sites.clone());
        Err(error)
    }

    fn write(&self, bytes: usize) -> Result<()> {
        self.written.set(self.written.get().saturating_add(bytes));
        if self.written.get() <= self.watchdog.limits.output {
            return Ok(());
        }
        self.watchdog.interrupt.hold(Excess::Output);
        self.watchdog.interrupt.check()
    }
}

struct Watchdog {
    limits: Sandbox,
    interrupt: Interrupt,
    /// The most that [`memory::used`] may be.
    ceiling: usize,
    /// Whether the code is waiting for a person to type.
    is_paused: Arc<AtomicBool>,
}

impl Watchdog {
    fn watch(&self, ended: &Receiver<()>) {
        let (mut spent, mut last, mut told) = (Duration::ZERO, Instant::now(), None);
        let overdrawn = self.ceiling.saturating_add(self.limits.memory.saturating_mul(MOST_OVERDRAFT - 1));
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            let tick = std::mem::replace(&mut last, Instant::now()).elapsed();
            spent += if self.is_paused.load(Relaxed) { Duration::ZERO } else { tick };
            let excess = match memory::used() > self.ceiling {
                true => Some(Excess::Memory),
                false => (spent > self.limits.time).then_some(Excess::Time),
            };
            told = told.or(excess.map(|excess| (self.interrupt.hold(excess), spent)));
            if let Some((excess, since)) = told
                && (spent > since + PATIENCE || memory::used() > overdrawn)
            {
                return (self.limits.on_overrun)(&self.limits.explain(excess));
            }
        }
    }
}

struct Limited {
    session: Box<dyn Session>,
    meter: Rc<Meter>,
}

impl Session for Limited {
    fn run(&mut self, name: &str, text: &str) -> Result<()> {
        self.meter.watch(name, text, || self.session.run(name, text))
    }

    fn answer(&mut self, job: &Job) -> Result<String> {
        self.meter.watch("<input>", "", || {
            let encoded = self.session.answer(job)?;
            self.meter.write(encoded.len()).map(|()| encoded)
        })
    }

    fn trace(&mut self, name: &str, text: &str, recorder: Recorder) -> (Trace, Result<()>) {
        let mut trace = Trace::default();
        let outcome = self.meter.watch(name, text, || {
            let outcome;
            (trace, outcome) = self.session.trace(name, text, recorder);
            outcome
        });
        (trace, outcome)
    }

    fn restore(&mut self, state: &State) {
        self.session.restore(state);
    }

    fn run_cell(&mut self, text: &str) -> CellRun {
        let mut run = CellRun { outcome: Ok(()), reads: Reads::Everything, writes: Vec::new(), used_outside: false };
        let outcome = self.meter.watch(CELL_NAME, text, || {
            run = self.session.run_cell(text);
            run.outcome.clone()
        });
        CellRun { outcome, ..run }
    }

    fn find(&mut self, query: &Query) -> Result<Vec<Found>> {
        self.meter.watch("<result>", &query.result, || self.session.find(query))
    }

    fn seal(&mut self) {
        self.session.seal();
    }

    fn needs_more_lines(&self) -> fn(&str) -> bool {
        self.session.needs_more_lines()
    }

    fn names(&self) -> Vec<String> {
        self.session.names()
    }
}

struct Metered {
    host: Box<dyn Host>,
    meter: Rc<Meter>,
    is_typed: bool,
}

impl Host for Metered {
    fn emit(&mut self, output: Output) -> Result<()> {
        self.show(output, &|| None)
    }

    fn show(&mut self, output: Output, grid: &dyn Fn() -> Option<Rc<dyn Grid>>) -> Result<()> {
        let rich: usize = output.rich.iter().map(|(_, content)| content.len()).sum();
        // The line ending counts, or empty lines would be free.
        self.meter.write(output.text.len() + 1 + rich)?;
        self.host.show(output, grid)
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        self.meter.watchdog.is_paused.store(self.is_typed, Relaxed);
        let line = self.host.read_line();
        self.meter.watchdog.is_paused.store(false, Relaxed);
        line
    }

    fn args(&self) -> &[String] {
        self.host.args()
    }

    fn terminal_size(&self) -> Option<(usize, usize)> {
        self.host.terminal_size()
    }
}
