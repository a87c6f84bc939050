//! Types as they are written, and the declarations that name them.

use std::sync::Arc;

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};
use burin_syntax_core::TextRange;

use super::Checker;
use super::assign::assignment;
use super::convert::defaulted;
use super::scope::Role;
use crate::entity::{Entity, Origin};
use crate::finding;
use crate::summary::Usage;
use crate::tree::{Block, Expr, ExprKind, Id, Literal, Store, Variable};
use crate::types::{Domain, Field, Fixed, Size, Type};

/// Whether the type that is written is `L`.
pub(super) fn is_any_lambda(node: &ast::Type) -> bool {
    matches!(node, ast::Type::NamedType(it) if ast::AstNode::syntax(it).text() == "L")
}

impl Checker<'_> {
    /// A type whose computed sizes matter. The statements that compute them are added to the block.
    pub(super) fn sized_type(&mut self, node: Option<ast::Type>, block: &mut Block) -> Type {
        let outer = self.frame.sizes.replace(std::mem::take(block));
        let ty = self.written_type(node);
        *block = std::mem::replace(&mut self.frame.sizes, outer).unwrap_or_default();
        ty
    }

    pub(super) fn ty(&mut self, node: Option<ast::Type>) -> Type {
        let outer = self.frame.sizes.take();
        let ty = self.written_type(node);
        self.frame.sizes = outer;
        ty
    }

    fn written_type(&mut self, node: Option<ast::Type>) -> Type {
        let Some(node) = node else { return Type::Unknown };
        let ty = match &node {
            ast::Type::NamedType(it) => self.named_type(it),
            ast::Type::FixedType(it) => container(ast::AstNode::syntax(it)).map_or(Type::Unknown, Type::Fixed),
            ast::Type::ArrayType(it) => {
                let item = self.written_type(it.item());
                let sizes: Vec<_> = it.sizes().iter().flat_map(ast::Values::items).map(|it| self.size(it)).collect();
                let sizes = if sizes.is_empty() { vec![Size::EMPTY] } else { sizes };
                sizes.into_iter().rfold(item, |item, size| Type::Array(item.into(), size))
            }
            ast::Type::ListType(it) => Type::List(self.written_type(it.item()).into()),
            ast::Type::SetType(it) => {
                let key = self.written_type(it.key());
                let key =
                    if self.is_key(&key, it.key().map_or(it.range(), |it| it.range())) { key } else { Type::Unknown };
                match it.colon() {
                    Some(_) => Type::Map(key.into(), self.written_type(it.value()).into()),
                    None => Type::Set(key.into()),
                }
            }
            ast::Type::RecordType(it) => {
                let mut fields = Vec::new();
                for (name, field) in it.fields().filter_map(|it| Some((it.name()?, it))) {
                    let ty = self.written_type(field.ty());
                    self.add_field(&mut fields, &name, ty, Usage::Declaration);
                }
                Type::Record(fields.into())
            }
            ast::Type::LambdaType(it) => {
                let parameters = self.lambda_parameters(it.params()).into_iter().map(|it| it.1).collect();
                Type::Lambda(parameters, self.ty(it.result()).into())
            }
        };
        if self.is_bounded(&ty, node.range()) { ty } else { Type::Unknown }
    }

    /// Adds a field to a record, and says whether it is new.
    pub(super) fn add_field(&mut self, fields: &mut Vec<Field>, name: &SyntaxToken, ty: Type, usage: Usage) -> bool {
        let (text, range) = (name.text(), name.text_range());
        self.mention(range, &Entity::Field(defaulted(&ty)), &Origin::RecordField(text.into()), usage);
        let is_new = fields.iter().all(|it| &*it.name != text);
        if is_new {
            fields.push(Field { name: text.into(), ty });
        } else {
            self.error(Code::Redeclared, range, format!("this record already has a field `{text}`"));
        }
        is_new
    }

    fn named_type(&mut self, node: &ast::NamedType) -> Type {
        let (entity, range) = (self.path(node.path()), node.range());
        let name = ast::AstNode::syntax(node).text();
        let diagnostic = match entity.as_type() {
            Some(ty) => return ty,
            None if entity == Entity::Unknown => return Type::Unknown,
            None if entity == Entity::AnyLambda => return self.not_lambda(range),
            None if entity == Entity::AnyObject => {
                finding(Code::Undeclared, range, "`Object` can only follow `<:`: name a constructor, trait or record")
            }
            None => finding(Code::Undeclared, range, format!("`{name}` is {}, not a type", entity.noun())),
        };
        self.report(diagnostic);
        Type::Unknown
    }

    pub(super) fn not_lambda(&mut self, range: TextRange) -> Type {
        let diagnostic = finding(Code::NotLambda, range, "`L` is only for a variable that starts as a lambda");
        let hint = "a Boolean is `B`, and a parameter that takes a lambda is written `f: λ(v ∈ Z) => Z`";
        self.report(diagnostic.with_hint(hint).with_fix(range, "B"));
        Type::Unknown
    }

    fn size(&mut self, node: ast::Expr) -> Size {
        let Some(mut block) = self.frame.sizes.take() else {
            let value = self.expect(Some(node), &Type::Integer);
            return literal_size(&value).unwrap_or(Size::EMPTY);
        };
        let value = self.expect(Some(node), &Type::Integer);
        let size = literal_size(&value).unwrap_or_else(|| {
            let (ty, range) = (Type::Integer, value.range);
            let variable = if self.is_at_module_level() {
                Variable::Global(self.size_id(range))
            } else {
                Variable::Local(self.new_slot("", ty.clone(), Role::Other))
            };
            let place = Expr { kind: ExprKind::Variable(variable.clone()), ty, range };
            block.push(assignment(Some(place), Store::Share, value, range));
            Size::Held(variable)
        });
        self.frame.sizes = Some(block);
        size
    }

    /// A name for a size in a module-level declaration, from its place there and what the declaration is known by.
    fn size_id(&self, range: TextRange) -> Id {
        let id = self.next_id(&self.frame.declaring);
        Id { name: format!("{} {}", u32::from(range.start()), id.name).into(), ..id }
    }

    pub(super) fn type_declaration(&mut self, node: &ast::TypeDeclaration, block: &mut Block) -> Option<()> {
        let name = node.name()?;
        self.frame.declaring = name.text().into();
        let ty = match node.values() {
            Some(values) => self.domain(name.text(), &values, node.bound()).unwrap_or(Type::Unknown),
            None => {
                let ty = self.sized_type(node.ty(), block);
                if let Some(bound) =
                    node.bound().filter(|it| !(self.is_any_object(it) && matches!(ty, Type::Record(_))))
                {
                    let message = "`<:` gives a domain its base, or says that a record is an `Object`";
                    self.reject(Code::Unsuited, bound.range(), &[&ty], message);
                }
                ty
            }
        };
        self.check_capital(&name);
        self.declare(&name, Entity::Type(ty), node.dot());
        Some(())
    }

    pub(super) fn is_any_object(&self, bound: &ast::Bound) -> bool {
        bound.ty().is_some_and(|it| ast::AstNode::syntax(&it).text() == "Object")
    }

    pub(super) fn check_capital(&mut self, name: &SyntaxToken) {
        if name.text().starts_with(char::is_lowercase) {
            let message = format!("the name of a type starts with a capital, but `{}` doesn't", name.text());
            self.error(Code::LowerCaseType, name.text_range(), message);
        }
    }

    fn domain(&mut self, name: &str, values: &ast::Range, bound: Option<ast::Bound>) -> Option<Type> {
        let range = self.range(values);
        let declared = bound.as_ref().map(|it| self.ty(it.ty()));
        let (ExprKind::Range(from, to, ends, step), Some(item)) = (range.kind, range.ty.item()) else { return None };
        let base = declared.map_or_else(|| defaulted(item), |it| it.base().clone());
        if !base.is_number() && base != Type::Character {
            let message = format!("a domain's base is a number or `A`, not `{base}`");
            self.reject(Code::Unsuited, bound?.range(), &[&base], message);
            return None;
        }
        let step_range = step.as_ref().map(|it| it.range);
        let mut literal = |mut expr: Expr, ty: &Type| {
            let fitted = self.adapt(&mut expr, ty);
            match (fitted, expr.kind) {
                (Err(misfit), _) => self.misfit(Code::Misfit, &misfit),
                (_, ExprKind::Literal(literal)) => return Some(literal),
                _ => _ = self.reject(Code::Misfit, expr.range, &[&expr.ty], "a domain's bounds must be literals"),
            }
            None
        };
        let (from, to) = (literal(*from, &base)?, literal(*to, &base)?);
        let step = match step.map(|it| literal(*it, &Type::Unknown)) {
            Some(Some(Literal::Integer(0))) => {
                self.error(Code::Misfit, step_range?, "a domain's step can't be 0");
                return None;
            }
            Some(Some(Literal::Integer(step))) => step,
            _ => 1,
        };
        Some(Type::Domain(Arc::new(Domain { name: name.into(), base, from, to, ends, step })))
    }
}

fn literal_size(value: &Expr) -> Option<Size> {
    let ExprKind::Literal(Literal::Integer(size)) = value.kind else { return None };
    size.try_into().ok().map(Size::Literal)
}

/// The container that `Q(m,n)` names, whether it was read as a type or as a call.
pub(super) fn container(node: &burin_syntax_bee::SyntaxNode) -> Option<Fixed> {
    use SyntaxKind::*;
    let tokens: Vec<_> = node
        .descendants_with_tokens()
        .filter_map(|it| it.into_token())
        .filter(|it| !it.kind().is_trivia())
        .take(7)
        .collect();
    let [name, _, whole, comma, fraction, _] = &tokens[..] else { return None };
    let (whole, fraction): (u8, u8) = (whole.text().parse().ok()?, fraction.text().parse().ok()?);
    (name.text() == "Q" && comma.kind() == Comma && whole.checked_add(fraction)? < 64)
        .then_some(Fixed { whole, fraction })
}
