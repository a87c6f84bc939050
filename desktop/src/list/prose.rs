//! Markdown as it is read.

use std::ops::Range;

use eframe::egui::{FontId, Frame, RichText, TextStyle, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::{fonts, theme};

const BODY: f32 = 15.5;

pub fn show(ui: &mut Ui, cache: &mut CommonMarkCache, text: &str) {
    if text.trim().is_empty() {
        ui.weak("Empty Markdown. Double-click to write in it.");
    }
    show_at_size(ui, cache, text, BODY);
}

/// The viewer makes only the first level of heading bold, so each heading is shown apart, in a style of its own. So is
/// each block of code, for which the viewer needs a character that the fonts lack.
pub fn show_at_size(ui: &mut Ui, cache: &mut CommonMarkCache, text: &str, size: f32) {
    let (mut done, mut events) = (0, Parser::new(text).into_offset_iter());
    while let Some((event, range)) = events.next() {
        let starts_a_line = range.start == 0 || text[..range.start].ends_with('\n');
        if let Event::Start(Tag::CodeBlock(_)) = event {
            part(ui, cache, text, done..range.start, FontId::proportional(size));
            let lines = events
                .by_ref()
                .map_while(|(it, _)| if let Event::Text(it) = it { Some(it.into_string()) } else { None });
            let code = RichText::new(lines.collect::<String>().trim_end()).font(FontId::monospace(size - 1.0));
            Frame::new()
                .fill(theme::colours(ui).well)
                .corner_radius(theme::ROUNDING)
                .inner_margin(8)
                .show(ui, |ui| ui.label(code));
            done = range.end;
        } else if let (Event::Start(Tag::Heading { level, .. }), true) = (event, starts_a_line) {
            let font = fonts::bold(match level {
                HeadingLevel::H1 => 27.0,
                HeadingLevel::H2 => 20.0,
                HeadingLevel::H3 => 17.0,
                _ => size,
            });
            part(ui, cache, text, done..range.start, FontId::proportional(size));
            // It also puts a blank line above a heading, which is too much.
            let blank = ui.fonts_mut(|fonts| fonts.row_height(&font)).round();
            ui.add_space(if range.start == 0 { 0.0 } else { 10.0 } - blank);
            done = range.end;
            part(ui, cache, text, range, font);
        }
    }
    part(ui, cache, text, done..text.len(), FontId::proportional(size));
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
