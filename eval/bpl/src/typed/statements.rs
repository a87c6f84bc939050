//! Translating one dfn, by following the binder's steps with stand-ins for values.

use std::rc::Rc;

use burin_analysis_bpl::bind;
use burin_analysis_bpl::hir::{self, DfnKind, Expression, Mark, Variable};
use burin_analysis_bpl::step::{Bound, Category, Op, Pattern, Selector, Shyness, Step, Target};
use burin_array::{Kind, Type, Value};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_jit::tree::Procedure;
use burin_jit::{self as ir, Function};
use rustc_hash::FxHashMap;

use super::calls::Operation;
use super::outer::{Holds, Source};
use super::shape::Shape;
use super::unit::{Compiler, Decline, Returns, Signature};
use crate::dfn::Body;
use crate::function::{Form, category, form};
use crate::{literal, operators};

/// The most values and steps in one procedure.
const MAX_SIZE: usize = 3000;

/// What stands for a value while translating.
#[derive(Clone, Debug)]
pub enum Symbolic {
    Absent,
    Atom(Number),
    /// Its items are strong, and of one kind.
    Vector(Vec<Number>),
    /// An outer variable's array, as it was after this many [`Translation::effects`].
    Array(usize, usize),
    Dfn(usize),
    Tacit(Value),
    Train(Rc<Train>),
}

/// A function made of others, any of which may be a dfn, and whose bound argument may be computed.
#[derive(Debug)]
pub enum Train {
    BoundLeft(Symbolic, Symbolic),
    BoundRight(Symbolic, Symbolic),
    Atop(Symbolic, Symbolic),
    Fork(Symbolic, Symbolic, Symbolic),
    Swapped(Symbolic),
}

#[derive(Clone, Debug)]
pub struct Number {
    pub value: ir::Value,
    pub kind: Kind,
    pub weak: Weak,
    pub constant: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weak {
    Known(bool),
    Computed(ir::Value),
}

type Locals = FxHashMap<Variable, Symbolic>;

pub struct Translation<'a, 'b> {
    pub compiler: &'a mut Compiler<'b>,
    pub code: Procedure,
    body: &'a Body,
    signature: Signature,
    is_first: bool,
    locals: Locals,
    /// How many writes and calls of dfns have been emitted.
    pub effects: usize,
    /// Whether the last call gave a shy result.
    pub shy: bool,
    /// The steps and calls translated so far. Not all of them make code.
    work: usize,
}

impl<'a, 'b> Translation<'a, 'b> {
    pub fn translate(
        compiler: &'a mut Compiler<'b>,
        body: &'a Rc<Body>,
        signature: Signature,
        is_first: bool,
    ) -> Procedure {
        let mut function = Function::default();
        let [x, y] = [signature.x, signature.y].map(|shape| {
            let registers: Vec<_> = shape.types().into_iter().map(|of| function.parameter(of)).collect();
            Symbolic::of(shape, &registers, 0)
        });
        let own = Symbolic::Dfn(signature.dfn);
        let locals = [(Variable::Alpha, x), (Variable::Omega, y), (Variable::OwnFunction, own)].into_iter().collect();
        let code = Procedure::new(function);
        let mut this = Self { compiler, code, body, signature, is_first, locals, effects: 0, shy: false, work: 0 };
        this.path(0, 0);
        this.code
    }

    /// Translates from a statement of one of the bodies to the end of the call, or to where the code must fail.
    fn path(&mut self, body: usize, from: usize) {
        let bodies = &self.body.dfn.bodies;
        let Some(statements) = bodies.get(body) else { return self.code.fail() };
        for (at, statement) in statements.iter().enumerate().skip(from) {
            let is_last = at + 1 == statements.len();
            let outcome = match statement {
                hir::Statement::Plain(last) if is_last => match self.finish(last) {
                    Ok(()) => return,
                    Err(reason) => Err(reason),
                },
                hir::Statement::Plain(other) => self.evaluate(other).map(drop),
                hir::Statement::Predicate(condition) => match self.evaluate(condition).and_then(|it| self.flag(it)) {
                    Ok(holds) => return self.branch(holds, body, at),
                    Err(reason) => Err(reason),
                },
                hir::Statement::DefaultAlpha(default) if matches!(self.locals[&Variable::Alpha], Symbolic::Absent) => {
                    self.evaluate(default)
                        .and_then(present)
                        .map(|value| drop(self.locals.insert(Variable::Alpha, value)))
                }
                hir::Statement::DefaultAlpha(_) => Ok(()),
                hir::Statement::Guard { .. } => Err("it has an error guard".into()),
            };
            if let Err(reason) = outcome {
                let line = bodies[..body].iter().map(Vec::len).sum::<usize>() + at;
                self.compiler.pass.misses_used_line |= self.is_first && self.body.has_run(line);
                self.compiler.pass.reason.get_or_insert(reason);
                break;
            }
        }
        self.code.fail();
    }

