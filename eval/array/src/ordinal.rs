//! Items as integers in the same order, which is all that sorting and exact searching need to know about them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use burin_eval_core::Result;

use crate::{Array, Context, Data, Item, Kind, limits, parallel};

pub(crate) trait Ordinal: Item + Copy + Default + Send + Sync + PartialEq {
    fn ordinal(self) -> i64;

    fn from_ordinal(ordinal: i64) -> Self;
}

/// Runs generic code on a buffer of [`Ordinal`] items, and the other arms on any other.
macro_rules! with_ordinals {
    ($data:expr, $items:ident => $body:expr, $($other:pat => $otherwise:expr),+) => {
        match $data {
            $crate::Data::Bool($items) => $body,
            $crate::Data::U8($items) => $body,
            $crate::Data::I16($items) => $body,
            $crate::Data::I32($items) => $body,
            $crate::Data::I64($items) => $body,
            $crate::Data::F32($items) => $body,
            $crate::Data::F64($items) => $body,
            $crate::Data::Char($items) => $body,
            $($other => $otherwise,)+
        }
    };
}

macro_rules! ordinals {
    ($($type:ty, $to:expr, $from:expr;)*) => {$(
        impl Ordinal for $type {
            #[inline]
            fn ordinal(self) -> i64 {
                let convert: fn(Self) -> i64 = $to;
                convert(self)
            }

            #[inline]
            fn from_ordinal(ordinal: i64) -> Self {
                let convert: fn(i64) -> Self = $from;
                convert(ordinal)
            }
        }
    )*};
}

ordinals! {
    bool, i64::from, |x| x != 0;
    u8, i64::from, |x| x as u8;
    i16, i64::from, |x| x as i16;
    i32, i64::from, |x| x as i32;
    i64, |x| x, |x| x;
    char, |x| x as i64, |x| char::from_u32(x as u32).unwrap_or_default();
    f32, |x| f64::from(x).ordinal(), |x| f64::from_ordinal(x) as f32;
    f64, float_ordinal, |x| f64::from_bits(x.unsigned_abs()).copysign(x as f64);
}

/// Neighbouring floats get neighbouring integers. Both zeros are 0, and every NaN is the greatest.
#[inline]
fn float_ordinal(x: f64) -> i64 {
    let magnitude = x.abs().to_bits() as i64;
    if x.is_nan() {
        f64::NAN.abs().to_bits() as i64
    } else if x < 0.0 {
        -magnitude
    } else {
        magnitude
    }
}

/// Both arrays with ordinals on one scale, if they hold only characters or only reals that convert exactly.
pub(crate) fn comparable(cx: &Context, x: &Array, y: &Array) -> Result<Option<(Array, Array)>> {
    let is_simple = |array: &Array| array.kind().is_exact() || array.kind().is_float() || array.kind() == Kind::Char;
    if !is_simple(x) || !is_simple(y) || x.kind().is_number() != y.kind().is_number() {
        return Ok(None);
    }
    if let Some(x) = whole_numbers(cx, x)?
        && let Some(y) = whole_numbers(cx, y)?
    {
        return Ok(Some((x, y)));
    }
    let converts = |array: &Array| {
        let wide = array.as_slice::<i64>().unwrap_or_default();
        wide.iter().all(|item| item.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS)
    };
    let floats = |array: &Array| if array.kind().is_float() { Ok(array.clone()) } else { doubles(cx, array) };
    Ok(if converts(x) && converts(y) { Some((floats(x)?, floats(y)?)) } else { None })
}

pub(crate) fn doubles(cx: &Context, array: &Array) -> Result<Array> {
    if array.kind() == Kind::F64 { Ok(array.clone()) } else { array.widened(cx, Kind::F64) }
}

/// The items as integers or characters, if tolerance can make no difference to them.
pub(crate) fn whole_numbers(cx: &Context, array: &Array) -> Result<Option<Array>> {
    match array.data() {
        Data::F64(items) => Ok(narrowed(cx, items)?.map(|items| Array::new(array.layout().clone(), items))),
        _ => Ok((array.kind().is_exact() || array.kind() == Kind::Char).then(|| array.clone())),
    }
}

/// The value of a whole float that fits, and nonsense for any other. Unlike a cast, it runs on vectors.
#[inline]
pub(crate) fn as_i32(x: f64) -> i32 {
    // Adding this leaves the number in the low bits.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (x + SHIFT).to_bits() as i32
}

/// Floats as integers, if all of them are whole and fit in 32 bits.
pub(crate) fn narrowed(cx: &Context, items: &[f64]) -> Result<Option<Vec<i32>>> {
    #[multiversion::multiversion(targets("x86_64+avx2"))]
    fn convert(items: &[f64], out: &mut [i32]) -> bool {
        let mut exact = true;
        for (out, item) in out.iter_mut().zip(items) {
            *out = as_i32(*item);
            exact &= f64::from(*out) == *item;
        }
        exact
    }
    if !convert(items, &mut [0; 16]) {
        return Ok(None);
    }
    let exact = AtomicBool::new(true);
    let wholes = parallel::build(cx, items.len(), 1, 1, |start, piece| {
        exact.fetch_and(convert(&items[start..], piece), Relaxed);
    })?;
    Ok(exact.into_inner().then_some(wholes))
}

pub(crate) fn ordinals<T: Ordinal>(items: &[T]) -> Result<Vec<i64>> {
    limits::collect(items.iter().map(|item| item.ordinal()))
}

/// The least ordinal, and how far the greatest lies above it.
pub(crate) fn extent<T: Ordinal>(cx: &Context, items: &[T]) -> Result<(i64, u64)> {
    let (least, most) = match items.len() {
        0 => (0, 0),
        1..1024 => ends(items),
        len => {
            let pieces = parallel::map(cx, len, 1, |range| ends(&items[range]))?;
            pieces.into_iter().fold((i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)))
        }
    };
    Ok((least, most.abs_diff(least)))
}

/// A closure made here would be compiled for AVX2, and so not inlined into an iterator's `fold`: hence the plain loops.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn ends<T: Ordinal>(items: &[T]) -> (i64, i64) {
    if T::KIND.is_float() || size_of::<T>() == 8 {
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        for item in items {
            (least, most) = (least.min(item.ordinal()), most.max(item.ordinal()));
        }
        return (least, most);
    }
    // Comparing in 32 bits fits more of them in a vector.
    let (mut least, mut most) = (i32::MAX, i32::MIN);
    for item in items {
        (least, most) = (least.min(item.ordinal() as i32), most.max(item.ordinal() as i32));
    }
    (least.into(), most.into())
}
