//! The steps for each monad.

use std::f64::consts::PI;

use burin_array::arith::{Binary, Elementary, Lane, Reg, Unary};
use burin_array::{Kind, Type, Value};

use super::{Plan, Term};
use crate::scalar::function::{arithmetic_type, float_type, is_tolerant, limits, width};
use crate::scalar::{Conversion, Dyad, Monad, complex, real, weak};

impl Plan<'_> {
    pub fn monad(&mut self, f: Monad, y: Term) -> Option<Term> {
        let kind = y.of.kind;
        match f {
            Monad::OneAfter(f) => self.dyad(f, y, Term::atom(weak(1))),
            _ if kind == Kind::Char => None,
            Monad::OneBefore(f) => self.dyad(f, Term::atom(weak(1)), y),
            Monad::Twice(f) => self.dyad(f, y.clone(), y),
            Monad::Not => {
                let flags = self.flags(&y)?;
                let result = self.graph.unary(Unary::Not, flags);
                self.boolean(result)
            }
            Monad::Approximate if kind.is_exact() => self.convert(Conversion::Real, y),
            Monad::Unfix if kind.is_fixed() => Some(Term { of: Type::strong(Kind::Int), ..y }),
            Monad::RealPart if kind.is_complex() => self.convert(Conversion::Real, y),
            Monad::Approximate | Monad::Unfix | Monad::RealPart => Some(y),
            Monad::Convert(to) => self.convert(to, y),
            _ if kind.is_complex() || f == Monad::Cis => self.complex_monad(f, y),
            Monad::Imaginary => Some(Term::atom(Value::zero(kind))),
            _ if kind.is_exact() => self.integer_monad(f, y),
            _ => self.real_monad(f, y),
        }
    }

    fn integer_monad(&mut self, f: Monad, mut y: Term) -> Option<Term> {
        let of = arithmetic_type(y.of);
        match f {
            Monad::Conjugate | Monad::Floor | Monad::Ceiling => Some(Term { of, ..y }),
            Monad::Negate => self.dyad(Dyad::Subtract, Term::atom(weak(0)), y),
            Monad::Magnitude if y.range.0 >= 0 => Some(Term { of, ..y }),
            Monad::Magnitude => {
                let (least, most) = self.measure(&mut y);
                let size = least.abs().max(most.abs());
                let ((_, top), _) = self.clip(of.kind, (0, size));
                let step = self.in_lane(&y, Lane::holding(-1, top));
                let result = self.graph.unary(Unary::Abs, step);
                self.exact(result, of, (0, size))
            }
            Monad::Sign => {
                let y = if y.range.0 < 0 { self.dyad(Dyad::Max, y, Term::atom(weak(-1)))? } else { y };
                self.dyad(Dyad::Min, y, Term::atom(weak(1)))
            }
            Monad::Factorial => None,
            _ => self.real_monad(f, y),
        }
    }

    fn real_monad(&mut self, f: Monad, y: Term) -> Option<Term> {
        let numerics = &self.cx.numerics;
        let (of, is_dynamic) = (float_type(y.of, numerics), !numerics.static_kinds);
        let tolerant = is_tolerant(of, of, y.of, numerics);
        let (op, lane) = match f {
            Monad::Conjugate => return Some(y),
            Monad::Floor | Monad::Ceiling => {
                let result = self.floor(&y, f == Monad::Ceiling);
                return if is_dynamic { self.saturate(result, Kind::Int) } else { self.approximate(result, of) };
            }
            Monad::Sign if is_dynamic => {
                let step = self.as_it_is(&y);
                let zero = self.number(step, 0.0);
                let [above, below] = [(zero, step), (step, zero)].map(|(x, y)| self.graph.binary(Binary::Less, x, y));
                let (above, below) = (self.boolean(above)?, self.boolean(below)?);
                return self.dyad(Dyad::Subtract, above, below);
            }
            Monad::PiTimes => {
                let step = self.rounded(&y, of.kind, Lane::F64);
                let pi = self.number(step, PI);
                let result = self.graph.binary(Binary::Multiply, pi, step);
                return self.approximate(result, of);
            }
            Monad::Negate => (Unary::Negate, Lane::of(of.kind)),
            Monad::Magnitude => (Unary::Abs, Lane::of(of.kind)),
            Monad::Sqrt => (Unary::Sqrt, Lane::of(of.kind)),
            _ => (elementary(f).map_or_else(|| Unary::Real(real::monad(f, tolerant)), Unary::Elementary), Lane::F64),
        };
        let step = self.rounded(&y, of.kind, lane);
        if is_dynamic && matches!(f, Monad::Sqrt | Monad::Log) {
            let zero = self.number(step, 0.0);
            let is_negative = self.graph.binary(Binary::Less, step, zero);
            self.graph.guard(is_negative);
        }
        if is_dynamic && matches!(f, Monad::Circular(1 | 2, true)) {
            let (one, size) = (self.number(step, 1.0), self.graph.unary(Unary::Abs, step));
            let is_beyond = self.graph.binary(Binary::Less, one, size);
            self.graph.guard(is_beyond);
        }
        let result = self.graph.unary(op, step);
        if matches!(f, Monad::Circular(0 | 8, _) | Monad::Circular(4 | 6 | 7, true) | Monad::LambertW) {
            self.guard_domain(&[step], result);
        }
        self.approximate(result, of)
    }

    fn complex_monad(&mut self, f: Monad, y: Term) -> Option<Term> {
        let of = float_type(y.of, &self.cx.numerics);
        let tolerant = is_tolerant(of, of, y.of, &self.cx.numerics);
        let (op, kind) = match f {
            _ if of.kind.real() != Kind::F64 => return None,
            Monad::Negate => (Unary::Negate, Kind::C64),
            Monad::Magnitude => (Unary::Measure(|y| y.norm()), Kind::F64),
            Monad::Imaginary => (Unary::Measure(|y| y.im), Kind::F64),
            Monad::Angle => (Unary::Measure(|y| y.arg()), Kind::F64),
            // These have exact results at real items, which only the real functions find.
            Monad::Factorial | Monad::Circular(..) => return None,
            _ => (Unary::Complex(complex::monad(f, tolerant)), Kind::C64),
        };
        let step = self.rounded(&y, Kind::C64, Lane::Complex);
        let result = self.graph.unary(op, step);
        self.approximate(result, Type { kind, ..of })
    }

    fn convert(&mut self, to: Conversion, y: Term) -> Option<Term> {
        let (from, numerics) = (y.of.kind, &self.cx.numerics);
        let kind = match to {
            Conversion::To(Kind::Ratio) => return None,
            Conversion::To(_) if from.is_complex() => return None,
            Conversion::To(kind) => kind,
            Conversion::Real => float_type(Type::strong(from.real()), numerics).kind,
        };
        let of = Type::strong(kind);
        if kind == from {
            Some(y)
        } else if kind.is_float() {
            let step = self.in_lane(&y, Lane::of(kind));
            self.approximate(step, of)
        } else if from.is_float() {
            let floor = self.floor(&y, false);
            self.saturate(floor, kind)
        } else {
            let step = self.as_it_is(&y);
            self.exact(step, of, y.wide_range())
        }
    }

    /// The floor of floats, as floats. The ceiling is the floor in a mirror.
    fn floor(&mut self, y: &Term, is_ceiling: bool) -> Reg {
        let op = if is_tolerant(y.of, y.of, y.of, &self.cx.numerics) { Unary::TolerantFloor } else { Unary::Floor };
        let ops: &[Unary] = if is_ceiling { &[Unary::Negate, op, Unary::Negate] } else { &[op] };
        let step = self.as_it_is(y);
        ops.iter().fold(step, |step, &op| self.graph.unary(op, step))
    }

    /// Whole floats as integers of a kind.
    fn saturate(&mut self, wholes: Reg, kind: Kind) -> Option<Term> {
        let (least, most) = limits(kind, &self.cx.numerics);
        let step = self.graph.convert(Lane::of(width(kind, &self.cx.numerics)), wholes);
        self.exact(step, Type::strong(kind), (least.into(), most.into()))
    }
}

fn elementary(f: Monad) -> Option<Elementary> {
    Some(match f {
        Monad::Exp => Elementary::Exp,
        Monad::Log => Elementary::Log,
        Monad::Circular(1, false) => Elementary::Sin,
        Monad::Circular(2, false) => Elementary::Cos,
        Monad::Circular(3, false) => Elementary::Tan,
        Monad::Circular(5, false) => Elementary::Sinh,
        Monad::Circular(6, false) => Elementary::Cosh,
        Monad::Circular(7, false) => Elementary::Tanh,
        Monad::Circular(1, true) => Elementary::Asin,
        Monad::Circular(2, true) => Elementary::Acos,
        Monad::Circular(3, true) => Elementary::Atan,
        _ => return None,
    })
}
