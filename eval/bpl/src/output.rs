//! Sending values to the host, as the display settings say.

use burin_array::Value;
use burin_eval_core::{Output, OutputKind, Result, bail};
use burin_glyphs::bpl::LANGUAGE;
use burin_glyphs::{Category, Meaning};
use burin_primitives::display::{self, Style, Tree};
use burin_syntax_bpl::{Options, tokens};

use crate::system::mime;
use crate::{Interpreter, grid, notation};

impl Interpreter {
    /// Displays a statement's value, or prints one for `⎕←`.
    pub(crate) fn emit(&mut self, kind: OutputKind, value: &Value) -> Result<()> {
        let output = match kind {
            OutputKind::Display => {
                let output = mime::output(self, value)?;
                return self.host.show(output, &|| grid::of(value, &self.style, &self.cx));
            }
            _ if matches!(value, Value::Function(_)) => bail!(Domain, "⎕← prints a subject, not a function"),
            _ if self.typed.journal.skip_output() => return Ok(()),
            _ => Output::text(kind, self.shown(value, &self.style.explicit())?),
        };
        self.host.emit(output)
    }

    /// The plain text of a value.
    pub(crate) fn shown(&self, value: &Value, style: &Style) -> Result<String> {
        if matches!(value, Value::Function(_)) && self.system.prefs.trees {
            return Ok(self.tree(value).to_string());
        }
        let boxed = style.boxed && (self.system.prefs.boxed_in_functions || !self.names.in_call());
        display::show(value, &Style { boxed, ..style.clone() }, &self.cx)
    }

    /// A function as a tree, or any other value as a leaf.
    pub(crate) fn tree(&self, value: &Value) -> Tree {
        let write = |value: &Value| display::line(value, &self.style, &self.cx).unwrap_or_else(|_| "…".into());
        let mut tree = notation::tree(value, &write);
        let mut rest = vec![&mut tree];
        while let Some(Tree { label, branches }) = rest.pop() {
            *label = (self.style.respell)(label);
            rest.extend(branches);
        }
        tree
    }
}

/// A function's source with hanzi for its glyphs. A dfn keeps the text that it was written with.
pub fn in_hanzi(source: &str, choose: fn(&Meaning) -> Option<char>) -> String {
    let (mut text, mut dfns, mut previous) = (String::new(), 0, "");
    for token in tokens(source, Options::default()) {
        let written = &source[token.range];
        dfns += i32::from(written == "{") - i32::from(written == "}");
        let is_key = written == ":" && previous.ends_with('"');
        let (glyph, rest) = written.split_at(written.chars().next().map_or(0, char::len_utf8));
        let is_spelled = |it: &&Meaning| {
            matches!(it.category, Category::Function | Category::MonadicOperator | Category::DyadicOperator)
        };
        let meaning = LANGUAGE.by_spelling(glyph).filter(|it| glyph == "•" || (rest.is_empty() && is_spelled(it)));
        match meaning.filter(|_| dfns == 0 && !is_key).and_then(choose) {
            Some(hanzi) => text.extend(std::iter::once(hanzi).chain(rest.chars())),
            None => text.push_str(written),
        }
        previous = written;
    }
    text
}
