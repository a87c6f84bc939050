//! Translating one dfn, by following the binder's steps with stand-ins for values.

use std::sync::Arc;

use burin_analysis_bpl::bind;
use burin_analysis_bpl::hir::{self, Expression, Variable};
use burin_analysis_bpl::step::{Bound, Category, Op, Shyness, Step, Target};
use burin_array::Value;
use burin_jit::{self as ir, Block, Procedure, Test};
use burin_syntax_core::TextRange;
use rustc_hash::FxHashMap;

use super::outer::Source;
use super::procedures::{Exit, InPlace};
use super::shape::{Maker, Shape};
use super::site::{Location, Request};
use super::slots::Label;
use super::symbolic::{Boxed, Flag, Number, Symbolic};
use super::unit::{Compiler, Decline, Dfn, Key};
use crate::dfn::guarded_kinds;
use crate::liveness;

/// Locals of enclosing dfns, each by the level of its dfn and its name.
pub type Captured = Vec<((usize, Variable), Symbolic)>;

/// The most values and steps in one procedure.
const MAX_SIZE: usize = 8000;

pub struct Translation<'a, 'b> {
    pub compiler: &'a mut Compiler<'b>,
    pub code: Procedure,
    /// The procedure's position in the pass, and its dfn. The entry has neither.
    pub own: Option<(usize, usize)>,
    /// The calls inside it that are being translated in place, outermost first.
    pub in_place: Vec<InPlace>,
    /// Where its slots start.
    pub base: ir::Value,
    /// The calls that may still nest, counting this one.
    pub depth: ir::Value,
    /// The passes that the outermost loop may still make.
    pub fuel: ir::Variable,
    pub failure: Block,
    /// The block that tells the runtime why the code is failing, and the variable for the number of the cause.
    pub report: Option<(Block, ir::Variable)>,
    /// Where it first calls a procedure. One that calls none needn't look for an interrupt.
    pub first_call: Option<Location>,
    /// Where each pass of the procedure starts.
    pub start: Option<Label>,
    /// The locals of the compiled dfns that this one is written inside, outermost first, with their levels.
    pub captured: Captured,
    pub path: Path,
    pub exits: Vec<Exit>,
    /// The values of the steps of the current statement, until they are used.
    pub values: Vec<Symbolic>,
    /// The step that is being translated.
    pub here: Key,
    pub range: TextRange,
    /// Whether the last call gave a shy result.
    pub shy: Flag,
    /// Which steps of the current statement were last uses in the previous pass, and the steps where that mattered.
    pub last_uses: (Vec<bool>, Vec<usize>),
    /// The steps and calls translated so far. Not all of them make code.
    work: usize,
}

/// What is known along one way through a dfn.
#[derive(Clone, Default)]
pub struct Path {
    pub locals: FxHashMap<Variable, Symbolic>,
    /// The atoms that have been read from places which are never written.
    pub read: FxHashMap<usize, Number>,
    /// The number of slots in use.
    pub top: usize,
    pub is_guarded: bool,
}

impl<'a, 'b> Translation<'a, 'b> {
    /// The procedure that a run starts with. It returns whether the result is shy, and then lends the result.
    pub fn entry(
        compiler: &'a mut Compiler<'b>,
        shapes: &[Shape; 2],
        examples: [Option<&Value>; 2],
    ) -> (Procedure, Result<Shape, Decline>) {
        let types = [vec![ir::Type::I64; 3], shapes[0].types(false), shapes[1].types(false)].concat();
        let mut this = Self::new(compiler, Procedure::entry(&types), None);
        this.code.set(this.fuel, this.code.parameter(2));
        let registers = &mut (3..types.len()).map(|at| this.code.parameter(at)).collect::<Vec<_>>().into_iter();
        let [x, y] = [0, 1].map(|at| with_examples(this.receive(&shapes[at], registers, false, None), examples[at]));
        let result = this.call_entry(x, y).map(|result| {
            let (shape, mut words) = (result.shape(), vec![this.flag(this.shy)]);
            this.lend(&shape, &result, true, &mut words);
            this.code.finish(&words);
            shape
        });
        if result.is_err() {
            this.code.fail();
        }
        this.emit_report();
        (this.code, result)
    }

