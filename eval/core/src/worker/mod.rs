//! The worker protocol: one JSON request on each line in, and one reply for each out, in order.
//!
//! The session runs on the calling thread. A second thread reads requests, and a third schedules them, so that an
//! interrupt or a deadline is seen while the session is busy.

mod reply;
mod request;

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use request::{Message, Request};

use crate::{Capture, Interrupt, OutputKind, Session, Setup};

/// How long a program that catches its TIMEOUT has before the next one.
const GRACE: Duration = Duration::from_millis(500);

/// Answers requests until the input ends. The protocol has no event for a warning, so those go to `warn`.
pub fn serve(
    start: impl FnOnce(Setup) -> Box<dyn Session>,
    input: impl BufRead + Send + 'static,
    mut output: impl Write,
    warn: impl Fn(&str),
) -> io::Result<()> {
    let (capture, interrupt) = (Capture::default(), Interrupt::default());
    let mut session = start(Setup::new(capture.clone(), interrupt.clone()));
    let (events, incoming) = mpsc::channel();
    let (outgoing, requests) = mpsc::channel();
    let reader_events = events.clone();
    thread::spawn(move || read(input, &reader_events));
    thread::spawn(move || schedule(&incoming, &outgoing, &interrupt));
    for Request { id, job, .. } in requests {
        let outcome = job.and_then(|job| session.answer(&job));
        let (warnings, outputs): (Vec<_>, _) =
            capture.take().into_iter().partition(|it| it.kind == OutputKind::Warning);
        warnings.iter().for_each(|warning| warn(&warning.text));
        reply::write(&mut output, id, &outcome, &outputs)?;
        output.flush()?;
        // The scheduler outlives every request that it sends.
        _ = events.send(Event::Answered);
    }
    Ok(())
}

enum Event {
    Read(Message),
    InputEnded,
    Answered,
}

fn read(input: impl BufRead, events: &Sender<Event>) {
    let messages = input.split(b'\n').map_while(Result::ok).map(|line| Event::Read(Message::parse(&line)));
    // Sending fails only once the worker has stopped.
    _ = messages.chain([Event::InputEnded]).try_for_each(|event| events.send(event));
}

/// The request that the session is answering.
struct Running {
    id: Option<u64>,
    deadline: Option<Instant>,
}

/// Hands out one request at a time, so that the flag is only ever raised for the request that it is meant for.
fn schedule(events: &Receiver<Event>, requests: &Sender<Request>, interrupt: &Interrupt) {
    let (mut waiting, mut running, mut ended) = (VecDeque::<Request>::new(), None::<Running>, false);
    while !ended || running.is_some() {
        let deadline = running.as_ref().and_then(|it| it.deadline);
        match events.recv_timeout(deadline.map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()))) {
            Ok(Event::Read(Message::Request(request))) => waiting.push_back(request),
            Ok(Event::Read(Message::Interrupt(id))) if running.as_ref().is_some_and(|it| it.id == Some(id)) => {
                interrupt.raise();
            }
            Ok(Event::Read(Message::Interrupt(id))) => {
                waiting.iter_mut().filter(|it| it.id == Some(id)).for_each(|it| it.interrupted = true);
            }
            Ok(Event::InputEnded) => ended = true,
            Ok(Event::Answered) => running = None,
            Err(RecvTimeoutError::Timeout) => {
                interrupt.time_out();
                running = running.map(|it| Running { deadline: Some(Instant::now() + GRACE), ..it });
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
        if running.is_none()
            && let Some(request) = waiting.pop_front()
        {
            match request.timeout {
                _ if request.interrupted => interrupt.raise(),
                Some(Duration::ZERO) => interrupt.time_out(),
                _ => interrupt.clear(),
            }
            let deadline = request.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
            running = Some(Running { id: request.id, deadline });
            _ = requests.send(request);
        }
    }
}

/// Sends a message to another process, as one line of JSON.
pub fn write_line(out: &mut impl Write, message: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line)?;
    out.flush()
}
