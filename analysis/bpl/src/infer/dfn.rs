//! Calls of dfns, dfns read on their own, and `.(…)` scopes.

use std::sync::Arc;

use super::frame::{Frame, Variables, either};
use super::{Inference, Outcome, Place, fail};
use crate::code::Code;
use crate::fact::{Axis, Closure, Fact, Function, Home, Parent};
use crate::hir::{Dfn, DfnKind, Expression, Primary, Statement, Variable};
use crate::step::Category;
use crate::walk::{Part, walk};

/// How deeply calls of dfns and scopes are followed.
const MAX_DEPTH: usize = 8;

/// How a body of a called dfn ends.
enum Exit {
    Returns(Fact),
    /// A predicate is certainly false.
    Skips,
}

/// A call that is being followed.
#[derive(Default)]
struct Call {
    /// The variables on the paths that reach the next body.
    skipping: Option<Variables>,
    /// Whether a predicate has gone either way.
    has_forked: bool,
    is_guarded: bool,
}

impl Inference<'_> {
    /// `operands` are those of a dfn that is an operator, and `own` is the function being called.
    pub(super) fn call_dfn(
        &mut self,
        closure: &Closure,
        operands: &[Fact],
        own: &Fact,
        x: Option<&Fact>,
        y: &Fact,
    ) -> Outcome {
        if self.depth == MAX_DEPTH || self.fuel == 0 || self.calls.iter().any(|it| Arc::ptr_eq(&it.dfn, &closure.dfn)) {
            return Ok(Fact::UNKNOWN);
        }
        let arguments = [x.cloned().unwrap_or_else(Fact::absent), y.clone()];
        let frame = self.call_frame(closure, arguments, operands, own.clone());
        self.calls.push(closure.clone());
        self.depth += 1;
        let place = Place { frame, home: closure.home, dfn: Some(closure.dfn.range), is_certain: false };
        let result = self.bodies(&closure.dfn, place);
        self.depth -= 1;
        self.calls.pop();
        result.map(|fact| if fact.has_local_dfn() { Fact::UNKNOWN } else { fact })
    }

    fn call_frame(&mut self, closure: &Closure, arguments: [Fact; 2], operands: &[Fact], own: Fact) -> usize {
        let mut frame = Frame::new(closure.parent.clone(), closure.dfn.scope.updated_inside.clone());
        frame.is_call = true;
        let arguments = [Variable::Alpha, Variable::Omega].into_iter().zip(arguments);
        let operands = [Variable::LeftOperand, Variable::RightOperand].into_iter().zip(operands.iter().cloned());
        frame.variables.extend(arguments.chain(operands).chain([(Variable::OwnFunction, own)]));
        if closure.dfn.kind != DfnKind::Function {
            frame.variables.insert(Variable::OwnOperator, Function::Dfn(closure.clone()).into());
        }
        self.enter(frame)
    }

    fn bodies(&mut self, dfn: &Dfn, place: Place) -> Outcome {
        let mut call = Call::default();
        let mut result: Option<Fact> = None;
        for body in &dfn.bodies {
            let doubts = self.doubts.len();
            match self.body(body, place, &mut call) {
                Ok(Exit::Returns(fact)) => result = Some(result.map_or(fact.clone(), |other| other.or(&fact))),
                Ok(Exit::Skips) => {}
                Err(_) if call.has_forked => {}
                Err(failure) if call.is_guarded => self.doubts.push(failure),
                Err(failure) => return Err(failure),
            }
            // The predicate may be what rules this body out for these arguments.
            if call.has_forked {
                self.doubts.truncate(doubts);
            }
            match call.skipping.take() {
                Some(variables) => self.frames[place.frame].variables = variables,
                None => return Ok(result.filter(|_| !call.is_guarded).unwrap_or_default()),
            }
        }
        if call.has_forked || call.is_guarded {
            return Ok(result.filter(|_| !call.is_guarded).unwrap_or_default());
        }
        fail(Code::UnsuitableValue, "no body of this dfn accepts these arguments")
    }

    fn body(&mut self, body: &[Statement], place: Place, call: &mut Call) -> Outcome<Exit> {
        let mut last = Fact::UNKNOWN;
        for statement in body {
            last = match statement {
                Statement::Plain(expression) => self.follow(expression, place)?,
                Statement::DefaultAlpha(value) => {
                    if self.load(&Variable::Alpha, place.frame)?.category() == Some(Category::Absent) {
                        let value = self.follow(value, place)?;
                        self.frames[place.frame].set(&Variable::Alpha, value);
                    }
                    Fact::UNKNOWN
                }
                Statement::Guard { .. } => {
                    call.is_guarded = true;
                    Fact::UNKNOWN
                }
                Statement::Predicate(condition) => {
                    let truth = truth(&self.follow(condition, place)?)?;
                    if truth != Some(true) {
                        let now = &self.frames[place.frame].variables;
                        call.skipping = Some(call.skipping.as_ref().map_or(now.clone(), |other| either(other, now)));
                    }
                    call.has_forked |= truth.is_none();
                    if truth == Some(false) {
                        return Ok(Exit::Skips);
                    }
                    Fact::UNKNOWN
                }
            };
        }
        Ok(Exit::Returns(last))
    }

    pub(super) fn read_dfns_in(&mut self, expression: &Expression, frame: usize, home: Home) {
        walk(expression, &mut |part, in_scope| {
            if let Part::Term(term) = part
                && let Primary::Dfn(dfn) = &term.primary
            {
                let frame = if in_scope { self.open_frame(frame) } else { frame };
                self.read_dfn(&Closure { dfn: dfn.clone(), home, parent: Self::parent(frame) });
            }
        });
    }

    /// Reads a dfn on its own. Its arguments are taken to be data, which is nearly always so.
    fn read_dfn(&mut self, closure: &Closure) {
        let dfn = &closure.dfn;
        let operands = [Fact::UNKNOWN, Fact::UNKNOWN];
        let own = Function::Unknown(Category::Function).into();
        let frame = self.call_frame(closure, [Fact::data(), Fact::data()], &operands, own);
        let place = Place { frame, home: closure.home, dfn: Some(dfn.range), is_certain: false };
        self.fuel = super::FUEL;
        self.calls.push(closure.clone());
        let mut handlers = Vec::new();
        for body in &dfn.bodies {
            let mut skipping: Option<Variables> = None;
            for statement in body {
                let Some(first) = statement.expressions().next() else { continue };
                let fact = self.read(first, place);
                match statement {
                    Statement::Plain(_) => {}
                    Statement::DefaultAlpha(_) => self.frames[frame].set(&Variable::Alpha, fact.or(&Fact::data())),
                    Statement::Guard { handler, .. } => handlers.extend(handler),
                    Statement::Predicate(_) => {
                        let now = &self.frames[frame].variables;
                        skipping = Some(skipping.map_or(now.clone(), |other| either(&other, now)));
                    }
                }
            }
            if let Some(variables) = skipping {
                self.frames[frame].variables = variables;
            }
        }
        // Handlers and inner dfns can run at any point in the call.
        let own = &mut self.frames[frame];
        own.variables.extend(own.history.clone());
        for handler in handlers {
            self.read(handler, place);
        }
        self.calls.pop();
        for expression in dfn.bodies.iter().flatten().flat_map(Statement::expressions) {
            self.read_dfns_in(expression, frame, closure.home);
        }
    }

    fn open_frame(&mut self, parent: usize) -> usize {
        let mut frame = Frame::new(Parent::Frame(parent), Vec::new());
        frame.is_open = true;
        self.enter(frame)
    }

    /// `record.(body)`. If `is_lost`, it may really be an inner product.
    pub(super) fn scope(&mut self, record: &Fact, body: &Expression, place: Place, is_lost: bool) -> Outcome {
        let frame = self.open_frame(place.frame);
        let first = record.subject().and_then(|it| it.axes.as_ref()?.first());
        self.frames[frame].is_open = is_lost || first.and_then(Axis::keys).is_none();
        for key in record.keys() {
            self.frames[frame].set(&Variable::Name(key.clone()), record.field(&key).unwrap_or_default());
        }
        let place = Place { frame, ..place };
        // Only the statement's own text gets readings, and not the dfns that it calls.
        let is_own_text = self.depth == 0;
        let result = if is_own_text { self.read(body, place) } else { self.follow(body, place)? };
        Ok(if is_lost || result.has_local_dfn() { Fact::UNKNOWN } else { result })
    }
}

/// Which way a predicate goes, if that is known.
fn truth(condition: &Fact) -> Outcome<Option<bool>> {
    let Some(condition) = condition.subject() else { return Ok(None) };
    match (condition.count(), condition.wholes()) {
        (Some(0 | 2..), _) => fail(Code::LengthMismatch, format!("a predicate needs one item, not this {condition:#}")),
        (_, Some(&[truth @ (0 | 1)])) => Ok(Some(truth == 1)),
        (_, Some(_)) => fail(Code::UnsuitableValue, format!("a predicate needs 0 or 1, not this {condition}")),
        _ => Ok(None),
    }
}
