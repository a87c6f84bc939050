//! Finds the files that `use` names, and the order in which they load.

use std::path::{Path, PathBuf};

use burin_analysis_core::{Db, Diagnostic, File};
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{Code, Mode, SyntaxKind, SyntaxToken, is_name};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::FxHashSet;

use crate::finding;
use crate::module::{Unit, outline};
use crate::tree::Name;

const EXTENSION: &str = "bee";

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Imports {
    pub used: Vec<Used>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Used {
    /// None if there is no such module.
    pub file: Option<File>,
    /// Of the words that name the file.
    pub range: TextRange,
    pub qualifier: Name,
    pub qualifier_range: TextRange,
}

impl<'db> Unit<'db> {
    /// A module that is opened alone doesn't say whose it is. Its `$pro` is then taken to be the nearest folder
    /// above it in which what it uses is found.
    pub fn main(db: &'db dyn Db, file: File, mode: Mode) -> Self {
        let mut units = file.path(db).ancestors().skip(1).map(|home| Self::new(db, file, home.to_owned(), mode));
        let own = units.next().unwrap_or_else(|| Self::new(db, file, PathBuf::new(), mode));
        let is_complete =
            |unit: &Self| order(db, *unit).0.into_iter().all(|it| uses(db, it).used.iter().all(|it| it.file.is_some()));
        let has_main = || {
            let mut items = outline(db, file, mode).pieces.iter().flat_map(|it| it.1.parse.root().items());
            items.any(|it| {
                ast::Rule::cast(it.syntax().clone())
                    .and_then(|it| it.signature()?.name())
                    .is_some_and(|it| it.text() == "main")
            })
        };
        if mode == Mode::Script || is_complete(&own) || has_main() {
            own
        } else {
            units.find(is_complete).unwrap_or(own)
        }
    }

    /// A module of the same program.
    pub fn beside(self, db: &'db dyn Db, file: File) -> Self {
        Self::new(db, file, self.home(db).to_owned(), Mode::Program)
    }
}

#[salsa::tracked(returns(ref))]
pub(crate) fn uses<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Imports {
    let mut imports = Imports::default();
    for (range, piece) in outline(db, unit.file(db), unit.mode(db)).pieces.iter().filter(|it| it.1.is_use) {
        if let Some(ast::Statement::Use(node)) = piece.parse.root().items().next() {
            let reported = imports.diagnostics.len();
            Resolver { db, unit, start: range.start(), imports: &mut imports }.use_(&node);
            if !piece.parse.mistakes.is_empty() {
                imports.diagnostics.truncate(reported);
            }
        }
    }
    imports
}

struct Resolver<'a> {
    db: &'a dyn Db,
    unit: Unit<'a>,
    start: TextSize,
    imports: &'a mut Imports,
}

impl Resolver<'_> {
    fn use_(&mut self, node: &ast::Use) -> Option<()> {
        let path = node.path()?;
        let mut words: Vec<_> = ast::names(&path).collect();
        let last = if node.paren().is_none() { words.pop() } else { None };
        let folder = self.folder(&words);
        if let Some(last) = last {
            let qualifier = node.qualifier().unwrap_or_else(|| last.clone());
            let file = folder.and_then(|it| self.file(&it, last.text(), path.range()));
            self.add(file, path.range(), qualifier.text(), qualifier.text_range(), node.qualifier().is_some());
            return Some(());
        }
        for word in node.members() {
            let file = folder.as_ref().and_then(|it| self.file(it, word.text(), word.text_range()));
            self.add(file, word.text_range(), word.text(), word.text_range(), false);
        }
        let (star, folder) = (node.star()?.text_range(), folder?);
        let files = self.db.files_in(&folder, EXTENSION);
        if files.is_empty() {
            self.report(Code::BadModule, path.range(), format!("there are no modules in `{}`", self.show(&folder)));
        }
        for file in files {
            self.add(Some(file), star, &file.path(self.db).file_stem()?.to_string_lossy(), star, false);
        }
        Some(())
    }

    fn folder(&mut self, words: &[SyntaxToken]) -> Option<PathBuf> {
        let (mut folder, home) = (self.unit.file(self.db).path(self.db).parent()?.to_owned(), self.unit.home(self.db));
        for word in words {
            folder = match word.text() {
                "$pro" => home.to_owned(),
                "$lib" => home.join("lib"),
                root if word.kind() == SyntaxKind::SystemName => {
                    let message = format!("`{root}` is not a root: a path may start with `$pro` or `$lib`");
                    self.report(Code::BadModule, word.text_range(), message);
                    return None;
                }
                name => folder.join(name),
            };
        }
        Some(folder)
    }

    fn file(&mut self, folder: &Path, name: &str, range: TextRange) -> Option<File> {
        let path = folder.join(name).with_extension(EXTENSION);
        let file = Some(self.db.file_at(&path)).filter(|it| it.exists(self.db));
        if file.is_none() {
            self.report(Code::BadModule, range, format!("there is no module `{}` that can be read", self.show(&path)));
        }
        file
    }

    fn add(&mut self, file: Option<File>, range: TextRange, qualifier: &str, qualifier_range: TextRange, has_as: bool) {
        let is_word = matches!(burin_syntax_bee::tokens(qualifier)[..], [_]);
        if !has_as && is_word && !is_name(qualifier) {
            let message = format!("`{qualifier}` is a keyword, so this module needs another name: add `as` and one");
            let diagnostic = finding(Code::KeywordQualifier, range + self.start, message);
            // The keyword is the mistake, whether or not the file is there.
            self.imports.diagnostics.retain(|it| it.range != diagnostic.range);
            self.imports.diagnostics.push(diagnostic);
        }
        let (range, qualifier_range) = (range + self.start, qualifier_range + self.start);
        self.imports.used.push(Used { file, range, qualifier: qualifier.into(), qualifier_range });
    }

    fn show(&self, path: &Path) -> String {
        path.strip_prefix(self.unit.home(self.db)).unwrap_or(path).display().to_string()
    }

    fn report(&mut self, code: Code, range: TextRange, message: String) {
        self.imports.diagnostics.push(finding(code, range + self.start, message));
    }
}

/// A program's modules, each after those that it uses, and each `use` that closes a circle.
pub(crate) fn order<'db>(db: &'db dyn Db, main: Unit<'db>) -> (Vec<Unit<'db>>, Vec<(File, Diagnostic)>) {
    let (mut done, mut circles) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::from_iter([main.file(db)]);
    let mut path = vec![(main, uses(db, main).used.iter())];
    while let Some((unit, rest)) = path.last_mut() {
        let unit = *unit;
        let Some(used) = rest.next() else {
            done.push(unit);
            path.pop();
            continue;
        };
        let Some(file) = used.file else { continue };
        if seen.insert(file) {
            let next = main.beside(db, file);
            path.push((next, uses(db, next).used.iter()));
        } else if let Some(at) = path.iter().position(|it| it.0.file(db) == file) {
            let files = path[at..].iter().map(|it| it.0.file(db)).chain([file]);
            let names: Vec<_> = files.filter_map(|it| Some(it.path(db).file_stem()?.to_string_lossy())).collect();
            let message = format!("modules use each other in a circle: {}", names.join(" → "));
            circles.push((unit.file(db), finding(Code::CircularUse, used.range, message)));
        }
    }
    (done, circles)
}

/// Whether loading `from` would load `target`, or is it.
pub(crate) fn reaches(db: &dyn Db, from: Unit, target: File) -> bool {
    order(db, from).0.iter().any(|it| it.file(db) == target)
}
