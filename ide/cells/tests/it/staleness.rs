//! A cell that isn't marked stale shows what running the file from the top would show.

use burin_cells::{Document, Kind, Notebook, Status, Why};
use burin_eval_core::{Capture, Interrupt, OutputKind, Setup, State};
use burin_languages::ALL;
use fastrand::Rng;

use crate::{Fixture, engine};

impl Fixture {
    fn statuses(&self) -> String {
        let name = |&cell| match self.notebook.status(cell) {
            Status::Stale(why) => format!("{why:?}"),
            status => format!("{status:?}"),
        };
        self.cells.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    fn set(&mut self, at: usize, text: &str) {
        let cell = self.cells[at];
        self.act(|notebook| notebook.edit(|document| document.set_text(cell, text)));
    }

    fn run(&mut self, at: usize) -> String {
        let cell = self.cells[at];
        self.act(|notebook| notebook.run(cell));
        self.shown(cell)
    }
}

#[test]
fn a_cell_first_runs_what_is_above_it() {
    let mut fixture = Fixture::new(&["x←2", "x×3", "x"]);
    assert!(fixture.notebook.take_requests().is_empty());
    assert_eq!((fixture.run(1), fixture.statuses()), ("6\n".into(), "Fresh Fresh NotRun".into()));
}

#[test]
fn only_the_readers_of_a_change_stay_stale() {
    let mut fixture = Fixture::after_running(&["x←1 2", "y←5", "f←{x+⍵}", "y+1", "f 1"]);
    fixture.set(0, "x←3 4");
    assert_eq!(fixture.statuses(), "Edited WaitsAbove WaitsAbove WaitsAbove WaitsAbove");
    fixture.run(0);
    assert_eq!(fixture.statuses(), "Fresh Fresh Fresh Fresh InputChanged");
    assert_eq!(fixture.run(4), "4 5\n");
    fixture.run(0);
    assert_eq!(fixture.statuses(), "Fresh Fresh Fresh Fresh Fresh");
}

#[test]
fn a_cell_runs_on_the_cells_above_however_often_it_runs() {
    let mut fixture = Fixture::after_running(&["n←1", "n+←1 ⋄ n", "n←100"]);
    assert_eq!([fixture.run(1), fixture.run(1)], ["2\n", "2\n"]);
    let names = |at: usize| fixture.notebook.names(fixture.cells[at])[0].0.description.clone();
    assert_eq!([names(0), names(2)], ["1", "100"]);
}

#[test]
fn an_error_points_into_the_cell_that_caused_it_and_spoils_those_below() {
    let mut fixture = Fixture::after_running(&["f←{⍵+1 2}", "f 1 2 3", "7"]);
    assert_eq!(fixture.notebook.failure_sites(fixture.cells[1])[0], (fixture.cells[0], 8..9));
    assert_eq!((fixture.run(2), fixture.statuses()), ("7\n".into(), "Fresh Failed FailedAbove".into()));
}

#[test]
fn reruns_are_off_until_asked_for_and_pass_over_a_cell_that_used_the_outside() {
    let mut fixture = Fixture::after_running(&["x←1", "x+1", "x,≢⎕"]);
    fixture.set(0, "x←2");
    fixture.run(0);
    assert_eq!(fixture.statuses(), "Fresh InputChanged InputChanged");
    fixture.act(|notebook| notebook.set_reruns(true));
    assert_eq!(fixture.statuses(), "Fresh Fresh InputChanged");
}

#[test]
fn dependents_follow_a_drag_that_never_pauses() {
    let mut fixture = Fixture::after_running(&["x←0", "10×x"]);
    let [dragged, follower] = fixture.cells[..] else { unreachable!() };
    for value in 1..=9 {
        fixture.notebook.edit(|document| document.set_text(dragged, &format!("x←{value}")));
        fixture.notebook.run_with_dependents(dragged);
        fixture.engine.step(&mut fixture.notebook);
    }
    assert_eq!(fixture.shown(follower), "60\n");
    fixture.act(|_| {});
    assert_eq!((fixture.shown(follower), fixture.statuses()), ("90\n".into(), "Fresh Fresh".into()));
}

#[test]
fn a_cell_that_loses_its_engine_says_so_and_the_next_run_starts_again() {
    let mut fixture = Fixture::after_running(&["x←5", "x+1"]);
    fixture.notebook.run(fixture.cells[1]);
    fixture.notebook.lose_engine("The worker died.".into());
    assert_eq!(fixture.shown(fixture.cells[1]), "The worker died. The next run starts another.");
    assert_eq!(fixture.notebook.status(fixture.cells[1]), Status::Stale(Why::Stopped));
    fixture.engine = engine();
    assert_eq!(fixture.run(1), "6\n");
}

/// Cells that use state in every way that there is, some of them out of sight of analysis.
fn random_code(rng: &mut Rng) -> String {
    let forms = [
        "A←N",
        "A←N N N",
        "A←N",
        "A←B+N",
        "A",
        "A+B",
        "A,←N",
        "A+←1",
        "A←,A ⋄ A.[0]←N ⋄ A",
        "⎕←B",
        "f←{A+⍵}",
        "f←{A+←⍵}",
        "f N",
        "f←-",
        "⍎\"A←N\"",
        "•ex \"A\"",
        "•nl 2",
        "•nc \"A\"",
        "•nc \"zN\"",
        "zN←1",
        "A←¿100",
        "¿100",
        "•prefs [\"seed\":N]",
        "g←•rand N",
        "g.roll 100",
        "•prefs [\"prec\":N]",
        "•prefs [\"float\":32]",
        "A÷3",
        "•storage 0.1",
        "1 2+1 2 3",
        "",
        "+/{A×⍵}¨⍳300",
    ];
    let form = forms[rng.usize(..forms.len())];
    let fill = |it: char| match it {
        'A' | 'B' => rng.char('a'..='c'),
        'N' => rng.char('1'..='4'),
        other => other,
    };
    form.chars().map(fill).collect()
}

/// What the file shows if it ends after this many cells.
fn from_the_top(document: &Document, cells: usize, seed: u64) -> String {
    let (text, offsets) = document.to_text_with_offsets();
    let capture = Capture::default();
    let mut session = (ALL[0].start)(Setup::new(capture.clone(), Interrupt::default()));
    session.restore(&State { entries: Vec::new(), seed, path: None });
    let error = session.run("notebook", &text[..offsets.get(cells).copied().unwrap_or(text.len())]).err();
    let lines = capture.take().into_iter().map(|it| it.text + if it.kind == OutputKind::Text { "" } else { "\n" });
    lines.chain(error.map(|error| error.to_string())).collect()
}

#[test]
fn after_any_edits_moves_and_runs_each_cell_that_is_not_stale_matches_the_file() {
    let mut compared = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut fixture = Fixture::new(&["a←1 ⋄ b←2 ⋄ c←3 ⋄ f←⊢ ⋄ g←•rand 1"]);
        fixture.notebook.set_seed(seed);
        fixture.notebook.budget = if seed % 2 == 0 { 0 } else { 1 << 20 };
        fixture.notebook.set_reruns(seed % 3 == 0);
        for step in 0..50 {
            change(&mut fixture, &mut rng);
            // Some changes come while cells are running.
            if rng.bool() {
                fixture.engine.settle(&mut fixture.notebook);
            }
            let (notebook, document) = (&fixture.notebook, fixture.notebook.document());
            for (at, cell) in document.cells().iter().enumerate() {
                if matches!(notebook.status(cell.id), Status::Fresh | Status::Failed) {
                    let [before, through] = [at, at + 1].map(|cells| from_the_top(document, cells, seed));
                    let context = format!("seed {seed}, step {step}, cell {at} of\n{}", document.to_text());
                    assert_eq!(before + &fixture.shown(cell.id), through, "{context}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 2000, "only {compared} cells weren't stale");
}

fn change(Fixture { notebook, engine: local, .. }: &mut Fixture, rng: &mut Rng) {
    let count = notebook.document().cells().len();
    let (cell, at) = (notebook.document().cells()[rng.usize(..count)].id, rng.usize(count / 3..=count));
    let code = random_code(rng);
    match rng.u8(..20) {
        0..4 => _ = notebook.edit(|document| document.insert(at, Kind::Code, &code)),
        4..6 => notebook.edit(|document| document.set_text(cell, &code)),
        6 => notebook.edit(|document| document.remove(cell)),
        7 => notebook.edit(|document| document.move_to(cell, at)),
        8 => notebook.edit(|document| document.merge(cell)),
        9..13 => notebook.run(cell),
        13..16 => notebook.run_stale(),
        16 => notebook.run_with_dependents(cell),
        17 => _ = local.step(notebook),
        18 => Notebook::stop(notebook),
        _ => {
            notebook.lose_engine(String::new());
            *local = engine();
        }
    }
}
