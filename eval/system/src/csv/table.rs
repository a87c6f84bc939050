//! Finding the table in a file: its separator, its header, and the rows that are data.

use burin_array::{Context, Value};
use burin_eval_core::words::counted;
use burin_eval_core::{Error, Result, bail, error};
use rustc_hash::FxHashSet;

use super::rows::{Cells, Row, split};
use super::{Dialect, written};
use crate::Options;
use crate::text::quoted;

/// How many rows from the top a header is looked for.
const TITLE_ROWS: usize = 20;

pub(super) struct Table {
    cells: Cells,
    /// The rows of data.
    pub rows: Vec<Row>,
    /// Where each column is in a row.
    pub places: Vec<usize>,
    pub names: Option<Vec<String>>,
    pub separator: u8,
    trim: bool,
}

impl Table {
    pub fn find(
        cx: &Context,
        text: &str,
        mut dialect: Dialect,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (mut text, mut line) = after_lines(text, options.natural("skip")?.unwrap_or(0));
        if let Some(&[separator]) = first_line(text).strip_prefix("sep=").map(str::as_bytes) {
            (text, line) = (after_lines(text, 1).0, line + 1);
            dialect.separator = if options.has("separator") { dialect.separator } else { separator };
        } else if let Some((separator, name)) = other_separator(text, dialect).filter(|_| !options.has("separator")) {
            dialect.separator = separator;
            let option = written(separator.into());
            warnings.push(format!(
                "line {line} is separated by {name}, so the text is read that way: say so with [\"separator\":{option}]"
            ));
        }
        if first_line(text).contains('\0') {
            return Err(error!(Domain, "line {line} of the CSV text holds NUL characters, as UTF-16 does")
                .with_hint("save the file with the UTF-8 encoding"));
        }
        let has_header = options.flag("header")?.unwrap_or(true);
        let padded = has_header && !options.has("trim") && is_padded(first_line(text), dialect);
        if padded {
            warnings.push(format!(
                "the header on line {line} has spaces around its names, so every cell is trimmed: say so with \
                 [\"trim\":$t]"
            ));
        }
        let trim = options.flag("trim")?.unwrap_or(padded);
        let (cells, mut rows) = split(cx, text, line, dialect, trim)?;
        if let Some(lines) = options.typed("skip_lines", Value::wholes)?.map(FxHashSet::from_iter) {
            rows.retain(|row| !lines.contains(&(row.line as i64)));
        }
        let mut table = Self { cells, rows, places: Vec::new(), names: None, separator: dialect.separator, trim };
        table.settle(has_header, dialect, options, warnings)?;
        Ok(table)
    }

    /// The cell of a row at one of [`Table::places`].
    #[inline]
    pub fn cell(&self, row: &Row, place: usize) -> &str {
        let cell = self.cells.get(row, place);
        if self.trim { cell.trim() } else { cell }
    }

    /// Takes the header and the footer off the rows, and checks that the rest fit the columns.
    fn settle(
        &mut self,
        has_header: bool,
        dialect: Dialect,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if has_header {
            let above = self.rows.iter().take_while(|row| self.is_empty(row)).count();
            self.rows.drain(..above);
        }
        let dropped = self.drop_empty_rows(options)?;
        self.rows.truncate(self.rows.len().saturating_sub(options.natural("footer")?.unwrap_or(0)));
        let Some(first) = self.rows.first().cloned() else { return Ok(()) };
        let title = self.title(dialect).filter(|_| has_header);
        let blame_title = |error: Error| match title.clone() {
            Some(title) => error.with_hint(title),
            None => error,
        };
        let pad = options.flag("pad")?.unwrap_or(false);
        let width = match self.rows.iter().map(|row| row.cells.len()).max() {
            Some(widest) if pad && !has_header => widest,
            _ => first.cells.len(),
        };
        self.check_widths(width, pad).map_err(blame_title)?;
        self.places = (0..width).collect();
        if has_header {
            // A spreadsheet saves every column that was ever touched.
            let used = |&place: &usize| self.rows.iter().any(|row| !self.cell(row, place).is_empty());
            self.places = (0..width).filter(used).collect();
            self.rows.remove(0);
            self.names = Some(self.names(&first).map_err(blame_title)?);
            warnings.extend(title.filter(|_| !options.has("skip")));
            warnings.extend(self.missing_header(&first, dialect).filter(|_| !options.has("header")));
        }
        warnings.extend(dropped);
        warnings.extend(self.footer().filter(|_| !options.has("footer")));
        Ok(())
    }

