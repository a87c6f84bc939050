//! The requests of the shell channel, one at a time.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use burin_eval_core::{Interrupt, Session, Setup};
use burin_languages::Hosted;
use serde_json::{Value, json};
use tokio::sync::mpsc::Sender;

use crate::assist::Assistant;
use crate::host::Client;
use crate::message::Message;
use crate::sockets::Outgoing;

pub struct Shell {
    hosted: &'static Hosted,
    session: Box<dyn Session>,
    client: Client,
    interrupt: Interrupt,
    assistant: Assistant,
    count: u64,
}

impl Shell {
    pub fn new(
        hosted: &'static Hosted,
        start: impl FnOnce(Setup) -> Box<dyn Session>,
        interrupt: Interrupt,
        outgoing: Sender<Outgoing>,
        inputs: Receiver<Message>,
    ) -> Self {
        let client = Client::new(outgoing, inputs, interrupt.clone());
        let session = start(Setup::new(client.clone(), interrupt.clone()));
        Self { hosted, session, client, interrupt, assistant: Assistant::new(hosted), count: 0 }
    }

    /// Returns when the sockets close, or after a shutdown on this channel, as older clients ask for one.
    pub fn serve(mut self, requests: &Receiver<Message>) {
        // The requests that were waiting when one failed. They were sent in the belief that it wouldn't.
        let mut aborted = VecDeque::new();
        loop {
            let is_aborted = !aborted.is_empty();
            let Some(request) = aborted.pop_front().or_else(|| requests.recv().ok()) else { return };
            self.client.send(Outgoing::Broadcast(request.status("busy")));
            let content = match &*request.kind {
                "execute_request" if is_aborted => Some(json!({ "status": "aborted" })),
                "execute_request" => {
                    let reply = self.execute(&request);
                    let stops = request.content["stop_on_error"] != false && request.content["silent"] != true;
                    if stops && reply["status"] == "error" {
                        aborted.extend(requests.try_iter());
                    }
                    Some(reply)
                }
                kind => self.answer(kind, &request.content),
            };
            content.into_iter().for_each(|content| self.client.send(Outgoing::Shell(request.reply(content))));
            self.client.send(Outgoing::Broadcast(request.status("idle")));
            if request.kind == "shutdown_request" {
                return;
            }
        }
    }

    /// The reply to a request that runs nothing, if it is of a kind that has one.
    fn answer(&mut self, kind: &str, content: &Value) -> Option<Value> {
        let code = content["code"].as_str().unwrap_or_default();
        let cursor = content["cursor_pos"].as_u64().and_then(|at| code.char_indices().nth(at.try_into().ok()?));
        let cursor = cursor.map_or(code.len(), |(at, _)| at);
        Some(match kind {
            "kernel_info_request" => crate::kernel_info(self.hosted),
            "complete_request" => self.assistant.complete(code, cursor),
            "inspect_request" => self.assistant.inspect(code, cursor),
            "is_complete_request" if self.session.needs_more_lines()(code) => {
                json!({ "status": "incomplete", "indent": "" })
            }
            "is_complete_request" => json!({ "status": "complete" }),
            "history_request" => json!({ "status": "ok", "history": [] }),
            "comm_info_request" => json!({ "status": "ok", "comms": {} }),
            "shutdown_request" => json!({ "status": "ok", "restart": content["restart"] == true }),
            _ => return None,
        })
    }

    fn execute(&mut self, request: &Message) -> Value {
        let is_counted = request.content["silent"] != true && request.content["store_history"] != false;
        self.count += u64::from(is_counted);
        self.client.running.replace((request.clone(), self.count));
        let (name, message, report) = match request.content["code"].as_str() {
            None => ("REQUEST".into(), "`code` must be text".into(), String::new()),
            Some(code) => {
                self.client.broadcast("execute_input", json!({ "code": code, "execution_count": self.count }));
                self.interrupt.clear();
                let name = format!("<cell {}>", self.count);
                let Err(error) = self.session.run(&name, code) else {
                    self.assistant.remember(code);
                    return json!({ "status": "ok", "execution_count": self.count, "user_expressions": {}, "payload": [] });
                };
                (error.kind.name().to_owned(), error.message.clone(), error.report())
            }
        };
        let mut failure = json!({ "ename": name, "evalue": message, "traceback": report.lines().collect::<Vec<_>>() });
        self.client.broadcast("error", failure.clone());
        (failure["status"], failure["execution_count"]) = (json!("error"), json!(self.count));
        failure
    }
}
