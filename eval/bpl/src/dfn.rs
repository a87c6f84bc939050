//! Calling dfns: bodies, predicates, error guards and tail calls.

use std::rc::Rc;
use std::sync::Arc;

use burin_analysis_bpl::hir::{self, DfnKind, Expression};
use burin_analysis_bpl::step::Category;
use burin_array::{Array, Value};
use burin_eval_core::{Error, ErrorKind, Result, bail, error};
use burin_primitives::fuse::Route;

use crate::function::{Form, category, form, youngest};
use crate::inline::Attempts;
use crate::liveness::{ALWAYS, last_lines};
use crate::names::{Names, Parent, Place, Symbol};
use crate::plan::{Cache, Code, Statement};
use crate::steps::{Outcome, Use};
use crate::system::host::error_kind;
use crate::typed::Typed;
use crate::{Interpreter, Returned};

/// A dfn, with the frame that it was written in.
#[derive(Debug)]
pub struct Closure {
    pub body: Rc<Body>,
    pub parent: Parent,
}

/// What all the calls of one dfn share.
#[derive(Debug)]
pub struct Body {
    pub dfn: Arc<hir::Dfn>,
    pub code: Rc<Code>,
    /// The name of each slot, in order.
    pub symbols: Vec<Symbol>,
    /// For each slot, the last line that mentions it.
    last_lines: Vec<usize>,
    /// The plans of each line. A guard has two.
    caches: Vec<[Cache; 2]>,
    pub typed: Typed,
    pub attempts: Attempts,
}

/// A call that is about to be made.
pub struct Call {
    pub f: Value,
    pub x: Option<Value>,
    pub y: Value,
    pub may_be_shy: bool,
}

struct Guard<'a> {
    /// `None` stands for every error.
    kinds: Option<Vec<ErrorKind>>,
    handler: Option<&'a Expression>,
    cache: &'a Cache,
}

/// Whether a call of this function starts by making a frame.
pub fn is_dfn(f: &Value) -> bool {
    match form(f) {
        Some(Form::Dfn(closure)) => closure.body.dfn.kind == DfnKind::Function,
        other => matches!(other, Some(Form::Derived { .. })),
    }
}

impl Interpreter {
    pub(crate) fn call_dfn(&mut self, call: Call) -> Result<Returned> {
        let entry = self.names.depth();
        let returned = self.call_in_place(call, entry);
        self.names.truncate(entry);
        if let Ok(Returned {
            value: Some(value @ (Value::Function(_) | Value::Array(_) | Value::Tracked(_))), ..
        }) = &returned
        {
            check_result(value, entry)?;
        }
        returned
    }

    /// Makes a call, then each tail call that it leads to, keeping only the frames that the next one refers to.
    #[inline]
    fn call_in_place(&mut self, mut call: Call, entry: usize) -> Result<Returned> {
        loop {
            let may_be_shy = call.may_be_shy;
            if let Some(lazy) = self.inline_call(&call.f, call.x.as_ref(), &call.y)? {
                drop(call);
                return Ok(self.compute(lazy)?.into());
            }
            if let Some(returned) = self.call_compiled(&mut call)? {
                return Ok(Returned { shy: returned.shy && may_be_shy, ..returned });
            }
            let body = self.enter(call)?;
            match self.run_body(&body)? {
                Outcome::Done(returned) => return Ok(Returned { shy: returned.shy && may_be_shy, ..returned }),
                Outcome::TailCall(next) => call = Call { may_be_shy: may_be_shy && next.may_be_shy, ..next },
            }
            let needed = call.x.iter().chain([&call.f, &call.y]).map(youngest).max().unwrap_or(0);
            self.names.truncate(entry.max(needed + 1));
            self.cx.interrupt.check()?;
        }
    }

    #[inline]
    pub(crate) fn enter(&mut self, Call { f, x, y, .. }: Call) -> Result<Rc<Body>> {
        let own = Some(f.clone());
        match form(&f) {
            Some(Form::Dfn(closure)) => {
                self.names.enter_call(closure, [x, Some(y), own])?;
                Ok(closure.body.clone())
            }
            Some(Form::Derived { operator, left, right }) if let Some(Form::Dfn(closure)) = form(operator) => {
                let arguments = [x, Some(y), own, Some(left.clone()), right.clone(), Some(operator.clone())];
                self.names.enter_call(closure, arguments)?;
                Ok(closure.body.clone())
            }
            _ => unreachable!("only dfns are entered"),
        }
    }

    #[inline]
    fn run_body(&mut self, body: &Body) -> Result<Outcome> {
        let mut guards = Vec::new();
        match self.run_lines(body, &mut guards) {
            Err(error) if !guards.is_empty() => self.handle(error, body, guards),
            outcome => outcome,
        }
    }

