//! Definitions and references, across modules.

use burin_analysis_bee::Placed;
use burin_analysis_bee::entity::{Entity, Origin};
use burin_analysis_bee::summary::{self, Mention};
use burin_glyphs::bee::LANGUAGE;
use burin_ide_core::*;
use rustc_hash::FxHashSet;

use crate::code::{mention, module, token_at};

/// A module's qualifier leads to its file. A method leads to each rule that the call may be to, among those in sight.
pub fn definitions(db: &Database, at: FilePosition) -> Vec<FileRange> {
    let Some((item, mention)) = mention_at(db, at) else { return Vec::new() };
    if let Entity::Module(import) = &mention.entity {
        return vec![FileRange { file: import.file, range: TextRange::default() }];
    }
    let found = mentions(db, at.file, item, &mention.origin, &Vec::new);
    found.into_iter().filter(|it| it.usage == Usage::Definition).map(|it| it.at).collect()
}

pub fn references(db: &Database, at: FilePosition, workspace: Workspace) -> Vec<Reference> {
    mention_at(db, at).map(|(item, it)| mentions(db, at.file, item, &it.origin, workspace)).unwrap_or_default()
}

pub fn mention_at(db: &Database, at: FilePosition) -> Option<(&Placed, &Mention)> {
    let (item, token) = token_at(db, at)?;
    Some((item, mention(item, &token).filter(|it| it.origin != Origin::BuiltIn)?))
}

fn mentions(db: &Database, file: File, item: &Placed, origin: &Origin, workspace: Workspace) -> Vec<Reference> {
    let within = |file: File, item: &Placed| -> Vec<Reference> {
        let reference = |it: &Mention| Reference {
            at: FileRange { file, range: it.range + item.range.start() },
            usage: match it.usage {
                summary::Usage::Declaration => Usage::Definition,
                summary::Usage::Write => Usage::Update,
                summary::Usage::Read => Usage::Read,
            },
        };
        item.summary.mentions.iter().filter(|it| it.origin == *origin).map(reference).collect()
    };
    if matches!(origin, Origin::Local(_)) {
        return within(file, item);
    }
    let mut seen = FxHashSet::default();
    let files = home(origin).into_iter().chain([file]).chain(sources(db, workspace)).filter(|it| seen.insert(*it));
    files.flat_map(|file| module(db, file).items.iter().flat_map(move |it| within(file, it))).collect()
}

/// The workspace's files of Bee.
pub fn sources(db: &Database, workspace: Workspace) -> Vec<File> {
    workspace().into_iter().filter(|it| it.path(db).extension().is_some_and(|it| it == LANGUAGE.extension)).collect()
}

fn home(origin: &Origin) -> Option<File> {
    match origin {
        Origin::Global(id) | Origin::Member(id, _) => Some(id.file),
        Origin::Parameter(owner, _) => home(owner),
        Origin::BuiltIn | Origin::Local(_) | Origin::RecordField(_) => None,
    }
}
