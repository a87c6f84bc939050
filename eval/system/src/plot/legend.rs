//! What explains a chart's colours: the names of its series, and the colour bar.

use burin_eval_core::Result;

use super::chart::{Chart, Legend, Mark, Series};
use super::frame::{Frame, LINE};
use super::marks;
use super::scale::{Scale, Ticks};
use super::svg::{Anchor, Rect, Svg, Type};

const GAP: f64 = 8.0;
const SWATCH: f64 = 14.0;

/// How many bands of colour the bar has.
const BANDS: usize = 64;

/// The width that a chart needs to the right of its marks.
pub(super) fn side_width(chart: &Chart, page: Rect) -> f64 {
    let bar = bar_ticks(chart, page).map(|ticks| 2.0 * GAP + SWATCH + Type::LABEL.widest(ticks.iter().map(|it| &it.1)));
    ends_width(chart, page) + bar.unwrap_or(0.0)
}

pub(super) fn draw(svg: &mut Svg, chart: &Chart, frame: &Frame, page: Rect) -> Result<()> {
    match chart.legend {
        Some(Legend::End) => ends(svg, chart, frame, page)?,
        Some(Legend::Corner { top, left, border }) => corner(svg, chart, frame.area, (top, left), border)?,
        None => {}
    }
    let Some(ticks) = bar_ticks(chart, page) else { return Ok(()) };
    let left = frame.area.right + ends_width(chart, page) + 1.5 * GAP;
    let height = |share: f64| frame.area.bottom - share * frame.area.height();
    for band in 0..BANDS {
        let [from, to] = [band, band + 1].map(|edge| edge as f64 / BANDS as f64);
        svg.fill(
            Rect::between((left, height(from)), (left + SWATCH, height(to))),
            chart.palette.at((from + to) / 2.0),
        )?;
    }
    let place = |share: f64| (left + SWATCH + GAP / 2.0, height(share));
    ticks.iter().try_for_each(|(share, label)| svg.text(label, place(*share), Anchor::Start, Type::LABEL))
}

/// The ticks of the colour bar, if there is one.
fn bar_ticks(chart: &Chart, page: Rect) -> Option<Vec<(f64, String)>> {
    let shades = Some(chart.shades()).filter(|shades| chart.colorbar && !shades.is_empty())?;
    Some(Scale::new(shades, false, [0.0; 2]).ok()?.ticks(&Ticks::Automatic, (page.height() / 50.0) as usize))
}

/// The series that a legend lists. An axis already names the rows of cells.
fn named(chart: &Chart) -> impl Iterator<Item = (&String, &Series)> {
    chart.series.iter().filter(|it| it.mark != Mark::Cell).filter_map(|series| Some((series.name.as_ref()?, series)))
}

fn ends_width(chart: &Chart, page: Rect) -> f64 {
    let widest = Type::LABEL.widest(named(chart).map(|(name, _)| name));
    if chart.legend == Some(Legend::End) { widest.min(page.width() * 0.3) } else { 0.0 }
}

/// Each name level with the last point of its series, moved apart where they would overlap.
fn ends(svg: &mut Svg, chart: &Chart, frame: &Frame, page: Rect) -> Result<()> {
    let mut labels = Vec::new();
    for (name, series) in named(chart) {
        if let Some(last) = marks::present(chart, series).next_back() {
            labels.push((marks::point(chart, frame, series, last).1, name, series, last));
        }
    }
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    for at in 1..labels.len() {
        labels[at].0 = labels[at].0.max(labels[at - 1].0 + LINE);
    }
    let (shades, room, mut floor) = (chart.shades(), ends_width(chart, page), frame.area.bottom);
    for (y, name, series, last) in labels.into_iter().rev() {
        let set = Type { colour: marks::colour(chart, shades, series, last), ..Type::LABEL };
        svg.text(&set.fit(name, room), (frame.area.right + 2.0, y.min(floor)), Anchor::Start, set)?;
        floor = y.min(floor) - LINE;
    }
    Ok(())
}

fn corner(svg: &mut Svg, chart: &Chart, area: Rect, (top, left): (bool, bool), border: bool) -> Result<()> {
    let count = named(chart).count();
    if count == 0 {
        return Ok(());
    }
    let room = Type::LABEL.widest(named(chart).map(|(name, _)| name)).min(area.width() / 2.0);
    let (width, height) = (room + SWATCH + 2.5 * GAP, count as f64 * (LINE + 2.0) + GAP);
    let x = if left { area.left + GAP } else { area.right - GAP - width };
    let y = if top { area.top + GAP } else { area.bottom - GAP - height };
    svg.panel(Rect::between((x, y), (x + width, y + height)), border)?;
    let shades = chart.shades();
    for (row, (name, series)) in named(chart).enumerate() {
        let (x, y) = (x + GAP, y + GAP / 2.0 + (row as f64 + 0.5) * (LINE + 2.0));
        let colour = marks::colour(chart, shades, series, 0);
        match series.mark {
            Mark::Line => svg.line(&[(x, y), (x + SWATCH, y)], 2.0, colour)?,
            Mark::Point => svg.dot((x + SWATCH / 2.0, y), 3.5, colour)?,
            Mark::Bar | Mark::Cell => svg.fill(Rect::between((x, y - 5.0), (x + SWATCH, y + 5.0)), colour)?,
        }
        svg.text(&Type::LABEL.fit(name, room), (x + SWATCH + 0.75 * GAP, y), Anchor::Start, Type::LABEL)?;
    }
    Ok(())
}
