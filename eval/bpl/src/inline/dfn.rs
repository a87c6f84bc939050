//! Following the statements of a dfn, by the plans that the interpreter would run.

use std::cell::Cell;

use burin_analysis_bpl::hir::{self, Expression, Variable};
use burin_analysis_bpl::step::{Category, Op, Pattern, Selector, Shyness, Target};
use burin_array::{Layout, Value};
use burin_primitives::fuse::Stop;
use rustc_hash::FxHashMap;

use super::cells::NOT_SIMPLE;
use super::{Attempt, Inliner, Item, NO_LOOP, declining};
use crate::dfn::{Body, Call, Closure, is_dfn};
use crate::function::{Form, category, is_callable};
use crate::names::{Place, Symbol};
use crate::operators;
use crate::path::Level;
use crate::plan::{Plan, Prepared};
use crate::track::is_tracked;

/// What a slot holds while its value is lazy.
const PLACEHOLDER: Value = Value::Bool(false);

/// Deeper calls are likely to be recursion, which the interpreter can do in constant space.
const MOST_FRAMES: usize = 16;

const NO_RESULT: Stop = Stop::Declined("a result that is shy or missing");

/// How following a dfn has gone, outside a frame and inside one. After each failure in a row, twice as many calls are
/// left to the interpreter.
#[derive(Debug, Default)]
pub struct Attempts {
    waits: [Cell<usize>; 2],
    penalties: [Cell<usize>; 2],
}

impl Attempts {
    fn is_due(&self, is_mapped: bool) -> bool {
        let wait = &self.waits[usize::from(is_mapped)];
        wait.replace(wait.get().saturating_sub(1)) == 0
    }

    pub(super) fn record(&self, is_mapped: bool, has_gained: bool) {
        let penalty = &self.penalties[usize::from(is_mapped)];
        penalty.set(if has_gained { 0 } else { penalty.get().saturating_mul(2) | 1 });
        self.waits[usize::from(is_mapped)].set(penalty.get());
    }
}

