//! Reading values as the numbers, flags and text that functions take as arguments.
//!
//! Each reader takes `what`, the role of the value, such as "the count", and names it when the value won't do.

use burin_eval_core::{Error, Result, bail, error};
use burin_layout::Kind;

use crate::ordinal::as_i32;
use crate::{Array, Complex, Data, Value, limits};

/// How far from a whole number a float may be, and still count as one.
const WHOLE_TOLERANCE: f64 = 1e-14;

impl Value {
    /// The value of a real atom.
    #[inline]
    pub fn as_real(&self) -> Option<f64> {
        match self {
            Self::Float(x, _) => Some(*x),
            Self::Int(x, _) => Some(*x as f64),
            Self::Bool(x) => Some(u8::from(*x).into()),
            Self::Ratio(x) => Some(x.to_f64().value()),
            Self::Complex(z, _) if z.im == 0.0 => Some(z.re),
            _ => None,
        }
    }

    #[inline]
    pub fn as_complex(&self) -> Option<Complex> {
        if let Self::Complex(z, _) = self { Some(**z) } else { self.as_real().map(Complex::from) }
    }

    /// The value of an atom that is a finite whole number, saturated to 64 bits.
    #[inline]
    pub fn as_whole(&self) -> Option<i64> {
        match self {
            Self::Int(x, _) => Some(*x),
            Self::Bool(x) => Some((*x).into()),
            Self::Ratio(x) if !x.is_int() => None,
            Self::Ratio(x) => i64::try_from(x.numerator()).ok().or(Some(x.to_f64().value() as i64)),
            _ => {
                let x = self.as_real()?;
                if x as i64 as f64 == x {
                    return Some(x as i64);
                }
                ((x - x.round()).abs() <= WHOLE_TOLERANCE * x.abs().max(1.0)).then_some(x.round() as i64)
            }
        }
    }

    /// The text of a character vector.
    pub fn as_text(&self) -> Option<String> {
        let array = self.as_array().filter(|array| array.rank() == 1)?;
        let characters = array.as_slice::<char>()?;
        // Both of these loops run on vectors.
        if characters.iter().fold(0, |bits, &character| bits | u32::from(character)) < 0x80 {
            return String::from_utf8(characters.iter().map(|&character| character as u8).collect()).ok();
        }
        Some(characters.iter().collect())
    }

    pub fn is_text(&self) -> bool {
        self.rank() == 1 && self.kind() == Kind::Char
    }

    /// The only item of an atom or of an array with one item.
    #[inline]
    pub fn single(&self, what: &str) -> Result<Self> {
        if self.size() != 1 {
            bail!(Length, "{what} must be one item, not {}", self.describe());
        }
        Ok(self.item(0))
    }

    /// One whole number.
    #[inline]
    pub fn whole(&self, what: &str) -> Result<i64> {
        let item = self.single(what)?;
        item.as_whole().ok_or_else(|| item.unsuitable(what, "a whole number"))
    }

    /// One whole number that isn't negative.
    pub fn natural(&self, what: &str) -> Result<usize> {
        usize::try_from(self.whole(what)?).map_err(|_| self.item(0).unsuitable(what, "0 or more"))
    }

    /// One real number.
    pub fn real(&self, what: &str) -> Result<f64> {
        let item = self.single(what)?;
        item.as_real().ok_or_else(|| item.unsuitable(what, "a real number"))
    }

    /// One item that is 0 or 1.
    #[inline]
    pub fn flag(&self, what: &str) -> Result<bool> {
        if let Self::Bool(flag) = self {
            return Ok(*flag);
        }
        let item = self.single(what)?;
        match item.as_whole() {
            Some(bit @ (0 | 1)) => Ok(bit == 1),
            _ => Err(item.unsuitable(what, "0 or 1")),
        }
    }

    /// Every item, at any rank, as a whole number.
    pub fn wholes(&self, what: &str) -> Result<Vec<i64>> {
        let whole = |item: Self| item.as_whole().ok_or_else(|| item.unsuitable(what, "whole numbers"));
        match self.as_array().map(Array::data) {
            Some(Data::Char(_)) => Err(self.unsuitable(what, "whole numbers")),
            Some(Data::Bool(items)) => limits::collect(items.iter().map(|&item| item.into())),
            Some(Data::U8(items)) => limits::collect(items.iter().map(|&item| item.into())),
            Some(Data::I16(items)) => limits::collect(items.iter().map(|&item| item.into())),
            Some(Data::I32(items)) => limits::collect(items.iter().map(|&item| item.into())),
            Some(Data::I64(items)) => limits::collect(items.iter().copied()),
            Some(Data::F64(items)) if items.iter().all(|&item| f64::from(as_i32(item)) == item) => {
                limits::collect(items.iter().map(|&item| as_i32(item).into()))
            }
            _ => limits::try_collect(self.items().map(whole)),
        }
    }

    /// A string, or one character as a string.
    pub fn text(&self, what: &str) -> Result<String> {
        match self.item_if_unit() {
            Self::Char(character) => Ok(character.into()),
            _ => self.as_text().ok_or_else(|| self.unsuitable(what, "text")),
        }
    }

    fn item_if_unit(&self) -> Self {
        if self.rank() == 0 { self.item(0) } else { self.clone() }
    }

    /// The DOMAIN error for a value that isn't what its role needs.
    #[cold]
    pub fn unsuitable(&self, what: &str, wanted: &str) -> Error {
        error!(Domain, "{what} must be {wanted}, not {}", self.describe())
    }

    /// A few words for a message, such as "2.5" or "a vector of 3 items".
    pub fn describe(&self) -> String {
        match self {
            Self::Bool(flag) => if *flag { "$t" } else { "$f" }.into(),
            Self::Int(x, _) => x.to_string().replace('-', "¯"),
            Self::Float(x, _) if x.is_nan() => "NaN".into(),
            Self::Float(x, _) => format!("{x:?}").trim_end_matches(".0").replace('-', "¯").replace("inf", "∞"),
            Self::Char(character) => format!("the character {character:?}"),
            Self::Complex(..) => "a complex number".into(),
            Self::Ratio(x) => if x.is_int() { "an unbounded integer" } else { "a fraction" }.into(),
            Self::Function(_) => "a function".into(),
            Self::Tracked(tracked) => tracked.value.describe(),
            Self::Array(array) => match array.shape() {
                [] => "a scalar".into(),
                [1] if !self.is_text() => "a vector of 1 item".into(),
                [len] if self.is_text() => format!("a string of length {len}"),
                [len] => format!("a vector of {len} items"),
                _ => format!("an array of shape {}", array.layout()),
            },
        }
    }
}
