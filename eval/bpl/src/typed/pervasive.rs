//! Translating pervasive functions: on atoms, on the items of lists, and lazily on simple arrays.
//!
//! A result's type is found by calling the function on samples, so its rules have no second home.

use burin_array::{Kind, Type, Value};
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, Binary, Procedure, Test, Whole};
use burin_primitives::native;
use burin_primitives::scalar::Conversion;

use super::actions::Action;
use super::lazy::{Lazy, SHORT};
use super::shape::{Shape, atom, bits, is_machine, register};
use super::statements::Translation;
use super::symbolic::{Flag, Number, Symbolic};
use super::unit::Decline;
use crate::function::{Form, as_primitive, form, pervades};

/// A pure function of atoms.
#[derive(Clone)]
pub enum Operation {
    Call(Value),
    Convert(Conversion),
}

impl Operation {
    pub fn of(f: &Value, is_dyadic: bool) -> Option<Self> {
        let inner = match form(f)? {
            Form::Inverse(inner) | Form::Converted(inner, _) | Form::Monadic(Operator::SuperscriptB, inner) => inner,
            _ => f,
        };
        let is_pure = as_primitive(inner).is_some_and(|p| pervades(p, is_dyadic) && p.record().effects.is_empty());
        is_pure.then(|| Self::Call(f.clone()))
    }
}

impl Translation<'_, '_> {
    pub fn pervade(&mut self, operation: &Operation, x: Option<Symbolic>, y: Symbolic) -> Result<Symbolic, Decline> {
        let mut operands: Vec<_> = x.into_iter().chain([y]).collect();
        self.expect_small(&operands)?;
        if let Some(len @ 2..) = operands.iter().find_map(|it| Some(it.as_simple_list()?.len())) {
            for operand in &mut operands {
                *operand = self.as_list(operand, len)?.unwrap_or_else(|| operand.clone());
            }
        }
        let items = |it: &Symbolic| it.as_flat_list().or_else(|| it.as_numbers());
        if let Some(all) = operands.iter().map(items).collect::<Option<Vec<_>>>()
            && let len = all.iter().map(Vec::len).max().unwrap_or(1)
            && all.iter().all(|items| items.len() == 1 || items.len() == len)
        {
            let is_atom = operands.iter().all(|it| it.as_atom().is_some());
            let at = |at: usize| all.iter().map(|items| items[at % items.len()].clone()).collect::<Vec<_>>();
            let mut results = Vec::new();
            for numbers in (0..len).map(at) {
                results.push(match self.on_atoms(operation, &numbers) {
                    Some(number) => Symbolic::Atom(number),
                    None => self.by_call(operation, numbers.into_iter().map(Symbolic::Atom).collect())?,
                });
            }
            // Where some item is complex, the interpreter may make all of them so.
            match results.iter().all(|it| it.as_atom().is_some()) {
                _ if is_atom => return Ok(results.swap_remove(0)),
                true => return self.list(results),
                false => {}
            }
        }
        let lazy = self.lazily(operation, &operands);
        lazy.map_or_else(|| self.by_call(operation, operands).inspect(|_| self.assume_small()), Ok)
    }

    fn by_call(&mut self, operation: &Operation, mut operands: Vec<Symbolic>) -> Result<Symbolic, Decline> {
        match operation {
            Operation::Convert(to) => self.compute_one(Action::Convert(*to), operands),
            Operation::Call(f) => {
                operands.insert(0, Symbolic::Tacit(f.clone()));
                self.compute_one(Action::Call, operands)
            }
        }
    }

    /// None unless the operands are atoms and simple arrays of one rank, and each item takes only instructions.
    fn lazily(&mut self, operation: &Operation, operands: &[Symbolic]) -> Option<Symbolic> {
        let ranks: Vec<_> = operands.iter().filter_map(|it| it.shape().rank()).collect();
        if ranks.first() != ranks.last() || !self.suits_loop(operands) {
            return None;
        }
        // An item is translated once on trial, to learn its kind.
        let mut trial = Procedure::new(&[ir::Type::Bool, ir::Type::I64, ir::Type::F64]);
        let stand_in = |it: &Symbolic| {
            let (kind, weak) = match it.shape() {
                Shape::Atom { kind, weak } => (kind, weak.map_or(Flag::Computed(trial.parameter(0)), Flag::Known)),
                Shape::Array { kind, .. } => (kind, Flag::Known(false)),
                _ => return None,
            };
            let at = [ir::Type::Bool, ir::Type::I64, ir::Type::F64].iter().position(|&of| of == register(kind))?;
            Some(Number {
                value: trial.parameter(at),
                kind,
                weak,
                constant: it.as_atom().and_then(|it| it.constant.clone()),
            })
        };
        let numbers: Vec<_> = operands.iter().map(stand_in).collect::<Option<_>>()?;
        std::mem::swap(&mut self.code, &mut trial);
        let item = self.on_atoms(operation, &numbers);
        self.code = trial;
        let (kind, key) = (item?.kind, self.here.and(Test::Equal));
        if self.is_refuted(key) {
            return None;
        }
        let all: Vec<_> = operands.iter().filter_map(|it| self.axes(it)).collect();
        if let [x, y] = &all[..] {
            for (&x, &y) in x.iter().zip(y) {
                let agree = self.code.function.test(Test::Equal, x, y);
                self.assume(key, agree);
            }
        }
        let axes = all.into_iter().next()?;
        let len = self.product(&axes);
        self.limit_loop(len, operands);
        let example = operands.iter().find_map(|it| it.seen_beyond(SHORT));
        Some(Lazy { example, ..Lazy::computed(operation.clone(), operands.to_vec(), kind, axes, len) }.into())
    }