    /// Whether a row holds separators and nothing else.
    fn is_empty(&self, row: &Row) -> bool {
        row.cells.len() > 1 && self.cells.filled(row).next().is_none()
    }

    /// Gives a warning if it drops any without being asked to.
    fn drop_empty_rows(&mut self, options: &Options) -> Result<Option<String>> {
        let keep = options.flag("empty_rows")?;
        let Some(&Row { line, .. }) = self.rows.iter().find(|row| self.is_empty(row)) else { return Ok(None) };
        if keep != Some(true) {
            self.rows = std::mem::take(&mut self.rows).into_iter().filter(|row| !self.is_empty(row)).collect();
        }
        Ok(keep.is_none().then(|| {
            format!(
                "the row on line {line} is empty, and such rows are left out: say so with [\"empty_rows\":$f], or \
                 keep them with [\"empty_rows\":$t]"
            )
        }))
    }

    fn check_widths(&self, width: usize, pad: bool) -> Result<()> {
        let spills = |row: &Row| self.cells.of(row).skip(width).any(|cell| !cell.trim().is_empty());
        let Some(at) = self.rows.iter().position(|row| row.cells.len() != width && (!pad || spills(row))) else {
            return Ok(());
        };
        let (row, count) = (&self.rows[at], |cells: usize| counted(cells, "cell"));
        let below = &self.rows[at..];
        let hint = if spills(row) {
            let separator = written(self.separator.into());
            format!("put quotes round a cell that holds {separator}, or give the file's own \"separator\"")
        } else if at > 1 && below.len() <= TITLE_ROWS && below.iter().all(|row| row.cells.len() < width) {
            format!(
                "[\"footer\":{}] leaves out notes below the table, and [\"pad\":$t] reads absent cells as empty",
                below.len()
            )
        } else {
            "[\"pad\":$t] reads absent cells as empty, and ignores extra empty ones".into()
        };
        let (line, first) = (row.line, self.rows[0].line);
        let (has, wanted) = (count(row.cells.len()), count(width));
        Err(error!(Length, "line {line} of the CSV text has {has}, but line {first} has {wanted}").with_hint(hint))
    }

