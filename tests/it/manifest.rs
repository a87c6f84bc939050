//! BPL's records, held against what the evaluator does. That each has an implementation, and each implementation a
//! record, is the compiler's to check: the evaluator matches on enums that are made from the records.

use burin_glyphs::bpl::{LANGUAGE, Operator, Primitive, System};
use burin_glyphs::{Category, Meaning};
use serde_json::json;

use crate::support::{Worker, assert_none};

/// Runs each piece of code, and fails unless `is_right` accepts what it shows.
fn check<T: std::fmt::Debug>(cases: impl IntoIterator<Item = (String, T)>, is_right: impl Fn(&str, &T) -> bool) {
    let mut worker = Worker::new();
    assert_none(cases.into_iter().filter_map(|(code, recorded)| {
        let shown = worker.shown(&code);
        (!is_right(&shown, &recorded)).then(|| format!("{code} shows {shown}, but the record says {recorded:?}"))
    }));
}

fn primitives() -> impl Iterator<Item = &'static Meaning> {
    Primitive::ALL.into_iter().map(Primitive::record)
}

#[test]
fn a_glyph_has_exactly_the_valences_of_its_record() {
    let calls = primitives().flat_map(|Meaning { spelling, monad, dyad, .. }| {
        [(format!("({spelling}) 1"), monad.is_some()), (format!("1 ({spelling}) 1"), dyad.is_some())]
    });
    check(calls, |shown, &exists| shown.starts_with("SYNTAX") != exists);
}

#[test]
fn a_glyph_pervades_if_its_record_says_so() {
    let calls = primitives().flat_map(|Meaning { spelling, monad, dyad, .. }| {
        let valences = [("", monad), ("1", dyad)].into_iter().filter(|(_, it)| it.is_some_and(|it| it.pervasive));
        valences.map(move |(x, _)| format!("f←{spelling} ⋄ (≡({x} f [[1 1] 1]))=≡[({x} f [1 1]) ({x} f 1)]"))
    });
    check(calls.map(|code| (code, "$t")), |shown, recorded| shown == *recorded);
}

#[test]
fn reducing_nothing_gives_the_identity_of_the_record() {
    let calls = primitives().map(|Meaning { spelling, identity, .. }| match identity {
        Some(identity) => (format!("({identity})≡({spelling})/⍬"), "$t"),
        None => (format!("({spelling})/⍬"), "DOMAIN"),
    });
    check(calls, |shown, recorded| shown.starts_with(recorded));
}

#[test]
fn each_alias_is_its_glyph() {
    let records = primitives().chain(Operator::ALL.into_iter().map(Operator::record));
    let aliases = records.flat_map(|it| it.aliases.iter().map(|alias| (*alias, it.spelling)));
    let code = |alias| format!("•prefs [\"hanzi_aliases\":$t] ⋄ {alias}");
    check(aliases.map(|(alias, glyph)| (code(alias), glyph)), |shown, glyph| shown == *glyph);
}

#[test]
fn a_look_alike_is_named_with_the_glyph_that_was_meant() {
    let mut worker = Worker::new();
    let pairs = LANGUAGE.meanings.iter().flat_map(|it| it.lookalikes.iter().map(move |lookalike| (lookalike, it)));
    assert_none(pairs.filter_map(|(lookalike, meant)| {
        let code = format!("1{lookalike}2");
        let error = &worker.ask(json!({ "code": code }))["error"];
        let report = error["display"].as_str().unwrap_or_default().replace(&code, "").replace(" --> <input>:", "");
        let is_named = report.contains(*lookalike) && meant.spellings().any(|glyph| report.contains(glyph));
        (!is_named).then(|| format!("{code} should name {lookalike} and {}: {report}", meant.spelling))
    }));
}

#[test]
fn the_settings_are_the_options_of_their_record() {
    let settings = Worker::new().ask(json!({ "code": "(⍳⍠0 •prefs ⍬),⊂\"seed\"" }));
    let recorded = System::Prefs.record().options.iter().map(|it| format!("\"{it}\"")).collect::<Vec<_>>().join(" ");
    assert_eq!(settings["output"][0]["data"]["text/plain"], recorded);
}

#[test]
fn every_record_has_help_with_an_example() {
    let pages = LANGUAGE.meanings.iter().map(|it| (format!("]help {}", it.spelling), it.summary()));
    check(pages, |shown, summary| !summary.is_empty() && shown.contains(summary));
    let functions = LANGUAGE.meanings.iter().filter(|it| [Category::Function, Category::System].contains(&it.category));
    assert_none(functions.filter(|it| it.examples().next().is_none()).map(|it| format!("{} has none", it.spelling)));
}
