//! Values as one line of source, which is how vectors and the items of arrays display.

use std::fmt::Write;

use burin_array::{Array, Function, Kind, Layout, Value, is_hidden};
use burin_eval_core::{Result, bail};

use super::{Marks, Positions, Printer, Shown, has_keys, is_number};

impl Printer<'_> {
    pub fn source(&self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.write_value(&mut out, value)?;
        Ok(out)
    }

    /// Source that stays one item beside others.
    pub(super) fn item(&self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.write_item(&mut out, value)?;
        Ok(out)
    }

    /// Whether a vector can do without its brackets.
    pub(super) fn is_strand(&self, vector: &Array) -> bool {
        let is_literal = |item: &Value| match item {
            Value::Array(array) => self.is_string(array) && !self.has_names(array) && is_quotable(array),
            Value::Char(character) => !character.is_control(),
            _ => is_number(item),
        };
        vector.len() > 1
            && !self.has_labels(vector)
            && self.shared_mark(vector).is_empty()
            && vector.as_slice::<Value>().is_none_or(|items| items.iter().all(is_literal))
    }

    pub(super) fn strand(&self, vector: &Array) -> Result<String> {
        let mut out = String::new();
        self.write_row(&mut out, vector, 0, false)?;
        Ok(out)
    }

    /// A key as it shows. A private key, which starts with `_`, hides whatever follows its last `·`.
    pub(super) fn key(&self, key: &str) -> String {
        match key.rsplit_once('·') {
            Some((head, _)) if is_hidden(key) && !self.style.shows_hidden => format!("{head}·…"),
            _ => key.into(),
        }
    }

    /// A function's source, in the chosen notation.
    pub fn function(&self, function: &Function) -> String {
        let complete = Printer { marks: self.marks, ..Printer::new(self.cx, &super::Style::COMPLETE) };
        (self.style.respell)(&function.source(&|value| complete.item(value).unwrap_or_else(|_| "…".into())))
    }

    /// A literal keeps the keys of a character vector, but display treats it as any other string.
    fn is_string(&self, array: &Array) -> bool {
        let hides_keys = self.marks != Marks::All && !array.is_empty();
        array.rank() == 1 && array.kind() == Kind::Char && (hides_keys || !has_keys(array))
    }

    fn write_item(&self, out: &mut String, value: &Value) -> Result<()> {
        if let Value::Function(function) = value {
            return self.write(out, &function.as_item(self.source(value)?));
        }
        let start = out.len();
        self.write_value(out, value)?;
        let is_loose = match value {
            Value::Char(character) => character.is_control(),
            Value::Array(array) if array.rank() > 1 => array.is_empty() || has_keys(array),
            Value::Array(array) if self.is_string(array) => !is_quotable(array),
            Value::Array(array) => array.is_empty() && has_keys(array),
            _ => false,
        };
        if is_loose {
            out.insert(start, '(');
            out.push(')');
        }
        Ok(())
    }

    fn write_value(&self, out: &mut String, value: &Value) -> Result<()> {
        let text = match value.plain() {
            Value::Array(array) => return self.write_array(out, array),
            Value::Char(character) if character.is_control() => format!("•ucs {}", u32::from(*character)),
            Value::Char(character) => format!("'{character}'"),
            Value::Function(_) if self.marks == Marks::All => bail!(Domain, "a literal can't hold a function"),
            Value::Function(function) => self.function(function),
            number => self.marked(number),
        };
        self.write(out, &text)
    }

    fn write(&self, out: &mut String, text: &str) -> Result<()> {
        // An atom costs more than its few bytes, in separators and in time.
        self.spend(text.len() + 4)?;
        out.push_str(text);
        Ok(())
    }

    fn write_array(&self, out: &mut String, array: &Array) -> Result<()> {
        let layout = array.layout();
        if self.has_names(array) {
            let axes = array.shape().iter().enumerate().map(|(axis, len)| match self.name(layout, axis) {
                Some(name) => format!("{}:{len}", quote(&self.key(name))),
                None => len.to_string(),
            });
            self.write(out, &format!("[{}]⍴", axes.collect::<Vec<_>>().join(" ")))?;
        }
        if array.rank() > 1 && has_keys(array) {
            self.write_axis_keys(out, array)?;
        }
        if array.is_empty() {
            return self.write_empty(out, array);
        }
        match array.rank() {
            0 => return self.write_scalar(out, &array.item(0)),
            1 if self.is_string(array) => return self.write_string(out, array),
            1 if self.has_rows(array) => return self.write_rows(out, array),
            _ => self.write_block(out, array, 0, 0)?,
        }
        self.write(out, self.shared_mark(array))
    }

    fn write_scalar(&self, out: &mut String, item: &Value) -> Result<()> {
        let Value::Function(function) = item else {
            out.push('⊂');
            return self.write_item(out, item);
        };
        self.write(out, &function.as_scalar(self.source(item)?))
    }

    fn write_empty(&self, out: &mut String, array: &Array) -> Result<()> {
        let prototype = array.prototype()?;
        if array.rank() == 1 {
            match array.kind() {
                _ if has_keys(array) => return self.write(out, "⍬:⍬"),
                Kind::Char => return self.write(out, "\"\""),
                Kind::Bool | Kind::Mixed => {}
                kind => return self.write(out, &format!("⍬{}", self.mark(kind))),
            }
        }
        let shape = Layout::plain(array.shape()).to_string();
        self.write(out, shape.trim_matches(['[', ']']))?;
        out.push_str(if prototype.is_atom() { "⍴" } else { "⍴⊂" });
        self.write_item(out, &prototype)
    }

    fn write_string(&self, out: &mut String, string: &Array) -> Result<()> {
        let text = self.characters(string, 0, self.shown(string, 0))?;
        if is_quotable(string) {
            return self.write(out, &quote(&text));
        }
        out.push_str(",•ucs");
        // Writing to a string can't fail.
        text.chars().for_each(|character| _ = write!(out, " {}", u32::from(character)));
        Ok(())
    }

    /// The keys of every axis, as the left argument of `:`. A position without a key gives its number.
    fn write_axis_keys(&self, out: &mut String, array: &Array) -> Result<()> {
        out.push('[');
        for axis in 0..array.rank() {
            self.spend(array.shape()[axis])?;
            let label = |at: Shown| at.map_or("…".into(), |at| self.selector(array, axis, at));
            let labels: Vec<String> = self.shown(array, axis).iter().map(label).collect();
            match &labels[..] {
                [] => out.push('⍬'),
                [only] => self.write(out, &format!("[{only}]"))?,
                _ => self.write(out, &labels.join(" "))?,
            }
            out.push_str(if axis + 1 < array.rank() { ";" } else { "]:" });
        }
        Ok(())
    }

    /// What selects a position: its key, quoted, or else its number.
    pub(super) fn selector(&self, array: &Array, axis: usize, at: usize) -> String {
        let key = array.layout().keys(axis).and_then(|keys| keys.get(at));
        key.map_or_else(|| at.to_string(), |key| quote(&self.key(key)))
    }

    fn has_rows(&self, vector: &Array) -> bool {
        let is_row =
            |row: &Array| row.rank() == 1 && !row.is_empty() && row.kind() != Kind::Char && !self.has_names(row);
        let rows = vector.as_slice::<Value>().unwrap_or_default();
        rows.len() > 1 && !has_keys(vector) && rows.iter().all(|row| row.as_array().is_some_and(is_row))
    }

    fn write_rows(&self, out: &mut String, vector: &Array) -> Result<()> {
        let rows: Vec<&Array> = vector.as_slice::<Value>().into_iter().flatten().filter_map(Value::as_array).collect();
        let mark = self.shared_mark(rows[0]);
        let is_shared = rows.iter().all(|row| self.shared_mark(row) == mark);
        out.push('(');
        self.write_each(out, self.shown(vector, 0), '⋄', |out, at| self.write_row(out, rows[at], 0, !is_shared))?;
        out.push(')');
        self.write(out, if is_shared { mark } else { "" })
    }

    /// The cell that starts at `start` and has the axes from `axis` on, in brackets.
    fn write_block(&self, out: &mut String, array: &Array, axis: usize, start: usize) -> Result<()> {
        out.push('[');
        if axis + 1 == array.rank() {
            self.write_row(out, array, start, false)?;
        } else {
            let (shown, stride) = (self.shown(array, axis), array.layout().strides()[axis]);
            self.write_each(out, shown, '⋄', |out, at| self.write_cell(out, array, axis + 1, start + at * stride))?;
            if shown.len() == 1 {
                out.push('⋄');
            }
        }
        out.push(']');
        Ok(())
    }

    /// A major cell between `⋄`s. A row of one item needs brackets, since alone it would be that item.
    fn write_cell(&self, out: &mut String, array: &Array, axis: usize, start: usize) -> Result<()> {
        if axis + 1 < array.rank() {
            return self.write_block(out, array, axis, start);
        }
        let len = array.shape()[axis];
        let is_quoted = |at| matches!(array.item(at), Value::Char(character) if can_quote(character));
        match len {
            _ if (start..start + len).all(is_quoted) => {
                self.write(out, &quote(&self.characters(array, start, self.shown(array, axis))?))
            }
            1 => self.write_block(out, array, axis, start),
            _ => self.write_row(out, array, start, false),
        }
    }

    /// The items along the last axis. Numbers that share a mark leave it to the caller, unless `mark_each`.
    fn write_row(&self, out: &mut String, array: &Array, start: usize, mark_each: bool) -> Result<()> {
        let keys = array.layout().keys(0).filter(|_| array.rank() == 1);
        // The rows of a matrix share one line here, so cutting each of them to the line's width would gain nothing.
        let columns = self.shown_within(array, array.rank() - 1, self.columns.filter(|_| array.rank() == 1));
        self.write_each(out, columns, ' ', |out, at| {
            if let Some(key) = keys.and_then(|keys| keys.get(at)) {
                self.write(out, &(quote(&self.key(key)) + ":"))?;
            }
            match array.item(start + at) {
                number if array.kind().is_number() && !mark_each => self.write(out, &self.digits(&number)),
                item => self.write_item(out, &item),
            }
        })
    }

    fn write_each(
        &self,
        out: &mut String,
        shown: Positions,
        separator: char,
        write: impl Fn(&mut String, usize) -> Result<()>,
    ) -> Result<()> {
        for (index, at) in shown.iter().enumerate() {
            if index > 0 {
                out.push(separator);
            }
            match at {
                Some(at) => write(out, at)?,
                None => out.push('…'),
            }
        }
        Ok(())
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A string literal can hold a line break, but no other control character.
fn can_quote(character: char) -> bool {
    character == '\n' || !character.is_control()
}

fn is_quotable(string: &Array) -> bool {
    string.as_slice::<char>().is_some_and(|characters| characters.iter().all(|&character| can_quote(character)))
}
