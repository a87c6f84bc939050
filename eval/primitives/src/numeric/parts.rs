//! Monadic `∨` and `∧`: the two parts of each number, along a new last axis.

use burin_array::{Context, Layout, Value};
use burin_eval_core::{Result, bail};

use super::{column, number_type, stack};
use crate::scalar::{Dyad, Monad, dyad, join_complex, monad};

pub fn split(cx: &Context, y: &Value, [first, second]: [Monad; 2]) -> Result<Value> {
    number_type(y)?;
    stack(cx, &[monad(cx, first, y.clone())?, monad(cx, second, y.clone())?], y.layout().then(&Layout::vector(2)))
}

pub fn from_rectangular(cx: &Context, y: &Value) -> Result<Value> {
    let (real, imaginary) = pair(cx, y)?;
    join_complex(cx, real, imaginary)
}

pub fn from_polar(cx: &Context, y: &Value) -> Result<Value> {
    let (magnitude, angle) = pair(cx, y)?;
    dyad(cx, Dyad::Multiply, magnitude, monad(cx, Monad::Cis, angle)?)
}

fn pair(cx: &Context, y: &Value) -> Result<(Value, Value)> {
    if y.shape().last() != Some(&2) {
        bail!(Length, "the last axis must hold the two parts of each number, but the shape is {}", y.layout());
    }
    number_type(y)?;
    Ok((column(cx, y, 0)?, column(cx, y, 1)?))
}
