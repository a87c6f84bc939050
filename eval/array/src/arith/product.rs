//! Inner products of matrices whose fold is a minimum or a maximum, such as `⌊.+` for shortest paths and `∨.∧`.
//!
//! A strip of one row of the result stays in registers while a whole row of the left matrix is folded into it.

use burin_eval_core::Result;
use multiversion::multiversion;

use super::kernels::Ordered;
use super::lane::Element;
use super::{Binary, Fold, Slice};
use crate::{Context, Data, parallel};

/// The rows of the result that use a strip of the right matrix while it is in cache.
const ROWS_TOGETHER: usize = 8;

/// The items in a strip.
const FLOATS: usize = 32;
const FLAGS: usize = 128;

/// The product of `x` and of `y`, which has `columns` columns. None if there is no kernel for it.
pub fn extreme_product(
    cx: &Context,
    (fold, pair): (Fold, Binary),
    x: &Data,
    y: &Data,
    columns: usize,
) -> Option<Result<Data>> {
    macro_rules! product {
        ($x:ident, $y:ident, $len:ident, $start:expr, $fold:expr, $pair:expr) => {
            (columns >= $len).then(|| product::<_, $len>(cx, $x, $y, columns, $start, $fold, $pair))
        };
    }
    // Comparing is one instruction, where `f64::min` is three. They differ only at a NaN.
    let least = |total: f64, item: f64| if item < total { item } else { total };
    let most = |total: f64, item: f64| if item > total { item } else { total };
    let (above, below) = (f64::INFINITY, f64::NEG_INFINITY);
    match (Slice::new(x)?, Slice::new(y)?, fold, pair) {
        (Slice::Bool(x), Slice::Bool(y), Fold::Max, Binary::Min) => {
            product!(x, y, FLAGS, false, bool::most, bool::least)
        }
        _ if columns < FLOATS || !matches!(fold, Fold::Min | Fold::Max) => None,
        (Slice::F64(x), Slice::F64(y), ..) if may_give_nan(pair, x, y) => None,
        (Slice::F64(x), Slice::F64(y), ..) => match (fold, pair) {
            (Fold::Min, Binary::Add) => product!(x, y, FLOATS, above, least, |x, y| x + y),
            (Fold::Max, Binary::Add) => product!(x, y, FLOATS, below, most, |x, y| x + y),
            (Fold::Max, Binary::Multiply) => product!(x, y, FLOATS, below, most, |x, y| x * y),
            (Fold::Min, Binary::Max) => product!(x, y, FLOATS, above, least, most),
            (Fold::Max, Binary::Min) => product!(x, y, FLOATS, below, most, least),
            _ => None,
        },
        _ => None,
    }
}

/// A sum may take infinities of one sign, which stand for missing edges in a graph.
fn may_give_nan(pair: Binary, x: &[f64], y: &[f64]) -> bool {
    let holds = |test: fn(f64) -> bool| [x, y].iter().any(|items| items.iter().any(|&item| test(item)));
    match pair {
        Binary::Add => {
            holds(|it| it.is_nan() || it == f64::INFINITY) && holds(|it| it.is_nan() || it == -f64::INFINITY)
        }
        _ => holds(|it| !it.is_finite()),
    }
}

fn product<T: Element, const N: usize>(
    cx: &Context,
    x: &[T],
    y: &[T],
    columns: usize,
    start: T,
    fold: impl Fn(T, T) -> T + Sync,
    pair: impl Fn(T, T) -> T + Sync,
) -> Result<Data> {
    #[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2+fma"))]
    fn fold_row<T: Copy, F: Fn(T, T, T) -> T, const N: usize>(x: &[T], y: &[T], columns: usize, out: &mut [T], f: F) {
        let mut totals: [T; N] = std::array::from_fn(|at| out[at]);
        for (row, &left) in x.iter().enumerate() {
            let rights = &y[row * columns..][..N];
            for at in 0..N {
                totals[at] = f(totals[at], left, rights[at]);
            }
        }
        out.copy_from_slice(&totals);
    }
    let (inner, step) = (y.len() / columns, |total, left, right| fold(total, pair(left, right)));
    let (count, cost) = (x.len() / inner * columns, inner * size_of::<T>() / 32 + 1);
    let results = parallel::build(cx, count, ROWS_TOGETHER * columns, cost, |first, piece: &mut [T]| {
        piece.fill(start);
        // The last strip may overlap the one before, since folding in the same items again changes nothing.
        for column in (0..columns).step_by(N).map(|it| it.min(columns - N)).take_while(|_| cx.interrupt.check().is_ok())
        {
            for (out, x) in piece.chunks_exact_mut(columns).zip(x[first / columns * inner..].chunks_exact(inner)) {
                fold_row::<T, _, N>(x, &y[column..], columns, &mut out[column..][..N], step);
            }
        }
    })?;
    cx.interrupt.check().map(|()| results.into())
}
