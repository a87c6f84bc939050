//! What is known about a value without running anything.
//!
//! A fact only ever says what is certain, and says less when it must. Facts are keys of queries, so each keeps its
//! hash, and one that would be large is replaced by a vaguer one.

mod function;
mod show;
mod subject;

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

pub(crate) use function::{Build, Closure, Function, Home, Names, Parent};
use rustc_hash::FxBuildHasher;
pub(crate) use subject::Content;
pub use subject::{Axis, Kind, Labels, Subject};

use crate::hir::Name;
use crate::step::Category;

/// The most facts that one fact holds, at any depth.
const MAX_WEIGHT: u32 = 4000;
const MAX_DEPTH: u8 = 24;

/// The default fact says nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact(Option<Arc<Known>>);

#[derive(Debug, PartialEq, Eq)]
struct Known {
    hash: u64,
    weight: u32,
    depth: u8,
    /// Whether it holds a dfn that was written at a file's top level.
    has_top_level_dfn: bool,
    /// Whether it holds a dfn that was written inside a call.
    has_local_dfn: bool,
    what: What,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum What {
    Subject(Subject),
    /// A function or an operator.
    Function(Function),
    /// `⍺` in a call with one argument.
    Absent,
}

impl Hash for Fact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.as_ref().map_or(0, |known| known.hash));
    }
}

impl Fact {
    pub(crate) const UNKNOWN: Self = Self(None);

    fn new(what: What) -> Self {
        let parent = if let What::Function(Function::Dfn(closure)) = &what { Some(&closure.parent) } else { None };
        let mut has_top_level_dfn = parent == Some(&Parent::TopLevel);
        let mut has_local_dfn = matches!(parent, Some(Parent::Frame(_)));
        let (mut weight, mut depth) = (1u32, 0);
        for part in what.parts().iter().filter_map(|part| part.0.as_deref()) {
            (weight, depth) = (weight.saturating_add(part.weight), depth.max(part.depth + 1));
            has_top_level_dfn |= part.has_top_level_dfn;
            has_local_dfn |= part.has_local_dfn;
        }
        if weight > MAX_WEIGHT || depth > MAX_DEPTH {
            return match what {
                What::Subject(subject) => subject.without_content().into(),
                What::Function(function) => Function::Unknown(function.category()).into(),
                What::Absent => Self::UNKNOWN,
            };
        }
        let hash = FxBuildHasher.hash_one(&what);
        Self(Some(Arc::new(Known { hash, weight, depth, has_top_level_dfn, has_local_dfn, what })))
    }

    pub(crate) fn absent() -> Self {
        Self::new(What::Absent)
    }

    /// Some subject that holds no function.
    pub(crate) fn data() -> Self {
        Subject::of(Kind::Data).into()
    }

    pub fn category(&self) -> Option<Category> {
        Some(match self.what()? {
            What::Subject(_) => Category::Subject,
            What::Function(function) => function.category(),
            What::Absent => Category::Absent,
        })
    }

    pub fn subject(&self) -> Option<&Subject> {
        if let What::Subject(subject) = self.what()? { Some(subject) } else { None }
    }

    /// The keys of the first axis, as far as they are known.
    pub fn keys(&self) -> Vec<Name> {
        let keys = self.subject().and_then(|subject| subject.axes.as_ref()?.first()?.keys());
        keys.into_iter().flat_map(|keys| keys.iter().flatten().cloned()).collect()
    }

    /// What `.name` gives, if there is such a key.
    pub fn field(&self, name: &str) -> Option<Self> {
        let subject = self.subject()?;
        let position = subject.axes.as_ref()?.first()?.keys()?.position(name)?;
        Some(subject.major_cell(Some(position)))
    }

    pub(crate) fn function(&self) -> Option<&Function> {
        if let What::Function(function) = self.what()? { Some(function) } else { None }
    }

    fn what(&self) -> Option<&What> {
        self.0.as_ref().map(|known| &known.what)
    }

    pub(crate) fn is_data(&self) -> bool {
        self.subject().is_some_and(|subject| subject.kind != Kind::Any)
    }

    /// The value, if it is a small whole number.
    pub(crate) fn whole(&self) -> Option<i64> {
        self.subject()?.whole()
    }

    pub(crate) fn has_local_dfn(&self) -> bool {
        self.0.as_ref().is_some_and(|known| known.has_local_dfn)
    }

    /// What is true of both values.
    pub(crate) fn or(&self, other: &Self) -> Self {
        match (self.what(), other.what()) {
            _ if self == other => self.clone(),
            (Some(What::Subject(a)), Some(What::Subject(b))) => a.or(b).into(),
            (Some(What::Function(a)), Some(What::Function(b))) if a.category() == b.category() => {
                Function::Unknown(a.category()).into()
            }
            _ => Self::UNKNOWN,
        }
    }

    /// What stays true of a name's value when code elsewhere may update it.
    pub(crate) fn blurred(&self) -> Self {
        let Some(subject) = self.subject() else { return self.clone() };
        let is_record = subject.axes.iter().flatten().any(|axis| axis.keys().is_some());
        Subject::of(if is_record || subject.kind == Kind::Any { Kind::Any } else { Kind::Data }).into()
    }

    /// Visits each dfn in it that reads the top-level names of the file being analysed.
    pub(crate) fn top_level_dfns<'a>(&'a self, visit: &mut dyn FnMut(&'a Closure)) {
        match self.0.as_deref().filter(|known| known.has_top_level_dfn).map(|known| &known.what) {
            Some(What::Function(Function::Dfn(closure))) => visit(closure),
            Some(what) => what.parts().iter().for_each(|part| part.top_level_dfns(visit)),
            None => {}
        }
    }

    /// The fact as other files see it: its dfns read this module's names.
    pub(crate) fn exported(&self, module: &Names) -> Self {
        let Some(known) = self.0.as_deref().filter(|known| known.has_top_level_dfn) else { return self.clone() };
        let mut what = known.what.clone();
        match &mut what {
            What::Function(Function::Dfn(closure)) => closure.parent = Parent::Module(module.clone()),
            what => what.parts_mut().iter_mut().for_each(|part| *part = part.exported(module)),
        }
        Self::new(what)
    }
}

impl What {
    fn parts(&self) -> &[Fact] {
        match self {
            Self::Subject(Subject { content: Content::Items(parts), .. }) => parts,
            Self::Subject(Subject { content: Content::Each(only), .. }) => std::slice::from_ref(only),
            Self::Function(Function::Built(_, parts)) => parts,
            _ => &[],
        }
    }

    fn parts_mut(&mut self) -> &mut [Fact] {
        match self {
            Self::Subject(Subject { content: Content::Items(parts), .. }) => Arc::make_mut(parts),
            Self::Subject(Subject { content: Content::Each(only), .. }) => std::slice::from_mut(only),
            Self::Function(Function::Built(_, parts)) => parts,
            _ => &mut [],
        }
    }
}

impl From<Subject> for Fact {
    fn from(subject: Subject) -> Self {
        Self::new(What::Subject(subject))
    }
}

impl From<Function> for Fact {
    fn from(function: Function) -> Self {
        Self::new(What::Function(function))
    }
}
