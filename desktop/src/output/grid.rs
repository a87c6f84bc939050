//! One plane of an array as a grid. Only the items in sight are asked for and drawn, however many there are.

use std::collections::HashMap;
use std::ops::Range;

use burin_cells::{Notebook, Page, Sort, View};
use burin_eval_core::{Item, Position, Summary};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Align2, Color32, CornerRadius, CursorIcon, EventFilter, FontId, Key, Modifiers, Rangef, Rect, Response,
    Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::scroller::{self, THICKNESS};
use super::value::excuse;
use crate::theme::{self, ROUNDING};

const ROW_HEIGHT: f32 = 23.0;
const MAX_ROWS: usize = 10;
const PADDING: f32 = 10.0;
/// Those of a column, unless there are so few that they can be wider.
const WIDTHS: Rangef = Rangef { min: 40.0, max: 280.0 };
const FONT: FontId = FontId::monospace(13.5);

/// How long the page must have been still before the wheel turns a grid that has come under the pointer, in seconds.
const STILL: f64 = 0.3;

#[derive(Default)]
pub struct Grid {
    /// The first column and row in sight, with the fraction of each that has gone by.
    first: [f64; 2],
    /// The widest that each column, or the labels of the rows, has needed so far.
    widths: HashMap<Option<usize>, f32>,
    /// Where its top was in the window, and since when.
    place: (f32, f64),
}

pub enum Click {
    Sort(Option<Sort>),
    /// With a name for the item.
    Open(Position, String),
}

/// What one frame draws from.
struct Source<'a> {
    notebook: &'a mut Notebook,
    view: &'a View,
    summary: &'a Summary,
}

impl Grid {
    pub fn show(&mut self, ui: &mut Ui, notebook: &mut Notebook, view: &View, summary: &Summary) -> Option<Click> {
        let mut source = Source { notebook, view, summary };
        let room = ui.available_width() - THICKNESS;
        self.measure(ui, &mut source, room);
        let (labels, rows) = (self.width(None), summary.rows().min(MAX_ROWS));
        let (last_first, used) = self.fit_from_the_end(summary.columns(), (room - labels).max(WIDTHS.min));
        let ends = [last_first, (summary.rows() - rows) as f64];
        let bars = vec2(f32::from(ends[1] > 0.0), f32::from(ends[0] > 0.0)) * THICKNESS;
        let size = vec2(labels + used, (rows + 1) as f32 * ROW_HEIGHT);
        let (outer, response) = ui.allocate_exact_size(size + bars, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, summary.caption()));
        let body = Rect::from_min_max(outer.min + vec2(labels, ROW_HEIGHT), outer.min + size);

        let before = self.first;
        self.scroll(ui, &response, ends);
        let columns_in_sight = summary.columns() as f64 - ends[0];
        let tracks = [
            (Rect::from_min_max(body.left_bottom(), outer.max - vec2(bars.x, 0.0)), columns_in_sight),
            (Rect::from_min_max(body.right_top(), outer.max - vec2(0.0, bars.y)), rows as f64),
        ];
        for (axis, (track, visible)) in tracks.into_iter().enumerate().filter(|(axis, _)| ends[*axis] > 0.0) {
            scroller::show(ui, track, axis, &mut self.first[axis], visible, ends[axis]);
        }
        if self.first != before {
            ui.ctx().request_repaint();
        }

