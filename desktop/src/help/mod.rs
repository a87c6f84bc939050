//! The help panel: the page of every glyph and system function, a search by words, and a search by example.

mod by_example;

use burin_glyphs::{MANIFEST, Meaning};
use burin_ide_core::{Role, typing};
use burin_languages::{Hosted, Match};
use by_example::ByExample;
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, FontId, Frame, Label, Response, RichText, ScrollArea, TextFormat, Ui, vec2};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use crate::editor::{Field, colour, with_code};
use crate::theme;

/// What starts a line of input in a transcript.
const PROMPT: &str = "      ";
const MOST_MATCHES: usize = 30;

pub struct Help {
    hosted: &'static Hosted,
    words: Field,
    matches: Vec<Match>,
    page: Option<&'static Meaning>,
    by_example: ByExample,
    is_by_example: bool,
    markdown: CommonMarkCache,
}

impl Help {
    pub fn new(hosted: &'static Hosted) -> Self {
        Self {
            hosted,
            words: Field::new(hosted, "Search for words or a glyph"),
            matches: Vec::new(),
            page: None,
            by_example: ByExample::new(hosted),
            is_by_example: false,
            markdown: <_>::default(),
        }
    }

    /// Shows a topic's page, or else gives the keyboard to the search.
    pub fn open(&mut self, topic: &str) {
        (self.page, self.is_by_example) = (self.hosted.records.find(topic), false);
        if self.page.is_none() {
            self.words.focus();
        }
    }

    /// Gives any code that the user wants in a new cell.
    pub fn show(&mut self, ui: &mut Ui) -> Option<String> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.is_by_example, false, "By words");
            ui.selectable_value(&mut self.is_by_example, true, "By example");
        });
        ui.add_space(2.0);
        if self.is_by_example {
            return self.by_example.show(ui);
        }
        if self.words.show(ui, f32::INFINITY).changed() {
            (self.page, self.matches) = (None, self.hosted.search(&self.words.text));
        }
        ui.add_space(2.0);
        let area = ScrollArea::vertical().id_salt((self.page.map(|it| it.spelling), &self.words.text));
        let shown = area.auto_shrink(false).show(ui, |ui| match self.page {
            Some(page) => self.show_page(ui, page),
            None if self.words.text.trim().is_empty() => {
                self.show_index(ui);
                None
            }
            None => self.show_matches(ui),
        });
        shown.inner
    }

    fn show_index(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        // The manifest has the characters in the order that people meet them, with arithmetic first.
        let mut meanings = Vec::from_iter(self.hosted.records.meanings);
        meanings.sort_by_cached_key(|meaning| {
            let character = MANIFEST.characters.iter().position(|it| Some(it.glyph) == meaning.glyph());
            (meaning.category as u8, character)
        });
        for meaning in meanings {
            if row(ui, meaning.spelling, typing::role(meaning.category), &meaning.title()).clicked() {
                self.page = Some(meaning);
            }
        }
    }

    fn show_matches(&mut self, ui: &mut Ui) -> Option<String> {
        if self.matches.is_empty() {
            ui.weak("Nothing was found. Try other words, or search by example.");
        }
        let mut wanted = None;
        for found in self.matches.iter().take(MOST_MATCHES) {
            ui.horizontal_wrapped(|ui| {
                ui.monospace(RichText::new(&found.code).color(colour(Role::Function, ui.visuals().dark_mode)));
                ui.strong(&found.title);
            });
            ui.label(with_code(ui, &found.about.replace('\n', " "), theme::colours(ui).text));
            match found.topic {
                Some(topic) if ui.link("Open its page").clicked() => self.page = self.hosted.records.find(topic),
                Some(_) => {}
                None => wanted = example(ui, &found.example).or(wanted),
            }
            ui.separator();
        }
        wanted
    }

    fn show_page(&mut self, ui: &mut Ui, meaning: &Meaning) -> Option<String> {
        if ui.link("‹ Back").clicked() {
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

/// A line of a list: some code, and words about it.
fn row(ui: &mut Ui, code: &str, role: Role, words: &str) -> Response {
    let mut job = LayoutJob::default();
    let format = |font, colour| TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
    job.append(code, 0.0, format(FontId::monospace(15.0), colour(role, ui.visuals().dark_mode)));
    job.append(&format!(" {words}"), 6.0, format(FontId::proportional(13.0), theme::colours(ui).text));
    ui.add(Button::selectable(false, job).right_text("").truncate().min_size(vec2(ui.available_width(), 0.0)))
}

/// A transcript, with a button that gives its inputs.
fn example(ui: &mut Ui, text: &str) -> Option<String> {
    transcript(ui, text);
    let inputs: Vec<_> = text.lines().filter_map(|it| it.strip_prefix(PROMPT)).collect();
    (!inputs.is_empty() && ui.link(RichText::new("Add as a cell").small()).clicked()).then(|| inputs.join("\n"))
}

/// Input and its output, as a session would show them.
pub fn transcript(ui: &mut Ui, text: &str) {
    let colours = theme::colours(ui);
    let frame = Frame::new().fill(colours.page).stroke((1.0, colours.line)).corner_radius(theme::ROUNDING);
    frame.inner_margin(8).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 2.0;
        for line in text.lines() {
            let colour = if line.starts_with(PROMPT) { colours.accent } else { colours.text };
            let line = line.strip_prefix(PROMPT).map_or(line.into(), |it| format!("  {it}"));
            ui.add(Label::new(RichText::new(line).font(FontId::monospace(13.0)).color(colour)).wrap());
        }
    });
}
