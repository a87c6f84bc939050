//! Markdown as it is read.

use std::ops::Range;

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
    let mut done = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let starts_a_line = range.start == 0 || text[..range.start].ends_with('\n');
        if let (Event::Start(Tag::Heading { level, .. }), true) = (event, starts_a_line) {
            let font = fonts::bold(match level {
                HeadingLevel::H1 => 27.0,
                HeadingLevel::H2 => 20.0,
                HeadingLevel::H3 => 17.0,
                _ => BODY,
            });
            part(ui, cache, text, done..range.start, FontId::proportional(BODY));
            // It also puts a blank line above a heading, which is too much.
            let blank = ui.fonts_mut(|fonts| fonts.row_height(&font)).round();
            ui.add_space(if range.start == 0 { 0.0 } else { 10.0 } - blank);
            done = range.end;
            part(ui, cache, text, range, font);
        }
    }
    part(ui, cache, text, done..text.len(), FontId::proportional(BODY));
}

fn part(ui: &mut Ui, cache: &mut CommonMarkCache, text: &str, range: Range<usize>, font: FontId) {
    if text[range.clone()].trim().is_empty() {
        return;
    }
    ui.push_id(range.start, |ui| {
        let (style, code) = (ui.style_mut(), FontId::monospace(font.size - 1.5));
        style.text_styles.extend([
            (TextStyle::Body, font.clone()),
            (TextStyle::Heading, font),
            (TextStyle::Monospace, code),
        ]);
        (style.url_in_tooltip, style.spacing.interact_size.x) = (true, 0.0);
        CommonMarkViewer::new().show(ui, cache, &text[range]);
    });
}
