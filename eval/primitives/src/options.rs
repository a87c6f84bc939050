//! What a call gives a primitive besides its arguments.

use burin_array::{Complex, Kind, Type, Value, round_to};
use burin_eval_core::Result;

/// The right operands of `⍠`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub axes: Option<Value>,
    pub fill: Option<Value>,
}

impl Options {
    /// The chosen fill, in the kind of the data that it stands beside.
    #[inline]
    pub fn fill_for(&self, kind: Kind) -> Result<Option<Value>> {
        self.fill.as_ref().map(|fill| convert_fill(fill, kind)).transpose()
    }
}

fn convert_fill(fill: &Value, kind: Kind) -> Result<Value> {
    let of = Type::strong(kind);
    let (converted, wanted) = match kind {
        Kind::Mixed | Kind::Ratio => return Ok(fill.clone().strong()),
        Kind::Char => (matches!(fill, Value::Char(_)).then(|| fill.clone()), "a character"),
        Kind::Bool => (fill.as_whole().filter(|bit| matches!(bit, 0 | 1)).map(|bit| Value::Bool(bit == 1)), "0 or 1"),
        Kind::C32 | Kind::C64 => {
            let rounded = |z: Complex| (round_to(kind, z.re), round_to(kind, z.im));
            let complex = |(re, im)| Value::Complex(Complex::new(re, im).into(), of);
            (fill.as_complex().map(rounded).map(complex), "a number")
        }
        _ if kind.is_float() => (fill.as_real().map(|x| Value::float(x, of)), "a real number"),
        _ => {
            let exact = |&x: &i64| kind.holds(x) && fill.as_real() == Some(x as f64);
            (fill.as_whole().filter(exact).map(|x| Value::Int(x, of)), "a whole number that their width holds")
        }
    };
    converted.ok_or_else(|| fill.unsuitable("the fill for these items", wanted))
}

/// The argument that an inverse holds still while it solves for the other.
#[derive(Clone, Debug)]
pub enum Fixed {
    /// The call is monadic.
    None,
    Left(Value),
    Right(Value),
}
