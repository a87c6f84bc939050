//! What the language's transcripts can't show: servers, interrupts, links and hostile files.

mod csv;
mod fetch;
mod files;
mod limits;
mod pictures;

use burin_array::{Array, Value};

fn record<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Array::record(fields).unwrap().into()
}

fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Array::list(items.into_iter().collect()).unwrap().into()
}

fn field(record: &Value, key: &str) -> Value {
    record.as_array().unwrap().field(key).unwrap_or_else(|| panic!("there is no field {key}"))
}

fn text(record: &Value, key: &str) -> String {
    field(record, key).as_text().unwrap()
}
