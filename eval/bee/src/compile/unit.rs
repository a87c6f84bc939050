//! The procedures that are compiled together: one for the loop or function that was entered, and one for each callee.

use std::rc::Rc;

use burin_jit::{Effort, Program, Route};
use rustc_hash::FxHashSet;

use super::Compiler;
use super::liveness::{Liveness, reads, writes};
use super::translate::{Role, Translator};
use crate::catalogue::Entry;
use crate::code::{Function, Op, Register};
use crate::machine::World;

/// The most ops in one unit, and the most registers that its sites pass. Compiling can't be interrupted, and these take
/// a fraction of a second.
const MAX_OPS: usize = 6000;
const MAX_PASSED: usize = 100_000;

/// The most ops in a function that is copied into its callers: if it makes no calls, and if it makes some.
const MAX_COPIED: [usize; 2] = [120, 60];

/// How many copies of functions that make calls may nest. Most calls of a recursive rule return at once, so these
/// spare far more calls than their number suggests.
const MAX_DEPTH: usize = 2;

pub struct Unit {
    /// Its entry takes how many more calls may nest, and then the `inputs`.
    pub program: Program,
    pub inputs: Vec<Register>,
    pub sites: Vec<Site>,
}

/// A place where compiled code passes some registers to the runtime.
pub struct Site {
    pub function: Rc<Function>,
    pub at: usize,
    pub registers: Vec<Register>,
    pub purpose: Ask,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ask {
    /// To have the op carried out.
    Perform,
    Leave,
    /// To leave at something that it could be compiled to do.
    LeaveEarly,
    /// To leave at the start of a loop, because one of its ops failed when it was done ahead.
    LeaveAhead {
        landing: usize,
        failed: usize,
    },
}

/// A unit while it is being translated.
pub struct Plan<'a> {
    pub compiler: &'a mut Compiler,
    world: &'a mut World,
    /// The functions that are called, in the order of their procedures, which follow the entry.
    callees: Vec<Rc<Function>>,
    pub sites: Vec<Site>,
    ops: usize,
}

impl Unit {
    pub fn compile(compiler: &mut Compiler, world: &mut World, function: &Rc<Function>, start: usize) -> Option<Self> {
        let Op::Landing { end, .. } = function.ops[start] else { return None };
        let ops = Some(end - start).filter(|ops| (2..=MAX_OPS).contains(ops))?;
        let mut plan = Plan { compiler, world, callees: Vec::new(), sites: Vec::new(), ops };
        // The frame keeps the registers that the entry doesn't write, so those need never be handed back.
        let written: FxHashSet<_> = function.ops[start..end].iter().flat_map(writes).copied().collect();
        let read: FxHashSet<_> = (start..end).flat_map(|at| reads(function, at)).collect();
        let mut inputs = plan.liveness(function)?.before(start);
        inputs.retain(|it| read.contains(it) || written.contains(it));
        let mut procedures =
            vec![Translator::translate(&mut plan, function, start..end, &inputs, Role::Entry(written))?];
        while let Some(callee) = plan.callees.get(procedures.len() - 1).cloned() {
            let parameters: Vec<_> = (0..callee.parameters).collect();
            procedures.push(Translator::translate(&mut plan, &callee, 0..callee.ops.len(), &parameters, Role::Callee)?);
        }
        if plan.sites.iter().map(|it| it.registers.len()).sum::<usize>() > MAX_PASSED {
            return None;
        }
        Some(Self { program: Program::compile(&procedures, Effort::Thorough)?, inputs, sites: plan.sites })
    }
}

/// Whether a function is small enough to copy into a caller that is inside so many copies.
pub fn is_copied(function: &Function, depth: usize) -> bool {
    let makes_calls = function.makes_calls();
    function.ops.len() <= MAX_COPIED[usize::from(makes_calls)] && (!makes_calls || depth < MAX_DEPTH)
}

impl Plan<'_> {
    /// Whether a function's indices should be able to count from the end, which makes them a little slower.
    pub fn counts_from_end(&self, function: &Function) -> bool {
        self.compiler.from_end.contains(&function.id)
    }

    /// The op from which a loop does nothing ahead.
    pub fn hoisting_end(&self, function: &Function, landing: usize) -> usize {
        self.compiler.unhoisted.get(&(function.id, landing)).copied().unwrap_or(usize::MAX)
    }

    pub fn liveness(&mut self, function: &Function) -> Option<Rc<Liveness>> {
        self.compiler.liveness.entry(function.id).or_insert_with(|| Liveness::of(function).map(Rc::new)).clone()
    }

    /// A function, unless it has never run.
    pub fn function(&mut self, id: usize) -> Option<Rc<Function>> {
        match &self.world.catalogue.functions[id] {
            Entry::Lowered(function) => Some(function.clone()),
            Entry::Waiting(_) => (self.compiler.route == Route::Always).then(|| self.world.function(id))?.ok(),
        }
    }

    /// Makes room for a copy of a function inside its caller.
    pub fn inline(&mut self, function: &Function, depth: usize) -> Option<Rc<Liveness>> {
        self.admit(function, if is_copied(function, depth) { MAX_OPS / 4 } else { 0 })
    }

    /// A function's procedure, unless there is no room for it.
    pub fn procedure(&mut self, function: &Rc<Function>) -> Option<usize> {
        let known = self.callees.iter().position(|it| it.id == function.id);
        if known.is_none() {
            self.admit(function, MAX_OPS)?;
            self.callees.push(function.clone());
        }
        Some(1 + known.unwrap_or_else(|| self.callees.len() - 1))
    }

    fn admit(&mut self, function: &Function, most: usize) -> Option<Rc<Liveness>> {
        let liveness = (self.ops + function.ops.len() <= most).then(|| self.liveness(function))??;
        self.ops += function.ops.len();
        Some(liveness)
    }
}
