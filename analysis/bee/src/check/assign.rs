//! `let`, and the places that statements write.

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind};
use burin_syntax_core::TextRange;

use super::convert::is_literal;
use super::effects::{holders, root};
use super::{Checker, count, missing};
use crate::entity::Entity;
use crate::summary::Usage;
use crate::tree::{Binary, Call, Expr, ExprKind, Library, Statement, StatementKind, Store, Target, Variable};
use crate::types::Type;

/// The right side of a declaration or an assignment.
pub(super) enum Sources {
    /// One for each target, or one for them all.
    Values(Vec<Expr>),
    /// A call, with a result for each target.
    Results(Call, Vec<Type>),
}

impl Sources {
    /// Lets a target adapt its value.
    pub fn with<T>(&mut self, target: usize, adapt: impl FnOnce(&mut Expr) -> T) -> T {
        match self {
            Self::Values(values) if target < values.len() => adapt(&mut values[target]),
            // The targets share one collection, whose type the first has decided.
            Self::Values(values) if is_literal(&values[0]) => {
                adapt(&mut Expr { ty: values[0].ty.clone(), ..missing(values[0].range) })
            }
            Self::Values(values) => adapt(&mut values[0].clone()),
            Self::Results(call, types) => adapt(&mut Expr { ty: types[target].clone(), ..missing(call.range) }),
        }
    }

    pub fn stored_in(self, targets: Vec<Target>) -> StatementKind {
        match self {
            Self::Values(values) => StatementKind::Assign(targets, values),
            Self::Results(call, _) => StatementKind::Unpack(targets, call),
        }
    }
}

pub(super) fn assignment(place: Option<Expr>, store: Store, value: Expr, range: TextRange) -> Statement {
    Statement { kind: StatementKind::Assign(vec![Target { place, store }], vec![value]), range }
}