    fn call_entry(&mut self, x: Symbolic, y: Symbolic) -> Result<Symbolic, Decline> {
        let f = self.outer(Source::Entry).and_then(|it| self.read_place(it))?;
        let result = match f {
            Symbolic::Dfn(_) => self.call_dfn(f, x, y, self.compiler.loops)?,
            _ => self.call(&f, Some(x).filter(|it| !matches!(it, Symbolic::Absent)), y)?,
        };
        self.forced(result)
    }

    /// Its parameters are its base, its depth, any fuel, and then its signature's.
    pub fn procedure(compiler: &'a mut Compiler<'b>, at: usize, like: &Symbolic) -> Procedure {
        let signature = compiler.pass.procedures[at].0.clone();
        let first = 2 + usize::from(signature.is_outermost);
        let types = [vec![ir::Type::I64; first], signature.call.types(false)].concat();
        let dfn = compiler.closures[like.parts()[0].closure().0].0;
        let mut this = Self::new(compiler, Procedure::new(&types), Some((at, dfn)));
        let (start, has_room) = (this.label(signature.call, 0), this.code.test(Test::NotEqual, this.depth, 0));
        this.code.set(this.fuel, this.code.parameter(first - 1));
        this.code.check(has_room);
        this.jump(&start, &(first..types.len()).map(|at| this.code.parameter(at)).collect::<Vec<_>>());
        let call = this.arrive(&start, like);
        let [f, x, y] = [0, 1, 2].map(|at| call.parts()[at].clone());
        if signature.is_outermost {
            this.count_pass(&x, &y);
        }
        let [gate, body] = [(); 2].map(|()| this.code.block());
        this.code.jump(gate);
        this.code.start(body);
        (this.start, this.captured) = (Some(start), this.opened(&f).1);
        this.follow_call([f, x, y]);
        this.emit_exits();
        this.code.start(gate);
        if let location @ Some(_) = this.first_call.take() {
            this.poll_at(location);
        }
        this.code.jump(body);
        this.emit_report();
        this.code
    }

    /// Translates all the statements of the current dfn.
    pub fn follow_call(&mut self, [f, x, y]: [Symbolic; 3]) {
        if let Symbolic::Built(Maker::Derived, parts) = &f {
            let names = [Variable::OwnOperator, Variable::LeftOperand, Variable::RightOperand];
            self.path.locals.extend(names.into_iter().zip(parts.iter().cloned()));
        }
        self.path.locals.extend([(Variable::Alpha, x), (Variable::Omega, y), (Variable::OwnFunction, f)]);
        let text = self.dfn().text.clone();
        self.follow(&text, &liveness::last_lines(&text), 0, 0);
    }

    fn new(compiler: &'a mut Compiler<'b>, mut code: Procedure, own: Option<(usize, usize)>) -> Self {
        Self {
            base: code.parameter(0),
            depth: code.parameter(1),
            fuel: code.variable(ir::Type::I64),
            failure: code.cold_block(),
            compiler,
            code,
            own,
            in_place: Vec::new(),
            report: None,
            first_call: None,
            start: None,
            captured: Vec::new(),
            path: Path::default(),
            exits: Vec::new(),
            values: Vec::new(),
            here: Key::of(()),
            range: TextRange::default(),
            shy: Flag::Known(false),
            last_uses: Default::default(),
            work: 0,
        }
    }

    /// Makes a failure report the fuel that is left, and hands the arguments back if there is none.
    fn count_pass(&mut self, x: &Symbolic, y: &Symbolic) {
        let (fuel, more, spent) = (self.code.get(self.fuel), self.code.block(), self.code.cold_block());
        let has_fuel = self.code.test(Test::NotEqual, fuel, 0);
        self.code.branch(has_fuel, more, spent);
        self.code.start(spent);
        self.tell(Request::Yield, &[x.clone(), y.clone()]);
        self.code.fail();
        self.code.start(self.failure);
        let left = Symbolic::count(self.code.get(self.fuel));
        self.tell(Request::Stall, &[left]);
        self.code.fail();
        self.code.start(more);
        self.code.on_failure(self.failure);
    }

    /// The dfn whose statements are being translated.
    pub fn dfn_number(&self) -> Option<usize> {
        self.in_place.last().map(|it| it.dfn).or(self.own.map(|own| own.1))
    }

    pub fn dfn(&self) -> &Dfn {
        &self.compiler.dfns[self.dfn_number().unwrap_or(0)]
    }