    fn names(&self, header: &Row) -> Result<Vec<String>> {
        let names = Vec::from_iter(self.places.iter().map(|&place| self.cell(header, place)));
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(**name)) {
            bail!(
                Domain,
                "the header on line {} names two columns {}: [\"header\":$f] reads it as data",
                header.line,
                quoted(name)
            );
        }
        Ok(names.into_iter().map(String::from).collect())
    }

    /// Advice for a first row that is sparser than a later row of words.
    fn title(&self, dialect: Dialect) -> Option<String> {
        let top = &self.rows[..self.rows.len().min(TITLE_ROWS)];
        let filled = |row: &Row| self.cells.filled(row).count();
        let (first, most) = (&top[0], top.iter().map(filled).max()?);
        // The column of row labels often has no name.
        let own = filled(first) + usize::from(self.cells.get(first, 0).is_empty());
        let header = top.iter().find(|row| filled(row) == most).filter(|_| own < most)?;
        let is_words = self.cells.filled(header).all(|cell| is_year(cell) || dialect.numerals.read(cell).is_none());
        let (title, line) = (first.line, header.line);
        is_words.then(|| {
            format!(
                "line {title} looks like a title, with the header on line {line}: [\"skip\":{}] starts there",
                line - 1
            )
        })
    }

    /// Advice for a header that holds a number, unless it names columns by years or by a count.
    fn missing_header(&self, header: &Row, dialect: Dialect) -> Option<String> {
        let is_number =
            |cell: &&str| cell.ends_with(|it: char| it.is_ascii_digit()) && dialect.numerals.read(cell).is_some();
        let numbers = Vec::from_iter(self.cells.filled(header).filter(is_number));
        let wholes: Option<Vec<i64>> = numbers.iter().map(|cell| cell.parse().ok()).collect();
        let counts = wholes.is_some_and(|it| it.len() > 2 && it.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)));
        let number = numbers.iter().find(|cell| !counts && !is_year(cell))?;
        Some(format!(
            "line {} is read as the header, but holds the number {number}: [\"header\":$f] reads it as data",
            header.line
        ))
    }

    /// Advice for a last row that is a total, or a note set apart from the table.
    fn footer(&self) -> Option<String> {
        let [.., before, last] = &self.rows[..] else { return None };
        let label = self.cells.filled(last).next()?;
        let word = label.trim_end_matches(':').to_lowercase();
        let is_total = ["total", "totals", "grand total", "subtotal", "sum"].contains(&&*word)
            && self.cells.filled(before).next() != Some(label);
        let is_note = last.line > before.line + 1
            && self.cells.filled(last).count() == 1
            && self.cells.filled(before).count() > 2
            && !self.cells.of(before).any(|cell| cell.contains(['\n', '\r']));
        ((is_total && self.places.len() > 1) || is_note).then(|| {
            let (line, label) = (last.line, quoted(label));
            format!(
                "line {line} is read as data, but {label} looks like a total or a note: [\"footer\":1] leaves it out"
            )
        })
    }
}

fn is_year(cell: &str) -> bool {
    cell.parse().is_ok_and(|year: u16| (1800..2200).contains(&year))
}

/// The text after some lines, and the number of its first line.
fn after_lines(mut text: &str, count: usize) -> (&str, usize) {
    let mut line = 1;
    while line <= count && !text.is_empty() {
        let end = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
        (text, line) = (end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or(""), line + 1);
    }
    (text, line)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\r', '\n']).filter(|line| !line.trim().is_empty())
}

fn first_line(text: &str) -> &str {
    lines(text).next().unwrap_or("")
}

/// The parts of a line that are outside quotes.
fn unquoted(line: &str, dialect: Dialect) -> impl Iterator<Item = &str> {
    line.split(move |it| Some(it) == dialect.quote.map(char::from)).step_by(2)
}

/// A separator other than the comma that the first two lines both hold: equally often, if the first has commas too.
fn other_separator(text: &str, dialect: Dialect) -> Option<(u8, &'static str)> {
    let count =
        |line, mark: u8| unquoted(line, dialect).map(|part| part.matches(char::from(mark)).count()).sum::<usize>();
    let (first, second) = (first_line(text), lines(text).nth(1));
    let candidates = [(b'|', "bars"), (b';', "semicolons"), (b'\t', "tabs")].into_iter();
    let (mark, name) = candidates.max_by_key(|&(mark, _)| count(first, mark))?;
    let marks = count(first, mark);
    let agrees = |below: usize| below == marks || (below > 0 && count(first, b',') == 0);
    let wins = second.is_none_or(|second| agrees(count(second, mark)));
    (marks > 0 && wins).then_some((mark, name))
}

/// Whether a line has a space beside a separator or at an end, outside quotes.
fn is_padded(line: &str, dialect: Dialect) -> bool {
    let separator = char::from(dialect.separator);
    let marks = [format!(" {separator}"), format!("{separator} ")];
    separator != ' '
        && (line.trim_matches(' ') != line
            || unquoted(line, dialect).any(|part| marks.iter().any(|it| part.contains(it))))
}
