//! Names, literals, builders, lambdas, and the parts of values.

use burin_analysis_core::nearest;
use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken, literal};
use burin_syntax_core::TextRange;

use super::convert::{arithmetic, defaulted, hole, is_too_wide};
use super::flow::Event;
use super::scope::Role;
use super::{Checker, missing};
use crate::entity::{Entity, Origin};
use crate::finding;
use crate::summary::Usage;
use crate::tree::{Expr, ExprKind, Library, Literal, Source, Variable};
use crate::types::{Ends, Fixed, Type};

impl Checker<'_> {
    /// An expression where nothing asks for a type.
    pub(super) fn value(&mut self, node: Option<ast::Expr>) -> Expr {
        let expr = self.raw(node);
        self.settle(expr)
    }

    pub(super) fn expect(&mut self, node: Option<ast::Expr>, ty: &Type) -> Expr {
        let expr = self.raw(node);
        self.coerce(expr, ty)
    }

    pub(super) fn condition(&mut self, node: Option<ast::Expr>) -> Expr {
        let expr = self.raw(node);
        self.boolean(expr)
    }

    pub(super) fn boolean(&mut self, expr: Expr) -> Expr {
        if expr.ty == Type::Boolean {
            return expr;
        }
        let advice = if expr.ty.is_number() { ": compare it, as in `≠ 0`" } else { "" };
        self.reject(
            Code::NotBoolean,
            expr.range,
            &[&expr.ty],
            format!("expected `B`, but this is `{}`{advice}", expr.ty),
        )
    }

    /// An expression that has yet to be coerced or settled.
    pub(super) fn raw(&mut self, node: Option<ast::Expr>) -> Expr {
        let Some(node) = node else { return missing(TextRange::default()) };
        let range = node.range();
        if let Some(entity) = self.named(&node) {
            return self.read(entity, &node);
        }
        use ast::Expr::*;
        let expr = match &node {
            Literal(it) => ast::tokens(it).next().and_then(|it| literal(&it)),
            Ratio(it) => ratio(it),
            NameRef(_) | Missing(_) => None,
            Old(it) => self.old(it),
            Range(it) => Some(self.range(it)),
            Group(it) => Some(self.raw(it.inner())),
            List(it) => Some(self.items(it.items(), |it| Type::List(it.into()))),
            Array(it) => Some(self.items(it.items(), Type::array)),
            Set(it) => Some(self.items(it.items(), |it| Type::Set(it.into()))),
            Entries(it) => Some(self.entries(it)),
            Builder(it) => self.builder(it),
            Lambda(it) => Some(self.lambda(it)),
            Quantifier(it) => self.quantifier(it),
            Prefix(it) => Some(self.prefix(it)),
            Binary(it) => self.binary(it),
            Chain(it) => self.chain(it),
            Cast(it) => Some(self.cast(it)),
            Template(it) => Some(self.template(it)),
            Call(it) => {
                let (expr, results) = self.call(it);
                Some(self.one_result(expr, &results))
            }
            Member(it) => self.member(it),
            Index(it) => Some(self.index(it)),
            Slice(it) => Some(self.slice(it)),
            Power(it) => self.power(it),
            Move(it) => self.move_(it),
        };
        expr.map_or(missing(range), |it| Expr { range, ..it })
    }

    pub(super) fn read(&mut self, entity: Entity, node: &ast::Expr) -> Expr {
        self.read_named(entity, node.range(), &ast::AstNode::syntax(node).text())
    }

    pub(super) fn read_named(&mut self, entity: Entity, range: TextRange, name: &dyn std::fmt::Display) -> Expr {
        match entity {
            Entity::Unknown => missing(range),
            Entity::Variable(variable, ty) => {
                self.note_read(&variable, range);
                Expr { kind: ExprKind::Variable(variable), ty, range }
            }
            Entity::Constant(variable, ty) => {
                let constant = Expr { kind: ExprKind::Variable(variable), ty: ty.clone(), range };
                Expr { kind: ExprKind::Copy(constant.into()), ty, range }
            }
            other => {
                let is_rule = matches!(other, Entity::Rule(..) | Entity::Library(_) | Entity::Method(_));
                let advice = if is_rule { ": call it with `(…)`" } else { "" };
                self.fail(Code::NotValue, range, format!("`{name}` is {}, not a value{advice}", other.noun()))
            }
        }
    }

    fn old(&mut self, node: &ast::Old) -> Option<Expr> {
        let operand = node.operand()?;
        let slot = match self.named(&operand).filter(|_| self.frame.is_in_ensure) {
            Some(Entity::Unknown) => return None,
            Some(Entity::Variable(Variable::Local(slot), _)) => Some(slot),
            _ => None,
        };
        let is_parameter = |slot: &usize| matches!(self.frame.notes[*slot].role, Role::Parameter | Role::Boxed);
        Some(match slot.filter(is_parameter) {
            Some(slot) => typed(ExprKind::Old(slot), self.frame.locals[slot].ty.clone()),
            None if self.frame.is_in_ensure => {
                self.fail(Code::MisplacedOld, node.range(), "`old` takes a parameter's name")
            }
            None => self.fail(Code::MisplacedOld, node.range(), "`old` belongs in an `ensure`"),
        })
    }

    fn move_(&mut self, node: &ast::Move) -> Option<Expr> {
        let (operand, range) = (node.operand()?, node.range());
        let value = self.value(Some(operand.clone()));
        let is_movable = value.ty.item().is_some() && !matches!(value.ty, Type::Range(_));
        let message = match value.kind {
            ExprKind::Variable(Variable::Local(slot)) if is_movable && operand.name().is_some() => {
                self.frame.flow.note(Event::Move(slot, range));
                self.may_fail();
                return Some(value);
            }
            _ if is_movable => "only a local variable or a parameter can be moved".into(),
            _ => format!("only a text or a collection can be moved, and this is `{}`", value.ty),
        };
        self.reject(Code::CannotMove, range, &[&value.ty], message);
        Some(value)
    }

    pub(super) fn range(&mut self, node: &ast::Range) -> Expr {
        let mut parts = node.parts();
        let (from, to) = (self.value(parts.next()), self.value(parts.next()));
        let step = parts.next().map(|it| self.value(Some(it)));
        let item = match (from.ty.base(), to.ty.base()) {
            (Type::Character, Type::Character) => Type::Character,
            (a, b) if a.is_number() && b.is_number() => {
                Some(arithmetic(a, b)).filter(|it| !is_too_wide(it)).unwrap_or(Type::Real)
            }
            (a, b) => {
                let message = format!("a range's bounds are both numbers or both `A`, not `{a}` and `{b}`");
                return self.reject(Code::Unsuited, node.range(), &[a, b], message);
            }
        };
        let is_real = item.is_number() && !item.is_integer();
        let step = step.map(|it| self.coerce(it, if is_real { &Type::Real } else { &Type::Integer }).into());
        let kind = ExprKind::Range(from.into(), to.into(), ends(node.dots()), step);
        Expr { kind, ty: Type::Range(item.into()), range: node.range() }
    }

    fn items(&mut self, nodes: ast::AstChildren<ast::Expr>, collection: fn(Type) -> Type) -> Expr {
        let items: Vec<_> = nodes.map(|it| self.raw(Some(it))).collect();
        let ty = collection(self.widest(items.iter().map(|it| &it.ty)));
        typed(ExprKind::Items(items), ty)
    }

    fn entries(&mut self, node: &ast::Entries) -> Expr {
        let name = |it: ast::Entry| it.key()?.name().filter(|it| it.kind() == SyntaxKind::Name);
        if let Some(names) = node.items().map(name).collect::<Option<Vec<_>>>() {
            let (mut fields, mut values) = (Vec::new(), Vec::new());
            for (name, entry) in names.iter().zip(node.items()) {
                let value = self.raw(entry.value());
                if self.add_field(&mut fields, name, value.ty.clone(), Usage::Write) {
                    values.push((name.text().into(), value));
                }
            }
            return typed(ExprKind::Record(values), Type::Record(fields.into()));
        }
        let entries: Vec<_> = node.items().map(|it| (self.raw(it.key()), self.raw(it.value()))).collect();
        let (key, value) =
            (self.widest(entries.iter().map(|it| &it.0.ty)), self.widest(entries.iter().map(|it| &it.1.ty)));
        typed(ExprKind::Entries(entries), Type::Map(key.into(), value.into()))
    }

    /// A value, or a domain that stands for its values.
    pub(super) fn values_or_domain(&mut self, node: &ast::Expr) -> Expr {
        match self.named(node) {
            Some(Entity::Type(ty @ Type::Domain(_))) => {
                Expr { kind: ExprKind::Domain, ty: Type::Range(ty.into()), range: node.range() }
            }
            Some(Entity::Type(Type::Unknown)) => missing(node.range()),
            Some(entity) => self.read(entity, node),
            None => self.raw(Some(node.clone())),
        }
    }

    /// What a loop, a builder or a quantifier goes through.
    pub(super) fn walked(&mut self, node: Option<ast::Expr>) -> Expr {
        let values = node.map_or(missing(TextRange::default()), |it| self.values_or_domain(&it));
        let values = self.settle(values);
        let message = match &values.ty {
            Type::Range(item) if item.is_number() && !item.is_integer() => {
                format!("a range of `{item}` serves only for membership, and can't be walked")
            }
            ty if ty.item().is_some() => return values,
            ty => format!("a range, a domain, a text or a collection can be walked, but this is `{ty}`"),
        };
        self.reject(Code::Unsuited, values.range, &[&values.ty], message)
    }

    /// Checks a source, and then what is evaluated for each of its items.
    fn source<T>(
        &mut self,
        node: &ast::Source,
        whole: TextRange,
        each: impl FnOnce(&mut Self) -> T,
    ) -> Option<(Box<Source>, T)> {
        let (values, name) = (self.walked(node.values()), ast::names(node).next()?);
        let checked = self.scoped(whole.end(), |checker| {
            let pass = checker.frame.flow.here();
            let slot = checker.bind(&name, values.ty.item().cloned().unwrap_or(Type::Unknown), Role::Other);
            checker.frame.flow.note(Event::Fill(slot));
            let filter = node.filter().map(|it| checker.condition(Some(it)));
            let head = each(checker);
            checker.frame.flow.branch(pass);
            (Box::new(Source { slot, values, filter }), head)
        });
        // A builder's variable is visible in its head, which comes before it.
        self.summary
            .locals
            .last_mut()
            .into_iter()
            .filter(|it| *it.name == *name.text())
            .for_each(|it| it.range = whole);
        Some(checked)
    }

    fn builder(&mut self, node: &ast::Builder) -> Option<Expr> {
        let (source, (first, second)) = self.source(&node.source()?, node.range(), |checker| match node.entry() {
            Some(entry) => (checker.raw(entry.key()), Some(checker.raw(entry.value()))),
            None => (checker.raw(node.item()), None),
        })?;
        let ty = match (&second, node.brace()) {
            (Some(value), _) => Type::Map(first.ty.clone().into(), value.ty.clone().into()),
            (None, Some(_)) => Type::Set(first.ty.clone().into()),
            (None, None) => Type::array(first.ty.clone()),
        };
        Some(typed(ExprKind::Build(source, first.into(), second.map(Box::new)), ty))
    }

    fn quantifier(&mut self, node: &ast::Quantifier) -> Option<Expr> {
        let (source, ()) = self.source(&node.source()?, node.range(), |_| ())?;
        Some(typed(if node.for_all().is_some() { ExprKind::All(source) } else { ExprKind::Any(source) }, Type::Boolean))
    }

    fn lambda(&mut self, node: &ast::Lambda) -> Expr {
        let (parameters, declared) = (self.lambda_parameters(node.params()), node.result().map(|it| self.ty(Some(it))));
        self.scoped(node.range().end(), |checker| {
            let slots = parameters.iter().map(|(name, ty)| checker.bind(name, ty.clone(), Role::Other)).collect();
            let value = checker.isolated("a lambda", |checker| match &declared {
                Some(ty) => checker.expect(node.value(), ty),
                None => checker.value(node.value()),
            });
            let result = declared.unwrap_or_else(|| defaulted(&value.ty));
            let ty = Type::Lambda(parameters.into_iter().map(|it| it.1).collect(), result.into());
            typed(ExprKind::Lambda(slots, value.into()), ty)
        })
    }

    fn member(&mut self, node: &ast::Member) -> Option<Expr> {
        let (owner, entity) = self.member_of(node)?;
        Some(self.read_member(owner, entity, &node.name()?))
    }

    pub(super) fn read_member(&mut self, owner: Expr, member: Entity, name: &SyntaxToken) -> Expr {
        let range = owner.range.cover(name.text_range());
        let (kind, ty) = match member {
            Entity::Field(ty) => (ExprKind::Field(owner.into(), name.text().into()), ty),
            Entity::Library(Library::Length) => (ExprKind::Library(Library::Length, vec![owner]), Type::Natural),
            Entity::Library(end) => {
                let item = owner.ty.item().cloned().unwrap_or(Type::Unknown);
                (ExprKind::Library(end, vec![owner]), item)
            }
            other => return self.read_named(other, name.text_range(), &name.text()),
        };
        Expr { kind, ty, range }
    }

    /// What stands before a dot, and what the name after it is.
    pub(super) fn member_of(&mut self, node: &ast::Member) -> Option<(Expr, Entity)> {
        let owner = self.value(node.owner());
        let class = self.class_of(&owner.ty);
        self.summary.owners.push((owner.range, class.clone().map_or(owner.ty.clone(), Type::Object)));
        let token = node.name()?;
        let (name, range) = (token.text(), token.text_range());
        let found = match (&class, owner.ty.field(name)) {
            (Some(class), _) => self.classes.member(class, name),
            (_, Some(ty)) => Some((Entity::Field(ty.clone()), Origin::RecordField(name.into()))),
            _ => super::library::property(&owner.ty, name).map(|it| (Entity::Library(it), Origin::BuiltIn)),
        };
        let Some((entity, origin)) = found else {
            self.no_member(&owner.ty, &token);
            return None;
        };
        self.mention(range, &entity, &origin, Usage::Read);
        let is_self = node.owner()?.name().is_some_and(|it| it.kind() == SyntaxKind::SelfKw);
        if matches!(&entity, Entity::Method(it) if !it.is_public && !is_self) {
            self.error(Code::NoMember, range, format!("`{name}` has no `.`, so it is reached only through `self`"));
        }
        Some((owner, entity))
    }

    fn no_member(&mut self, ty: &Type, token: &SyntaxToken) {
        let (name, range) = (token.text(), token.text_range());
        let class = self.class_of(ty);
        if *ty == Type::Unknown || class.as_ref().is_some_and(|it| self.classes.lineage(it).any(|it| it.is_broken)) {
            return;
        }
        let diagnostic = finding(Code::NoMember, range, format!("`{ty}` has no member `{name}`"));
        let members = self.classes.members(&class.map_or(ty.clone(), Type::Object));
        let diagnostic = match nearest(name, members.iter().map(|it| &*it.0)) {
            Some(meant) => diagnostic.with_hint(format!("did you mean `{meant}`?")).with_fix(range, meant),
            None if matches!(ty, Type::Variable(..)) => {
                diagnostic.with_hint(format!("a type variable has only the methods of its bound: `[{ty} <: Trait]`"))
            }
            None => diagnostic,
        };
        self.report(diagnostic);
    }

    fn index(&mut self, node: &ast::Index) -> Expr {
        let mut parts = node.parts();
        let holder = self.value(parts.next());
        parts.fold(holder, |holder, part| {
            let range = holder.range.cover(part.range());
            let (index, ty) = match &holder.ty {
                Type::Map(key, value) => (self.expect(Some(part), key), (**value).clone()),
                Type::Array(..) | Type::List(_) | Type::Text => {
                    (self.position(Some(part)), holder.ty.item().cloned().unwrap_or_else(hole))
                }
                other => {
                    self.raw(Some(part));
                    return self.reject(Code::Unsuited, range, &[other], format!("`{other}` can't be indexed"));
                }
            };
            Expr { kind: ExprKind::Index(holder.into(), index.into()), ty, range }
        })
    }

    fn position(&mut self, node: Option<ast::Expr>) -> Expr {
        let index = self.raw(node);
        if index.ty.is_integer() {
            return index;
        }
        self.reject(Code::Unsuited, index.range, &[&index.ty], format!("an index is an integer, not `{}`", index.ty))
    }

    fn slice(&mut self, node: &ast::Slice) -> Expr {
        let mut parts = node.parts();
        let holder = self.value(parts.next());
        let bounds = node.dots().map(|_| Box::new((self.position(parts.next()), self.position(parts.next()))));
        let ty = holder.ty.clone();
        if !matches!(ty, Type::Array(..) | Type::List(_) | Type::Text) {
            return self.reject(Code::Unsuited, node.range(), &[&ty], format!("`{ty}` can't be sliced"));
        }
        typed(ExprKind::Slice(holder.into(), bounds, ends(node.dots())), ty)
    }
}

