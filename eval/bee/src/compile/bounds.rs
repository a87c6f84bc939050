//! The least and the most that a word can be, read as signed. A check that these show can't fail is left out.

use crate::code::{Arithmetic, Kind, Test};

/// They are wider than a word, so that those of a result show whether it can overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    pub const ANY: Self = Self { low: i64::MIN as i128, high: i64::MAX as i128 };

    /// The lengths of tables, and their indices. No machine has the memory for more.
    pub const COUNT: Self = Self { low: 0, high: 1 << 56 };

    pub fn exactly(number: i64) -> Self {
        Self { low: number.into(), high: number.into() }
    }

    /// What is within either.
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// What is within both. Where nothing is, no run gets, so either will do.
    pub fn and(self, other: Self) -> Self {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// Whether its words are the same numbers in this kind.
    pub fn suits(self, kind: Kind) -> bool {
        self.is_within(Self::ANY) && (kind == Kind::Signed || kind == Kind::Unsigned && self.low >= 0)
    }

    /// Those of the exact result, if they are easy to find.
    pub fn of(op: Arithmetic, kind: Kind, x: Self, y: Self) -> Option<Self> {
        use Arithmetic::*;
        let corners = |f: fn(i128, i128) -> i128| {
            let all = [f(x.low, y.low), f(x.low, y.high), f(x.high, y.low), f(x.high, y.high)];
            all.map(|it| Self { low: it, high: it }).into_iter().reduce(Self::or)
        };
        let below_divisor = |is_signed: bool| Self { low: if is_signed { 1 - y.high } else { 0 }, high: y.high - 1 };
        match op {
            Remainder if y.low > 0 => Some(below_divisor(kind == Kind::Signed && x.low < 0)),
            And | Min if y.low >= 0 && (op == And || kind == Kind::Unsigned) => Some(Self { low: 0, high: y.high }),
            _ if !x.suits(kind) || !y.suits(kind) => None,
            Add | WrappingAdd => corners(|x, y| x + y),
            Subtract | WrappingSubtract => corners(|x, y| x - y),
            Multiply => corners(|x, y| x * y),
            Divide if y.low > 0 => corners(|x, y| x / y),
            Min => corners(i128::min),
            Max => corners(i128::max),
            _ => None,
        }
    }

    /// The result of a comparison, if it can have only one.
    pub fn decide(test: Test, kind: Kind, x: Self, y: Self) -> Option<bool> {
        let gap = i128::from(test == Test::Less);
        let is_order = matches!(test, Test::Less | Test::LessEqual) && x.suits(kind) && y.suits(kind);
        (is_order && (x.high + gap <= y.low || x.low + gap > y.high)).then_some(x.high + gap <= y.low)
    }

    /// Those of two words, once a comparison of them is known to hold or not to.
    pub fn given(test: Test, kind: Kind, holds: bool, x: Self, y: Self) -> [Self; 2] {
        let ordered = |x: Self, y: Self, is_strict: bool| {
            if !y.suits(kind) {
                return [x, y];
            }
            let (gap, low) = (i128::from(is_strict), if kind == Kind::Unsigned { 0 } else { Self::ANY.low });
            let x = x.and(Self { low, high: y.high - gap });
            [x, y.and(Self { low: x.low + gap, ..Self::ANY })]
        };
        match test {
            Test::Equal | Test::NotEqual => [x, y],
            _ if holds => ordered(x, y, test == Test::Less),
            _ => {
                let [y, x] = ordered(y, x, test == Test::LessEqual);
                [x, y]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::binary;

    /// Every pair of some awkward numbers, each within every stretch between two of them.
    fn each_pair(check: impl Fn(Kind, [(u64, Bounds); 2])) {
        let all = [i64::MIN, -7, -1, 0, 1, 5, i64::MAX];
        let stretches = all.iter().flat_map(|&low| all.map(|high| Bounds { low: low.into(), high: high.into() }));
        let placed = stretches.flat_map(|bounds| all.map(|it| (it as u64, bounds)));
        let placed: Vec<_> = placed.filter(|&(word, bounds)| has(bounds, word)).collect();
        for (&x, &y) in placed.iter().flat_map(|x| placed.iter().map(move |y| (x, y))) {
            [Kind::Signed, Kind::Unsigned].into_iter().for_each(|kind| check(kind, [x, y]));
        }
    }

    fn has(bounds: Bounds, word: u64) -> bool {
        Bounds::exactly(word as i64).is_within(bounds)
    }

    #[test]
    fn a_result_whose_bounds_suit_its_kind_is_within_them() {
        use Arithmetic::*;
        each_pair(|kind, [(x, of_x), (y, of_y)]| {
            for op in [Add, WrappingAdd, Subtract, WrappingSubtract, Multiply, Divide, Remainder, And, Min, Max] {
                if let Some(bounds) = Bounds::of(op, kind, of_x, of_y).filter(|it| it.suits(kind)) {
                    assert!(has(bounds, binary(op, kind, x, y).unwrap()), "{op:?} {kind:?} {x} {y}");
                }
            }
        });
    }

    #[test]
    fn a_comparison_agrees_with_its_bounds() {
        each_pair(|kind, [(x, of_x), (y, of_y)]| {
            for test in [Test::Equal, Test::NotEqual, Test::Less, Test::LessEqual] {
                let holds = kind.holds(test, x, y);
                assert_ne!(Bounds::decide(test, kind, of_x, of_y), Some(!holds));
                let [of_x, of_y] = Bounds::given(test, kind, holds, of_x, of_y);
                assert!(has(of_x, x) && has(of_y, y), "{kind:?} {x} {y}");
            }
        });
    }
}
