//! Grids, charts and pictures, and getting them out of the notebook.

use std::fs;

use eframe::egui::{Event, Key, MouseWheelSource, MouseWheelUnit, Role, TouchPhase, vec2};

use crate::support::{FILE, NONE, Window};

fn showing(code: &str) -> Window {
    let mut window = Window::with_cells(&[code]);
    window.run_all();
    window
}

fn expect_items(window: &mut Window, items: &[&str]) {
    window.wait_until(&format!("{items:?}"), |window| window.all(Role::Cell) == items);
}

#[test]
fn a_table_sorts_by_column_and_leaves_as_csv_with_no_formula() {
    let mut window = showing(r#"["name":["ash" "=1+1" "elm"] "age":[40 7 12]]"#);
    assert!(window.shows("3 × 2 table"));
    expect_items(window.click("Sort by age"), &["=1+1", "7", "elm", "12", "ash", "40"]);
    expect_items(window.click("Sort by age"), &["ash", "40", "elm", "12", "=1+1", "7"]);
    let csv = "name,age\nash,40\nelm,12\n'=1+1,7\n";
    assert_eq!(window.click("Copy CSV").wait_for("Copied").clipboard, csv);
    assert_eq!(window.click("Save CSV…").choose("trees").wait_for("Saved").read("trees.csv"), csv);
}

#[test]
fn a_report_is_exported_after_the_cells_that_it_needs_have_run() {
    let mut window = Window::with_cells(&["n←6×7", r#"["name":["ash" "elm"] "age":[n 7]]"#, "2 2⍴n+1"]);
    let page = window.command("export").choose("trees").wait_for("Saved").read("trees.html");
    assert!(page.contains("<td>42</td>") && page.contains("<td>43</td>"));
    assert!(window.command("export").choose("trees.ipynb").read("trees.ipynb").contains("\"n←6×7\""));
}

#[test]
fn no_report_is_exported_with_a_failed_cell_or_over_the_notebook() {
    let mut window = Window::with_cells(&["1 2+3 4 5"]);
    assert!(!window.command("export").choose("sum").wait_for("a cell failed").path("sum.html").exists());
    window.command("export").choose(FILE).keys(&[Key::Enter]).wait_for("the notebook's own file");
}

#[test]
fn higher_ranks_page_by_plane() {
    let mut window = showing("2 1 2⍴⍳4");
    expect_items(&mut window, &["0", "1"]);
    expect_items(window.click("Next plane"), &["2", "3"]);
}

#[test]
fn a_nested_item_opens_and_closes() {
    let mut window = showing("(1 2⋄3 4 5)");
    expect_items(window.click("Open [3 4 5]"), &["3", "4", "5"]);
    expect_items(window.click("Top"), &["[1 2]", "[3 4 5]"]);
}

#[test]
fn ten_million_items_scroll_a_row_at_a_time_to_the_last() {
    let mut window = showing("⍳10000000");
    assert_eq!(window.all(Role::Cell).len(), 10);
    window.click("3").keys(&[Key::End, Key::ArrowUp]);
    window.wait_until("the end", |window| window.all(Role::Cell).last().is_some_and(|it| it == "9999998"));
    window.harness.run_steps(10);
    let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
    window.send([Event::MouseWheel { unit, delta: vec2(0.0, -200.0), phase, source, modifiers: NONE }]);
    window.wait_until("the last", |window| window.all(Role::Cell).last().is_some_and(|it| it == "9999999"));
}

#[test]
fn one_click_plots_a_vector_or_maps_a_matrix() {
    for (code, button) in [("1 4 9", "Plot"), ("2 2⍴⍳4", "Heat map")] {
        assert_eq!(showing(code).click(button).wait_for("Save picture").all(Role::Image), ["Picture"]);
    }
}

#[test]
fn a_chart_stays_when_its_cell_gives_another_shape() {
    let mut window = showing("⍳3");
    window.click("Plot").click("Code of cell 1").write("0").run_all().wait_for("30 float");
    assert_eq!(window.wait_for("Save picture").all(Role::Image), ["Picture"]);
}

#[test]
fn a_plot_is_saved_as_svg_or_as_png() {
    let mut window = showing("•plot 1 4 9");
    assert!(window.click("Save picture…").choose("plot").read("plot.svg").starts_with("<svg"));
    window.click("Save picture…").choose("plot.png");
    assert!(fs::read(window.path("plot.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_image_shows_as_a_picture() {
    assert_eq!(showing("•image 2 2⍴0 1 1 0").wait_for("Save picture").all(Role::Image), ["Picture"]);
}

#[test]
fn a_dropped_file_gets_a_cell_that_reads_it() {
    let mut window = Window::on("");
    let (trees, other) = (window.path("trees.csv"), window.path("trees.docx"));
    fs::write(&trees, "tree,age\nash,40\n").unwrap();
    window.drop_file(&trees);
    assert_eq!(window.texts(), ["trees←•csv •nget \"./trees.csv\"\ntrees"]);
    expect_items(window.run_all(), &["ash", "40"]);
    assert!(window.drop_file(&other).shows("isn't a CSV or JSON file"));
}
