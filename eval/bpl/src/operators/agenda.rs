//! Agenda, which picks one of several functions for the whole argument or for each cell, and the masks of Under.

use burin_array::{Array, Axis, FILL, Layout, Pairing, Value, limits};
use burin_eval_core::{Result, bail, error};

use crate::operators::axis::undoing;
use crate::operators::rank::Framed;
use crate::write::{Write, fit, write};
use crate::{Interpreter, Returned, path, track};

/// An argument as a list of cells, and the case that a selector picks for each.
struct Choice {
    /// The order that brings the selector's axes to the front.
    order: Vec<usize>,
    frame: Layout,
    cells: Value,
    /// The left argument's cells, lined up with those, or all of a unit.
    left: Option<Value>,
    /// For each case, the positions of the cells that pick it.
    picked: Vec<Vec<usize>>,
}

impl Interpreter {
    pub(crate) fn agenda(&mut self, selector: &Value, cases: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        let (selector, numerics) = (self.computed(selector, &x, &y)?, self.cx.numerics);
        if selector.rank() == 0 {
            let case =
                pick(&selector, cases.size())?.ok_or_else(|| selector.unsuitable("a selector", "a whole number"))?;
            return self.apply(&track::item(cases, case, &numerics), x, y);
        }
        let choice = self.choose(&selector, cases.size(), x, y)?;
        if choice.frame.count() == 0 {
            let case = track::item(cases, 0, &numerics);
            let sample = self.sample(&case, choice.left.clone(), choice.cells.clone())?;
            let list = if sample.rank() == 0 { &choice.cells } else { &sample };
            let cell = list.layout().part(1..list.rank());
            return Ok(choice
                .restore(self, Array::empty(choice.frame.then(&cell), sample.prototype()?)?.into())?
                .into());
        }
        let mut results: Vec<Option<Value>> = limits::collect(std::iter::repeat_n(None, choice.frame.count()))?;
        let mut fillers = Vec::new();
        for (case, positions) in choice.picked.iter().enumerate().filter(|(_, positions)| !positions.is_empty()) {
            let (cells, result) = self.run_case(&track::item(cases, case, &numerics), &choice, positions)?;
            if result.size() == 1 {
                fillers.push((positions, track::item(&result, 0, &numerics)));
                continue;
            }
            if result.rank() == 0 || result.tally() != positions.len() {
                bail!(Length, "a case of ⍚ gave {} for {} cells", result.describe(), positions.len());
            }
            let lined_up = fit(&result.layout().with_axis(0, cells.layout().axis(0)), result)?;
            let lined_up = Framed::new(lined_up.rank() - 1, lined_up);
            for (index, &at) in positions.iter().enumerate() {
                results[at] = Some(lined_up.get(&numerics, index)?);
            }
        }
        let whole = assemble(&choice, results, fillers)?;
        Ok(choice.restore(self, whole)?.into())
    }

    /// `f@[p]`, given the result of `p`.
    pub(crate) fn under_mask(&mut self, f: &Value, mask: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        if mask.rank() == 0 {
            return match pick(&mask.item(0), 2)? {
                Some(1) => self.under_level(f, &path::Level::Crossed(Array::vector(vec![f64::INFINITY]).into()), x, y),
                _ => Ok(y),
            };
        }
        let mut choice = self.choose(mask, 2, x, y.clone())?;
        let positions = std::mem::take(&mut choice.picked[1]);
        if positions.is_empty() {
            return Ok(y);
        }
        drop(y);
        let (_, result) = self.run_case(f, &choice, &positions)?;
        let positions = Array::vector(positions.into_iter().map(|at| at as i64).collect());
        let level = path::Level::Crossed(Array::list(vec![positions.into()])?.into());
        let mut cells = std::mem::replace(&mut choice.cells, Value::Bool(false));
        write(&self.cx, &mut cells, &[level], result, Write::Replace)?;
        let layout = choice.frame.then(&cells.layout().part(1..cells.rank()));
        choice.restore(self, track::reshape(cells, &layout)?)
    }

    /// The cells at some positions, and what a function gives for them.
    fn run_case(&mut self, f: &Value, choice: &Choice, positions: &[usize]) -> Result<(Value, Value)> {
        let cells = self.major_cells(choice.cells.clone(), positions)?;
        let left = choice.left.clone().map(|x| if x.rank() == 0 { Ok(x) } else { self.major_cells(x, positions) });
        let result = self.call(f, left.transpose()?, cells.clone())?;
        Ok((cells, result))
    }

    fn choose(&mut self, selector: &Value, cases: usize, x: Option<Value>, y: Value) -> Result<Choice> {
        let order = leading_order(selector.layout(), y.layout())?;
        let y = track::permute(&self.cx, y, &order)?;
        let frame = y.layout().part(0..selector.rank());
        let mut picked = vec![Vec::new(); cases];
        for (at, from) in line_up(&frame, selector.layout(), "the selector")?.into_iter().enumerate() {
            if let Some(case) = if from == FILL { None } else { pick(&selector.item(from), cases)? } {
                picked[case].push(at);
            }
        }
        let list: Layout = if frame.rank() == 1 { frame.clone() } else { Axis::plain(frame.count()).into() };
        let left = x.map(|x| {
            let x = if x.rank() == order.len() { track::permute(&self.cx, x, &order)? } else { x };
            lined_up(&frame, &list, x)
        });
        let cells = track::reshape(y.clone(), &list.then(&y.layout().part(frame.rank()..y.rank())))?;
        Ok(Choice { left: left.transpose()?, order, frame, cells, picked })
    }
}

