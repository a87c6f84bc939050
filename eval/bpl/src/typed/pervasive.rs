//! Translating pervasive functions: on atoms, on the items of lists, and lazily on vectors.
//!
//! A result's type is found by calling the function on samples, so its rules have no second home.

use std::rc::Rc;

use burin_array::{Kind, Type, Value, limits};
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, Binary, Procedure, Test, Whole};
use burin_primitives::native;
use burin_primitives::scalar::Conversion;

use super::actions::Action;
use super::shape::{Shape, atom, bits, is_machine, register, storage};
use super::statements::Translation;
use super::symbolic::{Flag, Number, Symbolic};
use super::unit::Decline;
use crate::function::{Form, as_primitive, form, pervades};

/// Arithmetic on more items than this is left to the interpreter, which fuses it into loops of vectors.
pub const LARGE: usize = 4096;

/// The longest vector that is folded or searched by a loop of the code's own.
const SHORT: usize = 64;

/// A pure function of atoms.
#[derive(Clone)]
pub enum Operation {
    Call(Value),
    Convert(Conversion),
}

/// A vector that a loop can use without its being made.
pub struct Lazy {
    pub len: ir::Value,
    pub kind: Kind,
    items: Items,
    pub operands: Vec<Symbolic>,
}

enum Items {
    /// It gives each from those of the operands.
    Computed(Operation),
    /// They count up from this.
    Counted(i64),
    /// They are those of the only operand, from a position and with a stride.
    Viewed(ir::Value, ir::Value),
}

impl Lazy {
    pub fn counted(first: i64, len: ir::Value, kind: Kind) -> Symbolic {
        Symbolic::Lazy(Rc::new(Self { len, kind, items: Items::Counted(first), operands: Vec::new() }))
    }

    /// Some items of a simple array.
    pub fn viewed(array: &Symbolic, kind: Kind, [start, stride, len]: [ir::Value; 3]) -> Symbolic {
        Symbolic::Lazy(Rc::new(Self {
            len,
            kind,
            items: Items::Viewed(start, stride),
            operands: vec![array.borrowed()],
        }))
    }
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
        let operands: Vec<_> = x.into_iter().chain([y]).collect();
        self.expect_small(&operands)?;
        let items = |it: &Symbolic| it.as_atom().map(|it| vec![it.clone()]).or_else(|| it.as_simple_list());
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

