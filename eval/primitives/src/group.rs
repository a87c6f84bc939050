//! Reducing every group of a vector in one pass, without making the groups.

use burin_array::{Array, Classes, Context, Data, Kind, Value, parallel};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

/// `p/` of the items in each class, for 64-bit floats and ordinary integers. None means that there is no fast path.
pub fn reduce(cx: &Context, p: Primitive, y: &Array, classes: &Classes) -> Option<Result<Value>> {
    let groups = Groups { cx, classes };
    match (y.kind(), y.data(), p) {
        _ if y.rank() != 1 || cx.numerics.static_kinds => None,
        (Kind::F64, Data::F64(items), Primitive::Plus) => Some(groups.fold(items, 0.0, |a, b| a + b)),
        (Kind::F64, Data::F64(items), Primitive::Upstile) => Some(groups.fold(items, f64::NAN, f64::max)),
        (Kind::F64, Data::F64(items), Primitive::Downstile) => Some(groups.fold(items, f64::NAN, f64::min)),
        (Kind::Int, Data::U8(items), _) => groups.integers(p, items),
        (Kind::Int, Data::I16(items), _) => groups.integers(p, items),
        (Kind::Int, Data::I32(items), _) => groups.integers(p, items),
        (Kind::Int, Data::I64(items), _) => groups.integers(p, items),
        _ => None,
    }
}

struct Groups<'a> {
    cx: &'a Context,
    classes: &'a Classes,
}

impl Groups<'_> {
    fn integers<T: Copy + Into<i64>>(&self, p: Primitive, items: &[T]) -> Option<Result<Value>> {
        Some(match p {
            Primitive::Plus => self.fold(items, 0, i64::wrapping_add),
            Primitive::Upstile => self.fold(items, i64::MIN, i64::max),
            Primitive::Downstile => self.fold(items, i64::MAX, i64::min),
            _ => return None,
        })
    }

    fn fold<T: Copy + Into<A>, A: burin_array::Item + Copy>(
        &self,
        items: &[T],
        start: A,
        add: impl Fn(A, A) -> A,
    ) -> Result<Value> {
        let mut totals = vec![start; self.classes.firsts.len()];
        for range in parallel::pieces(self.cx, items.len()) {
            let range = range?;
            for (&class, &item) in self.classes.ids[range.clone()].iter().zip(&items[range]) {
                totals[class as usize] = add(totals[class as usize], item.into());
            }
        }
        Ok(Array::vector(totals).into())
    }
}
