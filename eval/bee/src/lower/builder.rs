//! A function's code while it is being written.

use std::cell::Cell;

use burin_analysis_bee::tree::{Id, Name};
use burin_eval_core::Site;

use crate::code::{Function, Op, Register};

/// A position that may not be known yet. Ops hold its number until the function is finished.
#[derive(Clone, Copy)]
pub struct Label(pub usize);

#[derive(Default)]
pub struct Builder {
    pub ops: Vec<Op>,
    sites: Vec<Site>,
    handlers: Vec<Option<Label>>,
    /// Where failures in the ops that are added from now on go.
    pub handler: Option<Label>,
    labels: Vec<usize>,
    reals: Vec<bool>,
    /// The temporary registers that are in use, and those that aren't: for words, then for reals.
    held: Vec<Register>,
    spare: [Vec<Register>; 2],
}

impl Builder {
    pub fn push(&mut self, op: Op, site: Site) {
        self.ops.push(op);
        self.sites.push(site);
        self.handlers.push(self.handler);
    }

    /// A register that lasts for the whole call.
    pub fn register(&mut self, is_real: bool) -> Register {
        self.reals.push(is_real);
        self.reals.len() - 1
    }

    /// A register that lasts until the end of the statement.
    pub fn temporary(&mut self, is_real: bool) -> Register {
        let register = self.spare[usize::from(is_real)].pop().unwrap_or_else(|| self.register(is_real));
        self.held.push(register);
        register
    }

    pub fn is_real(&self, register: Register) -> bool {
        self.reals[register]
    }

    /// How many temporary registers are in use.
    pub fn holding(&self) -> usize {
        self.held.len()
    }

    pub fn release_to(&mut self, holding: usize) {
        for register in self.held.drain(holding..).rev() {
            self.spare[usize::from(self.reals[register])].push(register);
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.labels[label.0] = self.ops.len();
    }

    pub fn landing(end: Label) -> Op {
        Op::Landing { end: end.0, visits: Cell::new(0), counter: None }
    }

    pub fn finish(
        self,
        id: usize,
        name: Name,
        parameters: usize,
        results: Vec<Register>,
        rule: Option<&Id>,
    ) -> Function {
        let Self { mut ops, sites, handlers, labels, reals, .. } = self;
        for op in &mut ops {
            if let Op::Jump(target) | Op::JumpIf { target, .. } | Op::Landing { end: target, .. } = op {
                *target = labels[*target];
            }
        }
        let handlers = handlers.into_iter().map(|it| it.map(|label| labels[label.0])).collect();
        let coroutine = rule.filter(|_| ops.iter().any(|op| matches!(op, Op::Yield))).cloned();
        Function { id, name, parameters, reals, ops, sites, handlers, results: results.into(), coroutine }
    }
}
