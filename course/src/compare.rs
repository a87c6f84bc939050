//! Compares two values in the worker's encoding, and says in a sentence how they differ.
//!
//! Numbers match by value, whatever their kinds. Keys must match, but may come in any order unless it is asked for.

use burin_eval_core::words::counted;
use serde_json::Value;

/// Two correct ways to compute a number may round differently. This is relative, but absolute near zero.
const TOLERANCE: f64 = 1e-9;
const NEAR_ZERO: f64 = 1e-12;

pub fn difference(expected: &Value, actual: &Value, is_ordered: bool) -> Option<String> {
    if actual.is_null() {
        return Some("The answer has no value to compare: it ends in a function, or gives no result.".into());
    }
    let mut path = Vec::new();
    let fault = compare(expected, actual, is_ordered, &mut path).err()?;
    let place: String = path.iter().rev().map(|item| format!("item {item} of ")).collect();
    let sentence = format!("{place}the result {fault}.");
    Some(sentence[..1].to_uppercase() + &sentence[1..])
}

/// After an error, `path` leads to the item that it is about.
fn compare(expected: &Value, actual: &Value, is_ordered: bool, path: &mut Vec<String>) -> Result<(), String> {
    let (wanted, found) = (describe(expected), describe(actual));
    let (Some(left), Some(right)) = (Array::of(expected), Array::of(actual)) else {
        return match wanted == found {
            true if is_same_atom(expected, actual) => Ok(()),
            true => Err("has the wrong value".into()),
            false => Err(format!("is {found}, but should be {wanted}")),
        };
    };
    let orders = (0..left.shape.len()).map(|axis| order(left.keys(axis), right.keys(axis)));
    let orders = orders.collect::<Result<Vec<_>, _>>();
    // Between two records, a key says more than a length does.
    if left.shape != right.shape && (orders.is_ok() || left.keys.is_null() || right.keys.is_null()) {
        return Err(format!("is {found}, but should be {wanted}"));
    }
    let orders = orders?;
    if left.keys.is_null() && left.items != right.items && left.items.iter().chain(right.items).all(Value::is_string) {
        return Err("has the wrong text".into());
    }
    if is_ordered && orders.iter().any(|order| !order.is_sorted()) {
        return Err("has its keys in the wrong order".into());
    }
    for (at, item) in left.items.iter().enumerate() {
        let index = left.index(at);
        let moved = index.iter().zip(&orders).map(|(&at, order)| order.get(at).copied().unwrap_or(at));
        let other = moved.zip(&left.shape).fold(0, |offset, (at, len)| offset * len + at);
        let label = |(axis, &at): (usize, &usize)| match left.keys(axis).get(at) {
            Some(key @ Value::String(_)) => key.to_string(),
            _ => at.to_string(),
        };
        let depth = path.len();
        path.extend((!index.is_empty()).then(|| index.iter().enumerate().map(label).collect::<Vec<_>>().join(" ")));
        compare(item, right.items.get(other).unwrap_or(&Value::Null), is_ordered, path)?;
        path.truncate(depth);
    }
    Ok(())
}

/// Where each expected position is in the actual axis. It is empty if they are in the same order.
fn order(expected: &[Value], actual: &[Value]) -> Result<Vec<usize>, String> {
    if expected == actual {
        return Ok(Vec::new());
    }
    let find = |(at, key): (usize, &Value)| match key {
        Value::Null if actual.get(at).is_none_or(Value::is_null) => Ok(at),
        Value::Null => Err(format!("shouldn't have the key {}", actual[at])),
        key => actual.iter().position(|it| it == key).ok_or_else(|| format!("lacks the key {key}")),
    };
    let keys = (0..expected.len().max(actual.len())).map(|at| (at, expected.get(at).unwrap_or(&Value::Null)));
    keys.map(find).collect()
}

struct Array<'a> {
    shape: Vec<usize>,
    items: &'a [Value],
    keys: &'a Value,
}

impl<'a> Array<'a> {
    fn of(value: &'a Value) -> Option<Self> {
        let shape = value["shape"].as_array()?.iter().map(|len| usize::try_from(len.as_u64()?).ok());
        Some(Self { shape: shape.collect::<Option<_>>()?, items: value["data"].as_array()?, keys: &value["axis_keys"] })
    }

    fn keys(&self, axis: usize) -> &'a [Value] {
        self.keys[axis].as_array().map_or(&[], Vec::as_slice)
    }

    fn index(&self, mut offset: usize) -> Vec<usize> {
        let mut index = vec![0; self.shape.len()];
        for (at, len) in index.iter_mut().zip(&self.shape).rev() {
            (*at, offset) = (offset % len, offset / len);
        }
        index
    }
}

