//! An XKB layout for X11 and Wayland.
//!
//! Each variant includes the system's own layout and adds levels 5 to 8, which Caps Lock selects while it is held, so
//! no character is lost. XKB can't describe a sequence of keys, so every glyph gets a chord of its own.

use std::collections::BTreeMap;

use burin_glyphs::{Character, File, Manifest};
use xkeysym::Keysym;

use crate::layout::{ALT_GR, COUNTRIES, Chord, Country, Layout, SHIFT, US, chart, glyphs, share_out, turns};

/// Most US keyboards lack this key, so there it is used last. Those that have it type `<` with it.
const LEFT_OF_Z: usize = 37;

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut symbols = String::from("// Made by `burin generate xkb`.\n");
    let mut files = vec![File::new("README.md", include_str!("../install/xkb.md"))];
    // A glyph with one key has the better claim to it.
    let mut glyphs: Vec<_> = glyphs(manifest).collect();
    glyphs.sort_by_key(|it| it.keys.len());
    let turns = turns(manifest);
    for country in &COUNTRIES {
        let layout = Layout::parse(country.pc);
        let wishes: Vec<_> = glyphs.iter().map(|it| (turns[&it.glyph], wishes(&layout, it))).collect();
        let is_extra = |chord: &Chord| country.code == US.code && chord.key == LEFT_OF_Z;
        let mut free = layout.chords(&[SHIFT, 0, ALT_GR, ALT_GR | SHIFT]);
        free.sort_by_key(is_extra);
        let chords = share_out(&wishes, free)?;
        let placed: Vec<_> = glyphs.iter().copied().zip(chords).collect();
        symbols += &variant(country, &layout, &placed);
        let rows = placed.iter().map(|(it, chord)| {
            let keys = format!("Caps+{}", layout.describe(*chord, "AltGr"));
            (*it, if is_extra(chord) { keys.replace('\\', "<") } else { keys })
        });
        files.push(chart(country, rows));
    }
    files.extend([File::new("symbols/burin", symbols), File::new("rules/evdev.xml", registry())]);
    Ok(files)
}

/// A glyph with one key goes on that key. One with two goes on the second if it can, and otherwise on the first.
fn wishes(layout: &Layout, character: &Character) -> Vec<Chord> {
    let levels = match character.name.split('-').next() {
        Some("subscript") => [ALT_GR, ALT_GR | SHIFT, SHIFT, 0],
        Some("superscript") => [ALT_GR | SHIFT, ALT_GR, SHIFT, 0],
        _ => [SHIFT, 0, ALT_GR, ALT_GR | SHIFT],
    };
    let keys: Vec<_> = character.keys.chars().rev().map(|key| layout.find(key)).collect();
    let own = keys.iter().copied().filter(|it| keys.len() == 1 && it.level < ALT_GR);
    own.chain(keys.iter().flat_map(|it| levels.map(|level| Chord { key: it.key, level }))).collect()
}

fn variant(country: &Country, layout: &Layout, placed: &[(&Character, Chord)]) -> String {
    let mut keys = BTreeMap::<_, [Option<char>; 4]>::new();
    for (character, chord) in placed {
        keys.entry(chord.key).or_default()[chord.level] = Some(character.glyph);
    }
    let lines = keys.into_iter().map(|(key, glyphs)| {
        let kind = if layout.0[key].is_letter() { "EIGHT_LEVEL_SEMIALPHABETIC" } else { "EIGHT_LEVEL" };
        let symbols = glyphs.map(|it| it.map_or("any".into(), keysym)).join(", ");
        let shown = String::from_iter(glyphs.into_iter().flatten());
        format!(
            "    key <{}> {{ type[Group1] = \"{kind}\", [ any, any, any, any, {symbols} ] }}; // {shown}\n",
            key_name(key)
        )
    });
    let (Country { code, title, .. }, lines) = (country, lines.collect::<String>());
    let default = if *code == US.code { "default " } else { "" };
    format!(
        r#"
{default}partial alphanumeric_keys modifier_keys
xkb_symbols "{code}" {{
    include "{code}"
    include "level3(ralt_switch)"
    include "shift(both_capslock)"
    name[Group1] = "Burin ({title})";

    key <CAPS> {{ type[Group1] = "ONE_LEVEL", [ ISO_Level5_Shift ] }};
    modifier_map Mod3 {{ <CAPS> }};

{lines}}};
"#
    )
}

fn key_name(key: usize) -> String {
    match key {
        0 => "TLDE".into(),
        1..=12 => format!("AE{key:02}"),
        13..=24 => format!("AD{:02}", key - 12),
        25..=35 => format!("AC{:02}", key - 24),
        36 => "BKSL".into(),
        LEFT_OF_Z => "LSGT".into(),
        _ => format!("AB{:02}", key - 37),
    }
}

/// X's name for a character. Tools look a character up by its named keysym, where it has one.
pub(crate) fn keysym(character: char) -> String {
    let name = Keysym::from_char(character).name().and_then(|it| it.strip_prefix("XK_"));
    name.map_or_else(|| format!("U{:04X}", character as u32), String::from)
}

/// Lists the layout in the desktop's settings.
fn registry() -> String {
    let item = |name: &str, title: &str| {
        format!("<configItem><name>{name}</name><description>Burin ({title})</description></configItem>")
    };
    let variants = COUNTRIES.iter().filter(|it| it.code != US.code);
    let variants: String =
        variants.map(|it| format!("        <variant>{}</variant>\n", item(it.code, it.title))).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xkbConfigRegistry SYSTEM "xkb.dtd">
<xkbConfigRegistry version="1.1">
  <layoutList>
    <layout>
      {}
      <variantList>
{variants}      </variantList>
    </layout>
  </layoutList>
</xkbConfigRegistry>
"#,
        item("burin", US.title)
    )
}
