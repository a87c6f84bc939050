//! Completion and signature help.

use burin_ide_bpl::Bpl;
use burin_ide_core::{Edit, Language};
use expect_test::expect;

use crate::Fixture;

fn labels(text: &str) -> String {
    let it = Fixture::new(text);
    Bpl.completions(&it.db, it.at).into_iter().map(|it| it.label).collect::<Vec<_>>().join(" ")
}

/// The text after taking the first completion.
fn completed(text: &str) -> String {
    let it = Fixture::new(text);
    Edit::apply(it.text(), &[Bpl.completions(&it.db, it.at).remove(0).edit])
}

#[test]
fn names_are_those_in_scope_with_the_best_fit_first() {
    assert_eq!(labels("subtotal←total←1 ⋄ g←{tone←1} ⋄ f←{top←1 ⋄ to‸}"), "top total subtotal");
    assert_eq!(labels("rate←1 ⋄ f←{\n  run←2\n  r‸"), "run rate");
    assert_eq!(labels("t←[\"price\":1] ⋄ t.(pr‸)"), "price");
    assert_eq!(completed("row_1←1 ⋄ +/row_‸"), "row_1←1 ⋄ +/row_1");
}

#[test]
fn nothing_is_offered_in_prose() {
    for text in ["a←1 ⍝ a‸", "a←1 ⋄ \"a‸\"", "a←1 ⋄ \"a\"‸", "a←1 ⋄ 1.‸"] {
        assert_eq!(labels(text), "", "{text}");
    }
}

#[test]
fn fields_follow_a_dot() {
    let record = "r←[\"name\":1 \"two words\":2 \"inner\":[\"x2\":3]]\n";
    assert_eq!(labels(&format!("{record}r.‸")), "name inner");
    assert_eq!(labels(&format!("{record}1+r.in‸ × 2")), "inner");
    assert_eq!(labels(&format!("{record}f←{{(r.inner.‸)}}")), "x2");
    assert_eq!(labels("(•load \"m.bpl\").‸\n⍝ m.bpl\nf←{⍵} ⋄ _private←1"), "f");
}

#[test]
fn system_functions_are_found_by_name_or_by_what_they_do() {
    assert_eq!(completed("x←•JS‸"), "x←•json");
    assert_eq!(completed("•preferen‸"), "•prefs");
    assert!(labels("•‸").split(' ').count() == burin_glyphs::bpl::System::ALL.len());
}

#[test]
fn options_are_offered_in_the_record_that_a_system_function_takes() {
    assert_eq!(completed("•prefs [\"pre‸"), "•prefs [\"prec");
    assert_eq!(completed("•prefs [\"box\":$t pre‸]"), "•prefs [\"box\":$t \"prec\":]");
    assert_eq!(completed("[\"fil‸\":(0)]•json \"1\""), "[\"fill\":(0)]•json \"1\"");
    assert_eq!(labels("•prefs [\"notation\":\"pre‸\"]"), "");
    assert_eq!(labels("•json [\"fil‸\"]"), "");
}

fn signature(text: &str) -> String {
    let it = Fixture::new(text);
    let Some(found) = Bpl.signatures(&it.db, it.at) else { return format!("{text}: none\n") };
    let active = &found.all[found.active];
    let range = active.arguments[found.argument];
    let label = Edit::apply(&active.label, &[Edit { range, text: format!("«{}»", &active.label[range]) }]);
    format!("{text}: {label} (of {})\n", found.all.len())
}

#[test]
fn the_signature_is_that_of_the_call_at_the_cursor() {
    let cases = ["2 3⍴‸", "2‸ 3⍴⍳6", "2 3⍴⍳6‸", "+/ ‸", "1 2+.×3‸ 4", "•ucs ‸", "f←{⍺+⍵} ⋄ 1 f ‸", "x←1‸"];
    expect![[r#"
        2 3⍴‸: X⍴«Y»  ⍝ reshape (of 2)
        2‸ 3⍴⍳6: «X»⍴Y  ⍝ reshape (of 2)
        2 3⍴⍳6‸: ⍳«Y»  ⍝ indices (of 2)
        +/ ‸: +/ «Y»  ⍝ reduce (of 2)
        1 2+.×3‸ 4: X +.× «Y»  ⍝ inner product (of 2)
        •ucs ‸: •ucs «Y»  ⍝ unicode (of 2)
        f←{⍺+⍵} ⋄ 1 f ‸: X f «Y» (of 2)
        x←1‸: none
    "#]]
    .assert_eq(&cases.map(signature).concat());
}
