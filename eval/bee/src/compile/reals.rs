//! Checking that reals are finite, once for a stretch of ops instead of after each.
//!
//! An infinity or a NaN stays one through a sum, a product, a root or a division of it. So a result that goes on into
//! one of those needs no check of its own. A stretch has no effects, and overwrites nothing that was needed where it
//! started. Any failure in it leaves there, and the machine finds the op that is at fault.

use burin_jit::{Binary, Test, Value};
use rustc_hash::FxHashMap;

use super::liveness::writes;
use super::translate::Translator;
use crate::code::{Arithmetic, Op, Register, Unary};

pub struct Stretch {
    pub start: usize,
    /// The results that nothing has yet shown to be finite.
    unchecked: Vec<Value>,
    /// The registers that hold such results, or did.
    holders: FxHashMap<Register, Value>,
}

impl Translator<'_, '_> {
    /// Before an op, ends the stretch unless the op can be part of it, and starts one if none is under way.
    pub fn continue_stretch(&mut self, op: &Op) {
        use Arithmetic::*;
        let has_no_effect = match op {
            Op::Constant { .. } | Op::Move { .. } | Op::Load { .. } | Op::Within { .. } => true,
            Op::Unary { op: Unary::Sqrt | Unary::FromSigned | Unary::FromUnsigned, .. } => true,
            Op::Binary { op, .. } => matches!(op, Add | Subtract | Multiply | Divide),
            _ => false,
        };
        if !has_no_effect || self.stretch.as_ref().is_some_and(|it| self.overwrites(op, it.start)) {
            self.end_stretch();
        }
        if has_no_effect && self.stretch.is_none() && !self.overwrites(op, self.at) {
            self.stretch = Some(Stretch { start: self.at, unchecked: Vec::new(), holders: <_>::default() });
        }
    }

    fn overwrites(&self, op: &Op, start: usize) -> bool {
        writes(op).iter().any(|&register| self.liveness.is_needed(register, start))
    }

    /// Gives a register a result that must be finite, and that can be so only if some of its operands are.
    pub fn set_finite(&mut self, to: Register, result: Value, vouched_for: &[Register]) {
        if let Some(Stretch { unchecked, holders, .. }) = &mut self.stretch {
            unchecked.retain(|value| vouched_for.iter().all(|it| holders.get(it) != Some(value)));
            unchecked.push(result);
        } else {
            self.require_finite(result);
        }
        self.set(to, result);
        self.note_holder(to, Some(result));
    }

    /// Any other real less itself is a NaN. This test needs no constant.
    pub fn require_finite(&mut self, real: Value) {
        let difference = self.procedure.function.binary(Binary::Subtract, real, real);
        let is_finite = self.procedure.function.test(Test::LessEqual, difference, difference);
        self.require(is_finite);
    }

    pub fn held_unchecked(&self, register: Register) -> Option<Value> {
        self.stretch.as_ref()?.holders.get(&register).copied()
    }

    pub fn note_holder(&mut self, register: Register, value: Option<Value>) {
        match (&mut self.stretch, value) {
            (Some(stretch), Some(value)) => _ = stretch.holders.insert(register, value),
            (Some(stretch), None) => _ = stretch.holders.remove(&register),
            (None, _) => {}
        }
    }

    pub fn end_stretch(&mut self) {
        let unchecked = self.stretch.as_mut().map(|it| std::mem::take(&mut it.unchecked));
        unchecked.into_iter().flatten().for_each(|value| self.require_finite(value));
        self.stretch = None;
    }
}
