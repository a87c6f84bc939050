//! Statements of a dfn whose value goes nowhere.

use burin_analysis_core::{Diagnostic, Edit, Fix};
use burin_glyphs::Effect;
use burin_glyphs::bpl::Primitive;
use burin_syntax_core::TextRange;

use super::Readings;
use crate::Reading;
use crate::code::Code;
use crate::hir::{Dfn, Expression, Primary, Statement};
use crate::step::Op;

pub(super) fn unused_values(text: &str, dfn: &Dfn, readings: &Readings) -> Vec<Diagnostic> {
    let mut lints = Vec::new();
    for body in &dfn.bodies {
        for (at, pair) in body.windows(2).enumerate() {
            let (Statement::Plain(dropped), Some(next)) = (&pair[0], pair[1].expressions().next()) else { continue };
            let Some(reading) = readings.get(&dropped.range) else { continue };
            // `⍺←…` is held without its target, so its range doesn't show where the gap before it ends.
            let gap = Some(TextRange::new(dropped.range.end(), next.range.start()))
                .filter(|_| !matches!(pair[1], Statement::DefaultAlpha(_)));
            let next_body = gap.map(|gap| match text[gap].contains('⋄') {
                true => Edit { range: gap, text: ";".into() },
                false => Edit { range: TextRange::empty(gap.start()), text: ";".into() },
            });
            let lint = Code::UnusedValue.warning(dropped.range, "this value is dropped, and the next statement runs");
            if let Some(colon) = guard_colon(dropped) {
                let edits = [Edit { range: colon, text: "?".into() }].into_iter().chain(next_body).collect();
                let lint = Code::AplHabit
                    .warning(colon, "`:` attaches keys, so this isn't a guard, and the next statement runs");
                let fixes = vec![Fix { title: "Use a predicate".into(), edits }];
                lints.push(Diagnostic {
                    fixes,
                    ..lint.with_hint("to choose a result, write `condition?result;otherwise`")
                });
            } else if is_pure(reading) && body[..at].iter().any(|it| matches!(it, Statement::Predicate(_))) {
                let fixes = Vec::from_iter(
                    next_body.map(|edit| Fix { title: "End the body with `;`".into(), edits: vec![edit] }),
                );
                lints.push(Diagnostic {
                    fixes,
                    ..lint.with_hint("to return it when the predicate holds, end the body with `;`")
                });
            } else if is_pure(reading) {
                lints.push(lint.with_hint("a dfn shows nothing but its result: assign this, or print it with `⎕←`"));
            }
        }
    }
    lints
}

/// The `:` in `condition:result`.
fn guard_colon(statement: &Expression) -> Option<TextRange> {
    let mut terms = statement.runs.iter().flat_map(|run| &run.terms).skip(1);
    let colon = terms.find(|term| term.bare() == Some(&Primary::Primitive(Primitive::Colon)))?;
    statement.assignment.is_none().then_some(colon.range)
}

/// Whether running an expression does nothing but give its value.
fn is_pure(reading: &Reading) -> bool {
    let is_pure = |op: &Op| match op {
        Op::Call { function, .. } => {
            reading.facts[*function].function().is_some_and(|it| it.is_glyphs_without(&Effect::ALL))
        }
        Op::Assign { .. } | Op::Modify { .. } | Op::AttachRule { .. } | Op::Output(_) => false,
        Op::Input | Op::Scope { .. } | Op::Fail { .. } => false,
        _ => true,
    };
    !reading.is_guess && reading.bound.steps.iter().all(|step| is_pure(&step.op))
}
