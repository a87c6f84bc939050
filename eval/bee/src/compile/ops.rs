//! The ordinary case of each op, in the shared IR.

use burin_jit::{self as jit, Binary, Conversion, Overflowing, Type, Value, Whole};

use super::translate::{Role, Translator, always_leaves};
use super::unit::Ask;
use crate::code::{Arithmetic, Kind, Op, Register, Test, Unary};
use crate::store::Packing;

/// 2⁶³, which the magnitude of a real must be below for it to fit in a `Z`.
const INTEGER_LIMIT: f64 = 9_223_372_036_854_775_808.0;

impl Translator<'_, '_> {
    /// Translates the current op, and says whether the code goes on to the next.
    pub fn op(&mut self) -> bool {
        let op = &self.function.ops[self.at];
        self.continue_stretch(op);
        match *op {
            _ if always_leaves(op) => {
                self.leave_at(self.at);
                return false;
            }
            Op::Constant { to, word } => {
                let value = self.known.constant(word, || self.procedure.integer(word as i64));
                self.set(to, value);
            }
            Op::Move { to, from } => {
                let (value, unchecked) = (self.get(from), self.held_unchecked(from));
                self.set(to, value);
                self.note_holder(to, unchecked);
            }
            Op::Unary { op, to, from } => match (op, self.unary(op, from)) {
                (Unary::Sqrt, root) => self.set_finite(to, root, &[from]),
                (_, value) => self.set(to, value),
            },
            Op::Binary { op, kind: Kind::Real, to, left, right } if let Some(real) = real(op) => {
                let (x, y) = (self.get_as(left, Type::F64), self.get_as(right, Type::F64));
                let result = self.binary(real, x, y);
                self.set_finite(to, result, &[left, if real == Binary::Divide { left } else { right }]);
            }
            Op::Binary { op, kind, to, left, right } => {
                let (x, y) = (self.get_as(left, type_of(kind)), self.get_as(right, type_of(kind)));
                match if kind == Kind::Real { self.extreme(op, kind, x, y) } else { self.integer(op, kind, x, y) } {
                    Some(value) => self.set(to, value),
                    None => self.perform(),
                }
            }
            Op::Compare { test, kind, to, left, right } => {
                let (x, y) = (self.get_as(left, type_of(kind)), self.get_as(right, type_of(kind)));
                let holds = self.compare(test, kind, x, y);
                self.set(to, holds);
            }
            Op::Within { value, low, span, .. } => {
                let (value, low) = (self.get_as(value, Type::I64), self.procedure.integer(low as i64));
                let (above, span) = (self.binary(Binary::Subtract, value, low), self.procedure.integer(span as i64));
                let is_within = self.compare(Test::LessEqual, Kind::Unsigned, above, span);
                self.require(is_within);
            }
            Op::Length { to, table, packing } => self.index(|this| {
                let table = this.get_as(table, Type::I64);
                let length = this.procedure.length(table, packing.storage());
                this.set(to, length);
            }),
            Op::Load { to, table, index, packing } => {
                let key @ (_, table, index) = (packing, self.get_as(table, Type::I64), self.get_as(index, Type::I64));
                match self.known.elements.get(&key) {
                    Some(&value) => self.set(to, value),
                    None => self.index(|this| {
                        let index = this.position(table, index, packing);
                        let value = this.procedure.load(table, packing.storage(), index);
                        this.known.elements.insert(key, value);
                        this.set(to, value);
                    }),
                }
            }
            Op::Store { table, index, value, packing } => self.index(|this| {
                let (table, index) = (this.get_as(table, Type::I64), this.get_as(index, Type::I64));
                let (index, value) =
                    (this.position(table, index, packing), this.get_as(value, packing.storage().read_as()));
                this.procedure.store(table, packing.storage(), index, value);
                this.known.note_store(packing);
            }),
            Op::Jump(target) => self.procedure.jump(self.blocks[&target]),
            Op::JumpIf { condition, is, target } => {
                let (holds, next) = (self.get_as(condition, Type::Bool), self.procedure.block());
                let (then, otherwise) = if is { (self.blocks[&target], next) } else { (next, self.blocks[&target]) };
                self.procedure.branch(holds, then, otherwise);
                self.procedure.start(next);
            }
            Op::Landing { .. } => self.poll(),
            Op::Call { callee, ref arguments, ref results } => self.call(callee, arguments, results),
            Op::Return => self.finish(),
            _ => self.perform(),
        }
        op.falls_through()
    }

