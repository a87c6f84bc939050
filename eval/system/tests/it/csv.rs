//! Laws of CSV reading and writing, on seeded random text.

use burin_array::{Context, Value};
use burin_system::csv;

use crate::{list, record};

const AWKWARD: [char; 14] = ['a', 'é', '1', ' ', ',', ';', '"', '\\', '\n', '\r', '\t', '=', '-', '😀'];

fn awkward(rng: &mut fastrand::Rng, most: usize) -> String {
    (0..rng.usize(..most)).map(|_| AWKWARD[rng.usize(..AWKWARD.len())]).collect()
}

#[test]
fn written_cells_read_back_exactly() {
    let (cx, mut rng) = (Context::default(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let (width, height) = (rng.usize(1..4), rng.usize(1..4));
        let cells = Vec::from_iter((0..width).map(|_| Vec::from_iter((0..height).map(|_| awkward(&mut rng, 5)))));
        let table = list(cells.iter().map(|column| list(column.iter().map(|cell| cell.as_str().into()))));
        let separator = Value::Char([',', ';', '\t', ' '][rng.usize(..4)]);
        let (escape, doubled) = [("", true), ("\\", false), ("\\", true)][rng.usize(..3)];
        let [a, b, c] =
            [("separator", separator), ("escapechar", escape.into()), ("doublequote", Value::Bool(doubled))];
        let written = csv::write(&cx, Some(&record([a.clone(), b.clone(), c.clone()])), &table).unwrap();
        let all = ("text_columns", list((0..width).map(Value::count)));
        let options = record([a, b, c, all, ("header", Value::Bool(false)), ("empty_rows", Value::Bool(true))]);
        let read = csv::read(&cx, Some(&options), &written, &mut Vec::new());
        let strings = |column: Value| Vec::from_iter(column.items().map(|cell| cell.as_text().unwrap()));
        let read = read.map(|table| Vec::from_iter(table.items().map(strings))).map_err(|why| why.to_string());
        assert_eq!(read, Ok(cells), "{:?}", written.as_text());
    }
}

#[test]
fn any_text_gives_a_table_or_an_error_that_names_a_line() {
    let (cx, mut rng) = (Context::default(), fastrand::Rng::with_seed(2));
    for _ in 0..20_000 {
        let text = awkward(&mut rng, 16);
        match csv::read(&cx, None, &text.as_str().into(), &mut Vec::new()) {
            Ok(table) => assert!(table.items().all(|column| column.shape() == table.item(0).shape()), "{text:?}"),
            Err(why) => assert!(why.message.contains("line "), "{text:?}: {why}"),
        }
    }
}
