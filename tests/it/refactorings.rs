//! Each refactoring gives the text that it should, and running that gives what running the original does.

use burin_ide_core::{Database, Edit, File, FileRange, Refactoring, TextRange, TextSize};

use crate::support::{Worker, assert_none};

const GROUP: &str = "Make the grouping";
const EXTRACT: &str = "Extract";
const INLINE: &str = "Inline";
const DFN: &str = "Turn the train";

#[test]
fn grouping_is_made_explicit() {
    check(
        GROUP,
        &[
            ("«»1+2 × 3+4", "(1 + 2) × (3 + 4)"),
            ("«»+/÷≢ 2 6", "((+/) ÷ ≢) (2 6)"),
            ("p←1 ⋄ {«»p ⍵ + 10}2", "p←1 ⋄ {p (⍵ + 10)}2"),
        ],
    );
    refuse(GROUP, &["«»1+2", "«»unknown 1+2 × 3", "«»1+(2×3 ⍝ why\n)-4"]);
}

#[test]
fn a_selection_is_extracted() {
    check(
        EXTRACT,
        &[
            ("2×«3+4»", "value←3+4\n2×value"),
            ("«(1+2)»×3", "value←1+2\nvalue×3"),
            ("«+/÷≢» 2 6", "function←+/÷≢\nfunction 2 6"),
            ("f←- ⋄ f«2×3»", "f←- ⋄ value←2×3 ⋄ f(value)"),
            ("value←1\n{\n  ⍵>0?«⍵×2»;\n  0\n}value", "value←1\n{\n  ⍵>0?value_2←⍵×2 ⋄ value_2;\n  0\n}value"),
            ("{\r\n  1+«⍵×2»\r\n}3", "{\r\n  value←⍵×2\r\n  1+value\r\n}3"),
            ("1+«⊢⎕←2»", "value←⊢⎕←2\n1+value"),
        ],
    );
}

#[test]
fn extraction_never_changes_what_runs_first() {
    refuse(
        EXTRACT,
        &[
            "«2×3»+4",
            "x←1 ⋄ «(x+1)»×x←5",
            "«(⊢⎕←1)»+⎕←2",
            "n←0 ⋄ next←{n+←1 ⋄ n} ⋄ «(n×2)»+(next 0)",
            "{∞::«⍵+1» ⋄ 0}1",
            "{⍺←«⍵+1» ⋄ ⍺}1",
            "[\"a\":1].(«a+1»)",
            "{«10×⍺» - ⍵}3",
            "{⍵=0?0;«∇⍵-1»}3",
            "v←1 2 ⋄ («1↑v»)←0",
            "+«2×»⊢ 5",
            "ops←[+ -] ⋄ «ops₁» 4",
            "r←[\"g\":-] ⋄ «(⊢r)».g 4",
        ],
    );
}

#[test]
fn a_name_is_inlined() {
    check(
        INLINE,
        &[
            ("«»s←1+2\ns×s", "(1+2)×1+2"),
            ("mean←+/÷≢ ⋄ «»mean 1 3", "+/÷≢ 1 3"),
            ("«»v←1 2 ⋄ v 3", "(1 2) 3"),
            ("{\n  «»t←⍵×2\n  t+1\n}3", "{\n  (⍵×2)+1\n}3"),
            ("«»n←2 ⋄ [n:]", "[\"n\":(2)]"),
            ("«»f←{⍵×k} ⋄ k←2 ⋄ {f ⍵}3", "k←2 ⋄ {{⍵×k} ⍵}3"),
            ("x←1 ⋄ «»y←x+1 ⋄ x←y×2 ⋄ x", "x←1 ⋄ x←(x+1)×2 ⋄ x"),
            ("f←{a←⍵} ⋄ «»x←f 1 ⋄ x", "f←{a←⍵} ⋄ (f 1)"),
        ],
    );
}

#[test]
fn inlining_never_changes_a_value_or_repeats_an_effect() {
    refuse(
        INLINE,
        &[
            "«»x←1 ⋄ x←2 ⋄ x",
            "«»x←1 ⋄ x+←1 ⋄ x",
            "«»x←¿9 ⋄ x-x",
            "roll←{¿⍵} ⋄ «»x←roll 9 ⋄ x-x",
            "a←1 ⋄ «»x←a ⋄ a←2 ⋄ x",
            "a←1 ⋄ f←{a+←1} ⋄ «»x←a×2 ⋄ f 0 ⋄ x",
            "a←1 ⋄ f←{a+⍵} ⋄ «»x←f 0 ⋄ a←2 ⋄ x",
            "a←1 ⋄ «»x←a ⋄ {a←2 ⋄ x}0",
            "{«»x←⍵ ⋄ {x}0}1",
            "{«»x←⍵ ⋄ ⍵←2 ⋄ x}1",
            "a←1 ⋄ «»x←a ⋄ [\"a\":2].(x)",
            "«»x←1 ⋄ x+⍎\"x\"",
            "«»f←{⍵=0?0;f ⍵-1} ⋄ f 2",
            "«»f←{⍵} ⋄ {f}0",
            "«»f←1⊃[+ -] ⋄ f 3",
        ],
    );
}

#[test]
fn a_name_that_another_file_uses_is_not_inlined() {
    let mut db = Database::new("/project", |_| None);
    let (module, user) = (db.set_text("m.bpl", "x←1 ⋄ x"), db.set_text("user.bpl", "(•load \"m.bpl\").x"));
    assert_eq!(offered(&db, module, TextRange::default(), &[]).len(), 1);
    assert_eq!(offered(&db, module, TextRange::default(), &[user]), []);
}

