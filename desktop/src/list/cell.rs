//! One cell: its gutter, its source or its prose, its outputs, and the buttons that show under the pointer.

use burin_cells::{Cell, Kind, Status};
use eframe::egui::{
    Align, CursorIcon, Frame, Id, Layout, Margin, PointerButton, Popup, Rect, Role, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, WidgetInfo, pos2, vec2,
};

use super::{GUTTER, Scene, prose, status};
use crate::commands::{self, CellCommand, Command, Menu};
use crate::icons::{self, Icon};
use crate::output::{self, Outputs};
use crate::theme::{self, ROUNDING};

const PADDING: Margin = Margin::symmetric(12, 8);

/// How far from a cell's right edge its buttons start.
pub const TOOLBAR_INSET: f32 = 196.0;

impl Scene<'_> {
    /// Shows the cell at a position, from the top of `room`, and gives its height.
    pub fn cell(&mut self, ui: &mut Ui, cell: &Cell, at: usize, room: Rect, outputs: &mut Outputs) -> f32 {
        let (id, colours) = (Id::unique(("cell", cell.id)), theme::colours(ui));
        let name = format!("{} cell {}", if cell.kind == Kind::Code { "Code" } else { "Markdown" }, at + 1);
        let builder = UiBuilder::new().scope_id(id).max_rect(room.with_min_x(room.left() + GUTTER));
        let mut body = ui.new_child(builder.accessibility_role(Role::Group).accessibility_label(name));
        let commands_before = self.commands.len();

        if self.book.shows_source(cell) {
            self.source(&mut body, cell);
        } else {
            let shown = Frame::new().inner_margin(Margin { top: 4, bottom: 4, ..PADDING }).show(&mut body, |ui| {
                ui.take_available_width();
                prose::show(ui, self.markdown, &cell.text);
            });
            let is_double_click = ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
            if is_double_click && ui.rect_contains_pointer(shown.response.rect) {
                self.commands.push(Command::Cell(CellCommand::Edit));
            }
        }
        let status = self.book.notebook.status(cell.id);
        if output::has_any(&self.book.notebook, cell.id) {
            Frame::new().inner_margin(Margin { left: PADDING.left + 1, top: 3, ..Margin::ZERO }).show(
                &mut body,
                |ui| {
                    if matches!(status, Status::Stale(_) | Status::Queued) {
                        ui.multiply_opacity(0.55);
                    }
                    outputs.show(ui, &mut self.book.notebook, cell.id, self.commands);
                },
            );
        }

        let whole = room.with_max_y(body.min_rect().bottom());
        let is_pointed_at = ui.rect_contains_pointer(whole);
        if self.book.selected == cell.id {
            let bar = Rect::from_x_y_ranges(whole.left() + 4.0..=whole.left() + 7.0, whole.y_range());
            ui.painter().rect_filled(bar, 2, colours.accent);
        }
        self.gutter(&mut body, cell, whole.with_max_x(whole.left() + GUTTER), is_pointed_at);
        let is_on_toolbar = self.toolbar(&mut body, cell, whole, is_pointed_at);

        let is_pressed = (is_pointed_at || is_on_toolbar) && ui.input(|input| input.pointer.any_pressed());
        let has_command =
            self.commands[commands_before..].iter().any(|it| matches!(it, Command::Cell(_) | Command::Run(_)));
        if (is_pressed || has_command) && self.book.selected != cell.id {
            self.book.select(cell.id);
            ui.ctx().request_repaint();
        }
        whole.height()
    }

    fn source(&mut self, ui: &mut Ui, cell: &Cell) {
        let (colours, status) = (theme::colours(ui), self.book.notebook.status(cell.id));
        let margin = Margin { right: if cell.kind == Kind::Code { status::WIDTH } else { PADDING.right }, ..PADDING };
        let frame = Frame::new().fill(colours.well).corner_radius(ROUNDING).inner_margin(margin);
        let padding = ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
            frame.show(ui, |ui| {
                ui.take_available_width();
                self.book.editors.show(ui, cell.id, self.errors.get(&cell.id).cloned())
            })
        });
        if padding.inner.inner.gained_focus() {
            self.book.select(cell.id);
        }
        let rect = padding.response.rect;
        if padding.response.clicked() {
            self.commands.push(Command::Cell(CellCommand::Edit));
        }
        let border = match status {
            _ if self.book.editors.focused() == Some(cell.id) => colours.accent,
            Status::Failed => colours.error.gamma_multiply(0.6),
            Status::Stale(_) => colours.warning.gamma_multiply(0.6),
            _ => colours.line,
        };
        ui.painter().rect_stroke(rect, ROUNDING, Stroke::new(1.0, border), StrokeKind::Inside);
        status::label(ui, &self.book.notebook, cell.id, rect);
    }

    /// Dragging it moves the cell. That of code holds its button for running, which shows its status.
    fn gutter(&mut self, ui: &mut Ui, cell: &Cell, rect: Rect, is_pointed_at: bool) {
        let handle = ui.interact(rect, ui.scope_id().with("gutter"), Sense::CLICK | Sense::DRAG);
        handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Drag to move the cell"));
        let handle = handle.on_hover_and_drag_cursor(CursorIcon::Grab);
        if handle.drag_started() {
            *self.dragged = Some(cell.id);
        }
        handle.context_menu(|ui| self.menu(ui));
        if cell.kind == Kind::Code {
            let centre = pos2(rect.right() - 19.0, rect.top() + 18.0);
            self.commands.extend(status::button(ui, &self.book.notebook, cell.id, centre, is_pointed_at));
        }
    }

    /// It sits on the cell's top edge. Gives whether the pointer is on it.
    fn toolbar(&mut self, ui: &mut Ui, cell: &Cell, whole: Rect, is_pointed_at: bool) -> bool {
        let (colours, menu) = (theme::colours(ui), ui.scope_id().with("menu"));
        let rect = Rect::from_min_size(whole.right_top() + vec2(-TOOLBAR_INSET, -13.0), vec2(122.0, 24.0));
        let is_on_it = ui.rect_contains_pointer(rect);
        if !(is_pointed_at || is_on_it || Popup::is_id_open(ui.ctx(), menu)) || self.dragged.is_some() {
            return false;
        }
        ui.painter().rect(rect, ROUNDING, colours.popup, Stroke::new(1.0, colours.line), StrokeKind::Outside);
        let builder = UiBuilder::new().scope_id(menu.with("bar")).max_rect(rect.shrink(1.0));
        let ui = &mut ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (2.0, 20.0);
        let first = match cell.kind {
            Kind::Markdown if self.book.shows_source(cell) => (Icon::Tick, Command::Run(commands::Then::Stay)),
            Kind::Markdown => (Icon::Edit, Command::Cell(CellCommand::Edit)),
            Kind::Code => (Icon::Add, Command::Cell(CellCommand::Write(Kind::Code, None))),
        };
        let others =
            [(Icon::Up, CellCommand::MoveUp), (Icon::Down, CellCommand::MoveDown), (Icon::Delete, CellCommand::Delete)];
        for (icon, command) in [first].into_iter().chain(others.map(|(icon, it)| (icon, Command::Cell(it)))) {
            self.commands.extend(command.button(ui, Some(icon), "", None));
        }
        let more = icons::button(ui, Some(Icon::More), "", "More for this cell", None);
        Popup::menu(&more).id(menu).show(|ui| self.menu(ui));
        is_on_it
    }

    fn menu(&mut self, ui: &mut Ui) {
        self.commands.extend(commands::menu(ui, commands::entries_of(Menu::Cell), |_| None));
    }
}
