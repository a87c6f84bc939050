//! Inner and outer products of primitives, and determinants.
//!
//! Both products are a pervasive call on arguments that stretch along each other's axes. An inner product folds that
//! as it goes, except that `+.×` on matrices goes to faer wherever floats give the same result, and that the
//! commonest products with a minimum or a maximum have a kernel.

use burin_array::arith::{Binary, Walk, extreme_product};
use burin_array::{Array, Axis, Context, Data, Item, Kind, Layout, Value, limits, parallel};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_linalg::{Float, STEPS_BETWEEN_POLLS, View};

use crate::fold::{Folding, choose};
use crate::numeric::determinant;
use crate::scalar::{self, Conversion, Dyad, Plan, Term};

/// Below this many multiplications, converting integers to floats costs more than faer gains.
const WORTH_CONVERTING: usize = 1 << 12;

/// `x f.g y`. None means that the functions must be called item by item.
pub fn inner(cx: &Context, f: Primitive, g: Primitive, x: &Value, y: &Value) -> Option<Result<Value>> {
    let last = x.rank().checked_sub(1).filter(|_| y.rank() > 0 && x.size() > 0 && y.size() > 0)?;
    let (Axis { len: x_len, keys: x_keys, .. }, y_axis) = (x.layout().axis(last), y.layout().axis(0));
    let len = x_len.max(y_axis.len);
    if ![1, len].contains(&x_len.min(y_axis.len)) || x_keys.zip(y_axis.keys).is_some_and(|(x, y)| x != y) {
        return None;
    }
    let (rows, columns) = (x.size() / x_len, y.size() / y_axis.len);
    let layout = x.layout().part(0..last).then(&y.layout().part(1..y.rank()));
    if let Err(error) = limits::check_layout(&layout) {
        return Some(Err(error));
    }
    let stride = |own: usize, stride: usize| if own == len { stride } else { 0 };
    let mut plan = Plan::new(cx);
    let mut left = plan.read(x, Walk::new([(rows, x_len), (len, stride(x_len, 1)), (columns, 0)].into_iter()))?;
    let mut right =
        plan.read(y, Walk::new([(rows, 0), (len, stride(y_axis.len, columns)), (columns, 1)].into_iter()))?;
    if (f, g) == (Primitive::Plus, Primitive::Times) && x_len == y_axis.len && layout.count() > 1 {
        let kind = Dyad::Multiply.domain(left.of, right.of, &cx.numerics).kind;
        let mut size = |term: &mut Term| <[i128; 2]>::from(plan.measure(term)).map(i128::abs).into_iter().max();
        match kind {
            Kind::F32 => return Some(multiply::<f32>(cx, x, y, columns, layout)),
            Kind::F64 => return Some(multiply::<f64>(cx, x, y, columns, layout)),
            Kind::Int
                if x.size().saturating_mul(columns) >= WORTH_CONVERTING
                    && (size(&mut left)? * size(&mut right)?).saturating_mul(len as i128) < 1 << 31 =>
            {
                let product = multiply::<f64>(cx, x, y, columns, layout);
                return Some(product.and_then(|it| scalar::convert(cx, Conversion::To(kind), it)));
            }
            _ => {}
        }
    }
    if x_len == y_axis.len
        && len > 1
        && let Some(data) = by_extremes(cx, [f, g], x.as_array()?, y.as_array()?, columns)
    {
        return Some(data.map(|data| Array::uniform(layout, x.kind(), data).into()));
    }
    let term = plan.dyad(Dyad::of(g)?, left, right)?;
    let result =
        Folding::new(&mut plan, f, term, &Layout::plain(&[rows, len, columns]), 1)?.reduce(plan).transpose()?;
    Some(
        result.and_then(|it| {
            Ok(if layout.rank() == 0 { it.item(0) } else { it.into_array()?.with_layout(layout).into() })
        }),
    )
}

fn by_extremes(cx: &Context, [f, g]: [Primitive; 2], x: &Array, y: &Array, columns: usize) -> Option<Result<Data>> {
    let pair = match (Dyad::of(g)?, x.kind()) {
        (Dyad::Add, Kind::F64) => Binary::Add,
        (Dyad::Multiply, Kind::F64) => Binary::Multiply,
        (Dyad::Min, Kind::F64) | (Dyad::Lcm, Kind::Bool) => Binary::Min,
        (Dyad::Max, Kind::F64) => Binary::Max,
        _ => return None,
    };
    extreme_product(cx, (choose(f, x.kind())?.0, pair), x.data(), y.data(), columns)
}

