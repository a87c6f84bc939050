//! The header: leading statements that are `•prefs` of a literal record, and decide how the rest is read.

use burin_glyphs::bpl::System;
use burin_syntax_bpl::{Options, logical_lines};

use crate::hir::{Digits, Expression, Item, Literal, Primary};
use crate::lower::{is_constant, lower};

/// How a file is lexed, given its header.
pub fn options(text: &str) -> Options {
    const KEY: &str = "hanzi_aliases";
    let plain = Options { hanzi: false, file: true };
    if !text.contains(KEY) {
        return plain;
    }
    let statements = logical_lines(text, plain).into_iter().flat_map(|line| lower(&text[line], plain).statements);
    let header = statements.map_while(|it| Some(setting(settings(&it.expression)?, KEY).map(is_true)));
    Options { hanzi: header.flatten().last().unwrap_or(false), ..plain }
}

fn is_true(value: &Primary) -> bool {
    match value {
        Primary::Literal(Literal::Number(number)) => number.digits == Digits::Real("1".into()),
        _ => *value == Primary::Literal(Literal::Boolean(true)),
    }
}

/// The entries of the record, if the statement is `•prefs` of a literal one.
pub(crate) fn settings(statement: &Expression) -> Option<&[Item]> {
    let mut terms = statement.runs.iter().flat_map(|run| &run.terms);
    let (Primary::System(System::Prefs), record) = (terms.next()?.bare()?, terms.next()?) else { return None };
    let Primary::List(items) = record.bare()? else { return None };
    (terms.next().is_none() && statement.assignment.is_none() && is_constant(record)).then_some(items)
}

/// The value that a literal record of settings gives to a key.
pub(crate) fn setting<'a>(items: &'a [Item], key: &str) -> Option<&'a Primary> {
    let has_key = |item: &&Item| match item.key.as_ref().and_then(|it| it.term()?.bare()) {
        Some(Primary::Literal(Literal::String(text))) => text.eq_ignore_ascii_case(key),
        _ => false,
    };
    Some(&items.iter().find(has_key)?.value.term()?.primary)
}