fn describe(value: &Value) -> String {
    let Some(Array { shape, items, .. }) = Array::of(value) else {
        return if value.is_string() { "a character" } else { "a number" }.into();
    };
    match shape[..] {
        [] => "an enclosed value".into(),
        [0] => "an empty vector".into(),
        [len] if items.iter().all(Value::is_string) => format!("a string of {}", counted(len, "character")),
        [len] => format!("a vector of {}", counted(len, "item")),
        [rows, columns] => format!("a matrix of {} and {}", counted(rows, "row"), counted(columns, "column")),
        _ => format!("an array of shape {}", shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")),
    }
}

fn is_same_atom(expected: &Value, actual: &Value) -> bool {
    let is_whole = |value: &Value| value.as_number().is_some_and(|it| !it.as_str().contains(['.', 'e', 'E']));
    if expected == actual || (is_whole(expected) && is_whole(actual)) {
        return expected == actual;
    }
    let (Some(x), Some(y)) = (complex(expected), complex(actual)) else { return false };
    let size = |[re, im]: [f64; 2]| re.hypot(im);
    // A large whole number is exact, so one that is out by 1 must not pass.
    let are_whole = [x, y].iter().all(|[re, im]| re.fract() == 0.0 && *im == 0.0 && re.abs() < 1e13);
    let allowed = if are_whole { 0.0 } else { NEAR_ZERO.max(TOLERANCE * size(x).max(size(y))) };
    size([x[0] - y[0], x[1] - y[1]]) <= allowed
}

/// A finite number's real and imaginary parts.
fn complex(value: &Value) -> Option<[f64; 2]> {
    let digits = |at: usize| value["rational"][at].as_str()?.parse::<f64>().ok();
    let real = value.as_f64().or(value.as_bool().map(f64::from)).or_else(|| Some(digits(0)? / digits(1)?));
    let parts =
        real.map(|re| [re, 0.0]).or_else(|| Some([value["complex"][0].as_f64()?, value["complex"][1].as_f64()?]));
    parts.filter(|parts| parts.iter().all(|it| it.is_finite()))
}

#[cfg(test)]
mod tests {
    use burin_eval_core::{Capture, Interrupt, Job, Setup, Task};

    use super::*;

    fn between(expected: &str, actual: &str, is_ordered: bool) -> Option<String> {
        let mut session = (burin_languages::ALL[0].start)(Setup::new(Capture::default(), Interrupt::default()));
        let [expected, actual] = [expected, actual].map(|code| {
            let job = Job { bindings: Default::default(), task: Some(Task::Code(code.into())), echo: false };
            serde_json::from_str(&session.answer(&job).unwrap()).unwrap()
        });
        difference(&expected, &actual, is_ordered)
    }

    #[test]
    fn kinds_rounding_and_the_order_of_keys_are_no_difference() {
        for (expected, actual) in [
            ("1 0 0.5", "$t 0ₓ 1r2"),
            ("0.3 0", "(0.1+0.2),1e¯17"),
            ("$n ∞ 1j2", "$n ∞ 1j2.0000000000001"),
            ("⍬", "\"\""),
            (r#"["a":1 "b":2]"#, r#"["b":2 "a":1]"#),
            (r#"["a" "b";"x" "y" "z"]:2 3⍴⍳6"#, r#"⊖1⌽["a" "b";"x" "y" "z"]:2 3⍴⍳6"#),
        ] {
            assert_eq!(between(expected, actual, false), None, "{actual}");
        }
    }

    #[test]
    fn a_difference_is_put_in_words() {
        for (expected, actual, sentence) in [
            ("3", "3.0001", "The result has the wrong value."),
            ("1e12", "1+1e12", "The result has the wrong value."),
            ("!25r1", "1r1+!25r1", "The result has the wrong value."),
            ("1e300", "∞", "The result has the wrong value."),
            ("3", "[3]", "The result is a vector of 1 item, but should be a number."),
            ("3", "⊂3", "The result is an enclosed value, but should be a number."),
            (
                "2 1⍴0",
                "\"ab\"",
                "The result is a string of 2 characters, but should be a matrix of 2 rows and 1 column.",
            ),
            ("[1 2⋄3 4]", "[1 2⋄0 4]", "Item 1 0 of the result has the wrong value."),
            (
                "[\"a\":[1 2]]",
                "[\"a\":[1 'x']]",
                "Item 1 of item \"a\" of the result is a character, but should be a number.",
            ),
            ("[\"a\":1]", "[1]", "The result lacks the key \"a\"."),
            ("[1]", "[\"a\":1]", "The result shouldn't have the key \"a\"."),
            (r#"["a":1 "b":2]"#, r#"["b":2 "a":1]"#, "The result has its keys in the wrong order."),
            (r#"["a":1 "b":2]"#, r#"["a":1]"#, "The result lacks the key \"b\"."),
            (r#""ab" "cd""#, r#""ab" "ce""#, "Item 1 of the result has the wrong text."),
            ("1", "+", "The answer has no value to compare: it ends in a function, or gives no result."),
        ] {
            assert_eq!(between(expected, actual, true).as_deref(), Some(sentence));
        }
    }
}
