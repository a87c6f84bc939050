//! The table of primitives: what each glyph does in each valence.

use burin_array::{Context, Direction, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive::{self, *};

use crate::axes::Along;
use crate::renderer::Carried;
use crate::structure::{catenate, iota, keys, nest, order, replicate, rotate, search, shape, take, transpose, windows};
use crate::{Options, format, index, numeric, rank};

/// Calls any primitive but `⍎` and `¿`, which need a session.
pub fn call(cx: &Context, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Result<Value> {
    match Carried::by(x.as_ref(), &y) {
        Some(renderer) => Ok(renderer.pass_to(compute(cx, p, x, y, options)?, p)),
        None => compute(cx, p, x, y, options),
    }
}

fn compute(cx: &Context, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Result<Value> {
    let record = p.record();
    let Some(valence) = (if x.is_some() { &record.dyad } else { &record.monad }) else {
        bail!(Syntax, "{} takes {}", p.glyph(), if x.is_some() { "no left argument" } else { "a left argument" });
    };
    if valence.pervasive {
        return numeric::call(cx, p, x, y, options);
    }
    if options.fill.is_some() && !takes_fill(p, x.is_some()) {
        bail!(Domain, "{} ({}) never fills, so it takes no fill", p.glyph(), valence.name);
    }
    let cells = |x: Option<Value>, y| match x {
        Some(x) => dyad(cx, p, x, y, options),
        None => monad(cx, p, y, options),
    };
    if options.axes.is_none() && rank::exceeded(valence.ranks, x.as_ref(), &y) && !takes_any_rank(p, x.is_some()) {
        return rank::extend(cx, valence.ranks, x, y, cells);
    }
    cells(x, y)
}

/// Whether the primitive has a meaning of its own for `⍠`'s axes.
pub fn takes_axes(p: Primitive, dyadic: bool) -> bool {
    let record = p.record();
    match p {
        _ if (if dyadic { record.dyad } else { record.monad }).is_some_and(|valence| valence.pervasive) => true,
        CircleStile | CircleBar | Comma | DownArrow | LeftShoe | Colon => true,
        RightShoe | Iota => !dyadic,
        CommaBar | UpArrow | LeftShoeUnderbar | Hash | Squad => dyadic,
        _ => false,
    }
}

fn takes_fill(p: Primitive, dyadic: bool) -> bool {
    matches!((p, dyadic), (UpArrow | RightShoe, _) | (Rho | Hash | Squad, true))
}

/// These handle all the cells of an argument in one call.
fn takes_any_rank(p: Primitive, dyadic: bool) -> bool {
    matches!((p, dyadic), (CircleStile | numeric_glyphs!(), _) | (DownArrow | RightShoe, false))
}

fn monad(cx: &Context, p: Primitive, y: Value, options: &Options) -> Result<Value> {
    let axes = options.axes.as_ref();
    match p {
        LeftTack | RightTack | Squad => Ok(y),
        Rho => shape::shape(y.layout()),
        EqualUnderbarSlash => Ok(Value::count(y.tally())),
        EqualUnderbar => nest::depth(cx, &y).map(Value::count),
        Comma => shape::ravel(y, axes),
        CommaBar => shape::table(y),
        CircleStile => rotate::reverse(cx, y, options.axis_or(Along::Last)),
        CircleBar => rotate::reverse(cx, y, options.axis_or(Along::First)),
        CircleBackslash => transpose::transpose(cx, &y),
        UpArrow => index::first(&y, options),
        DownArrow => nest::split(cx, y, axes),
        UpDownArrow => windows::slide(cx, &Value::count(2), y),
        LeftShoe => nest::enclose(cx, y, axes),
        LeftShoeUnderbar => nest::nest(cx, y),
        RightShoe => nest::mix(cx, y, options),
        Epsilon => nest::enlist(cx, y),
        Colon => keys::unkey(y, axes),
        Iota => axes.map_or_else(|| iota::indices(cx, &y), |axes| keys::selectors(y.layout(), axes)),
        IotaUnderbar => replicate::positions_of(cx, &y),
        Hash => replicate::runs(cx, y),
        DownShoe => search::unique(cx, y),
        UpShoe => search::duplicates(cx, y),
        NotEquals => search::unique_mask(cx, y),
        Equals => search::self_classify(cx, y),
        EpsilonUnderbar => search::groups(cx, y),
        DeltaStile => order::grade(cx, &y, Direction::Up),
        DelStile => order::grade(cx, &y, Direction::Down),
        LessThan => order::sort(cx, y, Direction::Up),
        GreaterThan => order::sort(cx, y, Direction::Down),
        Thorn => format::call(cx, None, y),
        Hydrant | InvertedQuestion => needs_session(p),
        Tilde | numeric_glyphs!() => numeric::call(cx, p, None, y, options),
    }
}

fn dyad(cx: &Context, p: Primitive, x: Value, y: Value, options: &Options) -> Result<Value> {
    match p {
        LeftTack => Ok(x),
        RightTack => Ok(y),
        Rho => shape::reshape(cx, &x, y, options),
        EqualUnderbar => search::matching(cx, &x, &y).map(Value::Bool),
        EqualUnderbarSlash => search::matching(cx, &x, &y).map(|same| Value::Bool(!same)),
        Comma => catenate::catenate(cx, x, y, options.axis_or(Along::Last)),
        CommaBar => catenate::catenate(cx, x, y, options.axis_or(Along::First)),
        CircleStile => rotate::rotate(cx, &x, y, options.axis_or(Along::Last), false),
        CircleBar => rotate::rotate(cx, &x, y, options.axis_or(Along::First), false),
        CircleBackslash => transpose::reorder(cx, &x, &y),
        UpArrow => take::take(cx, &x, y, options),
        DownArrow => take::drop(cx, &x, y, options),
        UpDownArrow => windows::slide(cx, &x, y),
        LeftShoe => nest::partitioned_enclose(cx, &x, y, options.axis_or(Along::First)),
        LeftShoeUnderbar => nest::partition(cx, &x, y, options.axis_or(Along::First)),
        RightShoe => index::pick(&x, y, options),
        Squad => index::cross(cx, &x, &y, options),
        Colon => keys::attach(&x, y, options.axes.as_ref()),
        Hash => replicate::replicate(cx, &x, y, options),
        Iota => search::index_of(cx, &x, &y),
        IotaUnderbar => search::interval_index(cx, &x, &y),
        Epsilon => search::member(cx, &x, &y),
        EpsilonUnderbar => search::find(cx, x, y),
        Tilde => search::filter(cx, x, &y, false),
        UpShoe => search::filter(cx, x, &y, true),
        DownShoe => search::union(cx, x, y),
        DeltaStile => order::collate(cx, &x, &y, Direction::Up),
        DelStile => order::collate(cx, &x, &y, Direction::Down),
        Thorn => format::call(cx, Some(x), y),
        Hydrant | InvertedQuestion => needs_session(p),
        Equals | NotEquals | LessThan | GreaterThan | numeric_glyphs!() => numeric::call(cx, p, Some(x), y, options),
    }
}

fn needs_session(p: Primitive) -> Result<Value> {
    bail!(Domain, "{} can't be called here, where there is no session", p.glyph())
}

/// A pattern for the glyphs that are numeric in both valences.
#[rustfmt::skip]
macro_rules! numeric_glyphs {
    () => {
        Plus | Minus | Times | Obelus | Downstile | Upstile | Stile | Star | CircleStar | Circle | Pi | Radical
            | Exclamation | Vee | Wedge | VeeBar | WedgeBar | LessThanOrEqual | GreaterThanOrEqual | StileTilde
            | CircleDivide | QuadJot | Domino | DownTack | UpTack | RightArrowFromBar
    };
}
pub(crate) use numeric_glyphs;
