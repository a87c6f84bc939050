//! What is shown on and among the code: the colour of each token, and the types that aren't written.

use burin_analysis_bee::Placed;
use burin_analysis_bee::entity::{Entity, Origin};
use burin_analysis_bee::summary::Usage;
use burin_analysis_bee::types::Type;
use burin_ide_core::*;
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{SyntaxKind, SyntaxToken, Token};
use rustc_hash::FxHashMap;

use crate::code::{items_in, mention, module, role};

pub fn highlights(db: &Database, file: File) -> Vec<Highlight> {
    use SyntaxKind::*;
    let items = module(db, file).items.iter();
    let mentions: FxHashMap<_, _> =
        items.flat_map(|item| item.summary.mentions.iter().map(|it| (it.range + item.range.start(), it))).collect();
    let highlight = |Token { kind, range }| {
        let mention = mentions.get(&range).filter(|_| matches!(kind, Name | SystemName | Superscript));
        let role = match (kind, mention) {
            (_, Some(it)) => role(&it.entity, &it.origin),
            (Comment, _) => Role::Comment,
            (Text | Character, _) => Role::String,
            (Integer | Real | Boolean | Superscript, _) => Role::Number,
            (Name | SystemName, _) => Role::Value,
            _ if kind.is_keyword() || kind == FatArrow || kind == Subtype => Role::Keyword,
            _ if kind.is_operator() => Role::MonadicOperator,
            _ => return None,
        };
        let is_definition = mention.is_some_and(|it| it.usage == Usage::Declaration);
        let is_built_in = kind.is_operator() || mention.is_some_and(|it| it.origin == Origin::BuiltIn);
        Some(Highlight { range, role, is_definition, is_built_in })
    };
    burin_syntax_bee::tokens(file.text(db)).into_iter().filter_map(highlight).collect()
}

pub fn hints(db: &Database, at: FileRange) -> Vec<Hint> {
    let hints = items_in(db, at.file, at.range).flat_map(|item| {
        inferred(item).map(|(name, ty)| Hint {
            offset: item.range.start() + name.text_range().end(),
            label: format!("∈ {ty}"),
            kind: HintKind::Shape,
        })
    });
    hints.collect()
}

/// Offers to write out the type of the variable that is selected, where it is declared alone.
pub fn annotations(db: &Database, at: FileRange) -> Vec<Refactoring> {
    let annotation = |item: &Placed, name: SyntaxToken, ty: &Type| {
        let declaration = ast::New::cast(name.parent()?.parent()?).filter(|it| it.bindings().count() == 1)?;
        // Only the built-in types are certain to have a name here.
        let is_plain = |it: &Type| it.is_scalar() && it.base() == it || *it == Type::Text;
        let is_collection = matches!(ty, Type::Array(..) | Type::List(_) | Type::Set(_));
        let is_selected = (name.text_range() + item.range.start()).intersect(at.range).is_some();
        let range = TextRange::empty(declaration.bindings().next()?.range().end() + item.range.start());
        (is_selected && (is_plain(ty) || is_collection && ty.item().is_some_and(is_plain))).then(|| Refactoring {
            title: format!("Write the type, `{ty}`"),
            kind: RefactoringKind::Rewrite,
            edits: vec![Edit { range, text: format!(" ∈ {ty}") }],
        })
    };
    let items = items_in(db, at.file, at.range);
    items.flat_map(|item| inferred(item).filter_map(|(name, ty)| annotation(item, name, ty))).collect()
}

/// The names that are declared with no type, and the type that each has.
fn inferred(item: &Placed) -> impl Iterator<Item = (SyntaxToken, &Type)> {
    let names = item.parse.syntax().descendants().flat_map(|node| match node.kind() {
        SyntaxKind::New => ast::New::cast(node)
            .filter(|it| it.ty().is_none())
            .into_iter()
            .flat_map(|it| it.bindings())
            .filter_map(|it| it.name())
            .collect(),
        SyntaxKind::Constant => {
            Vec::from_iter(ast::Constant::cast(node).filter(|it| it.ty().is_none()).and_then(|it| it.name()))
        }
        _ => Vec::new(),
    });
    names.filter_map(|name| match &mention(item, &name).filter(|it| it.usage == Usage::Declaration)?.entity {
        Entity::Variable(_, ty) | Entity::Constant(_, ty) | Entity::Field(ty) if *ty != Type::Unknown => {
            Some((name, ty))
        }
        _ => None,
    })
}
