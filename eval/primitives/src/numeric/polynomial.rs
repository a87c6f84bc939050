//! `⌻`: polynomials, given by coefficients, by a multiplier and roots, or by a table of terms.

use burin_array::{Array, Context, Layout, Type, Value, limits};
use burin_eval_core::{Result, bail};

use super::{number_type, roots};
use crate::scalar::{Dyad, dyad, float_type, weak};

enum Form {
    /// The constant term is first.
    Coefficients(Value),
    Roots(Value, Value),
    /// Each row is a coefficient and then an exponent for each variable.
    Terms(Array),
}

impl Form {
    fn read(y: &Value) -> Result<Self> {
        let form = match y.size() {
            _ if y.kind().is_number() || y.items().all(|item| item.is_atom()) => Self::Coefficients(y.clone()),
            1 if y.item(0).rank() == 2 && y.item(0).shape()[1] > 0 => Self::Terms(y.item(0).into_array()?),
            1 => Self::Roots(weak(1), y.item(0)),
            2 => Self::Roots(y.item(0), y.item(1)),
            _ => bail!(Domain, "a polynomial is coefficients, a multiplier with roots, or an enclosed table of terms"),
        };
        match &form {
            Self::Coefficients(all) => number_type(all),
            Self::Roots(multiplier, roots) if multiplier.rank() > 0 || roots.rank() > 1 => {
                bail!(Rank, "a factored polynomial needs one multiplier and a vector of roots")
            }
            Self::Roots(multiplier, roots) => number_type(multiplier).and(number_type(roots)),
            Self::Terms(table) => number_type(&table.clone().into()),
        }?;
        Ok(form)
    }

    /// The value at a point, which has one coordinate for all the variables or one for each.
    fn at(&self, cx: &Context, point: &[Value]) -> Result<Value> {
        let variables = if let Self::Terms(table) = self { table.shape()[1] - 1 } else { 1 };
        if point.len() != 1 && point.len() != variables {
            bail!(Length, "the polynomial has {variables} variables, but the point has {} coordinates", point.len());
        }
        let call = |f, x, y| cx.interrupt.check().and_then(|()| dyad(cx, f, x, y));
        let constant =
            |value: Value| point.iter().take(1).try_fold(value, |value, y| call(Dyad::Add, value, y.blank()?));
        match self {
            Self::Coefficients(all) if all.size() == 0 => constant(all.prototype()?),
            Self::Coefficients(all) if all.size() == 1 => constant(all.item(0)),
            Self::Coefficients(all) => all.items().rev().skip(1).try_fold(all.item(all.size() - 1), |sum, term| {
                call(Dyad::Add, call(Dyad::Multiply, sum, point[0].clone())?, term)
            }),
            Self::Roots(multiplier, roots) if roots.size() == 0 => constant(multiplier.item(0)),
            Self::Roots(multiplier, roots) => roots.items().try_fold(multiplier.item(0), |product, root| {
                call(Dyad::Multiply, product, call(Dyad::Subtract, point[0].clone(), root)?)
            }),
            Self::Terms(table) => (0..table.len()).step_by(variables + 1).try_fold(constant(weak(0))?, |sum, row| {
                let term = (0..variables).try_fold(table.item(row), |term, variable| {
                    let power =
                        call(Dyad::Power, point[variable % point.len()].clone(), table.item(row + 1 + variable))?;
                    call(Dyad::Multiply, term, power)
                });
                call(Dyad::Add, sum, term?)
            }),
        }
    }
}

pub fn evaluate(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    let form = Form::read(x)?;
    let at = |point: Value| {
        number_type(&point)?;
        form.at(cx, &point.items().collect::<Vec<_>>())
    };
    match y {
        _ if y.rank() == 0 => at(y.item(0)),
        _ if y.kind().is_number() => form.at(cx, std::slice::from_ref(y)),
        _ if y.size() == 0 => Array::empty(y.layout().clone(), at(y.prototype()?)?).map(Value::from),
        _ => Array::from_items(y.layout().clone(), limits::try_collect(y.items().map(at))?).map(Value::from),
    }
}

/// The coefficients of a polynomial in any form.
pub fn coefficients(cx: &Context, y: &Value) -> Result<Value> {
    let all = match Form::read(y)? {
        Form::Coefficients(all) => return Ok(all.to_array()?.with_layout(Layout::vector(all.size())).into()),
        Form::Roots(multiplier, roots) => {
            let mut all = vec![multiplier.item(0)];
            for root in roots.items() {
                cx.interrupt.check()?;
                all.insert(0, weak(0));
                for at in 1..all.len() {
                    let scaled = dyad(cx, Dyad::Multiply, root.clone(), all[at].clone())?;
                    all[at - 1] = dyad(cx, Dyad::Subtract, all[at - 1].clone(), scaled)?;
                }
            }
            all
        }
        Form::Terms(table) if table.shape()[1] == 2 => {
            let mut all = vec![weak(0)];
            for row in (0..table.len()).step_by(2) {
                let degree = table.item(row + 1).natural("an exponent")?;
                let more = (degree + 1).saturating_sub(all.len());
                limits::reserve(&mut all, more)?;
                all.extend(std::iter::repeat_n(weak(0), more));
                all[degree] = dyad(cx, Dyad::Add, all[degree].clone(), table.item(row))?;
            }
            all
        }
        Form::Terms(_) => bail!(Domain, "only a polynomial in one variable has a vector of coefficients"),
    };
    // Adding a zero of the common kind keeps the vector uniform.
    let all = Value::from(Array::list(all)?);
    let kind = number_type(&all)?.kind;
    dyad(cx, Dyad::Add, all, Value::zero(kind.real()))
}

/// The leading coefficient and the roots.
pub fn factored(cx: &Context, y: &Value) -> Result<Value> {
    let pair = |multiplier: Value, roots: Value| Array::list(vec![multiplier, roots]).map(Value::from);
    if let Form::Roots(multiplier, roots) = Form::read(y)? {
        let multiplier = dyad(cx, Dyad::Add, multiplier.item(0), Value::zero(number_type(&roots)?.kind.real()))?;
        return pair(multiplier, roots.to_array()?.with_layout(Layout::vector(roots.size())).into());
    }
    let all = coefficients(cx, y)?;
    let len = all.items().rposition(|item| item.as_real() != Some(0.0)).map_or(0, |last| last + 1);
    if len <= 1 {
        return pair(if len == 0 { Value::int(0) } else { all.item(0) }, Array::vector(Vec::<i64>::new()).into());
    }
    let of = Type::strong(float_type(number_type(&all)?, &cx.numerics).kind);
    let roots = roots::find(cx, &all.items().take(len).filter_map(|item| item.as_complex()).collect::<Vec<_>>())?;
    let roots = roots.into_iter().map(|root| Value::complex(root, of, &cx.numerics)).collect();
    pair(all.to_array()?.atom(len - 1, &cx.numerics), Array::list(roots)?.into())
}
