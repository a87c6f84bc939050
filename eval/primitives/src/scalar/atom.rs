//! Each pervasive function on atoms: which domain it computes in, and what it refuses.

use burin_array::arith::math;
use burin_array::{Complex, Context, Kind, Numerics, Ratio, Type, Value, round_to};
use burin_eval_core::{Result, bail, error};

use super::function::{arithmetic_type, float_type, is_tolerant, limits, width};
use super::{Comparison, Conversion, Dyad, Monad, complex, convert, exact, integer, not_a_number, real, weak};

pub fn monad(cx: &Context, f: Monad, y: &Value) -> Result<Value> {
    let (numerics, of) = (&cx.numerics, y.type_of());
    match (f, y) {
        (Monad::OneAfter(f), _) => dyad(cx, f, y, &weak(1)),
        (Monad::Not, _) => Ok(Value::Bool(!y.flag("the argument of ~")?)),
        (Monad::Conjugate, Value::Char(_)) => Ok(y.clone()),
        _ if !of.kind.is_number() => Err(not_a_number(y)),
        (Monad::OneBefore(f), _) => dyad(cx, f, &weak(1), y),
        (Monad::Twice(f), _) => dyad(cx, f, y, y),
        (Monad::Convert(to), _) => convert::atom(numerics, to, y),
        (Monad::Approximate, _) if of.kind.is_exact() => convert::atom(numerics, Conversion::Real, y),
        (Monad::Unfix, &Value::Int(y, _)) if of.kind.is_fixed() => Ok(Value::int(y)),
        (Monad::RealPart, Value::Complex(..)) => convert::atom(numerics, Conversion::Real, y),
        (Monad::Approximate | Monad::Unfix | Monad::RealPart, _) => Ok(y.clone()),
        (Monad::Imaginary, _) if !of.kind.is_complex() => Ok(Value::zero(of.kind)),
        (_, Value::Int(..) | Value::Bool(_)) => match integer::monad(f, whole(y), limits(of.kind, numerics).1) {
            Some(result) => Ok(wrapped(result, arithmetic_type(of), numerics)),
            None => Ok(approximate_monad(numerics, f, y)),
        },
        (_, Value::Ratio(ratio)) => {
            Ok(exact::monad(f, ratio)?.map_or_else(|| approximate_monad(numerics, f, y), Into::into))
        }
        _ => Ok(approximate_monad(numerics, f, y)),
    }
}

fn approximate_monad(numerics: &Numerics, f: Monad, y: &Value) -> Value {
    let of = float_type(y.type_of(), numerics);
    let (z, tolerant) = (rounded(y, of.kind), is_tolerant(of, of, y.type_of(), numerics));
    if of.kind.is_complex() || f == Monad::Cis {
        let result = complex::monad(f, tolerant)(z);
        return match f {
            Monad::Magnitude | Monad::Imaginary | Monad::Angle => {
                Value::float(result.re, Type { kind: of.kind.real(), ..of })
            }
            _ => Value::complex(result, of, numerics),
        };
    }
    let result = real::monad(f, tolerant)(z.re);
    match f {
        Monad::Floor | Monad::Ceiling | Monad::Sign if !numerics.static_kinds => {
            Value::Int(result as i64, Type { kind: Kind::Int, ..of })
        }
        _ if result.is_nan() && !z.re.is_nan() && f != Monad::Factorial => {
            beyond_reals(complex::monad(f, tolerant)(z), of, numerics)
        }
        _ => Value::float(result, of),
    }
}

/// The result for real arguments outside a function's real domain.
fn beyond_reals(result: Complex, of: Type, numerics: &Numerics) -> Value {
    if numerics.static_kinds || result.is_nan() {
        Value::float(f64::NAN, of)
    } else {
        Value::complex(result, of, numerics)
    }
}

