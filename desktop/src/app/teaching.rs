//! Where stepping through a cell fits into the window.

use eframe::egui::{Frame, Panel, Ui};

use super::App;
use crate::steps::{Outcome, Stepper};

impl App {
    pub(super) fn step_through(&mut self) {
        self.stepper = Some(Stepper::start(&mut self.book.notebook, self.book.selected));
        // The arrows now move through the steps, and not through the text.
        self.book.editors.blur();
        (self.book.wanted, self.typing_in) = (Some(self.book.selected), None);
    }

    pub(super) fn steps_panel(&mut self, ui: &mut Ui, frame: Frame) {
        let Some(stepper) = &mut self.stepper else { return };
        let heights = 120.0..=(ui.available_height() * 0.7).max(120.0);
        let panel = Panel::bottom("steps").frame(frame).resizable(true).default_size(260.0).size_range(heights);
        let shown = panel.show(ui, |ui| {
            ui.take_available_space();
            stepper.show(ui, &mut self.book.notebook)
        });
        self.book.editors.spotlight = stepper.spotlight(&self.book.notebook);
        match shown.inner {
            Outcome::Stay => {}
            Outcome::Show(cell) => self.book.wanted = Some(cell),
            Outcome::Close => {
                (self.stepper, self.book.editors.spotlight) = (None, Vec::new());
                ui.ctx().request_repaint();
            }
        }
    }
}
