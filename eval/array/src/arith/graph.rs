//! The steps of a calculation that treats every position alike.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Fold, Lane, Slice, SliceMut, Walk, Window};
use crate::{Complex, Data};

/// A step, by its position in the graph.
pub type Reg = usize;

/// A step that is done elsewhere, such as in compiled code. It gets one block of each operand, and gives false if the
/// graph fails.
pub type Routine = Arc<dyn Fn(&[Slice<'_>], SliceMut<'_>) -> bool + Send + Sync>;

/// Steps in the order that they run, and the arrays that they read.
#[derive(Default)]
pub struct Graph {
    pub steps: SmallVec<[Step; 5]>,
    pub(super) inputs: SmallVec<[Data; 2]>,
    has_guards: bool,
    /// The length of the rows that blocks must hold whole, if a step needs that.
    pub(super) row: Option<usize>,
}

pub struct Step {
    /// The lane of its result.
    pub lane: Lane,
    pub op: Op,
}

pub enum Op {
    Read(usize, Walk),
    /// The folds of a window that slides over floats.
    Slide(usize, Window),
    /// The fold of each row of floats, at every position of that row. See [`Graph::spread`].
    Spread(Fold, Reg),
    Constant(Constant),
    /// Integers wrap, and floats saturate. The graph fails if a character would have no such code point.
    Convert(Reg),
    Unary(Unary, Reg),
    Binary(Binary, Reg, Reg),
    /// The graph fails if any of these Booleans is true.
    Guard(Reg),
    Call(Routine, Vec<Reg>),
    /// Like `Call`, but it gives one item: the sum of the block. See [`Along::takes_sums`](super::Along::takes_sums).
    Sum(Routine, Vec<Reg>),
    /// A step that a routine has taken over.
    Skip,
}

#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Integer(i64),
    Number(Complex),
}

/// Each works on `F64`, and on the other lanes that it names.
#[derive(Clone, Copy, Debug)]
pub enum Unary {
    /// Any number.
    Negate,
    /// Any signed real.
    Abs,
    /// `Bool` alone.
    Not,
    /// `F32` too.
    Floor,
    TolerantFloor,
    /// `F32` too.
    Sqrt,
    /// Rounds to 16 bits, in `F32`.
    Half,
    Elementary(Elementary),
    Real(fn(f64) -> f64),
    /// `Complex` alone.
    Complex(fn(Complex) -> Complex),
    /// From `Complex` alone.
    Measure(fn(Complex) -> f64),
}

/// The functions of `F64` that have vector code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elementary {
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Sinh,
    Cosh,
    Tanh,
    Asin,
    Acos,
    Atan,
}

/// Integers wrap. Tolerant operations are for `F64`.
#[derive(Clone, Copy, Debug)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Floats, `I64` or `I32`. Integers floor, and `I32` needs a quotient that fits.
    Divide,
    TolerantDivide,
    /// The right operand modulo the left, in `F64`, `I64` or `I32`. `I32` needs a modulus that isn't zero.
    Residue,
    TolerantResidue,
    /// This is also Boolean and.
    Min,
    /// This is also Boolean or.
    Max,
    /// Bits of `I64`.
    And,
    /// Bits of `I64`.
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    TolerantEqual,
    TolerantLess,
    TolerantLessEqual,
    /// Whether the right `F64` is NaN although the left isn't.
    Lost,
    Integer(fn(i64, i64) -> i64),
    Real(fn(f64, f64) -> f64),
    Complex(fn(Complex, Complex) -> Complex),
}

impl Binary {
    pub fn is_test(self) -> bool {
        use Binary::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | TolerantEqual | TolerantLess | TolerantLessEqual | Lost)
    }
}

impl Graph {
    /// Reads an array, unless it is mixed.
    #[inline]
    pub fn read(&mut self, data: &Data, walk: Walk) -> Option<Reg> {
        let lane = match Slice::new(data)? {
            Slice::F64(items) if walk.is_still() => {
                return Some(self.constant(Lane::F64, Constant::Number(items[walk.position(0)].into())));
            }
            items => items.lane(),
        };
        self.inputs.push(data.clone());
        Some(self.push(lane, Op::Read(self.inputs.len() - 1, walk)))
    }

    #[inline]
    pub fn constant(&mut self, lane: Lane, value: Constant) -> Reg {
        self.push(lane, Op::Constant(value))
    }

    #[inline]
    pub fn convert(&mut self, lane: Lane, y: Reg) -> Reg {
        match (&self.steps[y].op, self.lane(y), lane) {
            (_, own, _) if own == lane => y,
            // Booleans are bytes already.
            (Op::Read(input, walk), Lane::Bool, Lane::U8) => self.push(lane, Op::Read(*input, walk.clone())),
            _ => self.push(lane, Op::Convert(y)),
        }
    }

    #[inline]
    pub fn unary(&mut self, op: Unary, y: Reg) -> Reg {
        self.push(if matches!(op, Unary::Measure(_)) { Lane::F64 } else { self.lane(y) }, Op::Unary(op, y))
    }

    #[inline]
    pub fn binary(&mut self, op: Binary, x: Reg, y: Reg) -> Reg {
        debug_assert_eq!(self.lane(x), self.lane(y));
        self.push(if op.is_test() { Lane::Bool } else { self.lane(y) }, Op::Binary(op, x, y))
    }

    pub fn guard(&mut self, failed: Reg) {
        self.has_guards = true;
        self.push(Lane::Bool, Op::Guard(failed));
    }

    #[inline]
    pub fn lane(&self, step: Reg) -> Lane {
        self.steps[step].lane
    }

    /// The array that a step reads, if it is such a step.
    pub fn input(&self, step: Reg) -> Option<&Data> {
        if let Op::Read(input, _) = self.steps[step].op { Some(&self.inputs[input]) } else { None }
    }

    /// Whether running may give no result.
    pub fn can_fail(&self) -> bool {
        self.has_guards || self.steps.iter().any(|step| matches!((&step.op, step.lane), (Op::Convert(_), Lane::Char)))
    }

    #[inline]
    pub(super) fn push(&mut self, lane: Lane, op: Op) -> Reg {
        self.steps.push(Step { lane, op });
        self.steps.len() - 1
    }
}

impl Op {
    /// The steps whose results it reads.
    pub fn operands(&self) -> SmallVec<[Reg; 2]> {
        match self {
            Self::Read(..) | Self::Slide(..) | Self::Constant(_) | Self::Skip => SmallVec::new(),
            Self::Convert(y) | Self::Unary(_, y) | Self::Spread(_, y) | Self::Guard(y) => SmallVec::from_slice(&[*y]),
            Self::Binary(_, x, y) => SmallVec::from_slice(&[*x, *y]),
            Self::Call(_, operands) | Self::Sum(_, operands) => SmallVec::from_slice(operands),
        }
    }
}
