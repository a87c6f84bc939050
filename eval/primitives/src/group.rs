//! Combining many items into few totals in one pass: the groups of Key, and modified writes at many positions.

use burin_array::{Array, Classes, Context, Data, Item, Kind, Layout, Value, limits, parallel};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

/// Runs generic code with the operation of a primitive on floats or on integers, and the number that changes nothing.
macro_rules! with_operation {
    ($p:expr, [$($glyph:ident: $own:expr, $identity:expr;)*], $op:ident, $start:pat => $body:expr) => {
        match $p {
            $(Primitive::$glyph => {
                let ($op, $start) = ($own, $identity);
                Some($body)
            })*
            _ => None,
        }
    };
    (f64, $p:expr, $($rest:tt)*) => {
        with_operation!($p, [
            Plus: |a: f64, b: f64| a + b, -0.0;
            Times: |a: f64, b: f64| a * b, 1.0;
            Upstile: f64::max, f64::NAN;
            Downstile: f64::min, f64::NAN;
        ], $($rest)*)
    };
    (i64, $p:expr, $($rest:tt)*) => {
        with_operation!($p, [
            Plus: i64::wrapping_add, 0;
            Times: i64::wrapping_mul, 1;
            Upstile: i64::max, i64::MIN;
            Downstile: i64::min, i64::MAX;
        ], $($rest)*)
    };
}

/// `p⌿` of the major cells in each class, for 64-bit floats and ordinary integers. None means that there is no kernel.
pub fn reduce(cx: &Context, p: Primitive, y: &Array, classes: &Classes) -> Option<Result<Value>> {
    let groups = Groups { cx, classes, cell: y.layout().part(1..y.rank()) };
    match (y.kind(), y.data()) {
        _ if y.is_empty() || cx.numerics.int_width() != Kind::I64 && y.kind() == Kind::Int => None,
        (Kind::F64, Data::F64(items)) => with_operation!(f64, p, op, start => groups.fold(items, start, op)),
        (Kind::Int, Data::U8(items)) => groups.integers(p, items),
        (Kind::Int, Data::I16(items)) => groups.integers(p, items),
        (Kind::Int, Data::I32(items)) => groups.integers(p, items),
        (Kind::Int, Data::I64(items)) => groups.integers(p, items),
        _ => None,
    }
}

struct Groups<'a> {
    cx: &'a Context,
    classes: &'a Classes,
    cell: Layout,
}

impl Groups<'_> {
    fn integers<T: Copy + Into<i64>>(&self, p: Primitive, items: &[T]) -> Option<Result<Value>> {
        with_operation!(i64, p, op, start => self.fold(items, start, op))
    }

    fn fold<T: Copy + Into<A>, A: Item + Copy>(&self, items: &[T], start: A, op: impl Fn(A, A) -> A) -> Result<Value> {
        let (layout, size) = (Layout::vector(self.classes.firsts.len()).then(&self.cell), self.cell.count());
        let mut totals = limits::collect(std::iter::repeat_n(start, layout.count()))?;
        for range in parallel::pieces(self.cx, self.classes.ids.len()) {
            let range = range?;
            let (classes, items) = (&self.classes.ids[range.clone()], &items[range.start * size..]);
            if size == 1 {
                for (&class, &item) in classes.iter().zip(items) {
                    totals[class as usize] = op(totals[class as usize], item.into());
                }
                continue;
            }
            for (&class, cell) in classes.iter().zip(items.chunks_exact(size)) {
                let totals = &mut totals[class as usize * size..][..size];
                totals.iter_mut().zip(cell).for_each(|(total, &item)| *total = op(*total, item.into()));
            }
        }
        Ok(Array::new(layout, totals).into())
    }
}

/// `target.[…] p← values`, in place, where that keeps the kind. There is one value, or one for each position.
/// False means that there is no kernel, and that nothing has changed.
pub fn modify(cx: &Context, p: Primitive, target: &mut Array, positions: &[usize], values: &Value) -> Result<bool> {
    fn apply<T: Copy>(totals: &mut [T], positions: &[usize], values: &[T], op: impl Fn(T, T) -> T) {
        // FILL is beyond every array.
        let mut change = |at: usize, value| totals.get_mut(at).into_iter().for_each(|it| *it = op(*it, value));
        match *values {
            [value] => positions.iter().for_each(|&at| change(at, value)),
            _ => positions.iter().zip(values).for_each(|(&at, &value)| change(at, value)),
        }
    }
    // Subtracting is adding the negation, exactly.
    let (p, sign) = if p == Primitive::Minus { (Primitive::Plus, -1) } else { (p, 1) };
    let keeps_kind = match (target.kind(), values.kind()) {
        (Kind::F64, Kind::F64) => true,
        (Kind::F64, Kind::Int | Kind::Bool) => matches!(p, Primitive::Plus | Primitive::Times),
        (Kind::Int, Kind::Int | Kind::Bool) => cx.numerics.int_width() == Kind::I64,
        _ => false,
    };
    if !keeps_kind || !"+×⌈⌊".contains(p.glyph()) {
        return Ok(false);
    }
    let values = values.to_array()?;
    if target.kind() == Kind::F64 {
        let values = if values.kind() == Kind::F64 { values } else { values.widened(cx, Kind::F64)? };
        let values = values.as_slice::<f64>().unwrap_or_default();
        let Data::F64(totals) = target.widest_data_mut()? else { return Ok(false) };
        let totals = totals.make_mut()?;
        return Ok(
            with_operation!(f64, p, op, _ => apply(totals, positions, values, |a, b| op(a, b * sign as f64))).is_some()
        );
    }
    let values = Value::from(values).wholes("the values")?;
    let Data::I64(totals) = target.widest_data_mut()? else { return Ok(false) };
    let totals = totals.make_mut()?;
    Ok(with_operation!(i64, p, op, _ => apply(totals, positions, &values, |a, b| op(a, b.wrapping_mul(sign))))
        .is_some())
}
