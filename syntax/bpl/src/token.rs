//! What the text of a token means.

use burin_glyphs::bpl::LANGUAGE;

pub(crate) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
pub(crate) const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// The glyph that a hanzi alias stands for. Any other character stands for itself.
pub fn glyph(c: char) -> char {
    const FIRST_HANZI: char = '\u{3400}';
    if c < FIRST_HANZI { c } else { LANGUAGE.by_alias(c).and_then(|meaning| meaning.glyph()).unwrap_or(c) }
}

/// The glyph that starts a token, other than a name.
pub fn first_glyph(text: &str) -> char {
    text.chars().next().map_or(' ', glyph)
}

/// The number in a superscript or subscript, if it has digits and fits.
pub fn script(text: &str) -> Option<i64> {
    let plain = |c| match [SUPERSCRIPTS, SUBSCRIPTS].as_flattened().iter().position(|&digit| digit == c) {
        Some(position) => char::from(b'0' + position as u8 % 10),
        None => '-',
    };
    text.chars().map(plain).collect::<String>().parse().ok()
}

/// The characters of a string token.
pub fn string(text: &str) -> String {
    text[1..text.len() - 1].replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n")
}

/// The character of a character token.
pub fn character(text: &str) -> char {
    text.chars().nth(1).expect("a character token has three characters")
}

/// The name in a system name, without its sigil.
pub fn system_name(text: &str) -> &str {
    let mut characters = text.chars();
    characters.next();
    characters.as_str()
}
