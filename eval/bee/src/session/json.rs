//! The worker's requests. A value comes in as the literal that its JSON spells, and goes out as plain JSON.

use burin_analysis_bee::types::Type;
use burin_eval_core::{ErrorKind, Job, Result, Task, bail};
use serde_json::{Value, json};

use super::{Echo, Running, error};
use crate::compare::Typed;
use crate::fault::{self, raise};
use crate::number::{Number, fixed};
use crate::store::{Key, character};

/// The most values in one reply, and how deeply they may nest, which a cycle always passes.
const MAX_VALUES: usize = 1 << 22;
const MAX_DEPTH: usize = 100;

impl Running {
    pub(super) fn answer_in_json(&mut self, Job { bindings, task, echo }: &Job) -> Result<String> {
        // Everything is decoded first, so that a bad request changes nothing.
        let mut declarations = String::new();
        for (name, value) in bindings {
            if !burin_syntax_bee::is_name(name) {
                bail!(Syntax, "{name:?} isn't a name that can be bound");
            }
            declarations += &format!("new {name} := {};\n", literal(value)?);
        }
        let task = match task {
            Some(Task::Code(code)) => Some(("<input>", code.clone())),
            Some(Task::Call { function, left, right }) => {
                let arguments: Vec<_> = left.iter().chain([right]).map(literal).collect::<Result<_>>()?;
                let callee =
                    if burin_syntax_bee::is_name(function.trim()) { function.clone() } else { format!("({function})") };
                Some(("<call>", format!("{callee}({})", arguments.join(", "))))
            }
            None => None,
        };
        if !declarations.is_empty() {
            self.input("<bindings>", &declarations, Echo::Nothing)?;
        }
        let Some((name, code)) = task else { return Ok("null".into()) };
        let value = match self.input(name, &code, if *echo { Echo::Expressions } else { Echo::Nothing }) {
            Err(error) if error.kind == ErrorKind::Exit && error.status == 0 => None,
            outcome => outcome?,
        };
        let encoded = value.map_or(Ok(Value::Null), |(word, ty)| self.encode((word, &ty), 0, &mut 0));
        encoded.map(|it| it.to_string()).map_err(|fault| error(fault).placed(name, &code))
    }

    /// What can't be data, as a lambda or an object inside itself can't, is null.
    fn encode(&self, (word, ty): Typed, depth: usize, count: &mut usize) -> fault::Result<Value> {
        *count += 1;
        if *count > MAX_VALUES {
            raise!(Unexpected, "a reply may hold {MAX_VALUES} values");
        }
        let store = &self.world.store;
        let mut part = |word, ty| self.encode((word, ty), depth + 1, count);
        Ok(match ty.base() {
            Type::Boolean => json!(word != 0),
            Type::Character => json!(character(word)),
            Type::Real => json!(f64::from_bits(word)),
            number if number.is_number() => match Number::of(word, number) {
                Number::Exact { steps, fraction } => {
                    fixed::trimmed(steps, fraction, usize::MAX).parse().unwrap_or_default()
                }
                Number::Real(real) => json!(real),
            },
            _ if word == 0 || depth > MAX_DEPTH => Value::Null,
            Type::Text => json!(store.text(word)?),
            Type::Array(item, _) | Type::List(item) => {
                store.words(word)?.map(|it| part(it, item)).collect::<fault::Result<_>>()?
            }
            Type::Set(of_key) | Type::Map(of_key, _) => {
                let (sorted, mut entries) = (store.sorted(word)?, Vec::new());
                for (key, &value) in &sorted.entries {
                    let key = match key {
                        Key::Rank(rank) => part(sorted.scalar(*rank), of_key)?,
                        Key::Text(text) => json!(text),
                    };
                    entries.push(if let Type::Map(_, of_value) = ty {
                        json!([key, part(value, of_value)?])
                    } else {
                        key
                    });
                }
                entries.into()
            }
            Type::Record(_) | Type::Object(_) | Type::Trait(_) => {
                let (layout, words) = store.record(word)?;
                let fields = layout.fields.iter().map(|(name, ty, at)| Ok((name.to_string(), part(words[*at], ty)?)));
                Value::Object(fields.collect::<fault::Result<_>>()?)
            }
            _ => Value::Null,
        })
    }
}

fn literal(value: &Value) -> Result<String> {
    let listed = |parts: Result<Vec<String>>| parts.map(|it| it.join(", "));
    Ok(match value {
        Value::Null => bail!(Domain, "Bee has no value for null"),
        Value::Bool(holds) => if *holds { "True" } else { "False" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => {
            let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\0", "\\0")];
            format!("\"{}\"", escapes.iter().fold(text.clone(), |text, (plain, escaped)| text.replace(plain, escaped)))
        }
        Value::Array(items) => format!("[{}]", listed(items.iter().map(literal).collect())?),
        Value::Object(fields) => {
            let field = |(name, value): (&String, _)| match burin_syntax_bee::is_name(name) {
                true => Ok(format!("{name}: {}", literal(value)?)),
                false => bail!(Domain, "{name:?} isn't a name that a field can have"),
            };
            format!("{{{}}}", listed(fields.iter().map(field).collect())?)
        }
    })
}
