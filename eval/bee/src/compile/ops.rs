//! The ordinary case of each op, in the shared IR.

use burin_jit::{self as jit, Binary, Conversion, Math, Storage, Type, Value};

use super::bounds::Bounds;
use super::exits::always_leaves;
use super::known::Fact;
use super::translate::{Role, Translator};
use super::unit::Ask;
use crate::code::{Area, Arithmetic, Kind, Op, Register, Test, Unary};
use crate::number;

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
                let value = self.constant(word);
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
            Op::Binary { op, kind: Kind::Real, to, left, right } if let Some(f) = math(op) => {
                let (x, y) = (self.get_as(left, Type::F64), self.get_as(right, Type::F64));
                let result = self.procedure.math(f, x, y);
                self.require_finite(result);
                self.set(to, result);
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
                let holds = match self.known.decide(test, kind, x, y) {
                    Some(always) => self.constant(always.into()),
                    None => self.compare(test, kind, x, y),
                };
                self.set(to, holds);
                let word = self.get(to);
                self.known.note_comparison(word, (test, kind, x, y));
            }
            Op::Within { value, low, span, .. } => {
                let value = self.get_as(value, Type::I64);
                self.within(value, low, span);
            }
            Op::Length { to, table, area } => {
                let table = self.get_as(table, Type::I64);
                let length = self.length(area, table);
                self.set(to, length);
            }
            Op::Load { to, table, index, area } => {
                let (table, index) = (self.get_as(table, Type::I64), self.get_as(index, Type::I64));
                let value = self.load(area, table, index, self.function.reals[to]);
                self.set(to, value);
            }
            Op::Store { table, index, value, area } => {
                let (table, index) = (self.get_as(table, Type::I64), self.get_as(index, Type::I64));
                self.store(area, table, index, value);
            }
            Op::Jump(target) => self.go_to(self.target(target)),
            Op::JumpIf { condition, is, target } => self.jump_if(condition, is, target),
            Op::Landing { .. } => self.poll(),
            Op::Call { callee, ref arguments, ref results } => self.call(callee, arguments, results),
            Op::Return => self.finish(),
            _ => self.perform(),
        }
        op.falls_through()
    }

    fn jump_if(&mut self, condition: Register, is: bool, target: usize) {
        let is_rare = self.function.ops.get(self.at + 1).is_some_and(always_leaves);
        let next = if is_rare { self.procedure.cold_block() } else { self.procedure.block() };
        let (word, holds, target) = (self.get(condition), self.get_as(condition, Type::Bool), self.target(target));
        self.known.branch(word, is, target);
        match self.known.number(word) {
            Some(number) => self.procedure.jump(if (number != 0) == is { target } else { next }),
            None if is => self.procedure.branch(holds, target, next),
            None => self.procedure.branch(holds, next, target),
        }
        self.procedure.start(next);
    }

    /// Only a loop, or a procedure that makes calls, can be on a cycle.
    fn poll(&mut self) {
        let is_called = matches!(self.role, Role::Callee);
        if self.heads.contains_key(&self.at) || self.at > 0 || (is_called && self.function.makes_calls()) {
            let is_stopped = self.procedure.is_stopped();
            self.leave_if(is_stopped);
        }
    }

    pub fn load(&mut self, area: Area, table: Value, index: Value, is_real: bool) -> Value {
        self.once(Fact::Item(area, table, index), |this| {
            let position = this.position(area, table, index);
            this.known.narrow(position, Bounds::COUNT);
            this.procedure.load(table, storage(area, is_real), position)
        })
    }

    fn store(&mut self, area: Area, table: Value, index: Value, from: Register) {
        let storage = storage(area, self.function.reals[from]);
        let (position, value) = (self.position(area, table, index), self.get_as(from, storage.read_as()));
        self.procedure.store(table, storage, position, value);
        self.known.narrow(position, Bounds::COUNT);
        self.known.forget_items(|other| other.overlaps(area));
        self.known.learn(Fact::Item(area, table, index), value);
    }

    pub fn length(&mut self, area: Area, table: Value) -> Value {
        self.leave_on_failure(Ask::Leave);
        let length = self.procedure.length(table, area.storage());
        self.known.narrow(length, Bounds::COUNT);
        length
    }

    /// An index as it counts from the start. The step that uses it comes next.
    fn position(&mut self, area: Area, table: Value, index: Value) -> Value {
        let Bounds { low, high } = self.known.bounds(index);
        if low >= 0 || high >= 0 && !self.plan.counts_from_end(self.function) {
            self.leave_on_failure(if low >= 0 { Ask::Leave } else { Ask::LeaveEarly });
            return index;
        }
        let (length, is_negative) = (self.length(area, table), self.procedure.test(Test::Less, index, 0));
        let from_end = self.binary(Binary::Add, length, index);
        self.procedure.function.select(is_negative, from_end, index)
    }

    pub fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        self.procedure.function.binary(op, x, y)
    }

    fn unary(&mut self, op: Unary, from: Register) -> Value {
        let y = self
            .get_as(from, if matches!(op, Unary::FromSigned | Unary::FromUnsigned) { Type::I64 } else { Type::F64 });
        match op {
            Unary::FromSigned => self.procedure.convert(Conversion::ToFloat, y),
            Unary::FromUnsigned => self.procedure.convert(Conversion::UnsignedToFloat, y),
            Unary::Truncate => {
                let function = &mut self.procedure.function;
                let (magnitude, limit) =
                    (function.unary(jit::Unary::Abs, y), function.constant(Type::F64, INTEGER_LIMIT));
                let fits = function.test(Test::Less, magnitude, limit);
                self.require(fits);
                self.procedure.convert(Conversion::ToInteger, y)
            }
            Unary::Negate => self.procedure.function.unary(jit::Unary::Negate, y),
            Unary::Abs => self.procedure.function.unary(jit::Unary::Abs, y),
            Unary::Floor => self.procedure.function.unary(jit::Unary::Floor, y),
            Unary::Sqrt => self.procedure.function.unary(jit::Unary::Sqrt, y),
        }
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

/// Each gives a NaN where it would fail.
fn math(op: Arithmetic) -> Option<Math> {
    macro_rules! calling {
        ($($op:ident),*) => {
            match op {
                $(Arithmetic::$op => {
                    extern "C" fn f(x: f64, y: f64) -> f64 {
                        number::real(Arithmetic::$op, x, y).unwrap_or(f64::NAN)
                    }
                    Some(f)
                })*
                _ => None,
            }
        };
    }
    calling!(Remainder, Power, Root)
}

fn storage(area: Area, is_real: bool) -> Storage {
    if is_real && area.storage() == Storage::I64 { Storage::F64 } else { area.storage() }
}

fn type_of(kind: Kind) -> Type {
    if kind == Kind::Real { Type::F64 } else { Type::I64 }
}
