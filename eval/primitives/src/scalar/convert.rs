//! Converting a number to another kind.

use burin_array::arith::math;
use burin_array::{Kind, Numerics, Ratio, Type, Value};
use burin_eval_core::Result;

use super::exact;
use super::function::{float_type, is_tolerant, limits, width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// To an integer, float or unbounded kind.
    To(Kind),
    /// `ₐ`: to a real float.
    Real,
}

pub fn atom(numerics: &Numerics, to: Conversion, y: &Value) -> Result<Value> {
    let (from, z) = (y.type_of(), y.as_complex().unwrap_or_default());
    let kind = match to {
        Conversion::Real => {
            return Ok(Value::float(z.re, float_type(Type { kind: from.kind.real(), ..from }, numerics)));
        }
        Conversion::To(kind) => kind,
    };
    let of = Type { kind, weak: from.weak && kind == Kind::Int };
    match y {
        Value::Complex(..) if kind.is_float() => Ok(Value::complex(z, of, numerics)),
        _ if kind.is_float() => Ok(Value::float(z.re, of)),
        Value::Complex(..) => Err(y.unsuitable("a number that is made exact", "real")),
        Value::Ratio(_) if kind == Kind::Ratio => Ok(y.clone()),
        Value::Float(real, _) if kind == Kind::Ratio => {
            Ratio::try_from(*real).map(Into::into).map_err(|_| y.unsuitable("a number that is made exact", "finite"))
        }
        Value::Ratio(ratio) => Ok(saturated(exact::saturate(&ratio.floor()), of, numerics)),
        &Value::Float(real, _) => {
            let floor = if is_tolerant(from, from, from, numerics) { math::tolerant_floor(real) } else { real.floor() };
            Ok(saturated(floor as i64, of, numerics))
        }
        _ => {
            let whole = y.as_whole().unwrap_or_default();
            Ok(if kind == Kind::Ratio {
                Ratio::from(whole).into()
            } else {
                Value::Int(width(kind, numerics).wrap(whole), of)
            })
        }
    }
}

pub fn saturated(value: i64, of: Type, numerics: &Numerics) -> Value {
    let (least, most) = limits(of.kind, numerics);
    Value::Int(value.clamp(least, most), of)
}
