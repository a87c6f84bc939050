//! Generators and distributions.

use burin_array::{Array, Context, Value};
use burin_eval_core::{Result, bail};
use burin_primitives::random::{self, Rng};
use burin_system::Distribution;
use burin_system::nested::each_text;

use super::objects::{dyad, monad};
use crate::Interpreter;
use crate::function::{native, with_inverse};

/// `•rand`. The stream stays in the session, so every copy of a generator draws from the same one.
pub fn generator(interpreter: &mut Interpreter, y: &Value) -> Result<Value> {
    if y.rank() > 1 {
        bail!(Rank, "the seed must be one number, not {}", y.describe());
    }
    let seed = y.natural("the seed")? as u64;
    if y.real("the seed")? > i64::MAX as f64 {
        bail!(Limit, "the seed must be less than 2*63");
    }
    let stream = interpreter.system.streams.len();
    interpreter.system.streams.push(Rng::seeded(seed));
    let draw = move |interpreter: &mut Interpreter, x: Option<Value>, y: Value| {
        let Some(rng) = interpreter.system.streams.get_mut(stream) else {
            bail!(Domain, "the generator was made before the session was cleared");
        };
        random::call(&interpreter.cx, rng, x, y)
    };
    let roll = monad("roll", move |interpreter, y| draw(interpreter, None, y));
    let deal = dyad("deal", move |interpreter, x, y| draw(interpreter, Some(x), y));
    Ok(Array::record([("roll", roll), ("deal", deal)])?.into())
}

/// `•distribution`.
pub fn distribution(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    each_text(cx, y, "the name of a distribution", &mut |name| {
        let distribution = Distribution::new(name, x)?;
        let pervasive = |name, f: fn(&Distribution, &Context, &Value) -> Result<Value>| {
            let distribution = distribution.clone();
            monad(name, move |interpreter, y| f(&distribution, &interpreter.cx, &y))
        };
        let density = pervasive("density", Distribution::density);
        let (cdf, quantile) = (pervasive("cdf", Distribution::cdf), pervasive("quantile", Distribution::quantile));
        let sample = native("sample", move |interpreter, x, y| {
            let seed = seed(interpreter, x)?;
            distribution.sample(&interpreter.cx, seed, &y)
        });
        let (cdf, quantile) = (with_inverse(cdf.clone(), quantile.clone())?, with_inverse(quantile, cdf)?);
        Ok(Array::record([("sample", sample), ("density", density), ("cdf", cdf), ("quantile", quantile)])?.into())
    })
}

/// One draw from a generator, or else from the session's stream.
fn seed(interpreter: &mut Interpreter, generator: Option<Value>) -> Result<u64> {
    let Some(generator) = generator else { return Ok(interpreter.rng.bits()) };
    let Some(roll @ Value::Function(_)) = generator.as_array().and_then(|fields| fields.field("roll")) else {
        return Err(generator.unsuitable("the left argument of sample", "a generator that •rand made"));
    };
    Ok(interpreter.call(&roll, None, Value::int(i64::MAX))?.whole("the generator's roll")? as u64)
}
