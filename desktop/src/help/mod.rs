//! The help panel: the page of every glyph and system function, and a search of them.

use burin_glyphs::{Category, Meaning};
use burin_ide_core::typing;
use burin_languages::Hosted;
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, FontId, Frame, Label, RichText, ScrollArea, TextFormat, Ui, vec2};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use crate::editor::{Field, colour};
use crate::theme;

/// What starts a line of input in a transcript.
const PROMPT: &str = "      ";

pub struct Help {
    hosted: &'static Hosted,
    words: Field,
    page: Option<&'static Meaning>,
    markdown: CommonMarkCache,
}

impl Help {
    pub fn new(hosted: &'static Hosted) -> Self {
        Self { hosted, words: Field::new(hosted, "Search the help"), page: None, markdown: <_>::default() }
    }

    /// Shows a topic's page, or else gives the keyboard to the search.
    pub fn open(&mut self, topic: &str) {
        self.page = self.hosted.records.find(topic);
        if self.page.is_none() {
            self.words.focus();
        }
    }

    /// Gives any code that the user wants in a new cell.
    pub fn show(&mut self, ui: &mut Ui) -> Option<String> {
        if self.words.show(ui, f32::INFINITY).changed() {
            self.page = None;
        }
        let area = ScrollArea::vertical().id_salt(self.page.map(|it| it.spelling)).auto_shrink(false);
        area.show(ui, |ui| match self.page {
            Some(page) => self.show_page(ui, page),
            None => {
                self.show_index(ui);
                None
            }
        })
        .inner
    }

    fn show_index(&mut self, ui: &mut Ui) {
        let wanted = self.words.text.trim().to_lowercase();
        for category in Category::ALL {
            let meanings = self.hosted.records.meanings.iter().filter(|it| it.category == category);
            for meaning in meanings.filter(|it| wanted.is_empty() || it.page().to_lowercase().contains(&wanted)) {
                let (mut job, colour) = (LayoutJob::default(), colour(typing::role(category), ui.visuals().dark_mode));
                let format = |font, colour| TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
                job.append(meaning.spelling, 0.0, format(FontId::monospace(15.0), colour));
                job.append(
                    &format!(" {}", meaning.title()),
                    6.0,
                    format(FontId::proportional(13.0), theme::colours(ui).text),
                );
                let row = Button::selectable(false, job).right_text("").truncate();
                if ui.add(row.min_size(vec2(ui.available_width(), 0.0))).clicked() {
                    self.page = Some(meaning);
                }
            }
        }
    }

    fn show_page(&mut self, ui: &mut Ui, meaning: &Meaning) -> Option<String> {
        if ui.small_button("‹ Back").clicked() {
            self.page = None;
        }
        let mut wanted = None;
        for (at, part) in meaning.page().split("```").enumerate() {
            if at % 2 == 0 {
                ui.push_id(at, |ui| CommonMarkViewer::new().show(ui, &mut self.markdown, part));
            } else if let Some((_, text)) = part.split_once('\n') {
                wanted = example(ui, text).or(wanted);
            }
        }
        wanted
    }
}

/// A transcript, with a button that gives its inputs.
fn example(ui: &mut Ui, text: &str) -> Option<String> {
    transcript(ui, text);
    let inputs: Vec<_> = text.lines().filter_map(|it| it.strip_prefix(PROMPT)).collect();
    (!inputs.is_empty() && ui.small_button("Add as a cell").clicked()).then(|| inputs.join("\n"))
}

/// Input and its output, as a session would show them.
pub fn transcript(ui: &mut Ui, text: &str) {
    let colours = theme::colours(ui);
    Frame::new().fill(colours.well).corner_radius(theme::ROUNDING).inner_margin(8).show(ui, |ui| {
        ui.set_min_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in text.lines() {
            let colour = if line.starts_with(PROMPT) { colours.accent } else { colours.text };
            let line = line.strip_prefix(PROMPT).map_or(line.into(), |it| format!("  {it}"));
            ui.add(Label::new(RichText::new(line).font(FontId::monospace(13.0)).color(colour)).wrap());
        }
    });
}
