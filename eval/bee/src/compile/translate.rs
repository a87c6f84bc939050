//! Translating some of a function's ops into one procedure: its blocks, its variables, its calls and its ways out.

use std::ops::Range;
use std::rc::Rc;

use burin_jit::{Binary, Block, Conversion, Procedure, Test, Type, Value, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::{Liveness, reads, writes};
use super::reals::Stretch;
use super::unit::{Ask, Plan, Site};
use crate::code::{Callee, Function, Op, Register, Word};

pub struct Translator<'a, 'p> {
    plan: &'a mut Plan<'p>,
    pub function: &'a Rc<Function>,
    pub liveness: Rc<Liveness>,
    /// For the entry, the registers that it may write.
    written: Option<FxHashSet<Register>>,
    pub procedure: Procedure,
    variables: FxHashMap<Register, Variable>,
    /// The block for each op that is jumped to.
    pub blocks: FxHashMap<usize, Block>,
    /// The blocks that leave, which are added last, each with its site.
    exits: Vec<(Block, usize)>,
    /// The op that is being translated, and the constant that the op before it gave.
    pub at: usize,
    pub constant: Option<(Register, Word)>,
    pub stretch: Option<Stretch>,
}

impl<'a, 'p> Translator<'a, 'p> {
    pub fn translate(
        plan: &'a mut Plan<'p>,
        function: &'a Rc<Function>,
        covered: Range<usize>,
        inputs: &[Register],
        written: Option<FxHashSet<Register>>,
    ) -> Option<Procedure> {
        let parameters = [vec![Type::I64], types(function, inputs)].concat();
        let mut procedure = if written.is_some() { Procedure::entry(&parameters) } else { Procedure::new(&parameters) };
        procedure.declare_results(&types(function, if written.is_some() { &[] } else { &function.results }));
        let (liveness, (variables, blocks, exits, at, constant, stretch)) =
            (plan.liveness(function)?, Default::default());
        let mut this =
            Self { plan, function, liveness, written, procedure, variables, blocks, exits, at, constant, stretch };
        for (at, &register) in inputs.iter().enumerate() {
            this.set(register, this.procedure.parameter(1 + at));
        }
        let (reached, mut is_open) = (this.find_blocks(&covered), true);
        for at in covered.clone().filter(|at| reached.contains(at)) {
            this.at = at;
            if let Some(&block) = this.blocks.get(&at) {
                if is_open {
                    this.end_stretch();
                    this.procedure.jump(block);
                }
                this.procedure.start(block);
                this.constant = None;
            }
            is_open = this.op();
        }
        if is_open {
            this.end_stretch();
            this.leave_at(covered.end);
        }
        this.add_exits();
        Some(this.procedure)
    }

    /// Gives the covered ops that compiled code can reach, and makes a block for each target of a jump.
    fn find_blocks(&mut self, covered: &Range<usize>) -> FxHashSet<usize> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![covered.start]);
        while let Some(at) = waiting.pop() {
            if !covered.contains(&at) || !reached.insert(at) {
                continue;
            }
            let op = &self.function.ops[at];
            waiting.extend((op.falls_through() && !always_leaves(op)).then_some(at + 1).into_iter().chain(op.target()));
            if let Some(target) = op.target().filter(|it| !self.blocks.contains_key(it)) {
                let block =
                    if covered.contains(&target) { self.procedure.block() } else { self.exit(target, Ask::Leave) };
                self.blocks.insert(target, block);
            }
        }
        reached
    }

    /// A block that leaves, for the machine to run the op at a position.
    pub fn exit(&mut self, at: usize, purpose: Ask) -> Block {
        self.exit_with(at, self.liveness.before(at), purpose)
    }

    fn exit_with(&mut self, at: usize, mut registers: Vec<Register>, purpose: Ask) -> Block {
        registers.retain(|it| self.written.as_ref().is_none_or(|written| written.contains(it)));
        let block = self.procedure.cold_block();
        self.exits.push((block, self.plan.sites.len()));
        self.plan.sites.push(Site { function: self.function.clone(), at, registers, purpose });
        block
    }

    pub fn leave_at(&mut self, at: usize) {
        let exit = self.exit(at, Ask::Leave);
        self.procedure.jump(exit);
    }

    /// From here on, a step that fails leaves the current op, or the stretch that it is in, to the machine.
    pub fn leave_on_failure(&mut self, purpose: Ask) {
        let exit = self.exit(self.stretch.as_ref().map_or(self.at, |it| it.start), purpose);
        self.procedure.on_failure(exit);
    }

    fn add_exits(&mut self) {
        let failure = self.procedure.cold_block();
        for (block, site) in std::mem::take(&mut self.exits) {
            self.procedure.start(block);
            self.procedure.on_failure(failure);
            let values: Vec<_> = self.plan.sites[site].registers.clone().into_iter().map(|it| self.get(it)).collect();
            self.procedure.ask(site, &values, &[]);
            self.procedure.jump(failure);
        }
        self.procedure.start(failure);
        self.procedure.fail();
    }

    /// Has the runtime carry out the current op.
    pub fn perform(&mut self) {
        let (function, at) = (self.function, self.at);
        let registers = reads(function, at).to_vec();
        let values: Vec<_> = registers.iter().map(|&it| self.get(it)).collect();
        self.leave_on_failure(Ask::Leave);
        self.plan.sites.push(Site { function: function.clone(), at, registers, purpose: Ask::Perform });
        let result = self.procedure.ask(self.plan.sites.len() - 1, &values, &[Type::I64])[0];
        writes(&function.ops[at]).iter().for_each(|&to| self.set(to, result));
    }

    pub fn is_awkward(&self) -> bool {
        self.plan.compiler.awkward.contains(&self.function.id)
    }

    /// Adds the direct way to index, and in an awkward function the runtime's way for when that fails.
    pub fn index(&mut self, directly: impl FnOnce(&mut Self)) {
        if !self.is_awkward() {
            self.leave_on_failure(Ask::LeaveEarly);
            return directly(self);
        }
        let (slowly, done) = (self.procedure.cold_block(), self.procedure.block());
        self.procedure.on_failure(slowly);
        directly(self);
        self.procedure.jump(done);
        self.procedure.start(slowly);
        self.perform();
        self.procedure.jump(done);
        self.procedure.start(done);
    }

    /// Tries each function that a call has reached, and leaves for any other.
    pub fn call(&mut self, callee: Callee, arguments: &[Register], results: &[Register]) {
        let has_room = self.procedure.test(Test::NotEqual, self.procedure.parameter(0), 0);
        self.leave_on_failure(Ask::Leave);
        self.procedure.check(has_room);
        let (ids, wanted) = match callee {
            Callee::Known(id) if let Some(known) = self.plan.callee(id) => {
                return self.enter(known, arguments, results);
            }
            Callee::Known(_) => (None, self.procedure.integer(0)),
            Callee::Held(held) => {
                (self.plan.compiler.callees.get(&(self.function.id, self.at)).cloned(), self.get(held))
            }
        };
        let done = self.procedure.block();
        for id in ids.into_iter().flatten() {
            let Some(known) = self.plan.callee(id) else { continue };
            let (this_one, other) = (self.procedure.block(), self.procedure.block());
            let is_wanted = self.procedure.test(Test::Equal, wanted, id as i64);
            self.procedure.branch(is_wanted, this_one, other);
            self.procedure.start(this_one);
            self.enter(known, arguments, results);
            self.procedure.jump(done);
            self.procedure.start(other);
        }
        let exit = self.exit(self.at, Ask::LeaveEarly);
        self.procedure.jump(exit);
        self.procedure.start(done);
    }

    fn enter(&mut self, (procedure, callee): (usize, Rc<Function>), arguments: &[Register], results: &[Register]) {
        let (depth, less) = (self.procedure.parameter(0), self.procedure.integer(-1));
        let mut values = vec![self.procedure.function.binary(Binary::Add, depth, less)];
        values.extend(arguments.iter().enumerate().map(|(at, &it)| self.get_as(it, type_of(&callee, at))));
        // If the callee leaves, this call is still under way.
        let exit = self.exit_with(self.at, self.liveness.during(self.function, self.at), Ask::Leave);
        self.procedure.on_failure(exit);
        let returned = self.procedure.call(procedure, &values, &types(&callee, &callee.results));
        results.iter().zip(returned).for_each(|(&to, value)| self.set(to, value));
    }

    /// The entry leaves its function's return to the machine.
    pub fn finish(&mut self) {
        if self.written.is_some() {
            return self.leave_at(self.at);
        }
        let results: Vec<_> = self.function.results.iter().map(|&it| self.get(it)).collect();
        self.procedure.finish(&results);
    }

    pub fn get(&mut self, register: Register) -> Value {
        let variable = self.variable(register);
        self.procedure.get(variable)
    }

    pub fn get_as(&mut self, register: Register, of: Type) -> Value {
        let value = self.get(register);
        self.cast(value, of)
    }

    pub fn set(&mut self, register: Register, value: Value) {
        let (variable, value) = (self.variable(register), self.cast(value, type_of(self.function, register)));
        self.procedure.set(variable, value);
        self.note_holder(register, None);
    }

    fn variable(&mut self, register: Register) -> Variable {
        *self.variables.entry(register).or_insert_with(|| self.procedure.variable(type_of(self.function, register)))
    }

    /// The same word as another type.
    fn cast(&mut self, value: Value, to: Type) -> Value {
        match (self.procedure.function.type_of(value), to) {
            (from, _) if from == to => value,
            (Type::Bool, _) => {
                let word = self.procedure.convert(Conversion::Count, value);
                self.cast(word, to)
            }
            (_, Type::Bool) => {
                let word = self.cast(value, Type::I64);
                self.procedure.test(Test::NotEqual, word, 0)
            }
            _ => self.procedure.convert(Conversion::Reinterpret(to), value),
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

fn type_of(function: &Function, register: Register) -> Type {
    if function.reals[register] { Type::F64 } else { Type::I64 }
}

fn types(function: &Function, registers: &[Register]) -> Vec<Type> {
    registers.iter().map(|&it| type_of(function, it)).collect()
}
