//! The kinds of item, and the kind that two numbers compute in.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    U8,
    I16,
    I32,
    I64,
    /// An ordinary integer, which outranks the fixed ones.
    Int,
    /// The unbounded domain: exact integers and rationals.
    Ratio,
    F16,
    F32,
    F64,
    /// Complex, with 32-bit parts.
    C32,
    /// Complex, with 64-bit parts.
    C64,
    Char,
    /// Anything else: nested arrays, functions, or items of several kinds.
    Mixed,
}

/// Kinds of one class differ only in width, so their items can share a uniform array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Bool,
    Integer,
    Approximate,
    Char,
}

/// A kind, and whether the number is weak: one that takes the width of a strong number beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    pub weak: bool,
}

/// The settings that decide the kinds of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numerics {
    /// Whether a result's kind depends on its arguments' kinds alone.
    pub static_kinds: bool,
    /// The float width that the user chose, if any.
    pub float: Option<Kind>,
    /// Whether ordinary integers have 32 bits under static kinds.
    pub narrow_int: bool,
    pub mathish: bool,
}

impl Kind {
    pub fn class(self) -> Option<Class> {
        match self {
            Self::Bool => Some(Class::Bool),
            Self::Char => Some(Class::Char),
            Self::Ratio | Self::Mixed => None,
            _ if self.is_integer() => Some(Class::Integer),
            _ => Some(Class::Approximate),
        }
    }

    pub fn is_number(self) -> bool {
        self <= Self::C64
    }

    /// Whether this is Boolean, integer or unbounded.
    pub fn is_exact(self) -> bool {
        self <= Self::Ratio
    }

    /// Whether this is an ordinary or a fixed integer.
    pub fn is_integer(self) -> bool {
        (Self::U8..=Self::Int).contains(&self)
    }

    pub fn is_fixed(self) -> bool {
        (Self::U8..=Self::I64).contains(&self)
    }

    pub fn is_float(self) -> bool {
        (Self::F16..=Self::F64).contains(&self)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// The kind of a complex number's parts. Other kinds are unchanged.
    pub fn real(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            other => other,
        }
    }

    /// The complex kind whose parts hold this float.
    pub fn complex(self) -> Self {
        if matches!(self, Self::F16 | Self::F32 | Self::C32) { Self::C32 } else { Self::C64 }
    }

    /// Whether this integer kind holds the value.
    pub fn holds(self, value: i64) -> bool {
        self.wrap(value) == value
    }

    /// The value, wrapped to the width of this integer kind.
    #[inline]
    pub fn wrap(self, value: i64) -> i64 {
        match self {
            Self::U8 => value as u8 as i64,
            Self::I16 => value as i16 as i64,
            Self::I32 => value as i32 as i64,
            _ => value,
        }
    }
}

impl Type {
    pub const fn strong(kind: Kind) -> Self {
        Self { kind, weak: false }
    }

    pub const fn weak(kind: Kind) -> Self {
        Self { kind, weak: true }
    }

    /// The type that holds both numbers: the later domain, at the width of the wider strong number.
    /// Two Booleans give a Boolean, which arithmetic reads as an integer.
    pub fn promote(self, other: Self) -> Self {
        let (low, high) = if self.kind <= other.kind { (self, other) } else { (other, self) };
        let weak = low.weak && high.weak;
        if low.kind.is_fixed() && high == Self::weak(Kind::Int) {
            return low;
        }
        if low.kind.is_exact() {
            return Self { kind: high.kind, weak };
        }
        let width = match (low.weak, high.weak) {
            (false, true) => low.kind.real(),
            (true, false) => high.kind.real(),
            _ => low.kind.real().max(high.kind.real()),
        };
        Self { kind: if high.kind.is_complex() { width.complex() } else { width }, weak }
    }
}

impl Numerics {
    /// The kind of an unmarked float.
    pub fn default_float(&self) -> Kind {
        self.float.unwrap_or(if self.static_kinds { Kind::F32 } else { Kind::F64 })
    }

    /// The fixed kind at whose width ordinary integers wrap.
    pub fn int_width(&self) -> Kind {
        if self.static_kinds && self.narrow_int { Kind::I32 } else { Kind::I64 }
    }

    /// Whether 64-bit floats compare with tolerance.
    pub fn tolerant(&self) -> bool {
        self.mathish && !self.static_kinds
    }
}

impl Default for Numerics {
    fn default() -> Self {
        Self { static_kinds: false, float: None, narrow_int: false, mathish: true }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::*;
    use super::*;

    #[test]
    fn a_weak_number_takes_the_width_of_a_strong_one() {
        assert_eq!(Type::weak(F64).promote(Type::strong(F32)), Type::strong(F32));
        assert_eq!(Type::weak(C64).promote(Type::strong(F16)), Type::strong(C32));
        assert_eq!(Type::weak(Int).promote(Type::strong(U8)), Type::strong(U8));
    }

    #[test]
    fn strong_numbers_use_the_wider() {
        assert_eq!(Type::strong(C32).promote(Type::strong(F64)), Type::strong(C64));
        assert_eq!(Type::strong(I64).promote(Type::strong(Int)), Type::strong(Int));
        assert_eq!(Type::strong(Int).promote(Type::strong(F16)), Type::strong(F16));
    }
}
