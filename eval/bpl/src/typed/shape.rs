//! What compiled code assumes about a value, and how values cross to and from it as words and slots.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use burin_array::{Array, Kind, Type, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, MAX_AXES, Storage};
use burin_primitives::scalar::Conversion;

use crate::brackets;
use crate::function::{Form, form};

/// A vector up to this long can be held as its items.
pub const MAX_LIST: usize = 8;

/// A count or a position.
pub const COUNT: Shape = Shape::Atom { kind: Kind::Int, weak: Some(false) };

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Absent,
    /// It is in a register. Where its weakness isn't known, a second one holds that.
    Atom {
        kind: Kind,
        weak: Option<bool>,
    },
    /// A simple array without labels, which the code can index. This and the next three are in slots.
    Array {
        kind: Kind,
        rank: usize,
    },
    /// Any subject that holds no function. Only the runtime can look into it.
    Any,
    /// The same, or no result.
    Optional,
    /// One of the compiler's places.
    Place(usize),
    Tacit(Tacit),
    /// One of the compiler's dfns, which takes its outer locals from the procedure that holds it.
    Dfn(usize),
    /// A short vector or a function, held as its parts.
    Built(Maker, Rc<[Shape]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Maker {
    List,
    /// One of the compiler's closures, with the locals that it captures.
    Closure(usize),
    Supplied,
    Monadic(Operator),
    Dyadic(Operator),
    Derived,
    BoundLeft,
    BoundRight,
    Fork,
    Converted(Conversion),
}

/// A function or an operator with no dfn in it. Two are equal only if nothing could tell them apart.
#[derive(Clone, Debug)]
pub struct Tacit(pub Value);

impl Shape {
    /// The shape of an argument, which is taken apart if it is a short vector.
    pub fn of_argument(value: Option<&Value>) -> Option<Self> {
        fn apart(value: &Value, depth: u8) -> Option<Shape> {
            let array = plain(value).filter(|it| it.rank() == 1 && it.kind() != Kind::Char && depth > 0)?;
            let item = |item| apart(&item, depth - 1).or_else(|| Shape::of(&item)).filter(|it| *it != Shape::Any);
            let items =
                (2..=MAX_LIST).contains(&array.len()).then(|| array.items().map(item).collect::<Option<_>>())?;
            Some(Shape::Built(Maker::List, items?))
        }
        value.map_or(Some(Self::Absent), |value| apart(value, 2).or_else(|| Self::of(value)))
    }

    /// None unless it is a plain subject that holds no function.
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        let Type { kind, weak } = value.type_of();
        Some(match value {
            _ if !is_subject(value) => return None,
            _ if !is_machine(kind) => Self::Any,
            Value::Array(array) if plain(value).is_some() && (1..=MAX_AXES).contains(&array.rank()) => {
                Self::Array { kind, rank: array.rank() }
            }
            Value::Array(_) => Self::Any,
            _ => Self::Atom { kind, weak: Some(weak) },
        })
    }

    /// The shape of a simple array that has axes.
    pub fn array(kind: Kind, rank: usize) -> Self {
        if rank <= MAX_AXES { Self::Array { kind, rank } } else { Self::Any }
    }

    /// None unless it is an array that the code can index.
    pub fn rank(&self) -> Option<usize> {
        if let Self::Array { rank, .. } = *self { Some(rank) } else { None }
    }

    /// A shape that holds both and loses little speed, if there is one.
    pub fn blend(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (&Self::Atom { kind, .. }, &Self::Atom { kind: same, .. }) if kind == same => {
                Some(Self::Atom { kind, weak: None })
            }
            (Self::Built(maker, ours), Self::Built(same, theirs)) if maker == same && ours.len() == theirs.len() => {
                let parts = ours.iter().zip(theirs.iter()).map(|(ours, theirs)| ours.blend(theirs));
                Some(Self::Built(*maker, parts.collect::<Option<_>>()?))
            }
            _ => Some(self.boxed()).filter(|it| matches!(it, Self::Array { .. }) && *it == other.boxed()),
        }
    }

    /// A shape that holds both subjects.
    pub fn join(&self, other: &Self) -> Self {
        let may_lack = [self, other].iter().any(|it| matches!(it, Self::Absent | Self::Optional));
        self.blend(other).unwrap_or(if may_lack { Self::Optional } else { Self::Any })
    }

    /// Its shape when it is in one slot.
    pub fn boxed(&self) -> Self {
        match self {
            Self::Built(Maker::List, items) => match items[0] {
                Self::Atom { kind, .. } if items.iter().all(|it| *it == items[0]) => Self::Array { kind, rank: 1 },
                _ => Self::Any,
            },
            Self::Array { .. } | Self::Optional => self.clone(),
            _ => Self::Any,
        }
    }

    /// Its shape when a place holds it.
    pub fn in_place(&self) -> Self {
        if let Self::Atom { .. } = self { self.clone() } else { self.boxed() }
    }

    pub fn is_boxed(&self) -> bool {
        matches!(self, Self::Array { .. } | Self::Any | Self::Optional)
    }

    /// The registers that hold it. What is in a slot is *given* by moving it and needs none, or is *lent* by the slot's
    /// number. The parts of a function are always lent.
    pub fn types(&self, is_lent: bool) -> Vec<ir::Type> {
        match self {
            Self::Atom { kind, weak: None } => vec![register(*kind), ir::Type::Bool],
            Self::Atom { kind, .. } => vec![register(*kind)],
            Self::Built(maker, parts) => {
                parts.iter().flat_map(|it| it.types(is_lent || *maker != Maker::List)).collect()
            }
            Self::Array { .. } | Self::Any | Self::Optional | Self::Place(_) if is_lent => vec![ir::Type::I64],
            _ => Vec::new(),
        }
    }

    /// Takes a value apart, into words and what must go in slots. None if it has another shape.
    #[inline(always)]
    pub fn encode(
        &self,
        value: Option<&Value>,
        word: &mut impl FnMut(u64),
        slot: &mut impl FnMut(&Value),
    ) -> Option<()> {
        match (self, value) {
            (Self::Absent, None) => {}
            (&Self::Atom { kind, weak }, Some(value)) => {
                let of = value.type_of();
                word(bits(value).filter(|_| of.kind == kind && weak.is_none_or(|weak| weak == of.weak))?);
                if weak.is_none() {
                    word(of.weak.into());
                }
            }
            (Self::Built(Maker::List, shapes), Some(value)) => encode_list(shapes, value, word, slot)?,
            (Self::Any, Some(value)) => slot(Some(value).filter(|it| is_subject(it))?),
            (&Self::Array { kind, rank }, Some(value)) => {
                plain(value).filter(|it| it.kind() == kind && it.rank() == rank)?;
                slot(value);
            }
            _ => return None,
        }
        Some(())
    }
}

