//! The pieces of code around the cursor: for widening a selection, and for shading runs.

use burin_analysis_bpl::{Options, analyse};
use burin_ide_core::{Database, FilePosition, TextRange, TextSize};
use burin_syntax_bpl::ast::{AstNode, Expression};
use burin_syntax_bpl::{SyntaxKind, SyntaxNode};

use crate::tree::{Tree, token_at};

/// The values that the binder finds, with the brackets that hold them, and then the whole file.
pub fn selections(db: &Database, at: FilePosition) -> Vec<TextRange> {
    use SyntaxKind::{Body, Cells, Dfn, Group, Guard, Item, List, Predicate, Row, Rows};
    let mut ranges = vec![TextRange::up_to(TextSize::of(at.file.text(db)))];
    let token = token_at(db, at).map_or(TextRange::empty(at.offset), |it| it.range);
    if let Some(tree) = Tree::at(db, at) {
        for tree in Tree::all(tree.statement).filter(|it| it.range().contains_range(token)) {
            ranges.extend(tree.values().map(|value| tree.extent(value)).chain([tree.range()]));
        }
        let is_wanted =
            |kind| matches!(kind, Group | List | Cells | Rows | Row | Item | Dfn | Body | Predicate | Guard);
        let nodes = syntax(db, at, &tree).descendants().filter(|it| is_wanted(it.kind()));
        ranges.extend(nodes.map(|it| tree.absolute(it.text_range())));
    }
    ranges.push(token);
    ranges.retain(|it| it.contains_range(token) && !it.is_empty());
    ranges.sort_by_key(|it| it.len());
    ranges.dedup_by(|outer, inner| outer == inner || !outer.contains_range(*inner));
    ranges
}

pub fn runs(db: &Database, at: FilePosition) -> Option<Vec<TextRange>> {
    let tree = Tree::at(db, at)?;
    let mut expressions = syntax(db, at, &tree).descendants().filter_map(Expression::cast);
    let statement = expressions.find(|it| it.range() == tree.reading.range);
    // The `name←` that starts a statement isn't grouped with anything.
    let sides = std::iter::successors(statement, |it| it.assignment()?.value()).skip_while(|it| it.runs().count() < 2);
    Some(sides.flat_map(|it| it.runs()).map(|run| tree.absolute(run.range())).collect())
}

/// The syntax of the top-level statement.
fn syntax(db: &Database, at: FilePosition, tree: &Tree) -> SyntaxNode {
    burin_syntax_bpl::parse(tree.statement.text(), Options { file: false, ..analyse(db, at.file).options }).syntax()
}
