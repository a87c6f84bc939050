//! What assignments do to the facts of names.

use burin_layout::Keys;

use super::agreement::same_length;
use super::{Inference, Outcome, fail, select};
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Subject};
use crate::hir::Variable;
use crate::step::{Op, Pattern, Selector, Target};

impl Inference<'_> {
    pub(super) fn assign(&mut self, op: &Op, facts: &[Fact], frame: usize) -> Outcome {
        let (target, function, value) = match op {
            Op::Assign { target, value } => (target, None, Some(&facts[*value])),
            Op::Modify { target, function, value } => (target, Some(&facts[*function]), value.map(|it| &facts[it])),
            _ => return Ok(Fact::UNKNOWN),
        };
        let given = value.cloned().unwrap_or_default();
        match (target, function) {
            (Target::Pattern(pattern), None) => {
                for (variable, fact) in destructure(pattern, &given)? {
                    self.frames[frame].set(variable, fact);
                }
            }
            (Target::Pattern(pattern), Some(function)) => {
                for (variable, part) in destructure(pattern, &given)? {
                    let old = self.load(variable, frame)?;
                    let new = self.modified(function, &old, value.map(|_| &part))?;
                    self.update(variable, new, frame);
                }
            }
            (Target::Path { variable, selectors, .. }, _) => {
                let old = self.load(variable, frame)?;
                let written = self.written(function, value, &old);
                if let (Some(old), [only], Some(value), None) =
                    (old.subject(), &selectors[..], value.and_then(Fact::subject), function)
                {
                    check_write(old, only, value, facts)?;
                }
                let is_position = |&it: &usize| {
                    facts[it].function().is_some() || facts[it].subject().is_some_and(|it| it.kind.is_number())
                };
                let new = match (old.subject(), &selectors[..]) {
                    (Some(record), [Selector::Field(name)]) if function.is_none() => with_field(record, name, written),
                    (Some(old), [Selector::Subscript(_), ..]) => with_items(old, &written, true),
                    (Some(old), [Selector::Items(values), ..]) => {
                        with_items(old, &written, values.iter().all(is_position))
                    }
                    (Some(old), [Selector::Field(name), ..]) => with_items(old, &written, old.is_keyed_by(name)),
                    (Some(old), _) => with_items(old, &written, false),
                    (None, _) => Fact::UNKNOWN,
                };
                self.update(variable, new, frame);
            }
            (Target::Selection { variable, .. }, _) => {
                let old = self.load(variable, frame)?;
                let written = self.written(function, value, &old);
                let new =
                    old.subject().filter(|_| written.subject().is_some()).map(|old| with_items(old, &written, false));
                self.update(variable, new.unwrap_or_default(), frame);
            }
        }
        Ok(given)
    }

    fn modified(&mut self, function: &Fact, old: &Fact, value: Option<&Fact>) -> Outcome {
        match value {
            Some(value) => self.call(function, Some(old), value),
            None => self.call(function, None, old),
        }
    }

    /// What is written into part of `old`.
    fn written(&mut self, function: Option<&Fact>, value: Option<&Fact>, old: &Fact) -> Fact {
        let part = |whole: &Fact| whole.subject().map(Subject::some_part).unwrap_or_default();
        match function {
            Some(function) => self.modified(function, &part(old), value.map(part).as_ref()).unwrap_or_default(),
            None => value.cloned().unwrap_or_default(),
        }
    }

    /// Notes an assignment whose value isn't known.
    pub(super) fn forget(&mut self, op: &Op, frame: usize) {
        match op {
            Op::Assign { target: Target::Pattern(pattern), .. } => {
                pattern.variables().into_iter().for_each(|(it, _)| self.frames[frame].set(it, Fact::UNKNOWN));
            }
            Op::Assign { target, .. } | Op::Modify { target, .. } => {
                target.variables().into_iter().for_each(|it| self.update(it, Fact::UNKNOWN, frame));
            }
            _ => {}
        }
    }
}

impl Subject {
    fn is_keyed_by(&self, key: &str) -> bool {
        self.axes.iter().flatten().next().and_then(Axis::keys).is_some_and(|keys| keys.position(key).is_some())
    }
}

/// A write to several items needs a value for each, or one for all.
fn check_write(old: &Subject, selector: &Selector, value: &Subject, facts: &[Fact]) -> Outcome<()> {
    let part = select::select(&old.clone().into(), selector, facts).unwrap_or_default();
    let plain_count = |it: &Subject| it.layout().filter(|it| it.rank() > 0 && !it.has_labels()).map(|it| it.count());
    let places = part.subject().filter(|_| old.kind.is_simple()).and_then(plain_count);
    let message = |places, items| format!("this writes {items} items to {places} places");
    same_length(places, plain_count(value).filter(|&count| count != 1), message)
}

/// An array after a write to some of its items.
fn with_items(old: &Subject, written: &Fact, keeps_shape: bool) -> Fact {
    let kind = old.kind.or(Kind::holding(written));
    // A write with a new key makes records and fill on the way.
    if keeps_shape { old.with_kind(kind.max(Kind::Data)).into() } else { Subject::of(kind.max(Kind::Data)).into() }
}

fn with_field(record: &Subject, name: &crate::hir::Name, value: Fact) -> Fact {
    let (Some([axis]), Some(mut items)) = (record.axes.as_deref(), record.items()) else {
        return with_items(record, &value, false);
    };
    let Some(mut keys) = axis.keys().filter(|_| axis.name().is_none()).cloned() else {
        return with_items(record, &value, false);
    };
    match keys.position(name) {
        Some(at) => items[at] = value,
        None => items.extend(Keys::push(&mut keys, Some(name.clone())).ok().map(|()| value)),
    }
    Subject::from_items(vec![Axis::keyed(keys)], items).into()
}

/// What each name of a pattern gets, in the order that they are assigned.
fn destructure<'p>(pattern: &'p Pattern, value: &Fact) -> Outcome<Vec<(&'p Variable, Fact)>> {
    let parts: Vec<(&Pattern, Fact)> = match (pattern, value.subject()) {
        (Pattern::Variable(variable, _), _) => return Ok(vec![(variable, value.clone())]),
        (_, None) => return Ok(pattern.variables().into_iter().map(|(it, _)| (it, Fact::UNKNOWN)).collect()),
        (Pattern::Positions(patterns), Some(value)) => {
            let tally = value.tally();
            let message = |names, items| format!("this pattern has {names} names for {items} items");
            same_length(Some(patterns.len()), tally.filter(|&tally| tally != 1), message)?;
            let position = |at| tally.map(|tally| if tally == 1 { 0 } else { at });
            patterns.iter().enumerate().rev().map(|(at, it)| (it, value.major_cell(position(at)))).collect()
        }
        (Pattern::Keys(_), Some(value)) if value.rank() == Some(0) => {
            return fail(Code::UnsuitableValue, format!("this pattern reads keys, which this {value:#} doesn't have"));
        }
        (Pattern::Keys(entries), Some(value)) => {
            let field = |key| select::field(value, key).map_err(|it| super::Failure { fix: None, ..it });
            entries.iter().rev().map(|(key, it)| Ok((it, field(key)?))).collect::<Outcome<_>>()?
        }
    };
    let nested = parts.into_iter().map(|(pattern, part)| destructure(pattern, &part));
    Ok(nested.collect::<Outcome<Vec<_>>>()?.concat())
}