pub fn dyad(cx: &Context, f: Dyad, x: &Value, y: &Value) -> Result<Value> {
    let numerics = &cx.numerics;
    match f {
        Dyad::Compare(test) => return compare(numerics, test, x, y).map(Value::Bool),
        Dyad::Logic(table) => {
            let [x, y] = [x, y].map(|it| it.flag("an argument of ⊼ or ⊽").map(usize::from));
            return Ok(Value::Bool(table[2 * x? + y?]));
        }
        _ if !x.kind().is_number() || !y.kind().is_number() => return characters(f, x, y),
        Dyad::Circular(inverse) => {
            let result = monad(cx, circular(x, inverse)?, y)?;
            return Ok(if x.type_of().weak { result } else { result.strong() });
        }
        Dyad::Bits(table) => return bits(numerics, table, x, y),
        _ => {}
    }
    let of = f.domain(x.type_of(), y.type_of(), numerics);
    check_fit(x, y)?;
    match of.kind {
        Kind::Bool if matches!(f, Dyad::Min | Dyad::Lcm) => Ok(Value::Bool(whole(x) & whole(y) == 1)),
        Kind::Bool => Ok(Value::Bool(whole(x) | whole(y) == 1)),
        Kind::Ratio => match exact::dyad(cx, f, &ratio(x), &ratio(y))? {
            Some(result) => Ok(result.into()),
            None => approximate_dyad(cx, f, x, y, float_type(of, numerics)),
        },
        kind if kind.is_integer() => {
            Ok(wrapped(integer::dyad(cx, f, whole(x), whole(y), limits(kind, numerics))?, of, numerics))
        }
        _ => approximate_dyad(cx, f, x, y, of),
    }
}

fn approximate_dyad(cx: &Context, f: Dyad, x: &Value, y: &Value, of: Type) -> Result<Value> {
    let numerics = &cx.numerics;
    let (a, b) = (rounded(x, of.kind), rounded(y, of.kind));
    let tolerant = is_tolerant(of, x.type_of(), y.type_of(), numerics);
    let is_whole = |z: Complex| z.im == 0.0 && z.re == z.re.floor();
    match f {
        Dyad::Min | Dyad::Max if of.kind.is_complex() => return Err(unordered()),
        Dyad::Min | Dyad::Max if !numerics.static_kinds => {
            let beyond = if f == Dyad::Min { f64::INFINITY } else { f64::NEG_INFINITY };
            for (kept, other) in [(x, b), (y, a)] {
                if kept.kind().is_exact() && other.re == beyond {
                    return monad(cx, Monad::Conjugate, kept);
                }
            }
        }
        Dyad::Gcd | Dyad::Lcm if a.is_nan() || b.is_nan() => {
            return Ok(Value::float(f64::NAN, Type { kind: of.kind.real(), ..of }));
        }
        Dyad::Gcd | Dyad::Lcm if a.is_infinite() || b.is_infinite() => bail!(Domain, "∨ and ∧ need finite numbers"),
        Dyad::Root if a == Complex::ZERO || a.is_infinite() => {
            return Err(x.unsuitable("the degree of a root", "finite and other than 0"));
        }
        Dyad::Binomial if is_whole(b) && b.re < 0.0 && !is_whole(a) && !a.is_nan() => {
            return Err(x.unsuitable("the number chosen from a negative integer", "whole"));
        }
        _ => {}
    }
    if of.kind.is_complex() {
        return Ok(Value::complex(complex::dyad(f, tolerant)(a, b), of, numerics));
    }
    let result = real::dyad(f, tolerant)(a.re, b.re);
    if result.is_nan() && matches!(f, Dyad::Power | Dyad::Log | Dyad::Root) {
        return Ok(beyond_reals(complex::dyad(f, tolerant)(a, b), of, numerics));
    }
    Ok(Value::float(result, of))
}

/// The function that `code○` chooses.
pub fn circular(code: &Value, inverse: bool) -> Result<Monad> {
    match code.as_whole() {
        Some(code @ 0..=8) => Ok(Monad::Circular(code as u8, inverse)),
        Some(-8..0) => Err(code
            .unsuitable("the left argument of ○", "from 0 to 8")
            .with_hint("write k○⁻¹y for the inverse of k○y")),
        _ => Err(code.unsuitable("the left argument of ○", "a whole number from 0 to 8")),
    }
}

/// A weak integer must fit a fixed one beside it.
pub fn check_fit(x: &Value, y: &Value) -> Result<()> {
    for (one, other) in [(x, y), (y, x)] {
        if let Value::Int(value, Type { weak: true, .. }) = *one
            && !other.kind().holds(value)
        {
            let message = error!(Domain, "{} doesn't fit the fixed width of the integer beside it", one.describe());
            return Err(message.with_hint("convert the fixed integer with ₓ first"));
        }
    }
    Ok(())
}

