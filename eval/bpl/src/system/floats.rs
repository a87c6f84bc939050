//! Float widths, and reading numbers from text.

use burin_analysis_bpl::hir::{Literal, Number};
use burin_array::{Array, Context, Kind, Layout, Type, Value};
use burin_eval_core::Result;
use burin_primitives::scalar::{Conversion, convert};
use burin_syntax_bpl::{Options, SyntaxKind, parse, tokens};

use super::nested::each_text;
use crate::literal;

const WIDTHS: [(i64, Kind); 3] = [(16, Kind::F16), (32, Kind::F32), (64, Kind::F64)];

/// `•float`.
pub fn float(cx: &Context, width: Option<&Value>, y: Value) -> Result<Value> {
    match width {
        Some(width) => convert(cx, Conversion::To(kind(width)?), y),
        None => Ok(bits(widest(cx, &y)?.unwrap_or(cx.numerics.default_float()))),
    }
}

/// The float with this many bits.
pub fn kind(bits: &Value) -> Result<Kind> {
    let found = WIDTHS.into_iter().find(|(width, _)| bits.as_whole() == Some(*width));
    found.map(|(_, kind)| kind).ok_or_else(|| bits.unsuitable("the width of a float", "16, 32 or 64"))
}

pub fn bits(float: Kind) -> Value {
    Value::int(WIDTHS.into_iter().find(|(_, kind)| *kind == float).map_or(0, |(bits, _)| bits))
}

fn widest(cx: &Context, y: &Value) -> Result<Option<Kind>> {
    cx.interrupt.check()?;
    match y {
        _ if y.kind().is_number() => Ok(Some(y.kind().real()).filter(|kind| kind.is_float())),
        Value::Array(array) if array.is_empty() => widest(cx, &array.prototype()?),
        Value::Array(array) => array.items().try_fold(None, |most, item| Ok(most.max(widest(cx, &item)?))),
        other => Err(other.unsuitable("the argument of •float", "numbers")),
    }
}

/// `•vfi`.
pub fn read_numbers(cx: &Context, separators: Option<&Value>, y: &Value) -> Result<Value> {
    let separators = separators.map(|it| it.text("the separators")).transpose()?;
    each_text(cx, y, "the argument of •vfi", &mut |text| match &separators {
        Some(all) if !text.is_empty() => read_fields(cx, text.split(|it| all.contains(it)).map(str::trim)),
        _ => read_fields(cx, text.split_whitespace()),
    })
}

fn read_fields<'a>(cx: &Context, fields: impl Iterator<Item = &'a str>) -> Result<Value> {
    let zero = Value::zero(cx.numerics.default_float());
    let read = |field: &str| {
        cx.interrupt.check().map(|()| if field.is_empty() { Some(zero.clone()) } else { number(cx, field) })
    };
    let numbers = fields.map(read).collect::<Result<Vec<_>>>()?;
    let valid = Array::vector(numbers.iter().map(|number| u8::from(number.is_some())).collect());
    // Integers join floats that hold them exactly, as a column of data would.
    let has_floats = numbers.iter().flatten().any(|number| !number.kind().is_exact());
    let joined = |number: Value| match number {
        Value::Int(whole, _) if has_floats => {
            Some(Value::float(whole as f64, zero.type_of())).filter(|it| it.as_whole() == Some(whole)).unwrap_or(number)
        }
        other => other,
    };
    let values: Vec<_> = numbers.into_iter().map(|number| number.map_or_else(|| zero.clone(), joined)).collect();
    let values = if values.is_empty() { Array::empty(Layout::vector(0), zero) } else { Array::list(values) }?;
    Ok(Array::list(vec![valid.into(), values.into()])?.into())
}

/// A number as most programs write one, or as a literal does.
fn number(cx: &Context, field: &str) -> Option<Value> {
    if let Ok(x) = field.parse() {
        return Some(Value::float(x, Type::strong(cx.numerics.default_float())));
    }
    let after_part = |at: usize| at == 0 || field[..at].ends_with(['e', 'E', 'j', 'J', 'ₑ', 'ⱼ']);
    let unsigned = field.char_indices().filter(|&(at, it)| it != '+' || !after_part(at));
    let text: String = unsigned.map(|(_, it)| if it == '-' { '¯' } else { it }).collect();
    let is_number = matches!(&tokens(&text, Options::default())[..], [only] if only.kind == SyntaxKind::Number);
    if !is_number || text.starts_with('$') || !parse(&text, Options::default()).errors.is_empty() {
        return None;
    }
    literal::value(&Literal::Number(Number::read(&text)), &cx.numerics).ok().map(Value::strong)
}