    /// Only a loop, or a procedure that makes calls, can be on a cycle.
    fn poll(&mut self) {
        let makes_calls = || self.function.ops.iter().any(|it| matches!(it, Op::Call { .. }));
        let is_inlined = matches!(self.role, Role::Inlined { .. });
        if self.blocks.contains_key(&self.at) || self.at > 0 || (!is_inlined && makes_calls()) {
            let is_stopped = self.procedure.is_stopped();
            self.leave_if(is_stopped);
        }
    }

    /// An index that is a negative constant counts from the end.
    fn position(&mut self, table: Value, index: Value, packing: Packing) -> Value {
        if self.known.number(index).is_none_or(|index| index >= 0) {
            return index;
        }
        let length = self.procedure.length(table, packing.storage());
        self.binary(Binary::Add, length, index)
    }

    fn require(&mut self, condition: Value) {
        self.leave_on_failure(Ask::Leave);
        self.procedure.check(condition);
    }

    fn leave_if(&mut self, condition: Value) {
        let (exit, next) = (self.exit(self.at, Ask::Leave), self.procedure.block());
        self.procedure.branch(condition, exit, next);
        self.procedure.start(next);
    }

    fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        self.procedure.function.binary(op, x, y)
    }

    fn compare(&mut self, test: Test, kind: Kind, x: Value, y: Value) -> Value {
        let test = match (test, kind) {
            (Test::Less, Kind::Unsigned) => return self.procedure.whole(Whole::LessUnsigned, x, y),
            (Test::LessEqual, Kind::Unsigned) => {
                let is_above = self.procedure.whole(Whole::LessUnsigned, y, x);
                return self.procedure.function.unary(jit::Unary::Not, is_above);
            }
            (Test::Equal, _) => jit::Test::Equal,
            (Test::NotEqual, _) => jit::Test::NotEqual,
            (Test::Less, _) => jit::Test::Less,
            (Test::LessEqual, _) => jit::Test::LessEqual,
        };
        self.procedure.function.test(test, x, y)
    }

    fn unary(&mut self, op: Unary, from: Register) -> Value {
        let y = self
            .get_as(from, if matches!(op, Unary::FromSigned | Unary::FromUnsigned) { Type::I64 } else { Type::F64 });
        match op {
            Unary::FromSigned => self.procedure.convert(Conversion::ToFloat, y),
            Unary::FromUnsigned => self.procedure.convert(Conversion::UnsignedToFloat, y),
            Unary::Truncate => {
                self.require_below(y, INTEGER_LIMIT);
                self.procedure.convert(Conversion::ToInteger, y)
            }
            Unary::Negate => self.procedure.function.unary(jit::Unary::Negate, y),
            Unary::Abs => self.procedure.function.unary(jit::Unary::Abs, y),
            Unary::Floor => self.procedure.function.unary(jit::Unary::Floor, y),
            Unary::Sqrt => self.procedure.function.unary(jit::Unary::Sqrt, y),
        }
    }

    /// Leaves unless a real's magnitude is below a limit, which that of a NaN never is.
    pub fn require_below(&mut self, real: Value, limit: f64) {
        let function = &mut self.procedure.function;
        let (magnitude, limit) = (function.unary(jit::Unary::Abs, real), function.constant(Type::F64, limit));
        let is_below = function.test(jit::Test::Less, magnitude, limit);
        self.require(is_below);
    }

    /// None for what the runtime computes, here and in the next.
    fn extreme(&mut self, op: Arithmetic, kind: Kind, x: Value, y: Value) -> Option<Value> {
        let takes_second = match op {
            Arithmetic::Min => self.compare(Test::Less, kind, y, x),
            Arithmetic::Max => self.compare(Test::Less, kind, x, y),
            _ => return None,
        };
        Some(self.procedure.function.select(takes_second, y, x))
    }

    fn integer(&mut self, op: Arithmetic, kind: Kind, x: Value, y: Value) -> Option<Value> {
        use {Overflowing as O, Whole as W};
        if let Some(&result) = self.known.results.get(&(op, kind, x, y)) {
            return Some(result);
        }
        let result = match op {
            Arithmetic::Add | Arithmetic::Subtract if self.known.number(y).is_some_and(|by| by > 0) => {
                self.stepped(op, kind, x, y)
            }
            Arithmetic::Add => self.checked(either(kind, O::Add, O::AddUnsigned), x, y),
            Arithmetic::Subtract => self.checked(either(kind, O::Subtract, O::SubtractUnsigned), x, y),
            Arithmetic::Multiply => self.checked(either(kind, O::Multiply, O::MultiplyUnsigned), x, y),
            Arithmetic::Divide => self.divide(either(kind, W::Quotient, W::QuotientUnsigned), x, y),
            Arithmetic::Remainder => self.divide(either(kind, W::Remainder, W::RemainderUnsigned), x, y),
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
                self.shift(op, either(kind, W::ShiftRight, W::ShiftRightUnsigned), x, y)
            }
            Arithmetic::WrappingAdd => self.binary(Binary::Add, x, y),
            Arithmetic::And => self.binary(Binary::And, x, y),
            Arithmetic::Or => self.binary(Binary::Or, x, y),
            Arithmetic::Xor => self.binary(Binary::Xor, x, y),
            _ => self.extreme(op, kind, x, y)?,
        };
        self.known.results.insert((op, kind, x, y), result);
        Some(result)
    }

    /// Adding or subtracting a positive constant has overflowed if the result went the wrong way: a quicker test.
    fn stepped(&mut self, op: Arithmetic, kind: Kind, x: Value, by: Value) -> Value {
        let result = self.binary(if op == Arithmetic::Add { Binary::Add } else { Binary::Subtract }, x, by);
        let (low, high) = if op == Arithmetic::Add { (x, result) } else { (result, x) };
        let went_right = self.compare(Test::Less, kind, low, high);
        self.require(went_right);
        result
    }

    fn checked(&mut self, op: Overflowing, x: Value, y: Value) -> Value {
        let (result, has_overflowed) = self.procedure.overflowing(op, x, y);
        self.leave_if(has_overflowed);
        result
    }

    fn divide(&mut self, op: Whole, x: Value, y: Value) -> Value {
        self.leave_on_failure(Ask::Leave);
        self.procedure.whole(op, x, y)
    }

    /// A shift to the left has overflowed unless shifting back undoes it.
    fn shift(&mut self, op: Arithmetic, rightwards: Whole, x: Value, count: Value) -> Value {
        let bits = self.procedure.integer(64);
        let is_in_range = self.procedure.whole(Whole::LessUnsigned, count, bits);
        self.require(is_in_range);
        if op == Arithmetic::ShiftRight {
            return self.procedure.whole(rightwards, x, count);
        }
        let shifted = self.procedure.whole(Whole::ShiftLeft, x, count);
        let back = self.procedure.whole(rightwards, shifted, count);
        let is_undone = self.procedure.function.test(jit::Test::Equal, back, x);
        self.procedure.check(is_undone);
        shifted
    }
}

fn real(op: Arithmetic) -> Option<Binary> {
    match op {
        Arithmetic::Add => Some(Binary::Add),
        Arithmetic::Subtract => Some(Binary::Subtract),
        Arithmetic::Multiply => Some(Binary::Multiply),
        Arithmetic::Divide => Some(Binary::Divide),
        _ => None,
    }
}

fn either<T>(kind: Kind, signed: T, unsigned: T) -> T {
    if kind == Kind::Signed { signed } else { unsigned }
}

fn type_of(kind: Kind) -> Type {
    if kind == Kind::Real { Type::F64 } else { Type::I64 }
}
