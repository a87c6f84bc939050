//! Paints a cell: the shading behind its text, the text, and what is written beside and under it.

use std::ops::Range;

use burin_cells::CellId;
use burin_ide_core::Severity;
use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, StrokeKind, TextStyle, Ui, pos2, vec2};

use super::Editors;
use super::layout::{Laid, name_font};
use crate::theme;

impl Editors {
    pub(super) fn paint(
        &self,
        ui: &Ui,
        cell: CellId,
        laid: &Laid,
        has_focus: bool,
        shows_problems: bool,
        error: Option<Range<usize>>,
    ) {
        let (painter, colours, editor) = (ui.painter(), theme::colours(ui), &self.cells[&cell]);
        let (buffer, marks) = (&editor.buffer, &editor.marks);
        let rects = |range: Range<usize>| laid.rects(buffer, range);
        let shade = |range: Range<usize>, colour: Color32| {
            rects(range).into_iter().for_each(|it| _ = painter.rect_filled(it.shrink2(vec2(0.0, 1.0)), 3, colour));
        };

        if let Some(statement) = self.statement.as_ref().filter(|it| it.cell == cell && it.text == *buffer.text()) {
            statement.runs.iter().for_each(|run| shade(run.clone(), colours.weak.gamma_multiply(0.16)));
            self.pointed.iter().for_each(|part| shade(part.clone(), colours.selection));
        }
        for (_, part) in self.spotlight.iter().filter(|it| it.0 == cell) {
            shade(part.clone(), theme::spotlight(ui));
        }
        for found in self.finder.iter().flat_map(|it| it.matches_in(cell)).filter(|it| editor.is_near(it)) {
            shade(found, theme::spotlight(ui));
        }
        error.iter().for_each(|range| shade(range.clone(), colours.error.gamma_multiply(0.22)));
        if self.current == Some(cell) && !buffer.selection().is_empty() {
            rects(buffer.selection()).into_iter().for_each(|it| _ = painter.rect_filled(it, 0, colours.selection));
        }
        for bracket in has_focus.then(|| marks.brackets_at(buffer.caret())).flatten().into_iter().flatten() {
            let rect = rects(bracket..bracket + 1)[0].shrink2(vec2(0.0, 1.0));
            painter.rect_stroke(rect, 2, Stroke::new(1.0, colours.weak), StrokeKind::Inside);
        }

        painter.galley(laid.origin, laid.galley.clone(), colours.text);

        for (range, problem) in marks.problems.iter().filter(|it| shows_problems && editor.is_near(&it.0)) {
            let colour = match problem.severity {
                Severity::Error => colours.error,
                Severity::Warning => colours.warning,
            };
            rects(range.clone()).into_iter().for_each(|it| squiggle(painter, it, colour));
        }
        self.paint_shapes(ui, cell, laid);
        if self.shows_names && !marks.names.is_empty() {
            self.paint_names(ui, cell, laid);
        }
        if has_focus {
            let mut caret = laid.place(laid.galley.pos_from_cursor(buffer.characters().primary));
            if !self.composing.is_empty() {
                let text = painter.layout_no_wrap(
                    self.composing.clone(),
                    TextStyle::Monospace.resolve(ui.style()),
                    colours.strong,
                );
                let rect = Rect::from_min_size(caret.min, vec2(text.size().x, caret.height()));
                painter.rect_filled(rect, 0, colours.popup);
                painter.hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, colours.accent));
                painter.galley(rect.left_center() - vec2(0.0, text.size().y / 2.0), text, colours.strong);
                caret = caret.translate(vec2(rect.width(), 0.0));
            }
            // It doesn't blink, which would keep an idle window busy.
            painter.vline(caret.left(), caret.y_range().shrink(1.0), ui.visuals().text_cursor.stroke);
        }
    }

    /// They go after the end of their row, so that the code never moves.
    fn paint_shapes(&self, ui: &Ui, cell: CellId, laid: &Laid) {
        let (editor, mut last) = (&self.cells[&cell], Rect::NOTHING);
        for (range, label) in editor.marks.shapes.iter().filter(|it| editor.is_near(&it.0)) {
            let row = laid.galley.layout_from_cursor(editor.buffer.cursor_at(range.start)).row;
            let end = laid.place(laid.galley.rows[row].rect()).right_center();
            let left = if last.y_range().contains(end.y) { last.right() } else { end.x } + 18.0;
            let (font, colour) = (FontId::proportional(12.0), theme::colours(ui).weak);
            let painter = ui.painter().with_clip_rect(ui.clip_rect().with_max_x(laid.origin.x + editor.width));
            last = painter.text(pos2(left, end.y), Align2::LEFT_CENTER, label, font, colour);
        }
    }

    fn paint_names(&self, ui: &Ui, cell: CellId, laid: &Laid) {
        let (editor, colour) = (&self.cells[&cell], theme::colours(ui).weak);
        for (range, name) in editor.marks.names.iter().filter(|it| editor.is_near(&it.0)) {
            if let Some(glyph) = laid.rects(&editor.buffer, range.clone()).first() {
                ui.painter().text(
                    glyph.center_bottom() - vec2(0.0, 1.0),
                    Align2::CENTER_TOP,
                    name,
                    name_font(),
                    colour,
                );
            }
        }
        // The room made for names would look like spaces, which change the meaning, so real ones get a dot.
        let spaces = editor.buffer.text().match_indices(' ').map(|(at, _)| at);
        for at in spaces.filter(|&at| editor.near.contains(&at) && editor.marks.token_at(at).is_none()) {
            ui.painter().circle_filled(laid.rects(&editor.buffer, at..at + 1)[0].center(), 1.3, colour);
        }
    }
}

fn squiggle(painter: &Painter, under: Rect, colour: Color32) {
    let corners = 0..=(under.width().max(6.0) / 2.0) as usize;
    let points = corners.map(|it| pos2(under.left() + it as f32 * 2.0, under.bottom() - 1.0 - (it % 2) as f32 * 2.0));
    painter.add(Shape::line(points.collect(), Stroke::new(1.0, colour)));
}
