//! Inlay hints: the shape that a name is given, and parentheses where only spaces or binding strength group the code.

use burin_analysis_bpl::analyse;
use burin_analysis_bpl::hir::Literal;
use burin_analysis_bpl::step::{Op, Value};
use burin_ide_core::{Database, FileRange, Hint, HintKind};

use crate::tree::Tree;

pub fn hints(db: &Database, at: FileRange) -> Vec<Hint> {
    let statements = analyse(db, at.file).statements.iter().filter(|it| it.range().intersect(at.range).is_some());
    let mut hints = Vec::new();
    for tree in statements.flat_map(Tree::all).filter(|it| !it.reading.is_guess && it.reading.bound.result.is_some()) {
        for part in tree.values().flat_map(|value| easily_misread(&tree, value)) {
            if !tree.is_parenthesised(part) {
                let brackets = [(tree.extent(part).start(), "("), (tree.extent(part).end(), ")")];
                hints.extend(brackets.map(|(offset, it)| Hint { offset, label: it.into(), kind: HintKind::Grouping }));
            }
        }
        hints.extend(shape(&tree));
    }
    hints.retain(|it| at.range.contains_inclusive(it.offset));
    hints.sort_by_key(|it| (it.offset, it.label != ")"));
    hints
}

/// It goes after the statement: beside the name, it would look like part of the target.
fn shape(tree: &Tree) -> Option<Hint> {
    let (_, _, value) = tree.definition()?;
    let fact = tree.fact(value);
    let is_evident = matches!(tree.op(value), Op::Literal(_) | Op::List(_));
    let is_module = fact.subject().is_some_and(|it| it.module.is_some());
    let shape = fact.shape_text().filter(|_| !is_evident && !is_module)?;
    Some(Hint { offset: tree.range().end(), label: format!("shape {shape}"), kind: HintKind::Shape })
}

/// The parts of a step that someone reading from right to left, a token at a time, would group otherwise.
fn easily_misread(tree: &Tree, value: Value) -> Vec<Value> {
    let is_call = |it| matches!(tree.op(it), Op::Call { .. });
    let is_train = |it| matches!(tree.op(it), Op::Fork { .. } | Op::Atop { .. } | Op::BindLeft { .. });
    let is_literal_strand =
        |it| matches!(tree.op(it), Op::Literal(Literal::Vector(_))) && !tree.source(it).starts_with('[');
    let parts = tree.op(value).operands().into_iter();
    match *tree.op(value) {
        // In `a+1 × b-1`, both sides are marked, since marking one would suggest that they differ.
        Op::Call { left: Some(left), right, .. } if is_call(left) && !tree.is_parenthesised(left) => {
            parts.filter(|&it| it == left || is_train(it) || it == right && is_call(it)).collect()
        }
        Op::Call { function, .. } => parts.filter(|&it| it == function && is_train(it)).collect(),
        Op::Strand(_) => parts.filter(|&it| is_call(it) || is_train(it)).collect(),
        Op::Supply { .. } => parts.filter(|&it| is_call(it) || is_train(it) || is_literal_strand(it)).collect(),
        Op::Derive { .. } | Op::Mark { .. } => parts.filter(|&it| is_call(it) || is_train(it)).collect(),
        _ => Vec::new(),
    }
}
