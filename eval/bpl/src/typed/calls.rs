//! Translating calls. A primitive's result type is found by calling it on samples, so its rules have no second home.

use burin_array::{Context, Kind, Type, Value};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_jit::{self as ir, Binary};
use burin_primitives::scalar::{self, Conversion};
use burin_primitives::{Fixed, Options, native};

use super::shape::{MAX_VECTOR, Shape, atom, is_machine, register, word};
use super::statements::{Number, Symbolic, Train, Translation, Weak};
use super::unit::{Decline, Signature};
use crate::function::{Form, as_primitive, form, pervades};

/// A pure function of atoms.
#[derive(Clone, Copy)]
pub enum Operation {
    Primitive(Primitive),
    Inverse(Primitive),
    Marked(Primitive, Conversion),
    Convert(Conversion),
}

/// A call that compiled code leaves to the runtime.
pub struct Site {
    operation: Operation,
    x: Option<Type>,
    y: Type,
    result: Kind,
}

impl Site {
    /// None if the call fails, or gives another kind than the code expects.
    pub fn run(&self, cx: &Context, x: u64, y: u64) -> Option<u64> {
        let result = self.operation.run(cx, self.x.map(|of| atom(of, x)), atom(self.y, y))?;
        word(&result).filter(|_| result.kind() == self.result)
    }
}

impl Operation {
    fn run(self, cx: &Context, x: Option<Value>, y: Value) -> Option<Value> {
        match self {
            Self::Primitive(p) => burin_primitives::call(cx, p, x, y, &Options::default()),
            Self::Inverse(p) => {
                burin_primitives::invert(cx, p, x.map_or(Fixed::None, Fixed::Left), y, &Options::default())
            }
            Self::Marked(p, to) => scalar::marked(cx, p, to, x, y),
            Self::Convert(to) => scalar::convert(cx, to, y),
        }
        .ok()
    }
}

impl Translation<'_, '_> {
    pub fn call(&mut self, f: &Symbolic, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        if self.is_too_long() {
            return Err("it is too long".into());
        }
        self.shy = false;
        match f {
            Symbolic::Dfn(dfn) => {
                let x = x.unwrap_or(Symbolic::Absent);
                let signature = Signature { dfn: *dfn, x: self.shape(&x)?, y: self.shape(&y)? };
                self.call_procedure(signature, &x, &y)
            }
            Symbolic::Tacit(f) => self.call_tacit(f, x, y),
            Symbolic::Train(train) => self.call_train(train, x, y),
            _ => Err("it calls an array".into()),
        }
    }

    pub fn call_procedure(&mut self, signature: Signature, x: &Symbolic, y: &Symbolic) -> Result<Symbolic, Decline> {
        let procedure = self.compiler.procedure(signature)?;
        let returns = *self.compiler.returns.get(&signature).ok_or("it calls a dfn that can't be compiled")?;
        let arguments = self.flatten([(signature.x, x), (signature.y, y)]);
        let results = self.code.call(procedure, arguments, &returns.shape.types());
        (self.effects, self.shy) = (self.effects + 1, returns.shy);
        Ok(Symbolic::of(returns.shape, &results, self.effects))
    }

    fn call_train(&mut self, train: &Train, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        match train {
            Train::BoundLeft(..) | Train::BoundRight(..) if x.is_some() => Err("a call fails".into()),
            Train::BoundLeft(argument, f) => self.call(f, Some(argument.clone()), y),
            Train::BoundRight(f, argument) => self.call(f, Some(y), argument.clone()),
            Train::Atop(outer, inner) => {
                let inner = self.call(inner, x, y)?;
                self.call(outer, None, inner)
            }
            Train::Fork(left, middle, right) => {
                let (second, first) = (self.call(right, x.clone(), y.clone())?, self.call(left, x, y)?);
                self.call(middle, Some(first), second)
            }
            Train::Swapped(f) => self.call(f, Some(y.clone()), x.unwrap_or(y)),
        }
    }

    fn call_tacit(&mut self, f: &Value, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let tacit = |f: &Value| Symbolic::Tacit(f.clone());
        let pure = |f: &Value| as_primitive(f).filter(|&p| pervades(p, x.is_some()) && p.record().effects.is_empty());
        let train = match form(f) {
            _ if let Some(p) = pure(f) => return self.pervade(Operation::Primitive(p), x, y),
            Some(Form::Inverse(f)) if let Some(p) = pure(f) => return self.pervade(Operation::Inverse(p), x, y),
            Some(Form::Converted(f, to)) if let Some(p) = pure(f) => {
                return self.pervade(Operation::Marked(p, *to), x, y);
            }
            Some(Form::Primitive(p)) => return self.structural(*p, x, y),
            Some(Form::Monadic(Operator::Slash | Operator::SlashBar, f)) if x.is_none() => {
                return self.reduce(&tacit(f), y);
            }
            Some(Form::BoundLeft { argument, function }) => Train::BoundLeft(self.constant(argument)?, tacit(function)),
            Some(Form::BoundRight { function, argument }) => {
                Train::BoundRight(tacit(function), self.constant(argument)?)
            }
            Some(Form::Dyadic(Operator::Jot, outer, inner)) => Train::Atop(tacit(outer), tacit(inner)),
            Some(Form::Fork([left, middle, right])) => Train::Fork(tacit(left), tacit(middle), tacit(right)),
            Some(Form::Monadic(Operator::TildeDiaeresis, f)) if form(f).is_some() => Train::Swapped(tacit(f)),
            _ => return Err("it uses an operator or a system function".into()),
        };
        self.call_train(&train, x, y)
    }

