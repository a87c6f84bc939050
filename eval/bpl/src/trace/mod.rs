//! Tracing: the ordinary evaluator, with a record of each call.
//!
//! While a tracer is present, `apply` and `run_steps` come here, and nothing is fused or compiled. This module follows
//! calls, and [`statement`] follows the steps between them. Both work out [`origins`] from values that have been
//! computed already, so tracing can't change a result.

mod describe;
mod origins;
mod statement;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use burin_array::Value;
use burin_eval_core::trace::{Kind, Recorder, Step, Trace};
use burin_eval_core::{Error, Result, Source};
use burin_glyphs::bpl::Operator;
use burin_primitives::fuse::Route;
use rustc_hash::FxHashMap;

use self::origins::{Arguments, Flow};
use crate::dfn::is_dfn;
use crate::function::{Form, as_primitive, form, is_callable};
use crate::operators::Fold;
use crate::{Interpreter, Returned};

/// The most items in an argument for which an operator shows the calls that its kernel would skip.
const MAX_SPELLED_OUT: usize = 32;

pub type Shared = Rc<RefCell<Tracer>>;

pub struct Tracer {
    recorder: Recorder,
    /// The route that the session goes back to, and so that new dfns are made for.
    route: Route,
    /// Where each function was written, by its address. A function knows nothing of its source, so trains need this.
    mentions: FxHashMap<*const Form, Mention>,
    /// The latest function from each place, which keeps its address from being used again.
    mentioned: FxHashMap<(*const Source, Range<usize>), Value>,
    /// Where the call that is about to be made is written.
    next: Option<Mention>,
    /// The running calls that aren't left out, outermost first.
    calls: Vec<Running>,
    /// The origins of the result of the last call to end.
    returned: Flow,
    /// How many calls have been left out, which leaves the origins of those around them unknown.
    missed: u64,
    in_statement: bool,
}

/// A function as some code writes it.
#[derive(Clone)]
struct Mention {
    source: Arc<Source>,
    range: Range<usize>,
    /// With its arguments, if it is being called.
    extent: Range<usize>,
    /// Whether the text is a train, and not a name for one.
    is_train: bool,
}

#[derive(Default)]
struct Running {
    mention: Option<Mention>,
    /// Whether it is an operator's call, which may call its operand any number of times.
    repeats: bool,
    /// The origins of the result of each call that it has made or, in a dfn, of its latest statement.
    parts: Vec<Flow>,
    /// In a dfn, the origins of what each name holds.
    names: FxHashMap<String, Flow>,
}

impl Interpreter {
    /// Does some work, and records its steps.
    pub(crate) fn traced<T>(&mut self, recorder: Recorder, work: impl FnOnce(&mut Self) -> T) -> (Trace, T) {
        let route = std::mem::replace(&mut self.fuser.route, Route::Never);
        let (mentions, mentioned, next, calls, returned) = Default::default();
        let tracer =
            Tracer { recorder, route, mentions, mentioned, next, calls, returned, missed: 0, in_statement: false };
        self.tracer = Some(Rc::new(RefCell::new(tracer)));
        let result = work(self);
        self.fuser.route = route;
        let tracer = self.tracer.take().and_then(Rc::into_inner);
        (tracer.map(|it| it.into_inner().recorder.finish()).unwrap_or_default(), result)
    }

    /// Does work that is the interpreter's own, and no part of the program.
    pub(crate) fn untraced<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer.take();
        let result = work(self);
        self.tracer = tracer;
        result
    }

    /// The route for code that may outlast a trace.
    pub(crate) fn lasting_route(&self) -> Route {
        self.tracer.as_ref().map_or(self.fuser.route, |tracer| tracer.borrow().route)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn apply_traced(&mut self, tracer: Shared, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        let Some(entered) = tracer.borrow_mut().enter_call(self, f, x.as_ref(), &y) else {
            let returned = self.dispatch(f, x, y);
            tracer.borrow_mut().recorder.leave(|_| {});
            return returned;
        };
        let is_small = x.iter().chain([&y]).all(|it| (1..=MAX_SPELLED_OUT).contains(&it.size()) && origins::fits(it));
        let returned = match disguised(f).filter(|_| is_small) {
            // Any error comes again from the real call.
            Some(slow) => {
                _ = self.dispatch(&slow, x.clone(), y.clone());
                self.untraced(|this| this.dispatch(f, x, y))
            }
            None => self.dispatch(f, x, y),
        };
        tracer.borrow_mut().leave_call(self, f, *entered, &returned);
        returned
    }
}

/// What is kept from the start of a call until its end.
struct Entered {
    has_step: bool,
    arguments: Option<Arguments>,
    missed: u64,
}

