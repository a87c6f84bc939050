//! Fields, subscripts, indexing and Pick.

use super::agreement::agree;
use super::{Failure, Outcome, fail};
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Subject};
use crate::step::Selector;

pub(super) fn select(from: &Fact, selector: &Selector, facts: &[Fact]) -> Outcome {
    let Some(from) = from.subject() else { return Ok(Fact::UNKNOWN) };
    let selected = match selector {
        Selector::Field(name) => {
            Some(field(from, name).map_err(|it| Failure { fix: it.fix.map(|key| format!(".{key}")), ..it })?)
        }
        Selector::Subscript(positions) => {
            let position = |&at| Subject::number(Kind::Integer, Some(at)).into();
            along_axes(from, &Vec::from_iter(positions.iter().map(position)), true)?
        }
        Selector::Items(values) => along_axes(from, &Vec::from_iter(values.iter().map(|&it| facts[it].clone())), true)?,
        Selector::List(_) => None,
    };
    Ok(selected.unwrap_or_else(|| from.some_part()))
}

pub(super) fn field(from: &Subject, name: &str) -> Outcome {
    match from.axes.as_deref() {
        Some([]) => {
            fail(Code::RankMismatch, format!("there is no field \"{name}\" in this {from:#}, which has no axes"))
        }
        Some([first, ..]) => Ok(from.major_cell(key_position(first, name)?)),
        None => Ok(from.some_part()),
    }
}

fn key_position(axis: &Axis, key: &str) -> Outcome<Option<usize>> {
    match axis.keys() {
        Some(keys) => keys.position(key).map(Some).ok_or_else(|| Failure {
            code: Code::MissingKey,
            message: format!("there is no key \"{key}\" here"),
            site: None,
            fix: burin_analysis_core::nearest(key, keys.iter().flatten().map(|key| &**key)).map(String::from),
        }),
        None if axis.is_unkeyed() => fail(Code::MissingKey, format!("there is no key \"{key}\": this has no keys")),
        None => Ok(None),
    }
}

/// Where a single position or key falls. The outer `None` means that the selector may be something else.
fn position(axis: &Axis, selector: &Subject) -> Outcome<Option<Option<usize>>> {
    if selector.is_string() {
        let known = selector.text().map(|key| key_position(axis, key)).transpose();
        return Ok(Some(known.map_err(|it| Failure { fix: None, ..it })?.flatten()));
    }
    let (Some(at), Some(len)) = (selector.whole(), axis.len.and_then(|len| i64::try_from(len).ok())) else {
        // A float that isn't known may be NaN or infinite, which select differently.
        let is_position = selector.whole().is_some() || selector.is_atom && selector.kind <= Kind::Unbounded;
        return Ok(is_position.then_some(None));
    };
    if !(-len..len).contains(&at) {
        let at = at.to_string().replace('-', "¯");
        return fail(Code::OutOfRange, format!("position {at} is outside an axis of length {len}"));
    }
    Ok(Some(usize::try_from(at.rem_euclid(len)).ok()))
}

/// Selects with one selector for each leading axis. `are_paired` says whether arrays of positions agree or combine.
fn along_axes(from: &Subject, selectors: &[Fact], are_paired: bool) -> Outcome<Option<Fact>> {
    let is_whole_axis = |it: &Fact| it.function().is_some();
    let is_understood = |it: &Fact| match it.subject() {
        Some(it) if it.is_atom => it.whole().is_some() || it.kind <= Kind::Unbounded,
        Some(it) => {
            it.is_string()
                || it.kind.is_number()
                    && it.axes.as_ref().is_some_and(|it| !it.is_empty() && it.iter().all(Axis::is_plain))
        }
        None => is_whole_axis(it),
    };
    let Some(axes) = from.axes.as_deref().filter(|_| !selectors.is_empty() && selectors.iter().all(is_understood))
    else {
        return Ok(None);
    };
    if selectors.len() > axes.len() {
        let count = selectors.len();
        return fail(
            Code::OutOfRange,
            format!("there are more selectors ({count}) than axes in shape {}", Axis::text(axes)),
        );
    }
    let (mut result, mut offset) = (Vec::new(), Some(0usize));
    // Where the paired arrays go in the result, and the shape that they agree on.
    let mut paired: Option<(usize, Vec<Axis>)> = None;
    for (axis, selector) in axes.iter().zip(selectors) {
        let Some(selector) = selector.subject() else {
            result.push(axis.clone());
            continue;
        };
        if let Some(at) = position(axis, selector)? {
            offset =
                offset.zip(at).zip(axis.len).and_then(|((offset, at), len)| offset.checked_mul(len)?.checked_add(at));
            continue;
        }
        for &whole in selector.wholes().unwrap_or_default() {
            position(axis, &Subject::number(Kind::Integer, Some(whole)))?;
        }
        let own: Vec<_> = selector.axes.iter().flatten().map(|own| axis.resized(own.len)).collect();
        match (&mut paired, are_paired) {
            (_, false) => result.extend(own),
            (None, _) => paired = Some((result.len(), own)),
            (Some((_, shape)), _) => match agree(Some(shape), Some(&own), "the arrays of positions")? {
                Some(agreed) => *shape = agreed,
                None => return Ok(None),
            },
        }
    }
    if let Some((at, shape)) = paired {
        result.splice(at..at, shape);
    }
    result.extend_from_slice(&axes[selectors.len()..]);
    Ok(Some(match offset {
        _ if !result.is_empty() => Subject::array(result, from.kind).into(),
        Some(offset) => from.item(offset),
        None => from.any_item(),
    }))
}

/// `I⌷Y`.
pub(super) fn index(x: &Subject, y: &Subject) -> Outcome<Option<Fact>> {
    match levels(x) {
        Some(selectors) => along_axes(y, &selectors, false),
        None => Ok(None),
    }
}

/// `P⊃Y`.
pub(super) fn pick(x: &Subject, y: &Subject) -> Outcome<Option<Fact>> {
    let Some(levels) = levels(x) else { return Ok(None) };
    let mut reached = Fact::from(y.clone());
    for level in &levels {
        let (Some(from), Some(level)) = (reached.subject(), level.subject()) else { return Ok(None) };
        // An empty axis gives fill.
        let Some(axes @ [first, ..]) = from.axes.as_deref().filter(|_| from.tally() != Some(0)) else {
            return Ok(None);
        };
        if let (true, Some(count @ 2..)) = (level.kind.is_number(), level.count())
            && count > axes.len()
        {
            return fail(
                Code::RankMismatch,
                format!("this level has {count} positions for shape {}", Axis::text(axes)),
            );
        }
        match position(first, level)? {
            Some(at) if first.len.is_some() || from.kind.is_simple() => reached = from.major_cell(at),
            _ => return Ok(None),
        }
    }
    Ok(Some(reached))
}

/// The items of a left argument, in which a string is one key.
fn levels(x: &Subject) -> Option<Vec<Fact>> {
    match x.axes.as_deref()? {
        _ if x.is_string() => Some(vec![x.clone().into()]),
        axes if axes.iter().all(Axis::is_plain)
            && (x.kind.is_number()
                || x.items()?.iter().all(|it| it.subject().is_none_or(|it| !it.is_atom || it.kind.is_number()))) =>
        {
            x.items()
        }
        _ => None,
    }
}
