//! macOS layouts, in the XML format of Apple's Technical Note 2056.

use std::collections::BTreeMap;

use burin_glyphs::{File, Manifest};

use crate::layout::{ALT_GR, COUNTRIES, Country, KeyCap, Keymap, Output, SHIFT};

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = vec![File::new("README.md", include_str!("../install/macos.md"))];
    for (country, id) in COUNTRIES.iter().zip(FIRST_ID..) {
        let keymap = Keymap::new(manifest, country.mac)?;
        files.push(File::new(format!("Burin-{}.keylayout", country.code), source(country, id, &keymap)));
        files.push(keymap.chart(manifest, country, "Option"));
    }
    Ok(files)
}

/// A Unicode layout needs a negative number of its own.
const FIRST_ID: i32 = -23_730;

/// The virtual key codes of the main block, row by row.
const KEY_CODES: [u8; 48] = [
    10, 18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24, 12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30, 0, 1, 2, 3, 5,
    4, 38, 40, 37, 41, 39, 42, 50, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44,
];

/// A layout must also say what the editing keys, the keypad and the function keys type.
const OTHER_KEYS: [(&[u8], &str); 4] = [
    (&[36, 48, 49, 51, 53, 71, 76], "\r\t \x08\x1b\x1b\x03"),
    (&[114, 115, 116, 117, 119, 121, 123, 124, 125, 126], "\x05\x01\x0b\x7f\x04\x0c\x1c\x1d\x1f\x1e"),
    (&[65, 67, 69, 75, 78, 81, 82, 83, 84, 85, 86, 87, 88, 89, 91, 92], ".*+/-=0123456789"),
    (&[122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111], "\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10\x10"),
];

/// Modifiers that select a map, and what a key types in it.
type Map = (&'static str, fn(&KeyCap) -> Option<Output>);

const MAPS: [Map; 8] = [
    ("", |key| key.0[0]),
    ("anyShift caps?", |key| key.0[SHIFT]),
    ("caps", |key| key.0[if key.is_letter() { SHIFT } else { 0 }]),
    ("anyOption caps?", |key| key.0[ALT_GR]),
    ("anyShift anyOption caps?", |key| key.0[ALT_GR | SHIFT]),
    ("command anyOption? caps?", |key| Some(Output::Text(key.label()))),
    ("command anyShift anyOption? caps?", |key| key.0[SHIFT].map(|it| Output::Text(it.character()))),
    ("anyControl command? anyShift? anyOption? caps?", |key| Some(Output::Text(control(key.label())))),
];

fn source(country: &Country, id: i32, keymap: &Keymap) -> String {
    let (mut selects, mut maps, mut actions) = (String::new(), String::new(), BTreeMap::new());
    for (index, (modifiers, output)) in MAPS.iter().enumerate() {
        selects += &format!("    <keyMapSelect mapIndex=\"{index}\"><modifier keys=\"{modifiers}\"/></keyMapSelect>\n");
        let main = KEY_CODES.iter().zip(&keymap.layout.0).filter_map(|(code, key)| Some((code, output(key)?)));
        let others = OTHER_KEYS.iter().flat_map(|(codes, text)| codes.iter().zip(text.chars().map(Output::Text)));
        let keys = main.chain(others).map(|(code, output)| match action(keymap, output) {
            Some((name, cases)) => {
                let line = format!("      <key code=\"{code}\" action=\"{name}\"/>\n");
                actions.insert(name, cases);
                line
            }
            None => format!("      <key code=\"{code}\" output=\"{}\"/>\n", escaped(output.character())),
        });
        maps += &format!("    <keyMap index=\"{index}\">\n{}    </keyMap>\n", keys.collect::<String>());
    }
    let actions = actions.iter().map(|(name, cases)| format!("    <action id=\"{name}\">\n{cases}    </action>\n"));
    let terminators = keymap.dead_keys.iter().map(|(&sign, endings)| format!("    {}\n", when(sign, endings[&' '])));
    let (title, actions, terminators) = (country.title, actions.collect::<String>(), terminators.collect::<String>());
    format!(
        r#"<?xml version="1.1" encoding="UTF-8"?>
<!DOCTYPE keyboard SYSTEM "file://localhost/System/Library/DTDs/KeyboardLayout.dtd">
<keyboard group="126" id="{id}" name="Burin ({title})" maxout="1">
  <layouts>
    <layout first="0" last="17" modifiers="modifiers" mapSet="maps"/>
  </layouts>
  <modifierMap id="modifiers" defaultIndex="0">
{selects}  </modifierMap>
  <keyMapSet id="maps">
{maps}  </keyMapSet>
  <actions>
{actions}  </actions>
  <terminators>
{terminators}  </terminators>
</keyboard>
"#
    )
}

/// The name and cases of the action for a key that starts or ends a sequence. Other keys need none.
fn action(keymap: &Keymap, output: Output) -> Option<(String, String)> {
    let character = output.character();
    let endings = keymap.dead_keys.iter().filter_map(|(&sign, endings)| Some(when(sign, *endings.get(&character)?)));
    let endings: String = endings.map(|it| format!("      {it}\n")).collect();
    let (name, alone) = match output {
        Output::Dead(sign) => (format!("start-{}", state(sign)), format!("next=\"{}\"", state(sign))),
        Output::Text(_) if endings.is_empty() => return None,
        Output::Text(_) => (format!("type-{:04X}", character as u32), format!("output=\"{}\"", escaped(character))),
    };
    Some((name, format!("      <when state=\"none\" {alone}/>\n{endings}")))
}

fn when(sign: char, result: char) -> String {
    format!("<when state=\"{}\" output=\"{}\"/>", state(sign), escaped(result))
}

fn state(sign: char) -> String {
    format!("dead-{:04X}", sign as u32)
}

fn control(label: char) -> char {
    if matches!(label, 'a'..='z' | '['..=']') { char::from(label as u8 & 0x1f) } else { label }
}

/// Apple's own layouts use only numeric references.
fn escaped(character: char) -> String {
    if character.is_control() || "\"&'<>".contains(character) {
        format!("&#x{:04X};", character as u32)
    } else {
        character.into()
    }
}
