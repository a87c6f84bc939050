//! `⌹`: inverses and least-squares solutions.

use burin_array::{Array, Axis, Complex, Context, Kind, Layout, Value, limits, parallel};
use burin_eval_core::{Result, bail};
use burin_linalg::System;

use super::{align, elimination, number_type};
use crate::scalar::{Conversion, convert, float_type, settle};

/// With no left argument, this divides the identity.
pub fn divide(cx: &Context, x: Option<Value>, y: Value) -> Result<Value> {
    let rows = y.tally();
    let rest = |of: &Value| of.layout().part(of.rank().min(1)..of.rank());
    let first = y.layout().part(0..y.rank().min(1));
    let (x, layout) = match x {
        None => (None, rest(&y).then(&first)),
        Some(x) if x.rank() > 2 => bail!(Rank, "⌹ divides at most a matrix, not shape {}", x.layout()),
        Some(x) if x.tally() != rows => bail!(Length, "⌹ needs as many rows in {} as in {}", x.layout(), y.layout()),
        Some(x) => (Some(align(cx, &x, 0, &first.axes().next().unwrap_or(Axis::plain(1)))?), rest(&y).then(&rest(&x))),
    };
    limits::check_layout(&layout)?;
    let of = x.iter().try_fold(number_type(&y)?, |of, x| number_type(x).map(|own| of.promote(own)))?;
    let kind = if of.kind == Kind::Ratio { of.kind } else { float_type(of, &cx.numerics).kind };
    let result = match kind {
        _ if layout.count() == 0 || rows == 0 => Array::filled(layout, Value::zero(kind))?,
        Kind::Ratio => Array::from_items(layout, elimination::solve(cx, x.as_ref(), &y)?)?,
        _ => approximate(cx, x.as_ref(), &y, kind, layout)?.into_array()?,
    };
    let is_atom = result.rank() == 0 && x.iter().chain([&y]).all(|it| it.is_atom() || it.rank() > 0);
    Ok(if is_atom { result.item(0) } else { result.into() })
}

/// A complex system is solved as a real one in which each number is a block of two rows and two columns.
fn approximate(cx: &Context, x: Option<&Value>, y: &Value, kind: Kind, layout: Layout) -> Result<Value> {
    let (rows, scale) = (y.tally(), if kind.is_complex() { 2 } else { 1 });
    let reals = |of: &Value| {
        if !kind.is_complex() {
            let floats = convert(cx, Conversion::To(Kind::F64), of.clone())?.into_array()?;
            return limits::collect(floats.as_slice::<f64>().unwrap_or_default().iter().copied());
        }
        let columns = of.size() / rows;
        limits::collect((0..4 * of.size()).map(|at| {
            let (row, column) = (at / (2 * columns), at % (2 * columns));
            let z = of.item(row / 2 * columns + column / 2).as_complex().unwrap_or_default();
            [[z.re, -z.im], [z.im, z.re]][row % 2][column % 2]
        }))
    };
    let epsilon = if kind.real() == Kind::F64 { f64::EPSILON } else { f32::EPSILON.into() };
    let system = System { rows: scale * rows, matrix: reals(y)?, target: x.map(reals).transpose()?, epsilon };
    let solution = system.solve(&cx.interrupt, parallel::threads(cx, y.size().saturating_mul(rows)))?;
    let result = if kind.is_complex() {
        let columns = x.map_or(rows, |x| x.size() / rows);
        let part = |at: usize, row: usize| solution[(2 * (at / columns) + row) * 2 * columns + 2 * (at % columns)];
        let items = limits::collect((0..layout.count()).map(|at| Complex::new(part(at, 0), part(at, 1))))?;
        settle(cx, layout, Kind::C64, items.into())?
    } else {
        Array::new(layout, solution).into()
    };
    if kind.real() == Kind::F64 { Ok(result) } else { convert(cx, Conversion::To(kind.real()), result) }
}
