//! Definitions, references, renaming, symbols and folds.

use burin_ide_bpl::Bpl;
use burin_ide_core::{Language, Symbol};
use expect_test::expect;

use crate::Fixture;

/// The text has `«»` around each place that should be found.
#[track_caller]
fn check_definitions(text: &str) {
    let it = Fixture::new(&text.replace(['«', '»'], ""));
    let found: Vec<_> = Bpl.definitions(&it.db, it.at).iter().map(|it| (it.file, it.range)).collect();
    assert_eq!(it.marked(&found), text.replace('‸', ""));
}

#[test]
fn a_definition_is_the_one_that_reaches_the_use() {
    check_definitions("x←1 ⋄ «x»←2 ⋄ x←‸x+1");
    check_definitions("«k»←1 ⋄ {j←‸k ⋄ k←5 ⋄ j k}0");
    check_definitions("k←1 ⋄ {j←k ⋄ «k»←5 ⋄ j k‸}0");
    check_definitions("«x»←1 ⋄ f←{‸x} ⋄ «x»←2");
    check_definitions("‸missing");
}

#[test]
fn a_definition_may_be_in_a_loaded_file() {
    for user in ["m←•load \"./m.bpl\" ⋄ m.‸f 1", "[f:]←•load \"./m.bpl\" ⋄ ‸f 1", "[‸f:g]←•load \"./m.bpl\""]
    {
        check_definitions(&format!("{user}\n⍝ m.bpl\n«f»←{{⍵}}"));
    }
    check_definitions("•load \"./‸m.bpl\"\n⍝ m.bpl\n«»f←1");
}

#[test]
fn references_cross_files_and_skip_other_names_of_the_same_spelling() {
    let text = "[«f»:]←•load \"./m.bpl\" ⋄ «‸f» 1 ⋄ {f←1 ⋄ f}\"f\" ⍝ f\n\
        ⍝ m.bpl\n«f»←{«f» ⍵}\n⍝ o.bpl\nf←1 ⋄ (•load \"m.bpl\").«f»";
    let it = Fixture::new(&text.replace(['«', '»'], ""));
    let found = Bpl.references(&it.db, it.at, &|| it.files.clone());
    assert_eq!(it.marked(&found.iter().map(|it| (it.at.file, it.at.range)).collect::<Vec<_>>()), text.replace('‸', ""));
}

fn rename(text: &str, name: &str) -> String {
    let it = Fixture::new(text);
    match Bpl.rename(&it.db, it.at, name, &|| it.files.clone()) {
        Ok(change) => it.edited(|file| change.iter().filter(|it| it.0 == file).flat_map(|it| it.1.clone()).collect()),
        Err(refusal) => refusal.message(&it.db),
    }
}

#[test]
fn rename_changes_one_variable() {
    assert_eq!(rename("n‸←1 ⋄ {n←2 ⋄ n}n ⋄ n+←1 ⋄ (⊢n)←2", "m"), "m←1 ⋄ {n←2 ⋄ n}m ⋄ m+←1 ⋄ (⊢m)←2");
    assert_eq!(rename("‸a←1 ⋄ {b←⍵ ⋄ b}a", "b"), "b←1 ⋄ {b←⍵ ⋄ b}b");
    assert_eq!(rename("‸f←× ⋄ 1+.f 2 ⋄ f⁻¹←÷", "g"), "g←× ⋄ 1+.g 2 ⋄ g⁻¹←÷");
}

#[test]
fn rename_keeps_the_key_of_a_shorthand() {
    assert_eq!(rename("‸n←1 ⋄ r←[n:] ⋄ r.n", "m"), "m←1 ⋄ r←[\"n\":m] ⋄ r.n");
    assert_eq!(rename("[n:]←[\"n\":1] ⋄ ‸n", "m"), "[n:m]←[\"n\":1] ⋄ m");
}

#[test]
fn renaming_an_export_reaches_its_importers_but_not_the_reverse() {
    let text = "m←•load \"./m.bpl\" ⋄ [f:]←m ⋄ [f:h]←m ⋄ f m.f 1\n⍝ m.bpl\nf←{⍵}";
    let expected = "m←•load \"./m.bpl\" ⋄ [g:]←m ⋄ [g:h]←m ⋄ g m.g 1\n⍝ m.bpl\ng←{⍵}";
    assert_eq!(rename(&text.replace("\nf←", "\n‸f←"), "g"), expected);
    assert_eq!(rename(&text.replace("m.f 1", "m.‸f 1"), "g"), expected);
    let expected = "m←•load \"./m.bpl\" ⋄ [f:g]←m ⋄ [f:h]←m ⋄ g m.f 1\n⍝ m.bpl\nf←{⍵}";
    assert_eq!(rename(&text.replace("f m.f", "‸f m.f"), "g"), expected);
}

