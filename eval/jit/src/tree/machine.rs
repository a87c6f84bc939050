//! Compiling procedures, and running them safely on tables whose writes can be undone.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::AtomicU8;

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::Module;
use smallvec::SmallVec;

use super::control::{Emitter, WORD, emit_entry, signature};
use super::procedure::Step;
use super::{Procedure, Storage};
use crate::Type;
use crate::code::Memory;

/// The most parameters or results of a procedure.
pub const MAX_WORDS: usize = 20;

pub const MAX_TABLES: usize = 12;

/// The most stack that a run uses.
const STACK: usize = 16 << 20;

/// Compiled procedures. A run starts with the first.
pub struct Program {
    entry: unsafe extern "C" fn(*mut State) -> bool,
    /// Each table that it reads, with the storage that it expects.
    reads: Vec<(usize, Storage)>,
    /// How deep its calls can nest within [`STACK`].
    deepest: usize,
    _memory: Memory,
}

/// Computes what procedures ask for, from a site's number and two words. It must not panic.
pub type Runtime<'a> = &'a dyn Fn(usize, u64, u64) -> Option<u64>;

/// A program with its tables, ready for any number of runs. A number is passed as a word: its bits, or 0 or 1.
pub struct Machine<'a> {
    program: &'a Program,
    state: State<'a>,
}

/// What compiled code reads and writes.
#[repr(C)]
pub(crate) struct State<'a> {
    pub serve: extern "C" fn(&mut State, Request, usize, u64, u64) -> bool,
    pub stop: &'a AtomicU8,
    pub depth: usize,
    pub answer: u64,
    pub arguments: [u64; MAX_WORDS],
    pub results: [u64; MAX_WORDS],
    pub extents: [Extent; MAX_TABLES],
    runtime: Runtime<'a>,
    /// For each write that a failure would undo: the table, the index and the item that was there.
    journal: SmallVec<[(usize, usize, u64); 4]>,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub start: *mut u8,
    pub len: usize,
    storage: Storage,
    is_writable: bool,
}

#[repr(u64)]
pub(crate) enum Request {
    Ask,
    Store,
    Commit,
}

pub struct Table<'a>(Extent, PhantomData<&'a mut ()>);

/// A Rust type for the items of a table.
///
/// # Safety
///
/// The type must be the one that `STORAGE` is named for.
pub unsafe trait Stored {
    const STORAGE: Storage;
}

macro_rules! stored {
    ($($type:ty: $name:ident),*) => {$(
        // SAFETY: This is the primitive of the same name.
        unsafe impl Stored for $type {
            const STORAGE: Storage = Storage::$name;
        }
    )*};
}

stored!(bool: Bool, u8: U8, i16: I16, i32: I32, i64: I64, f32: F32, f64: F64, char: Char);

impl<'a> Table<'a> {
    pub fn read<T: Stored>(items: &'a [T]) -> Self {
        let start = items.as_ptr().cast_mut().cast();
        Self(Extent { start, len: items.len(), storage: T::STORAGE, is_writable: false }, PhantomData)
    }

    pub fn storage(&self) -> Storage {
        self.0.storage
    }

    pub fn write<T: Stored>(items: &'a mut [T]) -> Self {
        let (start, is_writable) = (items.as_mut_ptr().cast(), T::STORAGE != Storage::Char);
        Self(Extent { start, len: items.len(), storage: T::STORAGE, is_writable }, PhantomData)
    }
}

