//! One loop for each operation and lane, compiled for the baseline and for AVX2. NEON is in aarch64's baseline.

use burin_eval_core::Result;
use multiversion::multiversion;

use super::lane::{Element, with_lane};
use super::{Binary, Constant, Elementary, Lane, Op, Slice, SliceMut, Unary, math};
use crate::{Complex, Context, Data, parallel};

/// Arithmetic that wraps on integers. On Booleans, sums are exclusive or.
pub(super) trait Arithmetic: Element {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

/// A NaN gives way to the other operand.
pub(super) trait Ordered: Element + PartialOrd {
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;
}

/// Conversion by way of the widest integer or float, which the compiler shortens.
pub trait Number: Element {
    fn from_integer(value: i64) -> Self;
    fn from_real(value: f64) -> Self;
    fn cast<T: Number>(self) -> T;

    fn from_complex(value: Complex) -> Self {
        Self::from_real(value.re)
    }

    fn constant(value: Constant) -> Self {
        match value {
            Constant::Integer(value) => Self::from_integer(value),
            Constant::Number(value) => Self::from_complex(value),
        }
    }
}

macro_rules! implement {
    ($trait:ident for $($type:ty),*: $methods:tt) => { $(impl $trait for $type $methods)* };
}

implement!(Arithmetic for u8, i16, i32, i64: {
    fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
    fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
    fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
});
implement!(Arithmetic for f32, f64, Complex: {
    fn plus(self, other: Self) -> Self { self + other }
    fn minus(self, other: Self) -> Self { self - other }
    fn times(self, other: Self) -> Self { self * other }
});
implement!(Arithmetic for bool: {
    fn plus(self, other: Self) -> Self { self ^ other }
    fn minus(self, other: Self) -> Self { self ^ other }
    fn times(self, other: Self) -> Self { self & other }
});
implement!(Ordered for u8, i16, i32, i64, f32, f64: {
    fn least(self, other: Self) -> Self { self.min(other) }
    fn most(self, other: Self) -> Self { self.max(other) }
});
implement!(Ordered for bool: {
    fn least(self, other: Self) -> Self { self & other }
    fn most(self, other: Self) -> Self { self | other }
});
implement!(Number for u8, i16, i32, i64: {
    fn from_integer(value: i64) -> Self { value as _ }
    fn from_real(value: f64) -> Self { value as _ }
    fn cast<T: Number>(self) -> T { T::from_integer(self as _) }
});
implement!(Number for f32, f64: {
    fn from_integer(value: i64) -> Self { value as _ }
    fn from_real(value: f64) -> Self { value as _ }
    fn cast<T: Number>(self) -> T { T::from_real(self as _) }
});
implement!(Number for bool: {
    fn from_integer(value: i64) -> Self { value != 0 }
    fn from_real(value: f64) -> Self { value != 0.0 }
    fn cast<T: Number>(self) -> T { T::from_integer(self.into()) }
});
implement!(Number for char: {
    fn from_integer(value: i64) -> Self { math::character(value).unwrap_or_default() }
    fn from_real(value: f64) -> Self { Self::from_integer(value as i64) }
    fn cast<T: Number>(self) -> T { T::from_integer(u32::from(self).into()) }
});
implement!(Number for Complex: {
    fn from_integer(value: i64) -> Self { (value as f64).into() }
    fn from_real(value: f64) -> Self { value.into() }
    fn from_complex(value: Complex) -> Self { value }
    fn cast<T: Number>(self) -> T { T::from_complex(self) }
});

macro_rules! with_number {
    ($lane:expr, $T:ident => $body:expr) => {
        with_lane!($lane, $T in [U8 u8, I16 i16, I32 i32, I64 i64, F32 f32, F64 f64, Complex Complex] => $body)
    };
}

macro_rules! with_ordered {
    ($lane:expr, $T:ident => $body:expr) => {
        with_lane!($lane, $T in [Bool bool, U8 u8, I16 i16, I32 i32, I64 i64, F32 f32, F64 f64] => $body)
    };
}

/// A long function as a closure that is sure to be inlined, without which its loop wouldn't become vector code.
macro_rules! inlined {
    ($f:path) => {
        std::convert::identity(
            #[inline(always)]
            |y: f64| $f(y),
        )
    };
}

/// False if a character would have no such code point.
pub(super) fn convert(y: Slice<'_>, out: SliceMut<'_>) -> bool {
    match (y, out.shared().lane()) {
        (_, lane) if lane == y.lane() => with_lane!(lane, T => T::of_mut(out).copy_from_slice(T::of(y))),
        (Slice::I64(codes), Lane::Char) => {
            map(y, out, char::from_integer);
            return codes.iter().all(|&code| math::character(code).is_some());
        }
        (Slice::Char(_), lane) => with_lane!(lane, T in [I32 i32, I64 i64] => map(y, out, char::cast::<T>)),
        (Slice::Complex(_), _) => map(y, out, Complex::cast::<f64>),
        (_, Lane::Complex) => map(y, out, f64::cast::<Complex>),
        (_, lane) => with_ordered!(y.lane(), S => with_ordered!(lane, T => map(y, out, S::cast::<T>))),
    }
    true
}

pub(super) fn unary(op: Unary, y: Slice<'_>, out: SliceMut<'_>) {
    let lane = y.lane();
    match op {
        Unary::Negate => match lane {
            Lane::F32 | Lane::F64 | Lane::Complex => {
                with_lane!(lane, T in [F32 f32, F64 f64, Complex Complex] => map(y, out, |y: T| -y))
            }
            _ => with_lane!(lane, T in [U8 u8, I16 i16, I32 i32, I64 i64] => map(y, out, T::wrapping_neg)),
        },
        Unary::Abs => match lane {
            Lane::F32 | Lane::F64 => with_lane!(lane, T in [F32 f32, F64 f64] => map(y, out, T::abs)),
            _ => with_lane!(lane, T in [I16 i16, I32 i32, I64 i64] => map(y, out, T::wrapping_abs)),
        },
        Unary::Not => map(y, out, |y: bool| !y),
        Unary::Floor => with_lane!(lane, T in [F32 f32, F64 f64] => map(y, out, T::floor)),
        Unary::TolerantFloor => map(y, out, math::tolerant_floor),
        Unary::Sqrt => with_lane!(lane, T in [F32 f32, F64 f64] => map(y, out, T::sqrt)),
        Unary::Half => map(y, out, |y| half::f16::from_f32(y).to_f32()),
        Unary::Elementary(f) => match f {
            Elementary::Exp => elementary(y, out, inlined!(math::exp)),
            Elementary::Log => elementary(y, out, inlined!(math::log)),
            Elementary::Sin => periodic(y, out, inlined!(math::sin), f64::sin),
            Elementary::Cos => periodic(y, out, inlined!(math::cos), f64::cos),
            Elementary::Tan => periodic(y, out, inlined!(math::tan), f64::tan),
            Elementary::Sinh => elementary(y, out, inlined!(math::sinh)),
            Elementary::Cosh => elementary(y, out, inlined!(math::cosh)),
            Elementary::Tanh => elementary(y, out, inlined!(math::tanh)),
            Elementary::Asin => elementary(y, out, inlined!(math::asin)),
            Elementary::Acos => elementary(y, out, inlined!(math::acos)),
            Elementary::Atan => elementary(y, out, inlined!(math::atan)),
        },
        Unary::Real(f) => map(y, out, f),
        Unary::Complex(f) => map(y, out, f),
        Unary::Measure(f) => map(y, out, f),
    }
}

pub(super) fn binary(op: Binary, x: Slice<'_>, y: Slice<'_>, out: SliceMut<'_>) {
    let lane = y.lane();
    match op {
        Binary::Add => with_number!(lane, T => zip(x, y, out, T::plus)),
        Binary::Subtract => with_number!(lane, T => zip(x, y, out, T::minus)),
        Binary::Multiply => with_number!(lane, T => zip(x, y, out, T::times)),
        Binary::Divide => match lane {
            Lane::I32 => zip(x, y, out, math::narrow_quotient),
            Lane::I64 => zip(x, y, out, math::quotient),
            _ => with_lane!(lane, T in [F32 f32, F64 f64] => zip(x, y, out, |x: T, y| x / y)),
        },
        Binary::TolerantDivide => zip(x, y, out, math::tolerant_divide),
        Binary::Residue => match lane {
            Lane::I32 => zip(x, y, out, |x: i32, y| y.minus(x.times(math::narrow_quotient(y, x)))),
            Lane::I64 => zip(x, y, out, math::integer_residue),
            _ => zip(x, y, out, math::residue),
        },
        Binary::TolerantResidue => zip(x, y, out, math::tolerant_residue),
        Binary::Min => with_ordered!(lane, T => zip(x, y, out, T::least)),
        Binary::Max => with_ordered!(lane, T => zip(x, y, out, T::most)),
        Binary::And => zip(x, y, out, |x: i64, y| x & y),
        Binary::Xor => zip(x, y, out, |x: i64, y| x ^ y),
        Binary::Equal => with_ordered!(lane, T => zip(x, y, out, |x: T, y| x == y)),
        Binary::NotEqual => with_ordered!(lane, T => zip(x, y, out, |x: T, y| x != y)),
        Binary::Less => with_ordered!(lane, T => zip(x, y, out, |x: T, y| x.lt(&y))),
        Binary::LessEqual => with_ordered!(lane, T => zip(x, y, out, |x: T, y| x.le(&y))),
        Binary::TolerantEqual => zip(x, y, out, math::tolerant_equal),
        Binary::TolerantLess => zip(x, y, out, math::tolerant_less),
        Binary::TolerantLessEqual => zip(x, y, out, math::tolerant_less_equal),
        Binary::Lost => zip(x, y, out, |x: f64, y| !x.is_nan() & y.is_nan()),
        Binary::Integer(f) => zip(x, y, out, f),
        Binary::Real(f) => zip(x, y, out, f),
        Binary::Complex(f) => zip(x, y, out, f),
    }
}

/// Roughly how many additions a step is worth.
pub(super) fn cost(op: &Op) -> usize {
    match op {
        Op::Read(_, walk) => (!walk.is_straight()).into(),
        Op::Constant(_) => 0,
        Op::Unary(Unary::Elementary(_), _) | Op::Slide(..) => 4,
        Op::Unary(Unary::Real(_) | Unary::Complex(_) | Unary::Measure(_), _) => 16,
        Op::Binary(Binary::Integer(_) | Binary::Real(_) | Binary::Complex(_), ..) => 16,
        _ => 1,
    }
}

/// The least and the greatest of narrow integers. Other storage gives none.
pub fn extremes(cx: &Context, data: &Data) -> Result<Option<(i64, i64)>> {
    #[multiversion(targets("x86_64+avx2+fma"))]
    fn of<T: Ordered + Number>(items: &[T]) -> (i64, i64) {
        let (mut least, mut most) = (items[0], items[0]);
        for &item in items {
            (least, most) = (least.least(item), most.most(item));
        }
        (least.cast(), most.cast())
    }
    /// The items that take as long to measure as one addition in [`parallel`]'s count.
    const GROUP: usize = 16;
    let Some(items) = Slice::new(data).filter(|it| (Lane::U8..=Lane::I32).contains(&it.lane())) else {
        return Ok(None);
    };
    let parts = parallel::map(cx, items.count().div_ceil(GROUP), 1, |groups| {
        let part = items.part(groups.start * GROUP..items.count().min(groups.end * GROUP));
        with_lane!(part.lane(), T in [U8 u8, I16 i16, I32 i32] => of(T::of(part)))
    })?;
    Ok(parts.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))))
}

