//! Loops, and the walks that `for`, builders and quantifiers share.

use burin_analysis_bee::tree::{Expr, ExprKind, Loop, Passes, Slot, Source, System, Variable};
use burin_analysis_bee::types::Type;

use super::{Builder, Construct, Label, Lowerer, Operand, item};
use crate::code::{Arithmetic, Kind, Op, Register, Test, Word};
use crate::fault::fault;
use crate::service::Service;
use crate::store::Packing;

/// A count that is about to start, and has at least one value.
struct Count {
    at: Register,
    /// It ends once `counter`, which rises by 1, has been `last`. That is `at` itself unless there is a step.
    counter: Register,
    last: Register,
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

    /// Runs a body at each position from `start` to just before `end`.
    pub(super) fn each_index(&mut self, start: Register, end: Register, body: impl FnOnce(&mut Self, Register)) {
        let ended = self.code.label();
        let count = self.count_up(start, end, true, Kind::Signed, ended);
        self.run_count(&count, ended, |this| body(this, count.at));
        self.code.place(ended);
    }

    /// Runs a body with each value of a source, and for a map perhaps its value too.
    fn walk(&mut self, source: &Expr, wants_values: bool, ended: Label, body: impl FnOnce(&mut Self, Vec<Operand>)) {
        let ty = self.ty(source);
        let item = item(&ty).clone();
        if let Type::Range(_) = ty {
            let count = self.at(source.range, |this| this.count_through(source, &item, ended));
            return self.run_count(&count, ended, |this| body(this, vec![Operand { register: count.at, ty: item }]));
        }
        let has_scalars = item.is_scalar() && !matches!(ty, Type::Map(..));
        let whole = if has_scalars { self.read(source) } else { self.value(source) }.register;
        let (snapshot, packing) = (self.code.ops.len(), Packing::of(&item));
        let mut columns = vec![(self.at(source.range, |this| this.serve(Service::Snapshot(packing), &[whole])), item)];
        if let (Type::Map(_, of_value), true) = (&ty, wants_values) {
            columns.push((self.serve(Service::Values(Packing::of(of_value)), &[whole]), (**of_value).clone()));
        }
        let (table, zero) = (columns[0].0, self.word(0));
        let length = self.at(source.range, |this| this.define(false, |to| Op::Length { to, table, packing }));
        let count = self.count_up(zero, length, true, Kind::Signed, ended);
        self.run_count(&count, ended, |this| {
            let values =
                columns.into_iter().map(|(table, ty)| Operand { register: this.element(table, count.at, &ty), ty });
            let values = values.collect();
            body(this, values);
        });
        let is_sequence = !matches!(ty, Type::Set(_) | Type::Map(..));
        if is_sequence && !self.code.ops[snapshot..].iter().any(|op| may_change(op, packing)) {
            self.code.ops[snapshot] = Op::Move { to: table, from: whole };
        }
    }

    fn count_through(&mut self, range: &Expr, item: &Type, ended: Label) -> Count {
        let words @ [from, to, step, flags] = self.range_words(range);
        if let ExprKind::Range(_, _, ends, None) = range.kind
            && !ends.skips_first
        {
            return self.count_up(from, to, ends.skips_last, Kind::of(item), ended);
        }
        let last = self.serve(Service::Count(item.clone()), &words);
        self.jump_if(last, false, ended);
        let (at, step, one, started) = (self.hold(from), self.hold(step), self.word(1), self.code.label());
        let skips_first = self.binary(Arithmetic::And, Kind::Unsigned, flags, one);
        self.jump_if(skips_first, false, started);
        self.step(at, step);
        self.code.place(started);
        Count { at, counter: one, last, step: Some(step) }
    }

    fn count_up(&mut self, from: Register, to: Register, skips_last: bool, kind: Kind, ended: Label) -> Count {
        let has_values = self.test(if skips_last { Test::Less } else { Test::LessEqual }, kind, from, to);
        self.jump_if(has_values, false, ended);
        let (at, last) = (self.hold(from), self.hold(to));
        if skips_last {
            let back = self.word(-1i64 as Word);
            self.step(last, back);
        }
        Count { at, counter: at, last, step: None }
    }

    fn run_count(&mut self, count: &Count, ended: Label, body: impl FnOnce(&mut Self)) {
        let (top, end) = (self.code.label(), self.code.label());
        self.code.place(top);
        self.push(Builder::landing(end));
        body(self);
        let is_last = self.test(Test::Equal, Kind::Signed, count.counter, count.last);
        self.jump_if(is_last, true, ended);
        let one = self.word(1);
        self.step(count.counter, one);
        count.step.into_iter().for_each(|step| self.step(count.at, step));
        self.jump(top);
        self.code.place(end);
    }
}

/// Whether an op could change a sequence that is packed so. If none in a loop can, it needs no snapshot.
fn may_change(op: &Op, packing: Packing) -> bool {
    match op {
        Op::Store { packing: stored, .. } => *stored == packing,
        Op::Serve { service, .. } => service.changes_sequences(),
        _ => matches!(op, Op::Call { .. } | Op::Wait | Op::Pull { .. } | Op::Yield),
    }
}
