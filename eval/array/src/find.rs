//! Finding a pattern at every place in an array.

use burin_eval_core::Result;

use crate::ordinal::{Ordinal, comparable, ordinals};
use crate::{Array, Context, Mapping, Positions, limits, matches, parallel};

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
    let by_matching = |starts: &mut [bool]| {
        search.run(starts, |_, starts| starts.fill(true), |own, at| matches(cx, &pattern.item(own), &y.item(at)))
    };
    match comparable(cx, pattern, y)?.filter(|(pattern, _)| !pattern.kind().is_float()) {
        Some((pattern, y)) => {
            let wanted = with_ordinals!(pattern.data(), items => ordinals(items)?, _ => Vec::new());
            with_ordinals!(y.data(), items => search.equal(&wanted, items, &mut starts), _ => by_matching(&mut starts))
        }
        None => by_matching(&mut starts),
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
    fn equal<T: Ordinal>(&self, ordinals: &[i64], items: &[T], starts: &mut [bool]) -> Result<()> {
        /// This many items of the pattern are compared at every place, on vectors. Few places are left to check.
        const SCREENED: usize = 3;
        let pattern = limits::collect(ordinals.iter().map(|&ordinal| T::from_ordinal(ordinal)))?;
        if pattern.iter().zip(ordinals).any(|(item, &ordinal)| item.ordinal() != ordinal) {
            return Ok(());
        }
        let screen = |first: usize, starts: &mut [bool]| {
            starts.fill(true);
            for (&wanted, offset) in pattern.iter().zip(&self.block).take(SCREENED) {
                starts.iter_mut().zip(&items[first + offset..]).for_each(|(start, &item)| *start &= item == wanted);
            }
        };
        self.run(starts, screen, |own, at| pattern[own] == items[at])
    }

    /// `screen` marks the places from a position that might match, and `same` compares an item of each array.
    fn run(
        &self,
        starts: &mut [bool],
        screen: impl Fn(usize, &mut [bool]),
        same: impl Fn(usize, usize) -> bool,
    ) -> Result<()> {
        for &row in &self.rows {
            for piece in parallel::pieces(self.cx, self.width) {
                let places = piece.map(|piece| row + piece.start..row + piece.end)?;
                screen(places.start, &mut starts[places.clone()]);
                for (start, at) in starts[places.clone()].iter_mut().zip(places).filter(|(start, _)| **start) {
                    self.cx.interrupt.check()?;
                    *start = self.block.iter().enumerate().all(|(own, offset)| same(own, at + offset));
                }
            }
        }
        Ok(())
    }
}
