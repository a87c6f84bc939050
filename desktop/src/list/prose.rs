//! Markdown as it is read.

use eframe::egui::{FontId, TextStyle, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::fonts;

const BODY: f32 = 15.5;

/// The viewer makes only the first level of heading bold, so each heading is shown apart, in a style of its own.
pub fn show(ui: &mut Ui, cache: &mut CommonMarkCache, text: &str) {
    if text.trim().is_empty() {
        ui.weak("Empty Markdown. Double-click to write in it.");
    }
    let mut part = |at: usize, text: &str, font: FontId, code: f32| {
        if !text.trim().is_empty() {
            ui.push_id(at, |ui| {
                let fonts = [(TextStyle::Body, font.clone()), (TextStyle::Heading, font)];
                ui.style_mut()
                    .text_styles
                    .extend(fonts.into_iter().chain([(TextStyle::Monospace, FontId::monospace(code))]));
                ui.style_mut().url_in_tooltip = true;
                CommonMarkViewer::new().show(ui, cache, text);
            });
        }
    };
    let mut done = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let starts_a_line = range.start == 0 || text[..range.start].ends_with('\n');
        if let (Event::Start(Tag::Heading { level, .. }), true) = (event, starts_a_line) {
            let size = match level {
                HeadingLevel::H1 => 27.0,
                HeadingLevel::H2 => 20.0,
                HeadingLevel::H3 => 17.0,
                _ => BODY,
            };
            part(done, &text[done..range.start], FontId::proportional(BODY), BODY - 1.5);
            part(range.start, &text[range.clone()], fonts::bold(size), size - 1.5);
            done = range.end;
        }
    }
    part(done, &text[done..], FontId::proportional(BODY), BODY - 1.5);
}
