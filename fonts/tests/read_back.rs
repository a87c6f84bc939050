//! Reads the font back, with another library than the one that wrote it.

use burin_glyphs::{Character, MANIFEST, Manifest};
use ttf_parser::{Face, GlyphId, name_id};

/// What displays and error reports print besides a language's glyphs.
const DISPLAYED: &str = "…⋮⋱→↓·⟨⟩─│┌┐└┘├┤┬┴┼";

fn with_font(test: impl FnOnce(&Face, &str)) {
    let files = burin_fonts::font_files(&MANIFEST).unwrap();
    test(&Face::parse(&files[0].contents, 0).unwrap(), str::from_utf8(&files[1].contents).unwrap());
}

#[test]
fn every_glyph_and_displayed_character_has_an_outline() {
    with_font(|font, _| {
        for character in MANIFEST.characters.iter().map(|it| it.glyph).chain(DISPLAYED.chars()).chain('!'..='~') {
            let bounds = font.glyph_index(character).and_then(|it| font.glyph_bounding_box(it));
            assert!(bounds.is_some(), "`{character}` has no outline");
        }
    });
}

#[test]
fn the_pitch_is_fixed() {
    with_font(|font, _| {
        assert!(font.is_monospaced());
        assert!((0..font.number_of_glyphs()).all(|it| font.glyph_hor_advance(GlyphId(it)) == Some(1233)));
    });
}

#[test]
fn subscripts_hang_below_the_baseline_and_inside_the_line() {
    with_font(|font, _| {
        for it in MANIFEST.characters.iter().filter(|it| it.name.starts_with("subscript") && it.glyph != '₋') {
            let bounds = font.glyph_bounding_box(font.glyph_index(it.glyph).unwrap()).unwrap();
            assert!((font.descender()..-200).contains(&bounds.y_min), "`{}` reaches {}", it.glyph, bounds.y_min);
        }
    });
}

#[test]
fn it_has_a_new_name_and_the_old_licence() {
    with_font(|font, licence| {
        let name = |id| font.names().into_iter().find(|it| it.name_id == id).and_then(|it| it.to_string()).unwrap();
        let names = [name_id::FAMILY, name_id::FULL_NAME, name_id::POST_SCRIPT_NAME].map(name);
        assert_eq!(names, ["Burin Mono", "Burin Mono", "BurinMono"]);
        assert_eq!(name(name_id::LICENSE), licence);
        assert!(licence.contains("Copyright (c) 2003 by Bitstream, Inc."));
    });
}

#[test]
fn a_character_that_nobody_drew_is_refused() {
    let manifest = Manifest { characters: &[Character { glyph: '⨁', name: "big-plus", keys: "z" }], languages: &[] };
    assert!(burin_fonts::generate(&manifest).unwrap_err().contains("has no `⨁`, so draw it"));
}
