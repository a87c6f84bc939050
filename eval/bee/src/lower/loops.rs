//! Loops, and the walks that `for`, builders and quantifiers share.

use burin_analysis_bee::tree::{Expr, ExprKind, Loop, Passes, Slot, Source, System, Variable};
use burin_analysis_bee::types::Type;

use super::{Builder, Construct, Label, Lowerer, Operand, item};
use crate::code::{Area, Arithmetic, Kind, Op, Register, Test};
use crate::fault::fault;
use crate::number::Span;
use crate::service::Service;
use crate::store::Packing;

/// A count that is about to start, and has at least one value.
struct Count {
    at: Register,
    kind: Kind,
    /// It ends once `counter`, which rises by 1, has come round to `end`. That is `at` itself unless there is a step.
    counter: Register,
    end: Register,
    step: Option<Register>,
}

impl Lowerer<'_> {
    pub(super) fn repeat(&mut self, Loop { head, passes, body, then }: &Loop) {
        let [stop, next, redo, ended] = [(); 4].map(|()| self.code.label());
        let visible = self.watch.visible.len();
        self.statements(head);
        self.constructs.push(Construct::Loop { stop, next, redo });
        let run = |this: &mut Self, variables: &[(Slot, Operand)]| {
            variables.iter().for_each(|(slot, value)| this.bind(*slot, value.clone()));
            let opening = this.open_step();
            this.block(body);
            this.code.place(next);
            this.close_pass(opening, variables.iter().map(|(slot, _)| *slot));
        };
        match passes {
            Passes::Cycle { before, after } => {
                let (count, end) =
                    (self.world.catalogue.options.counts_passes.then(|| self.word(0)), self.code.label());
                self.code.place(redo);
                self.push(Builder::landing(end));
                before.iter().for_each(|condition| self.branch(condition, false, ended));
                count.into_iter().for_each(|count| self.count_pass(count));
                run(self, &[]);
                after.iter().for_each(|condition| self.branch(condition, false, stop));
                self.jump(redo);
                self.code.place(end);
            }
            Passes::For { first, second, source } => {
                self.code.place(redo);
                self.walk(source, second.is_some(), ended, |this, values| {
                    run(this, &[*first].into_iter().chain(*second).zip(values).collect::<Vec<_>>());
                });
            }
        }
        self.code.place(ended);
        // No pass is left for a `next` in `then` to end.
        self.constructs.pop();
        self.constructs.push(Construct::Loop { stop, next: stop, redo });
        self.block(then);
        self.constructs.pop();
        self.code.place(stop);
        self.watch.visible.truncate(visible);
    }

    fn count_pass(&mut self, count: Register) {
        let (allowed, one) = (self.code.label(), self.word(1));
        let limit = self.read_system(System::MaxIteration, &Type::Integer);
        self.step(count, one);
        self.jump_if(limit, false, allowed);
        let is_within = self.test(Test::LessEqual, Kind::Unsigned, count, limit);
        self.jump_if(is_within, true, allowed);
        self.fail(fault!(Unexpected, "iteration limit exceeded"));
        self.code.place(allowed);
    }

    /// `stop`, `next` or `redo`, which picks its label from those three.
    pub(super) fn leave_loop(&mut self, outwards: usize, pick: fn([Label; 3]) -> Label) {
        let mut loops = self.constructs.iter().enumerate().rev().filter_map(|(at, construct)| match *construct {
            Construct::Loop { stop, next, redo } => Some((at, pick([stop, next, redo]))),
            Construct::Trial(_) => None,
        });
        let (at, target) = loops.nth(outwards).expect("the checker found this loop");
        self.leave(at + 1, target);
    }

    fn bind(&mut self, slot: Slot, value: Operand) {
        let ty = self.local_type(slot);
        let value = self.convert(value, &ty);
        self.write_variable(&Variable::Local(slot), &ty, value);
    }

    /// Runs a body with a bound variable at each value of its source.
    pub(super) fn each(&mut self, source: &Source, body: impl FnOnce(&mut Self)) {
        let visible = self.watch.visible.len();
        self.each_of(&source.values, |this, value| {
            this.bind(source.slot, value);
            body(this);
        });
        self.watch.visible.truncate(visible);
    }

    pub(super) fn each_of(&mut self, source: &Expr, body: impl FnOnce(&mut Self, Operand)) {
        let ended = self.code.label();
        self.walk(source, false, ended, |this, mut values| body(this, values.remove(0)));
        self.code.place(ended);
    }

    /// Runs a body with each value of a source, and for a map perhaps its value too.
    fn walk(&mut self, source: &Expr, wants_values: bool, ended: Label, body: impl FnOnce(&mut Self, Vec<Operand>)) {
        let ty = self.ty(source);
        let item = item(&ty).clone();
        if let Type::Range(_) = ty {
            let count = self.at(source.range, |this| this.count_through(source, &item, ended));
            return self.run_count(&count, |this| body(this, vec![Operand { register: count.at, ty: item }]));
        }
        let has_scalars = item.is_scalar() && !matches!(ty, Type::Map(..));
        let (whole, is_constant) = if has_scalars { self.borrow(source) } else { (self.value(source), false) };
        let whole = whole.register;
        let (snapshot, packing) = (self.code.ops.len(), Packing::of(&item));
        let mut columns = vec![(self.at(source.range, |this| this.serve(Service::Snapshot(packing), &[whole])), item)];
        if let (Type::Map(_, of_value), true) = (&ty, wants_values) {
            columns.push((self.serve(Service::Values(Packing::of(of_value)), &[whole]), (**of_value).clone()));
        }
        let (table, area, zero) = (columns[0].0, Area::Elements(packing), self.word(0));
        let length = self.at(source.range, |this| this.define(false, |to| Op::Length { to, table, area }));
        let count = self.count_up(zero, length, true, Kind::Signed, ended);
        self.run_count(&count, |this| {
            let values =
                columns.into_iter().map(|(table, ty)| Operand { register: this.element(table, count.at, &ty), ty });
            let values = values.collect();
            body(this, values);
        });
        // A sequence that no pass can change needs no snapshot.
        let is_sequence = !matches!(ty, Type::Set(_) | Type::Map(..));
        if is_sequence && (is_constant || !self.code.ops[snapshot..].iter().any(|op| op.may_change(area))) {
            self.code.ops[snapshot] = Op::Move { to: table, from: whole };
        }
    }

    fn count_through(&mut self, range: &Expr, item: &Type, ended: Label) -> Count {
        let words @ [from, to, ..] = self.range_words(range);
        if let ExprKind::Range(_, _, ends, None) = range.kind
            && !ends.skips_first
        {
            return self.count_up(from, to, ends.skips_last, Kind::of(item), ended);
        }
        self.count_in_steps(words, Kind::of(item), ended)
    }

    /// It takes the words of a range. The distance between its bounds is unsigned, so nothing here can overflow.
    fn count_in_steps(&mut self, [from, to, step, flags]: [Register; 4], kind: Kind, ended: Label) -> Count {
        use Arithmetic::*;
        let ([zero, one], [has_step, ascends]) = ([0, 1].map(|it| self.word(it)), [(); 2].map(|()| self.code.label()));
        self.jump_if(step, true, has_step);
        self.fail(Span::no_step());
        self.code.place(has_step);
        let [at, step, low, high, stride] = [from, step, from, to, step].map(|it| self.hold(it));
        let is_positive = self.test(Test::Less, Kind::Signed, zero, step);
        self.jump_if(is_positive, true, ascends);
        self.push(Op::Move { to: low, from: to });
        self.push(Op::Move { to: high, from });
        self.push(Op::Binary { op: WrappingSubtract, kind, to: stride, left: zero, right: step });
        self.code.place(ascends);

        let skips_first = self.binary(And, Kind::Unsigned, flags, one);
        let skips_last = self.binary(ShiftRight, Kind::Unsigned, flags, one);
        self.end_unless(Test::LessEqual, kind, low, high, ended);
        let distance = self.binary(WrappingSubtract, kind, high, low);
        self.end_unless(Test::LessEqual, Kind::Unsigned, skips_last, distance, ended);
        let distance = self.binary(WrappingSubtract, kind, distance, skips_last);
        let last = self.binary(Divide, Kind::Unsigned, distance, stride);
        self.end_unless(Test::LessEqual, Kind::Unsigned, skips_first, last, ended);
        let skipped = self.binary(Multiply, Kind::Signed, skips_first, step);
        self.step(at, skipped);
        self.step(last, one);
        Count { at, kind, counter: skips_first, end: last, step: Some(step) }
    }

    fn end_unless(&mut self, test: Test, kind: Kind, left: Register, right: Register, ended: Label) {
        let holds = self.test(test, kind, left, right);
        self.jump_if(holds, false, ended);
    }

    fn count_up(&mut self, from: Register, to: Register, skips_last: bool, kind: Kind, ended: Label) -> Count {
        self.end_unless(if skips_last { Test::Less } else { Test::LessEqual }, kind, from, to, ended);
        let (at, end) = (self.hold(from), self.hold(to));
        if !skips_last {
            let one = self.word(1);
            self.step(end, one);
        }
        Count { at, kind, counter: at, end, step: None }
    }

    fn run_count(&mut self, count: &Count, body: impl FnOnce(&mut Self)) {
        let (top, end) = (self.code.label(), self.code.label());
        self.code.place(top);
        let counter = (count.kind == Kind::Signed && count.step.is_none()).then_some(count.at);
        self.push(Op::Landing { end: end.0, visits: 0.into(), counter });
        body(self);
        let one = self.word(1);
        self.step(count.counter, one);
        count.step.into_iter().for_each(|step| self.step(count.at, step));
        let goes_on = self.test(Test::NotEqual, Kind::Signed, count.counter, count.end);
        self.jump_if(goes_on, true, top);
        self.code.place(end);
    }
}
