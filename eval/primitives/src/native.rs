//! Pervasive functions on atoms, as instructions for the compiler. Each follows the definition in `scalar`.
//!
//! A Boolean is held as one, any integer or character in 64 bits, and any float in 64 bits, already rounded.

use burin_array::arith::math;
use burin_array::{Kind, Numerics, TOLERANCE, Type};
use burin_glyphs::bpl::Primitive;
use burin_jit::{self as ir, Binary, Conversion, Function, Math, Procedure, Storage, Test, Unary, Value, Whole};

use crate::scalar::{self, Comparison, Dyad, Monad, is_tolerant, real, width};

/// A function of 64-bit floats that compiled code can call, whose body is an expression in `x` and `y`.
macro_rules! math {
    (|$x:pat_param, $y:ident| $body:expr) => {{
        extern "C" fn call($x: f64, $y: f64) -> f64 {
            $body
        }
        call as Math
    }};
}

/// An atom in compiled code.
#[derive(Clone, Copy, Debug)]
pub struct Atom {
    pub value: Value,
    pub of: Type,
    /// Its value, if that is a real number known when compiling.
    pub known: Option<f64>,
}

/// Emits a call whose result has the kind `result`. None means that it has no instructions, and the runtime must do it.
pub fn call(
    code: &mut Procedure,
    numerics: &Numerics,
    p: Primitive,
    x: Option<Atom>,
    y: Atom,
    result: Kind,
) -> Option<Value> {
    if x.iter().chain([&y]).any(|it| it.of.kind == Kind::F16) || result == Kind::F16 {
        return None;
    }
    let mut emitter = Emitter { code, numerics, result };
    match x {
        Some(x) => emitter.dyad(Dyad::of(p)?, x, y),
        None => emitter.monad(Monad::of(p)?, y),
    }
}

/// As [`call`], for a conversion.
pub fn convert(
    code: &mut Procedure,
    numerics: &Numerics,
    to: scalar::Conversion,
    y: Atom,
    result: Kind,
) -> Option<Value> {
    let mut emitter = Emitter { code, numerics, result };
    match (y.of.kind, result) {
        (Kind::Char, _) | (_, Kind::F16) => None,
        (from, _) if from.is_float() && !result.is_float() => {
            let is_plain = to == scalar::Conversion::To(Kind::Int) && width(result, numerics) == Kind::I64;
            is_plain.then(|| emitter.monad(Monad::Floor, y)).flatten()
        }
        _ => {
            let value = emitter.at(result, y);
            Some(emitter.narrow(result, value))
        }
    }
}

/// As [`call`], for a function of each pair of bits. Bit `2x + y` of the table is its result for `x` and `y`.
pub fn bits(code: &mut Procedure, table: i64, x: Atom, y: Atom, result: Kind) -> Option<Value> {
    let op = match table {
        0b1000 => Binary::And,
        0b1110 => Binary::Or,
        0b0110 => Binary::Xor,
        _ => return None,
    };
    (result.is_integer() && [x.of.kind, y.of.kind] == [result; 2]).then(|| code.function.binary(op, x.value, y.value))
}

struct Emitter<'a> {
    code: &'a mut Procedure,
    numerics: &'a Numerics,
    result: Kind,
}