impl Tracer {
    /// None if the call is left out. This and [`Self::leave_call`] are apart so that deep recursion uses little stack.
    #[inline(never)]
    fn enter_call(
        &mut self,
        interpreter: &Interpreter,
        f: &Value,
        x: Option<&Value>,
        y: &Value,
    ) -> Option<Box<Entered>> {
        let (direct, outer) = (self.next.take(), self.calls.last());
        let is_repeat = direct.is_none() && outer.is_some_and(|it| it.repeats);
        let own = direct.or_else(|| self.mentions.get(&std::ptr::from_ref(form(f)?)).cloned());
        let mention = own.clone().or_else(|| outer?.mention.clone());
        let is_in_place = own.as_ref().is_none_or(|it| it.is_train);
        // These only pass their arguments on, so the calls that they make say all that there is to say.
        let has_step = self.recorder.is_muted()
            || match form(f) {
                Some(Form::Fork(_) | Form::Dyadic(Operator::Jot, ..)) => is_repeat || !is_in_place,
                Some(Form::BoundLeft { .. }) => !is_in_place,
                Some(Form::Ruled { inverse, derivative, .. }) => inverse.is_some() || derivative.is_some(),
                other => other.is_some() || is_callable(f),
            };
        let is_kept = !has_step
            || self.recorder.enter(is_repeat, |sources| {
                let code = own.map_or_else(|| describe::line(interpreter, f), |it| it.text().into());
                let place = mention.as_ref().map(|it| sources.place(&it.source, it.range.clone(), it.extent.clone()));
                let inputs = describe::arguments(interpreter, x, y);
                Step { place, inputs, ..Step::new(Kind::Call, code, describe::name(f, x.is_some())) }
            });
        if !is_kept {
            self.missed += 1;
            self.returned.clear();
            return None;
        }
        let arguments = Arguments::of(x, y);
        let repeats = if has_step { !matches!(form(f), Some(Form::Fork(_))) } else { is_repeat };
        let names = arguments.as_ref().filter(|_| is_dfn(f)).map(Arguments::named).unwrap_or_default();
        self.calls.push(Running { mention, repeats, parts: Vec::new(), names });
        Some(Box::new(Entered { has_step, arguments, missed: self.missed }))
    }

    #[inline(never)]
    fn leave_call(&mut self, interpreter: &Interpreter, f: &Value, entered: Entered, returned: &Result<Returned>) {
        let parts = self.calls.pop().filter(|_| entered.missed == self.missed).map(|it| it.parts);
        let outcome = returned.as_ref().map(|it| it.value.as_ref());
        self.returned = match (&entered.arguments, outcome) {
            (Some(arguments), Ok(Some(result))) => arguments.call(&interpreter.cx, f, parts.as_deref(), result),
            _ => Flow::new(),
        };
        if entered.has_step {
            self.leave_step(interpreter, outcome);
        }
        if let Some(outer) = self.calls.last_mut().filter(|it| it.parts.len() <= origins::MAX_PARTS) {
            outer.parts.push(self.returned.clone());
        }
    }

    /// Ends a call's step, whose origins are in `returned`.
    fn leave_step(&mut self, interpreter: &Interpreter, outcome: Result<Option<&Value>, &Error>) {
        self.recorder.leave(|step| {
            step.error = outcome.err().map(Error::to_string);
            step.outputs.extend(outcome.ok().flatten().map(|value| describe::value(interpreter, "", value)));
            step.origins = self.returned.clone();
        });
    }

    fn mention(&mut self, f: &Value, mention: Mention) {
        let address = |f: &Value| form(f).map(std::ptr::from_ref);
        let Some(new) = address(f) else { return };
        let old = self.mentioned.insert((Arc::as_ptr(&mention.source), mention.range.clone()), f.clone());
        if let Some(old) = old.as_ref().and_then(address) {
            self.mentions.remove(&old);
        }
        self.mentions.insert(new, mention);
    }
}

impl Mention {
    fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }
}

/// An operator gives a primitive operand to a kernel, which makes no calls. This is the same function with an operand
/// that no kernel recognises. It has no effects, so it can be run too, to show the calls that a kernel stands for.
fn disguised(f: &Value) -> Option<Value> {
    let hide = |operand: &Value| {
        let function = match as_primitive(operand) {
            Some(primitive) => primitive.record().effects.is_empty().then(|| operand.clone())?,
            None => disguised(operand).map(|_| operand.clone())?,
        };
        Form::Ruled { function, inverse: None, derivative: None }.build().ok()
    };
    let is_array = |operand: &Value| !is_callable(operand);
    let slow = match form(f)? {
        Form::Monadic(operator, operand)
            if Fold::of(*operator).is_some() || matches!(operator, Operator::Diaeresis | Operator::CircleTimes) =>
        {
            Form::Monadic(*operator, hide(operand)?)
        }
        Form::Dyadic(Operator::Dot, left, right) => Form::Dyadic(Operator::Dot, hide(left)?, hide(right)?),
        Form::Dyadic(Operator::JotDiaeresis, operand, ranks) if is_array(ranks) => {
            Form::Dyadic(Operator::JotDiaeresis, hide(operand)?, ranks.clone())
        }
        Form::Dyadic(Operator::QuadColon, operand, axes) if is_array(axes) => {
            Form::Dyadic(Operator::QuadColon, disguised(operand)?, axes.clone())
        }
        _ => return None,
    };
    slow.build().ok()
}
