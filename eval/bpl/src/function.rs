//! Functions and operators as values.

use std::any::Any;
use std::fmt;

use burin_analysis_bpl::hir::DfnKind;
use burin_analysis_bpl::step::Category;
use burin_array::{Callable, Context, Function, Value, limits, matches};
use burin_eval_core::Result;
use burin_glyphs::bpl::{Operator, Primitive, System};
use burin_primitives::scalar::Conversion;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::dfn::Closure;
use crate::path::Level;
use crate::{Interpreter, notation};

#[derive(Debug)]
pub enum Form {
    Primitive(Primitive),
    System(System),
    Native(Native),
    Operator(Operator),
    /// A function or an operator, as its text decides.
    Dfn(Closure),
    /// A dyadic operator with its right operand.
    Supplied {
        operator: Value,
        right: Value,
    },
    /// What a monadic operator glyph derives.
    Monadic(Operator, Value),
    /// What a dyadic operator glyph derives, with the left operand first.
    Dyadic(Operator, Value, Value),
    /// What a dfn that is an operator derives.
    Derived {
        operator: Value,
        left: Value,
        right: Option<Value>,
    },
    BoundLeft {
        argument: Value,
        function: Value,
    },
    BoundRight {
        function: Value,
        argument: Value,
    },
    Fork([Value; 3]),
    Inverse(Value),
    /// A function with a conversion mark.
    Converted(Value, Conversion),
    /// A function with a selection from its result.
    Selected(Value, Level),
    /// A function with attached rules.
    Ruled {
        function: Value,
        inverse: Option<Value>,
        derivative: Option<Value>,
    },
}

type NativeCall = dyn Fn(&mut Interpreter, Option<Value>, Value) -> Result<Value>;

/// A function that a system function made.
pub struct Native {
    pub name: Box<str>,
    pub call: Box<NativeCall>,
}

/// A form, with what its parts imply.
#[derive(Debug)]
struct Built {
    form: Form,
    depth: usize,
    youngest: usize,
}

pub fn native(name: &str, call: impl Fn(&mut Interpreter, Option<Value>, Value) -> Result<Value> + 'static) -> Value {
    Form::Native(Native { name: name.into(), call: Box::new(call) }).wrap(0, 0)
}

pub fn primitive(primitive: Primitive) -> Value {
    Form::Primitive(primitive).wrap(0, 0)
}

pub fn with_inverse(f: Value, inverse: Value) -> Result<Value> {
    let (function, _, derivative) = rules(f);
    Form::Ruled { function, inverse: Some(inverse), derivative }.build()
}

pub fn with_derivative(f: Value, derivative: Value) -> Result<Value> {
    let (function, inverse, _) = rules(f);
    Form::Ruled { function, inverse, derivative: Some(derivative) }.build()
}

fn rules(f: Value) -> (Value, Option<Value>, Option<Value>) {
    match form(&f) {
        Some(Form::Ruled { function, inverse, derivative }) => (function.clone(), inverse.clone(), derivative.clone()),
        _ => (f, None, None),
    }
}

#[inline]
pub fn form(value: &Value) -> Option<&Form> {
    built(value).map(|built| &built.form)
}

#[inline]
fn built(value: &Value) -> Option<&Built> {
    if let Value::Function(function) = value { function.downcast() } else { None }
}

#[inline]
pub fn as_primitive(value: &Value) -> Option<Primitive> {
    if let Form::Primitive(primitive) = form(value)? { Some(*primitive) } else { None }
}

/// Whether a primitive reaches through nesting when it is called with one argument, or with two.
#[inline]
pub fn pervades(primitive: Primitive, dyadic: bool) -> bool {
    let record = primitive.record();
    if dyadic { record.dyad } else { record.monad }.is_some_and(|valence| valence.pervasive)
}

/// Whether this is a function, or an array with a function as a direct item.
#[inline]
pub fn is_callable(value: &Value) -> bool {
    match value.plain() {
        Value::Array(array) => array.is_callable(),
        other => matches!(other, Value::Function(_)),
    }
}

#[inline]
pub fn category(value: &Value) -> Category {
    match form(value) {
        None => Category::Subject,
        Some(Form::Operator(operator)) if operator.record().category == burin_glyphs::Category::DyadicOperator => {
            Category::DyadicOperator
        }
        Some(Form::Operator(_) | Form::Supplied { .. }) => Category::MonadicOperator,
        Some(Form::Dfn(closure)) => match closure.body.dfn.kind {
            DfnKind::Function => Category::Function,
            DfnKind::MonadicOperator => Category::MonadicOperator,
            DfnKind::DyadicOperator => Category::DyadicOperator,
        },
        Some(_) => Category::Function,
    }
}

