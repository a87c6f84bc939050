//! Translating calls of the functions that trains and operators make, and the steps that make them.

use burin_analysis_bpl::hir::Mark;
use burin_analysis_bpl::step::{Category, Op};
use burin_array::{Kind, Type, Value};
use burin_eval_core::error;
use burin_glyphs::Effect;
use burin_glyphs::bpl::{Operator, System};

use super::actions::Action;
use super::effects::{is_closed, is_recorded};
use super::pervasive::Operation;
use super::shape::{Maker, Shape};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Flag, Hold, Symbolic};
use super::unit::Decline;
use crate::function::{Form, as_primitive, category, form};
use crate::{literal, operators};

type Call = (Symbolic, Option<Symbolic>, Symbolic);

impl Translation<'_, '_> {
    /// The result is absent if the function gives none.
    pub fn call(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let (f, x, y) = self.ready(f, x, y)?;
        self.call_parts(&f, x, y)
    }

    /// The same, for the call that a loop is there to make.
    pub fn call_operand(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let (f, x, y) = self.ready(f, x, y)?;
        if self.fits_in_place(&f) { self.call_in_place(f, x, y) } else { self.call_parts(&f, x, y) }
    }

    /// A call whose result is needed.
    pub fn value_of(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        self.call(f, x, y).and_then(|result| self.present(result))
    }

    pub fn operand_value(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        self.call_operand(f, x, y).and_then(|result| self.present(result))
    }

