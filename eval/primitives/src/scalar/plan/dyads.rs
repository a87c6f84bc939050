//! The steps for each dyad.

use burin_array::arith::{Binary, Lane, Reg, Unary, math};
use burin_array::{Kind, TOLERANCE, Type, Value};

use super::{Place, Plan, Term};
use crate::scalar::function::{is_tolerant, width};
use crate::scalar::{Comparison, Dyad, Monad, atom, complex, integer, real};

impl Plan<'_> {
    pub fn dyad(&mut self, f: Dyad, x: Term, y: Term) -> Option<Term> {
        if x.of.kind == Kind::Char || y.of.kind == Kind::Char {
            return self.characters(f, x, y);
        }
        let of = f.domain(x.of, y.of, &self.cx.numerics);
        let misfits = |it: &Term| it.of == Type::weak(Kind::Int) && !x.of.promote(y.of).kind.holds(it.range.0);
        match f {
            Dyad::Compare(test) => self.compare(test, x, y, of),
            _ if misfits(&x) || misfits(&y) => None,
            Dyad::Circular(inverse) => self.monad(atom::circular(x.as_atom()?, inverse).ok()?, y),
            Dyad::Logic(table) => self.logic(table, &x, &y),
            Dyad::Bits(table) if of.kind == Kind::Bool => self.logic(table, &x, &y),
            Dyad::Bits(table) => self.bits(table, &x, &y),
            Dyad::Binomial => None,
            _ if of.kind == Kind::Bool => {
                let op = if matches!(f, Dyad::Min | Dyad::Lcm) { Binary::Min } else { Binary::Max };
                let result = self.apply(op, &x, &y, Lane::Bool);
                self.boolean(result)
            }
            _ if of.kind.is_integer() => self.integers(f, x, y, of),
            _ if of.kind.is_float() => self.reals(f, x, y, of),
            _ => self.complexes(f, x, y, of),
        }
    }

    #[inline]
    fn apply(&mut self, op: Binary, x: &Term, y: &Term, lane: Lane) -> Reg {
        let (x, y) = (self.in_lane(x, lane), self.in_lane(y, lane));
        self.graph.binary(op, x, y)
    }

    fn integers(&mut self, f: Dyad, mut x: Term, mut y: Term, of: Type) -> Option<Term> {
        let is_wide = width(of.kind, &self.cx.numerics) == Kind::I64;
        // Beside 64 bits of storage, no range could give a narrower lane.
        if matches!(f, Dyad::Add | Dyad::Subtract | Dyad::Multiply) && x.lane().max(y.lane()) < Lane::I64 {
            self.measure(&mut x);
            self.measure(&mut y);
        }
        let ((a, b), (c, d)) = (x.wide_range(), y.wide_range());
        let both = Lane::holding(x.range.0.min(y.range.0), x.range.1.max(y.range.1));
        let dividing = |divisor: &Term| {
            let is_plain = both <= Lane::I32 && (divisor.range.0 > 0 || divisor.range.1 < -1);
            if is_plain { Lane::I32 } else { Lane::I64 }
        };
        let any = (i64::MIN.into(), i64::MAX.into());
        let (op, range, lane) = match f {
            Dyad::Add => (Binary::Add, (a + c, b + d), None),
            Dyad::Subtract => (Binary::Subtract, (a - d, b - c), None),
            Dyad::Multiply => {
                let corners = [a * c, a * d, b * c, b * d];
                (Binary::Multiply, (corners.into_iter().min()?, corners.into_iter().max()?), None)
            }
            Dyad::Min => (Binary::Min, (a.min(c), b.min(d)), Some(both)),
            Dyad::Max => (Binary::Max, (a.max(c), b.max(d)), Some(both)),
            Dyad::Divide if c > 0 => (Binary::Divide, (a.min(0), b.max(0)), Some(dividing(&y))),
            Dyad::Divide => {
                if !is_wide {
                    let zero = self.apply(Binary::Equal, &y, &Term::atom(Value::int(0)), y.lane());
                    self.graph.guard(zero);
                }
                (Binary::Divide, any, Some(dividing(&y)))
            }
            Dyad::Residue if a == b && a > 0 && a.count_ones() == 1 && dividing(&x) == Lane::I64 => {
                x = Term::atom(Value::int(x.range.0 - 1));
                (Binary::And, (0, b - 1), Some(Lane::I64))
            }
            Dyad::Residue if a > 0 => (Binary::Residue, (0, b - 1), Some(dividing(&x))),
            Dyad::Residue => (Binary::Residue, (a.min(c), b.max(d)), Some(dividing(&x))),
            Dyad::Power if (c, d) == (2, 2) => return self.integers(Dyad::Multiply, x.clone(), x, of),
            Dyad::Power if c >= 0 || is_wide => (Binary::Integer(integer::power), any, Some(Lane::I64)),
            Dyad::Gcd => (Binary::Integer(integer::gcd), any, Some(Lane::I64)),
            Dyad::Lcm => (Binary::Integer(integer::lcm), any, Some(Lane::I64)),
            _ => return None,
        };
        // Sums and products are right in any lane that holds the result, even if an operand wraps on the way in.
        let ((least, most), _) = self.clip(of.kind, range);
        let result = self.apply(op, &x, &y, lane.unwrap_or(Lane::holding(least, most)));
        self.exact(result, of, range)
    }

    fn reals(&mut self, f: Dyad, x: Term, y: Term, of: Type) -> Option<Term> {
        let tolerant = is_tolerant(of, x.of, y.of, &self.cx.numerics);
        let own = Lane::of(of.kind);
        let in_kind = |plan: &mut Self, term: &Term| {
            let step = plan.rounded(term, of.kind, own);
            Term { place: Place::Step(step), of, range: (0, 0) }
        };
        let is_nonzero = |term: &Term| term.as_real().is_some_and(|real| real != 0.0);
        let (op, lane) = match (f, x.as_real(), y.as_real()) {
            (Dyad::Add, ..) => (Binary::Add, own),
            (Dyad::Subtract, ..) => (Binary::Subtract, own),
            (Dyad::Multiply, ..) => (Binary::Multiply, own),
            (Dyad::Divide, ..) if tolerant && !is_nonzero(&x) && !is_nonzero(&y) => (Binary::TolerantDivide, own),
            (Dyad::Divide, ..) => (Binary::Divide, own),
            (Dyad::Min | Dyad::Max, ..) => {
                self.guard_exact_beside_infinity(f, &x, &y)?;
                (if f == Dyad::Min { Binary::Min } else { Binary::Max }, own)
            }
            (Dyad::Residue, ..) => (if tolerant { Binary::TolerantResidue } else { Binary::Residue }, Lane::F64),
            (Dyad::Power, _, Some(exponent @ (1.0 | 2.0 | 3.0 | 4.0))) if exponent <= 2.0 || of.kind == Kind::F64 => {
                let base = in_kind(self, &x);
                return (1..exponent as u8)
                    .try_fold(base.clone(), |power, _| self.reals(Dyad::Multiply, power, base.clone(), of));
            }
            (Dyad::Root, Some(2.0), _) => {
                let y = in_kind(self, &y);
                return self.monad(Monad::Sqrt, y);
            }
            (Dyad::Root, degree, _) if !degree.is_some_and(f64::is_normal) => return None,
            _ => (Binary::Real(real::dyad(f, tolerant)), Lane::F64),
        };
        let (x, y) = (self.rounded(&x, of.kind, lane), self.rounded(&y, of.kind, lane));
        let result = self.graph.binary(op, x, y);
        match f {
            Dyad::Power | Dyad::Log | Dyad::Root => self.guard_domain(&[x, y], result),
            Dyad::Gcd | Dyad::Lcm => {
                let is_nan = self.graph.binary(Binary::NotEqual, result, result);
                self.graph.guard(is_nan);
            }
            _ => {}
        }
        self.approximate(result, of)
    }

    /// `⌊` and `⌈` keep an exact argument beside an infinity, which would leave the kind.
    fn guard_exact_beside_infinity(&mut self, f: Dyad, x: &Term, y: &Term) -> Option<()> {
        let (other, float) = if x.of.kind.is_float() { (y, x) } else { (x, y) };
        let beyond = if f == Dyad::Min { f64::INFINITY } else { f64::NEG_INFINITY };
        match float.as_real() {
            _ if !other.of.kind.is_exact() || self.cx.numerics.static_kinds => Some(()),
            Some(real) => (real != beyond).then_some(()),
            None => {
                let step = self.as_it_is(float);
                let beyond = self.number(step, beyond);
                let is_beyond = self.graph.binary(Binary::Equal, step, beyond);
                self.graph.guard(is_beyond);
                Some(())
            }
        }
    }

    fn complexes(&mut self, f: Dyad, x: Term, y: Term, of: Type) -> Option<Term> {
        let op = match f {
            _ if of.kind != Kind::C64 => return None,
            Dyad::Add => Binary::Add,
            Dyad::Subtract => Binary::Subtract,
            Dyad::Multiply => Binary::Multiply,
            Dyad::Divide | Dyad::Power => {
                Binary::Complex(complex::dyad(f, is_tolerant(of, x.of, y.of, &self.cx.numerics)))
            }
            _ => return None,
        };
        let (x, y) = (self.rounded(&x, of.kind, Lane::Complex), self.rounded(&y, of.kind, Lane::Complex));
        let result = self.graph.binary(op, x, y);
        self.approximate(result, of)
    }

    fn compare(&mut self, test: Comparison, x: Term, y: Term, of: Type) -> Option<Term> {
        // Literals are floats, so narrow integers often meet a whole one. Tolerance can't matter to that.
        let as_integer = |term: &Term, other: &Term| {
            let suits = of.kind == Kind::F64 && other.of.kind.is_exact() && other.lane() < Lane::I64;
            term.small_whole().filter(|_| suits).map(|whole| Term::atom(Value::int(whole)))
        };
        let (x, y) = (as_integer(&x, &y).unwrap_or(x.clone()), as_integer(&y, &x).unwrap_or(y));
        if x.of.kind.is_exact() && y.of.kind.is_exact() {
            let both = Lane::holding(x.range.0.min(y.range.0), x.range.1.max(y.range.1));
            let lane = if of.kind == Kind::Bool { Lane::Bool } else { both };
            let (x, y) = (self.in_lane(&x, lane), self.in_lane(&y, lane));
            return self.test(test, false, x, y);
        }
        // Only zero equals zero.
        let tolerant =
            is_tolerant(of, x.of, y.of, &self.cx.numerics) && ![x.as_real(), y.as_real()].contains(&Some(0.0));
        let lane = Some(Lane::of(of.kind)).filter(|_| of.kind.is_float())?;
        // Beside one number, tolerance only moves the point at which the answer changes.
        let moved = |term: &Term, is_up: bool| {
            let edge = tolerance_edge(term.as_real()?, is_up);
            edge.filter(|_| tolerant && !matches!(test, Comparison::Equal | Comparison::NotEqual))
                .map(|edge| Term::atom(Value::float(edge, of)))
        };
        let is_up = matches!(test, Comparison::Greater | Comparison::LessEqual);
        let (x, y, tolerant) = match (moved(&x, !is_up), moved(&y, is_up)) {
            (_, Some(y)) => (x, y, false),
            (Some(x), _) => (x, y, false),
            _ => (x, y, tolerant),
        };
        let (x, y) = (self.rounded(&x, of.kind, lane), self.rounded(&y, of.kind, lane));
        self.test(test, tolerant, x, y)
    }

    fn test(&mut self, test: Comparison, tolerant: bool, x: Reg, y: Reg) -> Option<Term> {
        use Comparison::*;
        let (x, y) = if matches!(test, Greater | GreaterEqual) { (y, x) } else { (x, y) };
        let op = match (test, tolerant) {
            (Equal, false) => Binary::Equal,
            (NotEqual, false) => Binary::NotEqual,
            (Less | Greater, false) => Binary::Less,
            (LessEqual | GreaterEqual, false) => Binary::LessEqual,
            (Equal | NotEqual, true) => Binary::TolerantEqual,
            (Less | Greater, true) => Binary::TolerantLess,
            (LessEqual | GreaterEqual, true) => Binary::TolerantLessEqual,
        };
        let result = self.graph.binary(op, x, y);
        let result = if tolerant && test == NotEqual { self.graph.unary(Unary::Not, result) } else { result };
        self.boolean(result)
    }

    fn characters(&mut self, f: Dyad, x: Term, y: Term) -> Option<Term> {
        let (op, character, offset) = match (f, x.of.kind == Kind::Char, y.of.kind == Kind::Char) {
            (Dyad::Compare(test), true, true) => {
                let (x, y) = (self.in_lane(&x, Lane::I32), self.in_lane(&y, Lane::I32));
                return self.test(test, false, x, y);
            }
            (Dyad::Subtract, true, true) => {
                let (result, most) = (self.apply(Binary::Subtract, &x, &y, Lane::I32), x.wide_range().1);
                return self.exact(result, Type::strong(Kind::Int), (-most, most));
            }
            (Dyad::Subtract, true, false) => (Binary::Subtract, x, y),
            (Dyad::Add, true, false) => (Binary::Add, x, y),
            (Dyad::Add, false, true) => (Binary::Add, y, x),
            _ => return None,
        };
        let offset = self.wholes(&offset)?;
        let code = self.in_lane(&character, Lane::I64);
        let code = self.graph.binary(op, code, offset);
        Some(Term { place: Place::Step(self.graph.convert(Lane::Char, code)), ..character })
    }

    fn logic(&mut self, table: [bool; 4], x: &Term, y: &Term) -> Option<Term> {
        let (x, y) = (self.flags(x)?, self.flags(y)?);
        let result = self.by_table(table, x, y, Binary::Min, Binary::NotEqual);
        self.boolean(result)
    }

    fn bits(&mut self, table: [bool; 4], x: &Term, y: &Term) -> Option<Term> {
        let integer_type = |it: &Term| if it.of.kind.is_exact() { it.of } else { Type::strong(Kind::Int) };
        let of = integer_type(x).promote(integer_type(y));
        let (x, y) = (self.wholes(x)?, self.wholes(y)?);
        let result = self.by_table(table, x, y, Binary::And, Binary::Xor);
        self.exact(result, of, (i64::MIN.into(), i64::MAX.into()))
    }

    fn by_table(&mut self, table: [bool; 4], x: Reg, y: Reg, and: Binary, xor: Binary) -> Reg {
        let [always, right, left, both] = integer::terms(table);
        let both = both.then(|| self.graph.binary(and, x, y));
        let start = self.integer(self.graph.lane(y), -i64::from(always));
        let terms = [right.then_some(y), left.then_some(x), both];
        terms.into_iter().flatten().fold(start, |result, term| self.graph.binary(xor, result, term))
    }
}

/// The greatest or the least float that is tolerantly equal to one of ordinary size.
fn tolerance_edge(number: f64, is_up: bool) -> Option<f64> {
    let outwards = if is_up { f64::next_up } else { f64::next_down };
    let inside = number + (if is_up { 0.9 } else { -0.9 }) * TOLERANCE * number.abs();
    let equal = std::iter::successors(Some(inside), |&it| Some(outwards(it)));
    (1e-200..1e200).contains(&number.abs()).then(|| equal.take_while(|&it| math::tolerant_equal(it, number)).last())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edge_of_tolerance_is_the_last_equal_float() {
        for number in [1.0, -1.0, 0.3, 2.0 - 1e-15, -7e150, 3e-90] {
            let (low, high) = (tolerance_edge(number, false).unwrap(), tolerance_edge(number, true).unwrap());
            let around = [low.next_down(), low, high, high.next_up()];
            assert_eq!(around.map(|it| math::tolerant_equal(it, number)), [false, true, true, false]);
        }
    }
}
