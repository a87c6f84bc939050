//! Calls: matching arguments to parameters, and inferring type arguments.

use burin_syntax_bee::Code;
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_core::TextRange;

use super::convert::{defaulted, hole, is_hole};
use super::{Checker, count, missing};
use crate::entity::{Entity, Origin, Param, Signature};
use crate::finding;
use crate::summary::{Routine, Usage};
use crate::tree::{Call, Callee, Expr, ExprKind, Id};
use crate::types::Type;

/// Arguments in the order written, each with its parameter's position.
type Arguments = Vec<(usize, Expr)>;

impl Checker<'_> {
    /// A call, and the types of its results.
    pub(super) fn call(&mut self, node: &ast::Call) -> (Expr, Vec<Type>) {
        let Some(callee) = node.callee() else { return self.broken_call(node) };
        let function = match (self.named(&callee), &callee) {
            (Some(Entity::Rule(id, signature)), _) => return self.rule_call(id, &signature, node),
            (Some(Entity::Library(rule)), _) => {
                let expr = self.library_call(rule, &callee.syntax().to_string(), node);
                return (Expr { range: node.range(), ..expr.clone() }, vec![expr.ty]);
            }
            (Some(Entity::Type(ty)), _) if ty != Type::Unknown => {
                let message = format!("`{}` is a type, not a rule: a cast is written `value :> type`", callee.syntax());
                self.fail(Code::NotValue, callee.range(), message)
            }
            (Some(entity), _) => self.read(entity, &callee),
            (None, ast::Expr::Member(member)) => match self.member_of(member).zip(member.name()) {
                Some(((receiver, Entity::Method(signature)), _)) => {
                    return self.method_call(receiver, &signature, node);
                }
                Some(((owner, entity), name)) => self.read_member(owner, entity, &name),
                None => missing(callee.range()),
            },
            (None, _) => self.value(Some(callee)),
        };
        self.lambda_call(function, node)
    }

    /// The arguments of a call that can't be made may have mistakes of their own.
    fn broken_call(&mut self, node: &ast::Call) -> (Expr, Vec<Type>) {
        for argument in node.arguments().iter().flat_map(ast::Arguments::items) {
            self.argument(&argument);
        }
        (missing(node.range()), vec![Type::Unknown])
    }

    fn lambda_call(&mut self, function: Expr, node: &ast::Call) -> (Expr, Vec<Type>) {
        let Type::Lambda(types, result) = function.ty.clone() else {
            let message = format!("this is `{}`, which can't be called", function.ty);
            self.reject(Code::Unsuited, function.range, &[&function.ty], message);
            return self.broken_call(node);
        };
        let parameter =
            |ty: &Type| Param { name: "".into(), ty: ty.clone(), is_boxed: false, is_rest: false, has_default: false };
        let signature =
            Signature { name: "λ".into(), parameters: types.iter().map(parameter).collect(), ..<_>::default() };
        let arguments = self.arguments(&signature, None, node).unwrap_or_default().0;
        finish(Call { callee: Callee::Lambda(function), arguments, range: node.range() }, vec![(*result).clone()])
    }

    fn method_call(&mut self, receiver: Expr, signature: &Signature, node: &ast::Call) -> (Expr, Vec<Type>) {
        let Some(class) = self.class_of(&receiver.ty) else { return self.broken_call(node) };
        let origin = self.classes.member(&class, &signature.name).map(|it| it.1);
        let arguments = self.arguments(signature, origin, node).unwrap_or_default().0;
        self.note_call(Routine::Method(class, signature.name.clone()), node.range());
        let call = Call { callee: Callee::Method(receiver, signature.name.clone()), arguments, range: node.range() };
        finish(call, signature.results.iter().map(|it| it.ty.clone()).collect())
    }

    pub(super) fn rule_call(&mut self, id: Id, signature: &Signature, node: &ast::Call) -> (Expr, Vec<Type>) {
        let found = self.arguments(signature, Some(Origin::Global(id.clone())), node);
        let (arguments, types) = found.unwrap_or_else(|| (Vec::new(), vec![Type::Unknown; signature.variables.len()]));
        self.check_recursion(&id, &types, node.range());
        self.note_call(Routine::Rule(id.clone()), node.range());
        let results = signature.results.iter().map(|it| it.ty.substitute(&types)).collect();
        finish(Call { callee: Callee::Rule(id, types), arguments, range: node.range() }, results)
    }

    /// Type arguments that grew at each level of a recursion would never end.
    fn check_recursion(&mut self, id: &Id, types: &[Type], range: TextRange) {
        let is_variable = |it: &Type| matches!(it, Type::Variable(..));
        let is_own =
            self.frame.effects.routine.as_ref().is_some_and(|it| matches!(it, Routine::Rule(own) if own == id));
        let is_ahead = self.globals.get(&id.name).is_some_and(|it| it.is_forward);
        let differs = types.iter().enumerate().any(|(at, it)| match it {
            Type::Unknown => false,
            Type::Variable(position, _) => is_own && *position != at,
            _ => is_own || is_ahead && it.has(&is_variable),
        });
        if differs {
            self.error(Code::BadTypeArgument, range, "a recursive call must keep the same type arguments");
        }
    }

    /// The arguments and the type arguments, unless they don't match the parameters.
    fn arguments(
        &mut self,
        signature: &Signature,
        origin: Option<Origin>,
        node: &ast::Call,
    ) -> Option<(Arguments, Vec<Type>)> {
        let nodes: Vec<_> = node.arguments()?.items().collect();
        let values: Vec<_> = nodes.iter().map(|it| self.argument(it)).collect();
        let positions = self.positions(signature, origin, &nodes, node.arguments()?.range())?;
        let parameter = |at: usize| &signature.parameters[at];
        let taken = |at: usize| parameter(at).ty.item().filter(|_| parameter(at).is_rest).unwrap_or(&parameter(at).ty);
        let types = self.type_arguments(signature, positions.iter().map(|at| taken(*at)).zip(&values), node.range())?;
        let (mut arguments, mut rest) = (Vec::new(), Vec::new());
        for (at, value) in positions.into_iter().zip(values) {
            let value = self.pass(value, parameter(at), taken(at), &types);
            if parameter(at).is_rest { rest.push(value) } else { arguments.push((at, value)) }
        }
        if let Some(at) = signature.parameters.iter().position(|it| it.is_rest) {
            let ty = parameter(at).ty.substitute(&types);
            arguments.push((at, Expr { kind: ExprKind::Items(rest), ty, range: node.range() }));
        }
        Some((arguments, types))
    }

    fn argument(&mut self, node: &ast::Argument) -> Expr {
        let (Some(_), Some(value)) = (node.at(), node.value()) else { return self.raw(node.value()) };
        let (place, range) =
            (self.place(&value), node.at().map_or(value.range(), |it| it.text_range().cover(value.range())));
        let ExprKind::Variable(variable) = place.kind else {
            return self.reject(
                Code::NotVariable,
                range,
                &[&place.ty],
                "`@` passes a whole variable, not a part of one",
            );
        };
        self.note_read(&variable, range);
        self.note_assignment(&variable, range);
        Expr { kind: ExprKind::Boxed(variable), ty: place.ty, range }
    }

    /// An argument of what has no parameters of its own. The message is for one that is named.
    pub(super) fn plain_argument(&mut self, node: &ast::Argument, message: &str) -> Expr {
        if let Some(name) = node.name() {
            self.error(Code::WrongArguments, name.text_range(), message);
        }
        if let Some(at) = node.at() {
            self.stray_box(at.text_range());
        }
        self.value(node.value())
    }

    fn stray_box(&mut self, range: TextRange) {
        let at = TextRange::at(range.start(), 1.into());
        let diagnostic = finding(Code::StrayBox, range, "`@` is only for a parameter that is declared with `@`");
        self.report(diagnostic.with_hint("a text, a collection or an object is shared without it").with_fix(at, ""));
    }

    /// Which parameter each argument is for.
    fn positions(
        &mut self,
        signature: &Signature,
        origin: Option<Origin>,
        nodes: &[ast::Argument],
        whole: TextRange,
    ) -> Option<Vec<usize>> {
        let (rule, parameters) = (&signature.name, &signature.parameters);
        let rest = parameters.iter().position(|it| it.is_rest);
        let (mut positions, mut has_named) = (Vec::new(), false);
        for (at, node) in nodes.iter().enumerate() {
            let found = match node.name() {
                None if has_named => Err("an argument after a named one must be named too".into()),
                None if at < parameters.len() || rest.is_some() => Ok(at.min(rest.unwrap_or(at))),
                None => Err(format!("`{rule}` takes {}, not {}", count(parameters.len(), "argument"), nodes.len())),
                Some(token) => match parameters.iter().position(|it| *it.name == *token.text() && !it.is_rest) {
                    None => Err(format!("`{rule}` has no parameter `{}` to name", token.text())),
                    Some(at) if positions.contains(&at) => Err(format!("`{}` is given twice", token.text())),
                    Some(at) => {
                        has_named = true;
                        if let Some(origin) = &origin {
                            let origin = Origin::Parameter(origin.clone().into(), token.text().into());
                            self.mention(
                                token.text_range(),
                                &Entity::Field(parameters[at].ty.clone()),
                                &origin,
                                Usage::Read,
                            );
                        }
                        Ok(at)
                    }
                },
            };
            positions.push(found.map_err(|message| self.error(Code::WrongArguments, node.range(), message)).ok()?);
        }
        let is_left_out = |(at, it): &(usize, &Param)| !it.has_default && !it.is_rest && !positions.contains(at);
        let Some((_, absent)) = parameters.iter().enumerate().find(is_left_out) else { return Some(positions) };
        let message = match &*absent.name {
            "" => format!("`{rule}` takes {}, not {}", count(parameters.len(), "argument"), nodes.len()),
            name => format!("`{rule}` needs an argument for `{name}`"),
        };
        self.error(Code::WrongArguments, whole, message);
        None
    }

    fn pass(&mut self, mut value: Expr, parameter: &Param, declared: &Type, types: &[Type]) -> Expr {
        let (ty, range) = (declared.substitute(types), value.range);
        // A misfit is the type arguments' fault if the value has the parameter's shape.
        let is_generic = declared.has(&|it| matches!(it, Type::Variable(..))) && !types.is_empty();
        let code = if is_generic && has_shape(declared, &value.ty) { Code::BadTypeArgument } else { Code::Misfit };
        match (matches!(value.kind, ExprKind::Boxed(_)), parameter.is_boxed) {
            _ if value.ty == Type::Unknown || ty == Type::Unknown => {}
            (true, false) => self.stray_box(range),
            (false, true) => {
                let message = format!("`{}` is boxed, so it takes a variable with `@` before it", parameter.name);
                let (diagnostic, is_variable) =
                    (finding(Code::MissingBox, range, message), matches!(value.kind, ExprKind::Variable(_)));
                if let ExprKind::Variable(crate::tree::Variable::Local(slot)) = value.kind {
                    self.frame.notes[slot].blank = None;
                }
                self.report(if is_variable {
                    diagnostic.with_fix(TextRange::empty(range.start()), "@")
                } else {
                    diagnostic
                });
            }
            (true, true) if !value.ty.is_same(&ty) => {
                self.error(code, range, format!("a boxed variable must be exactly `{ty}`, but this is `{}`", value.ty));
            }
            (true, true) => {}
            (false, false) => _ = self.adapt(&mut value, &ty).map_err(|misfit| self.misfit(code, &misfit)),
        }
        value
    }

    fn type_arguments<'e>(
        &mut self,
        signature: &Signature,
        pairs: impl Iterator<Item = (&'e Type, &'e Expr)>,
        range: TextRange,
    ) -> Option<Vec<Type>> {
        let mut types = vec![hole(); signature.variables.len()];
        for (declared, value) in pairs.filter(|_| !signature.variables.is_empty()) {
            if let Err((at, other)) = self.infer(declared, &value.ty, &mut types) {
                let (name, before) = (&signature.variables[at].0, &types[at]);
                let message = format!("`{name}` is `{other}` here, but an earlier argument makes it `{before}`");
                self.error(Code::BadTypeArgument, value.range, message);
                return None;
            }
            if !has_shape(declared, &value.ty) && declared.has(&|it| matches!(it, Type::Variable(..))) {
                self.error(Code::Misfit, value.range, format!("expected `{declared}`, but this is `{}`", value.ty));
                return None;
            }
        }
        let types: Vec<_> = types.iter().map(|it| defaulted(it).portable()).collect();
        for ((name, bound), ty) in signature.variables.iter().zip(&types) {
            let (code, message) = match bound {
                _ if !self.is_bounded(ty, range) => return None,
                _ if ty.has(&is_hole) => {
                    (Code::CannotInfer, format!("these arguments don't say what type `{name}` is"))
                }
                Some(bound) if !self.fits(ty, bound) => {
                    (Code::BadTypeArgument, format!("`{name}` must be a `{bound}`, but it is `{ty}` here"))
                }
                _ => continue,
            };
            self.error(code, range, message);
            return None;
        }
        Some(types)
    }

    /// Widens the type arguments to take an argument, or gives the one that can't be, with the type that it met.
    fn infer(&self, declared: &Type, found: &Type, types: &mut [Type]) -> Result<(), (usize, Type)> {
        match declared {
            Type::Variable(at, _) if *at < types.len() => {
                types[*at] = self.join(&types[*at], found).ok_or((*at, found.clone()))?
            }
            _ if *found == Type::Unknown => declared.parts().try_for_each(|it| self.infer(it, found, types))?,
            _ => declared.pair(found).unwrap_or_default().into_iter().try_for_each(|(a, b)| self.infer(a, b, types))?,
        }
        Ok(())
    }

    /// A call where one value is needed.
    pub(super) fn one_result(&mut self, call: Expr, results: &[Type]) -> Expr {
        match results.len() {
            1 => call,
            0 => self.fail(Code::NotValue, call.range, "this rule has no result: call it with `apply`"),
            many => {
                let message = format!("this rule has {many} results, so its call must be the whole right side of `:=`");
                self.fail(Code::NotValue, call.range, message)
            }
        }
    }

    /// A call whose several results go to one target.
    pub(super) fn list_of_results(&mut self, call: Expr, results: &[Type]) -> Expr {
        if results.iter().all(|it| it.is_same(&results[0])) {
            return call;
        }
        let message = format!("these results differ in type, so they need {}", count(results.len(), "target"));
        self.fail(Code::NotValue, call.range, message)
    }
}

fn finish(call: Call, results: Vec<Type>) -> (Expr, Vec<Type>) {
    let ty = match &results[..] {
        [] => Type::Unknown,
        [only] => only.clone(),
        [first, ..] => Type::List(first.clone().into()),
    };
    (Expr { range: call.range, kind: ExprKind::Call(call.into()), ty }, results)
}

/// Whether a type has every collection that a parameter has around its type variables.
fn has_shape(declared: &Type, found: &Type) -> bool {
    let is_free = declared.parts().next().is_none() || *found == Type::Unknown || is_hole(found);
    is_free || declared.pair(found).is_some_and(|parts| parts.iter().all(|(a, b)| has_shape(a, b)))
}
