//! Agreement and assembly for axes that are only partly known. The rules themselves are in `burin_layout`.

use burin_layout::{Along, Layout};

use super::{Outcome, fail};
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Labels, Subject};

/// The axes that two arguments agree on, if they are known. `what` names the things that must agree.
pub(super) fn agree(left: Option<&[Axis]>, right: Option<&[Axis]>, what: &str) -> Outcome<Option<Vec<Axis>>> {
    let (Some(left), Some(right)) = (left, right) else { return Ok(None) };
    if left.is_empty() || right.is_empty() {
        return Ok(Some([left, right].concat()));
    }
    let is_nameless = |axes: &[Axis]| axes.iter().all(|axis| axis.labels.is_some() && axis.name().is_none());
    let is_known = |axes: &[Axis]| axes.iter().all(|axis| axis.labels.is_some());
    if !(is_nameless(left) || is_nameless(right) || is_known(left) && is_known(right)) {
        return Ok(None);
    }
    // Names alone decide which axes pair, so that is found first, with every length 1.
    let names = |axes: &[Axis]| -> Layout {
        axes.iter().map(|axis| burin_layout::Axis { len: 1, name: axis.name().cloned(), keys: None }).collect()
    };
    let Ok(pairing) = burin_layout::agree(&names(left), &names(right)) else { return Ok(None) };
    let axis = |along| match along {
        (&Along::Axis(l), &Along::Axis(r)) => pair(&left[l], &right[r]),
        (&Along::Axis(l), _) => Some(left[l].clone()),
        (_, &Along::Axis(r)) => Some(right[r].clone()),
        _ => Some(Axis::default()),
    };
    match pairing.left.iter().zip(&pairing.right).map(axis).collect() {
        Some(axes) => Ok(Some(axes)),
        None => {
            fail(Code::LengthMismatch, format!("{what} don't agree: {} and {}", Axis::text(left), Axis::text(right)))
        }
    }
}

/// `None` if the two can't pair.
fn pair(left: &Axis, right: &Axis) -> Option<Axis> {
    if let (Some(left), Some(right)) = (left.exact(), right.exact()) {
        return Some(burin_layout::agree(&left.into(), &right.into()).ok()?.layout.axis(0).into());
    }
    let labels = (left.is_plain() && right.is_plain()).then(Labels::default);
    let len = match (left.len, right.len) {
        _ if !left.is_unkeyed() && !right.is_unkeyed() => None,
        (Some(1), other) | (other, Some(1)) => other,
        (Some(a), Some(b)) if a != b => return None,
        (a, b) => a.or(b),
    };
    Some(Axis { len, labels })
}

/// Assembles cells in a frame. Each cell is like one of `cells`, and each of those occurs.
pub(super) fn assemble(frame: &[Axis], cells: &[Fact]) -> Fact {
    let Some(subjects) = cells.iter().map(Fact::subject).collect::<Option<Vec<_>>>() else {
        return Subject::of(Kind::Any).into();
    };
    let kind = subjects.iter().map(|cell| cell.kind).reduce(Kind::or).unwrap_or(Kind::Data);
    let shapes = subjects.iter().map(|cell| cell.axes.as_deref()).collect::<Option<Vec<_>>>().unwrap_or_default();
    let Some(rank) = shapes.iter().map(|axes| axes.len()).max() else { return Subject::of(kind).into() };
    let axis = |from_end: usize| {
        let each = shapes.iter().map(|axes| axes.iter().rev().nth(from_end).cloned().unwrap_or(Axis::plain(1)));
        each.reduce(|a, b| Axis { len: a.len.zip(b.len).map(|(a, b)| a.max(b)), ..a.or(&b) }).unwrap_or_default()
    };
    let cell: Vec<_> = (0..rank).rev().map(axis).collect();
    let is_whole = Axis::count(frame) == Some(cells.len()) && shapes.iter().all(|axes| **axes == *cell);
    let wholes = subjects.iter().map(|cell| cell.wholes().filter(|_| is_whole)).collect::<Option<Vec<_>>>();
    Subject::array(Axis::chain(frame, &cell), kind).with_wholes(wholes.map(|wholes| wholes.concat())).into()
}

/// Requires two lengths to be equal, where both are known.
pub(super) fn same_length(a: Option<usize>, b: Option<usize>, what: impl Fn(usize, usize) -> String) -> Outcome<()> {
    match (a, b) {
        (Some(a), Some(b)) if a != b => fail(Code::LengthMismatch, what(a, b)),
        _ => Ok(()),
    }
}

/// The length of an axis that must match another by position: not one that stretches, or may pair by key.
pub(super) fn fixed_length(axis: &Axis, other: &Axis) -> Option<usize> {
    axis.len.filter(|&len| len != 1 && (axis.is_unkeyed() || other.is_unkeyed()))
}