    fn branch(&mut self, holds: Number, body: usize, line: usize) {
        match holds.constant {
            Some(Value::Bool(true)) => self.path(body, line + 1),
            Some(Value::Bool(false)) => self.path(body + 1, 0),
            _ => {
                let before = (self.locals.clone(), self.effects);
                self.code.branch(holds.value);
                self.path(body, line + 1);
                (self.locals, self.effects) = before;
                self.path(body + 1, 0);
            }
        }
    }

    /// Translates the statement that gives the result.
    fn finish(&mut self, expression: &Expression) -> Result<(), Decline> {
        let (bound, mut values) = self.bind(expression)?;
        if let Some(&Op::Call { left, function, right }) = bound.steps.last().map(|step| &step.op)
            && bound.result == Some(bound.steps.len() - 1)
            && values.len() < bound.steps.len()
        {
            self.run(&bound.steps[..bound.steps.len() - 1], &mut values)?;
            if matches!(values[function], Symbolic::Dfn(dfn) if dfn == self.signature.dfn)
                && bound.shyness == Shyness::AsCalled
            {
                let (x, y) = (left.map_or(Symbolic::Absent, |left| values[left].clone()), values[right].clone());
                if let Some(target) = self.looping_signature(&x, &y)? {
                    if target == self.signature {
                        let arguments = self.flatten([(target.x, &x), (target.y, &y)]);
                        self.code.again(arguments);
                        self.compiler.pass.loops |= self.is_first;
                        return Ok(());
                    }
                    let result = self.call_procedure(target, &x, &y)?;
                    return self.give(result, self.shy);
                }
            }
        }
        self.run(&bound.steps, &mut values)?;
        let result = present(bound.result.map_or(Symbolic::Absent, |at| values.swap_remove(at)))?;
        self.give(result, bound.shyness == Shyness::Shy || (bound.shyness == Shyness::AsCalled && self.shy))
    }

    /// The signature that covers both this call and a tail call of itself, so that the two can be one loop.
    fn looping_signature(&mut self, x: &Symbolic, y: &Symbolic) -> Result<Option<Signature>, Decline> {
        let (x, y) = (self.signature.x.join(self.shape(x)?), self.signature.y.join(self.shape(y)?));
        Ok(x.zip(y).map(|(x, y)| Signature { x, y, ..self.signature }))
    }

