//! Calls, and the start of jobs and coroutines.

use burin_analysis_bee::tree::{self, Call, Expr, ExprKind, Id, Item, Name, Parameter};
use burin_analysis_bee::types::Type;

use super::{Lowerer, Operand, Spot, is_real, item};
use crate::catalogue::{self, Instance};
use crate::code::{Callee, Op, Register};
use crate::fault::fault;
use crate::number::Conversion;
use crate::service::Service;
use crate::store::{CLASS, Packing};

/// A call whose arguments have been computed.
struct Prepared {
    callee: Callee,
    arguments: Vec<Register>,
    results: Vec<Type>,
    /// For a constructor, its object, which is also its first argument.
    object: Option<Operand>,
}

impl Lowerer<'_> {
    /// Gives the results. A constructor fills in the object that is given, or else a new one.
    pub(super) fn call(&mut self, call: &Call, object: Option<Register>) -> Vec<Operand> {
        self.at(call.range, |this| {
            let Some(Prepared { callee, arguments, results, object }) = this.prepare(call, object) else {
                return Vec::new();
            };
            let results = results.into_iter().map(|ty| Operand { register: this.code.temporary(is_real(&ty)), ty });
            let results: Vec<_> = results.collect();
            let registers = results.iter().map(|it| it.register).collect();
            this.push(Op::Call { callee, arguments: arguments.into(), results: registers });
            object.map_or(results, |object| vec![object])
        })
    }

    pub(super) fn call_value(&mut self, call: &Call, ty: &Type) -> Register {
        let mut results = self.call(call, None);
        if results.len() > 1 {
            let items: Vec<_> = results.into_iter().map(|it| self.convert(it, item(ty))).collect();
            return self.serve(Service::Sequence(Packing::of(item(ty))), &items);
        }
        results.pop().map_or_else(|| self.code.temporary(is_real(ty)), |it| it.register)
    }

    /// `let self := super(…)`
    pub(super) fn call_super(&mut self, call: &Call) {
        let receiver = self.receiver.map(|slot| self.read_spot(Spot::Local(slot)));
        self.call(call, receiver);
    }

    pub(super) fn begin(&mut self, list: Option<&Expr>, call: &Call) {
        let list = list.map(|it| self.value(it));
        let Some(Prepared { callee, arguments, results, object }) = self.prepare(call, None) else { return };
        let result = object.map(|it| it.ty).or_else(|| results.into_iter().next());
        let delivery =
            list.zip(result).map(|(list, ty)| (list.register, Conversion::new(ty, item(&list.ty).clone()).into()));
        self.push(Op::Begin { callee, arguments: arguments.into(), delivery });
    }

    /// None if the rule is not defined, after adding the code that says so.
    fn prepare(&mut self, call: &Call, object: Option<Register>) -> Option<Prepared> {
        let (prepared, name) = match &call.callee {
            tree::Callee::Rule(id, types) => (self.prepare_rule(call, id, types, object), &*id.name),
            tree::Callee::Method(receiver, name) => (self.prepare_method(call, receiver, name), &**name),
            tree::Callee::Lambda(lambda) => (self.prepare_lambda(call, lambda), "λ"),
        };
        if prepared.is_none() {
            self.fail(fault!(Unexpected, "\"{name}\" is not defined yet"));
        }
        prepared
    }

    fn prepare_rule(&mut self, call: &Call, id: &Id, types: &[Type], object: Option<Register>) -> Option<Prepared> {
        let (_, item) = self.world.catalogue.item(id)?;
        let settle = |ty: Type| if ty == Type::Untyped { Type::Integer } else { ty.portable() };
        let types: Vec<_> = types.iter().map(|it| settle(self.concrete(it))).collect();
        let (parameters, results) = signature(&item, None, &types)?;
        let (mut arguments, omitted) = self.arguments(call, &parameters);
        let object = matches!(item, Item::Constructor(..)).then(|| {
            let layout = self.world.catalogue.layout(id);
            Operand { register: object.unwrap_or_else(|| self.zeroed(layout)), ty: Type::Object(id.clone()) }
        });
        arguments.splice(..0, object.iter().map(|it| it.register));
        let function = self.world.catalogue.instance(Instance { id: id.clone(), method: None, types, omitted });
        Some(Prepared { callee: Callee::Known(function), arguments, results, object })
    }

    fn prepare_method(&mut self, call: &Call, receiver: &Expr, name: &Name) -> Option<Prepared> {
        let receiver = self.value(receiver);
        let (Type::Object(id) | Type::Trait(id)) = &receiver.ty else { return None };
        let (_, item) = self.world.catalogue.item(&self.world.catalogue.owner(id, name)?)?;
        let (parameters, results) = signature(&item, Some(name), &[])?;
        let (mut arguments, omitted) = self.arguments(call, &parameters);
        arguments.insert(0, receiver.register);
        let selector = self.world.catalogue.selector(name.clone(), omitted);
        let callee = Callee::Method(self.part(receiver.register, CLASS, &Type::Natural), selector);
        Some(Prepared { callee, arguments, results, object: None })
    }

    fn prepare_lambda(&mut self, call: &Call, lambda: &Expr) -> Option<Prepared> {
        let lambda = self.read(lambda);
        let Type::Lambda(parameters, result) = &lambda.ty else { return None };
        let (mut arguments, _) = self.arguments(call, parameters);
        arguments.insert(0, lambda.register);
        let callee = Callee::Lambda(self.part(lambda.register, 0, &Type::Natural));
        Some(Prepared { callee, arguments, results: vec![(**result).clone()], object: None })
    }

    /// The arguments in the order of their parameters, and the positions of the parameters that have none.
    fn arguments(&mut self, call: &Call, parameters: &[Type]) -> (Vec<Register>, Vec<usize>) {
        let mut placed = vec![None; parameters.len()];
        for (at, argument) in &call.arguments {
            placed[*at] = Some(match argument.kind {
                ExprKind::Boxed(_) => self.value(argument).register,
                _ => self.value_as(argument, &parameters[*at]),
            });
        }
        (placed.iter().flatten().copied().collect(), (0..placed.len()).filter(|&at| placed[at].is_none()).collect())
    }
}

/// The types of a rule's parameters and of its results.
fn signature(item: &Item, method: Option<&str>, types: &[Type]) -> Option<(Vec<Type>, Vec<Type>)> {
    let rule = catalogue::rule(item, method)?;
    let of = |all: &[Parameter]| all.iter().map(|it| rule.body.locals[it.slot].ty.substitute(types)).collect();
    Some((of(&rule.parameters), of(&rule.results)))
}
