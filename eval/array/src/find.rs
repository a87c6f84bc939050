//! Finding a pattern at every place in an array.

use burin_eval_core::Result;

use crate::{Array, Context, Data, Mapping, Positions, limits, matches};

/// For each item of `y`, whether a block that matches `pattern` starts there.
pub fn find(cx: &Context, pattern: &Array, y: &Array) -> Result<Vec<bool>> {
    let mut starts = limits::collect(std::iter::repeat_n(false, y.len()))?;
    let Some(missing) = y.rank().checked_sub(pattern.rank()).filter(|_| !y.is_empty()) else { return Ok(starts) };
    let (mut block, mut rows, mut width) = (Mapping::default(), Mapping::default(), 1);
    for (axis, (&len, stride)) in y.shape().iter().zip(y.layout().strides()).enumerate() {
        let own = axis.checked_sub(missing).map_or(1, |axis| pattern.shape()[axis]);
        let places = (len + 1).saturating_sub(own).min(len);
        block.push(Positions::all(own), stride);
        if axis + 1 < y.rank() {
            rows.push(Positions::all(places), stride);
        } else {
            width = places;
        }
    }
    let search = Search { cx, block: block.offsets()?, rows: rows.offsets()?, width };
    match (pattern.data(), y.data()) {
        (Data::Char(pattern), Data::Char(y)) => search.equal(pattern, y, &mut starts),
        (Data::Bool(pattern), Data::Bool(y)) => search.equal(pattern, y, &mut starts),
        _ => search.run(&mut starts, |own, at| matches(cx, &pattern.item(own), &y.item(at))),
    }?;
    cx.interrupt.check().map(|()| starts)
}

struct Search<'a> {
    cx: &'a Context,
    /// The offset of each item of the pattern from its start.
    block: Vec<usize>,
    /// The first place on each row where the pattern fits, and the number of places along it.
    rows: Vec<usize>,
    width: usize,
}

impl Search<'_> {
    fn equal<T: PartialEq>(&self, pattern: &[T], items: &[T], starts: &mut [bool]) -> Result<()> {
        self.run(starts, |own, at| pattern[own] == items[at])
    }

    fn run(&self, starts: &mut [bool], same: impl Fn(usize, usize) -> bool) -> Result<()> {
        for &row in &self.rows {
            for (start, at) in starts[row..row + self.width].iter_mut().zip(row..) {
                self.cx.interrupt.check()?;
                *start = self.block.iter().enumerate().all(|(own, offset)| same(own, at + offset));
            }
        }
        Ok(())
    }
}
