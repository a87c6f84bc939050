//! Constructors, their fields and methods, and traits.

use std::sync::Arc;

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};

use super::Checker;
use super::rule::Header;
use crate::entity::{Class, Entity, Origin, Param, Signature};
use crate::summary::{Routine, Usage};
use crate::tree::{Block, Constructor, Expr, ExprKind, Id, Item, Rule, Statement, StatementKind};
use crate::types::{Field, Type};

impl Checker<'_> {
    pub(super) fn constructor_result(&mut self, nodes: &[ast::Param], signature: &mut Signature) -> Option<()> {
        let (node, ty) = (nodes.first()?, Type::Object(self.frame.rule.as_ref()?.makes.clone()?));
        if let Some(written) = node.ty().filter(|it| !self.ty(Some(it.clone())).is_same(&ty)) {
            self.error(Code::Misfit, written.range(), format!("`self` has its constructor's type, `{ty}`"));
        }
        if let Some(extra) = nodes.get(1).map(ast::Param::range).or(node.default().map(|it| it.range())) {
            self.error(Code::BadParameter, extra, "a constructor's only result is `self`, with no default");
        }
        signature.parent = node.bound().and_then(|bound| {
            let parent = self.ancestor(&bound, Code::Misfit).and_then(|it| self.class_of(&it))?;
            let is_ahead = self.classes.lineage(&parent).next().is_none_or(|it| it.is_forward)
                || Type::Object(parent.clone()) == ty;
            if is_ahead {
                self.error(
                    Code::Undeclared,
                    bound.range(),
                    format!("`{}` must be defined before its children", parent.name),
                );
            }
            (!is_ahead).then_some(parent)
        });
        signature.results.push(Param { name: "self".into(), ty, is_boxed: false, is_rest: false, has_default: false });
        Some(())
    }

    /// The constructor or trait after `<:`.
    pub(super) fn ancestor(&mut self, bound: &ast::Bound, code: Code) -> Option<Type> {
        if self.is_any_object(bound) {
            return None;
        }
        let ty = self.ty(bound.ty());
        if matches!(ty, Type::Object(_) | Type::Trait(_)) {
            return Some(ty);
        }
        self.reject(code, bound.range(), &[&ty], format!("`<:` takes a constructor or a trait, not `{ty}`"));
        None
    }

    pub(super) fn constructor(&mut self, id: Id, header: Header, node: &ast::Rule) -> Option<Item> {
        let parent = header.signature.parent.clone();
        let bound = node.signature()?.results()?.items().next()?.bound().filter(|it| !self.is_any_object(it));
        let is_broken = self.summary.is_broken || bound.is_some() && parent.is_none();
        self.add_class(Class {
            parent: parent.clone(),
            is_forward: node.body().is_none(),
            is_broken,
            ..Class::new(id.clone())
        });
        let (methods, statements): (Vec<_>, Vec<_>) =
            node.body().iter().flat_map(ast::Block::statements).partition(|it| matches!(it, ast::Statement::Rule(_)));
        let methods =
            methods.into_iter().filter_map(|it| if let ast::Statement::Rule(it) = it { Some(it) } else { None });
        // Methods see every member, so all the signatures come first, and then the statements that declare the fields.
        let headers = self.methods(&id, methods, false);
        let rule = self.body(header, node, |checker| {
            let mut statements = statements.into_iter().peekable();
            let first = statements.next_if(|it| bound.is_some() && super_call(it).is_some());
            let mut block = Block::from_iter(checker.opening(parent.as_ref(), first, node));
            block.extend(checker.statements(statements));
            block
        });
        let methods = self.method_bodies(headers);
        let class = self.classes.0.get(&id)?.clone();
        self.summary.classes.push(class.clone());
        if node.body().is_none() {
            self.summary.effects.clear();
            return None;
        }
        self.check_conformance(&class, &node.signature()?.name()?);
        Some(Item::Constructor(id, Arc::new(Constructor { rule, parent, fields: class.fields.clone(), methods })))
    }

    /// `let self := super(…);`, with which a constructor's child must begin.
    fn opening(&mut self, parent: Option<&Id>, first: Option<ast::Statement>, node: &ast::Rule) -> Option<Statement> {
        let class = self.classes.lineage(parent?).next()?.clone();
        let Some(signature) = class.constructor else {
            first.as_ref().filter(|_| class.is_trait)?;
            let message = format!("`{}` is a trait, so there is no `super` to call", class.id.name);
            self.error(Code::Misplaced, first?.range(), message);
            return None;
        };
        let Some(first) = first else {
            let has_super = ast::AstNode::syntax(&node.body()?)
                .descendants_with_tokens()
                .any(|it| it.kind() == SyntaxKind::SuperKw);
            if !has_super {
                let message = format!("a child of `{}` begins with `let self := super(…);`", class.id.name);
                self.error(Code::Misplaced, node.signature()?.name()?.text_range(), message);
            }
            return None;
        };
        let ExprKind::Call(call) = self.rule_call(class.id, &signature, &super_call(&first)?).0.kind else {
            return None;
        };
        Some(Statement { kind: StatementKind::Super(*call), range: first.range() })
    }

    fn methods(&mut self, id: &Id, nodes: impl Iterator<Item = ast::Rule>, is_trait: bool) -> Vec<(Header, ast::Rule)> {
        let mut headers = Vec::new();
        for (name, written, node) in nodes.filter_map(|it| Some((it.signature()?.name()?, it.signature()?, it))) {
            let inherited = self.classes.member(id, name.text());
            let origin =
                inherited.as_ref().map_or_else(|| Origin::Member(id.clone(), name.text().into()), |it| it.1.clone());
            let Some(mut header) =
                self.header(&written, Routine::Method(id.clone(), name.text().into()), origin.clone())
            else {
                continue;
            };
            Arc::make_mut(&mut header.signature).is_public |= is_trait;
            let signature = header.signature.clone();
            self.mention(name.text_range(), &Entity::Method(signature.clone()), &origin, Usage::Declaration);
            if !is_trait && node.body().is_none() {
                self.error(
                    Code::Undefined,
                    name.text_range(),
                    "a method needs a body: it can call those after it anyway",
                );
            } else if self.may_replace(id, inherited.map(|it| it.0), &signature, &name) {
                self.change_class(id, |class| class.methods.push(signature));
            }
            headers.push((header, node));
        }
        headers
    }

    fn may_replace(&mut self, id: &Id, earlier: Option<Entity>, own: &Signature, name: &SyntaxToken) -> bool {
        let is_own = self.classes.lineage(id).take(1).flat_map(|it| &it.methods).any(|it| it.name == own.name);
        let defaults = |it: &Signature| it.parameters.iter().filter(|it| it.has_default).count();
        let message = match earlier {
            None => return true,
            Some(Entity::Method(earlier)) if !is_own => {
                match own.matches(&earlier) && defaults(own) >= defaults(&earlier) {
                    false => format!("`{}` must match the method that it replaces, `{earlier}`", own.name),
                    true if earlier.is_public && !own.is_public => {
                        format!("`{0}` must be public: write `rule .{0}`", own.name)
                    }
                    true => return true,
                }
            }
            Some(_) => {
                self.error(
                    Code::Redeclared,
                    name.text_range(),
                    format!("`{}` already has a member `{}`", id.name, own.name),
                );
                return false;
            }
        };
        self.error(Code::Nonconforming, name.text_range(), message);
        true
    }

    fn method_bodies(&mut self, headers: Vec<(Header, ast::Rule)>) -> Vec<Rule> {
        let statements = |node: &ast::Rule| node.body().into_iter().flat_map(|it| it.statements());
        headers
            .into_iter()
            .map(|(header, node)| self.body(header, &node, |it| it.statements(statements(&node))))
            .collect()
    }

    fn check_conformance(&mut self, class: &Class, name: &SyntaxToken) {
        let Some(parent) =
            class.parent.as_ref().and_then(|it| self.classes.0.get(it)).filter(|it| it.is_trait).cloned()
        else {
            return;
        };
        let absent = parent.methods.iter().filter(|wanted| class.methods.iter().all(|it| it.name != wanted.name));
        let absent: Vec<_> = absent.map(|it| format!("`rule .{it}`")).collect();
        if !absent.is_empty() && !class.is_broken {
            let message = format!("to be a `{}`, `{}` needs {}", parent.id.name, class.id.name, absent.join(" and "));
            self.error(Code::Nonconforming, name.text_range(), message);
        }
    }

    /// Declares a field, and gives its place.
    pub(super) fn field(&mut self, receiver: &SyntaxToken, name: &SyntaxToken, ty: Type) -> Option<Expr> {
        let (text, range) = (name.text(), name.text_range());
        let Some(id) = self.frame.rule.as_ref().and_then(|it| it.makes.clone()) else {
            self.error(Code::Misplaced, receiver.text_range(), "only a constructor can declare a field");
            return None;
        };
        if self.classes.member(&id, text).is_some() {
            self.error(Code::Redeclared, range, format!("`{}` already has a member `{text}`", id.name));
            return None;
        }
        self.change_class(&id, |class| class.fields.push(Field { name: text.into(), ty: ty.clone() }));
        self.mention(range, &Entity::Field(ty.clone()), &Origin::Member(id, text.into()), Usage::Declaration);
        let entity = self.resolve("self", receiver.text_range());
        let owner = self.read_named(entity, receiver.text_range(), &"self");
        Some(Expr { range: owner.range.cover(range), kind: ExprKind::Field(owner.into(), text.into()), ty })
    }

    pub(super) fn trait_(&mut self, node: &ast::Trait) -> Option<Item> {
        let name = node.name()?;
        let id = self.next_id(name.text());
        self.check_capital(&name);
        self.declare(&name, Entity::Type(Type::Trait(id.clone())), node.dot());
        self.add_class(Class { is_trait: true, is_broken: self.summary.is_broken, ..Class::new(id.clone()) });
        let headers = self.methods(&id, node.methods(), true);
        let methods = self.method_bodies(headers);
        self.summary.classes.extend(self.classes.0.get(&id).cloned());
        Some(Item::Trait(id, methods.into()))
    }

    fn add_class(&mut self, mut class: Class) {
        if let Some(Entity::Rule(_, signature)) = self.globals.get(&class.id.name).map(|it| &it.entity) {
            class.constructor = Some(signature.clone());
        }
        self.classes.add(Arc::new(class));
    }

    fn change_class(&mut self, id: &Id, change: impl FnOnce(&mut Class)) {
        if let Some(class) = self.classes.0.get_mut(id) {
            change(Arc::make_mut(class));
        }
    }
}

/// The call in `let self := super(…);`.
fn super_call(node: &ast::Statement) -> Option<ast::Call> {
    let ast::Statement::Let(statement) = node else { return None };
    let (targets, values): (Vec<_>, Vec<_>) =
        (statement.targets()?.items().collect(), statement.values()?.items().collect());
    let ([target], [ast::Expr::Call(call)]) = (&targets[..], &values[..]) else { return None };
    let is_plain = node.guard().is_none() && ast::tokens(statement).any(|it| it.kind() == SyntaxKind::Assign);
    let kinds = (target.name()?.kind(), call.callee()?.name()?.kind());
    (is_plain && kinds == (SyntaxKind::SelfKw, SyntaxKind::SuperKw)).then(|| call.clone())
}
