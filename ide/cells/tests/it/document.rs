//! The file format.

use burin_cells::{Document, Kind};

fn parse(text: &str) -> Document {
    Document::parse(text, "⍝")
}

fn cells(document: &Document) -> Vec<(Kind, String, String)> {
    document.cells().iter().map(|it| (it.kind, it.tag.to_string(), it.text.trim_end().to_owned())).collect()
}

fn outline(text: &str) -> String {
    cells(&parse(text)).iter().map(|(kind, tag, text)| format!("{kind:?}[{tag}]{text:?}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn markers_start_cells() {
    assert_eq!(outline(""), r#"Code[]"""#);
    assert_eq!(outline("1\n\n2\n"), r#"Code[]"1\n\n2""#);
    let text = "⍝ %% md\n⍝ # Title\n⍝\n⍝   two\n\n⍝%% load it\nx←1\n⍝ %%% no\n";
    let expected = r##"Markdown[]"# Title\n\n  two" Code[load it]"x←1\n⍝ %%% no""##;
    assert_eq!(outline(text), expected);
    assert_eq!(outline(&format!("\u{feff}#!/usr/bin/env burin\n\n{text}").replace('\n', "\r\n")), expected);
}

#[test]
fn code_under_prose_is_a_cell_since_it_would_run() {
    assert_eq!(outline("⍝ %% md\n⍝ a\n1+1\n⍝ b\n"), r#"Markdown[]"a" Code[]"1+1\n⍝ b""#);
}

#[test]
fn an_edit_keeps_the_line_endings_and_the_other_cells() {
    let mut document = parse("\u{feff}⍝%%  a\r\n1  \r\n\r\n\r\n⍝ %%\r\n2");
    document.set_text(document.cells()[1].id, "3\n4");
    document.insert(2, Kind::Markdown, "%% not a marker\r5");
    let expected = "\u{feff}⍝%%  a\r\n1  \r\n\r\n\r\n⍝ %%\r\n3\r\n4\r\n\r\n⍝ %% md\r\n⍝ \\%% not a marker\r\n⍝ 5\r\n";
    assert_eq!(document.to_text(), expected);
}

#[test]
fn reloading_keeps_the_identity_of_unchanged_cells() {
    let mut document = parse("1\n⍝ %%\n2\n");
    let second = document.cells()[1].id;
    document.reload("0\n⍝ %%\n1.5\n⍝ %%\n2\n");
    assert_eq!(document.position(second), Some(2));
}

#[test]
fn any_text_is_saved_unchanged_and_any_edits_are_read_back() {
    let pieces = ["⍝ %%", "⍝ %% md", "⍝%% t", "⍝ a", "⍝", "x←1", " ", "\n", "\n", "\n", "\r\n", "\r", "⍝ \\%%"];
    for seed in 0..3000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = String::from(rng.choice(["", "", "\u{feff}", "#!b\n"]).unwrap());
        text.extend((0..rng.usize(..14)).map(|_| rng.choice(pieces).unwrap()));
        let mut document = parse(&text);
        assert_eq!(document.to_text(), text);
        for _ in 0..4 {
            let count = document.cells().len();
            let (cell, at) = (document.cells()[rng.usize(..count)].clone(), rng.usize(..=count));
            match rng.u8(..7) {
                0 => _ = document.insert(at, Kind::Code, rng.choice(["", "y←2", "⍝ c\n3"]).unwrap()),
                1 => _ = document.insert(at, Kind::Markdown, rng.choice(["", "%% md", "\\%%\n\n b"]).unwrap()),
                2 => document.remove(cell.id),
                3 => document.move_to(cell.id, at),
                4 => _ = document.split(cell.id, cell.text.find('\n').unwrap_or(0)),
                5 => document.merge(cell.id),
                _ => document.set_text(cell.id, rng.choice(["", "z", "⍝ d"]).unwrap()),
            }
        }
        let saved = document.to_text();
        assert_eq!(cells(&parse(&saved)), cells(&document), "seed {seed}: {text:?} became {saved:?}");
    }
}
