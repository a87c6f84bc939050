//! Calls whose arguments play another part than their writer expected.

use burin_analysis_core::Diagnostic;
use burin_glyphs::bpl::{Operator, Primitive};

use super::{View, only_as_hint, quote};
use crate::Reading;
use crate::code::Code;
use crate::fact::Subject;
use crate::hir::{Conversion, Literal, Number};
use crate::infer::Finding;
use crate::step::{Op, Value};

/// `+/⌸` and `2+/v`: a reduction takes a left argument as its seed.
pub(super) fn accidental_seed(view: &View, at: Value) -> Option<Diagnostic> {
    let reduction = |value| view.derivation(value).filter(|it| matches!(it.1, Operator::Slash | Operator::SlashBar));
    if let Some((operand, Operator::QuadEqual)) = view.derivation(at) {
        reduction(operand)?;
        let message =
            format!("`⌸` passes each key as the left argument, which {} takes as a seed", quote(view.text(operand)));
        let meant = format!("({}⊢)", view.text(operand));
        return Some(Code::AccidentalSeed.suggest(view.extent(operand), message, "to reduce the group alone", meant));
    }
    let (Some(left), function, _) = view.call(at)? else { return None };
    let glyph = view.primitive(reduction(function)?.0)?;
    let is_plain_literal = matches!(view.op(left), Op::Literal(Literal::Number(Number { mark: None, .. })));
    let size = view.fact(left).whole().filter(|size| is_plain_literal && (2..=3).contains(size))?;
    let range = view.extent(left).cover(view.extent(function));
    let message = format!("the {size} is a seed for the reduction, not the size of a window");
    let meant = format!("{}{size}↕", view.text(function));
    (!matches!(glyph, Primitive::Upstile | Primitive::Downstile))
        .then(|| Code::AccidentalSeed.suggest(range, message, "for windows", meant))
}

/// The searched argument of a call, and the one that holds the queries.
fn search(view: &View, at: Value) -> Option<(Primitive, Value, Value)> {
    let (Some(left), function, right) = view.call(at)? else { return None };
    match view.primitive(function)? {
        p @ (Primitive::Iota | Primitive::DownShoe) => Some((p, left, right)),
        p @ (Primitive::Epsilon | Primitive::Tilde | Primitive::UpShoe) => Some((p, right, left)),
        _ => None,
    }
}

/// `words⍳"dog"` looks for each letter.
pub(super) fn search_by_letter(view: &View, at: Value) -> Option<Diagnostic> {
    let (p, searched, queries) = search(view, at)?;
    let is_word = |value| view.fact(value).subject().is_some_and(Subject::is_string);
    let is_words = |value| {
        view.fact(value)
            .subject()
            .is_some_and(|it| it.rank() == Some(1) && it.any_item().subject().is_some_and(Subject::is_string))
    };
    let word = [(queries, searched), (searched, queries)]
        .into_iter()
        .find(|&(word, words)| is_word(word) && is_words(words))?
        .0;
    let message = format!("`{}` compares each letter of {} with whole strings", p.glyph(), quote(view.text(word)));
    let is_on_right = view.call(at)?.2 == word;
    let meant = match (word == queries, is_on_right) {
        (true, true) => format!("⊂{}", view.text(word)),
        (true, false) => format!("(⊂{})", view.text(word)),
        _ => format!("[({})]", view.text(word)),
    };
    let meant = if view.call(word).is_none() { meant.replace("[(", "[").replace(")]", "]") } else { meant };
    Some(Code::SearchByLetter.suggest(view.extent(word), message, "to treat it as one item", meant))
}

/// `v~0` fails, so this is only ever the hint of that failure.
pub(super) fn search_in_unit(view: &View, at: Value) -> Option<Diagnostic> {
    let (_, searched, _) = search(view, at)?;
    view.fact(searched).subject().filter(|it| it.is_atom && !view.text(searched).contains(' '))?;
    let message = format!("{} is an atom", quote(view.text(searched)));
    let lint = Code::RankMismatch.suggest(
        view.extent(searched),
        message,
        "for a list of one item",
        format!("[{}]", view.text(searched)),
    );
    Some(only_as_hint(lint))
}

/// Whether a division of integers shows no sign that flooring is wanted. If so, this adds the advice.
pub(super) fn is_surprising_division(text: &str, readings: &[Reading], finding: &mut Finding) -> bool {
    let range = finding.diagnostic.range;
    finding.diagnostic.hint = Some("write `÷ₐ` for a float, or `÷ₓ` if rounding down is meant".into());

    if finding.inside.is_some() {
        return true;
    }
    for reading in readings.iter().filter(|it| it.range.contains_range(range)) {
        let view = View::new(text, reading);
        let Some(at) = (0..reading.facts.len()).find(|&at| view.step(at).range == range && view.call(at).is_some())
        else {
            continue;
        };
        let is_marked = |value| match view.op(value) {
            Op::Literal(_) => view.text(value).contains(Conversion::Integer.text()),
            op => matches!(op, Op::Mark { .. }),
        };
        let is_floored = match view.user(at) {
            Some(&Op::Call { left: None, function, .. }) => view.primitive(function) == Some(Primitive::Downstile),
            user => matches!(user, Some(Op::Mark { .. })),
        };
        if is_floored || view.op(at).operands().into_iter().any(is_marked) {
            return false;
        }
        if &text[range] == "÷" {
            finding.diagnostic = finding.diagnostic.clone().with_fix(range, "÷ₐ").with_fix(range, "÷ₓ");
        }
    }
    true
}
