//! Translating the operators that call their operands on rows, columns, windows, groups and other cells.
//!
//! The cells of a simple array are views, which an operand that is translated in place reads where they lie.

use burin_array::{Array, Kind, Layout, Value};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_jit::{self as ir, Binary, Test};

use super::actions::Action;
use super::lazy::Lazy;
use super::shape::{COUNT, MAX_LIST, Maker, Shape};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Hold, Symbolic};
use super::unit::{Decline, Key};
use crate::function::primitive;
use crate::operators::Fold;
use crate::operators::rank::{cell_rank, read_ranks};

const NOT_SIMPLE: &str = "an argument isn't a simple array";

impl Translation<'_, '_> {
    /// Rank. The loop finds the cells itself where the arguments are simple, and any frames have one rank.
    pub fn rank(&mut self, parts: &[Symbolic], x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let ranks = self.constant_of(&parts[1]).and_then(|it| read_ranks(&it).ok());
        let frames = ranks.and_then(|[monadic, left, right]| {
            let all = x.iter().map(|x| (x, left)).chain([(&y, if x.is_some() { right } else { monadic })]);
            let rank = |it: &Symbolic| it.as_atom().map(|_| 0).or_else(|| it.shape().boxed().rank());
            all.map(|(it, wanted)| rank(it).map(|all| all - cell_rank(wanted, all))).collect::<Option<Vec<_>>>()
        });
        let longest = frames.iter().flatten().copied().max().unwrap_or(0);
        let Some(frames) = frames.filter(|all| longest > 0 && all.iter().all(|&it| it == 0 || it == longest)) else {
            return self.map_cells(Operator::JotDiaeresis, parts, x, y);
        };
        let (mut sides, mut frame) = (Vec::new(), Vec::new());
        for (argument, rank) in x.into_iter().chain([y]).zip(frames) {
            if rank == 0 {
                sides.push((self.made(argument)?, None));
                continue;
            }
            let argument = self.indexable(argument)?;
            let mut axes = self.axes(&argument).ok_or(NOT_SIMPLE)?;
            let cell = axes.split_off(rank);
            for (own, other) in axes.iter().zip(std::mem::replace(&mut frame, axes.clone())) {
                let agree = self.code.function.test(Test::Equal, *own, other);
                self.code.check(agree);
            }
            sides.push((argument, Some(cell)));
        }
        self.assemble(&frame, |this, at| {
            let mut cells = Vec::new();
            for (argument, cell) in &sides {
                let width = argument.seen_beyond(0).and_then(|it| it.shape().last().copied());
                cells.push(cell.as_ref().map_or(Ok(argument.borrowed()), |cell| this.cell(argument, cell, width, at))?);
            }
            let y = cells.remove(cells.len() - 1);
            this.call_operand(&parts[0], cells.pop(), y)
        })
    }

    pub fn stencil(&mut self, parts: &[Symbolic], x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        // An empty array shows how many axes the windows move along, and how wide they are.
        let (key, cx) = (self.here.and(Operator::QuadDiamond), &self.compiler.interpreter.cx);
        let tried = match (self.constant_of(&parts[1]), &x, y.shape().boxed()) {
            (Some(spec), None, Shape::Array { kind, rank }) if !self.is_refuted(key.and(0usize)) => {
                let none = Array::empty(Layout::plain(&vec![0; rank]), Value::zero(kind));
                none.and_then(|none| burin_primitives::windows(cx, &spec, &none.into())).ok().map(|it| (spec, kind, it))
            }
            _ => None,
        };
        let Some((spec, kind, like)) = tried else { return self.map_cells(Operator::QuadDiamond, parts, x, y) };
        let (y, mut shapes) = (self.made(y)?, vec![Shape::Array { kind, rank: 1 }]);
        shapes.resize(1 + like.whole().rank(), COUNT);
        let results = self.find_cells(Action::Windows(spec), &[y.borrowed()], &shapes, key)?;
        let axes: Vec<_> = results[1..].iter().map(position).collect::<Result<_, _>>()?;
        let (frame, cell) = axes.split_at(like.frame.rank());
        self.assemble(frame, |this, at| {
            let window = this.cell(&results[0], cell, Some(like.cell.count()), at)?;
            this.call_operand(&parts[0], None, window)
        })
    }

