//! Unicode: code points and encodings, letter case, and normal forms.

use burin_array::{Array, Context, Kind, Layout, Value, limits};
use burin_eval_core::{Result, bail, error};
use unicode_normalization::UnicodeNormalization;

use super::nested::{each_item, each_text};

/// `•ucs`.
pub fn code_points(cx: &Context, encoding: Option<&Value>, y: &Value) -> Result<Value> {
    if let Some(array) = y.as_array().filter(|array| holds_arrays(array)) {
        return each_item(cx, array, &mut |item| code_points(cx, encoding, item));
    }
    if let Some(encoding) = encoding {
        return transcode(&encoding.text("the encoding")?, y);
    }
    let (array, layout) = (y.to_array()?, y.layout().clone());
    let converted = match array.as_slice::<char>() {
        Some(characters) => Array::new(layout, limits::collect(characters.iter().map(|&it| it as i32))?),
        None => Array::new(
            layout,
            limits::try_collect(array.items().map(|item| cx.interrupt.check().and_then(|()| character(&item))))?,
        ),
    };
    Ok(if y.is_atom() { converted.item(0) } else { converted.into() })
}

fn holds_arrays(array: &Array) -> bool {
    array.nesting() > 1 && (array.is_empty() || array.items().any(|item| !item.is_atom()))
}

fn character(number: &Value) -> Result<char> {
    let character = number.as_whole().and_then(|code| char::from_u32(code.try_into().ok()?));
    character.ok_or_else(|| number.unsuitable("what •ucs turns into a character", "a Unicode code point"))
}

fn transcode(encoding: &str, y: &Value) -> Result<Value> {
    if !["UTF-8", "UTF-16", "UTF-32"].contains(&encoding) {
        bail!(Domain, r#"the encoding must be "UTF-8", "UTF-16" or "UTF-32", not {encoding:?}"#);
    }
    if y.rank() > 1 {
        bail!(Rank, "•ucs with an encoding takes a vector, not {}", y.describe());
    }
    if y.kind() == Kind::Char {
        let text = y.text("the text")?;
        return Ok(Value::from(match encoding {
            "UTF-8" => Array::vector(text.into_bytes()),
            "UTF-16" => Array::vector(text.encode_utf16().map(i32::from).collect()),
            _ => Array::vector(text.chars().map(|it| it as i32).collect()),
        }));
    }
    fn narrowed<T: TryFrom<i64>>(units: &[i64]) -> Option<Vec<T>> {
        units.iter().map(|&unit| unit.try_into().ok()).collect()
    }
    let units = y.wholes("code units")?;
    let text = match encoding {
        "UTF-8" => narrowed(&units).and_then(|bytes| String::from_utf8(bytes).ok()),
        "UTF-16" => narrowed(&units).and_then(|units| String::from_utf16(&units).ok()),
        _ => narrowed(&units).and_then(|codes| codes.into_iter().map(char::from_u32).collect()),
    };
    text.map(|text| text.as_str().into()).ok_or_else(|| error!(Domain, "these numbers aren't valid {encoding}"))
}

/// `•c`.
pub fn case(cx: &Context, mode: Option<&Value>, y: &Value) -> Result<Value> {
    const FOLD: i64 = -3;
    let convert: fn(&str) -> String = match mode.map_or(Some(FOLD), |mode| mode.whole("the case").ok()) {
        Some(1) => str::to_uppercase,
        Some(-1) => str::to_lowercase,
        Some(FOLD) => |text| text.to_uppercase().to_lowercase(),
        _ => bail!(Domain, "the left argument of •c must be 1 for upper case, or ¯1 for lower case"),
    };
    change_case(cx, convert, y)
}

fn change_case(cx: &Context, convert: fn(&str) -> String, y: &Value) -> Result<Value> {
    match (y, y.as_text()) {
        (_, Some(text)) => {
            let characters = in_pieces(cx, &text, convert)?;
            let layout =
                if characters.len() == y.size() { y.layout().clone() } else { Layout::vector(characters.len()) };
            Ok(Array::new(layout, characters).into())
        }
        (Value::Char(character), _) => Ok(Value::Char(convert(&character.to_string()).parse().unwrap_or(*character))),
        (Value::Array(array), _) if !array.kind().is_number() => {
            each_item(cx, array, &mut |item| change_case(cx, convert, item))
        }
        _ => Ok(y.clone()),
    }
}

/// `•normalize`.
pub fn normalize(cx: &Context, form: Option<&Value>, y: &Value) -> Result<Value> {
    let form = form.map_or(Ok("NFC".into()), |form| form.text("the normal form"))?;
    let convert: fn(&str) -> String = match &*form.to_uppercase() {
        "NFC" => |text| text.nfc().collect(),
        "NFD" => |text| text.nfd().collect(),
        "NFKC" => |text| text.nfkc().collect(),
        "NFKD" => |text| text.nfkd().collect(),
        _ => bail!(Domain, r#"the normal form must be "NFC", "NFD", "NFKC" or "NFKD", not {form:?}"#),
    };
    each_text(cx, y, "the argument of •normalize", &mut |text| Ok(Array::vector(in_pieces(cx, text, convert)?).into()))
}

/// Converts a text so that an interrupt is seen. Neither case nor normal form reaches across a space.
fn in_pieces(cx: &Context, mut text: &str, convert: fn(&str) -> String) -> Result<Vec<char>> {
    const PIECE_BYTES: usize = 1 << 16;
    let mut characters = Vec::new();
    while !text.is_empty() {
        cx.interrupt.check()?;
        let space = text.bytes().skip(PIECE_BYTES).position(|byte| byte.is_ascii_whitespace());
        let (piece, rest) = text.split_at(space.map_or(text.len(), |at| PIECE_BYTES + at));
        let converted = convert(piece);
        limits::reserve(&mut characters, converted.chars().count())?;
        characters.extend(converted.chars());
        text = rest;
    }
    Ok(characters)
}
