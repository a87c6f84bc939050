//! Whole functions: their parameters, contracts and results.

use burin_analysis_bee::tree::{Body, Expr, Item, Local, Rule, Slot, StatementKind, Variable};
use burin_analysis_bee::types::Type;
use burin_syntax_core::TextRange;

use super::{Builder, Home, Lowerer, Needs, Scope, Spot, is_real};
use crate::catalogue::{self, Instance, Origin};
use crate::code::{Function, Op, Register};
use crate::fault::{Result, fault};
use crate::machine::World;
use crate::service::Service;

pub fn instance(world: &mut World, id: usize, instance: &Instance) -> Result<Function> {
    let missing = || fault!(Unexpected, "\"{}\" is not defined yet", instance.id.name);
    let (origin, item) = world.catalogue.item(&instance.id).ok_or_else(missing)?;
    let method = instance.method.as_deref();
    let rule = catalogue::rule(&item, method).ok_or_else(missing)?;
    let root = world.catalogue.lineage(&instance.id).last().and_then(|id| world.catalogue.item(id));
    let promised = root.as_ref().filter(|(_, item)| matches!(item, Item::Trait(..)));
    let promised = promised.and_then(|(origin, item)| Some((origin, catalogue::rule(item, method)?)));
    Ok(twice(|needs| {
        let mut lowerer = Lowerer::new(world, &instance.types, needs, &origin, &rule.body.locals, rule.range);
        let parameters = lowerer.rule(rule, &instance.omitted, promised);
        let results = lowerer.results.iter().map(|&(_, register)| register).collect();
        lowerer.code.finish(id, rule.name.clone(), parameters, results, Some(&instance.id))
    }))
}

/// Module-level code. If it is a bare expression, the function has that as its result, of the type that comes with it.
pub fn statements(world: &mut World, origin: &Origin, body: &Body) -> (usize, Option<Type>) {
    let (mut function, ty) = twice(|needs| {
        let range = body.statements.first().map(|it| it.range).unwrap_or_default();
        let mut lowerer = Lowerer::new(world, &[], needs, origin, &body.locals, range);
        lowerer.make_cells();
        let shown = match body.statements.split_last() {
            Some((last, earlier)) if let StatementKind::Show(expr) = &last.kind => {
                lowerer.statements(earlier);
                Some(lowerer.shown(last.range, expr))
            }
            _ => {
                lowerer.statements(&body.statements);
                None
            }
        };
        lowerer.code.place(lowerer.exit);
        lowerer.push(Op::Return);
        let (result, ty) = shown.map(|it| (it.register, it.ty)).unzip();
        (lowerer.code.finish(0, "".into(), 0, result.into_iter().collect(), None), ty)
    });
    // Its lambdas have taken ids meanwhile.
    let id = world.catalogue.functions.len();
    function.id = id;
    world.catalogue.functions.push(catalogue::Entry::Lowered(function.into()));
    (id, ty)
}

/// Lowers, and does so again if that finds any [`Needs`].
fn twice<T>(mut lower: impl FnMut(&mut Needs) -> T) -> T {
    let mut needs = Needs::default();
    let first = lower(&mut needs);
    if needs == Needs::default() { first } else { lower(&mut needs) }
}

impl<'a> Scope<'a> {
    fn new(origin: &Origin, locals: &'a [Local], is_trait: bool) -> Self {
        Self { is_trait, origin: origin.clone(), locals, homes: Default::default(), captures: None }
    }
}

/// A trait's signature for the method that is being lowered.
struct Promise<'a> {
    rule: &'a Rule,
    scope: Scope<'a>,
}

impl<'a> Lowerer<'a> {
    fn new(
        world: &'a mut World,
        types: &'a [Type],
        needs: &'a mut Needs,
        origin: &Origin,
        locals: &'a [Local],
        range: TextRange,
    ) -> Self {
        let (mut code, scope) = (Builder::default(), Scope::new(origin, locals, false));
        let (exit, (constructs, results, watch)) = (code.label(), Default::default());
        Self { world, types, needs, code, scope, range, constructs, exit, results, receiver: None, watch }
    }