impl Checker<'_> {
    pub(super) fn sources(&mut self, node: &ast::Values, targets: usize) -> Sources {
        let mut nodes: Vec<_> = node.items().collect();
        match &nodes[..] {
            [ast::Expr::List(list)] if targets > 1 && list.items().count() > 1 => nodes = list.items().collect(),
            [ast::Expr::Call(call)] if targets > 1 => {
                let (expr, results) = self.call(call);
                return match expr.kind {
                    ExprKind::Call(call) if results.len() == targets => Sources::Results(*call, results),
                    _ if results.len() > 1 => self.miscount(node.range(), targets, results.len(), "result"),
                    _ => Sources::Values(vec![self.one_result(expr, &results)]),
                };
            }
            [only] => return Sources::Values(vec![self.right_side(Some(only.clone()))]),
            _ => {}
        }
        let values: Vec<_> = nodes.into_iter().map(|it| self.raw(Some(it))).collect();
        if values.len() == 1 || values.len() == targets && targets > 0 {
            return Sources::Values(values);
        }
        self.miscount(node.range(), targets, values.len(), "value")
    }

    /// All that one target is given, which may be a list of a call's results.
    pub(super) fn right_side(&mut self, node: Option<ast::Expr>) -> Expr {
        let Some(ast::Expr::Call(call)) = &node else { return self.raw(node) };
        let (expr, results) = self.call(call);
        if results.len() > 1 { self.list_of_results(expr, &results) } else { self.one_result(expr, &results) }
    }

    fn miscount(&mut self, range: TextRange, targets: usize, found: usize, noun: &str) -> Sources {
        let message = format!("this gives {} to {}", count(found, noun), count(targets, "target"));
        Sources::Values(vec![self.fail(Code::WrongCount, range, message)])
    }

    pub(super) fn let_(&mut self, node: &ast::Let) -> Option<StatementKind> {
        let nodes: Vec<_> = node.targets()?.items().collect();
        let sign = ast::tokens(node).find(|it| it.kind().is_modifier());
        let (Some(sign), Some(values)) = (sign, node.values()) else {
            nodes.into_iter().for_each(|it| _ = self.raw(Some(it)));
            return None;
        };
        let mut sources = self.sources(&values, nodes.len());
        let is_plain = matches!(sign.kind(), SyntaxKind::Assign | SyntaxKind::CopyAssign);
        let mut targets = Vec::new();
        for (at, target) in nodes.iter().enumerate() {
            let place = if is_plain { self.target(target) } else { Some(self.place(target)) };
            let store = sources.with(at, |value| {
                let taken = std::mem::replace(value, missing(value.range));
                let (store, adapted) = match &place {
                    None => (Store::Share, self.settle(taken)),
                    Some(place) if is_plain => self.store(place, sign.kind(), taken),
                    Some(place) => self.update(place, &sign, taken),
                };
                *value = adapted;
                store
            });
            targets.push(Target { place, store });
        }
        Some(sources.stored_in(targets))
    }

    fn store(&mut self, place: &Expr, sign: SyntaxKind, value: Expr) -> (Store, Expr) {
        let is_slice = matches!(place.kind, ExprKind::Slice(..));
        let value = self.coerce(value, place.ty.item().filter(|_| is_slice).unwrap_or(&place.ty));
        self.note_store(place);
        if sign == SyntaxKind::CopyAssign {
            return (Store::Copy, value);
        }
        if let ExprKind::Variable(Variable::Local(slot)) = place.kind {
            self.note_alias(slot, &value);
        }
        (Store::Share, value)
    }

    /// A place is given a new value.
    pub(super) fn note_store(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Variable(variable) => self.note_assignment(variable, place.range),
            _ => self.note_write_through(place),
        }
    }

    fn update(&mut self, place: &Expr, sign: &burin_syntax_bee::SyntaxToken, value: Expr) -> (Store, Expr) {
        use SyntaxKind::*;
        if let ExprKind::Variable(variable) = &place.kind {
            self.note_read(variable, place.range);
        }
        if let (Some(operator), true) = (operator(sign.kind()), place.ty.is_scalar()) {
            let (value, range) = (self.settle(value), place.range.cover(sign.text_range()));
            let ty = self.operation(operator, sign, &place.ty, &value);
            self.coerce(Expr { ty: ty.clone(), ..missing(range.cover(value.range)) }, &place.ty);
            self.note_store(place);
            return (Store::Update(operator, ty), value);
        }
        let (store, ty) = match (&place.ty, sign.kind()) {
            (Type::Text, PlusAssign) => (Store::Add, None),
            (Type::Array(item, _) | Type::Set(item), PlusAssign) | (Type::List(item), Append) => {
                (Store::Add, Some(&**item))
            }
            (Type::Set(item), MinusAssign) => (Store::Remove, Some(&**item)),
            (Type::Array(..), Grow) if value.ty.is_integer() => (Store::Grow, Some(&Type::Integer)),
            (Type::Array(..), Grow) => (Store::Extend, Some(&place.ty)),
            (Type::List(item), Prepend) => (Store::Prepend, Some(&**item)),
            (Type::List(_), ShiftLeft) => (Store::DropFirst, Some(&Type::Integer)),
            (Type::List(_), ShiftRight) => (Store::DropLast, Some(&Type::Integer)),
            (ty, _) => {
                if let ExprKind::Variable(Variable::Local(slot)) = place.kind {
                    self.frame.notes[slot].blank = None;
                }
                let message = format!("`{}` doesn't apply to `{ty}`{}", sign.text(), forms(ty));
                return (Store::Share, self.reject(Code::Unsuited, sign.text_range(), &[ty], message));
            }
        };
        let value = match ty {
            Some(ty) => self.coerce(value, ty),
            None => self.settle(value),
        };
        self.note_write_through(place);
        (store, value)
    }

    /// A place, or none for `_`.
    pub(super) fn target(&mut self, node: &ast::Expr) -> Option<Expr> {
        node.name().is_none_or(|it| it.text() != "_").then(|| self.place(node))
    }

    /// What is to be written. A variable that is the whole place isn't noted as read.
    pub(super) fn place(&mut self, node: &ast::Expr) -> Expr {
        let (range, first) = (node.range(), self.summary.mentions.len());
        let is_self = node.name().is_some_and(|it| it.kind() == SyntaxKind::SelfKw);
        let (place, what) = match self.named(node) {
            Some(Entity::Unknown) => return missing(range),
            Some(Entity::Variable(..)) if is_self => (None, "`self`"),
            Some(Entity::Variable(variable, ty)) => (Some(Expr { kind: ExprKind::Variable(variable), ty, range }), ""),
            Some(other) => (None, other.noun()),
            None => {
                let place = self.value(Some(node.clone()));
                let is_call = matches!(node, ast::Expr::Call(_) | ast::Expr::Move(_) | ast::Expr::Group(_));
                match holders(&place).last().map(|it| &it.kind) {
                    Some(ExprKind::Missing) => return missing(range),
                    Some(ExprKind::Copy(_)) => (None, "a part of a constant"),
                    Some(ExprKind::Library(Library::Length, _)) => (None, "a length"),
                    _ if root(&place).is_some() && !is_call => (Some(place), ""),
                    _ => (None, "what is not a variable or a part of one"),
                }
            }
        };
        if let Some(last) = self.summary.mentions[first..].iter_mut().find(|it| it.range.end() == range.end()) {
            last.usage = Usage::Write;
        }
        place.unwrap_or_else(|| self.fail(Code::NotVariable, range, format!("{what} can't be written")))
    }
}

fn operator(modifier: SyntaxKind) -> Option<Binary> {
    Some(match modifier {
        SyntaxKind::PlusAssign => Binary::Add,
        SyntaxKind::MinusAssign => Binary::Subtract,
        SyntaxKind::TimesAssign => Binary::Multiply,
        SyntaxKind::SlashAssign => Binary::Divide,
        SyntaxKind::PercentAssign => Binary::Remainder,
        SyntaxKind::CaretAssign => Binary::Power,
        SyntaxKind::RadicalAssign => Binary::Root,
        _ => return None,
    })
}

/// The ways to change a value in place, for a message.
fn forms(ty: &Type) -> &'static str {
    match ty {
        Type::Array(..) => ": an array takes `+=` and `++`",
        Type::List(_) => ": a list takes `<+`, `+>`, `<<` and `>>`",
        Type::Set(_) => ": a set takes `+=` and `-=`",
        Type::Map(..) => ": a map takes `let m[key] := value` and `scrap m[key]`",
        Type::Text => ": a text takes `+=`",
        _ => "",
    }
}
