//! Searches for the functions that turn some arguments into a result.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use burin_eval_core::Found;
use burin_ide_core::Role;
use burin_languages::Hosted;
use eframe::egui::{Button, Key, ScrollArea, Ui};

use super::row;
use crate::editor::{Field, with_code};
use crate::theme;

type Outcome = Result<Vec<Found>, String>;

pub struct ByExample {
    hosted: &'static Hosted,
    /// The left argument, the right one and the result.
    fields: [Field; 3],
    searching: Option<Receiver<Outcome>>,
    outcome: Option<Outcome>,
}

impl ByExample {
    pub fn new(hosted: &'static Hosted) -> Self {
        let fields = ["Left argument, if there is one", "Right argument", "Result"].map(|it| Field::new(hosted, it));
        Self { hosted, fields, searching: None, outcome: None }
    }

    /// Gives a call that the user wants in a new cell.
    pub fn show(&mut self, ui: &mut Ui) -> Option<String> {
        match self.searching.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(it) => (self.outcome, self.searching) = (Some(it.unwrap_or(Err("the search failed".into()))), None),
        }
        ui.weak("Write what you have and what you want, and get the shortest functions that do it.");
        let mut is_asked = false;
        for field in &mut self.fields {
            is_asked |= field.show(ui, f32::INFINITY).lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        }
        let is_ready = self.fields[1..].iter().all(|it| !it.text.trim().is_empty()) && self.searching.is_none();
        if (ui.add_enabled(is_ready, Button::new("Find functions")).clicked() || is_asked) && is_ready {
            self.search(ui);
        }
        ui.add_space(4.0);
        let mut wanted = None;
        match &self.outcome {
            _ if self.searching.is_some() => _ = ui.weak("Searching…"),
            None => {}
            Some(Err(why)) => _ = ui.label(with_code(ui, why, theme::colours(ui).error)),
            Some(Ok(found)) if found.is_empty() => _ = ui.weak("No short function does that. Try a search by words."),
            Some(Ok(found)) => {
                ui.weak("Click one to add it as a cell.");
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let mut clicked =
                        found.iter().filter(|it| row(ui, &it.function, Role::Function, &it.words).clicked());
                    wanted = clicked.next().map(|it| it.call.clone());
                });
            }
        }
        wanted
    }

    fn search(&mut self, ui: &Ui) {
        let ((sender, receiver), ctx, hosted) = (channel(), ui.ctx().clone(), self.hosted);
        let [left, right, result] = self.fields.each_ref().map(|it| it.text.trim().to_string());
        self.searching = Some(receiver);
        std::thread::spawn(move || {
            let arguments: Vec<_> = [&*left, &*right].into_iter().filter(|it| !it.is_empty()).collect();
            _ = sender.send(hosted.find(&arguments, &result).map_err(|error| error.report()));
            ctx.request_repaint();
        });
    }
}
