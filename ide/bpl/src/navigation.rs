//! From a name to its definition and its uses, across `•load`.
//!
//! `[f:]←•load …` is both a use of the module's `f` and the definition of a new one. To a reader they are one name, so
//! these features pass through it.

use burin_analysis_bpl::{Access, Form, Occurrence, Symbol, analyse, occurrences};
use burin_ide_core::{Database, File, FilePosition, FileRange, Reference, TextRange, Usage, Workspace};
use rustc_hash::FxHashSet;

use crate::tree::Tree;

/// The definition that reaches the name at a position, or each one that may. On a loaded path, it is that file.
pub fn definitions(db: &Database, at: FilePosition) -> Vec<FileRange> {
    if let Some(load) = analyse(db, at.file).loads.iter().find(|it| it.range.contains(at.offset)) {
        return Vec::from_iter(
            load.file.exists(db).then_some(FileRange { file: load.file, range: TextRange::default() }),
        );
    }
    let Some(used) = occurrence_at(db, at) else { return Vec::new() };
    let symbol = origin(db, &used.symbol);
    let all: Vec<_> = writes(db, symbol).filter(|it| it.access == Access::Define).collect();
    // In the name's own scope, statements run in order, and a statement's value comes before its assignment.
    let tree = Tree::at(db, at).filter(|it| symbol.file == at.file && it.dfn() == symbol.scope);
    let latest =
        tree.and_then(|tree| all.iter().rfind(|it| it.range == used.range || it.range.end() <= tree.range().start()));
    latest
        .map_or(&all[..], std::slice::from_ref)
        .iter()
        .map(|it| FileRange { file: symbol.file, range: it.range })
        .collect()
}

pub fn references(db: &Database, at: FilePosition, workspace: Workspace) -> Vec<Reference> {
    let Some(used) = occurrence_at(db, at) else { return Vec::new() };
    let mut found = Family::new(db, origin(db, &used.symbol), at.file, workspace).occurrences;
    found.dedup_by_key(|(file, it)| (*file, it.range));
    let reference = |(file, it): (File, &Occurrence)| {
        let usage = match it.access {
            Access::Define => Usage::Definition,
            Access::Update => Usage::Update,
            Access::Read => Usage::Read,
        };
        Reference { at: FileRange { file, range: it.range }, usage }
    };
    found.into_iter().map(reference).collect()
}

/// The name that holds a position, or else ends at it. In a shorthand import, it is the new name.
pub fn occurrence_at(db: &Database, at: FilePosition) -> Option<&Occurrence> {
    let all = occurrences(db, at.file);
    all[..all.partition_point(|it| it.range.start() <= at.offset)].last().filter(|it| at.offset <= it.range.end())
}

/// The names inside a range of a file.
pub fn occurrences_in(db: &Database, file: File, range: TextRange) -> &[Occurrence] {
    let all = occurrences(db, file);
    let rest = &all[all.partition_point(|it| it.range.start() < range.start())..];
    &rest[..rest.partition_point(|it| it.range.end() <= range.end())]
}

/// Each definition and update of a symbol.
pub fn writes<'a>(db: &'a Database, symbol: &Symbol) -> impl Iterator<Item = &'a Occurrence> {
    occurrences(db, symbol.file).iter().filter(move |it| it.access != Access::Read && it.symbol == *symbol)
}

/// The symbol that this one was imported from, through any number of files, or else itself.
fn origin<'a>(db: &'a Database, mut symbol: &'a Symbol) -> &'a Symbol {
    // This ends, because files that load each other export nothing.
    while let Some((export, _)) = imports(db, symbol.file).find(|(_, local)| *local == symbol) {
        symbol = export;
    }
    symbol
}

/// Each `[f:]←module` of a file, as the module's symbol and the new one.
fn imports(db: &Database, file: File) -> impl Iterator<Item = (&Symbol, &Symbol)> {
    occurrences(db, file).windows(2).filter_map(|pair| match pair {
        [export, local] if export.form == Form::Shorthand && export.range == local.range => {
            Some((&export.symbol, &local.symbol))
        }
        _ => None,
    })
}

/// A symbol and those that import it under the same name.
pub struct Family<'a> {
    pub symbols: FxHashSet<&'a Symbol>,
    /// The files that were searched.
    pub files: Vec<File>,
    /// By file, and then in source order.
    pub occurrences: Vec<(File, &'a Occurrence)>,
}

impl<'a> Family<'a> {
    /// `from` is searched too, whether or not it is in the workspace.
    pub fn new(db: &'a Database, root: &'a Symbol, from: File, workspace: Workspace) -> Self {
        let is_exported = root.scope.is_none() && !root.name.starts_with('_');
        let mut files = if is_exported { workspace() } else { Vec::new() };
        files.extend(analyse(db, from).loads.iter().map(|it| it.file).chain([root.file, from]));
        files.retain(|it| it.text(db).contains(&*root.name));
        files.sort_by_key(|it| it.path(db));
        files.dedup();
        let (mut symbols, mut pending) = (FxHashSet::from_iter([root]), vec![root]);
        while let Some(symbol) = pending.pop() {
            let importers = files.iter().flat_map(|&file| imports(db, file)).filter(|(export, _)| *export == symbol);
            pending.extend(importers.map(|(_, local)| local).filter(|&local| symbols.insert(local)));
        }
        let all = files.iter().flat_map(|&file| occurrences(db, file).iter().map(move |it| (file, it)));
        let occurrences = all.filter(|(_, it)| symbols.contains(&it.symbol)).collect();
        Self { symbols, files, occurrences }
    }
}

/// Whether a name written at `place` would mean `inner` rather than `outer`, if they were spelled alike.
pub fn hides(inner: &Symbol, outer: &Symbol, place: TextRange) -> bool {
    let is_inside = |range, scope: Option<TextRange>| scope.is_none_or(|scope| scope.contains_range(range));
    let is_nested = inner.scope.map_or(outer.scope.is_none(), |scope| is_inside(scope, outer.scope));
    inner != outer && inner.file == outer.file && is_nested && is_inside(place, inner.scope)
}
