//! The command palette: every command, found by typing part of its title.

use eframe::egui::{
    Align2, Button, Context, Frame, Id, Key, Modal, Modifiers, Role, ScrollArea, TextEdit, Ui, WidgetInfo, vec2,
};

use crate::app::Outcome;
use crate::commands::{Command, Entry, Menu};

#[derive(Default)]
pub struct Palette {
    query: String,
    chosen: usize,
}

impl Palette {
    pub fn show(&mut self, ctx: &Context, entries: &[Entry]) -> Outcome<Command> {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let frame = Frame::window(&ctx.global_style()).inner_margin(10);
        let modal = Modal::new(id).area(area).frame(frame).show(ctx, |ui| self.contents(ui, entries));
        if modal.should_close() { Outcome::Cancelled } else { modal.inner.map_or(Outcome::Open, Outcome::Chosen) }
    }

    fn contents(&mut self, ui: &mut Ui, entries: &[Entry]) -> Option<Command> {
        ui.set_width(520.0);
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let (step, is_entered) = (presses(Key::ArrowDown) - presses(Key::ArrowUp), presses(Key::Enter) > 0);
        let id = Id::unique("palette's query");
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.query).id(id).hint_text("Type a command").margin(vec2(10.0, 7.0));
        let is_changed = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Command").changed();

        let found = matches(&self.query, entries);
        if found.is_empty() {
            ui.weak("No command has that name.");
            return None;
        }
        let from = if is_changed { 0 } else { self.chosen as isize };
        self.chosen = (from + step).rem_euclid(found.len() as isize) as usize;
        let mut picked = is_entered.then_some(self.chosen);
        let height = (ui.ctx().content_rect().height() - 190.0).min(400.0).min(found.len() as f32 * 28.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (at, entry) in found.iter().enumerate() {
                let title = title(entry);
                let row = Button::selectable(at == self.chosen, &title).shortcut_text(entry.shortcut(ui.ctx()));
                let row = ui.add(row.truncate().min_size(vec2(ui.available_width(), 28.0)));
                row.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, at == self.chosen, &title));
                if at == self.chosen && (step != 0 || is_changed) {
                    row.scroll_to_me(None);
                }
                picked = row.clicked().then_some(at).or(picked);
            }
        });
        picked.map(|at| found[at].command.clone())
    }
}

/// The entries that every word of a query fits, best first.
fn matches<'a>(query: &str, entries: &'a [Entry]) -> Vec<&'a Entry> {
    let fit = |entry: &'a Entry| {
        let title = title(entry);
        let words = query.split_whitespace().map(|word| burin_ide_core::fit(word, &title).map(usize::from));
        let shortness = if query.is_empty() { 0 } else { title.len() };
        Some(((words.sum::<Option<usize>>()?, shortness), entry))
    };
    let mut found: Vec<_> = entries.iter().filter(|entry| entry.command != Command::Palette).filter_map(fit).collect();
    found.sort_by_key(|(fit, _)| *fit);
    found.into_iter().map(|(_, entry)| entry).collect()
}

fn title(entry: &Entry) -> String {
    format!("{}{}", if entry.menu == Menu::Recent { "Open recent: " } else { "" }, entry.title)
}
