//! `•csv`: tables as comma-separated text.
//!
//! Reading splits the text into rows (`rows`), finds the table among them (`table`), then gives each column its kind
//! (`column`). A file that can be read in more than one way gets a warning, which names the line and the option that
//! settles it. Giving that option, with any value, ends the warning.

mod column;
mod numerals;
mod rows;
mod table;
mod write;

use burin_array::{Array, Context, Value};
use burin_eval_core::{Result, bail};

use self::column::Columns;
pub(crate) use self::numerals::Numerals;
use self::table::Table;
pub use self::write::write;
use crate::nested::each_text;
use crate::{Options, text};

const SHARED_OPTIONS: [&str; 9] =
    ["header", "separator", "quotechar", "doublequote", "escapechar", "decimal", "thousands", "trim", "fill"];

const READING_OPTIONS: [&str; 10] = [
    "text_columns",
    "numeric_columns",
    "types",
    "missing",
    "units",
    "skip",
    "skip_lines",
    "footer",
    "empty_rows",
    "pad",
];

/// Reads each text in `y` as a vector of columns, and adds any doubts about it to `warnings`.
pub fn read(cx: &Context, x: Option<&Value>, y: &Value, warnings: &mut Vec<String>) -> Result<Value> {
    let options = Options::read("•csv", x, &[&SHARED_OPTIONS[..], &READING_OPTIONS].concat(), None)?;
    let dialect = Dialect::new(&options)?;
    each_text(cx, y, "the CSV text", &mut |text| {
        let table = Table::find(cx, text::unmarked(text), dialect, &options, warnings)?;
        let columns = Columns::new(cx, &table, dialect.numerals, &options)?.read(warnings)?;
        match &table.names {
            Some(names) => Array::record(names.iter().map(String::as_str).zip(columns)).map(Value::from),
            None => text::list(columns),
        }
    })
}

/// How cells are marked off, and how numbers are spelled.
#[derive(Clone, Copy)]
struct Dialect {
    separator: u8,
    quote: Option<u8>,
    /// Whether two quotes in a quoted cell stand for one.
    doubled: bool,
    escape: Option<u8>,
    numerals: Numerals,
}

impl Dialect {
    fn new(options: &Options) -> Result<Self> {
        let Some(separator) = mark(options, "separator", Some(b','))? else {
            bail!(Domain, "the option \"separator\" can't be empty");
        };
        let (quote, escape) = (mark(options, "quotechar", Some(b'"'))?, mark(options, "escapechar", None)?);
        if quote == Some(separator) || escape == Some(separator) || (escape.is_some() && escape == quote) {
            bail!(Domain, "the options \"separator\", \"quotechar\" and \"escapechar\" must all differ");
        }
        let doubled = options.flag("doublequote")?.unwrap_or(true);
        Ok(Self { separator, quote, doubled, escape, numerals: Numerals::new(options)? })
    }
}

/// An option that holds one character, or is empty to say that there is none.
fn character(options: &Options, name: &str, default: Option<char>) -> Result<Option<char>> {
    let Some(text) = options.text(name)? else { return Ok(default) };
    if text.chars().count() > 1 {
        bail!(Length, "the option \"{name}\" must be one character, not {}", text::quoted(&text));
    }
    Ok(text.chars().next())
}

fn mark(options: &Options, name: &str, default: Option<u8>) -> Result<Option<u8>> {
    match character(options, name, default.map(char::from))? {
        Some(mark) if !mark.is_ascii() || matches!(mark, '\n' | '\r') => {
            bail!(Domain, "the option \"{name}\" must be an ASCII character that doesn't end a line")
        }
        mark => Ok(mark.map(|mark| mark as u8)),
    }
}

/// A character as a program would write it in an option.
fn written(character: char) -> String {
    if character == ' ' || !character.is_whitespace() {
        format!("'{character}'")
    } else {
        format!("(•ucs {})", u32::from(character))
    }
}
