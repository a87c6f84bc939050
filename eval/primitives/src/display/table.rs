//! Keyed arrays of rank 2 and more as tables, with their keys as headings.

use burin_array::{Array, Value};
use burin_eval_core::Result;

use super::grid::{Align, Block, Measure, spaced};
use super::{Printer, Shown, has_keys};

/// Whether an array has keys to head a table, and planes to put under them.
pub fn is_table(array: &Array) -> bool {
    let has_headings =
        || array.rank() == 2 && (0..2).any(|axis| array.shape()[axis] > 0 && array.layout().keys(axis).is_some());
    array.rank() > 1 && has_keys(array) && (!array.is_empty() || has_headings())
}

impl Printer<'_> {
    /// `corner` goes above the row headings.
    pub(super) fn table(&self, array: &Array, corner: &str) -> Result<String> {
        let (mut planes, corner) = (Vec::new(), if array.is_empty() { "" } else { corner });
        self.add_planes(&mut planes, array, corner, &[], 0)?;
        Ok(planes.join("\n\n"))
    }

    /// Adds the planes under `path`, each headed by the expression that selects it.
    fn add_planes(
        &self,
        planes: &mut Vec<String>,
        array: &Array,
        corner: &str,
        path: &[String],
        start: usize,
    ) -> Result<()> {
        let axis = path.len();
        if axis + 2 == array.rank() {
            let plane = self.plane(array, corner, start)?;
            planes.push(if axis == 0 { plane } else { format!("{}⌷\n{plane}", path.join(" ")) });
            return Ok(());
        }
        for at in self.shown(array, axis).iter() {
            let Some(at) = at else {
                planes.push("⋮".into());
                continue;
            };
            let path = [path, &[self.selector(array, axis, at)]].concat();
            self.add_planes(planes, array, corner, &path, start + at * array.layout().strides()[axis])?;
        }
        Ok(())
    }

    fn plane(&self, array: &Array, corner: &str, start: usize) -> Result<String> {
        let (down, across) = (array.rank() - 2, array.rank() - 1);
        self.spend(if array.is_empty() { array.shape()[down] + array.shape()[across] } else { 0 })?;
        let (rows, columns) = (self.shown(array, down), self.shown(array, across));
        let is_headed = |axis| array.layout().keys(axis).is_some() || !corner.is_empty();
        let heading = |axis, at: Shown, hidden: &str| match (array.layout().keys(axis), at) {
            (None, _) => String::new(),
            (Some(keys), Some(at)) => keys.get(at).map_or_else(|| at.to_string(), |key| self.key(key)),
            (Some(_), None) => hidden.into(),
        };
        let mut cells = Vec::new();
        if is_headed(across) {
            // Row headings take up a column even when there are no rows.
            cells.extend(is_headed(down).then(|| format!("{corner:1}")));
            cells.extend(columns.iter().map(|column| heading(across, column, "…")));
        }
        for row in rows.iter() {
            cells.extend(is_headed(down).then(|| heading(down, row, "⋮")));
            for column in columns.iter() {
                cells.push(match (row, column) {
                    (Some(row), Some(column)) => self.entry(array, start + row * array.shape()[across] + column)?,
                    (Some(_), None) => "…".into(),
                    (None, Some(_)) => "⋮".into(),
                    (None, None) => "⋱".into(),
                });
            }
        }
        let blocks: Vec<Block> = cells.into_iter().map(|cell| Block::new(cell, Align::Right)).collect();
        let gaps = spaced(columns.len() + usize::from(is_headed(down)), 0);
        Ok(self.lay_out(&blocks, &gaps, Measure::Screen)?.join("\n"))
    }

    /// An item shows in a table as it would alone.
    fn entry(&self, array: &Array, at: usize) -> Result<String> {
        self.spend(size_of::<usize>())?;
        match array.item(at) {
            number if array.kind().is_number() => Ok(self.digits(&number)),
            Value::Array(item) => self.unboxed(&item),
            function @ Value::Function(_) => self.cell(&function),
            atom => self.source(&atom),
        }
    }
}
