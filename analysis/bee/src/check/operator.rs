//! Operators, comparisons, casts and templates.

use burin_syntax_bee::ast;
use burin_syntax_bee::literal::{self, Exponent};
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};

use super::convert::{arithmetic, is_literal, is_ordered, is_too_wide};
use super::expr::typed;
use super::{Checker, missing};
use crate::entity::Entity;
use crate::tree::{Binary, Comparison, Expr, ExprKind, Link, Literal, Unary};
use crate::types::{Fixed, Type};

impl Checker<'_> {
    pub(super) fn prefix(&mut self, node: &ast::Prefix) -> Expr {
        let sign = ast::sign(node);
        if sign == SyntaxKind::Not {
            return typed(ExprKind::Unary(Unary::Not, self.condition(node.operand()).into()), Type::Boolean);
        }
        let operand = self.value(node.operand());
        let ty = operand.ty.base().clone();
        match (sign, &operand.kind) {
            (SyntaxKind::Tilde, _) if ty.is_integer() => typed(ExprKind::Unary(Unary::Complement, operand.into()), ty),
            (SyntaxKind::Plus, _) if ty.is_number() && ty == operand.ty => operand,
            (SyntaxKind::Plus, _) if ty.is_number() => typed(ExprKind::Convert(operand.into()), ty),
            (SyntaxKind::Minus, ExprKind::Literal(literal)) if ty.is_number() => {
                typed(ExprKind::Literal(negated(*literal)), ty)
            }
            (SyntaxKind::Minus, _) if ty.is_number() => typed(
                ExprKind::Unary(Unary::Negate, operand.into()),
                if ty == Type::Natural { Type::Integer } else { ty },
            ),
            _ => {
                let message = format!("`{}` doesn't apply to `{ty}`", sign.spellings().first().unwrap_or(&""));
                self.reject(Code::Unsuited, node.range(), &[&ty], message)
            }
        }
    }

    pub(super) fn binary(&mut self, node: &ast::Binary) -> Option<Expr> {
        let (mut left, mut right) = (self.raw(node.left()), self.raw(node.right()));
        let sign = ast::tokens(node).next()?;
        let Some(operator) = operator(sign.kind()) else {
            return Some(self.fail(Code::Unsuited, sign.text_range(), "`±` belongs only in `a ≈ b ± tolerance`"));
        };
        let is_logic = matches!(operator, Binary::And | Binary::Or)
            || operator == Binary::Xor && [&left, &right].iter().any(|it| it.ty == Type::Boolean);
        if is_logic {
            let kind = ExprKind::Binary(operator, self.boolean(left).into(), self.boolean(right).into());
            return Some(typed(kind, Type::Boolean));
        }
        // A literal takes the other operand's type if it can. If it can't, the operation is what is reported.
        let is_adapted = match (is_literal(&left), is_literal(&right)) {
            (true, false) => self.adapt(&mut left, &right.ty).is_ok(),
            (false, true) => self.adapt(&mut right, &left.ty).is_ok(),
            _ => false,
        };
        if !is_adapted {
            left = self.settle_beside(left, &right.ty);
            right = self.settle_beside(right, &left.ty);
        }
        let ty = self.operation(operator, &sign, &left.ty, &right);
        Some(typed(ExprKind::Binary(operator, left.into(), right.into()), ty))
    }

    pub(super) fn power(&mut self, node: &ast::Power) -> Option<Expr> {
        let (base, sign) = (self.value(node.base()), node.exponent()?);
        let range = sign.text_range();
        let exponent = match literal::superscript(sign.text())? {
            Exponent::Number(it) => Expr { kind: ExprKind::Literal(Literal::Integer(it)), ty: Type::Untyped, range },
            Exponent::Variable(name) => {
                let entity = self.resolve(&name, range);
                self.read_named(entity, range, &name)
            }
        };
        let ty = self.operation(Binary::Power, &sign, &base.ty, &exponent);
        Some(typed(ExprKind::Binary(Binary::Power, base.into(), exponent.into()), ty))
    }

    /// The type of an operation that isn't logic.
    pub(super) fn operation(&mut self, operator: Binary, sign: &SyntaxToken, left: &Type, right: &Expr) -> Type {
        let message = match result(operator, left.base(), right) {
            Some(ty) if is_too_wide(&ty) => format!("this would need `{ty}`, and a container has at most 63 bits"),
            Some(ty) => return ty,
            None => {
                let sign = if sign.kind() == SyntaxKind::Superscript { "^" } else { sign.text() };
                format!("`{sign}` doesn't apply to `{left}` and `{}`", right.ty)
            }
        };
        self.reject(Code::Unsuited, sign.text_range(), &[left, &right.ty], message).ty
    }

    pub(super) fn chain(&mut self, node: &ast::Chain) -> Option<Expr> {
        let (signs, operands): (Vec<_>, Vec<_>) = (ast::tokens(node).collect(), node.operands().collect());
        let mut first = self.raw(operands.first().cloned());
        if let Some(sign) = signs.iter().find(|it| matches!(it.kind(), SyntaxKind::In | SyntaxKind::NotIn)) {
            if signs.len() > 1 {
                let message = format!("`{}` can't be a link of a chain: join the tests with `∧`", sign.text());
                self.error(Code::ChainedMembership, sign.text_range(), message);
                return Some(Expr { ty: Type::Boolean, ..missing(node.range()) });
            }
            let test = Expr { kind: self.membership(first, operands.get(1)?), ty: Type::Boolean, range: node.range() };
            let is_negated = sign.kind() == SyntaxKind::NotIn;
            return Some(if is_negated {
                typed(ExprKind::Unary(Unary::Not, test.into()), Type::Boolean)
            } else {
                test
            });
        }
        let mut links: Vec<Link> = Vec::new();
        for (sign, node) in signs.iter().zip(&operands[1..]) {
            let comparison = comparison(sign.kind())?;
            let (operand, tolerance) = self.compared(comparison, node);
            if links.is_empty() {
                first = self.settle_beside(first, &operand.ty);
            }
            let left = &links.last().map_or(&first, |it| &it.operand).ty;
            let operand = self.settle_beside(operand, left);
            if !self.compares(comparison, left, &operand.ty) {
                let message = format!("`{}` can't compare `{left}` with `{}`", sign.text(), operand.ty);
                self.reject(Code::Incomparable, sign.text_range(), &[left, &operand.ty], message);
            }
            links.push(Link { comparison, operand, tolerance });
        }
        Some(typed(ExprKind::Compare(first.into(), links), Type::Boolean))
    }

    /// A comparison's right operand, and its tolerance.
    fn compared(&mut self, comparison: Comparison, node: &ast::Expr) -> (Expr, Option<Expr>) {
        match (comparison, node) {
            (Comparison::Near | Comparison::NotNear, ast::Expr::Binary(it))
                if ast::sign(it) == SyntaxKind::PlusMinus =>
            {
                let (operand, tolerance) = (self.raw(it.left()), self.raw(it.right()));
                (operand, Some(self.coerce(tolerance, &Type::Real)))
            }
            _ => (self.raw(Some(node.clone())), None),
        }
    }

    fn compares(&self, comparison: Comparison, a: &Type, b: &Type) -> bool {
        use Comparison::*;
        match comparison {
            Equal | NotEqual | Identical | NotIdentical => self.is_comparable(a, b),
            Is => {
                !a.is_scalar()
                    && !matches!(a, Type::Variable(..) | Type::Range(_))
                    && (self.fits(a, b) || self.fits(b, a) || self.are_kin(a, b))
            }
            Near | NotNear | Divides => a.is_number() && b.is_number(),
            Less | Greater | LessEqual | GreaterEqual => is_ordered(a) && self.is_comparable(a, b),
            Subset | Superset => matches!(a, Type::Set(_)) && self.is_comparable(a, b),
        }
    }

    fn membership(&mut self, item: Expr, node: &ast::Expr) -> ExprKind {
        let node = node.ungrouped();
        let written = matches!(node, ast::Expr::Call(_)).then(|| super::types::container(ast::AstNode::syntax(&node)));
        let entity = written.flatten().map(|it| Entity::Type(Type::Fixed(it))).or_else(|| self.named(&node));
        let ty = match &entity {
            Some(Entity::AnyLambda) if matches!(item.ty, Type::Lambda(..)) => Some(item.ty.clone()),
            Some(Entity::AnyLambda) => Some(Type::Lambda([].into(), Type::Boolean.into())),
            entity => entity.as_ref().and_then(Entity::as_type),
        };
        if let Some(ty) = ty {
            let item = self.settle(item);
            if matches!(ty, Type::Domain(_)) && !self.is_comparable(&item.ty, &ty) {
                let message = format!("`{}` can't be compared with the values of `{ty}`", item.ty);
                self.reject(Code::Incomparable, item.range, &[&item.ty], message);
            }
            return ExprKind::TypeTest(item.into(), ty);
        }
        let values = match entity {
            Some(entity) => self.read(entity, &node),
            None => self.raw(Some(node)),
        };
        let item = self.settle_beside(item, values.ty.item().unwrap_or(&Type::Unknown));
        let values = self.container(&item.ty, values);
        ExprKind::Member(item.into(), values.into())
    }

    /// What a value of this type is looked for in.
    pub(super) fn container(&mut self, item: &Type, values: Expr) -> Expr {
        let mut first = Some(item.base());
        let beside = values.ty.map(|part| first.take().unwrap_or(part).clone());
        // A range of integers has only those members, whatever is looked for.
        let values =
            if matches!(values.ty, Type::Range(_)) { self.settle(values) } else { self.settle_beside(values, &beside) };
        let (code, message) = match values.ty.item() {
            Some(held) if self.is_comparable(item, held) || values.ty == Type::Text && *item == Type::Text => {
                return values;
            }
            Some(_) => (Code::Incomparable, format!("`{item}` can't be a member of `{}`", values.ty)),
            None => (Code::Unsuited, format!("`{}` has no members: it is no range, collection or text", values.ty)),
        };
        self.reject(code, values.range, &[item, &values.ty], message)
    }

    pub(super) fn cast(&mut self, node: &ast::Cast) -> Expr {
        let (mut operand, to) = (self.raw(node.operand()), self.ty(node.ty()));
        if !is_literal(&operand) || self.adapt(&mut operand, &to).is_err() {
            operand = self.settle(operand);
        }
        let from = &operand.ty;
        let is_possible = match (from.base(), to.base()) {
            (_, Type::Text) => true,
            (Type::Character | Type::Boolean, _) if to.is_integer() => true,
            (_, Type::Character) if from.is_integer() => true,
            _ => from.is_number() && to.is_number() || self.fits(from, &to),
        };
        if !is_possible {
            let advice = if *from == Type::Text && to.is_number() { ": use `parse_z` or `parse_r`" } else { "" };
            self.reject(
                Code::Unsuited,
                node.range(),
                &[from, &to],
                format!("`{from}` can't be cast to `{to}`{advice}"),
            );
        }
        typed(ExprKind::Convert(operand.into()), to)
    }

    pub(super) fn template(&mut self, node: &ast::Template) -> Expr {
        let text = self.value(node.text());
        if text.ty != Type::Text {
            self.reject(Code::Unsuited, text.range, &[&text.ty], format!("a template is a text, not `{}`", text.ty));
        }
        let arguments = match node.arguments() {
            Some(all) => all.items().map(|it| self.plain_argument(&it, "a template takes no named argument")).collect(),
            None => vec![self.value(node.argument())],
        };
        typed(ExprKind::Template(text.into(), arguments), Type::Text)
    }
}

