//! Key, which calls a function on each group of major cells.

use std::rc::Rc;

use burin_array::{Array, Classes, FILL, Layout, Value, classify, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use burin_primitives::report_positions;

use crate::{Interpreter, track};

impl Interpreter {
    pub(crate) fn key(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let (keys, values) = if let Some(x) = x { (x, Some(y)) } else { (y, None) };
        if let Some(unit) = values.iter().chain([&keys]).find(|it| it.rank() == 0) {
            bail!(Rank, "⌸ groups major cells, which {} doesn't have", unit.describe());
        }
        if let Some(values) = values.as_ref().filter(|values| values.tally() != keys.tally()) {
            bail!(Length, "⌸ has {} keys for {} major cells", keys.tally(), values.tally());
        }
        let classes = classify(&self.cx, &keys.plain().to_array()?)?;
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
        let (members, mut start) = (sorted_by_class(&classes)?, 0);
        let mut results = limits::allocate(frame.count())?;
        for (&first, &end) in classes.firsts.iter().zip(&members.ends) {
            let group = self.group(&keys, values.as_ref(), &members.positions[start..end])?;
            results.push(self.apply(f, Some(track::major(&keys, first, &self.cx.numerics)?), group)?.or_empty(self)?);
            start = end;
        }
        track::assemble(&frame, results)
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
