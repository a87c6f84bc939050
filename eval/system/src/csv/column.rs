//! Giving each column its kind, and saying so when the choice is in doubt.

use burin_array::{Array, Context, Kind, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use rustc_hash::FxHashMap;

use super::numerals::{Numerals, short_decimal, unsigned};
use super::table::Table;
use crate::imported::{self, Importer};
use crate::text::{self, quoted};
use crate::{Options, records};

/// How many distinct strings of a column are remembered, so that their repeats share one array.
const SHARED_STRINGS: usize = 1 << 16;

/// How many columns of one table get a warning.
const MAX_WARNINGS: usize = 5;

/// What people and programs write for a missing number, in lower case.
const MISSING_MARKS: [&str; 12] = ["na", "n/a", "#n/a", "n.a.", "null", "none", "nil", "\\n", "?", "-", "–", "—"];

/// What the program asked a column to be.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Whichever,
    Numbers,
    /// [`Kind::Char`] is text.
    Kind(Kind),
}

pub(super) struct Columns<'a> {
    cx: &'a Context,
    table: &'a Table,
    options: &'a Options,
    numerals: Numerals,
    importer: Importer,
    missing: Vec<String>,
    units: Vec<String>,
    /// Whether spaces round a number make it text.
    strict: bool,
}

/// A cell that isn't missing, with its line.
type Present<'a> = (usize, &'a str);

impl<'a> Columns<'a> {
    pub fn new(cx: &'a Context, table: &'a Table, numerals: Numerals, options: &'a Options) -> Result<Self> {
        let (missing, units) = (options.texts("missing")?, options.texts("units")?);
        let (importer, strict) = (Importer::new(cx.numerics, options)?, options.has("trim"));
        Ok(Self { cx, table, options, numerals, importer, missing, units, strict })
    }

    pub fn read(&self, warnings: &mut Vec<String>) -> Result<Vec<Value>> {
        let mut doubts = Vec::new();
        let mut columns = Vec::new();
        for (column, wanted) in self.wanted()?.into_iter().enumerate() {
            let (value, doubt) = self.column(column, wanted)?;
            columns.push(value);
            doubts.extend(doubt);
        }
        let unshown = doubts.len().saturating_sub(MAX_WARNINGS);
        warnings.extend(doubts.into_iter().take(MAX_WARNINGS));
        warnings.extend((unshown > 0).then(|| format!("there are doubts about {unshown} more of the columns")));
        Ok(columns)
    }

    fn column(&self, column: usize, wanted: Wanted) -> Result<(Value, Option<String>)> {
        Ok(match wanted {
            Wanted::Kind(Kind::Char) => (self.strings(column)?, None),
            Wanted::Kind(kind) => (self.typed(column, kind)?, None),
            _ if let Some(numbers) = self.short_decimals(column)? => (numbers, None),
            Wanted::Numbers => match self.numbers(column)? {
                Ok(numbers) => (self.importer.vector(numbers)?, None),
                Err(cell) => return Err(self.unsuitable(column, cell, "a number")),
            },
            Wanted::Whichever => match self.numbers(column)? {
                Ok(numbers) if numbers.iter().any(Option::is_some) => {
                    (self.importer.vector(numbers)?, self.doubt_numbers(column))
                }
                Ok(_) => (self.strings(column)?, None),
                Err(cell) => {
                    (self.strings(column)?, self.doubt_text(column, cell).or_else(|| self.doubt_spaces(column)))
                }
            },
        })
    }

