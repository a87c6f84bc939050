//! `•deflate`: gzip, zlib and raw DEFLATE data.

use std::io::Read;

use burin_array::{Context, Value, limits};
use burin_eval_core::{Result, error};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder, GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};

use crate::bytes;
use crate::nested::each_flat;
use crate::options::choose;

/// The most bytes that data may expand to. A megabyte of it can stand for a gigabyte.
const MAX_EXPANDED: usize = 1 << 30;

#[derive(Clone, Copy)]
enum Format {
    Gzip,
    Zlib,
    Raw,
}

fn format(x: Option<&Value>) -> Result<Format> {
    let formats = [("gzip", Format::Gzip), ("zlib", Format::Zlib), ("deflate", Format::Raw)];
    x.map_or(Ok(Format::Gzip), |name| choose(name, "the format", &formats))
}

pub fn expand(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let format = format(x)?;
    each_flat(cx, y, &mut |data| {
        let data = &bytes::of(data)?[..];
        let source: &mut dyn Read = match format {
            Format::Gzip => &mut MultiGzDecoder::new(data),
            Format::Zlib => &mut ZlibDecoder::new(data),
            Format::Raw => &mut DeflateDecoder::new(data),
        };
        bytes::read(cx, source, MAX_EXPANDED, &|why| error!(Domain, "the data doesn't decompress: {why}"))
            .map(bytes::value)
    })
}

pub fn compress(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let (data, level) = (&bytes::of(y)?[..], Compression::default());
    let source: &mut dyn Read = match format(x)? {
        Format::Gzip => &mut GzEncoder::new(data, level),
        Format::Zlib => &mut ZlibEncoder::new(data, level),
        Format::Raw => &mut DeflateEncoder::new(data, level),
    };
    bytes::read(cx, source, limits::MAX_ITEMS, &|why| error!(Domain, "the data doesn't compress: {why}"))
        .map(bytes::value)
}
