//! The language server. It turns the protocol's requests into questions for a language, and names none.
//!
//! [`transport`] reads messages in order, and [`server`] applies each change at once. [`questions`] run on other
//! threads, each on a snapshot of the [`project`], and the next change cancels them. [`publisher`] sends diagnostics.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod capabilities;
mod convert;
mod lines;
mod project;
mod publisher;
mod questions;
mod server;
mod tokens;
mod transport;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::thread;

use burin_languages::Hosted;
use burin_syntax_core::STACK_SIZE;
use tower_lsp_server::LspService;

use crate::lines::Encoding;
use crate::project::{Project, Shared};
use crate::questions::Questions;
use crate::server::Server;

/// Serves one editor until it leaves, and gives whether it asked for a shutdown first. `default` is the language of a
/// document that neither the editor nor an extension identifies.
pub fn serve(default: &'static Hosted, input: impl BufRead, output: impl Write + Send + 'static) -> io::Result<bool> {
    let shared = Shared::new(Project::new(Vec::new(), default, Encoding::default()));
    let questions = Questions::start(shared.clone())?;
    let (changes, received) = mpsc::channel();
    let (mut service, socket) = LspService::build(|client| Server::new(client, shared.clone(), questions, changes))
        .custom_method("burin/runs", Server::runs)
        .finish();
    let client = service.inner().client.clone();
    thread::Builder::new().stack_size(STACK_SIZE).spawn(move || publisher::run(&client, &shared, &received))?;
    transport::run(&mut service, socket, input, output)?;
    Ok(service.inner().was_shut_down())
}
