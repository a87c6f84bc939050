//! A step's arguments and result, item by item. Pointing at an item of the result lights the items that it came from.

use burin_eval_core::trace::{Kind, Origin, Shown, Step};
use eframe::egui::{Align2, Color32, FontId, Rect, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use crate::theme;

const ITEM_HEIGHT: f32 = 24.0;
/// The room between two planes.
const PLANE_GAP: f32 = 8.0;
/// A longer vector goes on in another row.
const WIDEST: f32 = 300.0;

pub fn show(ui: &mut Ui, step: &Step) {
    // The arguments are drawn first, so they go by where the pointer was in the last frame.
    let id = ui.scope_id().with("pointed");
    let pointed: Option<usize> = ui.data(|data| data.get_temp(id)).flatten();
    let origins = pointed.and_then(|item| step.origins.get(item)).map_or(&[][..], Vec::as_slice);
    let mut now = None;
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 22.0;
        for (input, shown) in step.inputs.iter().enumerate() {
            let side = if step.inputs.len() == 2 { ["Left", "Right"][input] } else { "Argument" };
            let title = if step.kind == Kind::Call && step.inputs.len() <= 2 { side } else { &shown.label };
            value(ui, title, shown, &|item| origins.contains(&Origin { input, item }));
        }
        for (at, shown) in step.outputs.iter().enumerate() {
            let title = if shown.label.is_empty() { "Result" } else { &shown.label };
            let under = value(ui, title, shown, &|item| at == 0 && pointed == Some(item) && !origins.is_empty());
            now = now.or(under.filter(|_| at == 0));
        }
    });
    if step.origins.iter().any(|it| !it.is_empty()) {
        ui.add_space(4.0);
        ui.label(RichText::new("Point at an item of the result to see where it came from.").small().weak());
    }
    if now != pointed {
        ui.data_mut(|data| data.insert_temp(id, now));
        ui.ctx().request_repaint();
    }
}

/// Gives the item that the pointer is over.
fn value(ui: &mut Ui, title: &str, shown: &Shown, is_lit: &dyn Fn(usize) -> bool) -> Option<usize> {
    let column = ui.vertical(|ui| {
        let shape: Vec<_> = shown.shape.iter().map(usize::to_string).collect();
        let heading = if shape.is_empty() { title.into() } else { format!("{title} · shape [{}]", shape.join(" ")) };
        ui.label(RichText::new(heading).small().weak());
        if shown.items.is_empty() {
            ui.monospace(&shown.text);
            return None;
        }
        let pointed = items(ui, title, shown, is_lit);
        let count = shown.shape.iter().fold(1, |count: usize, &axis| count.saturating_mul(axis));
        if shown.items.len() < count {
            ui.label(RichText::new(format!("The first {} of {count} items", shown.items.len())).small().weak());
        }
        pointed
    });
    column.inner
}

fn items(ui: &mut Ui, title: &str, shown: &Shown, is_lit: &dyn Fn(usize) -> bool) -> Option<usize> {
    let colours = theme::colours(ui);
    let lay_out =
        |text: &String| ui.painter().layout_no_wrap(text.clone(), FontId::monospace(14.0), Color32::PLACEHOLDER);
    let texts: Vec<_> = shown.items.iter().map(lay_out).collect();
    let size =
        texts.iter().fold(vec2(ITEM_HEIGHT, ITEM_HEIGHT), |size, it| size.max((it.size() + vec2(12.0, 6.0)).ceil()));
    let (columns, plane) = match shown.shape[..] {
        [.., rows, columns] => (columns.max(1), rows.max(1)),
        _ => (((WIDEST / size.x) as usize).max(1), usize::MAX),
    };
    let corner = |item: usize| {
        let (row, column) = (item / columns, item % columns);
        vec2(column as f32 * size.x, row as f32 * size.y + (row / plane) as f32 * PLANE_GAP)
    };
    let (id, room) =
        ui.allocate_space(vec2(columns.min(texts.len()) as f32 * size.x, corner(texts.len() - 1).y + size.y));
    let mut pointed = None;
    for (item, text) in texts.into_iter().enumerate() {
        let rect = Rect::from_min_size(room.min + corner(item), size).shrink(1.0);
        let response = ui.interact(rect, id.with(item), Sense::hover());
        response.widget_info(|| {
            let state = if is_lit(item) { ", lit" } else { "" };
            WidgetInfo::labeled(Role::Cell, true, format!("{title} {item}: {}{state}", shown.items[item]))
        });
        pointed = pointed.or(response.hovered().then_some(item));
        let lit = colours.page.blend(theme::spotlight(ui)).blend(theme::spotlight(ui));
        let (fill, line) = if is_lit(item) { (lit, colours.warning) } else { (colours.page, colours.line) };
        ui.painter().rect(rect, 3, fill, Stroke::new(1.0, line), StrokeKind::Inside);
        ui.painter().galley(Align2::CENTER_CENTER.align_size_within_rect(text.size(), rect).min, text, colours.text);
    }
    pointed
}