    #[inline]
    fn run_lines<'a>(&mut self, body: &'a Body, guards: &mut Vec<Guard<'a>>) -> Result<Outcome> {
        let mut end = 0;
        'bodies: for statements in &body.dfn.bodies {
            let start = end;
            end += statements.len();
            for (line, statement) in (start..end).zip(statements) {
                let (code, is_last) = (&body.code, line + 1 == end);
                let of = |expression| body.statement(line, expression, false);
                match statement {
                    hir::Statement::Plain(last) if is_last => {
                        return self.run_steps(body.statement(line, last, true), final_use(guards));
                    }
                    hir::Statement::Plain(other) => drop(self.run_steps(of(other), Use::Ignored)?),
                    hir::Statement::Predicate(condition) => {
                        let holds =
                            self.evaluate(of(condition))?.required().and_then(|it| it.plain().flag("a predicate"));
                        if !holds.map_err(|error| code.locate(error, condition.range))? {
                            continue 'bodies;
                        }
                    }
                    hir::Statement::Guard { kinds, handler } => {
                        let named = self.evaluate(of(kinds))?.required().and_then(|it| guarded_kinds(it.plain()));
                        let kinds = named.map_err(|error| code.locate(error, kinds.range))?;
                        guards.push(Guard { kinds, handler: handler.as_ref(), cache: &body.caches[line][1] });
                    }
                    hir::Statement::DefaultAlpha(default) => {
                        if self.names.get(Place::ALPHA).is_none() {
                            let value = self.evaluate(of(default))?.required();
                            self.names.set(Place::ALPHA, value.map_err(|error| code.locate(error, default.range))?);
                        }
                    }
                }
            }
            return Ok(Outcome::Done(Returned::NOTHING));
        }
        Err(body.code.locate(error!(Domain, "no body of this dfn has predicates that all hold"), body.dfn.range))
    }

    /// Runs the handler of the latest guard that matches, with the earlier guards still on.
    #[cold]
    fn handle(&mut self, mut error: Error, body: &Body, mut guards: Vec<Guard>) -> Result<Outcome> {
        let code = Rc::new(Code { in_handler: true, ..Code::clone(&body.code) });
        while let Some(Guard { kinds, handler, cache }) = guards.pop() {
            if !kinds.map_or(error.kind.is_catchable(), |kinds| kinds.contains(&error.kind)) {
                continue;
            }
            // A guard answers whatever raised the flag, or its handler would be stopped too.
            if self.cx.interrupt.check().is_err_and(|pending| pending.kind == error.kind) {
                self.cx.interrupt.clear();
                burin_array::reserve::replenish(&self.cx.interrupt);
            }
            let Some(expression) = handler else { return Ok(Outcome::Done(Returned::NOTHING)) };
            self.names.set(Symbol::CAUGHT_ERROR.into(), caught(&error)?);
            match self.run_steps(Statement { expression, code: &code, cache, line: None }, final_use(&guards)) {
                Err(next) => error = next,
                outcome => return outcome,
            }
        }
        Err(error)
    }
}

/// While a guard is on, the frame must stay for its handler.
fn final_use(guards: &[Guard]) -> Use {
    if guards.is_empty() { Use::Tail } else { Use::Value }
}

fn check_result(value: &Value, entry: usize) -> Result<()> {
    if matches!(category(value), Category::MonadicOperator | Category::DyadicOperator) {
        bail!(Syntax, "an operator can't be a result");
    }
    check_escape(value, entry)
}

/// Refuses a value that can't outlive the frames from `entry` on.
pub fn check_escape(value: &Value, entry: usize) -> Result<()> {
    if youngest(value) >= entry {
        bail!(Domain, "a dfn can't leave the call that it was written in");
    }
    Ok(())
}

pub fn guarded_kinds(kinds: &Value) -> Result<Option<Vec<ErrorKind>>> {
    if kinds.rank() == 0 && kinds.item(0).as_real() == Some(f64::INFINITY) {
        return Ok(None);
    }
    let names = if kinds.is_text() { vec![kinds.clone()] } else { kinds.items().collect() };
    names.iter().map(error_kind).collect::<Result<_>>().map(Some)
}

/// The value of `$e`.
fn caught(error: &Error) -> Result<Value> {
    let site = error.sites.first();
    let (line, column) = site.map_or((0, 0), |site| site.line_and_column());
    let fields = [
        ("kind", error.kind.name().into()),
        ("message", error.message.as_str().into()),
        ("source", site.map_or("", |site| &site.source.name).into()),
        ("line", Value::count(line)),
        ("column", Value::count(column)),
    ];
    Ok(Array::record(fields)?.into())
}

impl Body {
    pub fn new(dfn: Arc<hir::Dfn>, code: Rc<Code>, names: &mut Names, route: Route) -> Self {
        let mut symbols: Vec<_> = Symbol::arguments(dfn.kind != DfnKind::Function).collect();
        symbols.extend(dfn.scope.assigned.iter().map(|name| names.intern(name)));
        symbols.sort();
        let last = last_lines(&dfn);
        let last_lines = symbols.iter().map(|&it| last.get(&**names.spelling(it)).copied().unwrap_or(0)).collect();
        let caches = dfn.bodies.iter().flatten().map(|_| Default::default()).collect();
        Self { dfn, code, symbols, last_lines, caches, typed: Typed::new(route), attempts: Attempts::default() }
    }

    /// One of its lines. No line follows the one that gives the result.
    #[inline]
    pub fn statement<'a>(&'a self, line: usize, expression: &'a Expression, gives_result: bool) -> Statement<'a> {
        let cache = &self.caches[line][0];
        Statement { expression, code: &self.code, cache, line: Some(if gives_result { ALWAYS } else { line }) }
    }

    pub fn has_run(&self, line: usize) -> bool {
        self.caches[line][0].get().is_some()
    }

    /// Whether code other than the dfn's own lines may read a slot.
    pub fn is_shared(&self, slot: u32) -> bool {
        self.last_lines[slot as usize] == ALWAYS
    }

    pub fn is_mentioned_after(&self, slot: u32, line: usize) -> bool {
        self.last_lines[slot as usize] > line
    }
}
