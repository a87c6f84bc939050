//! Writing kernel steps in the compiler's IR.

use burin_array::arith::{Binary, Constant, Graph, Lane, Op, Reg, Unary};
use burin_jit::{self as ir, Function, Loop, Test, Type, Value};

use crate::native::{extreme, tolerant_divide, tolerant_test};

/// Where a parameter of a loop comes from. Constants are parameters too, so that one loop serves for any values.
pub enum Argument {
    Step(Reg),
    Constant(Constant),
}

/// For each step, the lane of the loop that could compute it. A Boolean belongs to the lane of what it compares.
pub fn loop_lanes(graph: &Graph) -> Vec<Option<Lane>> {
    use Binary::*;
    let mut lanes: Vec<Option<Lane>> = Vec::new();
    for step in &graph.steps {
        let lane = match (&step.op, step.lane) {
            (&Op::Unary(Unary::Not, y), _) => lanes[y],
            (&Op::Binary(op, x, y), _) if graph.lane(y) == Lane::Bool => {
                lanes[y].filter(|_| lanes[x] == lanes[y] && matches!(op, Min | Max | NotEqual))
            }
            (&Op::Convert(y), lane) if graph.lane(y) == Lane::Bool => lanes[y].filter(|&own| own == lane),
            (Op::Unary(Unary::Negate | Unary::Abs | Unary::Floor | Unary::Sqrt, _), lane)
            | (Op::Binary(Add | Subtract | Multiply | TolerantDivide | Min | Max | And | Xor, ..), lane)
            | (Op::Binary(Divide, ..), lane @ (Lane::F32 | Lane::F64)) => Some(lane),
            (&Op::Binary(op, _, y), _) if op.is_test() && !matches!(op, Lost) => Some(graph.lane(y)),
            _ => None,
        };
        lanes.push(lane.filter(|lane| (Lane::I32..=Lane::F64).contains(lane)));
    }
    lanes
}

pub struct Lowering<'a> {
    graph: &'a Graph,
    lanes: &'a [Option<Lane>],
    is_stored: &'a [bool],
    of: Type,
    function: Function,
    arguments: Vec<Argument>,
    values: Vec<Option<Value>>,
}

impl<'a> Lowering<'a> {
    /// The loop that computes a step, from the nearest steps that are stored or that it can't compute.
    pub fn lower(
        graph: &'a Graph,
        lanes: &'a [Option<Lane>],
        is_stored: &'a [bool],
        root: Reg,
        sums: bool,
    ) -> (Loop, Vec<Argument>) {
        let of = match graph.lane(root) {
            Lane::I32 => Type::I32,
            Lane::I64 => Type::I64,
            Lane::F32 => Type::F32,
            _ => Type::F64,
        };
        let (function, arguments, values) = (Function::default(), Vec::new(), vec![None; root]);
        let mut this = Self { graph, lanes, is_stored, of, function, arguments, values };
        this.compute(root);
        let is_uniform = this.arguments.iter().map(|it| matches!(it, Argument::Constant(_))).collect();
        (Loop { function: this.function, is_uniform, sums }, this.arguments)
    }

    fn operand(&mut self, step: Reg) -> Value {
        if let Some(value) = self.values[step] {
            return value;
        }
        // A stored Boolean is a byte, so the loop finds its mask again.
        let value = if self.lanes[step].is_some() && (!self.is_stored[step] || self.graph.lane(step) == Lane::Bool) {
            self.compute(step)
        } else {
            let op = &self.graph.steps[step].op;
            self.arguments.push(if let Op::Constant(it) = op { Argument::Constant(*it) } else { Argument::Step(step) });
            self.function.parameter(self.of)
        };
        *self.values[step].insert(value)
    }

    fn compute(&mut self, step: Reg) -> Value {
        match self.graph.steps[step].op {
            Op::Unary(op, y) => {
                let op = match op {
                    Unary::Negate => ir::Unary::Negate,
                    Unary::Abs => ir::Unary::Abs,
                    Unary::Floor => ir::Unary::Floor,
                    Unary::Sqrt => ir::Unary::Sqrt,
                    _ => ir::Unary::Not,
                };
                let y = self.operand(y);
                self.function.unary(op, y)
            }
            Op::Binary(op, x, y) => {
                let (y, x) = (self.operand(y), self.operand(x));
                self.binary(op, x, y)
            }
            Op::Convert(mask) => {
                let (mask, one, zero) = (self.operand(mask), self.constant(1.0), self.constant(0.0));
                self.function.select(mask, one, zero)
            }
            _ => unreachable!("no loop computes this step"),
        }
    }

    /// Each follows the kernel of the same name.
    fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        use ir::Binary::{Add, And, Divide, Multiply, Or, Subtract, Xor};
        let is_mask = self.function.type_of(y) == Type::Bool;
        let f = &mut self.function;
        match op {
            Binary::Add => f.binary(Add, x, y),
            Binary::Subtract => f.binary(Subtract, x, y),
            Binary::Multiply => f.binary(Multiply, x, y),
            Binary::Divide => f.binary(Divide, x, y),
            Binary::And => f.binary(And, x, y),
            Binary::Xor => f.binary(Xor, x, y),
            Binary::Min if is_mask => f.binary(And, x, y),
            Binary::Max if is_mask => f.binary(Or, x, y),
            Binary::NotEqual if is_mask => f.binary(Xor, x, y),
            Binary::Equal => f.test(Test::Equal, x, y),
            Binary::NotEqual => f.test(Test::NotEqual, x, y),
            Binary::Less => f.test(Test::Less, x, y),
            Binary::LessEqual => f.test(Test::LessEqual, x, y),
            Binary::Min | Binary::Max => extreme(f, matches!(op, Binary::Max), x, y),
            Binary::TolerantDivide => tolerant_divide(f, x, y),
            Binary::TolerantEqual => tolerant_test(f, Test::Equal, x, y),
            Binary::TolerantLess => tolerant_test(f, Test::Less, x, y),
            Binary::TolerantLessEqual => tolerant_test(f, Test::LessEqual, x, y),
            _ => unreachable!("no loop computes {op:?}"),
        }
    }

    fn constant(&mut self, value: f64) -> Value {
        self.function.constant(self.of, value)
    }
}