fn multiply<T: Float + Item + Default + Send + Sync>(
    cx: &Context,
    x: &Value,
    y: &Value,
    columns: usize,
    layout: Layout,
) -> Result<Value> {
    let floats = |it: &Value| match it.kind() {
        kind if kind == T::KIND => it.to_array(),
        _ => scalar::convert(cx, Conversion::To(T::KIND), it.clone())?.into_array(),
    };
    let (x, y) = (floats(x)?, floats(y)?);
    let inner = y.len() / columns;
    let product = Product::new(
        cx,
        matrix(x.as_slice().unwrap_or_default(), inner),
        matrix(y.as_slice().unwrap_or_default(), columns),
    );
    let items = parallel::build(cx, layout.count(), product.unit, product.cost, |at, piece| product.add(at, piece))?;
    Ok(Array::new::<T>(layout, items).into())
}

/// Items as a matrix with this many columns.
pub fn matrix<T>(items: &[T], columns: usize) -> View<'_, T> {
    View::from_row_major_slice(items, items.len() / columns, columns)
}

/// Adds the product of two matrices, neither of which is empty, to the items of a third.
pub fn add_product(cx: &Context, x: View<'_, f64>, y: View<'_, f64>, out: &mut [f64]) -> Result<()> {
    let product = Product::new(cx, x, y);
    parallel::update(cx, out, product.unit, product.cost, |at, piece| product.add(at, piece))
}

/// A product of matrices, in pieces of whole rows that threads share.
struct Product<'a, T> {
    x: View<'a, T>,
    y: View<'a, T>,
    unit: usize,
    cost: usize,
}

impl<'a, T: Float> Product<'a, T> {
    fn new(cx: &Context, x: View<'a, T>, y: View<'a, T>) -> Self {
        /// Each piece goes through all of `y`, which takes as long as about this many rows.
        const FEWEST_ROWS: usize = 16;
        // One row has the same items as its transpose.
        let (x, y) = if x.nrows() == 1 { (y.transpose(), x.transpose()) } else { (x, y) };
        let (size, cost) = (y.nrows() * y.ncols(), y.nrows().div_ceil(4));
        let threads = parallel::threads(cx, (x.nrows() * y.ncols()).saturating_mul(cost));
        let rows = x.nrows().div_ceil(threads).min((STEPS_BETWEEN_POLLS / size).max(4 * FEWEST_ROWS)).max(FEWEST_ROWS);
        Self { x, y, unit: rows * y.ncols(), cost }
    }

    fn add(&self, start: usize, piece: &mut [T]) {
        let columns = self.y.ncols();
        T::add_product(self.x.subrows(start / columns, piece.len() / columns), self.y, piece);
    }
}

/// `x p⊗ y`. None means that `p` must be called item by item.
pub fn outer(cx: &Context, p: Primitive, x: &Value, y: &Value) -> Option<Result<Value>> {
    let (f, layout) = (Dyad::of(p)?, x.layout().then(y.layout()));
    let shaped = |it: &Value, shape: &[usize]| match it {
        Value::Array(array) => array.clone().with_layout(Layout::plain(shape)).into(),
        atom => atom.clone(),
    };
    let call = || {
        limits::check_layout(&layout)?;
        let result = scalar::dyad(cx, f, shaped(x, &[x.size(), 1]), shaped(y, &[1, y.size()]))?;
        Ok(if let Value::Array(array) = result { array.with_layout(layout).into() } else { result })
    };
    Some(call())
}

/// `f.g y`. None means that the matrix must be expanded by minors.
pub fn minors(cx: &Context, f: Primitive, g: Primitive, y: &Value) -> Option<Result<Value>> {
    let is_square = matches!(y.shape(), [rows, columns] if rows == columns && *rows > 0);
    let holds_numbers = || y.kind().is_number() || y.items().all(|it| it.is_atom() && it.kind().is_number());
    ((f, g) == (Primitive::Minus, Primitive::Times) && is_square && holds_numbers()).then(|| determinant(cx, y))
}
