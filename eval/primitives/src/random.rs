//! `¿`: roll and deal.

use burin_array::{Array, Context, Kind, Layout, Type, Value, limits, parallel, round_to};
use burin_eval_core::{Result, bail};
use rustc_hash::FxHashMap;

use crate::numeric::items;
use crate::scalar::{self, Conversion};

/// A stream of random numbers. The default is seeded by the operating system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.u64(..)
    }

    /// A draw from between 0 and 1, which are both left out.
    pub fn uniform(&mut self) -> f64 {
        self.fraction(Kind::F64)
    }

    fn fraction(&mut self, kind: Kind) -> f64 {
        loop {
            let draw = round_to(kind, (self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64);
            if 0.0 < draw && draw < 1.0 {
                return draw;
            }
        }
    }
}

pub fn call(cx: &Context, rng: &mut Rng, x: Option<Value>, y: Value) -> Result<Value> {
    match x {
        None => roll(cx, rng, &y),
        Some(x) => deal(cx, rng, &x, &y),
    }
}

fn roll(cx: &Context, rng: &mut Rng, y: &Value) -> Result<Value> {
    let Value::Array(array) = y else {
        let of = Type::strong(if y.kind().is_float() { y.kind() } else { cx.numerics.default_float() });
        return match bound(y)? {
            0 => Ok(Value::Float(rng.fraction(of.kind), of)),
            bound => scalar::convert(cx, drawn_as(y.kind()), Value::int(rng.0.i64(0..bound))),
        };
    };
    let layout = array.layout().clone();
    if array.is_empty() {
        return Ok(y.clone());
    }
    if let Some(bounds) = array.as_slice::<f64>() {
        let mut draws = limits::allocate(bounds.len())?;
        for piece in parallel::pieces(cx, bounds.len()) {
            for &most in &bounds[piece?] {
                let most = if most == 0.0 { 0 } else { bound(&Value::Float(most, y.type_of()))? };
                draws.push(if most == 0 { rng.uniform() } else { rng.0.i64(0..most) as f64 });
            }
        }
        return Ok(Array::new(layout, draws).into());
    }
    if array.kind().is_integer() && items(cx, y).all(|most| most.is_ok_and(|most| most.as_whole() > Some(0))) {
        let draws = limits::try_collect(items(cx, y).map(|most| Ok(rng.0.i64(0..bound(&most?)?))))?;
        return scalar::convert(cx, drawn_as(array.kind()), Array::new(layout, draws).into());
    }
    let draws = limits::try_collect(items(cx, y).map(|item| roll(cx, rng, &item?)))?;
    Array::from_items(layout, draws).map(Value::from)
}

/// The first steps of a shuffle. Few draws from many note only the positions that they disturb.
fn deal(cx: &Context, rng: &mut Rng, x: &Value, y: &Value) -> Result<Value> {
    let (x, y) = (x.single("the number to deal")?, y.single("the number to deal from")?);
    let (count, all) = (bound(&x)?, bound(&y)?);
    if count > all {
        bail!(Domain, "can't deal {count} different numbers from {all}");
    }
    let mut deck = parallel::build(cx, if count >= all / 8 { all } else { count } as usize, 1, 1, |start, piece| {
        piece.iter_mut().zip(start as i64..).for_each(|(card, at)| *card = at);
    })?;
    let mut moved = FxHashMap::default();
    for at in 0..count {
        cx.interrupt.check()?;
        let other = rng.0.i64(at..all);
        if (other as usize) < deck.len() {
            deck.swap(at as usize, other as usize);
        } else {
            std::mem::swap(&mut deck[at as usize], moved.entry(other).or_insert(other));
        }
    }
    deck.truncate(count as usize);
    let dealt = Array::new(Layout::vector(deck.len()), deck).into();
    scalar::convert(cx, drawn_as(x.type_of().promote(y.type_of()).kind), dealt)
}

#[inline]
fn bound(value: &Value) -> Result<i64> {
    match value.as_whole() {
        Some(i64::MAX) if !value.kind().is_integer() => bail!(Limit, "¿ draws from fewer than 2⁶³ numbers"),
        Some(bound @ 0..) => Ok(bound),
        _ => Err(value.unsuitable("an argument of ¿", "a whole number, 0 or more")),
    }
}

/// Draws have the kind of their bound.
fn drawn_as(kind: Kind) -> Conversion {
    Conversion::To(if kind == Kind::Bool { Kind::Int } else { kind.real() })
}
