//! Deriving functions, and calling what the operator glyphs derive.

mod agenda;
pub mod axis;
mod each;
mod fold;
mod key;
mod power;
mod product;
pub mod rank;
mod under;

use burin_analysis_bpl::hir::Mark;
use burin_analysis_bpl::step::{Category, Op};
use burin_array::{Array, Kind, Type, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Operator;
use burin_primitives::{Carried, Options, scalar};

pub use self::fold::{Fold, Lanes};
use crate::function::{Form, category, form, is_callable};
use crate::{Interpreter, Returned, literal};

/// Carries out a step that makes a function from other values alone, and so can be done before its statement runs.
pub fn form_function(op: &Op, take: &mut dyn FnMut(usize) -> Result<Value>) -> Result<Option<Value>> {
    let integer = |value| Value::Int(value, Type::weak(Kind::Int));
    let form = match op {
        Op::Primitive(primitive) => Form::Primitive(*primitive),
        Op::Operator(operator) => Form::Operator(*operator),
        Op::System(function) => Form::System(*function),
        Op::Supply { operator, right } => Form::Supplied { operator: take(*operator)?, right: operand(take(*right)?)? },
        Op::Derive { left, operator } => derive(operand(take(*left)?)?, take(*operator)?)?,
        Op::BindLeft { left, function } => Form::BoundLeft { argument: take(*left)?, function: take(*function)? },
        Op::Atop { outer, inner } => Form::Dyadic(Operator::Jot, take(*outer)?, take(*inner)?),
        Op::Fork { left, middle, right } => Form::Fork([take(*left)?, take(*middle)?, take(*right)?]),
        Op::Axes { function, axes } => {
            let axes = if let [only] = axes[..] { integer(only) } else { Array::vector(axes.to_vec()).into() };
            Form::Dyadic(Operator::QuadColon, take(*function)?, axes)
        }
        Op::MarkFunction { function, mark } => match (take(*function)?, *mark) {
            (f, Mark::Power(-1)) => Form::Inverse(f),
            (f, Mark::Power(count)) => Form::Dyadic(Operator::StarDiaeresis, f, integer(count)),
            (f, Mark::Convert(to)) => Form::Converted(f, literal::conversion(to)),
            (f, Mark::Unit) => return Ok(Some(Array::scalar(f)?.into())),
            (_, Mark::Transpose) => bail!(Domain, "ᵀ transposes an array, not a function"),
        },
        _ => return Ok(None),
    };
    form.build().map(Some)
}

fn operand(value: Value) -> Result<Value> {
    if matches!(category(&value), Category::MonadicOperator | Category::DyadicOperator) {
        bail!(Syntax, "an operator can't be an operand");
    }
    Ok(value)
}

fn derive(left: Value, mut operator: Value) -> Result<Form> {
    let mut right = None;
    if let Some(Form::Supplied { operator: bare, right: supplied }) = form(&operator) {
        (operator, right) = (bare.clone(), Some(supplied.clone()));
    }
    let Some(&Form::Operator(glyph)) = form(&operator) else { return Ok(Form::Derived { operator, left, right }) };
    let is_array = |value: &Value| form(value).is_none();
    Ok(match (glyph.glyph(), right) {
        ('↣', Some(right)) if is_array(&left) => Form::BoundLeft { argument: left, function: as_function(right)? },
        ('↢', Some(argument)) if is_array(&argument) => Form::BoundRight { function: as_function(left)?, argument },
        ('⍚', Some(cases)) if cases.rank() > 1 => {
            bail!(Rank, "the cases of ⍚ must be a vector, not {}", cases.describe())
        }
        ('⍚', Some(cases)) if cases.rank() == 0 || cases.size() == 0 => {
            return Err(cases.unsuitable("the cases of ⍚", "a vector with at least one item"));
        }
        ('⍚', Some(cases)) => Form::Dyadic(glyph, left, cases),
        ('∘' | '⍥' | '⊘' | '.', Some(right)) => Form::Dyadic(glyph, as_function(left)?, as_function(right)?),
        (_, Some(right)) => Form::Dyadic(glyph, as_function(left)?, right),
        (symbol @ ('/' | '⌿' | '\\' | '⍀'), None) if !is_callable(&left) => {
            let error = left.unsuitable(&format!("the operand of {symbol}"), "a function");
            return Err(match (symbol, &left) {
                ('/', Value::Int(..) | Value::Float(..)) => error.with_hint("to divide, write ÷ in its place"),
                ('/' | '⌿', _) => error.with_hint("to replicate, write # in its place"),
                _ => error,
            });
        }
        ('⍨', None) => Form::Monadic(glyph, left),
        (_, None) => Form::Monadic(glyph, as_function(left)?),
    })
}

/// Where an operator needs a function, an array that holds none is a constant function.
fn as_function(operand: Value) -> Result<Value> {
    if is_callable(&operand) { Ok(operand) } else { Form::Monadic(Operator::TildeDiaeresis, operand).build() }
}

impl Interpreter {
    pub(crate) fn monadic_operator(
        &mut self,
        operator: Operator,
        f: &Value,
        x: Option<Value>,
        y: Value,
    ) -> Result<Returned> {
        // These give an item for each item, so they keep a renderer.
        let maps = matches!(operator, Operator::Diaeresis | Operator::Backslash | Operator::BackslashBar);
        let Some(renderer) = maps.then(|| Carried::by(x.as_ref(), &y)).flatten() else {
            return self.call_derived(operator, f, x, y);
        };
        let Returned { value, shy } = self.call_derived(operator, f, x, y)?;
        Ok(Returned { value: value.map(|value| renderer.keep(value)), shy })
    }

    #[inline]
    fn call_derived(&mut self, operator: Operator, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        if let Some(fold) = Fold::of(operator) {
            return Ok(self.fold(fold, f, None, x, y)?.into());
        }
        match operator {
            Operator::Diaeresis => self.each(f, x, y),
            Operator::TildeDiaeresis if form(f).is_none() => Ok(f.clone().into()),
            Operator::TildeDiaeresis => self.apply(f, Some(y.clone()), x.unwrap_or(y)),
            Operator::CircleTimes => match x {
                Some(x) => self.outer_product(f, x, y),
                None => bail!(Syntax, "an outer product needs a left argument"),
            },
            Operator::QuadEqual => Ok(self.key(f, x, y)?.into()),
            Operator::SuperscriptB => Ok(self.bitwise(f, x, y)?.into()),
            Operator::Partial => Ok(self.derivative(f, x, y)?.into()),
            Operator::RightLeftArrows => Ok(self.optimize(f, x, y)?.into()),
            _ => bail!(Syntax, "{} takes two operands", operator.glyph()),
        }
    }

    pub(crate) fn dyadic_operator(
        &mut self,
        operator: Operator,
        f: &Value,
        g: &Value,
        x: Option<Value>,
        y: Value,
    ) -> Result<Returned> {
        match operator {
            Operator::Jot => {
                let inner = self.call(g, x, y)?;
                self.apply(f, None, inner)
            }
            Operator::RightTailArrow => {
                let left = self.call(f, None, x.unwrap_or_else(|| y.clone()))?;
                self.apply(g, Some(left), y)
            }
            Operator::LeftTailArrow => {
                let right = self.call(g, None, y.clone())?;
                self.apply(f, x.or(Some(y)), right)
            }
            Operator::CircleDiaeresis => {
                let (y, x) = (self.call(g, None, y)?, x.map(|x| self.call(g, None, x)).transpose()?);
                self.apply(f, x, y)
            }
            Operator::CircleSlash => self.apply(if x.is_some() { g } else { f }, x, y),
            Operator::JotDiaeresis => {
                let ranks = self.computed(g, &x, &y)?;
                self.rank(f, &ranks, x, y)
            }
            Operator::QuadColon => {
                let axes = self.computed(g, &x, &y)?;
                self.axis(f, axes, Options::default(), x, y)
            }
            Operator::QuadDiamond if x.is_some() => bail!(Syntax, "a stencil takes no left argument"),
            Operator::QuadDiamond => {
                let windows = self.computed(g, &x, &y)?;
                self.stencil(f, &windows, y)
            }
            Operator::Dot => Ok(match x {
                Some(x) => self.inner_product(f, g, x, y)?,
                None => self.expand_minors(f, g, y)?,
            }
            .into()),
            Operator::StarDiaeresis => self.power(f, g, x, y),
            Operator::DiamondUnderbar => self.agenda(f, g, x, y),
            Operator::At => Ok(self.under(f, g, x, y)?.into()),
            _ => bail!(Syntax, "{} takes one operand", operator.glyph()),
        }
    }

    /// A right operand that says what to do: an array, or a function that computes one from the arguments.
    pub(crate) fn computed(&mut self, g: &Value, x: &Option<Value>, y: &Value) -> Result<Value> {
        let value = if form(g).is_some() { self.call(g, x.clone(), y.clone())? } else { g.clone() };
        self.check_fill(&value)?;
        Ok(value.plain().clone())
    }

    /// Calls an operand on prototypes, to learn the form of its result. If it fails, that is 0.
    fn sample(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let outer = std::mem::replace(&mut self.sampling, true);
        let outcome = self.apply(f, x, y).and_then(|returned| returned.or_empty(self));
        self.sampling = outer;
        match outcome {
            Err(error) if error.kind.is_catchable() => Ok(Value::zero(self.cx.numerics.default_float())),
            outcome => outcome.map(|value| value.plain().clone()),
        }
    }

    fn bitwise(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let mut table = [false; 4];
        for (row, holds) in table.iter_mut().enumerate().take(if x.is_some() { 4 } else { 2 }) {
            let result = self.call(f, x.as_ref().map(|_| Value::Bool(row >= 2)), Value::Bool(row % 2 == 1))?;
            *holds = result.plain().flag("the result of the operand of ᵇ")?;
        }
        scalar::bits(&self.cx, table, x.map(|x| x.plain().clone()), y.plain().clone())
    }
}
