//! Holds what analysis says of a program against what running it gives.

mod generator;
mod oracle;

use std::fs;
use std::path::Path;

use burin_eval_core::stack;

#[test]
fn inferred_facts_hold_for_random_programs() {
    let known = check_all((0..6000).map(generator::program).collect());
    assert!(known > 1000, "only {known} programs ran and had a known shape, so this proves little");
}

#[test]
fn inferred_facts_hold_for_the_language_cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file());
    let texts: Vec<_> = paths.map(|it| fs::read_to_string(it).unwrap()).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.strip_prefix("      "));
    // System functions may wait, or give something else each time.
    let known = check_all(lines.filter(|line| !line.contains(['•', '¿'])).map(String::from).collect());
    assert!(known > 100, "only {known} lines ran and had a known shape, so this proves little");
}

/// Returns how many programs ran to a value whose shape was inferred.
fn check_all(programs: Vec<String>) -> usize {
    let check =
        move || programs.iter().map(|it| oracle::check(it).map_err(|fault| format!("{it}\n    {fault}"))).collect();
    let outcomes: Vec<_> = stack::run(check).unwrap();
    let faults: Vec<_> = outcomes.iter().filter_map(|it| it.clone().err()).collect();
    assert!(faults.is_empty(), "\n{}\n\n{} in all", faults.join("\n"), faults.len());
    outcomes.into_iter().filter(|it| *it == Ok(true)).count()
}
