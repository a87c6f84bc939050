//! Where stepping through a cell and the Learn view fit into the window.

use eframe::egui::Ui;

use super::App;
use crate::commands::{CellCommand, Command, Destination};
use crate::editor::Editors;
use crate::learn::Learn;
use crate::steps::{Outcome, Stepper};

impl App {
    /// Those of the lesson, while one is in place of the notebook.
    pub(super) fn editors(&mut self) -> &mut Editors {
        self.learn.as_mut().map_or(&mut self.book.editors, |learn| &mut learn.page.editors)
    }

    pub(super) fn step_through(&mut self) {
        self.stepper = Some(Stepper::start(&mut self.book.notebook, self.book.selected));
        // The arrows now move through the steps, and not through the text.
        self.book.editors.blur();
        (self.book.wanted, self.typing_in) = (Some(self.book.selected), None);
    }

    pub(super) fn steps_panel(&mut self, ui: &mut Ui) {
        match self.stepper.as_mut().map(|it| it.show(ui, &mut self.book.notebook, &mut self.book.editors)) {
            Some(Outcome::Show(cell)) => self.book.wanted = Some(cell),
            Some(Outcome::Close) => self.stepper = None,
            Some(Outcome::Stay) | None => {}
        }
    }

    pub(super) fn toggle_learning(&mut self) {
        if self.learn.take().is_some() {
            return self.book.resume(self.book.selected);
        }
        self.learn = Learn::new(&self.ctx, &self.places, self.book.hosted);
        if self.learn.is_some() {
            self.book.editors.blur();
            self.typing_in = None;
        } else {
            self.remark = Some(format!("There are no lessons in {}", self.book.hosted.records.title));
        }
    }

    /// Carries out a command that means something else in a lesson, or nothing. Any other is given back.
    pub(super) fn perform_in_lesson(&mut self, command: Command) -> Option<Command> {
        let Some(Learn { page, .. }) = &mut self.learn else { return Some(command) };
        match command {
            Command::Run(_) => page.run(),
            Command::StepThrough => page.step_through(self.places.program.clone()),
            Command::Stop => page.stop_stepping(),
            Command::Undo | Command::Redo => page.undo(command == Command::Redo),
            Command::Editor(action) => page.editors.perform(action),
            Command::Cell(CellCommand::Edit) => page.resume(),
            Command::Save => self.remark = Some("Your answers are saved as you type".into()),
            Command::Cell(_) | Command::RunAll | Command::RunStale | Command::Restart | Command::RestartAndRunAll => {
                self.remark = Some("That is for a notebook: go back to it first".into());
            }
            Command::Go(Destination::Quit) => return Some(command),
            Command::Go(_)
            | Command::Open
            | Command::ReadData
            | Command::SaveAs
            | Command::Export
            | Command::Show(_) => {
                self.learn = None;
                return Some(command);
            }
            _ => {
                if !page.is_stepping() && self.ctx.memory(|memory| memory.focused().is_none()) {
                    page.resume();
                }
                return Some(command);
            }
        }
        None
    }
}
