//! Translating some of a function's ops into one procedure: its blocks, its variables, its calls and its ways out.

use std::ops::Range;
use std::rc::Rc;

use burin_jit::{Binary, Block, Conversion, Procedure, Test, Type, Value, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::known::Known;
use super::liveness::{Liveness, reads, writes};
use super::reals::Stretch;
use super::unit::{Ask, Plan, Site};
use crate::code::{Callee, Function, Op, Register};

pub struct Translator<'a, 'p> {
    plan: &'a mut Plan<'p>,
    pub procedure: &'a mut Procedure,
    pub function: &'a Rc<Function>,
    pub liveness: Rc<Liveness>,
    pub role: Role,
    /// How many more calls may nest.
    room: Value,
    variables: FxHashMap<Register, Variable>,
    /// The block for each op that is jumped to.
    pub blocks: FxHashMap<usize, Block>,
    /// The blocks that leave, which are added last, each with its site.
    exits: Vec<(Block, usize)>,
    /// The op that is being translated.
    pub at: usize,
    pub known: Known,
    pub stretch: Option<Stretch>,
}

pub enum Role {
    /// With the registers that it may write.
    Entry(FxHashSet<Register>),
    Callee,
    /// A copy inside its caller. It gives its results to variables, and its caller leaves once it has.
    Inlined {
        results: Vec<(Variable, Type)>,
        done: Block,
        left: Block,
    },
}

impl<'a, 'p> Translator<'a, 'p> {
    pub fn translate(
        plan: &mut Plan,
        function: &Rc<Function>,
        covered: Range<usize>,
        inputs: &[Register],
        role: Role,
    ) -> Option<Procedure> {
        let (parameters, is_entry) =
            ([vec![Type::I64], types(function, inputs)].concat(), matches!(role, Role::Entry(_)));
        let mut procedure = if is_entry { Procedure::entry(&parameters) } else { Procedure::new(&parameters) };
        procedure.declare_results(&types(function, if is_entry { &[] } else { &function.results }));
        let (liveness, room) = (plan.liveness(function)?, procedure.parameter(0));
        let inputs: Vec<_> = inputs.iter().enumerate().map(|(at, &it)| (it, procedure.parameter(1 + at))).collect();
        Translator::new(plan, &mut procedure, function, liveness, role, room).add(covered, inputs);
        Some(procedure)
    }

    fn new(
        plan: &'a mut Plan<'p>,
        procedure: &'a mut Procedure,
        function: &'a Rc<Function>,
        liveness: Rc<Liveness>,
        role: Role,
        room: Value,
    ) -> Self {
        let (variables, blocks, exits, at, known, stretch) = Default::default();
        Self { plan, procedure, function, liveness, role, room, variables, blocks, exits, at, known, stretch }
    }

    /// Adds the covered ops, which start with these registers set.
    fn add(mut self, covered: Range<usize>, inputs: Vec<(Register, Value)>) {
        inputs.into_iter().for_each(|(register, value)| self.set(register, value));
        let (reached, mut is_open) = (self.find_blocks(&covered), true);
        for at in covered.clone().filter(|at| reached.contains(at)) {
            self.at = at;
            if let Some(&block) = self.blocks.get(&at) {
                if is_open {
                    self.end_stretch();
                    self.procedure.jump(block);
                }
                self.join(block);
            }
            is_open = self.op();
        }
        if is_open {
            self.end_stretch();
            self.leave_at(covered.end);
        }
        self.add_exits();
    }

    /// Starts a block that other paths may reach.
    fn join(&mut self, block: Block) {
        self.procedure.start(block);
        self.known = Known::default();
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
        if let Role::Entry(written) = &self.role {
            registers.retain(|it| written.contains(it));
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

    /// From here on, a step that fails leaves the current op, or the stretch that it is in, to the machine.
    pub fn leave_on_failure(&mut self, purpose: Ask) {
        let exit = self.exit(self.stretch.as_ref().map_or(self.at, |it| it.start), purpose);
        self.procedure.on_failure(exit);
    }

    fn add_exits(&mut self) {
        let failure = self.procedure.cold_block();
        for (block, site) in std::mem::take(&mut self.exits) {
            self.join(block);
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

    /// Has the runtime carry out the current op.
    pub fn perform(&mut self) {
        let (function, at) = (self.function, self.at);
        let registers = reads(function, at).to_vec();
        let values: Vec<_> = registers.iter().map(|&it| self.get(it)).collect();
        self.leave_on_failure(Ask::Leave);
        self.plan.sites.push(Site { function: function.clone(), at, registers, purpose: Ask::Perform });
        let result = self.procedure.ask(self.plan.sites.len() - 1, &values, &[Type::I64])[0];
        self.known.elements.clear();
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
        self.join(slowly);
        self.perform();
        self.procedure.jump(done);
        self.join(done);
    }

    /// Tries each function that a call has reached, and leaves for any other.
    pub fn call(&mut self, callee: Callee, arguments: &[Register], results: &[Register]) {
        let has_room = self.procedure.test(Test::NotEqual, self.room, 0);
        self.leave_on_failure(Ask::Leave);
        self.procedure.check(has_room);
        let (done, unknown) = (self.procedure.block(), self.exit(self.at, Ask::LeaveEarly));
        match callee {
            Callee::Known(id) => self.enter(id, arguments, results, done, unknown),
            Callee::Held(held) => {
                let (wanted, ids) =
                    (self.get(held), self.plan.compiler.callees.get(&(self.function.id, self.at)).cloned());
                for id in ids.into_iter().flatten() {
                    let (this_one, other) = (self.procedure.block(), self.procedure.block());
                    let is_wanted = self.procedure.test(Test::Equal, wanted, id as i64);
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
        let less = self.procedure.integer(-1);
        let room = self.procedure.function.binary(Binary::Add, self.room, less);
        let values: Vec<_> =
            arguments.iter().enumerate().map(|(at, &it)| self.get_as(it, type_of(&callee, at))).collect();
        // If the callee leaves, this call is still under way.
        let left = self.exit_with(self.at, self.liveness.during(self.function, self.at), Ask::Leave);
        if let Some(liveness) = self.plan.inline(&callee) {
            // A frame starts as zeros, but these variables may have been used by an earlier pass of a loop.
            let (zero, needed) = (self.procedure.integer(0), liveness.before(0));
            let inputs = needed.into_iter().map(|it| (it, values.get(it).copied().unwrap_or(zero))).collect();
            let results = results.iter().map(|&it| (self.variable(it), type_of(self.function, it))).collect();
            let role = Role::Inlined { results, done, left };
            return Translator::new(self.plan, self.procedure, &callee, liveness, role, room)
                .add(0..callee.ops.len(), inputs);
        }
        let Some(procedure) = self.plan.procedure(&callee) else { return self.procedure.jump(unknown) };
        self.procedure.on_failure(left);
        let returned = self.procedure.call(procedure, &[vec![room], values].concat(), &types(&callee, &callee.results));
        results.iter().zip(returned).for_each(|(&to, value)| self.set(to, value));
        self.procedure.jump(done);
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
                }
                self.procedure.jump(done);
            }
        }
    }

    pub fn get(&mut self, register: Register) -> Value {
        let variable = self.variable(register);
        *self.known.registers.entry(register).or_insert_with(|| self.procedure.get(variable))
    }

    pub fn get_as(&mut self, register: Register, of: Type) -> Value {
        let value = self.get(register);
        self.cast(value, of)
    }

    pub fn set(&mut self, register: Register, value: Value) {
        let (variable, value) = (self.variable(register), self.cast(value, type_of(self.function, register)));
        self.procedure.set(variable, value);
        self.known.registers.insert(register, value);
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
