//! What checking one item finds. Ranges count from the item's start.

use std::sync::Arc;

use burin_analysis_core::Diagnostic;
use burin_syntax_bee::Code;
use burin_syntax_core::TextRange;

use crate::entity::{Binding, Class, Entity, Origin};
use crate::tree::{Id, Item, Name};
use crate::types::Type;

#[derive(Debug, Default)]
pub struct Summary {
    pub(crate) item: Option<Item>,
    /// The module-level names that it declares.
    pub declared: Vec<Declared>,
    /// A qualifier, and the member that is hidden.
    pub(crate) hidden: Vec<(Name, Name)>,
    pub(crate) classes: Vec<Arc<Class>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether it has a mistake of syntax, and so may do more than it seems to.
    pub(crate) is_broken: bool,
    pub(crate) effects: Vec<Effects>,
    pub(crate) demands: Vec<Demand>,
    /// The module's scalars that are declared with no value.
    pub(crate) blanks: Vec<(Id, TextRange)>,
    /// In source order.
    pub mentions: Vec<Mention>,
    /// Each local name, with the range in which it is visible.
    pub locals: Vec<Declared>,
    /// The range and the type of what stands before each `.`.
    pub owners: Vec<(TextRange, Type)>,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: Name,
    pub binding: Binding,
    pub range: TextRange,
}

/// A name in the code.
#[derive(Clone, Debug)]
pub struct Mention {
    pub range: TextRange,
    pub entity: Entity,
    pub origin: Origin,
    pub usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Declaration,
    Write,
    Read,
}

/// Code that can be called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Routine {
    Rule(Id),
    Method(Id, Name),
}

/// What a rule does itself, apart from the rules that it calls.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    /// None for code outside every rule.
    pub routine: Option<Routine>,
    /// The first thing that it does which an isolated rule may not, as a verb and its object.
    pub flaw: Option<String>,
    pub reads: Vec<Id>,
    pub writes: Vec<Id>,
    /// A method is under its receiver's type.
    pub calls: Vec<Routine>,
    pub yields: bool,
    /// Each rule that it begins, with the type of the result.
    pub begun: Vec<(Id, Type)>,
}

/// What a call needs of a rule whose body may be anywhere in the program.
#[derive(Debug)]
pub(crate) struct Demand {
    pub range: TextRange,
    pub routine: Routine,
    pub need: Need,
}

#[derive(Clone, Debug)]
pub(crate) enum Need {
    /// With the code of the mistake, and the caller in words.
    Isolation(Code, &'static str),
    /// `begin` leaves its results, which only a coroutine allows.
    Resumption,
    /// `yield v << rule`, with the type that a generic rule must be begun with to suit `v`.
    Coroutine(Option<Type>),
    /// `begin xs <+ rule()`
    Job,
}

impl Routine {
    pub fn name(&self) -> &str {
        match self {
            Self::Rule(id) => &id.name,
            Self::Method(_, name) => name,
        }
    }
}