#[test]
fn rename_refuses_what_would_be_captured_or_read_differently() {
    let cases = [
        ("‸a←1 ⋄ b←2", "b"),
        ("‸a←1 ⋄ {b←2 ⋄ a+b}0", "b"),
        ("b←1 ⋄ {‸a←2 ⋄ a+b}0", "b"),
        ("‸a←1 ⋄ [\"b\":2].(a)", "b"),
        ("‸a←- ⋄ (⊢.b)[\"b\":1]", "b"),
        ("‸a←1 ⋄ ⍎\"a+1\"", "b"),
        ("‸n←- ⋄ n4", "p_1"),
        ("‸n←- ⋄ 2n3", "e"),
        ("‸a←1 ⋄ a+1", "_"),
        ("‸a←1", "x1"),
        ("‸a←1", "a b"),
        ("‸a←1", ""),
        ("•prefs [\"hanzi_aliases\":$t]\n‸a←1", "位"),
        ("‸a", "b"),
        ("‸1", "b"),
        ("m←•load \"./m.bpl\" ⋄ m.‸f\n⍝ m.bpl\nf←1", "_f"),
        ("m←•load \"./m.bpl\" ⋄ m.‸f\n⍝ m.bpl\nf←g←1", "g"),
        ("[f:]←•load \"./m.bpl\" ⋄ g←1\n⍝ m.bpl\n‸f←1", "g"),
        ("m←•load \"./m.bpl\" ⋄ {⍵.f}m\n⍝ m.bpl\n‸f←1", "g"),
        ("m←•load \"./m.bpl\" ⋄ \"f\"⊃m\n⍝ m.bpl\n‸f←1", "g"),
    ];
    expect![[r#"
        `b` would be confused with another `b`, on line 1 of main.bpl
        `b` would be confused with another `b`, on line 1 of main.bpl
        `b` would be confused with another `b`, on line 1 of main.bpl
        `b` would be confused with a key of the scope, on line 1 of main.bpl
        `.b` could become an inner product, on line 1 of main.bpl
        `a` is in text that is run, on line 1 of main.bpl
        `p_1` wouldn't be read as one name, on line 1 of main.bpl
        `e` wouldn't be read as one name, on line 1 of main.bpl
        `_` wouldn't be read as one name, on line 1 of main.bpl
        `x1` isn't one name: a digit needs a `_` before it
        `a b` isn't one name
        `` isn't one name
        `位` wouldn't be read as one name, on line 2 of main.bpl
        `a` isn't defined, so it can't be renamed
        there is no name here to rename
        `_f` would be private to its module, but is used, on line 1 of main.bpl
        `g` would be confused with another `g`, on line 1 of m.bpl
        `g` would be confused with another `g`, on line 1 of main.bpl
        `.f` may or may not be this name, on line 1 of main.bpl
        `f` is picked by its text, on line 1 of main.bpl
    "#]]
    .assert_eq(&cases.map(|(text, name)| rename(text, name) + "\n").concat());
}

#[test]
fn symbols_are_first_definitions_with_their_locals() {
    fn show(symbol: &Symbol) -> String {
        let children: String = symbol.children.iter().map(|it| format!("  {}", show(it))).collect();
        format!("{} {:?} {}\n{children}", symbol.name, symbol.role, symbol.detail.as_deref().unwrap_or("?"))
    }
    let it = Fixture::new("m←2 3⍴0\nf←{t←⍳2 ⋄ t}\nm←1\n{hidden←1}0\n[a b]←1 2");
    expect![[r#"
        m Value float matrix [2 3]
        f Function function
          t Value float vector [2] = 0 1
        a Value ?
        b Value ?
    "#]]
    .assert_eq(&Bpl.symbols(&it.db, it.at.file).iter().map(show).collect::<String>());
}

#[test]
fn brackets_strings_and_comments_fold() {
    let it = Fixture::new("⍝ a\n⍝ b\n\n⍝ c\nf←{\n  [1\n  2] ⍝ d\n}\ns←\"x\ny\" (1)");
    let folds: Vec<_> = Bpl.folds(&it.db, it.at.file).iter().map(|fold| &it.text()[fold.range]).collect();
    assert_eq!(folds, ["⍝ a\n⍝ b", "{\n  [1\n  2] ⍝ d", "[1\n  2", "\"x\ny\""]);
}
