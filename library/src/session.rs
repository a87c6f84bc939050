//! A session, on a thread of its own, since code may need a far larger stack than the caller has.

use std::sync::mpsc::{self, Receiver, Sender};

use burin_eval_core::{Capture, Interrupt, Job, OutputKind, Setup, Task, stack};

use crate::{Error, Value};

/// Names and settings that last from one run to the next. Sessions share nothing, and one can move between threads.
///
/// Code in a session can use files and the network, as it can under `burin run`. It has no standard input.
#[derive(Debug)]
pub struct Session {
    jobs: Sender<Job>,
    replies: Receiver<Reply>,
    interrupt: Interrupt,
    output: String,
}

#[derive(Debug)]
struct Reply {
    encoded: burin_eval_core::Result<String>,
    output: String,
}

/// Stops a session's code from another thread.
#[derive(Clone, Debug)]
pub struct Interrupter(Interrupt);

impl Session {
    /// Starts a session in one of the [`languages`](crate::languages).
    pub fn new(language: &str) -> Result<Self, Error> {
        let (start, interrupt) = (crate::hosted(language)?.start, Interrupt::default());
        let ((jobs, incoming), (outgoing, replies), flag) = (mpsc::channel(), mpsc::channel(), interrupt.clone());
        let serve = move || {
            let capture = Capture::default();
            let mut session = start(Setup::new(capture.clone(), flag));
            for job in incoming {
                let encoded = session.answer(&job);
                let lines =
                    capture.take().into_iter().map(|it| it.text + if it.kind == OutputKind::Text { "" } else { "\n" });
                _ = outgoing.send(Reply { encoded, output: lines.collect() });
            }
        };
        stack::spawn(serve).map_err(|error| Error::request(error.message.clone()))?;
        Ok(Self { jobs, replies, interrupt, output: String::new() })
    }

    /// Assigns a copy of a value to a name.
    pub fn bind(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        let bindings = [(name.into(), value.into().encode(0)?)].into_iter().collect();
        self.carry_out(Job { bindings, task: None, echo: false }).map(drop)
    }

    /// Runs code, and gives a copy of its last statement's value, unless there is none or it is a function.
    /// The session can still be used after an error.
    ///
    /// ```
    /// let mut session = burin::Session::new("bpl")?;
    /// assert_eq!(session.run("double←{2×⍵}")?, None);
    /// assert_eq!(session.run("double 21")?.and_then(|it| it.as_f64()), Some(42.0));
    /// # Ok::<(), burin::Error>(())
    /// ```
    pub fn run(&mut self, code: &str) -> Result<Option<Value>, Error> {
        let job = Job { bindings: serde_json::Map::new(), task: Some(Task::Code(code.into())), echo: false };
        Value::decode(&self.carry_out(job)?)
    }

    /// What code has printed, and any warnings, since this was last called.
    ///
    /// ```
    /// let mut session = burin::Session::new("bpl")?;
    /// session.run("⎕←⍳3")?;
    /// assert_eq!(session.take_output(), "0 1 2\n");
    /// # Ok::<(), burin::Error>(())
    /// ```
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    /// A handle that stops this session's code.
    ///
    /// ```
    /// let mut session = burin::Session::new("bpl")?;
    /// let interrupter = session.interrupter();
    /// let running = std::thread::spawn(move || session.run("{∇⍵+1}0"));
    /// while !running.is_finished() {
    ///     interrupter.interrupt();
    /// }
    /// assert_eq!(running.join().unwrap().unwrap_err().kind(), "INTERRUPT");
    /// # Ok::<(), burin::Error>(())
    /// ```
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.interrupt.clone())
    }

    fn carry_out(&mut self, job: Job) -> Result<String, Error> {
        self.interrupt.clear();
        let reply = self.jobs.send(job).ok().and_then(|()| self.replies.recv().ok());
        let Reply { encoded, output } =
            reply.ok_or_else(|| Error::request("the session ended by a fault in Burin".into()))?;
        self.output += &output;
        encoded
            .map_err(|error| if error.sites.is_empty() { Error::request(error.message.clone()) } else { Error(error) })
    }
}

impl Interrupter {
    /// Makes the run that is in progress fail with `"INTERRUPT"`. If there is none, it does nothing.
    pub fn interrupt(&self) {
        self.0.raise();
    }
}
