//! Visits the parts of an expression, without entering its dfns.

use crate::hir::*;

pub(crate) enum Part<'a> {
    Expression(&'a Expression),
    Term(&'a Term),
}

/// Visits outer parts before inner ones. The flag says whether the part is inside a `.(…)` scope.
pub(crate) fn walk<'a>(expression: &'a Expression, visit: &mut dyn FnMut(Part<'a>, bool)) {
    walk_expression(expression, false, visit);
}

fn walk_expression<'a>(expression: &'a Expression, in_scope: bool, visit: &mut dyn FnMut(Part<'a>, bool)) {
    visit(Part::Expression(expression), in_scope);
    for term in expression.runs.iter().flat_map(|run| &run.terms) {
        walk_term(term, in_scope, visit);
    }
    if let Some(value) = expression.assignment.as_ref().and_then(|it| it.value.as_ref()) {
        walk_expression(value, in_scope, visit);
    }
}

fn walk_term<'a>(term: &'a Term, in_scope: bool, visit: &mut dyn FnMut(Part<'a>, bool)) {
    visit(Part::Term(term), in_scope);
    let mut items = |items: &'a [Item]| {
        for expression in items.iter().flat_map(|item| item.key.iter().chain([&item.value])) {
            walk_expression(expression, in_scope, visit);
        }
    };
    match &term.primary {
        Primary::List(list) => items(list),
        Primary::Cells(rows) | Primary::Rows(rows) => rows.iter().for_each(|row| items(&row.items)),
        Primary::Group(inner) => walk_expression(inner, in_scope, visit),
        _ => {}
    }
    for postfix in &term.postfixes {
        match &postfix.form {
            PostfixForm::Index(inner) | PostfixForm::Join(_, inner) => walk_term(inner, in_scope, visit),
            PostfixForm::Scope(body) => walk_expression(body, true, visit),
            _ => {}
        }
    }
}
