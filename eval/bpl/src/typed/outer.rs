//! What compiled code uses from outside its own frames: the function that it is for, outer names, and constants.
//!
//! Each is a *variable*. Before a run they are gathered, and checked against what the code was compiled for. A subject
//! goes in the slot that has its variable's number.

use std::rc::{Rc, Weak};

use burin_array::{Label, Value};
use burin_glyphs::bpl::Operator;
use smallvec::SmallVec;

use super::shape::{Maker, Shape, Tacit};
use crate::dfn::Body;
use crate::function::{Form, form};
use crate::names::{Address, Names, Parent, Symbol};

/// How deep a function with a dfn in it may nest.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub struct Outer {
    /// How to find each variable. Several ways may lead to one.
    sources: Vec<(Source, usize)>,
    pub variables: Vec<Holds>,
    pub places: Vec<Place>,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    /// The function that is being called.
    Entry,
    /// A name, as the dfn in an earlier variable sees it.
    Name(usize, Symbol),
    /// A part of the function in an earlier variable.
    Part(usize, usize),
    /// A field of the record in an earlier variable.
    Field(usize, Label),
    Constant(Tacit),
}

#[derive(Clone)]
pub enum Holds {
    Nothing,
    Dfn(Weak<Body>),
    /// A function with no dfn in it, or the right operand of `⍤` or `⌺`, which the code has built in.
    Tacit(Tacit),
    /// Any other function, with the number of its parts.
    Built(Maker, usize),
    /// A vector with keys that holds functions.
    Record,
    /// The number of its place.
    Subject(usize),
    /// Something that the code fails on without looking at it.
    Unusable,
}

/// A slot that several procedures use: an outer subject, or a local that inner dfns write to. It keeps one shape.
#[derive(Clone)]
pub struct Place {
    pub shape: Shape,
    pub is_written: bool,
}

/// Each variable of one run: where it was found, and its value.
pub type Gathered = SmallVec<[(Found, Option<Value>); 8]>;

/// Two sources with the same of these lead to one variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    Dfn(*const Body, Parent),
    Name(Address),
    Apart,
}

impl Outer {
    /// The variable that a source leads to, which is added if it is new. `gathered` is kept in step.
    pub fn variable(&mut self, source: Source, gathered: &mut Gathered, names: &Names, entry: &Value) -> usize {
        if let Some(&(_, known)) = self.sources.iter().find(|it| it.0 == source) {
            return known;
        }
        let (found, value) = find(&source, gathered, names, entry);
        let known = gathered.iter().position(|other| other.0 == found && found != Found::Apart);
        let chooses_cells = match source {
            Source::Part(whole, 1) => matches!(
                self.variables[whole],
                Holds::Built(Maker::Dyadic(Operator::JotDiaeresis | Operator::QuadDiamond), _)
            ),
            _ => false,
        };
        self.sources.push((source, known.unwrap_or(self.variables.len())));
        known.unwrap_or_else(|| {
            let holds = match &value {
                Some(operand) if chooses_cells && Shape::of(operand).is_some() && operand.nesting() < 3 => {
                    Holds::Tacit(Tacit(operand.clone()))
                }
                Some(value) => self.holds(value),
                None => Holds::Nothing,
            };
            self.variables.push(holds);
            gathered.push((found, value));
            self.variables.len() - 1
        })
    }

    fn holds(&mut self, value: &Value) -> Holds {
        match (form(value), Shape::of(value)) {
            (Some(Form::Dfn(closure)), _) => Holds::Dfn(Rc::downgrade(&closure.body)),
            // One that held a dfn would keep that dfn's own code alive for ever.
            (Some(form), _) if form.is_tacit() || matches!(form, Form::Native(_)) => Holds::Tacit(Tacit(value.clone())),
            (_, Some(shape)) => {
                self.places.push(Place { shape, is_written: false });
                Holds::Subject(self.places.len() - 1)
            }
            _ if is_record(value) => Holds::Record,
            _ => match Maker::of(value).filter(|_| value.nesting() < MAX_DEPTH) {
                Some((maker, parts)) => Holds::Built(maker, parts.len()),
                None => Holds::Unusable,
            },
        }
    }