    fn reduce(&mut self, f: &Symbolic, y: Symbolic) -> Result<Symbolic, Decline> {
        let Symbolic::Vector(items) = y else { return Err("it reduces something other than a short vector".into()) };
        let mut items = items.into_iter().rev().map(Symbolic::Atom);
        let last = items.next().ok_or("it reduces nothing")?;
        items.try_fold(last, |total, item| self.call(f, Some(item), total))
    }

    fn structural(&mut self, p: Primitive, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        use Symbolic::{Array, Atom, Vector};
        let items = |value| match value {
            Vector(items) => items.into_iter().map(Atom).collect(),
            other => vec![other],
        };
        match (x, p.glyph(), y) {
            (Some(x), '⊣', _) => Ok(x),
            (_, '⊢' | '⊣', y) => Ok(y),
            (None, '≢', Vector(items)) => self.constant(&Value::count(items.len())),
            (None, '≢', Array(variable, _)) => Ok(Atom(Number::strong(self.cell(variable, 0), Kind::Int))),
            (None, '↑', Vector(mut items)) => Ok(Atom(items.swap_remove(0))),
            (None, '⌽' | '⊖', Vector(items)) => Ok(Vector(items.into_iter().rev().collect())),
            (Some(x @ (Atom(_) | Vector(_))), ',', y @ (Atom(_) | Vector(_))) => {
                self.vector(items(x).into_iter().chain(items(y)))
            }
            (Some(position @ Atom(_)), '⌷' | '⊃', y) => self.read(&y, &[position]),
            (Some(positions @ Vector(_)), '⌷', y) => self.read(&y, &items(positions)),
            (_, glyph, _) => Err(format!("it uses {glyph} in a way that needs an array to be made")),
        }
    }

    pub fn pervade(&mut self, operation: Operation, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let numbers = |value| match value {
            Symbolic::Atom(number) => Ok((vec![number], false)),
            Symbolic::Vector(items) => Ok((items, true)),
            _ => Err("it does arithmetic on a large array"),
        };
        let (x, (y, is_vector)) = (x.map(numbers).transpose()?, numbers(y)?);
        let is_vector = is_vector || x.as_ref().is_some_and(|x| x.1);
        let (x, len) = (x.as_ref().map(|x| &x.0), x.as_ref().map_or(1, |x| x.0.len()).max(y.len()));
        if x.into_iter().chain([&y]).any(|items| items.len() != 1 && items.len() != len) {
            return Err("it pairs vectors of different lengths".into());
        }
        let results = (0..len).map(|at| self.on_atoms(operation, x.map(|x| &x[at % x.len()]), &y[at % y.len()]));
        let mut results = results.map(|it| it.map(Symbolic::Atom)).collect::<Result<Vec<_>, _>>()?;
        if is_vector { self.vector(results.into_iter()) } else { Ok(results.swap_remove(0)) }
    }

    fn on_atoms(&mut self, operation: Operation, x: Option<&Number>, y: &Number) -> Result<Number, Decline> {
        let cx = self.compiler.cx;
        let sample = |weak| {
            let (x, y) = (x.map(|x| x.sample(weak)), y.sample(weak));
            let shared = x.as_ref().map(|x| x.type_of().promote(y.type_of()).kind);
            let result = operation.run(cx, x, y).filter(|it| is_machine(it.kind()) && word(it).is_some());
            result.map(|result| (shared, result)).ok_or("a call fails, or gives a number that no register holds")
        };
        let ((shared, result), (shared_if_strong, if_strong)) = (sample(true)?, sample(false)?);
        let (kind, operands) = (result.kind(), || x.into_iter().chain([y]));
        if (shared, kind) != (shared_if_strong, if_strong.kind()) {
            return Err("it mixes widths with a number that may be weak".into());
        }
        if operands().all(|it| it.constant.is_some()) {
            return Ok(self.number(&result));
        }
        let (left, right) = (x.map(Number::native), y.native());
        let inline = match operation {
            Operation::Primitive(p) => native::call(&mut self.code, &cx.numerics, p, left, right, kind),
            _ => None,
        };
        let value = inline.unwrap_or_else(|| {
            self.compiler.pass.sites.push(Site { operation, x: left.map(|x| x.of), y: right.of, result: kind });
            self.code.ask(self.compiler.pass.sites.len() - 1, [x.unwrap_or(y).value, y.value], register(kind))
        });
        let flags = operands().filter_map(|it| if let Weak::Computed(flag) = it.weak { Some(flag) } else { None });
        let weak = match (result.type_of().weak, if_strong.type_of().weak) {
            (true, false) => flags
                .reduce(|a, b| self.code.function.binary(Binary::And, a, b))
                .map_or(Weak::Known(true), Weak::Computed),
            (weak, _) => Weak::Known(weak),
        };
        Ok(Number { value, kind, weak, constant: None })
    }

