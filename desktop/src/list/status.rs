//! How a cell's status shows: as a word in its corner, and as the button in its gutter.

use std::time::Duration;

use burin_cells::{CellId, Notebook, Status};
use eframe::egui::{Align2, Pos2, Rect, Role, Sense, Stroke, TextStyle, Ui, Vec2, WidgetInfo, vec2};

use crate::commands::{Command, Then};
use crate::icons::Icon;
use crate::theme;

/// The room that the word needs at the right of the code.
pub const WIDTH: i8 = 70;

/// How often the elapsed time is brought up to date.
const TICK: Duration = Duration::from_millis(100);

/// Writes the status in the corner of the code's frame.
pub fn label(ui: &Ui, notebook: &Notebook, cell: CellId, frame: Rect) {
    let colours = theme::colours(ui);
    let took = || duration(notebook.took(cell).unwrap_or_default());
    let (word, colour, mut about) = match notebook.status(cell) {
        Status::NotRun => return,
        Status::Queued => ("queued".into(), colours.weak, "Waiting for the cells above".into()),
        Status::Running(since) => {
            ui.ctx().request_repaint_after(TICK);
            let elapsed = format!("{:.1} s", since.elapsed().as_secs_f32());
            (elapsed.clone(), colours.accent, format!("Running for {elapsed}"))
        }
        Status::Asking => ("input".into(), colours.accent, "Waiting for input".into()),
        Status::Fresh => (took(), colours.weak, format!("Up to date. It took {}", took())),
        Status::Failed => ("error".into(), colours.error, format!("Failed after {}", took())),
        Status::Stale(why) => ("stale".into(), colours.warning, format!("Stale. {}", why.explanation())),
    };
    let mark = if notebook.used_outside(cell) {
        about += ". It used files, the network, the clock or input, so it never reruns by itself";
        "⇄ "
    } else {
        ""
    };
    let (corner, font) = (frame.right_top() + vec2(-10.0, 18.0), TextStyle::Small.resolve(ui.style()));
    let rect = ui.painter().text(corner, Align2::RIGHT_CENTER, format!("{mark}{word}"), font, colour);
    let response = ui.interact(rect.expand(4.0), ui.scope_id().with("status"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Status, true, &about));
    response.on_hover_text(about);
}

/// It runs the cell, or stops it. Until the pointer comes to the cell, it shows the status instead.
pub fn button(ui: &Ui, notebook: &Notebook, cell: CellId, centre: Pos2, is_pointed_at: bool) -> Option<Command> {
    let (colours, status, painter) = (theme::colours(ui), notebook.status(cell), ui.painter());
    let is_running = matches!(status, Status::Running(_) | Status::Asking);
    let (name, command) =
        if is_running { ("Stop this cell", Command::Stop) } else { ("Run this cell", Command::Run(Then::Stay)) };
    let response =
        ui.interact(Rect::from_center_size(centre, Vec2::splat(26.0)), ui.scope_id().with("run"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if response.hovered() || response.has_focus() {
        painter.circle_filled(centre, 13.0, colours.button);
    }
    match status {
        _ if is_running => Icon::Stop.paint(painter, centre, colours.accent),
        _ if is_pointed_at => Icon::Run.paint(painter, centre, colours.accent),
        Status::Fresh => Icon::Tick.paint(painter, centre, colours.good),
        Status::Failed => Icon::Close.paint(painter, centre, colours.error),
        Status::Stale(_) => Icon::Restart.paint(painter, centre, colours.warning),
        Status::Queued => _ = painter.circle_stroke(centre, 4.5, Stroke::new(1.4, colours.weak)),
        _ => Icon::Run.paint(painter, centre, colours.weak.gamma_multiply(0.5)),
    }
    response.on_hover_text(name).clicked().then_some(command)
}

fn duration(time: Duration) -> String {
    match time.as_millis() {
        ..1000 => format!("{} ms", time.as_millis().max(1)),
        1000..60_000 => format!("{:.1} s", time.as_secs_f32()),
        _ => format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60),
    }
}
