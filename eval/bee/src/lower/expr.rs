//! Expressions, but for their operators and calls.

use burin_analysis_bee::tree::{Binary, Expr, ExprKind, Library, System, Unary, Variable};
use burin_analysis_bee::types::{Ends, Type};

use super::convert::fold;
use super::{Given, Label, Lowerer, Operand, Spot, is_real, item};
use crate::code::{Area, Op, Register, Word};
use crate::fault::{Fault, fault};
use crate::number::{Conversion, Span};
use crate::service::Service;
use crate::store::Packing;

impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Operand {
        let (mut value, is_constant) = self.borrow(expr);
        if is_constant {
            value.register = self.at(expr.range, |this| this.copy(value.register, &value.ty));
        }
        value
    }

    /// A value that is neither changed nor kept, so a constant needs no copy.
    pub(super) fn read(&mut self, expr: &Expr) -> Operand {
        self.borrow(expr).0
    }

    pub(super) fn read_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> (Vec<Register>, Vec<Type>) {
        exprs.into_iter().map(|expr| self.read(expr)).map(|it| (it.register, it.ty)).unzip()
    }

    /// A value, and whether it is part of a constant.
    pub(super) fn borrow(&mut self, expr: &Expr) -> (Operand, bool) {
        let ty = if expr.ty == Type::Untyped { Type::Integer } else { self.ty(expr) };
        let (register, is_constant) = self.at(expr.range, |this| match &expr.kind {
            _ if ty.is_scalar() && fold(expr).is_some() => (this.value_as(expr, &ty), false),
            ExprKind::Copy(constant) => (this.settled(constant).unwrap_or_else(|| this.read(constant).register), true),
            ExprKind::Variable(Variable::System(System::Error)) => (this.read_system(System::Error, &ty), true),
            ExprKind::Index(whole, _) | ExprKind::Field(whole, _) => this.part_of(whole, expr),
            ExprKind::Library(Library::First | Library::Last, whole) => this.part_of(&whole[0], expr),
            _ => (this.compute(expr, &ty), false),
        });
        (Operand { register, ty }, is_constant)
    }

    fn part_of(&mut self, whole: &Expr, expr: &Expr) -> (Register, bool) {
        let (whole, is_constant) = self.borrow(whole);
        let place = self.place_in(whole, expr);
        (self.load(&place, &self.ty(expr)), is_constant)
    }

    /// A module-level constant that is a scalar and has its value already, as part of the code.
    fn settled(&mut self, constant: &Expr) -> Option<Register> {
        let ExprKind::Variable(Variable::Global(id)) = &constant.kind else { return None };
        let global = self.world.catalogue.global(id, &constant.ty, &mut self.world.store);
        let cell = (global.is_declared && global.ty.is_scalar()).then_some(global.cell)?;
        Some(self.constant(self.world.store.load(cell, 0).ok()?, &constant.ty))
    }

    fn compute(&mut self, expr: &Expr, ty: &Type) -> Register {
        use ExprKind::*;
        match &expr.kind {
            Text(text) => self.serve(Service::Text(text.clone()), &[]),
            Zero => self.zero(ty),
            Variable(variable) => self.read_variable(variable, ty),
            Boxed(variable) => self.cell(variable, ty).0,
            Old(slot) => self.read_spot(Spot::Old(*slot)),
            // A cast to a text always makes a new one.
            Convert(operand) if *ty == Type::Text => {
                let (words, types) = self.read_all([&**operand]);
                self.serve(Service::Join(types), &words)
            }
            Convert(operand) => self.value_as(operand, ty),
            Unary(op, operand) => self.prefix(*op, operand, ty),
            Compare(first, links) if links.len() == 1 => {
                let first = self.comparand(first, &links[0]);
                self.link(first, &links[0]).0
            }
            Binary(self::Binary::And | self::Binary::Or, ..) | Compare(..) | All(_) | Any(_) => {
                let (holds, end) = (self.word(0), self.code.label());
                self.branch(expr, false, end);
                self.push(Op::Constant { to: holds, word: 1 });
                self.code.place(end);
                holds
            }
            Binary(op, left, right) => self.arithmetic(*op, Given::Expr(left), Given::Expr(right), ty),
            Member(value, within) => self.member(Given::Expr(value), within),
            TypeTest(value, wanted) => self.type_test(value, &self.concrete(wanted)),
            Range(..) | Domain => {
                let words = self.range_words(expr);
                self.serve(Service::Range(item(ty).clone()), &words)
            }
            Items(items) if matches!(ty, Type::Set(_)) => self.keyed(items.iter().map(|it| (it, None)), ty),
            Items(items) => {
                let items: Vec<_> = items.iter().map(|it| self.value_as(it, item(ty))).collect();
                self.serve(Service::Sequence(Packing::of(item(ty))), &items)
            }
            Entries(entries) => self.keyed(entries.iter().map(|(key, value)| (key, Some(value))), ty),
            Record(fields) => self.record(fields, ty),
            Build(source, head, value) => self.build(source, head, value.as_deref(), ty),
            Lambda(parameters, body) => self.lambda(parameters, body, ty),
            Slice(whole, bounds, ends) => {
                let whole = self.value(whole);
                let (words, ends) = self.slice_words(whole.register, bounds.as_deref(), *ends);
                self.serve(
                    if let Type::Array(..) = whole.ty { Service::View(ends) } else { Service::Part(ends) },
                    &words,
                )
            }
            Call(call) => self.call_value(call, ty),
            Library(rule, arguments) => self.library(*rule, arguments, ty),
            Template(text, arguments) => {
                let text = self.value_as(text, &Type::Text);
                let (words, types) = self.read_all(arguments);
                self.serve(Service::Template(types), &[vec![text], words].concat())
            }
            _ => self.fail(fault!(Unexpected, "this code has a mistake")),
        }
    }

    /// Jumps if a condition has this value, and computes no more of it than that takes.
    pub(super) fn branch(&mut self, condition: &Expr, is: bool, target: Label) {
        let onward = self.code.label();
        // Where to go once a part has settled the whole.
        let settled = |holds: bool| if holds == is { target } else { onward };
        self.at(condition.range, |this| match &condition.kind {
            ExprKind::Unary(Unary::Not, operand) => this.branch(operand, !is, target),
            ExprKind::Binary(op @ (Binary::And | Binary::Or), left, right) => {
                this.branch(left, *op == Binary::Or, settled(*op == Binary::Or));
                this.branch(right, is, target);
            }
            ExprKind::Compare(first, links) => {
                let mut left = this.comparand(first, &links[0]);
                for (at, link) in links.iter().enumerate() {
                    let holds;
                    (holds, left) = this.link(left, link);
                    let (is, target) = if at + 1 == links.len() { (is, target) } else { (false, settled(false)) };
                    this.jump_if(holds, is, target);
                }
            }
            ExprKind::All(source) | ExprKind::Any(source) => {
                let decider = matches!(condition.kind, ExprKind::Any(_));
                this.each(source, |this| match &source.filter {
                    Some(filter) => this.branch(filter, decider, settled(decider)),
                    None if decider => this.jump(settled(true)),
                    None => {}
                });
                this.jump(settled(!decider));
            }
            _ => {
                let holds = this.value(condition).register;
                this.jump_if(holds, is, target);
            }
        });
        self.code.place(onward);
    }

    pub(super) fn fail_unless(&mut self, condition: &Expr, fault: Fault) {
        let holds = self.code.label();
        self.branch(condition, true, holds);
        self.fail(fault);
        self.code.place(holds);
    }

    /// The words of a range, as [`Span::of_range`] reads them.
    pub(super) fn range_words(&mut self, range: &Expr) -> [Register; 4] {
        let ty = self.ty(range);
        let (item, counts) = (item(&ty), Span::counts(item(&ty)));
        let (one, of_step) = if counts { (1, &Type::Integer) } else { (1f64.to_bits(), &Type::Real) };
        match (&range.kind, item) {
            (ExprKind::Range(from, to, ends, step), _) => {
                let (from, to) = (self.value_as(from, item.base()), self.value_as(to, item.base()));
                let step = step.as_ref().map(|it| self.value_as(it, of_step));
                [from, to, step.unwrap_or_else(|| self.constant(one, of_step)), self.word(Span::flags(*ends))]
            }
            (ExprKind::Domain, Type::Domain(domain)) => {
                let (low, high) = Span::of_domain(domain).bounds();
                let bounds = if counts && domain.step < 0 { [high, low] } else { [low, high] };
                let [from, to] = bounds.map(|bound| self.constant_or_failure(Conversion::fit(bound, item), item));
                [from, to, self.constant(if counts { domain.step as Word } else { one }, of_step), self.word(0)]
            }
            _ => {
                let range = self.read(range).register;
                [(0, item), (1, item), (2, of_step), (3, &Type::Natural)].map(|(at, ty)| self.part(range, at, ty))
            }
        }
    }

    /// A sequence and the two bounds of a slice of it.
    pub(super) fn slice_words(
        &mut self,
        whole: Register,
        bounds: Option<&(Expr, Expr)>,
        ends: Ends,
    ) -> ([Register; 3], Ends) {
        match bounds {
            Some((from, to)) => ([whole, self.count(Given::Expr(from)), self.count(Given::Expr(to))], ends),
            None => ([whole, self.word(0), self.word(-1i64 as Word)], Ends::default()),
        }
    }

    pub(super) fn element(&mut self, table: Register, index: Register, item: &Type) -> Register {
        self.define(is_real(item), |to| Op::Load { to, table, index, area: Area::Elements(Packing::of(item)) })
    }

    pub(super) fn length(&mut self, Operand { register: table, ty }: &Operand) -> Register {
        match ty {
            Type::Set(_) | Type::Map(..) => self.serve(Service::Library(Library::Length, ty.clone()), &[*table]),
            _ => self.define(false, |to| Op::Length { to, table: *table, area: Area::Elements(Packing::of(item(ty))) }),
        }
    }
}
