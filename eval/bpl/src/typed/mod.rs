//! Typed dfns: a hot dfn is compiled for the kinds that it is called with.
//!
//! Compiled code computes on atoms and short vectors, and indexes other arrays. Wherever it meets anything else, such
//! as an error, a complex result or a statement that it has no code for, it *fails*: its writes are undone, and the
//! interpreter makes the call instead. A dfn that loops by tail calls gives up only its last pass. Compiled code has
//! no other effects, so none is ever repeated, and every error comes from the interpreter.

mod calls;
mod items;
mod outer;
mod shape;
mod statements;
#[cfg(test)]
mod tests;
mod unit;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use burin_array::Value;
use burin_eval_core::Result;
use burin_jit::tree::{MAX_WORDS, Machine};
use burin_primitives::fuse::Route;

use self::outer::Gathered;
use self::unit::Unit;
use crate::dfn::Closure;
use crate::function::{Form, form};
use crate::{Interpreter, Returned};

/// The calls that a dfn is interpreted for. Compiling takes as long as a few thousand, but most that get here go on.
const HOT: usize = 200;

/// A dfn is compiled for at most this many combinations of kinds.
const MAX_UNITS: usize = 8;

/// After each failure in a row a dfn is interpreted for twice as many calls, up to this many.
const MAX_PENALTY: usize = 1 << 24;

/// What has been compiled for one dfn. It is freed with the dfn.
pub struct Typed {
    units: RefCell<Vec<Rc<Unit>>>,
    /// The calls to interpret before compiled code is tried.
    wait: Cell<usize>,
    penalty: Cell<usize>,
}

/// The arguments of one call.
pub type Arguments = (Option<Value>, Value);

/// What became of a hot dfn, for `•explain`.
#[derive(PartialEq)]
pub struct Verdict {
    pub source: String,
    pub is_compiled: bool,
    /// Why all or part of it is left to the interpreter.
    pub reason: Option<String>,
}

/// A compiled dfn, with the outer names that it uses.
struct Runner<'a> {
    unit: &'a Unit,
    machine: Machine<'a>,
    arrays: &'a [Option<Value>],
    /// Whether the last call failed without getting anywhere.
    has_failed: bool,
}

impl Interpreter {
    /// Makes a call in compiled code if it can. Otherwise it leaves the arguments that the interpreter must go on from.
    #[inline]
    pub(crate) fn call_compiled(
        &mut self,
        closure: &Closure,
        x: &mut Option<Value>,
        y: &mut Value,
    ) -> Option<Returned> {
        let wait = &closure.body.typed.wait;
        if wait.get() > 0 {
            wait.set(wait.get() - 1);
            return None;
        }
        let mut arguments = (x.take(), std::mem::replace(y, Value::Bool(false)));
        let returned = self.with_runner(closure, &mut arguments, |runner, arguments| runner.call(arguments));
        (*x, *y) = arguments;
        returned.flatten()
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
        let closure = if let Some(Form::Dfn(closure)) = form(f) { Some(closure) } else { None };
        if let Some(Typed { wait, .. }) = closure
            .map(|it| &it.body.typed)
            .filter(|it| it.wait.get() <= count.min(MAX_PENALTY) && it.penalty.get() == 0)
        {
            wait.set(0);
        }
        let mut pending = Some(first);
        while let Some(mut arguments) = pending {
            if let Some(closure) = closure.filter(|it| it.body.typed.wait.get() == 0) {
                let run = |runner: &mut Runner, arguments: &mut Arguments| {
                    while let Some(returned) = runner.call(arguments) {
                        let Some(more) = next(returned.required()?)? else { return Ok(true) };
                        *arguments = more;
                    }
                    Result::Ok(false)
                };
                if self.with_runner(closure, &mut arguments, run).transpose()? == Some(true) {
                    return Ok(());
                }
            }
            let returned = self.apply(f, arguments.0, arguments.1)?;
            pending = next(if or_empty { returned.or_empty(self) } else { returned.required() }?)?;
        }
        Ok(())
    }

