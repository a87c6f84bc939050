//! Items as integers in the same order, which is all that sorting and exact searching need to know about them.

use burin_eval_core::Result;

use crate::{Context, Item, parallel};

pub(crate) trait Ordinal: Item + Copy + Default + Send + Sync + PartialOrd {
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

/// The least ordinal, and how far the greatest lies above it.
pub(crate) fn extent<T: Ordinal>(cx: &Context, items: &[T]) -> Result<(i64, u64)> {
    let pieces = parallel::map(cx, items.len(), 1, |range| ends(&items[range]))?;
    let (least, most) = pieces.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    Ok((least, most.abs_diff(least)))
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn ends<T: Ordinal>(items: &[T]) -> (i64, i64) {
    if T::KIND.is_float() {
        let ordinals = items.iter().map(|item| item.ordinal());
        return ordinals.fold((i64::MAX, i64::MIN), |(least, most), it| (least.min(it), most.max(it)));
    }
    // Comparing at the items' own width fits more of them in a vector.
    let (least, most) = items.iter().fold((items[0], items[0]), |(least, most), &it| {
        (if it < least { it } else { least }, if it > most { it } else { most })
    });
    (least.ordinal(), most.ordinal())
}
