//! Tests of Bee's checker.

mod cases;
mod edits;
mod robustness;

use burin_analysis_core::{Database, File};

/// The files of `tests/cases`. Each case starts at `-- case:`, and a comment gives the code of each line's finding.
const CASES: [&str; 4] = [
    include_str!("../cases/syntax.bee"),
    include_str!("../cases/types.bee"),
    include_str!("../cases/names.bee"),
    include_str!("../cases/control.bee"),
];

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    CASES.iter().flat_map(|it| it.split("-- case: ").skip(1)).filter_map(|it| it.split_once('\n'))
}

/// A main file, and then each other after a line `-- file: PATH`.
fn project(text: &str) -> (Database, File) {
    let mut db = Database::new("/project", |_| None);
    let mut parts = text.split("-- file: ");
    let main = db.set_text("main.bee", parts.next().unwrap());
    for part in parts {
        let (path, text) = part.split_once('\n').unwrap();
        db.set_text(path.trim(), text);
    }
    (db, main)
}
