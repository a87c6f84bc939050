//! Arrays as grids. A record of columns that are all as long, as `•csv` gives, is one table.

use std::rc::Rc;

use burin_analysis_bpl::step::Category;
use burin_array::{Array, Context, Direction, Kind, Layout, Value, grade, is_hidden};
use burin_eval_core::{Chart, Field, Grid, GridAxis, Item, Position, Result, Summary, bail};
use burin_primitives::display::{self, Style};
use burin_system::plot;

use crate::function::category;
use crate::system::inspect::kind_name;

/// The most items of a nested array that are written in its place. A larger one shows its shape.
const MAX_INLINE: usize = 8;

/// The most items in a heat map, each of which is a shape to draw.
const MAX_HEAT_MAP: usize = 100_000;

/// The grid of a value, unless text shows it as well: it is a unit, empty, or made of characters.
pub fn of(value: &Value, style: &Style, cx: &Context) -> Option<Rc<dyn Grid>> {
    Some(Rc::new(ArrayGrid::new(value, style, cx)?))
}

/// A few words on what a value is, for a list of names.
pub fn description(value: &Value, style: &Style, cx: &Context) -> String {
    match (ArrayGrid::new(value, style, cx), category(value)) {
        _ if value.as_array().is_some_and(|it| it.renderer().is_some()) => "a picture".into(),
        (Some(grid), _) => grid.summary.caption(),
        (None, Category::MonadicOperator | Category::DyadicOperator) => "an operator".into(),
        (None, _) => value.describe(),
    }
}

struct ArrayGrid {
    array: Array,
    /// The items of `array`, if it is a table.
    columns: Option<Vec<Array>>,
    /// The labels of the grid's axes.
    layout: Layout,
    summary: Summary,
    style: Style,
    cx: Context,
}

impl ArrayGrid {
    fn new(value: &Value, style: &Style, cx: &Context) -> Option<Self> {
        let array = value.plain().as_array().filter(|it| it.rank() > 0 && !it.is_empty() && it.kind() != Kind::Char)?;
        let columns = columns(array);
        let layout = columns.as_ref().map_or(array.layout().clone(), |it| it[0].layout().then(array.layout()));
        let axis = |at: usize| GridAxis {
            len: layout.shape()[at],
            name: layout.name(at).filter(|name| !is_hidden(name)).map(ToString::to_string),
            has_keys: layout.keys(at).is_some(),
        };
        let is_real = |array: &Array| array.kind().is_number() && !array.kind().is_complex();
        let chart = match &columns {
            Some(columns) => columns.iter().any(is_real).then_some(Chart::Plot),
            None => is_real(array).then_some(if array.rank() == 1 { Chart::Plot } else { Chart::HeatMap }),
        };
        let kind = match array.kind() {
            _ if columns.is_some() => "table",
            Kind::Mixed if array.items().all(|item| item.is_text()) => "text",
            Kind::Mixed if array.rank() == 1 && layout.keys(0).is_some() => "fields",
            _ => kind_name(value),
        };
        let summary = Summary { axes: (0..layout.rank()).map(axis).collect(), kind: kind.into(), chart };
        let style = Style { boxed: false, width: None, limit: Some(MAX_INLINE), ..style.clone() };
        Some(Self { array: array.clone(), columns, layout, summary, style, cx: cx.clone() })
    }

    fn value(&self, at: Position) -> Value {
        match &self.columns {
            Some(columns) => columns[at.column].item(at.row),
            None => self.array.item(self.summary.index(at)),
        }
    }
}

/// The columns of a table.
fn columns(array: &Array) -> Option<Vec<Array>> {
    array.layout().keys(0).filter(|_| array.rank() == 1 && array.kind() == Kind::Mixed)?;
    let column = |item: Value| item.as_array().filter(|it| it.rank() == 1 && !item.is_text()).cloned();
    let columns: Vec<_> = array.items().map(column).collect::<Option<_>>()?;
    let first = &columns[0];
    (!first.is_empty()
        && columns.iter().all(|it| it.len() == first.len() && it.layout().keys(0) == first.layout().keys(0)))
    .then_some(columns)
}

impl Grid for ArrayGrid {
    fn summary(&self) -> &Summary {
        &self.summary
    }

    fn key(&self, axis: usize, position: usize) -> Option<String> {
        self.layout.keys(axis)?.get(position).map(ToString::to_string)
    }

    fn item(&self, at: Position) -> Result<Item> {
        let value = self.value(at);
        let is_number = value.is_atom() && value.kind().is_number();
        let inner = Self::new(&value, &self.style, &self.cx);
        let text = match (&inner, value.as_array().and_then(|_| value.as_text())) {
            (Some(inner), _) if value.size() > MAX_INLINE || value.nesting() > 2 => inner.summary.caption(),
            (None, Some(text)) => text,
            _ => display::unmarked(&value, &self.style, &self.cx)?,
        };
        Ok(Item { text, is_number, opens: inner.is_some() })
    }

    fn field(&self, at: Position) -> Result<Field> {
        let value = self.value(at);
        Ok(match value {
            Value::Bool(flag) => Field::Number(u8::from(flag).to_string()),
            Value::Int(whole, _) => Field::Number(whole.to_string()),
            Value::Float(real, _) if real.is_nan() => Field::Number(String::new()),
            Value::Float(real, _) if real.is_finite() => {
                Field::Number(format!("{real:?}").trim_end_matches(".0").into())
            }
            Value::Ratio(exact) if exact.is_int() => Field::Number(exact.to_string()),
            _ => Field::Text(value.as_text().map_or_else(|| display::source(&value, &self.cx.numerics), Ok)?),
        })
    }

    fn open(&self, at: Position) -> Option<Rc<dyn Grid>> {
        of(&self.value(at), &self.style, &self.cx)
    }

    fn order(&self, plane: usize, column: usize, descending: bool) -> Result<Vec<usize>> {
        let rows = Layout::vector(self.summary.rows());
        let items = match &self.columns {
            Some(columns) => columns[column].clone().with_layout(rows),
            None => {
                let position = |row| self.summary.index(Position { plane, row, column });
                self.array.select(rows, &(0..self.summary.rows()).map(position).collect::<Vec<_>>())?
            }
        };
        let direction = if descending { Direction::Down } else { Direction::Up };
        Ok(grade(&self.cx, &items, direction)?.into_iter().map(|row| row as usize).collect())
    }

    fn chart(&self, plane: usize) -> Result<String> {
        let chart = match &self.columns {
            Some(columns) => {
                let named = columns.iter().enumerate().filter(|(_, column)| column.kind().is_number());
                let named =
                    named.map(|(at, column)| (self.key(1, at).unwrap_or(at.to_string()), column.clone().into()));
                plot::make(None, Array::record(named)?.into())?
            }
            None => {
                let layout = self.layout.part(self.summary.row_axis()..self.layout.rank());
                let (size, mark) = (layout.count(), if layout.rank() == 1 { "line" } else { "cell" });
                if layout.rank() > 1 && size > MAX_HEAT_MAP {
                    bail!(Limit, "a heat map has at most {MAX_HEAT_MAP} items, not {size}: •image shows more");
                }
                plot::make(Some(&mark.into()), self.array.slice(layout, plane * size..(plane + 1) * size)?.into())?
            }
        };
        plot::draw(&self.cx, &chart)
    }
}
