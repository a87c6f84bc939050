//! Compiling procedures, and running them safely beside a runtime.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::Module;
use smallvec::SmallVec;

use crate::code::Memory;
use crate::control::{Emitter, WORD, signature, start, taking_words};
use crate::holds::Hold;
use crate::procedure::{Item, Step};
use crate::slots::{CACHED, Extent, STORAGES};
use crate::{Boxed, Effort, Procedure, Slots, Storage, Type, Value};

/// Numbers as they cross to and from compiled code: their bits, or 0 or 1.
pub type Words = SmallVec<[u64; 16]>;

/// What a language does for its compiled code. It may start other runs meanwhile.
pub trait Runtime {
    type Boxed: Boxed;

    /// The same slots throughout a run. Tables in any others can't be used.
    fn slots(&mut self) -> &mut Slots<Self::Boxed>;

    /// Carries out a [`Procedure::ask`]. The words start with its arguments, and must be left starting with its
    /// results. False makes the step fail.
    fn answer(&mut self, site: usize, words: &mut [u64]) -> bool;

    /// Hears of a store to a table that isn't open for writing. True asks to hear of the next one as well.
    fn watches(&mut self, _slot: usize, _index: usize) -> bool {
        false
    }
}

/// A call's return address and frame pointer.
const LINK_BYTES: usize = 16;

/// Compiled procedures. Their code is freed with this.
pub struct Program {
    /// For each procedure that is an entry, its code and how many results it has.
    entries: Vec<Option<(Entry, usize)>>,
    /// The most words that cross at once.
    words: usize,
    frame_bytes: usize,
    call_quietly: usize,
    _memory: Memory,
}

type Entry = unsafe extern "C" fn(*mut State) -> bool;

/// What compiled code reads and writes.
#[repr(C)]
pub(crate) struct State {
    pub answer: unsafe extern "C" fn(*mut State, site: usize) -> bool,
    /// Puts a table in the cache, and sets `opened`. For a store, `writes` is one more than its index.
    pub open: unsafe extern "C" fn(*mut State, key: usize, writes: usize),
    /// Holds a table, and sets `opened`.
    pub hold: unsafe extern "C" fn(*mut State, slot: usize, storage: usize),
    /// The address of code that calls one of those two and keeps every register, so that a loop pays nothing for the
    /// chance.
    pub call_quietly: usize,
    /// For writing, the number of items. For reading, whether there is a table. For holding, the address of the hold.
    pub opened: usize,
    pub cache: *const Cell<Extent>,
    pub holds: *const Cell<Hold>,
    pub hold_count: usize,
    pub words: *mut u64,
    pub stop: *const AtomicU8,
    pub stack_limit: usize,
    word_count: usize,
    runtime: *mut (),
    /// The runtime's slots, as it gave them when it last had control.
    slots: *mut (),
    /// A panic can't unwind through compiled code, so it waits here while that fails.
    panic: Option<Box<dyn Any + Send>>,
}

thread_local! {
    /// The compiler's working memory, which takes longer to allocate than a small procedure takes to compile.
    static SCRATCH: RefCell<Option<(Context, FunctionBuilderContext)>> = const { RefCell::new(None) };
}