    /// Translates from a statement of one of the bodies to the end of the call, or to where the code must fail.
    fn follow(&mut self, text: &hir::Dfn, last_lines: &FxHashMap<&str, usize>, body: usize, from: usize) {
        let Some(statements) = text.bodies.get(body) else { return self.code.jump(self.failure) };
        for (at, statement) in statements.iter().enumerate().skip(from) {
            let line = text.bodies[..body].iter().map(Vec::len).sum::<usize>() + at;
            let is_last = at + 1 == statements.len() && matches!(statement, hir::Statement::Plain(_));
            let until = if is_last { liveness::ALWAYS - 1 } else { line };
            let is_needed = &|it: &Variable| last_lines.get(it.text()).is_some_and(|&last| last > until);
            let outcome = match statement {
                hir::Statement::Plain(last) if is_last => match self.finish(last, is_needed) {
                    Ok(()) => return,
                    Err(reason) => Err(reason),
                },
                hir::Statement::Plain(other) => self.evaluate(other, is_needed).and_then(|it| self.discard(it)),
                hir::Statement::Predicate(condition) => {
                    match self.evaluate(condition, is_needed).and_then(|it| self.condition(it)) {
                        Ok(Number { constant: Some(Value::Bool(true)), .. }) => Ok(()),
                        Ok(Number { constant: Some(_), .. }) => return self.follow(text, last_lines, body + 1, 0),
                        Ok(holds) => {
                            let (before, [then, otherwise]) = (self.path.clone(), [(); 2].map(|()| self.code.block()));
                            self.code.branch(holds.value, then, otherwise);
                            self.code.start(then);
                            self.follow(text, last_lines, body, at + 1);
                            self.path = before;
                            self.code.start(otherwise);
                            return self.follow(text, last_lines, body + 1, 0);
                        }
                        Err(reason) => Err(reason),
                    }
                }
                hir::Statement::DefaultAlpha(it) if matches!(self.path.locals[&Variable::Alpha], Symbolic::Absent) => {
                    let value = self.evaluate(it, is_needed).and_then(|value| self.present(value));
                    value.and_then(|value| self.define(&Variable::Alpha, value)).map(drop)
                }
                hir::Statement::DefaultAlpha(_) => Ok(()),
                hir::Statement::Guard { kinds, .. } => self.evaluate(kinds, is_needed).and_then(|it| self.guard(&it)),
            };
            if let Err(reason) = outcome {
                self.compiler.pass.misses_used_line |= self.dfn().entry.as_ref().is_some_and(|it| it.has_run(line));
                let blamed = self.dfn_number().map(|dfn| (dfn, reason));
                self.compiler.pass.reasons.extend(blamed);
                return self.code.jump(self.failure);
            }
        }
        self.give(Symbolic::Absent, Flag::Known(true));
    }

    /// An error makes the code fail, and the interpreter then runs the guard. Being stopped takes nothing back.
    fn guard(&mut self, kinds: &Symbolic) -> Result<(), Decline> {
        match self.constant_of(kinds).map(|kinds| guarded_kinds(&kinds)) {
            Some(Ok(kinds)) if !kinds.iter().flatten().any(|it| it.is_cancellation()) => {
                self.path.is_guarded = true;
                Ok(())
            }
            _ => Err("it has a guard that may catch an interrupt".into()),
        }
    }

    /// An unused array is computed all the same, as that may fail. A nested one may share what is to be written.
    pub fn discard(&mut self, value: Symbolic) -> Result<(), Decline> {
        match &value {
            Symbolic::Lazy(lazy) if value.is_computed() => drop(self.force(lazy)?),
            Symbolic::Boxed(boxed) if boxed.shape == Shape::Any => self.release(value),
            _ => {}
        }
        Ok(())
    }

    /// Translates the statement that gives the result.
    fn finish(&mut self, expression: &Expression, is_needed: &dyn Fn(&Variable) -> bool) -> Result<(), Decline> {
        let bound = self.bind(expression, is_needed)?;
        if let Some((&Step { op: Op::Call { left, function, right }, range, .. }, before)) = bound.steps.split_last()
            && (bound.result, bound.shyness) == (Some(before.len()), Shyness::AsCalled)
            && self.values.len() <= before.len()
            && !self.path.is_guarded
        {
            self.run(before)?;
            if self.values[function].is_dfn() {
                self.range = range;
                let (f, y, x) = (self.take(function), self.used(right)?, left.map(|it| self.used(it)).transpose()?);
                return self.tail_call(f, x.unwrap_or(Symbolic::Absent), y);
            }
        }
        self.run(&bound.steps)?;
        let result = match self.take(bound.result.ok_or("it needs a left argument")?) {
            Symbolic::Lazy(lazy) => self.force(&lazy)?,
            result if result.is_function() => return Err("its result is a function".into()),
            record @ Symbolic::Record(_) => self.present(record)?,
            result => result,
        };
        self.give(
            result,
            if bound.shyness == Shyness::AsCalled { self.shy } else { Flag::Known(bound.shyness == Shyness::Shy) },
        );
        Ok(())
    }

