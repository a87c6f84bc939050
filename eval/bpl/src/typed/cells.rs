//! Translating the operators that call their operands on rows, columns and other cells.

use burin_array::Kind;
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, Binary, Test};

use super::actions::Action;
use super::pervasive::Lazy;
use super::shape::{MAX_LIST, Maker, Shape, storage};
use super::statements::Translation;
use super::symbolic::Symbolic;
use super::unit::Decline;
use crate::operators::rank::{cell_rank, read_ranks};

impl Translation<'_, '_> {
    /// Rank. Where each argument is one cell, a vector of atoms or a matrix of rows, the loop finds the cells itself.
    pub fn rank(&mut self, parts: &[Symbolic], x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let Some(Ok([monadic, left, right])) = self.constant_of(&parts[1]).map(|it| read_ranks(&it)) else {
            return self.map_cells(Operator::JotDiaeresis, parts, x, y);
        };
        let (mut sides, mut frames) = (Vec::new(), Vec::new());
        let all = x.iter().map(|x| (x, left)).chain([(&y, if x.is_some() { right } else { monadic })]);
        let ranks = |(it, wanted): (&Symbolic, i64)| match self.shape(it).boxed() {
            _ if it.as_atom().is_some() => Some((0, 0)),
            Shape::Array { rank, .. } => {
                Some((rank, cell_rank(wanted, rank))).filter(|&(all, cell)| all == cell || all == cell + 1 && cell < 2)
            }
            _ => None,
        };
        let Some(ranks) = all.map(ranks).collect::<Option<Vec<_>>>().filter(|all| all.iter().any(|it| it.0 > it.1))
        else {
            return self.map_cells(Operator::JotDiaeresis, parts, x, y);
        };
        for (argument, (rank, cell)) in x.into_iter().chain([y]).zip(ranks) {
            let argument = if rank > cell { self.indexable(argument) } else { self.made(argument) }?;
            frames.extend((rank > cell).then(|| self.axis(&argument, 0)).transpose()?);
            sides.push((argument, (rank > cell).then_some(cell)));
        }
        let positions = self.positions(&frames)?;
        let results = self.map(vec![positions], false, &|this, _, at| {
            let (at, mut cells) = (position(&at)?, Vec::new());
            for (argument, cell) in &sides {
                cells.push(match cell {
                    None => argument.borrowed(),
                    Some(0) => this.item(argument, at)?,
                    Some(_) => this.row(argument, at)?,
                });
            }
            let y = cells.remove(cells.len() - 1);
            this.call(&parts[0], cells.pop(), y)
        })?;
        if self.shape(&results) == Shape::Any { self.compute_one(Action::Mix, vec![results]) } else { Ok(results) }
    }

    /// The runtime finds the cells and assembles the results, and a loop makes the calls in between.
    pub fn map_cells(
        &mut self,
        operator: Operator,
        parts: &[Symbolic],
        x: Option<Symbolic>,
        y: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let sides = 1 + usize::from(x.is_some() || operator == Operator::QuadEqual);
        let operands = parts[1..].iter().cloned().chain(x).chain([y]).map(|it| self.made(it).map(|it| it.borrowed()));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        self.expect_small(&operands)?;
        let arguments = self.compute(Action::Calls(operator), operands.clone(), sides)?;
        self.assume_small();
        if arguments.iter().any(|it| it.as_atom().is_some()) {
            return Err("an operator has no cells".into());
        }
        let results = self.each(&parts[0], arguments, false)?;
        self.compute_one(Action::Assemble(operator), [operands, vec![results]].concat())
    }

