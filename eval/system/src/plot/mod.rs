//! `•plot`: charts as SVG.
//!
//! A plot is a record of its data and settings, which a program may change. It is read only when it is drawn: `chart`
//! reads and checks it, `frame` lays it out with the scales of `scale`, and `marks` and `legend` fill it in.

mod chart;
mod colour;
mod frame;
mod legend;
mod marks;
mod scale;
mod svg;

use burin_array::{Context, Value};
use burin_eval_core::{Result, bail};

use self::chart::Chart;
use self::scale::Extent;
use self::svg::{Anchor, Rect, Svg, Type};
use crate::options::positive;
use crate::records::{self, field};
use crate::{Options, text};

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 400.0;

/// The longest side, in pixels.
const MAX_SIDE: f64 = 100_000.0;

/// A plot of the data `y` with the settings `x`. Plain text is the mark.
pub fn make(x: Option<&Value>, y: Value) -> Result<Value> {
    let settings = match x {
        None => Vec::new(),
        Some(mark) if text::is_one(mark) => vec![("mark".into(), mark.clone())],
        Some(x) if x.rank() != 1 => bail!(Rank, "a plot's settings must be a record or a mark, not {}", x.describe()),
        Some(x) => records::entries(x, "a plot's settings")?,
    };
    records::merged([("data", y)], settings)
}

pub fn draw(cx: &Context, plot: &Value) -> Result<String> {
    let Some(data) = field(plot, "data") else { return Err(plot.unsuitable("a plot", "a record with \"data\"")) };
    let is_figure = data.kind() == burin_array::Kind::Mixed && data.items().any(|item| is_plot(&item));
    let known: &[_] = if is_figure { &FIGURE_SETTINGS } else { &chart::SETTINGS };
    let settings = Options::read(if is_figure { "a figure" } else { "a plot" }, Some(plot), known, None)?;
    let (width, height) =
        (settings.positive("width")?.unwrap_or(WIDTH), settings.positive("height")?.unwrap_or(HEIGHT));
    if width.max(height) > MAX_SIDE {
        bail!(Limit, "a plot can be at most {MAX_SIDE} pixels wide or high");
    }
    let (mut svg, page) = (Svg::new(cx, width, height), Rect { left: 0.0, top: 0.0, right: width, bottom: height });
    if is_figure {
        figure(&mut svg, &data, &settings, page)?;
    } else {
        let chart = Chart::read(&data, &settings)?;
        frame::draw(&mut svg, &chart, chart.extents(), page)?;
    }
    Ok(svg.finish())
}

const FIGURE_SETTINGS: [&str; 7] = ["data", "title", "width", "height", "widths", "heights", "share"];

fn is_plot(item: &Value) -> bool {
    field(item, "data").is_some()
}

/// A grid of plots. An empty item leaves its cell blank, and a block of equal plots is drawn as one.
fn figure(svg: &mut Svg, plots: &Value, settings: &Options, mut page: Rect) -> Result<()> {
    let (rows, columns) = match *plots.shape() {
        [columns] => (1, columns),
        [rows, columns] => (rows, columns),
        _ => bail!(Rank, "a figure needs a vector or a matrix of plots, not {}", plots.describe()),
    };
    let read = |item: Value| match field(&item, "data") {
        Some(data) => Chart::read(&data, &Options::read("a plot", Some(&item), &chart::SETTINGS, None)?).map(Some),
        None if item.size() == 0 => Ok(None),
        None => Err(item.unsuitable("each cell of a figure", "a plot or ⍬")),
    };
    let mut charts = plots.items().map(read).collect::<Result<Vec<_>>>()?;
    if let Some(title) = settings.text("title")? {
        svg.text(&title, (page.right / 2.0, 20.0), Anchor::Middle, Type::HEADING)?;
        page.top += 32.0;
    }
    let xs = edges(settings, "widths", columns, page.left, page.right)?;
    let ys = edges(settings, "heights", rows, page.top, page.bottom)?;
    let all = charts.iter().flatten().map(Chart::extents);
    let shared = all.reduce(|[x, y], [other_x, other_y]| [Extent::join(x, other_x), Extent::join(y, other_y)]);
    let shared = if settings.flag("share")? == Some(true) { shared } else { None };
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let Some(chart) = charts[row * columns + column].take() else { continue };
        let is_same = |row: usize, column: usize| charts[row * columns + column].as_ref() == Some(&chart);
        let right = (column + 1..columns).find(|&next| !is_same(row, next)).unwrap_or(columns);
        let bottom = (row + 1..rows).find(|&next| !(column..right).all(|it| is_same(next, it))).unwrap_or(rows);
        (row..bottom).for_each(|row| charts[row * columns..][column..right].fill_with(|| None));
        let area = Rect { left: xs[column], top: ys[row], right: xs[right], bottom: ys[bottom] };
        frame::draw(svg, &chart, shared.unwrap_or_else(|| chart.extents()), area)?;
    }
    Ok(())
}

/// The edges of `count` cells that fill a span, in the proportions that a setting gives.
fn edges(settings: &Options, name: &str, count: usize, start: f64, end: f64) -> Result<Vec<f64>> {
    let sizes = settings.typed(name, |sizes, what| sizes.items().map(|size| positive(&size, what)).collect())?;
    let sizes: Vec<f64> = sizes.unwrap_or(vec![1.0; count]);
    if sizes.len() != count {
        bail!(Length, "the setting \"{name}\" has {} sizes for {count} cells", sizes.len());
    }
    let total: f64 = sizes.iter().sum();
    let mut edges = vec![start];
    sizes.iter().for_each(|size| edges.push(edges[edges.len() - 1] + size / total * (end - start)));
    Ok(edges)
}
