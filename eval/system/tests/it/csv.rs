//! The warnings of CSV reading, and laws of reading and writing on seeded random text.

use burin_array::{Context, Value};
use burin_system::csv;

use crate::{list, record};

/// A text with `|` for each line ending, the start of what its one warning says, and the option that it advises.
fn doubtful() -> [(&'static str, &'static str, &'static str, Value); 16] {
    let (yes, one) = (|| Value::Bool(true), || Value::int(1));
    [
        ("tree;age|ash;40", "line 1 is separated by semicolons", "separator", ";".into()),
        ("tree;age, y|ash;4,5|elm;x", "line 1 is separated by semicolons", "separator", ";".into()),
        ("tree\tage|ash\t40", "line 1 is separated by tabs", "separator", "\t".into()),
        ("tree, age|ash, 40", "the header on line 1 has spaces", "trim", yes()),
        ("tree|ash|ash ", "\"ash \" on line 3 keeps the spaces", "trim", yes()),
        ("Survey,|tree,age|ash,40", "line 1 looks like a title", "skip", one()),
        ("ash,40|elm,7", "line 1 is read as the header", "header", Value::Bool(false)),
        ("tree,age|ash,40|,|,", "the row on line 3 is empty", "empty_rows", yes()),
        ("tree,age|ash,40|elm,7|Total,47", "line 4 is read as data", "footer", one()),
        ("a,b,c|1,2,3||7,,", "line 4 is read as data", "footer", one()),
        ("tree,age|,years|ash,40|elm,7", "column \"age\" is read as text", "skip_lines", Value::int(2)),
        ("zip|10001|00501", "\"00501\" on line 3 loses its leading zeros", "text_columns", "zip".into()),
        ("x|2|\"1,5\"", "column \"x\" is read as text, because \"1,5\" on line 3", "decimal", ",".into()),
        ("x|\"1,500.5\"", "column \"x\" is read as text", "thousands", ",".into()),
        ("x|NA|2", "column \"x\" is read as text", "missing", "NA".into()),
        ("x|$3|-$4", "column \"x\" is read as text", "units", "$".into()),
    ]
}

fn warnings(options: Option<Value>, text: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    csv::read(&Context::default(), options.as_ref(), &text.replace('|', "\r\n").as_str().into(), &mut warnings)
        .unwrap();
    warnings
}

#[test]
fn a_doubt_names_its_line_and_the_option_that_ends_it() {
    for (text, start, option, value) in doubtful() {
        let given = warnings(None, text);
        assert!(given.len() == 1 && given[0].starts_with(start), "{text}: {given:?}");
        assert!(given[0].contains(&format!("[\"{option}\":")), "{text}: {given:?}");
        assert_eq!(warnings(Some(record([(option, value)])), text), [""; 0], "{text}");
    }
}

#[test]
fn points_among_semicolons_may_mark_thousands() {
    let options = || Some(record([("separator", ";".into())]));
    assert!(warnings(options(), "x;y|1.500;2")[0].starts_with("\"1.500\" on line 2 is read with a decimal point"));
    assert_eq!(warnings(options(), "x;y|1.500;2|0.25;3"), [""; 0]);
}

#[test]
fn clean_files_that_resemble_faulty_ones_get_no_warning() {
    let clean = [
        "land,2019,2020|Fiji,1,2",
        "0,1,2|5,6,7",
        ",a,b|x,1,2",
        "note|a;b|c;d",
        "seat|12|14B|7C",
        "x|0.5|0",
        "item,cost|\"nuts, salted\",|Total Recall,3",
        "measure,n|total,1|total,2",
        "when,who|2024-01-31,-|09:30,ann",
        "a,b,c|x,,|,1,|y,,",
    ];
    clean.into_iter().for_each(|text| assert_eq!(warnings(None, text), [""; 0], "{text}"));
}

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
