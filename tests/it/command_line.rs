//! The ways to run a program, their streams and their exit statuses.

use std::fs;
use std::io::{BufRead, BufReader, Read};

use tempfile::TempDir;

use crate::support::{Ended, burin, finish};

fn run(files: &[(&str, &[u8])], args: &[&str], input: &str) -> Ended {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    finish(&mut burin(folder.path(), args), input.as_bytes())
}

fn prints(stdout: &str) -> Ended {
    Ended { status: 0, stdout: stdout.into(), stderr: String::new() }
}

#[test]
fn a_program_comes_from_an_argument_a_file_or_standard_input() {
    let code = "⎕←1+1 ⋄ •host \"args\"";
    for start in [&["-e", code][..], &["main.bpl"], &["run", "main.bpl"], &["-"], &["--lang", "bpl", "run", "-"]] {
        let ended = run(&[("main.bpl", code.as_bytes())], &[start, &["run", "--help"]].concat(), code);
        assert_eq!(ended, prints("2\n\"run\" \"--help\"\n"), "{start:?}");
    }
}

#[test]
fn the_manuals_program_takes_an_argument_and_a_pipe() {
    let (_, section) = include_str!("../../docs/command-line.md").split_once("## Arguments and pipes").unwrap();
    let blocks: Vec<_> = section.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1).collect();
    let files = [("stats.bpl", blocks[0].as_bytes()), ("main.bpl", blocks[1].as_bytes())];
    let ended = run(&files, &["main.bpl", "90"], &String::from_iter((1..=100).map(|it| format!("{it}\n"))));
    assert_eq!(format!("$ seq 100 | burin main.bpl 90\n{}", ended.stdout), blocks[2]);
}

#[test]
fn code_may_start_with_a_minus() {
    assert_eq!(run(&[], &["-e", "-/5 3"], ""), prints("2\n"));
}

#[test]
fn an_error_is_reported_after_the_output_before_it() {
    let ended = run(&[("sum.bpl", "1\nf←{⍵+1 2}\nf 1 2 3\n4".as_bytes())], &["sum.bpl"], "");
    assert_eq!((ended.status, &*ended.stdout), (1, "1\n"));
    let (first, rest) = ended.stderr.split_once('\n').unwrap();
    assert!(first.starts_with("LENGTH ERROR: "), "{first}");
    assert!(rest.starts_with(" --> sum.bpl:2:5\nf←{⍵+1 2}\n    ^\n"), "{rest}");
    assert!(rest.ends_with(" called from sum.bpl:3:1\nf 1 2 3\n^\n"), "{rest}");
}

#[test]
fn the_hint_for_a_slash_is_the_one_that_the_checker_gives() {
    for (code, hint) in [("84/4", "to divide"), ("1 0/3 4", "replicate"), ("$t/3", "replicate")] {
        assert!(run(&[], &["-e", code], "").stderr.contains(hint), "{code}");
        assert!(run(&[], &["check", "-"], code).stdout.contains(hint), "{code}");
    }
}

#[test]
fn bad_usage_has_status_2() {
    for args in [&["--no-such-option"][..], &["-e"], &["run"], &["--lang", "cobol", "-e", "1"], &["--worker", "x"]] {
        let ended = run(&[], args, "");
        assert_eq!((ended.status, &*ended.stdout), (2, ""), "{args:?}");
    }
}

#[test]
fn version_and_help_print_and_exit() {
    assert_eq!(run(&[], &["--version"], ""), prints(&format!("burin {}\n", env!("CARGO_PKG_VERSION"))));
    assert!(run(&[], &["--help"], "").stdout.contains("--worker"));
}

#[test]
fn help_explains_a_command_a_glyph_or_a_line() {
    let help = |topic: &str| run(&[], &["help", topic], "");
    assert!(help("fmt").stdout.contains("Usage: burin fmt"));
    assert!(help("iota").stdout.starts_with("# `⍳`"));
    let line = help("+/⍳•ucs \"⌽\" ⍝ ⍉").stdout;
    let glyphs: Vec<_> = line.lines().filter_map(|it| it.strip_prefix("- `")?.split('`').next()).collect();
    assert_eq!(glyphs, ["+", "/", "⍳", "•ucs"]);
    assert_eq!((help("no-such-thing").status, help("•nothing").status), (2, 2));
}

#[test]
fn a_missing_program_that_is_named_like_a_command_gets_a_hint() {
    assert!(run(&[], &["chekc", "a.bpl"], "").stderr.ends_with("the nearest command is `burin check`\n"));
    assert!(!run(&[], &["sums.bpl"], "").stderr.contains("hint"));
}

