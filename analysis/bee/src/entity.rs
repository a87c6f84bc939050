//! What names stand for. Nothing here holds a position in a file, so it stays equal when code moves.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::{fmt, iter};

use burin_analysis_core::File;
use burin_syntax_core::TextSize;
use rustc_hash::FxHashMap;

use crate::check::{PROPERTIES, property};
use crate::tree::{Id, Library, Name, Variable};
use crate::types::{Field, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    /// Its declaration has a mistake that has been reported.
    Unknown,
    Variable(Variable, Type),
    Constant(Variable, Type),
    Type(Type),
    /// `L` and `Object`, which are types only in certain places.
    AnyLambda,
    AnyObject,
    /// A rule or a constructor.
    Rule(Id, Arc<Signature>),
    Library(Library),
    Module(Arc<Import>),
    Field(Type),
    Method(Arc<Signature>),
}

/// Which declaration a name refers to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    BuiltIn,
    Global(Id),
    /// By where it is declared in its item.
    Local(TextSize),
    /// A parameter or a result, which forward declarations, other implementations and named arguments share.
    Parameter(Box<Origin>, Name),
    /// A field or a method, under the furthest ancestor that has it.
    Member(Id, Name),
    /// Records are told apart only by their fields, so a field has no one declaration.
    RecordField(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub entity: Entity,
    pub origin: Origin,
    pub is_public: bool,
    /// Whether it is a rule that has yet to be defined.
    pub is_forward: bool,
}

/// A module, as one item sees it: with only the names that the item mentions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Import {
    pub file: File,
    pub members: Vec<(Name, Binding)>,
    pub hidden: Vec<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: Name,
    pub is_public: bool,
    /// Its type variables, with their bounds.
    pub variables: Vec<(Name, Option<Type>)>,
    pub parameters: Vec<Param>,
    pub results: Vec<Param>,
    pub is_constructor: bool,
    /// A constructor's parent or trait.
    pub parent: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub name: Name,
    pub ty: Type,
    pub is_boxed: bool,
    pub is_rest: bool,
    pub has_default: bool,
}

/// A constructor or a trait, with the members that it declares itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub id: Id,
    pub parent: Option<Id>,
    /// None for a trait.
    pub constructor: Option<Arc<Signature>>,
    pub is_trait: bool,
    pub is_forward: bool,
    /// Whether a mistake may be hiding some of its members.
    pub is_broken: bool,
    pub fields: Vec<Field>,
    pub methods: Vec<Arc<Signature>>,
}

#[derive(Clone, Debug, Default)]
pub struct Classes(pub(crate) FxHashMap<Id, Arc<Class>>);

/// A class is in the key of every item that can reach it, so hashing its members would cost more than it saves.
impl Hash for Class {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.id, self.fields.len(), self.methods.len()).hash(state);
    }
}

impl Class {
    pub(crate) fn new(id: Id) -> Self {
        let (fields, methods) = (Vec::new(), Vec::new());
        Self {
            id,
            parent: None,
            constructor: None,
            is_trait: false,
            is_forward: false,
            is_broken: false,
            fields,
            methods,
        }
    }
}

impl Binding {
    pub(crate) fn new(entity: Entity, origin: Origin) -> Self {
        Self { entity, origin, is_public: false, is_forward: false }
    }
}

impl Entity {
    /// The type that the name stands for, if it can stand for one.
    pub fn as_type(&self) -> Option<Type> {
        match self {
            Self::Type(ty) => Some(ty.clone()),
            Self::Rule(id, signature) if signature.is_constructor => Some(Type::Object(id.clone())),
            _ => None,
        }
    }

    /// What it is, for a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Unknown | Self::Variable(..) => "a variable",
            Self::Constant(..) => "a constant",
            Self::Type(_) | Self::AnyLambda | Self::AnyObject => "a type",
            Self::Rule(..) | Self::Library(_) => "a rule",
            Self::Module(_) => "a module",
            Self::Field(_) => "a field",
            Self::Method(_) => "a method",
        }
    }

    /// Adds the classes that it names directly.
    fn classes<'a>(&'a self, found: &mut Vec<&'a Id>) {
        match self {
            Self::Variable(_, ty) | Self::Constant(_, ty) | Self::Type(ty) | Self::Field(ty) => classes_in(ty, found),
            Self::Rule(_, signature) | Self::Method(signature) => signature.classes(found),
            Self::Module(import) => import.members.iter().for_each(|it| it.1.entity.classes(found)),
            Self::Unknown | Self::AnyLambda | Self::AnyObject | Self::Library(_) => {}
        }
    }
}

fn classes_in<'a>(ty: &'a Type, found: &mut Vec<&'a Id>) {
    match ty {
        Type::Object(id) | Type::Trait(id) => found.push(id),
        _ => ty.parts().for_each(|it| classes_in(it, found)),
    }
}