    /// Gives the number of arguments that the function takes.
    fn rule(&mut self, rule: &'a Rule, omitted: &[usize], promised: Option<(&Origin, &'a Rule)>) -> usize {
        let (arguments, end) = (self.take_arguments(rule, omitted), self.code.label());
        self.push(Builder::landing(end));
        self.make_cells();
        for result in &rule.results {
            let register = self.code.register(is_real(&self.local_type(result.slot)));
            self.results.push((result.slot, register));
        }
        let mut promise = promised.map(|(origin, promised)| self.promise(rule, origin, promised));
        for &at in omitted {
            let (parameter, ty) = (&rule.parameters[at], self.local_type(rule.parameters[at].slot));
            let value = match (&parameter.default, &mut promise) {
                (None, Some(Promise { rule, scope })) => {
                    self.inside(scope, |this| this.first_value(rule.parameters[at].default.as_ref(), &ty))
                }
                (default, _) => self.first_value(default.as_ref(), &ty),
            };
            self.write_variable(&Variable::Local(parameter.slot), &ty, value);
        }
        let opening = self.open_call(rule);
        self.in_both(rule, &mut promise, |this, rule| {
            this.contracts(rule, &rule.requires, "requires");
            this.take_olds();
        });
        for result in &rule.results {
            let ty = self.local_type(result.slot);
            let value = self.first_value(result.default.as_ref(), &ty);
            self.write_variable(&Variable::Local(result.slot), &ty, value);
        }
        self.code.release_to(0);
        self.block(&rule.body.statements);
        self.code.place(self.exit);
        self.close_call(opening, rule);
        self.in_both(rule, &mut promise, |this, rule| this.contracts(rule, &rule.ensures, "fails to ensure"));
        self.hand_over_results();
        self.push(Op::Return);
        self.code.place(end);
        arguments
    }

    /// Gives the first registers to `self` and the parameters that have arguments, and says how many those are.
    fn take_arguments(&mut self, rule: &Rule, omitted: &[usize]) -> usize {
        let given = rule.parameters.iter().enumerate().filter(|(at, _)| !omitted.contains(at));
        let given = given.map(|(_, it)| (it.slot, it.is_boxed));
        self.receiver = rule.receiver;
        for (slot, is_boxed) in rule.receiver.map(|it| (it, false)).into_iter().chain(given) {
            let register = self.code.register(!is_boxed && is_real(&self.local_type(slot)));
            let home = if is_boxed { Home::Cell(register) } else { Home::Register(register) };
            self.scope.homes.insert(Spot::Local(slot), home);
        }
        self.scope.homes.len()
    }

    fn first_value(&mut self, default: Option<&Expr>, ty: &Type) -> Register {
        match default {
            Some(default) => self.value_as(default, ty),
            None => self.zero(ty),
        }
    }

    /// Moves each variable that is passed with `@` into a cell.
    fn make_cells(&mut self) {
        for slot in self.needs.cells.clone() {
            if let Home::Register(register) = self.home(slot) {
                let (from, to) = (self.serve(Service::Bundle, &[register]), self.code.register(false));
                self.push(Op::Move { to, from });
                self.scope.homes.insert(Spot::Local(slot), Home::Cell(to));
            }
        }
    }

    /// The trait's names stand for the method's own variables.
    fn promise(&mut self, rule: &Rule, origin: &Origin, promised: &'a Rule) -> Promise<'a> {
        let mut scope = Scope::new(origin, &promised.body.locals, true);
        let slots =
            |rule: &Rule| -> Vec<Slot> { rule.parameters.iter().chain(&rule.results).map(|it| it.slot).collect() };
        let pairs = slots(promised).into_iter().zip(slots(rule)).chain(promised.receiver.zip(rule.receiver));
        scope.homes.extend(pairs.map(|(theirs, own)| (Spot::Local(theirs), self.home(own))));
        Promise { rule: promised, scope }
    }

    /// Does something for the trait's signature, if there is one, and then for the rule's own.
    fn in_both(&mut self, rule: &Rule, promise: &mut Option<Promise<'a>>, work: impl Fn(&mut Self, &Rule)) {
        if let Some(Promise { rule, scope }) = promise {
            self.inside(scope, |this| this.at(rule.range, |this| work(this, rule)));
        }
        work(self, rule);
    }

    fn inside<T>(&mut self, scope: &mut Scope<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.scope, scope);
        let result = work(self);
        std::mem::swap(&mut self.scope, scope);
        result
    }

    fn contracts(&mut self, rule: &Rule, conditions: &[Expr], verb: &str) {
        for (at, condition) in conditions.iter().enumerate() {
            let broken = fault!(BrokenContract, "\"{}\" {verb} condition {}", rule.name, at + 1);
            self.at(condition.range, |this| this.fail_unless(condition, broken));
        }
    }

    fn take_olds(&mut self) {
        let is_trait = self.scope.is_trait;
        for (_, slot) in self.needs.olds.clone().into_iter().filter(|(of_trait, _)| *of_trait == is_trait) {
            let (ty, value) = (self.local_type(slot), self.read_spot(Spot::Local(slot)));
            let (from, to) = (self.copy(value, &ty), self.code.register(is_real(&ty)));
            self.push(Op::Move { to, from });
            self.scope.homes.insert(Spot::Old(slot), Home::Register(to));
        }
    }

    pub(super) fn hand_over_results(&mut self) {
        for (slot, to) in self.results.clone() {
            let from = self.read_spot(Spot::Local(slot));
            self.push(Op::Move { to, from });
        }
    }
}
