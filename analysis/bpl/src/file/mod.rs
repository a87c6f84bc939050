//! The analysis of a whole file.
//!
//! One loop follows the statements in order, asking a cached query about each. A second reads their dfns, which may
//! be called at any time, so they see what is true of each name throughout the file.

mod findings;
mod queries;
mod summary;

use std::collections::BTreeMap;
use std::sync::Arc;

use burin_analysis_core::{Db, Diagnostic, File};
use burin_layout::Keys;
use burin_syntax_bpl::Options;
use burin_syntax_core::{TextRange, TextSize};
use queries::{Outline, Placed, Situation};
use rustc_hash::{FxHashMap, FxHashSet};
use summary::Summary;

use crate::Reading;
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Names, Subject};
use crate::hir::{Expression, Name};
use crate::infer::{Inferred, Inputs};

/// How many names a statement's key takes from the dfns that it can call. Any others are unknown to it.
const MAX_INDIRECT_NAMES: usize = 48;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    pub options: Options,
    pub statements: Vec<Statement>,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    pub loads: Vec<Load>,
    names: FxHashMap<Name, Binding>,
    /// Whether code given as text may have made names of its own.
    executes: bool,
}

/// A top-level statement. Every range inside it counts from `offset`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub offset: TextSize,
    summary: Arc<Summary>,
    is_broken: bool,
    run: Arc<Inferred>,
    dfns: Option<Arc<Inferred>>,
}

/// A `•load` of a literal path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    /// The path's string.
    pub range: TextRange,
    pub file: File,
}

#[derive(Debug, PartialEq, Eq)]
struct Binding {
    latest: Fact,
    /// What is true of every value that it has had.
    always: Fact,
}

#[salsa::tracked(returns(ref), no_eq)]
pub fn analyse(db: &dyn Db, file: File) -> Analysis {
    Walk::new(db, file, queries::outline(db, file)).finish()
}

/// Analyses an input of a running session, in which some names already have values.
pub(crate) fn analyse_input(
    db: &dyn Db,
    file: File,
    hanzi: bool,
    known: impl Iterator<Item = (Name, Fact)>,
) -> Analysis {
    let outline = queries::outline_of(db, file.text(db), Options { hanzi, file: true });
    let mut walk = Walk::new(db, file, &outline);
    known.for_each(|(name, fact)| walk.write(&name, &fact));
    walk.finish()
}

/// What `•load` gives. It changes less often than the file, which spares the files that load it.
#[salsa::tracked(returns(clone))]
fn record(db: &dyn Db, file: File) -> Fact {
    let analysis = analyse(db, file);
    let names = Names::new(analysis.names.iter().map(|(name, it)| (name.clone(), it.latest.clone())).collect());
    let is_complete = !analysis.executes && queries::outline(db, file).errors.is_empty();
    let record = match Keys::new(names.public().cloned().map(Some)) {
        Ok(keys) if is_complete => {
            Subject::from_items(vec![Axis::keyed(keys)], names.public().map(|it| names.get(it)).collect())
        }
        _ => Subject::array(vec![Axis::default()], Kind::Any),
    };
    Subject { module: Some(file), ..record }.into()
}

impl Analysis {
    /// The statement that holds an offset, or ends at it.
    pub fn statement_at(&self, offset: TextSize) -> Option<&Statement> {
        let after = self.statements.partition_point(|it| it.offset <= offset);
        self.statements[..after].last().filter(|it| it.range().contains_inclusive(offset))
    }

    /// Each top-level name, with what is true of it throughout the file, in no order.
    pub fn names(&self) -> impl Iterator<Item = (&Name, &Fact)> {
        self.names.iter().map(|(name, binding)| (name, &binding.always))
    }
}

impl Statement {
    pub fn range(&self) -> TextRange {
        TextRange::at(self.offset, self.summary.len())
    }

    pub fn text(&self) -> &str {
        &self.summary.text
    }

    pub fn expression(&self) -> &Expression {
        &self.summary.expression
    }

    /// The statement's own reading.
    pub fn reading(&self) -> &Reading {
        self.run.readings.last().expect("a statement is read after the scopes in it")
    }

    /// Its own reading, then one for each `.(…)` scope, and for each expression in its dfns.
    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.run.readings.iter().rev().chain(self.dfns.iter().flat_map(|it| &it.readings))
    }
}

struct Walk<'a> {
    db: &'a dyn Db,
    file: File,
    outline: &'a Outline,
    analysis: Analysis,
    /// The names that some dfn updates.
    volatile: FxHashSet<&'a Name>,
    /// The names that `⍎` may assign.
    quoted: FxHashSet<&'a Name>,
    has_other_numerics: bool,
}

