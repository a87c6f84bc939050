//! `•json`: reading JSON5, and writing JSON.

use std::cell::RefCell;
use std::fmt;

use burin_array::{Array, Cells, Context, Kind, Layout, Ratio, Value, limits};
use burin_eval_core::{Error, Result, bail, error};
use json5::ErrorCode;
use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::imported::{self, Importer};
use crate::nested::each_text;
use crate::{Options, records, text};

/// How many different lists of keys a reader remembers.
const SHARED_LAYOUTS: usize = 1 << 10;

pub fn read(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let options = Options::read("•json", x, &["fill", "types"], None)?;
    let mut types = FxHashMap::default();
    for (name, sample) in options.typed("types", records::entries)?.unwrap_or_default() {
        if sample.kind() == Kind::Char {
            bail!(Domain, "the type of a JSON field must be a number or a Boolean, not text");
        }
        types.insert(name, imported::sampled(&sample)?);
    }
    let importer = Importer::new(cx.numerics, &options)?;
    let reader = Reader { cx, importer, types, layouts: RefCell::default(), failure: RefCell::default() };
    each_text(cx, y, "the JSON text", &mut |text| reader.read(text::unmarked(text)))
}

struct Reader<'a> {
    cx: &'a Context,
    importer: Importer,
    types: FxHashMap<String, Kind>,
    /// Objects with the same keys share one table of them.
    layouts: RefCell<FxHashMap<Vec<String>, Layout>>,
    /// Why the parser was told to stop. Its own errors can't carry a kind.
    failure: RefCell<Option<Error>>,
}

impl Reader<'_> {
    fn read(&self, text: &str) -> Result<Value> {
        let root = Place { reader: self, depth: 0, kind: None };
        let mut parser = json5::Deserializer::from_str(text);
        let item = root.deserialize(&mut parser).map_err(|why| self.explain(&why))?;
        match parser.deserialize_any(End) {
            Err(why) if why.code() != Some(ErrorCode::EofParsingValue) => {
                Err(at(error!(Domain, "the JSON text goes on after its value"), &why))
            }
            _ => root.finish(item),
        }
    }

    fn record(&self, keys: Vec<String>, items: Vec<Value>) -> Result<Array> {
        let mut layouts = self.layouts.borrow_mut();
        if let Some(layout) = layouts.get(&keys) {
            return Array::from_items(layout.clone(), items);
        }
        // A repeated key keeps its first position and its last value, as in JavaScript.
        let (mut fields, mut positions) = (Vec::<(&str, Value)>::new(), FxHashMap::default());
        for (key, item) in keys.iter().zip(items) {
            match *positions.entry(key).or_insert(fields.len()) {
                at if at < fields.len() => fields[at].1 = item,
                _ => fields.push((key, item)),
            }
        }
        let record = Array::record(fields)?;
        if record.len() == keys.len() && layouts.len() < SHARED_LAYOUTS {
            layouts.insert(keys, record.layout().clone());
        }
        Ok(record)
    }

    fn explain(&self, why: &json5::Error) -> Error {
        let report = why.to_string();
        match (self.failure.take(), report.split(" at line ").next().unwrap_or(&report)) {
            (Some(failure), _) if failure.kind.is_cancellation() => failure,
            (Some(failure), _) => at(failure, why),
            (None, reason) if reason.starts_with("EOF") => {
                at(error!(Domain, "the JSON text ends before a value is complete"), why)
            }
            (None, reason) => at(error!(Domain, "the JSON text is malformed: {reason}"), why),
        }
    }
}

/// The error, with the parser's position.
fn at(mut error: Error, why: &json5::Error) -> Error {
    error.message.extend(why.position().map(|at| format!(" (line {}, column {})", at.line + 1, at.column + 1)));
    error
}

/// Accepts no value.
struct End;

impl Visitor<'_> for End {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the end")
    }
}

/// Where a value is being read. It gives `None` for `null`.
#[derive(Clone, Copy)]
struct Place<'a> {
    reader: &'a Reader<'a>,
    depth: usize,
    /// The kind that the option `types` gives the nearest enclosing field.
    kind: Option<Kind>,
}

