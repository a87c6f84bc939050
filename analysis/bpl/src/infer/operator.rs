//! Calls of any function, and what each operator does with its operands.

use burin_glyphs::Effect;
use burin_glyphs::bpl::Operator::{self, *};
use burin_glyphs::bpl::Primitive;

use super::agreement::{agree, assemble, fixed_length, same_length};
use super::primitive::{from_data, valence};
use super::step::is_callable;
use super::{Failure, Inference, Outcome, fail, scalar, select};
use crate::code::Code;
use crate::fact::{Axis, Build, Content, Fact, Function, Kind, Subject};
use crate::hir::Conversion;

impl Inference<'_> {
    /// Calls a function, or an operand that stands for one.
    pub(super) fn call(&mut self, f: &Fact, x: Option<&Fact>, y: &Fact) -> Outcome {
        let function = match (f.function(), f.subject().and_then(is_callable)) {
            (Some(function), _) => function,
            (_, Some(false)) => return Ok(f.clone()),
            (_, Some(true)) => return self.call_items(f, x, y),
            _ => return Ok(Fact::UNKNOWN),
        };
        let result = match function {
            Function::Primitive(p) => {
                self.doubt_division(*p, x, y);
                Some(self.primitive(*p, x, y)?)
            }
            Function::System(system) => Some(self.system(*system, x, y)?),
            Function::Dfn(closure) => Some(self.call_dfn(closure, &[], f, x, y)?),
            Function::Built(_, _) if self.fuel == 0 => None,
            Function::Built(build, parts) => {
                self.fuel -= 1;
                self.call_built(build, parts, f, x, y)?
            }
            Function::Unknown(_) | Function::Operator(_) => None,
        };
        Ok(result.unwrap_or_else(|| {
            if function.is_glyphs_without(&[Effect::Execute]) { from_data(x, y) } else { Fact::UNKNOWN }
        }))
    }

    fn call_built(
        &mut self,
        build: &Build,
        parts: &[Fact],
        own: &Fact,
        x: Option<&Fact>,
        y: &Fact,
    ) -> Outcome<Option<Fact>> {
        Ok(match (build, parts) {
            (Build::Derived, [operator, operands @ ..]) => match operator.function() {
                Some(Function::Operator(operator)) => self.derived(*operator, operands, x, y)?,
                Some(Function::Dfn(closure)) => Some(self.call_dfn(closure, operands, own, x, y)?),
                _ => None,
            },
            (Build::Fork, [left, middle, right]) => {
                let right = self.call(right, x, y)?;
                let left = self.call(left, x, y)?;
                Some(self.call(middle, Some(&left), &right)?)
            }
            (Build::Converted(to), [function]) => {
                // The mark settles the kind, so a division under it is no surprise.
                let doubts = self.doubts.len();
                let result = self.call(function, x, y)?;
                self.doubts.truncate(doubts);
                let converts_arguments = matches!(to, Conversion::Real | Conversion::Unbounded);
                Some(if converts_arguments {
                    scalar::with_leaves(&result, Kind::Number)
                } else {
                    scalar::convert(&result, *to)
                })
            }
            (Build::Field(name), [function]) => {
                let field = |it| select::field(it, name).map_err(|it| Failure { fix: None, ..it });
                self.call(function, x, y)?.subject().map(field).transpose()?
            }
            (Build::Items, [array]) => Some(self.call_items(array, x, y)?),
            _ => None,
        })
    }

    fn call_items(&mut self, array: &Fact, x: Option<&Fact>, y: &Fact) -> Outcome {
        let Some((Some(frame), Some(items))) = array.subject().map(|it| (it.axes.as_deref(), it.items())) else {
            return Ok(Fact::UNKNOWN);
        };
        let call = |item: Fact| if item.subject().is_some() { Ok(item) } else { self.call(&item, x, y) };
        let results = items.into_iter().map(call).collect::<Outcome<Vec<_>>>()?;
        Ok(if frame.is_empty() { Fact::UNKNOWN } else { assemble(frame, &results) })
    }

    fn doubt_division(&mut self, p: Primitive, x: Option<&Fact>, y: &Fact) {
        let is_integer = |it: &Fact| it.subject().is_some_and(|it| it.kind <= Kind::Integer);
        let Some(x) = x.filter(|x| p == Primitive::Obelus && is_integer(x) && is_integer(y)) else { return };
        if x.whole().zip(y.whole()).and_then(|(x, y)| x.checked_rem(y)) != Some(0) {
            let message = "both arguments of `÷` are integers here, so the quotient is rounded down";
            self.doubts.extend(fail::<()>(Code::FlooredDivision, message).err());
        }
    }

    fn derived(&mut self, operator: Operator, operands: &[Fact], x: Option<&Fact>, y: &Fact) -> Outcome<Option<Fact>> {
        valence(operator.record(), x.is_some())?;
        let (f, g) = (&operands[0], operands.get(1).unwrap_or(&Fact::UNKNOWN));
        let is_bound = match operator {
            RightTailArrow => f.is_data(),
            LeftTailArrow => g.is_data(),
            _ => false,
        };
        if is_bound && x.is_some() {
            return fail(Code::MissingValence, "this function has an argument bound to it, so it takes only one more");
        }
        let result = match (operator, x) {
            (TildeDiaeresis, _) if f.function().is_some() || f.is_data() => self.call(f, Some(y), x.unwrap_or(y)),
            (Jot, _) | (CircleDiaeresis, None) => self.call(g, x, y).and_then(|y| self.call(f, None, &y)),
            (CircleDiaeresis, Some(x)) => {
                let (y, x) = (self.call(g, None, y)?, self.call(g, None, x)?);
                self.call(f, Some(&x), &y)
            }
            (RightTailArrow, _) if is_bound || f.function().is_some() => {
                self.call(f, None, x.unwrap_or(y)).and_then(|x| self.call(g, Some(&x), y))
            }
            (LeftTailArrow, _) if is_bound || g.function().is_some() => {
                self.call(g, None, y).and_then(|right| self.call(f, Some(x.unwrap_or(y)), &right))
            }
            (CircleSlash, _) => self.call(if x.is_some() { g } else { f }, x, y),
            (Partial, None) if f.function().is_some() => {
                self.call(f, None, &scalar::with_leaves(y, Kind::Number)).map(|_| from_data(None, y))
            }
            (StarDiaeresis, _) => return self.power(f, g, x, y),
            (Slash | SlashBar | Backslash | BackslashBar, _) if f.is_data() => fail(
                Code::UnsuitableValue,
                format!("`{}` needs a function on its left, not this {f:#}", operator.glyph()),
            ),
            _ => {
                return match (x.map(Fact::subject), y.subject()) {
                    (Some(None), _) | (_, None) => Ok(None),
                    (x, Some(y)) => self.over_arrays(operator, f, g, x.flatten(), y),
                };
            }
        };
        result.map(Some)
    }

    /// The operators that take their arguments apart.
    fn over_arrays(
        &mut self,
        operator: Operator,
        f: &Fact,
        g: &Fact,
        x: Option<&Subject>,
        y: &Subject,
    ) -> Outcome<Option<Fact>> {
        match (operator, x, y.axes.as_deref()) {
            (Diaeresis, ..) => self.each(f, x, y),
            (CircleTimes, Some(x), _) => {
                let axes = x.axes.as_deref().zip(y.axes.as_deref()).map(|(x, y)| Axis::chain(x, y));
                self.items_from(axes, |it| it.call(f, Some(&x.any_item()), &y.any_item()))
            }
            (Slash | SlashBar | Backslash | BackslashBar, None, Some(axes @ [_, ..])) => {
                let at = if matches!(operator, Slash | Backslash) { axes.len() - 1 } else { 0 };
                Ok(self.fold(f, y, axes, at, matches!(operator, Backslash | BackslashBar)))
            }
            (Slash | SlashBar, None, None) => Ok(self.fold_kind(f, y.kind, None).map(|kind| Subject::of(kind).into())),
            (QuadColon, None, Some(axes)) => Ok(self.fold_along(f, g, y, axes)),
            (JotDiaeresis, ..) => self.rank(f, g, x, y),
            (Dot, Some(x), _) => self.inner_product(f, g, x, y),
            (QuadEqual, Some(x), _) => {
                let tally =
                    |it: &Subject| it.tally().filter(|_| it.axes.iter().flatten().take(1).any(Axis::is_unkeyed));
                same_length(tally(x), tally(y), |a, b| format!("`⌸` has {a} keys for {b} cells"))?;
                Ok(None)
            }
            (QuadDiamond, None, Some(axes)) if let Some(sizes) = g.subject().filter(|it| it.kind.is_number()) => {
                if sizes.layout().is_some_and(|it| !it.has_labels() && it.rank() == 1 && it.count() > axes.len().max(1))
                {
                    return fail(Code::RankMismatch, format!("`⌺` has too many sizes for shape {}", Axis::text(axes)));
                }
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    fn each(&mut self, f: &Fact, x: Option<&Subject>, y: &Subject) -> Outcome<Option<Fact>> {
        let axes = match x {
            Some(x) => agree(x.axes.as_deref(), y.axes.as_deref(), "the arguments of `¨`")?,
            None => y.axes.clone(),
        };
        if let (None, Content::Items(items), Some(axes @ [_, ..])) = (x, &y.content, axes.as_deref())
            && (1..=8).contains(&items.len())
        {
            let results = items.iter().map(|item| self.call(f, None, item)).collect::<Outcome<_>>()?;
            return Ok(Some(Subject::from_items(axes.to_vec(), results).into()));
        }
        // An argument that lacks a key gives fill for it.
        let is_padded = x.is_some_and(|x| {
            [x, y].iter().all(|it| it.axes.as_ref().is_none_or(|it| !it.iter().all(Axis::is_unkeyed)))
        });
        let item = |it: &Subject| if is_padded { Subject::of(it.kind).any_item() } else { it.any_item() };
        self.items_from(axes, |it| it.call(f, x.map(item).as_ref(), &item(y)))
    }

    /// An array in which each item is the result of a call.
    fn items_from(
        &mut self,
        axes: Option<Vec<Axis>>,
        call: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Fact>> {
        let item = self.repeatedly(axes.as_deref().and_then(Axis::count), call)?.unwrap_or_default();
        // With no axes, the result may be the item itself.
        let may_be_bare = axes.as_ref().is_none_or(Vec::is_empty);
        Ok(match Kind::holding(&item) {
            Kind::Any if may_be_bare => None,
            Kind::Data if may_be_bare => Some(Fact::data()),
            _ => Some(Subject::from_each(axes, item).into()),
        })
    }

    fn rank(&mut self, f: &Fact, g: &Fact, x: Option<&Subject>, y: &Subject) -> Outcome<Option<Fact>> {
        let Some(ranks) = g.subject().filter(|it| it.kind.is_number()) else { return Ok(None) };
        if ranks.rank().is_some_and(|rank| rank > 1) {
            return fail(Code::RankMismatch, format!("`⍤` takes a unit or vector of ranks, not this {ranks:#}"));
        }
        if let Some(count @ (0 | 4..)) = ranks.count() {
            return fail(Code::LengthMismatch, format!("`⍤` takes one, two or three ranks, but has {count}"));
        }
        let (left, right) = match (ranks.wholes(), x) {
            (Some(&[both]), _) | (Some(&[both, _, _]), None) => (both, both),
            (Some(&[.., left, right]), _) => (left, right),
            _ => return Ok(None),
        };
        let resolved = |rank: i64, of: &Subject| {
            let magnitude = usize::try_from(rank.unsigned_abs()).ok()?;
            if rank < 0 { Some(of.rank()?.saturating_sub(magnitude)) } else { Some(magnitude) }
        };
        let (Some(left), Some(right)) = (resolved(left, x.unwrap_or(y)), resolved(right, y)) else { return Ok(None) };
        self.by_cells([Some(left), Some(right)], x, y, "the frames of `⍤`", &mut |it, x, y| it.call(f, x, y))
    }

    /// The kind that a pervasive glyph reduces numbers to.
    fn fold_kind(&self, f: &Fact, kind: Kind, len: Option<usize>) -> Option<Kind> {
        let p =
            f.function()?.primitive().filter(|p| p.record().dyad.is_some_and(|it| it.pervasive) && kind.is_number())?;
        let once = self.kind(p, Some(kind), kind)?;
        let repeated = once.or(self.kind(p, Some(kind), once)?).or(self.kind(p, Some(once), kind)?);
        Some(match (len, p) {
            (Some(2..), _) => repeated,
            // A sum of Booleans counts them, however few there are.
            (_, Primitive::Plus) => repeated,
            (Some(1), _) | (_, Primitive::Times | Primitive::Wedge | Primitive::Vee) => repeated.or(kind),
            _ => Kind::Number,
        })
    }

    fn fold(&self, f: &Fact, y: &Subject, axes: &[Axis], at: usize, is_scan: bool) -> Option<Fact> {
        let kind = self.fold_kind(f, y.kind, axes[at].len)?;
        let rest = [&axes[..at], &axes[at + 1..]].concat();
        Some(match rest[..] {
            _ if is_scan => y.with_kind(kind.or(y.kind)).into(),
            [] => Subject::atom(kind).into(),
            _ => Subject::array(rest, kind).into(),
        })
    }

    /// `f/⍠axis`.
    fn fold_along(&self, derived: &Fact, axis: &Fact, y: &Subject, axes: &[Axis]) -> Option<Fact> {
        let (operator, [f]) = derived.function()?.derivation()? else { return None };
        let axis = axis.subject().filter(|it| it.axes.iter().flatten().all(Axis::is_plain))?;
        let rank = i64::try_from(axes.len()).ok()?;
        let at = match (axis.wholes(), axis.text()) {
            (Some(&[at]), _) if (-rank..rank).contains(&at) => usize::try_from(at.rem_euclid(rank)).ok()?,
            (_, Some(name)) => axes.iter().position(|it| it.name() == Some(name))?,
            _ => return None,
        };
        match operator {
            Slash | SlashBar => self.fold(f, y, axes, at, false),
            Backslash | BackslashBar => self.fold(f, y, axes, at, true),
            _ => None,
        }
    }

    fn inner_product(&self, f: &Fact, g: &Fact, x: &Subject, y: &Subject) -> Outcome<Option<Fact>> {
        let (Some([left @ .., a]), Some([b, right @ ..])) = (x.axes.as_deref(), y.axes.as_deref()) else {
            return Ok(None);
        };
        // Named axes may contract by name.
        if !left.iter().chain([a, b]).chain(right).all(|axis| axis.labels.is_some() && axis.name().is_none()) {
            return Ok(None);
        }
        let message =
            |a, b| format!("this inner product pairs a last axis of length {a} with a first axis of length {b}");
        same_length(fixed_length(a, b), fixed_length(b, a), message)?;
        let pairing =
            g.function().and_then(Function::primitive).filter(|p| p.record().dyad.is_some_and(|it| it.pervasive));
        let paired = pairing
            .filter(|_| x.kind.is_simple() && y.kind.is_simple())
            .and_then(|p| self.kind(p, Some(x.kind), y.kind));
        let kind = paired.and_then(|kind| self.fold_kind(f, kind, a.or(b).len));
        Ok(kind.map(|kind| Subject::array([left, right].concat(), kind).into()))
    }

    /// `f⍣count`: follows a few calls, and then needs them to change nothing that is known.
    fn power(&mut self, f: &Fact, count: &Fact, x: Option<&Fact>, y: &Fact) -> Outcome<Option<Fact>> {
        const FOLLOWED: i64 = 4;
        let mut value = y.clone();
        let count = match (count.whole(), f.function()) {
            (Some(count @ 0..), _) => count,
            (Some(_), Some(Function::System(system))) => {
                return Ok(self.system(*system, x, y).ok().filter(Fact::is_data).map(|_| Fact::data()));
            }
            _ => return Ok(None),
        };
        for _ in 0..count.min(FOLLOWED) {
            value = self.call(f, x, &value)?;
        }
        if count <= FOLLOWED {
            return Ok(Some(value));
        }
        for _ in 0..FOLLOWED {
            let Ok(next) = self.call(f, x, &value).map(|next| next.or(&value)) else { break };
            if next == value {
                return Ok(Some(value));
            }
            value = next;
        }
        Ok(None)
    }
}
