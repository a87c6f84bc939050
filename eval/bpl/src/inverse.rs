//! Inverses: finding the argument for which a function gives a result.

use burin_array::{Array, Cells, Layout, Value, limits, matches};
use burin_eval_core::{Error, Result, bail, error};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::{Fixed, Options, display, scalar};

use crate::function::{Form, as_primitive, form};
use crate::operators::Fold;
use crate::operators::axis::{choose, inverts_along_axes};
use crate::operators::rank::read_ranks;
use crate::track::{self, is_tracked};
use crate::{Interpreter, system};

impl Interpreter {
    pub(crate) fn invert(&mut self, f: &Value, fixed: Fixed, y: Value) -> Result<Value> {
        self.invert_with(f, fixed, y, &Options::default())
    }

    /// Only a primitive or a scan can take options.
    pub(crate) fn invert_with(&mut self, f: &Value, fixed: Fixed, y: Value, options: &Options) -> Result<Value> {
        self.check_progress()?;
        let Some(form) = form(f) else { return Err(unknown()) };
        match (form, fixed) {
            (Form::Primitive(Primitive::Hydrant), Fixed::None) => {
                Ok(display::literal(&self.cx, y.plain())?.as_str().into())
            }
            (Form::Primitive(p), fixed) if held(&fixed).into_iter().chain([&y]).any(is_tracked) => {
                self.tracked_inverse(*p, fixed, y, options)
            }
            (Form::Primitive(p), fixed) => burin_primitives::invert(&self.cx, *p, fixed, y, options),
            (Form::Monadic(operator, operand), fixed @ (Fixed::None | Fixed::Left(_)))
                if options.fill.is_none()
                    && let Some(fold) = Fold::of(*operator).filter(|fold| fold.scans) =>
            {
                self.unscan(fold, operand, options.axes.as_ref(), held(&fixed).cloned(), y)
            }
            _ if options.fill.is_some() => bail!(Domain, "this function never fills, so ⍠ can't choose its fill"),
            (Form::System(function), fixed) => {
                let fixed = map_fixed(fixed, |it| Ok(it.plain().clone()))?;
                let result = system::invert(self, *function, fixed, y.plain().clone())?;
                self.constant_result(function.record().spelling, [&y], result)
            }
            (Form::Inverse(function), Fixed::None) => self.call(function, None, y),
            (Form::Inverse(function), Fixed::Left(x)) => self.call(function, Some(x), y),
            (Form::Ruled { inverse: Some(inverse), .. }, Fixed::None) => self.call(inverse, None, y),
            (Form::Ruled { inverse: Some(inverse), .. }, Fixed::Left(x)) => self.call(inverse, Some(x), y),
            (Form::Ruled { function, inverse: None, .. }, fixed) => self.invert(function, fixed, y),
            (Form::BoundLeft { argument, function }, Fixed::None) => {
                self.invert(function, Fixed::Left(argument.clone()), y)
            }
            (Form::BoundRight { function, argument }, Fixed::None) => {
                self.invert(function, Fixed::Right(argument.clone()), y)
            }
            (Form::Monadic(operator, f), fixed) => self.invert_monadic(*operator, f, fixed, y),
            (Form::Dyadic(operator, f, g), fixed) => self.invert_dyadic(*operator, f, g, fixed, y),
            _ => Err(unknown()),
        }
    }

    fn invert_monadic(&mut self, operator: Operator, f: &Value, fixed: Fixed, y: Value) -> Result<Value> {
        match (operator, fixed) {
            (Operator::Diaeresis, fixed) => self.each(&solver(f, &fixed)?, held(&fixed).cloned(), y)?.required(),
            (Operator::TildeDiaeresis, _) if form(f).is_none() => {
                if matches(&self.cx, f.plain(), y.plain()) {
                    Ok(y)
                } else {
                    bail!(Domain, "a constant function gives only its constant")
                }
            }
            (Operator::TildeDiaeresis, Fixed::Left(x)) => self.invert(f, Fixed::Right(x), y),
            (Operator::TildeDiaeresis, Fixed::Right(x)) => self.invert(f, Fixed::Left(x), y),
            (Operator::TildeDiaeresis, Fixed::None) => match as_primitive(f).map(Primitive::glyph) {
                Some('+') => self.invert(&crate::function::primitive(Primitive::VeeBar), Fixed::None, y),
                Some('×') => self.monad(Primitive::Radical, y),
                Some('⌊' | '⌈' | '∧' | '∨' | '⊢' | '⊣') => Ok(y),
                _ => Err(unknown()),
            },
            (Operator::CircleTimes, fixed @ (Fixed::Left(_) | Fixed::Right(_))) => self.invert_outer(f, fixed, y),
            _ => Err(unknown()),
        }
    }

