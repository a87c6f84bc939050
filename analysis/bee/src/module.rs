//! The queries that check one file, item by item.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use burin_analysis_core::{Db, Diagnostic, File};
use burin_syntax_bee::ast::{self, AstNode};
use burin_syntax_bee::{Code, Mode, Parse, SyntaxKind, literal};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::check::{self, Surroundings};
use crate::entity::{Binding, Classes, Entity, Import, Origin};
use crate::finding;
use crate::imports::{self, Used};
use crate::summary::{Declared, Mention, Summary, Usage};
use crate::tree::{Id, Name};

/// A checked file.
#[derive(Debug, Default)]
pub struct Module {
    pub items: Vec<Placed>,
    /// What each module-level name stands for at the end of the file.
    pub names: FxHashMap<Name, Binding>,
    /// Its own, and those of the modules that it uses.
    pub classes: Classes,
    /// The mistakes of meaning that show without looking at the whole program.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Placed {
    pub range: TextRange,
    pub parse: Parse,
    pub summary: Arc<Summary>,
}

/// A file, checked as if it were the program's main one.
pub fn module(db: &dyn Db, file: File, mode: Mode) -> &Module {
    let unit = Unit::main(db, file, mode);
    // With the modules that it uses done first, queries don't nest as deeply as modules do.
    imports::order(db, unit).0.into_iter().for_each(|it| _ = checked(db, it));
    checked(db, unit)
}

/// A file as a part of one program.
#[salsa::interned]
pub(crate) struct Unit<'db> {
    #[returns(copy)]
    pub file: File,
    /// `$pro`
    #[returns(deref)]
    pub home: PathBuf,
    #[returns(copy)]
    pub mode: Mode,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub pieces: Vec<(TextRange, Arc<Piece>)>,
    /// Of syntax.
    pub diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn outline(db: &dyn Db, file: File, mode: Mode) -> Outline {
    let text = file.text(db);
    let found = burin_syntax_bee::outline(text, mode);
    let diagnostics = found.mistakes.into_iter().map(|it| {
        let diagnostic = finding(it.code, it.range, it.message);
        it.fix.into_iter().fold(diagnostic, |diagnostic, (range, text)| diagnostic.with_fix(range, text))
    });
    let pieces = found.items.into_iter().map(|range| (range, piece(db, Text::new(db, &text[range], mode))));
    Outline { pieces: pieces.collect(), diagnostics: diagnostics.collect() }
}

/// One item, parsed.
#[derive(Debug)]
pub(crate) struct Piece {
    pub parse: Parse,
    pub is_use: bool,
    /// Every name in it, once.
    names: Vec<Name>,
    hash: u64,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.parse == other.parse
    }
}

impl Eq for Piece {}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

#[salsa::interned]
struct Text<'db> {
    #[returns(deref)]
    text: String,
    #[returns(copy)]
    mode: Mode,
}

#[salsa::tracked(returns(clone))]
fn piece<'db>(db: &'db dyn Db, text: Text<'db>) -> Arc<Piece> {
    let (text, mode) = (text.text(db), text.mode(db));
    let parse = burin_syntax_bee::parse(text, mode);
    let names = burin_syntax_bee::tokens(text).into_iter().filter_map(|it| match it.kind {
        SyntaxKind::Name => Some(text[it.range].into()),
        SyntaxKind::Superscript => match literal::superscript(&text[it.range])? {
            literal::Exponent::Variable(name) => Some(name.into()),
            literal::Exponent::Number(_) => None,
        },
        _ => None,
    });
    let names = names.collect::<FxHashSet<Name>>().into_iter().collect();
    let is_use = parse.root().items().next().is_some_and(|it| ast::Use::can_cast(it.syntax().kind()));
    Arc::new(Piece { parse, is_use, names, hash: FxBuildHasher.hash_one(text) })
}

/// An item in its surroundings. Old ones are kept for a while, since breaking code and mending it brings them back.
#[salsa::interned(revisions = 12)]
struct Situation<'db> {
    #[returns(ref)]
    piece: Arc<Piece>,
    #[returns(ref)]
    surroundings: Surroundings,
}

