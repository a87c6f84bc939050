//! The kinds that numbers take when they come from a file, and the fill that stands for a missing one.
//!
//! A reader gives each number at full width: an ordinary integer, an unbounded one, or a 64-bit float.

use burin_array::{Array, Kind, Layout, Numerics, Ratio, Type, Value, limits, round_to};
use burin_eval_core::{Result, bail};

use crate::Options;

pub(crate) struct Importer {
    numerics: Numerics,
    fill: Value,
}

/// A float as a reader gives it.
pub(crate) fn float(number: f64) -> Value {
    Value::Float(number, Type::strong(Kind::F64))
}

/// The option `fill`, which is NaN by default.
pub(crate) fn fill(options: &Options) -> Result<Value> {
    let real = |fill: &Value, what: &str| match fill.as_real() {
        Some(_) => Ok(fill.clone().strong()),
        None => Err(fill.unsuitable(what, "a real number")),
    };
    Ok(options.typed("fill", real)?.unwrap_or(float(f64::NAN)))
}

/// Whether a writer leaves this number out.
pub(crate) fn is_missing(item: &Value, fill: &Value) -> bool {
    match (item, fill) {
        (Value::Int(item, _), Value::Int(fill, _)) => item == fill,
        _ => item.as_real().is_some_and(|number| number.is_nan() || Some(number) == fill.as_real()),
    }
}

/// The kind of a sample in the option `types`. Text gives [`Kind::Char`].
pub(crate) fn sampled(sample: &Value) -> Result<Kind> {
    match sample.kind() {
        Kind::Char => Ok(Kind::Char),
        kind if sample.is_atom() && kind <= Kind::F64 => Ok(kind),
        _ => Err(sample.unsuitable("each sample in the option \"types\"", "a real number or text")),
    }
}

impl Importer {
    pub fn new(numerics: Numerics, options: &Options) -> Result<Self> {
        let fill = if options.has("fill") { fill(options)? } else { narrow(float(f64::NAN), &numerics)? };
        Ok(Self { numerics, fill })
    }

    /// An item that stands alone, at the session's widths. `None` is a missing one.
    pub fn item(&self, item: Option<Value>) -> Result<Value> {
        item.map_or_else(|| Ok(self.fill.clone()), |item| narrow(item, &self.numerics))
    }

    /// A number as the kind that the program asked for, if that kind holds it. `None` is a missing one.
    pub fn typed(&self, item: Option<&Value>, kind: Kind) -> Option<Value> {
        convert(item.unwrap_or(&self.fill), kind)
            .filter(|item| kind != Kind::Int || narrow(item.clone(), &self.numerics).is_ok())
    }

    /// A vector of one kind where that changes no value, and otherwise of each item's own kind.
    pub fn vector(&self, items: Vec<Option<Value>>) -> Result<Value> {
        let present = || items.iter().flatten();
        let float = self.numerics.default_float();
        let needs_float = present().any(|item| matches!(item, Value::Float(..)))
            || (self.fill.as_real().is_some_and(|fill| !fill.is_finite()) && items.iter().any(Option::is_none));
        let common = if needs_float {
            let exact = |item: &Value| matches!(item, Value::Float(..)) || keeps_value(item, float);
            present().all(exact).then_some(float)
        } else {
            present().next().map(Value::kind).filter(|&kind| present().all(|item| item.kind() == kind))
        };
        let fill = common.filter(|&kind| keeps_value(&self.fill, kind)).and_then(|kind| convert(&self.fill, kind));
        let placed = limits::try_collect(items.into_iter().map(|item| match item {
            None => Ok(fill.as_ref().unwrap_or(&self.fill).clone()),
            Some(item) if common == Some(float) => {
                Ok(Value::float(item.as_real().unwrap_or_default(), Type::strong(float)))
            }
            Some(item) => narrow(item, &self.numerics),
        }))?;
        vector(placed, Kind::Int)
    }
}

/// A vector of items, which has this kind if it is empty.
pub(crate) fn vector(items: Vec<Value>, kind: Kind) -> Result<Value> {
    if items.is_empty() { Array::empty(Layout::vector(0), Value::zero(kind)) } else { Array::list(items) }
        .map(Value::from)
}

fn narrow(item: Value, numerics: &Numerics) -> Result<Value> {
    match item {
        Value::Float(number, _) => Ok(Value::float(number, Type::strong(numerics.default_float()))),
        Value::Int(number, _) if !numerics.int_width().holds(number) => {
            bail!(Domain, "{number} doesn't fit the width of integers")
        }
        Value::Ratio(number) if numerics.static_kinds => bail!(Domain, "{number} doesn't fit the width of integers"),
        item => Ok(item),
    }
}

/// Whether the kind holds this atom without rounding it.
fn keeps_value(item: &Value, kind: Kind) -> bool {
    match (item, convert(item, kind)) {
        (&Value::Int(before, _), Some(Value::Float(after, _))) => after as i128 == i128::from(before),
        (&Value::Float(before, _), Some(Value::Float(after, _))) => before == after || before.is_nan(),
        (Value::Ratio(before), Some(Value::Float(after, _))) => Ratio::try_from(after).is_ok_and(|it| it == **before),
        (_, converted) => converted.is_some(),
    }
}

/// A real atom as another kind. A float may round, but nothing else changes its value.
fn convert(item: &Value, kind: Kind) -> Option<Value> {
    let number = item.as_real()?;
    if kind.is_float() {
        let rounded = round_to(kind, number);
        return (rounded.is_finite() == number.is_finite()).then_some(Value::Float(rounded, Type::strong(kind)));
    }
    let whole = match item {
        Value::Ratio(_) if kind == Kind::Ratio => return Some(item.clone()),
        // The shortest decimal that reads back as the float is the one in the file.
        Value::Float(..) if kind == Kind::Ratio => return decimal(number).map(Value::from),
        Value::Ratio(exact) => i64::try_from(exact.numerator()).ok().filter(|_| exact.is_int())?,
        Value::Float(..) => i64::try_from(number as i128).ok().filter(|&whole| whole as f64 == number)?,
        _ => item.as_whole()?,
    };
    match kind {
        Kind::Ratio => Some(Ratio::from(whole).into()),
        Kind::Bool => matches!(whole, 0 | 1).then_some(Value::Bool(whole == 1)),
        _ => (kind.is_integer() && kind.holds(whole)).then_some(Value::Int(whole, Type::strong(kind))),
    }
}

fn decimal(number: f64) -> Option<Ratio> {
    let written = number.to_string();
    let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
    format!("{whole}{fraction}/1{}", "0".repeat(fraction.len())).parse().ok()
}
