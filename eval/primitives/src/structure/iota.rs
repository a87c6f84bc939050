//! Indices: the position of every item in a shape.

use burin_array::{Array, Context, Kind, Layout, Ratio, Value, limits, parallel};
use burin_eval_core::Result;

use super::shape::layout_of;

/// A negative length counts down.
pub fn indices(cx: &Context, y: &Value) -> Result<Value> {
    let signed = y.wholes("the lengths of a shape")?;
    let layout = layout_of(y, &signed.iter().map(|len| len.unsigned_abs() as usize).collect::<Vec<_>>())?;
    let kind = counting_kind(cx, y);
    let position = |len: i64, at: usize| if len < 0 { -len - 1 - at as i64 } else { at as i64 };
    if let [len] = signed[..] {
        return numbers(cx, layout, kind, |at| position(len, at)).map(Value::from);
    }
    let strides = layout.strides();
    let coordinate = |at: usize| {
        let along = |axis: usize| position(signed[axis], at / strides[axis].max(1) % layout.shape()[axis].max(1));
        cx.interrupt.check().and_then(|()| numbers(cx, Layout::vector(signed.len()), kind, along).map(Value::from))
    };
    Ok(Value::from(match layout.count() {
        0 => Array::empty(layout.clone(), coordinate(0)?)?,
        count => Array::from_items(layout.clone(), limits::try_collect((0..count).map(coordinate))?)?,
    }))
}

/// Positions have the kind of the lengths.
fn counting_kind(cx: &Context, y: &Value) -> Kind {
    match y.kind() {
        Kind::Bool | Kind::Char => Kind::Int,
        Kind::Mixed => match y.items().map(|item| item.kind()).max() {
            Some(Kind::Ratio) => Kind::Ratio,
            Some(kind) if kind.is_exact() => Kind::Int,
            _ => cx.numerics.default_float(),
        },
        kind => kind.real(),
    }
}

fn numbers(cx: &Context, layout: Layout, kind: Kind, number: impl Fn(usize) -> i64 + Sync) -> Result<Array> {
    fn build<T: Copy + Default + Send>(cx: &Context, len: usize, item: impl Fn(usize) -> T + Sync) -> Result<Vec<T>> {
        parallel::build(cx, len, 1, 1, |start, piece| piece.iter_mut().zip(start..).for_each(|(it, at)| *it = item(at)))
    }
    let len = layout.count();
    // A coordinate is small too, since an array of more coordinates than this wouldn't fit in memory.
    let wide = len > i32::MAX as usize;
    let whole = match kind {
        Kind::F64 if !wide => return Ok(Array::new(layout, build(cx, len, |at| f64::from(number(at) as i32))?)),
        Kind::Ratio if len == 0 => return Array::empty(layout, Value::zero(kind)),
        Kind::Ratio => {
            let ratio = |at| cx.interrupt.check().map(|()| Ratio::from(number(at)).into());
            return Array::from_items(layout, limits::try_collect((0..len).map(ratio))?);
        }
        _ if wide => Array::new(layout, build(cx, len, number)?),
        _ => Array::new(layout, build(cx, len, |at| number(at) as i32)?),
    };
    if kind == Kind::Int { Ok(whole) } else { whole.widened(cx, kind) }
}
