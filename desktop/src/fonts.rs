//! The embedded fonts, and the system's for what they lack, such as hanzi.

use std::sync::{Arc, LazyLock};

use eframe::egui::epaint::text::{FallbackRequest, FontInsert};
use eframe::egui::{Context, FontData, FontDefinitions, FontFamily, FontId};
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};

pub const SANS: &str = "DejaVu Sans";
const BOLD: &str = "DejaVu Sans Bold";
const EMOJI: &str = "Noto Emoji";
/// The Markdown viewer takes the mark of its button for copying code from this one.
const ICONS: &str = "Emoji icons";

/// Burin Mono.
static MONO: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut files = burin_fonts::font_files(&burin_glyphs::MANIFEST).expect("the font's own tests make it");
    files.swap_remove(0).contents
});

/// Every font, embedded or installed. Listing them is slow, so it waits until a picture or a rare character needs it.
pub static ALL: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut all = Database::new();
    for font in [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold(), &MONO] {
        all.load_font_source(Source::Binary(Arc::new(font)));
    }
    all.load_system_fonts();
    // A picture's text vanishes if the family that it asks for stands for one that isn't installed.
    all.set_sans_serif_family(SANS);
    all.set_serif_family(SANS);
    all.set_monospace_family(burin_fonts::FAMILY);
    Arc::new(all)
});

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::empty();
    let mono = burin_fonts::FAMILY;
    let embedded = [
        (SANS, dejavu::sans_condensed::regular()),
        (BOLD, dejavu::sans_condensed::bold()),
        (mono, &MONO),
        (ICONS, epaint_default_fonts::EMOJI_ICON),
        (EMOJI, epaint_default_fonts::NOTO_EMOJI_REGULAR),
    ];
    fonts.font_data.extend(embedded.map(|(name, bytes)| (name.into(), Arc::new(FontData::from_static(bytes)))));
    let families = [
        (FontFamily::Proportional, [SANS, mono, EMOJI, ICONS]),
        (FontFamily::Monospace, [mono, SANS, EMOJI, ICONS]),
        (FontFamily::Name(BOLD.into()), [BOLD, mono, EMOJI, ICONS]),
    ];
    fonts.families.extend(families.map(|(family, names)| (family, names.map(String::from).into())));
    ctx.set_fonts(fonts);
    ctx.add_font_provider(Arc::new(installed_font_for));
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// An upright face that has a character, preferring those with no serifs and of ordinary weight.
fn installed_font_for(request: &FallbackRequest) -> Option<FontInsert> {
    let wanted = request.cluster.chars().next()?;
    let mut faces: Vec<&FaceInfo> = ALL.faces().filter(|face| face.style == Style::Normal).collect();
    faces.sort_by_key(|face| (face.weight.0.abs_diff(Weight::NORMAL.0), !face.post_script_name.contains("Sans")));
    faces.into_iter().find_map(|face| {
        let data = ALL.with_face_data(face.id, |bytes, index| {
            let parsed = ttf_parser::Face::parse(bytes, index).ok()?;
            parsed.glyph_bounding_box(parsed.glyph_index(wanted)?)?;
            Some(FontData::from_blob(Arc::new(bytes.to_vec()), index))
        });
        Some(FontInsert::new(&face.post_script_name, data??, Vec::new()))
    })
}
