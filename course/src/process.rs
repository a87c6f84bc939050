//! A sandbox as its marker holds it: started when it is needed, and ended when it doesn't reply in time.

use std::fmt;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use burin_eval_core::worker::write_line;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::protocol::{Request, Start};
use crate::{FLAG, Result};

/// How long one request may take. The sandbox stops code well before this, so it is for what that can't reach.
const TIME: Duration = Duration::from_secs(8);

/// How long the process may take to start and to read the lesson's data.
const TIME_TO_START: Duration = Duration::from_secs(60);

pub struct Process<'a> {
    program: &'a Path,
    start: Start,
    running: Option<Running>,
}

struct Running {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

/// Why a request got no reply. It displays as the rest of a sentence about the code.
pub enum Stopped {
    Late(Duration),
    Died,
}

impl<'a> Process<'a> {
    pub fn new(program: &'a Path, start: Start) -> Self {
        Self { program, start, running: None }
    }

    /// After a request that is stopped, the next has a new process.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Result<T, Stopped>> {
        let mut running = match self.running.take() {
            Some(running) => running,
            None => {
                let mut running = self.spawn().map_err(|fault| format!("the sandbox can't be started: {fault}"))?;
                let started = running.ask::<Result<()>>(&self.start, TIME_TO_START);
                started.map_err(|stopped| format!("the lesson's data {stopped}"))??;
                running
            }
        };
        let reply = running.ask(request, TIME);
        self.running = reply.is_ok().then_some(running);
        Ok(reply)
    }

    pub fn end(&mut self) {
        self.running = None;
    }

    fn spawn(&self) -> io::Result<Running> {
        let mut command = Command::new(std::path::absolute(self.program)?);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        if let Some(folder) = self.start.path.as_deref().and_then(Path::parent) {
            command.current_dir(folder);
        }
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Ok(Running { child, input, lines })
    }
}

impl Running {
    fn ask<T: DeserializeOwned>(&mut self, request: &impl Serialize, time: Duration) -> Result<T, Stopped> {
        write_line(&mut self.input, request).map_err(|_| Stopped::Died)?;
        let line = self.lines.recv_timeout(time).map_err(|fault| match fault {
            RecvTimeoutError::Timeout => Stopped::Late(time),
            RecvTimeoutError::Disconnected => Stopped::Died,
        })?;
        serde_json::from_str(&line).map_err(|_| Stopped::Died)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Late(time) => write!(f, "was stopped after {} seconds", time.as_secs()),
            Self::Died => write!(f, "ran out of time or memory, and had to be ended"),
        }
    }
}
