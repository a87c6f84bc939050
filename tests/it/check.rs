//! `burin check`, `burin explain`, and the hints that running shares with them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ended, burin, finish, root};

fn run(files: &[(&str, &str)], args: &[&str]) -> Ended {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    finish(&mut burin(folder.path(), args), "nope".as_bytes())
}

#[test]
fn the_manuals_first_example_is_what_check_prints() {
    let ended = run(&[("mean.bpl", "x←2 4 9\n⎕←+/÷≢x\n⎕←x+1 2\n")], &["check", "mean.bpl"]);
    assert_eq!((ended.status, &*ended.stderr), (1, ""));
    let manual = fs::read_to_string(root().join("docs/check.md")).unwrap();
    assert!(manual.contains(&format!("$ burin check mean.bpl\n{}\n```", ended.stdout.trim_end())), "{}", ended.stdout);
}

#[test]
fn json_gives_one_object_for_each_finding_in_a_folder() {
    let files =
        [("src/a.bpl", "lib←•load \"./lib.bpl\"\r\n\"é\",lib.nme"), ("src/lib.bpl", "name←\"x\""), ("src/a.txt", "(")];
    let ended = run(&files, &["check", "--format", "json", "src"]);
    let found: Value = serde_json::from_str(&ended.stdout).unwrap();
    assert_eq!([&found["file"], &found["severity"], &found["code"]], ["src/a.bpl", "error", "missing-key"]);
    assert_eq!(found["range"]["start"], json!({ "line": 2, "column": 8, "offset": 35 }));
    assert_eq!(found["fixes"][0]["edits"][0]["text"], ".name");
}

#[test]
fn only_errors_and_unreadable_files_fail() {
    let files = [("warned.bpl", "a←1 ⋄ a -a"), ("wrong.bpl", "(")];
    let status = |args: &[&str]| run(&files, &[&["check"], args].concat()).status;
    assert_eq!([status(&["warned.bpl"]), status(&["warned.bpl", "wrong.bpl"]), status(&["absent.bpl"])], [0, 1, 1]);
    assert_eq!([status(&["-"]), status(&[]), status(&["--format", "xml", "warned.bpl"])], [1, 2, 2]);
}

#[test]
fn the_examples_draw_no_finding() {
    let ended = finish(&mut burin(root(), &["check", "examples"]), b"");
    assert_eq!(ended, Ended { status: 0, stdout: String::new(), stderr: String::new() });
}

#[test]
fn explain_prints_a_page_or_the_codes() {
    assert!(run(&[], &["explain", "unused-name"]).stdout.starts_with("# `unused-name`\n"));
    assert!(run(&[], &["explain", "E248"]).stdout.starts_with("# `E248`\n"));
    assert!(run(&[], &["explain"]).stdout.lines().any(|line| line == "split-call"));
    assert_eq!(run(&[], &["explain", "no-such-code"]).status, 2);
}

#[test]
fn an_error_in_a_running_program_carries_the_hint() {
    for (code, hint) in
        [("total←1 ⋄ totl", "did you mean `total`?"), ("f←{⍵∘.×⍵} ⋄ f 1", "write `×⊗`"), ("r2←1", "write `r_2`")]
    {
        let report = run(&[], &["-e", code]).stderr;
        assert!(report.contains(hint), "{report}");
    }
}
