//! The shapes that structural functions give. Each rule gives `None` where it knows nothing.

use burin_glyphs::bpl::Primitive::{self, *};
use burin_layout::Keys;

use super::agreement::{assemble, fixed_length, same_length};
use super::{Outcome, fail};
use crate::code::Code;
use crate::fact::{Axis, Content, Fact, Kind, Labels, Subject};

pub(super) fn monad(p: Primitive, y: &Subject) -> Option<Subject> {
    let as_whole = |len: Option<usize>| i64::try_from(len?).ok();
    Some(match (p, y.axes.as_deref()) {
        (EqualUnderbarSlash, _) => Subject::number(Kind::Integer, as_whole(y.tally())),
        (EqualUnderbar, _) if y.is_atom => Subject::number(Kind::Integer, Some(0)),
        (EqualUnderbar, _) => Subject::atom(Kind::Integer),
        (Rho, None) => Subject::array(vec![Axis::default()], Kind::Integer),
        (Rho, Some(axes)) => {
            let is_nameless = axes.iter().all(|axis| axis.labels.is_some() && axis.name().is_none());
            let axis = Axis { len: Some(axes.len()), labels: is_nameless.then(Labels::default) };
            Subject::array(vec![axis], Kind::Integer).with_wholes(axes.iter().map(|it| as_whole(it.len)).collect())
        }
        (Comma, None) if y.kind != Kind::Any => Subject::array(vec![Axis::default()], y.kind),
        (Comma, Some(axes)) => Subject { content: y.content.clone(), ..Subject::array(vec![merged(axes)], y.kind) },
        (CommaBar, Some([first, rest @ ..])) => y.selection(Some(vec![first.resized(first.len), merged(rest)])),
        (Epsilon, Some(axes)) if y.kind.is_simple() => Subject::array(vec![merged(axes)], y.kind),
        (Epsilon, _) => Subject::array(vec![Axis::default()], y.kind),
        (CircleBackslash, _) => transpose(y),
        (CircleStile | CircleBar, Some([axis])) if axis.is_plain() && y.count() != Some(0) => match y.items() {
            Some(items) => Subject::from_items(vec![axis.clone()], items.into_iter().rev().collect()),
            None => y.selection(y.axes.clone()),
        },
        (CircleStile | CircleBar, Some([_, ..])) => moved(y),
        (DownArrow, Some([_])) => Subject::from_items(Vec::new(), vec![y.clone().into()]),
        (Colon, Some(axes)) => {
            let unkeyed =
                |axis: &Axis| Axis { len: axis.len, labels: axis.labels.clone().map(|it| Labels { keys: None, ..it }) };
            Subject { axes: Some(axes.iter().map(unkeyed).collect()), module: None, ..y.clone() }
        }
        (Iota, _) => return indices(y),
        (RightArrowFromBar, _) if y.is_atom => Subject::vector(y.whole().map(magnitude), counted(y.kind)),
        (Thorn, _) if y.is_atom && y.kind.is_number() => Subject::vector(None, Kind::Character),
        (Domino, Some([rows, columns])) => {
            Subject::array(vec![columns.resized(columns.len), rows.resized(rows.len)], Kind::Number)
        }
        _ => return None,
    })
}

