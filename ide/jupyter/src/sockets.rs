//! The kernel's five sockets, on a thread of their own.

use std::io::{self, Write};
use std::sync::mpsc::Sender;
use std::time::Duration;

use burin_eval_core::Interrupt;
use bytes::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;
use tokio::time::sleep;
use zeromq::{PubSocket, RepSocket, RouterSocket, Socket, SocketRecv, SocketSend, ZmqMessage, ZmqResult};

use crate::message::{Message, Signer};

/// How long the last messages have to leave before the sockets close.
const LINGER: Duration = Duration::from_millis(100);

/// How long printed text gathers into one message. Jupyter drops the output of a kernel that sends too many.
const GATHERING: Duration = Duration::from_millis(30);

#[derive(Deserialize)]
pub struct Connection {
    transport: String,
    ip: String,
    key: String,
    signature_scheme: String,
    shell_port: u16,
    control_port: u16,
    stdin_port: u16,
    iopub_port: u16,
    hb_port: u16,
}

pub struct ToSession {
    pub requests: Sender<Message>,
    pub inputs: Sender<Message>,
    pub interrupt: Interrupt,
    /// The reply to `kernel_info_request`.
    pub info: Value,
}

/// A message from the session, with the channel that it goes on.
pub enum Outgoing {
    Shell(Message),
    Stdin(Message),
    Broadcast(Message),
}

impl Connection {
    pub fn parse(text: &str) -> Result<Self, String> {
        let it: Self = serde_json::from_str(text).map_err(|fault| format!("it isn't a connection file: {fault}"))?;
        if it.signature_scheme != "hmac-sha256" && !it.key.is_empty() {
            return Err(format!("its signature_scheme is {:?}, but must be \"hmac-sha256\"", it.signature_scheme));
        }
        Ok(it)
    }

    async fn bind<S: Socket>(&self, port: u16) -> Result<S, String> {
        let Self { transport, ip, .. } = self;
        let address = format!("{transport}://{ip}{}{port}", if transport == "ipc" { '-' } else { ':' });
        let mut socket = S::new();
        socket.bind(&address).await.map_err(|fault| format!("{address} can't be listened on: {fault}"))?;
        Ok(socket)
    }
}

/// Returns after a shutdown.
pub fn serve(connection: &Connection, session: &ToSession, outbox: Receiver<Outgoing>) -> Result<(), String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|fault| format!("the sockets can't be started: {fault}"))?.block_on(async {
        let mut sockets = Sockets {
            shell: connection.bind(connection.shell_port).await?,
            control: connection.bind(connection.control_port).await?,
            stdin: connection.bind(connection.stdin_port).await?,
            iopub: connection.bind(connection.iopub_port).await?,
            heart: connection.bind(connection.hb_port).await?,
            signer: Signer::new(&connection.key),
            printed: None,
        };
        sockets.relay(session, outbox).await;
        session.interrupt.raise();
        sleep(LINGER).await;
        Ok(())
    })
}

struct Sockets {
    shell: RouterSocket,
    control: RouterSocket,
    stdin: RouterSocket,
    iopub: PubSocket,
    heart: RepSocket,
    signer: Signer,
    /// A `stream` message that later ones may still join.
    printed: Option<Message>,
}

impl Sockets {
    async fn relay(&mut self, session: &ToSession, mut outbox: Receiver<Outgoing>) {
        let mut flushing = tokio::time::interval(GATHERING);
        flushing.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                beat = self.heart.recv() => if let Ok(beat) = beat {
                    _ = self.heart.send(beat).await;
                },
                frames = self.shell.recv() => self.pass_on(frames, &session.requests),
                frames = self.stdin.recv() => self.pass_on(frames, &session.inputs),
                frames = self.control.recv() => if let Some(request) = self.read(frames) {
                    self.control(&request, session).await;
                    if request.kind == "shutdown_request" {
                        return;
                    }
                },
                outgoing = outbox.recv() => match outgoing {
                    Some(outgoing) => self.send(outgoing).await,
                    None => return,
                },
                _ = flushing.tick(), if self.printed.is_some() => self.flush().await,
            }
        }
    }

    fn pass_on(&self, frames: ZmqResult<ZmqMessage>, to: &Sender<Message>) {
        if let Some(message) = self.read(frames) {
            // This fails only if the session has shut down.
            _ = to.send(message);
        }
    }

    fn read(&self, frames: ZmqResult<ZmqMessage>) -> Option<Message> {
        let frames = frames.ok()?.into_vec().into_iter().map(Into::into).collect();
        let ignored = |why: &&str| _ = writeln!(io::stderr(), "burin: a message is ignored, because {why}");
        self.signer.read(frames).inspect_err(ignored).ok()
    }

    async fn control(&mut self, request: &Message, session: &ToSession) {
        let content = match &*request.kind {
            "interrupt_request" => {
                session.interrupt.raise();
                json!({ "status": "ok" })
            }
            "shutdown_request" => json!({ "status": "ok", "restart": request.content["restart"] == true }),
            "kernel_info_request" => session.info.clone(),
            _ => return,
        };
        self.send(Outgoing::Broadcast(request.status("busy"))).await;
        send(&mut self.control, self.signer.write(request.reply(content), false)).await;
        self.send(Outgoing::Broadcast(request.status("idle"))).await;
    }

    async fn send(&mut self, outgoing: Outgoing) {
        if let (Outgoing::Broadcast(more), Some(printed)) = (&outgoing, &mut self.printed)
            && more.kind == "stream"
            && more.content["name"] == printed.content["name"]
            && let (Some(more), Value::String(text)) = (more.content["text"].as_str(), &mut printed.content["text"])
        {
            return text.push_str(more);
        }
        self.flush().await;
        match outgoing {
            Outgoing::Broadcast(message) if message.kind == "stream" => self.printed = Some(message),
            Outgoing::Broadcast(message) => send(&mut self.iopub, self.signer.write(message, true)).await,
            Outgoing::Shell(message) => send(&mut self.shell, self.signer.write(message, false)).await,
            Outgoing::Stdin(message) => send(&mut self.stdin, self.signer.write(message, false)).await,
        }
    }

    async fn flush(&mut self) {
        if let Some(message) = self.printed.take() {
            send(&mut self.iopub, self.signer.write(message, true)).await;
        }
    }
}

async fn send(socket: &mut impl SocketSend, frames: Vec<Vec<u8>>) {
    if let Ok(message) = ZmqMessage::try_from(frames.into_iter().map(Bytes::from).collect::<Vec<_>>()) {
        // A client that has gone needs no answer.
        _ = socket.send(message).await;
    }
}
