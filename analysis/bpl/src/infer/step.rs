//! The fact that each kind of step gives.

use burin_glyphs::bpl::{Operator, Primitive};
use burin_layout::Keys;

use super::frame::Lookup;
use super::{Inference, Outcome, Place, agreement, fail, literal, scalar, select, structure};
use crate::code::Code;
use crate::fact::{Axis, Build, Closure, Content, Fact, Function, Kind, Subject};
use crate::hir::{Mark, Name};
use crate::step::{Category, Entry, Op, Selector};

impl Inference<'_> {
    /// `is_lost` says that this step may not really run, so only what its own text decides is known.
    pub(super) fn step(&mut self, op: &Op, facts: &[Fact], place: Place, is_lost: bool) -> Outcome {
        let fact = |value: &usize| facts[*value].clone();
        let built = |build, parts| Ok(Function::Built(build, parts).into());
        match op {
            Op::Literal(literal) => literal::fact(literal, self.inputs.has_other_numerics),
            Op::Load(variable) => self.load(variable, place.frame),
            // A selection that is written to may name keys that aren't there yet.
            Op::Track(variable) => self.load(variable, place.frame).map(|it| it.blurred()),
            Op::Primitive(primitive) => Ok(Function::Primitive(*primitive).into()),
            Op::Operator(operator) => Ok(Function::Operator(*operator).into()),
            Op::System(system) => Ok(Function::System(*system).into()),
            Op::Dfn(dfn) => {
                let closure = Closure { dfn: dfn.clone(), home: place.home, parent: Self::parent(place.frame) };
                Ok(Function::Dfn(closure).into())
            }
            Op::Input => Ok(Fact::data()),
            Op::CaughtError if place.dfn.is_none() => fail(Code::MissingValue, "`$e` only has a value in a handler"),
            Op::CaughtError => Ok(Fact::data()),
            Op::Peek { variable, fields } => Ok(match self.look_up(variable, place.frame) {
                Lookup::Found(fact) => peek(fact, fields),
                Lookup::Undefined => Fact::data(),
            }),
            Op::IsCallable(value) => Ok(match facts[*value].subject().and_then(is_callable) {
                Some(true) => Function::Unknown(Category::Function).into(),
                Some(false) => Fact::data(),
                None => Fact::UNKNOWN,
            }),
            Op::Select { from, selector } => select::select(&facts[*from], selector, facts),
            Op::Scope { record, body } => self.scope(&facts[*record], body, place, is_lost),
            Op::Assign { .. } | Op::Modify { .. } if is_lost => {
                self.forget(op, place.frame);
                Ok(Fact::UNKNOWN)
            }
            _ if is_lost => Ok(Fact::UNKNOWN),

            Op::AsFunction(array) => built(Build::Items, vec![fact(array)]),
            Op::Strand(values) => Ok(vector(values.iter().map(fact).collect())),
            Op::List(entries) => list(entries, facts),
            Op::Cells(rows) => {
                Ok(agreement::assemble(&[Axis::plain(rows.len())], &Vec::from_iter(rows.iter().map(fact))))
            }
            Op::Mark { subject, mark } => self.mark(&facts[*subject], *mark),
            Op::Join { left, right, .. } => {
                let sum = self.primitive(Primitive::Plus, Some(&facts[*left]), &facts[*right])?;
                Ok(scalar::with_leaves(&sum, Kind::Number))
            }
            Op::SelectResult { function, selector: Selector::Field(name) } => {
                built(Build::Field(name.clone()), vec![fact(function)])
            }
            Op::SelectResult { .. } => Ok(Function::Unknown(Category::Function).into()),
            Op::Axes { function, axes } => {
                let axes = Subject::vector(axes.len(), Kind::Integer).with_wholes(Some(axes.to_vec()));
                Ok(Function::derived(Operator::QuadColon, [fact(function), axes.into()]))
            }
            Op::MarkFunction { function, mark } => match *mark {
                Mark::Power(count) => {
                    let count = Subject::number(Kind::Integer, Some(count));
                    Ok(Function::derived(Operator::StarDiaeresis, [fact(function), count.into()]))
                }
                Mark::Convert(to) => built(Build::Converted(to), vec![fact(function)]),
                _ => Ok(Subject::from_items(Vec::new(), vec![fact(function)]).into()),
            },
            Op::Supply { operator, right } => built(Build::Supplied, vec![fact(operator), fact(right)]),
            Op::Derive { left, operator } => match facts[*operator].function() {
                Some(Function::Built(Build::Supplied, parts)) => {
                    built(Build::Derived, vec![parts[0].clone(), fact(left), parts[1].clone()])
                }
                _ => built(Build::Derived, vec![fact(operator), fact(left)]),
            },
            Op::BindLeft { left, function } if facts[*left].subject().is_some() => {
                Ok(Function::derived(Operator::RightTailArrow, [fact(left), fact(function)]))
            }
            Op::BindLeft { .. } => Ok(Function::Unknown(Category::Function).into()),
            Op::Atop { outer, inner } => Ok(Function::derived(Operator::Jot, [fact(outer), fact(inner)])),
            Op::Fork { left, middle, right } => built(Build::Fork, vec![fact(left), fact(middle), fact(right)]),
            Op::Call { left, function, right } => {
                self.call(&facts[*function], left.map(|it| &facts[it]), &facts[*right])
            }
            Op::Assign { .. } | Op::Modify { .. } => {
                self.assign(op, facts, place.frame).inspect_err(|_| self.forget(op, place.frame))
            }
            Op::AttachRule { name, value, .. } => {
                self.load(&crate::hir::Variable::Name(name.clone()), place.frame).map(|_| fact(value))
            }
            Op::Output(value) if facts[*value].function().is_some() => {
                fail(Code::UnsuitableValue, format!("`⎕←` prints a subject, not a {}", facts[*value]))
            }
            Op::Output(value) => Ok(fact(value)),
            Op::Fail { fault, message } => fail(Code::from(*fault), message),
        }
    }

    fn mark(&mut self, subject: &Fact, mark: Mark) -> Outcome {
        match mark {
            Mark::Power(count) => {
                self.primitive(Primitive::Star, Some(subject), &Subject::number(Kind::Integer, Some(count)).into())
            }
            Mark::Convert(to) => Ok(scalar::convert(subject, to)),
            _ => Ok(subject.subject().map(|it| structure::transpose(it).into()).unwrap_or_default()),
        }
    }
}

