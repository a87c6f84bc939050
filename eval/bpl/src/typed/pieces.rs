//! Joining the atoms, vectors and views that compiled code has, into one vector.

use burin_array::{Array, Context, Item, Kind, Layout, Value, limits};
use smallvec::SmallVec;

/// Up to this many items, copying them one by one costs less than choosing a better way.
const FEW: usize = 48;

/// Some items of a value.
struct Piece {
    from: Value,
    start: i64,
    stride: i64,
    len: usize,
}

/// It takes the operands, where each view is followed by its start, its stride and its length.
#[inline]
pub fn join(cx: &Context, kind: Kind, are_views: &[bool], operands: &mut Vec<Value>) -> Option<Value> {
    let (mut operands, mut pieces) = (operands.drain(..), SmallVec::<[Piece; 4]>::new());
    for &is_view in are_views {
        let from = operands.next()?;
        let mut number = || if let Value::Int(number, _) = operands.next()? { Some(number) } else { None };
        let (start, stride, len) = if is_view { (number()?, number()?, number()? as usize) } else { (0, 1, from.size()) };
        pieces.push(Piece { from, start, stride, len });
    }
    Some(match (kind, pieces.iter().map(|it| it.len).sum()) {
        (Kind::Int, len @ ..=FEW) => copy::<i64>(&pieces, len),
        (Kind::F64, len @ ..=FEW) => copy::<f64>(&pieces, len),
        (Kind::Char, len @ ..=FEW) => copy::<char>(&pieces, len),
        (Kind::Bool, len @ ..=FEW) => copy::<bool>(&pieces, len),
        _ => {
            let mut parts = pieces.into_iter().map(Piece::into_value);
            let mut whole = parts.next()??.strong();
            parts.try_for_each(|part| burin_primitives::append(cx, &mut whole, part?).ok())?;
            whole
        }
    })
}

#[inline]
fn copy<T: Item + Copy>(pieces: &[Piece], len: usize) -> Value {
    let mut items = Vec::with_capacity(len);
    for piece in pieces {
        match piece.from.as_array().and_then(Array::as_slice::<T>) {
            Some(all) => items.extend(piece.positions().map(|at| all[at])),
            None => items.extend(piece.positions().map(|at| T::from_value(&piece.from.item(at)))),
        }
    }
    Array::vector(items).into()
}

impl Piece {
    #[inline]
    fn positions(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len).map(|step| (self.start + step as i64 * self.stride) as usize)
    }

    /// It shares what it can, so that a long vector can lose its front and grow at its end without being copied.
    fn into_value(self) -> Option<Value> {
        let (layout, start) = (Layout::vector(self.len), if self.len == 0 { 0 } else { self.start as usize });
        let part = match &self.from {
            Value::Array(array) if self.stride != 1 => array.select(layout, &limits::collect(self.positions()).ok()?),
            Value::Array(array) if array.shape() != [self.len] => array.slice(layout, start..start + self.len),
            _ => return Some(self.from),
        };
        part.ok().map(Value::from)
    }
}