    fn invert_dyadic(&mut self, operator: Operator, f: &Value, g: &Value, fixed: Fixed, y: Value) -> Result<Value> {
        let x = held(&fixed).cloned();
        match (operator, fixed) {
            (Operator::Jot, fixed) => {
                let inner = self.invert(f, Fixed::None, y)?;
                self.invert(g, fixed, inner)
            }
            (Operator::CircleDiaeresis, fixed) => {
                let fixed = map_fixed(fixed, |x| self.call(g, None, x))?;
                self.invert_both(f, fixed, g, y)
            }
            (Operator::LeftTailArrow, Fixed::None)
                if as_primitive(f).zip(as_primitive(g)) == Some((Primitive::Times, Primitive::Star)) =>
            {
                let result = scalar::lambert_w(&self.cx, y.plain().clone())?;
                self.constant_result("the inverse of ×↢*", [&y], result)
            }
            (Operator::LeftTailArrow, fixed @ Fixed::Left(_)) => self.invert_both(f, fixed, g, y),
            (Operator::RightTailArrow, fixed @ Fixed::Right(_)) => self.invert_both(g, fixed, f, y),
            (Operator::LeftTailArrow, Fixed::Right(x)) => {
                let prepared = self.call(g, None, x)?;
                self.invert(f, Fixed::Right(prepared), y)
            }
            (Operator::RightTailArrow, Fixed::Left(x)) => {
                let prepared = self.call(f, None, x)?;
                self.invert(g, Fixed::Left(prepared), y)
            }
            (Operator::CircleSlash, fixed) => self.invert(if x.is_some() { g } else { f }, fixed, y),
            (Operator::JotDiaeresis, fixed) if form(g).is_none() => {
                let [monadic, left, right] = read_ranks(g.plain())?;
                let ranks =
                    if matches!(fixed, Fixed::Right(_)) { [monadic, right, left] } else { [monadic, left, right] };
                self.rank(&solver(f, &fixed)?, &Array::vector(ranks.to_vec()).into(), x, y)?.required()
            }
            (Operator::QuadColon, fixed) if form(g).is_none() && inverts_along_axes(f, x.is_some()) => {
                self.invert_with(f, fixed, y, &choose(Options::default(), g.plain().clone())?)
            }
            (Operator::QuadColon, fixed) if form(g).is_none() => {
                self.axis(&solver(f, &fixed)?, g.plain().clone(), Options::default(), x, y)?.required()
            }
            (Operator::StarDiaeresis, Fixed::None | Fixed::Left(_)) if g.is_atom() && form(g).is_none() => {
                self.power(&Form::Inverse(f.clone()).build()?, g, x, y)?.required()
            }
            (Operator::At, fixed) => self.under(&solver(f, &fixed)?, g, x, y),
            _ => Err(unknown()),
        }
    }

    /// Undoes `outer`, and then the `inner` that prepared its argument.
    fn invert_both(&mut self, outer: &Value, fixed: Fixed, inner: &Value, y: Value) -> Result<Value> {
        let prepared = self.invert(outer, fixed, y)?;
        self.invert(inner, Fixed::None, prepared)
    }

    /// Solves with each item of the known argument in turn, and checks that they all agree.
    fn invert_outer(&mut self, f: &Value, fixed: Fixed, y: Value) -> Result<Value> {
        let Some(known) = held(&fixed).cloned() else { return Err(unknown()) };
        let is_left = matches!(fixed, Fixed::Left(_));
        let fits = if is_left { y.shape().starts_with(known.shape()) } else { y.shape().ends_with(known.shape()) };
        if !fits || known.size() == 0 {
            bail!(Domain, "no outer product with {} has shape {}", known.describe(), y.layout());
        }
        let (rank, rest, solve) = (y.rank(), y.rank() - known.rank(), solver(f, &fixed)?);
        let order: Vec<_> = if is_left { (0..rank).collect() } else { (rest..rank).chain(0..rest).collect() };
        let table = track::permute(&self.cx, y, &order)?;
        let layout: Layout = Cells::new(table.plain().clone(), rest).cell;
        let mut solution: Option<Value> = None;
        for at in 0..known.size() {
            let positions = limits::collect(at * layout.count()..(at + 1) * layout.count())?;
            let item = track::place(&Layout::scalar(), vec![track::item(&known, at, &self.cx.numerics)])?;
            let next = self.each(&solve, Some(item), track::select(table.clone(), &layout, &positions)?)?.required()?;
            if solution.as_ref().is_some_and(|first| !matches(&self.cx, first.plain(), next.plain())) {
                bail!(Domain, "this array isn't an outer product with the known argument");
            }
            solution.get_or_insert(next);
        }
        solution.ok_or_else(unknown)
    }
}

/// The function that takes the fixed argument, if there is one, on its left and gives the other.
pub fn solver(f: &Value, fixed: &Fixed) -> Result<Value> {
    let swapped = || Form::Monadic(Operator::TildeDiaeresis, f.clone()).build();
    Form::Inverse(if matches!(fixed, Fixed::Right(_)) { swapped()? } else { f.clone() }).build()
}

pub fn held(fixed: &Fixed) -> Option<&Value> {
    match fixed {
        Fixed::None => None,
        Fixed::Left(value) | Fixed::Right(value) => Some(value),
    }
}

pub fn map_fixed(fixed: Fixed, change: impl FnOnce(Value) -> Result<Value>) -> Result<Fixed> {
    Ok(match fixed {
        Fixed::None => Fixed::None,
        Fixed::Left(value) => Fixed::Left(change(value)?),
        Fixed::Right(value) => Fixed::Right(change(value)?),
    })
}

fn unknown() -> Error {
    error!(Domain, "this function has no known inverse").with_hint("name the function, and give it one with f⁻¹←g")
}
