//! Arrays so small that calling [`atoms`] on each item costs less than planning a kernel.

use burin_array::{Array, Item, Kind, Numerics, Value};
use burin_glyphs::bpl::Primitive;

use super::atoms;

/// Planning and running a graph costs about as much as this many items.
const FEW: usize = 12;

/// A dyad on a small array, beside an atom or an array of the same layout. None means that the full call is needed.
#[inline]
pub fn pair_few(numerics: &Numerics, p: Primitive, x: &Value, y: &Value) -> Option<Value> {
    let array = match (x, y) {
        (Value::Array(x), Value::Array(y)) if x.layout() != y.layout() || x.kind() == Kind::Mixed => return None,
        (_, Value::Array(array)) | (Value::Array(array), _) => Some(array).filter(|it| is_few(it))?,
        _ => return None,
    };
    let result = |at: usize| atoms(numerics, p, &x.item(at), &y.item(at));
    match result(0)? {
        first @ Value::Bool(_) => collect::<bool>(array, &first, result),
        first @ Value::Int(..) => collect::<i64>(array, &first, result),
        first => collect::<f64>(array, &first, result),
    }
}

/// The reduction of a small vector. None means that the full call is needed.
#[inline]
pub fn fold_few(numerics: &Numerics, p: Primitive, y: &Array) -> Option<Value> {
    let mut items = Some(y).filter(|y| y.rank() == 1 && y.len() > 1 && is_few(y))?.items().rev();
    let last = items.next()?;
    items.try_fold(last, |result, item| atoms(numerics, p, &item, &result))
}

#[inline]
fn is_few(array: &Array) -> bool {
    (1..=FEW).contains(&array.len()) && array.kind() != Kind::Mixed
}

/// The arguments are uniform, so every result has the kind of the first.
#[inline]
fn collect<T: Item + Copy>(like: &Array, first: &Value, result: impl Fn(usize) -> Option<Value>) -> Option<Value> {
    let mut items = Vec::with_capacity(like.len());
    items.push(T::from_value(first));
    for at in 1..like.len() {
        items.push(T::from_value(&result(at)?));
    }
    Some(Array::new(like.layout().clone(), items).into())
}
