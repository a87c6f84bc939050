//! What the text before an arrow can write to, before any category is known.

use burin_syntax_core::TextRange;

use crate::hir::*;
use crate::step::Pattern;

/// The names that a plain or destructuring assignment after these runs would bind.
pub(crate) fn assigned(runs: &[Run]) -> Vec<(Name, TextRange)> {
    runs.iter().rev().find_map(|run| run.terms.last()).map(pattern_names).unwrap_or_default()
}

/// Whether the assignment after these runs is plain or destructuring, whatever the names hold.
pub(crate) fn is_plain(runs: &[Run]) -> bool {
    let is_bare = |term: &Term| !matches!(term.primary, Primary::Group(_)) && pattern(term).is_some();
    match runs {
        [.., whole, touching] if touching.terms.is_empty() => matches!(&whole.terms[..], [only] if is_bare(only)),
        [.., touching] => match &touching.terms[..] {
            [only] => is_bare(only),
            [.., before, last] => is_bare(last) && matches!(before.primary, Primary::Primitive(_)),
            [] => false,
        },
        [] => false,
    }
}

/// The names that the assignment after these runs may update in place. It can give more than a run does.
pub(crate) fn updated(runs: &[Run]) -> Vec<Name> {
    let Some((touching, before)) = runs.split_last().filter(|_| !is_plain(runs)) else { return Vec::new() };
    let terms = touching.terms.iter().chain(before.last().and_then(|run| run.terms.last()));
    let names = terms.flat_map(|term| match selected(term) {
        Some((Variable::Name(name), range)) => vec![(name.clone(), range)],
        _ => pattern_names(term),
    });
    names.map(|(name, _)| name).collect()
}

fn pattern_names(term: &Term) -> Vec<(Name, TextRange)> {
    let name = |(variable, range): (&Variable, _)| Some((variable.name()?.clone(), range));
    pattern(term).map(|pattern| pattern.variables().into_iter().filter_map(name).collect()).unwrap_or_default()
}

pub(crate) fn is_writable(variable: &Variable) -> bool {
    matches!(variable, Variable::Name(_) | Variable::Omega)
}

/// The variable at the right-hand end of a selection.
pub(crate) fn selected(term: &Term) -> Option<(&Variable, TextRange)> {
    match &term.primary {
        Primary::Variable(variable) if is_writable(variable) => Some((variable, term.range)),
        Primary::Group(inner) if inner.assignment.is_none() => selected(inner.runs.last()?.terms.last()?),
        _ => None,
    }
}

/// Reads a term as a name or a list of names.
pub(crate) fn pattern(term: &Term) -> Option<Pattern> {
    let inner = |expression: &Expression| pattern(expression.term()?);
    match term.bare()? {
        Primary::Variable(variable) if is_writable(variable) => Some(Pattern::Variable(variable.clone(), term.range)),
        Primary::Group(expression) => inner(expression),
        Primary::Literal(Literal::Empty(None)) => Some(Pattern::Positions(Vec::new())),
        Primary::List(items) if items.iter().all(|item| item.key.is_none()) => {
            items.iter().map(|item| inner(&item.value)).collect::<Option<_>>().map(Pattern::Positions)
        }
        Primary::List(items) => {
            let entry = |item: &Item| match item.key.as_ref()?.term()?.bare()? {
                Primary::Variable(Variable::Name(key)) | Primary::Literal(Literal::String(key)) => {
                    Some((key.clone(), inner(&item.value)?))
                }
                _ => None,
            };
            items.iter().map(entry).collect::<Option<_>>().map(Pattern::Keys)
        }
        _ => None,
    }
}
