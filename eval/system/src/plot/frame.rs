//! Laying out one chart: its title, axes and grid, and the area that is left for its marks.

use burin_eval_core::Result;

use super::chart::{Axis, Chart};
use super::colour::Colour;
use super::scale::{Extent, Scale, Ticks};
use super::svg::{Anchor, Point, Rect, Svg, Type};
use super::{legend, marks};

const MARGIN: f64 = 12.0;
const TICK: f64 = 4.0;

/// The height of a line of labels.
pub(super) const LINE: f64 = 14.0;

/// The height of a title, or the width of one that runs up the page.
const CAPTION: f64 = 20.0;

/// The share of an axis that is kept clear beyond the data.
const SPARE: f64 = 0.05;

/// The angle of labels that are too wide to lie flat, in degrees.
const SLANT: f64 = 40.0;

/// Where a chart's numbers fall on the page.
pub(super) struct Frame {
    pub area: Rect,
    /// For x, then y.
    pub scales: [Scale; 2],
    pub flip: bool,
    /// Whether the upright axis starts at the top, as rows and lists do.
    downwards: bool,
}

impl Frame {
    /// The point at these shares of the x and y axes.
    pub fn point(&self, x: f64, y: f64) -> Point {
        let (across, up) = if self.flip { (y, x) } else { (x, y) };
        (self.across(across), self.up(up))
    }

    fn across(&self, share: f64) -> f64 {
        self.area.left + share * self.area.width()
    }

    fn up(&self, share: f64) -> f64 {
        self.area.top + if self.downwards { share } else { 1.0 - share } * self.area.height()
    }
}

pub(super) fn draw(svg: &mut Svg, chart: &Chart, extents: [Extent; 2], page: Rect) -> Result<()> {
    let scales = scales(chart, extents)?;
    let (flat, upright) = if chart.flip { (1, 0) } else { (0, 1) };
    let (flat_axis, upright_axis) = (&chart.axes[flat], &chart.axes[upright]);
    let captioned = |axis: &Axis| if axis.is_shown && axis.title.is_some() { CAPTION } else { 0.0 };
    let mut area = Rect {
        left: page.left + MARGIN + captioned(upright_axis),
        top: page.top + MARGIN + if chart.title.is_some() { CAPTION + 4.0 } else { 0.0 },
        right: page.right - MARGIN - legend::side_width(chart, page),
        bottom: page.bottom - MARGIN - captioned(flat_axis),
    };

    let mut upright_ticks = scales[upright].ticks(&upright_axis.ticks, (area.height() / 42.0) as usize);
    if upright_axis.is_shown {
        area.left += TICK + 4.0 + fit(&mut upright_ticks, page.width() * 0.35);
    }
    let mut flat_ticks = scales[flat].ticks(&flat_axis.ticks, (area.width() / 65.0) as usize);
    let widest = fit(&mut flat_ticks, f64::INFINITY);
    let is_named = matches!(flat_axis.ticks, Ticks::Categories(_) | Ticks::At(_));
    let is_slanted = is_named && (widest + 4.0) * flat_ticks.len() as f64 > area.width() && widest > LINE;
    if flat_axis.is_shown && is_slanted {
        let reach = fit(&mut flat_ticks, page.height() * 0.4);
        area.bottom -= TICK + LINE + reach * SLANT.to_radians().sin();
        area.left =
            area.left.max(page.left + reach * SLANT.to_radians().cos() - area.width() / (2 * flat_ticks.len()) as f64);
    } else if flat_axis.is_shown {
        area.bottom -= TICK + LINE;
        area.right = area.right.min(page.right - if is_named { 0.0 } else { widest / 2.0 });
    }
    (area.right, area.bottom) = (area.right.max(area.left + 1.0), area.bottom.max(area.top + 1.0));
    thin(&mut flat_ticks, if is_slanted { LINE * 1.4 } else { widest + 4.0 } / area.width());
    thin(&mut upright_ticks, (LINE - 2.0) / area.height());

    let is_list = chart.has_bars() || matches!(chart.axes[0].ticks, Ticks::Categories(_));
    let frame = Frame { area, scales, flip: chart.flip, downwards: chart.has_cells() || (chart.flip && is_list) };
    let grid = |svg: &mut Svg| {
        // A line through the middle of each bar would measure nothing.
        let is_ruled = |axis: usize| chart.grid && !(axis == 0 && chart.has_bars());
        for x in flat_ticks.iter().filter(|_| is_ruled(flat)).map(|tick| frame.across(tick.0)) {
            svg.line(&[(x, area.top), (x, area.bottom)], 1.0, Colour::GRID)?;
        }
        let mut ys = upright_ticks.iter().filter(|_| is_ruled(upright)).map(|tick| frame.up(tick.0));
        ys.try_for_each(|y| svg.line(&[(area.left, y), (area.right, y)], 1.0, Colour::GRID))
    };
    // Cells would hide a grid that lay under them.
    if chart.has_cells() {
        marks::draw(svg, chart, &frame).and_then(|()| grid(svg))?;
    } else {
        grid(svg).and_then(|()| marks::draw(svg, chart, &frame))?;
    }
    if flat_axis.is_shown {
        draw_flat(svg, &frame, flat_axis, &flat_ticks, is_slanted, page)?;
    }
    if upright_axis.is_shown {
        draw_upright(svg, &frame, upright_axis, &upright_ticks, page)?;
    }
    if let Some(title) = &chart.title {
        let title = Type::TITLE.fit(title, page.width());
        let half = Type::TITLE.width(&title) / 2.0;
        let x = area.centre().0.min(page.right - half).max(page.left + half);
        svg.text(&title, (x, page.top + MARGIN + 6.0), Anchor::Middle, Type::TITLE)?;
    }
    legend::draw(svg, chart, &frame, page)
}

