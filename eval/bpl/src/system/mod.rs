//! The system functions.

use burin_array::Value;
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::System;
use burin_primitives::Fixed;

use crate::{Interpreter, Returned};

#[derive(Default)]
pub struct State {}

pub fn call(_: &mut Interpreter, function: System, _: Option<Value>, _: Value) -> Result<Returned> {
    bail!(Unsupported, "{} isn't implemented", function.record().spelling)
}

pub fn invert(_: &mut Interpreter, function: System, _: Fixed, _: Value) -> Result<Value> {
    bail!(Domain, "{} has no inverse", function.record().spelling)
}