#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn any(flags: &[bool]) -> bool {
    flags.iter().fold(false, |any, &flag| any | flag)
}

fn elementary(y: Slice<'_>, out: SliceMut<'_>, f: impl Fn(f64) -> f64) {
    widest(f64::of(y), f64::of_mut(out), f, |_| false);
}

/// Angles that are too large for the vector code are done again by the library.
fn periodic(y: Slice<'_>, out: SliceMut<'_>, f: impl Fn(f64) -> f64, library: fn(f64) -> f64) {
    let (angles, out, is_large) = (f64::of(y), f64::of_mut(out), |angle: f64| angle.abs() > math::LARGE_ANGLE);
    if widest(angles, out, f, is_large) {
        out.iter_mut().zip(angles).filter(|it| is_large(*it.1)).for_each(|(out, &angle)| *out = library(angle));
    }
}

/// Maps, and says whether any argument passes a test. These loops wait on long chains of arithmetic rather than on
/// memory, so AVX-512 doubles their speed.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2+fma"))]
fn widest<F: Fn(f64) -> f64, T: Fn(f64) -> bool>(y: &[f64], out: &mut [f64], f: F, test: T) -> bool {
    let mut any = 0;
    for (out, &y) in out.iter_mut().zip(y) {
        (*out, any) = (f(y), any | u64::from(test(y)));
    }
    any != 0
}

#[inline]
fn map<T: Element, R: Element>(y: Slice<'_>, out: SliceMut<'_>, f: impl Fn(T) -> R) {
    #[multiversion(targets("x86_64+avx2+fma"))]
    fn run<T: Copy, R, F: Fn(T) -> R>(y: &[T], out: &mut [R], f: F) {
        for (out, &y) in out.iter_mut().zip(y) {
            *out = f(y);
        }
    }
    run(T::of(y), R::of_mut(out), f);
}

#[inline]
fn zip<T: Element, R: Element>(x: Slice<'_>, y: Slice<'_>, out: SliceMut<'_>, f: impl Fn(T, T) -> R) {
    #[multiversion(targets("x86_64+avx2+fma"))]
    fn run<T: Copy, R, F: Fn(T, T) -> R>(x: &[T], y: &[T], out: &mut [R], f: F) {
        for ((out, &x), &y) in out.iter_mut().zip(x).zip(y) {
            *out = f(x, y);
        }
    }
    run(T::of(x), T::of(y), R::of_mut(out), f);
}
