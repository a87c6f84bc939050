//! A small input that stands for something huge gives LIMIT.

use burin_array::{Array, Context, Value};
use burin_eval_core::{ErrorKind, Result, stack};
use burin_system::files::Files;
use burin_system::{deflate, image, json, markup};

fn assert_limit(work: fn(&Context) -> Result<Value>) {
    let kind = stack::run(move || work(&Context::default()).err().map(|why| why.kind.clone()));
    assert_eq!(kind.unwrap(), Some(ErrorKind::Limit));
}

fn nest(opener: &str, closer: &str) -> String {
    opener.repeat(100_000) + "1" + &closer.repeat(100_000)
}

#[test]
fn deep_json() {
    assert_limit(|cx| json::read(cx, None, &nest("[", "]").as_str().into()));
    assert_limit(|cx| json::read(cx, None, &nest("{a:", "}").as_str().into()));
}

#[test]
fn deep_xml() {
    assert_limit(|cx| markup::read(cx, &nest("<a>", "</a>")));
}

#[test]
fn a_decompression_bomb() {
    assert_limit(|cx| {
        let member = deflate::compress(cx, None, &Array::vector(vec![0u8; 1 << 20]).into())?;
        let member = member.to_array()?.as_slice::<u8>().unwrap().to_vec();
        deflate::expand(cx, None, &Array::vector(member.repeat(1100)).into())
    });
}

#[test]
fn a_picture_that_claims_a_huge_size() {
    assert_limit(|cx| {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, 50_000, 50_000).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
        drop(writer);
        let files = Files { cx, resolve: &|_| unreachable!("bytes need no file") };
        image::read(&files, None, &Array::vector(bytes).into()).map(|(picture, _)| picture)
    });
}