impl Maker {
    /// How a function is made, and from what.
    pub fn of(f: &Value) -> Option<(Self, Vec<Value>)> {
        let form = form(f)?;
        let maker = match *form {
            Form::Supplied { .. } => Self::Supplied,
            Form::Monadic(operator, _) => Self::Monadic(operator),
            Form::Dyadic(operator, ..) => Self::Dyadic(operator),
            Form::Derived { .. } => Self::Derived,
            Form::BoundLeft { .. } => Self::BoundLeft,
            Form::BoundRight { .. } => Self::BoundRight,
            Form::Fork(_) => Self::Fork,
            Form::Converted(_, to) => Self::Converted(to),
            _ => return None,
        };
        Some((maker, form.parts().into_iter().cloned().collect()))
    }

    /// None for what only compiled code can call.
    pub fn make(self, parts: Vec<Value>) -> Option<Result<Value>> {
        if self == Self::List {
            return Some(brackets::list(parts));
        }
        let mut parts = parts.into_iter();
        let mut next = || parts.next();
        let form = match self {
            Self::Monadic(operator) => Form::Monadic(operator, next()?),
            Self::Dyadic(operator) => Form::Dyadic(operator, next()?, next()?),
            Self::BoundLeft => Form::BoundLeft { argument: next()?, function: next()? },
            Self::BoundRight => Form::BoundRight { function: next()?, argument: next()? },
            Self::Fork => Form::Fork([next()?, next()?, next()?]),
            Self::Converted(to) => Form::Converted(next()?, to),
            Self::List | Self::Closure(_) | Self::Supplied | Self::Derived => return None,
        };
        Some(form.build())
    }
}

