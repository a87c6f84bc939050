//! The editor: keys, glyphs, the clipboard, and what the analysis offers across cells.

use eframe::egui::{Event, ImeEvent, Key, Modifiers, Pos2, vec2};

use crate::support::{CTRL, NONE, SHIFT, Window, button, stroke};

/// The width of a character of code.
const COLUMN: f32 = 9.03;

/// The middle of a character on a cell's first line.
fn character(window: &Window, cell: usize, column: usize) -> Pos2 {
    window.node(&format!("Code of cell {cell}")).rect().min + vec2((column as f32 + 0.5) * COLUMN, 11.0)
}

fn drag(window: &mut Window, from: Pos2, by: f32) {
    window.send([Event::PointerMoved(from)]).send([button(from, true)]);
    for part in [0.5, 1.0] {
        window.send([Event::PointerMoved(from + vec2(by * part, 0.0))]);
    }
    window.send([button(from + vec2(by, 0.0), false)]);
}

/// As a real keyboard sends it: the key, and then its text.
fn alt(key: Key, text: &str) -> Vec<Event> {
    let mut events = Vec::from(stroke(Modifiers::ALT, key));
    events.insert(2, Event::Text(text.into()));
    events
}

#[test]
fn glyphs_are_typed_by_name_by_keys_by_meaning_and_from_the_bar() {
    let mut window = Window::on("");
    window.write("`iota5 `resh").keys(&[Key::Tab]);
    window.send(alt(Key::I, "i")).send(alt(Key::O, "o")).write("8").send(stroke(Modifiers::ALT, Key::W));
    window.write(" `sort").wait_for("Tab takes it").keys(&[Key::ArrowDown, Key::ArrowUp, Key::Enter]);
    window.click("left-arrow").write("`rho").keys(&[Key::Enter]);
    assert_eq!(window.texts(), ["⍳5 ⍴⍳⍟⍵ >←⍴\n"]);
}

#[test]
fn names_stay_as_they_are_when_pasted_or_in_a_string_or_in_prose() {
    let mut window = Window::on("");
    window.send([Event::Paste("`iota\r\n`iota".into())]).write(" \"`iota `iota").keys(&[Key::Tab]);
    assert_eq!(window.texts(), ["`iota\n`iota \"`iota ⍳"]);
    window.command("Add a Markdown cell").write("`iota` is `iota").keys(&[Key::Tab]);
    assert_eq!(window.texts()[1], "`iota` is ⍳");
}

#[test]
fn a_system_input_method_composes_before_it_commits() {
    let mut window = Window::on("");
    window.send([Event::Ime(ImeEvent::Preedit { text: "jia".into(), active_range_chars: None })]);
    assert_eq!(window.texts(), [""]);
    window.send([Event::Ime(ImeEvent::Commit("加".into())), Event::Ime(ImeEvent::Commit("`".into()))]).write("iota3");
    assert_eq!(window.texts(), ["加⍳3"]);
}

#[test]
fn text_is_selected_by_keys_and_by_mouse_and_goes_through_the_clipboard() {
    let mut window = Window::with_cells(&["abc+def"]);
    window.press(SHIFT, Key::ArrowLeft).press(SHIFT, Key::ArrowLeft).send([Event::Cut]);
    assert_eq!((&*window.clipboard, &*window.texts()[0]), ("ef", "abc+d"));
    let start = character(&window, 1, 0) - vec2(3.0, 0.0);
    drag(&mut window, start, 3.0 * COLUMN);
    window.send([Event::Copy]).write("x");
    assert_eq!((&*window.clipboard, &*window.texts()[0]), ("abc", "x+d"));
    assert_eq!(window.node("Code of cell 1").value().unwrap(), "x+d");
}

#[test]
fn keys_that_come_in_one_frame_keep_their_place() {
    let mut window = Window::with_cells(&["aa"]);
    assert_eq!(window.keys(&[Key::Home]).write("aaa").write("b").texts(), ["aaabaa"]);
}

#[test]
fn undo_takes_back_a_word_at_a_time() {
    let mut window = Window::on("");
    window.write("1+2 `iota3").press(CTRL, Key::Z);
    assert_eq!(window.texts(), ["1+2"]);
    window.press(CTRL, Key::Y).write("0");
    assert_eq!(window.texts(), ["1+2 ⍳30"]);
}

#[test]
fn arrows_cross_cells_and_lines_are_indented_and_commented() {
    let mut window = Window::with_cells(&["1", "f←"]);
    window.keys(&[Key::ArrowDown]).write("{").keys(&[Key::Enter]).write("⍵").press(CTRL, Key::Slash);
    window.keys(&[Key::Enter]).write("}").keys(&[Key::ArrowUp; 3]).write("0");
    assert_eq!(window.texts(), ["10", "f←{\n  ⍝ ⍵\n}"]);
}

