//! Translating the steps that use tables. Each finds its slot's [`Extent`] in the cache, and has it filled if need be.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use cranelift_frontend::FunctionBuilder;

use crate::control::{Emitter, WORD, field, fixed_field};
use crate::machine::State;
use crate::procedure::Item;
use crate::slots::{CACHED, Extent, STORAGES};
use crate::{Storage, Value};

/// A table whose extent is known to be in the cache.
#[derive(Clone, Copy)]
pub struct Opened {
    slot: ir::Value,
    storage: Storage,
    extent: ir::Value,
}

impl Emitter<'_, '_> {
    pub fn length(&mut self, slot: Value, storage: Storage, axis: Option<usize>) -> ir::Value {
        if self.holding.is_some() {
            return self.held(slot, storage)[1];
        }
        let extent = self.extent(slot, storage, None);
        let offset = axis.map_or(offset_of!(Extent, len), |axis| offset_of!(Extent, axes) + 8 * axis);
        field(self.builder, extent, offset)
    }

    pub fn load(&mut self, item @ Item { slot, storage, index }: Item) -> ir::Value {
        let index = self.get(index);
        let start = if self.holding.is_some() {
            self.held_items(item)
        } else {
            let extent = self.extent(slot, storage, None);
            let is_inside = self.is_below(index, extent, offset_of!(Extent, len));
            self.fail_unless(is_inside);
            if storage == Storage::Integer {
                return self.load_any_width(extent, index);
            }
            field(self.builder, extent, offset_of!(Extent, start))
        };
        let address = self.address(start, storage, index);
        let item = self.builder.ins().load(stored_type(storage), MemFlagsData::trusted(), address, 0);
        widen(self.builder, item, storage)
    }