    pub fn key(&mut self, parts: &[Symbolic], x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let has_keys = y.seen_beyond(0).is_some_and(|it| it.layout().has_labels());
        let members = match (&x, y.shape().boxed()) {
            (None, _) if !has_keys => Shape::Array { kind: Kind::Int, rank: 1 },
            (Some(_), simple @ Shape::Array { .. }) => simple,
            _ => return self.map_cells(Operator::QuadEqual, parts, x, y),
        };
        let operands = x.into_iter().chain([y]).map(|it| self.made(it).map(|it| it.borrowed()));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let keys = Some(operands[0].shape()).filter(|it| it.rank() == Some(1)).unwrap_or(Shape::Any);
        let shapes = [keys, members, Shape::Array { kind: Kind::Int, rank: 1 }, COUNT];
        let found = self.find_cells(Action::Groups, &operands, &shapes, self.here)?;
        let axes = self.axes(&found[1]).ok_or(NOT_SIMPLE)?;
        let size = self.product(&axes[1..]);
        self.assemble(&[position(&found[3])?], |this, at| {
            let (key, next) = (this.item(&found[0], at)?, this.offset(at, 1));
            let (start, end) = (position(&this.item(&found[2], at)?)?, position(&this.item(&found[2], next)?)?);
            let f = &mut this.code.function;
            let (first, len) = (f.binary(Binary::Multiply, start, size), f.binary(Binary::Subtract, end, start));
            let group = this.view(found[1].borrowed(), first, None, [&[len], &axes[1..]].concat())?;
            this.call_operand(&parts[0], Some(key), group.into())
        })
    }

    /// Inside a dfn, large arguments are left to the interpreter, which may do all their cells at once.
    fn find_cells(
        &mut self,
        action: Action,
        operands: &[Symbolic],
        shapes: &[Shape],
        key: Key,
    ) -> Result<Vec<Symbolic>, Decline> {
        let is_inside = self.dfn_number().is_some();
        if is_inside {
            self.expect_small(operands)?;
        }
        let results = self.ask(Request::Compute(action), None, operands, shapes, key);
        if is_inside {
            self.assume_small();
        }
        Ok(results)
    }

