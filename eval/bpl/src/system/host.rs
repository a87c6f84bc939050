//! A program's dealings with what surrounds it: facts about its host, other files of code, and errors that it raises.

use std::env;

use burin_array::{Array, Value};
use burin_eval_core::{Error, ErrorKind, Result, bail, decode};

use super::nested::{each_text, strings};
use crate::Interpreter;

/// `•host`.
pub fn fact(interpreter: &Interpreter, y: &Value) -> Result<Value> {
    let size = |choose: fn((usize, usize)) -> usize| {
        let size = interpreter.host.terminal_size().map(choose);
        size.map_or_else(|| Array::vector(Vec::<u8>::new()).into(), Value::count)
    };
    let text = |text: &std::ffi::OsStr| Value::from(&*text.to_string_lossy());
    each_text(&interpreter.cx, y, "the name of a fact", &mut |name| match name {
        "args" => strings(interpreter.host.args()),
        "version" => Ok(env!("CARGO_PKG_VERSION").into()),
        "width" => Ok(size(|(columns, _)| columns)),
        "height" => Ok(size(|(_, lines)| lines)),
        "temp" => Ok(text(env::temp_dir().as_os_str())),
        "cwd" => match env::current_dir() {
            Ok(folder) => Ok(text(folder.as_os_str())),
            Err(fault) => bail!(Io, "there is no working directory: {fault}"),
        },
        "env" => {
            let variables = env::vars_os().map(|(name, value)| (name.to_string_lossy().into_owned(), text(&value)));
            Ok(Array::record(variables.collect::<std::collections::BTreeMap<_, _>>())?.into())
        }
        _ => {
            bail!(Domain, r#"•host knows "args", "env", "cwd", "temp", "width", "height" and "version", not {name:?}"#)
        }
    })
}

/// `•load`.
pub fn load(interpreter: &mut Interpreter, y: &Value) -> Result<Value> {
    each_text(&interpreter.cx.clone(), y, "the path", &mut |path| {
        let path = interpreter.resolve_path(path);
        interpreter.load(&path, &decode(&path.to_string_lossy(), std::fs::read(&path))?)
    })
}

/// The error that `•signal` raises.
pub fn signal(message: Option<&Value>, y: &Value) -> Result<Error> {
    let caught = y.as_array().and_then(|record| record.field("kind").zip(record.field("message")));
    let (kind, own_message) = caught.unwrap_or_else(|| (y.clone(), "explicitly signalled".into()));
    Ok(Error::new(error_kind(&kind)?, message.unwrap_or(&own_message).text("the message")?))
}

/// The kind of error that a word names.
pub fn error_kind(name: &Value) -> Result<ErrorKind> {
    match name.text("a kind of error")? {
        word if !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_') => {
            Ok(ErrorKind::named(&word))
        }
        other => bail!(Domain, "a kind of error must be one word, not {other:?}"),
    }
}
