//! Typed dfns: a hot dfn is compiled for the kinds that it is called with, along with the dfns that it calls.
//!
//! Compiled code computes on atoms, short vectors and the items of simple arrays, and asks the runtime for the rest.
//! Wherever it meets an error, a shape that it didn't expect or a statement that it has no code for, it *fails*: its
//! effects are taken back, and the interpreter makes the call instead. A dfn that loops by tail calls gives up only its
//! last pass. So every error comes from the interpreter, and a wrong guess costs only time.

mod actions;
mod cells;
mod effects;
mod functions;
mod held;
mod items;
mod lazy;
mod loops;
mod making;
mod outer;
mod pervasive;
mod procedures;
mod requests;
mod run;
mod shape;
mod shortcuts;
mod site;
mod slots;
mod statements;
mod steps;
mod structural;
mod symbolic;
#[cfg(test)]
mod tests;
mod undo;
mod unit;
mod variables;
mod writes;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use burin_array::Value;
use burin_eval_core::Result;
use burin_glyphs::bpl::Operator;
use burin_jit::Slots;
use burin_primitives::fuse::Route;

use self::effects::Journal;
use self::held::Held;
use self::outer::Gathered;
use self::run::{Outcome, Run};
use self::unit::{Lessons, Unit};
use crate::dfn::{Body, Call, is_dfn};
use crate::function::{Form, form};
use crate::{Interpreter, Returned};

/// The calls that a dfn is interpreted for. Compiling takes as long as a few thousand, but most that get here go on.
const HOT: usize = 200;

/// A dfn that has been called this often is compiled as soon as one that it calls is hot, so that one unit has both.
const WARM: usize = 16;

/// The further calls that a hot dfn is interpreted for, where it may soon run only as part of another's unit.
const PATIENCE: usize = 1_000;

/// The calls that short loops of an operator make, one at a time, before the loop itself is compiled.
const HOT_LOOP: usize = 4_000;

/// The most versions of one dfn that are kept.
const MAX_UNITS: usize = 8;

/// A dfn is compiled this many times on demand. Each later time waits for more calls than the last.
const FREE_COMPILES: usize = 6;

/// After each failure in a row a dfn is interpreted for twice as many calls, up to this many.
const MAX_PENALTY: usize = 1 << 24;

/// Copying this many items takes about as long as interpreting a call. After a run that had to copy an array, the dfn
/// is interpreted for as long again, so that many short runs can't each pay for a large array.
const ITEMS_PER_CALL: usize = 256;

/// What has been compiled for one dfn. It is freed with the dfn.
pub struct Typed {
    units: RefCell<Vec<Rc<Unit>>>,
    lessons: RefCell<Lessons>,
    compiles: Cell<usize>,
    /// The calls that no unit has suited since the last was compiled.
    misses: Cell<usize>,
    calls: Pace,
    /// For operators that have it in an operand.
    loops: Pace,
}

struct Pace {
    /// The calls to interpret before compiled code is tried.
    wait: Cell<usize>,
    penalty: Cell<usize>,
    is_new: Cell<bool>,
}

/// What a session keeps for its compiled code.
#[derive(Default)]
pub struct State {
    slots: Option<Box<Slots<Held>>>,
    /// What code that then failed has done, and the interpreter has yet to reach.
    pub journal: Journal,
    /// The unit that was compiled last.
    latest: Weak<Unit>,
    /// While this is present, each hot dfn adds what became of it.
    pub verdicts: Option<Vec<Verdict>>,
}

/// The arguments of one call.
pub type Arguments = (Option<Value>, Value);

/// What became of a hot dfn, for `•explain`.
#[derive(Clone)]
pub struct Verdict {
    pub source: String,
    pub is_compiled: bool,
    /// Why all or part of it is left to the interpreter.
    pub reason: Option<String>,
}

impl Interpreter {
    /// Makes a call in compiled code if it can. Otherwise it leaves the arguments that the interpreter must go on from.
    #[inline]
    pub(crate) fn call_compiled(&mut self, call: &mut Call) -> Result<Option<Returned>> {
        let Some(body) = first_dfn(&call.f).filter(|it| it.typed.calls.is_due(1)) else { return Ok(None) };
        let outcome = self.transact(body, &body.typed.calls, &call.f, 1, (call.x.as_ref(), &call.y), |run| {
            Ok(run.call(call.x.as_ref(), &call.y))
        })?;
        match outcome {
            Outcome::Done(returned) => return Ok(Some(returned)),
            Outcome::Reached(arguments) => (call.x, call.y) = arguments,
            _ => {}
        }
        Ok(None)
    }

