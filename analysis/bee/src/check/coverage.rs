//! Whether a `match` with no `other` covers every value of its selector.

use burin_syntax_bee::{Code, ast};
use burin_syntax_core::TextRange;

use super::Checker;
use super::statement::keyword;
use crate::finding;
use crate::tree::{Block, Expr, ExprKind, Literal};
use crate::types::{Domain, Ends, Type};

/// The largest domain that a `match` can cover.
const MOST_VALUES: usize = 1024;

impl Checker<'_> {
    pub(super) fn check_coverage(&mut self, node: &ast::Match, selector: &Expr, arms: &[(Vec<Expr>, Block)]) {
        let is_missed = |value: &Literal| !arms.iter().flat_map(|it| &it.0).any(|it| covers(it, *value));
        let message = match values(&selector.ty) {
            _ if selector.ty == Type::Unknown => return,
            None => format!("this `match` needs `other`: its `when`s can't cover every `{}`", selector.ty),
            Some(values) => match gaps(&values.into_iter().filter(is_missed).collect::<Vec<_>>()) {
                gaps if gaps.is_empty() => return,
                gaps => format!("this `match` has no branch for {}", gaps.join(", ")),
            },
        };
        let mut diagnostic = finding(Code::NotExhaustive, keyword(node).cover(selector.range), message);
        if let Some(closer) = ast::tokens(node).find(|it| it.kind() == burin_syntax_bee::SyntaxKind::DoneKw) {
            let space = closer.prev_token().filter(|it| it.kind().is_trivia()).map_or(" ".into(), |it| it.to_string());
            let space = &space[space.rfind(['\n']).map_or(0, |at| at - usize::from(space[..at].ends_with('\r')))..];
            diagnostic = diagnostic.with_fix(TextRange::empty(closer.text_range().start()), format!("other{space}"));
            diagnostic.fixes[0].title = "Add `other`".into();
        }
        self.report(diagnostic);
    }
}

/// Every value of a type that has few enough.
fn values(ty: &Type) -> Option<Vec<Literal>> {
    let Type::Domain(domain) = ty else {
        return (*ty == Type::Boolean).then(|| vec![Literal::Boolean(false), Literal::Boolean(true)]);
    };
    let Domain { from: Literal::Integer(from), to: Literal::Integer(to), ends, step, .. } = **domain else {
        return None;
    };
    let steps = (0..MOST_VALUES as i128 + 3).map(|it| from + it * step);
    let values: Vec<_> = steps.filter(|it| is_within(*it, from, to, ends, step)).map(Literal::Integer).collect();
    (ty.is_integer() && values.len() <= MOST_VALUES).then_some(values)
}

fn is_within(value: i128, from: i128, to: i128, ends: Ends, step: i128) -> bool {
    let span = if step > 0 { from..=to } else { to..=from };
    let is_dropped = ends.skips_first && value == from || ends.skips_last && value == to;
    span.contains(&value) && (value - from).checked_rem(step) == Some(0) && !is_dropped
}

fn covers(pattern: &Expr, value: Literal) -> bool {
    let integer = |it: &Expr| if let ExprKind::Literal(Literal::Integer(it)) = it.kind { Some(it) } else { None };
    match (&pattern.kind, value) {
        (ExprKind::Literal(literal), _) => *literal == value,
        (ExprKind::Items(items), _) => items.iter().any(|it| covers(it, value)),
        (ExprKind::Entries(entries), _) => entries.iter().any(|it| covers(&it.0, value)),
        (ExprKind::Range(from, to, ends, step), Literal::Integer(value)) => {
            let bounds = integer(from).zip(integer(to)).zip(step.as_deref().map_or(Some(1), integer));
            bounds.is_some_and(|((from, to), step)| is_within(value, from, to, *ends, step))
        }
        _ => false,
    }
}

/// The values in words, with each run of integers as a range.
fn gaps(missed: &[Literal]) -> Vec<String> {
    let runs = missed.chunk_by(|a, b| matches!((a, b), (Literal::Integer(a), Literal::Integer(b)) if a + 1 == *b));
    let show = |it: &Literal| match it {
        Literal::Integer(value) => value.to_string(),
        _ => if *it == Literal::Boolean(true) { "True" } else { "False" }.into(),
    };
    let shown = runs.flat_map(|run| match run {
        [first, _, .., last] => vec![format!("({}..{})", show(first), show(last))],
        _ => run.iter().map(show).collect(),
    });
    shown.collect()
}
