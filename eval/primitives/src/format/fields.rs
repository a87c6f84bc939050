//! Dyadic `⍕`: numbers in fields of a chosen width and number of decimal places.

use burin_array::{Array, Cells, Context, Layout, Ratio, Value, assemble, limits};
use burin_eval_core::{Result, bail};
use dashu::base::{Abs, Signed};
use dashu::integer::UBig;

use crate::display::number::high_minus;

/// The most decimal places or significant digits.
const MAX_PLACES: u64 = 10_000;

/// How many digits of a float mean anything. Later ones are written as `_`.
const FLOAT_DIGITS: usize = 16;

#[derive(Clone, Copy)]
struct Field {
    /// 0 fits the column's longest number.
    width: usize,
    /// Decimal places or, if negative, the significant digits of a number with an exponent.
    places: i64,
}

pub fn format(cx: &Context, spec: &Value, numbers: &Value) -> Result<Value> {
    if spec.rank() > 1 {
        let specs = Cells::new(spec.clone(), 1);
        let results = (0..specs.frame.count()).map(|at| format(cx, &specs.get(at)?, numbers));
        return Ok(assemble(&specs.frame, limits::try_collect(results)?, None)?.into());
    }
    let (columns, frame) = numbers.shape().split_last().map_or((1, &[][..]), |(columns, frame)| (*columns, frame));
    let fields = fields(spec, columns)?;
    if numbers.size() == 0 && numbers.prototype()?.as_real().is_none() {
        return Err(numbers.prototype()?.unsuitable("what ⍕ puts in a field", "a real number"));
    }
    let texts = numbers.items().enumerate().map(|(at, number)| {
        cx.interrupt.check()?;
        text(&number, fields[at % columns].places)
    });
    let texts = limits::try_collect(texts)?;
    let longest = |column| texts.iter().skip(column).step_by(columns).map(|text| text.chars().count()).max();
    // Each column's gap before it, and its width.
    let spans = limits::collect(fields.iter().enumerate().map(|(column, field)| match field.width {
        0 => (usize::from(column > 0), longest(column).unwrap_or(usize::from(column == 0))),
        width => (0, width),
    }))?;
    let line = spans.iter().fold(0_usize, |line, (gap, width)| line.saturating_add(gap + width));
    let layout = Layout::plain(&[frame, &[line]].concat());
    let mut characters = limits::allocate(layout.count())?;
    for (text, (field, &(gap, width))) in texts.iter().zip(fields.iter().zip(&spans).cycle()) {
        let spaces = |count| std::iter::repeat_n(' ', count);
        match width.checked_sub(text.chars().count()) {
            None => characters.extend(std::iter::repeat_n('*', width)),
            Some(room) if field.places < 0 => characters.extend(spaces(gap).chain(text.chars()).chain(spaces(room))),
            Some(room) => characters.extend(spaces(gap + room).chain(text.chars())),
        }
    }
    Ok(Array::new(layout, characters).into())
}

/// The field of each column.
fn fields(spec: &Value, columns: usize) -> Result<Vec<Field>> {
    let field = |width: i64, places: i64| {
        let Ok(width) = usize::try_from(width) else {
            return Err(Value::int(width).unsuitable("the width of a field", "0 or more"));
        };
        limits::check_count(width)?;
        if places.unsigned_abs() > MAX_PLACES {
            bail!(Limit, "⍕ writes at most {MAX_PLACES} digits after the point");
        }
        Ok(Field { width, places })
    };
    match spec.wholes("the left argument of ⍕")?[..] {
        [places] => limits::collect(std::iter::repeat_n(field(0, places)?, columns)),
        [width, places] => limits::collect(std::iter::repeat_n(field(width, places)?, columns)),
        ref pairs if pairs.len() == 2 * columns => pairs.chunks(2).map(|pair| field(pair[0], pair[1])).collect(),
        ref other => bail!(
            Length,
            "⍕ needs 1 or 2 numbers on its left, or a pair for each of {columns} columns, not {}",
            other.len()
        ),
    }
}

fn text(number: &Value, places: i64) -> Result<String> {
    let Some(x) = number.as_real() else { return Err(number.unsuitable("what ⍕ puts in a field", "a real number")) };
    let digits = places.unsigned_abs() as usize;
    let text = match number {
        Value::Ratio(exact) if places >= 0 => exact_places(exact, digits),
        Value::Int(exact, _) if places >= 0 => exact_places(&Ratio::from(*exact), digits),
        _ if x.is_nan() => "NaN".into(),
        _ if x.is_infinite() => if x > 0.0 { "∞" } else { "-∞" }.into(),
        _ if places < 0 => {
            // Moving one float outwards makes an exact half round away from zero, and is too small to change another.
            let is_half = digits < FLOAT_DIGITS && format!("{x:e}") == format!("{x:.digits$e}") && x != 0.0;
            let x = if is_half { x.abs().next_up().min(f64::MAX).copysign(x) } else { x };
            blank_noise(&format!("{x:.*e}", digits - 1)).replace('e', "ₑ")
        }
        _ => {
            // A half rounds away from zero, as people round, where the standard library would round it to even.
            let scale = 10_f64.powi(places as i32);
            let rounded = if (x * scale).abs() < 1e15 { (x * scale).round() / scale } else { x };
            blank_noise(&format!("{rounded:.digits$}"))
        }
    };
    Ok(high_minus(text))
}

fn exact_places(number: &Ratio, places: usize) -> String {
    let scaled = (number.clone().abs() * UBig::from(10_u8).pow(places)).round().to_string();
    let sign = if number.is_negative() && scaled != "0" { "-" } else { "" };
    let digits = "0".repeat((places + 1).saturating_sub(scaled.len())) + &scaled;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" })
}

/// Replaces the digits that a float doesn't hold.
fn blank_noise(text: &str) -> String {
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let mut significant = 0;
    let blank = |character: char| {
        significant += usize::from(character.is_ascii_digit() && (significant > 0 || character != '0'));
        if character.is_ascii_digit() && significant > FLOAT_DIGITS { '_' } else { character }
    };
    mantissa.chars().map(blank).chain(exponent.chars()).collect()
}
