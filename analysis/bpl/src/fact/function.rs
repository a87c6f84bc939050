//! What is known about a function or operator: how it was built.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use burin_glyphs::Effect;
use burin_glyphs::bpl::{Operator, Primitive, System};
use rustc_hash::FxBuildHasher;

use super::Fact;
use crate::hir::{Conversion, Dfn, Name};
use crate::step::Category;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Unknown(Category),
    Primitive(Primitive),
    Operator(Operator),
    System(System),
    Dfn(Closure),
    Built(Build, Vec<Fact>),
}

/// How parts make a function. The comments list the parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Build {
    /// A dyadic operator and its right operand.
    Supplied,
    /// An operator, its left operand, and its right one if it has one.
    Derived,
    /// Three functions.
    Fork,
    /// A function whose result is converted.
    Converted(Conversion),
    /// A function whose result has this field taken.
    Field(Name),
    /// An array of functions.
    Items,
}

#[derive(Clone, Debug)]
pub(crate) struct Closure {
    pub dfn: Arc<Dfn>,
    pub home: Home,
    pub parent: Parent,
}

/// Identifies a top-level statement by its text, so that moving it changes no fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Home(pub u64);

/// Where code looks for the names that its own frame lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Parent {
    TopLevel,
    /// A frame of the inference that is under way.
    Frame(usize),
    Module(Names),
}

/// The top-level names of a file that has finished running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Names(u64, Arc<BTreeMap<Name, Fact>>);

impl Names {
    pub fn new(names: BTreeMap<Name, Fact>) -> Self {
        Self(FxBuildHasher.hash_one(&names), Arc::new(names))
    }

    pub fn get(&self, name: &str) -> Fact {
        self.1.get(name).map(|fact| fact.exported(self)).unwrap_or_default()
    }

    pub fn public(&self) -> impl Iterator<Item = &Name> {
        self.1.keys().filter(|name| !name.starts_with('_'))
    }
}

impl Hash for Names {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Closure {
    fn identity(&self) -> impl Eq + Hash {
        (self.home, self.dfn.range, &self.parent)
    }
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity() && self.dfn.source == other.dfn.source
    }
}

impl Eq for Closure {}

impl Hash for Closure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Function {
    pub fn derived(operator: Operator, operands: impl IntoIterator<Item = Fact>) -> Fact {
        Self::Built(Build::Derived, [Self::Operator(operator).into()].into_iter().chain(operands).collect()).into()
    }

    pub fn category(&self) -> Category {
        match self {
            Self::Unknown(category) => *category,
            Self::Operator(operator) => Category::of_operator(*operator),
            Self::Dfn(closure) => closure.dfn.kind.into(),
            Self::Built(Build::Supplied, _) => Category::MonadicOperator,
            _ => Category::Function,
        }
    }

    /// The operator glyph that derived it, and the operands.
    pub fn derivation(&self) -> Option<(Operator, &[Fact])> {
        let Self::Built(Build::Derived, parts) = self else { return None };
        if let Self::Operator(operator) = parts[0].function()? { Some((*operator, &parts[1..])) } else { None }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive) = self { Some(*primitive) } else { None }
    }

    /// Whether it is made only of data and of glyphs that have none of these effects.
    pub fn is_glyphs_without(&self, effects: &[Effect]) -> bool {
        let is_plain = |part: &Fact| part.is_data() || part.function().is_some_and(|it| it.is_glyphs_without(effects));
        match self {
            Self::Primitive(primitive) => !primitive.record().effects.iter().any(|it| effects.contains(it)),
            Self::Operator(_) => true,
            Self::Built(_, parts) => parts.iter().all(is_plain),
            _ => false,
        }
    }
}
