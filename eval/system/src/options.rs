//! The record of options that a system function takes on its left.

use burin_array::Value;
use burin_eval_core::{Result, bail, error};

/// Options under the names that the function knows them by. A program may write the names in any letter case.
#[derive(Default)]
pub struct Options(Vec<(&'static str, Value)>);

impl Options {
    /// Reads the options of `owner`. If there is a `shorthand`, plain text stands for that option.
    pub fn read(
        owner: &str,
        x: Option<&Value>,
        known: &[&'static str],
        shorthand: Option<&'static str>,
    ) -> Result<Self> {
        let Some(x) = x else { return Ok(Self::default()) };
        let Some(keys) = x.layout().keys(0).filter(|_| x.rank() == 1) else {
            return match shorthand {
                Some(name) if x.text(name).is_ok() => Ok(Self(vec![(name, x.clone())])),
                None if x.is_text() && x.size() == 0 => Ok(Self::default()),
                _ => Err(x.unsuitable(&format!("the options of {owner}"), "a record")),
            };
        };
        let option = |(key, value): (Option<&burin_array::Label>, Value)| {
            let Some(key) = key else {
                return Err(error!(Domain, "every option of {owner} needs a key")
                    .with_hint("put a value of several items in brackets, as in [\"name\":[1 2]]"));
            };
            match known.iter().find(|name| name.eq_ignore_ascii_case(key)) {
                Some(name) => Ok((*name, value)),
                None => Err(error!(Domain, "{owner} has no option \"{key}\"")
                    .with_hint(format!("its options are {}", known.join(", ")))),
            }
        };
        keys.iter().zip(x.items()).map(option).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.typed(name, Value::flag)
    }

    pub fn natural(&self, name: &str) -> Result<Option<usize>> {
        self.typed(name, Value::natural)
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.typed(name, Value::text)
    }

    /// A finite number above zero.
    pub fn positive(&self, name: &str) -> Result<Option<f64>> {
        self.typed(name, positive)
    }

    /// One string or a list of them. An absent option gives none.
    pub fn texts(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.typed(name, crate::text::all)?.unwrap_or_default())
    }

    /// The meaning of the word that the option holds.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.typed(name, |value, what| choose(value, what, choices))
    }

    /// The option as `read` takes it, given the value and what a message should call it.
    pub fn typed<T>(&self, name: &str, read: impl FnOnce(&Value, &str) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(|value| read(value, &format!("the option \"{name}\""))).transpose()
    }
}

/// The meaning of a word, written in any letter case.
pub(crate) fn choose<T: Copy>(value: &Value, what: &str, choices: &[(&str, T)]) -> Result<T> {
    let word = value.text(what)?;
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)) {
        Some(&(_, meaning)) => Ok(meaning),
        None => {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            bail!(Domain, "{what} must be one of {}, not {}", names.join(" "), crate::text::quoted(&word))
        }
    }
}

pub(crate) fn positive(value: &Value, what: &str) -> Result<f64> {
    let number = value.real(what)?;
    if number > 0.0 && number.is_finite() { Ok(number) } else { Err(value.item(0).unsuitable(what, "above 0")) }
}
