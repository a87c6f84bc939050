//! Drawing the data: lines, points, bars and cells, and their labels.

use burin_eval_core::Result;

use super::chart::{Chart, Mark, Paint, Series};
use super::colour::Colour;
use super::frame::Frame;
use super::scale::Extent;
use super::svg::{Anchor, Point, Rect, Svg, Type};

/// The share of the space between xs that a group of bars takes.
const BAR_GROUP: f64 = 0.8;

pub(super) fn draw(svg: &mut Svg, chart: &Chart, frame: &Frame) -> Result<()> {
    let painter = Painter { chart, frame, shades: chart.shades(), slot: frame.scales[0].length(chart.spacing()) };
    let of = |mark: Mark| chart.series.iter().filter(move |it| it.mark == mark);
    let bars = of(Mark::Bar).count();
    for (row, series) in of(Mark::Cell).enumerate() {
        painter.cells(svg, series, row)?;
    }
    for (index, series) in of(Mark::Bar).enumerate() {
        painter.bars(svg, series, index, bars)?;
    }
    of(Mark::Line).try_for_each(|series| painter.line(svg, series))?;
    of(Mark::Point).try_for_each(|series| painter.points(svg, series))?;
    of(Mark::Line).chain(of(Mark::Point)).try_for_each(|series| painter.labels(svg, series))
}

/// The colour of a series at a point.
pub(super) fn colour(chart: &Chart, shades: Extent, series: &Series, at: usize) -> Colour {
    match &series.paint {
        Paint::Colours(colours) => colours.get(at).or(colours.first()).copied().unwrap_or(Colour::RULE),
        Paint::Shades(own) => {
            own.get(at).filter(|it| !it.is_nan()).map_or(Colour::RULE, |&it| chart.palette.at(shades.share(it)))
        }
    }
}

/// The positions at which a series has something to draw.
pub(super) fn present(chart: &Chart, series: &Series) -> impl DoubleEndedIterator<Item = usize> {
    (0..series.values.len()).filter(|&at| !series.values[at].is_nan() && !chart.xs[at].is_nan())
}

pub(super) fn point(chart: &Chart, frame: &Frame, series: &Series, at: usize) -> Point {
    frame.point(frame.scales[0].share(chart.xs[at]), frame.scales[1].share(series.values[at]))
}

struct Painter<'a> {
    chart: &'a Chart,
    frame: &'a Frame,
    shades: Extent,
    /// The share of the x axis that each x has to itself.
    slot: f64,
}

impl Painter<'_> {
    fn colour(&self, series: &Series, at: usize) -> Colour {
        colour(self.chart, self.shades, series, at)
    }

    fn point(&self, series: &Series, at: usize) -> Point {
        point(self.chart, self.frame, series, at)
    }

    fn line(&self, svg: &mut Svg, series: &Series) -> Result<()> {
        let style = |at: usize| (size(series, at), self.colour(series, at));
        for unbroken in Vec::from_iter(present(self.chart, series)).chunk_by(|at, next| at + 1 == *next) {
            let (first, last) = (unbroken[0], unbroken[unbroken.len() - 1]);
            if first == last {
                svg.dot(self.point(series, first), size(series, first), self.colour(series, first))?;
            }
            // A segment has the style of the point that it starts from.
            for alike in unbroken[..unbroken.len() - 1].chunk_by(|&at, &next| style(at) == style(next)) {
                let points = Vec::from_iter((alike[0]..=alike[0] + alike.len()).map(|at| self.point(series, at)));
                let (width, colour) = style(alike[0]);
                svg.line(&thinned(&points, self.frame.flip), width, colour)?;
            }
        }
        Ok(())
    }

    fn points(&self, svg: &mut Svg, series: &Series) -> Result<()> {
        present(self.chart, series)
            .try_for_each(|at| svg.dot(self.point(series, at), size(series, at), self.colour(series, at)))
    }

    fn labels(&self, svg: &mut Svg, series: &Series) -> Result<()> {
        for at in present(self.chart, series).filter(|_| !series.labels.is_empty()) {
            let (x, y) = self.point(series, at);
            svg.text(&series.labels[at], (x, y - size(series, at) - 8.0), Anchor::Middle, Type::LABEL)?;
        }
        Ok(())
    }

    /// Draws the bars of the series that is `index` of `count` in each group.
    fn bars(&self, svg: &mut Svg, series: &Series, index: usize, count: usize) -> Result<()> {
        let [xs, ys] = self.frame.scales;
        let (width, base) = (self.slot * BAR_GROUP / count as f64, ys.share(0.0).max(0.0));
        for at in present(self.chart, series) {
            let start = xs.share(self.chart.xs[at]) + width * (index as f64 - count as f64 / 2.0);
            let end = ys.share(series.values[at]);
            svg.fill(
                Rect::between(self.frame.point(start, base), self.frame.point(start + width, end)),
                self.colour(series, at),
            )?;
            if let Some(label) = series.labels.get(at) {
                let ((x, y), outwards) =
                    (self.frame.point(start + width / 2.0, end), if end < base { -1.0 } else { 1.0 });
                match self.frame.flip {
                    true => svg.text(
                        label,
                        (x + 4.0 * outwards, y),
                        if end < base { Anchor::End } else { Anchor::Start },
                        Type::LABEL,
                    )?,
                    false => svg.text(label, (x, y - 8.0 * outwards), Anchor::Middle, Type::LABEL)?,
                }
            }
        }
        Ok(())
    }

    fn cells(&self, svg: &mut Svg, series: &Series, row: usize) -> Result<()> {
        let [xs, ys] = self.frame.scales;
        for at in present(self.chart, series) {
            let corner = |side: f64| {
                self.frame.point(xs.share(self.chart.xs[at]) + side * self.slot, ys.share(row as f64 + side))
            };
            let (cell, colour) = (Rect::between(corner(-0.5), corner(0.5)), self.colour(series, at));
            svg.fill(cell, colour)?;
            if let Some(label) = series.labels.get(at) {
                svg.text(label, cell.centre(), Anchor::Middle, Type { colour: colour.contrast(), ..Type::LABEL })?;
            }
        }
        Ok(())
    }
}

/// The radius of a point, or the width of a line.
fn size(series: &Series, at: usize) -> f64 {
    series.sizes[at % series.sizes.len()]
}

/// The points that give a line its look. Of a run within one pixel along x, those are its ends and its extremes.
fn thinned(points: &[Point], flip: bool) -> Vec<Point> {
    let (along, across) = (|it: &Point| if flip { it.1 } else { it.0 }, |it: &Point| if flip { it.0 } else { it.1 });
    let runs = points.chunk_by(|it, next| along(it).floor() == along(next).floor());
    let kept = runs.flat_map(|run| {
        let order = |a: &usize, b: &usize| across(&run[*a]).total_cmp(&across(&run[*b]));
        let extremes = [(0..run.len()).min_by(order), (0..run.len()).max_by(order)];
        let mut positions = Vec::from_iter(extremes.into_iter().flatten().chain([0, run.len() - 1]));
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|at| run[at])
    });
    kept.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_dense_line_keeps_the_ends_and_extremes_of_each_pixel() {
        let line = [(0.0, 5.0), (0.1, 6.0), (0.2, 9.0), (0.3, 1.0), (0.4, 3.0), (0.5, 4.0), (1.0, 2.0), (2.0, 2.0)];
        assert_eq!(super::thinned(&line, false), [0, 2, 3, 5, 6, 7].map(|at| line[at]));
        assert_eq!(super::thinned(&line.map(|(x, y)| (y, x)), true).len(), 6);
    }
}
