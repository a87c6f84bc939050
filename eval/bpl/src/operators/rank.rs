//! Rank and Stencil, which call a function on cells and assemble the results.

use burin_array::{Cells, FILL, Kind, Layout, Numerics, Pairing, Value, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Operator;
use burin_primitives::Options;

use crate::function::{Form, as_primitive, form, pervades};
use crate::operators::Fold;
use crate::track::{self, is_tracked, primitives::follow};
use crate::{Interpreter, Returned};

/// A value, tracked or not, as a frame of cells.
pub struct Framed {
    whole: Value,
    pub cells: Cells,
}

impl Interpreter {
    pub(crate) fn rank(&mut self, f: &Value, ranks: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        let [monadic, left, right] = read_ranks(ranks)?;
        let y = Framed::new(cell_rank(if x.is_some() { right } else { monadic }, y.rank()), y);
        let x = x.map(|x| Framed::new(cell_rank(left, x.rank()), x));
        let longest = x.iter().chain([&y]).map(|it| it.frame()).max_by_key(|it| it.rank()).filter(|it| it.rank() > 0);
        let (whole, count) = ((Operator::JotDiaeresis, f, Some(ranks)), longest.map_or(0, Layout::count));
        match self.loop_compiled(whole, count, x.as_ref().map(|x| &x.whole), &y.whole)? {
            Some(returned) => Ok(returned),
            None => self.on_cells(f, x, y),
        }
    }

    pub(crate) fn stencil(&mut self, f: &Value, spec: &Value, y: Value) -> Result<Returned> {
        if let Some(returned) = self.loop_compiled((Operator::QuadDiamond, f, Some(spec)), y.size(), None, &y)? {
            return Ok(returned);
        }
        let (cx, rank) = (&self.cx, std::cell::Cell::new(0));
        let windows = follow(Some(spec.clone()), y, &Options::default(), &|spec, y, _| {
            let cells = burin_primitives::windows(cx, &spec.unwrap_or(Value::Bool(false)), &y)?;
            rank.set(cells.cell.rank());
            Ok(cells.into_whole())
        })?;
        self.on_cells(f, None, Framed::new(rank.get(), windows))
    }

    pub(crate) fn on_cells(&mut self, f: &Value, x: Option<Framed>, y: Framed) -> Result<Returned> {
        let frame_rank = x.iter().chain([&y]).map(|it| it.frame().rank()).max().unwrap_or(0);
        if frame_rank == 0 {
            return self.apply(f, x.map(|x| x.whole), y.whole);
        }
        if runs_whole(f, x.as_ref(), &y) {
            let (x, y) = (x.map(|x| x.with_frame_rank(frame_rank)).transpose()?, y.with_frame_rank(frame_rank)?);
            let Some(Form::Dyadic(_, inner, ranks)) = form(f) else {
                return self.apply(f, x.map(|x| x.whole), y.whole);
            };
            let [monadic, left, right] = read_ranks(ranks)?;
            let y = y.divided(if x.is_some() { right } else { monadic });
            return self.on_cells(inner, x.map(|x| x.divided(left)), y);
        }
        let pairing = Pairing::new(x.as_ref().map_or(&Layout::scalar(), Framed::frame), y.frame())?;
        let frame = &pairing.layout;
        if frame.count() == 0 {
            let stand_in = |it: &Framed| it.cells.get(if it.frame().count() == 0 { FILL } else { 0 });
            let sample = self.sample(f, x.as_ref().map(stand_in).transpose()?, stand_in(&y)?)?;
            return Ok(track::assemble(frame, vec![sample])?.into());
        }
        let numerics = &{ self.cx.numerics };
        let results = self.call_on_each(f, frame.count(), |at| {
            let (left, right) = pairing.get(at);
            Ok((x.as_ref().map(|x| x.get(numerics, left)).transpose()?, y.get(numerics, right)?))
        })?;
        Ok(track::assemble(frame, results)?.into())
    }
}

/// Whether one call on the whole of some simple arguments gives what a call on each cell would.
fn runs_whole(f: &Value, x: Option<&Framed>, y: &Framed) -> bool {
    let is_simple = |it: &Framed| it.whole.kind() != Kind::Mixed && it.whole.size() > 0;
    let has_names = x.is_some() && x.into_iter().chain([y]).any(|it| it.whole.layout().has_names());
    match (form(f), x) {
        _ if has_names || !x.into_iter().chain([y]).all(is_simple) => false,
        (Some(Form::Primitive(p)), _) => pervades(*p, x.is_some()),
        (Some(Form::Dyadic(Operator::JotDiaeresis, inner, ranks)), _) => {
            form(ranks).is_none() && as_primitive(inner).is_some() && runs_whole(inner, x, y)
        }
        (Some(Form::Monadic(operator, operand)), None) => {
            Fold::of(*operator).is_some_and(|fold| !fold.first)
                && y.cells.cell.rank() > 0
                && as_primitive(operand).is_some_and(|p| pervades(p, true))
        }
        _ => false,
    }
}

/// The ranks for a monadic call, a left argument and a right argument.
pub fn read_ranks(ranks: &Value) -> Result<[i64; 3]> {
    if ranks.rank() > 1 {
        bail!(Rank, "the ranks of ⍤ must be a number or a vector, not {}", ranks.describe());
    }
    let read = |rank: Value| match rank.as_real() {
        Some(infinite) if infinite.is_infinite() => Ok(infinite as i64),
        _ => rank.whole("a rank"),
    };
    match ranks.items().take(4).map(read).collect::<Result<Vec<_>>>()?[..] {
        [all] => Ok([all; 3]),
        [left, right] => Ok([right, left, right]),
        [monadic, left, right] => Ok([monadic, left, right]),
        _ => bail!(Length, "⍤ takes one, two or three ranks, not {}", ranks.size()),
    }
}

pub fn cell_rank(rank: i64, all: usize) -> usize {
    let all = all as i64;
    if rank < 0 { all.saturating_add(rank).max(0) } else { rank.min(all) }.unsigned_abs() as usize
}

impl Framed {
    pub fn new(rank: usize, whole: Value) -> Self {
        Self { cells: Cells::new(whole.plain().clone(), rank), whole }
    }

    /// The same cells, with axes of length 1 after the frame to bring it up to a rank. A unit stretches as it is.
    fn with_frame_rank(self, rank: usize) -> Result<Self> {
        let Cells { frame, cell, .. } = &self.cells;
        if frame.rank() == rank || self.whole.rank() == 0 {
            return Ok(self);
        }
        let layout = frame.then(&Layout::plain(&vec![1; rank - frame.rank()])).then(cell);
        limits::check_rank(layout.rank())?;
        Ok(Self::new(cell.rank(), track::reshape(self.whole.clone(), &layout)?))
    }

    /// The cells of its cells.
    fn divided(self, rank: i64) -> Self {
        Self::new(cell_rank(rank, self.cells.cell.rank()), self.whole)
    }

    pub fn frame(&self) -> &Layout {
        &self.cells.frame
    }

    /// The cell at a position of the frame, or a cell of fill at [`FILL`].
    pub fn get(&self, numerics: &Numerics, at: usize) -> Result<Value> {
        let rank = self.cells.cell.rank();
        if rank == 0 && at != FILL && self.frame().rank() > 0 && self.whole.kind() != Kind::Mixed {
            Ok(track::item(&self.whole, at, numerics))
        } else if is_tracked(&self.whole) {
            track::rearrange_one(self.whole.clone(), &|whole| Cells::new(whole, rank).get(at))
        } else {
            self.cells.get(at)
        }
    }
}
