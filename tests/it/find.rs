//! Searching by example and by words.

use std::time::Duration;

use burin_eval_core::ErrorKind;
use burin_languages::ALL;
use tempfile::TempDir;

use crate::support::{assert_none, burin, finish};

fn find(example: &[&str]) -> Result<Vec<String>, ErrorKind> {
    let (result, arguments) = example.split_last().unwrap();
    let found = ALL[0].find_within(arguments, result, Duration::MAX).map_err(|error| error.kind.clone())?;
    Ok(found.into_iter().map(|it| it.function).collect())
}

#[test]
fn the_shortest_function_comes_first() {
    let cases: [(&[&str], &str); 10] = [
        (&["4 4 9 4 2", "4 9 2"], "∪"),
        (&["1 5 3", "1 6 9"], "+\\"),
        (&["3 7 4 9 1", "1 3 7 4 9"], "¯1⌽"),
        (&["⍳6", "[0 1 2⋄3 4 5]"], "2 3⍴"),
        (&["2", "1.414"], "√"),
        (&["31 7 50", "100 28 157"], "⌊/+3×"),
        (&["1 2 3", "4 5 6", "32"], "+.×"),
        (&["1 0 1", "\"abc\"", "\"ac\""], "#"),
        (&["\"ab\"", "\"cd\"", "\"cdab\""], ",⍨"),
        (&["1 2", "3 4 5", "[3 4 5⋄6 8 10]"], "×⊗"),
    ];
    assert_none(cases.into_iter().filter_map(|(example, expected)| {
        let found = find(example).unwrap();
        (found[0] != expected).then(|| format!("{example:?} gives {found:?}, not {expected}"))
    }));
}

#[test]
fn idioms_are_tried_and_padded_answers_are_not_shown() {
    assert!(find(&["2 4 9", "5"]).unwrap().contains(&"+/÷≢".into()));
    assert_eq!(find(&["4 4 9 4 2", "4 9 2"]).unwrap().iter().filter(|it| it.contains('∪')).count(), 1);
}

#[test]
fn a_bad_example_is_an_error() {
    let cases =
        [("1+(", ErrorKind::Syntax), ("+", ErrorKind::Domain), ("⍳2000", ErrorKind::Limit), ("⍳1e9", ErrorKind::Limit)];
    for (argument, kind) in cases.into_iter().chain([("", ErrorKind::Value), ("•host \"cwd\"", ErrorKind::Io)]) {
        assert_eq!(find(&[argument, "1"]), Err(kind), "{argument}");
    }
}

#[test]
fn each_idiom_is_used_by_its_example_and_found_by_its_name() {
    let idioms = ALL[0].language.idioms();
    assert!(idioms.len() >= 100);
    let is_sound =
        |it: &&burin_ide_core::Idiom| it.example.contains(&it.code) && ALL[0].search(&it.name).contains(&(*it).into());
    assert_none(idioms.iter().filter(|it| !is_sound(it)).map(|it| it.name.clone()));
}

#[test]
fn words_find_idioms_glyphs_and_system_functions() {
    let cases = [
        ("moving averages", "{(+/⍺↕⍵)÷⍺}"),
        ("How do I reverse a list?", "⌽"),
        ("cumsum", "+\\"),
        ("csv", "•csv"),
        ("⍳", "⍳"),
    ];
    for (words, code) in cases {
        assert_eq!(ALL[0].search(words)[0].code, code, "{words}");
    }
}

#[test]
fn the_command_says_what_it_found_or_that_it_found_nothing() {
    let folder = TempDir::new().unwrap();
    let run = |args: &[&str]| finish(&mut burin(folder.path(), args), b"");
    assert!(run(&["find", "--words", "moving average"]).stdout.starts_with("{(+/⍺↕⍵)÷⍺}  Moving average\n"));
    let nothing = run(&["find", "--words", "zzz"]);
    assert!(nothing.status == 1 && nothing.stderr.starts_with("Nothing was found"));
    for usage in [&["find"][..], &["find", "1"], &["find", "1", "2", "3", "4"]] {
        assert_eq!(run(usage).status, 2, "{usage:?}");
    }
}
