//! Translating the steps that use tables in a procedure that holds them: see [`Procedure::hold_tables`].
//!
//! Only the runtime can move a held table. So from one ask or call to the next, the address and the length of its items
//! stay in registers, and an index that has been checked once needn't be checked again.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use cranelift_frontend::Variable;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::control::{Emitter, WORD, field};
use crate::holds::Hold;
use crate::machine::State;
use crate::procedure::{Item, Step};
use crate::{Block, Procedure, Storage, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    /// The table in a slot is held in this storage.
    Held(Value, Storage),
    /// The table in a slot has this index.
    Inside(Value, Value),
}

type Facts = FxHashSet<Fact>;

#[derive(Default)]
pub struct Holding {
    /// What is true on every path to the current step, and to the start of each block.
    facts: Facts,
    at_starts: Vec<Option<Facts>>,
    /// The address and the length of the table in each slot.
    variables: FxHashMap<Value, [Variable; 2]>,
}

impl Holding {
    /// Goes through the steps until no block has another fact to lose.
    pub fn of(procedure: &Procedure) -> Self {
        let mut this = Self { at_starts: vec![None; procedure.blocks.len()], ..Self::default() };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            let mut is_reached = true;
            for (_, step) in &procedure.steps {
                match *step {
                    Step::Start(block) => is_reached = this.at_starts[block.0].is_some(),
                    Step::OnFailure(block) => {
                        has_changed |= this.at_starts[block.0].replace(Facts::default()).is_none_or(|it| !it.is_empty())
                    }
                    Step::Jump(to) if is_reached => has_changed |= this.arrive(to),
                    Step::Branch(_, one, other) if is_reached => has_changed |= this.arrive(one) | this.arrive(other),
                    _ => {}
                }
                this.pass(step);
            }
            this.facts.clear();
        }
        this
    }

    /// Takes account of a step that has succeeded.
    pub fn pass(&mut self, step: &Step) {
        match *step {
            Step::Length { slot, storage, .. } => _ = self.facts.insert(Fact::Held(slot, storage.as_held())),
            Step::Load(Item { slot, storage, index }) | Step::Store(Item { slot, storage, index }, _) => {
                self.facts.extend([Fact::Held(slot, storage.as_held()), Fact::Inside(slot, index)]);
            }
            Step::Ask { .. } | Step::Call { .. } => self.facts.clear(),
            Step::Start(block) => self.facts = self.at_starts[block.0].clone().unwrap_or_default(),
            _ => {}
        }
    }

    /// Adds a path to a block, and says whether that changed what is true there.
    fn arrive(&mut self, block: Block) -> bool {
        let before = self.at_starts[block.0].as_ref().map(Facts::len);
        let there = self.at_starts[block.0].get_or_insert_with(|| self.facts.clone());
        there.retain(|fact| self.facts.contains(fact));
        before != Some(there.len())
    }
}