pub(super) fn dyad(p: Primitive, x: &Subject, y: &Subject) -> Outcome<Option<Subject>> {
    let (left, right) = (x.axes.as_deref(), y.axes.as_deref());
    Ok(match (p, left, right) {
        (EqualUnderbar | EqualUnderbarSlash, ..) => Some(Subject::atom(Kind::Boolean)),
        (Rho, ..) => reshape(x, y)?,
        (Comma | CommaBar, Some(left), Some(right)) => Some(catenate(p, x, left, y, right)?),
        (Comma | CommaBar, ..) => Some(Subject::of(x.kind.or(y.kind))),
        (UpArrow | DownArrow, _, Some(axes @ [_, ..])) => take_or_drop(p, x, y, axes)?,
        (UpArrow, Some([]), Some([])) => Some(Subject::vector(x.whole().map(magnitude), y.kind)),
        (Hash, Some(counts), Some([first, rest @ ..])) => {
            if let [counts] = counts {
                let message = |a, b| format!("`#` has {a} counts for {b} cells");
                same_length(fixed_length(counts, first), fixed_length(first, counts), message)?;
            }
            let total = match (x.wholes(), first.len) {
                _ if !counts.iter().all(Axis::is_plain) => None,
                (Some(&[count]), len) => len.and_then(|len| len.checked_mul(magnitude(count))),
                (counts, _) => counts.map(|counts| counts.iter().copied().map(magnitude).sum()),
            };
            let axis = if counts.iter().all(Axis::is_plain) { first.resized(total) } else { Axis::default() };
            let axes = Some([&[axis], rest].concat());
            Some(if x.kind == Kind::Boolean { y.selection(axes) } else { Subject { axes, ..Subject::of(y.kind) } })
        }
        (LeftShoe | LeftShoeUnderbar, Some(marks), Some([first, rest @ ..])) => {
            if let ([marks], LeftShoeUnderbar) = (marks, p) {
                let message = |a, b| format!("`⊆` has {a} marks for {b} cells");
                same_length(fixed_length(marks, first), fixed_length(first, marks), message)?;
            }
            let part = Subject::array([&[first.resized(None)], rest].concat(), y.kind);
            Some(Subject::from_each(Some(vec![first.resized(None)]), part.into()))
        }
        (CircleStile | CircleBar, Some([]), Some([_, ..])) => Some(moved(y)),
        (CircleBar, Some([counts]), Some([_, columns])) => {
            let message = |a, b| format!("`⊖` has {a} counts for {b} columns");
            same_length(fixed_length(counts, columns), fixed_length(columns, counts), message)?;
            None
        }
        (Thorn, Some([specs]), Some([.., columns])) if specs.is_plain() && x.kind.is_number() && y.kind.is_number() => {
            if let (Some(count @ 3..), Some(columns @ 1..)) = (specs.len, columns.len)
                && count != columns.saturating_mul(2)
            {
                let message = format!(
                    "`⍕` takes a width and a precision for all {columns} columns or for each, not {count} numbers"
                );
                return fail(Code::LengthMismatch, message);
            }
            Some(Subject::of(Kind::Character))
        }
        (Colon, ..) => keyed(x, y)?,
        (UpDownArrow, _, Some(axes @ [_, ..])) => windows(x, y, axes)?,
        (RightArrowFromBar, ..) if x.is_atom && x.kind.is_number() => {
            let len = x.whole().zip(y.whole()).map(|(from, to)| magnitude(from - to) + 1);
            Some(Subject::vector(len, counted(x.kind)))
        }
        (Domino, Some([rows, ..]), Some([own, ..])) => {
            let message = |a, b| format!("the arguments of `⌹` have {a} and {b} rows");
            same_length(fixed_length(rows, own), fixed_length(own, rows), message)?;
            Some(Subject::of(Kind::Number))
        }
        (UpTack, Some(bases), Some([digits])) if x.kind.is_number() && y.kind.is_number() => {
            if let [bases] = bases {
                let message = |a, b| format!("`⊥` has {a} bases for {b} digits");
                same_length(fixed_length(bases, digits), fixed_length(digits, bases), message)?;
            }
            Some(Subject::array(Vec::new(), Kind::Number))
        }
        (DownTack, Some([bases]), _) if y.is_atom => Some(Subject::array(vec![bases.resized(bases.len)], Kind::Number)),
        (InvertedQuestion, ..) if x.is_atom => Some(Subject::vector(x.whole().map(magnitude), Kind::Number)),
        _ => None,
    })
}

fn magnitude(whole: i64) -> usize {
    usize::try_from(whole.unsigned_abs()).unwrap_or(usize::MAX)
}

/// The kind of the numbers that count up to one of this kind.
fn counted(kind: Kind) -> Kind {
    if matches!(kind, Kind::Integer | Kind::Float | Kind::Unbounded) { kind } else { Kind::Number }
}

/// The axis that several are ravelled into.
fn merged(axes: &[Axis]) -> Axis {
    Axis { len: Axis::count(axes), labels: axes.iter().all(Axis::is_plain).then(Labels::default) }
}

/// The same items and shape, in another order.
pub(super) fn moved(y: &Subject) -> Subject {
    let axis = |axis: &Axis| if axis.is_unkeyed() { axis.clone() } else { axis.resized(axis.len) };
    y.selection(y.axes.as_ref().map(|axes| axes.iter().map(axis).collect()))
}

pub(super) fn transpose(y: &Subject) -> Subject {
    y.selection(y.axes.as_ref().map(|axes| axes.iter().rev().cloned().collect()))
}

