//! Carries messages between the streams and the service.
//!
//! The library's own loop stops at the first malformed message, lets a panic end the process, and doesn't promise to
//! start handlers in order. This one answers such a message with an error and carries on.

use std::io::{self, BufRead, Read, Write};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use futures::executor::{ThreadPool, block_on};
use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

/// Serves until the `exit` notification or the end of input.
pub fn run<S: LanguageServer>(
    service: &mut LspService<S>,
    socket: ClientSocket,
    mut input: impl BufRead,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let output = Output(Arc::new(Mutex::new(output)));
    let waiting = ThreadPool::builder().pool_size(1).create()?;
    let (to_client, mut from_client) = socket.split();
    let forward = output.clone();
    waiting.spawn_ok(to_client.map(move |request| forward.send(serde_json::to_vec(&request))).collect());
    while let Some(body) = read(&mut input)? {
        match parse(&body) {
            Ok(Message::Request(request)) if request.method() == "exit" => break,
            Ok(Message::Request(request)) => {
                // Everything before a handler's first pause happens here, so it sees the messages before it.
                let mut handling = handle(service, request, output.clone()).boxed();
                if (&mut handling).now_or_never().is_none() {
                    waiting.spawn_ok(handling);
                }
            }
            Ok(Message::Response(response)) => _ = block_on(from_client.send(response)),
            Err(error) => output.respond(&Response::from_error(Id::Null, error)),
        }
    }
    Ok(())
}

fn handle<S: LanguageServer>(
    service: &mut LspService<S>,
    request: Request,
    output: Output,
) -> impl Future<Output = ()> + Send + use<S> {
    let id = request.id().cloned();
    AssertUnwindSafe(service.call(request)).catch_unwind().map(move |outcome| {
        let Some(id) = id else { return };
        output.respond(&match outcome {
            Ok(Ok(Some(response))) => response,
            // The service ignores an unknown method that starts with `$/`, but a request is owed an answer.
            Ok(_) => Response::from_error(id, Error::method_not_found()),
            Err(_) => Response::from_error(id, Error::internal_error()),
        });
    })
}

/// The body of the next message. Lines that aren't a length are skipped.
fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    const HEADER: &str = "content-length:";
    let mut length = None;
    for line in input.by_ref().split(b'\n') {
        let line = String::from_utf8_lossy(&line?).trim().to_ascii_lowercase();
        match line.rsplit_once(HEADER) {
            Some((_, digits)) => length = digits.trim().parse::<u64>().ok(),
            None if line.is_empty() && length.is_some() => break,
            None => {}
        }
    }
    let Some(length) = length else { return Ok(None) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok((body.len() as u64 == length).then_some(body))
}

enum Message {
    Request(Request),
    Response(Response),
}

fn parse(body: &[u8]) -> Result<Message, Error> {
    let mut value: Value = serde_json::from_slice(body).map_err(|_| Error::parse_error())?;
    // Some editors send empty parameters to `shutdown`, which takes none.
    if let Some(fields) = value.as_object_mut().filter(|it| it.get("method").is_some_and(|it| it == "shutdown")) {
        fields.remove("params");
    }
    let message = match value.get("method") {
        Some(_) => serde_json::from_value(value).map(Message::Request),
        None => serde_json::from_value(value).map(Message::Response),
    };
    message.map_err(|_| Error::invalid_request())
}

#[derive(Clone)]
struct Output(Arc<Mutex<dyn Write + Send>>);

impl Output {
    fn respond(&self, response: &Response) {
        self.send(serde_json::to_vec(response));
    }

    fn send(&self, body: serde_json::Result<Vec<u8>>) {
        let body = body.expect("a message holds only JSON values");
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat();
        let mut stream = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // If this fails the editor has gone, and the input is about to end.
        _ = stream.write_all(&message).and_then(|()| stream.flush());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tower_lsp_server::jsonrpc::Result;
    use tower_lsp_server::ls_types::*;

    use super::*;

    struct Fragile;

    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn completion_resolve(&self, item: CompletionItem) -> Result<CompletionItem> {
            panic!("{}", item.label)
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    /// The error code of each reply to these messages, or null.
    fn codes(bodies: &[&[u8]]) -> Value {
        let start: &[u8] = br#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"capabilities":{}}}"#;
        let end: &[u8] = br#"{"jsonrpc":"2.0","id":9,"method":"shutdown","params":null}"#;
        let frame = |body: &&[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        let input: Vec<u8> = [&[start], bodies, &[end]].concat().iter().flat_map(frame).collect();
        let (replies, output) = io::pipe().unwrap();
        let (mut service, socket) = LspService::new(|_| Fragile);
        run(&mut service, socket, &input[..], output).unwrap();
        let mut replies = io::BufReader::new(replies);
        let mut next = || serde_json::from_slice::<Value>(&read(&mut replies).unwrap().unwrap()).unwrap();
        (0..bodies.len() + 2).map(|_| next()["error"]["code"].clone()).collect()
    }

    #[test]
    fn a_panic_fails_only_its_own_request() {
        let request = br#"{"jsonrpc":"2.0","id":1,"method":"completionItem/resolve","params":{"label":"x"}}"#;
        assert_eq!(codes(&[request]), json!([null, -32603, null]));
    }

    #[test]
    fn malformed_messages_and_unknown_methods_are_answered() {
        let unknown = br#"{"jsonrpc":"2.0","id":1,"method":"$/unknown"}"#;
        assert_eq!(codes(&[b"{", b"\"caf\xe9\"", b"42", unknown]), json!([null, -32700, -32700, -32600, -32601, null]));
    }
}
