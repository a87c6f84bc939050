//! The menus and buttons along the top, and the status along the bottom.

use burin_cells::{Kind, Status};
use burin_eval_core::words::counted;
use eframe::egui::{
    Align, Frame, Label, Layout, Margin, MenuBar, Panel, ProgressBar, RichText, Separator, Sides, TextStyle, Ui,
};

use super::App;
use super::messages::announce;
use crate::commands::{self, CellCommand, Command, Entry, Menu, Then};
use crate::icons::Icon;
use crate::preferences::{Shade, Side};
use crate::theme;

/// A narrower window has no room for words beside the icons.
const WIDE: f32 = 1000.0;

impl App {
    pub(super) fn bars(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let frame = Frame::new().fill(theme::colours(ui).panel).inner_margin(Margin::symmetric(8, 5));
        Panel::top("menus").frame(frame).show(ui, |ui| {
            MenuBar::new().ui(ui, |ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 8.0);
                self.menus(ui, commands);
                self.tools(ui, commands);
            })
        });
        if self.preferences.glyph_bar {
            Panel::top("glyphs").frame(frame).show(ui, |ui| self.editors().glyph_bar(ui));
        }
        Panel::bottom("status").frame(frame.inner_margin(Margin::symmetric(12, 2))).show(ui, |ui| {
            ui.style_mut().override_text_style = Some(TextStyle::Small);
            let hint = |ui: &mut Ui| {
                let place = format!("Cell {} of {}", self.book.position() + 1, self.book.document().cells().len());
                if self.learn.is_none() {
                    announce(&ui.weak(place));
                    ui.add_space(8.0);
                }
                announce(&ui.add(Label::new(self.hint(ui)).truncate().selectable(false)));
            };
            Sides::new().shrink_left().show(ui, hint, |ui| self.status(ui, commands));
        });
    }

    fn menus(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let menus = [Menu::File, Menu::Edit, Menu::Cell, Menu::Run, Menu::View];
        for (menu, title) in menus.into_iter().zip(["File", "Edit", "Cell", "Run", "View"]) {
            ui.menu_button(title, |ui| {
                let entries = commands::entries(&self.preferences);
                let mut list = |ui: &mut Ui, is_wanted: &dyn Fn(&Entry) -> bool| {
                    commands.extend(commands::menu(ui, entries.iter().filter(|it| is_wanted(it)), |it| self.is_on(it)));
                };
                let is_early = |entry: &Entry| menu != Menu::File || entry.group <= 1;
                list(ui, &|entry| entry.menu == menu && is_early(entry));
                if menu == Menu::File {
                    ui.add_enabled_ui(!self.preferences.recent.is_empty(), |ui| {
                        ui.menu_button("Open recent", |ui| list(ui, &|entry| entry.menu == Menu::Recent));
                    });
                    ui.separator();
                    list(ui, &|entry| entry.menu == menu && !is_early(entry));
                }
            });
        }
    }

    fn tools(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let is_wide = ui.max_rect().width() > WIDE;
        let mut tool = |ui: &mut Ui, icon: Option<Icon>, label: &str, command: Command| {
            let is_on = self.is_on(&command).filter(|_| icon.is_none());
            let label = if is_wide || icon.is_none() { label } else { "" };
            commands.extend(command.button(ui, icon, label, is_on));
        };
        ui.add(Separator::default().spacing(14.0).shrink(3.0));
        tool(ui, Some(Icon::Add), "Cell", Command::Cell(CellCommand::Write(Kind::Code, None)));
        tool(ui, Some(Icon::Run), "Run", Command::Run(Then::Advance));
        tool(ui, Some(Icon::Step), "Step", Command::StepThrough);
        tool(ui, Some(Icon::RunAll), "Run all", Command::RunAll);
        ui.add_enabled_ui(self.book.notebook.progress().is_some(), |ui| {
            tool(ui, Some(Icon::Stop), "Stop", Command::Stop)
        });
        tool(ui, Some(Icon::Restart), "Restart", Command::Restart);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let other = if ui.visuals().dark_mode { Shade::Light } else { Shade::Dark };
            tool(ui, Some(Icon::Theme), "", Command::Theme(other));
            tool(ui, None, "Help", Command::Panel(Side::Help));
            tool(ui, None, "Learn", Command::Learn);
            tool(ui, None, "Names", Command::Panel(Side::Names));
            tool(ui, Some(Icon::Search), "Commands", Command::Palette);
        });
    }

    /// What has just happened, or else the keys that are useful now.
    fn hint(&self, ui: &Ui) -> RichText {
        let keys = |command: Command| command.entry().map(|entry| entry.shortcut(ui.ctx())).unwrap_or_default();
        let run = keys(Command::Run(Then::Advance));
        match &self.remark {
            Some(remark) => RichText::new(remark),
            None if !self.exports.is_empty() => RichText::new("Exporting…"),
            None if self.learn.is_some() => {
                let step = keys(Command::StepThrough);
                RichText::new(format!("{run} checks an answer or runs an example  ·  {step} steps through it")).weak()
            }
            None if self.book.editors.focused().is_some() => {
                RichText::new(format!("{run} runs the cell  ·  Esc selects it, for moving and deleting")).weak()
            }
            None if ui.memory(|memory| memory.focused().is_some()) => RichText::default(),
            None => RichText::new(format!(
                "Enter edits the cell  ·  {run} runs it  ·  A and B add one  ·  D, D deletes  ·  M is Markdown  ·  Z undoes"
            ))
            .weak(),
        }
    }

    /// From right to left.
    fn status(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let (notebook, colours) = (&self.book.notebook, theme::colours(ui));
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.weak(self.book.hosted.records.title);
        let name = ui.weak(format!("{}{}", self.book.name(), if self.book.has_edits() { ", unsaved" } else { "" }));
        if let Some(path) = self.book.path() {
            name.on_hover_text(path.display().to_string());
        }
        let mut reruns = notebook.reruns();
        let switch = ui.checkbox(&mut reruns, RichText::new("Rerun automatically").weak());
        let switch = switch.on_hover_text("Rerun a cell whenever something that it uses changes");
        commands.extend(switch.changed().then_some(Command::Reruns));

        let cells = notebook.document().cells().iter();
        let stale = cells.filter(|cell| matches!(notebook.status(cell.id), Status::Stale(_))).count();
        match notebook.progress() {
            Some((done, all)) if all > 1 => {
                let bar = ProgressBar::new(done as f32 / all as f32).desired_width(120.0).desired_height(6.0);
                ui.add(bar.fill(colours.accent)).accessible_name("Progress");
                ui.label(format!("Running {} of {all}", done + 1));
            }
            Some(_) => _ = ui.label("Running"),
            None if stale > 0 => {
                let text = format!("Run {}", counted(stale, "stale cell"));
                commands
                    .extend(ui.link(RichText::new(text).color(colours.warning)).clicked().then_some(Command::RunStale));
            }
            None => {}
        }
    }
}
