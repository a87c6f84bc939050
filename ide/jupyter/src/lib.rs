//! A Jupyter kernel for any hosted language.
//!
//! The session runs on the calling thread, in `shell`. Another thread has the `sockets`, and answers the heartbeat and
//! the control channel by itself, so that an interrupt is seen while the session is busy.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod assist;
mod host;
mod message;
mod shell;
mod sockets;

use std::sync::mpsc;
use std::thread;

use burin_cells::export::ipynb;
use burin_eval_core::{Interrupt, Session, Setup};
use burin_languages::Hosted;
use serde_json::{Value, json};

/// How many messages may wait for the sockets before the session has to.
const BACKLOG: usize = 256;

/// Serves the clients that a connection file describes, until one asks for a shutdown.
pub fn serve(
    connection_file: &str,
    hosted: &'static Hosted,
    start: impl FnOnce(Setup) -> Box<dyn Session>,
    interrupt: Interrupt,
) -> Result<(), String> {
    let connection = sockets::Connection::parse(connection_file)?;
    let ((requests, incoming), (inputs, typed)) = (mpsc::channel(), mpsc::channel());
    let (outgoing, outbox) = tokio::sync::mpsc::channel(BACKLOG);
    let session = sockets::ToSession { requests, inputs, interrupt: interrupt.clone(), info: kernel_info(hosted) };
    let sockets = thread::spawn(move || sockets::serve(&connection, &session, outbox));
    shell::Shell::new(hosted, start, interrupt, outgoing, typed).serve(&incoming);
    sockets.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The text of `kernel.json`, which tells Jupyter how to start `program` for a language.
pub fn specification(program: &str, hosted: &Hosted) -> String {
    let argv = [program, "--lang", hosted.records.name, "--kernel", "-f", "{connection_file}"];
    let (name, language) = (ipynb::display_name(hosted), hosted.records.name);
    format!("{:#}\n", json!({ "argv": argv, "display_name": name, "language": language, "interrupt_mode": "message" }))
}

fn kernel_info(hosted: &Hosted) -> Value {
    json!({
        "status": "ok",
        "protocol_version": message::VERSION,
        "implementation": "burin",
        "implementation_version": env!("CARGO_PKG_VERSION"),
        "language_info": ipynb::language_info(hosted),
        "banner": format!("{}: type a glyph as a backtick, its name and Tab.", ipynb::display_name(hosted)),
        "help_links": [],
        "debugger": false,
    })
}