impl Place<'_> {
    fn check<T, E: de::Error>(self, result: Result<T>) -> Result<T, E> {
        result.map_err(|failure| {
            self.reader.failure.replace(Some(failure));
            E::custom("stopped")
        })
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        self.check(self.reader.cx.interrupt.check().and(limits::check_depth(self.depth + 1)))?;
        Ok(Self { depth: self.depth + 1, ..self })
    }

    /// A number, string, Boolean or null, as the kind that was asked for.
    fn leaf<E: de::Error>(self, item: Option<Value>) -> Result<Option<Value>, E> {
        let Some(kind) = self.kind else { return Ok(item) };
        self.check(self.reader.importer.typed(item.as_ref(), kind).map(Some).ok_or_else(|| {
            let item = item.map_or("the fill for null".into(), |item| item.describe());
            error!(Domain, "{item} doesn't fit the type that was asked for")
        }))
    }

    /// A value that isn't an item of a JSON array.
    fn finish(self, item: Option<Value>) -> Result<Value> {
        match (self.kind, item) {
            (Some(_), Some(item)) => Ok(item),
            (_, item) => self.reader.importer.item(item),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Place<'_> {
    type Value = Option<Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Place<'_> {
    type Value = Option<Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        self.leaf(None)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Self::Value, E> {
        self.leaf(Some(Value::Bool(truth)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        self.leaf(Some(Value::int(number)))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_u128(number.into())
    }

    fn visit_i128<E: de::Error>(self, number: i128) -> Result<Self::Value, E> {
        self.leaf(Some(i64::try_from(number).map_or_else(|_| Ratio::from(number).into(), Value::int)))
    }

    fn visit_u128<E: de::Error>(self, number: u128) -> Result<Self::Value, E> {
        self.leaf(Some(i64::try_from(number).map_or_else(|_| Ratio::from(number).into(), Value::int)))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        self.leaf(Some(imported::float(number)))
    }

    fn visit_str<E: de::Error>(self, string: &str) -> Result<Self::Value, E> {
        self.leaf(Some(self.check(text::value(string))?))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(self.inner()?)? {
            self.check(limits::reserve(&mut items, 1))?;
            items.push(item);
        }
        let vector = match self.kind {
            Some(kind) => imported::vector(items.into_iter().flatten().collect(), kind),
            None => self.reader.importer.vector(items),
        };
        self.check(vector).map(Some)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Self::Value, A::Error> {
        let (mut keys, mut items) = (Vec::new(), Vec::new());
        while let Some(key) = source.next_key::<String>()? {
            let place = Self { kind: self.reader.types.get(&key).copied(), ..self.inner()? };
            items.push(self.check(place.finish(source.next_value_seed(place)?))?);
            keys.push(key);
        }
        self.check(self.reader.record(keys, items)).map(|record| Some(record.into()))
    }
}

pub fn write(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let fill = imported::fill(&Options::read("•json⁻¹", x, &["fill"], None)?)?;
    let mut out = String::new();
    write_value(cx, y, &fill, &mut out)?;
    text::value(&out)
}

fn write_value(cx: &Context, y: &Value, fill: &Value, out: &mut String) -> Result<()> {
    cx.interrupt.check()?;
    let keys = y.layout().keys(0);
    if y.is_atom() {
        return text::push(out, &if imported::is_missing(y, fill) { "null".into() } else { atom(y)? });
    } else if y.rank() == 0 {
        return write_value(cx, &y.item(0), fill, out);
    } else if let Some(text) = y.as_text().filter(|_| keys.is_none()) {
        return text::push(out, &string(&text));
    }
    let cells = Cells::new(y.clone(), y.rank() - 1);
    let mut before = "";
    text::push(out, if keys.is_some() { "{" } else { "[" })?;
    for at in 0..y.tally() {
        let cell = if y.rank() == 1 { y.item(at) } else { cells.get(at)? };
        if keys.is_some() && matches!(cell, Value::Function(_)) {
            continue;
        }
        text::push(out, std::mem::replace(&mut before, ","))?;
        if let Some(keys) = keys {
            let Some(key) = keys.get(at) else {
                bail!(Domain, "a JSON object needs a key for every entry, and position {at} has none");
            };
            text::push(out, &(string(key) + ":"))?;
        }
        write_value(cx, &cell, fill, out)?;
    }
    text::push(out, if keys.is_some() { "}" } else { "]" })
}

pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(crate) fn atom(atom: &Value) -> Result<String> {
    let written = match atom {
        Value::Bool(truth) => Some(truth.to_string()),
        Value::Char(character) => Some(string(&character.to_string())),
        Value::Int(number, _) => Some(number.to_string()),
        Value::Ratio(exact) => exact.is_int().then(|| exact.numerator().to_string()),
        _ => atom.as_real().and_then(serde_json::Number::from_f64).map(|number| number.to_string()),
    };
    written.ok_or_else(|| error!(Domain, "JSON can't hold {}", atom.describe()))
}