    /// Finds or makes the code for these arguments and for what the outer names hold now, and does some work with it.
    #[inline(never)]
    fn with_runner<R>(
        &mut self,
        closure: &Closure,
        arguments: &mut Arguments,
        work: impl FnOnce(&mut Runner, &mut Arguments) -> R,
    ) -> Option<R> {
        if self.tracer.is_some() {
            return None;
        }
        let typed = &closure.body.typed;
        let Some((unit, mut gathered)) = self.unit(closure, arguments) else { return typed.rest(None) };
        if let Some(log) = &mut self.verdicts {
            let source = closure.body.dfn.source.to_string();
            let verdict = Verdict { source, is_compiled: unit.program.is_some(), reason: unit.reason.clone() };
            log.extend((!log.contains(&verdict)).then_some(verdict));
        }
        let Some(program) = &unit.program else { return typed.rest(None) };
        gathered.borrow(&unit.outer, &mut self.names);
        let (cx, depth) = (&self.cx, self.names.calls_left());
        let runtime = |site: usize, x, y| unit.sites[site].run(cx, x, y);
        let outcome = gathered.tables(&unit.outer).and_then(|(tables, arrays)| {
            let machine = program.start(tables, &runtime, cx.interrupt.flag(), depth)?;
            let mut runner = Runner { unit: &unit, machine, arrays, has_failed: false };
            Some((work(&mut runner, arguments), runner.has_failed))
        });
        gathered.restore(&unit.outer, &mut self.names);
        match outcome {
            Some((result, false)) => Some(result).inspect(|_| typed.penalty.set(0)),
            failed => typed.rest(failed.map(|(result, _)| result)),
        }
    }

    fn unit(&mut self, closure: &Closure, arguments: &Arguments) -> Option<(Rc<Unit>, Gathered)> {
        let units = &closure.body.typed.units;
        let suits = |this: &Self, unit: &Rc<Unit>| {
            let fits = unit.numerics == this.cx.numerics && unit.admits(arguments);
            Some((unit.clone(), fits.then(|| unit.outer.gather(&this.names, closure, arguments))??))
        };
        if let found @ Some(_) = units.borrow().iter().find_map(|unit| suits(self, unit)) {
            return found;
        }
        if units.borrow().len() >= MAX_UNITS {
            return None;
        }
        let unit = Rc::new(Unit::compile(&mut self.names, &self.cx, closure, arguments));
        units.borrow_mut().push(unit.clone());
        suits(self, &unit)
    }
}

impl Runner<'_> {
    /// None if these arguments have other kinds, or if the call fails.
    #[inline(always)]
    fn call(&mut self, arguments: &mut Arguments) -> Option<Returned> {
        let (unit, words) = (self.unit, self.machine.arguments());
        let rest = unit.x.encode(arguments.0.as_ref(), self.arrays, words)?;
        unit.y.encode(Some(&arguments.1), self.arrays, rest)?;
        if let (Some(results), Some(returns)) = (self.machine.run(), &unit.returns) {
            return Some(Returned { value: returns.shape.decode(results, self.arrays), shy: returns.shy });
        }
        self.hand_back(arguments);
        None
    }

    /// Leaves the arguments that a failed call had reached.
    #[cold]
    fn hand_back(&mut self, arguments: &mut Arguments) {
        let (unit, reached, mut given) = (self.unit, *self.machine.arguments(), [0; MAX_WORDS]);
        let rest = unit.x.encode(arguments.0.as_ref(), self.arrays, &mut given);
        rest.and_then(|rest| unit.y.encode(Some(&arguments.1), self.arrays, rest));
        let count = unit.x.words() + unit.y.words();
        self.has_failed = given[..count] == reached[..count];
        if let Some(y) = unit.y.decode(&reached[unit.x.words()..], self.arrays) {
            *arguments = (unit.x.decode(&reached, self.arrays), y);
        }
    }
}

impl Typed {
    pub fn new(route: Route) -> Self {
        let wait = match route {
            Route::Auto => HOT,
            Route::Always => 0,
            Route::Never => usize::MAX,
        };
        Self { units: RefCell::default(), wait: Cell::new(wait), penalty: Cell::new(0) }
    }

    /// Leaves the dfn to the interpreter for a while.
    fn rest<R>(&self, result: Option<R>) -> Option<R> {
        self.penalty.set((2 * self.penalty.get() + 1).min(MAX_PENALTY));
        self.wait.set(self.penalty.get());
        result
    }
}

impl fmt::Debug for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} compiled", self.units.borrow().len())
    }
}
