//! The pervasive functions and the conversions.
//!
//! `atom` defines each function on atoms, and is the oracle. `plan` gives the same results for uniform arrays through
//! kernels, and declines whatever it can't. `pervade` chooses between them.

mod atom;
mod complex;
mod convert;
pub(crate) mod exact;
mod few;
mod function;
mod integer;
mod inverse;
mod pervade;
mod plan;
pub(crate) mod real;

use burin_array::arith::math;
use burin_array::{Complex, Context, Kind, Numerics, Type, Value};
use burin_eval_core::{Result, error};
use burin_glyphs::bpl::Primitive;

pub use convert::Conversion;
pub(crate) use convert::saturated;
pub(crate) use few::{fold_few, pair_few};
pub(crate) use function::{Comparison, Dyad, Monad, float_type, is_tolerant, width};
pub(crate) use inverse::invert;
pub(crate) use pervade::{dyad, dyad_with, monad};
pub(crate) use plan::{Plan, Term, settle};

/// The commonest dyads on two ordinary integers or 64-bit floats. None means that the full call is needed.
#[inline]
pub fn atoms(numerics: &Numerics, p: Primitive, x: &Value, y: &Value) -> Option<Value> {
    const INT: Kind = Kind::Int;
    const F64: Kind = Kind::F64;
    let (a, b, weak) = match (x, y) {
        (&Value::Float(a, Type { kind: F64, weak }), &Value::Float(b, of @ Type { kind: F64, .. })) => {
            (a, b, weak & of.weak)
        }
        (&Value::Int(a, Type { kind: INT, weak }), &Value::Int(b, of @ Type { kind: INT, .. })) => {
            return integers(p, a, b, weak & of.weak).filter(|_| !numerics.static_kinds);
        }
        (&Value::Int(a, Type { kind: INT, weak }), &Value::Float(b, of @ Type { kind: F64, .. })) if b.is_finite() => {
            (a as f64, b, weak & of.weak)
        }
        (&Value::Float(a, Type { kind: F64, weak }), &Value::Int(b, of @ Type { kind: INT, .. })) if a.is_finite() => {
            (a, b as f64, weak & of.weak)
        }
        (&Value::Bool(a), &Value::Bool(b)) if p == Primitive::Wedge => return Some(Value::Bool(a & b)),
        (&Value::Bool(a), &Value::Bool(b)) if p == Primitive::Vee => return Some(Value::Bool(a | b)),
        _ => return None,
    };
    let result = match p {
        Primitive::Plus => a + b,
        Primitive::Minus => a - b,
        Primitive::Times => a * b,
        Primitive::Obelus if b != 0.0 => a / b,
        Primitive::Downstile => a.min(b),
        Primitive::Upstile => a.max(b),
        _ if !numerics.tolerant() => return None,
        Primitive::Stile => math::tolerant_residue(a, b),
        _ => return Some(Value::Bool(Comparison::of(p)?.tolerantly(a, b))),
    };
    Some(Value::Float(result, Type { kind: F64, weak }))
}

#[inline]
fn integers(p: Primitive, a: i64, b: i64, weak: bool) -> Option<Value> {
    let result = match p {
        Primitive::Plus => a.wrapping_add(b),
        Primitive::Minus => a.wrapping_sub(b),
        Primitive::Times => a.wrapping_mul(b),
        Primitive::Obelus => math::quotient(a, b),
        Primitive::Stile => math::integer_residue(a, b),
        Primitive::Downstile => a.min(b),
        Primitive::Upstile => a.max(b),
        _ => return Some(Value::Bool(Comparison::of(p)?.holds(&a, &b))),
    };
    Some(Value::Int(result, Type { kind: Kind::Int, weak }))
}

pub fn convert(cx: &Context, to: Conversion, y: Value) -> Result<Value> {
    monad(cx, Monad::Convert(to), y)
}

/// A pervasive function with a mark after it, such as `÷ₓ` or `√ₐ`.
pub fn marked(cx: &Context, p: Primitive, to: Conversion, x: Option<Value>, y: Value) -> Result<Value> {
    use Primitive::{Circle, CircleStar, Obelus, Radical, Star};
    let before = match (to, p) {
        (Conversion::Real, Radical | CircleStar | Star | Circle) => Some(Monad::Approximate),
        (Conversion::Real | Conversion::To(Kind::Ratio), _) => Some(Monad::Convert(to)),
        (Conversion::To(Kind::Int), Obelus) => Some(Monad::Unfix),
        _ => None,
    };
    let prepare = |value| if let Some(f) = before { monad(cx, f, value) } else { Ok(value) };
    let (y, x) = (prepare(y)?, x.map(prepare).transpose()?);
    let result = crate::numeric::call(cx, p, x, y, &Default::default())?;
    if before == Some(Monad::Convert(to)) { Ok(result) } else { convert(cx, to, result) }
}

/// `xⱼy`.
pub fn join_complex(cx: &Context, x: Value, y: Value) -> Result<Value> {
    let unit = Value::complex(Complex::I, Type::weak(cx.numerics.default_float()), &cx.numerics);
    dyad(cx, Dyad::Add, x, dyad(cx, Dyad::Multiply, y, unit)?)
}

/// `xₑy`.
pub fn join_exponent(cx: &Context, x: Value, y: Value) -> Result<Value> {
    let ten = Value::float(10.0, Type::weak(cx.numerics.default_float()));
    dyad(cx, Dyad::Multiply, x, dyad(cx, Dyad::Power, ten, y)?)
}

/// `xᵣy`.
pub fn join_rational(cx: &Context, x: Value, y: Value) -> Result<Value> {
    let whole = |value| convert(cx, Conversion::To(Kind::Ratio), monad(cx, Monad::Floor, value)?);
    dyad(cx, Dyad::Divide, whole(x)?, whole(y)?)
}

/// `fᵇ`, where `f` gives `table[2×x+y]` for bits `x` and `y`. In a monadic call `x` is 0.
pub fn bits(cx: &Context, table: [bool; 4], x: Option<Value>, y: Value) -> Result<Value> {
    dyad(cx, Dyad::Bits(table), x.unwrap_or(Value::Bool(false)), y)
}

/// The inverse of `×↢*`, on its principal branch.
pub fn lambert_w(cx: &Context, y: Value) -> Result<Value> {
    monad(cx, Monad::LambertW, y)
}

/// An integer that takes the kind of any number beside it.
pub(crate) fn weak(value: i64) -> Value {
    Value::Int(value, Type::weak(Kind::Int))
}

#[cold]
pub(crate) fn not_a_number(value: &Value) -> burin_eval_core::Error {
    error!(Domain, "this needs numbers, not {}", value.describe())
}
