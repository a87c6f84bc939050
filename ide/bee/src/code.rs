//! What the features share: finding the code at a position, and describing what a name stands for.

use burin_analysis_bee::entity::{Entity, Origin};
use burin_analysis_bee::summary::Mention;
use burin_analysis_bee::tree::Variable;
use burin_analysis_bee::types::Type;
use burin_analysis_bee::{Mode, Module, Placed};
use burin_ide_core::{Database, File, FilePosition, Role, TextRange};
use burin_syntax_bee::SyntaxToken;

pub fn module(db: &Database, file: File) -> &Module {
    burin_analysis_bee::module(db, file, Mode::Program)
}

/// The items that touch a range.
pub fn items_in(db: &Database, file: File, range: TextRange) -> impl Iterator<Item = &Placed> {
    module(db, file).items.iter().filter(move |it| it.range.intersect(range).is_some())
}

/// The token that a position is in or beside, with its item. Its range counts from the item's start.
pub fn token_at(db: &Database, at: FilePosition) -> Option<(&Placed, SyntaxToken)> {
    let item = module(db, at.file).item_at(at.offset).filter(|it| it.range.contains_inclusive(at.offset))?;
    let tokens =
        item.parse.syntax().token_at_offset(at.offset - item.range.start()).filter(|it| !it.kind().is_trivia());
    Some((item, tokens.max_by_key(|it| (mention(item, it).is_some(), it.kind().is_keyword()))?))
}

pub fn mention<'a>(item: &'a Placed, token: &SyntaxToken) -> Option<&'a Mention> {
    let (mentions, range) = (&item.summary.mentions, token.text_range());
    mentions.get(mentions.partition_point(|it| it.range.start() < range.start())).filter(|it| it.range == range)
}

pub fn role(entity: &Entity, origin: &Origin) -> Role {
    match entity {
        _ if matches!(origin, Origin::Parameter(..)) => Role::Argument,
        Entity::Rule(_, signature) if signature.is_constructor => Role::Type,
        Entity::Type(_) | Entity::AnyLambda | Entity::AnyObject => Role::Type,
        Entity::Rule(..) | Entity::Method(_) | Entity::Library(_) => Role::Function,
        Entity::Field(_) => Role::Field,
        Entity::Unknown | Entity::Variable(..) | Entity::Constant(..) | Entity::Module(_) => Role::Value,
    }
}

/// The name with its type or its signature.
pub fn describe(name: &str, entity: &Entity) -> Option<String> {
    Some(match entity {
        Entity::Variable(_, ty) | Entity::Field(ty) | Entity::Constant(Variable::System(_), ty) => {
            format!("{name} ∈ {ty}")
        }
        Entity::Constant(_, ty) => format!("set {name} ∈ {ty}"),
        Entity::Rule(_, signature) | Entity::Method(signature) => format!("rule {signature}"),
        Entity::Type(Type::Trait(_)) => format!("trait {name}"),
        Entity::Type(Type::Domain(domain)) => format!("type {name} <: {}", domain.base),
        Entity::Type(ty) if ty.to_string() != name => format!("type {name}: {ty}"),
        Entity::Type(_) => format!("type {name}"),
        Entity::Module(_) => format!("use {name}"),
        Entity::Unknown | Entity::AnyLambda | Entity::AnyObject | Entity::Library(_) => return None,
    })
}
