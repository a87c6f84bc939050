//! Compiling a function with the dfns that it calls: one procedure for each, at each combination of shapes.
//!
//! Some things, such as what a recursive procedure returns or which names are written, are needed before they are
//! known. So translating is repeated until a pass learns nothing that it had already relied on.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use burin_analysis_bpl::hir::{self, Variable};
use burin_array::{Numerics, Value};
use burin_jit::{Effort, Procedure, Program};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Verdict;
use super::outer::{Gathered, Outer, Source};
use super::shape::{Maker, Shape};
use super::site::{Cause, Site};
use super::statements::Translation;
use super::symbolic::Symbolic;
use crate::Interpreter;
use crate::dfn::{Body, is_dfn};
use crate::plan::Code;

const MAX_PROCEDURES: usize = 48;
const MAX_PASSES: usize = 24;

/// Beyond this many procedures for one dfn, the next takes arguments of any shape.
const MAX_VERSIONS: usize = 4;

/// After this many wrong guesses, nothing is guessed about the items of nested arrays.
const MAX_GUESSES: usize = 4;

pub struct Unit {
    pub numerics: Numerics,
    pub x: Shape,
    pub y: Shape,
    pub result: Shape,
    pub outer: Outer,
    pub sites: Vec<Site>,
    pub causes: Vec<Cause>,
    /// Whether it may change a local array in place, and so have to copy an argument.
    pub changes_arrays: bool,
    pub has_native: bool,
    /// The text of each dfn in it.
    pub texts: Vec<Arc<hir::Dfn>>,
    /// None if the interpreter would do all the work anyway.
    pub program: Option<Program>,
    pub verdicts: Vec<Verdict>,
}

/// Names something in the code, in the same way each time that it is compiled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

/// The shapes that were found where others had been guessed. An assumption that proved wrong has one too.
#[derive(Clone, Default)]
pub struct Lessons(FxHashMap<Key, Shape>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    /// A list of the function and its two arguments.
    pub call: Shape,
    /// Whether it is the loop that a run starts with, which counts its passes.
    pub is_outermost: bool,
}

#[derive(Clone)]
pub struct Returns {
    pub shape: Shape,
    pub shy: Option<bool>,
    /// One of its results, for examples.
    pub like: Symbolic,
}

pub struct Dfn {
    pub text: Arc<hir::Dfn>,
    pub code: Rc<Code>,
    /// The variable that holds it, or the dfn that it is written inside.
    pub root: usize,
    /// The number of compiled dfns that it is written inside.
    pub level: usize,
    /// Its body, if it is part of the function that is being compiled.
    pub entry: Option<Rc<Body>>,
}

/// A dfn, with the level and the name of each local that it captures.
pub type Closure = (usize, Vec<(usize, Variable)>);

/// Why there is no code for something.
pub type Decline = String;

pub struct Compiler<'a> {
    pub interpreter: &'a mut Interpreter,
    entry: &'a Value,
    pub outer: Outer,
    pub gathered: Gathered,
    pub lessons: Lessons,
    pub dfns: Vec<Dfn>,
    pub closures: Vec<Closure>,
    /// The places of locals.
    pub places: FxHashMap<Key, usize>,
    /// For each step of a statement, whether it is the last use of a local.
    pub last_uses: FxHashMap<Key, Vec<bool>>,
    pub returns: FxHashMap<Signature, Returns>,
    /// Signatures that stand for all that they cover, so that one procedure does for several.
    general: Vec<Signature>,
    /// Whether the dfn that a run starts with calls itself as its last act.
    pub loops: bool,
    /// Whether any code writes inside an item, which it would have to copy if a slot still held that.
    pub writes_inside: bool,
    pub pass: Pass,
}

#[derive(Default)]
pub struct Pass {
    /// After the entry, each procedure with its signature. It is absent while it is being translated.
    pub procedures: Vec<(Signature, Option<Procedure>)>,
    /// The procedures that were called while they were being translated.
    pub recursive: Vec<usize>,
    pub sites: Vec<Site>,
    pub causes: Vec<Cause>,
    /// Whether something was learnt that code already translated may depend on.
    pub is_stale: bool,
    /// The first reason for leaving part of each dfn to the interpreter.
    pub reasons: Vec<(usize, Decline)>,
    /// Whether a statement that the interpreter has had to run has no code.
    pub misses_used_line: bool,
    pub changes_arrays: bool,
}

