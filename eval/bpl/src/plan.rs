//! A statement's steps, with all that can be worked out before they run.
//!
//! A plan is made when its statement first runs, guessing each category from what the names hold then. Where a guess
//! turns out wrong, the plan for the true answer is made and kept beside it, so each reading is bound only once.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use burin_analysis_bpl::hir::{Expression, Name, Variable};
use burin_analysis_bpl::step::{Bound, Category, Op, Selector, Shyness, Step, Target};
use burin_analysis_bpl::{bind, rebind};
use burin_array::{Numerics, Value};
use burin_eval_core::{Error, ErrorKind, Site, Source, error};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_syntax_bpl::Fault;
use burin_syntax_core::TextRange;
use rustc_hash::FxHashMap;

use crate::dfn::Body;
use crate::function::{self, Form, as_primitive, category, form, is_callable, pervades};
use crate::names::Place;
use crate::{Interpreter, literal, operators};

/// Where some code came from.
#[derive(Clone, Debug)]
pub struct Code {
    pub source: Arc<Source>,
    /// Where its top-level statement starts.
    pub offset: usize,
    /// The settings that were in force when it was read.
    pub numerics: Numerics,
    /// Whether it may read `$e`.
    pub in_handler: bool,
}

/// A statement about to run.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub expression: &'a Expression,
    pub code: &'a Rc<Code>,
    pub cache: &'a Cache,
    /// In a dfn: the locals that no line after this one mentions may move at their last use.
    pub line: Option<usize>,
}

pub type Cache = OnceCell<Rc<Plan>>;

#[derive(Debug)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub prepared: Vec<Prepared>,
    pub waits: Vec<Wait>,
    pub result: Option<usize>,
    pub shyness: Shyness,
    /// The plans to go on with when the check at a step finds another category.
    alternatives: RefCell<Vec<(usize, Category, Rc<Plan>)>>,
}

/// Whether a step's value may wait, to be computed in one pass with the call that uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Never,
    /// There may be an effect in between, which its failure should prevent.
    IfSure,
    Always,
}

#[derive(Debug)]
pub enum Prepared {
    Nothing,
    /// The step needn't run: what uses its value reads this.
    Constant(Value),
    Load {
        place: Place,
        is_last_use: bool,
    },
    /// A call of a primitive that pervades.
    Pervasive {
        primitive: Primitive,
        left: Option<usize>,
        right: usize,
        function: Value,
    },
    /// The variables that the step names, from left to right.
    Places(Vec<Place>),
    Dfn(Rc<Body>),
    Scope(Cache),
}

impl Interpreter {
    #[inline]
    pub(crate) fn plan(&mut self, statement: Statement) -> Rc<Plan> {
        let make = || {
            let bound = bind(statement.expression, &mut |steps: &[Step]| self.guess(steps));
            self.prepare(bound, statement)
        };
        statement.cache.get_or_init(make).clone()
    }

    /// The plan that has the same steps up to `at`, where the value turned out to have another category.
    pub(crate) fn replan(&mut self, plan: &Plan, at: usize, actual: Category, statement: Statement) -> Rc<Plan> {
        if let Some((.., known)) = plan.alternatives.borrow().iter().find(|it| it.0 == at && it.1 == actual) {
            return known.clone();
        }
        let bound = rebind(statement.expression, &plan.steps[..=at], actual, &mut |steps: &[Step]| self.guess(steps));
        let other = self.prepare(bound, statement);
        plan.alternatives.borrow_mut().push((at, actual, other.clone()));
        other
    }

    /// The likely answer to the question that the last step asks.
    fn guess(&mut self, steps: &[Step]) -> Category {
        let last = steps.len() - 1;
        match &steps[last].op {
            Op::Load(variable) => self.peek(variable, &[]),
            Op::Peek { variable, fields } => self.peek(variable, fields),
            Op::IsCallable(at) => {
                let is_function = |at: usize| matches!(steps[at].op, Op::Primitive(_) | Op::Dfn(_) | Op::Derive { .. });
                let callable = match &steps[*at].op {
                    Op::List(entries) => entries.iter().any(|entry| is_function(entry.value)),
                    _ => self.foresee(steps, *at).is_some_and(|value| is_callable(&value)),
                };
                if callable { Category::Function } else { Category::Subject }
            }
            _ => self.foresee(steps, last).map_or(Category::Subject, |value| category(&value)),
        }
    }

    /// What a name, or a path of fields from one, holds now.
    fn foresee(&mut self, steps: &[Step], mut at: usize) -> Option<Value> {
        let mut fields = Vec::new();
        while let Op::Select { from, selector: Selector::Field(name) } = &steps[at].op {
            fields.push(name.clone());
            at = *from;
        }
        fields.reverse();
        if let Op::Load(variable) = &steps[at].op { self.follow(variable, &fields) } else { None }
    }

    fn follow(&mut self, variable: &Variable, fields: &[Name]) -> Option<Value> {
        let place = self.names.place(variable.text());
        fields.iter().try_fold(self.names.get(place)?, |value, name| value.plain().as_array()?.field(name))
    }

    /// The category of `variable.field.field…`.
    pub(crate) fn peek(&mut self, variable: &Variable, fields: &[Name]) -> Category {
        match self.follow(variable, fields) {
            Some(value) => category(&value),
            None if *variable == Variable::Alpha && self.names.in_call() && self.follow(variable, &[]).is_none() => {
                Category::Absent
            }
            None => Category::Subject,
        }
    }

