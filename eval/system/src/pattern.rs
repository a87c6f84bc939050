//! `•r` and `•replace`: regular expressions.

use burin_array::{Array, Context, Kind, Layout, Value, limits};
use burin_eval_core::{Result, error};
use regex::Regex;

use crate::{imported, records, text};

#[derive(Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self> {
        Regex::new(source).map(Self).map_err(|why| match why {
            regex::Error::CompiledTooBig(_) => error!(Limit, "the pattern {} is too large", text::quoted(source)),
            _ => {
                let report = why.to_string();
                let reason = report.rsplit("error: ").next().unwrap_or(&report);
                error!(Domain, "the pattern {} is invalid: {reason}", text::quoted(source))
            }
        })
    }

    /// A table of the matches in `y`.
    pub fn matches(&self, cx: &Context, y: &Value) -> Result<Value> {
        let subject = y.text("the text to search")?;
        let (mut texts, mut positions, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        let (mut offset, mut position) = (0, 0);
        let blank = text::list(vec!["".into(); self.0.captures_len() - 1])?;
        for captures in self.0.captures_iter(&subject) {
            cx.interrupt.check()?;
            let whole = captures.get_match();
            position += subject[offset..whole.start()].chars().count();
            offset = whole.start();
            let own = captures.iter().skip(1).map(|group| text::value(group.map_or("", |it| it.as_str())));
            let own = if captures.len() == 1 { blank.clone() } else { text::list(own.collect::<Result<_>>()?)? };
            let row = [text::value(whole.as_str())?, Value::count(position), own];
            for (column, cell) in [&mut texts, &mut positions, &mut groups].into_iter().zip(row) {
                limits::reserve(column, 1)?;
                column.push(cell);
            }
        }
        let groups = if groups.is_empty() { Array::empty(Layout::vector(0), blank)? } else { Array::list(groups)? };
        let positions = imported::vector(positions, Kind::Int)?;
        records::record([("text", text::list(texts)?), ("position", positions), ("groups", groups.into())])
    }

    /// `y` with the template in place of each match.
    pub fn replace(&self, cx: &Context, template: &Value, y: &Value) -> Result<Value> {
        let (template, subject) = (template.text("the template")?, y.text("the text to search")?);
        let (mut out, mut expanded, mut offset) = (String::new(), String::new(), 0);
        for captures in self.0.captures_iter(&subject) {
            cx.interrupt.check()?;
            let whole = captures.get_match();
            expanded.clear();
            captures.expand(&template, &mut expanded);
            text::push(&mut out, &subject[offset..whole.start()])?;
            text::push(&mut out, &expanded)?;
            offset = whole.end();
        }
        text::push(&mut out, &subject[offset..])?;
        text::value(&out)
    }
}
