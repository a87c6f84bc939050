//! Stretches of a graph's floats as single loops, which keep a *strip* of positions in vector registers.
//!
//! Each instruction of a loop changes the whole strip, so choosing the next one costs little for each item. Such a loop
//! needs no compiling, uses wider vectors than Cranelift has, and computes while it waits for memory, which a row of
//! separate kernels can't. Booleans are held as the floats 0 and 1.

mod run;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::run::has_wide_vectors;
use self::run::{Slot, WIDEST};
use super::{Binary, Graph, Lane, Number, Op, Reg, Unary};

/// One step gains nothing over its kernel.
const FEWEST_STEPS: usize = 2;

/// What an instruction does. The strip is the left side of a binary step, unless the name says otherwise.
#[derive(Clone, Copy)]
enum Action {
    Load,
    LoadFlags,
    Store,
    StoreFlags,
    Guard,
    Negate,
    Abs,
    Not,
    Sqrt,
    /// These two read their operand only once.
    AddConstant,
    MultiplyByConstant,
    Add,
    Multiply,
    Subtract,
    SubtractFrom,
    Divide,
    DivideInto,
    TolerantDivide,
    TolerantDivideInto,
    /// The side decides between 0 and ¯0.
    Min,
    MinAfter,
    Max,
    MaxAfter,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
}

#[derive(Clone, Copy)]
enum Operand {
    None,
    Constant(usize),
    Input(usize),
    Kept(usize),
}

/// The strip that is left at the end is the result.
#[derive(Default)]
struct Program {
    instructions: Vec<(Action, Operand)>,
    constants: Vec<Slot>,
    /// How many strips it keeps at once.
    slots: usize,
}

impl Action {
    fn unary(op: Unary) -> Option<Self> {
        Some(match op {
            Unary::Negate => Self::Negate,
            Unary::Abs => Self::Abs,
            Unary::Not => Self::Not,
            Unary::Sqrt => Self::Sqrt,
            _ => return None,
        })
    }

    /// The actions for a strip that is the left side, and for one that is the right.
    fn binary(op: Binary) -> Option<[Self; 2]> {
        Some(match op {
            Binary::Add => [Self::Add; 2],
            Binary::Multiply => [Self::Multiply; 2],
            Binary::Subtract => [Self::Subtract, Self::SubtractFrom],
            Binary::Divide => [Self::Divide, Self::DivideInto],
            Binary::TolerantDivide => [Self::TolerantDivide, Self::TolerantDivideInto],
            Binary::Min => [Self::Min, Self::MinAfter],
            Binary::Max => [Self::Max, Self::MaxAfter],
            Binary::Less => [Self::Less, Self::Greater],
            Binary::LessEqual => [Self::LessEqual, Self::GreaterEqual],
            Binary::Equal => [Self::Equal; 2],
            Binary::NotEqual => [Self::NotEqual; 2],
            _ => return None,
        })
    }
}

impl Graph {
    /// Puts in a loop for each stretch. Gives the number of loops. The root may move.
    pub fn join_floats(&mut self, root: &mut Reg) -> usize {
        // A guard can only join a later step.
        self.end_with(*root);
        *root = self.steps.len() - 1;
        let mut stretches = self.stretches(*root);
        stretches.retain(|_, steps| steps.len() >= FEWEST_STEPS);
        for (&end, steps) in &stretches {
            let (program, inputs) = Assembler::assemble(self, steps);
            steps.iter().for_each(|&step| self.steps[step].op = Op::Skip);
            self.steps[end].op = Op::Call(Arc::new(move |inputs, out| program.run(inputs, out)), inputs);
        }
        stretches.len()
    }

    /// The steps of each stretch, last first, by its last. Nothing outside a stretch reads any of the others,
    /// since steps that the root doesn't need are dropped.
    fn stretches(&mut self, root: Reg) -> FxHashMap<Reg, Vec<Reg>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Readers {
            None,
            Within(Reg),
            Various,
        }
        let (mut readers, mut stretches) = (vec![Readers::None; self.steps.len()], FxHashMap::<_, Vec<_>>::default());
        let (suits, mut latest) = (self.suited(), None);
        readers[root] = Readers::Various;
        for (at, step) in self.steps.iter_mut().enumerate().rev() {
            let end = match readers[at] {
                _ if matches!(step.op, Op::Guard(_)) => latest,
                Readers::None => {
                    step.op = Op::Skip;
                    continue;
                }
                Readers::Within(end) => Some(end),
                Readers::Various => Some(at),
            };
            let end = end.filter(|_| suits[at]);
            end.into_iter().for_each(|end| stretches.entry(end).or_default().push(at));
            latest = end.or(latest);
            let own = end.map_or(Readers::Various, Readers::Within);
            for operand in step.op.operands() {
                let theirs = &mut readers[operand];
                *theirs = if [Readers::None, own].contains(theirs) { own } else { Readers::Various };
            }
        }
        stretches
    }

    /// Whether each step has an action, and works on floats, or on Booleans that have come from them.
    fn suited(&self) -> Vec<bool> {
        let mut suits = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let is_float = |of: Reg| self.lane(of) == Lane::F64;
            suits.push(match step.op {
                _ if !matches!(step.lane, Lane::F64 | Lane::Bool) => false,
                Op::Convert(y) if self.lane(y) == Lane::Bool => step.lane == Lane::F64 || suits[y],
                Op::Convert(y) => is_float(y) && step.lane == Lane::F64,
                Op::Guard(y) => suits[y],
                Op::Unary(op, y) => Action::unary(op).is_some() && (is_float(y) || suits[y]),
                Op::Binary(op, x, y) => Action::binary(op).is_some() && (is_float(y) || suits[x] || suits[y]),
                _ => false,
            });
        }
        suits
    }
}