impl Tacit {
    pub fn is(&self, other: &Value) -> bool {
        fn same(a: &Value, b: &Value) -> bool {
            match (a, b, form(a).zip(form(b))) {
                (Value::Function(a), Value::Function(b), _) if a.is(b) => true,
                (.., Some((a, b))) => {
                    let (ours, theirs) = (a.parts(), b.parts());
                    a.is_like(b) && ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| same(a, b))
                }
                (Value::Array(a), Value::Array(b), _) => {
                    let are_alike =
                        a.layout() == b.layout() && a.kind() == b.kind() && (a.kind() != Kind::Mixed || !a.is_empty());
                    a.is(b) || are_alike && a.items().zip(b.items()).all(|(a, b)| same(&a, &b))
                }
                (Value::Ratio(a), Value::Ratio(b), _) => a == b,
                (Value::Complex(a, ours), Value::Complex(b, theirs), _) => a == b && ours == theirs,
                _ => bits(a).is_some() && bits(a) == bits(b) && a.type_of() == b.type_of(),
            }
        }
        same(&self.0, other)
    }
}

impl PartialEq for Tacit {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.0)
    }
}

impl Eq for Tacit {}

impl Hash for Tacit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        crate::function::as_primitive(&self.0).hash(state);
    }
}

#[inline(never)]
fn encode_list(
    shapes: &[Shape],
    value: &Value,
    word: &mut impl FnMut(u64),
    slot: &mut impl FnMut(&Value),
) -> Option<()> {
    let array = plain(value).filter(|it| it.shape() == [shapes.len()])?;
    shapes.iter().zip(array.items()).try_for_each(|(shape, item)| shape.encode(Some(&item), word, slot))
}

/// Whether it is neither tracked nor holds a function.
#[inline]
fn is_subject(value: &Value) -> bool {
    match value {
        Value::Array(array) => !array.may_hold_functions(),
        _ => !matches!(value, Value::Function(_) | Value::Tracked(_)),
    }
}

/// The array, if it is nothing but its shape and items.
#[inline]
fn plain(value: &Value) -> Option<&Array> {
    value.as_array().filter(|it| !it.layout().has_labels() && it.renderer().is_none())
}

#[inline]
pub fn is_machine(kind: Kind) -> bool {
    kind == Kind::Bool || kind == Kind::Char || kind.is_integer() || kind.is_float()
}

pub fn register(kind: Kind) -> ir::Type {
    storage(kind).read_as()
}

pub fn storage(kind: Kind) -> Storage {
    match kind {
        Kind::Bool => Storage::Bool,
        Kind::U8 => Storage::U8,
        Kind::I16 => Storage::I16,
        Kind::I32 => Storage::I32,
        Kind::I64 => Storage::I64,
        Kind::F16 | Kind::F32 => Storage::F32,
        Kind::F64 => Storage::F64,
        Kind::Char => Storage::Char,
        _ => Storage::Integer,
    }
}

#[inline]
pub fn bits(atom: &Value) -> Option<u64> {
    match *atom {
        Value::Float(x, _) => Some(x.to_bits()),
        Value::Int(x, _) => Some(x as u64),
        Value::Bool(x) => Some(x.into()),
        Value::Char(x) => Some(x.into()),
        _ => None,
    }
}

#[inline]
pub fn atom(of: Type, word: u64) -> Value {
    match of.kind {
        Kind::Bool => Value::Bool(word != 0),
        Kind::Char => Value::Char(char::from_u32(word as u32).unwrap_or_default()),
        kind if kind.is_float() => Value::Float(f64::from_bits(word), of),
        _ => Value::Int(word as i64, of),
    }
}
