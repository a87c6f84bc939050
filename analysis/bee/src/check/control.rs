//! Statements that choose, repeat, or leave.

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};

use super::effects::Claim;
use super::flow::{Event, Label};
use super::scope::Role;
use super::statement::keyword;
use super::{Checker, missing};
use crate::entity::Entity;
use crate::tree::{Block, Expr, ExprKind, Loop, Match, Name, Passes, Slot, StatementKind, Trial, Variable};
use crate::types::Type;

pub(super) enum Enclosing {
    Loop { label: Option<Name>, redo: Label, next: Label, stop: Label },
    Trial(Marks, Part),
}

/// The points of a trial.
#[derive(Clone)]
pub(super) struct Marks {
    /// The start of each job, and then of `final`.
    stages: Vec<Label>,
    handlers: Label,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Job(usize),
    Handler,
}

impl Marks {
    fn last(&self) -> Label {
        self.stages[self.stages.len() - 1]
    }
}

impl Checker<'_> {
    pub(super) fn if_(&mut self, node: &ast::If) -> StatementKind {
        let (after, mut branches) = (self.frame.flow.label(), Vec::new());
        for branch in node.branches() {
            let condition = self.condition(branch.tests().next());
            branches.push((condition, self.branch(branch.block(), after)));
        }
        let otherwise = self.clause(node.otherwise());
        self.frame.flow.place(after);
        StatementKind::If(branches, otherwise)
    }

    /// A block that may be skipped, and that goes to a label if it isn't.
    fn branch(&mut self, node: Option<ast::Block>, after: Label) -> Block {
        let skipped = self.frame.flow.label();
        self.frame.flow.branch(skipped);
        let block = self.block(node);
        self.frame.flow.jump(after);
        self.frame.flow.place(skipped);
        block
    }

    fn clause(&mut self, node: Option<ast::Clause>) -> Block {
        self.block(node.and_then(|it| it.block()))
    }

    fn head(&mut self, node: Option<ast::Head>) -> Block {
        self.statements(node.into_iter().flat_map(|it| it.declarations()))
    }

    pub(super) fn start(&mut self, node: &ast::Start) -> StatementKind {
        self.scoped(node.range().end(), |checker| {
            let mut block = checker.head(node.head());
            block.extend(checker.clause(node.body()));
            StatementKind::Block(block)
        })
    }

    pub(super) fn with(&mut self, node: &ast::With) -> StatementKind {
        let modules: Vec<_> = ast::names(node).map(|it| Some((it.text().into(), self.module(&it)?))).collect();
        let (reported, is_known) = (self.summary.diagnostics.len(), modules.iter().all(Option::is_some));
        self.frame.scopes.withs.push(modules.into_iter().flatten().collect());
        let block = self.clause(node.body());
        self.frame.scopes.withs.pop();
        if !is_known {
            self.summary.diagnostics.extract_if(reported.., |it| it.code == Code::Undeclared.name()).for_each(drop);
        }
        StatementKind::Block(block)
    }

    pub(super) fn match_(&mut self, node: &ast::Match) -> StatementKind {
        let (selector, runs_all) = (self.value(node.selector()), node.runs_all());
        let (after, mut arms) = (self.frame.flow.label(), Vec::new());
        let mut is_sound = true;
        for arm in node.arms() {
            let before = self.summary.diagnostics.len();
            let values = arm.tests().map(|it| self.pattern(&it, &selector)).collect();
            is_sound &= self.summary.diagnostics.len() == before && !self.has_mistake(arm.range());
            let next = if runs_all { self.frame.flow.label() } else { after };
            arms.push((values, self.branch(arm.block(), next)));
            if runs_all {
                self.frame.flow.place(next);
                self.frame.flow.branch(after);
            }
        }
        if node.other().is_none() && !runs_all {
            if is_sound {
                self.check_coverage(node, &selector, &arms);
            }
            // One of the arms is certain to run.
            self.frame.flow.stop();
        }
        let other = self.clause(node.other());
        self.frame.flow.place(after);
        StatementKind::Match(Box::new(Match { runs_all, selector, arms, other }))
    }

    fn pattern(&mut self, node: &ast::Expr, selector: &Expr) -> Expr {
        let value = self.values_or_domain(node);
        if value.ty.item().is_some() && value.ty != Type::Text {
            return self.container(&selector.ty, value);
        }
        let value = self.settle_beside(value, &selector.ty);
        if !self.is_comparable(&selector.ty, &value.ty) {
            let message =
                format!("this is `{}`, which can't be compared with the selector's `{}`", value.ty, selector.ty);
            return self.reject(Code::Incomparable, value.range, &[&value.ty, &selector.ty], message);
        }
        value
    }

    pub(super) fn trial(&mut self, node: &ast::Trial) -> StatementKind {
        let clauses = |kind| node.clauses().filter(move |it| ast::sign(it) == kind);
        self.open_scope();
        let head = self.head(node.head());
        let stages = (0..=clauses(SyntaxKind::TryKw).count()).map(|_| self.frame.flow.label()).collect();
        let marks = Marks { stages, handlers: self.frame.flow.label() };
        let mut jobs = Vec::new();
        for (at, job) in clauses(SyntaxKind::TryKw).enumerate() {
            self.frame.flow.place(marks.stages[at]);
            self.frame.enclosing.push(Enclosing::Trial(marks.clone(), Part::Job(at)));
            self.may_fail();
            jobs.push(self.clause(Some(job)));
            self.frame.enclosing.pop();
        }
        self.frame.flow.jump(marks.last());
        self.frame.flow.place(marks.handlers);
        self.frame.enclosing.push(Enclosing::Trial(marks.clone(), Part::Handler));
        let cases = node.cases().map(|it| (self.condition(it.tests().next()), self.branch(it.block(), marks.last())));
        let cases = cases.collect();
        let miss = clauses(SyntaxKind::MissKw).next().map(|it| self.clause(Some(it)));
        self.frame.enclosing.pop();
        self.frame.flow.place(marks.last());
        let last = self.clause(clauses(SyntaxKind::FinalKw).next());
        self.close_scope(node.range().end());
        StatementKind::Trial(Box::new(Trial { head, jobs, cases, miss, last }))
    }

    /// Notes that a failure may take the state at this point to the enclosing trials' handlers.
    pub(super) fn may_fail(&mut self) {
        for enclosing in &self.frame.enclosing {
            match enclosing {
                Enclosing::Trial(marks, Part::Job(at)) => {
                    self.frame.flow.may_fail(marks.handlers, marks.stages[at + 1])
                }
                Enclosing::Trial(marks, Part::Handler) => self.frame.flow.branch(marks.last()),
                Enclosing::Loop { .. } => {}
            }
        }
    }

    /// `exit`, or a statement that leaves a part of a trial.
    pub(super) fn leave(&mut self, node: &ast::Command) -> Option<StatementKind> {
        use SyntaxKind::*;
        let sign = ast::sign(node);
        let kind = match sign {
            ExitKw => {
                let end = self.is_in_rule(node).then(|| Some(self.frame.rule.as_ref()?.end))??;
                self.frame.flow.jump(end);
                return Some(StatementKind::Exit);
            }
            FailKw => {
                let (code, text) = self.error_parts(node);
                StatementKind::Fail { code, text }
            }
            PassKw => StatementKind::Pass,
            ResumeKw => StatementKind::Resume,
            RetryKw => StatementKind::Retry,
            _ => StatementKind::Abort,
        };
        let (is_for_jobs, is_for_handlers) = (!matches!(sign, ResumeKw | RetryKw), !matches!(sign, FailKw | PassKw));
        let found = self.frame.enclosing.iter().rev().find_map(|it| match it {
            Enclosing::Trial(marks, part) if if *part == Part::Handler { is_for_handlers } else { is_for_jobs } => {
                Some((marks, *part))
            }
            _ => None,
        });
        let Some((marks, part)) = found else {
            let place = match (is_for_jobs, is_for_handlers) {
                (true, false) => "`try`",
                (false, true) => "`case` or `miss`",
                _ => "`try`, `case` or `miss`",
            };
            let message = format!("`{}` belongs in the {place} of a trial", sign.spellings().first()?);
            self.error(Code::Misplaced, keyword(node), message);
            return None;
        };
        let flow = &mut self.frame.flow;
        match (sign, part) {
            (ResumeKw, _) => {
                flow.note(Event::Resume);
                marks.stages[1..].iter().for_each(|it| flow.branch(*it));
            }
            (RetryKw, _) => flow.branch(marks.stages[0]),
            (FailKw | PassKw, Part::Job(at)) => flow.branch(marks.stages[at + 1]),
            _ => flow.branch(marks.last()),
        }
        flow.stop();
        Some(kind)
    }

    pub(super) fn loop_(&mut self, node: &ast::Loop) -> StatementKind {
        let end = node.range().end();
        self.open_scope();
        let head = self.head(node.head());
        let redo = self.frame.flow.here();
        let [next, done, stop] = [(); 3].map(|()| self.frame.flow.label());
        let source = node.source().map(|it| (self.walked(it.values()), it));
        let pass = self.frame.flow.here();
        let before = node.condition().map(|it| self.condition(Some(it)));
        if before.is_some() || source.is_some() {
            self.frame.flow.branch(done);
        }
        self.open_scope();
        let variables = source.as_ref().map(|(values, node)| self.loop_variables(node, values)).unwrap_or_default();
        let is_claimed = source.as_ref().is_some_and(|it| it.1.for_all().is_some()) && !variables.is_empty();
        if is_claimed {
            self.frame.claims.push(Claim { variables: variables.clone(), first_local: self.frame.locals.len() });
        }
        let label = node.head().and_then(|it| it.label()).map(|it| it.text().into());
        self.frame.enclosing.push(Enclosing::Loop { label, redo, next, stop });
        let body = self.clause(node.body());
        self.frame.claims.pop_if(|_| is_claimed);
        self.close_scope(node.then().map_or(end, |it| it.range().start()));
        self.frame.flow.place(next);
        let after = node.guard().map(|it| self.condition(it.condition()));
        if after.is_some() {
            self.frame.flow.branch(stop);
        }
        self.frame.flow.jump(pass);
        self.frame.flow.place(done);
        let then = self.clause(node.then());
        self.frame.enclosing.pop();
        self.frame.flow.place(stop);
        self.close_scope(end);
        let passes = match (source, &variables[..]) {
            (Some((source, _)), [first, rest @ ..]) => {
                Passes::For { first: *first, second: rest.first().copied(), source }
            }
            _ => Passes::Cycle { before, after },
        };
        StatementKind::Loop(Box::new(Loop { head, passes, body, then }))
    }

    fn loop_variables(&mut self, node: &ast::Source, values: &Expr) -> Vec<Slot> {
        let mut names = ast::names(node);
        let first = names.next().map(|it| self.loop_variable(&it, values.ty.item().unwrap_or(&Type::Unknown), values));
        let second = names.next().map(|name| match &values.ty {
            Type::Map(_, value) => self.loop_variable(&name, value, values),
            other => {
                let message = format!("only a map gives two variables their values, and this is `{other}`");
                self.reject(Code::Unsuited, values.range, &[other], message);
                self.loop_variable(&name, &Type::Unknown, values)
            }
        });
        first.into_iter().chain(second).collect()
    }

    fn loop_variable(&mut self, name: &SyntaxToken, item: &Type, values: &Expr) -> Slot {
        let range = name.text_range();
        let slot = match self.local(name.text()).map(|it| it.entity.clone()) {
            Some(Entity::Variable(Variable::Local(slot), ty)) if self.frame.notes[slot].role == Role::New => {
                self.resolve(name.text(), range);
                let is_untyped = matches!(&values.kind,
                    ExprKind::Range(from, to, ..) if from.ty == Type::Untyped && to.ty == Type::Untyped);
                self.coerce(Expr { ty: if is_untyped { Type::Untyped } else { item.clone() }, ..missing(range) }, &ty);
                self.note_assignment(&Variable::Local(slot), range);
                slot
            }
            _ => self.bind(name, item.clone(), Role::Other),
        };
        self.frame.flow.note(Event::Fill(slot));
        self.note_alias(slot, values);
        slot
    }

    pub(super) fn jump(&mut self, node: &ast::Jump) -> Option<StatementKind> {
        let (sign, wanted) = (ast::sign(node), node.label());
        let loops = self.frame.enclosing.iter().rev().filter_map(|it| match it {
            Enclosing::Loop { label, redo, next, stop } => Some((label.as_deref(), [*redo, *next, *stop])),
            Enclosing::Trial(..) => None,
        });
        let found = loops.enumerate().find(|(_, it)| wanted.as_ref().is_none_or(|wanted| it.0 == Some(wanted.text())));
        let Some((outwards, (_, [redo, next, stop]))) = found else {
            match wanted {
                Some(it) => self.error(
                    Code::Misplaced,
                    it.text_range(),
                    format!("no loop around this has the label `{}`", it.text()),
                ),
                None => self.error(
                    Code::Misplaced,
                    keyword(node),
                    format!("`{}` belongs in a loop", sign.spellings().first()?),
                ),
            }
            return None;
        };
        let (label, kind) = match sign {
            SyntaxKind::StopKw => (stop, StatementKind::Stop(outwards)),
            SyntaxKind::NextKw => (next, StatementKind::Next(outwards)),
            _ => (redo, StatementKind::Redo(outwards)),
        };
        self.frame.flow.jump(label);
        Some(kind)
    }
}
