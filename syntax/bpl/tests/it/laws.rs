//! What holds of every text.

use burin_glyphs::bpl::LANGUAGE;
use burin_syntax_bpl::{Fault, Options, SyntaxKind, is_incomplete, is_name, logical_lines, name_hint, parse, tokens};
use burin_syntax_core::{MAX_DEPTH, STACK_SIZE};

fn random_text(seed: u64) -> String {
    const COMMON: &str = "(())[[]]{{}};;⋄⋄??::..←←     \n\n\r\t\"'⍝_$•¯0123xyejr加注负é😀\u{feff}\u{a0}";
    let common: Vec<_> = COMMON.chars().collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let piece = |_| match rng.usize(0..4) {
        0 => LANGUAGE.meanings[rng.usize(..LANGUAGE.meanings.len())].spelling.to_owned(),
        _ => common[rng.usize(..common.len())].to_string(),
    };
    (0..seed % 40).map(piece).collect()
}

#[test]
fn any_text_parses_to_a_tree_with_that_text() {
    for seed in 0..5000 {
        let text = random_text(seed);
        let parsed = parse(&text, Options { hanzi: seed % 3 == 0, file: seed % 5 == 0 });
        assert_eq!(parsed.syntax().to_string(), text);
        assert!(
            parsed.errors.iter().all(|error| text.get(error.range.start().into()..error.range.end().into()).is_some())
        );
        let has_junk = parsed
            .syntax()
            .descendants_with_tokens()
            .any(|it| matches!(it.kind(), SyntaxKind::Error | SyntaxKind::Invalid));
        assert!(!has_junk || !parsed.errors.is_empty(), "{text:?} holds junk but has no error");
    }
}

#[test]
fn logical_lines_parse_alone_as_they_do_in_place() {
    let statements = |text: &str| {
        let parsed = parse(text, Options::default());
        (Vec::from_iter(parsed.root().statements().map(|it| text[it.range()].to_owned())), parsed.errors.is_empty())
    };
    for text in (0..5000).map(|seed| random_text(seed).replace('\u{feff}', "")) {
        let (whole, is_valid) = statements(&text);
        let lines: Vec<_> =
            logical_lines(&text, Options::default()).into_iter().map(|it| statements(&text[it])).collect();
        assert_eq!(lines.iter().all(|line| line.1), is_valid, "{text:?}");
        assert!(!is_valid || lines.into_iter().flat_map(|line| line.0).eq(whole), "{text:?}");
    }
}

#[test]
fn every_spelling_and_alias_in_the_manifest_is_reserved() {
    for meaning in LANGUAGE.meanings.iter().filter(|it| it.spelling != "_") {
        assert!(!meaning.spellings().any(is_name), "{}", meaning.spelling);
        for alias in meaning.aliases.iter().map(char::to_string) {
            let first = |text: &str, hanzi| tokens(text, Options { hanzi, file: false })[0].kind;
            assert_eq!((first(&alias, true), first(&alias, false)), (first(meaning.spelling, false), SyntaxKind::Name));
        }
    }
}

#[test]
fn nesting_is_limited() {
    let faults = |(open, close): (&str, &str), depth| {
        let text = format!("{}1{}", open.repeat(depth), close.repeat(depth));
        Vec::from_iter(parse(&text, Options::default()).errors.iter().map(|error| error.fault))
    };
    let check = move || {
        for form in [("(", ")"), ("[", "]"), ("{", "}"), ("x←", ""), ("x.[", "]"), ("", "₀⁝")] {
            assert_eq!(faults(form, MAX_DEPTH), [], "{form:?}");
            assert_eq!(faults(form, 50 * MAX_DEPTH), [Fault::Limit], "{form:?}");
        }
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(check).unwrap().join().unwrap();
}

#[test]
fn only_an_open_bracket_or_string_makes_a_text_incomplete() {
    for text in ["(1", "f←{⍵\n[1", "\"a\nb", "{_}"] {
        assert!(is_incomplete(text, Options::default()), "{text}");
    }
    for text in ["1+", "(1]", "{(1}", "'(' ⍝ [", "\"a\nb\"", "'a"] {
        assert!(!is_incomplete(text, Options::default()), "{text}");
    }
}

#[test]
fn misleading_characters_in_a_name_are_pointed_out() {
    assert_eq!(name_hint("ω").unwrap(), "`ω` (U+03C9) only looks like `⍵`");
    assert_eq!(name_hint("x\u{200b}").unwrap(), "the invisible character U+200B is part of this name");
    assert_eq!(name_hint("größe"), None);
}
