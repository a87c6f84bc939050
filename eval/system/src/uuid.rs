//! `•uuid`: unique identifiers.

use ::uuid::Uuid;
use burin_array::{Context, Value, limits};
use burin_eval_core::{Result, bail, error};

use crate::{bytes, text};

/// A UUID for each version in `y`.
pub fn make(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    if !y.is_atom() {
        return text::array(y.layout().clone(), limits::try_collect(y.items().map(|item| make(cx, x, &item)))?);
    }
    cx.interrupt.check()?;
    let uuid = match (y.whole("the version")?, x) {
        (0, None) => Uuid::nil(),
        (1, None) => Uuid::now_v1(&random_node()),
        (4, None) => Uuid::new_v4(),
        (6, None) => Uuid::now_v6(&random_node()),
        (7, None) => Uuid::now_v7(),
        (3, Some(x)) => named(x, Uuid::new_v3)?,
        (5, Some(x)) => named(x, Uuid::new_v5)?,
        (8, Some(x)) => Uuid::new_v8(bytes::numbers(x)?.try_into().map_err(|_| x.unsuitable("the data", "16 bytes"))?),
        (0 | 1 | 4 | 6 | 7, Some(_)) => bail!(Domain, "a UUID of version {} takes no left argument", y.describe()),
        (3 | 5, None) => bail!(Domain, "a UUID of version {} needs a namespace and a name on the left", y.describe()),
        (8, None) => bail!(Domain, "a UUID of version 8 needs 16 bytes on the left"),
        _ => return Err(y.unsuitable("the version", "0, 1, or from 3 to 8")),
    };
    Ok(uuid.to_string().as_str().into())
}

/// Stands in for a network address. Its multicast bit says that it isn't a real one.
fn random_node() -> [u8; 6] {
    let [a, b, c, d, e, f, ..] = Uuid::new_v4().into_bytes();
    [a | 1, b, c, d, e, f]
}

fn named(x: &Value, derive: fn(&Uuid, &[u8]) -> Uuid) -> Result<Uuid> {
    if x.shape() != [2] {
        return Err(x.unsuitable("the left argument", "a namespace and a name"));
    }
    let namespace = match &*x.item(0).text("the namespace")?.to_lowercase() {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => other.parse().map_err(|_| error!(Domain, "the namespace must be dns, url, oid, x500 or a UUID"))?,
    };
    Ok(derive(&namespace, x.item(1).text("the name")?.as_bytes()))
}
