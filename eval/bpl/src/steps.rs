//! Runs a plan's steps, one register for each.

use std::cell::Cell;
use std::rc::Rc;

use burin_analysis_bpl::hir::{Joiner, Mark, Variable};
use burin_analysis_bpl::step::{Category, Op, Selector, Shyness};
use burin_array::{Kind, Type, Value};
use burin_eval_core::{Error, OutputKind, Result, bail, error};
use burin_glyphs::bpl::Primitive;
use burin_primitives::{Options, scalar};

use crate::chain::Chain;
use crate::dfn::{Call, Closure, is_dfn};
use crate::function::{Form, as_primitive, category, is_callable};
use crate::names::{Place, Symbol};
use crate::path::{Level, Path};
use crate::plan::{Code, Plan, Prepared, Statement, error_kind};
use crate::{Interpreter, Returned, brackets, literal, operators};

#[derive(Default)]
pub enum Register {
    #[default]
    Empty,
    Value(Value),
    /// Calls that are waiting to run in one pass.
    Chain(Box<Chain>),
    /// The part of an assignment's target that has been selected so far, while only indexing has selected it.
    Path(Box<(Place, Path)>),
}

/// What becomes of a statement's value.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Ignored,
    Value,
    /// It is a dfn's result, so a last call of a dfn is left for the caller to make.
    Tail,
}

pub enum Outcome {
    Done(Returned),
    TailCall(Call),
}

/// One run of a plan.
pub struct Run<'a> {
    pub plan: Rc<Plan>,
    pub code: &'a Rc<Code>,
    /// Where its registers start.
    base: usize,
    /// The step that an error belongs to.
    pub blame: Cell<usize>,
}

impl Interpreter {
    pub(crate) fn run_steps(&mut self, statement: Statement, usage: Use) -> Result<Outcome> {
        match &self.tracer {
            None => self.run_watched(statement, usage, |_, _, _| {}),
            Some(tracer) => self.run_traced(tracer.clone(), statement, usage),
        }
    }

    /// Runs a statement, calling `watch` after each step.
    #[inline]
    pub(crate) fn run_watched(
        &mut self,
        statement: Statement,
        usage: Use,
        watch: impl FnMut(&Self, &Run, usize),
    ) -> Result<Outcome> {
        let (plan, base, levels) = (self.plan(statement), self.registers.len(), self.levels.len());
        let mut run = Run { plan, code: statement.code, base, blame: Cell::new(0) };
        let outcome = self.run_all(&mut run, statement, usage, watch);
        self.registers.truncate(base);
        outcome.map_err(|error| {
            self.levels.truncate(levels);
            let range = run.plan.steps.get(run.blame.get()).map_or(statement.expression.range, |step| step.range);
            statement.code.locate(error, range)
        })
    }

