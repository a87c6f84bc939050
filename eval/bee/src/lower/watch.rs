//! The marks that a trace needs: where each step starts and ends, and which variables can be seen there.

use burin_analysis_bee::tree::{Expr, ExprKind, Name, Parameter, Rule, Slot, StatementKind, Variable};
use burin_analysis_bee::types::Type;

use super::{Home, Lowerer, Operand};
use crate::code::Op;
use crate::trace::{Opening, Role, Watched};

#[derive(Default)]
pub struct Watch {
    /// The locals that are in scope and have been given a value.
    pub visible: Vec<Slot>,
    nesting: usize,
    /// The variables that the current statement declares, and those that it writes in.
    declared: Vec<Name>,
    written: Vec<Name>,
}

/// The position of a step's mark, if the code is traced.
type Mark = Option<usize>;

impl Lowerer<'_> {
    pub(super) fn open_step(&mut self) -> Mark {
        self.world.catalogue.options.is_traced.then(|| {
            self.push(Op::Mark { nesting: self.watch.nesting, opening: None });
            self.watch.nesting += 1;
            self.watch.declared.clear();
            self.watch.written.clear();
            self.code.ops.len() - 1
        })
    }

    /// The statements of `main` are a trace's outermost steps.
    pub(super) fn open_call(&mut self, rule: &Rule) -> Mark {
        self.watch.visible = rule.receiver.into_iter().chain(rule.parameters.iter().map(|it| it.slot)).collect();
        if *rule.name == *"main" { None } else { self.open_step() }
    }

    /// The step lasts until the call returns, so that a broken `ensure` is part of it.
    pub(super) fn close_call(&mut self, mark: Mark, rule: &Rule) {
        let Some(at) = mark else { return };
        let mut watched = |all: &[Parameter]| self.watched(all.iter().map(|it| it.slot));
        let (role, watched) = (Role::Call { arguments: watched(&rule.parameters) }, watched(&rule.results));
        self.code.ops[at] = Op::Mark { nesting: 0, opening: Some(Opening { role, watched }.into()) };
        self.push(Op::Mark { nesting: 1, opening: None });
    }

    pub(super) fn close_statement(&mut self, mark: Mark, statement: &StatementKind) {
        use StatementKind::*;
        let (declared, written) = (std::mem::take(&mut self.watch.declared), std::mem::take(&mut self.watch.written));
        match statement {
            _ if mark.is_none() => {}
            // The statements inside these tell what changed. A loop's may be too many to keep.
            If(..) | Block(_) | Match(_) | Trial(_) => self.close(mark, Role::Outline, Vec::new()),
            _ => {
                let watched = self.watched(self.watch.visible.clone());
                self.close(mark, Role::Statement { declared, written }, watched);
            }
        }
    }

    pub(super) fn close_pass(&mut self, mark: Mark, variables: impl Iterator<Item = Slot>) {
        let variables = self.watched(variables);
        self.close(mark, Role::Pass { variables }, Vec::new());
    }

    pub(super) fn close_shown(&mut self, mark: Mark, Operand { register, ty }: &Operand) {
        let value = Watched { name: "".into(), ty: ty.clone(), register: *register, is_cell: false };
        self.close(mark, Role::Outline, vec![value]);
    }

    fn close(&mut self, mark: Mark, role: Role, watched: Vec<Watched>) {
        let Some(at) = mark else { return };
        self.watch.nesting -= 1;
        self.code.ops[at] = Op::Mark { nesting: self.watch.nesting, opening: Some(Opening { role, watched }.into()) };
        self.push(Op::Mark { nesting: self.watch.nesting, opening: None });
    }

    fn watched(&mut self, slots: impl IntoIterator<Item = Slot>) -> Vec<Watched> {
        let locals = self.scope.locals;
        let watched = slots.into_iter().filter(|&slot| !locals[slot].name.is_empty()).map(|slot| {
            let (register, is_cell) = match self.home(slot) {
                Home::Register(register) => (register, false),
                Home::Cell(register) => (register, true),
            };
            Watched { name: locals[slot].name.clone(), ty: self.local_type(slot), register, is_cell }
        });
        watched.collect()
    }

    /// Notes a store, which declares a variable if it is the first.
    pub(super) fn watch_write(&mut self, variable: &Variable, ty: &Type) {
        match variable {
            _ if !self.world.catalogue.options.is_traced => {}
            Variable::Local(slot) if !self.watch.visible.contains(slot) => {
                self.watch.visible.push(*slot);
                self.watch.declared.push(self.scope.locals[*slot].name.clone());
            }
            Variable::Global(id) if !self.world.catalogue.global(id, ty, &mut self.world.store).is_declared => {
                self.watch.declared.push(id.name.clone());
            }
            _ => {}
        }
    }

    /// Notes the variable that a place is part of.
    pub(super) fn watch_target(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Index(whole, _) | ExprKind::Field(whole, _) | ExprKind::Slice(whole, ..) => {
                self.watch_target(whole)
            }
            ExprKind::Variable(Variable::Local(slot)) => self.watch.written.push(self.scope.locals[*slot].name.clone()),
            ExprKind::Variable(Variable::Global(id)) => self.watch.written.push(id.name.clone()),
            _ => {}
        }
    }
}
