//! Any text parses to a tree of the same text, is checked, and gets answers from the editor's features. If it can be
//! formatted, doing so again changes nothing, and neither spelling brings in a mistake.

#![no_main]

use burin_fuzz::{mutate, supervise};
use burin_ide_bee::Bee;
use burin_ide_core::{Database, Edit, FilePosition, Language, TextSize};
use burin_syntax_bee::{Mode, parse, tokens};
use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

const CASES: [&str; 4] = [
    include_str!("../../analysis/bee/tests/cases/syntax.bee"),
    include_str!("../../analysis/bee/tests/cases/types.bee"),
    include_str!("../../analysis/bee/tests/cases/names.bee"),
    include_str!("../../analysis/bee/tests/cases/control.bee"),
];

fuzz_target!(|data: &[u8]| {
    let text = &*String::from_utf8_lossy(data);
    let mode = if data.len() % 2 == 0 { Mode::Program } else { Mode::Script };
    supervise(|_| {
        assert_eq!(parse(text, mode).syntax().to_string(), text);
        let mut db = Database::new("/", |_| None);
        let file = db.set_text("main.bee", text);
        for found in burin_analysis_bee::diagnostics(&db, file, mode) {
            let fixes = found.fixes.iter().flat_map(|it| &it.edits).map(|it| it.range);
            let mut ranges = found.labels.iter().map(|it| it.range).chain(fixes).chain([found.range]);
            assert!(ranges.all(|it| text.get(std::ops::Range::<usize>::from(it)).is_some()));
        }
        if mode == Mode::Program {
            let offset = data.iter().map(|&it| usize::from(it)).sum::<usize>() % (text.len() + 1);
            let at = FilePosition { file, offset: TextSize::of(&text[..text.floor_char_boundary(offset)]) };
            _ = (Bee.hover(&db, at, &<_>::default()), Bee.completions(&db, at), Bee.signatures(&db, at));
            _ = (Bee.rename(&db, at, "other_name", &Vec::new), Bee.highlights(&db, file), Bee.symbols(&db, file));
        }
        if let Ok(edits) = Bee.format(text) {
            assert!(Bee.format(&Edit::apply(text, &edits)).is_ok_and(|it| it.is_empty()));
            let edits = Bee.respell(text, mode == Mode::Program).expect("it has no mistake");
            assert!(parse(&Edit::apply(text, &edits), Mode::Script).mistakes.is_empty());
        }
    });
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| { mutate(data, size, max, seed, change) });

/// Starts from one of the checker's cases, or puts some tokens of one in the place of a few others.
fn change(rng: &mut Rng, text: &str) -> String {
    let cases: Vec<_> = CASES.iter().flat_map(|it| it.split("-- case:").skip(1)).collect();
    let case = cases[rng.usize(..cases.len())].split_once('\n').map_or("", |it| it.1);
    if rng.u8(..20) == 0 {
        return case.into();
    }
    let mut stretch = |text: &str, most: usize| {
        let starts: Vec<usize> = tokens(text).iter().map(|it| it.range.start().into()).chain([text.len()]).collect();
        let first = rng.usize(..starts.len());
        starts[first]..starts[(first + rng.usize(..most)).min(starts.len() - 1)]
    };
    let (old, new) = (stretch(text, 4), stretch(case, 12));
    [&text[..old.start], &case[new], &text[old.end..]].concat()
}
