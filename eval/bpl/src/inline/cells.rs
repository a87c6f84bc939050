//! Calling a function once for all the cells of a frame.
//!
//! An operator that maps only moves the boundary between the frame and the cell, follows its operand, and moves the
//! boundary back. Frames nest, so the outer ones are the first axes.

use burin_array::{Along, Array, Cells, Direction, Layout, Pairing, Value};
use burin_array::{agree, assemble, index_in_rows, join, limits, order_rows};
use burin_glyphs::bpl::Primitive;
use burin_primitives::fuse::{Lazy, Pervasive, Stop};

use super::dfn::known;
use super::{Attempt, Inliner, Item, NO_LOOP, SPARE_ROOM, declining};
use crate::brackets;
use crate::function::as_primitive;
use crate::operators::rank::{cell_rank, read_ranks};

pub const NOT_SIMPLE: Stop = Stop::Declined("a value that is empty, nested, complex or unbounded");

const UNEVEN: Stop = Stop::Declined("results whose shapes or kinds differ from cell to cell");

impl Inliner<'_> {
    pub(super) fn rank(&mut self, f: &Value, ranks: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        let [monadic, left, right] = read_ranks(ranks).map_err(declining)?;
        let with_rank = |it: Item, rank| (cell_rank(rank, it.cell().rank()), it);
        let y = with_rank(y, if x.is_some() { right } else { monadic });
        self.on_cells(f, x.map(|x| with_rank(x, left)), y, false)
    }

    pub(super) fn each(&mut self, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        if x.iter().chain([&y]).any(|it| it.lazy().is_none()) {
            return Err(NOT_SIMPLE);
        }
        self.on_cells(f, x.map(|x| (0, x)), (0, y), true)
    }

    pub(super) fn outer_product(&mut self, f: &Value, x: Item, y: Item) -> Attempt<Item> {
        let (rows, columns) = (x.cell(), y.cell());
        let x = self.divided(&x, self.frame, rows.rank())?;
        let y = self.divided(&y, self.frame + rows.rank(), columns.rank())?;
        if x.lazy().and(y.lazy()).is_none() {
            return Err(NOT_SIMPLE);
        }
        self.inside(&rows.then(&columns), f, Some(x), y, true)
    }

    pub(super) fn stencil(&mut self, f: &Value, spec: &Value, y: Item) -> Attempt<Item> {
        let (frame, rank) = (y.frame(), y.cell().rank());
        let stored = Lazy::of(&self.store(y.lazy().ok_or(NOT_SIMPLE)?)?);
        let windows = stored.and_then(|it| it.neighbourhoods(&self.interpreter.cx, spec, frame)).ok_or(NOT_SIMPLE)?;
        self.on_cells(f, None, (rank, Item::Lazy(windows, frame)), false)
    }

    /// Each argument comes with the rank of its cells.
    fn on_cells(&mut self, f: &Value, x: Option<(usize, Item)>, y: (usize, Item), gives_atoms: bool) -> Attempt<Item> {
        let frame_of = |(rank, it): &(usize, Item)| it.cell().part(0..it.cell().rank() - rank);
        let (left, right) = (x.as_ref().map_or(Layout::scalar(), frame_of), frame_of(&y));
        let agreed = agree(&left, &right).map_err(declining)?;
        let is_in_order = |alongs: &[Along]| {
            alongs.iter().zip(0..).all(|(along, at)| *along == Along::Stretch || *along == Along::Axis(at))
        };
        if !is_in_order(&agreed.left) || !is_in_order(&agreed.right) {
            return Err(Stop::Declined("frames that pair by key or by name"));
        }
        let x = x.map(|(_, x)| self.divided(&x, self.frame, left.rank())).transpose()?;
        let y = self.divided(&y.1, self.frame, right.rank())?;
        self.inside(&agreed.layout, f, x, y, gives_atoms)
    }

    /// Makes the first axes of an item's cells into axes of the frame, after `outer` others.
    fn divided(&self, item: &Item, outer: usize, axes: usize) -> Attempt<Item> {
        if axes == 0 {
            return Ok(item.clone());
        }
        let (lazy, frame) = (item.framed(outer).ok_or(NOT_SIMPLE)?, outer + axes);
        let cell = lazy.layout().part(frame..lazy.layout().rank());
        let layout = Layout::plain(&lazy.layout().shape()[..frame]).then(&cell);
        Ok(Item::Lazy(lazy.with_layout(layout), frame))
    }

    /// Follows a call inside more axes of the frame, which then become the first of its result.
    pub(super) fn inside(
        &mut self,
        axes: &Layout,
        f: &Value,
        x: Option<Item>,
        y: Item,
        gives_atoms: bool,
    ) -> Attempt<Item> {
        let (outer, inner) = (self.frame, self.frame + axes.rank());
        if inner == outer {
            return self.call(f, x, y);
        }
        self.has_mapped |= as_primitive(f).is_none();
        self.has_taken_arrays |= x.iter().chain([&y]).any(|it| it.frame() > outer && it.cell().rank() > 0);
        self.frame = inner;
        let result = self.call(f, x, y)?;
        self.frame = outer;
        let (lazy, cell) = (result.framed(inner).ok_or(NOT_SIMPLE)?, result.cell());
        if gives_atoms && cell.rank() > 0 {
            return Err(Stop::Declined("a nested result"));
        }
        let layout = lazy.layout().part(0..outer).then(axes).then(&cell);
        Ok(Item::Lazy(lazy.stretch(layout).ok_or(NOT_SIMPLE)?, outer))
    }

    /// `x f.g y`, for primitives.
    pub(super) fn product(&mut self, whole: &Value, [f, g]: [&Value; 2], x: Option<Item>, y: Item) -> Attempt<Item> {
        let pure = |it| as_primitive(it).filter(|it| it.record().effects.is_empty()).ok_or(NO_LOOP);
        let (f, g) = (pure(f)?, pure(g)?);
        match x {
            // Rows that overlap, such as windows, would take far more room if they were stored.
            Some(Item::Lazy(rows, frame))
                if rows.repeats()
                    && (rows.layout().rank() > frame && y.frame() == 0)
                    && let last = rows.layout().rank() - 1
                    && rows.layout().part(last..last + 1) == y.cell()
                    && let Some(pairs) =
                        self.pervade(Pervasive::Primitive(g), Some(Item::Lazy(rows.clone(), last)), y.clone())
                    && let Some(total) = pairs.lazy().and_then(|pairs| pairs.fold(self.caller(), f, last)) =>
            {
                Ok(Item::Lazy(total, frame))
            }
            Some(Item::Lazy(rows, frame @ 1..)) if y.frame() == 0 && rows.layout().rank() > frame => {
                let (y, rows) = (self.value(y)?, self.store(rows)?);
                if rows.size() / rows.shape()[rows.rank() - 1] * (y.size() / y.tally().max(1)) > room(&rows) {
                    return Err(NO_LOOP);
                }
                Item::framing(&self.interpreter.call(whole, Some(rows), y).map_err(declining)?, frame)
            }
            Some(x)
                if y.frame() > 0
                    && (x.cell().rank(), x.cell()) == (1, y.cell())
                    && let Some(Item::Lazy(pairs, frame)) =
                        self.pervade(Pervasive::Primitive(g), Some(x.clone()), y.clone())
                    && let Some(total) = pairs.clone().fold(self.caller(), f, frame) =>
            {
                Ok(Item::Lazy(total, frame))
            }
            x => self.call_at_once(whole, x, y),
        }
    }

    /// Calls a function that has no form for whole arrays on one cell after another, so that the rest of a dfn can
    /// still go at once.
    pub(super) fn call_on_cells(&mut self, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        let frame = x.iter().chain([&y]).map(Item::frame).max().unwrap_or(0);
        if let Some(result) = self.call_on_rows(f, x.as_ref(), &y)? {
            self.has_mapped = true;
            return Item::framing(&result.into(), frame);
        }
        if self.first.is_none() || !self.has_taken_arrays {
            return Err(NO_LOOP);
        }
        let (y, x) = (self.cells(y, frame)?, x.map(|x| self.cells(x, frame)).transpose()?);
        self.has_mapped = true;
        let left = x.as_ref().unwrap_or(&y);
        let pairing = Pairing::new(&left.frame, &y.frame).map_err(declining)?;
        let layout = &pairing.layout;
        let most = room(left.whole()).max(room(y.whole())) / layout.count();
        let mut results: Vec<Value> = limits::allocate(layout.count()).map_err(declining)?;
        for at in 0..layout.count() {
            let (i, j) = pairing.get(at);
            let x = x.as_ref().map(|x| x.get(i)).transpose().map_err(declining)?;
            let result = y.get(j).and_then(|y| self.interpreter.call(f, x, y)).map_err(declining)?;
            match results.first() {
                None if Lazy::of(&result).is_none() || result.type_of().weak => return Err(NOT_SIMPLE),
                None if result.size() > most => return Err(NO_LOOP),
                Some(first) if (first.type_of(), first.layout()) != (result.type_of(), result.layout()) => {
                    return Err(UNEVEN);
                }
                _ => results.push(result),
            }
        }
        Item::framing(&assemble(layout, results, None).map_err(declining)?.into(), frame)
    }

    /// Searches, sorts and grades have kernels for many rows.
    fn call_on_rows(&mut self, f: &Value, x: Option<&Item>, y: &Item) -> Attempt<Option<Array>> {
        let rows = x.unwrap_or(y);
        let Item::Lazy(lazy, frame @ 1..) = rows else { return Ok(None) };
        if rows.cell().rank() != 1 || rows.cell().has_labels() {
            return Ok(None);
        }
        let frame = lazy.layout().part(0..*frame);
        let result = match (as_primitive(f).map(Primitive::glyph), x, y) {
            (Some('⍳'), Some(_), Item::Lazy(wanted, own)) if (wanted.layout(), *own) == (&frame, frame.rank()) => {
                let (wanted, rows) =
                    (self.store(wanted.clone())?.into_array()?, self.store(lazy.clone())?.into_array()?);
                index_in_rows(&self.interpreter.cx, &rows, &wanted).map(|found| Some(Array::new(frame, found)))
            }
            (Some(glyph @ ('<' | '>' | '⍋' | '⍒')), None, _) => {
                let direction = if "<⍋".contains(glyph) { Direction::Up } else { Direction::Down };
                let rows = self.store(lazy.clone())?.into_array()?;
                order_rows(&self.interpreter.cx, &rows, direction, "⍋⍒".contains(glyph))
            }
            _ => Ok(None),
        };
        result.map_err(declining)
    }

    /// A vector of items that are the same for every cell, or else are atoms of one kind.
    pub(super) fn list(&mut self, items: Vec<Item>) -> Attempt<Item> {
        let Some(Item::Lazy(first, frame @ 1..)) = items.first().cloned() else {
            let values = items.into_iter().map(known).collect::<Attempt<_>>()?;
            return brackets::list(values).map(Item::Known).map_err(declining);
        };
        let is_alike = |it: &Item| it.frame() == frame && it.lazy().is_some_and(|it| it.layout() == first.layout());
        if !self.has_taken_arrays || first.layout().rank() > frame || !items.iter().all(is_alike) {
            return Err(NO_LOOP);
        }
        let columns = items.iter().filter_map(Item::lazy).map(|it| self.store(it)).collect::<Attempt<Vec<_>>>()?;
        if columns.iter().any(|it| it.kind() != columns[0].kind()) {
            return Err(NOT_SIMPLE);
        }
        let (layout, parts) = (first.layout().then(&Layout::vector(columns.len())), columns.iter().map(|it| (it, 1)));
        let rows = join(&self.interpreter.cx, layout, &parts.collect::<Vec<_>>(), first.layout().count());
        Item::framing(&rows.map_err(declining)?.into(), frame)
    }

    /// An argument of a call on each cell. One that is the same for all is its own only cell.
    fn cells(&mut self, item: Item, frame: usize) -> Attempt<Cells> {
        let rank = item.cell().rank();
        let whole =
            if item.frame() == 0 { self.value(item)? } else { self.store(item.framed(frame).ok_or(NOT_SIMPLE)?)? };
        Ok(Cells::new(whole, rank))
    }
}

/// The most items that a call on all the cells of an argument may give.
fn room(argument: &Value) -> usize {
    SPARE_ROOM.max(2 * argument.size())
}
