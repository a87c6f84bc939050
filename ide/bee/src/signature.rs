//! The signature of the call whose arguments the cursor is in.

use burin_analysis_bee::entity::Entity;
use burin_analysis_bee::types::Type;
use burin_glyphs::bee::LANGUAGE;
use burin_ide_core::{Database, FilePosition, Signature, Signatures, TextRange, TextSize};
use burin_syntax_bee::SyntaxKind;
use burin_syntax_bee::ast::{self, AstNode};

use crate::code::{mention, module};
use crate::{hover, navigation};

pub fn signatures(db: &Database, at: FilePosition) -> Option<Signatures> {
    let item = module(db, at.file).item_at(at.offset)?;
    let offset = at.offset.min(item.range.end()) - item.range.start();
    // An unfinished call ends before the space that the cursor is in.
    let before = at.file.text(db)[TextRange::at(item.range.start(), offset)].trim_end();
    let last = item.parse.syntax().token_at_offset(TextSize::of(before)).left_biased()?;
    let is_open =
        |it: &ast::Arguments| last.kind() != SyntaxKind::RightParen || last.parent().as_ref() != Some(it.syntax());
    let (arguments, call) = (last.parent_ancestors().filter_map(ast::Arguments::cast).filter(is_open))
        .find_map(|it| Some((it.clone(), ast::Call::cast(it.syntax().parent()?)?)))?;
    let name = call.callee()?.syntax().last_token()?;
    let position =
        ast::tokens(&arguments).filter(|it| it.kind() == SyntaxKind::Comma && it.text_range().end() <= offset).count();
    let (mut argument, named) = (position, arguments.items().nth(position).and_then(|it| it.name()));
    let (label, parameters, documentation) = match &mention(item, &name)?.entity {
        Entity::Rule(_, signature) | Entity::Method(signature) => {
            let by_name = named.and_then(|name| signature.parameters.iter().position(|it| *it.name == *name.text()));
            argument = by_name.unwrap_or(position);
            let callee = FilePosition { offset: name.text_range().start() + item.range.start(), ..at };
            let documentation =
                navigation::definitions(db, callee).pop().and_then(|it| hover::documentation(db, it, true));
            (signature.to_string(), signature.parameters.iter().map(ToString::to_string).collect(), documentation)
        }
        Entity::Variable(_, ty @ Type::Lambda(types, _))
        | Entity::Constant(_, ty @ Type::Lambda(types, _))
        | Entity::Field(ty @ Type::Lambda(types, _)) => {
            (ty.to_string(), types.iter().map(ToString::to_string).collect(), None)
        }
        Entity::Library(_) => {
            // A library rule's page shows a call of it.
            let meaning = LANGUAGE.by_spelling(name.text())?;
            let shown = meaning
                .help
                .split('`')
                .find_map(|it| it.strip_prefix(meaning.spelling)?.strip_prefix('(')?.strip_suffix(')'))?;
            let parameters: Vec<String> = shown.split(", ").map(String::from).collect();
            (format!("{}({shown})", name.text()), parameters, Some(meaning.summary().into()))
        }
        _ => return None,
    };
    let mut start = TextSize::of(label.split_inclusive('(').next()?);
    let place = |it: &String| {
        let range = TextRange::at(start, TextSize::of(it));
        start = range.end() + TextSize::of(", ");
        range
    };
    let arguments: Vec<_> = parameters.iter().map(place).collect();
    let argument = argument.min(arguments.len().saturating_sub(1));
    Some(Signatures { all: vec![Signature { label, arguments, documentation }], active: 0, argument })
}
