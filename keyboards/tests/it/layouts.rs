//! Reads the macOS and Windows layouts back, and types on them as their systems would.

use std::collections::{HashMap, HashSet};

use burin_glyphs::{File, MANIFEST};
use burin_keyboards::{macos, windows};
use roxmltree::{Document, Node, ParsingOptions};

/// Each keyboard, and some of the characters that its users need.
const COUNTRIES: [(&str, &str); 5] =
    [("us", ""), ("gb", "£€"), ("de", "äöüÄÖÜß§°€éèê"), ("fr", "éèçàù§€£êëîïôû"), ("es", "ñÑçÇ¡¿ºª€áéíóúü")];

#[derive(Default)]
struct Keyboard {
    /// By key code, and by modifiers: 1 for Shift and 2 for AltGr or Option.
    keys: HashMap<(u8, u8), Stroke>,
    /// What each dead key makes of a character.
    endings: HashMap<(String, char), char>,
}

struct Stroke {
    character: char,
    /// The state that it enters, if it is a dead key.
    dead: Option<String>,
}

impl Keyboard {
    fn press(&self, code: u8, modifiers: u8) -> char {
        self.keys[&(code, modifiers)].character
    }

    /// Follows a line of a chart, such as `Option+Shift+o, then 8`.
    fn follow(&self, instructions: &str) -> char {
        let (chord, second) = instructions.split_once(", then ").map_or((instructions, None), |(a, b)| (a, Some(b)));
        let label = chord.chars().next_back().unwrap();
        let plain = self.keys.iter().filter(|((_, modifiers), it)| *modifiers == 0 && it.character == label);
        // The keypad and the key left of Z may repeat a character of the main block, with higher codes.
        let code = plain.map(|((code, _), _)| *code).min().unwrap();
        let stroke = &self.keys[&(code, 2 + u8::from(chord.contains("Shift+")))];
        assert_eq!(stroke.dead.is_some(), second.is_some(), "in {instructions}");
        let Some(second) = second else { return stroke.character };
        let second = second.parse().unwrap_or(' ');
        assert!(self.keys.values().any(|it| it.character == second), "no key has {second}");
        self.endings[&(stroke.dead.clone().unwrap(), second)]
    }

    fn check(&self, chart: &str, national: &str) {
        let typed: HashMap<_, _> = chart
            .lines()
            .map(|line| line.splitn(3, "  ").collect::<Vec<_>>())
            .map(|columns| (columns[0].parse::<char>().unwrap(), self.follow(columns[2].trim_start())))
            .collect();
        for character in MANIFEST.characters.iter().filter(|it| !it.glyph.is_ascii()) {
            assert_eq!(typed[&character.glyph], character.glyph);
        }
        let direct = self.keys.values().filter(|it| it.dead.is_none()).map(|it| it.character);
        let reachable: HashSet<_> = direct.chain(self.endings.values().copied()).collect();
        assert_eq!(String::from_iter((' '..='~').chain(national.chars()).filter(|it| !reachable.contains(it))), "");
    }
}

fn contents<'a>(files: &'a [File], path: &str) -> &'a [u8] {
    &files.iter().find(|it| it.path == path).unwrap().contents
}

fn text<'a>(files: &'a [File], path: &str) -> &'a str {
    str::from_utf8(contents(files, path)).unwrap()
}

fn from_hex(digits: &str) -> char {
    char::from_u32(u32::from_str_radix(digits, 16).unwrap()).unwrap()
}

