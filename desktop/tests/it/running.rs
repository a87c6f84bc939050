//! Running cells, stale marks, stopping, input and errors.

use burin_cells::{Status, Why};
use eframe::egui::{Key, Role};

use crate::support::{CTRL, FILE, SHIFT, Window};

#[test]
fn a_glyph_is_typed_by_name_and_run_and_saved() {
    let mut window = Window::on("");
    window.write("+/`iota101").press(SHIFT, Key::Enter).wait_for("5050");
    assert_eq!(window.press(CTRL, Key::S).read(FILE), "+/⍳101\n");
}

#[test]
fn opening_runs_nothing_and_a_cell_first_runs_what_it_needs() {
    let mut window = Window::with_cells(&["n←6", "n×7", "n+1"]);
    assert_eq!(window.statuses(), [Status::NotRun; 3]);
    window.keys(&[Key::Escape, Key::J]).press(CTRL, Key::Enter).wait_for("42").finish();
    assert_eq!(window.statuses(), [Status::Fresh, Status::Fresh, Status::NotRun]);
}

#[test]
fn stale_cells_are_marked_and_rerun_only_when_that_is_turned_on() {
    let mut window = Window::with_cells(&["n←6", "n×7"]);
    window.run_all().keys(&[Key::End]).write("0").press(CTRL, Key::Enter).finish();
    assert_eq!(window.statuses()[1], Status::Stale(Why::InputChanged));
    assert!(window.shows("Stale.") && window.shows("Run 1 stale cell") && !window.shows("420"));
    window.click("Rerun automatically").wait_for("420").finish();
    assert!(!window.shows("Stale."));
}

#[test]
fn output_streams_and_stop_ends_a_cell_that_never_would() {
    let mut window = Window::with_cells(&["⎕←\"sta\",\"rted\" ⋄ {∇⍵}0", "2"]);
    window.press(CTRL | SHIFT, Key::Enter).wait_for("started");
    assert!(window.shows("Running for") && window.shows("Running 1 of 2"));
    window.click("Stop").finish();
    assert_eq!(window.statuses(), [Status::Stale(Why::Stopped), Status::NotRun]);
}

#[test]
fn input_is_asked_for_in_the_cell() {
    let mut window = Window::with_cells(&["⌽⎕"]);
    window.press(SHIFT, Key::Enter).wait_for("Input for the cell");
    window.write("stressed").keys(&[Key::Enter]).wait_for("desserts").finish();
    assert_eq!(window.write("1").texts(), ["⌽⎕", "1"]);
}

#[test]
fn an_error_leads_to_the_cell_that_caused_it() {
    let mut window = Window::with_cells(&["f←{1 2+⍵}", "f 1 2 3"]);
    window.keys(&[Key::Escape, Key::J]).run_all().wait_for("LENGTH ERROR");
    window.click("Go to the cell where it happened").keys(&[Key::D, Key::D]);
    assert_eq!(window.texts(), ["f 1 2 3"]);
}

#[test]
fn the_names_are_listed_with_their_shapes_until_a_restart() {
    let mut window = Window::with_cells(&["m←2 3⍴0.5", "v←1.5 2"]);
    assert_eq!(window.run_all().all(Role::Link), ["m: 2 × 3 float64", "v: 2 float64"]);
    assert!(window.command("restart clear").all(Role::Link).is_empty());
    assert_eq!(window.statuses(), [Status::NotRun; 2]);
}
