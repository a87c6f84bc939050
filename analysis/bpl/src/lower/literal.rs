//! Lowers constants: single literals, strands and lists of them, and the marks that cover a whole group.

use std::sync::Arc;

use burin_syntax_bpl::{SyntaxKind, SyntaxToken, ast, token};
use burin_syntax_core::TextSize;

use super::plain;
use crate::hir::*;

pub(super) fn read(token: &SyntaxToken) -> Option<Literal> {
    let text = token.text();
    Some(match (token.kind(), text) {
        (SyntaxKind::Number, _) => Literal::Number(Number::read(text)),
        (SyntaxKind::Zilde, _) => Literal::Empty(Conversion::split(text).1),
        (SyntaxKind::Character, _) => Literal::Character(token::character(text)),
        (SyntaxKind::String, _) => Literal::String(token::string(text).into()),
        (SyntaxKind::Constant, "$t" | "$f") => Literal::Boolean(text == "$t"),
        (SyntaxKind::Constant, "$n") => real("NaN", None),
        (SyntaxKind::Constant, "$m") => Literal::Epsilon,
        (SyntaxKind::Constant, "$a") => Literal::String(String::from_iter('A'..='Z').into()),
        (SyntaxKind::Constant, "$d") => Literal::String(String::from_iter('0'..='9').into()),
        _ => return None,
    })
}

fn real(digits: &str, mark: Option<Conversion>) -> Literal {
    Literal::Number(Number { digits: Digits::Real(digits.into()), mark })
}

pub(super) fn mark(token: &SyntaxToken) -> Option<Mark> {
    match token.kind() {
        SyntaxKind::Superscript => token::script(token.text()).map(Mark::Power),
        SyntaxKind::TransposeMark => Some(Mark::Transpose),
        SyntaxKind::UnitMark => Some(Mark::Unit),
        _ => Conversion::split(token.text()).1.map(Mark::Convert),
    }
}

pub(super) fn strand(strand: &ast::Strand, offset: TextSize) -> Primary {
    if let Some(literals) = strand.tokens().map(|token| read(&token)).collect::<Option<Vec<_>>>() {
        return Primary::Literal(Literal::Vector(literals.into()));
    }
    let mut members = Vec::new();
    for token in strand.tokens() {
        let range = token.text_range() - offset;
        if let Some(literal) = read(&token) {
            members.push(plain(Primary::Literal(literal), range));
        } else if let (Some(member), Some(mark)) = (members.last_mut(), mark(&token)) {
            attach(member, Postfix { form: PostfixForm::Mark(mark), range });
        }
    }
    Primary::Strand(members)
}

pub(super) fn list(items: Vec<Item>) -> Primary {
    let literal = |item: &Item| match item.value.term()?.bare()? {
        Primary::Literal(literal) if item.key.is_none() => Some(literal.clone()),
        _ => None,
    };
    match items.iter().map(literal).collect::<Option<Vec<_>>>() {
        Some(literals) if literals.is_empty() => Primary::Literal(Literal::Empty(None)),
        Some(literals) => Primary::Literal(Literal::Vector(literals.into())),
        None => Primary::List(items),
    }
}

/// Adds a postfix form to a term. A mark on a group of literals moves onto each number instead.
pub(super) fn attach(term: &mut Term, postfix: Postfix) {
    let takes_marks = !matches!(
        term.primary,
        Primary::Literal(Literal::Boolean(_) | Literal::Character(_) | Literal::String(_))
            | Primary::Literal(Literal::Number(Number { mark: Some(_), .. }))
    );
    match postfix.form {
        PostfixForm::Mark(Mark::Convert(mark)) if mark != Conversion::Real && takes_marks && is_constant(term) => {
            mark_term(term, mark);
            term.range = term.range.cover(postfix.range);
            // Parentheses add nothing to a constant, and without them its range takes in the mark.
            while let Primary::Group(inner) = &term.primary
                && let Some(only) = inner.term()
            {
                term.primary = only.primary.clone();
            }
        }
        _ => term.postfixes.push(postfix),
    }
}

/// Whether a term holds only literals, at any depth.
pub(crate) fn is_constant(term: &Term) -> bool {
    let expression = |it: &Expression| it.term().is_some_and(is_constant);
    let items = |items: &[Item]| items.iter().all(|item| item.key.iter().chain([&item.value]).all(expression));
    match term.bare() {
        Some(Primary::Literal(_)) => true,
        Some(Primary::Group(inner)) => expression(inner),
        Some(Primary::List(list)) => items(list),
        Some(Primary::Cells(rows) | Primary::Rows(rows)) => rows.iter().all(|row| items(&row.items)),
        _ => false,
    }
}

fn mark_term(term: &mut Term, mark: Conversion) {
    let expression =
        |it: &mut Expression| it.runs.iter_mut().flat_map(|run| &mut run.terms).for_each(|it| mark_term(it, mark));
    let items = |items: &mut [Item]| items.iter_mut().for_each(|item| expression(&mut item.value));
    match &mut term.primary {
        Primary::Literal(literal) => mark_literal(literal, mark),
        Primary::Group(inner) => expression(Arc::make_mut(inner)),
        Primary::List(list) => items(list),
        Primary::Cells(rows) | Primary::Rows(rows) => rows.iter_mut().for_each(|row| items(&mut row.items)),
        _ => {}
    }
}

fn mark_literal(literal: &mut Literal, mark: Conversion) {
    match literal {
        Literal::Number(Number { mark: own, .. }) | Literal::Empty(own) => *own = Some(mark),
        Literal::Vector(items) => Arc::make_mut(items).iter_mut().for_each(|item| mark_literal(item, mark)),
        Literal::Epsilon => {
            let epsilon = match mark {
                Conversion::Half => 1.0 / 1024.0,
                Conversion::Single => f32::EPSILON.into(),
                _ => f64::EPSILON,
            };
            *literal = real(&format!("{epsilon:e}"), Some(mark));
        }
        Literal::Boolean(_) | Literal::Character(_) | Literal::String(_) => {}
    }
}
