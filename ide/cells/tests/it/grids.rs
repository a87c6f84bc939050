//! Reading displayed arrays by page.

use burin_cells::{Output, Page, Sort, View};
use burin_eval_core::Position;

use crate::Fixture;

const TABLE: &str = r#"["city":["Oslo" "=1+1" "Bern, CH"] "-rain":[3 ¯1.5 $n]]"#;

fn shown(code: &str) -> (Fixture, View) {
    let fixture = Fixture::after_running(&[code]);
    let [Output::Value(shown)] = fixture.notebook.outputs(fixture.cells[0]) else { panic!("{code} shows no value") };
    let view = shown.grid.as_ref().unwrap().0.into();
    (fixture, view)
}

fn page(fixture: &mut Fixture, view: &View, row: usize) -> Page {
    fixture.act(|notebook| _ = notebook.page(view, row, 0));
    fixture.notebook.page(view, row, 0).unwrap().unwrap().clone()
}

fn texts(page: &Page) -> String {
    let row = |items: &Vec<burin_eval_core::Item>| items.iter().map(|it| &*it.text).collect::<Vec<_>>().join("|");
    page.items.iter().map(row).collect::<Vec<_>>().join(" / ")
}

#[test]
fn a_record_of_columns_is_a_table_that_sorts() {
    let (mut fixture, view) = shown(TABLE);
    let sorted = page(&mut fixture, &View { sort: Some(Sort { column: 0, descending: true }), ..view }, 0);
    assert_eq!(sorted.summary.caption(), "3 × 2 table");
    assert_eq!(sorted.columns, [Some("city".into()), Some("-rain".into())]);
    assert_eq!(texts(&sorted), "Oslo|3 / Bern, CH|$n / =1+1|¯1.5");
    assert_eq!(sorted.rows.iter().map(|it| it.0).collect::<Vec<_>>(), [0, 2, 1]);
}

#[test]
fn csv_has_plain_numbers_and_no_formulas() {
    let (mut fixture, view) = shown(TABLE);
    fixture.act(|notebook| _ = notebook.csv(&view));
    assert_eq!(fixture.notebook.csv(&view), Some(Ok("city,'-rain\nOslo,3\n'=1+1,-1.5\n\"Bern, CH\",\n".into())));
}

#[test]
fn only_one_page_of_a_long_vector_is_sent() {
    let (mut fixture, view) = shown("⍳100000");
    let last = page(&mut fixture, &view, 99_999);
    assert_eq!((last.summary.rows(), last.items.len(), &*last.items[31][0].text), (100_000, 32, "99999"));
}

#[test]
fn higher_ranks_page_by_plane_and_nested_items_open() {
    let (mut fixture, view) = shown("2 3 1 2⍴⍳12");
    let plane = page(&mut fixture, &View { plane: 4, ..view }, 0);
    assert_eq!((plane.plane.join(" "), texts(&plane)), ("1 1".into(), "8|9".into()));

    let (mut fixture, view) = shown("[[1 2] \"ab\" (5 5⍴⍳25)]");
    assert_eq!(texts(&page(&mut fixture, &view, 0)), "[1 2] / ab / 5 × 5 float64");
    let inner = View { path: vec![Position { row: 2, ..Position::default() }], ..view };
    assert!(texts(&page(&mut fixture, &inner, 0)).starts_with("0|1|2|3|4 / 5|"));
}

#[test]
fn vectors_matrices_and_tables_have_charts() {
    for code in ["3 1 4", "2 2 3⍴⍳12", TABLE] {
        let (mut fixture, view) = shown(code);
        fixture.act(|notebook| _ = notebook.chart(&view));
        assert!(fixture.notebook.chart(&view).unwrap().unwrap().contains("<svg"), "{code}");
    }
}

#[test]
fn a_chart_of_a_large_array_stays_small_or_is_refused() {
    let chart = |code| {
        let (mut fixture, view) = shown(code);
        fixture.act(|notebook| _ = notebook.chart(&view));
        fixture.notebook.chart(&view).unwrap().map(str::len).map_err(String::from)
    };
    assert!(chart("100000⍴3 1 4").unwrap() < 50_000);
    assert!(chart("400 400⍴1").unwrap_err().contains("at most 100000 items"));
}

#[test]
fn a_flood_of_output_is_cut_off() {
    let fixture = Fixture::after_running(&["_←{⎕←100000⍴'x'}¨⍳30"]);
    let shown = fixture.shown(fixture.cells[0]);
    assert!(shown.len() < 1_100_000 && shown.ends_with("…\nthe rest of this cell's output is left out\n"));
}
