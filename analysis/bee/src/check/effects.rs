//! Notes what code reads, writes and calls, and holds the bodies of `for ∀` to their claim.

use burin_syntax_bee::Code;
use burin_syntax_core::TextRange;

use super::Checker;
use super::flow::Event;
use super::scope::Role;
use crate::summary::{Demand, Need, Routine};
use crate::tree::{Expr, ExprKind, Library, Slot, Variable};
use crate::types::Type;

/// The body of a `for ∀`.
pub(super) struct Claim {
    pub variables: Vec<Slot>,
    /// Its own locals are this one and those after.
    pub first_local: Slot,
}

/// A place, and then each thing that it is a part of.
pub(super) fn holders(place: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(place), |it| match &it.kind {
        ExprKind::Index(holder, _) | ExprKind::Slice(holder, ..) | ExprKind::Field(holder, _) => Some(holder),
        ExprKind::Library(Library::First | Library::Last, arguments) => arguments.first(),
        _ => None,
    })
}

/// The variable that a place is, or is in.
pub(super) fn root(place: &Expr) -> Option<&Variable> {
    match &holders(place).last()?.kind {
        ExprKind::Variable(variable) => Some(variable),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn note_read(&mut self, variable: &Variable, range: TextRange) {
        match variable {
            Variable::Local(slot) => {
                self.frame.notes[*slot].is_read = true;
                if !self.frame.locals[*slot].ty.is_scalar() {
                    self.frame.flow.note(Event::Read(*slot, range));
                }
            }
            Variable::Global(id) => self.frame.effects.reads.push(id.clone()),
            Variable::System(_) => {}
        }
    }

    /// A variable is given a new value.
    pub(super) fn note_assignment(&mut self, variable: &Variable, range: TextRange) {
        if let Variable::Local(slot) = *variable {
            self.frame.notes[slot].blank = None;
            self.frame.flow.note(Event::Fill(slot));
        }
        self.note_change(variable, &[Role::Boxed]);
        if self.frame.claims.iter().any(|it| !it.owns(variable)) {
            self.break_claim(range, variable);
        }
    }

    /// What a place holds is changed, for every holder.
    pub(super) fn note_write_through(&mut self, place: &Expr) {
        let Some(variable) = root(place) else { return };
        let names = self.with_aliases(variable);
        names.iter().for_each(|it| self.note_change(it, &[Role::Parameter, Role::Boxed]));
        let broken = self.frame.claims.iter().find_map(|claim| {
            let is_loops = |it: &Variable| claim.variables.iter().any(|slot| *it == Variable::Local(*slot));
            let is_indexed = holders(place).any(|it| match &it.kind {
                ExprKind::Index(_, index) => index.kind == ExprKind::Variable(Variable::Local(claim.variables[0])),
                _ => false,
            });
            names.iter().find(|it| !claim.owns(it)).filter(|_| !is_indexed && !names.iter().any(is_loops))
        });
        if let Some(variable) = broken {
            self.break_claim(place.range, variable);
        }
    }

    /// A local is bound to a value, and so counts as the name that the value was reached by.
    pub(super) fn note_alias(&mut self, slot: Slot, value: &Expr) {
        let is_copy = |it: &Expr| matches!(it.kind, ExprKind::Slice(..)) && it.ty == Type::Text;
        let is_own_copy = matches!(value.kind, ExprKind::Slice(..)) && matches!(value.ty, Type::List(_));
        if self.frame.locals[slot].ty.is_scalar() || is_own_copy || holders(value).any(is_copy) {
            return;
        }
        for name in root(value).map(|it| self.with_aliases(it)).unwrap_or_default() {
            let aliases = &mut self.frame.notes[slot].aliases;
            if aliases.len() < MOST_ALIASES && !aliases.contains(&name) {
                aliases.push(name);
            }
        }
    }

    /// The furthest names come first.
    fn with_aliases(&self, variable: &Variable) -> Vec<Variable> {
        let aliases = if let Variable::Local(slot) = variable { &self.frame.notes[*slot].aliases[..] } else { &[] };
        aliases.iter().chain([variable]).cloned().collect()
    }

    fn note_change(&mut self, variable: &Variable, shared: &[Role]) {
        match variable {
            Variable::Local(slot) if shared.contains(&self.frame.notes[*slot].role) => {
                let name = &self.frame.locals[*slot].name;
                self.frame.effects.flaw.get_or_insert_with(|| format!("writes through `{name}`"));
            }
            Variable::Global(id) => {
                self.frame.effects.flaw.get_or_insert_with(|| format!("writes the module's `{}`", id.name));
                self.frame.effects.writes.push(id.clone());
            }
            _ => {}
        }
    }

    fn break_claim(&mut self, range: TextRange, variable: &Variable) {
        let name = match variable {
            Variable::Local(slot) => &self.frame.locals[*slot].name,
            Variable::Global(id) => &id.name,
            Variable::System(_) => return,
        };
        let message = format!("the passes of `for ∀` must be independent, but they all write `{name}`");
        let hint = "a pass may write its own locals, and `a[i]` where `i` is exactly the loop's variable";
        self.report(crate::finding(Code::NotIndependent, range, message).with_hint(hint));
    }

    /// A statement does input or output, or deals with jobs.
    pub(super) fn note_outside(&mut self, keyword: &str, range: TextRange) {
        self.frame.effects.flaw.get_or_insert_with(|| format!("has a `{keyword}`"));
        if !self.frame.claims.is_empty() {
            let message = format!("the passes of `for ∀` must be independent, so its body can't have a `{keyword}`");
            self.error(Code::NotIndependent, range, message);
        }
    }

    pub(super) fn note_call(&mut self, routine: Routine, range: TextRange) {
        let claim = self.frame.claims.last().map(|_| Need::Isolation(Code::NotIndependent, "the body of `for ∀`"));
        match self.frame.need.clone().or(claim) {
            Some(need) => self.summary.demands.push(Demand { range, routine, need }),
            None if self.frame.effects.calls.last() == Some(&routine) => {}
            None => self.frame.effects.calls.push(routine),
        }
    }

    /// Runs a check of code that may call only isolated rules.
    pub(super) fn isolated<T>(&mut self, caller: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.need.replace(Need::Isolation(Code::NotIsolated, caller));
        let result = check(self);
        self.frame.need = outer;
        result
    }
}

/// Keeps a long series of locals, each bound to the one before, from taking quadratic time.
const MOST_ALIASES: usize = 64;

impl Claim {
    fn owns(&self, variable: &Variable) -> bool {
        matches!(variable, Variable::Local(slot) if *slot >= self.first_local || self.variables.contains(slot))
    }
}
