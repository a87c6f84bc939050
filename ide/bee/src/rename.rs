//! Renames a name wherever it is mentioned. The result is checked in a database of its own, and is refused if it has a
//! new error, or if the name has gained or lost a mention.

use std::collections::HashMap;

use burin_analysis_bee::entity::Entity;
use burin_ide_core::*;
use burin_syntax_bee::{SyntaxKind, is_name, literal};

use crate::Bee;
use crate::code::token_at;
use crate::navigation::{mention_at, references, sources};

pub fn rename(db: &Database, at: FilePosition, name: &str, workspace: Workspace) -> Result<Change, String> {
    let (_, mention) = mention_at(db, at).ok_or("there is no name of the program's own here")?;
    if !is_name(name) {
        return Err(format!("`{name}` isn't a name that Bee allows"));
    }
    let files = sources(db, workspace);
    let found = references(db, at, &|| files.clone());
    let mut change = Change::new();
    for reference in &found {
        let edit = edit(db, reference, name, matches!(mention.entity, Entity::Module(_)))?;
        match change.last_mut() {
            Some((file, edits)) if *file == reference.at.file => edits.push(edit),
            _ => change.push((reference.at.file, vec![edit])),
        }
    }
    confirm(db, &change, files, found.len(), name)?;
    Ok(change)
}

fn edit(db: &Database, Reference { at, usage }: &Reference, name: &str, is_module: bool) -> Result<Edit, String> {
    let old = &at.file.text(db)[at.range];
    if literal::superscript(old).is_some() {
        let text =
            literal::raise(name).ok_or(format!("this name is used as a superscript, and `{name}` can't be one"))?;
        return Ok(Edit { range: at.range, text });
    }
    let parent = token_at(db, FilePosition { file: at.file, offset: at.range.start() }).and_then(|it| it.1.parent());
    match parent.filter(|_| is_module && *usage == Usage::Definition) {
        // The word also names the module's file, which keeps its name.
        Some(path) if path.kind() == SyntaxKind::Path => {
            Ok(Edit { range: TextRange::empty(at.range.end()), text: format!(" as {name}") })
        }
        Some(list) if list.children_with_tokens().any(|it| it.kind() == SyntaxKind::LeftParen) => {
            Err("a module in a list keeps its file's name: give it a `use` of its own first".into())
        }
        _ => Ok(Edit { range: at.range, text: name.into() }),
    }
}

fn confirm(db: &Database, change: &Change, mut files: Vec<File>, mentions: usize, name: &str) -> Result<(), String> {
    let Some((first, edits)) = change.first() else { return Ok(()) };
    files.extend(change.iter().map(|it| it.0));
    let errors = |db: &Database, file: File| -> Vec<String> {
        Bee.diagnostics(db, file)
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .map(|it| it.message.clone())
            .collect()
    };
    let before: Vec<_> = files.iter().map(|it| errors(db, *it)).collect();
    let known = db.files().into_iter().filter(|it| it.exists(db));
    let mut texts: HashMap<_, _> = known.map(|it| (it.path(db).to_owned(), it.text(db).to_owned())).collect();
    texts.extend(change.iter().map(|(file, edits)| (file.path(db).to_owned(), Edit::apply(file.text(db), edits))));
    let mut after = Database::new("", |_| None);
    texts.into_iter().for_each(|(path, text)| _ = after.set_text(path, text));
    let files: Vec<_> = files.iter().map(|it| after.file(it.path(db))).collect();
    for (file, before) in files.iter().zip(before) {
        let now = errors(&after, *file);
        if let Some(new) = now.iter().find(|it| now.len() > before.len() && !before.contains(it)) {
            return Err(format!("that name would cause an error: {new}"));
        }
    }
    let offset = edits[0].range.start() + TextSize::of(&edits[0].text);
    if references(&after, FilePosition { file: after.file(first.path(db)), offset }, &|| files.clone()).len()
        != mentions
    {
        return Err(format!("`{name}` already means something else, and renaming would mix the two up"));
    }
    Ok(())
}
