//! Making and changing the worker's requests.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{pick, programs};

/// Adds a request to some lines, or changes one part of one of them.
pub fn change(rng: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(Into::into).collect();
    let at = rng.usize(..=lines.len());
    match lines.get(at).and_then(|line| serde_json::from_str(line).ok()) {
        Some(mut request) => {
            change_part(rng, &mut request);
            lines[at] = request.to_string();
        }
        None => lines.insert(at, request(rng).to_string()),
    }
    lines.join("\n")
}

fn change_part(rng: &mut Rng, whole: &mut Value) {
    let parts: Vec<_> = match whole {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        Value::String(code) if rng.u8(..4) > 0 => return *code = programs::change(rng, code),
        _ => Vec::new(),
    };
    match rng.choice(parts).filter(|_| rng.u8(..8) > 0) {
        Some(part) => change_part(rng, part),
        None => *whole = encoded(rng, 2),
    }
}

fn request(rng: &mut Rng) -> Value {
    let id = rng.u8(..3);
    match rng.u8(..6) {
        0 => json!({"interrupt": id}),
        1 => json!({"id": id, "code": pick(rng, &["]clear", "]help ⍳", "]Display a", "]dissect 1+a", "a b"])}),
        2 => json!({"id": id, "code": programs::statement(rng, 2), "timeout_ms": rng.u8(..), "echo": rng.bool()}),
        3 => json!({"bindings": {"a": encoded(rng, 2), "b": encoded(rng, 1)}, "code": programs::statement(rng, 1)}),
        4 => json!({"call": programs::function(rng, 1), "args": [encoded(rng, 2)]}),
        _ => json!({"call": programs::function(rng, 1), "args": [encoded(rng, 1), encoded(rng, 2)]}),
    }
}

/// A value in the protocol's encoding, or something close to one.
fn encoded(rng: &mut Rng, depth: u8) -> Value {
    if depth == 0 || rng.bool() {
        let atoms = json!([
            null, true, 0, 2, -1, 0.5, 1e308, u64::MAX, i64::MIN, 4294967296_u64, "a", "", "ab", [], {},
            {"rational": ["1", "3"]}, {"rational": ["5", "0"]}, {"complex": [0.0, 1.0]}, {"infinity": -1}, {"nan": 1}
        ]);
        return pick(rng, atoms.as_array().expect("the atoms are a list"));
    }
    let shape: Vec<_> = (0..rng.u8(..4)).map(|_| rng.usize(..3)).collect();
    let data: Vec<_> = (0..shape.iter().product()).map(|_| encoded(rng, depth - 1)).collect();
    let mut array = json!({"shape": shape, "data": data, "prototype": encoded(rng, depth - 1)});
    if rng.bool() {
        array["axis_keys"] = shape.iter().map(|&len| json!(["a", "b"][..len])).collect();
        array["axis_names"] = shape.iter().map(|_| pick(rng, &[json!(null), json!("i"), json!("j")])).collect();
    }
    array
}
