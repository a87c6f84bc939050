//! Lays a cell's text out in colour, and finds where a range of it is on the screen.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use burin_cells::CellId;
use burin_ide_core::Role;
use eframe::egui::text::{ByteIndex, LayoutJob, LayoutSection};
use eframe::egui::{Color32, Context, FontId, Galley, Pos2, Rect, TextFormat, TextStyle, vec2};

use super::buffer::Buffer;
use super::{Editors, colour};

/// The height of a row, for each point of the font's size.
const LEADING: f32 = 1.45;
/// The room under a row for the names of its glyphs, and between two names.
const NAME_HEIGHT: f32 = 15.0;
const NAME_GAP: f32 = 6.0;
/// How many bytes on each side of those in sight are coloured.
pub const NEAR: usize = 8192;

pub fn name_font() -> FontId {
    FontId::proportional(10.5)
}

/// A cell's text, where it is on the screen.
pub struct Laid {
    pub galley: Arc<Galley>,
    pub origin: Pos2,
    /// The height of a row, without any room for names.
    pub row_height: f32,
}

impl Editors {
    pub(super) fn lay_out(&mut self, cell: CellId) -> Arc<Galley> {
        let style = self.ctx.global_style();
        let font = TextStyle::Monospace.resolve(&style);
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        if let Some(editor) = self.cells.get_mut(&cell) {
            editor.marks.follow(editor.buffer.text());
            let (text, marks) = (editor.buffer.text(), &editor.marks);
            let has_names = self.shows_names && !marks.names.is_empty();
            let line_height = Some((font.size * LEADING).round() + if has_names { NAME_HEIGHT } else { 0.0 });
            // A glyph whose name is wider than itself gets room on both sides.
            let mut gaps = BTreeMap::from([(0, 0.0), (text.len(), 0.0)]);
            for (range, name) in marks.names.iter().filter(|it| has_names && editor.is_near(&it.0)) {
                let gap = (width(&self.ctx, name, name_font()) + NAME_GAP
                    - width(&self.ctx, &text[range.clone()], font.clone()))
                    / 2.0;
                [range.start, range.end].into_iter().for_each(|at| *gaps.entry(at).or_default() += gap.max(0.0));
            }
            for (range, _) in marks.roles.iter().filter(|it| editor.is_near(&it.0)) {
                [range.start, range.end].into_iter().for_each(|at| _ = gaps.entry(at).or_default());
            }
            let ends = gaps.keys().skip(1).copied().chain(text.is_empty().then_some(0));
            for ((&start, &leading_space), end) in gaps.iter().zip(ends) {
                let token = marks.token_at(start).filter(|it| editor.is_near(&it.0));
                let color = colour(token.map_or(Role::Value, |it| it.1), style.visuals.dark_mode);
                let format = TextFormat { font_id: font.clone(), color, line_height, ..TextFormat::default() };
                job.sections.push(LayoutSection {
                    leading_space,
                    byte_range: ByteIndex(start)..ByteIndex(end),
                    format,
                });
            }
            (job.text, job.wrap.max_width) = (text.to_string(), editor.width);
        }
        self.ctx.fonts_mut(|fonts| fonts.layout_job(job))
    }

    /// Gives whether other text has come into sight, so that the cell must be laid out again.
    pub(super) fn keep_in_colour(&mut self, cell: CellId, laid: &Laid, sight: Rect) -> bool {
        let Some(editor) = self.cells.get_mut(&cell) else { return false };
        let [start, end] =
            [sight.min, sight.max].map(|it| editor.buffer.offset(laid.galley.cursor_from_pos(it - laid.origin)));
        let has_moved = start < editor.near.start || editor.near.end < end;
        if has_moved {
            editor.near = start.saturating_sub(NEAR)..end + NEAR;
        }
        has_moved
    }
}

impl Laid {
    /// `top` is the corner of the room that it has.
    pub fn new(galley: Arc<Galley>, top: Pos2) -> Self {
        let format = galley.job.sections.first().map(|it| &it.format);
        let row_height = format.map_or(0.0, |it| (it.font_id.size * LEADING).round());
        // Text is centred in its row, but all the room for names goes beneath it.
        let spare = format.and_then(|it| it.line_height).unwrap_or(row_height) - row_height;
        Self { galley, origin: top - vec2(0.0, (spare / 2.0).round()), row_height }
    }

    pub fn caret(&self, buffer: &Buffer, offset: usize) -> Rect {
        self.place(self.galley.pos_from_cursor(buffer.cursor_at(offset)))
    }

    /// A rectangle for each row that a range is on.
    pub fn rects(&self, buffer: &Buffer, range: Range<usize>) -> Vec<Rect> {
        let start = self.galley.layout_from_cursor(buffer.cursor_at(range.start));
        let end = self.galley.layout_from_cursor(buffer.cursor_at(range.end));
        let rows = self.galley.rows.iter().enumerate().take(end.row + 1).skip(start.row);
        let rects = rows.map(|(at, row)| {
            let left = row.x_offset(if at == start.row { start.column } else { <_>::default() });
            // The end of the last glyph, which the next one may not touch.
            let last =
                if at == end.row { row.glyphs[..end.column.0.min(row.glyphs.len())].last() } else { row.glyphs.last() };
            let line_break = if at < end.row && row.ends_with_newline { self.row_height / 4.0 } else { 0.0 };
            let right = last.map_or(left, |it| it.max_x().max(left)) + line_break;
            self.place(Rect::from_x_y_ranges(row.pos.x + left..=row.pos.x + right, row.rect().y_range()))
        });
        rects.collect()
    }

    /// The character under a point, as the offset of its start.
    pub fn character_at(&self, buffer: &Buffer, point: Pos2) -> Option<usize> {
        let nearest = self.galley.cursor_from_pos(point - self.origin);
        [nearest, nearest - 1].into_iter().map(|it| buffer.offset(it)..buffer.offset(it + 1)).find_map(|range| {
            let is_under = !range.is_empty() && self.rects(buffer, range.clone()).first()?.contains(point);
            is_under.then_some(range.start)
        })
    }

    pub fn place(&self, rect: Rect) -> Rect {
        Rect::from_center_size(self.origin + rect.center().to_vec2(), vec2(rect.width(), self.row_height))
    }
}

fn width(ctx: &Context, text: &str, font: FontId) -> f32 {
    ctx.fonts_mut(|fonts| fonts.layout_no_wrap(text.into(), font, Color32::PLACEHOLDER)).size().x
}