    pub fn store(&mut self, item @ Item { slot, storage, index }: Item, value: ir::Value) {
        if storage == Storage::Char {
            // This moves the surrogates above every character, so that one test finds all that isn't one.
            let moved = self.builder.ins().bxor_imm_s(value, 0xD800);
            let moved = self.builder.ins().iadd_imm_s(moved, -0x800);
            let is_character = self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, moved, 0x11_0000 - 0x800);
            self.fail_unless(is_character);
        }
        let index = self.get(index);
        let start = if self.holding.is_some() {
            self.held_items(item)
        } else {
            let extent = self.extent(slot, storage, Some(index));
            field(self.builder, extent, offset_of!(Extent, start))
        };
        let address = self.address(start, storage, index);
        let item = match stored_type(storage) {
            same if same == self.builder.func.dfg.value_type(value) => value,
            types::F32 => self.builder.ins().fdemote(types::F32, value),
            narrow => self.builder.ins().ireduce(narrow, value),
        };
        self.builder.ins().store(MemFlagsData::trusted(), item, address, 0);
    }

    /// Cuts the item from the aligned word that holds it, which takes no branch and can't cross into another page.
    fn load_any_width(&mut self, extent: ir::Value, index: ir::Value) -> ir::Value {
        let (builder, trusted) = (&mut *self.builder, MemFlagsData::trusted());
        let shift = builder.ins().uload32(trusted, extent, offset_of!(Extent, shift) as i32);
        let excess = builder.ins().uload32(trusted, extent, offset_of!(Extent, excess) as i32);
        let (start, offset) = (field(builder, extent, offset_of!(Extent, start)), builder.ins().ishl(index, shift));
        let address = builder.ins().iadd(start, offset);
        let aligned = builder.ins().band_imm_s(address, -8);
        // Shifts take their count modulo 64, which drops the rest of the address.
        let (word, below) = (field(builder, aligned, 0), builder.ins().ishl_imm_s(address, 3));
        let above = builder.ins().isub(excess, below);
        let highest = builder.ins().ishl(word, above);
        let (signed, mask) = (builder.ins().sshr(highest, excess), field(builder, extent, offset_of!(Extent, mask)));
        builder.ins().band(signed, mask)
    }

    /// The address of a slot's extent. For a write, the index has been checked too.
    fn extent(&mut self, slot: Value, storage: Storage, written: Option<ir::Value>) -> ir::Value {
        let slot = self.get(slot);
        let is_same = |other| other == slot || self.known(slot).is_some_and(|it| Some(it) == self.known(other));
        let last = self.last_table.filter(|it| it.storage == storage && written.is_none() && is_same(it.slot));
        let extent = last.map(|it| it.extent).unwrap_or_else(|| self.find_extent(slot, storage, written));
        self.last_table = Some(Opened { slot, storage, extent });
        extent
    }

    /// The address where a slot's extent belongs, and the key that it has there.
    fn place(&mut self, slot: ir::Value, storage: Storage) -> [ir::Value; 2] {
        let (known, builder, size) = (self.known(slot), &mut *self.builder, size_of::<Extent>() as i64);
        let (cache, mask) = (fixed_field(builder, self.state, offset_of!(State, cache)), CACHED as i64 - 1);
        if let Some(slot) = known {
            let key = (slot << STORAGES.ilog2()) | storage as i64;
            return [builder.ins().iadd_imm_s(cache, (slot & mask) * size), builder.ins().iconst(WORD, key)];
        }
        let position = builder.ins().band_imm_s(slot, mask);
        let (offset, key) =
            (builder.ins().imul_imm_s(position, size), builder.ins().ishl_imm_s(slot, STORAGES.ilog2() as i64));
        [builder.ins().iadd(cache, offset), builder.ins().bor_imm_s(key, storage as i64)]
    }

    fn find_extent(&mut self, slot: ir::Value, storage: Storage, written: Option<ir::Value>) -> ir::Value {
        let ([extent, key], [ready, missing]) = (self.place(slot, storage), [(); 2].map(|()| self.next_block()));
        let builder = &mut *self.builder;
        let held = field(builder, extent, offset_of!(Extent, key));
        let mut is_ready = builder.ins().icmp(IntCC::Equal, held, key);
        if let Some(index) = written {
            self.go_on_if(is_ready, missing);
            is_ready = self.is_below(index, extent, offset_of!(Extent, writable));
        }
        self.builder.ins().brif(is_ready, ready, &[], missing, &[]);

        self.builder.set_cold_block(missing);
        self.enter(missing);
        // An index of ¯1 asks to read, and is then beyond what that gives.
        let writes = match written {
            Some(index) => self.builder.ins().iadd_imm_s(index, 1),
            None => self.builder.ins().iconst(WORD, 0),
        };
        self.call_quietly(offset_of!(State, open), key, writes);
        let is_open = match written {
            Some(index) => self.is_below(index, self.state, offset_of!(State, opened)),
            None => field(self.builder, self.state, offset_of!(State, opened)),
        };
        self.builder.ins().brif(is_open, ready, &[], self.failure, &[]);
        self.enter(ready);
        extent
    }

    pub fn is_below(&mut self, index: ir::Value, record: ir::Value, offset: usize) -> ir::Value {
        let len = field(self.builder, record, offset);
        self.builder.ins().icmp(IntCC::UnsignedLessThan, index, len)
    }

    fn address(&mut self, start: ir::Value, storage: Storage, index: ir::Value) -> ir::Value {
        let offset = self.builder.ins().ishl_imm_s(index, i64::from(stored_type(storage).bytes().ilog2()));
        self.builder.ins().iadd(start, offset)
    }
}

pub fn stored_type(storage: Storage) -> ir::Type {
    match storage {
        Storage::Bool | Storage::U8 => types::I8,
        Storage::I16 => types::I16,
        Storage::I32 | Storage::Char => types::I32,
        Storage::I64 | Storage::Integer => types::I64,
        Storage::F32 => types::F32,
        Storage::F64 => types::F64,
    }
}

pub fn widen(builder: &mut FunctionBuilder<'_>, item: ir::Value, storage: Storage) -> ir::Value {
    match storage {
        Storage::U8 | Storage::Char => builder.ins().uextend(WORD, item),
        Storage::I16 | Storage::I32 => builder.ins().sextend(WORD, item),
        Storage::F32 => builder.ins().fpromote(types::F64, item),
        _ => item,
    }
}
