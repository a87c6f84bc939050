//! The ways out of compiled code. Each hands the machine the registers that it needs to go on from some op.

use burin_jit::{Block, Value};

use super::translate::{Role, Translator};
use super::unit::{Ask, Site};
use crate::code::{Op, Register};

impl Translator<'_, '_> {
    /// A block that leaves, for the machine to run the op at a position.
    pub fn exit(&mut self, at: usize, purpose: Ask) -> Block {
        match self.hoisted {
            // At the landing itself, the machine would come straight back.
            Some(failed) => self.exit_with(at + 1, self.liveness.before(at), Ask::LeaveAhead { landing: at, failed }),
            None => self.exit_with(at, self.liveness.before(at), purpose),
        }
    }

    pub fn exit_with(&mut self, at: usize, mut registers: Vec<Register>, purpose: Ask) -> Block {
        if let Role::Entry(written) = &self.role {
            registers.retain(|it| written.contains(it));
        }
        let is_same = |it: &Site| (it.at, &it.registers, it.purpose) == (at, &registers, purpose);
        if let Some(&(block, _)) = self.exits.last().filter(|(_, site)| is_same(&self.plan.sites[*site])) {
            return block;
        }
        let block = self.procedure.cold_block();
        self.exits.push((block, self.plan.sites.len()));
        self.plan.sites.push(Site { function: self.function.clone(), at, registers, purpose });
        block
    }

    pub fn leave_at(&mut self, at: usize) {
        let exit = self.exit(at, Ask::Leave);
        self.procedure.jump(exit);
    }

    /// A block that leaves the current op, or the stretch that it is in, to the machine.
    pub fn failure_exit(&mut self, purpose: Ask) -> Block {
        self.exit(self.stretch.as_ref().map_or(self.at, |it| it.start), purpose)
    }

    /// From here on, a step that fails goes to such a block.
    pub fn leave_on_failure(&mut self, purpose: Ask) {
        let exit = self.failure_exit(purpose);
        self.procedure.on_failure(exit);
    }

    pub fn require(&mut self, condition: Value) {
        self.leave_on_failure(Ask::Leave);
        self.procedure.check(condition);
    }

    pub fn leave_if(&mut self, condition: Value) {
        let (exit, next) = (self.failure_exit(Ask::Leave), self.procedure.block());
        self.procedure.branch(condition, exit, next);
        self.procedure.start(next);
    }

    /// Adds the blocks that leave, once all the others are there.
    pub fn add_exits(&mut self) {
        let failure = self.procedure.cold_block();
        for (block, site) in std::mem::take(&mut self.exits) {
            self.procedure.start(block);
            self.known.forget_all();
            self.procedure.on_failure(failure);
            let values: Vec<_> = self.plan.sites[site].registers.clone().into_iter().map(|it| self.get(it)).collect();
            self.procedure.ask(site, &values, &[]);
            self.procedure.jump(failure);
        }
        self.procedure.start(failure);
        match self.role {
            Role::Inlined { left, .. } => self.procedure.jump(left),
            _ => self.procedure.fail(),
        }
    }
}

/// Whether an op is the machine's alone.
pub fn always_leaves(op: &Op) -> bool {
    match op {
        Op::Serve { service, .. } => service.always_fails(),
        _ => matches!(op, Op::Begin { .. } | Op::Wait | Op::Pull { .. } | Op::Yield | Op::Mark { .. }),
    }
}
