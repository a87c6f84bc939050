//! A value: an atom or an array.

use std::rc::Rc;

use burin_eval_core::Result;
use burin_layout::{Kind, Layout, Numerics, Type};
use rustc_hash::FxHashMap;

use crate::{Array, Complex, Data, Function, Ratio, Tracked};

/// Numbers are held at full width, already rounded or wrapped to their kind.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    /// An ordinary or a fixed integer.
    Int(i64, Type),
    Float(f64, Type),
    Char(char),
    Complex(Rc<Complex>, Type),
    Ratio(Rc<Ratio>),
    Function(Function),
    Array(Array),
    Tracked(Rc<Tracked>),
}

/// Rounds to the width of a float or complex kind.
#[inline]
pub fn round_to(kind: Kind, x: f64) -> f64 {
    match kind {
        Kind::F32 | Kind::C32 => x as f32 as f64,
        Kind::F16 => half::f16::from_f64(x).to_f64(),
        _ => x,
    }
}

impl Value {
    /// A strong ordinary integer.
    #[inline]
    pub fn int(value: i64) -> Self {
        Self::Int(value, Type::strong(Kind::Int))
    }

    /// A count or a position.
    #[inline]
    pub fn count(value: usize) -> Self {
        Self::int(value as i64)
    }

    /// A float, rounded to its type.
    #[inline]
    pub fn float(value: f64, of: Type) -> Self {
        Self::Float(round_to(of.kind, value), of)
    }

    /// A complex number, rounded to its type. Under dynamic kinds it is real if it has no imaginary part.
    pub fn complex(value: Complex, of: Type, numerics: &Numerics) -> Self {
        let kind = of.kind.complex();
        let value = Complex::new(round_to(kind, value.re), round_to(kind, value.im));
        if value.im == 0.0 && !numerics.static_kinds {
            return Self::Float(value.re, Type { kind: kind.real(), ..of });
        }
        Self::Complex(Rc::new(value), Type { kind, ..of })
    }

    /// The fill of a uniform kind.
    pub fn zero(kind: Kind) -> Self {
        let of = Type::strong(kind);
        match kind {
            Kind::Bool => Self::Bool(false),
            Kind::Char => Self::Char(' '),
            Kind::Ratio => Ratio::ZERO.into(),
            Kind::Mixed => Self::Float(0.0, Type::strong(Kind::F64)),
            _ if kind.is_integer() => Self::Int(0, of),
            _ if kind.is_float() => Self::Float(0.0, of),
            _ => Self::Complex(Rc::default(), of),
        }
    }

    /// The type of an atom, or of an array's items.
    #[inline]
    pub fn type_of(&self) -> Type {
        match self {
            Self::Int(_, of) | Self::Float(_, of) | Self::Complex(_, of) => *of,
            Self::Bool(_) => Type::strong(Kind::Bool),
            Self::Char(_) => Type::strong(Kind::Char),
            Self::Ratio(_) => Type::strong(Kind::Ratio),
            Self::Function(_) => Type::strong(Kind::Mixed),
            Self::Array(array) => Type::strong(array.kind()),
            Self::Tracked(tracked) => tracked.value.type_of(),
        }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        self.type_of().kind
    }

    /// This value as an array would hold it: never weak.
    #[inline]
    pub fn strong(mut self) -> Self {
        if let Self::Int(_, of) | Self::Float(_, of) | Self::Complex(_, of) = &mut self {
            of.weak = false;
        }
        self
    }

    /// The value under any tracking.
    #[inline]
    pub fn plain(&self) -> &Self {
        let mut value = self;
        while let Self::Tracked(tracked) = value {
            value = &tracked.value;
        }
        value
    }

    #[inline]
    pub fn as_array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    #[inline]
    pub fn is_atom(&self) -> bool {
        self.plain().as_array().is_none()
    }

    /// The array itself, or a scalar that holds the atom.
    pub fn to_array(&self) -> Result<Array> {
        self.clone().into_array()
    }

    pub fn into_array(self) -> Result<Array> {
        match self {
            Self::Array(array) => Ok(array),
            atom => Array::scalar(atom),
        }
    }

    /// An atom has no axes.
    #[inline]
    pub fn layout(&self) -> &Layout {
        static NO_AXES: std::sync::LazyLock<Layout> = std::sync::LazyLock::new(Layout::scalar);
        self.plain().as_array().map_or_else(|| &*NO_AXES, Array::layout)
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.plain().as_array().map_or(&[], Array::shape)
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    /// The number of major cells.
    #[inline]
    pub fn tally(&self) -> usize {
        self.shape().first().copied().unwrap_or(1)
    }

    /// The number of items. An atom is its own only item.
    #[inline]
    pub fn size(&self) -> usize {
        self.plain().as_array().map_or(1, Array::len)
    }

    /// The item at a position in row-major order. An atom is its own only item.
    #[inline]
    pub fn item(&self, at: usize) -> Self {
        self.as_array().map_or_else(|| self.clone(), |array| array.item(at))
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..self.size()).map(|at| self.item(at))
    }

    /// An upper bound on how deep this value nests, which limits recursion. It isn't the language's depth.
    #[inline]
    pub fn nesting(&self) -> usize {
        match self.plain() {
            Self::Array(array) => array.nesting(),
            Self::Function(function) => function.depth(),
            _ => 0,
        }
    }

    /// This value with every number made zero and every character a space.
    pub fn blank(&self) -> Result<Self> {
        self.blank_sharing(&mut FxHashMap::default())
    }

    /// `made` holds the blanks of deep arrays by their addresses, so that what is shared is made once and stays shared.
    fn blank_sharing(&self, made: &mut FxHashMap<usize, Self>) -> Result<Self> {
        Ok(match self {
            Self::Array(array) if array.is_empty() => self.clone(),
            Self::Array(array) if let Some(blank) = made.get(&array.address()) => blank.clone(),
            Self::Array(array) => match array.data() {
                Data::Mixed(items) => {
                    let items = crate::limits::try_collect(items.iter().map(|item| item.blank_sharing(made)))?;
                    let blank = Self::from(Array::from_items(array.layout().clone(), items)?);
                    made.extend((array.nesting() > 2).then(|| (array.address(), blank.clone())));
                    blank
                }
                _ => Array::filled(array.layout().clone(), Self::zero(array.kind()))?.into(),
            },
            Self::Function(_) => self.clone(),
            atom => Self::zero(atom.kind()),
        })
    }

    /// The fill of an array, or of a scalar that holds this atom.
    pub fn prototype(&self) -> Result<Self> {
        self.as_array().map_or_else(|| self.blank(), Array::prototype)
    }
}

impl From<Array> for Value {
    #[inline]
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

impl From<Ratio> for Value {
    fn from(ratio: Ratio) -> Self {
        Self::Ratio(Rc::new(ratio))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Array::vector(text.chars().collect::<Vec<_>>()).into()
    }
}

const _: () = assert!(size_of::<Value>() == 16 && size_of::<Result<Value>>() == 16);
