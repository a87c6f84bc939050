//! Reading a displayed value a page at a time, so that only the visible part leaves the engine.

use std::ops::Range;
use std::rc::Rc;

use burin_eval_core::{Field, Grid, Item, Position, Result, Summary, bail, error, inert, words};
use serde::{Deserialize, Serialize};

/// The most characters of one item that a page holds.
const MAX_ITEM: usize = 200;

/// The longest CSV text, in bytes, that crosses to the window.
const MAX_CSV: usize = 1 << 29;

/// Names a displayed value that the engine keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueId(pub(crate) u64);

/// One way to look at a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct View {
    pub value: ValueId,
    /// The nested items that are opened, outermost first. Their rows are those of [`Page::rows`].
    pub path: Vec<Position>,
    pub plane: usize,
    pub sort: Option<Sort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

/// A block of a view's items.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub summary: Summary,
    /// The key or the position of the plane, along each axis before the last two.
    pub plane: Vec<String>,
    /// The position that each row has when they aren't sorted, and its key.
    pub rows: Vec<(usize, Option<String>)>,
    /// The key of each column.
    pub columns: Vec<Option<String>>,
    /// A list for each row.
    pub items: Vec<Vec<Item>>,
}

impl From<ValueId> for View {
    fn from(value: ValueId) -> Self {
        Self { value, path: Vec::new(), plane: 0, sort: None }
    }
}

impl Page {
    /// Pages start at multiples of these.
    pub const ROWS: usize = 64;
    pub const COLUMNS: usize = 16;
}

/// A view, with the work of opening and sorting done.
pub(crate) struct Opened {
    pub view: View,
    grid: Rc<dyn Grid>,
    order: Option<Vec<usize>>,
}

impl Opened {
    pub fn new(view: View, mut grid: Rc<dyn Grid>) -> Result<Self> {
        for &at in &view.path {
            check(grid.summary(), at)?;
            grid = grid.open(at).ok_or_else(|| error!(Index, "that item can't be opened"))?;
        }
        check(grid.summary(), Position { plane: view.plane, row: 0, column: view.sort.map_or(0, |it| it.column) })?;
        let order = view.sort.map(|it| grid.order(view.plane, it.column, it.descending)).transpose()?;
        Ok(Self { view, grid, order })
    }

    pub fn page(&self, row: usize, column: usize) -> Result<Page> {
        self.block(row..row + Page::ROWS, column..column + Page::COLUMNS)
    }

    /// The items that it has in these rows and columns.
    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Page> {
        let summary = self.grid.summary();
        let rows = (rows.start..rows.end.min(summary.rows())).map(|row| self.row(row));
        let columns = columns.start..columns.end.min(summary.columns());
        let item = |row, column| self.grid.item(Position { plane: self.view.plane, row, column }).map(shortened);
        Ok(Page {
            summary: summary.clone(),
            plane: self.plane_labels(),
            rows: rows.clone().map(|row| (row, self.grid.key(summary.row_axis(), row))).collect(),
            columns: columns.clone().map(|column| self.column_key(column)).collect(),
            items: rows.map(|row| columns.clone().map(|column| item(row, column)).collect()).collect::<Result<_>>()?,
        })
    }

    pub fn chart(&self) -> Result<String> {
        self.grid.chart(self.view.plane)
    }

    /// The plane in its present order, with any keys as a header and as a first column.
    pub fn csv(&self) -> Result<String> {
        let (summary, plane) = (self.grid.summary(), self.view.plane);
        let row_axis = &summary.axes[summary.row_axis()];
        let text = |text: Option<String>| inert(&text.unwrap_or_default()).into_owned();
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |label: Option<String>, fields: Vec<String>| {
            let record = row_axis.has_keys.then(|| text(label)).into_iter().chain(fields);
            writer.write_record(record).map_err(|fault| error!(Io, "{fault}"))?;
            if writer.get_ref().len() > MAX_CSV {
                bail!(Limit, "the CSV text would be longer than {MAX_CSV} bytes");
            }
            Ok(())
        };
        if summary.column_axis().is_some_and(|axis| summary.axes[axis].has_keys) {
            write(row_axis.name.clone(), (0..summary.columns()).map(|column| text(self.column_key(column))).collect())?;
        }
        for row in (0..summary.rows()).map(|row| self.row(row)) {
            let field = |column| match self.grid.field(Position { plane, row, column })? {
                Field::Number(number) => Ok(number),
                Field::Text(words) => Ok(text(Some(words))),
            };
            write(self.grid.key(summary.row_axis(), row), (0..summary.columns()).map(field).collect::<Result<_>>()?)?;
        }
        let bytes = writer.into_inner().map_err(|fault| error!(Io, "{fault}"))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn row(&self, shown_at: usize) -> usize {
        self.order.as_ref().map_or(shown_at, |order| order[shown_at])
    }

    fn column_key(&self, column: usize) -> Option<String> {
        self.grid.key(self.grid.summary().column_axis()?, column)
    }

    fn plane_labels(&self) -> Vec<String> {
        let (summary, mut rest, mut labels) = (self.grid.summary(), self.view.plane, Vec::new());
        for axis in (0..summary.row_axis()).rev() {
            let position = rest % summary.axes[axis].len;
            labels.insert(0, self.grid.key(axis, position).unwrap_or(position.to_string()));
            rest /= summary.axes[axis].len;
        }
        labels
    }
}

fn check(summary: &Summary, Position { plane, row, column }: Position) -> Result<()> {
    if plane >= summary.planes() || row >= summary.rows() || column >= summary.columns() {
        bail!(Index, "the value has no such part");
    }
    Ok(())
}

fn shortened(item: Item) -> Item {
    Item { text: words::shortened(&item.text, MAX_ITEM).replace(['\n', '\r'], "↵"), ..item }
}
