//! Gives a selected value a name, in a statement of its own: `n×«a+b»` becomes `value←a+b` and `n×value`.

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::{Op, Value};
use burin_glyphs::bpl::System;
use burin_ide_core::{Edit, Refactoring, RefactoringKind, Role, TextRange, TextSize};

use super::footprint::Footprint;
use super::shape::{self, Reader, Shape};
use super::{Context, depends_on_being_last};
use crate::tree::{Tree, role};

pub fn extract(cx: &Context, tree: &Tree, selection: TextRange) -> Option<Refactoring> {
    let value = tree.values().find(|&it| tree.extent(it) == selection || tree.enclosed(it) == selection)?;
    if !cx.is_statement(tree) || !can_stand_alone(tree, value) || !can_run_first(cx, tree, value) {
        return None;
    }
    let fact = tree.fact(value);
    let name = fresh_name(cx.text, if role(fact) == Role::Value { "value" } else { "function" });
    let reader = Reader::new(cx.options, &[tree]).with_name(&name, fact);
    if reader.read(tree.source(value))?.shape != *shape::of(tree, &[]).get(value)? {
        return None;
    }
    let expected = shape::of(tree, &[(value, Shape::variable(&Variable::Name(name.as_str().into())))]).pop()?;
    let mut edits = reader.fit(tree, &[], &[tree.enclosed(value)], &name, expected)?;
    let start = tree.range().start();
    let definition = format!("{name}←{}{}", tree.source(value), separator(cx.text, start));
    match edits.first_mut().filter(|it| it.range.start() == start) {
        Some(first) => first.text.insert_str(0, &definition),
        None => edits.insert(0, Edit { range: TextRange::empty(start), text: definition }),
    }
    Some(Refactoring { title: format!("Extract as `{name}`"), kind: RefactoringKind::Extract, edits })
}

fn can_stand_alone(tree: &Tree, value: Value) -> bool {
    let is_assigned = tree.subtree(value).into_iter().any(|it| matches!(tree.op(it), Op::Track(_)));
    // A header must stay first, and literal.
    let sets_preferences = tree.values().any(|it| *tree.op(it) == Op::System(System::Prefs));
    let is_last = tree.reading.bound.result == Some(value) && depends_on_being_last(tree, value);
    let is_pointless = matches!(
        tree.op(value),
        Op::Load(_) | Op::Assign { .. } | Op::Modify { .. } | Op::AttachRule { .. } | Op::Output(_)
    );
    !(is_assigned || sets_preferences || is_last || is_pointless || may_vanish(tree, value))
}

/// Whether it is like `10×⍺` in `10×⍺ - ⍵`, which drops out of a call with one argument, but can't be assigned there.
fn may_vanish(tree: &Tree, value: Value) -> bool {
    let source = |it: Value| match *tree.op(it) {
        Op::Call { right: source, .. } | Op::Select { from: source, .. } | Op::Scope { record: source, .. } => {
            Some(source)
        }
        _ => None,
    };
    let is_from_alpha =
        std::iter::successors(Some(value), |&it| source(it)).any(|it| *tree.op(it) == Op::Load(Variable::Alpha));
    let last =
        std::iter::successors(Some(value), |&it| tree.consumer(it).filter(|&outer| source(outer) == Some(it))).last();
    // Where it is the result or is assigned, its absence is an error already.
    is_from_alpha && last.and_then(|it| tree.consumer(it)).is_some_and(|it| !matches!(tree.op(it), Op::Assign { .. }))
}

fn can_run_first(cx: &Context, tree: &Tree, value: Value) -> bool {
    let own = tree.subtree(value);
    let earlier: Vec<_> = tree.values().filter(|it| *it < value && own.binary_search(it).is_err()).collect();
    Footprint::of(cx, tree, &own).commutes(&Footprint::of(cx, tree, &earlier))
}

/// A name that appears nowhere in the text, not even in a string.
fn fresh_name(text: &str, stem: &str) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let is_word = |name: &str, at: usize| {
        let neighbours = text[..at].chars().next_back().into_iter().chain(text[at + name.len()..].chars().next());
        !neighbours.into_iter().any(|it| it.is_ascii_alphabetic())
    };
    let is_free = |name: &String| !text.match_indices(name).any(|(at, _)| is_word(name, at));
    std::iter::once(stem.into()).chain(numbered).find(is_free).expect("a text holds only so many names")
}

/// What goes between a new statement and the one that starts here: a line break if that starts its line.
fn separator(text: &str, start: TextSize) -> String {
    let before = &text[..start.into()];
    let indent = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if indent.trim().is_empty() { format!("{ending}{indent}") } else { " ⋄ ".into() }
}