impl Program {
    /// None if the procedures don't fit together, or if this machine can't compile or run them.
    pub fn compile(procedures: &[Procedure]) -> Option<Self> {
        let steps = || procedures.iter().flat_map(|it| &it.steps).map(|(_, step)| step);
        let mut memory = Memory::new(crate::Effort::Quick)?;
        let module = memory.module();
        if module.target_config().pointer_type() != WORD || !procedures.iter().all(|it| fits(it, procedures)) {
            return None;
        }
        let ids = procedures.iter().map(|it| module.declare_anonymous_function(&signature(it)).ok());
        let (ids, writes) = (ids.collect::<Option<Vec<_>>>()?, steps().any(|step| matches!(step, Step::Store { .. })));
        let mut entry = module.make_signature();
        (entry.params, entry.returns) = (vec![AbiParam::new(WORD)], vec![AbiParam::new(types::I8)]);
        let (entry_id, convention) = (module.declare_anonymous_function(&entry).ok()?, entry.call_conv);

        let (mut context, mut scratch, mut frame) = (module.make_context(), FunctionBuilderContext::new(), 0);
        for (procedure, &id) in procedures.iter().map(Some).chain([None]).zip(ids.iter().chain([&entry_id])) {
            context.func.signature = procedure.map_or_else(|| entry.clone(), signature);
            let callees: Vec<_> = ids.iter().map(|&id| module.declare_func_in_func(id, &mut context.func)).collect();
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            match procedure {
                Some(procedure) => Emitter::emit(&mut builder, procedure, &callees, convention, writes),
                None => emit_entry(&mut builder, procedures.first()?, callees[0]),
            }
            builder.finalize(module.target_config());
            module.define_function(id, &mut context).ok()?;
            module.clear_context(&mut context);
            // A frame holds at most a slot for each value, the saved registers and a call's arguments.
            frame = frame.max(16 * procedure.map_or(0, Procedure::size) + 512);
        }
        module.finalize_definitions().ok()?;
        let address = module.get_finalized_function(entry_id);
        // SAFETY: The function takes one address, returns 0 or 1 in a byte, and has the platform's convention.
        let entry = unsafe { std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut State) -> bool>(address) };
        let read =
            |step: &Step| if let Step::Load { table, storage, .. } = *step { Some((table, storage)) } else { None };
        let mut reads: Vec<_> = steps().filter_map(read).collect();
        reads.sort_by_key(|read| read.0);
        reads.dedup();
        Some(Self { entry, reads, deepest: STACK / frame, _memory: memory })
    }

    /// Calls may nest `depth` deep, and a run fails soon after `stop` isn't zero. None if the tables aren't as expected.
    pub fn start<'a>(
        &'a self,
        tables: impl IntoIterator<Item = Table<'a>>,
        runtime: Runtime<'a>,
        stop: &'a AtomicU8,
        depth: usize,
    ) -> Option<Machine<'a>> {
        let mut extents = [Table::read::<u8>(&[]).0; MAX_TABLES];
        extents.iter_mut().zip(tables).for_each(|(extent, table)| *extent = table.0);
        let are_right =
            self.reads.iter().all(|&(table, storage)| extents.get(table).is_some_and(|it| it.storage == storage));
        let (arguments, results, journal) = ([0; MAX_WORDS], [0; MAX_WORDS], SmallVec::new());
        let depth = depth.min(self.deepest);
        let state = State { serve, stop, depth, answer: 0, arguments, results, extents, runtime, journal };
        are_right.then_some(Machine { program: self, state })
    }
}

/// Whether a procedure's calls and returns have the right types, all of which a word can hold.
fn fits(procedure: &Procedure, all: &[Procedure]) -> bool {
    let (parameters, results) = (procedure.parameters(), procedure.results());
    let step_fits = |(_, step): &(usize, Step)| match step {
        Step::Return(values) => procedure.types(values) == results,
        Step::Again(values) => procedure.types(values) == parameters,
        Step::Call { procedure: callee, arguments, results } => {
            all.get(*callee).is_some_and(|it| it.parameters() == procedure.types(arguments) && it.results() == *results)
        }
        _ => true,
    };
    parameters.len().max(results.len()) <= MAX_WORDS
        && procedure.function.body.iter().all(|(of, _)| matches!(of, Type::Bool | Type::I64 | Type::F64))
        && procedure.steps.iter().all(step_fits)
}

impl Machine<'_> {
    /// The arguments of the next run. After a failure they are those of the outermost call's last pass.
    #[inline]
    pub fn arguments(&mut self) -> &mut [u64; MAX_WORDS] {
        &mut self.state.arguments
    }

    /// Gives the results, or else undoes the writes of the outermost call's last pass.
    #[inline]
    pub fn run(&mut self) -> Option<&[u64; MAX_WORDS]> {
        // SAFETY: The code checks each index against its table, whose storage `start` has checked, bounds its own
        // depth, and otherwise touches only the state.
        if unsafe { (self.program.entry)(&raw mut self.state) } {
            self.state.journal.clear();
            return Some(&self.state.results);
        }
        while let Some((table, index, old)) = self.state.journal.pop() {
            self.state.extents[table].swap(index, old);
        }
        None
    }
}