    fn give(&mut self, result: Symbolic, shy: bool) -> Result<(), Decline> {
        let own = Returns { shape: self.shape(&result)?, shy };
        let known = self.compiler.returns.get(&self.signature).copied();
        let shape = match known {
            _ if matches!(own.shape, Shape::Array(_)) => return Err("its result is a large array".into()),
            Some(known) => {
                known.shape.join(own.shape).filter(|_| known.shy == shy).ok_or("its results differ in kind")?
            }
            None => own.shape,
        };
        self.compiler.pass.is_stale |= known != Some(Returns { shape, shy });
        self.compiler.returns.insert(self.signature, Returns { shape, shy });
        let results = self.flatten([(shape, &result)]);
        self.code.finish(results);
        Ok(())
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Symbolic, Decline> {
        let (bound, mut values) = self.bind(expression)?;
        self.run(&bound.steps, &mut values)?;
        Ok(bound.result.map_or(Symbolic::Absent, |at| values.swap_remove(at)))
    }

    /// Binds a statement, translating its steps as far as the last question that the binder asks.
    fn bind(&mut self, expression: &Expression) -> Result<(Bound, Vec<Symbolic>), Decline> {
        let (mut values, mut outcome) = (Vec::new(), Ok(()));
        let bound = bind(expression, &mut |steps: &[Step]| {
            if outcome.is_ok() {
                outcome = self.run(steps, &mut values);
            }
            values.last().filter(|_| outcome.is_ok()).map_or(Category::Subject, |value| self.category(value))
        });
        outcome.map(|()| (bound, values))
    }

    /// Translates the steps that have no values yet.
    fn run(&mut self, steps: &[Step], values: &mut Vec<Symbolic>) -> Result<(), Decline> {
        for step in &steps[values.len()..] {
            if self.is_too_long() {
                return Err("it is too long".into());
            }
            values.push(self.step(&step.op, values)?);
        }
        Ok(())
    }

    pub fn is_too_long(&mut self) -> bool {
        self.work += 1;
        self.work.max(self.code.size()) > MAX_SIZE
    }

    fn step(&mut self, op: &Op, values: &[Symbolic]) -> Result<Symbolic, Decline> {
        let get = |at: &usize| values[*at].clone();
        let train = |train| Ok(Symbolic::Train(Rc::new(train)));
        match op {
            Op::Literal(written) => {
                let value = literal::value(written, &self.body.numerics()).map_err(|error| error.message.clone())?;
                self.constant(&value)
            }
            Op::Load(variable) => self.load(variable),
            Op::Peek { variable, fields } if fields.is_empty() => self.load(variable),
            // No array here holds a function, and any subject says so.
            Op::IsCallable(_) => Ok(Symbolic::Vector(Vec::new())),
            Op::Strand(items) => self.vector(items.iter().map(get)),
            Op::List(entries) if entries.iter().all(|it| it.key.is_none()) => {
                self.vector(entries.iter().map(|it| get(&it.value)))
            }
            Op::Select { from, selector } => {
                let positions = self.positions(selector, values)?;
                self.read(&get(from), &positions)
            }
            Op::Mark { subject, mark: Mark::Power(exponent) } => {
                let exponent = self.constant(&Value::Int(*exponent, Type::weak(Kind::Int)))?;
                self.pervade(Operation::Primitive(Primitive::Star), Some(get(subject)), exponent)
            }
            Op::Mark { subject, mark: Mark::Convert(to) } => {
                self.pervade(Operation::Convert(literal::conversion(*to)), None, get(subject))
            }
            Op::Call { left, function, right } => self.call(&get(function), left.as_ref().map(get), get(right)),
            Op::Assign { target: Target::Pattern(pattern), value } => {
                self.assign(pattern, get(value)).map(|()| get(value))
            }
            Op::Assign { target, value } => {
                self.update(target, values, |_, _| Ok(get(value)), false).map(|()| get(value))
            }
            Op::Modify { target, function, value: Some(value) } => {
                let change = |this: &mut Self, old: Option<Symbolic>| this.call(&get(function), old, get(value));
                self.update(target, values, change, true).map(|()| get(value))
            }
            Op::BindLeft { left, function } => train(Train::BoundLeft(get(left), get(function))),
            Op::Atop { outer, inner } => train(Train::Atop(get(outer), get(inner))),
            Op::Fork { left, middle, right } => train(Train::Fork(get(left), get(middle), get(right))),
            Op::Derive { left, operator }
                if self.category(&values[*left]) == Category::Function
                    && matches!(&values[*operator], Symbolic::Tacit(it) if matches!(form(it), Some(Form::Operator(Operator::TildeDiaeresis)))) =>
            {
                train(Train::Swapped(get(left)))
            }
            Op::Dfn(_) => Err("it defines a dfn".into()),
            Op::Output(_) | Op::Input => Err("it reads or writes with ⎕".into()),
            _ => {
                let constant = &mut |at: usize| match &values[at] {
                    Symbolic::Tacit(value) | Symbolic::Atom(Number { constant: Some(value), .. }) => Ok(value.clone()),
                    _ => Err(burin_eval_core::error!(Domain, "it gives an operator a dfn or a computed operand")),
                };
                let function = operators::form_function(op, constant).map_err(|error| error.message.clone())?;
                function
                    .filter(|it| it.is_atom())
                    .map(Symbolic::Tacit)
                    .ok_or_else(|| "it uses keys, rows or a scope".into())
            }
        }
    }

    fn category(&self, value: &Symbolic) -> Category {
        match value {
            Symbolic::Absent => Category::Absent,
            Symbolic::Tacit(function) => category(function),
            Symbolic::Dfn(_) | Symbolic::Train(_) => Category::Function,
            _ => Category::Subject,
        }
    }

    fn load(&mut self, variable: &Variable) -> Result<Symbolic, Decline> {
        if let Some(local) = self.locals.get(variable) {
            return Ok(local.clone());
        }
        let at = self.outer(variable);
        match self.compiler.outer.variables[at].holds.clone() {
            Holds::Dfn(_) if self.compiler.body(at).is_some_and(|it| it.dfn.kind == DfnKind::Function) => {
                Ok(Symbolic::Dfn(at))
            }
            Holds::Tacit(function) => Ok(Symbolic::Tacit(function)),
            Holds::Atom(of) => Ok(Symbolic::Atom(self.read_cell(at, of))),
            Holds::Array { .. } => Ok(Symbolic::Array(at, self.effects)),
            _ => Err(format!("{} isn't a simple array, an atom or a plain function", variable.text())),
        }
    }

    fn outer(&mut self, variable: &Variable) -> usize {
        let symbol = self.compiler.names.intern(variable.text());
        self.compiler.variable(Source::Name(self.signature.dfn, symbol))
    }

    fn positions(&mut self, selector: &Selector, values: &[Symbolic]) -> Result<Vec<Symbolic>, Decline> {
        match selector {
            Selector::Items(items) => Ok(items.iter().map(|&at| values[at].clone()).collect()),
            Selector::Subscript(positions) => positions.iter().map(|&at| self.constant(&Value::int(at))).collect(),
            Selector::Field(_) | Selector::List(_) => Err("it selects by key".into()),
        }
    }

    fn assign(&mut self, pattern: &Pattern, value: Symbolic) -> Result<(), Decline> {
        match (pattern, value) {
            (Pattern::Variable(variable, _), value) => drop(self.locals.insert(variable.clone(), value)),
            (Pattern::Positions(patterns), Symbolic::Vector(items)) if items.len() == patterns.len() => {
                for (pattern, item) in patterns.iter().zip(items).rev() {
                    self.assign(pattern, Symbolic::Atom(item))?;
                }
            }
            _ => return Err("it takes apart something other than a short vector".into()),
        }
        Ok(())
    }

    /// Writes to the nearest binding of a name, or to one item of it. `change` gets the old value if it `reads`.
    fn update(
        &mut self,
        target: &Target,
        values: &[Symbolic],
        change: impl FnOnce(&mut Self, Option<Symbolic>) -> Result<Symbolic, Decline>,
        reads: bool,
    ) -> Result<(), Decline> {
        let (variable, positions) = match target {
            Target::Pattern(Pattern::Variable(variable, _)) => (variable, None),
            Target::Path { variable, selectors, .. } if selectors.len() == 1 => {
                (variable, Some(self.positions(&selectors[0], values)?))
            }
            _ => return Err("it writes through a selection".into()),
        };
        let whole = self.load(variable)?;
        let old = positions.as_ref().map_or_else(
            || Ok(whole.clone()),
            |positions| if reads { self.read(&whole, positions) } else { Ok(Symbolic::Absent) },
        )?;
        let new = change(self, Some(old))?;
        match (self.locals.contains_key(variable), positions) {
            (true, None) => drop(self.locals.insert(variable.clone(), new)),
            (true, Some(positions)) => {
                let changed = self.replace_item(whole, &positions, new)?;
                self.locals.insert(variable.clone(), changed);
            }
            (false, positions) => {
                let at = self.outer(variable);
                self.write(at, positions.as_deref(), new)?;
            }
        }
        Ok(())
    }
}

fn present(value: Symbolic) -> Result<Symbolic, Decline> {
    if matches!(value, Symbolic::Absent) { Err("it needs a left argument".into()) } else { Ok(value) }
}

impl Symbolic {
    /// The value that some registers hold.
    pub fn of(shape: Shape, registers: &[ir::Value], effects: usize) -> Self {
        match shape {
            Shape::Atom { kind, weak } => {
                let weak = weak.map_or_else(|| Weak::Computed(registers[1]), Weak::Known);
                Self::Atom(Number { weak, ..Number::strong(registers[0], kind) })
            }
            Shape::Vector { kind, .. } => {
                Self::Vector(registers.iter().map(|&value| Number::strong(value, kind)).collect())
            }
            Shape::Array(variable) => Self::Array(variable, effects),
            Shape::Absent | Shape::Other => Self::Absent,
        }
    }
}

impl Number {
    pub fn strong(value: ir::Value, kind: Kind) -> Self {
        Self { value, kind, weak: Weak::Known(false), constant: None }
    }
}
