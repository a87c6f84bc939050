//! Arrays of rank 2 and more as grids, one plane after another.

use burin_array::{Array, Kind, Value};
use burin_eval_core::Result;

use super::grid::{Align, Block, Measure, spaced};
use super::{Printer, is_number};

/// A line of a grid.
pub struct Row {
    /// The position of its first item, or `None` where it stands for hidden rows or planes.
    pub start: Option<usize>,
    /// How many cells of rank 2 and more begin here, and how many end.
    pub opens: usize,
    pub closes: usize,
    /// How many axes before the last two have moved on since the row above.
    pub breaks: usize,
}

impl Printer<'_> {
    pub(super) fn matrix(&self, array: &Array) -> Result<String> {
        let rows = self.rows(array)?;
        let lines = self.grid(array, &rows, 0, |item| {
            Ok(match item {
                _ if array.kind().is_number() => Block::new(self.digits(item), Align::Point),
                _ if is_number(item) => Block::new(self.marked(item), Align::Point),
                Value::Char(character) => Block::new(*character, Align::Right),
                _ => Block::new(self.cell(item)?, Align::Right),
            })
        })?;
        Ok(match self.shared_mark(array) {
            "" => stack(&rows, lines),
            mark => bracket(&rows, lines, array.rank() - 1) + mark,
        })
    }

    /// An item of a grid. A function is in angle brackets, so that it doesn't seem to apply to its neighbours.
    pub fn cell(&self, item: &Value) -> Result<String> {
        match item {
            Value::Function(function) => Ok(format!("⟨{}⟩", self.function(function))),
            _ => self.item(item),
        }
    }

    /// The rows that show, in order.
    pub fn rows(&self, array: &Array) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.add_rows(&mut rows, array, 0, 0)?;
        Ok(rows)
    }

    fn add_rows(&self, rows: &mut Vec<Row>, array: &Array, axis: usize, start: usize) -> Result<()> {
        let row = |start| Row { start, opens: 0, closes: 0, breaks: 0 };
        if axis + 1 >= array.rank() {
            rows.push(row(Some(start)));
            return self.spend(size_of::<Row>());
        }
        let (first, stride) = (rows.len(), array.layout().strides()[axis]);
        for (index, at) in self.shown(array, axis).iter().enumerate() {
            let next = rows.len();
            match at {
                Some(at) => self.add_rows(rows, array, axis + 1, start + at * stride)?,
                None => rows.push(row(None)),
            }
            if let Some(row) = rows.get_mut(next).filter(|_| index > 0) {
                row.breaks = array.rank() - 2 - axis;
            }
        }
        if let Some(last) = rows.len().checked_sub(1).filter(|&last| last >= first) {
            rows[first].opens += 1;
            rows[last].closes += 1;
        }
        Ok(())
    }

    /// The text of each row, with `margin` spaces at each side. Characters alone have no space between them.
    pub(super) fn grid(
        &self,
        array: &Array,
        rows: &[Row],
        margin: usize,
        block: impl Fn(&Value) -> Result<Block>,
    ) -> Result<Vec<String>> {
        let columns = self.shown(array, array.rank() - 1);
        let hidden = |column: Option<usize>| if column.is_some() { '⋮' } else { '⋱' };
        if array.kind() == Kind::Char {
            let line = |row: &Row| match row.start {
                Some(start) => self.characters(array, start, columns),
                None => Ok(columns.iter().map(hidden).collect()),
            };
            return rows.iter().map(line).collect();
        }
        let mut blocks = Vec::new();
        for row in rows {
            self.spend(columns.len() * size_of::<usize>())?;
            for column in columns.iter() {
                blocks.push(match (row.start, column) {
                    (Some(start), Some(column)) => block(&array.item(start + column))?,
                    (Some(_), None) => Block::new('…', Align::Point),
                    (None, _) => Block::new(hidden(column), Align::Point),
                });
            }
        }
        self.lay_out(&blocks, &spaced(columns.len(), margin), Measure::Screen)
    }
}

/// Joins rows, with a blank line between planes for each axis that moved on.
pub fn stack(rows: &[Row], lines: Vec<String>) -> String {
    let lines = rows.iter().zip(lines).map(|(row, line)| "\n".repeat(row.breaks) + &line);
    lines.collect::<Vec<_>>().join("\n")
}

/// Joins rows inside `depth` levels of brackets.
fn bracket(rows: &[Row], lines: Vec<String>, depth: usize) -> String {
    let line =
        |(row, line): (&Row, String)| format!("{:>depth$}{line}{}", "[".repeat(row.opens), "]".repeat(row.closes));
    rows.iter().zip(lines).map(line).collect::<Vec<_>>().join("\n")
}