    /// None unless the operands are vectors and atoms, and each item takes only instructions.
    fn lazily(&mut self, operation: &Operation, operands: &[Symbolic]) -> Option<Symbolic> {
        // An item is translated once on trial, to learn its kind.
        let mut trial = Procedure::new(&[ir::Type::Bool, ir::Type::I64, ir::Type::F64]);
        let stand_in = |it: &Symbolic| {
            let (kind, weak) = match self.shape(it) {
                Shape::Atom { kind, weak } => (kind, weak.map_or(Flag::Computed(trial.parameter(0)), Flag::Known)),
                Shape::Array { kind, rank: 1 } => (kind, Flag::Known(false)),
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
        let lengths: Vec<_> = operands.iter().filter_map(|it| self.length(it)).collect();
        let len = *lengths.first()?;
        if let [x, y] = lengths[..] {
            let agree = self.code.function.test(Test::Equal, x, y);
            self.assume(key, agree);
        }
        if !operands.iter().any(|it| matches!(it, Symbolic::Lazy(lazy) if matches!(lazy.items, Items::Computed(_)))) {
            let is_small = self.code.test(Test::LessEqual, len, LARGE as i64);
            self.assume(self.here.and(LARGE), is_small);
        }
        Some(Symbolic::Lazy(Rc::new(Lazy {
            len,
            kind,
            items: Items::Computed(operation.clone()),
            operands: operands.to_vec(),
        })))
    }

    /// `⍳` or `↦` of a count.
    pub fn count_up(&mut self, f: &Symbolic, count: &Number) -> Option<Symbolic> {
        let (Symbolic::Tacit(f), Kind::Int | Kind::F64, false) = (f, count.kind, self.is_refuted(self.here)) else {
            return None;
        };
        let one = Number { constant: None, ..count.clone() }.sample(true);
        let first = self.compiler.interpreter.call(f, None, one).ok()?.item(0);
        if first.kind() != count.kind || self.compiler.interpreter.cx.numerics.static_kinds {
            return None;
        }
        let (len, most) = (self.whole(count)?, self.code.integer(limits::MAX_ITEMS as i64));
        let is_count = self.code.whole(Whole::LessUnsigned, len, most);
        self.assume(self.here, is_count);
        Some(Lazy::counted(first.as_whole()?, len, count.kind))
    }

    /// Whether to loop over a simple vector here. The kernels are quicker on a long one.
    pub fn is_short(&mut self, vector: &Symbolic) -> bool {
        let (Symbolic::Boxed(boxed), key) = (vector, self.here.and(SHORT)) else { return false };
        let is_long = boxed.example.as_ref().is_some_and(|it| it.size() > SHORT) || self.is_refuted(key);
        let Some(len) = (!is_long).then(|| self.length(vector)).flatten() else { return false };
        let is_short = self.code.test(Test::LessEqual, len, SHORT as i64);
        self.assume(key, is_short);
        true
    }

    /// The first position of an atom in a simple vector of its kind, or else the length. It gives the length too.
    pub fn search(&mut self, vector: &Symbolic, atom: &Symbolic) -> Option<[ir::Value; 2]> {
        let kind = atom.as_atom().map(|it| it.kind).filter(|kind| matches!(kind, Kind::Char | Kind::Int))?;
        if self.shape(vector) != (Shape::Array { kind, rank: 1 }) || !self.is_short(vector) {
            return None;
        }
        let (len, index, [head, body, end]) =
            (self.length(vector)?, self.counter(0), [(); 3].map(|()| self.code.block()));
        let next = self.code.block();
        self.code.jump(head);
        self.code.start(head);
        let at = self.code.get(index);
        let goes_on = self.code.function.test(Test::Less, at, len);
        self.code.branch(goes_on, body, end);
        self.code.start(body);
        let item = self.item(vector, at).ok()?.as_atom()?.value;
        let is_it = self.code.function.test(Test::Equal, item, atom.as_atom()?.value);
        self.code.branch(is_it, end, next);
        self.code.start(next);
        let after = self.offset(at, 1);
        self.code.set(index, after);
        self.code.jump(head);
        self.code.start(end);
        Some([at, len])
    }

    /// The number of items of a simple array or a lazy vector.
    pub fn length(&mut self, array: &Symbolic) -> Option<ir::Value> {
        match array {
            Symbolic::Lazy(lazy) => Some(lazy.len),
            Symbolic::Boxed(boxed) if let Shape::Array { kind, .. } = boxed.shape => {
                let slot = self.slot(boxed.slot);
                Some(self.code.length(slot, storage(kind)))
            }
            _ => None,
        }
    }

    /// The item at a position in row-major order. An atom is at every position.
    pub fn item(&mut self, array: &Symbolic, at: ir::Value) -> Result<Symbolic, Decline> {
        let number = match array {
            Symbolic::Atom(number) => number.clone(),
            Symbolic::Lazy(lazy) => match &lazy.items {
                Items::Computed(operation) => {
                    let mut numbers = Vec::new();
                    for operand in &lazy.operands {
                        numbers.extend(self.item(operand, at)?.as_atom().cloned());
                    }
                    self.on_atoms(operation, &numbers).ok_or("an item can't be computed")?
                }
                Items::Counted(first) => {
                    let (whole, is_float) = (self.offset(at, *first), lazy.kind.is_float());
                    Number::strong(
                        if is_float { self.code.convert(ir::Conversion::ToFloat, whole) } else { whole },
                        lazy.kind,
                    )
                }
                &Items::Viewed(start, stride) => {
                    let along = self.code.function.binary(Binary::Multiply, at, stride);
                    let at = self.code.function.binary(Binary::Add, start, along);
                    return self.item(&lazy.operands[0], at);
                }
            },
            Symbolic::Boxed(boxed) if let Shape::Array { kind, .. } = boxed.shape => {
                let slot = self.slot(boxed.slot);
                Number::strong(self.code.load(slot, storage(kind), at), kind)
            }
            _ => {
                return self
                    .compute_one(Action::Item, vec![array.borrowed(), Symbolic::Atom(Number::strong(at, Kind::Int))]);
            }
        };
        Ok(Symbolic::Atom(if array.as_atom().is_some() { number } else { Number::strong(number.value, number.kind) }))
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

    /// What the runtime makes of a value, where that always has one kind.
    pub fn number_from(&mut self, action: Action, value: Symbolic, kind: Kind) -> Result<Number, Decline> {
        let (value, shape) = (self.made(value)?, Shape::Atom { kind, weak: Some(false) });
        let results = self.ask(super::run::Request::Compute(action), None, &[value], &[shape], self.here);
        results[0].as_atom().cloned().ok_or("a number is missing".into())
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
    fn sample(&self, weak: bool) -> Value {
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