    /// The variables as they are now, unless the code doesn't suit them.
    pub fn gather(&self, names: &Names, entry: &Value) -> Option<Gathered> {
        let mut gathered = Gathered::new();
        for (source, at) in &self.sources {
            let (found, value) = find(source, &gathered, names, entry);
            if let Some((first, _)) = gathered.get(*at) {
                (*first == found).then_some(())?;
                continue;
            }
            let is_shared = matches!(found, Found::Name(_)) && gathered.iter().any(|other| other.0 == found);
            if is_shared || !self.admits(&self.variables[*at], value.as_ref()) {
                return None;
            }
            gathered.push((found, value));
        }
        Some(gathered)
    }

    /// Each variable that holds a subject, with its place.
    pub fn subjects(&self) -> impl Iterator<Item = (usize, &Place)> {
        let place = |(at, holds): (usize, &Holds)| match holds {
            Holds::Subject(place) => Some((at, &self.places[*place])),
            _ => None,
        };
        self.variables.iter().enumerate().filter_map(place)
    }

    /// What a variable holds, if that is a constant.
    pub fn constant(&self, variable: usize) -> Option<Value> {
        self.sources.iter().find_map(|(source, at)| match source {
            Source::Constant(constant) if *at == variable => Some(constant.0.clone()),
            _ => None,
        })
    }

    /// Whether it has a function that a system function made, which may draw from a stream of its own.
    pub fn has_native(&self) -> bool {
        self.variables.iter().any(|it| matches!(it, Holds::Tacit(f) if matches!(form(&f.0), Some(Form::Native(_)))))
    }

    /// Whether a dfn that it was compiled with has gone, so that it can never suit again.
    pub fn is_dead(&self) -> bool {
        self.variables.iter().any(|holds| matches!(holds, Holds::Dfn(body) if body.strong_count() == 0))
    }

    fn admits(&self, holds: &Holds, value: Option<&Value>) -> bool {
        match (holds, value) {
            (Holds::Unusable, Some(value)) => Shape::of(value).is_none() && !matches!(form(value), Some(Form::Dfn(_))),
            (Holds::Nothing, None) => true,
            (Holds::Record, Some(value)) => is_record(value),
            (Holds::Dfn(body), Some(f)) => {
                matches!(form(f), Some(Form::Dfn(it)) if Rc::as_ptr(&it.body) == body.as_ptr())
            }
            (Holds::Tacit(known), Some(f)) => known.is(f),
            (&Holds::Built(maker, count), Some(f)) => {
                Maker::of(f).is_some_and(|(own, parts)| own == maker && parts.len() == count)
            }
            (Holds::Subject(place), _) => self.places[*place].shape.encode(value, &mut drop, &mut |_| {}).is_some(),
            _ => false,
        }
    }
}

fn is_record(value: &Value) -> bool {
    value.as_array().is_some_and(|it| it.may_hold_functions() && it.rank() == 1 && it.layout().keys(0).is_some())
}

fn find(source: &Source, earlier: &Gathered, names: &Names, entry: &Value) -> (Found, Option<Value>) {
    let (address, value) = match source {
        Source::Entry => (None, Some(entry.clone())),
        Source::Name(scope, symbol) => match earlier[*scope].0 {
            Found::Dfn(_, parent) => names.locate(parent, *symbol).unzip(),
            _ => (None, None),
        },
        Source::Part(whole, at) => {
            (None, earlier[*whole].1.as_ref().and_then(form).and_then(|it| it.parts().get(*at).copied().cloned()))
        }
        Source::Field(record, name) => (None, earlier[*record].1.as_ref().and_then(|it| it.as_array()?.field(name))),
        Source::Constant(constant) => (None, Some(constant.0.clone())),
    };
    match (value.as_ref().and_then(form), address) {
        (Some(Form::Dfn(closure)), _) if !names.is_running(closure.parent) => (Found::Apart, None),
        (Some(Form::Dfn(closure)), _) => (Found::Dfn(Rc::as_ptr(&closure.body), closure.parent), value),
        (None, Some(address)) => (Found::Name(address), value),
        _ => (Found::Apart, value),
    }
}
