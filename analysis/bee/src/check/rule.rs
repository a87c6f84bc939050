//! Rules: their signatures, contracts and bodies.

use std::sync::Arc;

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};

use super::assign::assignment;
use super::flow::Label;
use super::scope::Role;
use super::{Checker, Frame};
use crate::entity::{Binding, Entity, Origin, Param, Signature};
use crate::summary::{Declared, Routine, Usage};
use crate::tree::{Block, Expr, ExprKind, Id, Item, Name, Parameter, Rule, Slot, Store, Variable};
use crate::types::Type;

/// The rule in hand.
pub(super) struct Context {
    /// Its name, if that is one of the module's.
    name: Option<Name>,
    /// The bound of each type variable.
    pub bounds: Vec<Option<Type>>,
    /// What it makes, if it is a constructor.
    pub makes: Option<Id>,
    pub end: Label,
}

impl Context {
    pub fn shadows(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }
}

/// A rule whose signature has been checked, with the frame in which its body will be.
pub(super) struct Header {
    pub signature: Arc<Signature>,
    frame: Frame,
    /// It has no contracts yet, and its statements give sizes to its results.
    rule: Rule,
}

impl Checker<'_> {
    pub(super) fn rule(&mut self, node: &ast::Rule) -> Option<Item> {
        let written = node.signature()?;
        let name = written.name()?;
        let (id, earlier) = (self.next_id(name.text()), self.globals.get(name.text()).cloned());
        let origin = Origin::Global(id.clone());
        if written.is_constructor() {
            // Its signature may name the type that it makes.
            self.globals.insert(id.name.clone(), Binding::new(Entity::Type(Type::Object(id.clone())), origin.clone()));
        }
        let header = self.header(&written, Routine::Rule(id.clone()), origin.clone())?;
        self.globals.remove(&id.name);
        self.globals.extend(earlier.clone().map(|it| (id.name.clone(), it)));

        let (signature, is_forward) = (header.signature.clone(), node.body().is_none());
        let end = node.body().map_or(node.range(), |it| it.range()).start();
        let end = node.contracts().next().map_or(end, |it| it.range().start()).max(written.range().end());
        let is_broken = self.has_mistake(written.range().cover_offset(end));
        let entity = if is_broken { Entity::Unknown } else { Entity::Rule(id.clone(), signature.clone()) };
        let binding = Binding { entity, origin, is_public: signature.is_public, is_forward };
        match earlier.filter(|it| it.is_forward && !is_forward) {
            Some(earlier) => self.define(&name, binding, &earlier),
            None => self.declare_as(&name, binding),
        }
        if signature.is_constructor {
            self.check_capital(&name);
            return self.constructor(id, header, node);
        }
        let rule = self
            .body(header, node, |checker| checker.statements(node.body().into_iter().flat_map(|it| it.statements())));
        if is_forward {
            self.summary.effects.clear();
        }
        (!is_forward).then(|| Item::Rule(id, Arc::new(rule)))
    }

    /// Defines a rule that was declared ahead.
    fn define(&mut self, name: &SyntaxToken, binding: Binding, earlier: &Binding) {
        let range = name.text_range();
        if let (Entity::Rule(_, own), Entity::Rule(_, ahead)) = (&binding.entity, &earlier.entity) {
            let defaults = |it: &Signature| it.parameters.iter().map(|it| it.has_default).collect::<Vec<_>>();
            if !own.matches(ahead) || own.is_public != ahead.is_public || defaults(own) != defaults(ahead) {
                let dot = if ahead.is_public { "." } else { "" };
                self.error(
                    Code::Undefined,
                    range,
                    format!("this differs from its forward declaration, `rule {dot}{ahead}`"),
                );
            }
        }
        self.mention(range, &binding.entity, &binding.origin, Usage::Declaration);
        self.enter(Declared { name: name.text().into(), binding, range });
    }

    /// Checks a signature in a frame of its own.
    pub(super) fn header(&mut self, node: &ast::Signature, routine: Routine, origin: Origin) -> Option<Header> {
        let token = node.name()?;
        let outer = std::mem::take(&mut self.frame);
        let name = Name::from(token.text());
        let (class, own) = match &routine {
            Routine::Rule(id) => (node.is_constructor().then(|| id.clone()), Some(name.clone())),
            Routine::Method(class, _) => (Some(class.clone()), None),
        };
        let is_constructor = class.is_some() && own.is_some();
        let (makes, end) = (class.clone().filter(|_| is_constructor), self.frame.flow.label());
        self.frame.rule = Some(Context { name: own, bounds: Vec::new(), makes, end });
        self.frame.effects.routine = Some(routine);
        self.open_scope();

        let mut signature =
            Signature { name: name.clone(), is_public: node.dot().is_some(), is_constructor, ..<_>::default() };
        signature.variables = self.type_variables(node, class.is_some());
        let mut rule = Rule {
            name,
            range: token.text_range(),
            receiver: class.map(|it| self.receiver(it, is_constructor, &token)),
            parameters: Vec::new(),
            results: Vec::new(),
            requires: Vec::new(),
            ensures: Vec::new(),
            body: <_>::default(),
        };
        let nodes: Vec<_> = node.params().iter().flat_map(ast::Params::items).collect();
        self.check_order(&nodes);
        (signature.parameters, rule.parameters) = self.parameters(&nodes, &origin, None);
        let nodes: Vec<_> = node.results().iter().flat_map(ast::Results::items).collect();
        if is_constructor {
            self.constructor_result(&nodes, &mut signature);
        } else {
            (signature.results, rule.results) = self.parameters(&nodes, &origin, Some(&mut rule.body.statements));
        }
        Some(Header { signature: Arc::new(signature), frame: std::mem::replace(&mut self.frame, outer), rule })
    }

    fn type_variables(&mut self, node: &ast::Signature, is_of_class: bool) -> Vec<(Name, Option<Type>)> {
        let mut variables = Vec::new();
        for (name, variable) in node.variables().filter_map(|it| Some((it.name()?, it))) {
            if is_of_class {
                self.error(Code::BadTypeArgument, variable.range(), "constructors and methods take no type variables");
                self.declare(&name, Entity::Unknown, None);
                continue;
            }
            let bound = variable.bound().and_then(|it| self.ancestor(&it, Code::BadTypeArgument));
            self.declare(&name, Entity::Type(Type::Variable(variables.len(), name.text().into())), None);
            self.frame.rule.iter_mut().for_each(|it| it.bounds.push(bound.clone()));
            variables.push((name.text().into(), bound));
        }
        variables
    }

    fn receiver(&mut self, class: Id, is_constructor: bool, name: &SyntaxToken) -> Slot {
        let is_trait = self.classes.lineage(&class).next().is_some_and(|it| it.is_trait);
        let ty = if is_trait { Type::Trait(class) } else { Type::Object(class) };
        let slot = self.new_slot("self", ty.clone(), if is_constructor { Role::Other } else { Role::Parameter });
        let binding = Binding::new(Entity::Variable(Variable::Local(slot), ty), Origin::BuiltIn);
        self.enter(Declared { name: "self".into(), binding, range: name.text_range() });
        slot
    }

    fn check_order(&mut self, nodes: &[ast::Param]) {
        let mut has_default = false;
        for (at, node) in nodes.iter().enumerate() {
            let message = match (node.star(), node.default()) {
                (Some(_), _) if at + 1 < nodes.len() => "only the last parameter can gather the rest",
                (Some(_), Some(_)) => "the parameter that gathers the rest can't have a default",
                (None, None) if has_default => "a parameter with no default must come before those that have one",
                (_, default) => {
                    has_default |= default.is_some();
                    continue;
                }
            };
            return self.error(Code::BadParameter, node.range(), message);
        }
    }

    /// Declares parameters, or results if there is a block for the statements that give them their sizes.
    fn parameters(
        &mut self,
        nodes: &[ast::Param],
        owner: &Origin,
        mut sizes: Option<&mut Block>,
    ) -> (Vec<Param>, Vec<Parameter>) {
        let (mut params, mut parameters) = (Vec::new(), Vec::new());
        for group in groups(nodes) {
            let Some(last) = group.last() else { continue };
            let ty = self.group_type(group, sizes.as_deref_mut());
            let is_boxed = last.at().is_some() && sizes.is_none();
            if let Some(at) = last.at().filter(|_| !is_boxed) {
                self.error(Code::StrayBox, at.text_range(), "a result can't be boxed");
            }
            for (name, node) in group.iter().filter_map(|it| Some((it.name()?, it))) {
                let default = node.default().map(|it| self.expect(Some(it), &ty));
                let is_rest = node.star().is_some();
                let param = Param {
                    name: name.text().into(),
                    ty: ty.portable(),
                    is_boxed,
                    is_rest,
                    has_default: default.is_some(),
                };
                self.check_parameter(node, &param, sizes.is_some());
                let role = if sizes.is_some() {
                    Role::Other
                } else if is_boxed {
                    Role::Boxed
                } else {
                    Role::Parameter
                };
                let (slot, range) = (self.new_slot(name.text(), param.ty.clone(), role), name.text_range());
                if let Some(block) = sizes.as_deref_mut().filter(|_| default.is_none() && ty != param.ty) {
                    let place = Expr { kind: ExprKind::Variable(Variable::Local(slot)), ty: param.ty.clone(), range };
                    let zero = Expr { kind: ExprKind::Zero, ty: ty.clone(), range };
                    block.push(assignment(Some(place), Store::Share, zero, node.range()));
                }
                let entity = Entity::Variable(Variable::Local(slot), param.ty.clone());
                self.declare_as(
                    &name,
                    Binding::new(entity, Origin::Parameter(owner.clone().into(), param.name.clone())),
                );
                params.push(param);
                parameters.push(Parameter { slot, is_boxed, default });
            }
        }
        (params, parameters)
    }

    /// The type that the last of a group gives to all of it.
    fn group_type(&mut self, group: &[ast::Param], sizes: Option<&mut Block>) -> Type {
        let Some(last) = group.last() else { return Type::Unknown };
        if last.ty().is_none() && last.in_sign().is_none() {
            let name = last.name().map(|it| it.to_string()).unwrap_or_default();
            self.error(Code::BadParameter, last.range(), format!("`{name}` needs a type, as in `{name} ∈ Z`"));
        }
        match sizes {
            Some(block) => self.sized_type(last.ty(), block),
            None => self.ty(last.ty()),
        }
    }

    fn check_parameter(&mut self, node: &ast::Param, param: &Param, is_result: bool) {
        let message = if node.name().is_some_and(|it| it.kind() == SyntaxKind::SelfKw) {
            "`self` is written only as the one result of a constructor"
        } else if node.bound().is_some() {
            "`<:` is only for a constructor's `self`"
        } else if param.is_rest && (is_result || param.is_boxed || !matches!(param.ty, Type::Array(..))) {
            "`*` gathers the remaining arguments in an array, as in `*rest ∈ [Z]`"
        } else if param.is_boxed && param.has_default {
            "a boxed parameter can't have a default"
        } else {
            return;
        };
        self.reject(Code::BadParameter, node.range(), &[&param.ty], message);
    }

    /// The parameters of a lambda or of its type.
    pub(super) fn lambda_parameters(&mut self, node: Option<ast::Params>) -> Vec<(SyntaxToken, Type)> {
        let (nodes, mut parameters) = (node.iter().flat_map(ast::Params::items).collect::<Vec<_>>(), Vec::new());
        for group in groups(&nodes) {
            let ty = self.group_type(group, None);
            for node in group {
                if let Some(at) = node.at() {
                    self.error(Code::StrayBox, at.text_range(), "a lambda's parameter can't be boxed");
                } else if node.star().is_some() || node.default().is_some() || node.bound().is_some() {
                    self.error(Code::BadParameter, node.range(), "a lambda's parameter has only a name and a type");
                }
                parameters.extend(node.name().map(|it| (it, ty.clone())));
            }
        }
        parameters
    }

    /// Checks a rule's contracts, and between them its statements, which `statements` picks out.
    pub(super) fn body(
        &mut self,
        header: Header,
        node: &ast::Rule,
        statements: impl FnOnce(&mut Self) -> Block,
    ) -> Rule {
        let Header { frame, mut rule, .. } = header;
        let outer = std::mem::replace(&mut self.frame, frame);
        let end = node.range().end();
        rule.requires = self.contracts(node, false);
        let block = self.briefly(end, statements);
        if let Some(context) = &self.frame.rule {
            self.frame.flow.place(context.end);
        }
        rule.ensures = self.contracts(node, true);
        self.close_scope(end);
        let statements = rule.body.statements.into_iter().chain(block).collect();
        rule.body = self.finish_frame(statements);
        self.frame = outer;
        rule
    }

    fn contracts(&mut self, node: &ast::Rule, are_ensures: bool) -> Vec<Expr> {
        self.frame.is_in_ensure = are_ensures;
        let nodes = node.contracts().filter(|it| it.ensure().is_some() == are_ensures);
        self.isolated("a contract", |checker| nodes.map(|it| checker.condition(it.condition())).collect())
    }
}

/// A type also covers the items with none on its left.
fn groups(nodes: &[ast::Param]) -> impl Iterator<Item = &[ast::Param]> {
    nodes.split_inclusive(|it| it.ty().is_some() || it.in_sign().is_some())
}