impl Emitter<'_> {
    fn monad(&mut self, f: Monad, y: Atom) -> Option<Value> {
        let (kind, result) = (y.of.kind, self.result);
        let one = |code: &mut Procedure| Atom { value: code.integer(1), of: Type::weak(Kind::Int), known: Some(1.0) };
        Some(match f {
            Monad::Twice(f) if kind.is_number() => self.dyad(f, y, y)?,
            Monad::OneAfter(f) => {
                let one = one(self.code);
                self.dyad(f, y, one)?
            }
            Monad::OneBefore(f) => {
                let one = one(self.code);
                self.dyad(f, one, y)?
            }
            Monad::Not if kind == Kind::Bool => self.code.function.unary(Unary::Not, y.value),
            Monad::Negate | Monad::Magnitude if kind.is_number() => {
                let (op, y) = (if f == Monad::Negate { Unary::Negate } else { Unary::Abs }, self.at(result, y));
                let value = self.code.function.unary(op, y);
                self.narrow(result, value)
            }
            Monad::Floor | Monad::Ceiling if kind.is_exact() => self.at(result, y),
            Monad::Floor | Monad::Ceiling if kind.is_float() => {
                let flip = |it: &mut Function, y| if f == Monad::Ceiling { it.unary(Unary::Negate, y) } else { y };
                let flipped = flip(&mut self.code.function, y.value);
                let floor = self.floor(flipped, is_tolerant(y.of, y.of, y.of, self.numerics));
                let whole = flip(&mut self.code.function, floor);
                if result.is_float() { whole } else { self.code.convert(Conversion::ToInteger, whole) }
            }
            Monad::Sqrt if result.is_float() => {
                let (y, zero) = (self.at(result, y), self.float(0.0));
                let is_real = self.code.function.test(Test::LessEqual, zero, y);
                self.code.check(is_real);
                let root = self.code.function.unary(Unary::Sqrt, y);
                self.narrow(result, root)
            }
            Monad::Not if kind.is_number() => {
                let (y, zero, one) = (self.at(Kind::F64, y), self.float(0.0), self.float(1.0));
                let [is_zero, is_one] = [zero, one].map(|bit| self.code.function.test(Test::Equal, y, bit));
                let is_bit = self.binary(Binary::Or, is_zero, is_one);
                self.code.check(is_bit);
                is_zero
            }
            Monad::Sign if kind.is_number() && result.is_integer() => {
                let (y, zero) = (self.at(Kind::F64, y), self.float(0.0));
                let [above, below] = [(zero, y), (y, zero)].map(|(x, y)| {
                    let is_less = self.code.function.test(Test::Less, x, y);
                    self.code.convert(Conversion::Count, is_less)
                });
                self.binary(Binary::Subtract, above, below)
            }
            Monad::Exp => self.math(math!(|_, y| real::monad(Monad::Exp, false)(y)), y, y)?,
            Monad::Log => self.math(math!(|_, y| real::monad(Monad::Log, false)(y)), y, y)?,
            Monad::PiTimes => self.math(math!(|_, y| real::monad(Monad::PiTimes, false)(y)), y, y)?,
            _ => return None,
        })
    }

    fn dyad(&mut self, f: Dyad, x: Atom, y: Atom) -> Option<Value> {
        match (f, x.of.kind, y.of.kind) {
            (Dyad::Compare(test), Kind::Char, Kind::Char) => {
                return Some(compare(&mut self.code.function, test, x.value, y.value, false));
            }
            (Dyad::Subtract, Kind::Char, Kind::Char) if self.result == Kind::Int => {
                return Some(self.binary(Binary::Subtract, x.value, y.value));
            }
            (_, Kind::Char, _) | (_, _, Kind::Char) => return None,
            (Dyad::Compare(test), ..) => return Some(self.compare(test, x, y)),
            (Dyad::Min | Dyad::Lcm, Kind::Bool, Kind::Bool) => return Some(self.binary(Binary::And, x.value, y.value)),
            (Dyad::Max | Dyad::Gcd, Kind::Bool, Kind::Bool) => return Some(self.binary(Binary::Or, x.value, y.value)),
            (Dyad::Power, ..) if y.known == Some(2.0) && self.result == x.of.kind => {
                return self.dyad(Dyad::Multiply, x, x);
            }
            (Dyad::Power, ..) => return self.math(math!(|x, y| real::dyad(Dyad::Power, false)(x, y)), x, y),
            (Dyad::Gcd, ..) if self.numerics.tolerant() && !x.of.kind.is_fixed() && !y.of.kind.is_fixed() => {
                return self.math(math!(|x, y| of_finite(Dyad::Gcd, x, y)), x, y);
            }
            (Dyad::Lcm, ..) if self.numerics.tolerant() && !x.of.kind.is_fixed() && !y.of.kind.is_fixed() => {
                return self.math(math!(|x, y| of_finite(Dyad::Lcm, x, y)), x, y);
            }
            (Dyad::Circular(false), ..) if x.known.is_some() => {
                return self.math(math!(|x, y| real::monad(Monad::Circular(x as u8, false), false)(y)), x, y);
            }
            (
                Dyad::Add | Dyad::Subtract | Dyad::Multiply | Dyad::Divide | Dyad::Residue | Dyad::Min | Dyad::Max,
                ..,
            ) => {}
            _ => return None,
        }
        let (of, tolerant) = (self.result, is_tolerant(Type::strong(self.result), x.of, y.of, self.numerics));
        // Beside an infinity, an exact argument of ⌊ or ⌈ stays exact.
        let may_stay_exact =
            |exact: Atom, other: Atom| exact.of.kind.is_exact() && !other.known.is_some_and(f64::is_finite);
        let is_mixed_extreme = matches!(f, Dyad::Min | Dyad::Max) && (may_stay_exact(x, y) || may_stay_exact(y, x));
        if (x.of.kind.is_float() || y.of.kind.is_float()) && (is_mixed_extreme || f == Dyad::Residue && !tolerant) {
            return None;
        }
        let (a, b) = (self.fitted(of, x), self.fitted(of, y));
        let value = match f {
            Dyad::Add => self.binary(Binary::Add, a, b),
            Dyad::Subtract => self.binary(Binary::Subtract, a, b),
            Dyad::Multiply => self.binary(Binary::Multiply, a, b),
            Dyad::Min | Dyad::Max => extreme(&mut self.code.function, f == Dyad::Max, a, b),
            Dyad::Divide if !of.is_float() => self.divide_integers(a, b, y.known).0,
            Dyad::Divide if tolerant && y.known.is_none_or(|it| it == 0.0) => {
                tolerant_divide(&mut self.code.function, a, b)
            }
            Dyad::Divide => self.divide(a, b, y.known),
            _ if !of.is_float() => self.divide_integers(b, a, x.known).1,
            _ => self.residue(a, x.known, b),
        };
        Some(self.narrow(of, value))
    }

    fn compare(&mut self, test: Comparison, x: Atom, y: Atom) -> Value {
        let of = x.of.promote(y.of);
        let kind = if of.kind.is_exact() { Kind::I64 } else { of.kind };
        // Only 0 is near 0.
        let tolerant = is_tolerant(of, x.of, y.of, self.numerics) && x.known != Some(0.0) && y.known != Some(0.0);
        let (known, (x, y)) = ((x.known.and_then(near), y.known.and_then(near)), (self.at(kind, x), self.at(kind, y)));
        let ([x_least, x_most], [y_least, y_most]) = match known {
            (Some(range), _) if tolerant => (range.map(|end| self.float(end)), [y; 2]),
            (_, Some(range)) if tolerant => ([x; 2], range.map(|end| self.float(end))),
            _ => return compare(&mut self.code.function, test, x, y, tolerant),
        };
        let f = &mut self.code.function;
        match test {
            Comparison::Less | Comparison::GreaterEqual => compare(f, test, x_most, y_least, false),
            Comparison::LessEqual | Comparison::Greater => compare(f, test, x_least, y_most, false),
            Comparison::Equal | Comparison::NotEqual => {
                let (above, below) =
                    (f.test(Test::LessEqual, y_least, x_most), f.test(Test::LessEqual, x_least, y_most));
                let is_near = f.binary(Binary::And, above, below);
                if test == Comparison::Equal { is_near } else { f.unary(Unary::Not, is_near) }
            }
        }
    }

    /// Calls a function of 64-bit floats. The code fails on NaN, which may stand for a complex result.
    fn math(&mut self, f: Math, x: Atom, y: Atom) -> Option<Value> {
        if self.result != Kind::F64 || !x.of.kind.is_number() {
            return None;
        }
        let (x, y) = (self.at(Kind::F64, x), self.at(Kind::F64, y));
        let result = self.code.math(f, x, y);
        let is_real = self.code.function.test(Test::Equal, result, result);
        self.code.check(is_real);
        Some(result)
    }

    fn floor(&mut self, y: Value, tolerant: bool) -> Value {
        let floor = self.code.function.unary(Unary::Floor, y);
        if !tolerant {
            return floor;
        }
        let (one, half) = (self.float(1.0), self.float(0.5));
        let (next, fraction) = (self.binary(Binary::Add, floor, one), self.binary(Binary::Subtract, y, floor));
        let f = &mut self.code.function;
        let (is_nearer, is_near) = (f.test(Test::LessEqual, half, fraction), tolerant_test(f, Test::Equal, y, next));
        let rounds_up = f.binary(Binary::And, is_nearer, is_near);
        f.select(rounds_up, next, floor)
    }

    /// Dividing by a power of two is multiplying by its reciprocal, exactly, and quicker.
    fn divide(&mut self, x: Value, y: Value, known: Option<f64>) -> Value {
        match known.filter(|&y| is_power_of_two(y)) {
            Some(power) => {
                let reciprocal = self.float(power.recip());
                self.binary(Binary::Multiply, x, reciprocal)
            }
            None => self.binary(Binary::Divide, x, y),
        }
    }

    /// The floor of the quotient, and the rest, which has the sign of `y`.
    fn divide_integers(&mut self, x: Value, y: Value, known: Option<f64>) -> (Value, Value) {
        if let Some(power) = known.filter(|&y| is_power_of_two(y)).map(|y| y as i64) {
            let (shift, mask) = (self.code.integer(power.ilog2().into()), self.code.integer(power - 1));
            return (self.code.whole(Whole::ShiftRight, x, shift), self.binary(Binary::And, x, mask));
        }
        let (quotient, zero, one) =
            (self.code.whole(Whole::Quotient, x, y), self.code.integer(0), self.code.integer(1));
        let f = &mut self.code.function;
        let multiple = f.binary(Binary::Multiply, quotient, y);
        let rest = f.binary(Binary::Subtract, x, multiple);
        let signs = f.binary(Binary::Xor, rest, y);
        let (is_inexact, signs_differ) = (f.test(Test::NotEqual, rest, zero), f.test(Test::Less, signs, zero));
        let overshoots = f.binary(Binary::And, is_inexact, signs_differ);
        let (lower, wrapped) = (f.binary(Binary::Subtract, quotient, one), f.binary(Binary::Add, rest, y));
        (f.select(overshoots, lower, quotient), f.select(overshoots, wrapped, rest))
    }

    /// Tolerance matters only where the rest is nearly 0 or nearly `x`, without being 0. That is left to a call.
    fn residue(&mut self, x: Value, known: Option<f64>, y: Value) -> Value {
        let (quotient, zero, margin) = (self.divide(y, x, known), self.float(0.0), self.float(4.0 * TOLERANCE));
        let f = &mut self.code.function;
        let floor = f.unary(Unary::Floor, quotient);
        let below = f.binary(Binary::Multiply, x, floor);
        let (rest, size) = (f.binary(Binary::Subtract, y, below), f.unary(Unary::Abs, y));
        let (lack, slack) = (f.binary(Binary::Subtract, x, rest), f.binary(Binary::Multiply, margin, size));
        let (is_above, is_zero) = (f.test(Test::Less, slack, rest), f.test(Test::Equal, rest, zero));
        let (is_clear, is_below) = (f.binary(Binary::Or, is_above, is_zero), f.test(Test::Less, slack, lack));
        let is_plain = f.binary(Binary::And, is_clear, is_below);
        let (result, end, doubtful) = (self.code.variable(ir::Type::F64), self.code.block(), self.code.cold_block());
        self.code.set(result, rest);
        self.code.branch(is_plain, end, doubtful);
        self.code.start(doubtful);
        let exact = self.code.math(math!(|x, y| math::tolerant_residue(x, y)), x, y);
        self.code.set(result, exact);
        self.code.jump(end);
        self.code.start(end);
        self.code.get(result)
    }

    /// As [`Self::at`], failing if a weak integer doesn't fit a fixed kind.
    fn fitted(&mut self, kind: Kind, atom: Atom) -> Value {
        let value = self.at(kind, atom);
        if kind.is_fixed() && atom.of.kind == Kind::Int {
            let wrapped = self.narrow(kind, value);
            let fits = self.code.function.test(Test::Equal, wrapped, value);
            self.code.check(fits);
        }
        value
    }

    /// A number as an operand of a calculation in `kind`.
    fn at(&mut self, kind: Kind, atom: Atom) -> Value {
        let (own, mut value) = (atom.of.kind, atom.value);
        if own == Kind::Bool && kind != Kind::Bool {
            value = self.code.convert(Conversion::Count, value);
        }
        if own.is_exact() && kind.is_float() {
            value = self.code.convert(Conversion::ToFloat, value);
        }
        if kind == Kind::F32 && own != kind { self.narrow(kind, value) } else { value }
    }

    /// Wraps or rounds a result to its kind.
    fn narrow(&mut self, kind: Kind, value: Value) -> Value {
        let conversion = match width(kind, self.numerics) {
            Kind::U8 => Conversion::Wrap(Storage::U8),
            Kind::I16 => Conversion::Wrap(Storage::I16),
            Kind::I32 => Conversion::Wrap(Storage::I32),
            Kind::F32 => Conversion::Single,
            _ => return value,
        };
        self.code.convert(conversion, value)
    }

    fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        self.code.function.binary(op, x, y)
    }

    fn float(&mut self, value: f64) -> Value {
        self.code.function.constant(ir::Type::F64, value)
    }
}

