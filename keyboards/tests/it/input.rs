//! Types at the input method as a front end would.

use burin_glyphs::{MANIFEST, bpl, typed};
use burin_keyboards::{InputMethod, Key, Settings};

/// Types `keys`, where `⌥` holds Alt for the next key, `⌫` is Backspace and `«…»` is pasted.
fn type_with(settings: &Settings, keys: &str) -> String {
    let mut method = InputMethod::new(&bpl::LANGUAGE, settings);
    let (mut text, mut keys) = (String::new(), keys.chars());
    while let Some(next) = keys.next() {
        let (key, usual) = match next {
            '⌥' => (Key::Alt(keys.next().unwrap()), String::new()),
            '«' => (Key::Paste, keys.by_ref().take_while(|&it| it != '»').collect()),
            '⌫' => {
                text.pop();
                (Key::Other, String::new())
            }
            '\t' => (Key::Tab, String::new()),
            '\n' => (Key::Enter, "\n".into()),
            _ => (Key::Text(next), next.into()),
        };
        let edit = method.press(&text, key);
        if let Some(edit) = &edit {
            text.replace_range(edit.start.., &edit.insert);
        }
        if edit.is_none() || key == Key::Enter {
            text += &usual;
        }
    }
    text
}

#[track_caller]
fn check(keys: &str, expected: &str) {
    assert_eq!(type_with(&Settings::default(), keys), expected, "after typing {keys}");
}

#[test]
fn a_name_becomes_its_glyph_at_tab_enter_or_a_non_letter() {
    check("`iota5", "⍳5");
    check("`iota\t", "⍳");
    check("`rho\n", "⍴\n");
    check("`iota-3", "⍳-3");
    check("`rho`Iota 3", "⍴⍳ 3");
    check("`iotx⌫a5", "⍳5");
    check("`reverse⌥w", "⌽⍵");
    check("`iota", "`iota");
}

#[test]
fn an_unambiguous_start_is_enough() {
    check("`resh\t", "⍴");
    check("`ome+`alp `iot4", "⍵+⍺ ⍳4");
    check("`sort `grade ", "`sort `grade ");
    check("`nonsense ` ", "`nonsense ` ");
}

#[test]
fn every_name_and_key_sequence_types_its_glyph() {
    for character in MANIFEST.characters {
        let glyph = character.glyph.to_string();
        let owners: Vec<_> = MANIFEST.languages.iter().filter(|it| it.by_spelling(&glyph).is_some()).collect();
        assert!(!owners.is_empty(), "no language has {glyph}");
        for language in owners {
            let typed = InputMethod::new(language, &Settings::default())
                .press(&format!("`{}", typed(character.name)), Key::Tab);
            assert_eq!(typed.map(|it| it.insert).as_ref(), Some(&glyph), "{} in {}", character.name, language.title);
        }
        if !character.keys.is_empty() {
            check(&format!("⌥{}", character.keys), &character.glyph.to_string());
        }
    }
    for meaning in bpl::LANGUAGE.meanings.iter().filter(|it| it.glyph().is_some()) {
        meaning.roles().iter().for_each(|role| check(&format!("`{}\t", typed(role)), meaning.spelling));
    }
}

#[test]
fn an_escaped_quote_does_not_end_a_string() {
    let method = InputMethod::new(&burin_glyphs::bee::LANGUAGE, &Settings::default());
    for (before, is_code) in
        [(r#""\"" `in"#, true), (r#""\" `in"#, false), (r"'\'' `in", true), ("# \"\n`in", true), ("# `in", false)]
    {
        assert_eq!(method.is_in_code(before), is_code, "{before}");
    }
}

#[test]
fn a_search_finds_glyphs_by_meaning() {
    let method = InputMethod::new(&bpl::LANGUAGE, &Settings::default());
    let found = method.completions("v←`sort").unwrap();
    assert_eq!(found.start, "v←".len());
    assert_eq!(found.candidates.iter().map(|it| it.text).collect::<String>(), "><⍒⍋");
    assert_eq!(found.candidates[3].description(), "delta-stile, grade-up, grade-up-by (Alt+\\ 7)");
    check("`shuffle\t", "¿");
    check("`shuffle ", "`shuffle ");
}

#[test]
fn a_sequence_ends_at_a_space_or_a_key_that_does_not_continue_it() {
    check("⌥-3", "¯3");
    check("⌥- 9", "¯9");
    check("⌥-⌥8", "¯∞");
    check("⌥i 8", "⍳ 8");
    check("x⌥62⌥6q", "x²q");
    check("⌥o⌫8", "8");
}

#[test]
fn strings_and_comments_expand_only_on_request() {
    check("\"`iota \" `rho ", "\"`iota \" ⍴ ");
    check("\"a\"\"\n`iota ", "\"a\"\"\n`iota ");
    check("⍝ `iota \n`iota ", "⍝ `iota \n⍳ ");
    check("'\"' '⍝' ''' '' k_\" `iota ", "'\"' '⍝' ''' '' k_\" ⍳ ");
    check("\"`iota\t", "\"⍳");
}

#[test]
fn pasted_text_is_never_expanded() {
    check("«`iota»5", "`iota5");
    check("`«iota»\n", "`iota\n");
    check("«1+»`iota5", "1+⍳5");
}

#[test]
fn altgr_and_dead_keys_give_text() {
    assert_eq!(Key::character('[', true, true), Key::Text('['));
    assert_eq!(Key::character('€', false, true), Key::Text('€'));
    assert_eq!(Key::character('i', false, true), Key::Alt('i'));
    check("à⌥oé", "à○é");
}

#[test]
fn the_prefix_can_be_changed() {
    assert_eq!(type_with(&Settings { prefix: '§' }, "§iota5 `iota5"), "⍳5 `iota5");
}