fn scales(chart: &Chart, [x, y]: [Extent; 2]) -> Result<[Scale; 2]> {
    let [x_axis, y_axis] = &chart.axes;
    let is_filled = chart.has_cells() || chart.has_bars() || matches!(x_axis.ticks, Ticks::Categories(_));
    let spare = if chart.series.iter().any(|it| !it.labels.is_empty()) { 2.0 * SPARE } else { SPARE };
    // Bars stand on the axis.
    let beyond = |end: f64| if chart.has_cells() || (chart.has_bars() && end == 0.0) { 0.0 } else { spare };
    Ok([
        Scale::new(x, x_axis.is_log, [if is_filled { 0.0 } else { 0.6 * spare }; 2])?,
        Scale::new(y, y_axis.is_log, [beyond(y.least), beyond(y.most)])?,
    ])
}

/// Cuts labels to a width, and gives the widest.
fn fit(ticks: &mut [(f64, String)], room: f64) -> f64 {
    ticks.iter_mut().for_each(|(_, label)| *label = Type::LABEL.fit(label, room));
    Type::LABEL.widest(ticks.iter().map(|(_, label)| label))
}

/// Drops each tick that is within `gap` of the last one kept.
fn thin(ticks: &mut Vec<(f64, String)>, gap: f64) {
    ticks.dedup_by(|next, kept| (next.0 - kept.0).abs() < gap);
}

fn draw_flat(
    svg: &mut Svg,
    frame: &Frame,
    axis: &Axis,
    ticks: &[(f64, String)],
    is_slanted: bool,
    page: Rect,
) -> Result<()> {
    let Rect { left, right, bottom, .. } = frame.area;
    svg.line(&[(left, bottom), (right, bottom)], 1.0, Colour::RULE)?;
    let (anchor, turn) = if is_slanted { (Anchor::End, SLANT) } else { (Anchor::Middle, 0.0) };
    for (share, label) in ticks {
        let x = frame.across(*share);
        svg.line(&[(x, bottom), (x, bottom + TICK)], 1.0, Colour::RULE)?;
        svg.text(label, (x, bottom + TICK + 8.0), anchor, Type { turn, ..Type::LABEL })?;
    }
    let place = (frame.area.centre().0, page.bottom - MARGIN - 4.0);
    axis.title.iter().try_for_each(|title| svg.text(title, place, Anchor::Middle, Type::CAPTION))
}

fn draw_upright(svg: &mut Svg, frame: &Frame, axis: &Axis, ticks: &[(f64, String)], page: Rect) -> Result<()> {
    let Rect { left, top, bottom, .. } = frame.area;
    svg.line(&[(left, top), (left, bottom)], 1.0, Colour::RULE)?;
    for (share, label) in ticks {
        let y = frame.up(*share);
        svg.line(&[(left - TICK, y), (left, y)], 1.0, Colour::RULE)?;
        svg.text(label, (left - TICK - 3.0, y), Anchor::End, Type::LABEL)?;
    }
    let (place, set) = ((page.left + MARGIN + 4.0, frame.area.centre().1), Type { turn: 90.0, ..Type::CAPTION });
    axis.title.iter().try_for_each(|title| svg.text(title, place, Anchor::Middle, set))
}