#[test]
fn replacing_covers_every_cell_and_is_undone_at_once() {
    let mut window = Window::with_cells(&["⍳1 ⋄ ⍳2", "⍳3"]);
    window.press(Modifiers::CTRL, Key::H).write("`iota").keys(&[Key::Tab]).wait_for("of 3");
    window.click("Replace with").write("-").click("Replace");
    assert_eq!(window.texts(), ["⍳1 ⋄ ⍳2", "-3"]);
    window.click("Replace all");
    assert_eq!(window.texts(), ["-1 ⋄ -2", "-3"]);
    window.click("Close").press(CTRL, Key::Z);
    assert_eq!(window.texts(), ["⍳1 ⋄ ⍳2", "-3"]);
}

#[test]
fn a_problem_is_fixed_with_one_click() {
    let mut window = Window::with_cells(&["total←1", "totl+1"]);
    window.wait_for("totl is not defined").click("Write total");
    assert_eq!(window.texts(), ["total←1", "total+1"]);
    window.wait_until("the problem to go", |window| !window.shows("not defined"));
}

#[test]
fn the_analysis_sees_the_modules_of_a_folder() {
    let folder = std::rc::Rc::new(tempfile::TempDir::new().unwrap());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    write("lib/desk.bee", "set .size := 1;\n");
    write("main.bee", "use lib.(*);\nrule main: print (desk.size, absent); return;\n");
    let mut window = Window::start(&folder, Some("main.bee"));
    assert!(!window.wait_for("absent is not declared").shows("no modules"));
}

#[test]
fn a_name_from_another_cell_is_completed_and_described_and_found() {
    let mut window = Window::with_cells(&["prices←2 3⍴⍳6", ""]);
    window.keys(&[Key::ArrowDown]).write("+/pri").wait_for("Tab takes it").keys(&[Key::Tab]);
    window.wait_for("Runs as add reduce (prices)");
    let name = character(&window, 2, 4);
    window.send([Event::PointerMoved(name)]).wait_for("matrix [2 3]");
    window.keys(&[Key::F12]).wait_for("Runs as assign").write("p");
    assert_eq!(window.texts(), ["p←2 3⍴⍳6", "+/prices"]);
}

#[test]
fn a_rename_covers_every_cell_or_says_why_it_cannot() {
    let mut window = Window::with_cells(&["k←1 ⋄ n←2 ⋄ n", "{n←3 ⋄ n+k}n"]);
    window.wait_for("Runs as").keys(&[Key::F2]).write("k").keys(&[Key::Enter]);
    window.wait_for("would be confused with another k, in k←1 ⋄ n←2 ⋄ n");
    window.write("size").keys(&[Key::Enter]).wait_until("the rename", |window| window.texts()[0].contains("size"));
    assert_eq!(window.texts(), ["k←1 ⋄ size←2 ⋄ size", "{n←3 ⋄ n+k}size"]);
    assert_eq!(window.press(CTRL, Key::Z).texts(), ["k←1 ⋄ n←2 ⋄ n", "{n←3 ⋄ n+k}n"]);
}

#[test]
fn a_cell_is_formatted() {
    let mut window = Window::with_cells(&["f←{\n⍵\n}"]);
    window.press(CTRL | SHIFT, Key::I).wait_until("the formatting", |window| window.texts()[0].contains(' '));
    assert_eq!(window.texts(), ["f←{\n  ⍵\n}"]);
}

#[test]
fn dragging_a_number_reruns_what_depends_on_it() {
    let mut window = Window::with_cells(&["n←20", "n×101"]);
    window.run_all().wait_for("2020").wait_for("Runs as");
    let digit = character(&window, 1, 2);
    drag(&mut window, digit, 32.0);
    assert_eq!(window.wait_for("2525").texts()[0], "n←25");
    assert_eq!(window.press(CTRL, Key::Z).texts()[0], "n←20");
}

#[test]
fn help_opens_at_the_glyph_beside_the_caret_and_its_examples_become_cells() {
    let mut window = Window::with_cells(&["⍬"]);
    window.press(NONE, Key::F1).wait_for("Name: zilde").click("Add as a cell");
    assert!(window.texts()[1].contains('⍬'), "{:?}", window.texts());
}

#[test]
fn help_is_searched_by_words_and_by_example() {
    let mut window = Window::with_cells(&[""]);
    window.press(NONE, Key::F1).write("moving average").wait_for("Moving average");
    window.click("By example").click("Right argument").write("4 4 9 4 2");
    window.click("Result").write("4 9 2");
    // A search has two seconds, in which a busy machine may not even start it.
    let search = |_| {
        window.click("Find functions").wait_until("an answer", |window| !window.shows("Searching"));
        window.shows("unique")
    };
    assert!((0..20).any(search));
    window.click("Result").write("+").keys(&[Key::Enter]).wait_until("an answer", |window| !window.shows("unique"));
}
