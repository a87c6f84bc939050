//! The clock: reading it, timing calls, and waiting.

use std::time::{Duration, Instant, SystemTime};

use burin_analysis_bpl::step::Category;
use burin_array::{Array, Context, Kind, Type, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;

use crate::function::category;
use crate::{Interpreter, Returned};

/// How long each function is timed for.
const TRIAL: Duration = Duration::from_millis(100);

/// How often a wait looks for an interrupt.
const POLL: Duration = Duration::from_millis(10);

/// `•time`.
pub fn time(interpreter: &mut Interpreter, functions: Option<&Value>, y: Value) -> Result<Value> {
    let Some(functions) = functions else {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        return interpreter.dyad(seconds(now), Primitive::Minus, y);
    };
    if functions.size() == 0 || functions.items().any(|item| category(&item) != Category::Function) {
        return Err(functions.unsuitable("the left argument of •time", "an array of functions"));
    }
    let times = functions.items().map(|f| fastest(interpreter, &f, &y).map(seconds));
    Ok(Array::from_items(functions.layout().clone(), times.collect::<Result<_>>()?)?.into())
}

fn fastest(interpreter: &mut Interpreter, f: &Value, y: &Value) -> Result<Duration> {
    let (first, mut least) = (Instant::now(), Duration::MAX);
    while least == Duration::MAX || first.elapsed() < TRIAL {
        let start = Instant::now();
        interpreter.apply(f, None, y.clone())?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}

/// `•delay`.
pub fn delay(cx: &Context, y: &Value) -> Result<Returned> {
    let Some(wanted) = y.as_real().filter(|&seconds| seconds >= 0.0) else {
        return Err(y.unsuitable("the seconds to wait", "a number of 0 or more"));
    };
    let (start, wanted) = (Instant::now(), Duration::try_from_secs_f64(wanted).unwrap_or(Duration::MAX));
    while let Some(left) = wanted.checked_sub(start.elapsed()) {
        cx.interrupt.check()?;
        std::thread::sleep(left.min(POLL));
    }
    Ok(Returned { value: Some(seconds(start.elapsed())), shy: true })
}

/// Always 64 bits, since 32 would round the present to minutes.
fn seconds(duration: Duration) -> Value {
    Value::Float(duration.as_secs_f64(), Type::strong(Kind::F64))
}
