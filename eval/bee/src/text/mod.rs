//! Values as text and text as values: display forms, templates and parsing.

mod parse;
mod template;

use burin_analysis_bee::types::Type;
pub use parse::{parse, scalar};
pub use template::fill;

use crate::code::Word;
use crate::compare::Typed;
use crate::fault::{Result, raise};
use crate::number::{Number, Span, fixed, real_text};
use crate::store::{Key, Object, Store, character};

/// The longest text that one display or template makes.
const MAX_BYTES: usize = 512 << 20;

/// How deeply objects may nest in a display.
const MAX_DEPTH: usize = 10_000;

/// Writes display forms.
pub struct Writer<'a> {
    store: &'a Store,
    /// `$precision`
    precision: f64,
    pub text: String,
    limit: usize,
    /// The objects that are being written, outermost first.
    open: Vec<Word>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store, precision: f64) -> Self {
        Self { store, precision, text: String::new(), limit: MAX_BYTES, open: Vec::new() }
    }

    /// As much of a value as fits in about so many bytes or can be written at all, and whether that is the whole.
    pub fn glimpse(mut self, value: Typed, limit: usize) -> (String, bool) {
        self.limit = limit;
        let is_whole = self.value(value).is_ok();
        (self.text + if is_whole { "" } else { "…" }, is_whole)
    }

    pub fn value(&mut self, (word, ty): Typed) -> Result<()> {
        match ty.base() {
            Type::Boolean => self.push(if word == 0 { "0B0" } else { "0B1" }),
            Type::Character => self.push(character(word).encode_utf8(&mut [0; 4])),
            Type::Real => self.push(&real_text(f64::from_bits(word))),
            Type::Natural => self.push(&word.to_string()),
            Type::Fixed(it) => {
                self.push(&fixed::trimmed((word as i64).into(), it.fraction, fixed::decimals_for(self.precision)))
            }
            Type::Text => {
                self.text.extend(self.store.characters(word)?.take(self.limit + 1));
                self.push("")
            }
            Type::Range(item) => self.range(self.store.bundle(word)?, item),
            Type::Array(..) => self.enclosed("[", (word, ty), "]"),
            Type::List(_) => self.enclosed("(", (word, ty), ")"),
            Type::Set(_) | Type::Map(..) => self.enclosed("{", (word, ty), "}"),
            Type::Record(_) | Type::Object(_) | Type::Trait(_) => self.object(word),
            Type::Lambda(..) => self.store.get(word).map(drop).and_then(|()| self.push("λ")),
            _ => self.push(&(word as i64).to_string()),
        }
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        self.text.push_str(text);
        if self.text.len() > self.limit {
            self.text.truncate(self.text.floor_char_boundary(self.limit));
            raise!(Unexpected, "text limit exceeded: a display may take {} MiB", MAX_BYTES >> 20);
        }
        Ok(self.store.interrupt.check()?)
    }

    fn enclosed(&mut self, opener: &str, value: Typed, closer: &str) -> Result<()> {
        self.push(opener)?;
        self.elements(value, ",")?;
        self.push(closer)
    }

    /// The elements of a collection or a text, or a map's entries.
    pub fn elements(&mut self, (word, ty): Typed, separator: &str) -> Result<()> {
        let (store, item) = (self.store, ty.item().unwrap_or(ty));
        let before = |at| if at == 0 { "" } else { separator };
        let Object::Sorted(sorted) = store.get(word)? else {
            let mut words = store.words(word)?.enumerate();
            return words.try_for_each(|(at, word)| self.push(before(at)).and_then(|()| self.value((word, item))));
        };
        for (at, (key, &value)) in sorted.entries.iter().enumerate() {
            self.push(before(at))?;
            let of_value = if let Type::Map(_, of_value) = ty { Some(of_value) } else { None };
            self.push(of_value.map_or("", |_| "("))?;
            match key {
                Key::Rank(rank) => self.value((sorted.scalar(*rank), item))?,
                Key::Text(text) => self.push(text)?,
            }
            if let Some(of_value) = of_value {
                self.push(":")?;
                self.value((value, of_value))?;
                self.push(")")?;
            }
        }
        Ok(())
    }

    /// An object inside itself is written `{…}`.
    fn object(&mut self, word: Word) -> Result<()> {
        let (layout, fields) = self.store.record(word)?;
        if self.open.contains(&word) {
            return self.push("{…}");
        }
        if self.open.len() == MAX_DEPTH {
            raise!(Unexpected, "an object that nests more than {MAX_DEPTH} deep can't be displayed");
        }
        self.open.push(word);
        self.push("{")?;
        for (count, (name, ty, at)) in layout.fields.iter().enumerate() {
            self.push(&format!("{}{name}: ", if count == 0 { "" } else { ", " }))?;
            self.value((fields[*at], ty))?;
        }
        self.open.pop();
        self.push("}")
    }

    fn range(&mut self, words: &[Word], item: &Type) -> Result<()> {
        let step = (words[2], if Span::counts(item) { &Type::Integer } else { &Type::Real });
        self.push("(")?;
        self.value((words[0], item))?;
        self.push(Span::ends(words[3]).dots())?;
        self.value((words[1], item))?;
        if Number::of(step.0, step.1).order(Number::integer(1)).is_ne() {
            self.push(":")?;
            self.value(step)?;
        }
        self.push(")")
    }
}
