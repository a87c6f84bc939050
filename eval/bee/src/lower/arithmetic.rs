//! Prefix operators, and the binary ones that aren't comparisons.

use burin_analysis_bee::tree::{self, Binary, Expr, Literal};
use burin_analysis_bee::types::{Fixed, Type};

use super::convert::fold;
use super::{Given, Lowerer, Operand};
use crate::code::{Arithmetic, Kind, Register, Unary, Word};
use crate::fault::fault;
use crate::number::fraction;
use crate::service::Service;

/// What an operator does to numbers.
pub fn plain(op: Binary) -> Option<Arithmetic> {
    Some(match op {
        Binary::Add => Arithmetic::Add,
        Binary::Subtract => Arithmetic::Subtract,
        Binary::Multiply => Arithmetic::Multiply,
        Binary::Divide | Binary::Ratio => Arithmetic::Divide,
        Binary::Remainder => Arithmetic::Remainder,
        Binary::Power => Arithmetic::Power,
        Binary::Root => Arithmetic::Root,
        Binary::ShiftLeft => Arithmetic::ShiftLeft,
        Binary::ShiftRight => Arithmetic::ShiftRight,
        Binary::BitAnd => Arithmetic::And,
        Binary::BitOr => Arithmetic::Or,
        Binary::Xor => Arithmetic::Xor,
        Binary::And | Binary::Or | Binary::Union | Binary::Intersection | Binary::Difference => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn prefix(&mut self, op: tree::Unary, operand: &Expr, ty: &Type) -> Register {
        let value = self.value_as(operand, ty);
        match op {
            tree::Unary::Not => self.not(value),
            tree::Unary::Negate => self.negate(value, ty),
            tree::Unary::Complement => {
                let ones = self.word(Word::MAX);
                self.binary(Arithmetic::Xor, Kind::of(ty), value, ones)
            }
        }
    }

    pub(super) fn negate(&mut self, value: Register, ty: &Type) -> Register {
        if Kind::of(ty) == Kind::Real {
            return self.unary(Unary::Negate, value);
        }
        let zero = self.word(0);
        self.in_steps(Arithmetic::Subtract, zero, value, ty)
    }

    /// Adds or subtracts two words of a type, and holds the result to any container that it has.
    pub(super) fn in_steps(&mut self, op: Arithmetic, left: Register, right: Register, ty: &Type) -> Register {
        let register = self.binary(op, Kind::of(ty), left, right);
        let Type::Fixed(Fixed { fraction, .. }) = *ty else { return register };
        self.convert(Operand { register, ty: Type::Fixed(Fixed { whole: 63 - fraction, fraction }) }, ty)
    }

    pub(super) fn arithmetic(&mut self, op: Binary, left: Given, right: Given, ty: &Type) -> Register {
        let ty = if *ty == Type::Untyped { &Type::Integer } else { ty.base() };
        let service = match (op, ty) {
            (Binary::Add, Type::Text) => {
                let (left, right) = (self.take_to_read(left), self.take_to_read(right));
                let are_texts = left.ty == Type::Text && right.ty == Type::Text;
                let service = if are_texts { Service::Concatenate } else { Service::Join(vec![left.ty, right.ty]) };
                return self.serve(service, &[left.register, right.register]);
            }
            (_, Type::Text) => {
                let (text, times) = (self.take_as(left, ty), self.count(right));
                return self.serve(Service::Repeat, &[text, times]);
            }
            (_, Type::Array(..) | Type::List(_)) => Service::Concatenate,
            (Binary::Union, _) => Service::Combine(|first, second| first || second),
            (Binary::Intersection, _) => Service::Combine(|first, second| first && second),
            (Binary::Difference, _) => Service::Combine(|first, second| first != second),
            _ => match (plain(op), ty) {
                (Some(op), Type::Fixed(container)) => return self.fixed(op, left, right, *container),
                (Some(op), _) => return self.numeric(op, left, right, ty),
                (None, _) => return self.fail(fault!(Unexpected, "this operator takes no numbers")),
            },
        };
        let words = [self.take(left).register, self.take(right).register];
        self.serve(service, &words)
    }

    fn numeric(&mut self, op: Arithmetic, left: Given, right: Given, ty: &Type) -> Register {
        let is_two = matches!(right, Given::Expr(expr) if matches!(fold(expr), Some(Ok(Literal::Integer(2)))));
        let (kind, left) = (Kind::of(ty), self.take_as(left, ty));
        let right = match op {
            Arithmetic::Power if is_two => return self.binary(Arithmetic::Multiply, kind, left, left),
            Arithmetic::Root if is_two => return self.unary(Unary::Sqrt, left),
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => self.count(right),
            _ => self.take_as(right, ty),
        };
        self.binary(op, kind, left, right)
    }

    fn fixed(&mut self, op: Arithmetic, left: Given, right: Given, container: Fixed) -> Register {
        let (of_left, of_right, ty) = (self.type_of(&left), self.type_of(&right), Type::Fixed(container));
        let left = self.take_beside(left, &of_right);
        let right = self.take_beside(right, if op == Arithmetic::Power { &Type::Integer } else { &of_left });
        let is_in_steps = |it: &Operand| Kind::of(&it.ty) == Kind::Signed && fraction(&it.ty) == container.fraction;
        if matches!(op, Arithmetic::Add | Arithmetic::Subtract) && is_in_steps(&left) && is_in_steps(&right) {
            return self.in_steps(op, left.register, right.register, &ty);
        }
        self.serve(Service::Fixed(op, [left.ty, right.ty], container), &[left.register, right.register])
    }
}
