//! Any text is parsed without loss, and checked without a panic.

use burin_analysis_bee::{Mode, diagnostics};
use burin_syntax_bee::{parse, tokens};
use burin_syntax_core::{MAX_DEPTH, STACK_SIZE};

use crate::{cases, project};

/// The messages about a text, each of which must be at a place in it.
fn check(text: &str, mode: Mode) -> Vec<String> {
    assert_eq!(parse(text, mode).syntax().to_string(), text);
    let (db, main) = project(text);
    let found = diagnostics(&db, main, mode);
    assert!(found.iter().all(|it| text.get(std::ops::Range::<usize>::from(it.range)).is_some()));
    found.iter().map(|it| it.message.clone()).collect()
}

#[test]
fn mangled_cases_are_survived() {
    let mut rng = fastrand::Rng::with_seed(7);
    let split = |text: &'static str| tokens(text).into_iter().map(|it| &text[it.range]).collect::<Vec<_>>();
    let all: Vec<_> = cases().map(|it| split(it.1.split("-- file").next().unwrap())).collect();
    for round in 0..600 {
        let mut words = all[round % all.len()].clone();
        for _ in 0..rng.usize(1..12) {
            let (at, other) = (rng.usize(..words.len()), rng.choice(&all).unwrap());
            let from = rng.usize(..other.len());
            let inserted = other[from..].iter().take(rng.usize(..4)).copied();
            words.splice(at..(at + rng.usize(..3)).min(words.len() - 1).max(at), inserted);
        }
        words.truncate(if rng.u8(..5) == 0 { rng.usize(..words.len()) } else { words.len() });
        check(&words.concat(), if rng.bool() { Mode::Program } else { Mode::Script });
    }
}

#[test]
fn deep_code_is_checked_up_to_the_limit_and_refused_once_beyond_it() {
    let shapes = [
        ("print ", "(", "1", ")"),
        ("print ", "[", "1", "]"),
        ("print ", "¬", "True", ""),
        ("print ", "", "1", " + 1"),
        ("print ", "", "1", " ^ 1"),
        ("print ", "", "1", " :> Z"),
        ("print ", "", "1", "² "),
        ("new x ∈ ", "[", "Z", "]"),
        ("", "if True do ", "print 1", "; done"),
    ];
    let run = move || {
        for (start, open, middle, close) in shapes {
            let text = |depth| format!("{start}{}{middle}{};", open.repeat(depth), close.repeat(depth));
            assert_eq!(check(&text(MAX_DEPTH - 10), Mode::Script), [""; 0], "{open}{close}");
            let messages = check(&text(3 * MAX_DEPTH), Mode::Script);
            assert!(matches!(&messages[..], [only] if only.contains("nest")), "{open}{close}: {messages:?}");
        }
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_type_that_keeps_doubling_is_refused() {
    let lines = (0..60).map(|it| format!("new v{} := {{a: v{it}, b: v{it}}};\n", it + 1));
    assert_eq!(
        check(&format!("new v0 := 1;\n{}", lines.collect::<String>()), Mode::Script)[0],
        "a type can't have more than 4800 parts"
    );
}

#[test]
fn a_rule_with_a_mistake_on_every_line_has_each_reported() {
    let text = format!("rule main:\n{}return;", "  new x := 1\n".repeat(3000));
    assert_eq!(check(&text, Mode::Program), ["expected `;` after this"; 3000]);
}
