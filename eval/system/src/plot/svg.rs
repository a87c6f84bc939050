//! The shapes that charts are made of, written as SVG. All text goes through one method, which escapes it.

use burin_array::Context;
use burin_eval_core::Result;
use unicode_width::UnicodeWidthStr;

use super::colour::Colour;
use crate::markup::{self, SVG_NAMESPACE};
use crate::text;

pub(super) type Point = (f64, f64);

#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }
}

/// Which part of a text is at its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// How a text is set.
#[derive(Clone, Copy)]
pub(super) struct Type {
    pub size: f64,
    pub colour: Colour,
    pub bold: bool,
    /// Degrees anticlockwise.
    pub turn: f64,
}

impl Type {
    pub const LABEL: Self = Self { size: 11.0, colour: Colour::INK, bold: false, turn: 0.0 };
    pub const CAPTION: Self = Self { size: 12.5, ..Self::LABEL };
    pub const TITLE: Self = Self { size: 14.0, bold: true, ..Self::LABEL };
    pub const HEADING: Self = Self { size: 16.0, ..Self::TITLE };

    /// About how wide a text is. The viewer chooses the font, so this errs on the wide side.
    pub fn width(self, text: &str) -> f64 {
        text.width() as f64 * self.size * 0.63
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// The text, cut short if it is wider than `room`.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room + 1e-6 {
            return text.into();
        }
        let fitting =
            text.char_indices().map(|(at, _)| &text[..at]).take_while(|it| self.width(it) + self.size <= room);
        format!("{}…", fitting.last().unwrap_or(""))
    }
}

pub(super) struct Svg<'a> {
    cx: &'a Context,
    out: String,
}

impl<'a> Svg<'a> {
    pub fn new(cx: &'a Context, width: f64, height: f64) -> Self {
        let out = format!(
            "<svg xmlns=\"{SVG_NAMESPACE}\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n"
        );
        Self { cx, out }
    }

    pub fn finish(self) -> String {
        self.out + "</svg>\n"
    }

    /// A filled rectangle, whose edges stay sharp so that neighbours show no seam.
    pub fn fill(&mut self, area: Rect, colour: Colour) -> Result<()> {
        self.rect(area, &format!("fill=\"{colour}\" shape-rendering=\"crispEdges\""))
    }

    /// A box that lets a little of the chart show through.
    pub fn panel(&mut self, area: Rect, border: bool) -> Result<()> {
        let stroke = if border { Colour::RULE.to_string() } else { "none".into() };
        self.rect(area, &format!("fill=\"#ffffff\" fill-opacity=\"0.85\" stroke=\"{stroke}\""))
    }

    fn rect(&mut self, area: Rect, paint: &str) -> Result<()> {
        let [x, y, right, bottom] = [area.left, area.top, area.right, area.bottom].map(rounded);
        let (width, height) = (rounded(right - x), rounded(bottom - y));
        self.push(&format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {paint}/>\n"))
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, colour: Colour) -> Result<()> {
        let [x, y, radius] = [x, y, radius].map(rounded);
        self.push(&format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{colour}\"/>\n"))
    }

    pub fn line(&mut self, points: &[Point], width: f64, colour: Colour) -> Result<()> {
        self.push("<polyline points=\"")?;
        points.iter().try_for_each(|&(x, y)| self.push(&format!("{},{} ", rounded(x), rounded(y))))?;
        self.push(&format!(
            "\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\" stroke-linejoin=\"round\" \
             stroke-linecap=\"round\"/>\n",
            rounded(width)
        ))
    }

    /// One line of text, centred in height on its point.
    pub fn text(&mut self, content: &str, (x, y): Point, anchor: Anchor, set: Type) -> Result<()> {
        let ([x, y], Type { size, colour, bold, turn }) = ([x, y].map(rounded), set);
        let anchor = ["start", "middle", "end"][anchor as usize];
        let weight = if bold { " font-weight=\"bold\"" } else { "" };
        let turn = if turn == 0.0 { String::new() } else { format!(" transform=\"rotate({} {x} {y})\"", -turn) };
        let content = markup::escape(&content.replace(|it| !markup::is_character(it), "\u{fffd}"), false);
        self.push(&format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"0.35em\" text-anchor=\"{anchor}\" font-size=\"{size}\" \
             fill=\"{colour}\"{weight}{turn}>{content}</text>\n"
        ))
    }

    fn push(&mut self, more: &str) -> Result<()> {
        self.cx.interrupt.check()?;
        text::push(&mut self.out, more)
    }
}

fn rounded(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0
}
