//! The outline of a file: the names that it defines, and the stretches that can be folded away.

use burin_analysis_bpl::{Access, analyse, occurrences};
use burin_ide_core::{Database, File, Fold, Symbol, TextRange};
use burin_syntax_bpl::SyntaxKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Tree, describe, role};

/// The first definition of each top-level name, with the locals of the dfns in it.
pub fn symbols(db: &Database, file: File) -> Vec<Symbol> {
    let trees = analyse(db, file).statements.iter().flat_map(Tree::all);
    let named = trees.flat_map(|tree| tree.named().into_iter().map(move |it| (it.range, (tree.range(), it.fact))));
    let named: FxHashMap<_, _> = named.collect();
    let (mut symbols, mut seen) = (Vec::<Symbol>::new(), FxHashSet::default());
    for it in occurrences(db, file).iter().filter(|it| it.access == Access::Define && seen.insert(&it.symbol)) {
        let Some((range, fact)) = named.get(&it.range) else { continue };
        let (name, role, detail) = (it.symbol.name.to_string(), role(fact), describe(fact));
        let symbol = Symbol { name, role, detail, range: *range, name_range: it.range, children: Vec::new() };
        if it.symbol.scope.is_none() {
            symbols.push(symbol);
        } else if let Some(parent) = symbols.last_mut().filter(|parent| parent.range.contains_range(*range)) {
            parent.children.push(symbol);
        }
    }
    symbols
}

/// Brackets up to their last contents, so that a closer on its own line stays in view; strings; and blocks of comments.
pub fn folds(text: &str) -> Vec<Fold> {
    let (mut folds, mut openers) = (Vec::<Fold>::new(), Vec::new());
    // The last token that isn't white space, the line breaks since it, and whether it was a comment on its own line.
    let (mut last, mut breaks, mut in_comments) = (TextRange::default(), 1, false);
    for token in burin_syntax_bpl::tokens(text, burin_analysis_bpl::options(text)) {
        let is_comment = token.kind == SyntaxKind::Comment && breaks > 0;
        match token.kind {
            SyntaxKind::Whitespace => continue,
            SyntaxKind::Newline => {
                breaks += 1;
                continue;
            }
            _ if is_comment => {
                let above = folds.pop_if(|_| in_comments && breaks == 1);
                folds.push(Fold { range: above.map_or(token.range, |it| it.range.cover(token.range)), is_comment });
            }
            SyntaxKind::String => folds.push(Fold { range: token.range, is_comment }),
            kind if kind.is_opener() => openers.push(token.range),
            kind if kind.is_closer() => {
                folds.extend(openers.pop().map(|it| Fold { range: it.cover(last), is_comment }))
            }
            _ => {}
        }
        (last, breaks, in_comments) = (token.range, 0, is_comment);
    }
    folds.retain(|it| text[it.range].contains(['\n', '\r']));
    folds.sort_by_key(|it| it.range.start());
    folds
}
