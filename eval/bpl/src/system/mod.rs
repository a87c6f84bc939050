//! The system functions. Each family has a file, and those that need no session call `burin_system`.

mod floats;
pub mod host;
pub mod inspect;
mod literal;
pub mod mime;
mod names;
mod nested;
mod positions;
pub mod prefs;
mod text;
mod time;

use burin_array::Value;
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::System;
use burin_primitives::Fixed;

use crate::{Interpreter, Returned};

/// What system functions keep from one call to the next.
#[derive(Default)]
pub struct State {
    pub prefs: prefs::Prefs,
}

pub fn call(interpreter: &mut Interpreter, function: System, x: Option<Value>, y: Value) -> Result<Returned> {
    check_valence(function, x.is_some())?;
    let (cx, x) = (&interpreter.cx, x.as_ref());
    let value = match function {
        System::C => text::case(cx, x, &y)?,
        System::Delay => return time::delay(cx, &y),
        System::Detach => y,
        System::Edge => positions::edge(cx, x, &y)?,
        System::Ex => names::erase(interpreter, &y)?,
        System::Explain => inspect::explain(interpreter, &y)?,
        System::Float => floats::float(cx, x, y)?,
        System::Host => host::fact(interpreter, &y)?,
        System::Index => positions::index(cx, x, &y)?,
        System::Literal => literal::read(interpreter, &y)?,
        System::Load => host::load(interpreter, &y)?,
        System::Memory => inspect::memory(&y)?,
        System::Mime => mime::call(interpreter, x, y)?,
        System::Nc => names::class(interpreter, &y)?,
        System::Nl => names::list(interpreter, x, &y)?,
        System::Normalize => text::normalize(cx, x, &y)?,
        System::Prefs => return prefs::call(interpreter, &y),
        System::Signal => return Err(host::signal(x, &y)?),
        System::Src => names::source(interpreter, &y)?,
        System::Storage => inspect::storage(&y)?,
        System::Time => time::time(interpreter, x, y)?,
        System::Ucs => text::code_points(cx, x, &y)?,
        System::Vfi => floats::read_numbers(cx, x, &y)?,
    };
    Ok(value.into())
}

pub fn invert(interpreter: &mut Interpreter, function: System, fixed: Fixed, y: Value) -> Result<Value> {
    let spelling = function.record().spelling;
    let x = match &fixed {
        Fixed::None => None,
        Fixed::Left(x) => Some(x),
        Fixed::Right(_) => bail!(Domain, "{spelling} has no inverse that finds its left argument"),
    };
    check_valence(function, x.is_some())?;
    let cx = &interpreter.cx;
    match function {
        System::Literal => literal::write(cx, &y),
        System::Ucs => text::code_points(cx, x, &y),
        _ => bail!(Domain, "{spelling} has no inverse"),
    }
}

fn check_valence(function: System, dyadic: bool) -> Result<()> {
    match function.record() {
        record if dyadic && record.dyad.is_none() => bail!(Syntax, "{} takes no left argument", record.spelling),
        record if !dyadic && record.monad.is_none() => bail!(Syntax, "{} needs a left argument", record.spelling),
        _ => Ok(()),
    }
}
