//! Rank extension: a function that is given more axes than it takes runs on each cell.

use burin_array::{Cells, Context, FILL, Kind, Pairing, Value, assemble, limits};
use burin_eval_core::Result;
use burin_glyphs::Rank;

/// Whether an argument has more axes than its rank, given the left argument's first.
#[inline]
pub(crate) fn exceeded(ranks: &[Rank], x: Option<&Value>, y: &Value) -> bool {
    x.into_iter().chain([y]).zip(ranks).any(|(argument, &rank)| argument.rank() > axes(rank))
}

pub(crate) fn extend(
    cx: &Context,
    ranks: &[Rank],
    x: Option<Value>,
    y: Value,
    call: impl Fn(Option<Value>, Value) -> Result<Value>,
) -> Result<Value> {
    let (x, y) = (x.map(|x| Cells::new(x, axes(ranks[0]))), Cells::new(y, axes(ranks[ranks.len() - 1])));
    let pairing = Pairing::new(&x.as_ref().unwrap_or(&y).frame, &y.frame)?;
    let call = |(i, j)| call(x.as_ref().map(|x| x.get(i)).transpose()?, y.get(j)?);
    let results = match pairing.layout.count() {
        0 => match call((FILL, FILL)) {
            Err(error) if error.kind.is_catchable() => vec![Value::zero(Kind::F64)],
            sample => vec![sample?],
        },
        count => limits::try_collect((0..count).map(|at| cx.interrupt.check().and_then(|()| call(pairing.get(at)))))?,
    };
    Ok(assemble(&pairing.layout, results, None)?.into())
}

#[inline]
fn axes(rank: Rank) -> usize {
    match rank {
        Rank::Finite(axes) => axes,
        Rank::Infinite => usize::MAX,
    }
}