#[test]
fn a_train_becomes_a_dfn() {
    check(
        DFN,
        &[
            ("«»+/÷≢ 2 6", "{(+/⍵)÷≢⍵} 2 6"),
            ("mean←«»+/÷≢ ⋄ dev←⊢-mean ⋄ dev 2 6", "mean←{(+/⍵)÷≢⍵} ⋄ dev←⊢-mean ⋄ dev 2 6"),
            ("f←«»+×- ⋄ [f 2;5 f 2]", "f←{(⍺+⍵)×⍺-⍵} ⋄ [f 2;5 f 2]"),
            ("(«»1+2×)¨1 2", "{1+2×⍵}¨1 2"),
            ("(«»|-)/1 5", "{|⍺-⍵}/1 5"),
            ("f←- ⋄ g←÷ ⋄ («»f g)4", "f←- ⋄ g←÷ ⋄ {f(g⍵)}4"),
        ],
    );
    refuse(
        DFN,
        &["f←«»1+2× ⋄ f⁻¹ 5", "k←1 ⋄ f←«»k+ ⋄ k←2 ⋄ f 0", "{(«»⍵+)1}2", "g←{«»1+}0", "f←«»(¿9)+ ⋄ f 0", "-@(«»1↑)1 2"],
    );
}

/// Whatever is offered for any selection of these programs must keep what they show.
#[test]
fn every_offer_keeps_the_result() {
    let programs = [
        "a←1 2 ⋄ b←a a+1 ⋄ b⍪2× ¨a",
        "m←2 3⍴⍳6 ⋄ f←-∘ 1+ ⋄ f +/₀m ⋄ m₁ ₂+mᵀ.[0 1]",
        "r←[\"k\":2 \"f\":-] ⋄ k←3 ⋄ r.f r.(k×k)+k ⋄ [k:]",
        "g←{h←2×-+⊢ ⋄ s←h ⍵ ⋄ s>1?s;⍺-s} ⋄ g 4",
        "n←0 ⋄ f←{n+←⍵ ⋄ n} ⋄ x←f 1 ⋄ [x (f 2) n]",
        "x←2 ⋄ y←x² ⋄ p←× ⋄ 1 2+.p y x ⋄ xⱼy ⋄ ⊽⍣x⁝5",
    ];
    let mut worker = Worker::new();
    let mut faults = Vec::new();
    for program in programs {
        let mut db = Database::new("/project", |_| None);
        let file = db.set_text("main.bpl", program);
        let offsets: Vec<_> = (0..=program.len()).filter(|&it| program.is_char_boundary(it)).map(size).collect();
        let ranges = offsets.iter().flat_map(|&start| {
            offsets.iter().filter(move |&&end| start <= end).map(move |&end| TextRange::new(start, end))
        });
        let offers = ranges.flat_map(|range| offered(&db, file, range, &[]));
        let texts: std::collections::BTreeSet<_> = offers.map(|it| Edit::apply(program, &it.edits)).collect();
        assert!(texts.len() > 5, "{program}");
        let expected = run(&mut worker, program);
        faults.extend(
            texts.into_iter().filter(|it| run(&mut worker, it) != expected).map(|it| format!("{program}\n{it}\n")),
        );
    }
    assert_none(faults);
}

/// Each case is a program with `«»` around the selection, and what the refactoring makes of it.
fn check(title: &str, cases: &[(&str, &str)]) {
    let mut worker = Worker::new();
    assert_none(cases.iter().filter_map(|&(marked, expected)| {
        let found = refactored(title, marked);
        if found.as_deref() != Some(expected) {
            return Some(format!("{marked:?} gives {found:?}, not {expected:?}"));
        }
        let [before, after] = [&unmarked(marked), expected].map(|it| run(&mut worker, it));
        (before != after).then(|| format!("{marked:?} shows {before}, but then {after}"))
    }));
}

fn refuse(title: &str, cases: &[&str]) {
    assert_none(cases.iter().filter_map(|marked| Some(format!("{marked:?} gives {:?}", refactored(title, marked)?))));
}

fn run(worker: &mut Worker, program: &str) -> String {
    worker.shown("]clear");
    let shown = worker.shown(program);
    assert!(!shown.is_empty() && !shown.contains("ERROR"), "{program}\n{shown}");
    shown
}

fn refactored(title: &str, marked: &str) -> Option<String> {
    let range = TextRange::new(size(marked.find('«').unwrap()), size(marked.find('»').unwrap() - '«'.len_utf8()));
    let mut db = Database::new("/project", |_| None);
    let file = db.set_text("main.bpl", unmarked(marked));
    let found = offered(&db, file, range, &[]).into_iter().find(|it| it.title.starts_with(title))?;
    Some(Edit::apply(file.text(&db), &found.edits))
}

fn offered(db: &Database, file: File, range: TextRange, others: &[File]) -> Vec<Refactoring> {
    let language = burin_languages::for_file(file.path(db)).unwrap().language;
    language.refactorings(db, FileRange { file, range }, &|| others.to_vec())
}

fn unmarked(marked: &str) -> String {
    marked.replace(['«', '»'], "")
}

fn size(offset: usize) -> TextSize {
    TextSize::try_from(offset).unwrap()
}
