//! The built-ins and the library. Those on numbers become a few ops, so that they compile with the code around them.

use burin_analysis_bee::tree::{Expr, Library};
use burin_analysis_bee::types::Type;

use super::{Lowerer, Operand};
use crate::code::{self, Arithmetic, Kind, Op, Register, Test, Unary};
use crate::service::Service;

impl Lowerer<'_> {
    pub(super) fn library(&mut self, rule: Library, arguments: &[Expr], ty: &Type) -> Register {
        use Library::*;
        let all_as =
            |this: &mut Self, ty: &Type| -> Vec<_> { arguments.iter().map(|it| this.value_as(it, ty)).collect() };
        match rule {
            Min | Max | Clamp => {
                let (values, kind) = (all_as(self, ty.base()), code::Kind::of(ty));
                let op = |at| if rule == Max || (rule == Clamp && at == 1) { Arithmetic::Max } else { Arithmetic::Min };
                (1..values.len()).fold(values[0], |best, at| self.binary(op(at), kind, best, values[at]))
            }
            Abs => {
                let value = self.value_as(&arguments[0], ty.base());
                self.abs(value, ty.base())
            }
            Ord | Chr => self.value_as(&arguments[0], ty),
            Sum => self.sum(&arguments[0], ty.base()),
            Gcd => {
                let values = all_as(self, &Type::Integer);
                self.serve(Service::Library(rule, Type::Integer), &values)
            }
            Upper | Lower | Trim | Find | Contains | Replace | Split | ParseZ | ParseR => {
                let texts = all_as(self, &Type::Text);
                self.serve_as(ty, Service::Library(rule, Type::Text), &texts)
            }
            Join => {
                let (items, separator) = (self.read(&arguments[0]), self.value_as(&arguments[1], &Type::Text));
                self.serve(Service::Library(rule, items.ty), &[items.register, separator])
            }
            Sorted | Reverse => {
                let Operand { register, ty: own } = self.value(&arguments[0]);
                self.serve(Service::Library(rule, own), &[register])
            }
            _ => {
                let value = self.read(&arguments[0]);
                self.library_on(rule, value)
            }
        }
    }

    fn library_on(&mut self, rule: Library, value: Operand) -> Register {
        let (register, kind) = (value.register, Kind::of(&value.ty));
        match (rule, value.ty.base()) {
            (Library::Length, _) => self.length(&value),
            (Library::Empty, _) => {
                let length = self.length(&value);
                self.not(length)
            }
            (Library::Sign, ty) => {
                let zero = self.constant(0, ty);
                let is_above = self.test(Test::Less, kind, zero, register);
                let is_below = self.test(Test::Less, kind, register, zero);
                self.binary(Arithmetic::Subtract, Kind::Signed, is_above, is_below)
            }
            (Library::Floor, Type::Real) => {
                let floor = self.unary(Unary::Floor, register);
                self.unary(Unary::Truncate, floor)
            }
            (Library::Kind, ty) if !matches!(ty, Type::Object(_) | Type::Trait(_)) => {
                self.serve(Service::Text(value.ty.kind().into()), &[])
            }
            _ => self.serve(Service::Library(rule, value.ty), &[register]),
        }
    }

    fn abs(&mut self, value: Register, ty: &Type) -> Register {
        match Kind::of(ty) {
            Kind::Real => self.unary(Unary::Abs, value),
            Kind::Unsigned => value,
            Kind::Signed => {
                let negated = self.negate(value, ty);
                self.binary(Arithmetic::Max, Kind::Signed, value, negated)
            }
        }
    }

    fn sum(&mut self, numbers: &Expr, ty: &Type) -> Register {
        let total = self.constant(0, ty);
        self.each_of(numbers, |this, number| {
            let number = this.convert(number, ty);
            let from = this.in_steps(Arithmetic::Add, total, number, ty);
            this.push(Op::Move { to: total, from });
        });
        total
    }
}