    fn wanted(&self) -> Result<Vec<Wanted>> {
        let mut wanted = vec![Wanted::Whichever; self.table.places.len()];
        let mut choose = |selector: &Value, choice: Wanted| {
            let column = self.select(selector)?;
            if ![Wanted::Whichever, choice].contains(&wanted[column]) {
                bail!(Domain, "the options give column {} two different kinds", self.name(column));
            }
            wanted[column] = choice;
            Ok(())
        };
        for (option, choice) in [("text_columns", Wanted::Kind(Kind::Char)), ("numeric_columns", Wanted::Numbers)] {
            match self.options.get(option) {
                Some(name) if text::is_one(name) => choose(name, choice)?,
                Some(list) => list.items().try_for_each(|selector| choose(&selector, choice))?,
                None => {}
            }
        }
        match self.options.get("types") {
            Some(types) if records::is_record(types) => {
                for (name, sample) in records::entries(types, "the option \"types\"")? {
                    choose(&name.as_str().into(), Wanted::Kind(imported::sampled(&sample)?))?;
                }
            }
            Some(types) if types.size() != self.table.places.len() => {
                let (samples, columns) = (types.size(), self.table.places.len());
                bail!(Length, "the option \"types\" needs a sample for each column: {columns}, not {samples}")
            }
            Some(types) => {
                for (column, sample) in types.items().enumerate() {
                    choose(&Value::count(column), Wanted::Kind(imported::sampled(&sample)?))?;
                }
            }
            None => {}
        }
        Ok(wanted)
    }

    /// The column with this name or position.
    fn select(&self, selector: &Value) -> Result<usize> {
        let count = self.table.places.len();
        if text::is_one(selector) {
            let name = selector.text("a column's name")?;
            let found = self.table.names.iter().flatten().position(|it| *it == name);
            return found.ok_or_else(|| error!(Index, "the table has no column named {}", quoted(&name)));
        }
        let position = selector.whole("a column's position")?;
        let found = usize::try_from(if position < 0 { position + count as i64 } else { position }).ok();
        found
            .filter(|&it| it < count)
            .ok_or_else(|| error!(Index, "the table has no column {position}: it has {count}"))
    }

    /// A column as an option would select it.
    fn name(&self, column: usize) -> String {
        self.table.names.as_ref().map_or_else(|| column.to_string(), |names| quoted(&names[column]))
    }

    /// Each row's line, and its cell unless that is missing.
    #[inline]
    fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = (usize, Option<&'a str>)> {
        let (table, place) = (self.table, self.table.places[column]);
        table.rows.iter().map(move |row| {
            let cell = table.cell(row, place);
            (row.line, Some(cell).filter(|cell| !cell.is_empty() && !self.missing.iter().any(|it| it == cell)))
        })
    }

