//! Bee as whole programs: reports and statuses, input, modules, traces, cells, the worker and the sandbox.

use std::fs;

use burin_eval_core::{Capture, Entry, ErrorKind, Interrupt, Session, Setup, State};
use expect_test::expect;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Ended, ROUTES, Worker, burin, finish};

/// Runs the binary among some files, on both routes, which must agree.
fn run(args: &[&str], files: &[(&str, &str)], input: &str) -> Ended {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    let [first, second] =
        ROUTES.map(|route| finish(burin(folder.path(), args).env("BURIN_JIT", route), input.as_bytes()));
    assert_eq!(first, second);
    first
}

fn program(text: &str, input: &str) -> Ended {
    run(&["run", "main.bee"], &[("main.bee", text)], input)
}

fn session(capture: &Capture, interrupt: &Interrupt) -> Box<dyn Session> {
    (burin_languages::choose(Some("bee"), None).unwrap().start)(Setup::new(capture.clone(), interrupt.clone()))
}

#[test]
fn a_failure_is_reported_with_its_calls_and_its_code_is_the_status() {
    let text = "\u{feff}rule pick(n ∈ Z) => (r ∈ Z):\r\n  let r := [1][n];\r\nreturn;\r\nrule main:\r\n  \
        write \"kept\";\r\n  trial: try: print pick(4); final write \"!\"; done;\r\nreturn;\r\n";
    let Ended { status, stdout, stderr } = program(text, "");
    assert_eq!((status, &*stdout), (103, "kept!"));
    expect![[r#"
        runtime error[$out_of_range]: index 4 is outside 0..0
         --> main.bee:2:12, in pick
          let r := [1][n];
                   ^^^^^^
         called from main.bee:6:21, in main
          trial: try: print pick(4); final write "!"; done;
                            ^^^^^^^
    "#]]
    .assert_eq(&stderr);
}

#[test]
fn a_program_chooses_its_status() {
    let end = |statement: &str| program(&format!("rule main: {statement} print 1; return;"), "");
    for (statement, status) in [("over;", 0), ("panic 7;", 7), ("panic -1;", 255)] {
        assert_eq!(end(statement), Ended { status, stdout: String::new(), stderr: String::new() });
    }
    assert_eq!([end("raise;").status, end("raise 300;").status], [200, 255]);
}

#[test]
fn every_mistake_is_reported_and_nothing_runs() {
    let Ended { status, stdout, stderr } =
        program("rule main:\n  print 1;\n  print a;\n  print 1 ∧ True;\nreturn;", "");
    let titles: Vec<_> = stderr.lines().filter(|it| it.starts_with("error")).map(|it| &it[..11]).collect();
    assert_eq!((status, &*stdout, titles), (1, "", vec!["error[E013]", "error[E010]"]));
    assert!(stderr.contains(" --> main.bee:3:9\n"), "{stderr}");
}

#[test]
fn read_parses_a_line_as_its_targets_type() {
    let text = "type Die: (1..6) <: Z;
        rule main:
          new n ∈ N; new q ∈ Q; new b ∈ B; new c ∈ A; new s ∈ S; new d ∈ Die;
          read (\"? \", n); read q; read b; read c; read s;
          print (n, q, b, c, s);
          for attempt ∈ (1..3) do trial: try: read d; miss print $error.code; done; repeat;
        return;";
    let ended = program(text, "\u{feff} 41 \r\n1\\4\nTrue\né\n two words\n9\nsix\n");
    assert_eq!(ended.stdout, "? 41,0.25,0B1,é, two words\n103\n104\n104\n");
}

const MODULES: [(&str, &str); 3] = [
    ("main.bee", "use $lib.(*);\nuse lib.count as again;\nrule main: print (desk.serve(), again.n); return;"),
    ("lib/count.bee", "rule first_n() => (n ∈ Z): write \"once \"; let n := 10; return;\nnew .n := first_n();"),
    ("lib/desk.bee", "use count;\nrule .serve() => (r ∈ Z): let count.n += 1; let r := count.n; return;"),
];

#[test]
fn a_module_starts_once_and_its_state_is_shared() {
    assert_eq!(run(&["main.bee"], &MODULES, "").stdout, "once 11,11\n");
    let typed = "use lib.count;\nuse lib.desk;\ndesk.serve()\ncount.n\n";
    assert_eq!(run(&["--lang", "bee"], &MODULES, typed).stdout, "once 11\n11\n");
}

#[test]
fn the_sandbox_refuses_modules_and_no_trial_catches_its_limits() {
    let ended = run(&["--sandbox", "main.bee"], &MODULES, "");
    assert!(ended.stdout.is_empty() && ended.stderr.starts_with("IO ERROR"), "{ended:?}");
    let greedy = "trial: try: new xs ∈ [Z](400000000); miss print \"caught\"; done;";
    let ended = run(&["--sandbox", "--lang", "bee", "-e", greedy], &[], "");
    assert!(ended.stdout.is_empty() && ended.stderr.starts_with("LIMIT ERROR"), "{ended:?}");
}

#[test]
fn the_repl_takes_blocks_over_lines_and_ends_at_a_panic() {
    let typed = "new n := 2\nfor k ∈ (1..n) do\n  print k;\nrepeat;\nn * 21\npanic 9;\nprint 0;\n";
    assert_eq!(
        run(&["--lang", "bee"], &[], typed),
        Ended { status: 9, stdout: "1\n2\n42\n".into(), stderr: String::new() }
    );
}

#[test]
fn endless_code_can_be_stopped_and_names_survive() {
    let endless = [
        "trial: try: cycle: do repeat; miss retry; done;",
        "trial: try: raise 201; miss retry; done;",
        "for k ∈ (1..0) do then redo; repeat;",
        "rule spin(n ∈ Z): apply spin(n - 1) if n > 0; apply spin(n - 1) if n > 0; return; apply spin(80);",
    ];
    for route in ROUTES {
        let mut worker = Worker::start("bee", route);
        worker.shown("new kept := 7;");
        for code in endless {
            assert_eq!(worker.ask(json!({ "code": code, "timeout_ms": 30 }))["error"]["kind"], "TIMEOUT", "{code}");
        }
        assert_eq!(worker.shown("kept"), "7");
    }
}

#[test]
fn the_worker_takes_and_gives_json() {
    let mut worker = Worker::start("bee", ROUTES[0]);
    let bindings = json!({ "p": { "name": "a\"\n", "at": [1.5, -2] } });
    let value = &worker.ask(json!({ "bindings": bindings, "code": "{p: p, m: {1: 1\\2}, ok: True}" }))["value"];
    assert_eq!(value.to_string(), r#"{"p":{"name":"a\"\n","at":[1.5,-2.0]},"m":[[1,0.5]],"ok":true}"#);
    assert_eq!(worker.ask(json!({ "call": "gcd", "args": [12, 18] }))["value"], 6);
    assert_eq!(worker.ask(json!({ "code": "1 / 0" }))["error"]["kind"], "$zero_division");
    assert_eq!(worker.ask(json!({ "bindings": { "x": null } }))["error"]["kind"], "REQUEST");
}

#[test]
fn a_trace_shows_each_statement_with_what_it_changed() {
    let text = "new calls := 0;
rule bump(xs ∈ [Z], by ∈ Z) => (top ∈ Z):
  let calls += 1;
  let xs[0] += by;
  let top := xs[0];
return;
rule main:
  new xs := [1, 2];
  new total := 0;
  for k ∈ (1..2) do
    let total += bump(xs, k);
  repeat;
  let total := total;
  let total /= xs[0] - 4;
return;";
    let Ended { status, stdout, .. } = run(&["trace", "main.bee"], &[("main.bee", text)], "");
    assert_eq!(status, 100);
    expect![[r#"
        new calls := 0;
          calls ← 0

        new xs := [1, 2];
          xs ← [1,2]

        new total := 0;
          total ← 0

        for k ∈ (1..2) do
          pass      k: 1
          │         let total += bump(xs, k);  xs ← [2,2], total ← 2, calls ← 1
          │ │ call  bump(xs: [1,2], by: 1)     top ← 2
          │ │ │     let calls += 1;            calls ← 1
          │ │ │     let xs[0] += by;           xs ← [2,2]
          │ │ │     let top := xs[0];          top ← 2
          pass      k: 2
          │         let total += bump(xs, k);  xs ← [4,2], total ← 6, calls ← 2
          │ │ call  bump(xs: [2,2], by: 2)     top ← 4
          │ │ │     let calls += 1;            calls ← 2
          │ │ │     let xs[0] += by;           xs ← [4,2]
          │ │ │     let top := xs[0];          top ← 4
          xs ← [4,2]
          total ← 6
          calls ← 2

        let total := total;

        let total /= xs[0] - 4;
    "#]]
    .assert_eq(&stdout);
}

#[test]
fn a_cell_starts_from_what_the_cell_above_left() {
    let capture = Capture::default();
    let mut session = session(&capture, &Interrupt::default());
    let mut run = |above: &[Entry], text: &str| {
        session.restore(&State { entries: above.iter().collect(), seed: 0, path: None });
        let run = session.run_cell(text);
        let shown: Vec<_> = capture.take().into_iter().map(|it| it.text).collect();
        (shown.join("\n"), run)
    };
    let (shown, first) = run(&[], "new xs := [1];\nset add := λ(n ∈ Z) => n + 1;\n");
    assert_eq!(shown, "xs: [1]\nadd: λ");
    for _ in 0..2 {
        let (shown, main) = run(&first.writes, "rule main: let xs += add(1); print xs; return;\n");
        assert_eq!((&*shown, &*run(&main.writes, "xs").0), ("[1,2]", "[1]"));
    }
    let error = run(&first.writes, "print xs[5];").1.outcome.unwrap_err();
    assert_eq!((&error.kind, &error.sites[0].range), (&ErrorKind::Other("$out_of_range".into()), &(6..11)));
}

#[test]
fn every_word_and_operator_has_a_record() {
    let records = &burin_glyphs::bee::LANGUAGE;
    let spellings = burin_syntax_bee::SPELLINGS.iter().flat_map(|(_, spellings)| spellings.iter());
    assert_eq!(Vec::from_iter(spellings.filter(|it| records.by_spelling(it).is_none())), [&""; 0]);
}
