//! Pervasive functions and conversions.

use burin_glyphs::bpl::Primitive::{self, *};

use super::agreement::agree;
use super::{Inference, Outcome, fail, literal};
use crate::code::Code;
use crate::fact::{Content, Fact, Kind, Subject};
use crate::hir::Conversion;

impl Inference<'_> {
    pub(super) fn pervade(&mut self, p: Primitive, x: Option<&Subject>, y: &Subject) -> Outcome {
        let axes = match x {
            Some(x) => agree(x.axes.as_deref(), y.axes.as_deref(), &format!("the arguments of `{}`", p.glyph()))?,
            None => y.axes.clone(),
        };
        let arguments = || x.into_iter().chain([y]);
        let is_in_step = arguments().all(|it| it.is_atom || it.axes == axes);
        if !arguments().all(|it| it.kind.is_simple()) {
            return self.pervade_items(p, x, y, axes.clone().filter(|_| is_in_step)).map(|items| {
                let kind = arguments().map(|it| it.kind).fold(Kind::Data, Kind::max);
                let content = items.map_or(Content::Unknown, |items| Content::Items(items.into()));
                Subject { axes, content, ..Subject::of(kind) }.into()
            });
        }
        let kind = self.kind(p, x.map(|x| x.kind), y.kind);
        let result =
            Subject { axes, is_atom: arguments().all(|it| it.is_atom), ..Subject::of(kind.unwrap_or(Kind::Data)) };
        if kind.is_none() && result.count().is_some_and(|count| count > 0) {
            return fail(Code::UnsuitableValue, format!("`{}` can't take these characters", p.glyph()));
        }
        let limit = literal::limit(self.inputs.has_other_numerics);
        let at = |of: &Subject, at: usize| of.wholes()?.get(if of.is_atom { 0 } else { at }).copied();
        let whole = |position| {
            let x = if let Some(x) = x { Some(at(x, position)?) } else { None };
            compute(p, x, at(y, position)?).filter(|whole| whole.unsigned_abs() <= limit.unsigned_abs())
        };
        let wholes = result.count().filter(|_| is_in_step).and_then(|count| (0..count).map(whole).collect());
        Ok(result.with_wholes(wholes).into())
    }

    /// The items of the result, where the arguments' items are known one by one and pair by position.
    fn pervade_items(
        &mut self,
        p: Primitive,
        x: Option<&Subject>,
        y: &Subject,
        axes: Option<Vec<crate::fact::Axis>>,
    ) -> Outcome<Option<Vec<Fact>>> {
        let is_listed = |it: &Subject| it.is_atom || matches!(it.content, Content::Items(_));
        let count = axes.and_then(|axes| crate::fact::Axis::count(&axes));
        let Some(count) = count.filter(|_| x.is_none_or(is_listed) && is_listed(y)) else { return Ok(None) };
        let item = |of: &Subject, at: usize| of.item(if of.is_atom { 0 } else { at });
        (0..count).map(|at| self.primitive(p, x.map(|x| item(x, at)).as_ref(), &item(y, at)).map(Some)).collect()
    }

    /// The kind of the result, or `None` if the function refuses characters there.
    pub(super) fn kind(&self, p: Primitive, x: Option<Kind>, y: Kind) -> Option<Kind> {
        use Kind::*;
        let Some(x) = x else {
            return Some(match (p, y) {
                (LessThanOrEqual | GreaterThanOrEqual | Plus, Character) => Data,
                (_, Character) => return None,
                (Tilde, _) => Boolean,
                (Minus | WedgeBar | VeeBar | LessThanOrEqual | GreaterThanOrEqual, _) => y.max(Integer),
                (Plus | Stile | Obelus | Exclamation, Integer | Unbounded | Float) => y,
                (Downstile | Upstile | Times, Integer | Unbounded) => y,
                (Downstile | Upstile | Times, Float) if !self.inputs.has_other_numerics => Integer,
                (Star | Pi, Boolean | Integer | Unbounded | Float) => Float,
                _ => Number,
            });
        };
        let widest = x.max(y);
        Some(match (p, x, y) {
            (Equals | NotEquals | LessThan | LessThanOrEqual | GreaterThan | GreaterThanOrEqual, ..) => Boolean,
            (Minus, Character, Character) => Number,
            (Plus, Character, Character) => return None,
            (Plus, Character, _) | (Plus, _, Character) | (Minus, Character, _) => Character,
            (Downstile | Upstile, ..) if widest == Character => x.or(y),
            _ if widest == Character => return None,
            (WedgeBar | VeeBar, ..) => Boolean,
            (Wedge | Vee | Downstile | Upstile, ..) if x == y => x,
            (Plus | Minus | Times | Stile, ..) => widest.max(Integer),
            (Obelus, ..) if widest != Unbounded => widest.max(Integer),
            _ => Number,
        })
    }
}

fn compute(p: Primitive, x: Option<i64>, y: i64) -> Option<i64> {
    let Some(x) = x else {
        return match p {
            Plus | Downstile | Upstile => Some(y),
            Minus => y.checked_neg(),
            Stile => y.checked_abs(),
            Times => Some(y.signum()),
            LessThanOrEqual => y.checked_sub(1),
            GreaterThanOrEqual => y.checked_add(1),
            Tilde if matches!(y, 0 | 1) => Some(1 - y),
            _ => None,
        };
    };
    match p {
        Plus => x.checked_add(y),
        Minus => x.checked_sub(y),
        Times => x.checked_mul(y),
        Obelus if x.checked_rem(y)? == 0 => Some(x / y),
        Stile if x > 0 => Some(y.rem_euclid(x)),
        Downstile => Some(x.min(y)),
        Upstile => Some(x.max(y)),
        Wedge if matches!((x, y), (0 | 1, 0 | 1)) => Some(x & y),
        Vee if matches!((x, y), (0 | 1, 0 | 1)) => Some(x | y),
        Equals => Some((x == y).into()),
        NotEquals => Some((x != y).into()),
        LessThan => Some((x < y).into()),
        LessThanOrEqual => Some((x <= y).into()),
        GreaterThan => Some((x > y).into()),
        GreaterThanOrEqual => Some((x >= y).into()),
        _ => None,
    }
}

pub(super) fn convert(value: &Fact, to: Conversion) -> Fact {
    let may_be_complex = value.subject().is_none_or(|it| it.kind == Kind::Number) && to != Conversion::Real;
    let converted =
        with_leaves(value, if may_be_complex && Kind::from(to) == Kind::Float { Kind::Number } else { to.into() });
    match (converted.subject(), value.subject().and_then(Subject::wholes)) {
        (Some(subject), Some(wholes)) if to == Conversion::Integer => {
            subject.clone().with_wholes(Some(wholes.to_vec())).into()
        }
        _ => converted,
    }
}

/// The same structure, with numbers of another kind.
pub(super) fn with_leaves(value: &Fact, kind: Kind) -> Fact {
    match value.subject() {
        Some(subject) => {
            subject.with_kind(if subject.kind.is_number() { kind } else { subject.kind.max(Kind::Data) }).into()
        }
        None => Fact::data(),
    }
}
