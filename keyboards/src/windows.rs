//! Windows layouts, as source for the Microsoft Keyboard Layout Creator.

use burin_glyphs::{File, Manifest};

use crate::layout::{COUNTRIES, Country, Keymap, Output, SHIFT};

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    let mut files = vec![File::new("README.md", include_str!("../install/windows.md"))];
    for country in &COUNTRIES {
        let keymap = Keymap::new(manifest, country.pc)?;
        let text = format!("\u{feff}{}", source(country, &keymap).replace('\n', "\r\n"));
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        files.push(File::new(format!("burin{}.klc", country.code), bytes));
        files.push(keymap.chart(manifest, country, "AltGr"));
    }
    Ok(files)
}

fn source(country: &Country, keymap: &Keymap) -> String {
    let Country { code, title, locale: (locale, locale_id), .. } = country;
    let keys = keys(country, keymap);
    let (mut dead_keys, mut dead_names) = (String::new(), String::new());
    for (&sign, endings) in &keymap.dead_keys {
        // The Layout Creator wants the space last.
        let endings = endings.iter().rev().map(|(&key, &result)| format!("{}\t{}\n", hex(key), hex(result)));
        dead_keys += &format!("DEADKEY\t{}\n\n{}\n", hex(sign), endings.collect::<String>());
        dead_names += &format!("{}\t\"U+{:04X}\"\n", hex(sign), sign as u32);
    }
    let [names, extended_names] = [KEY_NAMES, EXTENDED_KEY_NAMES].map(key_names);
    format!(
        "KBD\tburin{code}\t\"Burin ({title})\"\n\n\
         COPYRIGHT\t\"The Burin authors\"\n\n\
         COMPANY\t\"Burin\"\n\n\
         LOCALENAME\t\"{locale}\"\n\n\
         LOCALEID\t\"{locale_id:08x}\"\n\n\
         VERSION\t1.0\n\n\
         SHIFTSTATE\n\n0\n1\n2\n6\n7\n\n\
         LAYOUT\n\n{keys}\
         39\tSPACE\t0\t0020\t0020\t0020\t-1\t-1\n\
         53\tDECIMAL\t0\t002e\t002e\t-1\t-1\t-1\n\n\
         {dead_keys}\
         KEYNAME\n\n{names}\n\
         KEYNAME_EXT\n\n{extended_names}\n\
         KEYNAME_DEAD\n\n{dead_names}\n\
         DESCRIPTIONS\n\n0409\tBurin ({title})\n\n\
         LANGUAGENAMES\n\n0409\t{title}\n\n\
         ENDKBD\n"
    )
}

/// A line has the scan code, the virtual key, whether Caps Lock counts, and then a column for each shift state.
fn keys(country: &Country, keymap: &Keymap) -> String {
    let scan_codes = [0x29..=0x29, 0x02..=0x0d, 0x10..=0x1b, 0x1e..=0x28, 0x2b..=0x2b, 0x56..=0x56, 0x2c..=0x35];
    let mut oem_keys = country.oem_keys.split(' ');
    let lines = keymap.layout.0.iter().zip(scan_codes.into_iter().flatten()).map(|(key, scan_code)| {
        let virtual_key = match (scan_code, key.label()) {
            (0x02..=0x0b, _) => ((scan_code - 1) % 10).to_string(),
            (_, letter @ 'a'..='z') => letter.to_ascii_uppercase().into(),
            _ => format!("OEM_{}", oem_keys.next().unwrap_or_default()),
        };
        // French typists reach the digits with Caps Lock.
        let caps = u8::from(key.is_letter() || key.0[SHIFT].is_some_and(|it| it.character().is_ascii_digit()));
        let control = matches!(key.label(), '['..=']').then(|| Output::Text(char::from(key.label() as u8 & 0x1f)));
        let [plain, shifted, alt_gr, both] = key.0;
        let columns = [plain, shifted, control, alt_gr, both].map(|output| match output {
            None => "-1".into(),
            Some(Output::Text(character)) => hex(character),
            Some(Output::Dead(sign)) => hex(sign) + "@",
        });
        format!("{scan_code:02x}\t{virtual_key}\t{caps}\t{}\n", columns.join("\t"))
    });
    lines.collect()
}

fn hex(character: char) -> String {
    format!("{:04x}", character as u32)
}

/// Menus show these beside their shortcuts.
const KEY_NAMES: &str = "01 Esc,0e Backspace,0f Tab,1c Enter,1d Ctrl,2a Shift,36 Right Shift,38 Alt,39 Space,\
    3a Caps Lock,3b F1,3c F2,3d F3,3e F4,3f F5,40 F6,41 F7,42 F8,43 F9,44 F10,45 Pause,46 Scroll Lock,57 F11,58 F12";
const EXTENDED_KEY_NAMES: &str = "1c Num Enter,1d Right Ctrl,38 Right Alt,45 Num Lock,47 Home,48 Up,49 Page Up,\
    4b Left,4d Right,4f End,50 Down,51 Page Down,52 Insert,53 Delete,5b Left Windows,5c Right Windows,5d Application";

fn key_names(list: &str) -> String {
    list.split(',').filter_map(|it| it.split_once(' ')).map(|(code, name)| format!("{code}\t\"{name}\"\n")).collect()
}
