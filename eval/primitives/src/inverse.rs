//! The inverses of primitives. Where an inverse has to guess, it calls the primitive again to check.

use burin_array::{Array, Context, Direction, Positions, Value};
use burin_eval_core::{Error, Result, bail, error};
use burin_glyphs::bpl::Primitive::{self, *};

use crate::axes::Along;
use crate::structure::{catenate, keys, nest, order, replicate, rotate, search, shape, transpose, windows};
use crate::table::numeric_glyphs;
use crate::{Fixed, Options, call, format, index, numeric};

/// The argument for which the primitive gives `y`.
pub fn invert(cx: &Context, p: Primitive, fixed: Fixed, y: Value, options: &Options) -> Result<Value> {
    let axes = options.axes.as_ref();
    let checked = |guess: Result<Value>| check(cx, p, &fixed, guess, &y, options);
    let end = options.axis_or(if matches!(p, Comma | CircleStile) { Along::Last } else { Along::First });
    match (p, &fixed) {
        (Thorn, _) => format::invert(cx, fixed, y),
        (numeric_glyphs!(), _) | (Tilde, Fixed::None) | (Equals | NotEquals, Fixed::Left(_) | Fixed::Right(_)) => {
            numeric::invert(cx, p, fixed, y, options)
        }
        (Hash, Fixed::Left(x)) => replicate::expand(cx, x, y, options),
        (DownArrow | LeftShoe, Fixed::None) if p == DownArrow || axes.is_some() => nest::mix(cx, y, options),
        _ if options.fill.is_some() => bail!(Domain, "the inverse of {} never fills, so it takes no fill", p.glyph()),

        (LeftTack | RightTack | Squad | CircleStile | CircleBar | CircleBackslash, Fixed::None) => {
            call(cx, p, None, y, options)
        }
        (Comma, Fixed::None) => checked(Ok(y.clone())),
        (CommaBar, Fixed::None) => checked(match y.shape() {
            [_, 1] => shape::reshape(cx, &Value::count(y.size()), y.clone(), options),
            _ => Ok(y.clone()),
        }),
        (UpArrow, Fixed::None) => nest::enclose(cx, y, None),
        (LeftShoe, Fixed::None) => index::first(&y, options),
        (LeftShoeUnderbar, Fixed::None) => Ok(if y.rank() == 0 { y.item(0) } else { y }),
        (RightShoe, Fixed::None) if axes.is_some() => nest::enclose(cx, y, axes),
        (RightShoe, Fixed::None) => nest::split(cx, y, None),
        (Iota, Fixed::None) if axes.is_none() => shape::shape(y.layout()),
        (IotaUnderbar, Fixed::None) => replicate::counts_of(&y),
        (Hash, Fixed::None) => replicate::decode_runs(cx, &y),
        (DeltaStile, Fixed::None) => checked(order::ungrade(&y, Direction::Up)),
        (DelStile, Fixed::None) => checked(order::ungrade(&y, Direction::Down)),
        (UpDownArrow, Fixed::None | Fixed::Left(_)) => checked(windows::overlay(cx, &y)),

        (RightTack, Fixed::Left(_)) | (LeftTack, Fixed::Right(_)) => Ok(y),
        (LeftTack, Fixed::Left(_)) | (RightTack, Fixed::Right(_)) => checked(Ok(y.clone())),
        (CircleStile | CircleBar, Fixed::Left(x)) => rotate::rotate(cx, x, y, end, true),
        (CircleBackslash, Fixed::Left(x)) => transpose::collect_axes(cx, x, &y),
        (Rho, Fixed::Left(_)) => checked(shape::ravel(y.clone(), None)),
        (Colon, Fixed::Left(_)) => checked(keys::unkey(y.clone(), axes)),
        (Iota, Fixed::Left(x)) => checked(queries(cx, x, &y)),
        (LeftShoe | LeftShoeUnderbar, Fixed::Left(_)) => checked(catenate::join_parts(cx, &y, end)),
        (Comma | CommaBar, Fixed::Left(x)) => checked(remainder(cx, &y, x, end, true)),
        (Comma | CommaBar, Fixed::Right(x)) => checked(remainder(cx, &y, x, end, false)),

        (_, Fixed::None) => bail!(Domain, "monadic {} has no inverse", p.glyph()),
        (_, Fixed::Left(_)) => bail!(Domain, "{} has no inverse for a fixed left argument", p.glyph()),
        (_, Fixed::Right(_)) => bail!(Domain, "{} has no inverse for a fixed right argument", p.glyph()),
    }
}

/// The guess, if the primitive turns it into `y`.
fn check(cx: &Context, p: Primitive, fixed: &Fixed, guess: Result<Value>, y: &Value, with: &Options) -> Result<Value> {
    let confirmed = guess.and_then(|guess| {
        let result = match fixed.clone() {
            Fixed::None => call(cx, p, None, guess.clone(), with),
            Fixed::Left(x) => call(cx, p, Some(x), guess.clone(), with),
            Fixed::Right(right) => call(cx, p, Some(guess.clone()), right, with),
        };
        Ok(search::matching(cx, &result?, y)?.then_some(guess))
    });
    match confirmed {
        Ok(Some(guess)) => Ok(guess),
        Err(error) if !error.kind.is_catchable() => Err(error),
        _ => Err(no_argument(p, y)),
    }
}

fn no_argument(p: Primitive, y: &Value) -> Error {
    error!(Domain, "no argument makes {} give this result, which is {}", p.glyph(), y.describe())
}

/// The cells of `x` at some positions, as the queries that would find them.
fn queries(cx: &Context, x: &Value, positions: &Value) -> Result<Value> {
    let cells = index::cross(cx, &Array::list(vec![positions.clone()])?.into(), x, &Options::default())?;
    let one_item = x.rank() == 1 && (positions.is_atom() || positions.is_text());
    if one_item && !cells.is_atom() { nest::enclose(cx, cells, None) } else { Ok(cells) }
}

/// What is left of a catenation without one of its parts.
fn remainder(cx: &Context, whole: &Value, part: &Value, along: Along, leads: bool) -> Result<Value> {
    let whole = crate::structure::with_an_axis(whole.clone())?;
    let axis = along.of(whole.layout())?;
    let len = whole.shape()[axis];
    let taken = if part.rank() == whole.rank() { part.shape()[axis] } else { 1 }.min(len);
    Ok(whole.along(cx, axis, Positions::range(if leads { taken } else { 0 }, len - taken), None)?.into())
}
