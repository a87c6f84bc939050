//! Tracing: what it records, that it changes no result, and the command.

use burin_eval_core::trace::{Recorder, Step, Trace};
use burin_eval_core::{Capture, Interrupt, Setup};
use burin_languages::ALL;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{ROUTES, Worker, assert_none, burin, finish};

fn trace(code: &str) -> Trace {
    let mut session = (ALL[0].start)(Setup::new(Capture::default(), Interrupt::default()));
    session.trace("<test>", code, Recorder::new(1000)).0
}

#[test]
fn each_call_points_at_its_own_source() {
    let code = "mean←+/÷≢\n(1+mean)¨[[2 4]]";
    let steps = trace(code).steps;
    let place = |step: &Step| step.place.clone().unwrap().range;
    let calls = steps[2..].iter().map(|it| format!("{} {} {}", it.depth, &code[place(it)], place(it).start));
    let expected = ["1 (1+mean)¨ 15", "2 1+mean 16", "3 mean 18", "4 ≢ 11", "4 +/ 7", "5 + 7", "4 ÷ 9", "3 + 17"];
    assert_eq!(calls.collect::<Vec<_>>(), expected);
}

#[test]
fn each_item_of_a_result_knows_where_it_came_from() {
    let cases = [
        ("⌽1 2 3", "⍵2|⍵1|⍵0"),
        ("3↑1 2", "⍵0|⍵1|"),
        ("1 2,3", "⍺0|⍺1|⍵0"),
        ("<3 1 2", "⍵1|⍵2|⍵0"),
        ("⍋3 1 2", "⍵1|⍵2|⍵0"),
        ("∊[[1 2] 3]", "⍵0|⍵0|⍵1"),
        ("1 1 0⊆7 8 9", "⍵0 ⍵1"),
        ("7 8⍳8 9", "⍺1 ⍵0|⍵1"),
        ("[1 2⋄3 4]+10 20", "⍺0 ⍵0|⍺1 ⍵0|⍺2 ⍵1|⍺3 ⍵1"),
        (r#"["a":1 "b":2]+["b":3 "a":4]"#, "⍺0 ⍵1|⍺1 ⍵0"),
        ("+⌿[1 2⋄3 4]", "⍵0 ⍵2|⍵1 ⍵3"),
        ("+⍀[1 2⋄3 4]", "⍵0|⍵1|⍵0 ⍵2|⍵1 ⍵3"),
        ("1 2×⊗3 4", "⍺0 ⍵0|⍺0 ⍵1|⍺1 ⍵0|⍺1 ⍵1"),
        ("1 2+.×[1 2⋄3 4]", "⍺0 ⍺1 ⍵0 ⍵2|⍺0 ⍺1 ⍵1 ⍵3"),
        ("⌽⍤1 [1 2⋄3 4]", "⍵1|⍵0|⍵3|⍵2"),
        ("[1 2⋄3 4].[: 1]", "⍵1|⍵3"),
        ("f←⊢+⌽ ⋄ f 1 2 3", "⍵0 ⍵2|⍵1|⍵0 ⍵2"),
        ("(1↓)⍣2 ⊢1 2 3", "⍵2"),
        ("5{t←1↓⍵ ⋄ ⍺,t×2}1 2 3", "⍺0|⍵1|⍵2"),
        ("{+/2↕⍵}1 2 3", "⍵0 ⍵1|⍵1 ⍵2"),
        ("{[⍵₁ 7]}1 2", "⍵1|"),
    ];
    assert_none(cases.into_iter().filter_map(|(code, expected)| {
        let step = trace(code).steps.into_iter().rfind(|step| step.depth == 1).unwrap();
        let items = step.origins.iter().map(|origins| {
            origins.iter().map(|it| format!("{}{}", step.inputs[it.input].label, it.item)).collect::<Vec<_>>().join(" ")
        });
        let actual = items.collect::<Vec<_>>().join("|");
        (actual != expected).then(|| format!("{code} gives {actual}, not {expected}"))
    }));
}

#[test]
fn tracing_changes_no_example_in_the_help() {
    let mut workers = ROUTES.map(|route| Worker::start(ALL[0].records.name, route));
    // These describe how code runs, or differ from run to run.
    let is_steady =
        |it: &&burin_glyphs::Meaning| it.effects.is_empty() && !["•memory", "•storage"].contains(&it.spelling);
    let examples = ALL[0].records.meanings.iter().filter(is_steady).flat_map(|it| it.examples());
    let lines = examples.flat_map(str::lines).filter_map(|line| line.strip_prefix("      "));
    assert_none(lines.filter(|line| !line.starts_with([']', ' ']) && !line.contains(['¿', '•'])).filter_map(|line| {
        let plain = workers[0].ask(json!({ "code": line }));
        let traced = workers[1].ask(json!({ "code": format!("]trace {line}") }));
        let outcome = |reply: &serde_json::Value| (reply["value"].clone(), reply["error"]["message"].clone());
        (outcome(&plain) != outcome(&traced)).then(|| format!("{line}\n{plain}\n{traced}"))
    }));
}

#[test]
fn a_long_run_is_sampled_and_a_compiled_dfn_is_still_followed() {
    let mut worker = Worker::start(ALL[0].records.name, ROUTES[1]);
    worker.shown("loop←{⍵=0?0;∇⍵-1} ⋄ loop 1000");
    let report = worker.shown("]trace loop 30000 ⋄ 1+1");
    assert!(report.contains("\n1+1\n") && report.contains("This is a sample: of 90,005 steps"), "{report}");
    assert!(report.lines().count() < 300);
}

#[test]
fn the_command_shows_the_calls_up_to_an_error() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a.bpl"), "\u{feff}⍳2\r\n1 2+⍳3\r\n").unwrap();
    let ended = finish(&mut burin(folder.path(), &["trace", "a.bpl"]), b"");
    assert!(ended.stdout.starts_with("⍳2\n  indices  ⍳ 2  → 0 1  shape 2\n0 1\n\n1 2+⍳3\n"), "{}", ended.stdout);
    assert!(ended.stdout.contains("✗ LENGTH ERROR") && ended.stderr.contains("a.bpl:2:4") && ended.status == 1);
    let ended = finish(&mut burin(folder.path(), &["trace", "--sandbox", "-e", r#"•nget "a.bpl""#]), b"");
    assert!(ended.stdout.contains("✗ IO ERROR: the sandbox refuses"));
}