    fn present(&self, column: usize) -> impl Iterator<Item = Present<'a>> {
        self.cells(column).filter_map(|(line, cell)| Some((line, cell?)))
    }

    #[inline]
    fn number(&self, cell: &str, numerals: Numerals) -> Option<Value> {
        // Only `inf`, `nan` and a number with a unit start with a letter.
        let is_word = |first: &u8| first.is_ascii_alphabetic() && !b"iInN".contains(first);
        if self.units.is_empty() && cell.as_bytes().first().is_some_and(is_word) {
            return None;
        }
        numerals.read(cell).or_else(|| {
            let cell = if self.strict { cell } else { cell.trim() };
            let (sign, rest) = cell.split_at(cell.len() - unsigned(cell).len());
            let bare = |unit: &String| rest.strip_prefix(unit.as_str()).or(rest.strip_suffix(unit.as_str()));
            match self.units.iter().find_map(bare) {
                Some(bare) => numerals.read(&format!("{sign}{}", bare.trim())),
                None => numerals.read(cell),
            }
        })
    }

    /// The commonest column of numbers has no gap, no odd spelling and nothing to doubt.
    fn short_decimals(&self, column: usize) -> Result<Option<Value>> {
        let (table, numerics) = (self.table, &self.cx.numerics);
        let is_usual = numerics.default_float() == Kind::F64 && numerics.int_width() == Kind::I64;
        if !is_usual || self.numerals != Numerals::PLAIN || table.separator == b';' || table.rows.is_empty() {
            return Ok(None);
        }
        let scales: [f64; 16] = std::array::from_fn(|places| 10_i64.pow(places as u32) as f64);
        let (mut numbers, mut has_point) = (limits::allocate(table.rows.len())?, false);
        for (_, cell) in self.cells(column) {
            self.cx.interrupt.check()?;
            let Some((digits, places)) = cell.and_then(short_decimal) else { return Ok(None) };
            has_point |= places.is_some();
            numbers.push(digits as f64 / scales[places.unwrap_or(0)]);
        }
        let wholes = |numbers: Vec<f64>| Array::vector(numbers.into_iter().map(|it| it as i64).collect());
        Ok(Some(if has_point { Array::vector(numbers) } else { wholes(numbers) }.into()))
    }

    /// The column's numbers, or its first cell that isn't one.
    fn numbers(&self, column: usize) -> Result<Result<Vec<Option<Value>>, Present<'a>>> {
        let mut numbers = limits::allocate(self.table.rows.len())?;
        for (line, cell) in self.cells(column) {
            self.cx.interrupt.check()?;
            numbers.push(match cell.map(|cell| (cell, self.number(cell, self.numerals))) {
                Some((cell, None)) if self.strict || !cell.trim().is_empty() => return Ok(Err((line, cell))),
                read => read.and_then(|(_, number)| number),
            });
        }
        Ok(Ok(numbers))
    }

    fn strings(&self, column: usize) -> Result<Value> {
        let mut shared = FxHashMap::<&str, Value>::default();
        text::list(limits::try_collect(self.cells(column).map(|(_, cell)| {
            self.cx.interrupt.check()?;
            let cell = cell.unwrap_or("");
            if let Some(string) = shared.get(cell) {
                return Ok(string.clone());
            }
            let string = text::value(cell)?;
            if shared.len() < SHARED_STRINGS {
                shared.insert(cell, string.clone());
            }
            Ok(string)
        }))?)
    }

    fn typed(&self, column: usize, kind: Kind) -> Result<Value> {
        let truth = |cell: &str| cell.to_lowercase().parse().ok().filter(|_| kind == Kind::Bool).map(Value::Bool);
        let items = self.cells(column).map(|(line, cell)| {
            self.cx.interrupt.check()?;
            let Some(cell) = cell else {
                return self.importer.typed(None, kind).ok_or_else(|| {
                    error!(Domain, "line {line} has no value in column {}", self.name(column))
                        .with_hint("give a \"fill\" that the column's type can hold")
                });
            };
            let number = self.number(cell, self.numerals).or_else(|| truth(cell));
            let item = number.and_then(|number| self.importer.typed(Some(&number), kind));
            item.ok_or_else(|| self.unsuitable(column, (line, cell), "a value of the type that was asked for"))
        });
        imported::vector(limits::try_collect(items)?, kind)
    }

    fn unsuitable(&self, column: usize, cell: Present, wanted: &str) -> Error {
        let error =
            error!(Domain, "{} on line {}, in column {}, isn't {wanted}", quoted(cell.1), cell.0, self.name(column));
        match self.remedy(column, cell.1) {
            Some(remedy) => error.with_hint(remedy),
            None => error,
        }
    }

    /// A warning for a column that is read as numbers, but might not mean them.
    fn doubt_numbers(&self, column: usize) -> Option<String> {
        let name = self.name(column);
        let has_zero = |(_, cell): &Present| matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]);
        if let Some((line, cell)) = self.present(column).find(has_zero) {
            return Some(format!(
                "{} on line {line} loses its leading zeros as a number: [\"text_columns\":{name}] keeps them, and \
                 [\"numeric_columns\":{name}] says that numbers are meant",
                quoted(cell)
            ));
        }
        // Spreadsheets separate by semicolons where the decimal mark is a comma.
        let points = Numerals::THOUSANDS_POINTS;
        if self.table.separator != b';' || self.options.has("decimal") {
            return None;
        }
        let (line, cell) = self.present(column).find(|(_, cell)| cell.contains('.'))?;
        self.present(column).all(|(_, cell)| self.number(cell, points).is_some()).then(|| {
            let (cell, options) = (quoted(cell), points.options());
            format!(
                "{cell} on line {line} is read with a decimal point: say so with [\"decimal\":'.'], or read it as \
                 thousands with {options}"
            )
        })
    }

    /// A warning for a column that is read as text, but looks meant for numbers. `odd` is the cell that prevents them.
    fn doubt_text(&self, column: usize, (line, odd): Present) -> Option<String> {
        let (mut numbers, mut others) = (0, 0);
        for (_, cell) in self.present(column) {
            *if self.number(cell, self.numerals).is_some() { &mut numbers } else { &mut others } += 1;
        }
        let remedy = self.remedy(column, odd).filter(|_| numbers > 0 || odd.contains(|it: char| it.is_ascii_digit()));
        let is_rare = (others == 1 && numbers >= 2) || 4 * others <= numbers;
        let is_bracketed = |cell: &str| self.number(cell.trim_matches(['(', ')', '-']), self.numerals).is_some();
        let remedy = match remedy {
            Some(remedy) => remedy,
            None if self.table.names.as_ref().is_some_and(|names| names[column] == odd) && numbers > 0 => {
                format!("[\"skip_lines\":{line}] leaves out the repeated header")
            }
            None if is_rare && line == self.table.rows[0].line && !odd.contains(char::is_numeric) => {
                format!("if that line is a title, a header or units, [\"skip_lines\":{line}] leaves it out")
            }
            None if is_rare || self.present(column).all(|(_, cell)| is_bracketed(cell)) => {
                format!("correct the cell, or read it as a gap with [\"missing\":{}]", quoted(odd))
            }
            None => return None,
        };
        let (name, odd) = (self.name(column), quoted(odd));
        Some(format!(
            "column {name} is read as text, because {odd} on line {line} isn't a number: {remedy}. \
             [\"text_columns\":{name}] says that text is meant"
        ))
    }

    /// The options under which the whole column would be numbers, judging by one cell that isn't.
    fn remedy(&self, column: usize, odd: &str) -> Option<String> {
        let is_gap = |cell: &str| MISSING_MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell.trim()));
        let unit = unit(odd);
        let reads = |numerals: &Numerals| {
            let bare = |cell: &str| unit.map_or_else(|| cell.into(), |unit| cell.replacen(unit, "", 1));
            self.present(column).all(|(_, cell)| is_gap(cell) || self.number(bare(cell).trim(), *numerals).is_some())
        };
        if reads(&self.numerals) {
            return match unit {
                Some(unit) => Some(format!("[\"units\":{}] reads it without its unit", quoted(unit))),
                None => is_gap(odd).then(|| format!("[\"missing\":{}] reads it as a gap", quoted(odd))),
            };
        }
        // `1,234` has two readings, which the first two spellings that fit both show.
        let mut fitting = Numerals::common().filter(reads);
        let first = fitting.next()?;
        let other = fitting.next().filter(|it| it.decimal != first.decimal && odd.contains(','));
        let options = Vec::from_iter([first].into_iter().chain(other).map(Numerals::options)).join(" or ");
        let units = unit.map_or_else(String::new, |unit| format!(", with [\"units\":{}]", quoted(unit)));
        Some(format!("{options} reads its decimal or thousands marks{units}"))
    }

    fn doubt_spaces(&self, column: usize) -> Option<String> {
        let is_padded = |(_, cell): &Present| cell.starts_with(' ') || cell.ends_with(' ');
        let (line, cell) = self.present(column).find(is_padded).filter(|_| !self.options.has("trim"))?;
        Some(format!(
            "{} on line {line} keeps the spaces at its ends: say so with [\"trim\":$f], or remove them with \
             [\"trim\":$t]",
            quoted(cell)
        ))
    }
}

/// The currency sign, percent sign or short word beside the digits of a cell.
fn unit(cell: &str) -> Option<&str> {
    let cell = unsigned(cell.trim());
    let is_digit = |it: char| it.is_ascii_digit();
    let (before, after) = (&cell[..cell.find(is_digit)?], &cell[cell.rfind(is_digit)? + 1..]);
    let is_sign = |text: &str| ["$", "€", "£", "¥", "₹", "%"].contains(&text.trim());
    let is_word = after.strip_prefix(' ').is_some_and(|it| it.len() <= 3 && it.chars().all(char::is_alphabetic));
    match (before, after) {
        (sign, "") if is_sign(sign) => Some(sign.trim()),
        ("", unit) if is_sign(unit) || is_word => Some(unit.trim()),
        _ => None,
    }
}
