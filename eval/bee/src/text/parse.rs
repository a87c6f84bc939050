//! Reading a scalar from text, for `read`, `parse_z`, `parse_r` and the keys in templates.

use burin_analysis_bee::tree::Literal;
use burin_analysis_bee::types::Type;

use crate::code::Word;
use crate::fault::{Result, raise};
use crate::library::trim;
use crate::number::{Conversion, Number, fraction, limits};

/// Fails unless the text is a literal of the type, and the type takes it.
pub fn scalar(text: &str, ty: &Type) -> Result<Word> {
    let Some(number) = parse(text, ty) else {
        let wanted = match ty.base() {
            Type::Boolean => "a Boolean".into(),
            Type::Character => "one character".into(),
            base if parse(text, &Type::Real).is_some() => format!("a number of type {base}"),
            _ => "a number".into(),
        };
        raise!(Mismatch, "{text:?} is not {wanted}");
    };
    Conversion::new(ty.base().clone(), ty.clone()).take(number)
}

/// A literal of the type's base. A number may have a sign, and all but a character may have spaces around it.
pub fn parse(text: &str, ty: &Type) -> Option<Number> {
    let trimmed = trim(text);
    let literal = match ty.base() {
        Type::Boolean => Literal::Boolean(["False", "0B0", "True", "0B1"].iter().position(|it| *it == trimmed)? > 1),
        Type::Character => Literal::Character(text.parse().ok()?),
        Type::Real => Literal::Real(real(trimmed)?.to_bits()),
        Type::Fixed(_) => match trimmed.split_once('\\') {
            Some((p, q)) => Literal::Ratio(p.parse().ok()?, q.parse().ok()?),
            None => {
                trimmed.parse().ok().map(Literal::Integer).or_else(|| Some(Literal::Real(real(trimmed)?.to_bits())))?
            }
        },
        _ => Literal::Integer(trimmed.parse().ok().filter(|value| limits(ty).contains(value))?),
    };
    Number::of_literal(literal, fraction(ty)).ok()
}

/// Rust also reads `.5`, `5.` and `inf`, which are not Bee's.
fn real(text: &str) -> Option<f64> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text).split(['e', 'E']).next()?;
    let is_literal = digits.split('.').all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit()));
    text.parse().ok().filter(|real: &f64| is_literal && real.is_finite())
}
