//! Trials. Every way out of one notes which it is, runs `final`, and then carries on that way.

use burin_analysis_bee::tree::{Expr, StatementKind, System, Trial, Variable};
use burin_analysis_bee::types::Type;

use super::{Construct, Label, Lowerer};
use crate::code::{Kind, Op, Register, Test, Word};
use crate::fault::DEFAULT_CODE;
use crate::service::Service;

/// A trial that is being lowered.
pub struct Guard {
    phase: Phase,
    /// What `$error` was outside it.
    outer_error: Register,
    /// The position in `onward` of the way that it is being left.
    way: Register,
    /// Each way out: how many constructs its label is inside, and the label.
    onward: Vec<(usize, Label)>,
    last: Label,
    end: Label,
    resume: Label,
    retry: Label,
}

#[derive(Clone, Copy)]
enum Phase {
    Job { next: Label },
    Handler,
    Final,
}

impl Lowerer<'_> {
    pub(super) fn trial(&mut self, trial: &Trial) {
        let [last, end, resume, retry, handle, unhandled, raise] = [(); 7].map(|()| self.code.label());
        let starts: Vec<_> = (0..=trial.jobs.len()).map(|_| self.code.label()).collect();
        let (visible, depth, outer_handler) = (self.watch.visible.len(), self.constructs.len(), self.code.handler);
        self.statements(&trial.head);
        let (outer_error, [way, job, pending]) = (self.error(), [(); 3].map(|()| self.word(0)));
        let guard = Guard { phase: Phase::Handler, outer_error, way, onward: Vec::new(), last, end, resume, retry };
        self.constructs.push(Construct::Trial(guard));

        self.code.handler = Some(handle);
        for (at, statements) in trial.jobs.iter().enumerate() {
            self.enter_phase(Phase::Job { next: starts[at + 1] });
            self.code.place(starts[at]);
            self.push(Op::Constant { to: job, word: at as Word });
            self.block(statements);
        }
        self.code.place(starts[trial.jobs.len()]);
        self.leave(depth, end);

        self.code.handler = Some(unhandled);
        self.enter_phase(Phase::Handler);
        self.code.place(resume);
        self.clear_error();
        self.switch(job, &starts[1..]);
        self.code.place(retry);
        self.clear_error();
        self.land();
        self.jump(starts[0]);
        self.code.place(handle);
        let handlers = trial.cases.iter().map(|(condition, block)| (Some(condition), block));
        for (condition, statements) in handlers.chain(trial.miss.iter().map(|block| (None, block))) {
            let other = self.code.label();
            condition.into_iter().for_each(|condition| self.branch(condition, false, other));
            self.block(statements);
            self.clear_error();
            self.leave(depth, end);
            self.code.place(other);
        }
        self.code.place(unhandled);
        let from = self.error();
        self.push(Op::Move { to: pending, from });
        self.leave(depth, raise);

        self.code.handler = outer_handler;
        self.enter_phase(Phase::Final);
        self.code.place(last);
        self.block(&trial.last);
        self.set_error(outer_error);
        self.carry_on();
        self.code.place(raise);
        self.serve(Service::Raise, &[pending]);
        self.code.place(end);
        self.watch.visible.truncate(visible);
    }

    fn enter_phase(&mut self, phase: Phase) {
        if let Some(Construct::Trial(guard)) = self.constructs.last_mut() {
            guard.phase = phase;
        }
    }

    /// After `final`, goes on the way that the trial was left.
    fn carry_on(&mut self) {
        let Some(Construct::Trial(Guard { way, onward, .. })) = self.constructs.pop() else { return };
        let labels: Vec<_> = onward.iter().map(|_| self.code.label()).collect();
        self.switch(way, &labels);
        for (label, (depth, target)) in labels.into_iter().zip(onward) {
            self.code.place(label);
            self.leave(depth, target);
        }
    }

    fn switch(&mut self, choice: Register, targets: &[Label]) {
        for (at, &target) in targets.iter().enumerate().skip(1) {
            let at = self.word(at as Word);
            let is_chosen = self.test(Test::Equal, Kind::Signed, choice, at);
            self.jump_if(is_chosen, true, target);
        }
        targets.iter().take(1).for_each(|&first| self.jump(first));
    }

    /// Leaves the construct at a position on the way to a label, and says whether its `final` will finish the jump.
    pub(super) fn leave_trial(&mut self, at: usize, depth: usize, target: Label) -> bool {
        let Construct::Trial(guard) = &mut self.constructs[at] else { return false };
        let Guard { phase, outer_error, way, last, .. } = *guard;
        if let Phase::Final = phase {
            self.set_error(outer_error);
            return false;
        }
        let word = guard.onward.len() as Word;
        guard.onward.push((depth, target));
        self.push(Op::Constant { to: way, word });
        self.jump(last);
        true
    }

    /// `pass`, `fail`, `resume`, `retry` or `abort`.
    pub(super) fn steer_trial(&mut self, statement: &StatementKind) {
        let way = self.constructs.iter().enumerate().rev().find_map(|(at, construct)| {
            let Construct::Trial(guard) = construct else { return None };
            match (statement, guard.phase) {
                (StatementKind::Pass | StatementKind::Fail { .. }, Phase::Job { next }) => Some((at + 1, next)),
                (StatementKind::Resume, Phase::Handler) => Some((at + 1, guard.resume)),
                (StatementKind::Retry, Phase::Handler) => Some((at + 1, guard.retry)),
                (StatementKind::Abort, Phase::Job { .. } | Phase::Handler) => Some((at, guard.end)),
                _ => None,
            }
        });
        let (depth, target) = way.expect("the checker found this trial");
        let StatementKind::Fail { code, text } = statement else { return self.leave(depth, target) };
        // The trials in between restore `$error` as they are left, so it is set only after them.
        let (from, kept, noted) =
            (self.new_error(code.as_ref(), text.as_ref()), self.code.register(false), self.code.label());
        self.push(Op::Move { to: kept, from });
        self.leave(depth, noted);
        self.code.place(noted);
        self.set_error(kept);
        self.jump(target);
    }

    pub(super) fn raise(&mut self, code: Option<&Expr>, text: Option<&Expr>) {
        let error = if code.or(text).is_none() { self.error() } else { self.new_error(code, text) };
        self.serve(Service::Raise, &[error]);
    }

    fn new_error(&mut self, code: Option<&Expr>, text: Option<&Expr>) -> Register {
        let code = code.map(|it| self.value_as(it, &Type::Integer)).unwrap_or_else(|| self.word(DEFAULT_CODE as Word));
        let text = text.map(|it| self.value_as(it, &Type::Text)).unwrap_or_else(|| self.zero(&Type::Text));
        self.serve(Service::Error, &[code, text])
    }

    /// Hands control to or from a coroutine. Each side keeps its own `$error`.
    pub(super) fn switch_over(&mut self, op: Op) {
        let own = self.error();
        self.push(op);
        self.set_error(own);
    }

    fn error(&mut self) -> Register {
        self.read_system(System::Error, &Type::Natural)
    }

    fn set_error(&mut self, error: Register) {
        self.write_variable(&Variable::System(System::Error), &Type::Natural, error);
    }

    fn clear_error(&mut self) {
        let none = self.word(self.world.no_error);
        self.set_error(none);
    }
}
