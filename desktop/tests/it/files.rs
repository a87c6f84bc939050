//! Never losing work: saving, recovery, changes on disk, and closing.

use std::fs;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::support::{CTRL, FILE, SHIFT, Window};

#[test]
fn opening_running_and_saving_changes_no_byte() {
    for text in ["\u{feff}#!/usr/bin/env burin\r\n1+1  \r\n\r\n2", "⍝%%  md\n⍝Words\n\n\n⍝ %% sums\n1+1\n\n"] {
        let mut window = Window::on(text);
        window.press(SHIFT, Key::Enter).finish().press(CTRL | SHIFT, Key::S).choose("copy.bpl");
        assert_eq!(window.read("copy.bpl"), text);
    }
}

#[test]
fn an_unnamed_notebook_asks_for_a_name_and_warns_before_replacing_a_file() {
    let mut window = Window::unnamed();
    fs::write(window.path(FILE), "old").unwrap();
    window.write("1").press(CTRL, Key::S).choose("notes");
    assert!(window.shows("That file exists") && window.read(FILE) == "old");
    assert_eq!(window.keys(&[Key::Enter]).read(FILE), "1\n");
    assert_eq!(window.write("2").press(CTRL, Key::S).read(FILE), "12\n");
}

#[test]
fn a_failed_save_says_why_and_keeps_the_text() {
    let mut window = Window::on("");
    let mut permissions = fs::metadata(window.path(FILE)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(window.path(FILE), permissions).unwrap();
    window.write("1").press(CTRL, Key::Q).click("Save");
    assert!(window.shows("wasn't saved: it is read-only") && !window.requests.contains(&ViewportCommand::Close));
    assert_eq!(window.crash_and_start(Some(FILE)).texts(), ["1"]);
}

#[test]
fn a_file_that_cant_be_read_is_named_and_left_alone() {
    let window = Window::unnamed();
    fs::write(window.path(FILE), b"1\n\xff").unwrap();
    let window = window.crash_and_start(Some(FILE));
    assert!(window.shows("notes.bpl isn't UTF-8 text") && window.shows("Untitled"));
}

#[test]
fn unsaved_edits_come_back_until_they_are_saved() {
    let mut window = Window::on("");
    window.write("1+1");
    let mut window = window.crash_and_start(Some(FILE));
    assert!(window.texts() == ["1+1"] && window.shows("have been recovered") && window.read(FILE).is_empty());
    window.press(CTRL, Key::S);
    let window = window.crash_and_start(Some(FILE));
    assert!(!window.shows("recovered") && fs::read_dir(window.path("data/recovery")).unwrap().count() == 0);
}

#[test]
fn an_unnamed_notebook_comes_back_but_not_while_its_window_lives() {
    let mut first = Window::unnamed();
    first.write("1+1").wait_until("the recovery file", |window| {
        fs::read_dir(window.path("data/recovery")).is_ok_and(|mut files| {
            files.any(|it| fs::read_to_string(it.unwrap().path()).is_ok_and(|it| it.starts_with("{\"version\":1,")))
        })
    });
    assert_eq!(Window::start(&first.folder, None).texts(), [""]);
    assert_eq!(first.crash_and_start(None).texts(), ["1+1"]);
}

#[test]
fn edits_to_another_file_are_offered_and_a_change_to_it_is_noticed() {
    let mut window = Window::on("");
    window.write("mine");
    let (folder, path) = (window.folder.clone(), window.path(FILE));
    drop(window);
    fs::write(path, "theirs").unwrap();
    let mut window = Window::start(&folder, None);
    assert!(window.click("Open them").texts() == ["mine"] && window.shows("has changed on disk"));
}

#[test]
fn a_recovery_file_of_a_later_version_is_kept() {
    let window = Window::unnamed();
    fs::create_dir_all(window.path("data/recovery")).unwrap();
    fs::write(window.path("data/recovery/a.json"), r#"{"version":2}"#).unwrap();
    let window = window.crash_and_start(None);
    assert!(window.shows("its format is version 2") && window.path("data/recovery/a.json").exists());
}

#[test]
fn a_change_on_disk_is_loaded_if_there_are_no_edits() {
    let mut window = Window::on("1\n");
    fs::write(window.path(FILE), "2\n").unwrap();
    window.wait_until("the reload", |window| window.texts() == ["2"]);
    assert!(!window.shows("unsaved"));
}

#[test]
fn with_edits_the_user_chooses() {
    for (choice, expected) in [("Keep my version", "mine\n"), ("Load it", "theirs\n")] {
        let mut window = Window::on("");
        window.write("mine");
        fs::write(window.path(FILE), "theirs\n").unwrap();
        assert_eq!(window.click(choice).press(CTRL, Key::S).read(FILE), expected);
    }
}

#[test]
fn saving_asks_before_it_replaces_anothers_change() {
    let mut window = Window::on("");
    window.write("mine");
    fs::write(window.path(FILE), "theirs\n").unwrap();
    assert_eq!(window.press(CTRL, Key::S).read(FILE), "theirs\n");
    assert_eq!(window.click("Replace it").read(FILE), "mine\n");
}

#[test]
fn closing_with_edits_asks_first() {
    for (choice, closes, saved, left) in
        [("Cancel", false, "", "1"), ("Don't save", true, "", ""), ("Save", true, "1\n", "1")]
    {
        let mut window = Window::on("");
        window.write("1");
        window.harness.input_mut().viewports.get_mut(&ViewportId::ROOT).unwrap().events.push(ViewportEvent::Close);
        assert!(window.send([]).requests.contains(&ViewportCommand::CancelClose));
        assert_eq!(window.click(choice).requests.contains(&ViewportCommand::Close), closes);
        assert_eq!(window.read(FILE), saved);
        assert_eq!(window.crash_and_start(Some(FILE)).texts(), [left]);
    }
}
