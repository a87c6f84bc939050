//! A Jupyter client, as running code sees it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use burin_cells::{Shown, export};
use burin_eval_core::{Grid, Host, Interrupt, Output, OutputKind, Result, bail};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::Sender;

use crate::message::Message;
use crate::sockets::Outgoing;

/// How many rows of a table are sent.
const ROWS: usize = 60;

/// What a client sends as input when the user ends it.
const END_OF_INPUT: &str = "\u{4}";

/// Clones share the request that is being carried out.
#[derive(Clone)]
pub struct Client {
    outgoing: Sender<Outgoing>,
    inputs: Rc<Receiver<Message>>,
    interrupt: Interrupt,
    /// That request, with its number.
    pub running: Rc<RefCell<(Message, u64)>>,
}

impl Client {
    pub fn new(outgoing: Sender<Outgoing>, inputs: Receiver<Message>, interrupt: Interrupt) -> Self {
        Self { outgoing, inputs: Rc::new(inputs), interrupt, running: Rc::default() }
    }

    pub fn send(&self, message: Outgoing) {
        // This fails only after a shutdown, which has interrupted the session too.
        _ = self.outgoing.blocking_send(message);
    }

    /// Tells every client of something that the running request caused, unless it is silent.
    pub fn broadcast(&self, kind: &str, content: Value) {
        let (request, _) = &*self.running.borrow();
        if request.content["silent"] != true {
            self.send(Outgoing::Broadcast(request.child(kind, content)));
        }
    }
}

impl Host for Client {
    fn emit(&mut self, output: Output) -> Result<()> {
        self.show(output, &|| None)
    }

    fn show(&mut self, Output { kind, text, rich }: Output, grid: &dyn Fn() -> Option<Rc<dyn Grid>>) -> Result<()> {
        let (name, text) = match kind {
            OutputKind::Text => ("stdout", text),
            OutputKind::Explicit => ("stdout", text + "\n"),
            OutputKind::Warning => ("stderr", format!("warning: {text}\n")),
            OutputKind::Display => {
                let grid = rich.is_empty().then(grid).flatten().filter(|it| Shown::suits_grid(it.summary(), &text));
                let table = grid.map(|grid| export::table(&grid, ROWS)).transpose()?;
                let forms = [("text/plain".into(), text)].into_iter().chain(table.map(|it| ("text/html".into(), it)));
                let data: Map<_, _> = forms.chain(rich).map(|(mime, content)| (mime, content.into())).collect();
                let count = self.running.borrow().1;
                self.broadcast("execute_result", json!({ "data": data, "metadata": {}, "execution_count": count }));
                return Ok(());
            }
        };
        self.broadcast("stream", json!({ "name": name, "text": text }));
        Ok(())
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let (request, _) = &*self.running.borrow();
        if request.content["allow_stdin"] != true {
            bail!(Io, "this Jupyter client can't give input");
        }
        // These answer requests that were interrupted.
        self.inputs.try_iter().for_each(drop);
        self.send(Outgoing::Stdin(request.child("input_request", json!({ "prompt": "", "password": false }))));
        let reply = self.interrupt.wait_for(&self.inputs)?;
        Ok(reply.content["value"].as_str().filter(|line| *line != END_OF_INPUT).map(Into::into))
    }
}
