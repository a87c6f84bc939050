//! Following a statement's steps: where its calls are written, the work that doesn't pass through `apply`, and how
//! origins pass from step to step.

use burin_analysis_bpl::hir::Mark;
use burin_analysis_bpl::step::{self, Op, Selector, Target};
use burin_array::{Array, Value};
use burin_eval_core::trace::{Kind, Shown, Step};
use burin_eval_core::{Error, Result};
use burin_glyphs::bpl::Primitive;
use burin_syntax_core::TextRange;

use super::origins::{self, Arguments, Flow};
use super::{Mention, Shared, Tracer, describe};
use crate::function::primitive;
use crate::path::Level;
use crate::plan::{Code, Prepared, Statement};
use crate::steps::{Outcome, Run, Use};
use crate::{Interpreter, Returned};

/// What is known of a running statement.
#[derive(Default)]
struct Watch {
    /// For each step so far, the origins of its value among the arguments of the enclosing dfn.
    flows: Vec<Flow>,
    /// The step that is running, if it was recorded from here.
    open: Option<Open>,
    result: Option<usize>,
}

enum Open {
    /// A call that the statement makes by itself, with its arguments if origins are wanted.
    Call(Action, Option<Arguments>),
    Write,
}

enum Action {
    Primitive(Primitive),
    Select(Level),
    /// One that leaves each item in its place.
    Itemwise,
}

impl Interpreter {
    #[cold]
    #[inline(never)]
    pub(crate) fn run_traced(&mut self, tracer: Shared, statement: Statement, usage: Use) -> Result<Outcome> {
        let (is_outermost, usage) = tracer.borrow_mut().enter_statement(statement, usage);
        let mut watch = Box::<Watch>::default();
        let outcome = self.run_watched(statement, usage, |this, run, at| {
            let tracer = &mut *tracer.borrow_mut();
            watch.after(tracer, this, run, at);
            watch.before(tracer, this, run, at + 1);
        });
        tracer.borrow_mut().leave_statement(self, &mut watch, is_outermost, &outcome);
        outcome
    }
}

impl Tracer {
    #[inline(never)]
    fn enter_statement(&mut self, Statement { expression, code, .. }: Statement, usage: Use) -> (bool, Use) {
        let is_outermost = !std::mem::replace(&mut self.in_statement, true);
        if is_outermost {
            let whole = mention(code, expression.range, expression.range);
            self.recorder.enter(false, |sources| {
                let place = Some(sources.place(&whole.source, whole.range.clone(), whole.extent.clone()));
                Step { place, ..Step::new(Kind::Statement, whole.text(), "") }
            });
        }
        // A tail call would end its caller early. Traces are shallow, so a loop soon gets its tail calls back.
        (is_outermost, if usage == Use::Tail && !self.recorder.is_muted() { Use::Value } else { usage })
    }

    #[inline(never)]
    fn leave_statement(
        &mut self,
        this: &Interpreter,
        watch: &mut Watch,
        is_outermost: bool,
        outcome: &Result<Outcome>,
    ) {
        let error = outcome.as_ref().err().map(Error::to_string);
        self.next = None;
        if watch.open.is_some() {
            self.recorder.leave(|step| step.error.clone_from(&error));
        }
        if let Ok(Outcome::TailCall(_)) = outcome {
            self.recorder.enter(false, |_| unreachable!("tail calls are made only inside steps that are left out"));
            self.recorder.leave(|_| {});
        }
        if let Some(call) = self.calls.last_mut().filter(|_| !self.recorder.is_muted()) {
            call.parts = watch.result.and_then(|at| watch.flows.get(at)).into_iter().cloned().collect();
        }
        if is_outermost {
            self.in_statement = false;
            self.recorder.leave(|step| {
                step.error = error;
                if let Ok(Outcome::Done(Returned { value: Some(value), shy: false })) = outcome {
                    step.outputs.push(describe::displayed(this, value));
                }
            });
        }
    }
}

impl Watch {
    /// Starts the record of a step that is about to run, while its operands are still in their registers.
    #[inline(never)]
    fn before(&mut self, tracer: &mut Tracer, this: &Interpreter, run: &Run, at: usize) {
        let Some(step) = run.plan.steps.get(at) else { return };
        let (here, look) = (|| mention(run.code, step.range, step.extent), |at: usize| this.look(run, at));
        // A mark or a selection has no function of its own, so it shows as the dfn that would do the same.
        let postfix = |action, name: &str, y| Some((action, name.to_owned(), true, None, look(y)?));
        let call = match (&step.op, &run.plan.prepared[at]) {
            (_, &Prepared::Pervasive { primitive, left, right, .. }) => look(right).map(|y| {
                let name = describe::valence(primitive.record(), left.is_some());
                (Action::Primitive(primitive), name, false, left.and_then(look), y)
            }),
            (Op::Call { function, .. }, _) => {
                tracer.next = Some(Mention { is_train: is_train(&run.plan.steps[*function].op), ..here() });
                None
            }
            (Op::Select { from, selector }, _) => level(selector, look).and_then(|level| {
                postfix(Action::Select(level), if let Selector::Field(_) = selector { "field" } else { "index" }, *from)
            }),
            (Op::Mark { subject, mark }, _) => match mark {
                Mark::Power(_) => postfix(Action::Itemwise, "power", *subject),
                Mark::Convert(_) => postfix(Action::Itemwise, "convert", *subject),
                _ => postfix(Action::Primitive(Primitive::CircleBackslash), "transpose", *subject),
            },
            (Op::Output(value), _) => look(*value).map(|y| (Action::Itemwise, "print".into(), false, None, y)),
            // A definition computes nothing, and its text is there to read.
            (Op::Assign { value, .. }, _) if matches!(look(*value), Some(Value::Function(_))) => None,
            (Op::Assign { .. } | Op::Modify { .. }, _) => {
                tracer.recorder.enter(false, |sources| {
                    let whole = mention(run.code, step.extent, step.extent);
                    let place = Some(sources.place(&whole.source, here().range, whole.extent.clone()));
                    Step { place, ..Step::new(Kind::Statement, whole.text(), "assign") }
                });
                self.open = Some(Open::Write);
                None
            }
            _ => None,
        };
        let Some((action, name, is_postfix, x, y)) = call else { return };
        let is_kept = tracer.recorder.enter(false, |sources| {
            let here = here();
            let code = match step.op {
                Op::Output(_) => "⎕←".into(),
                _ if is_postfix => format!("{{⍵{}}}", here.text()),
                _ => here.text().into(),
            };
            let place = Some(sources.place(&here.source, here.range, here.extent));
            Step { place, inputs: describe::arguments(this, x, y), ..Step::new(Kind::Call, code, name) }
        });
        tracer.missed += u64::from(!is_kept);
        self.open = Some(Open::Call(action, is_kept.then(|| Arguments::of(x, y)).flatten()));
    }

