//! Literals, zeros, and converting a value to the type that receives it.

use std::rc::Rc;

use burin_analysis_bee::tree::{self, Binary, Expr, ExprKind, Literal};
use burin_analysis_bee::types::{Size, Type};

use super::arithmetic::plain;
use super::{Given, Lowerer, Operand};
use crate::code::{Arithmetic, Kind, Op, Register, Unary, Word};
use crate::fault::Result;
use crate::number::{Conversion, Number, Span, fraction, limits, wide};
use crate::service::Service;
use crate::store::{Layout, Packing, Sorted};

/// The value of a literal, or of integer arithmetic on literals alone.
pub fn fold(expr: &Expr) -> Option<Result<Literal>> {
    let integer = |operand: &Expr| match (operand.ty == Type::Untyped).then(|| fold(operand))?? {
        Ok(Literal::Integer(value)) => Some(Ok(value)),
        other => other.err().map(Err),
    };
    match &expr.kind {
        ExprKind::Literal(literal) => Some(Ok(*literal)),
        ExprKind::Unary(tree::Unary::Negate, operand) if let ExprKind::Literal(Literal::Real(bits)) = operand.kind => {
            Some(Ok(Literal::Real((-f64::from_bits(bits)).to_bits())))
        }
        ExprKind::Unary(tree::Unary::Negate, operand) => {
            Some(integer(operand)?.and_then(|it| wide(Arithmetic::Subtract, 0, it)).map(Literal::Integer))
        }
        ExprKind::Unary(tree::Unary::Complement, operand) => Some(integer(operand)?.map(|it| Literal::Integer(!it))),
        ExprKind::Binary(op, left, right) if expr.ty == Type::Untyped || *op == Binary::Ratio => {
            let (plain, left, right) = (plain(*op)?, integer(left)?, integer(right)?);
            Some(left.and_then(|left| match op {
                Binary::Ratio => Ok(Literal::Ratio(left, right?)),
                _ => wide(plain, left, right?).map(Literal::Integer),
            }))
        }
        _ => None,
    }
}

/// A literal's word in one type, by way of its own.
fn word(literal: Literal, own: &Type, to: &Type) -> Result<Word> {
    let is_direct =
        matches!((literal, own, to.base()), (_, Type::Untyped, _) | (Literal::Ratio(..), _, Type::Fixed(_)));
    let first = if is_direct { to } else { own };
    let word = Conversion::new(own.clone(), first.clone()).take(Number::of_literal(literal, fraction(first))?)?;
    Conversion::new(first.clone(), to.clone()).apply(word)
}