impl Unit {
    /// None if an argument is one that compiled code can't take.
    pub fn compile(
        interpreter: &mut Interpreter,
        entry: &Value,
        x: Option<&Value>,
        y: &Value,
        others: &[Rc<Self>],
        lessons: Lessons,
    ) -> Option<Self> {
        let mut shapes = [Shape::of_argument(x)?, Shape::of_argument(Some(y))?];
        for other in others {
            if let Some((x, y)) = shapes[0].blend(&other.x).zip(shapes[1].blend(&other.y)) {
                shapes = [x, y];
            }
        }
        let (numerics, (outer, gathered, dfns, closures, places, last_uses, returns, general, pass)) =
            (interpreter.cx.numerics, Default::default());
        let mut compiler = Compiler {
            interpreter,
            entry,
            outer,
            gathered,
            lessons,
            dfns,
            closures,
            places,
            last_uses,
            returns,
            general,
            loops: false,
            writes_inside: false,
            pass,
        };
        let mut passes = 0;
        let (first, result) = loop {
            compiler.pass = Pass::default();
            let translated = Translation::entry(&mut compiler, &shapes, [x, Some(y)]);
            passes += 1;
            if !compiler.pass.is_stale || passes == MAX_PASSES {
                break translated;
            }
            compiler.widen_arguments(&mut shapes);
        };
        let Compiler { outer, mut pass, dfns, loops, .. } = compiler;
        let is_useful = !pass.is_stale && (loops || result.is_ok() && !pass.misses_used_line);
        let all: Option<Vec<_>> = [Some(first)].into_iter().chain(pass.procedures.drain(..).map(|it| it.1)).collect();
        let program = all.filter(|_| is_useful).and_then(|all| Program::compile(&all, Effort::Quick));
        let first_reason = pass.reasons.first().map(|it| it.1.clone()).or(result.clone().err());
        let verdict = |(at, dfn): (usize, &Dfn)| {
            let own = pass.reasons.iter().find(|it| it.0 == at).map(|it| it.1.clone());
            let reason = if program.is_some() { own } else { own.or(first_reason.clone()) };
            let is_told = program.is_some() || dfn.entry.is_some();
            is_told.then(|| Verdict { source: dfn.text.source.to_string(), is_compiled: program.is_some(), reason })
        };
        let (verdicts, [x, y]) = (dfns.iter().enumerate().filter_map(verdict).collect(), shapes);
        let (result, Pass { sites, causes, changes_arrays, .. }) = (result.unwrap_or(Shape::Absent), pass);
        let (has_native, texts) = (outer.has_native(), dfns.into_iter().map(|it| it.text).collect());
        Some(Self {
            numerics,
            x,
            y,
            result,
            outer,
            sites,
            causes,
            changes_arrays,
            has_native,
            texts,
            program,
            verdicts,
        })
    }

    #[inline]
    pub fn admits(&self, x: Option<&Value>, y: &Value) -> bool {
        [(&self.x, x), (&self.y, Some(y))].iter().all(|(shape, it)| shape.encode(*it, &mut drop, &mut |_| {}).is_some())
    }
}