    fn prepare(&mut self, Bound { steps, result, shyness }: Bound, statement: Statement) -> Rc<Plan> {
        let mut prepared = Vec::with_capacity(steps.len());
        for step in &steps {
            prepared.push(self.prepare_step(&step.op, &prepared, statement.code));
        }
        if let (Some(line), Some(body), Some(_)) = (statement.line, self.names.body(), result) {
            mark_last_uses(&steps, &mut prepared, body, line);
        }
        let waits = waits(&steps, &prepared);
        Rc::new(Plan { steps, prepared, waits, result, shyness, alternatives: RefCell::default() })
    }

    /// A constant that can't be made is left to fail when its step runs.
    fn prepare_step(&mut self, op: &Op, earlier: &[Prepared], code: &Rc<Code>) -> Prepared {
        let constant = |at: usize| if let Prepared::Constant(value) = &earlier[at] { Some(value) } else { None };
        match op {
            Op::Literal(it) => literal::value(it, &code.numerics).map_or(Prepared::Nothing, Prepared::Constant),
            Op::Load(it) => Prepared::Load { place: self.names.place(it.text()), is_last_use: false },
            Op::Dfn(dfn) => {
                let route = self.lasting_route();
                Prepared::Dfn(Rc::new(Body::new(dfn.clone(), code.clone(), &mut self.names, route)))
            }
            Op::Scope { .. } => Prepared::Scope(Cache::default()),
            Op::Call { left, function, right } => match constant(*function).and_then(as_primitive) {
                Some(primitive) if pervades(primitive, left.is_some()) && primitive.record().effects.is_empty() => {
                    Prepared::Pervasive {
                        primitive,
                        left: *left,
                        right: *right,
                        function: function::primitive(primitive),
                    }
                }
                _ => Prepared::Nothing,
            },
            Op::Peek { variable, .. } | Op::Track(variable) => {
                Prepared::Places(vec![self.names.place(variable.text())])
            }
            Op::AttachRule { name, .. } => Prepared::Places(vec![self.names.place(name)]),
            Op::Assign { target, .. } | Op::Modify { target, .. } => Prepared::Places(match target {
                Target::Pattern(all) => all.variables().iter().map(|(it, _)| self.names.place(it.text())).collect(),
                Target::Path { variable, .. } | Target::Selection { variable, .. } => {
                    vec![self.names.place(variable.text())]
                }
            }),
            _ => {
                let take = &mut |at| constant(at).cloned().ok_or_else(|| error!(Value, "not a constant"));
                operators::form_function(op, take).ok().flatten().map_or(Prepared::Nothing, Prepared::Constant)
            }
        }
    }
}

/// Marks each read of a local whose value nothing reads again.
fn mark_last_uses(steps: &[Step], prepared: &mut [Prepared], body: &Body, line: usize) {
    let mut is_read_later = FxHashMap::default();
    for (step, prepared) in steps.iter().zip(prepared).rev() {
        match prepared {
            Prepared::Load { place, is_last_use } => {
                let later = is_read_later.insert(place.symbol, true);
                *is_last_use = place.slot.is_some_and(|slot| {
                    !body.is_shared(slot) && !later.unwrap_or_else(|| body.is_mentioned_after(slot, line))
                });
            }
            Prepared::Places(places) => {
                let overwrites = matches!(step.op, Op::Assign { target: Target::Pattern(_), .. });
                is_read_later.extend(places.iter().map(|place| (place.symbol, !overwrites)));
            }
            _ => {}
        }
    }
}

/// A value may wait if a call or a mark uses it.
fn waits(steps: &[Step], prepared: &[Prepared]) -> Vec<Wait> {
    let (mut waits, mut last_effect) = (vec![Wait::Never; steps.len()], None);
    for (at, step) in steps.iter().enumerate() {
        if matches!(step.op, Op::Call { .. } | Op::Mark { .. }) {
            for operand in step.op.operands() {
                waits[operand] = if last_effect > Some(operand) { Wait::IfSure } else { Wait::Always };
            }
        }
        let is_pure = match &step.op {
            Op::Call { function, .. } => prepared[*function]
                .constant()
                .is_some_and(|f| as_primitive(f).or(as_fold(f)).is_some_and(|it| it.record().effects.is_empty())),
            Op::Assign { .. } | Op::Modify { .. } | Op::AttachRule { .. } | Op::Output(_) => false,
            Op::Input | Op::Scope { .. } => false,
            _ => true,
        };
        if !is_pure {
            last_effect = Some(at);
        }
    }
    waits
}

/// The primitive of `p/` or `p⌿`.
fn as_fold(f: &Value) -> Option<Primitive> {
    match form(f)? {
        Form::Monadic(Operator::Slash | Operator::SlashBar, operand) => as_primitive(operand),
        _ => None,
    }
}

impl Prepared {
    #[inline]
    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub fn places(&self) -> &[Place] {
        if let Self::Places(places) = self { places } else { &[] }
    }
}

impl Code {
    /// Adds a range of this code to the places that an error passed through.
    #[cold]
    pub fn locate(&self, mut error: Error, range: TextRange) -> Error {
        error.sites.push(Site { source: self.source.clone(), range: self.bytes(range) });
        error
    }

    /// Where a range of its statement is in the source.
    pub fn bytes(&self, range: TextRange) -> std::ops::Range<usize> {
        self.offset + usize::from(range.start())..self.offset + usize::from(range.end())
    }
}

pub fn error_kind(fault: Fault) -> ErrorKind {
    match fault {
        Fault::Syntax => ErrorKind::Syntax,
        Fault::Value => ErrorKind::Value,
        Fault::Domain => ErrorKind::Domain,
        Fault::Limit => ErrorKind::Limit,
    }
}
