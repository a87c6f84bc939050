//! The scrolling list of cells. One that is out of sight costs only an addition: its height, as last measured.

mod cell;
pub mod prose;
mod status;

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use burin_cells::{Cell, CellId, Kind, Status};
use eframe::egui::{Align, Id, Label, Layout, Rangef, Rect, RichText, ScrollArea, Stroke, Ui, UiBuilder, pos2, vec2};
use egui_commonmark::CommonMarkCache;

use crate::book::Book;
use crate::commands::{CellCommand, Command, Destination};
use crate::icons::{self, Icon};
use crate::output::Outputs;
use crate::theme;

/// The widest that cells grow, with their gutter.
const MAX_WIDTH: f32 = 1040.0;
const GUTTER: f32 = 46.0;
const GAP: f32 = 18.0;

/// How far beyond the window cells are laid out, so that they are measured before they are seen.
const OVERSCAN: f32 = 120.0;

#[derive(Default)]
pub struct List {
    cells: HashMap<CellId, State>,
    markdown: CommonMarkCache,
    /// Where to scroll so that what is in sight stays still, after a cell above it has changed height.
    corrected_offset: Option<f32>,
    /// The cell that is being dragged by its gutter.
    dragged: Option<CellId>,
}

#[derive(Default)]
struct State {
    height: Option<f32>,
    outputs: Outputs,
}

/// What showing a cell works with.
struct Scene<'a> {
    book: &'a mut Book,
    commands: &'a mut Vec<Command>,
    markdown: &'a mut CommonMarkCache,
    dragged: &'a mut Option<CellId>,
    /// Where the errors that still stand have happened.
    errors: HashMap<CellId, Range<usize>>,
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, book: &mut Book, recent: &[PathBuf], commands: &mut Vec<Command>) {
        if self.cells.len() > book.document().cells().len() {
            self.cells.retain(|id, _| book.document().cell(*id).is_some());
        }
        book.followed.take_if(|_| ui.input(|input| input.is_scrolling() || input.pointer.any_pressed()));
        // A notebook that has just been opened starts at its top.
        let offset = self.corrected_offset.take().or(self.cells.is_empty().then_some(0.0));
        let mut area = ScrollArea::vertical().id_salt("cells").auto_shrink(false).animated(false);
        if let Some(offset) = offset {
            area = area.vertical_scroll_offset(offset);
        }
        let shown = area.show(ui, |ui| {
            let (all, width) = (ui.max_rect(), (ui.available_width() - 28.0).min(MAX_WIDTH));
            let left = (all.center().x - width / 2.0 - 8.0).round();
            let across = Rangef::new(left, left + width);
            let (bottom, shift) = self.cells(ui, book, across, commands);
            let below = Rect::from_min_size(pos2(left + GUTTER, bottom), vec2(width - GUTTER, 160.0));
            ui.scope_builder(UiBuilder::new().scope_id(Id::unique("below the cells")).max_rect(below), |ui| {
                ui.take_available_space();
                footer(ui, book, recent, commands);
            });
            shift
        });
        if shown.inner != 0.0 {
            self.corrected_offset = Some(shown.state.clamped_offset().y + shown.inner);
            ui.ctx().request_discard("a cell above the window changed height");
            ui.ctx().request_repaint();
        }
    }

    /// Gives where the cells end, and by how much those above the window have grown.
    fn cells(&mut self, ui: &mut Ui, book: &mut Book, across: Rangef, commands: &mut Vec<Command>) -> (f32, f32) {
        let (sight, wanted, focused) = (ui.clip_rect().y_range(), book.wanted.take(), book.editors.focused());
        let count = book.document().cells().len();
        let errors = errors(book);
        let mut scene = Scene { book, commands, markdown: &mut self.markdown, dragged: &mut self.dragged, errors };
        let (mut top, mut shift, mut gaps) = (ui.max_rect().top() + GAP + 4.0, 0.0, Vec::new());
        for at in 0..count {
            let cell = &scene.book.document().cells()[at];
            let state = self.cells.entry(cell.id).or_default();
            let old = *state.height.get_or_insert_with(|| estimate(cell));
            let is_needed = [wanted, focused, *scene.dragged].contains(&Some(cell.id))
                || scene.book.notebook.status(cell.id) == Status::Asking;
            let mut height = old;
            if is_needed || Rangef::new(top, top + old).intersects(sight.expand(OVERSCAN)) {
                let cell = cell.clone();
                let room = Rect::from_x_y_ranges(across, top..=f32::INFINITY);
                height = scene.cell(ui, &cell, at, room, &mut state.outputs).ceil();
                state.height = Some(height);
                if wanted == Some(cell.id) && focused != wanted {
                    let start = Rect::from_x_y_ranges(across, top - GAP..=top + (height + GAP).min(sight.span() / 2.0));
                    ui.scroll_to_rect(start, None);
                } else if scene.book.followed == Some(cell.id) && height > old {
                    let last_lines = top + (estimate(&cell) - 80.0).max(0.0) - GAP;
                    let next_cell = (top + height + 4.0 * GAP).min(last_lines + sight.span() - GAP);
                    ui.scroll_to_rect(Rect::from_x_y_ranges(across, last_lines..=next_cell), None);
                } else if top + old <= sight.min && wanted.is_none() {
                    shift += height - old;
                }
                gaps.push((at, top - GAP / 2.0));
            }
            top += height + GAP;
        }
        let across = Rangef::new(across.min + GUTTER, across.max);
        let clear_of_tools = Rangef::new(across.min, across.max - cell::TOOLBAR_INSET);
        if self.dragged.is_some() {
            gaps.push((count, top - GAP / 2.0));
            self.follow_drag(ui, book, &gaps, across, commands);
        } else if let Some(&(at, y)) = gaps.iter().find(|(_, y)| ui.rect_contains_pointer(gap(clear_of_tools, *y))) {
            inserter(ui, gap(across, y), at, commands);
        }
        (top, shift)
    }

    /// Marks the gap that a dragged cell would go to, and moves it there when it is let go.
    fn follow_drag(
        &mut self,
        ui: &Ui,
        book: &Book,
        gaps: &[(usize, f32)],
        across: Rangef,
        commands: &mut Vec<Command>,
    ) {
        let (pointer, is_held) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let from = self.dragged.and_then(|cell| book.document().position(cell));
        self.dragged.take_if(|_| !is_held);
        let (Some(pointer), Some(from)) = (pointer, from) else { return };
        let distance = |gap: &&(usize, f32)| (gap.1 - pointer.y).abs() as u32;
        let Some(&(at, y)) = gaps.iter().min_by_key(distance) else { return };
        ui.painter().hline(across, y, Stroke::new(2.0, theme::colours(ui).accent));
        let beyond = ui.clip_rect().y_range().shrink(30.0).clamp(pointer.y) - pointer.y;
        if !is_held {
            commands.push(Command::Cell(CellCommand::MoveTo(at - usize::from(at > from))));
        } else if beyond != 0.0 {
            ui.scroll_with_delta(vec2(0.0, beyond / 3.0));
            ui.ctx().request_repaint();
        }
    }
}