/// An expression whose range [`Checker::raw`] will give it.
pub(super) fn typed(kind: ExprKind, ty: Type) -> Expr {
    Expr { kind, ty, range: TextRange::default() }
}

fn literal(token: &SyntaxToken) -> Option<Expr> {
    let text = token.text();
    let (literal, ty) = match token.kind() {
        SyntaxKind::Integer => (Literal::Integer(text.parse().ok()?), Type::Untyped),
        SyntaxKind::Real => (Literal::Real(literal::real(text)?.to_bits()), Type::Real),
        SyntaxKind::Boolean => (Literal::Boolean(matches!(text, "True" | "0B1")), Type::Boolean),
        SyntaxKind::Character => (Literal::Character(literal::character(text)?), Type::Character),
        SyntaxKind::Text => return Some(typed(ExprKind::Text(literal::text(text)?.into()), Type::Text)),
        _ => return None,
    };
    Some(typed(ExprKind::Literal(literal), ty))
}

fn ratio(node: &ast::Ratio) -> Option<Expr> {
    let mut numbers = ast::tokens(node).filter_map(|it| it.text().parse().ok());
    Some(typed(ExprKind::Literal(Literal::Ratio(numbers.next()?, numbers.next()?)), Type::Fixed(Fixed::DEFAULT)))
}

fn ends(dots: Option<SyntaxToken>) -> Ends {
    let dots = dots.as_ref().map_or("", SyntaxToken::text);
    Ends { skips_first: dots.starts_with('!'), skips_last: dots.ends_with('!') }
}
