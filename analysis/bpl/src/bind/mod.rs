//! The binder: decides what is called on what, and lists the steps in the order that they run.
//!
//! It reads an expression from right to left, as evaluation does, and asks for a category only when it reaches the
//! token. No step depends on a later answer, which is what lets [`rebind`] resume a statement halfway through.
//!
//! This file regroups runs. [`term`] evaluates tokens and postfix forms, [`reduce`] combines what they give, and
//! [`assign`] finds the target of an arrow.

mod assign;
mod reduce;
mod term;

use burin_syntax_bpl::Fault;
use burin_syntax_core::{MAX_DEPTH, TextRange};
use reduce::{Entity, Level, Role};

use crate::hir::{Expression, Run, Term};
use crate::step::{Answers, Bound, Category, Op, Shyness, Step, Value};

pub fn bind(expression: &Expression, answers: &mut dyn Answers) -> Bound {
    let mut binder = Binder { steps: Vec::new(), answers, tracked: None, depth: 0 };
    let (result, shyness) = match binder.expression(expression) {
        Ok(entity) => (entity.value(), entity.shyness),
        Err(Failed) => (None, Shyness::Shown),
    };
    Bound { steps: binder.steps, result, shyness }
}

/// Binds again after a wrong guess. `ran` ends with the step whose value turned out to have the `actual` category.
pub fn rebind(expression: &Expression, ran: &[Step], actual: Category, answers: &mut dyn Answers) -> Bound {
    bind(expression, &mut |steps: &[Step]| match ran.get(steps.len() - 1) {
        Some(_) if steps.len() == ran.len() => actual,
        Some(step) => step.expect.expect("the same answers lead to the same questions"),
        None => answers.answer(steps),
    })
}

/// Binding has stopped, and the last step says why.
struct Failed;

type Binding<T> = Result<T, Failed>;

struct Binder<'a> {
    steps: Vec<Step>,
    answers: &'a mut dyn Answers,
    /// The variable that a selective assignment writes to, while its selection is being bound.
    tracked: Option<TextRange>,
    /// How many runs are waiting for the run on their left.
    depth: usize,
}

/// The runs of an expression that haven't been reached yet.
struct Runs<'e>(&'e [Run]);

impl<'e> Runs<'e> {
    fn pop(&mut self) -> Option<&'e Run> {
        self.0.split_off_last()
    }
}

impl Binder<'_> {
    fn expression<'e>(&mut self, expression: &'e Expression) -> Binding<Entity<'e>> {
        let mut runs = Runs(&expression.runs);
        let mut level = Level::default();
        if let Some(assignment) = &expression.assignment {
            let (rest, assigned) = self.assignment(assignment, &mut runs)?;
            let entity = self.run(rest, Some(assigned), &mut runs, &mut level)?;
            self.push(&mut level, entity)?;
        }
        while let Some(run) = runs.pop() {
            let entity = self.run(&run.terms, None, &mut runs, &mut level)?;
            self.push(&mut level, entity)?;
        }
        self.finish(level, expression.range)
    }

    /// Reduces a run to one entity. `last` is an assignment that ends it, and `outer` holds the runs on its right.
    fn run<'e>(
        &mut self,
        terms: &'e [Term],
        last: Option<Entity<'e>>,
        runs: &mut Runs<'e>,
        outer: &mut Level<'e>,
    ) -> Binding<Entity<'e>> {
        let mut level = Level::default();
        let mut count = 0;
        if let Some(last) = last {
            self.push(&mut level, last)?;
            count += 1;
        }
        for term in terms.iter().rev() {
            for entity in self.term(term, runs)?.into_iter().rev() {
                // A run that ends in a dyadic operator takes the whole next run as its operand.
                if count == 0
                    && terms.len() > 1
                    && matches!(entity.role, Role::DyadicOperator(_))
                    && let Some(operand) = outer.take_leftmost()
                {
                    self.push(&mut level, operand)?;
                }
                self.push(&mut level, entity)?;
                count += 1;
            }
        }
        // A run that starts with an operator takes the whole previous run as its operand.
        while count > 1 && level.starts_with_operator() && !runs.0.is_empty() {
            let operand = self.previous_run(runs, TextRange::default())?;
            self.push(&mut level, operand)?;
        }
        self.finish(level, terms.first().map(Term::extent).unwrap_or_default())
    }

    fn previous_run<'e>(&mut self, runs: &mut Runs<'e>, needed_at: TextRange) -> Binding<Entity<'e>> {
        let Some(run) = runs.pop() else {
            return self.fail(Fault::Syntax, needed_at, "there is nothing on the left for this to apply to");
        };
        if self.depth == MAX_DEPTH {
            return self.fail(Fault::Limit, run.range, format!("code can't nest more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let entity = self.run(&run.terms, None, runs, &mut Level::default())?;
        self.depth -= 1;
        Ok(entity)
    }

    fn emit(&mut self, op: Op, range: TextRange, extent: TextRange) -> Value {
        self.steps.push(Step { op, expect: None, range, extent });
        self.steps.len() - 1
    }

    /// Makes the last step a question.
    fn ask(&mut self) -> Category {
        let category = self.answers.answer(&self.steps);
        self.steps.last_mut().expect("a question follows its step").expect = Some(category);
        category
    }

    fn fail<T>(&mut self, fault: Fault, range: TextRange, message: impl Into<String>) -> Binding<T> {
        self.emit(Op::Fail { fault, message: message.into() }, range, range);
        Err(Failed)
    }

    /// The value of an entity, in a place where an absent `⍺` can't drop out.
    fn present(&mut self, entity: &Entity) -> Binding<Value> {
        match entity.value() {
            Some(value) => Ok(value),
            None => self.absent(entity.extent),
        }
    }

    fn absent<T>(&mut self, range: TextRange) -> Binding<T> {
        self.fail(Fault::Value, range, "`⍺` has no value in a call with one argument; `⍺←…` gives it a default")
    }
}
