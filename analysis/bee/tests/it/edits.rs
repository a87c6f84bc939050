//! What an edit checks again. An item that isn't checked again keeps its summary.

use std::sync::Arc;

use burin_analysis_bee::{Mode, module};

use crate::project;

const TEXT: &str = "\
rule Point(x ∈ Z) => (self ∈ Point): new self.x := x; rule .get() => (r ∈ Z): let r := self.x; return; return;
rule double(n ∈ Z) => (r ∈ Z): let r := n * 2; return;
rule apart: print 1; return;
rule main: print double(Point(1).get()); return;
";

fn checked_again(old: &str, new: &str) -> Vec<String> {
    let (mut db, file) = project(TEXT);
    let before: Vec<_> = module(&db, file, Mode::Program).items.iter().map(|it| it.summary.clone()).collect();
    db.set_text("main.bee", TEXT.replacen(old, new, 1));
    let after = module(&db, file, Mode::Program).items.iter().map(|it| &it.summary);
    after
        .filter(|it| !before.iter().any(|old| Arc::ptr_eq(old, it)))
        .map(|it| it.declared[0].name.to_string())
        .collect()
}

#[test]
fn editing_a_body_checks_only_that_rule() {
    assert_eq!(checked_again("n * 2", "n\n + n"), ["double"]);
    assert_eq!(checked_again("n * 2;", "n * (;"), ["double"]);
    assert_eq!(checked_again("r := self.x", "r := -self.x"), ["Point"]);
}

#[test]
fn editing_a_signature_checks_only_its_users_too() {
    assert_eq!(checked_again("double(n ∈ Z)", "double(n ∈ N)"), ["double", "main"]);
    assert_eq!(checked_again("rule Point", "set NEW := 1;\nrule Point"), ["NEW"]);
}
