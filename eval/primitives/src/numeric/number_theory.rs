//! `⍭` and `⨸`. Results are unbounded for an unbounded argument, and otherwise ordinary integers.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use burin_array::{Array, Context, Kind, Layout, Pairing, Ratio, Type, Value, limits};
use burin_eval_core::{Result, bail};
use dashu::integer::{IBig, UBig};

use super::primes::{self, SIEVE_LIMIT, beyond_the_sieve};
use super::{items, number_type};
use crate::scalar::{Conversion, convert, exact, saturated};

pub fn prime(cx: &Context, x: Option<Value>, y: Value) -> Result<Value> {
    let Some(x) = x else { return nth_primes(cx, &y) };
    number_type(&x).and(number_type(&y))?;
    let pairing = Pairing::new(x.layout(), y.layout())?;
    if pairing.layout.count() == 0 {
        let sample = if x.size() == 1 && x.item(0).as_whole() == Some(1) {
            Value::Bool(false)
        } else {
            like(cx, &y.prototype()?, UBig::ZERO)
        };
        return Array::empty(pairing.layout, sample).map(Value::from);
    }
    let item = |of: &Value, at: usize| if at < of.size() { Ok(of.item(at)) } else { of.prototype() };
    let results = limits::try_collect((0..pairing.layout.count()).map(|at| {
        cx.interrupt.check()?;
        query(cx, &item(&x, pairing.get(at).0)?, &item(&y, pairing.get(at).1)?)
    }))?;
    if x.is_atom() && y.is_atom() {
        Ok(results[0].clone())
    } else {
        Ok(Array::from_items(pairing.layout, results)?.into())
    }
}

fn query(cx: &Context, code: &Value, y: &Value) -> Result<Value> {
    let mut n = UBig::try_from(exact::whole(y, "an argument of ⍭")?).unwrap_or_default();
    match code.as_whole() {
        Some(1) => return primes::is_prime(cx, &n).map(Value::Bool),
        Some(-2) if n <= UBig::from(2u8) => bail!(Domain, "no prime is less than {}", y.describe()),
        Some(direction @ (2 | -2)) => loop {
            cx.interrupt.check()?;
            n = if direction > 0 { n + 1u8 } else { n - 1u8 };
            if primes::is_prime(cx, &n)? {
                break;
            }
        },
        Some(3) => powers(cx, y)?.into_iter().for_each(|(prime, _)| n = &n / &prime * (prime - 1u8)),
        _ => return Err(code.unsuitable("the left argument of ⍭", "¯2, 1, 2 or 3")),
    }
    Ok(like(cx, y, n))
}

fn nth_primes(cx: &Context, y: &Value) -> Result<Value> {
    sweep(
        cx,
        y,
        |item| item.natural("the position of a prime"),
        |wanted, position, prime| (wanted == position).then_some(prime),
    )
}

pub fn count_primes(cx: &Context, y: &Value) -> Result<Value> {
    let bound = |item: &Value| item.whole("an argument of ⍭⁻¹").map(|bound| bound.max(0) as usize);
    sweep(cx, y, bound, |bound, position, prime| (bound <= prime).then_some(position))
}

/// Answers a question about each item in one pass over the primes, smallest first.
fn sweep(
    cx: &Context,
    y: &Value,
    read: impl Fn(&Value) -> Result<usize>,
    answer: impl Fn(usize, usize, usize) -> Option<usize>,
) -> Result<Value> {
    /// How many primes are below the sieve's limit.
    const LAST_POSITION: usize = 4_118_054_812;
    number_type(y)?;
    let mut answers = BTreeMap::new();
    for item in items(cx, y) {
        answers.insert(read(&item?)?, 0);
    }
    if let Some((&largest, _)) = answers.last_key_value()
        && answer(largest, largest.min(LAST_POSITION), SIEVE_LIMIT as usize).is_none()
    {
        return beyond_the_sieve();
    }
    let (mut open, mut position) = (answers.iter_mut().peekable(), 0);
    primes::each(cx, |prime| {
        while let Some((question, slot)) = open.peek_mut() {
            let Some(found) = answer(**question, position, prime as usize) else {
                position += 1;
                return Continue(());
            };
            **slot = found;
            open.next();
        }
        Break(())
    })?;
    let result = |item: Value| Ok(like(cx, &item, answers[&read(&item)?]));
    let mut results = limits::try_collect(items(cx, y).map(|item| item.and_then(result)))?;
    if y.is_atom() { Ok(results.swap_remove(0)) } else { array(cx, y, y.layout().clone(), results) }
}

