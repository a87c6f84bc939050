//! Values as plain data. They cross to a session in the encoding of the worker protocol.

use serde_json::{Value as Json, json};

use crate::Error;

/// How deeply arrays may nest, which keeps within what the JSON parser takes.
const MAX_DEPTH: usize = 60;

/// An atom or an array. Text is a vector of characters, and a record is a vector with keys.
///
/// ```
/// use burin::{Session, Value};
///
/// let mut session = Session::new("bpl")?;
/// session.bind("t", Value::record([("city", vec!["Oslo", "Bern"].into()), ("rain", vec![3.5, 9.0].into())])?)?;
/// let sorted = session.run(r#"["city":t.city.[⍒t.rain] "total":+/t.rain]"#)?.unwrap();
/// let sorted = sorted.as_array().unwrap();
/// assert_eq!(sorted.get("total"), Some(&Value::Float(12.5)));
/// assert_eq!(sorted.get("city"), Some(&vec!["Bern", "Oslo"].into()));
/// # Ok::<(), burin::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// An exact integer.
    Int(i64),
    /// A float, which may be infinite or NaN.
    Float(f64),
    /// The real and the imaginary part.
    Complex(f64, f64),
    /// An exact number that is no `Int`: its numerator and its denominator, in decimal digits.
    Rational(String, String),
    /// One code point.
    Char(char),
    /// Items laid out along axes.
    Array(Box<Array>),
}

/// Items laid out along axes, each of which may have a name and keys.
///
/// ```
/// let matrix = burin::Array::new([2, 3], [1, 2, 3, 4, 5, 6])?;
/// let mut session = burin::Session::new("bpl")?;
/// session.bind("m", matrix)?;
/// assert_eq!(session.run("⍉m")?.unwrap().as_array().unwrap().shape(), [3, 2]);
/// # Ok::<(), burin::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    shape: Vec<usize>,
    items: Vec<Value>,
    /// What an empty array would hold, if that isn't floats.
    prototype: Option<Value>,
    keys: Vec<Option<Vec<Option<String>>>>,
    names: Vec<Option<String>>,
}

impl Array {
    /// The items are in row-major order, and must be as many as the shape holds.
    pub fn new(shape: impl Into<Vec<usize>>, items: impl IntoIterator<Item: Into<Value>>) -> Result<Self, Error> {
        let (shape, items): (Vec<_>, Vec<_>) = (shape.into(), items.into_iter().map(Into::into).collect());
        if shape.iter().copied().try_fold(1, usize::checked_mul) != Some(items.len()) {
            return Err(Error::request(format!("the shape {shape:?} doesn't hold {} items", items.len())));
        }
        Ok(Self::plain(shape, items))
    }

    fn plain(shape: Vec<usize>, items: Vec<Value>) -> Self {
        Self { keys: vec![None; shape.len()], names: vec![None; shape.len()], shape, items, prototype: None }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The items, in row-major order.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// The key of a position along an axis, if it has one.
    pub fn key(&self, axis: usize, position: usize) -> Option<&str> {
        self.keys.get(axis)?.as_ref()?.get(position)?.as_deref()
    }

    /// The name of an axis, if it has one.
    ///
    /// ```
    /// let value = burin::Session::new("bpl")?.run(r#"["shop":"north" "south";"day":"mon" "tue"]:[1 2⋄3 4]"#)?;
    /// let Some(burin::Value::Array(sales)) = value else { panic!("a matrix is an array") };
    /// assert_eq!((sales.axis_name(1), sales.key(1, 1)), (Some("day"), Some("tue")));
    /// # Ok::<(), burin::Error>(())
    /// ```
    pub fn axis_name(&self, axis: usize) -> Option<&str> {
        self.names.get(axis)?.as_deref()
    }

    /// The item of a record that has this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let at = (0..self.items.len()).find(|&at| self.shape.len() == 1 && self.key(0, at) == Some(key))?;
        self.items.get(at)
    }
}

impl Value {
    /// A vector with a key for each item. No key may be repeated.
    pub fn record<K: Into<String>>(fields: impl IntoIterator<Item = (K, Self)>) -> Result<Self, Error> {
        let (keys, items): (Vec<_>, Vec<_>) = fields.into_iter().map(|(key, item)| (key.into(), item)).unzip();
        let mut seen = std::collections::HashSet::new();
        if let Some(key) = keys.iter().find(|key| !seen.insert(*key)) {
            return Err(Error::request(format!("the key {key:?} is repeated")));
        }
        Ok(Array { keys: vec![Some(keys.into_iter().map(Some).collect())], ..Array::plain(vec![items.len()], items) }
            .into())
    }

