//! Applying a function of real numbers to every atom of its arguments.

use burin_array::{Array, Context, FILL, Kind, Layout, Pairing, Type, Value, limits};
use burin_eval_core::Result;

/// Calls `f` on each number of `y`, with the float type that a result should take.
pub(crate) fn monad(cx: &Context, y: &Value, f: &dyn Fn(f64, Type) -> Result<Value>) -> Result<Value> {
    match y {
        Value::Array(array) if array.is_empty() => empty(cx, array.layout(), array.prototype()?),
        Value::Array(array) => {
            let items = limits::try_collect(array.items().map(|item| monad(cx, &item, f)))?;
            Array::from_items(array.layout().clone(), items).map(Value::from)
        }
        atom => f(real(cx, atom)?, float_type(cx, atom.type_of())),
    }
}

/// Calls `f` on each pair of numbers that agreement brings together, giving floats.
pub(crate) fn dyad(cx: &Context, x: &Value, y: &Value, f: &dyn Fn(f64, f64) -> f64) -> Result<Value> {
    if x.is_atom() && y.is_atom() {
        return Ok(Value::float(f(real(cx, x)?, real(cx, y)?), float_type(cx, x.type_of().promote(y.type_of()))));
    }
    let pairing = Pairing::new(x.layout(), y.layout())?;
    if pairing.layout.count() == 0 {
        return empty(cx, &pairing.layout, y.prototype()?);
    }
    let item = |of: &Value, at: usize| if at == FILL { of.prototype() } else { Ok(of.item(at)) };
    let pairs = (0..pairing.layout.count()).map(|at| pairing.get(at));
    let items = limits::try_collect(pairs.map(|(left, right)| dyad(cx, &item(x, left)?, &item(y, right)?, f)))?;
    Array::from_items(pairing.layout, items).map(Value::from)
}

fn empty(cx: &Context, layout: &Layout, prototype: Value) -> Result<Value> {
    let sample = if prototype.is_atom() { Value::zero(float_type(cx, prototype.type_of()).kind) } else { prototype };
    Array::empty(layout.clone(), sample).map(Value::from)
}

fn real(cx: &Context, atom: &Value) -> Result<f64> {
    cx.interrupt.check()?;
    atom.as_real().ok_or_else(|| atom.unsuitable("each item", "a real number"))
}

/// A float keeps its width, and an exact number takes the default.
pub(crate) fn float_type(cx: &Context, of: Type) -> Type {
    let kind = of.kind.real();
    Type { kind: if kind.is_float() { kind } else { cx.numerics.default_float() }, ..of }
}

/// Floats of one kind, which they are rounded to.
pub(crate) fn floats(layout: Layout, kind: Kind, numbers: impl ExactSizeIterator<Item = f64>) -> Result<Value> {
    let numbers = numbers.map(|number| burin_array::round_to(kind, number));
    let data = match kind {
        Kind::F64 => limits::collect(numbers)?.into(),
        _ => limits::collect(numbers.map(|number| number as f32))?.into(),
    };
    Ok(Array::uniform(layout, kind, data).into())
}