    #[inline]
    fn run_all(
        &mut self,
        run: &mut Run,
        statement: Statement,
        usage: Use,
        mut watch: impl FnMut(&Self, &Run, usize),
    ) -> Result<Outcome> {
        let (mut at, mut shy) = (0, false);
        while let Some(step) = run.plan.steps.get(at) {
            run.blame.set(at);
            let register = match (&run.plan.prepared[at], &step.op) {
                (Prepared::Constant(_), _) => Register::Empty,
                (&Prepared::Load { place, is_last_use }, _) => self.load_variable(place, is_last_use)?,
                (&Prepared::Pervasive { primitive, left, right, ref function }, _) => {
                    let operands = left.and_then(|left| self.look(run, left)).zip(self.look(run, right));
                    match operands.and_then(|(x, y)| scalar::atoms(&self.cx.numerics, primitive, x, y)) {
                        Some(value) => Register::Value(value),
                        None => self.pervade(run, (primitive, function), left, right)?,
                    }
                }
                (_, &Op::Call { left, function, right }) => {
                    let f = self.take(run, function)?;
                    if let Some(register) = self.call_lazily(run, left, &f, right)? {
                        shy = false;
                        register
                    } else {
                        let (y, x) = (self.take(run, right)?, left.map(|left| self.take(run, left)).transpose()?);
                        if usage == Use::Tail
                            && run.plan.result == Some(at)
                            && at + 1 == run.plan.steps.len()
                            && is_dfn(&f)
                        {
                            let may_be_shy = run.plan.shyness == Shyness::AsCalled;
                            return Ok(Outcome::TailCall(Call { f, x, y, may_be_shy }));
                        }
                        let returned = self.apply(&f, x, y)?;
                        shy = returned.shy;
                        returned.value.map_or(Register::Empty, Register::Value)
                    }
                }
                _ => self.step(run, at)?,
            };
            self.registers.push(register);
            if let Some(expected) = step.expect {
                let actual = self.answer(run, at);
                if actual != expected {
                    run.plan = self.replan(&run.plan, at, actual, statement);
                }
            }
            watch(self, run, at);
            at += 1;
        }
        let Some(result) = run.plan.result else {
            return match usage {
                Use::Ignored => Ok(Outcome::Done(Returned::NOTHING)),
                _ => bail!(Value, "⍺ has no value, because this dfn was called with one argument"),
            };
        };
        let is_empty =
            run.plan.prepared[result].constant().is_none() && matches!(self.register(run, result), Register::Empty);
        let value = if is_empty { None } else { Some(self.take(run, result)?) };
        let shy = match run.plan.shyness {
            Shyness::AsCalled => shy && !matches!(run.plan.prepared[result], Prepared::Pervasive { .. }),
            shyness => shyness == Shyness::Shy,
        };
        Ok(Outcome::Done(Returned { value, shy }))
    }

    #[inline]
    fn load_variable(&mut self, place: Place, is_last_use: bool) -> Result<Register> {
        match if is_last_use { self.names.take(place) } else { self.names.get(place) } {
            Some(tracked @ Value::Tracked(_)) => Ok(Register::Value(self.levels.live(tracked))),
            Some(value) => Ok(Register::Value(value)),
            None if place.symbol == Symbol::ALPHA && self.names.in_call() => Ok(Register::Empty),
            None => Err(self.undefined(place)),
        }
    }

    #[cold]
    pub(crate) fn undefined(&self, place: Place) -> Error {
        let name = self.names.spelling(place.symbol);
        let mut error = error!(Value, "the name {name} isn't defined");
        error.hint = burin_syntax_bpl::name_hint(name);
        error
    }

    /// The true answer to the question that a step asks, now that it has run.
    #[inline]
    fn answer(&mut self, run: &Run, at: usize) -> Category {
        match (&run.plan.steps[at].op, self.look(run, at)) {
            (_, Some(value)) => category(value),
            (Op::Peek { variable, fields }, _) => self.peek(variable, fields),
            (Op::IsCallable(of), _) if self.look(run, *of).is_some_and(is_callable) => Category::Function,
            (Op::Load(Variable::Alpha), _) => Category::Absent,
            _ => Category::Subject,
        }
    }

    /// Makes a call whose argument or result isn't a value yet, if it is such a call.
    #[inline]
    fn call_lazily(&mut self, run: &Run, left: Option<usize>, f: &Value, right: usize) -> Result<Option<Register>> {
        match (self.register(run, right), left, as_primitive(f)) {
            (Register::Path(_), Some(left), Some(primitive @ (Primitive::Squad | Primitive::RightShoe))) => {
                let levels = Level::of_call(primitive, self.take(run, left)?.plain())?;
                Ok(Some(self.extend_path(run, right, levels)))
            }
            _ => self.chain_call(run, f, left, right),
        }
    }

    #[inline(never)]
    fn pervade(
        &mut self,
        run: &Run,
        (p, f): (Primitive, &Value),
        left: Option<usize>,
        right: usize,
    ) -> Result<Register> {
        if let Some(register) = self.chain_call(run, f, left, right)? {
            return Ok(register);
        }
        let (y, x) = (self.take(run, right)?, left.map(|left| self.take(run, left)).transpose()?);
        Ok(Register::Value(self.primitive(p, x, y, &Options::default())?))
    }