#[salsa::tracked(returns(clone), no_eq)]
fn item<'db>(db: &'db dyn Db, situation: Situation<'db>) -> Arc<Summary> {
    Arc::new(check::item(&situation.piece(db).parse, situation.surroundings(db)))
}

#[salsa::tracked(returns(ref), no_eq)]
pub(crate) fn checked<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Module {
    let mut walk = Walk { db, unit, module: Module::default(), used: <_>::default() };
    let imports = imports::uses(db, unit);
    walk.module.diagnostics.clone_from(&imports.diagnostics);
    for (range, piece) in &outline(db, unit.file(db), unit.mode(db)).pieces {
        let summary = if piece.is_use {
            Arc::new(walk.use_(imports.used.iter().filter(|it| range.contains_range(it.range)), range.start()))
        } else {
            item(db, Situation::new(db, piece.clone(), walk.surroundings(piece)))
        };
        walk.absorb(Placed { range: *range, parse: piece.parse.clone(), summary });
    }
    walk.finish()
}

struct Walk<'db> {
    db: &'db dyn Db,
    unit: Unit<'db>,
    module: Module,
    used: FxHashMap<File, &'db Module>,
}

impl Walk<'_> {
    fn surroundings(&self, piece: &Piece) -> Surroundings {
        let pick = |module: &Module| -> Vec<(Name, Binding)> {
            piece.names.iter().filter_map(|name| Some((name.clone(), module.names.get(name)?.clone()))).collect()
        };
        let mut names = pick(&self.module);
        for (_, binding) in &mut names {
            if let Entity::Module(import) = &mut binding.entity {
                Arc::make_mut(import).members = pick(self.used[&import.file]);
            }
        }
        let classes = self.module.classes.reached(names.iter().map(|it| &it.1.entity));
        Surroundings { file: self.unit.file(self.db), mode: self.unit.mode(self.db), names, classes }
    }

    fn use_<'a>(&mut self, all: impl Iterator<Item = &'a Used>, start: TextSize) -> Summary {
        let (db, mut summary) = (self.db, Summary::default());
        for used in all {
            let (name, range) = (used.qualifier.clone(), used.qualifier_range - start);
            let entity = used.file.map_or(Entity::Unknown, |file| self.import(file, used));
            let is_taken = self.module.names.contains_key(&name) || summary.declared.iter().any(|it| it.name == name);
            if is_taken && self.unit.mode(db) == Mode::Program {
                let message = format!("`{name}` is already a qualifier: give this module another with `as`");
                summary.diagnostics.push(finding(Code::Redeclared, range, message));
                continue;
            }
            let origin = Origin::Global(Id { file: self.unit.file(db), name: name.clone(), repeat: 0 });
            let mention = Mention { range, entity: entity.clone(), origin: origin.clone(), usage: Usage::Declaration };
            summary.mentions.push(mention);
            summary.declared.push(Declared { name, binding: Binding::new(entity, origin), range });
        }
        summary
    }

    fn import(&mut self, file: File, used: &Used) -> Entity {
        let unit = self.unit.beside(self.db, file);
        // The circle is reported once, for the whole program.
        if imports::reaches(self.db, unit, self.unit.file(self.db)) {
            return Entity::Unknown;
        }
        let module = checked(self.db, unit);
        if module.main().is_some() {
            let message = format!("`{}` has a `rule main`, so it is a program and can't be used", used.qualifier);
            self.module.diagnostics.push(finding(Code::BadModule, used.range, message));
        }
        module.classes.0.values().for_each(|it| self.module.classes.add(it.clone()));
        self.used.insert(file, module);
        Entity::Module(Arc::new(Import { file, members: Vec::new(), hidden: Vec::new() }))
    }

    fn absorb(&mut self, placed: Placed) {
        let (module, summary) = (&mut self.module, &placed.summary);
        module.names.extend(summary.declared.iter().map(|it| (it.name.clone(), it.binding.clone())));
        summary.classes.iter().for_each(|it| module.classes.add(it.clone()));
        for (qualifier, member) in &summary.hidden {
            if let Some(Binding { entity: Entity::Module(import), .. }) = module.names.get_mut(qualifier) {
                Arc::make_mut(import).hidden.push(member.clone());
            }
        }
        module.diagnostics.extend(summary.diagnostics.iter().map(|it| it.clone().shifted(placed.range.start())));
        module.items.push(placed);
    }

    fn finish(mut self) -> Module {
        let text = self.unit.file(self.db).text(self.db);
        let mut diagnostics = std::mem::take(&mut self.module.diagnostics);
        let undeclared = diagnostics.iter_mut().filter(|it| it.code == Code::Undeclared.name());
        undeclared.take(MOST_SUGGESTIONS).for_each(|it| self.module.suggest(it, &text[it.range]));
        if self.unit.mode(self.db) == Mode::Program && self.module.items.iter().all(|it| !it.summary.is_broken) {
            diagnostics.extend(self.module.undefined().chain(self.module.never_written()));
        }
        Module { diagnostics, ..self.module }
    }
}

