//! Arithmetic and comparisons of words, with only the checks that their [bounds](super::bounds) leave open.

use burin_jit::{Binary, Overflowing, Value, Whole};

use super::bounds::Bounds;
use super::known::Fact;
use super::translate::Translator;
use super::unit::Ask;
use crate::code::{Arithmetic, Kind, Test, Word};

impl Translator<'_, '_> {
    pub fn constant(&mut self, word: Word) -> Value {
        self.once(Fact::Constant(word), |this| this.procedure.integer(word as i64))
    }

    /// Leaves unless a word is at most `span` above `low`.
    pub fn within(&mut self, value: Value, low: Word, span: Word) {
        let low_number = i128::from(low as i64);
        let wanted = Bounds { low: low_number, high: low_number + i128::from(span) };
        if !self.known.bounds(value).is_within(wanted) {
            let (low, span) = (self.constant(low), self.constant(span));
            let above = self.binary(Binary::Subtract, value, low);
            let is_within = self.compare(Test::LessEqual, Kind::Unsigned, above, span);
            self.require(is_within);
            if wanted.is_within(Bounds::ANY) {
                self.known.narrow(value, wanted);
            }
        }
    }

    /// It takes reals too, as does the next.
    pub fn compare(&mut self, test: Test, kind: Kind, x: Value, y: Value) -> Value {
        match (test, kind) {
            (Test::Less, Kind::Unsigned) => self.procedure.whole(Whole::LessUnsigned, x, y),
            (Test::LessEqual, Kind::Unsigned) => self.procedure.whole(Whole::LessEqualUnsigned, x, y),
            _ => self.procedure.function.test(test, x, y),
        }
    }

    /// None for what the runtime computes, here and in the next.
    pub fn extreme(&mut self, op: Arithmetic, kind: Kind, x: Value, y: Value) -> Option<Value> {
        let (first, second) = match op {
            Arithmetic::Min => (y, x),
            Arithmetic::Max => (x, y),
            _ => return None,
        };
        if let Some(takes_second) = self.known.decide(Test::Less, kind, first, second) {
            return Some(if takes_second { y } else { x });
        }
        let takes_second = self.compare(Test::Less, kind, first, second);
        Some(self.procedure.function.select(takes_second, y, x))
    }

    pub fn integer(&mut self, op: Arithmetic, kind: Kind, x: Value, y: Value) -> Option<Value> {
        use {Arithmetic::*, Overflowing as O, Whole as W};
        let fact = Fact::Result(op, kind, x, y);
        if let Some(result) = self.known.get(fact) {
            return Some(result);
        }
        let (of_x, of_y) = (self.known.bounds(x), self.known.bounds(y));
        let bounds = Bounds::of(op, kind, of_x, of_y);
        let fits = bounds.is_some_and(|it| it.suits(kind));
        // Unsigned division is the quicker.
        let dividing = if of_x.low >= 0 && of_y.low >= 0 { Kind::Unsigned } else { kind };
        let result = match op {
            Add | WrappingAdd if fits || op == WrappingAdd => self.binary(Binary::Add, x, y),
            Subtract | WrappingSubtract if fits || op == WrappingSubtract => self.binary(Binary::Subtract, x, y),
            Multiply if fits => self.binary(Binary::Multiply, x, y),
            Add | Subtract if self.known.number(y).is_some_and(|by| by > 0) => self.stepped(op, kind, x, y),
            Add => self.checked(either(kind, O::Add, O::AddUnsigned), x, y),
            Subtract => self.checked(either(kind, O::Subtract, O::SubtractUnsigned), x, y),
            Multiply => self.checked(either(kind, O::Multiply, O::MultiplyUnsigned), x, y),
            Divide => self.divide(either(dividing, W::Quotient, W::QuotientUnsigned), x, y),
            Remainder => self.divide(either(dividing, W::Remainder, W::RemainderUnsigned), x, y),
            ShiftLeft | ShiftRight => self.shift(op, either(kind, W::ShiftRight, W::ShiftRightUnsigned), x, y),
            And => self.binary(Binary::And, x, y),
            Or => self.binary(Binary::Or, x, y),
            Xor => self.binary(Binary::Xor, x, y),
            _ => self.extreme(op, kind, x, y)?,
        };
        // A signed result that has passed its check is the exact one.
        let is_exact = fits || kind == Kind::Signed && matches!(op, Add | Subtract | Multiply);
        bounds.filter(|_| is_exact).into_iter().for_each(|bounds| self.known.narrow(result, bounds));
        self.known.learn(fact, result);
        Some(result)
    }

    /// Adding or subtracting a positive constant has overflowed if the result went the wrong way: a quicker test.
    fn stepped(&mut self, op: Arithmetic, kind: Kind, x: Value, by: Value) -> Value {
        let result = self.binary(if op == Arithmetic::Add { Binary::Add } else { Binary::Subtract }, x, by);
        let (low, high) = if op == Arithmetic::Add { (x, result) } else { (result, x) };
        let went_right = self.compare(Test::Less, kind, low, high);
        self.require(went_right);
        result
    }

    fn checked(&mut self, op: Overflowing, x: Value, y: Value) -> Value {
        let (result, has_overflowed) = self.procedure.overflowing(op, x, y);
        self.leave_if(has_overflowed);
        result
    }

    fn divide(&mut self, op: Whole, x: Value, y: Value) -> Value {
        self.leave_on_failure(Ask::Leave);
        self.procedure.whole(op, x, y)
    }

    /// A shift to the left has overflowed unless shifting back undoes it.
    fn shift(&mut self, op: Arithmetic, rightwards: Whole, x: Value, count: Value) -> Value {
        self.within(count, 0, 63);
        if op == Arithmetic::ShiftRight {
            return self.procedure.whole(rightwards, x, count);
        }
        let shifted = self.procedure.whole(Whole::ShiftLeft, x, count);
        let back = self.procedure.whole(rightwards, shifted, count);
        let is_undone = self.procedure.function.test(Test::Equal, back, x);
        self.require(is_undone);
        shifted
    }
}

fn either<T>(kind: Kind, signed: T, unsigned: T) -> T {
    if kind == Kind::Signed { signed } else { unsigned }
}
