//! The case files, and the examples in the pages of codes.

use std::collections::BTreeSet;

use burin_analysis_bee::{Code, Mode, diagnostics, explain, program};
use burin_analysis_core::{Diagnostic, Edit, File, Severity};

use crate::{cases, project};

/// The errors of the whole program, and the main file's warnings.
fn findings(text: &str, mode: Mode) -> Vec<(String, Diagnostic)> {
    let (db, main) = project(text);
    let warnings = diagnostics(&db, main, mode).iter().filter(|it| it.severity == Severity::Warning);
    let all = program(&db, main, mode).err().into_iter().flatten().chain(warnings.map(|it| (main, it.clone())));
    let line = |(file, it): (File, Diagnostic)| {
        let (text, at) = (file.text(&db), usize::from(it.range.start()));
        (text[text[..at].rfind('\n').map_or(0, |it| it + 1)..].lines().next().unwrap_or_default().trim().into(), it)
    };
    all.map(line).collect()
}

fn marked(line: &str) -> Option<&str> {
    line.rsplit_once("  -- ").map(|it| it.1).filter(|it| Code::NAMES.contains(it))
}

#[test]
fn each_marked_line_has_its_one_finding_and_no_other_has_any() {
    let mut faults = Vec::new();
    for (title, text) in cases() {
        let mut wanted: Vec<_> = text.lines().map(str::trim).filter(|it| marked(it).is_some()).collect();
        for (line, found) in findings(text, Mode::Program) {
            match wanted.iter().position(|it| *it == line && marked(it) == Some(found.code)) {
                Some(at) => _ = wanted.remove(at),
                None => faults.push(format!("{title}: `{line}` has {}: {}", found.code, found.message)),
            }
        }
        faults.extend(wanted.iter().map(|line| format!("{title}: `{line}` has no such finding")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_cases_have_every_code() {
    let found: BTreeSet<_> = cases().flat_map(|it| it.1.lines()).filter_map(marked).collect();
    assert_eq!(found, Code::NAMES.iter().copied().collect());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let codes = |text: &str| findings(text, Mode::Program).into_iter().map(|it| it.1.code).collect::<Vec<_>>();
    for (title, text) in cases() {
        assert_eq!(codes(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), codes(text), "{title}");
    }
}

fn examples(code: &str) -> [&'static str; 2] {
    let blocks = explain(code).unwrap().split("```bee\n").skip(1).map(|it| it.split("```").next().unwrap());
    blocks.collect::<Vec<_>>().try_into().unwrap()
}

fn codes_of_example(text: &str) -> Vec<&'static str> {
    let mode = if text.contains("rule main") { Mode::Program } else { Mode::Script };
    findings(text, mode).into_iter().map(|it| it.1.code).collect()
}

#[test]
fn each_page_shows_its_mistake_and_then_good_code() {
    let found: Vec<_> = Code::NAMES.iter().map(|it| (*it, examples(it).map(codes_of_example))).collect();
    let faults: Vec<_> = found.iter().filter(|(code, [bad, good])| *bad != [*code] || !good.is_empty()).collect();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn fixes_mend_the_examples() {
    for code in "E008 E009 E013 E014 E032 E100 E102 E103 E105 E107 E109 E231 E250 E255 E263".split(' ') {
        let [text, _] = examples(code);
        let mode = if text.contains("rule main") { Mode::Program } else { Mode::Script };
        let mended = Edit::apply(text, &findings(text, mode)[0].1.fixes[0].edits);
        assert_eq!(codes_of_example(&mended), [""; 0], "{mended}");
    }
}

#[test]
fn syntax_comes_before_meaning_and_a_match_lists_its_gaps() {
    let text = "type Day: (1..7);\nrule f(d ∈ Day):\nmatch d: when 2, 6 do done;\nreturn;\nrule main: print 1 return;";
    let messages: Vec<_> = findings(text, Mode::Program).into_iter().map(|it| it.1.message).collect();
    assert_eq!(messages, ["expected `;`, not `return`", "this `match` has no branch for 1, (3..5), 7"]);
}

#[test]
fn a_script_takes_statements_and_bare_expressions_and_may_declare_a_name_again() {
    assert!(findings("new x := 1;\nnew x := \"a\" + x;\nprint x;\nx.length + 1", Mode::Script).is_empty());
}
