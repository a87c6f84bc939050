//! Reading one line of the worker's input.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::{Job, Result, Task, bail, error};

pub enum Message {
    Request(Request),
    /// Cancels the request with this id, and has no reply.
    Interrupt(u64),
}

pub struct Request {
    pub id: Option<u64>,
    /// What to do, or why the line isn't a request.
    pub job: Result<Box<Job>>,
    pub timeout: Option<Duration>,
    /// Whether it was cancelled while it waited for its turn.
    pub interrupted: bool,
}

impl Message {
    pub fn parse(line: &[u8]) -> Self {
        let (mut id, mut timeout) = (None, None);
        let job = match serde_json::from_slice(line) {
            Ok(Value::Object(mut fields)) => match fields.get("interrupt").map(Value::as_u64) {
                Some(Some(id)) => return Self::Interrupt(id),
                Some(None) => Err(error!(Domain, "`interrupt` must be the id of a request")),
                None => natural(&fields, "id").and_then(|given| {
                    id = given;
                    timeout = natural(&fields, "timeout_ms")?.map(Duration::from_millis);
                    job(&mut fields).map(Box::new)
                }),
            },
            Ok(_) => Err(error!(Domain, "a request must be a JSON object")),
            Err(fault) => Err(error!(Domain, "malformed JSON: {fault}")),
        };
        Self::Request(Request { id, job, timeout, interrupted: false })
    }
}

fn natural(fields: &Map<String, Value>, name: &str) -> Result<Option<u64>> {
    let read = |value: &Value| value.as_u64().ok_or_else(|| error!(Domain, "`{name}` must be a nonnegative integer"));
    fields.get(name).map(read).transpose()
}

fn job(fields: &mut Map<String, Value>) -> Result<Job> {
    let task = match (fields.remove("code"), fields.remove("call"), fields.remove("args")) {
        (Some(_), Some(_), _) => bail!(Domain, "a request takes `code` or `call`, not both"),
        (_, None, Some(_)) => bail!(Domain, "`args` needs `call`"),
        (Some(Value::String(code)), ..) => Some(Task::Code(code)),
        (None, Some(Value::String(function)), Some(Value::Array(mut args))) => match (args.pop(), args.pop()) {
            (Some(right), left) if args.is_empty() => Some(Task::Call { function, left, right }),
            _ => bail!(Domain, "`args` must hold one or two values"),
        },
        (None, Some(Value::String(_)), _) => bail!(Domain, "`call` needs `args`, a list of one or two values"),
        (None, None, None) if fields.contains_key("bindings") => None,
        (None, None, None) => bail!(Domain, "a request needs `code`, `call` or `bindings`"),
        _ => bail!(Domain, "`code` or `call` must be a string"),
    };
    let bindings = match fields.remove("bindings") {
        None => Map::new(),
        Some(Value::Object(bindings)) => bindings,
        Some(_) => bail!(Domain, "`bindings` must be an object of names and values"),
    };
    let Some(echo) = fields.get("echo").map_or(Some(true), Value::as_bool) else {
        bail!(Domain, "`echo` must be true or false");
    };
    Ok(Job { bindings, task, echo })
}