fn vector(items: Vec<Fact>) -> Fact {
    Subject::from_items(vec![Axis::plain(items.len())], items).into()
}

fn list(entries: &[Entry], facts: &[Fact]) -> Outcome {
    let items: Vec<_> = entries.iter().map(|entry| facts[entry.value].clone()).collect();
    if entries.iter().all(|entry| entry.key.is_none()) {
        return Ok(vector(items));
    }
    let key = |entry: &Entry| match entry.key {
        Some(key) => facts[key].subject().filter(|key| key.is_string())?.text().cloned().map(Some),
        None => Some(None),
    };
    let Some(keys) = entries.iter().map(key).collect::<Option<Vec<_>>>() else {
        let kind = if items.iter().all(Fact::is_data) { Kind::Data } else { Kind::Any };
        return Ok(Subject::array(vec![Axis::default()], kind).into());
    };
    match Keys::new(keys) {
        Ok(keys) => Ok(Subject::from_items(vec![Axis::keyed(keys)], items).into()),
        Err(key) => fail(Code::UnsuitableValue, format!("this list has the key \"{key}\" twice")),
    }
}

/// A fact with the category of `value.field.field…`, which is a subject if there is no such thing.
fn peek(value: Fact, fields: &[Name]) -> Fact {
    fields.iter().fold(value, |value, name| match value.field(name) {
        Some(field) => field,
        None if value.is_data() || value.function().is_some() || !value.keys().is_empty() => Fact::data(),
        None => Fact::UNKNOWN,
    })
}

/// Whether an array has a function as a direct item.
pub(super) fn is_callable(array: &Subject) -> Option<bool> {
    match &array.content {
        _ if array.kind != Kind::Any => Some(false),
        Content::Items(items) if items.iter().any(|it| it.category() == Some(Category::Function)) => Some(true),
        Content::Items(items) if items.iter().all(|it| it.subject().is_some()) => Some(false),
        Content::Each(item) if item.subject().is_some() => Some(false),
        _ => None,
    }
}
