//! The values that tokens spell. Each function gives none for a token with a mistake in it.

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
const LEVEL: &str = "0123456789+-abcdefghijklmnoprstuvwxyz";

#[derive(Debug, PartialEq, Eq)]
pub enum Exponent {
    Number(i128),
    Variable(String),
}

pub fn real(source: &str) -> Option<f64> {
    source.parse().ok().filter(|it: &f64| it.is_finite())
}

/// What is between a literal's quotes.
pub fn text(source: &str) -> Option<String> {
    let mut characters = source.get(1..source.len().checked_sub(1)?)?.chars();
    let mut text = String::with_capacity(source.len());
    while let Some(next) = characters.next() {
        text.push(match next {
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                '0' => '\0',
                same @ ('\\' | '"' | '\'') => same,
                _ => return None,
            },
            _ => next,
        });
    }
    Some(text)
}

pub fn character(source: &str) -> Option<char> {
    match source.strip_prefix("U+") {
        Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
        None => text(source)?.parse().ok().filter(char::is_ascii),
    }
}

pub fn superscript(source: &str) -> Option<Exponent> {
    let level = translate(source, RAISED, LEVEL)?;
    if level.bytes().all(|it| it.is_ascii_alphabetic()) {
        return Some(Exponent::Variable(level));
    }
    level.parse().ok().filter(|it: &i128| it.unsigned_abs() <= u64::MAX.into()).map(Exponent::Number)
}

/// The superscript that spells a variable's name, if there is one.
pub fn raise(name: &str) -> Option<String> {
    translate(name, LEVEL, RAISED).filter(|_| name.bytes().all(|it| it.is_ascii_alphabetic()))
}

pub(crate) fn is_superscript(character: char) -> bool {
    RAISED.contains(character)
}

fn translate(text: &str, from: &str, to: &str) -> Option<String> {
    text.chars().map(|it| to.chars().nth(from.chars().position(|other| other == it)?)).collect()
}
