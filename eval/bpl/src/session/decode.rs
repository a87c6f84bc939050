//! Values from the JSON of the worker protocol. The JSON parser has bounded their depth.

use burin_array::{Array, Axis, Complex, Keys, Label, Layout, Numerics, Ratio, Type, Value, limits, repeated_key};
use burin_eval_core::{Result, bail, error};
use serde_json::{Map, Value as Json};

pub fn value(json: &Json, numerics: &Numerics) -> Result<Value> {
    let float = Type::strong(numerics.default_float());
    match json {
        Json::Bool(flag) => Ok(Value::Bool(*flag)),
        Json::Number(number) if !number.as_str().contains(['.', 'e', 'E']) => {
            match number.as_i64().filter(|&whole| numerics.int_width().holds(whole)) {
                Some(whole) => Ok(Value::int(whole)),
                None => Ok(integer(number.as_str())?.into()),
            }
        }
        Json::String(text) => text
            .parse()
            .map(Value::Char)
            .map_err(|_| error!(Domain, "a string must be one character: write text as an array of them")),
        Json::Object(fields) if fields.contains_key("shape") => array(fields, numerics),
        _ => match (list(json.get("rational")), list(json.get("complex"))) {
            ([Json::String(above), Json::String(below)], _) => match integer(below)? {
                below if below.is_zero() => bail!(Domain, "the denominator of a `rational` can't be 0"),
                below => Ok((integer(above)? / below).into()),
            },
            (_, [re, im]) => Ok(Value::complex(Complex::new(real(re)?, real(im)?), float, numerics)),
            _ => Ok(Value::float(real(json)?, float)),
        },
    }
}

fn list(json: Option<&Json>) -> &[Json] {
    json.and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

fn integer(digits: &str) -> Result<Ratio> {
    digits.parse().ok().filter(Ratio::is_int).ok_or_else(|| error!(Domain, "{digits:?} isn't an integer"))
}

fn real(json: &Json) -> Result<f64> {
    match (json.as_f64(), json["infinity"].as_i64(), json["nan"].as_i64()) {
        (Some(x), ..) => Ok(x),
        (_, Some(sign @ (1 | -1)), _) => Ok(f64::INFINITY * sign as f64),
        (.., Some(1)) => Ok(f64::NAN),
        _ => bail!(Domain, "a value must be a Boolean, a finite number, a character, or an object that encodes one"),
    }
}

fn array(fields: &Map<String, Json>, numerics: &Numerics) -> Result<Value> {
    let (Some(Json::Array(shape)), Some(Json::Array(data)), Some(prototype)) =
        (fields.get("shape"), fields.get("data"), fields.get("prototype"))
    else {
        bail!(Domain, "an array needs a `prototype`, and lists as its `shape` and its `data`");
    };
    limits::check_rank(shape.len())?;
    let for_each_axis = |name| match fields.get(name) {
        None => Ok(vec![Json::Null; shape.len()]),
        Some(Json::Array(all)) if all.len() == shape.len() => Ok(all.clone()),
        Some(_) => bail!(Length, "`{name}` must be a list with one entry for each axis"),
    };
    let (keys, names) = (for_each_axis("axis_keys")?, for_each_axis("axis_names")?);
    let axes = shape.iter().zip(&keys).zip(&names).map(|((len, keys), name)| axis(len, keys, name));
    let layout: Layout = axes.collect::<Result<_>>()?;
    if names.iter().enumerate().any(|(at, name)| name.is_string() && layout.name(at).is_none()) {
        bail!(Domain, "two axes can't have the same name");
    }
    if layout.count() != data.len() {
        bail!(Length, "an array of shape {layout} can't have {} items", data.len());
    }
    if data.is_empty() {
        return Ok(Array::empty(layout, value(prototype, numerics)?)?.into());
    }
    Ok(Array::from_items(layout, limits::try_collect(data.iter().map(|item| value(item, numerics)))?)?.into())
}

fn axis(len: &Json, keys: &Json, name: &Json) -> Result<Axis> {
    let Some(len) = len.as_u64().and_then(|len| usize::try_from(len).ok()) else {
        bail!(Domain, "a `shape` must hold nonnegative integers");
    };
    limits::check_count(len)?;
    let keys = match keys {
        Json::Null => None,
        Json::Array(keys) if keys.len() == len => {
            Some(Keys::new(keys.iter().map(label).collect::<Result<Vec<_>>>()?).map_err(repeated_key)?)
        }
        _ => bail!(Length, "an axis of length {len} needs null or a list of {len} keys"),
    };
    Ok(Axis { len, keys, name: label(name)? })
}

fn label(json: &Json) -> Result<Option<Label>> {
    match json {
        Json::Null => Ok(None),
        Json::String(text) => Ok(Some(text.as_str().into())),
        _ => bail!(Domain, "a key or an axis name must be a string or null"),
    }
}
