//! Loaded files, name resolution, and what an edit makes the database redo.

use burin_analysis_bpl::{Reading, analyse, occurrences};
use burin_analysis_core::{Database, File};
use expect_test::expect;

const LIBRARY: &str = "_size←3\ngrow←{_size↑⍵}\nrate←2";

fn codes(db: &Database, file: File) -> Vec<&'static str> {
    analyse(db, file).diagnostics.iter().map(|it| it.code).collect()
}

#[test]
fn a_loaded_function_reads_its_own_files_names() {
    let (mut db, main) = crate::open("lib←•load \"./lib.bpl\" ⋄ _size←2 ⋄ 1 2 + lib.grow 1");
    assert_eq!(codes(&db, main), ["missing-module"]);
    db.set_text("lib.bpl", LIBRARY);

    assert_eq!(codes(&db, main), ["length-mismatch"]);
    db.set_text("lib.bpl", LIBRARY.replace('3', "2"));
    assert_eq!(codes(&db, main), [""; 0]);
    db.set_text("main.bpl", "(•load \"./lib.bpl\")._size");
    assert_eq!(codes(&db, main), ["missing-key"]);
}

#[test]
fn a_cycle_of_loads_is_an_error() {
    let (mut db, main) = crate::open("•load \"./sub/a.bpl\"");
    let other = db.set_text("sub/a.bpl", "•load \"../main.bpl\"");
    assert_eq!([codes(&db, main), codes(&db, other)], [["load-cycle"]; 2]);
}

#[test]
fn a_name_is_local_once_its_dfn_assigns_it() {
    let text =
        "k←1\n{j←k ⋄ k←5 ⋄ {k+←j}0}0\n[grow: rate:r]←•load \"./lib.bpl\"\n(•load \"./lib.bpl\").rate\n[\"k\":2].(k+r)";
    let (mut db, main) = crate::open(text);
    db.set_text("lib.bpl", LIBRARY);
    let show = |it: &burin_analysis_bpl::Occurrence| {
        let home = it.symbol.scope.map_or(it.symbol.file.path(&db).to_str().unwrap(), |scope| &text[scope]);
        format!("{} {:?} {:?} in {home}\n", &text[it.range], it.access, it.form)
    };
    expect![[r#"
        k Define Name in main.bpl
        j Define Name in {j←k ⋄ k←5 ⋄ {k+←j}0}
        k Read Name in main.bpl
        k Define Name in {j←k ⋄ k←5 ⋄ {k+←j}0}
        k Update Name in {j←k ⋄ k←5 ⋄ {k+←j}0}
        j Read Name in {j←k ⋄ k←5 ⋄ {k+←j}0}
        grow Read Shorthand in lib.bpl
        grow Define Shorthand in main.bpl
        rate Read Key in lib.bpl
        r Define Name in main.bpl
        rate Read Field in lib.bpl
        r Read Name in main.bpl
    "#]]
    .assert_eq(&occurrences(&db, main).iter().map(show).collect::<String>());
}

#[test]
fn editing_a_dfn_infers_only_the_statements_that_reach_it() {
    let text = "f←{⍵+1}\ng←{⍵×2}\nx←⍳4\ny←f x\nz←g y\nw←g x\ny+z+w";
    let (mut db, file) = crate::open(text);
    // A reading that wasn't made again is the same object.
    let readings = |db: &Database| -> Vec<Vec<*const Reading>> {
        analyse(db, file).statements.iter().map(|it| it.readings().map(std::ptr::from_ref).collect()).collect()
    };
    let (kept, before) = (analyse(&db, file).statements.clone(), readings(&db));
    db.set_text("main.bpl", text.replace("{⍵+1}", "{\n  1+⍵\n}"));
    let redone = kept.iter().zip(before.iter().zip(readings(&db))).filter(|(_, (before, after))| **before != *after);
    assert_eq!(Vec::from_iter(redone.map(|(statement, _)| statement.text())), ["f←{⍵+1}", "y←f x"]);
}
