//! How items are stored: one shared, typed buffer for each array.

use std::ops::{Deref, Range};
use std::rc::Rc;

use burin_eval_core::Result;
use burin_layout::{Kind, Type};

use crate::{Complex, Value, limits};

/// The position that stands for fill in a list of positions.
pub const FILL: usize = usize::MAX;

/// Storage is not kind. Ordinary integers use any integer storage that holds them, and a fixed kind uses its own.
/// 16-bit floats are held in `F32` and both complex kinds in `Complex`, already rounded. Unbounded numbers are `Mixed`.
#[derive(Clone, Debug)]
pub enum Data {
    Bool(Buffer<bool>),
    U8(Buffer<u8>),
    I16(Buffer<i16>),
    I32(Buffer<i32>),
    I64(Buffer<i64>),
    F32(Buffer<f32>),
    F64(Buffer<f64>),
    Complex(Buffer<Complex>),
    Char(Buffer<char>),
    Mixed(Buffer<Value>),
}

/// Runs generic code on whichever buffer the data holds: `with_buffer!(data, items => items.len())`.
#[macro_export]
macro_rules! with_buffer {
    ($data:expr, $items:pat => $body:expr) => {
        match $data {
            $crate::Data::Bool($items) => $body,
            $crate::Data::U8($items) => $body,
            $crate::Data::I16($items) => $body,
            $crate::Data::I32($items) => $body,
            $crate::Data::I64($items) => $body,
            $crate::Data::F32($items) => $body,
            $crate::Data::F64($items) => $body,
            $crate::Data::Complex($items) => $body,
            $crate::Data::Char($items) => $body,
            $crate::Data::Mixed($items) => $body,
        }
    };
}

/// A type that a buffer can hold.
pub trait Item: Clone + 'static {
    /// The kind of an array made from plain items of this type. Integers are ordinary.
    const KIND: Kind;

    fn wrap(buffer: Buffer<Self>) -> Data;

    /// The buffer, if the data holds this type.
    fn buffer(data: &Data) -> Option<&Buffer<Self>>;

    /// This item of an array of `kind`.
    fn to_value(&self, kind: Kind) -> Value;

    /// The value in this storage, which the caller knows can hold it.
    fn from_value(value: &Value) -> Self;
}

macro_rules! items {
    ($($type:ty, $variant:ident, $kind:ident, $to:expr, $from:expr;)*) => {$(
        impl Item for $type {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn wrap(buffer: Buffer<Self>) -> Data {
                Data::$variant(buffer)
            }

            #[inline]
            fn buffer(data: &Data) -> Option<&Buffer<Self>> {
                if let Data::$variant(buffer) = data { Some(buffer) } else { None }
            }

            #[inline]
            fn to_value(&self, kind: Kind) -> Value {
                let convert: fn(&Self, Type) -> Value = $to;
                convert(self, Type::strong(kind))
            }

            #[inline]
            fn from_value(value: &Value) -> Self {
                let convert: fn(&Value) -> Self = $from;
                convert(value)
            }
        }
    )*};
}

items! {
    bool, Bool, Bool, |&x, _| Value::Bool(x), |x| integer(x) != 0;
    u8, U8, Int, |&x, of| Value::Int(x.into(), of), |x| integer(x) as u8;
    i16, I16, Int, |&x, of| Value::Int(x.into(), of), |x| integer(x) as i16;
    i32, I32, Int, |&x, of| Value::Int(x.into(), of), |x| integer(x) as i32;
    i64, I64, Int, |&x, of| Value::Int(x, of), integer;
    f32, F32, F32, |&x, of| Value::Float(x.into(), of), |x| x.as_real().unwrap_or_default() as f32;
    f64, F64, F64, |&x, of| Value::Float(x, of), |x| x.as_real().unwrap_or_default();
    Complex, Complex, C64, |&x, of| Value::Complex(Rc::new(x), of), |x| x.as_complex().unwrap_or_default();
    char, Char, Char, |&x, _| Value::Char(x), |x| if let Value::Char(x) = x { *x } else { ' ' };
    Value, Mixed, Mixed, |x, _| x.clone(), |x| x.clone().strong();
}

#[inline]
fn integer(value: &Value) -> i64 {
    match *value {
        Value::Int(x, _) => x,
        Value::Bool(x) => x.into(),
        _ => value.as_whole().unwrap_or_default(),
    }
}

