//! The primitives that rearrange, search and order items, whatever their kind.
//!
//! One that rearranges computes a mapping of positions, and the array's gather applies it. So the items make no
//! difference to where they go, which is what lets Under trace a selection by running it on an array of ids.

pub mod catenate;
pub mod iota;
pub mod keys;
pub mod nest;
pub mod order;
pub mod replicate;
pub mod rotate;
pub mod search;
pub mod shape;
pub mod take;
pub mod transpose;
pub mod windows;

use burin_array::{Array, Layout, Value};
use burin_eval_core::{Result, bail};

/// The array itself, or a vector of a unit's one item.
#[inline]
pub fn with_an_axis(y: Value) -> Result<Array> {
    let array = y.into_array()?;
    Ok(if array.rank() == 0 { array.with_layout(Layout::vector(1)) } else { array })
}

/// Fails unless the value is a unit or a vector.
#[inline]
pub fn check_list(x: &Value, what: &str) -> Result<()> {
    if x.rank() > 1 {
        bail!(Rank, "{what} must be a unit or a vector, not {}", x.describe());
    }
    Ok(())
}

/// Every item as a whole number that isn't negative.
fn naturals(x: &Value, what: &str) -> Result<Vec<usize>> {
    let natural = |whole| usize::try_from(whole).map_err(|_| Value::int(whole).unsuitable(what, "0 or more"));
    x.wholes(what)?.into_iter().map(natural).collect()
}
