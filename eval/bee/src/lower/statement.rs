//! Statements, but for assignments, loops and trials.

use burin_analysis_bee::tree::{Block, Expr, Match, Statement, StatementKind, Store, Target};
use burin_analysis_bee::types::Type;
use burin_eval_core::OutputKind;
use burin_syntax_core::TextRange;

use super::{Construct, Given, Lowerer, Operand, is_real, item};
use crate::code::{Op, Test};
use crate::fault::{Fault, fault};
use crate::service::Service;

impl Lowerer<'_> {
    /// Statements in a scope of their own.
    pub(super) fn block(&mut self, statements: &[Statement]) {
        let visible = self.watch.visible.len();
        self.statements(statements);
        self.watch.visible.truncate(visible);
    }

    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for Statement { kind, range } in statements {
            let holding = self.code.holding();
            self.at(*range, |this| {
                let opening = this.open_step();
                this.statement(kind);
                this.close_statement(opening, kind);
            });
            self.code.release_to(holding);
        }
    }

    /// A bare expression whose value the session shows.
    pub(super) fn shown(&mut self, range: TextRange, expr: &Expr) -> Operand {
        self.at(range, |this| {
            let (opening, value) = (this.open_step(), this.value(expr));
            this.close_shown(opening, &value);
            value
        })
    }

    fn statement(&mut self, statement: &StatementKind) {
        use StatementKind::*;
        match statement {
            Assign(targets, values) => self.assign(targets, values),
            Unpack(targets, call) => {
                let results = self.call(call, None);
                targets.iter().zip(results).for_each(|(target, result)| self.store(target, Given::Held(result)));
            }
            Discard(value) => drop(self.read(value)),
            Super(call) => self.call_super(call),
            Show(value) => self.print([value], None, OutputKind::Display),
            Print { values, separator, ends_line } => {
                self.print(
                    values,
                    separator.as_ref(),
                    if *ends_line { OutputKind::Explicit } else { OutputKind::Text },
                );
            }
            Read { prompt, place } => {
                prompt.iter().for_each(|prompt| self.print([prompt], None, OutputKind::Text));
                let (ty, target) = (self.ty(place), Target { place: Some(place.clone()), store: Store::Share });
                let register = self.serve_as(&ty, Service::Read(ty.clone()), &[]);
                self.store(&target, Given::Held(Operand { register, ty }));
            }
            Expect(condition) => self.fail_unless(condition, fault!(Unexpected, "expectation failed")),
            Panic(None) => _ = self.fail(Fault::exit(0)),
            Panic(Some(status)) => {
                let status = self.value(status);
                self.serve(Service::Panic(status.ty), &[status.register]);
            }
            Scrap(map, key) => {
                self.watch_target(map);
                let map = self.value(map);
                let key = self.value_as(key, item(&map.ty).base());
                self.serve(Service::Remove, &[map.register, key]);
            }
            Stop(outwards) => self.leave_loop(*outwards, |[stop, _, _]| stop),
            Next(outwards) => self.leave_loop(*outwards, |[_, next, _]| next),
            Redo(outwards) => {
                self.land();
                self.leave_loop(*outwards, |[_, _, redo]| redo);
            }
            Exit => self.leave(0, self.exit),
            Begin(list, call) => self.begin(list.as_ref(), call),
            Wait(time) => {
                self.read_all(time);
                self.push(Op::Wait);
            }
            Yield => {
                self.hand_over_results();
                let is_in_trial = self.constructs.iter().any(|it| matches!(it, Construct::Trial(_)));
                if is_in_trial { self.switch_over(Op::Yield) } else { self.push(Op::Yield) }
            }
            Pull(target, rule, ty) => {
                let ty = self.concrete(ty);
                let register = self.code.temporary(is_real(&ty));
                self.switch_over(Op::Pull { to: register, rule: rule.clone().into() });
                self.store(target, Given::Held(Operand { register, ty }));
            }
            Raise { code, text } => self.raise(code.as_ref(), text.as_ref()),
            Fail { .. } | Pass | Resume | Retry | Abort => self.steer_trial(statement),
            If(branches, otherwise) => self.ladder(branches, otherwise),
            Block(statements) => self.block(statements),
            Match(choice) => self.choose(choice),
            Trial(trial) => self.trial(trial),
            Loop(repeated) => self.repeat(repeated),
        }
    }

    fn print<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>, separator: Option<&Expr>, kind: OutputKind) {
        let (mut words, types) = self.read_all(values);
        words.extend(separator.map(|it| self.value_as(it, &Type::Text)));
        self.serve(Service::Print(types, kind), &words);
    }

    fn ladder(&mut self, branches: &[(Expr, Block)], otherwise: &Block) {
        let end = self.code.label();
        for (condition, statements) in branches {
            let (other, holding) = (self.code.label(), self.code.holding());
            self.branch(condition, false, other);
            self.code.release_to(holding);
            self.block(statements);
            self.jump(end);
            self.code.place(other);
        }
        self.block(otherwise);
        self.code.place(end);
    }

    fn choose(&mut self, Match { runs_all, selector, arms, other }: &Match) {
        let selector = self.value(selector);
        let selector = Given::Held(Operand { register: self.hold(selector.register), ..selector });
        let (has_matched, end) = (self.word(0), self.code.label());
        for (values, statements) in arms {
            let (matched, missed, holding) = (self.code.label(), self.code.label(), self.code.holding());
            for value in values {
                let has_members = self.ty(value).item().is_some() && self.ty(value) != Type::Text;
                let holds = self.at(value.range, |this| match has_members {
                    true => this.member(selector.clone(), value),
                    false => this.relate(Test::Equal, selector.clone(), Given::Expr(value)),
                });
                self.jump_if(holds, true, matched);
            }
            self.code.release_to(holding);
            self.jump(missed);
            self.code.place(matched);
            self.block(statements);
            self.push(if *runs_all { Op::Constant { to: has_matched, word: 1 } } else { Op::Jump(end.0) });
            self.code.place(missed);
        }
        self.jump_if(has_matched, true, end);
        self.block(other);
        self.code.place(end);
    }
}
