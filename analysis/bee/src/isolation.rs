//! Settles what calls demand of rules: that they are isolated, or are jobs or coroutines.
//!
//! This needs the whole program, because any rule may write a module's variable or replace a method. A rule with a flaw
//! of its own passes it back along the calls that lead to it, so recursion alone spoils nothing.

use burin_analysis_core::{Diagnostic, File};
use burin_syntax_bee::Code;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::entity::Classes;
use crate::finding;
use crate::module::Module;
use crate::summary::{Demand, Effects, Need, Routine};
use crate::tree::Id;

/// The main module is last.
pub(crate) fn findings(modules: &[(File, &Module)]) -> Vec<(File, Diagnostic)> {
    let items = || modules.iter().flat_map(|(file, module)| module.items.iter().map(|it| (*file, it)));
    let Some((_, main)) = modules.last().filter(|_| items().any(|it| !it.1.summary.demands.is_empty())) else {
        return Vec::new();
    };
    let rules = Rules::new(items().flat_map(|it| &it.1.summary.effects).collect(), &main.classes);
    let demands = items().flat_map(|(file, item)| item.summary.demands.iter().map(move |it| (file, item, it)));
    demands.filter_map(|(file, item, it)| Some((file, rules.judge(it)?.shifted(item.range.start())))).collect()
}

struct Rules<'a> {
    all: Vec<&'a Effects>,
    by_name: FxHashMap<&'a Routine, usize>,
    classes: &'a Classes,
    children: FxHashMap<&'a Id, Vec<&'a Id>>,
    written: FxHashSet<&'a Id>,
    /// For each rule that isn't isolated, the one with the flaw: itself, or one that it comes to call.
    culprits: Vec<Option<usize>>,
}

impl<'a> Rules<'a> {
    fn new(all: Vec<&'a Effects>, classes: &'a Classes) -> Self {
        let by_name = all.iter().enumerate().filter_map(|(at, it)| Some((it.routine.as_ref()?, at))).collect();
        let written = all.iter().filter(|it| it.routine.is_some()).flat_map(|it| &it.writes).collect();
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for class in classes.0.values() {
            class.parent.iter().for_each(|it| children.entry(it).or_default().push(&class.id));
        }
        let mut rules = Self { all, by_name, classes, children, written, culprits: Vec::new() };
        rules.culprits = rules.spread_flaws();
        rules
    }

    fn spread_flaws(&self) -> Vec<Option<usize>> {
        let mut callers = vec![Vec::new(); self.all.len()];
        for (at, effects) in self.all.iter().enumerate() {
            effects.calls.iter().flat_map(|it| self.targets(it)).for_each(|it| callers[it].push(at));
        }
        let mut culprits: Vec<_> = (0..self.all.len()).map(|at| self.flaw(at).map(|_| at)).collect();
        let mut pending: Vec<_> = culprits.iter().flatten().copied().collect();
        while let Some(callee) = pending.pop() {
            for &caller in &callers[callee] {
                if culprits[caller].is_none() {
                    culprits[caller] = culprits[callee];
                    pending.push(caller);
                }
            }
        }
        culprits
    }

    fn flaw(&self, at: usize) -> Option<String> {
        let changing = || self.all[at].reads.iter().find(|it| self.written.contains(it));
        self.all[at].flaw.clone().or_else(|| Some(format!("reads `{}`, which a rule writes", changing()?.name)))
    }

    /// The rules that a call may run.
    fn targets(&self, routine: &Routine) -> Vec<usize> {
        let Routine::Method(receiver, name) = routine else {
            return self.by_name.get(routine).copied().into_iter().collect();
        };
        let own = |id: &Id| self.by_name.get(&Routine::Method(id.clone(), name.clone())).copied();
        let mut found = Vec::from_iter(self.classes.lineage(receiver).find_map(|it| own(&it.id)));
        let (mut pending, mut seen) = (vec![receiver], FxHashSet::default());
        while let Some(id) = pending.pop() {
            for child in self.children.get(id).into_iter().flatten().filter(|it| seen.insert(**it)) {
                found.extend(own(child));
                pending.push(child);
            }
        }
        found.sort_unstable();
        found
    }

    fn judge(&self, Demand { range, routine, need }: &Demand) -> Option<Diagnostic> {
        let (name, targets) = (routine.name(), self.targets(routine));
        let yields = self.all[*targets.first()?].yields;
        let (code, message) = match need {
            &Need::Isolation(code, caller) => {
                let (target, culprit) = targets.iter().find_map(|&it| Some((it, self.culprits[it]?)))?;
                let through = match &self.all[culprit].routine {
                    Some(other) if culprit != target => format!("leads to `{}`, which ", other.name()),
                    _ => String::new(),
                };
                (code, format!("{caller} may call only isolated rules, but `{name}` {through}{}", self.flaw(culprit)?))
            }
            Need::Resumption if !yields => {
                (Code::DroppedResult, format!("`begin` drops the result of `{name}`: keep it with `begin list <+ …`"))
            }
            Need::Coroutine(_) if !yields => {
                (Code::Unsuited, format!("`{name}` has no `yield;`, so it is no coroutine"))
            }
            Need::Coroutine(Some(wanted)) => {
                let mut begun = self.all.iter().flat_map(|it| &it.begun);
                let (_, given) = begun.find(|(id, ty)| *routine == Routine::Rule(id.clone()) && !ty.is_same(wanted))?;
                (Code::Misfit, format!("the target is `{wanted}`, but `{name}` is begun with results of `{given}`"))
            }
            Need::Job if yields => {
                (Code::Unsuited, format!("`{name}` is a coroutine: take its results with `yield v << {name}`"))
            }
            _ => return None,
        };
        Some(finding(code, *range, message))
    }
}