fn errors(book: &Book) -> HashMap<CellId, Range<usize>> {
    let cells = book.document().cells().iter().filter(|cell| book.notebook.status(cell.id) == Status::Failed);
    cells.flat_map(|cell| book.notebook.failure_sites(cell.id).into_iter().rev()).collect()
}

/// The height of a cell that has never been shown.
fn estimate(cell: &Cell) -> f32 {
    20.0 + 22.0 * cell.text.lines().count().max(1) as f32
}

fn gap(across: Rangef, y: f32) -> Rect {
    Rect::from_x_y_ranges(across, Rangef::point(y).expand(GAP / 2.0))
}

/// The buttons that show in the gap before a position, while the pointer is there.
fn inserter(ui: &mut Ui, gap: Rect, at: usize, commands: &mut Vec<Command>) {
    let colours = theme::colours(ui);
    ui.painter().hline(gap.x_range(), gap.center().y, Stroke::new(1.0, colours.line));
    let place = Rect::from_center_size(gap.center(), vec2(150.0, GAP));
    ui.painter().rect_filled(place.expand2(vec2(6.0, 0.0)), 0, colours.page);
    let layout = Layout::left_to_right(Align::Center);
    let mut ui = ui.new_child(UiBuilder::new().scope_id(Id::unique("inserter")).max_rect(place).layout(layout));
    icons::make_small(&mut ui);
    add_buttons(&mut ui, at, "here", commands);
}

fn add_buttons(ui: &mut Ui, at: usize, place: &str, commands: &mut Vec<Command>) {
    ui.visuals_mut().override_text_color = Some(theme::colours(ui).weak);
    for (kind, label) in [(Kind::Code, "Code"), (Kind::Markdown, "Markdown")] {
        if icons::button(ui, Some(Icon::Add), label, &format!("Add {label} {place}"), None).clicked() {
            commands.push(Command::Cell(CellCommand::Write(kind, Some(at))));
        }
    }
}

/// What comes after the last cell. A blank notebook says how to begin.
fn footer(ui: &mut Ui, book: &Book, recent: &[PathBuf], commands: &mut Vec<Command>) {
    ui.horizontal(|ui| add_buttons(ui, book.document().cells().len(), "at the end", commands));
    if !book.is_blank() {
        return;
    }
    ui.add_space(28.0);
    ui.heading("Start here");
    ui.add_space(2.0);
    ui.weak("Type an expression, then press Shift+Enter to run it.");
    if let Some(step) = book.editors.first_step() {
        ui.weak(step);
    }
    ui.weak("Click a glyph in the bar above, or rest the pointer on it to see its name, its keys and an example.");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("To explore data, drop a CSV or JSON file on this window, or");
        commands.extend(ui.link("choose one.").clicked().then_some(Command::ReadData));
    });
    if burin_course::has_lessons(book.hosted) {
        ui.add_space(22.0);
        ui.heading(format!("New to {}?", book.hosted.records.title));
        ui.weak("Short lessons take you from a first glyph to a real analysis, and mark your answers as you go.");
        commands.extend(ui.add(theme::main_button(ui, "Start the lessons")).clicked().then_some(Command::Learn));
    }
    if !recent.is_empty() {
        ui.add_space(22.0);
        ui.heading("Recent files");
    }
    for path in recent {
        ui.horizontal(|ui| {
            let is_clicked = ui.link(path.file_name().unwrap_or_default().to_string_lossy()).clicked();
            commands.extend(is_clicked.then(|| Command::Go(Destination::File(path.clone()))));
            let folder = RichText::new(path.parent().unwrap_or(path).display().to_string()).small().weak();
            ui.add(Label::new(folder).truncate());
        });
    }
}