    /// `x f.g y`, for vectors and matrices.
    pub fn inner_product(&mut self, f: &Symbolic, g: &Symbolic, x: Symbolic, y: Symbolic) -> Result<Symbolic, Decline> {
        let (x, y, reduce) =
            (self.indexable(x)?, self.indexable(y)?, Symbolic::Built(Maker::Monadic(Operator::Slash), vec![f.clone()]));
        let product = |this: &mut Self, row, column| {
            let paired = this.each(g, vec![row, column], false)?;
            this.value_of(&reduce, None, paired)
        };
        match (self.shape(&x), self.shape(&y)) {
            (Shape::Array { rank: 1, .. }, Shape::Array { rank: 1, .. }) => product(self, x, y),
            (Shape::Array { rank: 2, .. }, Shape::Array { rank: 2, .. }) => {
                let (rows, columns) = (self.axis(&x, 0)?, self.axis(&y, 1)?);
                let frame = vec![self.positions(&[rows])?, self.positions(&[columns])?];
                self.map(frame, true, &|this, row, column| {
                    let row = this.lane(&x, false, position(&row.unwrap_or(Symbolic::Absent))?)?;
                    let column = this.lane(&y, true, position(&column)?)?;
                    product(this, row, column)
                })
            }
            _ => Err("it has an inner product of other than two vectors or two matrices".into()),
        }
    }

    pub fn reduce_matrix(
        &mut self,
        f: &Symbolic,
        is_first: bool,
        seed: Option<Symbolic>,
        y: &Symbolic,
    ) -> Result<Symbolic, Decline> {
        let (seed, count) = (seed.map(|it| self.made(it)).transpose()?, self.axis(y, is_first.into())?);
        let lanes = self.positions(&[count])?;
        self.map(vec![lanes], false, &|this, _, at| {
            let lane = this.lane(y, is_first, position(&at)?)?;
            this.reduce(f, seed.as_ref().map(Symbolic::borrowed), lane)
        })
    }

    /// The positions along some axes. The code fails unless they have one length, which isn't 0.
    fn positions(&mut self, lengths: &[ir::Value]) -> Result<Symbolic, Decline> {
        let (&len, others) = lengths.split_first().ok_or("an operator has no cells")?;
        let mut checks = vec![self.code.test(Test::NotEqual, len, 0)];
        checks.extend(others.iter().map(|&other| self.code.function.test(Test::Equal, len, other)));
        checks.into_iter().for_each(|holds| self.code.check(holds));
        Ok(Lazy::counted(0, len, Kind::Int))
    }

    /// A row of a matrix, which is a list if the matrix has been seen to be narrow.
    fn row(&mut self, matrix: &Symbolic, at: ir::Value) -> Result<Symbolic, Decline> {
        let (row, key) = (self.lane(matrix, false, at)?, self.here.and(MAX_LIST));
        let seen = if let Symbolic::Boxed(it) = matrix {
            it.example.as_ref().and_then(|it| it.shape().get(1).copied())
        } else {
            None
        };
        let Some((width, len)) =
            seen.filter(|it| (1..=MAX_LIST).contains(it) && !self.is_refuted(key)).zip(self.length(&row))
        else {
            return Ok(row);
        };
        let is_as_wide = self.code.test(Test::Equal, len, width as i64);
        self.assume(key, is_as_wide);
        let item = |at| {
            let at = self.code.integer(at);
            self.item(&row, at)
        };
        (0..width as i64).map(item).collect::<Result<_, _>>().map(|items| Symbolic::Built(Maker::List, items))
    }

    /// A row or a column of a simple matrix.
    fn lane(&mut self, matrix: &Symbolic, is_column: bool, at: ir::Value) -> Result<Symbolic, Decline> {
        let Shape::Array { kind, .. } = self.shape(matrix) else {
            return Err("an argument isn't a simple array".into());
        };
        let width = self.axis(matrix, 1)?;
        let view = match is_column {
            true => [at, width, self.axis(matrix, 0)?],
            false => [self.code.function.binary(Binary::Multiply, at, width), self.code.integer(1), width],
        };
        Ok(Lazy::viewed(matrix, kind, view))
    }

    fn axis(&mut self, array: &Symbolic, axis: usize) -> Result<ir::Value, Decline> {
        match (array, self.shape(array)) {
            (Symbolic::Lazy(lazy), _) => Ok(lazy.len),
            (Symbolic::Boxed(boxed), Shape::Array { kind, .. }) => {
                let slot = self.slot(boxed.slot);
                Ok(self.code.axis(slot, storage(kind), axis))
            }
            _ => Err("an argument isn't a simple array".into()),
        }
    }
}

fn position(at: &Symbolic) -> Result<ir::Value, Decline> {
    at.as_atom().map(|it| it.value).ok_or("an operator has no cells".into())
}
