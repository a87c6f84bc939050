//! The Learn view: the list of lessons, and the one that is open.

mod outcome;
mod page;

use std::path::PathBuf;
use std::sync::Arc;

use burin_course::{Lesson, Marker, Progress};
use burin_languages::Hosted;
use eframe::egui::{Button, CentralPanel, Context, Event, Frame, Panel, ProgressBar, RichText, ScrollArea, Ui, vec2};
pub use page::Page;

use crate::{Places, theme};

pub struct Learn {
    pub page: Page,
    lessons: Vec<Arc<Lesson>>,
    open: usize,
    progress: Progress,
    program: PathBuf,
}

impl Learn {
    /// Opens the first lesson that isn't finished. There is no view for a language that has no lessons.
    pub fn new(ctx: &Context, places: &Places, hosted: &'static Hosted) -> Option<Self> {
        let (lessons, progress) = (burin_course::lessons(hosted), Progress::in_folder(&places.data));
        let open = lessons.iter().position(|it| progress.solved(it) < it.exercises.len()).unwrap_or_default();
        let page = Page::new(ctx, Marker::new(places.program.clone(), lessons.get(open)?.clone()), &progress);
        Some(Self { page, lessons, open, progress, program: places.program.clone() })
    }

    /// Gives whether the learner wants to leave.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        // The terminal may have been used meanwhile.
        if ui.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.progress.reload();
        }
        let (colours, mut wanted) = (theme::colours(ui), self.open);
        let list = Panel::left("lessons").frame(Frame::new().fill(colours.panel).inner_margin(10));
        let leaves = list.resizable(false).exact_size(236.0).show(ui, |ui| self.list(ui, &mut wanted)).inner;
        CentralPanel::no_frame().frame(Frame::new().fill(colours.page)).show(ui, |ui| {
            let next = self.lessons.get(self.open + 1).map(|it| it.title.as_str());
            wanted += usize::from(self.page.show(ui, &mut self.progress, next));
        });
        if wanted != self.open {
            self.page.keep_drafts(&mut self.progress);
            let marker = Marker::new(self.program.clone(), self.lessons[wanted].clone());
            (self.page, self.open) = (Page::new(ui.ctx(), marker, &self.progress), wanted);
            ui.ctx().request_repaint();
        }
        leaves
    }

    fn list(&self, ui: &mut Ui, wanted: &mut usize) -> bool {
        let colours = theme::colours(ui);
        let leaves = ui.button("‹ Back to the notebook").clicked();
        ui.add_space(8.0);
        ui.heading("Lessons");
        let solved: usize = self.lessons.iter().map(|it| self.progress.solved(it)).sum();
        let all: usize = self.lessons.iter().map(|it| it.exercises.len()).sum();
        ui.add(ProgressBar::new(solved as f32 / all.max(1) as f32).desired_height(5.0).fill(colours.good))
            .accessible_name("Exercises solved");
        ui.label(RichText::new(format!("{solved} of {all} exercises solved")).small().weak());
        if let Some(fault) = self.progress.fault() {
            ui.colored_label(colours.error, fault);
        }
        ui.add_space(4.0);
        ScrollArea::vertical().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (at, lesson) in self.lessons.iter().enumerate() {
                let (solved, all) = (self.progress.solved(lesson), lesson.exercises.len());
                let count = RichText::new(format!("{solved}/{all}")).small();
                let count = count.color(if solved == all { colours.good } else { colours.weak });
                let row =
                    Button::selectable(at == self.open, format!("{}. {}", at + 1, lesson.title)).right_text(count);
                if ui.add(row.truncate().min_size(vec2(ui.available_width(), 26.0))).clicked() {
                    *wanted = at;
                }
            }
        });
        leaves
    }
}

impl Drop for Learn {
    fn drop(&mut self) {
        self.page.keep_drafts(&mut self.progress);
    }
}
