//! Stepping through a cell, and the Learn view.

use burin_cells::Status;
use eframe::egui::{Event, Key};

use crate::support::{CTRL, NONE, SHIFT, Window};

#[test]
fn a_cell_is_stepped_through_on_the_state_above_it() {
    let mut window = Window::with_cells(&["twice←{2×⍵}", "+/twice¨3 4"]);
    window.keys(&[Key::ArrowDown]).press(NONE, Key::F10).wait_for("Step 1 of");
    assert_eq!(window.statuses(), [Status::Fresh, Status::NotRun]);
    window.keys(&[Key::ArrowRight; 2]).wait_for("Argument 0: 3");
    window.press(SHIFT, Key::ArrowRight).wait_for("Result 0: 8").keys(&[Key::Backspace]).wait_for("Step 2 of");
    window.click("Over »").wait_for("Result 0: 14").click("« Back over").wait_for("Step 2 of");
    assert!(!window.keys(&[Key::Escape]).shows("Step 2 of"));
}

#[test]
fn pointing_at_a_result_lights_where_it_came_from() {
    let mut window = Window::with_cells(&["+/[1 2⋄3 4]"]);
    window.press(NONE, Key::F10).wait_for("Step 1 of").keys(&[Key::ArrowRight]);
    let item = window.node("Result 1: 7").rect().center();
    window.send([Event::PointerMoved(item)]);
    assert!(window.shows("Argument 2: 3, lit") && window.shows("Argument 3: 4, lit"));
    assert!(!window.shows("Argument 1: 2, lit"));
}

#[test]
fn a_trace_says_what_it_left_out_and_why_there_is_none() {
    let mut window = Window::with_cells(&["{⍵+1}¨⍳9000", "1 2+1 2 3", "4"]);
    window.press(NONE, Key::F10).wait_for("This is a sample");
    window.keys(&[Key::J]).press(NONE, Key::F10).wait_for("fails");
    window.keys(&[Key::J]).press(NONE, Key::F10).wait_for("one above it failed");
}

#[test]
fn an_exercise_is_marked_and_helped_and_remembered() {
    let mut window = Window::unnamed();
    window.click("Start the lessons").wait_for("Typing glyphs");
    window.write("12+5").press(SHIFT, Key::Enter).wait_for("Expected");
    assert!(!window.shows("Hint 1."));
    window.click("Hint for people").wait_for("Hint 1.");
    assert!(!window.shows("Hint 2."));
    window.press(CTRL, Key::A).write("adults+children").press(SHIFT, Key::Enter).wait_for("Right, on all");
    window.press(SHIFT, Key::Enter).write("price`times").keys(&[Key::Tab]).write("count").press(SHIFT, Key::Enter);
    window.wait_for("2/7").press(NONE, Key::F10).wait_for("Step 1 of").keys(&[Key::ArrowRight]);
    window.wait_for("Result 0: 24").keys(&[Key::Escape]);
    // The notebook's keys for cells don't reach it from here.
    window.keys(&[Key::Escape, Key::B]).click("‹ Back to the notebook");
    assert_eq!(window.texts(), [""]);

    let mut window = window.crash_and_start(None);
    window.command("Learn").wait_for("2 of").wait_for("Solved");
    assert_eq!(window.node("Code of cell 3").value().unwrap(), "adults+children");
}
