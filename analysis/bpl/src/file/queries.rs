//! The cached queries. None of their keys holds an offset, so an edit redoes only the statements that it affects.
//!
//! - [`passage`] parses and lowers a few dozen logical lines, by their text.
//! - [`run`] and [`dfns`] infer one statement, by its text and the facts of the names that it can reach.
//! - [`outline`] puts a file's lines together, and [`loaded`] resolves its `•load`s.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use burin_analysis_core::{Db, Diagnostic, File};
use burin_syntax_bpl::Options;
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::FxBuildHasher;

use super::summary::Summary;
use crate::infer::{self, Inferred, Inputs};
use crate::lint;

/// A file's statements, before inference.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Outline {
    pub options: Options,
    pub statements: Vec<Placed>,
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Placed {
    pub offset: TextSize,
    pub summary: Arc<Summary>,
    /// Whether its line has a syntax error, so that it may not be what its writer meant.
    pub is_broken: bool,
}

#[salsa::tracked(returns(ref))]
pub(super) fn outline(db: &dyn Db, file: File) -> Outline {
    let text = file.text(db);
    outline_of(db, text, crate::options(text))
}

pub(super) fn outline_of(db: &dyn Db, text: &str, options: Options) -> Outline {
    let mut outline = Outline { options, ..Outline::default() };
    let lines = burin_syntax_bpl::logical_lines(text, options);
    // A line's own text decides whether it ends a passage, so an edit leaves the other passages as they were.
    let ends_passage = |line: &TextRange| FxBuildHasher.hash_one(&text[*line]) % PASSAGE_LINES == 1;
    for lines in lines.split_inclusive(ends_passage).flat_map(|lines| lines.chunks(8 * PASSAGE_LINES as usize)) {
        let whole = lines[0].cover(lines[lines.len() - 1]);
        let (start, lines) = (whole.start(), lines.iter().map(|&line| line - whole.start()).collect::<Vec<_>>());
        outline.append(passage(db, Passage::new(db, &text[whole], lines, options.hanzi, start == 0.into())), start);
    }
    outline
}

impl Outline {
    fn append(&mut self, more: &Self, start: TextSize) {
        self.statements.extend(more.statements.iter().map(|it| Placed { offset: it.offset + start, ..it.clone() }));
        self.errors.extend(more.errors.iter().map(|error| error.clone().shifted(start)));
    }
}

/// The usual number of lines in a passage. Looking up each line alone costs more than parsing its neighbours again.
const PASSAGE_LINES: u64 = 32;

#[salsa::interned]
struct Passage<'db> {
    #[returns(deref)]
    text: String,
    #[returns(deref)]
    lines: Vec<TextRange>,
    #[returns(copy)]
    hanzi: bool,
    #[returns(copy)]
    is_first: bool,
}

#[salsa::tracked(returns(ref))]
fn passage<'db>(db: &'db dyn Db, passage: Passage<'db>) -> Outline {
    let mut outline = Outline::default();
    for &range in passage.lines(db).iter().filter(|range| !range.is_empty()) {
        let options = Options { hanzi: passage.hanzi(db), file: passage.is_first(db) && range.start() == 0.into() };
        outline.append(&line(&passage.text(db)[range], options), range.start());
    }
    outline
}

fn line(text: &str, options: Options) -> Outline {
    let program = crate::lower(text, options);
    let is_broken = !program.errors.is_empty();
    let placed = |it: crate::hir::TopLevel| Placed {
        offset: it.offset,
        summary: Arc::new(Summary::new(text, it, options)),
        is_broken,
    };
    let errors = program.errors.iter().map(|error| lint::syntax_error(error, text)).collect();
    Outline { options, statements: program.statements.into_iter().map(placed).collect(), errors }
}

/// A statement in its surroundings. Old ones are kept for a while, since breaking code and mending it brings them back.
#[salsa::interned(revisions = 12)]
pub(super) struct Situation<'db> {
    #[returns(ref)]
    summary: Arc<Summary>,
    #[returns(ref)]
    inputs: Inputs,
}

#[salsa::tracked(returns(clone))]
pub(super) fn run<'db>(db: &'db dyn Db, situation: Situation<'db>) -> Arc<Inferred> {
    let summary = situation.summary(db);
    let mut inferred = infer::run(&summary.expression, summary.home, situation.inputs(db));
    lint::statement(&summary.text, &summary.expression, &mut inferred);
    Arc::new(inferred)
}

#[salsa::tracked(returns(clone))]
pub(super) fn dfns<'db>(db: &'db dyn Db, situation: Situation<'db>) -> Arc<Inferred> {
    let summary = situation.summary(db);
    let mut inferred = infer::read_dfns(&summary.expression, summary.home, situation.inputs(db));
    lint::dfns(&summary.text, &summary.expression, &mut inferred);
    Arc::new(inferred)
}

/// The file that `•load` of a path would run.
pub(super) fn resolve(db: &dyn Db, from: File, path: &str) -> File {
    let beside = || db.file_at(&from.path(db).parent().unwrap_or(Path::new("")).join(path));
    if path.starts_with("./") || path.starts_with("../") {
        return beside();
    }
    // The program's working directory isn't known, and its own folder is the likeliest after ours.
    Some(db.file_at(Path::new(path))).filter(|file| file.exists(db)).unwrap_or_else(beside)
}

#[salsa::tracked(returns(ref))]
fn loaded(db: &dyn Db, file: File) -> Vec<File> {
    let paths = outline(db, file).statements.iter().flat_map(|it| &it.summary.loads);
    paths.map(|(path, _)| resolve(db, file, path)).collect()
}

/// Whether running `from` would load `target`, or is it.
pub(super) fn reaches(db: &dyn Db, from: File, target: File) -> bool {
    let (mut seen, mut pending) = (rustc_hash::FxHashSet::from_iter([from]), vec![from]);
    while let Some(file) = pending.pop() {
        if file == target {
            return true;
        }
        pending.extend(loaded(db, file).iter().filter(|&&next| seen.insert(next)));
    }
    false
}
