//! `•fetch`, against a server that each test starts on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use burin_array::{Context, Kind, Type, Value};
use burin_eval_core::ErrorKind;
use burin_system::fetch::fetch;

use crate::{field, record, text};

/// Starts a server that calls `answer` with each request's text, and gives its URL.
fn serve(answer: impl Fn(&str, &mut TcpStream) + Send + 'static) -> Value {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming() {
            let (mut reader, mut request) = (BufReader::new(stream.unwrap()), String::new());
            while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request).unwrap() > 0 {}
            let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.by_ref().take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
            answer(&request, reader.get_mut());
        }
    });
    url.as_str().into()
}

fn reply(stream: &mut TcpStream, head: &str, body: &[u8]) {
    let head = format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    // In one write, since a client may hang up as soon as it has seen where a redirect leads.
    stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
}

/// Says nothing until the client hangs up.
fn stay_silent(stream: &mut TcpStream) {
    _ = stream.read(&mut [0]);
}

#[test]
fn a_redirect_is_followed_and_any_status_is_a_result() {
    let url = serve(|request, stream| match request.starts_with("GET / ") {
        true => reply(stream, "302 Found\r\nLocation: /moved", b""),
        false => reply(stream, "404 Not Found\r\nX-Tag: a\r\nX-Tag: b", "déjà parti".as_bytes()),
    });
    let response = fetch(&Context::default(), None, &url).unwrap();
    assert_eq!(field(&response, "status").as_whole(), Some(404));
    assert_eq!(text(&field(&response, "headers"), "x-tag"), "a, b");
    assert_eq!(text(&response, "body"), "déjà parti");
}

#[test]
fn the_method_headers_and_body_are_sent() {
    let url = serve(|request, stream| reply(stream, "200 OK", request.as_bytes()));
    let sent = |options| text(&fetch(&Context::default(), Some(&options), &url).unwrap(), "body");
    let request = sent(record([("body", "naïve".into()), ("headers", record([("X-Key", "k1".into())]))]));
    assert!(request.starts_with("POST / ") && request.contains("x-key: k1\r\n") && request.ends_with("\r\n\r\nnaïve"));
    assert!(sent(record([("method", "delete".into())])).starts_with("DELETE / "));
    let smuggling = record([("headers", record([("X-Key", "k1\r\nX-Other: 2".into())]))]);
    assert_eq!(fetch(&Context::default(), Some(&smuggling), &url).unwrap_err().kind, ErrorKind::Domain);
}

#[test]
fn a_body_that_is_not_text_needs_binary() {
    let url = serve(|_, stream| reply(stream, "200 OK", &[0xff, 0]));
    assert_eq!(fetch(&Context::default(), None, &url).unwrap_err().kind, ErrorKind::Io);
    let response = fetch(&Context::default(), Some(&record([("binary", Value::Bool(true))])), &url).unwrap();
    assert_eq!(field(&response, "body").wholes("").unwrap(), [255, 0]);
}

#[test]
fn a_reply_that_is_cut_short_is_an_error() {
    let url = serve(|_, stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf").unwrap());
    assert_eq!(fetch(&Context::default(), None, &url).unwrap_err().kind, ErrorKind::Io);
}

#[test]
fn a_silent_server_times_out() {
    let url = serve(|_, stream| stay_silent(stream));
    let options = record([("timeout", Value::float(0.05, Type::strong(Kind::F64)))]);
    let error = fetch(&Context::default(), Some(&options), &url).unwrap_err();
    assert!(error.kind == ErrorKind::Io && error.message.ends_with("didn't answer within 0.05 seconds"), "{error}");
}

#[test]
fn waiting_for_a_reply_can_be_interrupted() {
    let cx = Context::default();
    let interrupt = cx.interrupt.clone();
    let url = serve(move |_, stream| {
        interrupt.raise();
        stay_silent(stream);
    });
    assert_eq!(fetch(&cx, None, &url).unwrap_err().kind, ErrorKind::Interrupt);
}
