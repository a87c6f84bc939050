//! Hovers: a name's type or its signature and contracts, with the comments above it; or what a glyph means.

use burin_analysis_bee::entity::{Entity, Origin};
use burin_glyphs::bee::LANGUAGE;
use burin_ide_core::markdown::{block, code};
use burin_ide_core::{Database, FilePosition, FileRange, GlyphName, Hover, typing};
use burin_keyboards::Settings;
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{SyntaxKind, Token};

use crate::code::{describe, mention, token_at};
use crate::navigation::definitions;

/// The most lines of comment, and of code, that a hover quotes.
const MOST_LINES: usize = 24;

pub fn hover(db: &Database, at: FilePosition, keyboard: &Settings) -> Option<Hover> {
    let (item, token) = token_at(db, at)?;
    let mention = mention(item, &token);
    let mut sections = Vec::new();
    match mention {
        Some(it) if it.origin != Origin::BuiltIn => {
            let summary = describe(token.text(), &it.entity).map(|it| block(LANGUAGE.name, &it));
            let is_quoted = matches!(it.entity, Entity::Rule(..) | Entity::Method(_) | Entity::Type(_));
            let declarations = definitions(db, at).into_iter().filter(|_| !matches!(it.origin, Origin::Parameter(..)));
            let mut quoted: Vec<_> = declarations.filter_map(|it| documentation(db, it, is_quoted)).take(4).collect();
            quoted.dedup();
            sections.extend(summary.filter(|_| !is_quoted || quoted.is_empty()).into_iter().chain(quoted));
        }
        None if token.kind() == SyntaxKind::Name || token.kind().is_literal() => return None,
        _ => {
            let value = mention.filter(|it| matches!(it.entity, Entity::Variable(..) | Entity::Constant(..)));
            sections
                .extend(value.and_then(|it| describe(token.text(), &it.entity)).map(|it| block(LANGUAGE.name, &it)));
            let glyph = token.kind().spellings().first().copied().unwrap_or(token.text());
            if let Some(meaning) = LANGUAGE.by_spelling(token.text()).or_else(|| LANGUAGE.by_spelling(glyph)) {
                sections.push(format!(
                    "{} **{}**\n\n{}",
                    code(token.text()),
                    meaning.title().to_lowercase(),
                    meaning.summary()
                ));
                sections.extend(glyph.chars().next().and_then(|it| typing::instructions(it, keyboard)));
            }
        }
    }
    (!sections.is_empty())
        .then(|| Hover { range: token.text_range() + item.range.start(), markdown: sections.join("\n\n") })
}

/// The comments directly above a declaration and, if it `is_quoted`, its code as far as the end of its contracts.
pub fn documentation(db: &Database, name: FileRange, is_quoted: bool) -> Option<String> {
    let (item, token) = token_at(db, FilePosition { file: name.file, offset: name.range.start() })?;
    let is_bound = token.parent().is_some_and(|it| matches!(it.kind(), SyntaxKind::TypeVariable | SyntaxKind::Source));
    let declaration = token.parent_ancestors().find_map(ast::Statement::cast).filter(|_| !is_bound)?;
    let quoted = match &declaration {
        ast::Statement::Rule(rule) => {
            let signature = rule.signature()?.range();
            rule.contracts().last().map_or(signature, |it| signature.cover(it.range()))
        }
        other => other.range(),
    };
    let (text, quoted) = (name.file.text(db), quoted + item.range.start());
    let before = text[..quoted.start().into()].trim_end_matches([' ', '\t']);
    let is_comment = |it: &&str| {
        matches!(burin_syntax_bee::tokens(it)[..], [Token { kind: SyntaxKind::Comment, .. }]) && !it.contains("%%")
    };
    let above = before.strip_suffix('\n').unwrap_or_default().rsplit('\n').map(str::trim);
    let mut lines: Vec<_> = above.take_while(is_comment).take(MOST_LINES).collect();
    lines.reverse();
    let margin = &text[before.len()..quoted.start().into()];
    lines.extend(
        text[quoted]
            .lines()
            .take(if is_quoted { MOST_LINES } else { 0 })
            .map(|it| it.strip_prefix(margin).unwrap_or(it)),
    );
    (!lines.is_empty()).then(|| block(LANGUAGE.name, &lines.join("\n")))
}

pub fn glyph_names(db: &Database, at: FileRange) -> Vec<GlyphName> {
    let text = at.file.text(db);
    let operators = burin_syntax_bee::tokens(text)
        .into_iter()
        .filter(|it| it.kind.is_operator() && at.range.contains_range(it.range));
    let name = |it: Token| {
        Some(GlyphName { range: it.range, name: LANGUAGE.by_spelling(&text[it.range])?.title().to_lowercase() })
    };
    operators.filter_map(name).collect()
}