    fn evaluate(
        &mut self,
        expression: &Expression,
        is_needed: &dyn Fn(&Variable) -> bool,
    ) -> Result<Symbolic, Decline> {
        let bound = self.bind(expression, is_needed)?;
        self.run(&bound.steps)?;
        Ok(bound.result.map_or(Symbolic::Absent, |at| self.take(at)))
    }

    /// Binds a statement, translating its steps as far as the last question that the binder asks.
    fn bind(&mut self, expression: &Expression, is_needed: &dyn Fn(&Variable) -> bool) -> Result<Bound, Decline> {
        let (key, mut outcome) = (Key::of((self.own, std::ptr::from_ref(expression))), Ok(()));
        self.last_uses = (self.compiler.last_uses.get(&key).cloned().unwrap_or_default(), Vec::new());
        self.values.clear();
        let bound = bind(expression, &mut |steps: &[Step]| {
            if outcome.is_ok() {
                outcome = self.run(steps);
            }
            match (&steps[steps.len() - 1].op, self.values.last().filter(|_| outcome.is_ok())) {
                (Op::Load(Variable::Alpha) | Op::Peek { .. }, Some(Symbolic::Absent)) => Category::Absent,
                (_, value) => value.map_or(Category::Subject, |value| self.category(value)),
            }
        });
        outcome?;
        let last_uses = last_uses(&bound.steps, is_needed);
        let (assumed, mattered) = &self.last_uses;
        self.compiler.pass.is_stale |=
            mattered.iter().any(|&at| assumed.get(at).is_some_and(|it| *it) != last_uses[at]);
        self.compiler.last_uses.insert(key, last_uses.clone());
        self.last_uses.0 = last_uses;
        Ok(bound)
    }

    /// Translates the steps that have no values yet.
    fn run(&mut self, steps: &[Step]) -> Result<(), Decline> {
        for step in &steps[self.values.len()..] {
            self.count_work()?;
            self.here = Key::of((Arc::as_ptr(&self.dfn().text), step.range, step.extent));
            self.range = step.range;
            let value = self.step(&step.op)?;
            self.values.push(value);
        }
        Ok(())
    }

    pub fn count_work(&mut self) -> Result<(), Decline> {
        self.work += 1;
        if self.work.max(self.code.size()) > MAX_SIZE { Err("it is too long".into()) } else { Ok(()) }
    }
}

/// For each step, whether it reads a local whose value nothing reads again.
fn last_uses(steps: &[Step], is_needed: &dyn Fn(&Variable) -> bool) -> Vec<bool> {
    let (mut is_read_later, mut all) = (FxHashMap::default(), vec![false; steps.len()]);
    for (step, is_last) in steps.iter().zip(&mut all).rev() {
        match &step.op {
            Op::Load(it) => *is_last = !is_read_later.insert(it, true).unwrap_or_else(|| is_needed(it)),
            Op::Peek { variable, .. } | Op::Track(variable) => drop(is_read_later.insert(variable, true)),
            Op::Assign { target, .. } | Op::Modify { target, .. } => {
                let overwrites = matches!(step.op, Op::Assign { target: Target::Pattern(_), .. });
                is_read_later.extend(target.variables().into_iter().map(|it| (it, !overwrites)));
            }
            _ => {}
        }
    }
    all
}

/// An argument whose parts in slots know the values that they have now.
fn with_examples(argument: Symbolic, value: Option<&Value>) -> Symbolic {
    match (argument, value) {
        (Symbolic::Boxed(boxed), _) => Symbolic::Boxed(Boxed { example: value.cloned(), ..boxed }),
        (Symbolic::Built(maker, parts), Some(value)) => {
            let parts = parts.into_iter().zip(value.items()).map(|(part, item)| with_examples(part, Some(&item)));
            Symbolic::Built(maker, parts.collect())
        }
        (other, _) => other,
    }
}
