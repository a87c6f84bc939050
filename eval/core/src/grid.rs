//! A displayed value as planes of rows and columns, which a host can read a part at a time.

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Result;

/// What makes a spreadsheet take a cell for a formula when it comes first.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Callers give only positions that lie inside the [`Summary`].
pub trait Grid {
    fn summary(&self) -> &Summary;

    /// The key of a position along an axis.
    fn key(&self, axis: usize, position: usize) -> Option<String>;

    fn item(&self, at: Position) -> Result<Item>;

    /// An item with nothing rounded or left out, as another program should read it.
    fn field(&self, at: Position) -> Result<Field>;

    /// The grid of an item that has one.
    fn open(&self, at: Position) -> Option<Rc<dyn Grid>>;

    /// The rows of a plane, in the order of one column's items.
    fn order(&self, plane: usize, column: usize, descending: bool) -> Result<Vec<usize>>;

    /// A picture of a plane, in SVG.
    fn chart(&self, plane: usize) -> Result<String>;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// There is at least one. A single axis runs down the rows, and any before the last two choose a plane.
    pub axes: Vec<GridAxis>,
    /// What it holds, in a word or two.
    pub kind: String,
    /// What [`Grid::chart`] draws, if anything.
    pub chart: Option<Chart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridAxis {
    pub len: usize,
    pub name: Option<String>,
    pub has_keys: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Chart {
    Plot,
    HeatMap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Position {
    pub plane: usize,
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// One line, as the language writes it.
    pub text: String,
    pub is_number: bool,
    /// Whether it has a grid of its own.
    pub opens: bool,
}

pub enum Field {
    /// In ASCII. It is empty for a missing number.
    Number(String),
    Text(String),
}

impl Summary {
    /// The axis that runs down the rows.
    pub fn row_axis(&self) -> usize {
        self.axes.len().saturating_sub(2)
    }

    /// The axis that runs across the columns, which a vector lacks.
    pub fn column_axis(&self) -> Option<usize> {
        (self.axes.len() > 1).then(|| self.axes.len() - 1)
    }

    pub fn planes(&self) -> usize {
        self.axes[..self.row_axis()].iter().map(|axis| axis.len).product()
    }

    pub fn rows(&self) -> usize {
        self.axes[self.row_axis()].len
    }

    pub fn columns(&self) -> usize {
        self.column_axis().map_or(1, |axis| self.axes[axis].len)
    }

    /// Where an item comes when the planes and rows are laid end to end.
    pub fn index(&self, Position { plane, row, column }: Position) -> usize {
        (plane * self.rows() + row) * self.columns() + column
    }

    /// The shape and the kind, such as `month:12 × 3 float`.
    pub fn caption(&self) -> String {
        let axis = |axis: &GridAxis| axis.name.as_ref().map_or(axis.len.to_string(), |it| format!("{it}:{}", axis.len));
        format!("{} {}", self.axes.iter().map(axis).collect::<Vec<_>>().join(" × "), self.kind)
    }
}

/// Text for a cell of a CSV file, with `'` before it if a spreadsheet would run it as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if text.trim_start_matches([' ', '\n']).starts_with(FORMULA_STARTS) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
