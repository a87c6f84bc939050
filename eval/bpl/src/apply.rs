//! The one way to call a function.

use burin_analysis_bpl::step::Category;
use burin_array::{Array, Layout, Value};
use burin_eval_core::{Error, ErrorKind, Result, bail, error};
use burin_glyphs::bpl::{Primitive, System};
use burin_primitives::scalar::{self, Conversion};
use burin_primitives::{Carried, Fixed, Options, random};

use crate::dfn::{Call, is_dfn};
use crate::function::{Form, as_primitive, category, form, is_callable, pervades};
use crate::{Interpreter, system, track};

/// What a call gives: perhaps a value, which isn't displayed if it is shy.
#[derive(Clone, Debug)]
pub struct Returned {
    pub value: Option<Value>,
    pub shy: bool,
}

impl Interpreter {
    /// Calls a function that must give a result.
    #[inline]
    pub fn call(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        self.apply(f, x, y)?.required()
    }

    /// Calls a function. A callable array calls its items, and any other array is a constant function.
    #[inline]
    pub(crate) fn apply(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        match &self.tracer {
            None => self.dispatch(f, x, y),
            Some(tracer) => self.apply_traced(tracer.clone(), f, x, y),
        }
    }

    #[inline]
    pub(crate) fn dispatch(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        self.check_progress()?;
        if is_dfn(f) { self.call_dfn(Call { f: f.clone(), x, y, may_be_shy: true }) } else { self.apply_tacit(f, x, y) }
    }

    fn apply_tacit(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        let Some(form) = form(f) else {
            return Ok(if is_callable(f) { self.call_items(f, x, y)? } else { f.clone() }.into());
        };
        if !matches!(form, Form::Primitive(_))
            && let Some(lazy) = self.inline_call(f, x.as_ref(), &y)?
        {
            drop((x, y));
            return Ok(self.compute(lazy)?.into());
        }
        match form {
            Form::Primitive(Primitive::Hydrant) => self.execute(x, y),
            Form::Primitive(primitive) => Ok(self.primitive(*primitive, x, y, &Options::default())?.into()),
            Form::System(function) => self.call_system(*function, x, y),
            Form::Native(native) if self.is_differentiated(x.iter().chain([&y])) => {
                Ok(self.differentiate_native(f, native, x, y)?.into())
            }
            Form::Native(native) => Ok((native.call)(self, x.map(|x| x.plain().clone()), y.plain().clone())?.into()),
            Form::Monadic(operator, operand) => self.monadic_operator(*operator, operand, x, y),
            Form::Dyadic(operator, left, right) => self.dyadic_operator(*operator, left, right, x, y),
            Form::BoundLeft { .. } | Form::BoundRight { .. } if x.is_some() => Err(already_bound()),
            Form::BoundLeft { argument, function } => self.apply(function, Some(argument.clone()), y),
            Form::BoundRight { function, argument } => self.apply(function, Some(y), argument.clone()),
            Form::Fork([left, middle, right]) => {
                let second = self.call(right, x.clone(), y.clone())?;
                let first = self.call(left, x, y)?;
                self.apply(middle, Some(first), second)
            }
            Form::Inverse(function) => Ok(self.invert(function, x.map_or(Fixed::None, Fixed::Left), y)?.into()),
            Form::Converted(function, to) => Ok(self.call_converted(function, *to, x, y)?.into()),
            Form::Selected(function, level) => {
                let result = self.call(function, x, y)?;
                Ok(level.read(&self.cx, result)?.into())
            }
            Form::Ruled { derivative: Some(rule), .. } if self.is_differentiated(x.iter().chain([&y])) => {
                Ok(self.follow_rule(f, rule, x, y)?.into())
            }
            Form::Ruled { function, .. } => self.apply(function, x, y),
            Form::Operator(_) | Form::Supplied { .. } | Form::Dfn(_) | Form::Derived { .. } => {
                bail!(Syntax, "an operator needs its operands before it can be called")
            }
        }
    }

