//! Compiling a dfn with the dfns that it calls: one procedure for each, at each combination of shapes.
//!
//! What a recursive procedure returns isn't known until it has been translated. So translating starts by treating each
//! such call as a dead end, and is repeated until it learns nothing new.

use std::rc::Rc;

use burin_array::{Context, Numerics, Value};
use burin_jit::tree::{Procedure, Program};
use rustc_hash::FxHashMap;

use super::Arguments;
use super::calls::Site;
use super::outer::{Gathered, Holds, Outer, Source};
use super::shape::Shape;
use super::statements::Translation;
use crate::dfn::{Body, Closure};
use crate::names::Names;

const MAX_PROCEDURES: usize = 24;
const MAX_PASSES: usize = 12;

pub struct Unit {
    pub numerics: Numerics,
    pub x: Shape,
    pub y: Shape,
    pub outer: Outer,
    /// None if it ends only by failing, as a loop does whose last pass needs the interpreter.
    pub returns: Option<Returns>,
    pub sites: Vec<Site>,
    /// None if the interpreter would do all the work anyway.
    pub program: Option<Program>,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Returns {
    pub shape: Shape,
    pub shy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The variable that holds the dfn.
    pub dfn: usize,
    pub x: Shape,
    pub y: Shape,
}

/// Why there is no code for something.
pub type Decline = String;

pub struct Compiler<'a> {
    pub names: &'a mut Names,
    pub cx: &'a Context,
    entry: &'a Closure,
    arguments: &'a Arguments,
    pub outer: Outer,
    gathered: Gathered,
    pub returns: FxHashMap<Signature, Returns>,
    pub pass: Pass,
}

#[derive(Default)]
pub struct Pass {
    signatures: Vec<Signature>,
    procedures: Vec<Option<Procedure>>,
    pub sites: Vec<Site>,
    /// Whether something was learnt that code already translated may depend on.
    pub is_stale: bool,
    pub reason: Option<Decline>,
    /// Whether the first procedure starts over by a tail call.
    pub loops: bool,
    /// Whether a statement that the interpreter has had to run has no code.
    pub misses_used_line: bool,
}

impl Unit {
    pub fn compile(names: &mut Names, cx: &Context, entry: &Closure, arguments: &Arguments) -> Self {
        let (outer, gathered, returns, pass) = Default::default();
        let mut compiler = Compiler { names, cx, entry, arguments, outer, gathered, returns, pass };
        let dfn = compiler.variable(Source::Entry);
        let (x, y) = (
            compiler.argument(Source::Left, arguments.0.as_ref()),
            compiler.argument(Source::Right, Some(&arguments.1)),
        );
        let signature = Signature { dfn, x, y };
        for _ in 0..MAX_PASSES {
            compiler.pass = Pass::default();
            if let Err(reason) = compiler.procedure(signature) {
                compiler.pass.reason = Some(reason);
            }
            if !compiler.pass.is_stale {
                break;
            }
        }
        let (returns, Compiler { outer, pass, .. }) = (compiler.returns.get(&signature).copied(), compiler);
        let is_useful = !pass.is_stale && (pass.loops || returns.is_some() && !pass.misses_used_line);
        let procedures: Option<Vec<_>> = pass.procedures.into_iter().collect();
        let program = procedures.filter(|_| is_useful).and_then(|all| Program::compile(&all));
        Self { numerics: cx.numerics, x, y, outer, returns, sites: pass.sites, program, reason: pass.reason }
    }

    pub fn admits(&self, (x, y): &Arguments) -> bool {
        let admits = |shape, value| Shape::of(value) == if let Shape::Array(_) = shape { Shape::Other } else { shape };
        admits(self.x, x.as_ref()) && admits(self.y, Some(y))
    }
}

impl Compiler<'_> {
    pub fn variable(&mut self, source: Source) -> usize {
        self.outer.variable(source, &mut self.gathered, self.names, self.entry, self.arguments)
    }

    fn argument(&mut self, source: Source, value: Option<&Value>) -> Shape {
        let shape = Shape::of(value);
        if shape != Shape::Other {
            return shape;
        }
        let variable = self.variable(source);
        if matches!(self.outer.variables[variable].holds, Holds::Array { .. }) { Shape::Array(variable) } else { shape }
    }

    pub fn body(&self, dfn: usize) -> Option<Rc<Body>> {
        if let Holds::Dfn(body) = &self.outer.variables[dfn].holds { body.upgrade() } else { None }
    }

    /// The position of a procedure, which is translated now unless this pass has reached it already.
    pub fn procedure(&mut self, signature: Signature) -> Result<usize, Decline> {
        if let Some(known) = self.pass.signatures.iter().position(|&it| it == signature) {
            return Ok(known);
        }
        if signature.x == Shape::Other || signature.y == Shape::Other {
            return Err("an argument is nested, a scalar, a function or a number that no register holds".into());
        }
        let at = self.pass.signatures.len();
        let body = self.body(signature.dfn).filter(|_| at < MAX_PROCEDURES).ok_or("it calls too many dfns")?;
        self.pass.signatures.push(signature);
        self.pass.procedures.push(None);
        self.pass.procedures[at] = Some(Translation::translate(self, &body, signature, at == 0));
        Ok(at)
    }
}
