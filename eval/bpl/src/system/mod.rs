//! The system functions. Each family has a file, and those that need no session call `burin_system`.

mod files;
mod floats;
pub mod host;
pub mod inspect;
mod literal;
pub mod mime;
mod names;
mod objects;
mod outside;
mod pictures;
mod positions;
pub mod prefs;
mod random;
mod text;
mod time;

use burin_array::Value;
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::System;
use burin_primitives::Fixed;
use burin_primitives::random::Rng;
use burin_system::{csv, date, decompose, deflate, fetch, hash, json, markup, nested, path, uuid};

use crate::{Interpreter, Returned};

/// What system functions keep from one call to the next.
#[derive(Default)]
pub struct State {
    pub prefs: prefs::Prefs,
    /// The stream of each generator that `•rand` has made.
    pub streams: Vec<Rng>,
    /// Whether `•prefs` has seeded the session's stream, since a notebook last cleared this.
    pub was_seeded: bool,
    /// Whether a call has used files, the network, the clock or the environment, likewise.
    pub used_outside: bool,
}

pub fn call(interpreter: &mut Interpreter, function: System, x: Option<Value>, y: Value) -> Result<Returned> {
    if let Some(answer) = interpreter.typed.journal.replay(function, x.is_some()) {
        return answer;
    }
    check_valence(function, x.is_some())?;
    outside::admit(interpreter, function, x.as_ref(), Some(&y))?;
    let (cx, x) = (&interpreter.cx, x.as_ref());
    // A function that only has a dyad has just been checked to have this.
    let left = x.unwrap_or(&y);
    let value = match function {
        System::C => text::case(cx, x, &y)?,
        System::Canvas => pictures::canvas(cx, &y)?,
        System::Copy => return files::change(interpreter, |files, _| files.copy(left, &y)),
        System::Csv => files::csv(interpreter, x, &y)?,
        System::Date => date::read(cx, x, &y)?,
        System::Decompose => decompose::factor(cx, left, &y)?,
        System::Deflate => deflate::expand(cx, x, &y)?,
        System::Delay => return time::delay(cx, &y),
        System::Detach => y,
        System::Distribution => random::distribution(cx, x, &y)?,
        System::Edge => positions::edge(cx, x, &y)?,
        System::Element => pictures::element(cx, &y)?,
        System::Ex => names::erase(interpreter, &y)?,
        System::Explain => inspect::explain(interpreter, &y)?,
        System::Fetch => fetch::fetch(cx, x, &y)?,
        System::Float => floats::float(cx, x, y)?,
        System::Hash => hash::digest(cx, x, &y)?,
        System::Host => host::fact(interpreter, &y)?,
        System::Image => pictures::image(interpreter, x, &y)?,
        System::Index => positions::index(cx, x, &y)?,
        System::Json => json::read(cx, x, &y)?,
        System::Literal => literal::read(interpreter, &y)?,
        System::Load => host::load(interpreter, &y)?,
        System::Memory => inspect::memory(&y)?,
        System::Metadata => files::with(interpreter, |files, _| files.metadata(&y))?,
        System::Mime => mime::call(interpreter, x, y)?,
        System::Mkdir => return files::change(interpreter, |files, _| files.make_directory(x, &y)),
        System::Nc => names::class(interpreter, &y)?,
        System::Nget => files::with(interpreter, |files, host| files.get(x, &y, host))?,
        System::Nl => names::list(interpreter, x, &y)?,
        System::Normalize => text::normalize(cx, x, &y)?,
        System::Nput => return files::change(interpreter, |files, host| files.put(left, &y, host)),
        System::Path => path::split(x, &y)?,
        System::Plot => pictures::plot(x, y)?,
        System::Prefs => return prefs::call(interpreter, &y),
        System::R => objects::pattern(cx, x, &y)?,
        System::Rand => random::generator(interpreter, &y)?,
        System::Readdir => files::with(interpreter, |files, _| files.list(x, &y))?,
        System::Remove => return files::change(interpreter, |files, _| files.remove(x, &y)),
        System::Rename => return files::change(interpreter, |files, _| files.rename(left, &y)),
        System::Replace => objects::replace(cx, left, &y)?,
        System::Signal => return Err(host::signal(x, &y)?),
        System::Special => objects::special(cx, &y)?,
        System::Src => names::source(interpreter, &y)?,
        System::Storage => inspect::storage(&y)?,
        System::Svg => pictures::svg(x, y)?,
        System::Time => time::time(interpreter, x, y)?,
        System::Ucs => text::code_points(cx, x, &y)?,
        System::Uuid => uuid::make(cx, x, &y)?,
        System::Vfi => floats::read_numbers(cx, x, &y)?,
        System::Xml => pictures::xml(cx, &y)?,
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
    outside::admit(interpreter, function, x, None)?;
    let cx = &interpreter.cx;
    match function {
        System::Csv => csv::write(cx, x, &y),
        System::Date => date::write(cx, x, &y),
        System::Decompose => decompose::compose(cx, x.unwrap_or(&y), &y),
        System::Deflate => deflate::compress(cx, x, &y),
        System::Image => burin_system::image::write(cx, x, &y),
        System::Json => json::write(cx, x, &y),
        System::Literal => literal::write(cx, &y),
        System::Path if x.is_some() => bail!(Syntax, "•path⁻¹ takes no left argument"),
        System::Path => path::join(&y),
        System::Ucs => text::code_points(cx, x, &y),
        System::Xml => markup::write(cx, &y),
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
