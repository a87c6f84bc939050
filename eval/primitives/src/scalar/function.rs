//! The pervasive functions by name, and the type that each computes in.

use burin_array::arith::math;
use burin_array::{Kind, Numerics, Type};
use burin_glyphs::bpl::Primitive;

use super::Conversion;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Monad {
    Conjugate,
    Negate,
    Sign,
    Magnitude,
    Floor,
    Ceiling,
    Not,
    /// The dyad with 1 on its left.
    OneBefore(Dyad),
    /// The dyad with 1 on its right.
    OneAfter(Dyad),
    /// The dyad with the argument on both sides.
    Twice(Dyad),
    Exp,
    Log,
    Sqrt,
    PiTimes,
    Cis,
    Factorial,
    /// `k○`, or its inverse.
    Circular(u8, bool),
    LambertW,
    RealPart,
    Imaginary,
    Angle,
    Convert(Conversion),
    /// Makes exact numbers floats.
    Approximate,
    /// Makes fixed integers ordinary.
    Unfix,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dyad {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Residue,
    Power,
    Binomial,
    Gcd,
    Lcm,
    Log,
    Root,
    PiRatio,
    /// `○`, or its inverse.
    Circular(bool),
    Compare(Comparison),
    /// A function of two Booleans, by its truth table.
    Logic([bool; 4]),
    /// Such a function of each pair of bits.
    Bits([bool; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Monad {
    /// The kind of every result, if there is only one.
    #[inline]
    pub fn result_kind(self) -> Option<Kind> {
        match self {
            Self::Not => Some(Kind::Bool),
            Self::Convert(Conversion::To(kind)) => Some(kind),
            _ => None,
        }
    }

    #[inline]
    pub fn of(p: Primitive) -> Option<Self> {
        Some(match p {
            Primitive::Plus => Self::Conjugate,
            Primitive::Minus => Self::Negate,
            Primitive::Times => Self::Sign,
            Primitive::Obelus => Self::OneBefore(Dyad::Divide),
            Primitive::Stile => Self::Magnitude,
            Primitive::Downstile => Self::Floor,
            Primitive::Upstile => Self::Ceiling,
            Primitive::Tilde => Self::Not,
            Primitive::LessThanOrEqual => Self::OneAfter(Dyad::Subtract),
            Primitive::GreaterThanOrEqual => Self::OneAfter(Dyad::Add),
            Primitive::VeeBar => Self::Twice(Dyad::Add),
            Primitive::WedgeBar => Self::Twice(Dyad::Multiply),
            Primitive::Star => Self::Exp,
            Primitive::CircleStar => Self::Log,
            Primitive::Radical => Self::Sqrt,
            Primitive::Pi => Self::PiTimes,
            Primitive::Circle => Self::Cis,
            Primitive::Exclamation => Self::Factorial,
            _ => return None,
        })
    }
}

impl Dyad {
    /// The kind of every result, if there is only one.
    #[inline]
    pub fn result_kind(self) -> Option<Kind> {
        matches!(self, Self::Compare(_) | Self::Logic(_)).then_some(Kind::Bool)
    }

    #[inline]
    pub fn of(p: Primitive) -> Option<Self> {
        Some(match p {
            Primitive::Plus => Self::Add,
            Primitive::Minus => Self::Subtract,
            Primitive::Times => Self::Multiply,
            Primitive::Obelus => Self::Divide,
            Primitive::Downstile => Self::Min,
            Primitive::Upstile => Self::Max,
            Primitive::Stile => Self::Residue,
            Primitive::Star => Self::Power,
            Primitive::Exclamation => Self::Binomial,
            Primitive::Vee => Self::Gcd,
            Primitive::Wedge => Self::Lcm,
            Primitive::CircleStar => Self::Log,
            Primitive::Radical => Self::Root,
            Primitive::Pi => Self::PiRatio,
            Primitive::Circle => Self::Circular(false),
            Primitive::WedgeBar => Self::Logic([true, true, true, false]),
            Primitive::VeeBar => Self::Logic([true, false, false, false]),
            _ => Self::Compare(Comparison::of(p)?),
        })
    }

    /// The type that it computes in, for two numbers.
    #[inline]
    pub fn domain(self, x: Type, y: Type, numerics: &Numerics) -> Type {
        let of = x.promote(y);
        match self {
            Self::Log | Self::Root | Self::PiRatio => float_type(of, numerics),
            Self::Min | Self::Max | Self::Gcd | Self::Lcm | Self::Compare(_) | Self::Logic(_) | Self::Bits(_) => of,
            _ => arithmetic_type(of),
        }
    }
}

impl Comparison {
    #[inline]
    pub fn of(p: Primitive) -> Option<Self> {
        Some(match p {
            Primitive::Equals => Self::Equal,
            Primitive::NotEquals => Self::NotEqual,
            Primitive::LessThan => Self::Less,
            Primitive::LessThanOrEqual => Self::LessEqual,
            Primitive::GreaterThan => Self::Greater,
            Primitive::GreaterThanOrEqual => Self::GreaterEqual,
            _ => return None,
        })
    }

    #[inline]
    pub fn holds<T: PartialOrd>(self, x: &T, y: &T) -> bool {
        match self {
            Self::Equal => x == y,
            Self::NotEqual => x != y,
            Self::Less => x < y,
            Self::LessEqual => x <= y,
            Self::Greater => x > y,
            Self::GreaterEqual => x >= y,
        }
    }

    #[inline]
    pub fn tolerantly(self, x: f64, y: f64) -> bool {
        match self {
            Self::Equal => math::tolerant_equal(x, y),
            Self::NotEqual => !math::tolerant_equal(x, y),
            Self::Less => math::tolerant_less(x, y),
            Self::LessEqual => math::tolerant_less_equal(x, y),
            Self::Greater => math::tolerant_less(y, x),
            Self::GreaterEqual => math::tolerant_less_equal(y, x),
        }
    }
}

/// Arithmetic reads a Boolean as an integer.
#[inline]
pub fn arithmetic_type(of: Type) -> Type {
    if of.kind == Kind::Bool { Type::strong(Kind::Int) } else { of }
}

/// The type of an approximate result from a number of this type.
#[inline]
pub fn float_type(of: Type, numerics: &Numerics) -> Type {
    match of.kind {
        Kind::U8 | Kind::I16 => Type { kind: Kind::F32.min(numerics.default_float()), ..of },
        kind if kind.is_exact() => Type { kind: numerics.default_float(), ..of },
        _ => of,
    }
}

/// The fixed kind at whose width an integer kind wraps.
#[inline]
pub fn width(kind: Kind, numerics: &Numerics) -> Kind {
    if kind == Kind::Int { numerics.int_width() } else { kind }
}

/// The least and the greatest value of an integer or Boolean kind.
pub fn limits(kind: Kind, numerics: &Numerics) -> (i64, i64) {
    match width(kind, numerics) {
        Kind::Bool => (0, 1),
        Kind::U8 => (0, u8::MAX.into()),
        Kind::I16 => (i16::MIN.into(), i16::MAX.into()),
        Kind::I32 => (i32::MIN.into(), i32::MAX.into()),
        _ => (i64::MIN, i64::MAX),
    }
}

/// Whether a calculation in `of`, on numbers of these types, follows the rules of Mathish mode.
#[inline]
pub fn is_tolerant(of: Type, x: Type, y: Type, numerics: &Numerics) -> bool {
    numerics.tolerant() && of.kind.real() == Kind::F64 && !x.kind.is_fixed() && !y.kind.is_fixed()
}
