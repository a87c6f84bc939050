//! Key, which calls a function on each group of major cells.

use std::rc::Rc;

use burin_array::{Array, Classes, FILL, Layout, Value, classify, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::report_positions;

use crate::{Interpreter, brackets, track};

/// With larger groups than this on average, one compiled loop wouldn't repay finding them again.
const SMALL_GROUP: usize = 32;

impl Interpreter {
    pub(crate) fn key(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let (keys, values, classes) = self.classes(x, y)?;
        let frame = Layout::vector(classes.firsts.len());
        if frame.count() == 0 {
            let key = burin_array::Cells::new(keys.plain().clone(), keys.rank() - 1).get(FILL)?;
            let key = if keys.rank() == 1 { key.item(0) } else { key };
            let group = self.group(&keys, values.as_ref(), &[])?;
            return track::assemble(&frame, vec![self.sample(f, Some(key), group)?]);
        }
        let classes = Rc::new(classes);
        if let Some(result) = self.inline_groups(f, &keys, values.as_ref(), &classes)? {
            return Ok(result);
        }
        let (x, y) = values.as_ref().map_or((None, &keys), |values| (Some(&keys), values));
        let count = if keys.tally() / frame.count() <= SMALL_GROUP { frame.count() } else { 0 };
        if let Some(returned) = self.loop_compiled((Operator::QuadEqual, f, None), count, x, y)? {
            return returned.required();
        }
        let (members, mut start) = (sorted_by_class(&classes)?, 0);
        let mut results = limits::allocate(frame.count())?;
        for (&first, &end) in classes.firsts.iter().zip(&members.ends) {
            let group = self.group(&keys, values.as_ref(), &members.positions[start..end])?;
            results.push(self.apply(f, Some(track::major(&keys, first, &self.cx.numerics)?), group)?.or_empty(self)?);
            start = end;
        }
        track::assemble(&frame, results)
    }

    /// A vector of the groups' keys, all the groups end to end, and where each starts and the last ends.
    pub(crate) fn groups(&mut self, x: Option<Value>, y: Value) -> Result<[Value; 3]> {
        let (keys, values, classes) = self.classes(x, y)?;
        let Members { positions, ends } = sorted_by_class(&classes)?;
        let key = |&at: &usize| track::major(&keys, at, &self.cx.numerics);
        let firsts = match keys.rank() {
            1 => track::select(keys.clone(), &Layout::vector(ends.len()), &classes.firsts)?,
            _ => brackets::list(limits::try_collect(classes.firsts.iter().map(key))?)?,
        };
        drop(classes);
        let starts = Array::vector([0].into_iter().chain(ends).map(|at| at as i64).collect());
        Ok([firsts, self.group(&keys, values.as_ref(), &positions)?, starts.into()])
    }

    /// The keys, any values, and the classes of the keys.
    fn classes(&self, x: Option<Value>, y: Value) -> Result<(Value, Option<Value>, Classes)> {
        let (keys, values) = if let Some(x) = x { (x, Some(y)) } else { (y, None) };
        if let Some(unit) = values.iter().chain([&keys]).find(|it| it.rank() == 0) {
            bail!(Rank, "⌸ groups major cells, which {} doesn't have", unit.describe());
        }
        if let Some(values) = values.as_ref().filter(|values| values.tally() != keys.tally()) {
            bail!(Length, "⌸ has {} keys for {} major cells", keys.tally(), values.tally());
        }
        let classes = classify(&self.cx, &keys.plain().to_array()?)?;
        Ok((keys, values, classes))
    }

    /// The major cells at some positions, or with no values, the positions themselves.
    fn group(&mut self, keys: &Value, values: Option<&Value>, positions: &[usize]) -> Result<Value> {
        match values {
            Some(values) => self.major_cells(values.clone(), positions),
            None => report_positions(keys.layout(), positions),
        }
    }

    /// The major cells at some positions, with their keys.
    pub(crate) fn major_cells(&mut self, from: Value, positions: &[usize]) -> Result<Value> {
        if from.rank() == 1 && !from.layout().has_labels() {
            return track::select(from, &Layout::vector(positions.len()), positions);
        }
        let positions = Array::vector(limits::collect(positions.iter().map(|&at| at as i64))?);
        self.dyad(Array::list(vec![positions.into()])?.into(), Primitive::Squad, from)
    }
}

/// The positions of each class in turn, and where each class's end.
struct Members {
    positions: Vec<usize>,
    ends: Vec<usize>,
}

fn sorted_by_class(classes: &Classes) -> Result<Members> {
    let mut ends = classes.sizes()?;
    let mut total = 0;
    for next in &mut ends {
        total += std::mem::replace(next, total);
    }
    let mut positions = limits::collect(std::iter::repeat_n(0, classes.ids.len()))?;
    for (at, &id) in classes.ids.iter().enumerate() {
        positions[ends[id as usize]] = at;
        ends[id as usize] += 1;
    }
    Ok(Members { positions, ends })
}