#[test]
fn a_backtick_name_that_never_became_a_glyph_is_explained() {
    assert!(run(&[], &["check", "-"], "`min/1 2").stdout.contains("isn't the name of one glyph"));
}

#[test]
fn source_runs_as_people_save_it() {
    let source = "\u{feff}#!/usr/bin/env burin\r\nf←{\r\n\t⍵\u{a0}+\u{a0}1\r\n}\r\nf 2";
    let files = [("main.bpl", source.as_bytes())];
    for args in [&["main.bpl"][..], &["-"], &["-e", "m←•load \"main.bpl\" ⋄ m.f 2"]] {
        assert_eq!(run(&files, args, source), prints("3\n"), "{args:?}");
    }
}

#[test]
fn a_file_that_is_missing_or_not_utf_8_is_refused() {
    for args in [&["old.bpl"][..], &["-e", "•load \"old.bpl\""]] {
        assert!(run(&[], args, "").stderr.starts_with("IO ERROR: "));
        let ended = run(&[("old.bpl", b"1\n\"caf\xe9\"")], args, "");
        assert!(ended.status == 1 && ended.stderr.starts_with("IO ERROR: line 2 of old.bpl isn't UTF-8"), "{ended:?}");
    }
}

#[test]
fn a_module_finds_its_neighbours_and_keeps_its_private_names() {
    let files = [
        ("lib/outer.bpl", "_inner←•load \"./inner.bpl\" ⋄ scale←{⍵×_inner.rate} ⋄ 99".as_bytes()),
        ("lib/inner.bpl", "rate←5".as_bytes()),
        ("cycle.bpl", "•load \"./cycle.bpl\"".as_bytes()),
    ];
    assert_eq!(run(&files, &["-e", "m←•load \"lib/outer.bpl\" ⋄ ⍳⍠0 m ⋄ m.scale 3"], ""), prints("[\"scale\"]\n15\n"));
    assert!(run(&files, &["cycle.bpl"], "").stderr.starts_with("DOMAIN ERROR: "));
}

#[test]
fn a_program_reads_standard_input_unless_it_came_from_there() {
    assert_eq!(run(&[], &["-e", "a←⎕ ⋄ b←⎕ ⋄ c←⎕ ⋄ [a b c]"], "one\r\n\n"), prints("[\"one\" \"\" ⍬]\n"));
    for args in [&["-"][..], &[]] {
        assert!(run(&[], args, "⎕\n").stderr.starts_with("IO ERROR: "));
    }
}

#[test]
fn a_piped_repl_joins_incomplete_lines_and_continues_after_an_error() {
    let ended = run(&[], &[], "f←{\n⍵+1\n}\nnope\n[1 2⋄3 4]\nf 2\n(");
    assert_eq!((ended.status, &*ended.stdout), (1, "1 2\n3 4\n3\n"));
    assert!(ended.stderr.starts_with("VALUE ERROR: ") && ended.stderr.contains(" --> <repl>:1:1\nnope\n^^^^\n"));
    assert!(ended.stderr.contains("SYNTAX ERROR: "));
}

#[test]
fn a_piped_repl_refuses_only_the_input_that_is_not_utf_8() {
    let ended = finish(&mut burin(&std::env::temp_dir(), &[]), b"1\n\"caf\xe9\"\n3\n");
    assert!(ended.stdout == "1\n3\n" && ended.stderr.contains("UTF-8"), "{ended:?}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = TempDir::new().unwrap();
    let mut child = burin(folder.path(), &["-e", "{∞::∇⍵ ⋄ ⎕←⍵ ⋄ 1}⍣{0}0"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_a_limit_error_each_time() {
    let mut shell = std::process::Command::new("sh");
    let code = "text←1e4⍴'a' ⋄ f←{\"limit\"::\"full\" ⋄ {text,⍵}¨1e6⍴'a'} ⋄ f 0 ⋄ f 0";
    shell.args(["-c", "ulimit -d 600000 && exec \"$0\" -e \"$1\"", env!("CARGO_BIN_EXE_burin"), code]);
    assert_eq!(String::from_utf8(shell.output().unwrap().stdout).unwrap(), "full\nfull\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_loop_and_a_wait_for_input() {
    for code in ["⎕←1 ⋄ {∇⍵+1}0", "⎕←1 ⋄ ⎕"] {
        let folder = TempDir::new().unwrap();
        let mut child = burin(folder.path(), &["-e", code]).spawn().unwrap();
        let (_open_input, mut output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
        output.read_line(&mut String::new()).unwrap();
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.code() == Some(1) && ended.stderr.starts_with(b"INTERRUPT: "), "{ended:?}");
    }
}
