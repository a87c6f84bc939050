//! Bee's types. A name for a type stands for the type itself, so only domains, constructors and traits have names here.

use std::fmt;
use std::sync::Arc;

use crate::tree::{Id, Literal, Name, Variable};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of code with a mistake that has been reported. It fits everything, and never runs.
    Unknown,
    /// Of integer arithmetic on literals alone, which is done in 128 bits. It is `Z` unless another is asked for.
    Untyped,
    /// `B`
    Boolean,
    /// `Z`
    Integer,
    /// `N`
    Natural,
    /// `R`
    Real,
    /// `Q(m,n)`
    Fixed(Fixed),
    /// `A`
    Character,
    /// `S`
    Text,
    Domain(Arc<Domain>),
    Range(Arc<Type>),
    Array(Arc<Type>, Size),
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    /// Its fields in the order written, which matters only for display.
    Record(Arc<[Field]>),
    /// What a constructor makes.
    Object(Id),
    Trait(Id),
    /// The types of its parameters, and of its result.
    Lambda(Arc<[Type]>, Arc<Type>),
    /// A type variable of the enclosing rule, with its position among them.
    Variable(usize, Name),
}

/// The container `Q(whole, fraction)`, in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixed {
    pub whole: u8,
    pub fraction: u8,
}

/// How many zeros an array starts with. It plays no part in whether types fit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Literal(u64),
    /// A computed size, which an unnamed `Z` variable is given where the type is written. A local one must not be in a
    /// type that is seen outside its rule.
    Held(Variable),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
}

/// The values of a base type that lie within bounds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    pub name: Name,
    /// A number or `A`, and never a domain.
    pub base: Type,
    pub from: Literal,
    pub to: Literal,
    pub ends: Ends,
    pub step: i128,
}

/// Which bounds a `!` drops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ends {
    pub skips_first: bool,
    pub skips_last: bool,
}

impl Fixed {
    /// Plain `Q`.
    pub const DEFAULT: Self = Self { whole: 14, fraction: 17 };
}

impl Ends {
    /// What stands between the bounds.
    pub fn dots(self) -> &'static str {
        [["..", ".!"], ["!.", "!!"]][usize::from(self.skips_first)][usize::from(self.skips_last)]
    }
}

impl Size {
    pub const EMPTY: Self = Self::Literal(0);
}

impl Type {
    pub fn array(item: Self) -> Self {
        Self::Array(item.into(), Size::EMPTY)
    }

    /// `Λ`
    pub fn longitude() -> Self {
        Self::degrees("Λ", 8, 180)
    }

    /// `Φ`
    pub fn latitude() -> Self {
        Self::degrees("Φ", 7, 90)
    }

    fn degrees(name: &str, whole: u8, most: i128) -> Self {
        let (base, from, to) =
            (Self::Fixed(Fixed { whole, fraction: 17 }), Literal::Integer(-most), Literal::Integer(most));
        Self::Domain(Arc::new(Domain { name: name.into(), base, from, to, ends: Ends::default(), step: 1 }))
    }

    /// The type of `$error`.
    pub fn error() -> Self {
        let field = |name: &str, ty| Field { name: name.into(), ty };
        Self::Record([field("code", Self::Integer), field("message", Self::Text)].into())
    }

