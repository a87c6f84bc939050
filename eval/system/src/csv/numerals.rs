//! How a file spells its numbers: the decimal mark, and the mark between thousands.

use burin_array::{Ratio, Value};
use burin_eval_core::{Result, bail};

use super::{character, written};
use crate::{Options, imported};

/// The longest integer that is read, in digits. Converting one takes more than linear time.
const MAX_DIGITS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Numerals {
    pub decimal: char,
    pub thousands: Option<char>,
}

impl Numerals {
    pub const PLAIN: Self = Self { decimal: '.', thousands: None };

    /// The spelling of much of Europe, in which `1.234` is a whole number.
    pub const THOUSANDS_POINTS: Self = Self { decimal: ',', thousands: Some('.') };

    pub fn new(options: &Options) -> Result<Self> {
        let Some(decimal @ ('.' | ',')) = character(options, "decimal", Some('.'))? else {
            bail!(Domain, "the option \"decimal\" must be '.' or ','");
        };
        let thousands = character(options, "thousands", None)?;
        if thousands.is_some_and(|it| it == decimal || it.is_alphanumeric() || "+-\r\n".contains(it)) {
            bail!(Domain, "the option \"thousands\" can't be the decimal mark, a sign, a letter or a digit");
        }
        Ok(Self { decimal, thousands })
    }

    /// The spellings that spreadsheets use, simplest first.
    pub fn common() -> impl Iterator<Item = Self> {
        let marks = [None, Some(','), Some('.'), Some(' '), Some('\u{a0}'), Some('\u{202f}'), Some('\''), Some('’')];
        let all = marks.into_iter().flat_map(|thousands| ['.', ','].map(|decimal| Self { decimal, thousands }));
        all.filter(|it| it.thousands != Some(it.decimal))
    }

    /// The options that choose this spelling.
    pub fn options(self) -> String {
        let decimal =
            (self.decimal != '.' || self.thousands.is_none()).then(|| format!("\"decimal\":'{}'", self.decimal));
        let thousands = self.thousands.map(|mark| format!("\"thousands\":{}", written(mark)));
        format!("[{}]", Vec::from_iter(decimal.into_iter().chain(thousands)).join(" "))
    }

    pub fn read(self, cell: &str) -> Option<Value> {
        // Typesetting programs write a true minus sign.
        if let Some(rest) = cell.strip_prefix('−') {
            return self.read(&format!("-{rest}"));
        }
        if self == Self::PLAIN {
            return plain(cell);
        }
        let (whole, fraction) = cell.split_once(self.decimal).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
        let mut respelled = match self.thousands.filter(|&mark| whole.contains(mark)) {
            Some(mark) if is_grouped(whole, mark) => whole.replace(mark, ""),
            None if !whole.contains('.') => whole.into(),
            _ => return None,
        };
        if let Some(fraction) = fraction {
            respelled.extend([".", fraction]);
        }
        plain(&respelled)
    }

    /// A number that is written with a point and no other mark, in this spelling.
    pub fn respell(self, number: String) -> String {
        if self == Self::PLAIN {
            return number;
        }
        let digits = number.find('.').unwrap_or(number.len());
        let mut respelled = String::new();
        for (at, character) in number.char_indices() {
            respelled.push(if character == '.' { self.decimal } else { character });
            if character.is_ascii_digit() && at + 1 < digits && (digits - at - 1).is_multiple_of(3) {
                respelled.extend(self.thousands);
            }
        }
        respelled
    }
}

fn plain(cell: &str) -> Option<Value> {
    let digits = unsigned(cell);
    if is_digits(digits) {
        return match cell.parse() {
            Ok(whole) => Some(Value::int(whole)),
            Err(_) if digits.len() > MAX_DIGITS => None,
            Err(_) => cell.parse::<Ratio>().ok().map(Value::from),
        };
    }
    // Digits that overflow are more likely a code, such as 12e3456, than a number.
    let number = cell.parse::<f64>().ok().filter(|it| it.is_finite() || digits.starts_with(char::is_alphabetic));
    number.map(imported::float)
}

/// The digits of a numeral such as `-12.50` as a whole number, and how many follow its point, if it has one. A float
/// holds both that number and that power of ten exactly, so their quotient is the nearest float to the numeral.
#[inline]
pub(super) fn short_decimal(cell: &str) -> Option<(i64, Option<usize>)> {
    let bytes = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let (mut digits, mut places) = (0, None);
    if !matches!(bytes, [b'1'..=b'9', ..] | [b'0'] | [b'0', b'.', ..]) || bytes.len() > 15 {
        return None;
    }
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
            b'.' if places.is_none() => places = Some(bytes.len() - 1 - at),
            _ => return None,
        }
    }
    if bytes.len() == cell.len() { Some((digits, places)) } else { (digits > 0).then_some((-digits, places)) }
}

pub(super) fn unsigned(cell: &str) -> &str {
    cell.strip_prefix(['+', '-']).unwrap_or(cell)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_grouped(whole: &str, mark: char) -> bool {
    let mut groups = unsigned(whole).split(mark);
    groups.next().is_some_and(|first| is_digits(first) && first.len() <= 3 && !first.starts_with('0'))
        && groups.all(|group| is_digits(group) && group.len() == 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_numerals_are_short_decimals() {
        let read = ["0", "-12.50", "0.001", "7."].map(short_decimal);
        assert_eq!(read, [Some((0, None)), Some((-1250, Some(2))), Some((1, Some(3))), Some((7, Some(0)))]);
        for odd in ["", "-", "-0.0", "007", ".5", "1.2.3", "1e3", " 1", "+1", "1234567890123456"] {
            assert_eq!(short_decimal(odd), None, "{odd}");
        }
    }
}
