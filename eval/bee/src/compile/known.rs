//! What is known on the way to an op, since the last place where paths joined. Cranelift can't drop a repeated index or
//! a repeated sum by itself, because each has a branch for failure.

use burin_jit::Value;
use rustc_hash::FxHashMap;

use crate::code::{Arithmetic, Kind, Register, Word};
use crate::store::Packing;

#[derive(Default)]
pub struct Known {
    pub registers: FxHashMap<Register, Value>,
    constants: FxHashMap<Word, Value>,
    words: FxHashMap<Value, Word>,
    pub results: FxHashMap<(Arithmetic, Kind, Value, Value), Value>,
    /// By packing, table and index.
    pub elements: FxHashMap<(Packing, Value, Value), Value>,
}

impl Known {
    pub fn constant(&mut self, word: Word, define: impl FnOnce() -> Value) -> Value {
        let value = *self.constants.entry(word).or_insert_with(define);
        self.words.insert(value, word);
        value
    }

    /// The number that a value is, if it is a constant.
    pub fn number(&self, value: Value) -> Option<i64> {
        self.words.get(&value).map(|&word| word as i64)
    }

    /// Forgets the elements that a store may change. Any two tables that are packed alike may be one.
    pub fn note_store(&mut self, packing: Packing) {
        self.elements.retain(|(other, ..), _| *other != packing);
    }
}
