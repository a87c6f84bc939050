//! `•hash`: SHA-2 digests.

use burin_array::{Context, Value};
use burin_eval_core::Result;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

use crate::bytes;
use crate::nested::each_flat;
use crate::options::choose;

type Algorithm = fn(&Context, &[u8]) -> Result<String>;

const ALGORITHMS: [(&str, Algorithm); 4] = [
    ("sha224", in_hex::<Sha224>),
    ("sha256", in_hex::<Sha256>),
    ("sha384", in_hex::<Sha384>),
    ("sha512", in_hex::<Sha512>),
];

pub fn digest(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    let algorithm = x.map_or(Ok(in_hex::<Sha256> as Algorithm), |name| choose(name, "the algorithm", &ALGORITHMS))?;
    each_flat(cx, y, &mut |data| Ok(algorithm(cx, &bytes::of(data)?)?.as_str().into()))
}

fn in_hex<D: Digest>(cx: &Context, data: &[u8]) -> Result<String> {
    let mut hasher = D::new();
    for chunk in data.chunks(bytes::CHUNK) {
        cx.interrupt.check()?;
        hasher.update(chunk);
    }
    Ok(hex::encode(hasher.finalize()))
}
