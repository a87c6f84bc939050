//! Adding a glyph is one record: every target, and the input method, follow from it.

use burin_keyboards::{InputMethod, Key, Settings};

use super::*;

const RECORD: &str = r#"+++
spelling = "⌂"
category = "function"
monad = { name = "lodge" }
search = ["dwelling"]
+++

Goes home.
"#;

/// A copy of the manifest with `⌂` added to the default language.
fn with_house() -> Manifest {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../glyphs"), copy);
    let characters = fs::read_to_string(copy.join("characters.toml")).unwrap();
    let entry = r#"characters = [{ glyph = "⌂", name = "house", keys = "qh" },"#;
    fs::write(copy.join("characters.toml"), characters.replace("characters = [", entry)).unwrap();
    fs::write(copy.join(burin_languages::ALL[0].records.name).join("functions/house.md"), RECORD).unwrap();
    burin_glyphs::read(copy).unwrap()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// Whether the file that does the target's work has the glyph.
fn has_house(target: Target, manifest: &Manifest) -> bool {
    let (file, text) = match target {
        Target::TreeSitter => ("parser.c", "0x2302"),
        Target::Textmate | Target::Jetbrains => (".tmLanguage.json", "|⌂|"),
        Target::Vim => ("syntax/", "⌂"),
        Target::Xkb => ("symbols/burin", "U2302"),
        Target::Xcompose => ("XCompose", "<q> <h> : \"⌂\""),
        Target::Macos => (".keylayout", "<when state=\"dead-2395\" output=\"⌂\"/>"),
        Target::Windows => (".klc", "0068\t2302"),
        Target::Font => (".ttf", ""),
        Target::Manifest => ("manifest.json", "\"lodge\""),
        Target::Cheatsheet => (".html", "⌂</span><kbd>qh</kbd><span><b>lodge"),
        Target::Desktop | Target::Man | Target::Completions => unreachable!("it has no glyphs"),
    };
    let files = target.files(manifest).unwrap();
    files.iter().filter(|it| it.path.contains(file)).any(|File { contents, .. }| match target {
        Target::Font => ttf_parser::Face::parse(contents, 0).unwrap().glyph_index('⌂').is_some(),
        Target::Windows => String::from_utf8_lossy(contents).replace('\0', "").contains(text),
        _ => String::from_utf8_lossy(contents).contains(text),
    })
}

#[test]
fn every_target_has_a_made_up_glyph() {
    let manifest = with_house();
    let has_glyphs = |it: &&Target| !matches!(it, Target::Desktop | Target::Man | Target::Completions);
    for &target in Target::value_variants().iter().filter(has_glyphs) {
        assert!(has_house(target, &manifest), "{target:?} lacks the new glyph");
        // The font has all of DejaVu's characters anyway.
        assert_eq!(has_house(target, &MANIFEST), matches!(target, Target::Font), "{target:?} had it already");
    }
}

#[test]
fn the_input_method_has_a_made_up_glyph() {
    let manifest = with_house();
    let language = manifest.languages.iter().find(|it| it.by_spelling("⌂").is_some()).unwrap();
    let mut method = InputMethod::with_manifest(&manifest, language, &Settings::default());
    for name in ["`house", "`lodg", "`dwelling"] {
        assert_eq!(method.press(name, Key::Tab).unwrap().insert, "⌂");
    }
    method.press("", Key::Alt('q'));
    assert_eq!(method.press("⎕", Key::Text('h')).unwrap().insert, "⌂");
}

#[test]
fn only_generated_files_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |target: Target| write(folder.path(), target.files(&MANIFEST).unwrap());
    for target in [Target::Vim, Target::Vim, Target::Xcompose] {
        assert_eq!(generate(target), Ok(()));
    }
    fs::write(folder.path().join(README), "My own").unwrap();
    assert!(
        generate(Target::Xkb).unwrap_err().ends_with("README.md is already there, so give --out a folder of its own")
    );
    assert_eq!(fs::read_to_string(folder.path().join(README)).unwrap(), "My own");
}