impl Choice {
    /// Puts the selector's axes back in their places, if the cells still have their rank.
    fn restore(&self, interpreter: &Interpreter, whole: Value) -> Result<Value> {
        if whole.rank() == self.order.len() {
            track::permute(&interpreter.cx, whole, &undoing(&self.order))
        } else {
            Ok(whole)
        }
    }
}

/// The case that one item of a selector picks. NaN picks none.
fn pick(item: &Value, cases: usize) -> Result<Option<usize>> {
    if item.as_real().is_some_and(f64::is_nan) {
        return Ok(None);
    }
    let case = item.as_whole().ok_or_else(|| item.unsuitable("a selector", "whole numbers"))?;
    match usize::try_from(if case < 0 { case.saturating_add(cases as i64) } else { case }) {
        Ok(case) if case < cases => Ok(Some(case)),
        _ => bail!(Index, "the selector picks case {}, but there are {cases}", item.describe()),
    }
}

/// The axes that a selector takes, by name or else in order, and then the others.
fn leading_order(selector: &Layout, of: &Layout) -> Result<Vec<usize>> {
    let named: Vec<_> =
        (0..selector.rank()).map(|axis| selector.name(axis).and_then(|name| of.axis_named(name))).collect();
    let mut free = (0..of.rank()).filter(|axis| !named.contains(&Some(*axis)));
    let take = |(axis, named): (usize, &Option<usize>)| {
        named.or_else(|| free.next().filter(|&next| selector.name(axis).is_none() || of.name(next).is_none()))
    };
    let order: Option<Vec<_>> = named.iter().enumerate().map(take).collect();
    let order = order.ok_or_else(|| error!(Rank, "the selector has shape {selector}, with an axis that {of} lacks"))?;
    Ok(order.into_iter().chain(free).collect())
}

/// For each position of a frame, the position of `other` that agrees with it, or [`FILL`] where a key is missing.
fn line_up(frame: &Layout, other: &Layout, what: &str) -> Result<Vec<usize>> {
    let pairing = Pairing::new(frame, other)?;
    let stretches = |axis| frame.keys(axis).is_none() && pairing.layout.shape()[axis] != frame.shape()[axis];
    if pairing.layout.rank() != frame.rank() || (0..frame.rank()).any(stretches) {
        bail!(Length, "{what} has shape {other}, which doesn't line up with {frame}");
    }
    let mut positions = limits::collect(std::iter::repeat_n(FILL, frame.count()))?;
    for (ours, theirs) in (0..pairing.layout.count()).map(|at| pairing.get(at)).filter(|(ours, _)| *ours != FILL) {
        positions[ours] = theirs;
    }
    Ok(positions)
}

/// The cells of a left argument that go with each position of a frame, under the layout `list`. A unit goes whole.
pub fn lined_up(frame: &Layout, list: &Layout, x: Value) -> Result<Value> {
    if x.rank() == 0 {
        return Ok(x);
    }
    let split = frame.rank().min(x.rank());
    let (cells, cell) =
        (line_up(frame, &x.layout().part(0..split), "the left argument")?, x.layout().part(split..x.rank()));
    let (size, layout) = (cell.count(), list.then(&cell));
    let position = |at: usize| if cells[at / size] == FILL { FILL } else { cells[at / size] * size + at % size };
    track::select(x, &layout, &limits::collect((0..layout.count()).map(position))?)
}

/// Assembles the cases' results. A single value fills its cells, and a cell that picked no case holds fill.
fn assemble(choice: &Choice, mut results: Vec<Option<Value>>, fillers: Vec<(&Vec<usize>, Value)>) -> Result<Value> {
    let mut cell = choice.cells.layout().part(1..choice.cells.rank());
    if results.iter().flatten().next().is_some() {
        let rank = results.iter().flatten().map(Value::rank).max().unwrap_or(0);
        let length = |it: &Value, axis: usize| (axis + it.rank()).checked_sub(rank).map_or(1, |axis| it.shape()[axis]);
        let shape: Vec<_> =
            (0..rank).map(|axis| results.iter().flatten().map(|it| length(it, axis)).max().unwrap_or(0)).collect();
        cell = Layout::plain(&shape);
    }
    let filled = |item: Value| match cell.rank() {
        0 if item.is_atom() => Ok(item),
        _ => track::rearrange_one(item, &|item| Ok(Array::filled(cell.clone(), item)?.into())),
    };
    for (positions, item) in fillers {
        let full = filled(item)?;
        positions.iter().for_each(|&at| results[at] = Some(full.clone()));
    }
    let blank = filled(results.iter().flatten().next().unwrap_or(&choice.cells).plain().prototype()?)?;
    track::assemble(&choice.frame, results.into_iter().map(|it| it.unwrap_or_else(|| blank.clone())).collect())
}
