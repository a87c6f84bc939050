//! Colours each token by the part that it plays. A name's colour is the category of what it holds there.

use burin_analysis_bpl::{Access, analyse, occurrences};
use burin_ide_core::{Database, File, Highlight, Role};
use burin_syntax_bpl::{SyntaxKind, token};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Tree, role};

pub fn highlights(db: &Database, file: File) -> Vec<Highlight> {
    use SyntaxKind::*;
    let (analysis, text) = (analyse(db, file), file.text(db));
    let named = analysis.statements.iter().flat_map(Tree::all).flat_map(|tree| tree.named());
    let mut roles: FxHashMap<_, _> =
        named.filter(|it| it.fact.category().is_some()).map(|it| (it.range, role(&it.fact))).collect();
    let top_level: FxHashMap<_, _> = analysis.names().collect();
    let mut definitions = FxHashSet::default();
    for occurrence in occurrences(db, file) {
        let symbol = &occurrence.symbol;
        if let Some(fact) = top_level.get(&symbol.name).filter(|_| symbol.scope.is_none() && symbol.file == file) {
            roles.entry(occurrence.range).or_insert_with(|| role(fact));
        }
        definitions.extend((occurrence.access == Access::Define).then_some(occurrence.range));
    }
    let highlight = |token: burin_syntax_bpl::Token| {
        let held = || roles.get(&token.range).copied().filter(|&it| it != Role::Value);
        let role = match token.kind {
            Comment => Role::Comment,
            String | Character => Role::String,
            Number | Zilde | Constant => Role::Number,
            Name => held().unwrap_or(Role::Value),
            FieldName => held().unwrap_or(Role::Field),
            Argument if token::first_glyph(&text[token.range]) == '∇' => Role::Function,
            Argument | CaughtError => held().unwrap_or(Role::Argument),
            Primitive | SystemName => Role::Function,
            MonadicOperator => Role::MonadicOperator,
            DyadicOperator => Role::DyadicOperator,
            Quad | Arrow | Diamond | Question | DoubleColon => Role::Keyword,
            _ => return None,
        };
        let is_built_in = matches!(token.kind, Primitive | SystemName | MonadicOperator | DyadicOperator);
        Some(Highlight { range: token.range, role, is_definition: definitions.contains(&token.range), is_built_in })
    };
    burin_syntax_bpl::tokens(text, analysis.options).into_iter().filter_map(highlight).collect()
}
