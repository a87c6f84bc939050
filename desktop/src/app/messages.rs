//! Telling the user something, in a banner that is out of the way or in a question that must be answered.

use eframe::egui::accesskit::Live;
use eframe::egui::{Button, Context, Frame, Id, Key, Label, Margin, Modal, Panel, Response, RichText, Sides, Ui};

use super::{App, Outcome};
use crate::commands::Command;
use crate::icons::{self, Icon};
use crate::{fonts, theme};

pub struct Message {
    pub tone: Tone,
    pub text: String,
    /// Enter makes the first, in a question.
    pub choices: Vec<(&'static str, Command)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Note,
    Warning,
    Error,
}

impl App {
    pub(super) fn complain(&mut self, text: String) {
        self.banners.retain(|it| it.text != text);
        self.banners.push(Message::new(Tone::Error, text));
        self.ctx.request_repaint();
    }

    pub(super) fn say(&mut self, remark: String) {
        self.remark = Some(remark);
        self.ctx.request_repaint();
    }

    pub(super) fn banners(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        /// More would leave no room for the cells. The others come as these are dealt with.
        const MOST: usize = 3;
        if self.book.is_in_conflict() {
            let text = format!("{} has changed on disk, and differs from what is here.", self.book.name());
            let message = Message::new(Tone::Warning, text).or("Keep my version", Command::KeepMine);
            message.or("Load it", Command::TakeTheirs).banner(ui, None, commands);
        }
        for at in (0..self.banners.len()).rev().take(MOST) {
            if self.banners[at].banner(ui, Some(at), commands) {
                self.banners.remove(at);
            }
        }
    }
}

impl Message {
    pub fn new(tone: Tone, text: String) -> Self {
        Self { tone, text, choices: Vec::new() }
    }

    pub fn or(mut self, label: &'static str, command: Command) -> Self {
        self.choices.push((label, command));
        self
    }

    pub fn ask(&self, ctx: &Context) -> Outcome<Command> {
        let modal = Modal::new(Id::unique("question")).frame(Frame::window(&ctx.global_style())).show(ctx, |ui| {
            ui.set_width(400.0);
            announce(&ui.label(RichText::new(&self.text).font(fonts::bold(15.0))));
            ui.add_space(16.0);
            let is_entered = ui.input(|it| it.key_pressed(Key::Enter)) && ui.memory(|it| it.focused().is_none());
            let buttons = ui.horizontal(|ui| {
                let mut outcome = Outcome::Open;
                for (at, (label, command)) in self.choices.iter().enumerate() {
                    let button = if at == 0 { theme::main_button(ui, label) } else { Button::new(*label) };
                    if ui.add(button).clicked() || (at == 0 && is_entered) {
                        outcome = Outcome::Chosen(command.clone());
                    }
                }
                if ui.button("Cancel").clicked() { Outcome::Cancelled } else { outcome }
            });
            buttons.inner
        });
        if modal.should_close() { Outcome::Cancelled } else { modal.inner }
    }

    /// Gives whether it has been dealt with. One that has no place in the list can't be dismissed.
    fn banner(&self, ui: &mut Ui, place: Option<usize>, commands: &mut Vec<Command>) -> bool {
        let colours = theme::colours(ui);
        let colour = match self.tone {
            Tone::Note => colours.accent,
            Tone::Warning => colours.warning,
            Tone::Error => colours.error,
        };
        let frame = Frame::new().fill(colours.page.lerp_to_gamma(colour, 0.14)).inner_margin(Margin::symmetric(14, 6));
        let text = |ui: &mut Ui| announce(&ui.add(Label::new(RichText::new(&self.text).color(colours.strong)).wrap()));
        let buttons = |ui: &mut Ui| {
            let is_dismissed = place.is_some() && icons::button(ui, Some(Icon::Close), "", "Dismiss", None).clicked();
            let before = commands.len();
            let chosen = self.choices.iter().rev().filter(|(label, _)| ui.button(*label).clicked());
            commands.extend(chosen.map(|(_, command)| command.clone()));
            is_dismissed || commands.len() > before
        };
        let sides = Sides::new().height(24.0).shrink_left().wrap();
        Panel::top(("banner", place)).frame(frame).show(ui, |ui| sides.show(ui, text, buttons).1).inner
    }
}

/// Has a screen reader say a label whenever it appears or changes.
pub fn announce(label: &Response) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(Live::Polite));
}