extern "C" fn serve(state: &mut State, request: Request, number: usize, x: u64, y: u64) -> bool {
    match request {
        Request::Ask => (state.runtime)(number, x, y).map(|answer| state.answer = answer).is_some(),
        Request::Store => state.store(number, x as usize, y).is_some(),
        Request::Commit => {
            state.journal.clear();
            true
        }
    }
}

impl State<'_> {
    fn store(&mut self, table: usize, index: usize, word: u64) -> Option<()> {
        if self.journal.len() == self.journal.capacity() {
            // Only the first write to an item needs undoing, so the journal need never outgrow the tables by much.
            if self.journal.len() > 2 * self.extents.iter().filter(|it| it.is_writable).map(|it| it.len).sum::<usize>()
            {
                self.journal.sort_by_key(|&(table, index, _)| (table, index));
                self.journal.dedup_by_key(|&mut (table, index, _)| (table, index));
            }
            self.journal.try_reserve(self.journal.len().max(1024)).ok()?;
        }
        let old = self.extents.get(table)?.swap(index, word)?;
        self.journal.push((table, index, old));
        Some(())
    }
}

impl Extent {
    /// Stores a word, and gives the word for the item that was there.
    #[inline]
    fn swap(&self, index: usize, word: u64) -> Option<u64> {
        if !self.is_writable || index >= self.len {
            return None;
        }
        // SAFETY: The table is borrowed mutably for as long as the state lives, and holds items of this type.
        Some(unsafe {
            match self.storage {
                Storage::Bool => self.start.cast::<bool>().add(index).replace(word != 0).into(),
                Storage::U8 => self.start.add(index).replace(word as u8).into(),
                Storage::I16 => self.start.cast::<i16>().add(index).replace(word as i16) as u64,
                Storage::I32 => self.start.cast::<i32>().add(index).replace(word as i32) as u64,
                Storage::I64 | Storage::F64 => self.start.cast::<u64>().add(index).replace(word),
                Storage::F32 => {
                    f64::from(self.start.cast::<f32>().add(index).replace(f64::from_bits(word) as f32)).to_bits()
                }
                Storage::Char => return None,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Binary, Function, Test};

    /// Adds 1 to each item from `at` on, until it meets one that the runtime refuses.
    fn incrementer() -> Program {
        let mut function = Function::default();
        let at = function.parameter(Type::I64);
        let mut it = Procedure::new(function);
        let (one, end) = (it.integer(1), it.integer(4));
        let is_done = it.function.test(Test::Equal, at, end);
        it.branch(is_done);
        it.finish(vec![at]);
        let item = it.load(0, Storage::I16, at);
        let more = it.function.binary(Binary::Add, item, one);
        it.store(0, at, more);
        it.ask(0, [item, item], Type::Bool);
        let next = it.function.binary(Binary::Add, at, one);
        it.again(vec![next]);
        Program::compile(&[it]).unwrap()
    }

    fn run(items: &mut [i16], start: u64, stop: u8) -> Result<u64, u64> {
        let (program, stop) = (incrementer(), AtomicU8::new(stop));
        let runtime = |_, item: u64, _| (item != 0).then_some(1);
        let mut machine = program.start([Table::write(items)], &runtime, &stop, 9).unwrap();
        machine.arguments()[0] = start;
        machine.run().map(|results| results[0]).ok_or(machine.arguments()[0])
    }

    #[test]
    fn a_failure_undoes_only_the_last_pass() {
        let mut items = [-5, 7, 0, 1];
        assert_eq!((run(&mut items, 0, 0), items), (Err(2), [-4, 8, 0, 1]));
        assert_eq!((run(&mut items, 3, 0), items), (Ok(4), [-4, 8, 0, 2]));
    }

    #[test]
    fn a_run_fails_outside_its_table_or_when_stopped() {
        let mut items = [1, 1];
        assert_eq!(run(&mut items, 2, 0), Err(2));
        assert_eq!(run(&mut items, u64::MAX, 0), Err(u64::MAX));
        assert_eq!((run(&mut items, 0, 1), items), (Err(0), [1, 1]));
    }

    #[test]
    fn a_table_of_another_type_is_refused() {
        assert!(incrementer().start([Table::read(&[1i64])], &|_, _, _| None, &AtomicU8::new(0), 9).is_none());
    }
}