impl Emitter<'_, '_> {
    /// The address of the items that an index is among.
    pub fn held_items(&mut self, Item { slot, storage, index }: Item) -> ir::Value {
        let [start, len] = self.held(slot, storage);
        if !self.is_known(Fact::Inside(slot, index)) {
            let index = self.get(index);
            let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, len);
            self.fail_unless(is_inside);
        }
        start
    }

    /// The address and the length of the table in a slot.
    pub fn held(&mut self, slot: Value, storage: Storage) -> [ir::Value; 2] {
        let declare = || [WORD; 2].map(|of| self.builder.declare_var(of));
        let variables = *self.holding.get_or_insert_default().variables.entry(slot).or_insert_with(declare);
        if !self.is_known(Fact::Held(slot, storage.as_held())) {
            let hold = self.find_hold(self.get(slot), storage.as_held());
            for (variable, offset) in variables.into_iter().zip([offset_of!(Hold, start), offset_of!(Hold, len)]) {
                let value = field(self.builder, hold, offset);
                self.builder.def_var(variable, value);
            }
        }
        variables.map(|variable| self.builder.use_var(variable))
    }

    fn is_known(&self, fact: Fact) -> bool {
        self.holding.as_ref().is_some_and(|it| it.facts.contains(&fact))
    }

    /// The address of a slot's [`Hold`], which is taken if need be.
    fn find_hold(&mut self, slot: ir::Value, storage: Storage) -> ir::Value {
        let [ready, missing] = [(); 2].map(|()| self.next_block());
        let found = self.builder.append_block_param(ready, WORD);
        let has_place = self.is_below(slot, self.state, offset_of!(State, hold_count));
        self.go_on_if(has_place, missing);
        let holds = field(self.builder, self.state, offset_of!(State, holds));
        let offset = self.builder.ins().imul_imm_s(slot, size_of::<Hold>() as i64);
        let hold = self.builder.ins().iadd(holds, offset);
        let held = self.builder.ins().load(types::I32, MemFlagsData::trusted(), hold, offset_of!(Hold, storage) as i32);
        let is_ready = self.builder.ins().icmp_imm_s(IntCC::Equal, held, storage as i64);
        self.builder.ins().brif(is_ready, ready, &[hold.into()], missing, &[]);

        self.builder.set_cold_block(missing);
        self.enter(missing);
        let storage = self.builder.ins().iconst(WORD, storage as i64);
        self.call_quietly(offset_of!(State, hold), slot, storage);
        let hold = field(self.builder, self.state, offset_of!(State, opened));
        self.builder.ins().brif(hold, ready, &[hold.into()], self.failure, &[]);
        self.enter(ready);
        found
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU8;

    use crate::*;

    #[derive(Default)]
    enum Words {
        #[default]
        None,
        Own(Vec<i64>),
        /// All but the first of those in slot 1, while that has so many.
        Rest(usize),
    }

    impl Boxed for Words {
        fn table_mut(&mut self) -> Option<Table<'_>> {
            if let Self::Own(items) = self { Some(Table::write(items)) } else { None }
        }

        fn window(&self) -> Option<Window> {
            if let Self::Rest(len) = *self { Some(Window { of: 1, version: len as u64, part: 1..len }) } else { None }
        }

        fn version(&self) -> u64 {
            if let Self::Own(items) = self { items.len() as u64 } else { 0 }
        }
    }

    /// When asked, it replaces the words in slot 1 by four others.
    struct Replacer(Slots<Words>);

    impl Runtime for Replacer {
        type Boxed = Words;

        fn slots(&mut self) -> &mut Slots<Words> {
            &mut self.0
        }

        fn answer(&mut self, _: usize, _: &mut [u64]) -> bool {
            self.0.set(1, Words::Own(vec![50, 60, 70, 80]));
            true
        }
    }

    /// Stores 7 at an index of a slot, perhaps asks, and then loads from there.
    fn store_and_load(slot: u64, index: u64, asks: bool, storage: Storage) -> Option<u64> {
        let mut it = Procedure::entry(&[Type::I64, Type::I64, Type::Bool]);
        it.hold_tables();
        let (seven, [asking, after]) = (it.integer(7), [(); 2].map(|()| it.block()));
        it.store(it.parameter(0), Storage::I64, it.parameter(1), seven);
        it.branch(it.parameter(2), asking, after);
        it.start(asking);
        it.ask(0, &[], &[]);
        it.jump(after);
        it.start(after);
        let item = it.load(it.parameter(0), storage, it.parameter(1));
        it.finish(&[item]);
        let (program, mut slots) = (Program::compile(&[it], Effort::Thorough).unwrap(), Slots::default());
        slots.set(1, Words::Own(vec![1, 2, 3, 4, 5]));
        slots.set(2, Words::Rest(5));
        program.run(0, &[slot, index, asks.into()], &mut Replacer(slots), &AtomicU8::new(0), 1 << 16).map(|it| it[0])
    }

    #[test]
    fn a_table_is_held_until_the_runtime_has_a_turn() {
        assert_eq!([false, true].map(|asks| store_and_load(1, 3, asks, Storage::I64)), [Some(7), Some(80)]);
        assert_eq!([false, true].map(|asks| store_and_load(1, 4, asks, Storage::I64)), [Some(7), None]);
    }

    #[test]
    fn a_window_has_its_own_bounds_and_ends_with_its_version() {
        assert_eq!([3, 4].map(|index| store_and_load(2, index, false, Storage::I64)), [Some(7), None]);
        assert_eq!(store_and_load(2, 0, true, Storage::I64), None);
    }

    #[test]
    fn only_a_table_that_is_there_is_held_and_only_as_what_it_is() {
        assert_eq!([0, 3, u64::MAX].map(|slot| store_and_load(slot, 0, false, Storage::I64)), [None; 3]);
        assert_eq!([Storage::F64, Storage::U8].map(|storage| store_and_load(1, 0, false, storage)), [Some(7), None]);
    }
}
