//! The shapes that searching, sorting and set functions give. They all compare major cells.

use burin_glyphs::bpl::Primitive::{self, *};

use super::agreement::{fixed_length, same_length};
use super::{Outcome, fail, structure};
use crate::code::Code;
use crate::fact::{Axis, Kind, Subject};

pub(super) fn monad(p: Primitive, y: &Subject) -> Outcome<Option<Subject>> {
    Ok(match (p, y.axes.as_deref()) {
        (DeltaStile | DelStile, Some([])) => return unit(p),
        (DeltaStile | DelStile, Some([first, ..])) => {
            Some(Subject::array(vec![first.resized(first.len)], positions(first)))
        }
        (IotaUnderbar, Some([only])) => Some(Subject::array(vec![only.resized(None)], positions(only))),
        (NotEquals, Some([first, ..])) => Some(Subject::array(vec![first.resized(first.len)], Kind::Boolean)),
        (DownShoe | UpShoe, Some([first, rest @ ..])) => {
            Some(y.selection(Some([&[first.resized(None)], rest].concat())))
        }
        (LessThan | GreaterThan, Some([_, ..])) => Some(structure::moved(y)),
        _ => None,
    })
}

pub(super) fn dyad(p: Primitive, x: &Subject, y: &Subject) -> Outcome<Option<Subject>> {
    if p == EpsilonUnderbar {
        return Ok(Some(Subject { is_atom: false, ..structure::moved(y).with_kind(Kind::Boolean) }));
    }
    let (searched, queries) = if matches!(p, Iota | IotaUnderbar | DownShoe) { (x, y) } else { (y, x) };
    let (first, cell) = match searched.axes.as_deref() {
        Some([]) => return unit(p),
        Some([first, cell @ ..]) => (first, cell),
        None => return Ok((p == Epsilon).then(|| Subject::of(Kind::Boolean))),
    };
    let kind = if p == Epsilon { Kind::Boolean } else { positions(first) };
    let is_set = matches!(p, Tilde | UpShoe | DownShoe);
    let Some(axes) = queries.axes.as_deref() else { return Ok((!is_set).then(|| Subject::of(kind))) };
    let misfit = || {
        let (cell, axes) = (Axis::text(cell), Axis::text(axes));
        format!("`{}` compares cells of shape {cell}, which an argument of shape {axes} doesn't have", p.glyph())
    };
    let Some(frame) = axes.len().checked_sub(cell.len()) else { return fail(Code::RankMismatch, misfit()) };
    for (a, b) in axes[frame..].iter().zip(cell) {
        same_length(fixed_length(a, b), fixed_length(b, a), |_, _| misfit())?;
    }
    let unlabelled = |axes: &[Axis]| axes.iter().map(|axis| axis.resized(axis.len)).collect::<Vec<_>>();
    Ok(match p {
        _ if !is_set && frame == 0 && kind.is_simple() => Some(Subject::atom(kind)),
        _ if !is_set && frame > 0 => Some(Subject::array(unlabelled(&axes[..frame]), kind)),
        Tilde | UpShoe if frame == 1 => Some(x.selection(Some([&[axes[0].resized(None)], &axes[1..]].concat()))),
        DownShoe if frame == 1 && cell.is_empty() => {
            Some(Subject::array(vec![first.or(&axes[0]).resized(None)], x.kind.or(y.kind)))
        }
        _ => None,
    })
}

/// A keyed position is reported as its key.
fn positions(axis: &Axis) -> Kind {
    if axis.is_unkeyed() { Kind::Integer } else { Kind::Data }
}

fn unit<T>(p: Primitive) -> Outcome<T> {
    fail(Code::RankMismatch, format!("`{}` looks through the cells of an array, but this one has no axes", p.glyph()))
}
