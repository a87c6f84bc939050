//! Making the simple arrays that compiled code asks for, straight from its words and slots.

use burin_array::{Array, Context, Data, Item, Kind, Layout, Type, Value, limits, with_buffer};
use burin_jit::Slots;

use super::held::{Held, fetch, peek};
use super::shape::atom;

/// Up to this many items, copying them one by one costs less than choosing a better way.
const FEW: usize = 48;

/// Part of a vector that is to be joined.
#[derive(Clone, Copy)]
pub enum Piece {
    /// Its word is its bits.
    Atom,
    /// Its word is its slot.
    Whole,
    /// Its words are a slot, a start, a stride and a length.
    View,
}

/// An array with room for any item of its kind.
#[inline]
pub fn blank(layout: Layout, kind: Kind) -> Option<Array> {
    fn zeros<T: Item>(_: &[T], kind: Kind, count: usize) -> Option<Data> {
        Some(limits::collect(std::iter::repeat_n(T::from_value(&Value::zero(kind)), count)).ok()?.into())
    }
    let data = match (kind, layout.count()) {
        (Kind::Int, count @ ..=FEW) => vec![0i64; count].into(),
        (Kind::F64, count @ ..=FEW) => vec![0f64; count].into(),
        (Kind::Int, count) => zeros::<i64>(&[], kind, count)?,
        (_, count) => with_buffer!(&Data::empty(kind, 0, 0), like => zeros(like, kind, count))?,
    };
    Some(Array::uniform(layout, kind, data))
}

/// One vector from pieces of one kind.
#[inline]
pub fn join(cx: &Context, slots: &mut Slots<Held>, kind: Kind, pieces: &[Piece], words: &[u64]) -> Option<Array> {
    let all = || {
        let mut rest = words;
        pieces.iter().map(move |&piece| (piece, rest.split_off(..piece.words()).unwrap_or_default()))
    };
    let len = |(piece, words): (Piece, &[u64])| match piece {
        Piece::Atom => 1,
        Piece::Whole => peek(slots, words[0]).map_or(0, Array::len),
        Piece::View => words[3] as usize,
    };
    match (kind, all().map(len).sum()) {
        (Kind::Int, len @ ..=FEW) => copy(slots, all(), len, |bits| bits as i64),
        (Kind::F64, len @ ..=FEW) => copy(slots, all(), len, f64::from_bits),
        (Kind::Bool, len @ ..=FEW) => copy(slots, all(), len, |bits| bits != 0),
        (Kind::Char, len @ ..=FEW) => copy(slots, all(), len, |bits| char::from_u32(bits as u32).unwrap_or_default()),
        _ => {
            let mut parts = all().map(|(piece, words)| piece.value(slots, kind, words));
            let mut whole = parts.next()??;
            parts.try_for_each(|part| burin_primitives::append(cx, &mut whole, part?).ok())?;
            whole.into_array().ok()
        }
    }
}

#[inline]
fn copy<'a, T: Item + Copy>(
    slots: &Slots<Held>,
    pieces: impl Iterator<Item = (Piece, &'a [u64])>,
    len: usize,
    from_bits: impl Fn(u64) -> T,
) -> Option<Array> {
    let mut items = Vec::with_capacity(len);
    for (piece, words) in pieces {
        if let Piece::Atom = piece {
            items.push(from_bits(words[0]));
            continue;
        }
        let array = peek(slots, words[0])?;
        let whole = [words[0], 0, 1, array.len() as u64];
        let positions = positions(if let Piece::View = piece { words } else { &whole });
        match (array.as_slice::<T>(), array.data()) {
            (Some(all), _) => items.extend(positions.map(|at| all[at])),
            (_, Data::U8(all)) => items.extend(positions.map(|at| from_bits(all[at].into()))),
            _ => items.extend(positions.map(|at| T::from_value(&array.item(at)))),
        }
    }
    Some(Array::vector(items))
}

#[inline]
fn positions(view: &[u64]) -> impl ExactSizeIterator<Item = usize> + use<> {
    let (start, stride) = (view[1] as i64, view[2] as i64);
    (0..view[3] as usize).map(move |step| (start + step as i64 * stride) as usize)
}

impl Piece {
    #[inline]
    fn words(self) -> usize {
        if let Self::View = self { 4 } else { 1 }
    }

    /// It shares what it can, so that a long vector can lose its front and grow at its end without being copied.
    fn value(self, slots: &mut Slots<Held>, kind: Kind, words: &[u64]) -> Option<Value> {
        let part = match self {
            Self::Atom => return Some(atom(Type::strong(kind), words[0])),
            Self::Whole => return fetch(slots, words[0]),
            Self::View => {
                let (array, len) = (fetch(slots, words[0])?.into_array().ok()?, words[3] as usize);
                match (words[1] as usize, words[2]) {
                    (start, 1) if len > 0 => array.slice(Layout::vector(len), start..start + len),
                    _ => array.select(Layout::vector(len), &limits::collect(positions(words)).ok()?),
                }
            }
        };
        part.ok().map(Value::from)
    }
}
