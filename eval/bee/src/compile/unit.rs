//! The procedures that are compiled together: one for the loop or function that was entered, and one for each callee.

use std::rc::Rc;

use burin_jit::{Effort, Procedure, Program, Route};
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

/// The most ops in a function that is copied into its callers.
const MAX_INLINED: usize = 48;

pub struct Unit {
    /// Its entry takes how many more calls may nest, and then the `inputs`.
    pub program: Program,
    pub inputs: Vec<Register>,
    pub sites: Vec<Site>,
    /// No call takes more stack than this.
    pub frame_bytes: usize,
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
        // A frame holds at most a slot for each value, the saved registers and a call's arguments.
        let frame_bytes = 16 * procedures.iter().map(Procedure::size).max()? + 512;
        Some(Self { program: Program::compile(&procedures, Effort::Thorough)?, inputs, sites: plan.sites, frame_bytes })
    }
}

impl Plan<'_> {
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

    /// Makes room for a copy of a function inside its caller, if it is small and makes no calls.
    pub fn inline(&mut self, function: &Function) -> Option<Rc<Liveness>> {
        // Copies of a recursive function would make its frames so large that deep calls would keep leaving.
        let is_leaf = !function.ops.iter().any(|it| matches!(it, Op::Call { .. }));
        self.admit(function, if is_leaf && function.ops.len() <= MAX_INLINED { MAX_OPS / 8 } else { 0 })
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
