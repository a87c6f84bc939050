//! Calls and returns. A small function is copied into its caller, and any other has a procedure of its own.

use burin_jit::{Binary, Block, Test};

use super::bounds::Bounds;
use super::known::Fact;
use super::translate::{Role, Translator, type_of, types};
use super::unit::Ask;
use crate::code::{Callee, Register};

impl Translator<'_, '_> {
    /// Tries each function that a call has reached, and leaves for any other.
    pub fn call(&mut self, callee: Callee, arguments: &[Register], results: &[Register]) {
        if self.known.bounds(self.room).low < 1 {
            let has_room = self.procedure.test(Test::NotEqual, self.room, 0);
            self.require(has_room);
            self.known.narrow(self.room, Bounds { low: 1, ..Bounds::ANY });
        }
        let (done, unknown) = (self.procedure.block(), self.exit(self.at, Ask::LeaveEarly));
        match callee {
            Callee::Known(id) => self.enter(id, arguments, results, done, unknown),
            Callee::Lambda(held) | Callee::Method(held, _) => {
                let (wanted, ids) =
                    (self.get(held), self.plan.compiler.callees.get(&(self.function.id, self.at)).cloned());
                for (choice, id) in ids.into_iter().flatten() {
                    let (this_one, other) = (self.procedure.block(), self.procedure.block());
                    let is_wanted = self.procedure.test(Test::Equal, wanted, choice as i64);
                    self.known.arrive(other);
                    self.procedure.branch(is_wanted, this_one, other);
                    self.procedure.start(this_one);
                    self.enter(id, arguments, results, done, unknown);
                    self.join(other);
                }
                self.procedure.jump(unknown);
            }
        }
        self.join(done);
    }

    /// Calls a function and goes to `done`, or else goes to `unknown`.
    fn enter(&mut self, id: usize, arguments: &[Register], results: &[Register], done: Block, unknown: Block) {
        let Some(callee) = self.plan.function(id) else { return self.procedure.jump(unknown) };
        let one = self.constant(1);
        let room = self.procedure.function.binary(Binary::Subtract, self.room, one);
        let values: Vec<_> =
            arguments.iter().enumerate().map(|(at, &it)| self.get_as(it, type_of(&callee, at))).collect();
        // If the callee leaves, this call is still under way.
        let left = self.exit_with(self.at, self.liveness.during(self.function, self.at), Ask::Leave);
        if let Some(liveness) = self.plan.inline(&callee, self.role.depth()) {
            // A frame starts as zeros, but these variables may have been used by an earlier pass of a loop.
            let (zero, needed) = (self.constant(0), liveness.before(0));
            let inputs = needed.into_iter().map(|it| (it, values.get(it).copied().unwrap_or(zero))).collect();
            let results = results.iter().map(|&it| (self.variable(it), type_of(self.function, it))).collect();
            let role = Role::Inlined { results, done, left, depth: self.role.depth() + 1 };
            return Translator::new(self.plan, self.procedure, self.known, &callee, liveness, role, room)
                .add(0..callee.ops.len(), inputs);
        }
        let Some(procedure) = self.plan.procedure(&callee) else { return self.procedure.jump(unknown) };
        self.procedure.on_failure(left);
        let returned = self.procedure.call(procedure, &[vec![room], values].concat(), &types(&callee, &callee.results));
        self.known.forget_items(|_| true);
        results.iter().zip(returned).for_each(|(&to, value)| self.set(to, value));
        self.go_to(done);
    }

    /// The entry leaves its function's return to the machine.
    pub fn finish(&mut self) {
        let values: Vec<_> = self.function.results.iter().map(|&it| self.get(it)).collect();
        match &self.role {
            Role::Entry(_) => self.leave_at(self.at),
            Role::Callee => self.procedure.finish(&values),
            Role::Inlined { results, done, .. } => {
                let done = *done;
                for ((variable, of), value) in results.clone().into_iter().zip(values) {
                    let value = self.cast(value, of);
                    self.procedure.set(variable, value);
                    self.known.learn(Fact::Variable(variable), value);
                }
                self.go_to(done);
            }
        }
    }
}
