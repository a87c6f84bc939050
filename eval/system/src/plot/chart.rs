//! One chart, read from a plot's data and settings and checked.

use burin_array::{Cells, Keys, Kind, Value, limits};
use burin_eval_core::{Result, bail, error};

use super::colour::{Colour, Palette};
use super::scale::{Extent, Ticks, written};
use crate::{Options, records, text};

pub(super) const SETTINGS: [&str; 17] = [
    "data", "mark", "title", "width", "height", "x", "y", "legend", "grid", "axes", "flip", "palette", "colorbar",
    "color", "size", "labels", "series",
];

#[derive(PartialEq)]
pub(super) struct Chart {
    pub title: Option<String>,
    pub xs: Vec<f64>,
    pub series: Vec<Series>,
    /// For x, then y.
    pub axes: [Axis; 2],
    pub legend: Option<Legend>,
    pub grid: bool,
    pub flip: bool,
    pub palette: Palette,
    pub colorbar: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Line,
    Point,
    Bar,
    Cell,
}

#[derive(PartialEq)]
pub(super) struct Series {
    pub name: Option<String>,
    pub mark: Mark,
    /// NaN is a gap.
    pub values: Vec<f64>,
    pub paint: Paint,
    /// One for each point, or one for all.
    pub sizes: Vec<f64>,
    /// One for each point, or none.
    pub labels: Vec<String>,
}

#[derive(PartialEq)]
pub(super) enum Paint {
    /// One for each point, or one for all.
    Colours(Vec<Colour>),
    /// A number for each point, which the palette turns into a colour.
    Shades(Vec<f64>),
}

#[derive(PartialEq)]
pub(super) struct Axis {
    pub title: Option<String>,
    pub is_log: bool,
    pub ticks: Ticks,
    pub is_shown: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Legend {
    /// Each name at the end of its series.
    End,
    Corner {
        top: bool,
        left: bool,
        border: bool,
    },
}

/// The data as columns, before any setting applies.
struct Data {
    xs: Vec<f64>,
    /// The label of each x, if they aren't quantities.
    categories: Option<Vec<String>>,
    series: Vec<(Option<String>, Vec<f64>)>,
}

impl Chart {
    pub fn read(data: &Value, settings: &Options) -> Result<Self> {
        let Data { xs, categories, series } = Data::read(data)?;
        let styles = settings.typed("series", records::entries)?.unwrap_or_default();
        if let Some((name, _)) = styles.iter().find(|(name, _)| !series.iter().any(|it| it.0.as_ref() == Some(name))) {
            bail!(Domain, "the plot has no series named {}", text::quoted(name));
        }
        let styled = |(index, (name, values)): (usize, (Option<String>, Vec<f64>))| {
            let own = styles.iter().find(|it| Some(&it.0) == name.as_ref()).map(|(_, style)| style);
            let own = Options::read("a series", own, &["mark", "color", "size", "labels"], None)?;
            Series::read(index, name, values, |setting| if own.has(setting) { &own } else { settings })
        };
        let series = series.into_iter().enumerate().map(styled).collect::<Result<Vec<_>>>()?;
        let cells = series.iter().filter(|it| it.mark == Mark::Cell).count();
        if cells > 0 && cells < series.len() {
            bail!(Domain, "cells can't share a plot with other marks");
        }
        let is_counted = xs.iter().enumerate().all(|(at, &x)| x == at as f64);
        let x_ticks = match categories {
            Some(labels) => Ticks::Categories(labels),
            None if is_counted => Ticks::Whole,
            None => Ticks::Automatic,
        };
        let names = series.iter().map(|series| series.name.clone().unwrap_or_default());
        let y_ticks = match series.iter().any(|it| it.name.is_some()) {
            _ if cells == 0 => Ticks::Automatic,
            true => Ticks::Categories(names.collect()),
            false => Ticks::Whole,
        };
        Ok(Self {
            title: settings.text("title")?,
            axes: [Axis::read(settings, "x", x_ticks)?, Axis::read(settings, "y", y_ticks)?],
            legend: settings.typed("legend", |legend, _| Legend::read(legend))?,
            grid: settings.flag("grid")?.unwrap_or(cells == 0),
            flip: settings.flag("flip")?.unwrap_or(false),
            palette: settings.typed("palette", Palette::read)?.unwrap_or(Palette::Viridis),
            colorbar: settings.flag("colorbar")?.unwrap_or(false),
            xs,
            series,
        })
    }

