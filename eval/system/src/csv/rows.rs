//! Splitting text into rows of cells.
//!
//! `csv_core` reads the cells that start with a quote. It accepts any input, so the quotes that it would silently
//! repair are refused here.

use std::ops::Range;

use burin_array::{Context, limits};
use burin_eval_core::{Error, Result, error};
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::Dialect;

/// The text of every cell, end to end.
pub(super) struct Cells {
    text: String,
    /// Where each cell starts, then where the last one ends.
    bounds: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Row {
    pub cells: Range<usize>,
    /// The line of the file that it starts on, counting from 1.
    pub line: usize,
}

impl Cells {
    /// A row's cell. A row that is too short reads as empty cells.
    #[inline]
    pub fn get(&self, row: &Row, column: usize) -> &str {
        let at = row.cells.start + column;
        if at < row.cells.end { &self.text[self.bounds[at]..self.bounds[at + 1]] } else { "" }
    }

    pub fn of(&self, row: &Row) -> impl Iterator<Item = &str> {
        (0..row.cells.len()).map(|column| self.get(row, column))
    }

    /// The cells of a row that hold more than spaces.
    pub fn filled(&self, row: &Row) -> impl Iterator<Item = &str> {
        self.of(row).map(str::trim).filter(|cell| !cell.is_empty())
    }
}

/// The rows of a text that starts on line `line`, without its blank lines. With `trim`, spaces may precede a quote.
pub(super) fn split(
    cx: &Context,
    text: &str,
    mut line: usize,
    dialect: Dialect,
    trim: bool,
) -> Result<(Cells, Vec<Row>)> {
    let mut reader = ReaderBuilder::new()
        .delimiter(dialect.separator)
        .quoting(dialect.quote.is_some())
        .quote(dialect.quote.unwrap_or(b'"'))
        .double_quote(dialect.doubled)
        .escape(dialect.escape)
        .build();
    // The reader drops a byte-order mark from its first input, so that must not be part of a cell.
    reader.read_field(b"\n", &mut [0]);
    let mut output = limits::collect(std::iter::repeat_n(0, text.len() + 2))?;
    let (mut rest, mut written, mut bounds, mut rows) = (text.as_bytes(), 0, vec![0], Vec::new());
    loop {
        cx.interrupt.check()?;
        let space = rest.iter().take_while(|&&byte| byte != dialect.separator && byte.is_ascii_whitespace()).count();
        if space == rest.len() {
            break;
        }
        let blank = rest[..space].iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map_or(0, |at| at + 1);
        line += line_ends(&rest[..blank]);
        rest = &rest[blank..];
        let (first, first_line) = (bounds.len() - 1, line);
        loop {
            if trim && dialect.separator != b' ' {
                rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            }
            let (taken, len) = if dialect.quote.is_some() && rest.first() == dialect.quote.as_ref() {
                let (taken, len) = unquote(&mut reader, rest, &mut output[written..]).ok_or_else(|| unclosed(line))?;
                check_quotes(&rest[..taken], &output[written..written + len], dialect, line)?;
                line += line_ends(&rest[..taken]);
                (taken, len)
            } else {
                let cell = rest.iter().take_while(|&&byte| byte != dialect.separator && !matches!(byte, b'\n' | b'\r'));
                let len = cell.zip(&mut output[written..]).map(|(byte, slot)| *slot = *byte).count();
                (len, len)
            };
            let record_end = rest.get(taken) != Some(&dialect.separator);
            written += len;
            limits::reserve(&mut bounds, 1)?;
            bounds.push(written);
            // A line ending stays, to be counted with any blank lines after it.
            rest = &rest[taken + usize::from(!record_end)..];
            if record_end {
                break;
            }
        }
        limits::reserve(&mut rows, 1)?;
        rows.push(Row { cells: first..bounds.len() - 1, line: first_line });
    }
    output.truncate(written);
    let text = String::from_utf8(output).map_err(|_| error!(Domain, "the CSV text isn't UTF-8"))?;
    Ok((Cells { text, bounds }, rows))
}

/// The bytes that a quoted cell takes up in the text, and in `output`. None if the text ends inside its quotes.
fn unquote(reader: &mut Reader, text: &[u8], output: &mut [u8]) -> Option<(usize, usize)> {
    match reader.read_field(text, output) {
        (ReadFieldResult::Field { .. }, taken, len) => Some((taken - 1, len)),
        // A line ending finishes the last row, unless it falls inside a quote.
        (_, taken, len) => matches!(reader.read_field(b"\n", &mut output[len..]).0, ReadFieldResult::Field { .. })
            .then_some((taken, len)),
    }
}

/// Counts LF, CRLF and CR.
fn line_ends(bytes: &[u8]) -> usize {
    let ends_line = |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..bytes.len()).filter(ends_line).count()
}

/// Checks that a cell which starts with a quote ends at its closing quote.
fn check_quotes(raw: &[u8], cell: &[u8], dialect: Dialect, line: usize) -> Result<()> {
    let inner = cell.iter().filter(|&&byte| Some(byte) == dialect.quote).count();
    // The text spends two bytes on each quote that the cell keeps.
    let accounted = raw.len() >= cell.len() + 2 + inner;
    if accounted && raw.trim_ascii_end().last() == raw.first() {
        return Ok(());
    }
    Err(if line_ends(raw) > 0 { unclosed(line) } else { misquoted(line, "has text after its closing quote") })
}

fn unclosed(line: usize) -> Error {
    misquoted(line, "opens a quote that isn't closed")
}

fn misquoted(line: usize, fault: &str) -> Error {
    error!(Domain, "a cell on line {line} of the CSV text {fault}").with_hint(
        "a quote inside a quoted cell is written twice. [\"quotechar\":\"\"] reads quotes as plain text, and \
         [\"escapechar\":'\\'] reads \\\" as a quote",
    )
}
