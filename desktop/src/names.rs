//! The panel of the names in scope, with their shapes.

use burin_cells::CellId;
use burin_eval_core::Listing;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, CursorIcon, FontId, RichText, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};

use crate::book::Book;
use crate::commands::Command;
use crate::{fonts, theme};

const ROW_HEIGHT: f32 = 24.0;

/// Those that only later cells define come last, and are fainter.
pub fn show(ui: &mut Ui, book: &Book, commands: &mut Vec<Command>) {
    ui.label(RichText::new("Names").font(fonts::bold(14.0)));
    let mut names = book.notebook.names(book.selected);
    let in_scope = names.len();
    let mut later = book.document().cells().last().map(|last| book.notebook.names(last.id)).unwrap_or_default();
    later.retain(|(it, _)| names.binary_search_by_key(&&it.name, |(known, _)| &known.name).is_err());
    names.append(&mut later);
    if names.is_empty() {
        ui.weak("When cells have run, the names that they define are listed here with their shapes.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, names.len(), |ui, rows| {
        for at in rows {
            commands.extend(row(ui, names[at], at < in_scope));
        }
    });
}

fn row(ui: &mut Ui, (listing, cell): (&Listing, CellId), is_in_scope: bool) -> Option<Command> {
    let colours = theme::colours(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let whole = || format!("{}: {}", listing.name, listing.description);
    response.widget_info(|| WidgetInfo::labeled(Role::Link, true, whole()));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::ROUNDING, colours.button);
    }
    let mut room = rect.shrink2(vec2(4.0, 0.0));
    let name = (&listing.name, FontId::monospace(13.5), colours.text, Align2::LEFT_CENTER, 0.6);
    let description =
        (&listing.description, TextStyle::Small.resolve(ui.style()), colours.weak, Align2::RIGHT_CENTER, 1.0);
    for (text, font, colour, side, share) in [name, description] {
        let colour = colour.gamma_multiply(if is_in_scope { 1.0 } else { 0.7 });
        let mut job = LayoutJob::simple_singleline(text.clone(), font, colour);
        job.wrap = TextWrapping::truncate_at_width(room.width() * share);
        let galley = ui.painter().layout_job(job);
        let place = side.align_size_within_rect(galley.size(), room);
        ui.painter().galley(place.min, galley, colour);
        room.min.x = place.right() + 10.0;
    }
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.label(whole());
        ui.weak(if is_in_scope { "Click to go to its cell" } else { "A cell below the selected one defines it" });
    });
    response.clicked().then_some(Command::Show(cell))
}