    /// A dfn may write to any place, so nothing that outlasts its call may be borrowed from one.
    fn ready(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Call, Decline> {
        self.count_work()?;
        self.shy = Flag::Known(false);
        if x.iter().chain([&y]).any(Symbolic::is_function) {
            return Err("it passes a function as an argument".into());
        }
        if !f.has_dfn() {
            return Ok((f.clone(), x, y));
        }
        let is_volatile = &|it: &Boxed| it.hold == Hold::Volatile;
        self.settle(is_volatile)?;
        let (f, y) = (self.detach(f.clone(), is_volatile)?, self.detach(y, is_volatile)?);
        Ok((f.borrowed(), x.map(|x| self.detach(x, is_volatile)).transpose()?, y))
    }

    fn call_parts(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let expanded;
        let (maker, parts) = match f {
            _ if f.is_dfn() => {
                return self.call_dfn(f.clone(), x.unwrap_or(Symbolic::Absent), y, false);
            }
            Symbolic::Tacit(it) if let Some(operation) = Operation::of(it, x.is_some()) => {
                return self.pervade(&operation, x, y);
            }
            Symbolic::Tacit(it) if let Some(primitive) = as_primitive(it) => {
                return self.structural(f, primitive, x, y);
            }
            Symbolic::Tacit(it) if let Some((maker, parts)) = Maker::of(it) => {
                expanded = parts.iter().map(|it| self.constant(it)).collect::<Result<Vec<_>, _>>()?;
                (maker, &expanded)
            }
            Symbolic::Tacit(it)
                if let Some(&Form::System(function)) = form(it)
                    && is_recorded(function, x.is_some()) =>
            {
                return self.call_outside(Request::Outside(function, self.dfn_number().map(|_| self.dfn().root)), x, y);
            }
            Symbolic::Tacit(it)
                if let (Some(Form::System(System::Ucs)), None) = (form(it), &x)
                    && let Some(result) = self.code_point(&y) =>
            {
                return Ok(result);
            }
            Symbolic::Built(maker, parts) if *maker != Maker::List => (*maker, parts),
            Symbolic::Tacit(_) => return self.call_runtime(f, x, y),
            _ => return Ok(f.borrowed()),
        };
        let again = |x: &Option<Symbolic>| x.as_ref().map(Symbolic::borrowed);
        match (maker, &parts[..], x) {
            (Maker::BoundLeft, [argument, f], None) => self.call(f, Some(argument.borrowed()), y),
            (Maker::BoundRight, [f, argument], None) => self.call(f, Some(y), argument.borrowed()),
            (Maker::Fork, [left, middle, right], x) => {
                let second = self.value_of(right, again(&x), y.borrowed())?;
                let second = self.detach(second, &|_| true)?;
                let first = self.value_of(left, x, y)?;
                self.call(middle, Some(first), second)
            }
            (Maker::Converted(to), [f], x) if f.has_dfn() => {
                let result = self.value_of(f, x, y)?;
                self.pervade(&Operation::Convert(to), None, result).inspect(|_| self.shy = Flag::Known(false))
            }
            (Maker::Monadic(Operator::TildeDiaeresis), [f], x) if f.is_function() => match x {
                Some(x) => self.call(f, Some(y), x),
                None => self.call(f, Some(y.borrowed()), y.borrowed()),
            },
            (Maker::Monadic(Operator::TildeDiaeresis), [constant], _) => Ok(constant.borrowed()),
            (Maker::Dyadic(Operator::Jot), [outer, inner], x) => {
                let inner = self.value_of(inner, x, y)?;
                self.call(outer, None, inner)
            }
            (Maker::Dyadic(Operator::RightTailArrow), [f, g], x) => {
                let left = self.value_of(f, None, x.unwrap_or_else(|| y.borrowed()))?;
                self.call(g, Some(left), y.borrowed())
            }
            (Maker::Dyadic(Operator::LeftTailArrow), [f, g], x) => {
                let right = self.value_of(g, None, y.borrowed())?;
                self.call(f, x.or(Some(y.borrowed())), right)
            }
            (Maker::Dyadic(Operator::CircleDiaeresis), [f, g], x) => {
                let (y, x) = (self.value_of(g, None, y)?, x.map(|x| self.value_of(g, None, x)).transpose()?);
                self.call(f, x, y)
            }
            (Maker::Dyadic(Operator::CircleSlash), [f, g], x) => self.call(if x.is_some() { g } else { f }, x, y),
            (Maker::Dyadic(Operator::At), [f, g], x) if f.has_dfn() && find_effect(g, true).is_none() => {
                self.under(f, g, x, y)
            }
            (Maker::Monadic(operator) | Maker::Dyadic(operator), _, x) if self.has_loop(operator, parts, &x, &y) => {
                self.operator(operator, parts, x, y)
            }
            (.., x) => self.call_runtime(f, x, y),
        }
    }

    pub fn call_runtime(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        if let Some(spelling) = find_effect(f, false) {
            return Err(format!("it uses {spelling}, whose effects can't be taken back"));
        }
        self.compute_one(Action::Call, [f.borrowed()].into_iter().chain(x).chain([y]).collect())
    }

    fn call_outside(&mut self, request: Request, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let operands = x.into_iter().chain([y]).map(|it| self.made(it)).collect::<Result<Vec<_>, _>>()?;
        let guesses = [Kind::F64, Kind::Bool].map(|kind| Shape::Atom { kind, weak: Some(false) });
        let mut results = self.guess(request, &operands, &guesses);
        self.shy = results[1].as_atom().map_or(Flag::Known(false), |shy| Flag::Computed(shy.value));
        Ok(results.swap_remove(0))
    }

    /// `⍎y`. The code fails on text that needs a frame.
    pub fn execute(&mut self, y: Symbolic) -> Result<Symbolic, Decline> {
        if self.constant_of(&y).is_some_and(|text| !is_closed(&text)) {
            return Err("it uses ⍎ on more than glyphs and literals".into());
        }
        let (y, number) = (self.made(y)?, Shape::Atom { kind: Kind::F64, weak: None });
        Ok(self.guess(Request::Compute(Action::Execute), &[y], &[number]).swap_remove(0))
    }

    /// `f@g`. The runtime selects the part, and selects it again to put the result there.
    fn under(&mut self, f: &Symbolic, g: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let (sides, y) = (1 + usize::from(x.is_some()), self.made(y)?);
        let operands = [g.borrowed()].into_iter().chain(x).chain([y.borrowed()]).collect();
        let mut parts = self.compute(Action::Part, operands, sides)?;
        let (part, x) = (parts.remove(sides - 1), parts.pop());
        let changed = self.value_of(f, x, part)?;
        self.shy = Flag::Known(false);
        self.compute_one(Action::Put, vec![g.borrowed(), y, changed])
    }

    /// Carries out a step that makes a function from other values.
    pub fn derive(&mut self, op: &Op) -> Result<Symbolic, Decline> {
        let constant =
            &mut |at: usize| self.constant_of(&self.values[at]).ok_or_else(|| error!(Value, "not a constant"));
        if let Ok(Some(function @ Value::Function(_))) = operators::form_function(op, constant) {
            return Ok(Symbolic::Tacit(function));
        }
        let parts = self.all_used(&op.operands())?.into_iter();
        let mut parts = parts.map(|it| self.forced(it)).collect::<Result<Vec<_>, _>>()?;
        let is_operand = |it: &Symbolic| matches!(self.category(it), Category::Subject | Category::Function);
        let maker = match op {
            Op::BindLeft { .. } => Maker::BoundLeft,
            Op::Atop { .. } => Maker::Dyadic(Operator::Jot),
            Op::Fork { .. } => Maker::Fork,
            Op::Supply { .. } if is_operand(&parts[1]) => Maker::Supplied,
            Op::MarkFunction { mark: Mark::Convert(to), .. } => Maker::Converted(literal::conversion(*to)),
            Op::MarkFunction { mark: Mark::Power(count @ 0..), .. } => {
                parts.push(self.constant(&Value::Int(*count, Type::weak(Kind::Int)))?);
                Maker::Dyadic(Operator::StarDiaeresis)
            }
            Op::Derive { .. } if is_operand(&parts[0]) => {
                return self.apply_operator(parts[0].clone(), parts[1].clone());
            }
            _ => return Err("it makes a function in a way that isn't compiled".into()),
        };
        Ok(Symbolic::Built(maker, parts))
    }

    fn apply_operator(&mut self, left: Symbolic, operator: Symbolic) -> Result<Symbolic, Decline> {
        let (operator, right) = match operator {
            Symbolic::Built(Maker::Supplied, parts) => (parts[0].clone(), Some(parts[1].clone())),
            Symbolic::Tacit(ref it) if let Some(Form::Supplied { operator, right }) = form(it) => {
                (Symbolic::Tacit(operator.clone()), Some(self.constant(right)?))
            }
            bare => (bare, None),
        };
        let constant = self.constant_of(&operator);
        let Some(&Form::Operator(glyph)) = constant.as_ref().and_then(form) else {
            return Ok(Symbolic::Built(Maker::Derived, [operator, left].into_iter().chain(right).collect()));
        };
        let constantly = |it: Symbolic| match it.is_function() {
            true => it,
            false => Symbolic::Built(Maker::Monadic(Operator::TildeDiaeresis), vec![it]),
        };
        let (maker, parts) = match (glyph.glyph(), left.is_function(), right) {
            ('↣', false, Some(right)) => (Maker::BoundLeft, vec![left, constantly(right)]),
            ('↢', _, Some(right)) if !right.is_function() => (Maker::BoundRight, vec![constantly(left), right]),
            ('⍚', ..) | ('/' | '⌿' | '\\' | '⍀', false, _) => {
                return Err("it has an operand that isn't compiled".into());
            }
            ('∘' | '⍥' | '⊘' | '.', _, Some(right)) => {
                (Maker::Dyadic(glyph), vec![constantly(left), constantly(right)])
            }
            (.., Some(right)) => (Maker::Dyadic(glyph), vec![constantly(left), right]),
            ('⍨', ..) => (Maker::Monadic(glyph), vec![left]),
            _ => (Maker::Monadic(glyph), vec![constantly(left)]),
        };
        Ok(Symbolic::Built(maker, parts))
    }

    pub fn category(&self, value: &Symbolic) -> Category {
        match *value {
            Symbolic::Tacit(ref function) => category(function),
            Symbolic::Dfn(dfn) => self.compiler.dfns[dfn].text.kind.into(),
            Symbolic::Built(Maker::Closure(at), _) => self.category(&Symbolic::Dfn(self.compiler.closures[at].0)),
            Symbolic::Built(Maker::Supplied, _) => Category::MonadicOperator,
            _ if value.is_function() => Category::Function,
            _ => Category::Subject,
        }
    }
}

/// A function in `f` that has an effect. Draws of random numbers can be taken back, and count only if `with_draws`.
fn find_effect(f: &Symbolic, with_draws: bool) -> Option<&'static str> {
    let of_form = |form: &Form| {
        let record = match form {
            Form::Primitive(primitive) => primitive.record(),
            Form::System(function) => function.record(),
            Form::Native(_) => return with_draws.then_some("a generator"),
            _ => return None,
        };
        record.effects.iter().any(|it| with_draws || *it != Effect::Random).then_some(record.spelling)
    };
    if let Symbolic::Tacit(f) = f {
        find_form(f, &of_form)
    } else {
        f.parts().iter().find_map(|it| find_effect(it, with_draws))
    }
}

/// Looks at each function that is part of a value.
pub fn find_form<T>(f: &Value, look: &dyn Fn(&Form) -> Option<T>) -> Option<T> {
    look(form(f)?).or_else(|| form(f)?.parts().into_iter().find_map(|part| find_form(part, look)))
}
