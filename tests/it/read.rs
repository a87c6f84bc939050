//! Reading a line out in words.

use tempfile::TempDir;

use crate::support::{Ended, burin, finish};

fn read(code: &str) -> Ended {
    finish(&mut burin(TempDir::new().unwrap().path(), &["read", "-e", code]), b"")
}

#[test]
fn the_words_follow_the_valence_and_the_grouping() {
    let cases = [
        ("+/÷≢ 2 4 9", "(fork of add reduce, divide and tally) of 2 4 9"),
        ("+/÷≢2 4 9", "add reduce of (reciprocal of (tally of 2 4 9))"),
        ("2×3 + 4", "(2 multiply 3) add 4"),
        ("2×3 +4", "list of (2 multiply 3) and (conjugate of 4)"),
        ("-(⍳3)²", "negate of ((indices of 3) squared)"),
        ("{1+2×⍵}¨v", "{1 add (2 multiply right argument)} each of v"),
        ("t←\"a+b\"", "t assign \"a+b\""),
    ];
    for (code, expected) in cases {
        assert_eq!(read(code).stdout.lines().next(), Some(expected));
    }
}

#[test]
fn a_tree_follows_the_words() {
    assert_eq!(
        read("1+⍳3").stdout,
        "1 add (indices of 3)\n\n+        add      shape [3]\n├─ 1\n└─ ⍳     indices  shape [3]\n   └─ 3\n"
    );
}

#[test]
fn each_name_that_is_taken_for_data_gets_one_warning() {
    let warning = "warning: `f` isn't defined, so it is read as data\n";
    assert_eq!(read("f 1+f").stderr, warning);
    assert_eq!(read("f←+/ ⋄ f 1 2").stderr, "");
}

#[test]
fn a_line_that_is_probably_not_meant_as_it_reads_says_so() {
    let ended = finish(&mut burin(TempDir::new().unwrap().path(), &["read", "+/÷≢2 4 9"]), b"");
    assert!(ended.status == 0 && ended.stderr.contains("write `+/÷≢ 2 4 9`"), "{ended:?}");
}

#[test]
fn the_longest_and_deepest_lines_are_read() {
    for code in ["1+".repeat(249) + "1", format!("({})1", "+".repeat(490)), "{".repeat(160) + "⍵" + &"}1".repeat(160)]
    {
        assert_eq!(read(&code).status, 0);
    }
}

#[test]
fn what_cannot_be_read_is_an_error() {
    for (code, start) in [("1+(".into(), "SYNTAX ERROR"), ("-".repeat(501), "LIMIT ERROR")] {
        let ended = read(&code);
        assert!(ended.status == 1 && ended.stderr.starts_with(start), "{ended:?}");
    }
}
