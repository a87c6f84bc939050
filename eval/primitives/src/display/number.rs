//! Numbers as text, and the marks of their kinds.

use burin_array::{Array, Kind, Value};

use super::{Marks, Printer};

/// The powers of ten that a float writes without an exponent.
const POSITIONAL: std::ops::Range<i32> = -6..17;

impl Printer<'_> {
    /// A number with its own mark.
    pub fn marked(&self, number: &Value) -> String {
        self.digits(number) + self.mark(number.kind())
    }

    /// A number without its mark.
    pub fn digits(&self, number: &Value) -> String {
        let float = |x, kind: Kind| float(x, kind.real(), self.style.precision);
        let text = match number {
            Value::Bool(flag) => if *flag { "$t" } else { "$f" }.into(),
            Value::Int(x, _) => x.to_string(),
            Value::Ratio(x) if !x.is_int() => format!("{}ᵣ{}", x.numerator(), x.denominator()),
            Value::Ratio(x) => x.numerator().to_string(),
            Value::Float(x, of) => float(*x, of.kind),
            Value::Complex(z, of) if z.im == 0.0 && !self.cx.numerics.static_kinds => float(z.re, of.kind),
            Value::Complex(z, of) => format!("{}ⱼ{}", float(z.re, of.kind), float(z.im, of.kind)),
            other => other.describe(),
        };
        let is_whole_ratio = matches!(number, Value::Ratio(x) if x.is_int());
        high_minus(text) + if is_whole_ratio && self.marks != Marks::None { "ᵣ" } else { "" }
    }

    /// The mark that numbers of a kind carry, which may be empty.
    pub fn mark(&self, kind: Kind) -> &'static str {
        match (self.marks, kind.real()) {
            (Marks::None, _) => "",
            (Marks::Usual, kind) if kind == self.cx.numerics.default_float() => "",
            (_, Kind::Int) => "ₓ",
            (_, Kind::U8) => "ₓ₁",
            (_, Kind::I16) => "ₓ₂",
            (_, Kind::I32) => "ₓ₄",
            (_, Kind::I64) => "ₓ₈",
            (_, Kind::F16) => "ₕ",
            (_, Kind::F32) => "ₛ",
            (_, Kind::F64) => "ₚ",
            _ => "",
        }
    }

    /// The mark that an array's items share, which is written once for them all.
    pub fn shared_mark(&self, array: &Array) -> &'static str {
        self.mark(array.kind())
    }
}

pub fn high_minus(text: String) -> String {
    if text.contains('-') { text.replace('-', "¯") } else { text }
}

/// Rounds to `precision` digits, then writes the fewest digits that read back at the float's width.
fn float(x: f64, kind: Kind, precision: Option<usize>) -> String {
    if !x.is_finite() {
        return if x.is_nan() {
            "$n"
        } else if x > 0.0 {
            "∞"
        } else {
            "-∞"
        }
        .into();
    }
    let rounded = precision.filter(|&digits| digits < 17).and_then(|digits| {
        // Rounding up can pass the largest float, which then keeps its digits.
        format!("{x:.*e}", digits.saturating_sub(1)).parse().ok().filter(|x: &f64| x.is_finite())
    });
    let wide = rounded.unwrap_or(x);
    let narrow = Some(wide as f32).filter(|x| kind != Kind::F64 && x.is_finite());
    let scientific = narrow.map_or_else(|| format!("{wide:e}"), |x| format!("{x:e}"));
    let exponent = scientific.rsplit('e').next().and_then(|exponent| exponent.parse().ok());
    match narrow {
        _ if !POSITIONAL.contains(&exponent.unwrap_or(0)) => scientific.replace('e', "ₑ"),
        Some(x) => x.to_string(),
        None => wide.to_string(),
    }
}
