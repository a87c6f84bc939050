//! An engine in another process. The program starts itself with [`WORKER_FLAG`], and that copy calls [`serve`].

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{self, Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use burin_eval_core::worker::write_line;
use burin_eval_core::{Interrupt, Session, Setup};

use crate::{Engine, Event, Notebook, Request};

/// The first argument of a worker. The second is the name of its language.
pub const WORKER_FLAG: &str = "--cell-worker";

/// How long a cell has to stop by itself before its process is ended.
const PATIENCE: Duration = Duration::from_millis(700);

/// Carries a notebook's requests to a process, which it starts when one is needed.
pub struct Worker {
    program: PathBuf,
    language: &'static str,
    wake: Arc<dyn Fn() + Send + Sync>,
    process: Option<Process>,
}

struct Process {
    child: Child,
    input: ChildStdin,
    events: Receiver<Event>,
    /// When to end it, if the cell that was told to stop is still running.
    deadline: Option<Instant>,
}

impl Worker {
    /// `wake` is called from another thread whenever [`Self::pump`] has something to do.
    pub fn new(program: PathBuf, language: &'static str, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { program, language, wake: Arc::new(wake), process: None }
    }

    /// Gives the notebook the events that have come, and sends its requests. It never waits, so call it in every frame.
    pub fn pump(&mut self, notebook: &mut Notebook) {
        if notebook.take_restart() {
            self.process = None;
        }
        if let Some(Err(why)) = self.process.as_mut().map(|process| process.receive(notebook)) {
            self.process = None;
            notebook.lose_engine(why);
        }
        for request in notebook.take_requests() {
            if let Err(fault) = self.send(&request) {
                notebook.lose_engine(format!("The worker couldn't be started: {fault}."));
                return (self.wake)();
            }
        }
    }

    fn send(&mut self, request: &Request) -> io::Result<()> {
        let process = match self.process.take() {
            Some(process) => process,
            None => self.start()?,
        };
        let process = self.process.insert(process);
        if matches!(request, Request::Interrupt) && process.deadline.is_none() {
            process.deadline = Some(Instant::now() + PATIENCE);
            let wake = self.wake.clone();
            thread::spawn(move || {
                thread::sleep(PATIENCE);
                wake();
            });
        }
        // This fails only if the process has died, which the end of its events will show.
        _ = write_line(&mut process.input, request);
        Ok(())
    }

    fn start(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        let mut child =
            command.args([WORKER_FLAG, self.language]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((sender, events), wake) = (mpsc::channel(), self.wake.clone());
        thread::spawn(move || {
            // A program may write to the stream by its path, and such lines are no events.
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            for event in lines.filter_map(|line| serde_json::from_slice(&line).ok()) {
                _ = sender.send(event);
                wake();
            }
            drop(sender);
            wake();
        });
        Ok(Process { child, input, events, deadline: None })
    }
}

impl Process {
    /// Fails with the reason if the process has ended, or must be.
    fn receive(&mut self, notebook: &mut Notebook) -> Result<(), String> {
        loop {
            match self.events.try_recv() {
                Ok(event) => {
                    self.deadline.take_if(|_| matches!(event, Event::Finished(_)));
                    notebook.handle(event);
                }
                Err(TryRecvError::Empty) if self.deadline.is_some_and(|it| it <= Instant::now()) => {
                    return Err("The cell didn't stop when asked, so the worker was ended.".into());
                }
                Err(TryRecvError::Empty) => return Ok(()),
                Err(TryRecvError::Disconnected) => {
                    _ = self.child.kill();
                    let status = self.child.wait().map_or_else(|fault| fault.to_string(), |it| it.to_string());
                    return Err(format!("The worker died ({status})."));
                }
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Is a worker until standard input ends. Call it on a thread of [`burin_eval_core::stack`].
pub fn serve(start: impl FnOnce(Setup) -> Box<dyn Session>) {
    let (interrupt, is_running) = (Interrupt::default(), Arc::new(Mutex::new(false)));
    let ((to_engine, requests), (to_cell, lines)) = (mpsc::channel(), mpsc::channel());
    let flag = Flag { interrupt: interrupt.clone(), is_running };
    let (reader_flag, waiting) = (flag.clone(), interrupt.clone());
    thread::spawn(move || read(&reader_flag, &to_engine, &to_cell));
    let send = move |event: Event| {
        if let Event::Finished(_) = event {
            flag.set_running(false);
        }
        // The line ending in front finishes anything that the program wrote to the stream.
        let mut out = io::stdout().lock();
        _ = out.write_all(b"\n").and_then(|()| write_line(&mut out, &event));
    };
    let mut engine = Engine::new(start, interrupt, send, move || waiting.wait_for(&lines));
    for request in requests {
        if let Request::Run(run) = &request
            && let Some(folder) = run.path.as_ref().and_then(|path| path.parent())
        {
            // If the folder has gone, so have its files, and reading one will say so.
            _ = env::set_current_dir(folder);
        }
        engine.handle(request);
    }
}

/// The session's flag, which is raised only while there is a cell to stop.
#[derive(Clone)]
struct Flag {
    interrupt: Interrupt,
    is_running: Arc<Mutex<bool>>,
}

impl Flag {
    fn set_running(&self, now: bool) {
        let mut is_running = self.is_running.lock().unwrap_or_else(PoisonError::into_inner);
        *is_running = now;
        self.interrupt.clear();
    }

    fn raise(&self) {
        let is_running = self.is_running.lock().unwrap_or_else(PoisonError::into_inner);
        if *is_running {
            self.interrupt.raise();
        }
    }
}

fn read(flag: &Flag, to_engine: &Sender<Request>, to_cell: &Sender<Option<String>>) {
    for request in io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
        match request {
            Request::Interrupt => flag.raise(),
            Request::Input(line) => _ = to_cell.send(line),
            request => {
                if let Request::Run(_) = request {
                    flag.set_running(true);
                }
                _ = to_engine.send(request);
            }
        }
    }
    // The window has gone, so nobody is left to stop a cell that runs for ever.
    process::exit(0);
}
