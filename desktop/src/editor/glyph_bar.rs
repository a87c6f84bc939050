//! A button for each glyph that ordinary keyboards lack.

use burin_glyphs::{Category, Character, MANIFEST, Meaning};
use burin_ide_core::typing;
use eframe::egui::{Align2, FontId, RichText, Sense, Ui, WidgetInfo, accesskit, vec2};

use super::view::with_code;
use super::{Editors, Event, colour};
use crate::theme;

/// Most of a glyph's first example fits in this many lines.
const EXAMPLE_LINES: usize = 8;

impl Editors {
    pub fn glyph_bar(&mut self, ui: &mut Ui) {
        let records = self.hosted.records;
        let glyphs = records.meanings.iter().flat_map(|meaning| {
            let characters = meaning.spellings().filter_map(|it| MANIFEST.character(it.parse().ok()?));
            // One stands for all the superscript digits, and one for the subscripts.
            let own = characters.take(if meaning.category == Category::Mark { 1 } else { usize::MAX });
            own.filter(|it| !it.glyph.is_ascii()).map(move |it| (it, meaning))
        });
        let mut glyphs: Vec<_> = glyphs.collect();
        glyphs.sort_by_key(|(character, meaning)| (group(meaning.category), std::ptr::from_ref(*character)));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            for group in glyphs.chunk_by(|(_, one), (_, other)| group(one.category) == group(other.category)) {
                group.iter().for_each(|(character, meaning)| self.glyph_button(ui, character, meaning));
                ui.add_space(10.0);
            }
        });
    }

    fn glyph_button(&mut self, ui: &mut Ui, character: &Character, meaning: &Meaning) {
        // Tab passes over the buttons, since the keyboard has quicker ways to every glyph.
        let (rect, response) = ui.allocate_exact_size(vec2(19.0, 24.0), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(accesskit::Role::Button, true, character.name));
        if response.hovered() {
            ui.painter().rect_filled(rect, 4, theme::colours(ui).button);
        }
        let colour = colour(typing::role(meaning.category), ui.visuals().dark_mode);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, character.glyph, FontId::monospace(17.0), colour);
        if response.clicked() {
            self.insert(&character.glyph.to_string());
        } else if response.secondary_clicked() {
            self.events.push(Event::Help(meaning.spelling.into()));
        }
        response.on_hover_ui(|ui| {
            ui.set_max_width(380.0);
            let text = theme::colours(ui).text;
            ui.horizontal(|ui| {
                ui.label(RichText::new(character.glyph).font(FontId::monospace(22.0)).color(colour));
                ui.strong(meaning.title());
                ui.weak(character.name);
            });
            ui.label(with_code(ui, &meaning.summary().replace('\n', " "), text));
            ui.label(with_code(ui, &typing::instructions(character.glyph, &self.keyboard).unwrap_or_default(), text));
            if let Some(example) = meaning.examples().next() {
                let lines: Vec<_> = example.lines().take(EXAMPLE_LINES).collect();
                crate::help::transcript(ui, &lines.join("\n"));
            }
            ui.label(RichText::new("Right-click for its help page").small().weak());
        });
    }
}

/// The bar starts with syntax, which is needed first.
fn group(category: Category) -> u8 {
    match category {
        Category::Syntax | Category::Comment | Category::Bracket | Category::Argument | Category::Literal => 0,
        Category::Function | Category::System | Category::Library | Category::Operator => 1,
        Category::MonadicOperator | Category::Keyword => 2,
        Category::DyadicOperator | Category::Type => 3,
        Category::Mark => 4,
    }
}