impl Data {
    /// Empty storage for a kind. Ordinary integers get the narrowest that holds `least` and `most`.
    pub fn empty(kind: Kind, least: i64, most: i64) -> Self {
        match kind {
            Kind::Bool => Vec::<bool>::new().into(),
            Kind::U8 => Vec::<u8>::new().into(),
            Kind::I16 => Vec::<i16>::new().into(),
            Kind::I32 => Vec::<i32>::new().into(),
            Kind::I64 => Vec::<i64>::new().into(),
            Kind::Int => Self::empty(narrowest(least, most), least, most),
            Kind::F16 | Kind::F32 => Vec::<f32>::new().into(),
            Kind::F64 => Vec::<f64>::new().into(),
            Kind::C32 | Kind::C64 => Vec::<Complex>::new().into(),
            Kind::Char => Vec::<char>::new().into(),
            Kind::Ratio | Kind::Mixed => Vec::<Value>::new().into(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        with_buffer!(self, items => items.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The addresses of the items.
    pub fn extent(&self) -> Range<usize> {
        with_buffer!(self, items => items.as_ptr().addr()..items.as_ptr_range().end.addr())
    }

    /// The least and the greatest integer that this storage can hold, if it holds integers or Booleans.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        match self {
            Self::Bool(_) => Some((0, 1)),
            Self::U8(_) => Some((0, u8::MAX.into())),
            Self::I16(_) => Some((i16::MIN.into(), i16::MAX.into())),
            Self::I32(_) => Some((i32::MIN.into(), i32::MAX.into())),
            Self::I64(_) => Some((i64::MIN, i64::MAX)),
            _ => None,
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Result<Self> {
        with_buffer!(self, items => Ok(Item::wrap(items.slice(range)?)))
    }
}

/// The narrowest fixed kind that holds a range.
pub(crate) fn narrowest(least: i64, most: i64) -> Kind {
    [Kind::U8, Kind::I16, Kind::I32].into_iter().find(|kind| kind.holds(least) && kind.holds(most)).unwrap_or(Kind::I64)
}

impl<T: Item> From<Vec<T>> for Data {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        T::wrap(items.into())
    }
}

/// A range of a shared vector, copied on write.
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    all: Rc<Vec<T>>,
    range: Range<usize>,
}

impl<T: Clone> Buffer<T> {
    /// A slice shares the vector unless it would keep alive more than twice its own size.
    pub fn slice(&self, range: Range<usize>) -> Result<Self> {
        if 2 * range.len() < self.all.len() {
            return Ok(limits::collect(self[range].iter().cloned())?.into());
        }
        Ok(self.share(range))
    }

    pub(crate) fn share(&self, range: Range<usize>) -> Self {
        Self { all: self.all.clone(), range: self.range.start + range.start..self.range.start + range.end }
    }

    /// Whether another array reads the same vector.
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.all) > 1
    }

    /// The items for writing, copied first if they are shared.
    #[inline]
    pub fn make_mut(&mut self) -> Result<&mut [T]> {
        if self.is_shared() {
            *self = limits::collect(self.iter().cloned())?.into();
        }
        Ok(&mut Rc::make_mut(&mut self.all)[self.range.clone()])
    }

    /// Appends items, in place unless they are shared.
    pub fn extend(&mut self, more: impl ExactSizeIterator<Item = T>) -> Result<()> {
        self.make_mut()?;
        let all = Rc::make_mut(&mut self.all);
        all.truncate(self.range.end);
        limits::reserve(all, more.len())?;
        all.extend(more);
        self.range.end = all.len();
        Ok(())
    }

    /// The vector itself if nothing else reads it, so that a kernel can overwrite its argument.
    pub fn into_unshared(self) -> Result<Vec<T>, Self> {
        if self.range.len() != self.all.len() {
            return Err(self);
        }
        Rc::try_unwrap(self.all).map_err(|all| Self { all, range: self.range })
    }
}

impl<T> Buffer<T> {
    /// All of the vector that this is a range of.
    pub fn whole(&self) -> &[T] {
        &self.all
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    #[inline]
    fn from(items: Vec<T>) -> Self {
        Self { range: 0..items.len(), all: Rc::new(items) }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.all[self.range.clone()]
    }
}