fn result(operator: Binary, left: &Type, right: &Expr) -> Option<Type> {
    use Binary::*;
    let (is_negative, right) = (matches!(right.kind, ExprKind::Literal(Literal::Integer(..0))), right.ty.base());
    let is_fixed = |ty: &Type| matches!(ty, Type::Fixed(_));
    let (are_numbers, are_integers) = (left.is_number() && right.is_number(), left.is_integer() && right.is_integer());
    Some(match (operator, left) {
        (Add, _) if *left == Type::Text || *right == Type::Text => Type::Text,
        (Add, Type::Array(..) | Type::List(_)) | (Union | Intersection | Difference, Type::Set(_))
            if left.is_same(right) =>
        {
            left.clone()
        }
        (Multiply, Type::Text | Type::Character) if right.is_integer() => Type::Text,
        (Add | Subtract | Multiply | Divide | Remainder, _) if are_numbers => arithmetic(left, right),
        (ShiftLeft | ShiftRight | BitAnd | BitOr | Xor, _) if are_integers => arithmetic(left, right),
        (Ratio, _) if are_integers => Type::Fixed(Fixed::DEFAULT),
        (Ratio, _) if are_numbers && *left != Type::Real && *right != Type::Real => arithmetic(left, right),
        (Root, _) if are_numbers => Type::Real,
        (Power, Type::Fixed(_)) if right.is_integer() => left.clone(),
        (Power, _) if are_integers && is_negative => Type::Real,
        (Power, Type::Untyped) if *right == Type::Untyped => Type::Untyped,
        (Power, _) if are_integers => Type::Integer,
        (Power, _) if are_numbers && !is_fixed(left) && !is_fixed(right) => Type::Real,
        _ => return None,
    })
}