impl Program {
    /// None if the procedures don't fit together, or if this machine can't compile or run them.
    pub fn compile(procedures: &[Procedure], effort: Effort) -> Option<Self> {
        let mut memory = Memory::new(effort)?;
        let module = memory.module();
        let (target, native) = (module.target_config(), module.isa().default_call_conv());
        let is_supported = target.pointer_type() == WORD && cfg!(target_endian = "little");
        if !is_supported || !procedures.iter().all(|it| fits(it, procedures)) {
            return None;
        }
        let ids = procedures.iter().map(|it| module.declare_anonymous_function(&signature(it, native)).ok());
        let ids: Vec<_> = ids.collect::<Option<_>>()?;
        let (mut context, mut scratch) = SCRATCH.take().unwrap_or_else(|| (Context::new(), Default::default()));
        let mut frame_bytes = 0;
        for (procedure, &id) in procedures.iter().zip(&ids) {
            context.func.signature = signature(procedure, native);
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let mut callee = |at: usize, caller: &mut ir::Function| module.declare_func_in_func(ids[at], caller);
            Emitter::emit(&mut builder, procedure, &mut callee, native);
            builder.finalize(target);
            let outcome = module.define_function(id, &mut context);
            debug_assert!(outcome.is_ok(), "{outcome:?}");
            outcome.ok()?;
            let below = context.compiled_code()?.buffer.frame_layout()?.frame_to_fp_offset as usize;
            frame_bytes = frame_bytes.max(below + LINK_BYTES + 8 * procedure.function.parameters);
            module.clear_context(&mut context);
        }
        SCRATCH.set(Some((context, scratch)));
        module.finalize_definitions().ok()?;
        let entry = |(procedure, &id): (&Procedure, _)| {
            let address = procedure.is_entry.then(|| module.get_finalized_function(id))?;
            // SAFETY: An entry takes one address, returns 0 or 1 in a byte, and has the platform's convention.
            Some((unsafe { std::mem::transmute::<*const u8, Entry>(address) }, procedure.results().len()))
        };
        let entries = procedures.iter().zip(&ids).map(entry).collect();
        let words = procedures.iter().map(most_words).max()?;
        Some(Self { entries, words, frame_bytes, call_quietly: call_quietly()?, _memory: memory })
    }

    /// No call of a procedure takes more stack than this.
    pub fn frame_bytes(&self) -> usize {
        self.frame_bytes
    }

    /// Runs an entry, and gives its results unless it fails. Its calls may use `stack` bytes, which the thread must
    /// have.
    #[inline]
    pub fn run<R: Runtime>(
        &self,
        entry: usize,
        arguments: &[u64],
        runtime: &mut R,
        stop: &AtomicU8,
        stack: usize,
    ) -> Option<Words> {
        let ((entry, results), cache) = (self.entries[entry]?, runtime.slots().cache.clone());
        let mut words = Words::from_elem(0, self.words);
        words[..arguments.len()].copy_from_slice(arguments);
        let mut state = State {
            answer: answer::<R>,
            open: open::<R>,
            hold: hold::<R>,
            call_quietly: self.call_quietly,
            opened: 0,
            cache: cache.as_ptr(),
            holds: std::ptr::null(),
            hold_count: 0,
            words: words.as_mut_ptr(),
            stop,
            stack_limit: (&raw const cache).addr().saturating_sub(stack),
            word_count: self.words,
            runtime: std::ptr::from_mut(runtime).cast(),
            slots: std::ptr::null_mut(),
            panic: None,
        };
        // SAFETY: The state was made for this runtime.
        unsafe { with_runtime(&raw mut state, |_: &mut R| ()) };
        // SAFETY: The code uses a table only as its extent or its hold allows, which the slots keep true. Otherwise it
        // touches only the state and as many words as there are.
        let has_succeeded = unsafe { entry(&raw mut state) };
        if let Some(panic) = state.panic {
            resume_unwind(panic);
        }
        words.truncate(results);
        has_succeeded.then_some(words)
    }
}

/// Whether a procedure's calls and returns have the right types, all of which a word can hold.
fn fits(procedure: &Procedure, all: &[Procedure]) -> bool {
    let takes = |callee: usize, arguments: &[Value], results: &[Type]| {
        all.get(callee)
            .is_some_and(|it| !it.is_entry && it.parameters() == procedure.types(arguments) && it.results() == results)
    };
    let step_fits = |step: &Step| match step {
        Step::Return(values) => procedure.types(values) == procedure.results(),
        Step::Call { procedure: callee, arguments, results } => takes(*callee, arguments, results),
        Step::TailCall { procedure: callee, arguments, results } => {
            !procedure.is_entry && procedure.results() == results && takes(*callee, arguments, results)
        }
        Step::Length { axis: Some(_), .. } | Step::Load(Item { storage: Storage::Integer, .. }) => {
            !procedure.holds_tables
        }
        _ => true,
    };
    procedure.function.body.iter().all(|(of, _)| matches!(of, Type::Bool | Type::I64 | Type::F64))
        && procedure.steps.iter().all(|(_, step)| step_fits(step))
}