pub(super) fn first(y: &Subject) -> Fact {
    match y.tally() {
        Some(1..) => y.major_cell(Some(0)),
        // The first of nothing is fill.
        _ if y.kind.is_simple() => y.clone().without_content().major_cell(None),
        _ => y.some_part(),
    }
}

pub(super) fn mix(y: &Subject) -> Fact {
    match y.any_item().subject() {
        Some(item) => Subject { is_atom: false, ..item.clone() }.into(),
        None => assemble(&[], &[Fact::UNKNOWN]),
    }
}

/// The axes that a shape describes. Its keys name them.
fn described(shape: &Subject, len: impl Fn(i64) -> usize) -> Option<Vec<Axis>> {
    let axis = shape.axes.as_ref()?.first().cloned().unwrap_or(Axis::plain(1));
    let described = |at: usize| {
        let name = axis.keys().and_then(|keys| keys.get(at)).cloned();
        Axis {
            len: shape.item(at).whole().map(&len),
            labels: axis.labels.as_ref().map(|_| Labels { name, keys: None }),
        }
    };
    Some((0..axis.len.filter(|&rank| rank <= 32)?).map(described).collect())
}

fn indices(y: &Subject) -> Option<Subject> {
    let axes = described(y, magnitude).filter(|_| y.kind.is_number())?;
    if axes.len() != 1 {
        return Some(Subject::array(axes, Kind::Data));
    }
    let count = y.item(0).whole().filter(|count| (0..=64).contains(count));
    Some(Subject::array(axes, counted(y.kind)).with_wholes(count.map(|count| (0..count).collect())))
}

fn reshape(x: &Subject, y: &Subject) -> Outcome<Option<Subject>> {
    if x.wholes().is_some_and(|lengths| lengths.iter().any(|&len| len < 0)) {
        return fail(Code::UnsuitableValue, "`⍴` can't make an axis of negative length");
    }
    let Some(mut axes) = described(x, magnitude) else { return Ok(None) };
    // Keys survive if the shape doesn't change.
    let may_be_keyed = |own: &[Axis]| own.len() == axes.len() && !own.iter().all(Axis::is_unkeyed);
    if y.axes.as_deref().is_none_or(may_be_keyed) {
        axes.iter_mut().for_each(|axis| axis.labels = None);
    }
    Ok(Some(y.selection(Some(axes))))
}

fn catenate(p: Primitive, x: &Subject, left: &[Axis], y: &Subject, right: &[Axis]) -> Outcome<Subject> {
    let glyph = p.glyph();
    let kind = match (x.count(), y.count()) {
        (Some(0), Some(1..)) if y.kind == Kind::Character => y.kind,
        _ => x.kind.or(y.kind),
    };
    let rank = left.len().max(right.len()).max(1);
    let at = if p == Comma { rank - 1 } else { 0 };
    let shapes = || format!("{} and {}", Axis::text(left), Axis::text(right));
    if left.len().min(right.len()) > 0 && left.len().abs_diff(right.len()) > 1 {
        return fail(
            Code::RankMismatch,
            format!("`{glyph}` can't join ranks that differ by more than 1: {}", shapes()),
        );
    }
    let raised = |own: &[Axis], other: &[Axis]| {
        let mut axes = if own.is_empty() { other.to_vec() } else { own.to_vec() };
        if own.len() < rank {
            axes.splice(at..(at + usize::from(own.is_empty())).min(axes.len()), [Axis::plain(1)]);
        }
        axes
    };
    if !left.iter().chain(right).all(Axis::is_plain) && rank > 1 {
        return Ok(Subject::of(kind));
    }
    let mut axes = Vec::new();
    for (position, (a, b)) in raised(left, right).iter().zip(&raised(right, left)).enumerate() {
        if position == at {
            let len = a.len.zip(b.len).and_then(|(a, b)| a.checked_add(b));
            axes.push(joined_keys(a, b).unwrap_or(Axis { len, ..a.or(b).resized(None) }));
        } else {
            same_length(a.len, b.len, |_, _| format!("`{glyph}` can't join these shapes: {}", shapes()))?;
            axes.push(Axis::plain(a.len.or(b.len)));
        }
    }
    let is_listed = |it: &Subject| !matches!(it.content, Content::Unknown | Content::Each(_)) || it.is_atom;
    // Joining can widen numbers, so items are only kept if no kind changes.
    let keeps_kinds = x.kind == y.kind || !x.kind.is_number() || !y.kind.is_number();
    Ok(match (x.items(), y.items()) {
        (Some(a), Some(b)) if rank == 1 && is_listed(x) && is_listed(y) && keeps_kinds && a.len() + b.len() > 0 => {
            Subject::from_items(axes, [a, b].concat())
        }
        _ => Subject::array(axes, kind)
            .with_wholes(x.wholes().zip(y.wholes()).filter(|_| rank == 1).map(|(a, b)| [a, b].concat())),
    })
}

