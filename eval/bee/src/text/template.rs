//! Templates: `"#(>0:5)" ? (n)`.

use burin_analysis_bee::types::Type;

use super::{MAX_BYTES, Writer, parse};
use crate::code::Word;
use crate::compare::Typed;
use crate::fault::{Fault, Result, fault, raise};
use crate::number::{Number, fixed, real_text};
use crate::store::Key;

/// An `f64` has no more decimals than this that aren't zero.
const REAL_DECIMALS: usize = 1100;

enum Placeholder<'a> {
    Value(Format),
    /// What is between the brackets of `#[…]`.
    Element(&'a str),
}

struct Format {
    code: Option<char>,
    align: Option<char>,
    pad: Option<char>,
    width: usize,
    decimals: Option<usize>,
}

pub fn fill<'a>(writer: &mut Writer, template: &str, mut arguments: impl Iterator<Item = Typed<'a>>) -> Result<()> {
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('#') {
        writer.push(before)?;
        let Some((placeholder, later)) = placeholder(after) else {
            writer.push("#")?;
            rest = after;
            continue;
        };
        match (placeholder, arguments.next()) {
            (Placeholder::Value(format), Some(argument)) => format.write(writer, argument)?,
            (Placeholder::Element(key), Some(argument)) => element(writer, key, argument)?,
            (_, None) => return writer.push(&rest[before.len()..]),
        }
        rest = later;
    }
    writer.push(rest)
}

/// The placeholder whose `#` comes just before this text, and what follows it.
fn placeholder(mut text: &str) -> Option<(Placeholder<'_>, &str)> {
    if take(&mut text, "[").is_some() {
        let (key, rest) = text.split_at(text.find([']', '#']).filter(|&end| end > 0)?);
        return Some((Placeholder::Element(key), rest.strip_prefix(']')?));
    }
    take(&mut text, "(")?;
    let (code, align, pad) = (take(&mut text, "znrsqabh"), take(&mut text, "<>="), take(&mut text, "_0"));
    let mut format = Format { code, align, pad, width: 0, decimals: None };
    if take(&mut text, ":").is_some() {
        format.width = count(&mut text)?;
        if take(&mut text, ".").is_some() {
            format.decimals = Some(count(&mut text)?);
        }
    }
    Some((Placeholder::Value(format), text.strip_prefix(')')?))
}

fn take(text: &mut &str, any_of: &str) -> Option<char> {
    let first = text.chars().next().filter(|&it| any_of.contains(it))?;
    *text = &text[first.len_utf8()..];
    Some(first)
}

fn count(text: &mut &str) -> Option<usize> {
    let digits;
    (digits, *text) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl Format {
    fn write(&self, writer: &mut Writer, argument: Typed) -> Result<()> {
        if self.width.max(self.decimals.unwrap_or(0)) > MAX_BYTES {
            raise!(Unexpected, "text limit exceeded: a placeholder may be {MAX_BYTES} characters wide");
        }
        let text = self.text(writer, argument)?;
        let spare = self.width.saturating_sub(text.chars().count());
        let before = match self.align {
            Some('<') => 0,
            Some('=') => spare / 2,
            _ => spare,
        };
        let pad = if self.pad == Some('0') { "0" } else { " " };
        let (sign, digits) = text.split_at((pad == "0" && argument.1.is_number() && text.starts_with('-')).into());
        [sign, &pad.repeat(before), digits, &pad.repeat(spare - before)].into_iter().try_for_each(|it| writer.push(it))
    }

    fn text(&self, writer: &Writer, (word, ty): Typed) -> Result<String> {
        let displayed = || {
            let mut inner = Writer::new(writer.store, writer.precision);
            inner.value((word, ty)).map(|()| inner.text)
        };
        let number = Number::of(word, ty);
        let (sign, magnitude) = (if number.floor() < 0 { "-" } else { "" }, number.floor().unsigned_abs());
        Ok(match (self.code, self.decimals) {
            (None | Some('r'), Some(decimals)) if ty.is_number() => with_decimals(number, decimals),
            (Some('r'), None) if ty.is_number() => real_text(number.to_real()),
            (None, _) => displayed()?,
            (Some('z' | 'n'), _) if ty.is_integer() => displayed()?,
            (Some('s'), _) => format!("'{}'", displayed()?),
            (Some('q'), _) => format!("\"{}\"", displayed()?),
            (Some('a'), _) if ty.is_integer() || *ty.base() == Type::Character => {
                let character = u32::try_from(number.floor()).ok().and_then(char::from_u32);
                character.ok_or_else(|| fault!(Mismatch, "#(a) needs a code point, and {number} is not one"))?.into()
            }
            (Some('b'), _) if ty.is_integer() => format!("{sign}{magnitude:b}"),
            (Some('h'), _) if ty.is_integer() => format!("{sign}{magnitude:x}"),
            (Some(code), _) => return Err(unsuitable(&format!("#({code})"), ty)),
        })
    }
}

fn with_decimals(number: Number, decimals: usize) -> String {
    match number {
        Number::Exact { steps, fraction } => fixed::decimal(steps, fraction, decimals),
        Number::Real(real) => {
            format!("{real:.*}{}", decimals.min(REAL_DECIMALS), "0".repeat(decimals.saturating_sub(REAL_DECIMALS)))
        }
    }
}

fn element(writer: &mut Writer, key: &str, (word, ty): Typed) -> Result<()> {
    let (store, misfit) = (writer.store, || unsuitable(&format!("#[{key}]"), ty));
    match (ty, ty.item()) {
        (Type::Range(_), _) | (_, None) => Err(misfit()),
        _ if key == "*" => writer.elements((word, ty), ","),
        (Type::Set(_), _) => Err(misfit()),
        (Type::Map(of_key, of_value), _) => {
            let sorted = store.sorted(word)?;
            let wanted = match **of_key {
                Type::Text => Key::Text(key.into()),
                _ => {
                    let scalar = parse(key, of_key).and_then(|it| it.exactly(of_key)).ok_or_else(misfit)?;
                    store.key(sorted.keying, scalar)?
                }
            };
            let Some(&value) = sorted.entries.get(&wanted) else { raise!(OutOfRange, "the map has no key {key}") };
            writer.value((value, of_value))
        }
        (_, Some(item)) => {
            let index = parse(key, &Type::Integer).ok_or_else(misfit)?.floor();
            writer.value((store.load(word, index as Word)?, item))
        }
    }
}

fn unsuitable(placeholder: &str, ty: &Type) -> Fault {
    fault!(Mismatch, "{placeholder} can't show a value of type {ty}")
}
