//! Where variables live: in registers, in cells of the store, or in a lambda's captures.

use std::collections::BTreeSet;

use burin_analysis_bee::tree::{Expr, Slot, System, Variable};
use burin_analysis_bee::types::Type;

use super::{Builder, Lowerer, is_real};
use crate::catalogue::Entry;
use crate::code::{Area, Op, Register, Word};
use crate::service::Service;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Spot {
    Local(Slot),
    Old(Slot),
}

#[derive(Clone, Copy)]
pub enum Home {
    Register(Register),
    /// The register holds a cell, which a boxed parameter can share.
    Cell(Register),
}

/// What a rule must do on entry, which is found by lowering it once without.
#[derive(Clone, Default, PartialEq)]
pub struct Needs {
    /// The locals that are passed with `@`.
    pub cells: BTreeSet<Slot>,
    /// The parameters that are read with `old`, with whether that is in the trait's contracts.
    pub olds: BTreeSet<(bool, Slot)>,
}

/// A lambda is its own first argument, and holds its function's id before its captures.
const LAMBDA: Register = 0;

impl Lowerer<'_> {
    pub(super) fn local_type(&self, slot: Slot) -> Type {
        self.concrete(&self.scope.locals[slot].ty)
    }

    /// A local's home, which is made at its first mention.
    pub(super) fn home(&mut self, slot: Slot) -> Home {
        let is_real = is_real(&self.local_type(slot));
        *self.scope.homes.entry(Spot::Local(slot)).or_insert_with(|| Home::Register(self.code.register(is_real)))
    }

    pub(super) fn read_spot(&mut self, spot: Spot) -> Register {
        let (Spot::Local(slot) | Spot::Old(slot)) = spot;
        let ty = self.local_type(slot);
        let home = match (self.scope.homes.get(&spot), &mut self.scope.captures) {
            (Some(&home), _) => home,
            (None, Some(captures)) => {
                let at = captures.iter().position(|it| *it == spot).unwrap_or_else(|| {
                    captures.push(spot);
                    captures.len() - 1
                });
                return self.part(LAMBDA, 1 + at, &ty);
            }
            (None, None) => {
                self.needs.olds.extend((spot == Spot::Old(slot)).then_some((self.scope.is_trait, slot)));
                self.home(slot)
            }
        };
        match home {
            Home::Register(register) => register,
            Home::Cell(cell) => self.load_word(cell, Area::Cell(None), &ty),
        }
    }

    pub(super) fn read_variable(&mut self, variable: &Variable, ty: &Type) -> Register {
        if let Variable::Local(slot) = *variable {
            return self.read_spot(Spot::Local(slot));
        }
        let (cell, area) = self.cell(variable, ty);
        self.load_word(cell, area, ty)
    }

    pub(super) fn read_system(&mut self, system: System, ty: &Type) -> Register {
        self.read_variable(&Variable::System(system), ty)
    }

    pub(super) fn write_variable(&mut self, variable: &Variable, ty: &Type, value: Register) {
        self.watch_write(variable, ty);
        if let Variable::Local(slot) = *variable
            && let Home::Register(to) = self.home(slot)
        {
            return self.push(Op::Move { to, from: value });
        }
        let (cell, area) = self.cell(variable, ty);
        self.store_word(cell, area, value);
    }

    /// The cell that holds a variable.
    pub(super) fn cell(&mut self, variable: &Variable, ty: &Type) -> (Register, Area) {
        let cell = match variable {
            Variable::Global(id) => self.world.catalogue.global(id, ty, &mut self.world.store).cell,
            Variable::System(system) => self.world.cell(*system),
            &Variable::Local(slot) => {
                if let Some(&Home::Cell(cell)) = self.scope.homes.get(&Spot::Local(slot)) {
                    return (cell, Area::Cell(None));
                }
                // A lambda or a contract calls only rules that write nothing, so for them a copy will do.
                self.needs.cells.extend((!self.scope.is_trait).then_some(slot));
                let value = self.read_spot(Spot::Local(slot));
                return (self.serve(Service::Bundle, &[value]), Area::Cell(None));
            }
        };
        (self.word(cell), Area::Cell(Some(cell)))
    }

    pub(super) fn lambda(&mut self, parameters: &[Slot], body: &Expr, ty: &Type) -> Register {
        let outer_code = std::mem::take(&mut self.code);
        let outer_homes = std::mem::take(&mut self.scope.homes);
        let outer_captures = self.scope.captures.replace(Vec::new());

        self.code.register(false);
        parameters.iter().for_each(|&slot| _ = self.home(slot));
        let end = self.code.label();
        self.push(Builder::landing(end));
        let result = if let Type::Lambda(_, result) = ty { result } else { ty };
        let value = self.value_as(body, result);
        self.push(Op::Return);
        self.code.place(end);

        let code = std::mem::replace(&mut self.code, outer_code);
        let captures = std::mem::replace(&mut self.scope.captures, outer_captures);
        self.scope.homes = outer_homes;
        let functions = &mut self.world.catalogue.functions;
        let id = functions.len();
        functions.push(Entry::Lowered(code.finish(id, "λ".into(), 1 + parameters.len(), vec![value], None).into()));
        let mut words = vec![self.word(id as Word)];
        words.extend(captures.into_iter().flatten().map(|spot| self.read_spot(spot)));
        self.serve(Service::Bundle, &words)
    }
}