    pub fn has_cells(&self) -> bool {
        self.series.iter().any(|it| it.mark == Mark::Cell)
    }

    pub fn has_bars(&self) -> bool {
        self.series.iter().any(|it| it.mark == Mark::Bar)
    }

    /// The least distance between two of the xs, which a cell or a group of bars fills.
    pub fn spacing(&self) -> f64 {
        let mut xs = Vec::from_iter(self.xs.iter().map(|&x| if self.axes[0].is_log { x.log10() } else { x }));
        xs.sort_by(f64::total_cmp);
        xs.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    /// What the x and y axes must cover.
    pub fn extents(&self) -> [Extent; 2] {
        let mut x = Extent::of(self.xs.iter().copied());
        if self.has_cells() || self.has_bars() || matches!(self.axes[0].ticks, Ticks::Categories(_)) {
            x = x.widened(self.spacing() / 2.0, self.axes[0].is_log);
        }
        let zero = (self.has_bars() && !self.axes[1].is_log).then_some(0.0);
        let y = match self.has_cells() {
            true => Extent::of([-0.5, self.series.len() as f64 - 0.5]),
            false => Extent::of(self.series.iter().flat_map(|it| &it.values).copied().chain(zero)),
        };
        let asked = |axis: &Axis| match &axis.ticks {
            Ticks::At(ticks) => Extent::of(ticks.iter().map(|(place, _)| *place)),
            _ => Extent::of([]),
        };
        [x.join(asked(&self.axes[0])), y.join(asked(&self.axes[1]))]
    }

    /// The range of the numbers that the palette colours.
    pub fn shades(&self) -> Extent {
        let shades =
            self.series.iter().filter_map(|it| if let Paint::Shades(shades) = &it.paint { Some(shades) } else { None });
        Extent::of(shades.flatten().copied())
    }
}

impl Data {
    fn read(data: &Value) -> Result<Self> {
        let labels = |keys: &Keys| keys.iter().map(|key| key.map_or_else(String::new, |it| it.to_string())).collect();
        let key = |row: usize| Some(data.layout().keys(0)?.get(row)?.to_string());
        let counted = |count: usize| limits::collect((0..count).map(|at| at as f64));
        match *data.shape() {
            [_] if records::is_record(data) && data.items().any(|column| !column.is_atom()) => Self::table(data),
            [count] => {
                let (categories, series) =
                    (data.layout().keys(0).map(labels), vec![(None, numbers(data, "the data")?)]);
                Ok(Self { xs: counted(count)?, categories, series })
            }
            [rows, count] => {
                let cells = Cells::new(data.clone(), 1);
                let series =
                    limits::try_collect((0..rows).map(|row| Ok((key(row), numbers(&cells.get(row)?, "the data")?))))?;
                Ok(Self { xs: counted(count)?, categories: data.layout().keys(1).map(labels), series })
            }
            _ => bail!(Rank, "a plot needs a vector, a matrix or a table, not {}", data.describe()),
        }
    }