/// The axis of two records, one after the other.
fn joined_keys(a: &Axis, b: &Axis) -> Option<Axis> {
    let keys = a.keys()?.iter().chain(b.keys()?.iter()).map(|key| key.cloned());
    Some(Axis::keyed(Keys::new(keys).ok()?)).filter(|_| a.name().is_none() && b.name().is_none())
}

fn take_or_drop(p: Primitive, x: &Subject, y: &Subject, axes: &[Axis]) -> Outcome<Option<Subject>> {
    let Some(count) = x.count().filter(|_| x.axes.iter().flatten().all(Axis::is_unkeyed)) else { return Ok(None) };
    if count > axes.len() {
        return fail(Code::RankMismatch, format!("`{}` has {count} counts for shape {}", p.glyph(), Axis::text(axes)));
    }
    let axis = |(at, axis): (usize, &Axis)| match x.item(at).whole().map(magnitude) {
        _ if at >= count => axis.clone(),
        amount if p == UpArrow => axis.resized(amount),
        amount => axis.resized(axis.len.zip(amount).map(|(len, amount)| len.saturating_sub(amount))),
    };
    let axes = Some(axes.iter().enumerate().map(axis).collect());
    Ok(Some(if p == UpArrow { Subject { axes, ..Subject::of(y.kind) } } else { y.selection(axes) }))
}

fn windows(x: &Subject, y: &Subject, axes: &[Axis]) -> Outcome<Option<Subject>> {
    let is_sizes = x.kind.is_number()
        && matches!(x.axes.as_deref(), Some([] | [_]))
        && x.layout().is_some_and(|it| !it.has_labels());
    let Some(count) = x.count().filter(|_| is_sizes) else { return Ok(None) };
    if count > axes.len() {
        return fail(Code::RankMismatch, format!("{count} window sizes are too many for shape {}", Axis::text(axes)));
    }
    let size = |at| x.item(at).whole().and_then(|size| usize::try_from(size).ok());
    let frame = (0..count).map(|at| {
        axes[at].resized(axes[at].len.zip(size(at)).map(|(len, size)| len.saturating_add(1).saturating_sub(size)))
    });
    let window = (0..count).map(|at| axes[at].resized(size(at)));
    Ok(Some(Subject::array(frame.chain(window).chain(axes[count..].iter().cloned()).collect(), y.kind)))
}

/// `K:Y`, where `K` is one key or a list of them.
fn keyed(x: &Subject, y: &Subject) -> Outcome<Option<Subject>> {
    let keys = |keys: Vec<_>| Keys::new(keys.into_iter().map(Some)).ok();
    if x.is_string() && y.kind != Kind::Any {
        let axis = x.text().and_then(|key| keys(vec![key.clone()])).map(Axis::keyed);
        return Ok(axis.map(|axis| Subject::from_items(vec![axis], vec![y.clone().into()])));
    }
    let text = |item: &Fact| item.subject().filter(|it| it.is_string())?.text().cloned();
    let listed = x.items().filter(|items| items.len() > 1 && x.axes.iter().flatten().all(Axis::is_plain));
    let keys = listed.and_then(|items| keys(items.iter().map(text).collect::<Option<_>>()?));
    let (Some(keys), Some([first, rest @ ..])) = (keys, y.axes.as_deref()) else { return Ok(None) };
    same_length(Some(keys.len()), first.len, |a, b| format!("`:` has {a} keys for {b} positions"))?;
    let labels = first.labels.clone().map(|labels| Labels { keys: Some(keys.clone()), ..labels });
    Ok(Some(Subject {
        axes: Some([&[Axis { len: Some(keys.len()), labels }], rest].concat()),
        module: None,
        ..y.clone()
    }))
}