impl<'a> Walk<'a> {
    fn new(db: &'a dyn Db, file: File, outline: &'a Outline) -> Self {
        let summaries = || outline.statements.iter().map(|it| &*it.summary);
        let executes = summaries().any(|it| it.executes);
        let analysis =
            Analysis { options: outline.options, diagnostics: outline.errors.clone(), executes, ..<_>::default() };
        let volatile = summaries().flat_map(|it| &it.updates_later).collect();
        let quoted = summaries().filter(|_| executes).flat_map(|it| &it.quoted).collect();
        Self {
            db,
            file,
            outline,
            analysis,
            volatile,
            quoted,
            has_other_numerics: summaries().any(|it| it.sets_numerics),
        }
    }

    fn finish(mut self) -> Analysis {
        self.outline.statements.iter().for_each(|statement| self.follow(statement));
        let mut statements = std::mem::take(&mut self.analysis.statements);
        for statement in statements.iter_mut().filter(|it| it.summary.has_dfns) {
            let inputs = self.inputs(&statement.summary.reads, |binding| &binding.always);
            statement.dfns = Some(queries::dfns(self.db, Situation::new(self.db, statement.summary.clone(), inputs)));
        }
        self.analysis.statements = statements;
        findings::gather(self.file.text(self.db), &mut self.analysis);
        self.analysis
    }

    fn follow(&mut self, Placed { offset, summary, is_broken }: &Placed) {
        let reads = if summary.is_definition { &[][..] } else { &summary.reads };
        let written = summary.assigns.iter().map(|it| &it.0).chain(&summary.updates);
        let inputs = Inputs {
            volatile: written.clone().filter(|name| self.volatile.contains(name)).cloned().collect(),
            modules: summary
                .loads
                .iter()
                .filter_map(|(path, at)| Some((path.clone(), self.load(path, *at + offset)?)))
                .collect(),
            ..self.inputs(reads, |binding| &binding.latest)
        };
        let run = queries::run(self.db, Situation::new(self.db, summary.clone(), inputs));
        let is_cut_short = run.readings.iter().any(|it| it.is_guess || it.bound.result.is_none());
        if *is_broken || is_cut_short {
            written.for_each(|name| self.write(name, &Fact::UNKNOWN));
        }
        if !is_broken {
            run.writes.iter().for_each(|(name, fact)| self.write(name, fact));
        }
        let statement = Statement { offset: *offset, summary: summary.clone(), is_broken: *is_broken, run, dfns: None };
        self.analysis.statements.push(statement);
    }

    fn write(&mut self, name: &Name, fact: &Fact) {
        let binding = Binding { latest: fact.clone(), always: fact.clone() };
        let rebind = |old: &mut Binding| *old = Binding { latest: fact.clone(), always: old.always.or(fact) };
        self.analysis.names.entry(name.clone()).and_modify(rebind).or_insert(binding);
    }

    /// The facts of some names, and of those that their dfns read in turn.
    fn inputs(&self, reads: &[Name], view: fn(&Binding) -> &Fact) -> Inputs {
        let fact = |name: &Name| {
            if self.quoted.contains(name) { Some(&Fact::UNKNOWN) } else { self.analysis.names.get(name).map(view) }
        };
        let mut names: BTreeMap<_, _> = reads.iter().map(|name| (name, fact(name))).collect();
        let mut pending: Vec<_> = names.values().flatten().copied().collect();
        while let Some(next) = pending.pop() {
            next.top_level_dfns(&mut |closure| {
                for name in closure.dfn.scope.mentioned.iter().take(MAX_INDIRECT_NAMES) {
                    if names.len() < reads.len() + MAX_INDIRECT_NAMES && names.insert(name, fact(name)).is_none() {
                        pending.extend(fact(name));
                    }
                }
            });
        }
        let names = names.into_iter().map(|(name, fact)| (name.clone(), fact.cloned())).collect();
        Inputs { names, has_other_numerics: self.has_other_numerics, ..Inputs::default() }
    }

    fn load(&mut self, path: &str, range: TextRange) -> Option<Fact> {
        let file = queries::resolve(self.db, self.file, path);
        self.analysis.loads.push(Load { range, file });
        self.analysis.diagnostics.push(if !file.exists(self.db) {
            Code::MissingModule.warning(range, format!("there is no readable file \"{path}\""))
        } else if queries::reaches(self.db, file, self.file) {
            Code::LoadCycle.error(range, format!("loading \"{path}\" leads back to this file"))
        } else {
            return Some(record(self.db, file));
        });
        None
    }
}
