//! The typed tree: a checked program, as it runs.
//!
//! Every name is resolved and every expression has its type. Ranges count from the start of their [`Item`], and items
//! name each other by [`Id`], so an item stays equal when others move or change.
//!
//! Whatever receives a value (a variable, an element, a field, a parameter, a result or an operator) has a type, and
//! the value is converted to it, with a domain's check. So only a cast needs [`ExprKind::Convert`].

mod expr;
mod statement;

use std::sync::Arc;

use burin_analysis_core::File;
use burin_syntax_core::{TextRange, TextSize};
pub use expr::*;
pub use statement::*;

use crate::types::{Field, Type};

pub type Name = Arc<str>;

/// What a module-level name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    pub file: File,
    /// It starts with a digit if the program doesn't name the variable.
    pub name: Name,
    /// How many earlier declarations of the name this one replaces, as only those typed at a prompt can.
    pub repeat: u32,
}

impl Id {
    pub fn is_named(&self) -> bool {
        !self.name.starts_with(|it: char| it.is_ascii_digit())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// In the order that they are initialised, so the main one is last.
    pub modules: Vec<Module>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub file: File,
    /// In source order, each with the offset that its ranges count from. A forward declaration has no item.
    pub items: Vec<(TextSize, Item)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Rule(Id, Arc<Rule>),
    Constructor(Id, Arc<Constructor>),
    /// Its methods, which have contracts and no statements.
    Trait(Id, Arc<[Rule]>),
    /// A module-level declaration, or a statement typed at a prompt.
    Statements(Arc<Body>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Constructor {
    /// It has `self` as its receiver, and no results.
    pub rule: Rule,
    /// A constructor or a trait.
    pub parent: Option<Id>,
    /// Its own, in the order declared.
    pub fields: Vec<Field>,
    /// Its own.
    pub methods: Vec<Rule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub name: Name,
    /// Of its name.
    pub range: TextRange,
    /// `self`
    pub receiver: Option<Slot>,
    pub parameters: Vec<Parameter>,
    pub results: Vec<Parameter>,
    pub requires: Vec<Expr>,
    pub ensures: Vec<Expr>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub slot: Slot,
    pub is_boxed: bool,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Every parameter, result, local and bound variable, those of its contracts and lambdas too.
    pub locals: Vec<Local>,
    pub statements: Vec<Statement>,
}

/// A position in [`Body::locals`].
pub type Slot = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// Empty for a variable that the program doesn't name.
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(Slot),
    Global(Id),
    System(System),
}

/// `$max_recursion` and `$max_iteration` are `Z`, `$error` is [`Type::error`], and the rest are `R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Precision,
    MaxRecursion,
    MaxIteration,
    Deci,
    Centi,
    Mili,
    Micro,
    Error,
}