impl Lowerer<'_> {
    pub(super) fn value_as(&mut self, expr: &Expr, to: &Type) -> Register {
        self.at(expr.range, |this| match fold(expr).filter(|_| to.is_scalar()) {
            Some(literal) => this.constant_or_failure(literal.and_then(|it| word(it, &this.ty(expr), to)), to),
            None => {
                let value = this.value(expr);
                this.convert(value, to)
            }
        })
    }

    pub(super) fn constant_or_failure(&mut self, word: Result<Word>, ty: &Type) -> Register {
        match word {
            Ok(word) => self.constant(word, ty),
            Err(fault) => self.fail(fault),
        }
    }

    /// Computes a value now, unless doing so later, or more than once, can make no difference.
    pub(super) fn given<'e>(&mut self, expr: &'e Expr, compute: fn(&mut Self, &Expr) -> Operand) -> Given<'e> {
        let can_wait = matches!(expr.kind, ExprKind::Zero) || fold(expr).is_some();
        if can_wait { Given::Expr(expr) } else { Given::Held(compute(self, expr)) }
    }

    pub(super) fn type_of(&self, given: &Given) -> Type {
        match given {
            Given::Expr(expr) => self.ty(expr),
            Given::Held(operand) => operand.ty.clone(),
        }
    }

    pub(super) fn take(&mut self, given: Given) -> Operand {
        match given {
            Given::Expr(expr) => self.value(expr),
            Given::Held(operand) => operand,
        }
    }

    /// As [`Self::take`], for a use that neither changes the value nor keeps any of it.
    pub(super) fn take_to_read(&mut self, given: Given) -> Operand {
        match given {
            Given::Expr(expr) => self.read(expr),
            Given::Held(operand) => operand,
        }
    }

    pub(super) fn take_as(&mut self, given: Given, to: &Type) -> Register {
        match given {
            Given::Expr(expr) => self.value_as(expr, to),
            Given::Held(operand) => self.convert(operand, to),
        }
    }

    /// An operand beside one of another type, which an untyped literal takes on.
    pub(super) fn take_beside(&mut self, given: Given, other: &Type) -> Operand {
        if self.type_of(&given) == Type::Untyped && other.is_number() && *other != Type::Untyped {
            return Operand { register: self.take_as(given, other.base()), ty: other.base().clone() };
        }
        self.take_to_read(given)
    }

    /// An index or a count, as a `Z`. An `N` that is too large for one is just as far outside any value.
    pub(super) fn count(&mut self, given: Given) -> Register {
        if *self.type_of(&given).base() != Type::Natural {
            return self.take_as(given, &Type::Integer);
        }
        let (count, most) = (self.take(given).register, self.word(i64::MAX as Word));
        self.binary(Arithmetic::Min, Kind::Unsigned, count, most)
    }

    pub(super) fn convert(&mut self, Operand { register, ty: from }: Operand, to: &Type) -> Register {
        if *to == Type::Text && from != Type::Text {
            return self.serve(Service::Join(vec![from]), &[register]);
        }
        if !to.is_scalar() || from == *to || from.base() == to {
            return register;
        }
        match (from.base(), to) {
            (Type::Real, Type::Integer) => return self.unary(Unary::Truncate, register),
            (Type::Natural, Type::Real) => return self.unary(Unary::FromUnsigned, register),
            (Type::Integer, Type::Real) => return self.unary(Unary::FromSigned, register),
            (Type::Fixed(fixed), Type::Real) => {
                let steps = self.unary(Unary::FromSigned, register);
                let step = self.constant(0.5f64.powi(fixed.fraction.into()).to_bits(), to);
                return self.binary(Arithmetic::Multiply, Kind::Real, steps, step);
            }
            _ => {}
        }
        let conversion = Conversion::new(from, to.clone());
        match kept_words(&conversion) {
            Some((low, high)) if (low..=high) == limits(&conversion.from) => {}
            Some((low, high)) => {
                let (low, span, conversion) = (low as Word, (high - low) as Word, conversion.into());
                self.push(Op::Within { value: register, low, span, conversion });
            }
            None => return self.serve_as(to, Service::Convert(conversion), &[register]),
        }
        register
    }

    pub(super) fn copy(&mut self, value: Register, ty: &Type) -> Register {
        if ty.is_scalar() { value } else { self.serve(Service::Copy, &[value]) }
    }

    /// What a variable of the type starts with.
    pub(super) fn zero(&mut self, ty: &Type) -> Register {
        match ty {
            Type::Domain(domain) => {
                let (span, zero) = (Span::of_domain(domain), Number::integer(0));
                self.constant_or_failure(Conversion::fit(if span.contains(zero) { zero } else { span.first() }, ty), ty)
            }
            Type::Text => self.serve(Service::Sequence(Packing::Characters), &[]),
            Type::List(item) | Type::Array(item, Size::Literal(0)) => {
                self.serve(Service::Sequence(Packing::of(item)), &[])
            }
            Type::Array(item, size) => {
                let array = self.serve(Service::Sequence(Packing::of(item)), &[]);
                let count = match size {
                    Size::Literal(count) => self.word((*count).min(i64::MAX as Word)),
                    Size::Held(variable) => self.read_variable(variable, &Type::Integer),
                };
                let zero = self.zero(item);
                self.serve(Service::Grow, &[array, count, zero]);
                array
            }
            Type::Set(_) | Type::Map(..) => self.serve(Service::Sorted(Sorted::new(ty)), &[]),
            Type::Record(_) => self.zeroed(Layout::of_record(ty).into()),
            _ => self.constant(0, ty),
        }
    }

    pub(super) fn zeroed(&mut self, layout: Rc<Layout>) -> Register {
        let mut fields = Vec::from_iter(layout.class.map(|class| self.word(class)));
        fields.resize(fields.len() + layout.fields.len(), 0);
        for (_, ty, at) in &layout.fields {
            fields[*at] = self.zero(&if layout.class.is_none() { ty.clone() } else { ty.portable() });
        }
        self.serve(Service::Record(layout), &fields)
    }
}

/// The values that a conversion takes, if they lie side by side and it keeps their words as they are.
fn kept_words(Conversion { from, to, domain }: &Conversion) -> Option<(i128, i128)> {
    let is_real = Kind::of(from) == Kind::Real || Kind::of(to) == Kind::Real;
    if is_real || fraction(from) != fraction(to) || (*to.base() == Type::Character && from.base() != to.base()) {
        return None;
    }
    let (low, high) = match *domain {
        None => (i128::MIN, i128::MAX),
        Some(Span::Counted { first, last, step: 1, .. }) => (first, last),
        Some(_) => return None,
    };
    let (given, taken) = (limits(from), limits(to));
    let (low, high) = (low.max(*given.start()).max(*taken.start()), high.min(*given.end()).min(*taken.end()));
    (low <= high).then_some((low, high))
}