fn read_klc(bytes: &[u8]) -> Keyboard {
    let units: Vec<_> = bytes.chunks(2).map(|it| u16::from_le_bytes([it[0], it[1]])).collect();
    let text = String::from_utf16(&units).unwrap();
    assert!(text.starts_with("\u{feff}KBD\t") && text.ends_with("\r\nENDKBD\r\n"));
    let (mut keyboard, mut section) = (Keyboard::default(), vec![""]);
    let (mut states, mut virtual_keys, mut tables) = (Vec::new(), HashSet::new(), HashSet::new());
    for fields in text.split("\r\n").filter(|it| !it.is_empty()).map(|it| it.split('\t').collect::<Vec<_>>()) {
        match (section[0], &fields[..]) {
            (_, [keyword, ..]) if keyword.len() > 4 => {
                assert!(*keyword != "DEADKEY" || tables.insert(fields[1]), "two tables for {}", fields[1]);
                section = fields;
            }
            ("SHIFTSTATE", [state]) => states.push(state.parse::<u8>().unwrap()),
            ("LAYOUT", [code, virtual_key, "0" | "1", columns @ ..]) => {
                assert!(*virtual_key != "OEM_" && virtual_keys.insert(*virtual_key), "a bad key {virtual_key}");
                assert_eq!(columns.len(), states.len());
                // A state has 1 for Shift, 2 for Control and 4 for Alt. AltGr is both of the last two.
                for (&state, column) in states.iter().zip(columns).filter(|(state, it)| **state != 2 && **it != "-1") {
                    let dead = column.strip_suffix('@').map(String::from);
                    let stroke = Stroke { character: from_hex(&column[..4]), dead };
                    keyboard.keys.insert((from_hex(code) as u8, state & 3), stroke);
                }
            }
            ("DEADKEY", [key, result]) => {
                assert_eq!(keyboard.endings.insert((section[1].into(), from_hex(key)), from_hex(result)), None);
            }
            ("KEYNAME" | "KEYNAME_EXT" | "KEYNAME_DEAD" | "DESCRIPTIONS" | "LANGUAGENAMES", [_, _]) => {}
            _ => panic!("{fields:?} doesn't belong in {section:?}"),
        }
    }
    assert_eq!(keyboard.keys.values().filter_map(|it| it.dead.as_deref()).collect::<HashSet<_>>(), tables);
    keyboard
}

fn read_keylayout(text: &str) -> Keyboard {
    // The format is XML 1.1 for the sake of its control characters, which become their pictures here.
    let text = text.replace("&#x000", "&#x240").replace("&#x001", "&#x241");
    let document =
        Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() }).unwrap();
    let all = |tag: &'static str| document.descendants().filter(move |it| it.has_tag_name(tag));
    let find = |tag, name, value| all(tag).find(|it| it.attribute(name) == value).unwrap();
    let output = |node: Node| node.attribute("output").unwrap().parse::<char>().unwrap();
    assert!(document.root_element().attribute("id").unwrap().parse::<i16>().unwrap() < 0);
    assert_eq!(all("keyMapSelect").count(), all("keyMap").count());
    let mut keyboard = Keyboard::default();
    for (modifiers, keys) in (0..).zip(["", "anyShift caps?", "anyOption caps?", "anyShift anyOption caps?"]) {
        let index = find("modifier", "keys", Some(keys)).parent().unwrap().attribute("mapIndex");
        for key in find("keyMap", "index", index).children().filter(Node::is_element) {
            let action = key.attribute("action").map(|name| find("action", "id", Some(name)));
            let cases: Vec<_> = action.iter().flat_map(Node::children).filter(Node::is_element).collect();
            let alone = cases.first().inspect(|it| assert_eq!(it.attribute("state"), Some("none"))).unwrap_or(&key);
            let dead = alone.attribute("next");
            let terminators = || all("terminators").flat_map(|it| it.children());
            let character =
                output(dead.map_or(*alone, |_| terminators().find(|it| it.attribute("state") == dead).unwrap()));
            for case in cases.iter().skip(1) {
                keyboard.endings.insert((case.attribute("state").unwrap().into(), character), output(*case));
            }
            let stroke = Stroke { character, dead: dead.map(String::from) };
            let code = key.attribute("code").unwrap().parse().unwrap();
            assert!(keyboard.keys.insert((code, modifiers), stroke).is_none(), "key {code} is listed twice");
        }
    }
    keyboard
}

#[test]
fn windows_layouts_type_every_glyph_as_their_charts_say() {
    let files = windows::generate(&MANIFEST).unwrap();
    let read = |country| read_klc(contents(&files, &format!("burin{country}.klc")));
    for (country, national) in COUNTRIES {
        read(country).check(text(&files, &format!("keys-{country}.txt")), national);
    }
    // The scan codes of a US keyboard's I and Q.
    assert_eq!([read("us").press(0x17, 2), read("fr").press(0x10, 0), read("de").press(0x10, 2)], ['⍳', 'a', '@']);
}

#[test]
fn macos_layouts_type_every_glyph_as_their_charts_say() {
    let files = macos::generate(&MANIFEST).unwrap();
    let read = |country| read_keylayout(text(&files, &format!("Burin-{country}.keylayout")));
    for (country, national) in COUNTRIES {
        read(country).check(text(&files, &format!("keys-{country}.txt")), national);
    }
    // The key codes of a US keyboard's I, L and Return.
    assert_eq!([read("us").press(34, 2), read("de").press(37, 2), read("gb").press(36, 0)], ['⍳', '@', '␍']);
}
