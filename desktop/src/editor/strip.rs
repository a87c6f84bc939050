//! The strip that shows the statement at the caret as the tree that it will run as.
//!
//! Each node has a column of its own, in the order of the code, so a deep tree can be flattened to fit.

use burin_eval_core::words::first_line;
use burin_ide_core::Node;
use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Align2, FontId, Layout, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextFormat, Ui, WidgetInfo, accesskit,
    pos2, vec2,
};

use super::view::with_code;
use super::{Editors, colour};
use crate::theme;

const HEIGHT: f32 = 92.0;
const NODE_HEIGHT: f32 = 22.0;
const GAP: f32 = 12.0;
const MOST_NODES: usize = 300;
const LONGEST_LABEL: usize = 28;

struct Placed<'a> {
    node: &'a Node,
    depth: usize,
    /// The columns of its children.
    children: Vec<usize>,
}

impl Editors {
    pub fn strip(&mut self, ui: &mut Ui) {
        let pointed = self.pointed.take();
        ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(vec2(ui.available_width(), HEIGHT));
            if let Some(notice) = self.notice.as_ref().filter(|_| self.renaming.is_none()) {
                ui.label(with_code(ui, notice, theme::colours(ui).warning));
            } else if let Some(tree) = self.statement.as_ref().and_then(|it| it.tree.as_ref()) {
                let shown = ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| show_tree(ui, tree));
                self.pointed = shown.inner.map(|it| it.range.into());
            } else {
                ui.weak("The statement at the caret shows here, as the tree that it will run as.");
            }
        });
        if self.pointed != pointed {
            ui.ctx().request_repaint();
        }
    }
}

/// Gives the node that the pointer is over.
fn show_tree<'a>(ui: &mut Ui, tree: &'a Node) -> Option<&'a Node> {
    let mut columns = Vec::new();
    place(tree, 0, &mut columns);
    if columns.len() > MOST_NODES {
        ui.weak("This statement is too large to draw as a tree.");
        return None;
    }
    let colours = theme::colours(ui);
    let labels: Vec<_> = columns.iter().map(|it| ui.painter().layout_job(label(ui, it.node))).collect();
    let width: f32 = labels.iter().map(|it| it.size().x + 2.0 * GAP).sum();
    let (room, response) = ui.allocate_exact_size(vec2(width.max(ui.available_width()), HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(accesskit::Role::Label, true, format!("Runs as {}", spoken(tree))));

    let levels = columns.iter().map(|it| it.depth).max().unwrap_or_default() as f32;
    let drop = ((HEIGHT - NODE_HEIGHT - 6.0) / levels).min(NODE_HEIGHT + 8.0);
    let (mut left, top) =
        (room.center().x - (width - GAP) / 2.0, room.center().y - (levels * drop + NODE_HEIGHT) / 2.0);
    let boxes = columns.iter().zip(&labels).map(|(placed, label)| {
        let rect =
            Rect::from_min_size(pos2(left, top + placed.depth as f32 * drop), vec2(label.size().x + GAP, NODE_HEIGHT));
        left = rect.right() + GAP;
        rect
    });
    let (boxes, painter) = (boxes.collect::<Vec<_>>(), ui.painter());
    for (placed, parent) in columns.iter().zip(&boxes) {
        for child in placed.children.iter().map(|&it| boxes[it]) {
            let corner = pos2(child.center().x, parent.center().y);
            painter.line(vec![parent.center(), corner, child.center()], Stroke::new(1.0, colours.weak));
        }
    }
    let pointed = response.hover_pos().and_then(|point| boxes.iter().position(|it| it.contains(point)));
    for (at, (rect, label)) in boxes.iter().zip(labels).enumerate() {
        let fill = if pointed == Some(at) { colours.selection } else { colours.page };
        painter.rect(*rect, theme::ROUNDING, fill, Stroke::new(1.0, colours.line), StrokeKind::Inside);
        painter.galley(Align2::CENTER_CENTER.align_size_within_rect(label.size(), *rect).min, label, colours.text);
    }
    pointed.map(|it| columns[it].node)
}

/// Gives the node's own column, which is in the middle of its children's.
fn place<'a>(node: &'a Node, depth: usize, columns: &mut Vec<Placed<'a>>) -> usize {
    let (before, after) = node.children.split_at(node.children.len() / 2);
    let mut children: Vec<_> = before.iter().map(|it| place(it, depth + 1, columns)).collect();
    let column = columns.len();
    columns.push(Placed { node, depth, children: Vec::new() });
    children.extend(after.iter().map(|it| place(it, depth + 1, columns)));
    columns[column].children = children;
    column
}

fn label(ui: &Ui, node: &Node) -> LayoutJob {
    let (mut job, colours) = (LayoutJob::default(), theme::colours(ui));
    let shape = node.shape.as_ref().filter(|it| *it != "[]");
    for (text, font, colour) in [
        (Some(&node.label), FontId::monospace(14.0), colour(node.role, ui.visuals().dark_mode)),
        (node.name.as_ref(), FontId::proportional(12.0), colours.text),
        (shape, FontId::proportional(11.0), colours.weak),
    ] {
        if let Some(text) = text.filter(|it| !it.is_empty()) {
            let short = first_line(text, LONGEST_LABEL);
            let format = TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
            job.append(&short, if job.is_empty() { 0.0 } else { 6.0 }, format);
        }
    }
    job
}

/// The tree for a screen reader: `add (2, 3)`.
fn spoken(node: &Node) -> String {
    let (name, children) =
        (node.name.as_ref().unwrap_or(&node.label), Vec::from_iter(node.children.iter().map(spoken)));
    if children.is_empty() { name.clone() } else { format!("{name} ({})", children.join(", ")) }
}