    #[inline(never)]
    fn after(&mut self, tracer: &mut Tracer, this: &Interpreter, run: &Run, at: usize) {
        let (step, value) = (&run.plan.steps[at], this.look(run, at));
        // A call on a target's path is put off, and has no origins of its own.
        if tracer.next.take().is_some() {
            tracer.returned.clear();
        }
        match (self.open.take(), &step.op) {
            (Some(Open::Call(action, arguments)), _) => {
                let flow = arguments.zip(value).map(|(arguments, result)| match action {
                    Action::Primitive(glyph) => arguments.call(&this.cx, &primitive(glyph), None, result),
                    Action::Select(level) => arguments.moved(result, |_, y| level.read(&this.cx, y).ok()),
                    Action::Itemwise => arguments.right(),
                });
                tracer.returned = flow.unwrap_or_default();
                tracer.leave_step(this, Ok(value));
            }
            (Some(_), Op::Assign { target, .. } | Op::Modify { target, .. }) => {
                tracer.recorder.leave(|step| step.outputs = written(this, target));
            }
            _ => {}
        }
        if tracer.recorder.is_muted() {
            return;
        }
        if let Some(f @ Value::Function(_)) = value {
            tracer.mention(f, Mention { is_train: is_train(&step.op), ..mention(run.code, step.extent, step.extent) });
        }
        let flow = self.flow(tracer, this, step, value);
        self.flows.push(flow);
        self.result = run.plan.result;
    }

    /// The origins of the value of a step that has just run.
    fn flow(&self, tracer: &mut Tracer, this: &Interpreter, step: &step::Step, value: Option<&Value>) -> Flow {
        let Some(names) = tracer.calls.last_mut().map(|call| &mut call.names) else { return Flow::new() };
        let operands: Vec<_> = step.op.operands().into_iter().map(|at| &self.flows[at]).collect();
        let size = value.map_or(0, Value::size);
        match &step.op {
            Op::Load(variable) => names.get(variable.text()).cloned().unwrap_or_default(),
            Op::Call { left, right, .. } => origins::through(
                &tracer.returned,
                &Vec::from_iter(left.iter().chain([right]).map(|&at| &self.flows[at])),
            ),
            Op::Select { .. } | Op::Mark { .. } => origins::through(&tracer.returned, &operands[..1]),
            Op::Strand(_) | Op::List(_) if operands.len() == size => {
                operands.iter().map(|&item| origins::union([item])).collect()
            }
            Op::Assign { target: Target::Pattern(step::Pattern::Variable(variable, _)), value } => {
                names.insert(variable.text().into(), self.flows[*value].clone());
                self.flows[*value].clone()
            }
            Op::Assign { target, .. } | Op::Modify { target, .. } => {
                for name in target.variables().into_iter().map(|it| it.text()) {
                    let sources = origins::union(operands.iter().copied().chain(names.get(name)));
                    names.insert(name.into(), origins::spread(sources, this.get(name).map_or(0, |it| it.size())));
                }
                origins::spread(origins::union(operands), size)
            }
            Op::Output(_) => operands[0].clone(),
            _ => origins::spread(origins::union(operands), size),
        }
    }
}

fn mention(code: &Code, range: TextRange, extent: TextRange) -> Mention {
    Mention { source: code.source.clone(), range: code.bytes(range), extent: code.bytes(extent), is_train: false }
}

fn is_train(op: &Op) -> bool {
    matches!(op, Op::Fork { .. } | Op::Atop { .. } | Op::BindLeft { .. })
}

/// What a selector will select, found without consuming its operands.
fn level<'a>(selector: &Selector, look: impl Fn(usize) -> Option<&'a Value>) -> Option<Level> {
    let plain = |&at: &usize| Some(look(at)?.plain().clone());
    Some(match selector {
        Selector::Field(name) => Level::Field(name.clone()),
        Selector::Subscript(positions) => Level::At(positions[..].into()),
        Selector::List(list) => Level::Paired(plain(list)?),
        Selector::Items(items) => {
            Level::Paired(Array::list(items.iter().map(plain).collect::<Option<_>>()?).ok()?.into())
        }
    })
}

fn written(this: &Interpreter, target: &Target) -> Vec<Shown> {
    let names = target.variables().into_iter().map(|variable| variable.text());
    names.filter_map(|name| Some(describe::value(this, name, &this.get(name)?))).collect()
}
