//! What is known on every path to an op. Cranelift can't drop a repeated index or a repeated sum by itself, because
//! each has a branch for failure.

use burin_jit::{Block, Value, Variable};
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use crate::code::{Area, Arithmetic, Kind, Test, Word};

/// Something that has been computed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Variable(Variable),
    Constant(Word),
    Result(Arithmetic, Kind, Value, Value),
    /// A table and an index.
    Item(Area, Value, Value),
}

type Comparison = (Test, Kind, Value, Value);

#[derive(Clone, Default)]
struct Path {
    facts: FxHashMap<Fact, Value>,
    bounds: FxHashMap<Value, Bounds>,
}

#[derive(Default)]
pub struct Known {
    here: Path,
    /// What the paths to a block have had in common so far.
    arrivals: FxHashMap<Block, Path>,
    /// These two are true of a value wherever it is used.
    constants: FxHashMap<Value, i64>,
    comparisons: FxHashMap<Value, Comparison>,
}

impl Known {
    pub fn get(&self, fact: Fact) -> Option<Value> {
        self.here.facts.get(&fact).copied()
    }

    pub fn learn(&mut self, fact: Fact, value: Value) {
        if let Fact::Constant(word) = fact {
            self.constants.insert(value, word as i64);
        }
        self.here.facts.insert(fact, value);
    }

    /// The number that a value is, if it is a constant.
    pub fn number(&self, value: Value) -> Option<i64> {
        self.constants.get(&value).copied()
    }

    pub fn bounds(&self, value: Value) -> Bounds {
        self.number(value).map(Bounds::exactly).or(self.here.bounds.get(&value).copied()).unwrap_or(Bounds::ANY)
    }

    pub fn narrow(&mut self, value: Value, bounds: Bounds) {
        self.here.bounds.insert(value, self.bounds(value).and(bounds));
    }

    pub fn decide(&self, test: Test, kind: Kind, x: Value, y: Value) -> Option<bool> {
        Bounds::decide(test, kind, self.bounds(x), self.bounds(y))
    }

    /// Notes what a word of 0 or 1 is the result of.
    pub fn note_comparison(&mut self, word: Value, comparison: Comparison) {
        if self.number(word).is_none() {
            self.narrow(word, Bounds { low: 0, high: 1 });
            self.comparisons.insert(word, comparison);
        }
    }

    pub fn forget(&mut self, fact: Fact) {
        self.here.facts.remove(&fact);
    }

    pub fn forget_items(&mut self, may_change: impl Fn(Area) -> bool) {
        self.here.facts.retain(|fact, _| !matches!(*fact, Fact::Item(area, ..) if may_change(area)));
    }

    pub fn forget_all(&mut self) {
        self.here = Path::default();
    }

    /// Notes a path from here to a block that is still to start.
    pub fn arrive(&mut self, block: Block) {
        let (here, there) = (&self.here, self.arrivals.entry(block).or_insert_with(|| self.here.clone()));
        there.facts.retain(|fact, value| here.facts.get(fact) == Some(value));
        there.bounds.retain(|value, bounds| here.bounds.get(value).map(|&other| *bounds = bounds.or(other)).is_some());
    }

    /// Notes a path to a block for when a condition has this value, and goes on for when it hasn't.
    pub fn branch(&mut self, condition: Value, is: bool, block: Block) {
        let Some(&(test, kind, x, y)) = self.comparisons.get(&condition) else { return self.arrive(block) };
        let [taken, other] = [is, !is].map(|holds| Bounds::given(test, kind, holds, self.bounds(x), self.bounds(y)));
        self.here.bounds.extend([x, y].into_iter().zip(taken));
        self.arrive(block);
        self.here.bounds.extend([x, y].into_iter().zip(other));
    }

    /// Every path to the block must have been noted, or else none.
    pub fn start(&mut self, block: Block) {
        self.here = self.arrivals.remove(&block).unwrap_or_default();
    }
}
