//! Which values fit which types.
//!
//! A collection's literal takes its type from its context, which may come after it. So it first gets a provisional
//! type, in which integers are untyped and the item of an empty collection is a hole. Whatever uses the literal then
//! either *coerces* it to a type, or *settles* it for want of one.

use burin_syntax_bee::Code;
use burin_syntax_core::{MAX_DEPTH, TextRange};

use super::{Checker, missing};
use crate::finding;
use crate::tree::{Expr, ExprKind, Id, Literal};
use crate::types::{Fixed, Type};

const HOLE: usize = usize::MAX;

/// A record of two of a record of two, and so on, doubles at each step.
const MOST_PARTS: usize = 4 * MAX_DEPTH;

pub(super) fn hole() -> Type {
    Type::Variable(HOLE, "…".into())
}

pub(super) fn is_hole(ty: &Type) -> bool {
    matches!(ty, Type::Variable(HOLE, _))
}

/// The type with `Z` for whatever is untyped.
pub(super) fn defaulted(ty: &Type) -> Type {
    if *ty == Type::Untyped { Type::Integer } else { ty.map(defaulted) }
}

pub(super) fn is_literal(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Items(_) | Entries(_) | Record(_) | Build(..) | Range(..))
}

/// Whether values of the type can be sorted, and so be keys.
pub(super) fn is_ordered(ty: &Type) -> bool {
    ty.is_number() || matches!(ty.base(), Type::Character | Type::Text | Type::Unknown)
}

/// The type in which arithmetic on two numbers is done. Its container may be too large.
pub(super) fn arithmetic(a: &Type, b: &Type) -> Type {
    use Type::*;
    match (a.base(), b.base()) {
        (Fixed(a), Fixed(b)) => {
            Fixed(self::Fixed { whole: a.whole.max(b.whole), fraction: a.fraction.max(b.fraction) })
        }
        (it @ Fixed(_), _) | (_, it @ Fixed(_)) | (it, Untyped) | (Untyped, it) => it.clone(),
        (Real, _) | (_, Real) => Real,
        (Natural, Natural) => Natural,
        _ => Integer,
    }
}

pub(super) fn is_too_wide(ty: &Type) -> bool {
    matches!(ty, Type::Fixed(it) if it.whole + it.fraction > 63)
}

/// A part of a value that doesn't fit.
pub(super) struct Misfit {
    pub range: TextRange,
    pub found: Type,
    pub wanted: Type,
}