        let click = self.draw(ui, &mut source, outer, body);
        let colours = theme::colours(ui);
        let border = Stroke::new(1.0, if response.has_focus() { colours.accent } else { colours.line });
        ui.painter().rect_stroke(outer, ROUNDING, border, StrokeKind::Inside);
        if let Some(Err(why)) = source.notebook.page(view, self.first[1] as usize, self.first[0] as usize) {
            excuse(ui, Some(why));
        }
        if matches!(click, Some(Click::Sort(_))) {
            self.first[1] = 0.0;
        }
        click
    }

    fn width(&self, column: Option<usize>) -> f32 {
        self.widths.get(&column).copied().unwrap_or(WIDTHS.min)
    }

    /// Widens the columns in sight to fit their pages, so that they seldom change while the rows go by.
    fn measure(&mut self, ui: &Ui, source: &mut Source, room: f32) {
        let digit = ui.fonts_mut(|fonts| fonts.glyph_width(&FONT, '0'));
        let needed = |text: &str| unicode_width::UnicodeWidthStr::width(text) as f32 * digit + 2.0 * PADDING + 1.0;
        let (row, mut used) = (self.first[1] as usize, 0.0);
        let corner = source.corner();
        let widest = WIDTHS.max.max(room / (source.summary.columns() as f32 + 0.5));
        for column in self.first[0] as usize..source.summary.columns() {
            let heading = format!("{}▲", source.heading(row, column));
            if let Some(page) = source.page(row, column) {
                let items = page.items.iter().map(|items| needed(&items[column % Page::COLUMNS].text));
                self.widen(Some(column), items.fold(needed(&heading), f32::max).min(widest));
                if used == 0.0 {
                    let labels = page.rows.iter().map(|row| needed(&row_label(row)));
                    self.widen(None, labels.fold(needed(&corner), f32::max).min(WIDTHS.max));
                }
            }
            used += self.width(Some(column));
            if used > room + WIDTHS.max {
                break;
            }
        }
    }

    fn widen(&mut self, column: Option<usize>, width: f32) {
        self.widths.insert(column, width.ceil().max(self.width(column)));
    }

    /// The first column in sight when the last one is, and the width that the columns then take.
    fn fit_from_the_end(&self, columns: usize, room: f32) -> (f64, f32) {
        let mut used = 0.0;
        for column in (0..columns).rev() {
            let width = self.width(Some(column));
            used += width;
            if used > room {
                return (column as f64 + f64::from((used - room) / width), room);
            }
        }
        (0.0, used)
    }

    /// Follows the wheel and the keys. The page gets the wheel once the grid is at its end.
    fn scroll(&mut self, ui: &Ui, response: &Response, ends: [f64; 2]) {
        let now = ui.input(|input| input.time);
        if self.place.0 != response.rect.top() {
            self.place = (response.rect.top(), now);
        }
        let sizes = [self.width(Some(self.first[0] as usize)), ROW_HEIGHT];
        let has_wheel = response.contains_pointer() && now - self.place.1 > STILL;
        let keys = keys(ui, response);
        for axis in 0..2 {
            let wheel = if has_wheel { ui.input(|input| input.smooth_scroll_delta[axis]) } else { 0.0 };
            let moved = (self.first[axis] + f64::from(keys[axis] - wheel / sizes[axis])).clamp(0.0, ends[axis]);
            if moved != std::mem::replace(&mut self.first[axis], moved) && has_wheel {
                ui.input_mut(|input| input.smooth_scroll_delta[axis] = 0.0);
            }
        }
    }

    /// The rows or columns in sight, each with the points that it spans.
    fn spans(first: f64, count: usize, within: Rangef, size: impl Fn(usize) -> f32) -> Vec<(usize, Rangef)> {
        let mut edge = within.min - first.fract() as f32 * size(first as usize);
        let spans = (first as usize..count).map(|at| {
            let start = edge;
            edge += size(at);
            (at, Rangef::new(start, edge))
        });
        spans.take_while(|(_, span)| span.min < within.max - 0.5).collect()
    }

    fn draw(&self, ui: &mut Ui, source: &mut Source, outer: Rect, body: Rect) -> Option<Click> {
        let (colours, summary, view) = (theme::colours(ui), source.summary, source.view);
        let columns = Self::spans(self.first[0], summary.columns(), body.x_range(), |it| self.width(Some(it)));
        let rows = Self::spans(self.first[1], summary.rows(), body.y_range(), |_| ROW_HEIGHT);
        let (top, left) = (self.first[1] as usize, self.first[0] as usize);
        source.prefetch(top, left..left + columns.len());
        let (header, labels) = (Rangef::new(outer.top(), body.top()), Rangef::new(outer.left(), body.left()));
        let head = Rect::from_x_y_ranges(outer.x_range(), header);
        ui.painter().rect_filled(head, CornerRadius { sw: 0, se: 0, ..ROUNDING.into() }, colours.well);
        ui.painter().hline(outer.x_range(), body.top(), Stroke::new(1.0, colours.line));
        let corner = Rect::from_x_y_ranges(labels, header);
        Field { rect: corner, within: corner, key: (None, None) }.show(ui, &source.corner(), colours.weak, Align::Min);

        let mut click = None;
        for &(column, across) in &columns {
            let is_numeric = source.item(top, column).is_none_or(|item| item.is_number);
            let within = Rect::from_x_y_ranges(body.x_range(), header);
            let field = Field { rect: Rect::from_x_y_ranges(across, header), within, key: (None, Some(column)) };
            let sort = view.sort.filter(|sort| sort.column == column);
            let mark = sort.map_or("", |sort| if sort.descending { "▼" } else { "▲" });
            let colour = if source.has_column_keys() || sort.is_some() { colours.strong } else { colours.weak };
            let heading = source.heading(top, column);
            field.show(ui, &format!("{heading}{mark}"), colour, align(is_numeric));
            if field.button(ui, &format!("Sort by {heading}")).clicked() {
                click = Some(Click::Sort(match sort {
                    None => Some(Sort { column, descending: false }),
                    Some(sort) => (!sort.descending).then_some(Sort { column, descending: true }),
                }));
            }
        }
        let side = Rect::from_x_y_ranges(labels, body.y_range());
        for &(row, down) in &rows {
            let stripe = Rect::from_x_y_ranges(outer.x_range(), down).intersect(side.union(body));
            if row % 2 == 1 {
                ui.painter().rect_filled(stripe, 0, colours.well.gamma_multiply(0.6));
            }
            let Some(label) = source.page(row, left).map(|page| page.rows[row % Page::ROWS].clone()) else { continue };
            let (colour, to) =
                if label.1.is_some() { (colours.strong, Align::Min) } else { (colours.weak, Align::Max) };
            let field = Field { rect: Rect::from_x_y_ranges(labels, down), within: side, key: (Some(row), None) };
            field.show(ui, &row_label(&label), colour, to);
            for &(column, across) in &columns {
                let Some(item) = source.item(row, column) else { continue };
                let field =
                    Field { rect: Rect::from_x_y_ranges(across, down), within: body, key: (Some(row), Some(column)) };
                field.show(
                    ui,
                    &item.text,
                    if item.opens { colours.accent } else { colours.text },
                    align(item.is_number),
                );
                if item.opens && field.button(ui, &format!("Open {}", item.text)).clicked() {
                    let heading = summary.column_axis().map(|_| format!(", {}", source.heading(row, column)));
                    let name = row_label(&label) + &heading.unwrap_or_default();
                    click = Some(Click::Open(Position { plane: view.plane, row: label.0, column }, name));
                }
            }
        }
        click
    }
}