impl Signature {
    fn classes<'a>(&'a self, found: &mut Vec<&'a Id>) {
        let bounds = self.variables.iter().filter_map(|it| it.1.as_ref());
        self.parameters.iter().chain(&self.results).map(|it| &it.ty).chain(bounds).for_each(|it| classes_in(it, found));
        found.extend(&self.parent);
    }

    /// Whether both have the same names and types for their parameters and results.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let same = |a: &Param, b: &Param| {
            (&a.name, a.is_boxed, a.is_rest) == (&b.name, b.is_boxed, b.is_rest) && a.ty.is_same(&b.ty)
        };
        let all = |a: &[Param], b: &[Param]| a.len() == b.len() && iter::zip(a, b).all(|(a, b)| same(a, b));
        (&self.variables, &self.parent) == (&other.variables, &other.parent)
            && all(&self.parameters, &other.parameters)
            && all(&self.results, &other.results)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Param]| items.iter().map(Param::to_string).collect::<Vec<_>>().join(", ");
        write!(f, "{}", self.name)?;
        if !self.variables.is_empty() {
            let show = |(name, bound): &(Name, Option<Type>)| match bound {
                Some(bound) => format!("{name} <: {bound}"),
                None => name.to_string(),
            };
            write!(f, "[{}]", self.variables.iter().map(show).collect::<Vec<_>>().join(", "))?;
        }
        write!(f, "({})", list(&self.parameters))?;
        match (&self.results[..], &self.parent) {
            ([], _) => Ok(()),
            (results, None) => write!(f, " => ({})", list(results)),
            (results, Some(parent)) => write!(f, " => ({} <: {})", list(results), parent.name),
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |is_there, text| if is_there { text } else { "" };
        let (star, default, at) = (mark(self.is_rest, "*"), mark(self.has_default, ": …"), mark(self.is_boxed, "@"));
        write!(f, "{star}{}{default} ∈ {at}{}", self.name, self.ty)
    }
}

impl Classes {
    /// A class and then its ancestors.
    pub fn lineage<'a>(&'a self, id: &Id) -> impl Iterator<Item = &'a Class> + use<'a> {
        // Forward declarations with mistakes in them can make a class its own ancestor.
        iter::successors(self.0.get(id), |it| self.0.get(it.parent.as_ref()?)).take(self.0.len()).map(|it| &**it)
    }

    pub(crate) fn descends(&self, id: &Id, ancestor: &Id) -> bool {
        id == ancestor || self.lineage(id).any(|it| it.parent.as_ref() == Some(ancestor))
    }

    /// The nearest field or method of that name.
    pub fn member(&self, id: &Id, name: &str) -> Option<(Entity, Origin)> {
        let own = |class: &Class| {
            let field = class.fields.iter().find(|it| &*it.name == name).map(|it| Entity::Field(it.ty.clone()));
            field.or_else(|| class.methods.iter().find(|it| &*it.name == name).cloned().map(Entity::Method))
        };
        let furthest = self.lineage(id).filter(|it| own(it).is_some()).last()?;
        Some((self.lineage(id).find_map(own)?, Origin::Member(furthest.id.clone(), name.into())))
    }

    /// Everything that can follow a dot after a value of this type.
    pub fn members(&self, ty: &Type) -> Vec<(Name, Entity)> {
        let field = |it: &Field| (it.name.clone(), Entity::Field(it.ty.clone()));
        match ty {
            Type::Record(fields) => fields.iter().map(field).collect(),
            Type::Object(id) | Type::Trait(id) => {
                let method = |it: &Arc<Signature>| (it.name.clone(), Entity::Method(it.clone()));
                let all =
                    self.lineage(id).flat_map(|it| it.fields.iter().map(field).chain(it.methods.iter().map(method)));
                let mut seen = rustc_hash::FxHashSet::default();
                all.filter(|it| seen.insert(it.0.clone())).collect()
            }
            _ => PROPERTIES.iter().filter_map(|it| Some((it.0.into(), Entity::Library(property(ty, it.0)?)))).collect(),
        }
    }

    /// The classes whose members code can reach from these entities.
    pub(crate) fn reached<'a>(&'a self, entities: impl Iterator<Item = &'a Entity>) -> Vec<Arc<Class>> {
        let (mut pending, mut seen, mut reached) = (Vec::new(), rustc_hash::FxHashSet::default(), Vec::new());
        entities.for_each(|it| it.classes(&mut pending));
        while let Some(id) = pending.pop() {
            if let Some(class) = self.0.get(id).filter(|_| seen.insert(id)) {
                pending.extend(&class.parent);
                class.fields.iter().for_each(|it| classes_in(&it.ty, &mut pending));
                class.methods.iter().chain(&class.constructor).for_each(|it| it.classes(&mut pending));
                reached.push(class.clone());
            }
        }
        reached
    }

    pub(crate) fn add(&mut self, class: Arc<Class>) {
        self.0.insert(class.id.clone(), class);
    }
}