/// The position of the newest frame that a dfn anywhere inside a value was written in, or 0.
#[inline]
pub fn youngest(value: &Value) -> usize {
    match value.plain() {
        Value::Array(array) if !array.may_hold_functions() => 0,
        Value::Array(_) | Value::Function(_) => youngest_inside(value.plain(), &mut FxHashSet::default()),
        _ => 0,
    }
}

/// Shared items are visited once, since they can make a small value stand for an enormous one.
fn youngest_inside(value: &Value, seen: &mut FxHashSet<usize>) -> usize {
    match value {
        Value::Array(array) if array.may_hold_functions() && seen.insert(array.address()) => {
            let prototype = array.is_empty().then(|| array.prototype().ok()).flatten();
            array.items().chain(prototype).map(|item| youngest_inside(&item, seen)).max().unwrap_or(0)
        }
        _ => built(value).map_or(0, |built| built.youngest),
    }
}

impl Form {
    pub fn build(self) -> Result<Value> {
        let parts = self.parts();
        let depth = parts.iter().map(|part| part.nesting() + 1).max().unwrap_or(0);
        limits::check_depth(depth)?;
        let own = if let Self::Dfn(closure) = &self { closure.parent.frame } else { 0 };
        let youngest = parts.into_iter().map(youngest).fold(own, usize::max);
        Ok(self.wrap(depth, youngest))
    }

    fn wrap(self, depth: usize, youngest: usize) -> Value {
        Value::Function(Function::new(Built { form: self, depth, youngest }))
    }

    /// The values that it is made of.
    pub fn parts(&self) -> SmallVec<[&Value; 3]> {
        match self {
            Self::Primitive(_) | Self::System(_) | Self::Native(_) | Self::Operator(_) | Self::Dfn(_) => smallvec![],
            Self::Monadic(_, only) | Self::Inverse(only) | Self::Converted(only, _) => smallvec![only],
            Self::Selected(function, level) => std::iter::once(function).chain(level.selectors()).collect(),
            Self::Supplied { operator: left, right }
            | Self::Dyadic(_, left, right)
            | Self::BoundLeft { argument: left, function: right }
            | Self::BoundRight { function: left, argument: right } => smallvec![left, right],
            Self::Derived { operator, left, right } => [operator, left].into_iter().chain(right).collect(),
            Self::Fork(tines) => tines.iter().collect(),
            Self::Ruled { function, inverse, derivative } => {
                std::iter::once(function).chain(inverse).chain(derivative).collect()
            }
        }
    }

    /// Whether it is made of glyphs and simple arrays alone.
    pub fn is_tacit(&self) -> bool {
        const MAX_DEPTH: usize = 8;
        let is_simple = |part: &&Value| match built(part) {
            Some(built) => built.depth < MAX_DEPTH && built.form.is_tacit(),
            None => part.nesting() <= 1 && !is_callable(part),
        };
        !matches!(self, Self::Dfn(_) | Self::Native(_)) && self.parts().iter().all(is_simple)
    }

    /// Whether both are the same but for their parts.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dfn(_) | Self::Native(_), _) => false,
            (Self::Primitive(a), Self::Primitive(b)) => a == b,
            (Self::System(a), Self::System(b)) => a == b,
            (Self::Operator(a), Self::Operator(b))
            | (Self::Monadic(a, _), Self::Monadic(b, _))
            | (Self::Dyadic(a, ..), Self::Dyadic(b, ..)) => a == b,
            (Self::Converted(_, a), Self::Converted(_, b)) => a == b,
            (Self::Selected(_, a), Self::Selected(_, b)) => a.is_like(b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Callable for Built {
    fn matches(&self, other: &dyn Callable) -> bool {
        let Some(other) = (other as &dyn Any).downcast_ref::<Self>() else { return false };
        let (ours, theirs, cx) = (self.form.parts(), other.form.parts(), Context::default());
        self.form.is_like(&other.form)
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| matches(&cx, a.plain(), b.plain()))
    }

    fn depth(&self) -> usize {
        self.depth
    }

    fn source(&self, write: &dyn Fn(&Value) -> String) -> String {
        notation::source(&self.form, write)
    }

    fn as_item(&self, source: String) -> String {
        notation::as_item(&self.form, source)
    }

    fn as_scalar(&self, source: String) -> String {
        notation::as_scalar(&self.form, source)
    }
}

impl fmt::Debug for Native {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
