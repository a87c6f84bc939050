//! Signature help: the function whose argument is being written, in each valence that it has.

use burin_analysis_bpl::step::{Category, Op, Value};
use burin_ide_core::{Database, FilePosition, Signature, Signatures, TextSize};
use burin_syntax_core::range;

use crate::tree::{Tree, Valence};
use crate::{hover, meaning, navigation};

pub fn signatures(db: &Database, at: FilePosition) -> Option<Signatures> {
    let offset = TextSize::of(at.file.text(db)[..at.offset.into()].trim_end_matches([' ', '\t']));
    let tree = Tree::at(db, FilePosition { offset, ..at })?;
    let function = unfinished(&tree, offset).or_else(|| enclosing(&tree, at.offset.min(tree.range().end())))?;
    let head = head(&tree, function);
    let record = meaning::of_step(tree.op(head));
    let written = if matches!(tree.op(head), Op::Dfn(_)) { "{…}" } else { tree.source(function) };
    let definition = || {
        let is_named = matches!(tree.op(head), Op::Load(_) | Op::Select { .. });
        let name = FilePosition { offset: tree.extent(head).end() - TextSize::new(1), ..at };
        hover::documentation(db, *navigation::definitions(db, name).first().filter(|_| is_named)?)
    };
    let signature = |valence| {
        let call = meaning::call(written, valence);
        let left = (valence == Valence::Dyadic).then(|| range(0, 1));
        let arguments = left.into_iter().chain([range(call.len() - 1, call.len())]).collect();
        let (label, documentation) = match record {
            Some(it) => (format!("{call}  ⍝ {}", meaning::name(it, valence)?), Some(meaning::summary(it, valence))),
            None => (call, definition()),
        };
        Some((valence, Signature { label, arguments, documentation }))
    };
    let (valences, all): (Vec<_>, Vec<_>) =
        [Valence::Monadic, Valence::Dyadic].into_iter().filter_map(signature).unzip();
    let active = valences.iter().position(|&it| Some(it) == tree.valence(function)).unwrap_or(0);
    let is_left = at.offset <= tree.extent(function).start();
    let argument = if is_left { 0 } else { all.get(active)?.arguments.len() - 1 };
    Some(Signatures { all, active, argument })
}

/// The function that ends just before the cursor, whose right argument may not be there yet.
fn unfinished(tree: &Tree, offset: TextSize) -> Option<Value> {
    tree.values().rev().filter(|&it| tree.extent(it).end() == offset).find(|&it| match tree.op(it) {
        Op::Primitive(_) | Op::System(_) | Op::Derive { .. } | Op::Axes { .. } | Op::MarkFunction { .. } => true,
        Op::Load(_) | Op::Select { .. } | Op::Dfn(_) => tree.fact(it).category() == Some(Category::Function),
        _ => false,
    })
}

/// The function of the innermost call around the cursor.
fn enclosing(tree: &Tree, offset: TextSize) -> Option<Value> {
    tree.values().filter(|&it| tree.extent(it).contains_inclusive(offset)).find_map(|it| match *tree.op(it) {
        Op::Call { function, .. } | Op::BindLeft { function, .. } => Some(function),
        _ => None,
    })
}

/// The glyph or name that says most about a function: its operator, or itself without any marks.
fn head(tree: &Tree, mut function: Value) -> Value {
    loop {
        function = match *tree.op(function) {
            Op::Derive { operator: inner, .. } | Op::Supply { operator: inner, .. } => inner,
            Op::Axes { function: inner, .. } | Op::MarkFunction { function: inner, .. } => inner,
            _ => return function,
        };
    }
}