    fn table(table: &Value) -> Result<Self> {
        let count = table.item(0).size();
        let mut data =
            Self { xs: Vec::from_iter((0..count).map(|at| at as f64)), categories: None, series: Vec::new() };
        for (name, column) in records::entries(table, "a table")? {
            let what = format!("the column {}", text::quoted(&name));
            if column.rank() != 1 {
                return Err(column.unsuitable(&what, "a vector"));
            } else if column.size() != count {
                bail!(Length, "{what} has length {}, but the first column has {count}", column.size());
            }
            match &*name {
                "x" if column.items().any(|item| text::is_one(&item)) => {
                    data.categories = Some(column.items().map(|item| item.text(&what)).collect::<Result<_>>()?);
                }
                "x" => data.xs = numbers(&column, &what)?,
                _ => data.series.push((Some(name), numbers(&column, &what)?)),
            }
        }
        Ok(data)
    }
}

impl Series {
    /// `holder` says whose setting applies: the series' own, or the plot's.
    fn read<'a>(
        index: usize,
        name: Option<String>,
        values: Vec<f64>,
        holder: impl Fn(&str) -> &'a Options,
    ) -> Result<Self> {
        let marks = [("line", Mark::Line), ("point", Mark::Point), ("bar", Mark::Bar), ("cell", Mark::Cell)];
        let mark = holder("mark").choice("mark", &marks)?.unwrap_or(Mark::Line);
        // A matrix gives each series its own row.
        let per_point = |setting: &Value, what: &str| {
            let own = match setting.shape() {
                [rows, _] if index < *rows => Cells::new(setting.clone(), 1).get(index)?,
                _ => setting.clone(),
            };
            if own.shape() != [values.len()] {
                bail!(Length, "{what} needs an item for each of {} points, not {}", values.len(), setting.describe());
            }
            Ok(own)
        };
        let paint = holder("color").typed("color", |colour, what| match colour.kind() {
            _ if colour.is_atom() || text::is_one(colour) => Ok(Paint::Colours(vec![Colour::read(colour)?])),
            Kind::Mixed if colour.items().any(|item| text::is_one(&item)) => {
                per_point(colour, what)?.items().map(|it| Colour::read(&it)).collect::<Result<_>>().map(Paint::Colours)
            }
            _ => numbers(&per_point(colour, what)?, what).map(Paint::Shades),
        })?;
        let paint = paint.unwrap_or_else(|| match mark {
            Mark::Cell => Paint::Shades(values.clone()),
            _ => Paint::Colours(vec![Colour::nth(index)]),
        });
        let sizes = holder("size").typed("size", |size, what| {
            let sizes = numbers(&if size.rank() == 0 { size.clone() } else { per_point(size, what)? }, what)?;
            Ok(Vec::from_iter(sizes.into_iter().map(|size| size.clamp(0.0, super::MAX_SIDE).max(0.0))))
        })?;
        let sizes = sizes.unwrap_or(vec![if mark == Mark::Point { 3.5 } else { 2.0 }]);
        let labels = holder("labels").typed("labels", |labels, what| match labels.rank() {
            0 => Ok(if labels.flag(what)? { values.iter().map(|&value| written(value)).collect() } else { Vec::new() }),
            _ => per_point(labels, what)?
                .items()
                .map(|it| it.as_real().map_or_else(|| it.text(what), |it| Ok(written(it))))
                .collect(),
        })?;
        Ok(Self { name, mark, paint, sizes, labels: labels.unwrap_or_default(), values })
    }
}

impl Axis {
    fn read(settings: &Options, name: &str, natural: Ticks) -> Result<Self> {
        let own =
            Options::read(&format!("the {name} axis"), settings.get(name), &["title", "scale", "ticks", "axis"], None)?;
        let ticks = own.typed("ticks", |ticks, what| {
            if ticks.rank() == 0 {
                return Ok(Ticks::About(ticks.natural(what)?));
            }
            let label = |at: usize, place: f64| {
                ticks
                    .layout()
                    .keys(0)
                    .and_then(|keys| keys.get(at))
                    .map_or_else(|| written(place), |key| key.to_string())
            };
            Ok(Ticks::At(
                numbers(ticks, what)?.into_iter().enumerate().map(|(at, place)| (place, label(at, place))).collect(),
            ))
        })?;
        Ok(Self {
            title: own.text("title")?,
            is_log: own.choice("scale", &[("linear", false), ("log", true)])?.unwrap_or(false),
            ticks: ticks.unwrap_or(natural),
            is_shown: own.flag("axis")?.or(settings.flag("axes")?).unwrap_or(true),
        })
    }
}

impl Legend {
    fn read(legend: &Value) -> Result<Self> {
        let own = Options::read("the legend", Some(legend), &["position", "border"], Some("position"))?;
        let border = own.flag("border")?.unwrap_or(true);
        let corner = |top, left| Self::Corner { top, left, border };
        let positions = [
            ("end", Self::End),
            ("top-left", corner(true, true)),
            ("top-right", corner(true, false)),
            ("bottom-left", corner(false, true)),
            ("bottom-right", corner(false, false)),
        ];
        Ok(own.choice("position", &positions)?.unwrap_or(corner(true, false)))
    }
}

fn numbers(values: &Value, what: &str) -> Result<Vec<f64>> {
    let number = |item: Value| {
        let number = item.as_real().filter(|it| it.is_nan() || it.abs() <= Extent::LARGEST);
        number.ok_or_else(|| error!(Domain, "a plot needs finite real numbers, but {what} holds {}", item.describe()))
    };
    limits::try_collect(values.items().map(number))
}