/// A tolerant function that is an error for an infinity.
fn of_finite(f: Dyad, x: f64, y: f64) -> f64 {
    if x.is_finite() && y.is_finite() { real::dyad(f, true)(x, y) } else { f64::NAN }
}

fn is_power_of_two(y: f64) -> bool {
    (1.0..1e15).contains(&y) && y.fract() == 0.0 && (y as u64).is_power_of_two()
}

/// The least and the greatest float that equal an ordinary number, with tolerance.
fn near(x: f64) -> Option<[f64; 2]> {
    let end = |step: fn(f64) -> f64| {
        std::iter::successors(Some(x), |&it| Some(step(it))).take_while(|&it| math::tolerant_equal(it, x)).last()
    };
    (1e-200..1e200).contains(&x.abs()).then(|| Some([end(f64::next_down)?, end(f64::next_up)?]))?
}

fn compare(f: &mut Function, comparison: Comparison, x: Value, y: Value, tolerant: bool) -> Value {
    let (test, x, y) = match comparison {
        Comparison::Equal => (Test::Equal, x, y),
        Comparison::NotEqual => (Test::NotEqual, x, y),
        Comparison::Less => (Test::Less, x, y),
        Comparison::LessEqual => (Test::LessEqual, x, y),
        Comparison::Greater => (Test::Less, y, x),
        Comparison::GreaterEqual => (Test::LessEqual, y, x),
    };
    if tolerant { tolerant_test(f, test, x, y) } else { f.test(test, x, y) }
}