    /// None unless there are instructions for it.
    pub fn on_atoms(&mut self, operation: &Operation, operands: &[Number]) -> Option<Number> {
        let (y, x) = operands.split_last().map(|(y, x)| (y, x.first()))?;
        let mut run = |x, y| match operation {
            Operation::Call(f) => self.compiler.interpreter.call(f, x, y).ok(),
            Operation::Convert(to) => self.compiler.interpreter.convert(*to, y).ok(),
        };
        let mut sample = |weak| {
            let (x, y) = (x.map(|x| x.sample(weak)), y.sample(weak));
            let shared = x.as_ref().map(|x| x.type_of().promote(y.type_of()).kind);
            Some((shared, run(x, y).filter(|it| is_machine(it.kind()) && bits(it).is_some())?))
        };
        let ((shared, result), (shared_if_strong, if_strong)) = (sample(true)?, sample(false)?);
        let kind = Some(result.kind()).filter(|&kind| (shared, kind) == (shared_if_strong, if_strong.kind()))?;
        if operands.iter().all(|it| it.constant.is_some()) {
            return Some(self.number(&result));
        }
        let (left, right) = (x.map(Number::native), y.native());
        let value = match operation {
            Operation::Convert(to) => {
                native::convert(&mut self.code, &self.compiler.interpreter.cx.numerics, *to, right, kind)
            }
            Operation::Call(f) if let Some(Form::Monadic(..)) = form(f) => {
                // The four pairs of bits in these give its truth table.
                let table = run(Some(Value::int(0b1100)), Value::int(0b1010))?.as_whole()?;
                native::bits(&mut self.code, table, left?, right, kind)
            }
            Operation::Call(f) => native::call(
                &mut self.code,
                &self.compiler.interpreter.cx.numerics,
                as_primitive(f)?,
                left,
                right,
                kind,
            ),
        }?;
        let flags = operands.iter().filter_map(|it| if let Flag::Computed(flag) = it.weak { Some(flag) } else { None });
        let weak = match (result.type_of().weak, if_strong.type_of().weak) {
            (true, false) => flags
                .reduce(|a, b| self.code.function.binary(Binary::And, a, b))
                .map_or(Flag::Known(true), Flag::Computed),
            (weak, _) => Flag::Known(weak),
        };
        Some(Number { value, kind, weak, constant: None })
    }

    /// A predicate's value, as a Boolean.
    pub fn condition(&mut self, value: Symbolic) -> Result<Number, Decline> {
        match self.present(value)? {
            Symbolic::Atom(flag) if flag.kind == Kind::Bool => Ok(flag),
            Symbolic::Atom(number) => {
                let (whole, two) = (self.whole(&number).ok_or("a predicate is a character")?, self.code.integer(2));
                let is_bit = self.code.whole(Whole::LessUnsigned, whole, two);
                self.code.check(is_bit);
                Ok(Number::strong(self.code.test(Test::Equal, whole, 1), Kind::Bool))
            }
            other => self.number_from(Action::Flag, other, Kind::Bool),
        }
    }

    /// A number as an integer, unless it is a character. The code fails unless it is exactly whole.
    pub fn whole(&mut self, number: &Number) -> Option<ir::Value> {
        match number.kind {
            Kind::Char => None,
            Kind::Bool => Some(self.code.convert(ir::Conversion::Count, number.value)),
            _ if let Some(whole) = number.constant.as_ref().and_then(Value::as_whole) => Some(self.code.integer(whole)),
            kind if kind.is_float() => {
                let whole = self.code.convert(ir::Conversion::ToInteger, number.value);
                let again = self.code.convert(ir::Conversion::ToFloat, whole);
                let is_whole = self.code.function.test(Test::Equal, again, number.value);
                self.code.check(is_whole);
                Some(whole)
            }
            _ => Some(number.value),
        }
    }

    pub fn number(&mut self, atom: &Value) -> Number {
        let value = match *atom {
            Value::Bool(holds) => self.code.boolean(holds),
            Value::Float(x, _) => self.code.function.constant(ir::Type::F64, x),
            _ => self.code.integer(bits(atom).unwrap_or_default() as i64),
        };
        Number { value, kind: atom.kind(), weak: Flag::Known(atom.type_of().weak), constant: Some(atom.clone()) }
    }
}

impl Number {
    /// Its value, or an ordinary one of its type. `weak` stands in for a weakness that is known only when running.
    pub fn sample(&self, weak: bool) -> Value {
        let ordinary = match self.kind {
            Kind::Char => 'a'.into(),
            kind if kind.is_float() => 1f64.to_bits(),
            _ => 1,
        };
        let of = Type { kind: self.kind, weak: self.weak.known().unwrap_or(weak) };
        self.constant.clone().unwrap_or_else(|| atom(of, ordinary))
    }

    fn native(&self) -> native::Atom {
        let of = Type { kind: self.kind, weak: self.weak == Flag::Known(true) };
        native::Atom { value: self.value, of, known: self.constant.as_ref().and_then(Value::as_real) }
    }
}
