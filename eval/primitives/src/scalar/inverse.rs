//! The inverses of the pervasive functions.

use burin_array::{Complex, Context, Type, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;

use super::{Comparison, Dyad, Monad, dyad, dyad_with, monad, weak};
use crate::{Fixed, Options};

/// The inverse of a pervasive primitive. None if it has none.
pub fn invert(cx: &Context, p: Primitive, fixed: Fixed, y: Value, options: &Options) -> Result<Option<Value>> {
    match (fixed, Monad::of(p), Dyad::of(p)) {
        (Fixed::None, Some(f), _) => invert_monad(cx, f, y),
        (Fixed::Left(x), _, Some(f)) => invert_dyad(cx, f, x, true, y, options),
        (Fixed::Right(x), _, Some(f)) => invert_dyad(cx, f, x, false, y, options),
        _ => Ok(None),
    }
}

/// The monad's inverse, or None if it has none.
fn invert_monad(cx: &Context, f: Monad, y: Value) -> Result<Option<Value>> {
    let undo = match f {
        Monad::Conjugate | Monad::Negate | Monad::Not | Monad::OneBefore(Dyad::Divide) => f,
        Monad::OneAfter(Dyad::Add) => Monad::OneAfter(Dyad::Subtract),
        Monad::OneAfter(Dyad::Subtract) => Monad::OneAfter(Dyad::Add),
        Monad::Twice(Dyad::Multiply) => Monad::Sqrt,
        Monad::Sqrt => Monad::Twice(Dyad::Multiply),
        Monad::Exp => Monad::Log,
        Monad::Log => Monad::Exp,
        Monad::Twice(Dyad::Add) => return dyad(cx, Dyad::Divide, y, weak(2)).map(Some),
        Monad::PiTimes => return over_pi(cx, y).map(Some),
        Monad::Cis => {
            let unit =
                |im| Value::Complex(Complex::new(0.0, im).into(), Type::weak(cx.numerics.default_float().complex()));
            // A real argument gets an imaginary part, so that it has a logarithm under static kinds too.
            let y = if cx.numerics.static_kinds { dyad(cx, Dyad::Add, y, unit(0.0))? } else { y };
            return dyad(cx, Dyad::Divide, monad(cx, Monad::Log, y)?, unit(1.0)).map(Some);
        }
        Monad::Sign => {
            let differs = dyad(cx, Dyad::Compare(Comparison::NotEqual), y.clone(), monad(cx, f, y.clone())?)?;
            if any(&differs, &|it| it.as_whole() == Some(1)) {
                bail!(Domain, "× gives only ¯1, 0, 1 and complex numbers of magnitude 1");
            }
            return Ok(Some(y));
        }
        _ => return Ok(None),
    };
    monad(cx, undo, y).map(Some)
}

/// Solves `fixed f result = y`, or `result f fixed = y` if the fixed argument isn't the left. None if it can't.
fn invert_dyad(cx: &Context, f: Dyad, fixed: Value, is_left: bool, y: Value, with: &Options) -> Result<Option<Value>> {
    let reciprocal = |it| monad(cx, Monad::OneBefore(Dyad::Divide), monad(cx, Monad::Approximate, it)?);
    let has_other_than_bits = |it: &Value| any(it, &|it| !matches!(it.as_whole(), Some(0 | 1)));
    if matches!(f, Dyad::Multiply | Dyad::Divide) && any(&fixed, &|it| it.as_real() == Some(0.0)) {
        bail!(Domain, "multiplying or dividing with zero can't be undone");
    }
    let (undo, left, right) = match (f, is_left) {
        (Dyad::Add, _) => (Dyad::Subtract, y, fixed),
        (Dyad::Multiply, _) => (Dyad::Divide, y, fixed),
        (Dyad::Subtract | Dyad::Divide | Dyad::PiRatio, true) => (f, fixed, y),
        (Dyad::Subtract, false) => (Dyad::Add, y, fixed),
        (Dyad::Divide, false) => (Dyad::Multiply, y, fixed),
        (Dyad::PiRatio, false) => (Dyad::Multiply, y, over_pi(cx, fixed)?),
        (Dyad::Power, true) => (Dyad::Log, fixed, y),
        (Dyad::Power, false) => (Dyad::Power, y, reciprocal(fixed)?),
        (Dyad::Log, true) => (Dyad::Power, fixed, y),
        (Dyad::Log, false) => (Dyad::Power, fixed, reciprocal(y)?),
        (Dyad::Root, true) => (Dyad::Power, y, fixed),
        (Dyad::Root, false) => (Dyad::Log, y, fixed),
        (Dyad::Circular(inverse), true) => (Dyad::Circular(!inverse), fixed, y),
        (Dyad::Compare(Comparison::Equal | Comparison::NotEqual), _)
            if !has_other_than_bits(&fixed) && !has_other_than_bits(&y) =>
        {
            (f, fixed, y)
        }
        _ => return Ok(None),
    };
    dyad_with(cx, undo, left, right, with).map(Some)
}

fn over_pi(cx: &Context, y: Value) -> Result<Value> {
    dyad(cx, Dyad::Divide, monad(cx, Monad::Approximate, y)?, monad(cx, Monad::PiTimes, weak(1))?)
}

/// Whether an atom at any depth passes the test.
fn any(value: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    if value.is_atom() { test(value) } else { value.items().any(|item| any(&item, test)) }
}