    /// The general way. The runtime finds the cells and assembles the results, and a loop makes the calls in between.
    fn map_cells(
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
        let mut arguments = self.compute(Action::Calls(operator), operands.clone(), sides)?;
        self.assume_small();
        if arguments.iter().any(|it| it.as_atom().is_some()) {
            return Err("an operator has no cells".into());
        }
        // An atom goes to every call as it is, and may be weak.
        for (cells, whole) in
            arguments.iter_mut().rev().zip(operands.iter().rev()).filter(|it| it.1.as_atom().is_some())
        {
            *cells = whole.clone();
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
        match (self.axes(&x).as_deref(), self.axes(&y).as_deref()) {
            (Some([_]), Some([_])) => product(self, x, y),
            (Some(left @ &[rows, _]), Some(right @ &[_, columns])) => {
                let frame = vec![self.positions(rows), self.positions(columns)];
                self.map(frame, true, &|this, row, column| {
                    let row = this.lane(&x, left, false, position(&row.unwrap_or(Symbolic::Absent))?)?;
                    let column = this.lane(&y, right, true, position(&column)?)?;
                    product(this, row, column)
                })
            }
            _ => Err("it has an inner product of other than two vectors or two matrices".into()),
        }
    }

    /// Reduces or scans a simple matrix, one lane after another.
    pub fn fold_matrix(
        &mut self,
        fold: Fold,
        f: &Symbolic,
        x: Option<Symbolic>,
        y: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let (seed, y) = (x.map(|it| self.made(it)).transpose()?, self.indexable(y)?);
        let axes = self.axes(&y).ok_or(NOT_SIMPLE)?;
        let count = axes[usize::from(fold.first)];
        let along = |this: &mut Self, at| {
            let (seed, lane) = (seed.as_ref().map(Symbolic::borrowed), this.lane(&y, &axes, fold.first, at)?);
            if fold.scans { this.scan(f, seed, lane) } else { this.reduce(f, seed, lane) }
        };
        if !fold.scans {
            let lanes = self.positions(count);
            return self.map(vec![lanes], false, &|this, _, at| along(this, position(&at)?));
        }
        let lanes = self.assemble(&[count], along)?;
        if fold.first {
            self.call(&Symbolic::Tacit(primitive(Primitive::CircleBackslash)), None, lanes)
        } else {
            Ok(lanes)
        }
    }

    /// Assembles what a call gives at each position of a frame. The code fails if there are none.
    fn assemble(
        &mut self,
        frame: &[ir::Value],
        call: impl FnOnce(&mut Self, ir::Value) -> Result<Symbolic, Decline>,
    ) -> Result<Symbolic, Decline> {
        let (count, to, slot) = (self.product(frame), self.path.top, self.fresh());
        let (has_cells, [prepare, start, end]) =
            (self.code.test(Test::NotEqual, count, 0), [(); 3].map(|()| self.code.block()));
        self.code.check(has_cells);
        self.code.jump(prepare);
        self.code.start(start);
        // Results that are in registers go straight to their places.
        let result = self.count_to(count, end, |this, at| {
            this.poll();
            let result = call(this, at)?;
            let Some(numbers) = result.as_numbers() else {
                return this.collect(slot, None, at, &result).map(|()| result);
            };
            let width = this.code.integer(numbers.len() as i64);
            let first = this.code.function.binary(Binary::Multiply, at, width);
            for (along, number) in (0..).zip(numbers) {
                let at = this.offset(first, along);
                this.collect(slot, Some(number.kind), at, &Symbolic::Atom(number))?;
            }
            Ok(result)
        })?;
        self.code.start(prepare);
        self.path.top = to;
        let filled = result.as_numbers().map(|numbers| {
            let width = result.as_atom().is_none().then(|| self.code.integer(numbers.len() as i64));
            self.blank(numbers[0].kind, &[frame, width.as_slice()].concat())
        });
        self.code.jump(start);
        self.code.start(end);
        self.path.top = to + 1;
        Ok(Symbolic::Boxed(filled.unwrap_or_else(|| {
            let lengths: Vec<_> = frame.iter().copied().map(Symbolic::count).collect();
            self.ask(Request::Assemble, Some(slot), &lengths, &[], self.here);
            let shape = match result.shape() {
                Shape::Array { kind, rank } => Shape::array(kind, frame.len() + rank),
                _ => Shape::Any,
            };
            Boxed { slot, shape, hold: Hold::Owned, example: None }
        })))
    }

    /// The positions along an axis. The code fails if there are none.
    fn positions(&mut self, len: ir::Value) -> Symbolic {
        let has_items = self.code.test(Test::NotEqual, len, 0);
        self.code.check(has_items);
        Lazy::counted(0, len, Kind::Int).into()
    }

    /// One of the cells of a simple array. A row is a list if it has been seen to be narrow.
    pub fn cell(
        &mut self,
        array: &Symbolic,
        axes: &[ir::Value],
        seen_width: Option<usize>,
        at: ir::Value,
    ) -> Result<Symbolic, Decline> {
        if axes.is_empty() {
            return self.item(array, at);
        }
        let size = self.product(axes);
        let start = self.code.function.binary(Binary::Multiply, at, size);
        let cell = self.view(array.borrowed(), start, None, axes.to_vec())?.into();
        let list = seen_width.filter(|it| (1..=MAX_LIST).contains(it)).map(|width| self.as_list(&cell, width));
        Ok(list.transpose()?.flatten().unwrap_or(cell))
    }

    /// A row or a column of a simple matrix.
    fn lane(
        &mut self,
        matrix: &Symbolic,
        axes: &[ir::Value],
        is_column: bool,
        at: ir::Value,
    ) -> Result<Symbolic, Decline> {
        if is_column {
            return self.view(matrix.borrowed(), at, Some(axes[1]), vec![axes[0]]).map(Symbolic::from);
        }
        self.cell(matrix, &axes[1..], None, at)
    }
}

fn position(at: &Symbolic) -> Result<ir::Value, Decline> {
    at.as_atom().map(|it| it.value).ok_or("an operator has no cells".into())
}
