//! Translating some of a function's ops into one procedure: its blocks and its variables.

use std::ops::Range;
use std::rc::Rc;

use burin_jit::{Block, Conversion, Procedure, Test, Type, Value, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::exits::always_leaves;
use super::known::{Fact, Known};
use super::liveness::{Liveness, reads, writes};
use super::reals::Stretch;
use super::unit::{Ask, Plan, Site};
use crate::code::{Function, Register};

pub struct Translator<'a, 'p> {
    pub plan: &'a mut Plan<'p>,
    pub procedure: &'a mut Procedure,
    pub known: &'a mut Known,
    pub function: &'a Rc<Function>,
    pub liveness: Rc<Liveness>,
    pub role: Role,
    /// How many more calls may nest.
    pub room: Value,
    variables: FxHashMap<Register, Variable>,
    /// The block for each op that is jumped forward to or that isn't covered, and for each that is jumped back to.
    blocks: FxHashMap<usize, Block>,
    pub heads: FxHashMap<usize, Block>,
    /// The blocks that leave, which are added last, each with its site.
    pub exits: Vec<(Block, usize)>,
    /// The op that is being translated.
    pub at: usize,
    /// The op of a loop that is being done ahead, while `at` is the loop's landing.
    pub hoisted: Option<usize>,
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
        /// How many copies it is inside, its own included.
        depth: usize,
    },
}

impl Role {
    pub fn depth(&self) -> usize {
        if let Self::Inlined { depth, .. } = *self { depth } else { 0 }
    }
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
        procedure.hold_tables();
        let (liveness, room, known) = (plan.liveness(function)?, procedure.parameter(0), &mut Known::default());
        let inputs: Vec<_> = inputs.iter().enumerate().map(|(at, &it)| (it, procedure.parameter(1 + at))).collect();
        Translator::new(plan, &mut procedure, known, function, liveness, role, room).add(covered, inputs);
        Some(procedure)
    }

    pub fn new(
        plan: &'a mut Plan<'p>,
        procedure: &'a mut Procedure,
        known: &'a mut Known,
        function: &'a Rc<Function>,
        liveness: Rc<Liveness>,
        role: Role,
        room: Value,
    ) -> Self {
        let (variables, blocks, heads, exits, at, hoisted, stretch) = Default::default();
        Self {
            plan,
            procedure,
            known,
            function,
            liveness,
            role,
            room,
            variables,
            blocks,
            heads,
            exits,
            at,
            hoisted,
            stretch,
        }
    }

    /// Adds the covered ops, which start with these registers set.
    pub fn add(mut self, covered: Range<usize>, inputs: Vec<(Register, Value)>) {
        inputs.into_iter().for_each(|(register, value)| self.set(register, value));
        let (reached, mut is_open) = (self.find_blocks(&covered), true);
        for at in covered.clone().filter(|at| reached.contains(at)) {
            self.at = at;
            if let Some(&block) = self.blocks.get(&at) {
                if is_open {
                    self.end_stretch();
                    self.go_to(block);
                }
                self.join(block);
                is_open = true;
            }
            if let Some(&head) = self.heads.get(&at) {
                self.start_loop(head, is_open);
            }
            is_open = self.op();
        }
        if is_open {
            self.end_stretch();
            self.leave_at(covered.end);
        }
        self.add_exits();
    }

    pub fn go_to(&mut self, block: Block) {
        self.known.arrive(block);
        self.procedure.jump(block);
    }

    /// Starts a block that other paths may reach.
    pub fn join(&mut self, block: Block) {
        self.procedure.start(block);
        self.known.start(block);
    }

    /// The block that the current op goes to when it jumps.
    pub fn target(&self, target: usize) -> Block {
        self.heads.get(&target).filter(|_| target <= self.at).copied().unwrap_or_else(|| self.blocks[&target])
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
            match op.target() {
                Some(target) if covered.contains(&target) => {
                    let blocks = if target <= at { &mut self.heads } else { &mut self.blocks };
                    blocks.entry(target).or_insert_with(|| self.procedure.block());
                }
                Some(target) if !self.blocks.contains_key(&target) => {
                    let exit = self.exit(target, Ask::Leave);
                    self.blocks.insert(target, exit);
                }
                _ => {}
            }
        }
        reached
    }

    /// Has the runtime carry out the current op.
    pub fn perform(&mut self) {
        let (function, at) = (self.function, self.at);
        let registers = reads(function, at).to_vec();
        let values: Vec<_> = registers.iter().map(|&it| self.get(it)).collect();
        self.leave_on_failure(Ask::Leave);
        self.plan.sites.push(Site { function: function.clone(), at, registers, purpose: Ask::Perform });
        let result = self.procedure.ask(self.plan.sites.len() - 1, &values, &[Type::I64])[0];
        self.known.forget_items(|area| function.ops[at].may_change(area));
        writes(&function.ops[at]).iter().for_each(|&to| self.set(to, result));
    }

    pub fn get(&mut self, register: Register) -> Value {
        let variable = self.variable(register);
        self.once(Fact::Variable(variable), |this| this.procedure.get(variable))
    }

    /// Computes something, unless it is known.
    pub fn once(&mut self, fact: Fact, compute: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = self.known.get(fact).unwrap_or_else(|| compute(self));
        self.known.learn(fact, value);
        value
    }

    pub fn get_as(&mut self, register: Register, of: Type) -> Value {
        let value = self.get(register);
        self.cast(value, of)
    }

    pub fn set(&mut self, register: Register, value: Value) {
        let (variable, value) = (self.variable(register), self.cast(value, type_of(self.function, register)));
        self.procedure.set(variable, value);
        self.known.learn(Fact::Variable(variable), value);
        self.note_holder(register, None);
    }

    pub fn variable(&mut self, register: Register) -> Variable {
        *self.variables.entry(register).or_insert_with(|| self.procedure.variable(type_of(self.function, register)))
    }

    /// The same word as another type.
    pub fn cast(&mut self, value: Value, to: Type) -> Value {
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

pub fn type_of(function: &Function, register: Register) -> Type {
    if function.reals[register] { Type::F64 } else { Type::I64 }
}

pub fn types(function: &Function, registers: &[Register]) -> Vec<Type> {
    registers.iter().map(|&it| type_of(function, it)).collect()
}
