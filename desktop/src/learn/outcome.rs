//! What came of running an example, or of marking an answer.

use std::sync::Arc;

use burin_course::{Exchange, Mistake, Verdict};
use eframe::egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Ui};

use crate::editor::with_code;
use crate::output::{Content, Picture};
use crate::theme::{self, ROUNDING};

pub enum Outcome {
    Exchanges(Vec<Exchange>),
    Verdict(Verdict),
    /// The lesson or the machine is at fault, and not the learner.
    Fault(String),
}

/// An outcome, with the code that it came from and its drawings.
#[derive(Default)]
pub struct Shown {
    outcome: Option<(Arc<str>, Outcome)>,
    pictures: Vec<Picture>,
}

impl Shown {
    pub fn set(&mut self, code: Arc<str>, outcome: Outcome) {
        self.outcome = Some((code, outcome));
    }

    pub fn is_empty(&self) -> bool {
        self.outcome.is_none()
    }

    pub fn has_failed(&self) -> bool {
        matches!(&self.outcome, Some((_, Outcome::Exchanges(all))) if all.iter().any(|it| it.error.is_some()))
    }

    pub fn is_right(&self, code: &str) -> bool {
        self.is_of(code) && matches!(self.outcome, Some((_, Outcome::Verdict(Verdict::Right { .. }))))
    }

    pub fn is_of(&self, code: &str) -> bool {
        self.outcome.as_ref().is_some_and(|it| *it.0 == *code)
    }

    /// It is dimmed if the code has changed since.
    pub fn show(&mut self, ui: &mut Ui, code: &str) {
        let (opacity, colours) = (if self.is_of(code) { 1.0 } else { 0.55 }, theme::colours(ui));
        let Some((_, outcome)) = &self.outcome else { return };
        let mut count = 0;
        let mut result = |ui: &mut Ui, shown: &burin_course::Shown| {
            count += 1;
            self.pictures.resize_with(count.max(self.pictures.len()), Picture::default);
            ui.push_id(count, |ui| match &shown.svg {
                Some(svg) => self.pictures[count - 1].show_alone(ui, &Content::Svg(svg.as_str().into())),
                None => text(ui, &shown.text, colours.text),
            });
        };
        let indented = Frame::new().inner_margin(Margin { left: 13, ..Margin::ZERO });
        match outcome {
            Outcome::Exchanges(all) if all.iter().all(|it| it.outputs.is_empty() && it.error.is_none()) => {}
            Outcome::Exchanges(all) => {
                indented.show(ui, |ui| {
                    ui.multiply_opacity(opacity);
                    for (at, exchange) in all.iter().enumerate() {
                        exchange.outputs.iter().for_each(|it| result(ui, it));
                        exchange
                            .error
                            .iter()
                            .for_each(|it| _ = ui.push_id(("error", at), |ui| text(ui, it, colours.error)));
                    }
                });
            }
            Outcome::Verdict(Verdict::Right { inputs, shown }) => card(ui, colours.good, opacity, |ui| {
                let tried = if *inputs > 1 { format!("Right, on all {inputs} inputs.") } else { "Right.".into() };
                ui.horizontal(|ui| (ui.colored_label(colours.good, tried), ui.weak("Shift+Enter goes on.")));
                result(ui, shown);
            }),
            Outcome::Verdict(Verdict::Wrong(mistake)) => card(ui, colours.warning, opacity, |ui| explain(ui, mistake)),
            Outcome::Fault(why) => _ = ui.colored_label(colours.error, why),
        }
    }
}

fn explain(ui: &mut Ui, Mistake { summary, input, check, results, lints }: &Mistake) {
    let colours = theme::colours(ui);
    ui.label(with_code(ui, summary, colours.strong));
    for (at, (name, value)) in input.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.weak(if at == 0 { "When" } else { "and" });
            ui.monospace(RichText::new(name).weak());
            ui.weak("is");
            ui.push_id(name, |ui| text(ui, value, colours.text));
        });
    }
    if let Some(check) = check {
        ui.horizontal_wrapped(|ui| (ui.weak("Tried as"), ui.monospace(check)));
    }
    if let Some((expected, actual)) = results {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 36.0;
            // What is left goes to the answer's result, which may be a long report.
            for (title, value, share) in [("Expected", expected, 0.5), ("Yours", actual, 1.0)] {
                ui.vertical(|ui| {
                    ui.set_max_width(ui.available_width() * share);
                    ui.label(RichText::new(title).small().weak());
                    ui.push_id(title, |ui| text(ui, value, colours.text));
                });
            }
        });
    }
    lints.iter().for_each(|lint| _ = ui.label(with_code(ui, lint, colours.warning)));
}

fn card(ui: &mut Ui, colour: Color32, opacity: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(colour.gamma_multiply(0.08 * opacity)).corner_radius(ROUNDING);
    frame.inner_margin(Margin::symmetric(13, 9)).show(ui, |ui| {
        ui.take_available_width();
        ui.multiply_opacity(opacity);
        contents(ui);
    });
}

/// Its columns line up, so it scrolls and doesn't wrap.
fn text(ui: &mut Ui, text: &str, colour: Color32) {
    ScrollArea::horizontal().show(ui, |ui| ui.add(Label::new(RichText::new(text).monospace().color(colour)).extend()));
}