    /// Runs all of an operator that will make about `count` calls in compiled code, or else does nothing.
    #[inline]
    pub(crate) fn loop_compiled(
        &mut self,
        (operator, f, g): (Operator, &Value, Option<&Value>),
        count: usize,
        x: Option<&Value>,
        y: &Value,
    ) -> Result<Option<Returned>> {
        let Some(body) = first_dfn(f).or_else(|| first_dfn(g?)).filter(|it| it.typed.loops.is_due(count)) else {
            return Ok(None);
        };
        let form =
            g.map_or_else(|| Form::Monadic(operator, f.clone()), |g| Form::Dyadic(operator, f.clone(), g.clone()));
        let Ok(whole) = form.build() else { return Ok(None) };
        loop {
            match self.transact(body, &body.typed.loops, &whole, count, (x, y), |run| Ok(run.call(x, y)))? {
                Outcome::Done(returned) => return Ok(Some(returned)),
                Outcome::Corrected if body.typed.compiles.get() <= FREE_COMPILES => {}
                _ => return Ok(None),
            }
        }
    }

    /// Makes about `count` calls of `f`, in compiled code while it can. `next` takes each result, and gives the
    /// arguments of the next call if there is one. A call with no result gives `⍬` if `or_empty`, and else fails.
    #[inline]
    pub(crate) fn call_repeatedly(
        &mut self,
        f: &Value,
        count: usize,
        or_empty: bool,
        first: Arguments,
        mut next: impl FnMut(Value) -> Result<Option<Arguments>>,
    ) -> Result<()> {
        // A few calls of a derived function don't repay a unit of its own.
        let (body, mut pending) = (first_dfn(f).filter(|_| is_dfn(f) || count >= HOT), Some(first));
        if let Some(pace) = body.map(|it| &it.typed.calls).filter(|it| it.is_new.get() && count >= HOT) {
            pace.wait.set(0);
        }
        let mut take = |this: &Self, it: Returned| next(if or_empty { it.or_empty(this) } else { it.required() }?);
        while let Some((x, y)) = pending.take() {
            let (x, y) = match body.filter(|it| it.typed.calls.wait.get() == 0) {
                None => (x, y),
                Some(body) => {
                    let work = |run: &mut Run| {
                        let mut outcome = run.call(x.as_ref(), &y);
                        while let Outcome::Done(returned) = outcome {
                            run.interpreter.cx.interrupt.check()?;
                            pending = take(run.interpreter, returned)?;
                            match pending.as_ref().filter(|_| run.undo.copied < ITEMS_PER_CALL) {
                                Some((x, y)) => outcome = run.call(x.as_ref(), y),
                                None => return Ok(Outcome::Done(Returned::NOTHING)),
                            }
                        }
                        Ok(outcome)
                    };
                    match self.transact(body, &body.typed.calls, f, count, (x.as_ref(), &y), work)? {
                        Outcome::Done(_) => continue,
                        Outcome::Reached(arguments) => arguments,
                        _ => pending.take().unwrap_or((x, y)),
                    }
                }
            };
            let returned = self.apply(f, x, y)?;
            pending = take(self, returned)?;
        }
        Ok(())
    }

    /// Finds or makes the code for these arguments and for what the outer names hold now, and does some work with it.
    #[inline(never)]
    fn transact(
        &mut self,
        body: &Body,
        pace: &Pace,
        f: &Value,
        count: usize,
        arguments: (Option<&Value>, &Value),
        work: impl FnOnce(&mut Run) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let typed = &body.typed;
        let Some((unit, gathered)) = self.unit(body, f, count, arguments) else { return Ok(Outcome::Unsuited) };
        pace.is_new.set(false);
        self.typed.record(&unit.verdicts);
        let Some(program) = &unit.program else {
            pace.rest(count);
            return Ok(Outcome::Unsuited);
        };
        let mut run = Run::start(self, &unit, program, gathered);
        let (outcome, lesson) = (work(&mut run), run.lesson.take());
        let changed = arguments.0.into_iter().chain([arguments.1]).filter(|_| unit.changes_arrays);
        let copied = run.undo.copied + changed.map(items_near_top).sum::<usize>();
        run.finish();
        match (&outcome, lesson) {
            (Ok(Outcome::Interrupted(None)), _) => self.cx.interrupt.check()?,
            (Ok(Outcome::Interrupted(Some((code, range)))), _) => {
                self.cx.interrupt.check().map_err(|error| code.locate(error, *range))?
            }
            (_, Some((key, shape))) => {
                typed.lessons.borrow_mut().learn(key, shape);
                typed.units.borrow_mut().retain(|other| !Rc::ptr_eq(other, &unit));
                return outcome.map(|it| if let Outcome::Failed = it { Outcome::Corrected } else { it });
            }
            (Ok(Outcome::Failed), _) => {
                let reason = Some("a call met an error, or a number outside its kind, and was interpreted".into());
                self.typed.record(&[Verdict { source: body.dfn.source.to_string(), is_compiled: true, reason }]);
                pace.rest(if std::ptr::eq(pace, &typed.loops) { count } else { 0 });
            }
            _ => pace.penalty.set(pace.penalty.get().saturating_sub(count)),
        }
        pace.wait.set(pace.wait.get().max(copied / ITEMS_PER_CALL));
        outcome
    }

