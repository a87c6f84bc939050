//! The variables of one call or scope, and the search through enclosing frames.

use std::collections::BTreeMap;

use super::Inference;
use crate::fact::{Fact, Parent};
use crate::hir::{Name, Variable};

pub(super) type Variables = BTreeMap<Variable, Fact>;

pub(super) struct Frame {
    pub variables: Variables,
    pub parent: Parent,
    /// The names that inner dfns update.
    volatile: Vec<Name>,
    /// Whether it is a dfn's, and so has its own `⍺`, `⍵` and operands.
    pub is_call: bool,
    /// Whether it may hold names that inference hasn't seen.
    pub is_open: bool,
    /// What is true of each variable at every time that it has a value.
    pub history: Variables,
}

pub(super) enum Lookup {
    Found(Fact),
    Undefined,
}

impl Frame {
    pub fn new(parent: Parent, volatile: Vec<Name>) -> Self {
        let (variables, history) = <_>::default();
        Self { variables, parent, volatile, is_call: false, is_open: false, history }
    }

    pub fn set(&mut self, variable: &Variable, fact: Fact) {
        let is_volatile = variable.name().is_some_and(|name| self.volatile.contains(name));
        let fact = if is_volatile { fact.blurred() } else { fact };
        self.history.entry(variable.clone()).and_modify(|old| *old = old.or(&fact)).or_insert_with(|| fact.clone());
        self.variables.insert(variable.clone(), fact);
    }
}

/// The variables after either of two paths. One that only one path assigns may be an outer one, so it is unknown.
pub(super) fn either(a: &Variables, b: &Variables) -> Variables {
    let fact = |variable| a.get(variable).zip(b.get(variable)).map(|(a, b)| a.or(b)).unwrap_or_default();
    a.keys().chain(b.keys()).map(|variable| (variable.clone(), fact(variable))).collect()
}

impl Inference<'_> {
    pub(super) fn look_up(&self, variable: &Variable, mut at: usize) -> Lookup {
        loop {
            let frame = &self.frames[at];
            at = match (frame.variables.get(variable), variable.name(), &frame.parent) {
                (Some(fact), ..) => return Lookup::Found(fact.clone()),
                (_, Some(_), _) if frame.is_open => return Lookup::Found(Fact::UNKNOWN),
                (_, None, _) if frame.is_call || at == 0 => return Lookup::Undefined,
                (_, _, Parent::Frame(parent)) => *parent,
                (_, Some(name), Parent::Module(names)) => return Lookup::Found(names.get(name)),
                (_, Some(name), _) if at == 0 => {
                    return match self.inputs.names.binary_search_by(|(other, _)| other.cmp(name)) {
                        Ok(found) => self.inputs.names[found].1.clone().map_or(Lookup::Undefined, Lookup::Found),
                        Err(_) => Lookup::Found(Fact::UNKNOWN),
                    };
                }
                _ => 0,
            };
        }
    }

    /// Writes to the nearest binding. One in an outer frame is volatile there, so its fact already allows for this.
    pub(super) fn update(&mut self, variable: &Variable, fact: Fact, frame: usize) {
        if frame == 0 || self.frames[frame].variables.contains_key(variable) {
            self.frames[frame].set(variable, fact);
        } else if let (None, &Parent::Frame(outer)) = (variable.name(), &self.frames[frame].parent) {
            self.update(variable, Fact::UNKNOWN, outer);
        }
    }

    /// The parent of a dfn that is written in this frame.
    pub(super) fn parent(frame: usize) -> Parent {
        if frame == 0 { Parent::TopLevel } else { Parent::Frame(frame) }
    }

    pub(super) fn enter(&mut self, frame: Frame) -> usize {
        self.frames.push(frame);
        self.frames.len() - 1
    }
}