    fn extend_path(&mut self, run: &Run, at: usize, levels: impl IntoIterator<Item = Level>) -> Register {
        let mut register = std::mem::take(self.register_mut(run, at));
        if let Register::Path(target) = &mut register {
            target.1.extend(levels);
        }
        register
    }

    /// Every step but the commonest, which are kept apart so that deep recursion uses little stack.
    #[inline(never)]
    fn step(&mut self, run: &Run, at: usize) -> Result<Register> {
        let prepared = &run.plan.prepared[at];
        let value = match (&run.plan.steps[at].op, prepared) {
            (Op::Peek { .. } | Op::IsCallable(_), _) => return Ok(Register::Empty),
            (Op::Track(_), _) => return Ok(Register::Path(Box::new((prepared.places()[0], Path::new())))),
            (Op::Fail { fault, message }, _) => return Err(Error::new(error_kind(*fault), message.clone())),
            (Op::Literal(written), _) => literal::value(written, &run.code.numerics)?,
            (_, Prepared::Dfn(body)) => Form::Dfn(Closure { body: body.clone(), parent: self.names.here() }).build()?,
            (Op::Input, _) => match self.host.read_line()? {
                Some(line) => line.as_str().into(),
                None => Returned::NOTHING.or_empty(self)?,
            },
            (Op::CaughtError, _) => match self.names.get(Symbol::CAUGHT_ERROR.into()) {
                Some(caught) if run.code.in_handler => caught,
                _ => bail!(Value, "$e has a value only in the handler of an error guard"),
            },
            (Op::AsFunction(array), _) => self.take(run, *array)?,
            (Op::Strand(items), _) => brackets::list(self.take_all(run, items)?)?,
            (Op::Cells(rows), _) => brackets::cells(self.take_all(run, rows)?)?,
            (Op::List(entries), _) => {
                let mut take = |at| self.take(run, at);
                let entries = entries.iter().map(|it| Ok((it.key.map(&mut take).transpose()?, take(it.value)?)));
                brackets::entries(entries.collect::<Result<_>>()?, &self.cx)?
            }
            (Op::Select { from, selector }, _) => {
                let level = self.level(run, selector)?;
                if matches!(self.register(run, *from), Register::Path(_)) {
                    return Ok(self.extend_path(run, *from, [level]));
                }
                let from = self.take(run, *from)?;
                level.read(&self.cx, from)?
            }
            (Op::SelectResult { function, selector }, _) => {
                Form::Selected(self.take(run, *function)?, self.level(run, selector)?).build()?
            }
            (Op::Scope { record, body }, Prepared::Scope(cache)) => {
                let statement = Statement { expression: body, code: run.code, cache, line: None };
                let record = self.take(run, *record)?;
                let returned = self.in_scope(record, |this| this.evaluate(statement))?;
                return Ok(returned.value.map_or(Register::Empty, Register::Value));
            }
            (Op::Mark { subject, mark }, _) => return self.mark(run, *subject, *mark),
            (Op::Join { left, joiner, right }, _) => {
                let (x, y) = (self.take(run, *left)?, self.take(run, *right)?);
                self.join(x, *joiner, y)?
            }
            (Op::Assign { target, value }, _) => {
                let value = self.take(run, *value)?;
                self.assign(run, target, prepared.places(), value.clone())?;
                value
            }
            (Op::Modify { target, function, value }, _) => {
                let (f, value) = (self.take(run, *function)?, value.map(|at| self.take(run, at)).transpose()?);
                self.modify(run, target, prepared.places(), &f, value.clone())?;
                return Ok(value.map_or(Register::Empty, Register::Value));
            }
            (Op::AttachRule { rule, value, .. }, _) => {
                let value = self.take(run, *value)?;
                self.attach(prepared.places()[0], *rule, value.clone())?;
                value
            }
            (Op::Output(value), _) => {
                let value = self.take(run, *value)?;
                self.emit(OutputKind::Explicit, value.plain())?;
                value
            }
            (op, _) => match operators::form_function(op, &mut |at| self.take(run, at))? {
                Some(function) => function,
                None => bail!(Unsupported, "this step can't run: {op:?}"),
            },
        };
        Ok(Register::Value(value))
    }

