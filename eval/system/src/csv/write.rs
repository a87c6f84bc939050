//! Writing a vector of columns as CSV text.

use burin_array::{Context, Value};
use burin_eval_core::{Result, bail, inert};

use super::{Dialect, SHARED_OPTIONS};
use crate::{Options, imported, text};

pub fn write(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let known = [&SHARED_OPTIONS[..], &["forcequotes", "lineending", "escapeformulas"]].concat();
    let options = Options::read("•csv⁻¹", x, &known, None)?;
    let mut writer = Writer::new(&options, y.size())?;
    let (trim, fill) = (options.flag("trim")?.unwrap_or(false), imported::fill(&options)?);
    let (columns, keys) = (columns(y)?, y.layout().keys(0));
    if options.flag("header")?.unwrap_or(keys.is_some()) {
        for column in 0..columns.len() {
            let Some(name) = keys.and_then(|keys| keys.get(column)) else {
                bail!(Domain, "a header needs a key for every column, and column {column} has none");
            };
            writer.text(name, column)?;
        }
    }
    for row in 0..columns.first().map_or(0, Value::size) {
        cx.interrupt.check()?;
        for (column, cell) in columns.iter().map(|column| column.item(row)).enumerate() {
            if text::is_one(&cell) {
                let cell = cell.text("a cell")?;
                writer.text(if trim { cell.trim() } else { &cell }, column)?;
            } else if imported::is_missing(&cell, &fill) {
                writer.cell("", column)?;
            } else {
                let place = || format!("the cell in row {row} of column {column}");
                let number = number(&cell).ok_or_else(|| cell.unsuitable(&place(), "text, an integer or a float"))?;
                writer.cell(&writer.dialect.numerals.respell(number), column)?;
            }
        }
    }
    text::value(&writer.out)
}

fn columns(y: &Value) -> Result<Vec<Value>> {
    if y.rank() != 1 {
        bail!(Rank, "•csv⁻¹ writes a vector of columns, not {}", y.describe());
    }
    for (at, column) in y.items().enumerate() {
        if column.rank() != 1 {
            bail!(Rank, "each column must be a vector, but column {at} is {}", column.describe());
        }
        if column.size() != y.item(0).size() {
            bail!(Length, "column {at} has length {}, but column 0 has {}", column.size(), y.item(0).size());
        }
    }
    Ok(y.items().collect())
}

/// A float always has a point, so that it reads back as a float.
fn number(cell: &Value) -> Option<String> {
    match cell {
        Value::Ratio(exact) => exact.is_int().then(|| exact.numerator().to_string()),
        Value::Int(..) | Value::Bool(_) => Some(cell.as_whole()?.to_string()),
        _ => cell.as_real().map(|number| format!("{number}{}", if number.fract() == 0.0 { ".0" } else { "" })),
    }
}

struct Writer {
    out: String,
    dialect: Dialect,
    width: usize,
    ending: String,
    quote_all: bool,
    escape_formulas: bool,
}

impl Writer {
    fn new(options: &Options, width: usize) -> Result<Self> {
        let ending = options.text("lineending")?.unwrap_or("\n".into());
        if !["\n", "\r\n"].contains(&&*ending) {
            bail!(Domain, "the option \"lineending\" must be •ucs 10 or •ucs 13 10");
        }
        let quote_all = match options.natural("forcequotes")? {
            None | Some(0) => false,
            Some(2) => true,
            Some(_) => bail!(Domain, "the option \"forcequotes\" must be 0, to quote where needed, or 2, to quote all"),
        };
        let escape_formulas = options.flag("escapeformulas")?.unwrap_or(false);
        Ok(Self { out: String::new(), dialect: Dialect::new(options)?, width, ending, quote_all, escape_formulas })
    }

    fn text(&mut self, cell: &str, column: usize) -> Result<()> {
        if self.escape_formulas { self.cell(&inert(cell), column) } else { self.cell(cell, column) }
    }

    /// Writes a cell and what follows it.
    fn cell(&mut self, cell: &str, column: usize) -> Result<()> {
        let Dialect { separator, quote, escape, .. } = self.dialect;
        let is_special = |byte: u8| byte == separator || Some(byte) == quote || matches!(byte, b'\n' | b'\r');
        // Alone on its line, an empty cell would read as a blank line.
        let is_blank = self.width == 1 && cell.trim_ascii().is_empty();
        if self.quote_all || is_blank || (escape.is_some() && quote.is_some()) || cell.bytes().any(is_special) {
            let quoted = self.quoted(cell)?;
            text::push(&mut self.out, &quoted)?;
        } else {
            text::push(&mut self.out, cell)?;
        }
        if column + 1 == self.width {
            text::push(&mut self.out, &self.ending)
        } else {
            text::push(&mut self.out, char::from(separator).encode_utf8(&mut [0; 4]))
        }
    }

    fn quoted(&self, cell: &str) -> Result<String> {
        let Some(quote) = self.dialect.quote.map(char::from) else {
            bail!(Domain, "the cell {} needs quotes, but the option \"quotechar\" is empty", text::quoted(cell));
        };
        let (escape, mut quoted) = (self.dialect.escape.map(char::from), String::from(quote));
        for character in cell.chars() {
            if character == quote && self.dialect.doubled {
                quoted.push(quote);
            } else if character == quote || Some(character) == escape {
                let Some(escape) = escape else {
                    bail!(
                        Domain,
                        "the quote in {} needs the option \"doublequote\" or \"escapechar\"",
                        text::quoted(cell)
                    );
                };
                quoted.push(escape);
            }
            quoted.push(character);
        }
        quoted.push(quote);
        Ok(quoted)
    }
}