fn negated(literal: Literal) -> Literal {
    match literal {
        Literal::Integer(it) => Literal::Integer(-it),
        Literal::Real(bits) => Literal::Real((-f64::from_bits(bits)).to_bits()),
        Literal::Ratio(numerator, denominator) => Literal::Ratio(-numerator, denominator),
        other => other,
    }
}

fn operator(kind: SyntaxKind) -> Option<Binary> {
    Some(match kind {
        SyntaxKind::Plus => Binary::Add,
        SyntaxKind::Minus => Binary::Subtract,
        SyntaxKind::Times => Binary::Multiply,
        SyntaxKind::Slash => Binary::Divide,
        SyntaxKind::Percent => Binary::Remainder,
        SyntaxKind::Backslash => Binary::Ratio,
        SyntaxKind::Caret => Binary::Power,
        SyntaxKind::Radical => Binary::Root,
        SyntaxKind::ShiftLeft => Binary::ShiftLeft,
        SyntaxKind::ShiftRight => Binary::ShiftRight,
        SyntaxKind::Ampersand => Binary::BitAnd,
        SyntaxKind::Bar => Binary::BitOr,
        SyntaxKind::Xor => Binary::Xor,
        SyntaxKind::And => Binary::And,
        SyntaxKind::Or => Binary::Or,
        SyntaxKind::Union => Binary::Union,
        SyntaxKind::Intersection => Binary::Intersection,
        SyntaxKind::Difference => Binary::Difference,
        _ => return None,
    })
}

fn comparison(kind: SyntaxKind) -> Option<Comparison> {
    Some(match kind {
        SyntaxKind::Equal => Comparison::Equal,
        SyntaxKind::NotEqual => Comparison::NotEqual,
        SyntaxKind::Identical => Comparison::Identical,
        SyntaxKind::NotIdentical => Comparison::NotIdentical,
        SyntaxKind::Is => Comparison::Is,
        SyntaxKind::Near => Comparison::Near,
        SyntaxKind::NotNear => Comparison::NotNear,
        SyntaxKind::Less => Comparison::Less,
        SyntaxKind::Greater => Comparison::Greater,
        SyntaxKind::LessEqual => Comparison::LessEqual,
        SyntaxKind::GreaterEqual => Comparison::GreaterEqual,
        SyntaxKind::Divides => Comparison::Divides,
        SyntaxKind::Subset => Comparison::Subset,
        SyntaxKind::Superset => Comparison::Superset,
        _ => return None,
    })
}
