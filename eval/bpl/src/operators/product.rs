//! The inner product, and its monadic form, which expands a matrix by minors.

use burin_array::{Array, Axis, Keys, Layout, Value, limits};
use burin_eval_core::{Result, bail, error};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::product;
use rustc_hash::FxHashMap;

use crate::function::as_primitive;
use crate::track::{self, is_tracked};
use crate::{Interpreter, brackets};

impl Interpreter {
    /// `x f.g y`.
    pub(crate) fn inner_product(&mut self, f: &Value, g: &Value, x: Value, y: Value) -> Result<Value> {
        let at_once = match as_primitive(f).zip(as_primitive(g)) {
            Some((f, g)) if !is_tracked(&x) && !is_tracked(&y) => product::inner(&self.cx, f, g, &x, &y).transpose()?,
            Some((Primitive::Plus, Primitive::Times)) => self.differentiate_product(&x, &y)?,
            _ => None,
        };
        if let Some(result) = at_once {
            return Ok(result);
        }
        let count = if x.rank() == 2 && y.rank() == 2 { x.size().saturating_mul(y.shape()[1]) } else { 0 };
        if let Some(returned) = self.loop_compiled((Operator::Dot, f, Some(g)), count, Some(&x), &y)? {
            return returned.required();
        }
        let (rows, columns) =
            (x.layout().part(0..x.rank().saturating_sub(1)), y.layout().part(y.rank().min(1)..y.rank()));
        let contracted =
            |value: &Value, axis| if value.rank() == 0 { Axis::plain(1) } else { value.layout().axis(axis) };
        let (left, right) = (contracted(&x, x.rank().saturating_sub(1)), contracted(&y, 0));
        let (pairs, frame, width) = (contract(&left, &right)?, rows.then(&columns), columns.count());
        let (lane, mut results) = (Layout::vector(pairs.len()), limits::allocate(frame.count())?);
        for at in 0..frame.count() {
            let row: Vec<_> = pairs.iter().map(|pair| at / width * left.len + pair.0).collect();
            let column: Vec<_> = pairs.iter().map(|pair| pair.1 * width + at % width).collect();
            let (row, column) = (track::select(x.clone(), &lane, &row)?, track::select(y.clone(), &lane, &column)?);
            results.push(self.pair_and_reduce(f, g, row, column)?);
        }
        match (frame.count(), frame.rank()) {
            (0, _) => {
                Ok(Array::empty(frame, self.sample(g, Some(x.plain().prototype()?), y.plain().prototype()?)?)?.into())
            }
            (_, 0) => Ok(results.swap_remove(0)),
            _ => track::place(&frame, results),
        }
    }

    fn pair_and_reduce(&mut self, f: &Value, g: &Value, x: Value, y: Value) -> Result<Value> {
        let paired = self.each(g, Some(x), y)?.required()?;
        self.reduce(f, 0, None, paired)
    }

    /// `f.g y`.
    pub(crate) fn expand_minors(&mut self, f: &Value, g: &Value, y: Value) -> Result<Value> {
        if y.rank() > 2 {
            let whole = crate::function::Form::Dyadic(Operator::Dot, f.clone(), g.clone()).build()?;
            return self.rank(&whole, &Value::int(2), None, y)?.required();
        }
        let at_once = match as_primitive(f).zip(as_primitive(g)) {
            Some((f, g)) if !is_tracked(&y) => product::minors(&self.cx, f, g, &y).transpose()?,
            Some((Primitive::Minus, Primitive::Times)) => self.differentiate_determinant(&y)?,
            _ => None,
        };
        if let Some(result) = at_once {
            return Ok(result);
        }
        let (rows, columns) = (y.tally(), y.shape().get(1).copied().unwrap_or(1));
        if rows > u64::BITS as usize {
            bail!(Limit, "expanding by minors takes at most {} rows, not {rows}", u64::BITS);
        }
        Minors { f, g, matrix: &y, rows, columns, known: FxHashMap::default() }.expand(self, 0)
    }
}

/// The positions that pair on two contracted axes.
fn contract(left: &Axis, right: &Axis) -> Result<Vec<(usize, usize)>> {
    if let (Some(ours), Some(theirs)) = (&left.keys, &right.keys) {
        return pair_keys(ours, theirs).ok_or_else(|| error!(Length, "the contracted axes have different keys"));
    }
    match (left.len, right.len) {
        (1, len) => limits::collect((0..len).map(|at| (0, at))),
        (len, 1) => limits::collect((0..len).map(|at| (at, 0))),
        (len, other) if len == other => limits::collect((0..len).map(|at| (at, at))),
        (len, other) => {
            bail!(Length, "the last axis on the left has length {len}, but the first on the right has {other}")
        }
    }
}

fn pair_keys(ours: &Keys, theirs: &Keys) -> Option<Vec<(usize, usize)>> {
    let pairs = ours.positions_in(theirs).enumerate().map(|(at, other)| Some((at, other?)));
    pairs.collect::<Option<_>>().filter(|_| ours.len() == theirs.len())
}

struct Minors<'a> {
    f: &'a Value,
    g: &'a Value,
    matrix: &'a Value,
    rows: usize,
    columns: usize,
    /// The expansions found so far, by the rows that they leave out.
    known: FxHashMap<u64, Value>,
}

impl Minors<'_> {
    /// The most minors to remember. Each row doubles their number.
    const MAX_KNOWN: usize = 1 << 24;

    /// Expands the minor without some rows, and without as many leading columns.
    fn expand(&mut self, interpreter: &mut Interpreter, without: u64) -> Result<Value> {
        if let Some(known) = self.known.get(&without) {
            return Ok(known.clone());
        }
        let column = without.count_ones() as usize;
        if column == self.columns {
            return interpreter.identity(self.g, self.matrix);
        }
        if self.known.len() >= Self::MAX_KNOWN {
            bail!(Limit, "this matrix has more than {} minors to expand", Self::MAX_KNOWN);
        }
        let rows: Vec<_> = (0..self.rows).filter(|row| without >> row & 1 == 0).collect();
        let positions: Vec<_> = rows.iter().map(|row| row * self.columns + column).collect();
        let first = track::select(self.matrix.clone(), &Layout::vector(rows.len()), &positions)?;
        let minors = rows.iter().map(|row| self.expand(interpreter, without | 1 << row)).collect::<Result<_>>()?;
        let expansion = interpreter.pair_and_reduce(self.f, self.g, first, brackets::list(minors)?)?;
        self.known.insert(without, expansion.clone());
        Ok(expansion)
    }
}