fn compare(numerics: &Numerics, test: Comparison, x: &Value, y: &Value) -> Result<bool> {
    let is_equality = matches!(test, Comparison::Equal | Comparison::NotEqual);
    let from_equality = |equal: bool| Ok(equal == (test == Comparison::Equal));
    let of = x.type_of().promote(y.type_of());
    match (x, y) {
        (Value::Char(x), Value::Char(y)) => Ok(test.holds(x, y)),
        (Value::Function(x), Value::Function(y)) if is_equality => from_equality(x == y),
        (Value::Function(_), _) | (_, Value::Function(_)) if !is_equality => bail!(Domain, "functions have no order"),
        // Characters order after every number.
        _ if !x.kind().is_number() || !y.kind().is_number() => Ok(test.holds(&x.kind(), &y.kind())),
        _ if of.kind.is_complex() && !is_equality => Err(unordered()),
        _ if of.kind == Kind::Ratio => Ok(test.holds(&*ratio(x), &*ratio(y))),
        _ if of.kind.is_exact() => Ok(test.holds(&whole(x), &whole(y))),
        _ => {
            let (a, b) = (rounded(x, of.kind), rounded(y, of.kind));
            match (of.kind.is_complex(), is_tolerant(of, x.type_of(), y.type_of(), numerics)) {
                (true, tolerant) => from_equality(a == b || tolerant && complex::is_near(a, b)),
                (false, true) => Ok(test.tolerantly(a.re, b.re)),
                (false, false) => Ok(test.holds(&a.re, &b.re)),
            }
        }
    }
}

fn unordered() -> burin_eval_core::Error {
    error!(Domain, "complex numbers have no order")
}

/// A call with an argument that isn't a number.
fn characters(f: Dyad, x: &Value, y: &Value) -> Result<Value> {
    let shifted = |character: char, offset: &Value, sign: i64| {
        let steps = offset.whole("the offset of a character")?.saturating_mul(sign);
        math::character(steps.saturating_add(u32::from(character).into())).map(Value::Char).ok_or_else(|| {
            error!(Domain, "no character lies {} places from {character:?}", Value::int(steps).describe())
        })
    };
    match (f, x, y) {
        (Dyad::Subtract, &Value::Char(x), &Value::Char(y)) => Ok(Value::int(x as i64 - y as i64)),
        (Dyad::Add, &Value::Char(character), offset) | (Dyad::Add, offset, &Value::Char(character))
            if offset.kind().is_number() =>
        {
            shifted(character, offset, 1)
        }
        (Dyad::Subtract, &Value::Char(character), offset) => shifted(character, offset, -1),
        (Dyad::Min | Dyad::Max, _, _) => {
            let is_less = compare(&Numerics::default(), Comparison::Less, x, y)?;
            Ok(if is_less == (f == Dyad::Min) { x } else { y }.clone())
        }
        _ => Err(not_a_number(if x.kind().is_number() { y } else { x })),
    }
}

fn bits(numerics: &Numerics, table: [bool; 4], x: &Value, y: &Value) -> Result<Value> {
    let role = "an argument of ᵇ";
    let integer_type = |it: &Value| if it.kind().is_exact() { it.type_of() } else { Type::strong(Kind::Int) };
    let of = integer_type(x).promote(integer_type(y));
    check_fit(x, y)?;
    match (x, y) {
        (&Value::Bool(x), &Value::Bool(y)) => Ok(Value::Bool(table[2 * usize::from(x) + usize::from(y)])),
        (Value::Int(..) | Value::Bool(_), Value::Int(..) | Value::Bool(_)) => {
            Ok(wrapped(integer::bits(table, &whole(x), &whole(y)), of, numerics))
        }
        _ => {
            let result = integer::bits(table, &exact::whole(x, role)?, &exact::whole(y, role)?);
            Ok(if of.kind == Kind::Ratio {
                Ratio::from(result).into()
            } else {
                wrapped(exact::wrap(&result), of, numerics)
            })
        }
    }
}

#[inline]
fn wrapped(value: i64, of: Type, numerics: &Numerics) -> Value {
    Value::Int(width(of.kind, numerics).wrap(value), of)
}

/// The value of an integer or a Boolean.
#[inline]
fn whole(value: &Value) -> i64 {
    value.as_whole().unwrap_or_default()
}

/// The value of an exact number.
fn ratio(value: &Value) -> std::rc::Rc<Ratio> {
    if let Value::Ratio(ratio) = value { ratio.clone() } else { Ratio::from(whole(value)).into() }
}

/// The value of a number, at the width of an approximate kind.
#[inline]
pub fn rounded(value: &Value, kind: Kind) -> Complex {
    let z = value.as_complex().unwrap_or_default();
    Complex::new(round_to(kind, z.re), round_to(kind, z.im))
}
