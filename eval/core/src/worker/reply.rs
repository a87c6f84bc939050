//! Writing one line of the worker's output.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::{Error, Output, OutputKind, Result, Site};

/// The value is JSON text already, so that a large array is never a tree of JSON values.
pub fn write(out: &mut impl Write, id: Option<u64>, outcome: &Result<String>, outputs: &[Output]) -> io::Result<()> {
    write!(out, r#"{{"id":{},"result":{{"value":{},"output":["#, json!(id), outcome.as_deref().unwrap_or("null"))?;
    for (at, output) in outputs.iter().enumerate() {
        write!(out, "{}{}", if at > 0 { "," } else { "" }, event(output))?;
    }
    writeln!(out, r#"],"error":{}}}}}"#, outcome.as_ref().err().map_or(Value::Null, error))
}

fn event(output: &Output) -> Value {
    let kind = match output.kind {
        OutputKind::Display => "display",
        OutputKind::Explicit => "explicit",
        OutputKind::Text | OutputKind::Warning => "text",
    };
    let mut data: Map<_, _> = output.rich.iter().map(|(mime, content)| (mime.clone(), json!(content))).collect();
    data.insert("text/plain".into(), json!(output.text));
    json!({ "kind": kind, "data": data })
}

fn error(error: &Error) -> Value {
    let Some(first) = error.sites.first() else { return json!({ "kind": "REQUEST", "message": error.message }) };
    let (inner, _, outer) = error.calls();
    let mut fields = site(first);
    fields["kind"] = json!(error.kind.name());
    fields["message"] = json!(error.message);
    fields["display"] = json!(error.report());
    fields["calls"] = inner.iter().chain(&outer).map(|repeats| site(&repeats[0])).collect();
    fields
}

fn site(Site { source, range }: &Site) -> Value {
    json!({ "source": { "name": source.name, "text": *source.text }, "span": [range.start, range.end] })
}
