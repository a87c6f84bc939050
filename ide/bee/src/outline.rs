//! The structure of a file: the names that it defines, what can be folded away, and what a selection widens to.

use burin_analysis_bee::Placed;
use burin_analysis_bee::entity::Origin;
use burin_analysis_bee::summary::{Mention, Usage};
use burin_ide_core::*;
use burin_syntax_bee::SyntaxKind::*;
use burin_syntax_bee::ast::{self, AstNode};

use crate::code::{describe, module, role, token_at};

/// Each module-level name, with a constructor's or a trait's members.
pub fn symbols(db: &Database, file: File) -> Vec<Symbol> {
    let symbol = |item: &Placed, mention: &Mention| {
        let token = item.parse.syntax().token_at_offset(mention.range.start()).right_biased()?;
        let whole = token.parent_ancestors().find_map(ast::Statement::cast).filter(|it| it.syntax().kind() != Use)?;
        let (range, name_range) = (whole.range() + item.range.start(), mention.range + item.range.start());
        let (role, detail) = (role(&mention.entity, &mention.origin), describe(token.text(), &mention.entity));
        Some(Symbol { name: token.text().into(), role, detail, range, name_range, children: Vec::new() })
    };
    let mut symbols = Vec::<Symbol>::new();
    for item in &module(db, file).items {
        for mention in item.summary.mentions.iter().filter(|it| it.usage == Usage::Declaration) {
            match (&mention.origin, symbols.last_mut()) {
                (Origin::Member(..), Some(parent)) => parent.children.extend(symbol(item, mention)),
                (Origin::Global(_), _) => symbols.extend(symbol(item, mention)),
                _ => {}
            }
        }
    }
    symbols
}

/// Blocks and brackets up to their last contents, so that a closer on its own line stays in view; and comments.
pub fn folds(db: &Database, file: File) -> Vec<Fold> {
    let (text, mut folds) = (file.text(db), Vec::<Fold>::new());
    let starts_line =
        |at: TextSize| text[..at.into()].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| it == '\n');
    for comment in
        burin_syntax_bee::tokens(text).into_iter().filter(|it| it.kind == Comment && starts_line(it.range.start()))
    {
        let above = folds.pop_if(|it| {
            let between = &text[TextRange::new(it.range.end(), comment.range.start())];
            between.trim().is_empty() && between.matches('\n').count() == 1
        });
        folds.push(Fold { range: above.map_or(comment.range, |it| it.range.cover(comment.range)), is_comment: true });
    }
    for item in &module(db, file).items {
        for node in item.parse.syntax().descendants() {
            let is_foldable = matches!(node.kind(), Rule | Trait | Branch | Clause | Match | Trial | Loop | Start)
                || matches!(node.kind(), Array | List | Set | Entries | Arguments);
            let end = node.last_child().filter(|_| is_foldable).map(|it| it.text_range().end() + item.range.start());
            folds.extend(end.map(|end| {
                let start = node.text_range().start() + item.range.start();
                Fold { range: TextRange::new(start, end.max(start)), is_comment: false }
            }));
        }
    }
    folds.retain(|it| text[it.range].contains(['\n', '\r']));
    folds.sort_by_key(|it| it.range.start());
    // An editor offers one fold on a line.
    folds.dedup_by(|inner, outer| !text[TextRange::new(outer.range.start(), inner.range.start())].contains('\n'));
    folds
}

pub fn selections(db: &Database, at: FilePosition) -> Vec<TextRange> {
    let mut ranges = Vec::new();
    if let Some((item, token)) = token_at(db, at) {
        let around = token.parent_ancestors().map(|it| it.text_range());
        ranges.extend([token.text_range()].into_iter().chain(around).map(|it| it + item.range.start()));
    }
    ranges.push(TextRange::up_to(TextSize::of(at.file.text(db))));
    ranges.dedup();
    ranges
}
