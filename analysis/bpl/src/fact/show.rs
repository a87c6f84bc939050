//! Facts in words, for hovers and messages.

use std::fmt;

use super::{Axis, Fact, Kind, Subject};
use crate::step::Category;

/// The most items or keys that a description lists.
const MAX_LISTED: usize = 8;

impl Fact {
    /// The shape of an array, such as `[2 3]`, with `?` for a length that isn't known.
    pub fn shape_text(&self) -> Option<String> {
        self.subject()?.axes.as_deref().filter(|axes| !axes.is_empty()).map(Axis::text)
    }
}

impl Axis {
    pub(crate) fn text(axes: &[Self]) -> String {
        let axis = |axis: &Self| {
            let len = axis.len.map_or("?".into(), |len| len.to_string());
            axis.name().map_or(len.clone(), |name| format!("\"{name}\":{len}"))
        };
        format!("[{}]", axes.iter().map(axis).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.category() {
            None => "unknown",
            Some(Category::Function) => "function",
            Some(Category::MonadicOperator) => "monadic operator",
            Some(Category::DyadicOperator) => "dyadic operator",
            Some(Category::Absent) => "absent",
            Some(Category::Subject) => return self.subject().map_or(Ok(()), |subject| subject.fmt(f)),
        })
    }
}

/// The alternate form leaves out the value.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            Kind::Boolean => "Boolean",
            Kind::Integer => "integer",
            Kind::Unbounded => "rational",
            Kind::Float => "float",
            Kind::Number if self.is_atom => "number",
            Kind::Number => "numeric",
            Kind::Character => "character",
            Kind::Data | Kind::Any => "",
        };
        let axes = self.axes.as_deref().unwrap_or_default();
        let keys = axes.first().and_then(Axis::keys);
        let words = match self.rank() {
            _ if self.is_atom => [kind, ""],
            None => [kind, "value"],
            Some(0) => [kind, "unit"],
            Some(1) if keys.is_some() => ["record", ""],
            Some(1) if self.kind == Kind::Character => ["string", ""],
            Some(1) => [kind, "vector"],
            Some(2) => [kind, "matrix"],
            Some(_) => [kind, "array"],
        };
        f.write_str(words.join(" ").trim())?;
        if !axes.is_empty() {
            write!(f, " {}", Axis::text(axes))?;
        }
        if let Some(keys) = keys.filter(|keys| keys.keyed() > 0) {
            let listed: Vec<_> = keys.iter().flatten().take(MAX_LISTED).map(|key| format!("\"{key}\"")).collect();
            return write!(f, " with keys {}{}", listed.join(" "), if keys.keyed() > MAX_LISTED { " …" } else { "" });
        }
        match (self.wholes(), self.text()) {
            _ if f.alternate() => Ok(()),
            _ if axes.len() > 1 || !matches!(self.count(), Some(1..=MAX_LISTED)) => Ok(()),
            (Some(wholes), _) => {
                let written = |&whole: &i64| match (self.kind, whole) {
                    (Kind::Boolean, _) => if whole == 0 { "$f" } else { "$t" }.into(),
                    _ => whole.to_string().replace('-', "¯"),
                };
                write!(f, " = {}", wholes.iter().map(written).collect::<Vec<_>>().join(" "))
            }
            (_, Some(text)) if text.contains(char::is_control) => Ok(()),
            (_, Some(text)) if self.is_atom => write!(f, " = '{text}'"),
            (_, Some(text)) => write!(f, " = \"{}\"", text.replace('"', "\"\"")),
            _ => Ok(()),
        }
    }
}
