//! Letting a statement's calls on large arrays wait for the calls that use them, so that all can run in one pass.
//!
//! A call's value waits only where its plan allows, and only in its register: no name ever holds a lazy value.

use burin_analysis_bpl::hir::Mark;
use burin_array::{Context, Numerics, Value};
use burin_eval_core::Result;
use burin_primitives::fuse::Lazy;

use crate::Interpreter;
use crate::inline::{Attempt, Inliner, Item};
use crate::plan::Wait;
use crate::steps::{Register, Run};

pub struct Chain {
    lazy: Lazy,
    /// The settings that its calls were made under, which a dfn may change while it waits.
    numerics: Numerics,
}

impl Interpreter {
    /// Makes the current step's call of `f` lazily, if it is large and either may wait or has an argument that does.
    #[inline]
    pub(crate) fn chain_call(
        &mut self,
        run: &Run,
        f: &Value,
        left: Option<usize>,
        right: usize,
    ) -> Result<Option<Register>> {
        let is_waiting = |at: usize| matches!(self.register(run, at), Register::Chain(_));
        let is_large = || {
            let x = left.and_then(|left| self.look(run, left));
            run.plan.waits[run.blame.get()] != Wait::Never
                && self.look(run, right).is_some_and(|y| self.is_promising(f, x, y))
        };
        if !is_waiting(right) && !left.is_some_and(is_waiting) && !is_large() {
            return Ok(None);
        }
        self.chain(run, left, right, &|inliner, x, y| inliner.call(f, x, y))
    }

    /// As [`Self::chain_call`], for a mark.
    pub(crate) fn chain_mark(&mut self, run: &Run, mark: Mark, subject: usize) -> Result<Option<Register>> {
        let is_large = |y| run.plan.waits[run.blame.get()] != Wait::Never && self.fuser.wants(y);
        if !self.look(run, subject).is_none_or(is_large) {
            return Ok(None);
        }
        self.chain(run, None, subject, &|inliner, _, y| inliner.mark(mark, y))
    }

    #[inline(never)]
    fn chain(&mut self, run: &Run, left: Option<usize>, right: usize, follow: Follow) -> Result<Option<Register>> {
        let item = |at: usize| match self.register(run, at) {
            Register::Chain(chain) => (chain.numerics == self.cx.numerics).then(|| Item::Lazy(chain.lazy.clone(), 0)),
            _ => self.look(run, at).cloned().map(Item::Known),
        };
        let (Some(y), x @ (None | Some(Some(_)))) = (item(right), left.map(item)) else { return Ok(None) };
        let at = run.blame.get();
        let Some(lazy) = self.inline(at, 1, |inliner| follow(inliner, x.flatten(), y))? else { return Ok(None) };
        left.into_iter().chain([right]).for_each(|at| *self.register_mut(run, at) = Register::Empty);
        let may_wait = match run.plan.waits[at] {
            _ if !self.fuser.is_large(lazy.layout().count()) || lazy.layout().rank() == 0 => false,
            Wait::Always => true,
            Wait::IfSure => !lazy.may_fail(),
            Wait::Never => false,
        };
        let chain = Chain { lazy, numerics: self.cx.numerics };
        Ok(Some(if may_wait { Register::Chain(Box::new(chain)) } else { Register::Value(self.run_chain(run, chain)?) }))
    }

    pub(crate) fn run_chain(&mut self, run: &Run, Chain { lazy, numerics }: Chain) -> Result<Value> {
        self.fuser.force(&Context { numerics, ..self.cx.clone() }, lazy).map_err(|(error, site)| {
            site.into_iter().for_each(|site| run.blame.set(site));
            error
        })
    }
}

type Follow<'a> = &'a dyn Fn(&mut Inliner, Option<Item>, Item) -> Attempt<Item>;