impl Checker<'_> {
    pub(super) fn coerce(&mut self, mut expr: Expr, to: &Type) -> Expr {
        if let Err(misfit) = self.adapt(&mut expr, to) {
            self.misfit(Code::Misfit, &misfit);
        }
        expr
    }

    pub(super) fn misfit(&mut self, code: Code, Misfit { range, found, wanted }: &Misfit) {
        let diagnostic = finding(code, *range, format!("expected `{wanted}`, but this is `{found}`"));
        self.report(match (found.base(), wanted.base()) {
            _ if found.is_number() && wanted.is_number() || *wanted == Type::Text && found.is_scalar() => {
                diagnostic.with_hint(format!("convert it with `:> {wanted}`"))
            }
            (Type::Set(item), Type::Map(..)) if is_hole(item) => {
                diagnostic.with_hint("`{}` is a set: a map that is declared with no value starts empty")
            }
            _ => diagnostic,
        });
    }

    /// Gives a literal the type that it has where nothing asks for another.
    pub(super) fn settle(&mut self, mut expr: Expr) -> Expr {
        if !is_literal(&expr) {
            return expr;
        }
        if !self.is_bounded(&expr.ty, expr.range) {
            return missing(expr.range);
        }
        let ty = defaulted(&expr.ty);
        if ty.has(&is_hole) {
            let message = "the type of an empty collection can't be inferred here: declare one with `∈`";
            return self.fail(Code::CannotInfer, expr.range, message);
        }
        if let Err(misfit) = self.adapt(&mut expr, &ty) {
            self.misfit(Code::Misfit, &misfit);
            return missing(expr.range);
        }
        if self.has_good_keys(&ty, expr.range) { expr } else { missing(expr.range) }
    }

    /// Settles a literal with the help of a type that it meets.
    pub(super) fn settle_beside(&mut self, mut expr: Expr, other: &Type) -> Expr {
        if is_literal(&expr) {
            expr.ty = self.join(&expr.ty, other).unwrap_or(expr.ty);
        }
        self.settle(expr)
    }

    fn has_good_keys(&mut self, ty: &Type, range: TextRange) -> bool {
        let is_bad = matches!(ty, Type::Set(key) | Type::Map(key, _) if !self.is_key(key, range));
        !is_bad && ty.parts().all(|it| self.has_good_keys(it, range))
    }

    pub(super) fn is_key(&mut self, ty: &Type, range: TextRange) -> bool {
        if !is_ordered(ty) {
            self.error(
                Code::Unsuited,
                range,
                format!("sets and maps are sorted by a number, `A` or `S`, not by `{ty}`"),
            );
        }
        is_ordered(ty)
    }

    /// Refuses a type that is too large to walk.
    pub(super) fn is_bounded(&mut self, ty: &Type, range: TextRange) -> bool {
        let seen = std::cell::Cell::new(0);
        let is_large = ty.has(&|_| seen.replace(seen.get() + 1) >= MOST_PARTS);
        if is_large {
            self.error(Code::Syntax, range, format!("a type can't have more than {MOST_PARTS} parts"));
        }
        !is_large
    }

    /// Fits a value to a type, which its literals take on.
    pub(super) fn adapt(&self, expr: &mut Expr, to: &Type) -> Result<(), Misfit> {
        let is_alike = is_literal(expr) && expr.ty.pair(to).is_some();
        match (&mut expr.kind, to.base()) {
            (_, Type::Unknown) => return Ok(()),
            (ExprKind::Items(items), Type::Array(item, _) | Type::List(item) | Type::Set(item)) if is_alike => {
                items.iter_mut().try_for_each(|it| self.adapt(it, item))?;
            }
            (ExprKind::Entries(entries), Type::Map(key, value)) => {
                entries.iter_mut().try_for_each(|it| self.adapt(&mut it.0, key).and(self.adapt(&mut it.1, value)))?;
            }
            (ExprKind::Record(fields), _) if is_alike => {
                fields
                    .iter_mut()
                    .try_for_each(|it| self.adapt(&mut it.1, to.field(&it.0).unwrap_or(&Type::Unknown)))?;
            }
            (ExprKind::Build(_, first, second), _) if is_alike => {
                [first].into_iter().chain(second).zip(to.parts()).try_for_each(|(head, ty)| self.adapt(head, ty))?;
            }
            (ExprKind::Range(..), Type::Range(item)) if expr.ty.item() == Some(&Type::Untyped) && item.is_number() => {}
            (ExprKind::Literal(Literal::Real(_)), Type::Fixed(_)) => return Ok(()),
            (ExprKind::Literal(Literal::Ratio(..)), fixed @ Type::Fixed(_)) => {
                expr.ty = fixed.clone();
                return Ok(());
            }
            _ if self.fits(&expr.ty, to) => return Ok(()),
            _ => return Err(Misfit { range: expr.range, found: expr.ty.clone(), wanted: to.clone() }),
        }
        expr.ty = to.clone();
        Ok(())
    }

    /// Whether values of one type convert to another by themselves.
    pub(super) fn fits(&self, from: &Type, to: &Type) -> bool {
        use Type::*;
        match (from.base(), to.base()) {
            (Untyped, number) if number.is_number() => true,
            (Natural, Integer) | (Natural | Integer | Fixed(_), Real) | (Fixed(_), Fixed(_)) => true,
            (from, to) if from.is_same(to) => true,
            (from, Object(to) | Trait(to)) => self.class_of(from).is_some_and(|it| self.classes.descends(&it, to)),
            _ => false,
        }
    }

    /// The constructor or trait whose members a value has.
    pub(super) fn class_of(&self, ty: &Type) -> Option<Id> {
        match ty {
            Type::Object(id) | Type::Trait(id) => Some(id.clone()),
            Type::Variable(at, _) => self.class_of(self.frame.rule.as_ref()?.bounds.get(*at)?.as_ref()?),
            _ => None,
        }
    }

    /// The wider of two types, which may be provisional.
    pub(super) fn join(&self, a: &Type, b: &Type) -> Option<Type> {
        if let Some(parts) = a.pair(b) {
            let mut joined = parts.iter().map(|(a, b)| self.join(a, b)).collect::<Option<Vec<_>>>()?.into_iter();
            return Some(a.map(|_| joined.next().unwrap_or(Type::Unknown)));
        }
        Some(match (a, b) {
            (Type::Unknown, _) | (_, Type::Unknown) => Type::Unknown,
            _ if a == b || is_hole(b) => a.clone(),
            _ if is_hole(a) => b.clone(),
            _ if a.is_number() && b.is_number() => Some(arithmetic(a, b))
                .filter(|it| self.fits(a, it) && self.fits(b, it) && !is_too_wide(it))
                .unwrap_or(Type::Real),
            _ if self.fits(a, b) => b.base().clone(),
            _ if self.fits(b, a) => a.base().clone(),
            _ => return None,
        })
    }

    /// The widest of the types. One that can't join the rest is left for [`Self::adapt`] to find.
    pub(super) fn widest<'e>(&self, types: impl Iterator<Item = &'e Type>) -> Type {
        types.fold(hole(), |widest, it| self.join(&widest, it).unwrap_or(widest))
    }

    /// Whether `=` can compare values of these types.
    pub(super) fn is_comparable(&self, a: &Type, b: &Type) -> bool {
        match a.pair(b) {
            Some(_) if matches!(a, Type::Lambda(..)) => false,
            Some(parts) => parts.iter().all(|(a, b)| self.is_comparable(a, b)),
            None => a.is_number() && b.is_number() || self.fits(a, b) || self.fits(b, a) || self.are_kin(a, b),
        }
    }

    pub(super) fn are_kin(&self, a: &Type, b: &Type) -> bool {
        matches!((a, b), (Type::Object(_) | Type::Trait(_), Type::Object(_) | Type::Trait(_)))
            && self
                .class_of(a)
                .zip(self.class_of(b))
                .is_some_and(|(a, b)| self.classes.lineage(&a).any(|it| self.classes.descends(&b, &it.id)))
    }
}