    fn mark(&mut self, run: &Run, subject: usize, mark: Mark) -> Result<Register> {
        if let Some(register) = self.chain_mark(run, mark, subject)? {
            return Ok(register);
        }
        let y = self.take(run, subject)?;
        Ok(Register::Value(match mark {
            Mark::Power(exponent) => self.dyad(y, Primitive::Star, Value::Int(exponent, Type::weak(Kind::Int)))?,
            Mark::Convert(to) => self.convert(literal::conversion(to), y)?,
            _ => self.monad(Primitive::CircleBackslash, y)?,
        }))
    }

    pub(crate) fn join(&mut self, x: Value, joiner: Joiner, y: Value) -> Result<Value> {
        let join = match joiner {
            Joiner::Exponent if self.is_differentiated([&x, &y]) => {
                let ten = Value::float(10.0, Type::weak(self.cx.numerics.default_float()));
                let scale = self.dyad(ten, Primitive::Star, y)?;
                return self.dyad(x, Primitive::Times, scale);
            }
            Joiner::Complex => scalar::join_complex,
            Joiner::Exponent => scalar::join_exponent,
            Joiner::Rational => scalar::join_rational,
        };
        let joined = join(&self.cx, x.plain().clone(), y.plain().clone())?;
        if joiner == Joiner::Complex && joined.kind().is_float() && !self.is_differentiated([&y]) && y.is_atom() {
            return Ok(self.keep_slopes(joined, &x));
        }
        self.constant_result("a joiner", [&x, &y], joined)
    }

    pub(crate) fn level(&mut self, run: &Run, selector: &Selector) -> Result<Level> {
        Ok(match selector {
            Selector::Field(name) => Level::Field(name.clone()),
            Selector::Subscript(positions) => Level::At(positions[..].into()),
            Selector::List(list) => Level::Paired(self.take(run, *list)?.plain().clone()),
            Selector::Items(items) => match items.iter().map(|&at| self.look(run, at)?.as_whole()).collect() {
                Some(positions) => Level::At(positions),
                None => Level::Paired(brackets::list(self.take_all(run, items)?)?.plain().clone()),
            },
        })
    }

    #[inline]
    pub(crate) fn register(&self, run: &Run, at: usize) -> &Register {
        &self.registers[run.base + at]
    }

    #[inline]
    pub(crate) fn register_mut(&mut self, run: &Run, at: usize) -> &mut Register {
        &mut self.registers[run.base + at]
    }

    /// A step's value, left in place, if it has one yet.
    #[inline]
    pub(crate) fn look<'a>(&'a self, run: &'a Run, at: usize) -> Option<&'a Value> {
        if let Register::Value(value) = self.register(run, at) { Some(value) } else { run.plan.prepared[at].constant() }
    }

    /// Consumes a step's value.
    #[inline]
    pub(crate) fn take(&mut self, run: &Run, at: usize) -> Result<Value> {
        match self.operand(run, at)? {
            Register::Value(value) => Ok(value),
            waiting => self.force(run, waiting),
        }
    }

    /// Consumes a step's value, which may still be waiting.
    #[inline]
    pub(crate) fn operand(&mut self, run: &Run, at: usize) -> Result<Register> {
        match (std::mem::take(self.register_mut(run, at)), run.plan.prepared[at].constant()) {
            (Register::Empty, Some(constant)) => Ok(Register::Value(constant.clone())),
            (Register::Empty, None) => {
                run.blame.set(at);
                Err(Returned::missing())
            }
            (register, _) => Ok(register),
        }
    }

    #[inline(never)]
    pub(crate) fn force(&mut self, run: &Run, register: Register) -> Result<Value> {
        match register {
            Register::Value(value) => Ok(value),
            Register::Chain(chain) => self.run_chain(run, *chain),
            Register::Path(target) => self.track_target(target.0, &target.1),
            Register::Empty => Err(Returned::missing()),
        }
    }

    fn take_all(&mut self, run: &Run, steps: &[usize]) -> Result<Vec<Value>> {
        steps.iter().map(|&at| self.take(run, at)).collect()
    }
}
