//! One printable page for each language: the keyboard, and every glyph with its keys and names.

use burin_glyphs::{Category, Character, File, Language, Manifest, Meaning, typed};
use html_escape::encode_text;

use crate::Settings;
use crate::layout::{KeyCap, Layout, ROWS, SHIFT, US};

/// The pages use the font in `font_path`, beside them.
pub fn generate(manifest: &Manifest, font_path: &str) -> Vec<File> {
    let page = |it: &&Language| File::new(format!("{}.html", it.name), page(manifest, it, font_path));
    let pages = manifest.languages.iter().map(page);
    pages.chain([File::new("README.md", include_str!("../install/cheatsheet.md"))]).collect()
}

const SECTIONS: [(&str, &[Category]); 9] = [
    ("Keywords", &[Category::Keyword]),
    ("Operators", &[Category::Operator]),
    ("Types", &[Category::Type]),
    ("Library", &[Category::Library]),
    ("Functions", &[Category::Function]),
    ("Monadic operators", &[Category::MonadicOperator]),
    ("Dyadic operators", &[Category::DyadicOperator]),
    ("Marks", &[Category::Mark]),
    ("Syntax", &[Category::Syntax, Category::Bracket, Category::Argument, Category::Literal, Category::Comment]),
];

fn page(manifest: &Manifest, language: &Language, font_path: &str) -> String {
    let sections = SECTIONS.iter().filter_map(|(title, categories)| {
        let meanings = categories.iter().flat_map(|&it| language.meanings.iter().filter(move |m| m.category == it));
        let mut meanings: Vec<_> = meanings.collect();
        // The list of characters keeps related glyphs together, which the alphabet doesn't.
        meanings.sort_by_key(|it| manifest.characters.iter().position(|c| it.spelling.starts_with(c.glyph)));
        let entries: String = meanings.iter().map(|it| entry(manifest, it)).collect();
        (!entries.is_empty()).then(|| format!("<h2>{title}</h2>\n{entries}"))
    });
    let (title, prefix) = (encode_text(language.title), Settings::default().prefix);
    let (style, keyboard, sections) =
        (include_str!("cheatsheet.css"), keyboard(manifest), sections.collect::<String>());
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{title} glyphs</title>
<style>
@font-face {{ font-family: Glyphs; src: url("{font_path}"); }}
{style}</style>
<header>
<div>
<h1>{title} glyphs</h1>
<p><b>By name.</b> Type <kbd>{prefix}</kbd> and any of a glyph's names, without hyphens. The start of a name is enough.
<p><b>By keys.</b> Hold Alt for the first key listed beside a glyph, then press the second, if it has one.
<p><b>By meaning.</b> Type <kbd>{prefix}sort</kbd> or any other word, and choose from the completions.
<p>Grey glyphs stand for their families. Of two meanings, the first takes one argument.
</div>
<div class="keyboard">
{keyboard}</div>
</header>
<main>
{sections}</main>
</html>
"#
    )
}

fn entry(manifest: &Manifest, meaning: &Meaning) -> String {
    let characters: Vec<_> = meaning.spellings().filter_map(|it| manifest.character(it.parse().ok()?)).collect();
    let keys = characters.first().map_or("", |it| it.keys);
    let name =
        characters.first().map(|it| it.name).filter(|&it| meaning.roles().iter().all(|role| typed(role) != typed(it)));
    let gap = if meaning.category == Category::Mark { "" } else { " " };
    format!(
        "<p><span class=\"glyph\">{}</span><kbd>{}</kbd><span><b>{}</b> <i>{}</i> <code>{}</code></span>\n",
        encode_text(meaning.spelling),
        encode_text(keys),
        encode_text(&meaning.roles().join(", ")),
        name.unwrap_or_default(),
        encode_text(&meaning.variants.join(gap)),
    )
}

fn keyboard(manifest: &Manifest) -> String {
    let layout = Layout::parse(US.pc);
    let mut keys = layout.0.iter();
    let mut rows = ROWS.map(|length| keys.by_ref().take(length).collect::<Vec<_>>());
    // A US keyboard has its backslash a row higher, and no key left of Z.
    let backslash = rows[2].pop();
    rows[1].extend(backslash);
    rows[3].remove(0);
    rows.map(|row| format!("<div>{}</div>\n", row.iter().map(|it| key(manifest, it)).collect::<String>())).concat()
}

/// Shift's character and glyph are above the plain ones.
fn key(manifest: &Manifest, key: &KeyCap) -> String {
    let halves = [SHIFT, 0].map(|level| {
        let label = key.0[level].map(|it| it.character().to_string()).unwrap_or_default();
        let find = |keys: &str| manifest.characters.iter().find(|it| it.keys == keys);
        // A key that only starts sequences shows a sample of them.
        let (class, character) = find(&label).map_or(("sample", find(&label.repeat(2))), |it| ("glyph", Some(it)));
        let glyph = character.map(|&Character { glyph, .. }| glyph.to_string()).unwrap_or_default();
        let is_plain_capital = level == SHIFT && key.is_letter() && glyph.is_empty();
        let label = if is_plain_capital { String::new() } else { encode_text(&label).into_owned() };
        format!("<kbd>{label}</kbd><span class=\"{class}\">{glyph}</span>")
    });
    format!("<span class=\"key\">{}</span>", halves.concat())
}