    /// Calls any primitive but `⍎`.
    #[inline]
    pub(crate) fn primitive(&mut self, p: Primitive, x: Option<Value>, y: Value, options: &Options) -> Result<Value> {
        if let Some(value) =
            x.as_ref().filter(|_| options.axes.is_none()).and_then(|x| scalar::atoms(&self.cx.numerics, p, x, &y))
        {
            return Ok(value);
        }
        if x.iter().chain([&y]).any(track::is_tracked) {
            return self.tracked_primitive(p, x, y, options);
        }
        match p {
            Primitive::InvertedQuestion => random::call(&self.cx, &mut self.rng, x, y),
            Primitive::RightShoe if self.sampling => match burin_primitives::call(&self.cx, p, x, y.clone(), options) {
                Err(error) if error.kind == ErrorKind::Index => y.prototype(),
                picked => picked,
            },
            _ => burin_primitives::call(&self.cx, p, x, y, options),
        }
    }

    pub(crate) fn monad(&mut self, primitive: Primitive, y: Value) -> Result<Value> {
        self.primitive(primitive, None, y, &Options::default())
    }

    pub(crate) fn dyad(&mut self, x: Value, primitive: Primitive, y: Value) -> Result<Value> {
        self.primitive(primitive, Some(x), y, &Options::default())
    }

    fn call_system(&mut self, function: System, x: Option<Value>, y: Value) -> Result<Returned> {
        // These two describe a value, tracking and all.
        if matches!(function, System::Storage | System::Memory) || !x.iter().chain([&y]).any(track::is_tracked) {
            return system::call(self, function, x, y);
        }
        let Returned { value, shy } =
            system::call(self, function, x.as_ref().map(|x| x.plain().clone()), y.plain().clone())?;
        let value = value.map(|result| match function.name() {
            "detach" => Ok(result),
            "float" if x.is_some() => Ok(self.keep_slopes(result, &y)),
            _ => self.constant_result(function.record().spelling, x.iter().chain([&y]), result),
        });
        Ok(Returned { value: value.transpose()?, shy })
    }

    fn call_items(&mut self, array: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let mut results = Vec::with_capacity(array.size());
        for at in 0..array.size() {
            let item = track::item(array, at, &self.cx.numerics);
            let is_function = category(&item) == Category::Function;
            results.push(if is_function { self.apply(&item, x.clone(), y.clone())?.or_empty(self)? } else { item });
        }
        if array.rank() == 0 { Ok(results.swap_remove(0)) } else { track::assemble(array.layout(), results) }
    }

    fn call_converted(&mut self, f: &Value, to: Conversion, x: Option<Value>, y: Value) -> Result<Value> {
        if self.is_differentiated(x.iter().chain([&y]))
            && to == Conversion::Real
            && let Some(result) = self.differentiate_real_part(f, &x, &y)?
        {
            return Ok(result);
        }
        match as_primitive(f).filter(|&p| pervades(p, x.is_some()) && p.record().effects.is_empty()) {
            Some(p) if !x.iter().chain([&y]).any(track::is_tracked) => scalar::marked(&self.cx, p, to, x, y),
            _ => {
                let result = self.call(f, x, y)?;
                self.convert(to, result)
            }
        }
    }

    pub(crate) fn convert(&mut self, to: Conversion, y: Value) -> Result<Value> {
        if !track::is_tracked(&y) {
            let renderer = Carried::by(None, &y);
            let converted = scalar::convert(&self.cx, to, y)?;
            return Ok(if let Some(renderer) = renderer { renderer.keep(converted) } else { converted });
        }
        let converted = scalar::convert(&self.cx, to, y.plain().clone())?;
        Ok(if matches!(to, Conversion::To(kind) if kind.is_integer()) {
            converted
        } else {
            self.keep_slopes(converted, &y)
        })
    }
}

pub fn already_bound() -> Error {
    error!(Syntax, "a function with a bound argument takes one argument, not two")
}

impl Returned {
    pub const NOTHING: Self = Self { value: None, shy: true };

    #[inline]
    pub fn required(self) -> Result<Value> {
        self.value.ok_or_else(Self::missing)
    }

    /// The value, or `⍬` in place of none.
    #[inline]
    pub(crate) fn or_empty(self, interpreter: &Interpreter) -> Result<Value> {
        let empty = || Array::empty(Layout::vector(0), Value::zero(interpreter.cx.numerics.default_float()));
        self.value.map_or_else(|| empty().map(Value::from), Ok)
    }

    #[cold]
    pub(crate) fn missing() -> Error {
        error!(Value, "a value is needed here, but there is no result")
    }
}

impl From<Value> for Returned {
    #[inline]
    fn from(value: Value) -> Self {
        Self { value: Some(value), shy: false }
    }
}
