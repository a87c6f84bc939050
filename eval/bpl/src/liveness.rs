//! Finds how long a dfn needs each local, so that its last use can take the value instead of sharing it.

use burin_analysis_bpl::hir::{Dfn, Expression, Item, PostfixForm, Primary, Term, Variable};
use rustc_hash::FxHashMap;

/// The number that stands for "until the call ends".
pub const ALWAYS: usize = usize::MAX;

/// For each variable, the last of the dfn's statements to mention it, counting through all its bodies.
pub fn last_lines(dfn: &Dfn) -> FxHashMap<&str, usize> {
    let mut mentions = Mentions { line: 0, last: FxHashMap::default() };
    for (line, statement) in dfn.bodies.iter().flatten().enumerate() {
        mentions.line = if dfn.scope.reads_by_text { ALWAYS } else { line };
        statement.expressions().for_each(|expression| mentions.expression(expression));
    }
    mentions.last.extend(dfn.scope.shared.iter().map(Variable::text).map(|name| (name, ALWAYS)));
    mentions.last
}

struct Mentions<'a> {
    line: usize,
    last: FxHashMap<&'a str, usize>,
}

impl<'a> Mentions<'a> {
    fn expression(&mut self, expression: &'a Expression) {
        expression.runs.iter().flat_map(|run| &run.terms).for_each(|term| self.term(term));
        if let Some(value) = expression.assignment.as_ref().and_then(|assignment| assignment.value.as_ref()) {
            self.expression(value);
        }
    }

    fn term(&mut self, term: &'a Term) {
        match &term.primary {
            Primary::Variable(variable) => drop(self.last.insert(variable.text(), self.line)),
            Primary::Group(inner) => self.expression(inner),
            Primary::List(items) => self.items(items),
            Primary::Cells(rows) | Primary::Rows(rows) => rows.iter().for_each(|row| self.items(&row.items)),
            _ => {}
        }
        for postfix in &term.postfixes {
            match &postfix.form {
                // After a function, this may name the right operand of an inner product.
                PostfixForm::Field(name) => drop(self.last.insert(name, self.line)),
                PostfixForm::Index(inner) | PostfixForm::Join(_, inner) => self.term(inner),
                PostfixForm::Scope(inner) => self.expression(inner),
                PostfixForm::Mark(_) | PostfixForm::Subscript(_) => {}
            }
        }
    }

    fn items(&mut self, items: &'a [Item]) {
        items.iter().flat_map(|item| item.key.iter().chain([&item.value])).for_each(|it| self.expression(it));
    }
}
