//! Sorting and grading.

use burin_array::{Array, Axis, Context, Direction, Kind, Layout, Value, limits};
use burin_eval_core::{Result, bail};
use rustc_hash::FxHashMap;

use super::{keys, naturals};

pub fn sort(cx: &Context, y: Value, direction: Direction) -> Result<Value> {
    let (Value::Array(array), 1..) = (&y, y.rank()) else { return Ok(y) };
    Ok(burin_array::sort(cx, array, direction)?.into())
}

pub fn grade(cx: &Context, y: &Value, direction: Direction) -> Result<Value> {
    let grade = burin_array::grade(cx, with_cells(y)?, direction)?;
    let Axis { len, name, keys } = y.layout().axis(0);
    keys::report(keys.as_ref(), Axis { len, name, keys: None }.into(), grade)
}

/// Grades text by where its characters first occur in `x`. The last axis of `x` counts most.
pub fn collate(cx: &Context, x: &Value, y: &Value, direction: Direction) -> Result<Value> {
    let (alphabet, text) = (with_cells(x)?, with_cells(y)?);
    let (Some(letters), Some(characters)) = (alphabet.as_slice::<char>(), text.as_slice::<char>()) else {
        let other = if x.kind() == Kind::Char { y } else { x };
        return Err(other.unsuitable("each argument of a grade by collation", "a simple array of characters"));
    };
    let (strides, size) = (x.layout().strides(), text.layout().strides()[0]);
    let mut weights = limits::collect(std::iter::repeat_n(0, text.len().saturating_mul(x.rank())))?;
    for (precedence, axis) in (0..x.rank()).rev().enumerate() {
        let (len, mut places) = (x.shape()[axis], FxHashMap::default());
        for (at, &letter) in letters.iter().enumerate() {
            let place = places.entry(letter).or_insert(len);
            *place = (at / strides[axis] % len).min(*place);
        }
        for (at, character) in characters.iter().enumerate() {
            cx.interrupt.check()?;
            let weight = *places.get(character).unwrap_or(&len) as i64;
            weights[(at / size * x.rank() + precedence) * size + at % size] = weight;
        }
    }
    let layout = [y.layout().axis(0), Axis::plain(size.saturating_mul(x.rank()))].into_iter().collect();
    grade(cx, &Array::new(layout, weights).into(), direction)
}

/// A vector whose grade is `y`, if that is a permutation.
pub fn ungrade(y: &Value, direction: Direction) -> Result<Value> {
    let (positions, len) = (naturals(y, "a grade")?, y.size());
    let mut places = limits::collect(std::iter::repeat_n(0, len))?;
    for (place, at) in positions.into_iter().enumerate().filter(|&(_, at)| at < len) {
        places[at] = if direction == Direction::Up { place } else { len - 1 - place } as i64;
    }
    Ok(Array::new(Layout::vector(len), places).into())
}

fn with_cells(y: &Value) -> Result<&Array> {
    match y {
        Value::Array(array) if array.rank() > 0 => Ok(array),
        _ => bail!(Rank, "a grade needs an array with an axis, not {}", y.describe()),
    }
}
