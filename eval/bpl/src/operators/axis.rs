//! `⍠`, which chooses a call's axes or its fill.

use burin_array::{Layout, Value};
use burin_eval_core::{ErrorKind, Result, bail};
use burin_glyphs::bpl::Operator;
use burin_primitives::{Fixed, Options, axes, takes_axes};

use crate::apply::already_bound;
use crate::function::{Form, as_primitive, form, pervades};
use crate::operators::Fold;
use crate::operators::rank::Framed;
use crate::track::{self, is_tracked};
use crate::{Interpreter, Returned};

impl Interpreter {
    /// `f⍠operand`, inside any `⍠` that gave `options`.
    pub(crate) fn axis(
        &mut self,
        f: &Value,
        operand: Value,
        options: Options,
        x: Option<Value>,
        y: Value,
    ) -> Result<Returned> {
        if options.axes.is_some() && !is_record(&operand) {
            let inner = Form::Dyadic(Operator::QuadColon, f.clone(), operand).build()?;
            return self.along_axes(&inner, options, x, y);
        }
        self.with_options(f, choose(options, operand)?, x, y)
    }

    fn with_options(&mut self, f: &Value, options: Options, x: Option<Value>, y: Value) -> Result<Returned> {
        self.check_progress()?;
        let has_own_rule = |p| {
            let is_tracked = x.iter().chain([&y]).any(is_tracked);
            options.axes.is_none() || (takes_axes(p, x.is_some()) && !(is_tracked && pervades(p, x.is_some())))
        };
        match form(f) {
            Some(Form::Primitive(p)) if p.record().effects.is_empty() && has_own_rule(*p) => {
                Ok(self.primitive(*p, x, y, &options)?.into())
            }
            Some(Form::Dyadic(Operator::QuadColon, inner, operand)) => {
                let operand = self.computed(operand, &x, &y)?;
                self.axis(inner, operand, options, x, y)
            }
            Some(Form::BoundLeft { .. }) if x.is_some() => Err(already_bound()),
            Some(Form::BoundLeft { argument, function }) if options.fill.is_some() => {
                self.with_options(function, options, Some(argument.clone()), y)
            }
            Some(Form::Inverse(inner)) if options.fill.is_some() || inverts_along_axes(inner, x.is_some()) => {
                Ok(self.invert_with(inner, x.map_or(Fixed::None, Fixed::Left), y, &options)?.into())
            }
            Some(Form::Monadic(operator, operand))
                if options.fill.is_none()
                    && let Some(fold) = Fold::of(*operator) =>
            {
                Ok(self.fold(fold, operand, options.axes.as_ref(), x, y)?.into())
            }
            _ => self.along_axes(f, options, x, y),
        }
    }

    /// The general rule: `f` gets the cells made of the chosen axes, and its results take their place.
    fn along_axes(&mut self, f: &Value, options: Options, x: Option<Value>, y: Value) -> Result<Returned> {
        let (Some(spec), None) = (&options.axes, &options.fill) else {
            bail!(Domain, "this function never fills, so ⍠ can't choose its fill")
        };
        let is_left_higher = x.as_ref().is_some_and(|x| x.rank() > y.rank());
        let (of_left, of_right) = (x.as_ref().map(|x| own_axes(x.layout(), spec)), own_axes(y.layout(), spec));
        let (of_left, of_right) = (of_left.transpose()?.flatten(), of_right?);
        let leading = if is_left_higher {
            of_left.as_ref().or(of_right.as_ref())
        } else {
            of_right.as_ref().or(of_left.as_ref())
        };
        let Some(chosen) = leading.cloned() else { return axes(y.layout(), spec).map(|_| y.into()) };
        let x = x.map(|x| self.framed(x, of_left.as_deref())).transpose()?;
        let y = self.framed(y, of_right.as_deref())?;
        let frame_rank =
            burin_array::agree(x.as_ref().map_or(&Layout::scalar(), Framed::frame), y.frame())?.layout.rank();
        let result = self.on_cells(f, x, y)?.required()?;
        let order = restoring_order(&chosen, frame_rank, result.rank());
        Ok(track::permute(&self.cx, result, &order)?.into())
    }

    /// The cells on some axes. A value without those axes is one whole cell.
    fn framed(&self, value: Value, axes: Option<&[usize]>) -> Result<Framed> {
        let Some(axes) = axes else { return Ok(Framed::new(value.rank(), value)) };
        let order = moved_last(value.rank(), axes);
        Ok(Framed::new(axes.len(), track::permute(&self.cx, value, &order)?))
    }
}

/// Whether the inverse of `f` has a rule of its own for axes.
pub fn inverts_along_axes(f: &Value, dyadic: bool) -> bool {
    as_primitive(f).is_some_and(|primitive| takes_axes(primitive, dyadic))
        || matches!(form(f), Some(Form::Monadic(Operator::Backslash | Operator::BackslashBar, _)))
}

fn is_record(operand: &Value) -> bool {
    operand.rank() == 1 && operand.layout().keys(0).is_some() && !operand.layout().has_names()
}

/// Adds one right operand of `⍠` to the options. Inner operands come later, and win.
pub fn choose(options: Options, operand: Value) -> Result<Options> {
    if !is_record(&operand) {
        return Ok(Options { axes: Some(operand), ..options });
    }
    match operand.as_array().and_then(|record| record.field("fill")) {
        Some(fill) if operand.size() == 1 => Ok(Options { fill: Some(fill), ..options }),
        _ => bail!(Domain, "the only option that ⍠ takes is \"fill\""),
    }
}

/// The chosen axes of one argument, unless it lacks some of them.
fn own_axes(layout: &Layout, spec: &Value) -> Result<Option<Vec<usize>>> {
    match axes(layout, spec) {
        Err(error) if matches!(error.kind, ErrorKind::Domain | ErrorKind::Index) => Ok(None),
        found => found.map(Some),
    }
}

/// The order that puts some axes after all the others.
pub fn moved_last(rank: usize, axes: &[usize]) -> Vec<usize> {
    (0..rank).filter(|axis| !axes.contains(axis)).chain(axes.iter().copied()).collect()
}

/// The order that undoes another.
pub fn undoing(order: &[usize]) -> Vec<usize> {
    let mut inverse: Vec<usize> = (0..order.len()).collect();
    inverse.sort_by_key(|&at| order[at]);
    inverse
}

/// Result cells of the chosen axes' rank return to those axes, and others start where the first was.
fn restoring_order(chosen: &[usize], frame_rank: usize, rank: usize) -> Vec<usize> {
    if rank == frame_rank + chosen.len() && chosen.iter().all(|&axis| axis < rank) {
        return undoing(&moved_last(rank, chosen));
    }
    let start = chosen.iter().copied().min().unwrap_or(frame_rank).min(frame_rank);
    (0..start).chain(frame_rank..rank).chain(start..frame_rank).collect()
}
