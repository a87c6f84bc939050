//! Changes a number in the code by dragging it sideways.

use std::ops::Range;

use burin_cells::CellId;
use burin_ide_core::Role;
use eframe::egui::{CursorIcon, PointerButton, Pos2, Response, Ui, vec2};

use super::layout::Laid;
use super::{Editors, Event, Stroke};

/// How far the pointer moves for each unit of the number's last digit.
const POINTS_PER_STEP: f32 = 6.0;
/// A drag from this near a number's edge selects text as usual.
const EDGE: f32 = 2.0;

pub struct Drag {
    cell: CellId,
    /// Where the number is now.
    range: Range<usize>,
    from: Decimal,
    start: f32,
}

/// A whole number of units of the last digit.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Decimal {
    units: i64,
    places: usize,
}

impl Editors {
    /// Gives whether the pointer is dragging a number in this cell.
    pub(super) fn drag_number(&mut self, ui: &Ui, cell: CellId, response: &Response, laid: &Laid) -> bool {
        let (origin, is_selecting) =
            ui.input(|it| (it.pointer.press_origin(), it.modifiers.shift || it.modifiers.command));
        let number_at = |point: Option<Pos2>| self.number_at(cell, laid, point.filter(|_| !is_selecting)?);
        if origin.is_none() && number_at(response.hover_pos()).is_some() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.drag =
                number_at(origin).zip(origin).map(|((range, from), it)| Drag { cell, range, from, start: it.x });
            self.streak = None;
        }
        let Some(mut drag) = self.drag.take_if(|it| it.cell == cell) else { return false };
        let Some(point) = response.interact_pointer_pos().filter(|_| response.dragged()) else { return true };
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        let text = drag.from.moved(((point.x - drag.start) / POINTS_PER_STEP) as i64, self.negative_sign());
        if self.text(cell).get(drag.range.clone()).is_some_and(|it| it != text) {
            self.edit(cell, Stroke::Dragging, |buffer| buffer.replace(drag.range.clone(), &text));
            self.events.push(Event::Dragged(cell));
            drag.range.end = drag.range.start + text.len();
        }
        self.drag = Some(drag);
        true
    }

    fn number_at(&self, cell: CellId, laid: &Laid, point: Pos2) -> Option<(Range<usize>, Decimal)> {
        let editor = &self.cells[&cell];
        let offset = laid.character_at(&editor.buffer, point)?;
        let (token, _) = editor.marks.token_at(offset).filter(|it| it.1 == Role::Number)?;
        let (found, number) =
            Decimal::at(&editor.marks.text[token.clone()], offset - token.start, self.negative_sign())?;
        let range = token.start + found.start..token.start + found.end;
        let is_inside =
            laid.rects(&editor.buffer, range.clone()).iter().any(|it| it.shrink2(vec2(EDGE, 0.0)).contains(point));
        is_inside.then_some((range, number))
    }

    /// The sign that is part of a literal, if the language has one.
    fn negative_sign(&self) -> Option<char> {
        self.hosted.records.meanings.iter().find(|it| it.role == Some("negative"))?.glyph()
    }
}

impl Decimal {
    /// The number around a byte of a literal, which may hold several, as `1 2.5` and `1e6` do.
    fn at(literal: &str, offset: usize, sign: Option<char>) -> Option<(Range<usize>, Self)> {
        let is_part = |it: char| it.is_ascii_digit() || it == '.' || Some(it) == sign;
        let start = literal[..offset].trim_end_matches(is_part).len();
        let text = literal[start..].split(|it| !is_part(it)).next().filter(|it| offset < start + it.len())?;
        let digits = text.strip_prefix(|it| Some(it) == sign).unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let size: i64 = format!("{whole}{fraction}").parse().ok()?;
        let units = if digits == text { size } else { -size };
        Some((start..start + text.len(), Self { units, places: fraction.len() }))
    }

    /// With no sign to write, it stops at zero.
    fn moved(self, steps: i64, sign: Option<char>) -> String {
        let units = self.units.saturating_add(steps).max(if sign.is_some() { i64::MIN } else { 0 });
        let mut text = format!("{:01$}", units.unsigned_abs(), self.places + 1);
        if self.places > 0 {
            text.insert(text.len() - self.places, '.');
        }
        sign.filter(|_| units < 0).into_iter().chain(text.chars()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dragged(literal: &str, offset: usize, steps: i64, sign: Option<char>) -> Option<String> {
        let (range, number) = Decimal::at(literal, offset, sign)?;
        Some(format!("{}{}{}", &literal[..range.start], number.moved(steps, sign), &literal[range.end..]))
    }

    #[test]
    fn a_number_moves_by_its_last_digit() {
        let sign = Some('¯');
        assert_eq!(dragged("1 0.25 3", 3, -30, sign).unwrap(), "1 ¯0.05 3");
        assert_eq!(dragged("¯1ₓ", 0, 11, sign).unwrap(), "10ₓ");
        assert_eq!(dragged("1e6", 2, 1, sign).unwrap(), "1e7");
        assert_eq!(dragged("2", 0, -5, None).unwrap(), "0");
        assert_eq!(dragged("1 2", 1, 1, sign), None);
        assert_eq!(dragged("99999999999999999999", 1, 1, sign), None);
    }
}