impl Compiler<'_> {
    pub fn variable(&mut self, source: Source) -> usize {
        self.outer.variable(source, &mut self.gathered, &self.interpreter.names, self.entry)
    }

    /// The number of a dfn, which is added if it is new.
    pub fn dfn(&mut self, dfn: Dfn) -> usize {
        self.dfns.iter().position(|it| Arc::ptr_eq(&it.text, &dfn.text) && it.root == dfn.root).unwrap_or_else(|| {
            self.dfns.push(dfn);
            self.dfns.len() - 1
        })
    }

    /// The signature to make a call with. It covers any that differ from it only slightly.
    pub fn signature(&mut self, mut wanted: Signature) -> Signature {
        let is_kin = |it: &&Signature| it.is_outermost == wanted.is_outermost && it.is_like(&wanted);
        let kin: Vec<_> = self.pass.procedures.iter().map(|it| &it.0).filter(is_kin).cloned().collect();
        if let Some(general) = self.general.iter().rev().filter(is_kin).find(|it| it.join(&wanted) == **it) {
            return general.clone();
        }
        let near = kin.iter().find(|it| **it == wanted).or(kin.iter().find(|it| it.call.blend(&wanted.call).is_some()));
        if let Some(near) = near.or(kin.last().filter(|_| kin.len() >= MAX_VERSIONS)) {
            wanted = near.join(&wanted);
            if wanted != *near {
                self.general.push(wanted.clone());
                self.pass.is_stale = true;
            }
        }
        wanted
    }

    /// Makes a dfn's entry take all that its procedure has come to take, so that other calls can use the same code.
    fn widen_arguments(&self, shapes: &mut [Shape; 2]) {
        let Some((first, _)) = self.pass.procedures.first().filter(|_| is_dfn(self.entry)) else { return };
        for general in self.general.iter().filter(|it| it.is_like(first)) {
            for (shape, wider) in shapes.iter_mut().zip(&general.parts()[1..]) {
                *shape = shape.blend(wider).unwrap_or(shape.clone());
            }
        }
    }

    /// The position of a procedure and what it returns so far. It is translated now, unless this pass has reached it.
    pub fn procedure(&mut self, signature: &Signature, like: &Symbolic) -> Result<(usize, Option<Returns>), Decline> {
        let at = match self.pass.procedures.iter().position(|it| it.0 == *signature) {
            Some(known) => known,
            None if self.pass.procedures.len() == MAX_PROCEDURES => return Err("it calls too many dfns".into()),
            None => {
                let at = self.pass.procedures.len();
                self.pass.procedures.push((signature.clone(), None));
                self.pass.procedures[at].1 = Some(Translation::procedure(self, at, like));
                at
            }
        };
        self.pass.recursive.extend(self.pass.procedures[at].1.is_none().then_some(at));
        Ok((at + 1, self.returns.get(signature).cloned()))
    }

    /// Adds to what a procedure returns.
    pub fn returns(&mut self, at: usize, mut more: Returns) {
        let signature = &self.pass.procedures[at].0;
        if let Some(known) = self.returns.get(signature) {
            (more.shape, more.shy) = (known.shape.join(&more.shape), known.shy.filter(|_| known.shy == more.shy));
            if more.is_like(known) {
                return;
            }
        }
        self.pass.is_stale |= self.pass.recursive.contains(&at);
        self.returns.insert(signature.clone(), more);
    }

    /// Notes that a place is written, and makes it hold another shape too.
    pub fn widen(&mut self, place: usize, shape: &Shape) {
        let place = &mut self.outer.places[place];
        let shape = place.shape.join(&shape.in_place());
        self.pass.is_stale |= !place.is_written || place.shape != shape;
        (place.is_written, place.shape) = (true, shape);
    }
}

impl Signature {
    pub fn parts(&self) -> &[Shape] {
        if let Shape::Built(_, parts) = &self.call { parts } else { &[] }
    }

    /// Whether both call one function with as many arguments.
    fn is_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.parts(), other.parts());
        ours[0].blend(&theirs[0]).is_some() && (ours[1] == Shape::Absent) == (theirs[1] == Shape::Absent)
    }

    fn join(&self, other: &Self) -> Self {
        let parts = self.parts().iter().zip(other.parts()).map(|(ours, theirs)| ours.join(theirs));
        Self { call: Shape::Built(Maker::List, parts.collect()), is_outermost: self.is_outermost }
    }
}

impl Returns {
    pub fn is_like(&self, other: &Self) -> bool {
        self.shape == other.shape && self.shy == other.shy
    }

    /// Its registers. Where shyness isn't known, it comes last.
    pub fn types(&self) -> Vec<burin_jit::Type> {
        self.shape.types(false).into_iter().chain(self.shy.is_none().then_some(burin_jit::Type::Bool)).collect()
    }
}

impl Key {
    pub fn of(what: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(what))
    }

    pub fn and(self, more: impl Hash) -> Self {
        Self::of((self, more))
    }
}

impl Lessons {
    pub fn get(&self, key: Key) -> Option<&Shape> {
        self.0.get(&key)
    }

    pub fn learn(&mut self, key: Key, shape: Shape) {
        self.0.entry(key).and_modify(|known| *known = known.join(&shape)).or_insert(shape);
    }

    pub fn is_wary(&self) -> bool {
        self.0.len() >= MAX_GUESSES
    }
}