    /// A predicate's value, as a Boolean.
    pub fn flag(&mut self, value: Symbolic) -> Result<Number, Decline> {
        match value {
            Symbolic::Atom(flag) if flag.kind == Kind::Bool => Ok(flag),
            Symbolic::Atom(number) => {
                let (whole, [zero, one]) = (self.whole(&number)?, [0, 1].map(|bit| self.code.integer(bit)));
                let [is_zero, is_one] = [zero, one].map(|bit| self.code.function.test(ir::Test::Equal, whole, bit));
                let is_bit = self.code.function.binary(Binary::Or, is_zero, is_one);
                self.code.check(is_bit);
                Ok(Number::strong(is_one, Kind::Bool))
            }
            _ => Err("a predicate isn't an atom".into()),
        }
    }

    pub fn constant(&mut self, value: &Value) -> Result<Symbolic, Decline> {
        match Shape::of(Some(value)) {
            Shape::Atom { .. } => Ok(Symbolic::Atom(self.number(value))),
            Shape::Vector { .. } => Ok(Symbolic::Vector(value.items().map(|item| self.number(&item)).collect())),
            _ => Err("it has a literal that no registers hold".into()),
        }
    }

    fn number(&mut self, atom: &Value) -> Number {
        let value = match *atom {
            Value::Bool(holds) => self.code.boolean(holds),
            Value::Float(x, _) => self.code.function.constant(ir::Type::F64, x),
            _ => self.code.integer(word(atom).unwrap_or_default() as i64),
        };
        Number { value, kind: atom.kind(), weak: Weak::Known(atom.type_of().weak), constant: Some(atom.clone()) }
    }

    pub fn vector(&mut self, items: impl Iterator<Item = Symbolic>) -> Result<Symbolic, Decline> {
        let strong = |item| match item {
            Symbolic::Atom(it) => {
                Some(Number { weak: Weak::Known(false), constant: it.constant.map(Value::strong), ..it })
            }
            _ => None,
        };
        let items: Option<Vec<_>> = items.map(strong).collect();
        let is_simple = |items: &Vec<Number>| {
            (1..=MAX_VECTOR).contains(&items.len()) && items.iter().all(|it| it.kind == items[0].kind)
        };
        items.filter(is_simple).map(Symbolic::Vector).ok_or_else(|| "it makes a long, nested or mixed vector".into())
    }

    /// The shape of an argument or a result.
    pub fn shape(&self, value: &Symbolic) -> Result<Shape, Decline> {
        Ok(match value {
            Symbolic::Absent => Shape::Absent,
            Symbolic::Atom(Number { kind, weak: Weak::Known(weak), .. }) => {
                Shape::Atom { kind: *kind, weak: Some(*weak) }
            }
            Symbolic::Atom(Number { kind, .. }) => Shape::Atom { kind: *kind, weak: None },
            Symbolic::Vector(items) => Shape::Vector { kind: items[0].kind, len: items.len() },
            Symbolic::Array(at, _) if !self.compiler.outer.variables[*at].is_written => Shape::Array(*at),
            _ => return Err("it passes on a function, or an array that it writes to".into()),
        })
    }

    /// The registers of some values, as shapes that hold them lay them out.
    pub fn flatten<const N: usize>(&mut self, values: [(Shape, &Symbolic); N]) -> Vec<ir::Value> {
        let registers = |(shape, value): (Shape, &Symbolic)| match (shape, value) {
            (Shape::Atom { weak: None, .. }, Symbolic::Atom(number)) => match number.weak {
                Weak::Known(weak) => vec![number.value, self.code.boolean(weak)],
                Weak::Computed(weak) => vec![number.value, weak],
            },
            (_, Symbolic::Atom(number)) => vec![number.value],
            (_, Symbolic::Vector(items)) => items.iter().map(|it| it.value).collect(),
            _ => Vec::new(),
        };
        values.into_iter().flat_map(registers).collect()
    }
}

impl Number {
    /// Its value, or an ordinary one of its type. `weak` stands in for a weakness that is known only when running.
    fn sample(&self, weak: bool) -> Value {
        let of = Type { kind: self.kind, weak: if let Weak::Known(known) = self.weak { known } else { weak } };
        let ordinary = match self.kind {
            Kind::Char => 'a'.into(),
            kind if kind.is_float() => 1f64.to_bits(),
            _ => 1,
        };
        self.constant.clone().unwrap_or_else(|| atom(of, ordinary))
    }

    fn native(&self) -> native::Atom {
        let of = Type { kind: self.kind, weak: self.weak == Weak::Known(true) };
        native::Atom { value: self.value, of, known: self.constant.as_ref().and_then(Value::as_real) }
    }
}