    /// A Boolean, an `Int` or a float, as a float.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Bool(flag) => Some(flag.into()),
            Self::Int(whole) => Some(whole as f64),
            Self::Float(real) => Some(real),
            _ => None,
        }
    }

    /// The array, unless this is an atom.
    pub fn as_array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// A vector of characters, as a string.
    pub fn to_text(&self) -> Option<String> {
        let array = self.as_array().filter(|it| it.shape.len() == 1)?;
        let character = |item: &Self| if let Self::Char(it) = item { Some(*it) } else { None };
        array.items.first().or(array.prototype.as_ref()).and_then(character)?;
        array.items.iter().map(character).collect()
    }

    pub(crate) fn encode(&self, depth: usize) -> Result<Json, Error> {
        let real = |x: f64| match x {
            _ if x.is_nan() => json!({ "nan": 1 }),
            _ if x.is_infinite() => json!({ "infinity": x.signum() as i64 }),
            _ => json!(x),
        };
        Ok(match self {
            Self::Bool(flag) => json!(flag),
            Self::Int(whole) => json!(whole),
            Self::Float(x) => real(*x),
            Self::Complex(re, im) => json!({ "complex": [real(*re), real(*im)] }),
            Self::Rational(above, below) => json!({ "rational": [above, below] }),
            Self::Char(character) => json!(character),
            Self::Array(_) if depth == MAX_DEPTH => return Err(too_deep()),
            Self::Array(array) => {
                let prototype = array.prototype.as_ref().unwrap_or(&Self::Float(0.0)).encode(depth + 1)?;
                let mut fields = json!({ "shape": array.shape, "axis_keys": array.keys, "axis_names": array.names });
                let data = array.items.iter().map(|item| item.encode(depth + 1)).collect::<Result<_, _>>()?;
                (fields["data"], fields["prototype"]) = (Json::Array(data), prototype);
                fields
            }
        })
    }

    pub(crate) fn decode(encoded: &str) -> Result<Option<Self>, Error> {
        serde_json::from_str(encoded).map(|json| Self::from_json(&json)).map_err(|_| too_deep())
    }

    fn from_json(json: &Json) -> Option<Self> {
        let real = |json: &Json| {
            let special =
                || json["infinity"].as_f64().map(|sign| sign * f64::INFINITY).or(json.get("nan").map(|_| f64::NAN));
            json.as_f64().or_else(special)
        };
        Some(match json {
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) if !number.as_str().contains(['.', 'e', 'E']) => {
                number.as_i64().map_or_else(|| Self::Rational(number.to_string(), "1".into()), Self::Int)
            }
            Json::String(text) => Self::Char(text.parse().ok()?),
            _ if let Some(data) = json["data"].as_array() => {
                let items = data.iter().map(Self::from_json).collect::<Option<_>>()?;
                let mut array = Array::plain(serde_json::from_value(json["shape"].clone()).ok()?, items);
                array.prototype =
                    Self::from_json(&json["prototype"]).filter(|it| data.is_empty() && *it != Self::Float(0.0));
                array.keys = serde_json::from_value(json["axis_keys"].clone()).unwrap_or(array.keys);
                array.names = serde_json::from_value(json["axis_names"].clone()).unwrap_or(array.names);
                array.into()
            }
            _ if let Some(parts) = json.get("rational") => {
                Self::Rational(parts[0].as_str()?.into(), parts[1].as_str()?.into())
            }
            _ if let Some(parts) = json.get("complex") => Self::Complex(real(&parts[0])?, real(&parts[1])?),
            _ => Self::Float(real(json)?),
        })
    }
}

fn too_deep() -> Error {
    Error::request(format!("a value that is passed in or out may nest only {MAX_DEPTH} deep"))
}

macro_rules! from_atoms {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(atom: $from) -> Self {
                Self::$variant(atom.into())
            }
        }
    )*};
}

from_atoms!(bool => Bool, i32 => Int, i64 => Int, f64 => Float, char => Char, Array => Array);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        let items: Vec<_> = text.chars().map(Self::Char).collect();
        Array { prototype: text.is_empty().then_some(Self::Char(' ')), ..Array::plain(vec![items.len()], items) }.into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Array::plain(vec![items.len()], items.into_iter().map(Into::into).collect()).into()
    }
}

#[cfg(test)]
mod tests {
    use crate::Session;

    #[test]
    fn a_value_that_is_read_and_bound_again_matches_itself() {
        let mut session = Session::new("bpl").unwrap();
        let values = [
            "$t",
            "3ₓ",
            "¯2.5 ∞",
            "1j2",
            "1r3",
            "2ᵣ*100",
            "'⍳'",
            "\"\"",
            "⍬",
            "0⍴⊂\"ab\"",
            "2 0 3⍴1ₓ",
            "⊂1 2",
            "[\"a\":[1 \"b\"] 2]",
        ];
        for code in values {
            let value = session.run(&format!("a←{code}")).unwrap().unwrap();
            session.bind("b", value.clone()).unwrap();
            assert_eq!(session.run("b").unwrap(), Some(value), "{code}");
            assert_eq!(session.run("a≡b").unwrap(), Some(true.into()), "{code}");
        }
    }

    #[test]
    fn mistakes_in_using_the_library_are_errors() {
        let mut session = Session::new("bpl").unwrap();
        let deep = (0..100).fold(1.into(), |inner: super::Value, _| vec![inner].into());
        let errors = [
            Session::new("cobol").err(),
            session.bind("no name", 1).err(),
            session.bind("deep", deep).err(),
            session.run("(⊂⍣100) 1 2").err(),
            super::Array::new([2, 2], [1]).err(),
        ];
        assert!(errors.iter().all(|error| error.as_ref().is_some_and(|it| it.kind() == "REQUEST")), "{errors:?}");
    }
}
