//! Every numeric glyph: the pervasive functions, and those that take whole numbers, digits, polynomials or matrices.

mod elimination;
mod matrix;
mod number_theory;
mod parts;
mod polynomial;
mod primes;
mod radix;
mod range;
mod roots;

use burin_array::{Array, Axis, Context, Kind, Layout, Positions, Type, Value, join, limits};
use burin_eval_core::{Result, bail, error};
use burin_glyphs::bpl::Primitive::{self, *};

pub(crate) use elimination::determinant;

use crate::scalar::{self, Dyad, Monad};
use crate::{Fixed, Options, rank};

pub fn call(cx: &Context, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Result<Value> {
    match (x, Monad::of(p), Dyad::of(p)) {
        (Some(x), _, Some(f)) => {
            let is_plain = options.axes.is_none() && options.fill.is_none();
            match is_plain.then(|| scalar::pair_few(&cx.numerics, p, &x, &y)).flatten() {
                Some(result) => Ok(result),
                None => scalar::dyad_with(cx, f, x, y, options),
            }
        }
        (None, Some(f), _) => {
            if options.fill.is_some() {
                bail!(Domain, "{} never fills with one argument, so it takes no fill", p.glyph());
            }
            options.axes.as_ref().map(|axes| crate::axes(y.layout(), axes)).transpose()?;
            scalar::monad(cx, f, y)
        }
        (x, ..) => whole(cx, p, x, y),
    }
}

/// A function that isn't pervasive. Most take all the cells of the right argument at once.
fn whole(cx: &Context, p: Primitive, x: Option<Value>, y: Value) -> Result<Value> {
    let is_empty = y.size() == 0;
    match (p, x) {
        (Vee, None) => parts::split(cx, &y, [Monad::RealPart, Monad::Imaginary]),
        (Wedge, None) => parts::split(cx, &y, [Monad::Magnitude, Monad::Angle]),
        (StileTilde, x) => number_theory::prime(cx, x, y),
        (DownTack, None) => radix::encode_binary(cx, y),
        (UpTack, None) => radix::decode(cx, &Value::int(2), &y),
        (DownTack, Some(x)) if x.rank() <= 1 => radix::encode(cx, &x, y),
        (UpTack, Some(x)) if x.rank() <= 1 => radix::decode(cx, &x, &y),
        (QuadJot, Some(x)) if x.rank() <= 1 => polynomial::evaluate(cx, &x, &y),
        (_, x) => by_cells(cx, p, x, y, |x, y| match (p, x) {
            (Domino, x) => matrix::divide(cx, x, y),
            // The fill, 0, has no factors to show the shape of a cell.
            (CircleDivide, x) if is_empty => number_theory::factors(cx, x, &scalar::weak(1)),
            (CircleDivide, x) => number_theory::factors(cx, x, &y),
            (RightArrowFromBar, x) => range::range(cx, x, &y),
            (QuadJot, None) => polynomial::factored(cx, &y),
            (DownTack | UpTack | QuadJot, x) => whole(cx, p, x, y),
            _ => unreachable!("{p:?} isn't numeric"),
        }),
    }
}

pub fn invert(cx: &Context, p: Primitive, fixed: Fixed, y: Value, options: &Options) -> Result<Value> {
    let with_left = |x: Fixed| if let Fixed::Left(x) = x { Some(x) } else { None };
    match (p, fixed) {
        (Vee, Fixed::None) => parts::from_rectangular(cx, &y),
        (Wedge, Fixed::None) => parts::from_polar(cx, &y),
        (Domino, Fixed::None) => whole(cx, p, None, y),
        (QuadJot, Fixed::None) => by_cells(cx, p, None, y, |_, y| polynomial::coefficients(cx, &y)),
        (StileTilde, Fixed::None) => number_theory::count_primes(cx, &y),
        (CircleDivide, Fixed::None) => by_cells(cx, UpTack, None, y, |_, y| number_theory::product(cx, &y)),
        (UpTack, Fixed::Left(x)) if x.rank() == 0 => radix::encode_fully(cx, x.item(0), y),
        (UpTack, x @ (Fixed::None | Fixed::Left(_))) => whole(cx, DownTack, with_left(x), y),
        (DownTack, x @ (Fixed::None | Fixed::Left(_))) => whole(cx, UpTack, with_left(x), y),
        (_, fixed) => scalar::invert(cx, p, fixed, y, options)?
            .ok_or_else(|| error!(Domain, "{} has no inverse for these arguments", p.glyph())),
    }
}

/// Calls a function on cells of the ranks that a primitive's record gives.
fn by_cells(
    cx: &Context,
    p: Primitive,
    x: Option<Value>,
    y: Value,
    call: impl Fn(Option<Value>, Value) -> Result<Value>,
) -> Result<Value> {
    let ranks = if x.is_some() { p.record().dyad } else { p.record().monad }.map_or(&[][..], |valence| valence.ranks);
    if rank::exceeded(ranks, x.as_ref(), &y) { rank::extend(cx, ranks, x, y, call) } else { call(x, y) }
}

/// The items of a value, until an interrupt.
pub(crate) fn items<'a>(cx: &'a Context, value: &'a Value) -> impl ExactSizeIterator<Item = Result<Value>> + 'a {
    value.items().map(|item| cx.interrupt.check().map(|()| item))
}

/// The type that holds every item. Fails unless each is a number.
fn number_type(value: &Value) -> Result<Type> {
    let of = |item: Value| match item.type_of() {
        of if item.is_atom() && of.kind.is_number() => Ok(of),
        _ => Err(scalar::not_a_number(&item)),
    };
    match value.kind() {
        kind if kind.is_number() => Ok(value.type_of()),
        _ if value.size() == 0 => of(value.prototype()?),
        _ => value.items().try_fold(Type::strong(Kind::Bool), |all, item| Ok(all.promote(of(item)?))),
    }
}

/// The items at one position of the last axis. A vector gives an atom, and so does a unit, at any position.
fn column(cx: &Context, y: &Value, at: usize) -> Result<Value> {
    match y {
        Value::Array(array) if array.rank() > 1 => {
            let last = array.rank() - 1;
            Ok(array.along(cx, last, Positions::range(at, 1), None)?.with_layout(array.layout().part(0..last)).into())
        }
        Value::Array(array) => Ok(array.atom(at, &cx.numerics)),
        atom => Ok(atom.clone()),
    }
}

/// Lays values of one shape along a new last axis, placing their items.
fn stack(cx: &Context, columns: &[Value], layout: Layout) -> Result<Value> {
    limits::check_layout(&layout)?;
    let (first, count) = (&columns[0], layout.count());
    let array = if count == 0 {
        Array::empty(layout, first.prototype()?)
    } else if first.rank() > 0 && columns.iter().all(|it| it.kind() == first.kind()) {
        join(cx, layout, &columns.iter().map(|it| (it, 1)).collect::<Vec<_>>(), first.size())
    } else {
        let items = (0..count).map(|at| columns[at % columns.len()].item(at / columns.len()));
        Array::from_items(layout, limits::collect(items)?)
    };
    array.map(Value::from)
}

/// Puts an axis of a value in the order of another axis, if both have keys.
fn align(cx: &Context, value: &Value, axis: usize, with: &Axis) -> Result<Value> {
    let (Some(own), Some(wanted)) = (value.layout().keys(axis), &with.keys) else { return Ok(value.clone()) };
    match wanted.positions_in(own).collect::<Option<Vec<_>>>().filter(|order| order.len() == own.len()) {
        Some(order) => Ok(value.to_array()?.along(cx, axis, Positions::Listed(order.into()), None)?.into()),
        None => bail!(Length, "the axes that pair here need the same keys"),
    }
}
