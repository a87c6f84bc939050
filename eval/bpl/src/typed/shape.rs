//! The forms that values take in compiled code, and how they cross to and from it as words.

use burin_array::{Array, Data, Item, Kind, Layout, Type, Value, with_buffer};
use burin_jit as ir;

/// A vector up to this long is held in registers.
pub const MAX_VECTOR: usize = 8;

/// All that compiled code assumes about an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Absent,
    /// Where its weakness isn't known, a second word holds it.
    Atom {
        kind: Kind,
        weak: Option<bool>,
    },
    Vector {
        kind: Kind,
        len: usize,
    },
    /// The array that an outer variable holds, which takes no words.
    Array(usize),
    /// Something that compiled code can't take.
    Other,
}

impl Shape {
    /// The shape of a value that registers can hold.
    pub fn of(value: Option<&Value>) -> Self {
        let Some(value) = value else { return Self::Absent };
        let Type { kind, weak } = value.type_of();
        match (value, value.shape()) {
            _ if !is_machine(kind) => Self::Other,
            (Value::Array(array), &[len @ 1..=MAX_VECTOR]) if !array.layout().has_labels() => {
                Self::Vector { kind, len }
            }
            (Value::Array(_) | Value::Tracked(_), _) => Self::Other,
            _ => Self::Atom { kind, weak: Some(weak) },
        }
    }

    /// The shape that holds both, if they differ at most in weakness.
    pub fn join(self, other: Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self),
            (Self::Atom { kind, .. }, Self::Atom { kind: same, .. }) if kind == same => {
                Some(Self::Atom { kind, weak: None })
            }
            _ => None,
        }
    }

    pub fn types(self) -> Vec<ir::Type> {
        match self {
            Self::Atom { kind, weak: None } => vec![register(kind), ir::Type::Bool],
            Self::Atom { kind, .. } => vec![register(kind)],
            Self::Vector { kind, len } => vec![register(kind); len],
            Self::Absent | Self::Array(_) | Self::Other => Vec::new(),
        }
    }

    pub fn words(self) -> usize {
        self.types().len()
    }

    /// Writes an argument's words, and gives the words after them. None if it has another shape.
    #[inline(always)]
    pub fn encode<'a>(
        self,
        value: Option<&Value>,
        arrays: &[Option<Value>],
        words: &'a mut [u64],
    ) -> Option<&'a mut [u64]> {
        let (word, of) = match value {
            None => return (self == Self::Absent).then_some(words),
            Some(Value::Array(array)) => return self.encode_array(array, arrays, words),
            Some(&Value::Float(x, of)) => (x.to_bits(), of),
            Some(&Value::Int(x, of)) => (x as u64, of),
            Some(other) => (word(other)?, other.type_of()),
        };
        let (first, rest) = words.split_first_mut()?;
        *first = word;
        matches!(self, Self::Atom { kind, weak: Some(weak) } if kind == of.kind && weak == of.weak).then_some(rest)
    }

    fn encode_array<'a>(self, array: &Array, arrays: &[Option<Value>], words: &'a mut [u64]) -> Option<&'a mut [u64]> {
        match self {
            Self::Vector { kind, len }
                if array.kind() == kind && array.shape() == [len] && !array.layout().has_labels() =>
            {
                let (own, rest) = words.split_at_mut(len);
                with_buffer!(array.data(), items => {
                    for (place, item) in own.iter_mut().zip(items.iter()) {
                        *place = word(&item.to_value(kind))?;
                    }
                });
                Some(rest)
            }
            Self::Array(at) => arrays[at].as_ref()?.as_array()?.is(array).then_some(words),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn decode(self, words: &[u64], arrays: &[Option<Value>]) -> Option<Value> {
        match self {
            Self::Atom { kind, weak } => {
                Some(atom(Type { kind, weak: weak.unwrap_or_else(|| words[1] != 0) }, words[0]))
            }
            Self::Vector { kind, len } => Some(vector(kind, &words[..len])),
            Self::Array(at) => arrays[at].clone(),
            Self::Absent | Self::Other => None,
        }
    }
}

pub fn is_machine(kind: Kind) -> bool {
    kind == Kind::Bool || kind == Kind::Char || kind.is_integer() || kind.is_float()
}

pub fn register(kind: Kind) -> ir::Type {
    match kind {
        Kind::Bool => ir::Type::Bool,
        _ if kind.is_float() => ir::Type::F64,
        _ => ir::Type::I64,
    }
}

#[inline]
pub fn word(atom: &Value) -> Option<u64> {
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
        Kind::Bool => Value::Bool(word as u8 != 0),
        Kind::Char => Value::Char(char::from_u32(word as u32).unwrap_or_default()),
        kind if kind.is_float() => Value::Float(f64::from_bits(word), of),
        _ => Value::Int(word as i64, of),
    }
}

fn vector(kind: Kind, words: &[u64]) -> Value {
    fn items<T: Item>(_: &[T], kind: Kind, words: &[u64]) -> Data {
        words.iter().map(|&word| T::from_value(&atom(Type::strong(kind), word))).collect::<Vec<_>>().into()
    }
    let data = match kind {
        Kind::F64 => words.iter().copied().map(f64::from_bits).collect::<Vec<_>>().into(),
        _ => with_buffer!(&Data::empty(kind, i64::MIN, i64::MAX), like => items(like, kind, words)),
    };
    Array::uniform(Layout::vector(words.len()), kind, data).into()
}