impl Inliner<'_> {
    pub(super) fn call_dfn(&mut self, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        let (depth, locals) = (self.interpreter.names.depth(), self.locals.len());
        if !is_dfn(f) || self.depth >= MOST_FRAMES {
            return Err(Stop::Declined("calls that nest too deeply"));
        }
        let call = Call { f: f.clone(), x: x.as_ref().map(|_| PLACEHOLDER), y: PLACEHOLDER, may_be_shy: false };
        let body = self.interpreter.enter(call).map_err(declining)?;
        if self.first.is_none() {
            if !body.attempts.is_due(self.frame > 0) && self.interpreter.fuser.log.is_none() {
                return Err(NO_LOOP);
            }
            self.first = Some((body.clone(), self.frame > 0));
        }
        x.into_iter().for_each(|x| self.assign(Place::ALPHA, x));
        self.assign(Place::OMEGA, y);
        self.depth += 1;
        let result = self.lines(&body)?;
        self.depth -= 1;
        self.interpreter.names.truncate(depth);
        self.locals.truncate(locals);
        match result {
            Item::Known(value) if is_callable(&value) || value.nesting() > 1 => Err(NOT_SIMPLE),
            result => Ok(result),
        }
    }

    fn lines(&mut self, body: &Body) -> Attempt<Item> {
        let mut end = 0;
        'bodies: for statements in &body.dfn.bodies {
            let start = end;
            end += statements.len();
            for (line, statement) in (start..end).zip(statements) {
                match statement {
                    hir::Statement::Plain(last) if line + 1 == end => return self.evaluate(body, line, last, true),
                    hir::Statement::Plain(other) => {
                        let unused = self.evaluate(body, line, other, false)?;
                        self.doubt(&unused);
                    }
                    hir::Statement::Predicate(condition) => {
                        let Item::Known(holds) = self.evaluate(body, line, condition, false)? else {
                            return Err(Stop::Declined("a predicate on the items of an argument"));
                        };
                        if !holds.flag("a predicate").map_err(declining)? {
                            continue 'bodies;
                        }
                    }
                    hir::Statement::DefaultAlpha(default) if self.interpreter.names.get(Place::ALPHA).is_none() => {
                        let value = self.evaluate(body, line, default, false)?;
                        self.assign(Place::ALPHA, value);
                    }
                    hir::Statement::DefaultAlpha(_) => {}
                    hir::Statement::Guard { .. } => return Err(Stop::Declined("an error guard")),
                }
            }
            break;
        }
        Err(NO_RESULT)
    }

    fn evaluate(&mut self, body: &Body, line: usize, expression: &Expression, is_last: bool) -> Attempt<Item> {
        let statement = body.statement(line, expression, is_last);
        let (mut plan, mut items) = (self.interpreter.plan(statement), Vec::<Option<Item>>::new());
        while let Some(step) = plan.steps.get(items.len()) {
            self.count_step()?;
            let item = self.step(&plan, &mut items)?;
            let actual = match (&step.op, &item) {
                (_, Some(Item::Known(value))) => category(value),
                (Op::Peek { variable, fields }, _) => self.interpreter.peek(variable, fields),
                (Op::IsCallable(of), _) if matches!(&items[*of], Some(Item::Known(it)) if is_callable(it)) => {
                    Category::Function
                }
                (Op::Load(Variable::Alpha), None) => Category::Absent,
                _ => Category::Subject,
            };
            if step.expect.is_some_and(|expected| expected != actual) {
                plan = self.interpreter.replan(&plan, items.len(), actual, statement);
            }
            items.push(item);
        }
        let result = plan.result.filter(|_| !is_last || plan.shyness != Shyness::Shy);
        result.and_then(|at| items[at].take()).ok_or(NO_RESULT)
    }

    /// Follows the step after those that have items.
    fn step(&mut self, plan: &Plan, items: &mut [Option<Item>]) -> Attempt<Option<Item>> {
        let at = items.len();
        let mut take = |at: usize| items[at].take().ok_or(NO_RESULT);
        Ok(Some(match (&plan.steps[at].op, &plan.prepared[at]) {
            (_, Prepared::Constant(value)) => Item::Known(value.clone()),
            (_, &Prepared::Load { place, is_last_use }) => return self.load(place, is_last_use),
            (Op::Peek { .. } | Op::IsCallable(_), _) => return Ok(None),
            (_, Prepared::Dfn(body)) => {
                let closure = Closure { body: body.clone(), parent: self.interpreter.names.here() };
                Item::Known(Form::Dfn(closure).build().map_err(declining)?)
            }
            (&Op::Call { left, function, right }, _) => {
                let f = known(take(function)?)?;
                self.call(&f, left.map(&mut take).transpose()?, take(right)?)?
            }
            (&Op::Mark { subject, mark }, _) => self.mark(mark, take(subject)?)?,
            (Op::Assign { target: Target::Pattern(pattern), value }, prepared) => {
                let value = take(*value)?;
                for (&place, part) in prepared.places().iter().zip(self.destructure(pattern, &value)?).rev() {
                    self.assign(place, part);
                }
                value
            }
            (Op::Select { from, selector }, _) => {
                let level = match selector {
                    Selector::Field(name) => Level::Field(name.clone()),
                    Selector::Subscript(positions) => Level::At(positions[..].into()),
                    Selector::Items(positions) => {
                        let whole = |&at: &usize| known(take(at)?)?.as_whole().ok_or(NO_LOOP);
                        Level::At(positions.iter().map(whole).collect::<Attempt<_>>()?)
                    }
                    Selector::List(_) => return Err(NO_LOOP),
                };
                self.select(take(*from)?, &level)?
            }
            (Op::Strand(parts), _) => self.list(parts.iter().map(|&at| take(at)).collect::<Attempt<_>>()?)?,
            (Op::List(entries), _) if !entries.is_empty() && entries.iter().all(|it| it.key.is_none()) => {
                self.list(entries.iter().map(|it| take(it.value)).collect::<Attempt<_>>()?)?
            }
            (Op::Assign { .. } | Op::Modify { .. } | Op::Output(_) | Op::Input, _) => {
                return Err(Stop::Declined("a write or an effect"));
            }
            (op, _) => {
                let operands = op.operands().into_iter().map(|at| Ok((at, known(take(at)?)?)));
                let operands = operands.collect::<Attempt<FxHashMap<_, _>>>()?;
                let function = operators::form_function(op, &mut |at| Ok(operands[&at].clone()));
                Item::Known(function.map_err(declining)?.ok_or(NO_LOOP)?)
            }
        }))
    }

    fn load(&mut self, place: Place, is_last_use: bool) -> Attempt<Option<Item>> {
        let names = &self.interpreter.names;
        let Some((address, value)) = names.locate(names.here(), place.symbol) else {
            return if place.symbol == Symbol::ALPHA { Ok(None) } else { Err(Stop::Declined("an error")) };
        };
        // A local that hasn't been assigned yet reads an outer one.
        let is_own = address.frame + 1 == names.depth();
        match self.locals.iter_mut().rfind(|it| it.0 == address) {
            Some((_, item)) if is_last_use && is_own => Ok(item.take()),
            Some((_, item)) => Ok(item.clone()),
            None if is_tracked(&value) => Err(Stop::Declined("a tracked value")),
            None => Ok(Some(Item::Known(value))),
        }
    }

    fn assign(&mut self, place: Place, item: Item) {
        self.doubt(&item);
        let names = &mut self.interpreter.names;
        names.set(place, if let Item::Known(value) = &item { value.clone() } else { PLACEHOLDER });
        if let Some((address, _)) = names.locate(names.here(), place.symbol) {
            self.locals.retain(|it| it.0 != address);
            self.locals.extend((!matches!(item, Item::Known(_))).then_some((address, Some(item))));
        }
    }

    /// The value for each name of a pattern.
    fn destructure(&mut self, pattern: &Pattern, item: &Item) -> Attempt<Vec<Item>> {
        match (pattern, item) {
            (Pattern::Variable(..), _) => Ok(vec![item.clone()]),
            (_, Item::Known(value)) => {
                let values = self.interpreter.destructure(pattern, value.clone()).map_err(declining)?;
                Ok(values.into_iter().map(Item::Known).collect())
            }
            (Pattern::Positions(patterns), Item::Lazy(lazy, frame))
                if patterns.len() > 1 && item.cell().shape().first() == Some(&patterns.len()) =>
            {
                let mut parts = Vec::new();
                for (pattern, at) in patterns.iter().zip(0..) {
                    let part = Item::Lazy(lazy.clone().at(*frame, at).ok_or(NO_LOOP)?, *frame);
                    parts.extend(self.destructure(pattern, &part)?);
                }
                Ok(parts)
            }
            _ => Err(NO_LOOP),
        }
    }

    fn select(&mut self, from: Item, level: &Level) -> Attempt<Item> {
        match (level, from.cell(), from) {
            (_, _, Item::Known(value)) => level.read(&self.interpreter.cx, value).map(Item::Known).map_err(declining),
            (_, cell, Item::Lazy(lazy, frame)) => {
                let at = level.position(&cell).ok_or(NO_LOOP)?;
                let flat = lazy.layout().part(0..frame).then(&Layout::vector(cell.count()));
                Ok(Item::Lazy(lazy.with_layout(flat).at(frame, at as i64).ok_or(NO_LOOP)?, frame))
            }
            _ => Err(NO_LOOP),
        }
    }
}

pub fn known(item: Item) -> Attempt<Value> {
    if let Item::Known(value) = item { Ok(value) } else { Err(NO_LOOP) }
}
