//! Bytes as arguments and as results.

use std::io::{self, Read};

use burin_array::{Array, Context, Kind, Value, limits};
use burin_eval_core::{Error, Result, bail};

/// How many bytes are handled between looks at the interrupt.
pub(crate) const CHUNK: usize = 1 << 20;

/// Text as UTF-8, or numbers from 0 to 255 in row-major order.
pub(crate) fn of(data: &Value) -> Result<Vec<u8>> {
    if data.kind() == Kind::Char {
        return Ok(data.text("the data")?.into_bytes());
    }
    numbers(data)
}

/// Numbers from 0 to 255 in row-major order.
pub(crate) fn numbers(data: &Value) -> Result<Vec<u8>> {
    if let Some(bytes) = data.as_array().and_then(Array::as_slice::<u8>) {
        return limits::collect(bytes.iter().copied());
    }
    limits::try_collect(data.items().map(|item| {
        let byte = item.as_whole().and_then(|whole| u8::try_from(whole).ok());
        byte.ok_or_else(|| item.unsuitable("each byte", "a whole number from 0 to 255"))
    }))
}

pub(crate) fn value(bytes: Vec<u8>) -> Value {
    Array::vector(bytes).into()
}

/// All that a source gives, unless that is more than `most` bytes.
pub(crate) fn read(
    cx: &Context,
    source: &mut dyn Read,
    most: usize,
    failed: &dyn Fn(io::Error) -> Error,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        cx.interrupt.check()?;
        limits::reserve(&mut bytes, CHUNK)?;
        if source.take(CHUNK as u64).read_to_end(&mut bytes).map_err(failed)? == 0 {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
        if bytes.len() > most {
            bail!(Limit, "there is too much data to read: the limit is {most} bytes");
        }
    }
}

/// The text in the bytes that came from `source`. The caller has a `binary` option for those that aren't UTF-8.
pub(crate) fn text(bytes: &[u8], source: &str) -> Result<Value> {
    match std::str::from_utf8(bytes) {
        Ok(text) => crate::text::value(text),
        Err(invalid) => {
            let (before, byte) = (&bytes[..invalid.valid_up_to()], bytes[invalid.valid_up_to()]);
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            Err(burin_eval_core::error!(Io, "{source} isn't UTF-8 text: line {line} holds the byte {byte}")
                .with_hint("save it with the UTF-8 encoding, or read its bytes with [\"binary\":$t]"))
        }
    }
}