    /// What operators see: a domain's base, or else the type itself.
    pub fn base(&self) -> &Self {
        match self {
            Self::Domain(domain) => &domain.base,
            _ => self,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.base(), Self::Untyped | Self::Integer | Self::Natural)
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self.base(), Self::Real | Self::Fixed(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || matches!(self.base(), Self::Boolean | Self::Character)
    }

    /// What one variable of a `for` takes from a value of this type.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::Text => Some(&Self::Character),
            Self::Range(item) | Self::Array(item, _) | Self::List(item) | Self::Set(item) | Self::Map(item, _) => {
                Some(item)
            }
            _ => None,
        }
    }

    /// The type without the sizes that only one call of one rule knows.
    pub fn portable(&self) -> Self {
        match self {
            Self::Array(item, Size::Held(Variable::Local(_))) => Self::array(item.portable()),
            _ => self.map(Self::portable),
        }
    }

    /// The types directly inside this one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (fields, parameters, pair): (&[Field], &[Self], [Option<&Self>; 2]) = match self {
            Self::Range(item) | Self::Array(item, _) | Self::List(item) | Self::Set(item) => {
                (&[], &[], [Some(item), None])
            }
            Self::Map(key, value) => (&[], &[], [Some(key), Some(value)]),
            Self::Record(fields) => (fields, &[], [None, None]),
            Self::Lambda(parameters, result) => (&[], parameters, [Some(result), None]),
            _ => (&[], &[], [None, None]),
        };
        fields.iter().map(|it| &it.ty).chain(parameters).chain(pair.into_iter().flatten())
    }

    /// The same kind of type, with each of its [`Self::parts`] changed.
    pub(crate) fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Range(item) => Self::Range(change(item).into()),
            Self::Array(item, size) => Self::Array(change(item).into(), size.clone()),
            Self::List(item) => Self::List(change(item).into()),
            Self::Set(item) => Self::Set(change(item).into()),
            Self::Map(key, value) => Self::Map(change(key).into(), change(value).into()),
            Self::Record(fields) => {
                Self::Record(fields.iter().map(|it| Field { name: it.name.clone(), ty: change(&it.ty) }).collect())
            }
            Self::Lambda(parameters, result) => {
                Self::Lambda(parameters.iter().map(&mut change).collect(), change(result).into())
            }
            _ => self.clone(),
        }
    }

    /// The parts of two types side by side, if they are the same kind of collection, record or lambda.
    pub(crate) fn pair<'a>(&'a self, other: &'a Self) -> Option<Vec<(&'a Self, &'a Self)>> {
        let is_alike = std::mem::discriminant(self) == std::mem::discriminant(other);
        if !is_alike || self.parts().next().is_none() || self.parts().count() != other.parts().count() {
            return None;
        }
        match self {
            Self::Record(fields) => fields.iter().map(|it| Some((&it.ty, other.field(&it.name)?))).collect(),
            _ => Some(self.parts().zip(other.parts()).collect()),
        }
    }

    /// A record's field.
    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|it| &*it.name == name).map(|it| &it.ty)
    }

    /// Whether the type, or any type in it, passes the test.
    pub(crate) fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|it| it.has(test))
    }

    /// Whether they differ only in sizes, in the order of fields, or where one is unknown.
    pub fn is_same(&self, other: &Self) -> bool {
        match self.pair(other) {
            Some(parts) => parts.iter().all(|(a, b)| a.is_same(b)),
            None => self == other || *self == Self::Unknown || *other == Self::Unknown,
        }
    }

    /// The type with each type variable replaced by the argument at its position.
    pub fn substitute(&self, arguments: &[Self]) -> Self {
        match self {
            Self::Variable(at, _) => arguments.get(*at).unwrap_or(self).clone(),
            _ => self.map(|it| it.substitute(arguments)),
        }
    }

    /// What `kind` says of a value of this type, unless it is an object, which names its own constructor.
    pub fn kind(&self) -> String {
        match self {
            Self::Fixed(it) if *it != Fixed::DEFAULT => format!("Q{}.{}", it.whole, it.fraction),
            Self::Range(_) => "Range".into(),
            Self::Array(item, _) => format!("[{}]", item.kind()),
            Self::List(item) => format!("({})", item.kind()),
            Self::Set(item) => format!("{{{}}}", item.kind()),
            Self::Map(key, value) => format!("{{{}:{}}}", key.kind(), value.kind()),
            Self::Record(_) => "Object".into(),
            Self::Lambda(..) => "L".into(),
            _ => self.to_string(),
        }
    }
}

/// The type as it is written, without sizes.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => write!(f, "?"),
            Self::Boolean => write!(f, "B"),
            Self::Untyped | Self::Integer => write!(f, "Z"),
            Self::Natural => write!(f, "N"),
            Self::Real => write!(f, "R"),
            Self::Fixed(Fixed::DEFAULT) => write!(f, "Q"),
            Self::Fixed(it) => write!(f, "Q({},{})", it.whole, it.fraction),
            Self::Character => write!(f, "A"),
            Self::Text => write!(f, "S"),
            Self::Domain(domain) => write!(f, "{}", domain.name),
            Self::Range(item) => write!(f, "range of {item}"),
            Self::Array(item, _) => write!(f, "[{item}]"),
            Self::List(item) => write!(f, "({item})"),
            Self::Set(item) => write!(f, "{{{item}}}"),
            Self::Map(key, value) => write!(f, "{{{key}:{value}}}"),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|it| format!("{} ∈ {}", it.name, it.ty)).collect();
                write!(f, "{{{}}}", fields.join(", "))
            }
            Self::Object(id) | Self::Trait(id) => write!(f, "{}", id.name),
            Self::Lambda(parameters, result) => {
                let parameters: Vec<_> = parameters.iter().map(Self::to_string).collect();
                write!(f, "λ({}) => {result}", parameters.join(", "))
            }
            Self::Variable(_, name) => write!(f, "{name}"),
        }
    }
}