/// Each suggestion looks at every name of the module.
const MOST_SUGGESTIONS: usize = 50;

impl Module {
    /// Every module-level declaration, with its name's range in the file.
    pub fn declarations(&self) -> impl Iterator<Item = (&Declared, TextRange)> {
        self.items.iter().flat_map(|item| item.summary.declared.iter().map(|it| (it, it.range + item.range.start())))
    }

    pub(crate) fn main(&self) -> Option<&Binding> {
        self.names.get("main").filter(|it| matches!(it.entity, Entity::Rule(..) | Entity::Unknown))
    }

    /// The item at an offset, or else the last one before it.
    pub fn item_at(&self, offset: TextSize) -> Option<&Placed> {
        self.items[..self.items.partition_point(|it| it.range.start() <= offset)].last()
    }

    /// The names that can be written at an offset, apart from the built-in ones.
    pub fn visible(&self, offset: TextSize) -> impl Iterator<Item = &Declared> {
        let locals = self.item_at(offset).into_iter().flat_map(move |item| {
            item.summary.locals.iter().filter(move |it| (it.range + item.range.start()).contains_inclusive(offset))
        });
        locals.chain(self.declarations().filter(move |it| it.1.end() < offset).map(|it| it.0))
    }

    fn suggest(&self, diagnostic: &mut Diagnostic, name: &str) {
        let range = diagnostic.range;
        let visible = self.visible(range.start()).map(|it| &*it.name).chain(check::built_ins().map(|it| it.0));
        if let Some((_, later)) = self.declarations().find(|it| &*it.0.name == name && it.1.start() > range.start()) {
            let hint = "nothing is hoisted: move the declaration up, or declare a rule ahead with `rule name(…);`";
            *diagnostic = diagnostic.clone().with_label(later, "it is declared here, later").with_hint(hint);
        } else if let Some(meant) = burin_analysis_core::nearest(name, visible) {
            *diagnostic = diagnostic.clone().with_hint(format!("did you mean `{meant}`?")).with_fix(range, meant);
        }
    }

    fn undefined(&self) -> impl Iterator<Item = Diagnostic> {
        let forward = self.declarations().filter(|(it, _)| it.binding.is_forward && self.names[&it.name].is_forward);
        forward.map(|(it, range)| {
            finding(Code::Undefined, range, format!("`{}` is declared ahead, but never defined", it.name))
        })
    }

    fn never_written(&self) -> Vec<Diagnostic> {
        let effects = || self.items.iter().flat_map(|it| &it.summary.effects);
        let blanks = self.items.iter().flat_map(|item| item.summary.blanks.iter().map(|it| (it, item.range.start())));
        let mut blanks = blanks.peekable();
        if blanks.peek().is_none() {
            return Vec::new();
        }
        let read: FxHashSet<_> = effects().flat_map(|it| &it.reads).collect();
        let written: FxHashSet<_> = effects().flat_map(|it| &it.writes).collect();
        let unwritten = blanks.filter(|((id, _), _)| read.contains(id) && !written.contains(id));
        unwritten.map(|((id, range), start)| check::never_written(&id.name, range + start)).collect()
    }
}