pub fn factors(cx: &Context, x: Option<Value>, y: &Value) -> Result<Value> {
    let y = &y.item(0);
    let powers = powers(cx, y)?;
    let list = |layout, all: Vec<UBig>| array(cx, y, layout, all.into_iter().map(|it| like(cx, y, it)).collect());
    let count = match x.map(|x| x.item(0)) {
        None => {
            let all: Vec<_> = powers.into_iter().flat_map(|(prime, count)| std::iter::repeat_n(prime, count)).collect();
            return list(Layout::vector(all.len()), all);
        }
        Some(Value::Float(f64::INFINITY, _)) => None,
        Some(Value::Float(f64::NEG_INFINITY, _)) => Some(i64::MIN),
        Some(x) => Some(x.whole("the left argument of ⨸")?),
    };
    if let Some(count @ ..0) = count {
        let last = &powers[powers.len().saturating_sub(count.unsigned_abs() as usize)..];
        let rows = last.iter().map(|(prime, _)| prime.clone()).chain(last.iter().map(|&(_, count)| count.into()));
        return list(Layout::plain(&[2, last.len()]), rows.collect());
    }
    let largest = powers.last().map_or(0, |(prime, _)| u64::try_from(prime).unwrap_or(u64::MAX));
    if count.is_none() && largest > SIEVE_LIMIT {
        return beyond_the_sieve();
    }
    let mut exponents = limits::allocate::<i64>(count.unwrap_or(0) as usize)?;
    let mut powers = powers.into_iter().peekable();
    primes::each(cx, |prime| {
        if prime > largest || count == Some(exponents.len() as i64) {
            return Break(());
        }
        exponents.push(powers.next_if(|power| power.0 == UBig::from(prime)).map_or(0, |power| power.1 as i64));
        Continue(())
    })?;
    exponents.resize(count.map_or(exponents.len(), |count| count as usize), 0);
    let to = Conversion::To(like(cx, y, UBig::ZERO).kind());
    convert(cx, to, Array::vector(exponents).into())
}

pub fn product(cx: &Context, y: &Value) -> Result<Value> {
    let kind = number_type(y)?.kind;
    let mut product = Ratio::ONE;
    for item in items(cx, y) {
        product = exact::checked(product * exact::whole(&item?, "a factor")?)?;
        if kind != Kind::Ratio {
            product = exact::saturate(product.numerator()).into();
        }
    }
    Ok(like(cx, &Value::zero(kind), product.into_parts().0))
}

/// Each prime factor, with how often it occurs.
fn powers(cx: &Context, y: &Value) -> Result<Vec<(UBig, usize)>> {
    let Some(n) = UBig::try_from(exact::whole(y, "a number to factor")?).ok().filter(|n| !n.is_zero()) else {
        return Err(y.unsuitable("a number to factor", "positive"));
    };
    Ok(primes::factors(cx, n)?.chunk_by(UBig::eq).map(|run| (run[0].clone(), run.len())).collect())
}

/// A result in the domain of its argument.
fn like(cx: &Context, argument: &Value, result: impl Into<IBig>) -> Value {
    match argument {
        Value::Ratio(_) => Ratio::from(result.into()).into(),
        _ => saturated(exact::saturate(&result.into()), Type::strong(Kind::Int), &cx.numerics),
    }
}

fn array(cx: &Context, argument: &Value, layout: Layout, items: Vec<Value>) -> Result<Value> {
    let sample = like(cx, &argument.prototype()?, 0);
    if items.is_empty() { Array::empty(layout, sample) } else { Array::from_items(layout, items) }.map(Value::from)
}
