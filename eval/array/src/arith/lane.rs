//! The machine types that kernels compute in, and slices that carry their type at run time.

use std::ops::Range;

use crate::data::narrowest;
use crate::{Complex, Data, Item, Kind};

/// A type that a lane holds.
pub trait Element: Item + Copy + Default + Send + Sync {
    fn erase(items: &mut [Self]) -> SliceMut<'_>;
    fn block(items: Vec<Self>) -> Block;

    /// The items of a slice that is known to hold this type.
    fn of(slice: Slice<'_>) -> &[Self];
    fn of_mut(slice: SliceMut<'_>) -> &mut [Self];
}

macro_rules! lanes {
    ($($lane:ident: $type:ty),*) => {
        /// Later numeric lanes hold more.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Lane { $($lane),* }

        #[derive(Clone, Copy, Debug)]
        pub enum Slice<'a> { $($lane(&'a [$type])),* }

        #[derive(Debug)]
        pub enum SliceMut<'a> { $($lane(&'a mut [$type])),* }

        /// The items that one step has computed.
        pub enum Block { $($lane(Vec<$type>)),* }

        impl Lane {
            /// The bytes in one item.
            pub fn size(self) -> usize {
                match self { $(Self::$lane => size_of::<$type>()),* }
            }
        }

        impl<'a> Slice<'a> {
            /// The items, unless they are mixed.
            #[inline]
            pub fn new(data: &'a Data) -> Option<Self> {
                match data { $(Data::$lane(items) => Some(Self::$lane(items)),)* Data::Mixed(_) => None }
            }

            #[inline]
            pub fn lane(self) -> Lane {
                match self { $(Self::$lane(_) => Lane::$lane),* }
            }

            #[inline]
            pub fn count(self) -> usize {
                match self { $(Self::$lane(items) => items.len()),* }
            }

            #[inline]
            pub(super) fn part(self, range: Range<usize>) -> Self {
                match self { $(Self::$lane(items) => Self::$lane(&items[range])),* }
            }
        }

        impl SliceMut<'_> {
            #[inline]
            pub fn shared(&self) -> Slice<'_> {
                match self { $(Self::$lane(items) => Slice::$lane(items)),* }
            }

            #[inline]
            pub(super) fn part(&mut self, range: Range<usize>) -> SliceMut<'_> {
                match self { $(Self::$lane(items) => SliceMut::$lane(&mut items[range])),* }
            }
        }

        impl Block {
            pub const EMPTY: Self = Self::Bool(Vec::new());

            #[inline]
            pub fn all(&self) -> Slice<'_> {
                match self { $(Self::$lane(items) => Slice::$lane(items)),* }
            }

            #[inline]
            pub fn first_mut(&mut self, len: usize) -> SliceMut<'_> {
                match self { $(Self::$lane(items) => SliceMut::$lane(&mut items[..len])),* }
            }
        }

        $(impl Element for $type {
            #[inline]
            fn erase(items: &mut [Self]) -> SliceMut<'_> {
                SliceMut::$lane(items)
            }

            #[inline]
            fn block(items: Vec<Self>) -> Block {
                Block::$lane(items)
            }

            #[inline]
            fn of(slice: Slice<'_>) -> &[Self] {
                if let Slice::$lane(items) = slice { items } else { unreachable!("steps are typed") }
            }

            #[inline]
            fn of_mut(slice: SliceMut<'_>) -> &mut [Self] {
                if let SliceMut::$lane(items) = slice { items } else { unreachable!("steps are typed") }
            }
        })*
    };
}

lanes!(Bool: bool, U8: u8, I16: i16, I32: i32, I64: i64, F32: f32, F64: f64, Complex: Complex, Char: char);

/// Runs generic code with a name for the lane's type: `with_lane!(lane, T => size_of::<T>())`. A list of lanes and
/// their types may follow the name, when the code suits only those.
macro_rules! with_lane {
    ($lane:expr, $T:ident => $body:expr) => {
        with_lane!($lane, $T in [
            Bool bool, U8 u8, I16 i16, I32 i32, I64 i64, F32 f32, F64 f64, Complex $crate::Complex, Char char
        ] => $body)
    };
    ($lane:expr, $T:ident in [$($name:ident $type:ty),*] => $body:expr) => {
        match $lane {
            $(Lane::$name => {
                type $T = $type;
                $body
            })*
            #[allow(unreachable_patterns)]
            lane => unreachable!("no kernel for {lane:?}"),
        }
    };
}
pub(super) use with_lane;

impl Slice<'_> {
    /// The same items in their own lane or, if they are Booleans, in `U8`.
    #[inline]
    #[allow(unsafe_code)]
    pub(super) fn read_as(self, lane: Lane) -> Self {
        match (self, lane) {
            // SAFETY: A Boolean is a byte that is 0 or 1, and the slice can't be written through.
            (Self::Bool(flags), Lane::U8) => {
                Self::U8(unsafe { std::slice::from_raw_parts(flags.as_ptr().cast(), flags.len()) })
            }
            _ => self,
        }
    }
}

impl Lane {
    /// The narrowest integer lane that holds a range.
    pub fn holding(least: i64, most: i64) -> Self {
        Self::of(narrowest(least, most))
    }

    /// The lane that stores a uniform kind. For ordinary integers, that is the widest that they use.
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool,
            Kind::U8 => Self::U8,
            Kind::I16 => Self::I16,
            Kind::I32 => Self::I32,
            Kind::F16 | Kind::F32 => Self::F32,
            Kind::F64 => Self::F64,
            Kind::C32 | Kind::C64 => Self::Complex,
            Kind::Char => Self::Char,
            _ => Self::I64,
        }
    }
}