    fn unit(
        &mut self,
        body: &Body,
        f: &Value,
        count: usize,
        (x, y): (Option<&Value>, &Value),
    ) -> Option<(Rc<Unit>, Gathered)> {
        let typed = &body.typed;
        let suits = |this: &Self, unit: &Rc<Unit>| {
            let fits = unit.numerics == this.cx.numerics && unit.admits(x, y);
            Some((unit.clone(), fits.then(|| unit.outer.gather(&this.names, f))??))
        };
        if self.sampling || self.tracer.is_some() {
            return None;
        }
        if let found @ Some(_) = typed.units.borrow().iter().rev().find_map(|unit| suits(self, unit)) {
            return found;
        }
        typed.misses.set(typed.misses.get().saturating_add(count));
        if typed.misses.get() < HOT_LOOP * typed.compiles.get().saturating_sub(FREE_COMPILES) {
            return None;
        }
        if typed.calls.is_new.get() && count < HOT && typed.misses.get() < PATIENCE && self.may_be_covered(body) {
            return None;
        }
        let (units, lessons) = (typed.units.borrow().clone(), typed.lessons.borrow().clone());
        let unit = Rc::new(Unit::compile(self, f, x, y, &units, lessons)?);
        typed.compiles.update(|count| count + 1);
        typed.misses.set(0);
        self.typed.latest = Rc::downgrade(&unit);
        let mut units = typed.units.borrow_mut();
        units.retain(|it| !it.outer.is_dead());
        if units.len() == MAX_UNITS {
            units.remove(0);
        }
        units.push(unit.clone());
        suits(self, &unit)
    }

    /// Whether a dfn is part of the latest unit, or of one that its caller is now made ready for.
    fn may_be_covered(&self, body: &Body) -> bool {
        let has_body =
            |unit: Rc<Unit>| unit.program.is_some() && unit.texts.iter().any(|it| Arc::ptr_eq(it, &body.dfn));
        let is_warm = |it: &&Typed| it.calls.is_new.get() && it.calls.wait.get() <= HOT - WARM && it.misses.get() == 0;
        let caller = self.names.body().map(|it| &it.typed).filter(is_warm);
        self.typed.latest.upgrade().is_some_and(has_body) || caller.inspect(|it| it.calls.wait.set(0)).is_some()
    }
}

/// The dfn that keeps the code for a function.
#[inline]
fn first_dfn(f: &Value) -> Option<&Body> {
    fn inside(form: &Form) -> Option<&Body> {
        form.parts().into_iter().filter(|part| part.nesting() < 4).find_map(first_dfn)
    }
    match form(f)? {
        Form::Dfn(closure) => Some(&closure.body),
        Form::Primitive(_) => None,
        other => inside(other),
    }
}

/// The items of an array, or of the arrays in a short vector.
fn items_near_top(value: &Value) -> usize {
    if value.size() > shape::MAX_LIST { value.size() } else { value.items().map(|item| item.size()).sum() }
}

impl Typed {
    pub fn new(route: Route) -> Self {
        let pace = |wait| {
            let wait = match route {
                Route::Auto => wait,
                Route::Always => 0,
                Route::Never => usize::MAX,
            };
            Pace { wait: Cell::new(wait), penalty: Cell::new(0), is_new: Cell::new(route == Route::Auto) }
        };
        let (units, lessons, compiles, misses) = Default::default();
        Self { units, lessons, compiles, misses, calls: pace(HOT), loops: pace(HOT_LOOP) }
    }
}

impl Pace {
    /// Whether to try compiled code for some calls. If not, they count towards the wait.
    #[inline]
    fn is_due(&self, count: usize) -> bool {
        let (wait, count) = (self.wait.get(), count.min(MAX_PENALTY));
        let is_due = wait < count || (count >= HOT && self.is_new.get());
        self.wait.set(if is_due { 0 } else { wait - count });
        is_due
    }

    /// Leaves the dfn to the interpreter for a while, beyond some calls that it is about to make.
    fn rest(&self, calls: usize) {
        self.penalty.set((2 * self.penalty.get() + calls.clamp(1, MAX_PENALTY)).min(MAX_PENALTY));
        self.wait.set(self.penalty.get());
    }
}

impl State {
    /// Keeps one verdict for each dfn.
    fn record(&mut self, verdicts: &[Verdict]) {
        let Some(log) = &mut self.verdicts else { return };
        for verdict in verdicts {
            match log.iter_mut().find(|it| it.source == verdict.source) {
                Some(known) if known.is_compiled == verdict.is_compiled => {
                    known.reason = known.reason.take().or_else(|| verdict.reason.clone());
                }
                Some(known) if verdict.is_compiled => *known = verdict.clone(),
                Some(_) => {}
                None => log.push(verdict.clone()),
            }
        }
    }
}

impl fmt::Debug for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} compiled", self.units.borrow().len())
    }
}
