//! The values of literals, which take their widths from the settings.

use burin_analysis_bpl::hir::{self, Digits, Literal, Number};
use burin_array::{Array, Complex, Context, Kind, Layout, Numerics, Ratio, Type, Value, limits};
use burin_eval_core::{Result, bail, error};
use burin_primitives::scalar::{Conversion, convert};

pub fn value(literal: &Literal, numerics: &Numerics) -> Result<Value> {
    let float = numerics.default_float();
    Ok(match literal {
        Literal::Number(written) => number(written, numerics)?,
        Literal::Boolean(flag) => Value::Bool(*flag),
        Literal::Character(character) => Value::Char(*character),
        Literal::String(text) => (&**text).into(),
        Literal::Epsilon => Value::float(epsilon(float), Type::weak(float)),
        Literal::Empty(mark) => {
            let kind = if let Some(Conversion::To(kind)) = mark.map(conversion) { kind } else { float };
            Array::empty(Layout::vector(0), Value::zero(kind))?.into()
        }
        Literal::Vector(items) => Array::list(limits::try_collect(items.iter().map(|it| value(it, numerics)))?)?.into(),
    })
}

pub fn conversion(mark: hir::Conversion) -> Conversion {
    Conversion::To(match mark {
        hir::Conversion::Real => return Conversion::Real,
        hir::Conversion::Integer => Kind::Int,
        hir::Conversion::U8 => Kind::U8,
        hir::Conversion::I16 => Kind::I16,
        hir::Conversion::I32 => Kind::I32,
        hir::Conversion::I64 => Kind::I64,
        hir::Conversion::Half => Kind::F16,
        hir::Conversion::Single => Kind::F32,
        hir::Conversion::Double => Kind::F64,
        hir::Conversion::Unbounded => Kind::Ratio,
    })
}

fn number(number: &Number, numerics: &Numerics) -> Result<Value> {
    let mark = number.mark.map(conversion);
    let of = match mark {
        Some(Conversion::To(kind)) if kind.is_float() => Type::strong(kind),
        Some(Conversion::To(_)) => Type::strong(Kind::F64),
        _ => Type::weak(numerics.default_float()),
    };
    let keeps_digits = |digits: &str| matches!(mark, Some(Conversion::To(kind)) if kind.is_exact()) && is_whole(digits);
    let written = match &number.digits {
        Digits::Real(digits) if keeps_digits(digits) => ratio(digits)?.into(),
        Digits::Real(digits) => Value::float(float(digits)?, of),
        Digits::Complex(parts) => Value::complex(Complex::new(float(&parts[0])?, float(&parts[1])?), of, numerics),
        Digits::Rational(parts) => (ratio(&parts[0])? / ratio(&parts[1])?).into(),
    };
    let Some(mark) = mark else { return Ok(written) };
    let cx = Context { numerics: *numerics, ..Context::default() };
    let Conversion::To(kind @ (Kind::U8 | Kind::I16 | Kind::I32 | Kind::I64 | Kind::Int)) = mark else {
        return convert(&cx, mark, written);
    };
    let width = if kind == Kind::Int { numerics.int_width() } else { kind };
    let whole = match &written {
        Value::Ratio(exact) => Some(i64::try_from(exact.floor()).ok()),
        Value::Float(x, _) if x.is_finite() => Some((x.abs() < -(i64::MIN as f64)).then_some(x.floor() as i64)),
        _ => None,
    };
    if whole.is_some_and(|whole| !whole.is_some_and(|whole| width.holds(whole))) {
        bail!(Limit, "this number doesn't fit an integer of its width: mark it with ᵣ to keep every digit");
    }
    Ok(match convert(&cx, mark, written)? {
        Value::Int(whole, _) if kind == Kind::Int => Value::Int(whole, Type::weak(kind)),
        fixed => fixed,
    })
}

fn is_whole(digits: &str) -> bool {
    digits.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}

fn float(digits: &str) -> Result<f64> {
    digits.parse().map_err(|_| error!(Syntax, "{digits} isn't a number"))
}

fn ratio(digits: &str) -> Result<Ratio> {
    digits.parse().map_err(|_| error!(Syntax, "{digits} isn't an integer"))
}

/// The gap between 1 and the next float.
fn epsilon(width: Kind) -> f64 {
    match width {
        Kind::F16 => 1.0 / 1024.0,
        Kind::F32 => f32::EPSILON.into(),
        _ => f64::EPSILON,
    }
}