fn most_words(procedure: &Procedure) -> usize {
    let asked = procedure.steps.iter().map(|(_, step)| match step {
        Step::Ask { arguments, results, .. } => arguments.len().max(results.len()),
        _ => 0,
    });
    asked.fold(procedure.function.parameters.max(procedure.results().len()), usize::max)
}

/// See [`State::call_quietly`]. Every program shares it.
fn call_quietly() -> Option<usize> {
    static ADDRESS: OnceLock<Option<usize>> = OnceLock::new();
    let compile = || {
        let module = Box::leak(Box::new(Memory::new(Effort::Quick)?)).module();
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature = taking_words(4, CallConv::PreserveAll);
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let (given, native) =
            (start(&mut builder), builder.import_signature(taking_words(3, module.isa().default_call_conv())));
        builder.ins().call_indirect(native, given[3], &given[..3]);
        builder.ins().return_(&[]);
        builder.finalize(module.target_config());
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        Some(module.get_finalized_function(id).addr())
    };
    *ADDRESS.get_or_init(compile)
}

/// # Safety
///
/// This and the next three take the state of a run with a runtime of type `R`, from that run's code.
unsafe extern "C" fn answer<R: Runtime>(state: *mut State, site: usize) -> bool {
    // SAFETY: The run owns the words, and its code is waiting.
    let words = unsafe { std::slice::from_raw_parts_mut((*state).words, (*state).word_count) };
    // SAFETY: As the caller promises.
    unsafe { with_runtime(state, |runtime: &mut R| runtime.answer(site, words)) }
}

unsafe extern "C" fn open<R: Runtime>(state: *mut State, key: usize, writes: usize) {
    // SAFETY: As the caller promises. The address is only compared.
    let wanted = unsafe { (*state).cache }.wrapping_add(key / STORAGES % CACHED);
    let work = |runtime: &mut R| {
        let (slot, storage) = (key / STORAGES, key % STORAGES);
        let is_watched = writes != 0 && runtime.watches(slot, writes - 1);
        match runtime.slots().open(slot, storage, writes != 0).filter(|&extent| std::ptr::eq(extent, wanted)) {
            Some(extent) if is_watched => extent.replace(Extent { writable: 0, ..extent.get() }).writable,
            Some(extent) if writes != 0 => extent.get().writable,
            other => other.is_some().into(),
        }
    };
    // SAFETY: As the caller promises.
    unsafe { (*state).opened = with_runtime(state, work) }
}

/// The runtime takes no part in this, so no other table that is held can move.
unsafe extern "C" fn hold<R: Runtime>(state: *mut State, slot: usize, storage: usize) {
    // SAFETY: As the caller promises. Nothing has used the runtime since it lent its slots.
    let (state, slots) = unsafe { (&mut *state, (*state).slots.cast::<Slots<R::Boxed>>().as_mut()) };
    state.opened = 0;
    if let Some(slots) = slots {
        state.opened = state.guard(|| slots.hold(slot, storage).map_or(0, |it| it.as_ptr().addr()));
        state.find_holds(slots);
    }
}

#[inline]
unsafe fn with_runtime<R: Runtime, T: Default>(state: *mut State, work: impl FnOnce(&mut R) -> T) -> T {
    // SAFETY: The run borrows the runtime mutably, and its code is waiting.
    let (state, runtime) = unsafe { (&mut *state, &mut *(*state).runtime.cast::<R>()) };
    (state.slots, state.hold_count) = (std::ptr::null_mut(), 0);
    let (result, slots) = state.guard(move || (work(runtime), Some(R::slots(runtime))));
    slots.into_iter().for_each(|slots| state.find_holds(slots));
    result
}

impl State {
    /// Gives the default if the work panics.
    #[inline]
    fn guard<T: Default>(&mut self, work: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            self.panic.get_or_insert(panic);
            T::default()
        })
    }

    #[inline]
    fn find_holds<V>(&mut self, slots: &mut Slots<V>) {
        (self.holds, self.hold_count) = (slots.holds.all.as_ptr(), slots.holds.all.len());
        self.slots = std::ptr::from_mut(slots).cast();
    }
}
