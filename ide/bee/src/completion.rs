//! Completes names in scope, members after a dot, keywords, and the files after `use`.

use burin_analysis_bee::built_ins;
use burin_analysis_bee::entity::{Entity, Origin};
use burin_analysis_core::Db;
use burin_glyphs::bee::LANGUAGE;
use burin_ide_core::*;
use burin_syntax_bee::{SPELLINGS, SyntaxKind, SyntaxToken, Token, ast};
use rustc_hash::FxHashSet;

use crate::code::{describe, mention, module, role, token_at};

/// A label, its role and its detail.
type Candidate = (String, Role, Option<String>);

pub fn completions(db: &Database, at: FilePosition) -> Vec<Completion> {
    let (text, tokens) = (at.file.text(db), burin_syntax_bee::tokens(at.file.text(db)));
    let before = &tokens[..tokens.partition_point(|it| it.range.start() < at.offset)];
    let is_word = |it: &&Token| text[it.range].starts_with(|it: char| it.is_alphabetic() || it == '_' || it == '$');
    if before.last().is_some_and(|it| it.kind == SyntaxKind::Comment || it.kind.is_literal() && !is_word(&it)) {
        return Vec::new();
    }
    let range = TextRange::new(before.last().filter(is_word).map_or(at.offset, |it| it.range.start()), at.offset);
    let previous = before.iter().rfind(|it| it.range.end() <= range.start() && !it.kind.is_trivia());
    let previous = previous.and_then(|it| {
        let item = module(db, at.file).item_at(it.range.start())?;
        Some((
            item.range.start(),
            item.parse.syntax().token_at_offset(it.range.start() - item.range.start()).right_biased()?,
        ))
    });
    let candidates = match previous {
        Some((_, token))
            if token.kind() != SyntaxKind::Semicolon
                && token.parent_ancestors().any(|it| it.kind() == SyntaxKind::Use) =>
        {
            files(db, at.file, &token).unwrap_or_default()
        }
        Some((start, dot)) if dot.kind() == SyntaxKind::Dot => members(db, at.file, start, &dot).unwrap_or_default(),
        _ => names(db, FilePosition { offset: range.start(), ..at }),
    };
    let mut seen = FxHashSet::default();
    let fitting = candidates.into_iter().filter_map(|it| Some((fit(&text[range], &it.0)?, it)));
    let mut fitting: Vec<_> = fitting.filter(|it| seen.insert(it.1.0.clone())).collect();
    fitting.sort_by_key(|it| it.0);
    let completion = |(_, (label, role, detail)): (u8, Candidate)| {
        let documentation = LANGUAGE.by_spelling(&label).filter(|_| detail.is_none()).map(|it| it.summary().into());
        Completion { edit: Edit { range, text: label.clone() }, label, role, detail, documentation }
    };
    fitting.into_iter().map(completion).collect()
}

fn candidate(name: &str, entity: &Entity, origin: &Origin) -> Candidate {
    (name.into(), role(entity, origin), describe(name, entity))
}

fn names(db: &Database, at: FilePosition) -> Vec<Candidate> {
    let own =
        module(db, at.file).visible(at.offset).map(|it| candidate(&it.name, &it.binding.entity, &it.binding.origin));
    let withs = token_at(db, at).into_iter().flat_map(|(item, token)| {
        let qualifiers =
            token.parent_ancestors().filter_map(<ast::With as ast::AstNode>::cast).flat_map(|it| ast::names(&it));
        qualifiers.filter_map(|it| exports(db, &mention(item, &it)?.entity)).flatten()
    });
    let built_in = built_ins().map(|(name, entity)| (name.into(), role(&entity, &Origin::BuiltIn), None));
    let keywords = SPELLINGS.iter().filter(|it| it.0.is_keyword()).map(|it| it.1[0]).chain(["True", "False"]);
    own.chain(withs).chain(built_in).chain(keywords.map(|it| (it.into(), Role::Keyword, None))).collect()
}

fn members(db: &Database, file: File, start: TextSize, dot: &SyntaxToken) -> Option<Vec<Candidate>> {
    let module = module(db, file);
    let item = module.item_at(start)?;
    let owner = std::iter::successors(dot.prev_token(), SyntaxToken::prev_token).find(|it| !it.kind().is_trivia())?;
    if let Some(exports) = mention(item, &owner).and_then(|it| exports(db, &it.entity)) {
        return Some(exports);
    }
    let (_, ty) = item.summary.owners.iter().find(|it| it.0.end() == owner.text_range().end())?;
    let is_reached =
        |entity: &Entity| !matches!(entity, Entity::Method(it) if !it.is_public) || owner.kind() == SyntaxKind::SelfKw;
    let members = module.classes.members(ty).into_iter().filter(|it| is_reached(&it.1));
    Some(members.map(|(name, entity)| candidate(&name, &entity, &Origin::BuiltIn)).collect())
}

fn exports(db: &Database, entity: &Entity) -> Option<Vec<Candidate>> {
    let Entity::Module(import) = entity else { return None };
    let declared = module(db, import.file).declarations().map(|it| it.0);
    let public = declared.filter(|it| it.binding.is_public && !import.hidden.contains(&it.name));
    Some(public.map(|it| candidate(&it.name, &it.binding.entity, &it.binding.origin)).collect())
}

/// The modules in the folder that the words of a `use` name, as far as this token.
fn files(db: &Database, file: File, previous: &SyntaxToken) -> Option<Vec<Candidate>> {
    let statement = previous.parent_ancestors().find_map(<ast::Use as ast::AstNode>::cast)?;
    let words = ast::names(&statement.path()?).filter(|it| it.text_range().end() <= previous.text_range().start());
    let folder = words.fold(file.path(db).parent()?.to_owned(), |folder, word| match word.text() {
        "$pro" => folder,
        word => folder.join(word.trim_start_matches('$')),
    });
    let others = db
        .files_in(&folder, LANGUAGE.extension)
        .into_iter()
        .filter(|it| *it != file && previous.kind() != SyntaxKind::AsKw);
    Some(others.filter_map(|it| Some((it.path(db).file_stem()?.to_str()?.into(), Role::Value, None))).collect())
}
