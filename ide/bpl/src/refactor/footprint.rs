//! What running some steps reads and does, through every function that they may call.

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::{Op, Value};
use burin_analysis_bpl::{Access, Occurrence, Symbol, analyse, occurrences};
use burin_ide_core::TextRange;
use rustc_hash::FxHashSet;

use super::{Context, may_hold_functions};
use crate::meaning;
use crate::navigation::{hides, occurrences_in, writes};
use crate::rename::reads_text;
use crate::tree::Tree;

/// Anything that can't be followed counts as writing and acting.
#[derive(Default)]
pub struct Footprint<'a> {
    names: FxHashSet<&'a Symbol>,
    /// Whether it reads any variable, even an argument.
    reads: bool,
    writes: bool,
    /// Whether it uses input, output or random numbers.
    acts: bool,
}

impl<'a> Footprint<'a> {
    pub fn of(cx: &Context<'a>, tree: &Tree, steps: &[Value]) -> Self {
        let mut footprint = Self::default();
        let mut pending = Vec::new();
        let runs =
            steps.iter().any(|&it| matches!(tree.op(it), Op::Call { .. } | Op::Modify { .. } | Op::Scope { .. }));
        for &step in steps {
            footprint.reads |= matches!(tree.op(step), Op::Load(_));
            footprint.writes |= matches!(tree.op(step), Op::Assign { .. } | Op::Modify { .. } | Op::AttachRule { .. });
            footprint.add(cx, tree, step, runs, TextRange::default(), &mut pending);
        }
        let mut seen = FxHashSet::default();
        while let Some(code) = pending.pop() {
            let Some(statement) = analyse(cx.db, cx.file).statement_at(code.start()).filter(|_| seen.insert(code))
            else {
                continue;
            };
            let is_outer_write = |it: &Occurrence| it.access != Access::Read && !is_local(&it.symbol, code);
            footprint.writes |= occurrences_in(cx.db, cx.file, code).iter().any(is_outer_write);
            for tree in Tree::all(statement) {
                for step in tree.values().filter(|&it| code.contains_range(tree.extent(it))) {
                    footprint.add(cx, &tree, step, true, code, &mut pending);
                }
            }
        }
        footprint.reads |= !footprint.names.is_empty();
        footprint
    }

    /// `runs` is whether a function among the steps may be called. `pending` gets the code that could then run.
    fn add(
        &mut self,
        cx: &Context<'a>,
        tree: &Tree,
        step: Value,
        runs: bool,
        code: TextRange,
        pending: &mut Vec<TextRange>,
    ) {
        let may_run = runs && may_hold_functions(tree.fact(step));
        let mut is_unknown = false;
        match tree.op(step) {
            Op::Input | Op::Output(_) => self.acts = true,
            Op::Dfn(_) if runs => pending.push(tree.extent(step)),
            Op::Scope { .. } => pending.push(tree.absolute(tree.steps[step].range)),
            Op::Load(Variable::Name(_)) => {
                let symbols = occurrences_in(cx.db, cx.file, tree.extent(step)).iter().map(|it| &it.symbol);
                for symbol in symbols.filter(|it| !is_local(it, code)) {
                    self.names.insert(symbol);
                    is_unknown |= may_run && symbol.file != cx.file;
                    for write in writes(cx.db, symbol).filter(|_| may_run && symbol.file == cx.file) {
                        let value = Tree::at(cx.db, cx.at(write.range.start())).map(|it| it.range().end());
                        pending.extend(value.map(|end| TextRange::new(write.range.end(), end)));
                    }
                }
            }
            Op::Load(Variable::OwnFunction) if runs => pending.extend(tree.dfn()),
            Op::Load(_) => is_unknown = may_run && tree.dfn().is_none_or(|dfn| !code.contains_range(dfn)),
            op if runs => {
                is_unknown = reads_text(op);
                self.acts |= meaning::of_step(op).is_some_and(|it| !it.effects.is_empty());
            }
            _ => {}
        }
        self.reads |= is_unknown;
        self.writes |= is_unknown;
        self.acts |= is_unknown;
    }

    /// Whether it makes no difference which of the two runs first.
    pub fn commutes(&self, other: &Self) -> bool {
        let disturbs = |a: &Self, b: &Self| a.writes && (b.reads || b.writes);
        !(disturbs(self, other) || disturbs(other, self) || self.acts && other.acts)
    }

    /// Whether running it any number of times, anywhere in a stretch of the file, gives one value and does nothing.
    pub fn is_constant_over(&self, cx: &Context, stretch: TextRange) -> bool {
        let may_change = |write: &Occurrence| {
            // A dfn that writes an outer name may be called at any time.
            let dfn = || Tree::at(cx.db, cx.at(write.range.start())).and_then(|it| it.dfn());
            stretch.contains(write.range.start()) || write.access == Access::Update && dfn() != write.symbol.scope
        };
        !self.writes && !self.acts && !self.names.iter().flat_map(|it| writes(cx.db, it)).any(may_change)
    }
}

fn is_local(symbol: &Symbol, code: TextRange) -> bool {
    symbol.scope.is_some_and(|scope| code.contains_range(scope))
}

/// Whether each name that some code takes from outside itself would mean the same in another place.
pub fn keeps_its_names(cx: &Context, code: TextRange, place: TextRange) -> bool {
    let own = occurrences_in(cx.db, cx.file, code).iter().map(|it| &it.symbol).filter(|it| !is_local(it, code));
    let own: FxHashSet<_> = own.collect();
    let statement = analyse(cx.db, cx.file).statement_at(place.start()).map(|it| it.range());
    let around = statement.map_or(occurrences(cx.db, cx.file), |it| occurrences_in(cx.db, cx.file, it));
    !around.iter().any(|other| own.iter().any(|it| it.name == other.symbol.name && hides(&other.symbol, it, place)))
}

/// Whether a value reads something that each call binds, such as `⍵`, and so can't move into another dfn.
pub fn needs_its_frame(tree: &Tree, value: Value) -> bool {
    tree.subtree(value).into_iter().any(|it| match tree.op(it) {
        Op::Load(variable) => variable.name().is_none(),
        op => matches!(op, Op::CaughtError | Op::Scope { .. }) || reads_text(op),
    })
}
