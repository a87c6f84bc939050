//! A grid's scroll bar. It counts rows or columns in `f64`, since egui's `f32` points can't tell ten million apart.

use eframe::egui::{Rect, Role, Sense, Ui, WidgetInfo};

use crate::theme;

pub const THICKNESS: f32 = 10.0;
const SHORTEST_HANDLE: f32 = 24.0;

/// Shows a bar along `axis` of `track`, for a view of `visible` items whose first, at `position`, may be up to `end`.
pub fn show(ui: &mut Ui, track: Rect, axis: usize, position: &mut f64, visible: f64, end: f64) {
    let length = track.size()[axis];
    let handle = (length * (visible / (visible + end)) as f32).max(SHORTEST_HANDLE).min(length - 1.0);
    let travel = f64::from(length - handle);
    let start = |position: f64| track.min[axis] + (position / end * travel) as f32;

    let id = ui.scope_id().with(("bar", axis));
    let response = ui.interact(track, id, Sense::CLICK | Sense::DRAG);
    let name = ["Scroll the columns", "Scroll the rows"][axis];
    response.widget_info(|| WidgetInfo { value: Some(*position), ..WidgetInfo::labeled(Role::ScrollBar, true, name) });
    match response.interact_pointer_pos().map(|pointer| pointer[axis]) {
        Some(pointer) => {
            let grip = Some(pointer - start(*position)).filter(|grip| (0.0..=handle).contains(grip));
            let grip = ui.data_mut(|data| *data.get_temp_mut_or(id, grip.unwrap_or(handle / 2.0)));
            *position = (f64::from(pointer - grip - track.min[axis]) / travel * end).clamp(0.0, end);
        }
        None => ui.data_mut(|data| data.remove::<f32>(id)),
    }

    let mut shape = track;
    (shape.min[axis], shape.max[axis]) = (start(*position), start(*position) + handle);
    let strength = if response.hovered() || response.dragged() { 0.8 } else { 0.4 };
    ui.painter().rect_filled(shape.shrink(2.0), 3, theme::colours(ui).weak.gamma_multiply(strength));
}