/// How many columns and rows the keys ask to move by. A click gives a grid the keys.
fn keys(ui: &Ui, response: &Response) -> Vec2 {
    if response.clicked() {
        response.request_focus();
    }
    if !response.has_focus() {
        return Vec2::ZERO;
    }
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let (page, all) = (MAX_ROWS as f32, 1e18);
    let moves = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
        (Key::PageUp, Vec2::UP * page),
        (Key::PageDown, Vec2::DOWN * page),
        (Key::Home, Vec2::UP * all),
        (Key::End, Vec2::DOWN * all),
    ];
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f32;
    moves.into_iter().fold(Vec2::ZERO, |sum, (key, step)| sum + step * presses(key))
}

impl Source<'_> {
    fn page(&mut self, row: usize, column: usize) -> Option<&Page> {
        self.notebook.page(self.view, row, column)?.ok()
    }

    fn item(&mut self, row: usize, column: usize) -> Option<&Item> {
        Some(&self.page(row, column)?.items[row % Page::ROWS][column % Page::COLUMNS])
    }

    /// Asks for the rows that steady scrolling will reach next.
    fn prefetch(&mut self, top: usize, columns: Range<usize>) {
        let last = self.summary.rows() - 1;
        for row in [top.saturating_sub(Page::ROWS / 2), (top + Page::ROWS / 2).min(last)] {
            columns.clone().for_each(|column| _ = self.page(row, column));
        }
    }

    fn has_column_keys(&self) -> bool {
        self.summary.column_axis().is_some_and(|axis| self.summary.axes[axis].has_keys)
    }

    fn heading(&mut self, row: usize, column: usize) -> String {
        match (self.has_column_keys(), self.summary.column_axis()) {
            (true, _) => self.page(row, column).and_then(|it| it.columns[column % Page::COLUMNS].clone()),
            (false, axis) => Some(axis.map_or("item".into(), |_| column.to_string())),
        }
        .unwrap_or_default()
    }

    /// The names of the axes, for where they meet.
    fn corner(&self) -> String {
        let name = |axis: usize| self.summary.axes[axis].name.as_deref();
        match (name(self.summary.row_axis()), self.summary.column_axis().and_then(name)) {
            (rows, Some(columns)) => format!("{} \\ {columns}", rows.unwrap_or_default()),
            (rows, None) => rows.unwrap_or_default().into(),
        }
    }
}

/// The place of an item or a heading, which may be partly out of sight.
struct Field {
    rect: Rect,
    within: Rect,
    key: (Option<usize>, Option<usize>),
}

impl Field {
    fn show(&self, ui: &Ui, text: &str, colour: Color32, align: Align) {
        let inner = self.rect.shrink2(vec2(PADDING, 0.0));
        let mut job = LayoutJob::simple_singleline(text.into(), FONT, colour);
        job.wrap = TextWrapping::truncate_at_width(inner.width());
        let galley = ui.painter().layout_job(job);
        let response = ui.interact(self.rect.intersect(self.within), ui.scope_id().with(self.key), Sense::hover());
        let role = match self.key {
            (None, _) => Role::ColumnHeader,
            (_, None) => Role::RowHeader,
            _ => Role::Cell,
        };
        response.widget_info(|| WidgetInfo::labeled(role, true, text));
        if galley.elided {
            response.on_hover_text(text);
        }
        let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), inner);
        ui.painter_at(self.within).galley(place.min, galley, colour);
    }

    fn button(&self, ui: &Ui, name: &str) -> Response {
        let rect = self.rect.intersect(self.within);
        let response = ui.interact(rect, ui.scope_id().with((self.key, "button")), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 0, theme::colours(ui).accent.gamma_multiply(0.12));
        }
        response.on_hover_cursor(CursorIcon::PointingHand)
    }
}

fn row_label((position, key): &(usize, Option<String>)) -> String {
    key.clone().unwrap_or_else(|| position.to_string())
}

fn align(is_number: bool) -> Align {
    if is_number { Align::Max } else { Align::Min }
}
