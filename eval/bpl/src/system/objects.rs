//! System functions that give functions: regular expressions and special functions.

use burin_array::{Array, Context, Value};
use burin_eval_core::{Result, bail};
use burin_system::nested::each_text;
use burin_system::{Pattern, Special};

use crate::Interpreter;
use crate::function::native;

/// `•r`.
pub fn pattern(cx: &Context, x: Option<&Value>, y: &Value) -> Result<Value> {
    if let Some(text) = x {
        return Pattern::new(&y.text("the pattern")?)?.matches(cx, text);
    }
    each_text(cx, y, "the pattern", &mut |source| {
        let pattern = Pattern::new(source)?;
        let same = pattern.clone();
        let matches = monad("matches", move |interpreter, y| pattern.matches(&interpreter.cx, &y));
        let replace = dyad("replace", move |interpreter, x, y| same.replace(&interpreter.cx, &x, &y));
        Ok(Array::record([("matches", matches), ("replace", replace)])?.into())
    })
}

/// `•replace`.
pub fn replace(cx: &Context, x: &Value, y: &Value) -> Result<Value> {
    if y.shape() != [2] || y.is_text() {
        return Err(y.unsuitable("the right argument of •replace", "a pair of a pattern and a template"));
    }
    Pattern::new(&y.item(0).text("the pattern")?)?.replace(cx, &y.item(1), x)
}

/// `•special`.
pub fn special(cx: &Context, y: &Value) -> Result<Value> {
    each_text(cx, y, "the name of a special function", &mut |name| {
        let special = Special::named(name)?;
        Ok(native(special.name(), move |interpreter, x, y| special.call(&interpreter.cx, x.as_ref(), &y)))
    })
}

/// A function that takes no left argument.
pub fn monad(name: &'static str, f: impl Fn(&mut Interpreter, Value) -> Result<Value> + 'static) -> Value {
    native(name, move |interpreter, x, y| match x {
        Some(_) => bail!(Syntax, "{name} takes no left argument"),
        None => f(interpreter, y),
    })
}

/// A function that needs a left argument.
pub fn dyad(name: &'static str, f: impl Fn(&mut Interpreter, Value, Value) -> Result<Value> + 'static) -> Value {
    native(name, move |interpreter, x, y| match x {
        Some(x) => f(interpreter, x, y),
        None => bail!(Syntax, "{name} needs a left argument"),
    })
}
