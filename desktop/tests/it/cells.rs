//! Arranging cells by keys, by mouse and from the palette, and the look of the window.

use std::time::Duration;

use burin_cells::Kind;
use eframe::egui::{Event, Key, Role, Theme, ViewportId, vec2};

use crate::support::{CTRL, FILE, NONE, SHIFT, Window, button, stroke};

#[test]
fn a_file_opens_with_the_cursor_in_its_first_code_cell() {
    let mut window = Window::on("⍝ %% md\n⍝ # Title\n⍝ %%\n⍝ %%\n2\n");
    window.write("1");
    assert_eq!(window.texts(), ["# Title", "1", "2"]);
    assert!(window.shows("Title") && !window.shows("# Title"));
}

#[test]
fn jupyters_keys_arrange_cells_and_each_step_can_be_undone() {
    let mut window = Window::with_cells(&["1", "2", "3"]);
    window.keys(&[Key::Escape]);
    let steps: [(&[_], &[&str]); 7] = [
        (&[(NONE, Key::B)], &["1", "", "2", "3"]),
        (&[(NONE, Key::D), (NONE, Key::D)], &["1", "2", "3"]),
        (&[(CTRL | SHIFT, Key::ArrowDown)], &["1", "3", "2"]),
        (&[(NONE, Key::X)], &["1", "3"]),
        (&[(NONE, Key::K), (NONE, Key::V)], &["1", "2", "3"]),
        (&[(SHIFT, Key::M)], &["1", "2\n3"]),
        (&[(NONE, Key::A)], &["1", "", "2\n3"]),
    ];
    let mut earlier = Vec::new();
    for (keys, expected) in steps {
        earlier.push(window.texts());
        keys.iter().for_each(|&(modifiers, key)| _ = window.press(modifiers, key));
        assert_eq!(window.texts(), expected);
    }
    for expected in earlier.iter().rev() {
        assert_eq!(window.press(CTRL, Key::Z).texts(), *expected);
    }
    assert!(!window.shows("unsaved"));
    assert_eq!(window.press(CTRL | SHIFT, Key::Z).texts(), earlier[1]);
}

#[test]
fn a_cell_splits_at_the_cursor() {
    let mut window = Window::unnamed();
    window.write("12").keys(&[Key::ArrowLeft]).press(CTRL | SHIFT, Key::Minus);
    assert_eq!(window.texts(), ["1", "2"]);
    assert_eq!(window.command("merge above").texts(), ["1\n2"]);
}

#[test]
fn markdown_is_written_and_then_shown_as_prose() {
    let mut window = Window::on("");
    window.keys(&[Key::Escape, Key::M, Key::Enter]).write("## Some *words*").press(SHIFT, Key::Enter);
    assert_eq!(window.harness.state().notebook().document().cells()[0].kind, Kind::Markdown);
    assert!(window.shows("words") && !window.shows("*words*"));
    assert_eq!(window.press(CTRL, Key::S).read(FILE), "⍝ %% md\n⍝ ## Some *words*\n");
}

#[test]
fn keys_that_come_in_one_frame_keep_their_order() {
    let mut window = Window::unnamed();
    let text = |text: &str| vec![Event::Text(text.into())];
    let key = |modifiers, key| stroke(modifiers, key).to_vec();
    let (escape, enter) = (key(NONE, Key::Escape), key(NONE, Key::Enter));
    window.send([text("1"), key(SHIFT, Key::Enter), text("2"), escape, key(NONE, Key::A), enter, text("3")].concat());
    assert_eq!(window.texts(), ["1", "3", "2"]);
}

#[test]
fn the_mouse_adds_moves_and_deletes_cells() {
    let mut window = Window::with_cells(&["1", "2"]);
    window.click("Add Code at the end").write("3");
    assert_eq!(window.texts(), ["1", "2", "3"]);
    let over = |window: &Window, cell| Event::PointerMoved(window.node(cell).rect().center());
    let event = over(&window, "Code of cell 2");
    assert_eq!(window.send([event]).click("Move cell up").texts(), ["2", "1", "3"]);
    let event = over(&window, "Code of cell 2");
    assert_eq!(window.send([event]).click("Delete cell").texts(), ["2", "3"]);

    let from = window.node("Drag to move the cell").rect().left_center() + vec2(6.0, 0.0);
    let to = window.node("Code of cell 1").rect().left_top() - vec2(0.0, 12.0);
    for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
        window.send([event]);
    }
    assert_eq!(window.texts(), ["3", "2"]);
}

#[test]
fn typing_goes_on_after_a_menu_or_the_palette_is_used() {
    let mut window = Window::unnamed();
    window.write("a").click("View").click("Dark theme").write("b");
    window.press(CTRL, Key::P).write("nothing").keys(&[Key::Escape]).write("c");
    window.click("File").keys(&[Key::Escape]).write("d");
    assert_eq!(window.texts(), ["abcd"]);
}

#[test]
fn only_the_cells_in_sight_are_made() {
    let mut window = Window::with_cells(&["1"; 500]);
    assert!((5..40).contains(&window.all(Role::MultilineTextInput).len()));
    window.keys(&[Key::Escape]).keys(&[Key::J; 30]);
    let place = window.node("Code of cell 31").rect();
    assert!(window.harness.ctx.content_rect().contains_rect(place) && !window.shows("Code of cell 50"));
}

#[test]
fn the_theme_the_zoom_and_recent_files_are_remembered() {
    let mut window = Window::on("7");
    assert_eq!(window.command("light").press(CTRL, Key::Plus).harness.ctx.theme(), Theme::Light);
    let mut window = window.crash_and_start(None);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.1);
    assert!(window.read("data/notebook.json").contains(r#""theme": "Light""#));
    assert_eq!(window.command("recent notes").write("8").texts(), ["78"]);
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::with_cells(&["3 3⍴⍳9"]);
    window.write(" ").run_all().wait_until("rest", |window| {
        window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay == Duration::MAX
    });
}