pub(crate) fn tolerant_test(f: &mut Function, test: Test, x: Value, y: Value) -> Value {
    let slack = slack(f, x, y);
    if test == Test::Less {
        let gap = f.binary(Binary::Subtract, y, x);
        return f.test(Test::Less, slack, gap);
    }
    let gap = f.binary(Binary::Subtract, x, y);
    let (gap, exactly) = match test {
        Test::LessEqual => (gap, f.test(test, x, y)),
        _ => (f.unary(Unary::Abs, gap), f.test(Test::Equal, x, y)),
    };
    let nearly = f.test(Test::LessEqual, gap, slack);
    let holds = f.binary(Binary::Or, exactly, nearly);
    if test == Test::NotEqual { f.unary(Unary::Not, holds) } else { holds }
}

/// How far apart two floats may be and still be equal.
fn slack(f: &mut Function, x: Value, y: Value) -> Value {
    let of = f.type_of(x);
    let (tolerance, most) = (f.constant(of, TOLERANCE), f.constant(of, f64::MAX));
    let (x, y) = (f.unary(Unary::Abs, x), f.unary(Unary::Abs, y));
    let x_is_larger = f.test(Test::Less, y, x);
    let larger = f.select(x_is_larger, x, y);
    let slack = f.binary(Binary::Multiply, tolerance, larger);
    let is_finite = f.test(Test::Less, slack, most);
    f.select(is_finite, slack, most)
}

/// Zero divided by zero is zero.
pub(crate) fn tolerant_divide(f: &mut Function, x: Value, y: Value) -> Value {
    let zero = f.constant(f.type_of(x), 0.0);
    let (x_is_zero, y_is_zero) = (f.test(Test::Equal, x, zero), f.test(Test::Equal, y, zero));
    let (both, quotient) = (f.binary(Binary::And, x_is_zero, y_is_zero), f.binary(Binary::Divide, x, y));
    f.select(both, zero, quotient)
}

/// The greater or the lesser number. Beside a NaN it is the other.
pub(crate) fn extreme(f: &mut Function, is_greater: bool, x: Value, y: Value) -> Value {
    let mut takes_y = if is_greater { f.test(Test::Less, x, y) } else { f.test(Test::Less, y, x) };
    if f.type_of(x).is_float() {
        let is_nan = f.test(Test::NotEqual, x, x);
        takes_y = f.binary(Binary::Or, takes_y, is_nan);
    }
    f.select(takes_y, y, x)
}
