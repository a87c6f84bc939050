//! Row reduction in any kind of number, for determinants and exact solutions. Each row is a vector.

use burin_array::{Array, Context, Kind, Layout, Ratio, Value, limits};
use burin_eval_core::Result;

use super::number_type;
use crate::scalar::{Conversion, Dyad, Monad, convert, dyad, exact, monad, weak};

/// The determinant of a square matrix of numbers. That of integers is found exactly, and then wraps.
pub fn determinant(cx: &Context, y: &Value) -> Result<Value> {
    let kind = number_type(y)?.kind;
    let mut matrix = Matrix::new(cx, y, if kind.is_exact() { Kind::Ratio } else { kind.real() })?;
    match matrix.reduce(cx, y.tally(), false)?.1 {
        Value::Ratio(whole) if kind != Kind::Ratio => {
            let kind = if kind == Kind::Bool { Kind::Int } else { kind };
            convert(cx, Conversion::To(kind), Value::int(exact::wrap(whole.numerator())))
        }
        product => Ok(product),
    }
}

/// The items of `x⌹y`, exactly. If `y` is `c` times `f` with both of full rank, its pseudoinverse is `fᵀ(cᵀyfᵀ)⁻¹cᵀ`.
pub fn solve(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Vec<Value>> {
    let (y, rows) = (Matrix::new(cx, y, Kind::Ratio)?, y.tally());
    let target = match x {
        Some(x) => Matrix::new(cx, x, Kind::Ratio)?,
        None => Matrix::build(rows, rows, |row, column| Ratio::from(u8::from(row == column)).into())?,
    };
    let mut f = Matrix(y.0.clone());
    let (pivots, _) = f.reduce(cx, y.columns(), true)?;
    let result = match pivots.len() {
        0 => Matrix::build(y.columns(), target.columns(), |_, _| Ratio::ZERO.into())?,
        rank if rank == rows && rank == y.columns() => y.divide(cx, &target)?,
        rank => {
            let c = Matrix::build(rank, rows, |row, column| y.item(column, pivots[row]))?;
            let f = Matrix::build(y.columns(), rank, |row, column| f.item(column, row))?;
            f.times(cx, &c.times(cx, &y)?.times(cx, &f)?.divide(cx, &c.times(cx, &target)?)?)?
        }
    };
    Ok(result.0.iter().flat_map(Value::items).collect())
}

/// At least one row, of at least one item.
struct Matrix(Vec<Value>);

impl Matrix {
    fn new(cx: &Context, value: &Value, kind: Kind) -> Result<Self> {
        let (all, columns) =
            (convert(cx, Conversion::To(kind), value.clone())?.into_array()?, value.size() / value.tally());
        let row = |row: usize| all.slice(Layout::vector(columns), row * columns..(row + 1) * columns).map(Value::from);
        limits::try_collect((0..value.tally()).map(row)).map(Self)
    }

    fn build(rows: usize, columns: usize, item: impl Fn(usize, usize) -> Value) -> Result<Self> {
        let row = |row| Array::list(limits::collect((0..columns).map(|column| item(row, column)))?).map(Value::from);
        limits::try_collect((0..rows).map(row)).map(Self)
    }

    fn columns(&self) -> usize {
        self.0[0].size()
    }

    fn item(&self, row: usize, column: usize) -> Value {
        self.0[row].item(column)
    }

    fn times(&self, cx: &Context, other: &Self) -> Result<Self> {
        let row = |factors: &Value| {
            factors.items().zip(&other.0).try_fold(Value::int(0), |sum, (factor, row)| {
                dyad(cx, Dyad::Add, sum, dyad(cx, Dyad::Multiply, factor, row.clone())?)
            })
        };
        limits::try_collect(self.0.iter().map(row)).map(Self)
    }

    /// Solves for a target, if this is square and not singular.
    fn divide(&self, cx: &Context, target: &Self) -> Result<Self> {
        let size = self.columns();
        let item = |row, column: usize| {
            column.checked_sub(size).map_or_else(|| self.item(row, column), |at| target.item(row, at))
        };
        let mut both = Self::build(size, size + target.columns(), item)?;
        both.reduce(cx, size, true)?;
        Self::build(size, target.columns(), |row, column| both.item(row, size + column))
    }

    /// Clears the first columns below their pivots, and above them too if `fully`.
    /// Gives the columns that have pivots, and the determinant if the matrix is square.
    fn reduce(&mut self, cx: &Context, columns: usize, fully: bool) -> Result<(Vec<usize>, Value)> {
        let (mut pivots, mut product) = (Vec::new(), weak(1));
        for column in 0..columns {
            let top = pivots.len();
            let size = |row: usize| match self.item(row, column) {
                Value::Ratio(ratio) => f64::from(!ratio.is_zero()),
                item => item.as_complex().unwrap_or_default().norm(),
            };
            let Some(best) = (top..self.0.len()).rev().max_by(|&a, &b| size(a).total_cmp(&size(b))) else { break };
            let pivot = self.item(best, column);
            product = dyad(cx, Dyad::Multiply, product, pivot.clone())?;
            if size(best) == 0.0 {
                continue;
            }
            if best != top {
                self.0.swap(best, top);
                product = monad(cx, Monad::Negate, product)?;
            }
            for row in (if fully { 0 } else { top }..self.0.len()).filter(|&row| row != top) {
                cx.interrupt.check()?;
                let factor = dyad(cx, Dyad::Divide, self.item(row, column), pivot.clone())?;
                let scaled = dyad(cx, Dyad::Multiply, factor, self.0[top].clone())?;
                self.0[row] = dyad(cx, Dyad::Subtract, self.0[row].clone(), scaled)?;
            }
            self.0[top] = dyad(cx, Dyad::Divide, self.0[top].clone(), pivot)?;
            pivots.push(column);
        }
        Ok((pivots, product))
    }
}
