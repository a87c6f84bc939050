//! Which registers a function may still read from each op on. Compiled code that leaves hands over only those.

use smallvec::{SmallVec, smallvec};

use crate::code::{Function, Op, Register};

/// The most bits that one function's table may take.
const MAX_BITS: usize = 1 << 28;

type Bits = SmallVec<[u64; 4]>;

pub struct Liveness {
    /// A row of bits for each op.
    bits: Vec<u64>,
    row: usize,
}

impl Liveness {
    pub fn of(function: &Function) -> Option<Self> {
        let (count, row) = (function.ops.len(), function.reals.len() / 64 + 1);
        let mut this = Self { bits: (count * row * 64 <= MAX_BITS).then(|| vec![0; (count + 1) * row])?, row };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for at in (0..count).rev() {
                let mut live = this.kept_through(function, at);
                reads(function, at).into_iter().for_each(|register| live[register / 64] |= 1 << (register % 64));
                has_changed |= *this.row(at) != *live;
                this.bits[at * row..][..row].copy_from_slice(&live);
            }
        }
        Some(this)
    }

    /// The registers that are needed to run an op and what follows it.
    pub fn before(&self, at: usize) -> Vec<Register> {
        members(self.row(at))
    }

    pub fn is_needed(&self, register: Register, at: usize) -> bool {
        has(self.row(at), register)
    }

    /// The registers that are needed once an op has started.
    pub fn during(&self, function: &Function, at: usize) -> Vec<Register> {
        members(&self.kept_through(function, at))
    }

    fn kept_through(&self, function: &Function, at: usize) -> Bits {
        let (op, mut live): (_, Bits) = (&function.ops[at], smallvec![0; self.row]);
        let add =
            |live: &mut [u64], from: usize| live.iter_mut().zip(self.row(from)).for_each(|(it, more)| *it |= more);
        op.falls_through().then_some(at + 1).into_iter().chain(op.target()).for_each(|next| add(&mut live, next));
        writes(op).iter().for_each(|register| live[register / 64] &= !(1 << (register % 64)));
        function.handlers[at].into_iter().for_each(|handler| add(&mut live, handler));
        live
    }

    fn row(&self, at: usize) -> &[u64] {
        &self.bits[at * self.row..][..self.row]
    }
}

fn members(bits: &[u64]) -> Vec<Register> {
    (0..bits.len() * 64).filter(|&register| has(bits, register)).collect()
}

fn has(bits: &[u64], register: Register) -> bool {
    bits[register / 64] >> (register % 64) & 1 != 0
}

pub fn reads(function: &Function, at: usize) -> SmallVec<[Register; 4]> {
    match &function.ops[at] {
        Op::Move { from, .. } | Op::Unary { from, .. } | Op::Within { value: from, .. } => smallvec![*from],
        Op::JumpIf { condition: from, .. } | Op::Length { table: from, .. } => smallvec![*from],
        Op::Binary { left, right, .. } | Op::Compare { left, right, .. } => smallvec![*left, *right],
        Op::Load { table, index, .. } => smallvec![*table, *index],
        Op::Store { table, index, value, .. } => smallvec![*table, *index, *value],
        Op::Serve { arguments, .. } => arguments[..].into(),
        Op::Call { callee, arguments, .. } => arguments.iter().copied().chain(callee.chooser()).collect(),
        Op::Begin { callee, arguments, delivery } => {
            arguments.iter().copied().chain(callee.chooser()).chain(delivery.as_ref().map(|it| it.0)).collect()
        }
        Op::Return | Op::Yield => function.results[..].into(),
        Op::Constant { .. } | Op::Jump(_) | Op::Landing { .. } | Op::Wait | Op::Pull { .. } | Op::Mark { .. } => {
            smallvec![]
        }
    }
}

pub fn writes(op: &Op) -> &[Register] {
    match op {
        Op::Constant { to, .. }
        | Op::Move { to, .. }
        | Op::Unary { to, .. }
        | Op::Binary { to, .. }
        | Op::Compare { to, .. }
        | Op::Length { to, .. }
        | Op::Load { to, .. }
        | Op::Serve { to, .. }
        | Op::Pull { to, .. } => std::slice::from_ref(to),
        Op::Call { results, .. } => results,
        _ => &[],
    }
}