struct Assembler<'a> {
    graph: &'a Graph,
    /// Until slots are given out, every result is kept, under the number of its step.
    program: Program,
    operands: FxHashMap<Reg, Operand>,
    inputs: Vec<Reg>,
    /// The step whose results are in the strip.
    held: Option<Reg>,
}

impl<'a> Assembler<'a> {
    /// The program for a stretch, and the steps that are its inputs.
    fn assemble(graph: &'a Graph, steps: &[Reg]) -> (Program, Vec<Reg>) {
        let (program, operands, inputs) = Default::default();
        let mut this = Self { graph, program, operands, inputs, held: None };
        steps.iter().rev().for_each(|&at| this.step(at));
        this.program.give_slots();
        (this.program, this.inputs)
    }

    fn step(&mut self, at: Reg) {
        match self.graph.steps[at].op {
            Op::Guard(failed) => {
                self.hold(failed);
                return self.emit(Action::Guard, Operand::None);
            }
            Op::Convert(y) => self.hold(y),
            Op::Unary(op, y) if let Some(action) = Action::unary(op) => {
                self.hold(y);
                self.emit(action, Operand::None);
            }
            Op::Binary(op, x, y) if let Some(actions) = Action::binary(op) => {
                let (left, right) = (self.operand(x), self.operand(y));
                let is_right = self.held == Some(y) || matches!(left, Operand::Constant(_));
                self.hold(if is_right { y } else { x });
                self.emit(actions[usize::from(is_right)], if is_right { left } else { right });
            }
            _ => unreachable!("no stretch has such a step"),
        }
        self.keep(at);
    }

    fn emit(&mut self, action: Action, operand: Operand) {
        let action = match (action, operand) {
            (Action::Add, Operand::Constant(_)) => Action::AddConstant,
            (Action::Multiply, Operand::Constant(_)) => Action::MultiplyByConstant,
            _ => action,
        };
        self.program.instructions.push((action, operand));
    }

    fn hold(&mut self, step: Reg) {
        let operand = self.operand(step);
        if self.held.replace(step) != Some(step) {
            self.emit(Action::Load, operand);
        }
    }

    fn keep(&mut self, step: Reg) -> Operand {
        self.emit(Action::Store, Operand::Kept(step));
        self.operands.insert(step, Operand::Kept(step));
        self.held = Some(step);
        Operand::Kept(step)
    }

    fn operand(&mut self, step: Reg) -> Operand {
        if let Some(&operand) = self.operands.get(&step) {
            return operand;
        }
        let is_flag = self.graph.lane(step) == Lane::Bool;
        let operand = if let Op::Constant(value) = self.graph.steps[step].op {
            let value = if is_flag { bool::constant(value).into() } else { f64::constant(value) };
            self.program.constants.push(Slot([value; WIDEST]));
            Operand::Constant(self.program.constants.len() - 1)
        } else {
            self.inputs.push(step);
            Operand::Input(self.inputs.len() - 1)
        };
        if is_flag && matches!(operand, Operand::Input(_)) {
            self.emit(Action::LoadFlags, operand);
            return self.keep(step);
        }
        *self.operands.entry(step).or_insert(operand)
    }
}

impl Program {
    /// Keeps only the results that are read again, each in a slot that is free until its last use.
    fn give_slots(&mut self) {
        let (mut live, mut free) = (FxHashMap::default(), Vec::new());
        self.instructions.reverse();
        self.instructions.retain_mut(|(action, operand)| {
            let Operand::Kept(number) = operand else { return true };
            if let Action::Store = action {
                let Some(slot) = live.remove(number) else { return false };
                free.push(slot);
                *number = slot;
            } else {
                *number = *live.entry(*number).or_insert_with(|| free.pop().unwrap_or(self.slots));
                self.slots = self.slots.max(*number + 1);
            }
            true
        });
        self.instructions.reverse();
    }
}
