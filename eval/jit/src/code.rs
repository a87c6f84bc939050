//! Machine code: compiling it, running it safely, and freeing it.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::OnceLock;

use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use smallvec::SmallVec;

use crate::{Loop, Type};

/// A compiled loop. Cranelift frees only whole modules, so each has its own.
pub struct Code {
    entry: Entry,
    of: Type,
    is_uniform: Vec<bool>,
    sums: bool,
    _memory: Memory,
}

type Entry = unsafe extern "C" fn(arguments: *const *const u8, out: *mut u8, len: usize);

/// How hard the compiler tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    /// It also folds constants, shares repeated work and moves it out of loops.
    Thorough,
}

pub(crate) struct Memory(ManuallyDrop<JITModule>);

impl Memory {
    pub fn new(effort: Effort) -> Option<Self> {
        let builder = JITBuilder::with_isa(machine(effort)?, default_libcall_names());
        Some(Self(ManuallyDrop::new(JITModule::new(builder))))
    }

    pub fn module(&mut self) -> &mut JITModule {
        &mut self.0
    }
}

// SAFETY: Nothing reaches the module through a shared reference.
unsafe impl Sync for Memory {}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: The only pointer into the module is in the `Code` or `Program` that is being dropped. Nothing
        // is running it.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() }
    }
}

/// A Rust type for a number of the IR.
///
/// # Safety
///
/// The type must have the size of `TYPE`, and any bits must be a value of it.
pub unsafe trait Number: Copy {
    const TYPE: Type;
}

macro_rules! numbers {
    ($($type:ty: $name:ident),*) => {$(
        // SAFETY: This is the primitive of the same name.
        unsafe impl Number for $type {
            const TYPE: Type = Type::$name;
        }
    )*};
}

numbers!(i32: I32, i64: I64, f32: F32, f64: F64);

impl Code {
    /// None if the loop is ill formed, or if this machine can't compile or run it.
    pub fn compile(source: &Loop) -> Option<Self> {
        let of = source.number_type()?;
        let mut memory = Memory::new(Effort::Quick)?;
        let module = memory.module();
        let (mut context, target) = (module.make_context(), module.target_config());
        context.func.signature.params = vec![AbiParam::new(target.pointer_type()); 3];
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        source.emit(&mut builder, of, target.pointer_type());
        builder.finalize(target);

        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(id, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: The function has three parameters of pointer size, no result, and the platform's convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some(Self { entry, of, is_uniform: source.is_uniform.clone(), sums: source.sums, _memory: memory })
    }

    /// Runs `len` positions. A uniform argument needs one item, and so does `out` for a sum.
    pub fn run<'a, T: Number + 'a>(&self, arguments: impl Iterator<Item = &'a [T]>, out: &mut [T], len: usize) {
        let needed = |is_single: bool| if is_single { 1 } else { len };
        let address = |(argument, &is_uniform): (&[T], &bool)| argument[..needed(is_uniform)].as_ptr().cast();
        let addresses: SmallVec<[*const u8; 16]> = arguments.zip(&self.is_uniform).map(address).collect();
        assert!(T::TYPE == self.of && addresses.len() == self.is_uniform.len());
        // SAFETY: The code reads and writes numbers of this type, within the lengths that slicing has checked.
        unsafe { (self.entry)(addresses.as_ptr(), out[..needed(self.sums)].as_mut_ptr().cast(), len) }
    }
}

/// The description of this machine, which is found when the first loop is compiled.
fn machine(effort: Effort) -> Option<OwnedTargetIsa> {
    static MACHINES: [OnceLock<Option<OwnedTargetIsa>>; 2] = [const { OnceLock::new() }; 2];
    let detect = || {
        let mut flags = settings::builder();
        flags.set("enable_multi_ret_implicit_sret", "true").ok()?;
        flags.set("opt_level", if effort == Effort::Quick { "none" } else { "speed" }).ok()?;
        // Tail calls need them.
        flags.set("preserve_frame_pointers", "true").ok()?;
        flags.set("unwind_info", "false").ok()?;
        flags.set("is_pic", "false").ok()?;
        flags.set("use_colocated_libcalls", "false").ok()?;
        flags.set("enable_verifier", &cfg!(debug_assertions).to_string()).ok()?;
        cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
    };
    MACHINES[effort as usize].get_or_init(detect).clone()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Binary, Function, Test};

    /// `if x < limit { x × x } else { limit }`
    fn capped_square(of: Type, sums: bool) -> Code {
        let mut function = Function::default();
        let (x, limit) = (function.parameter(of), function.parameter(of));
        let (is_below, square) = (function.test(Test::Less, x, limit), function.binary(Binary::Multiply, x, x));
        function.select(is_below, square, limit);
        Code::compile(&Loop { function, is_uniform: vec![false, true], sums }).unwrap()
    }

    fn check<T: Number + From<i16> + PartialEq + std::fmt::Debug>() {
        let (stores, sums) = (capped_square(T::TYPE, false), capped_square(T::TYPE, true));
        let wanted = |x: i16| if x < 20 { x * x } else { 20 };
        for len in 0..40 {
            let (items, limit): (Vec<T>, _) = ((0..len).map(T::from).collect(), [T::from(20)]);
            let mut out = vec![T::from(-1); items.len() + 1];
            stores.run([&items[..], &limit].into_iter(), &mut out, items.len());
            assert_eq!(out, (0..len).map(wanted).chain([-1]).map(T::from).collect::<Vec<_>>());
            sums.run([&items[..], &limit].into_iter(), &mut out, items.len());
            assert_eq!(out[0], T::from((0..len).map(wanted).sum()));
        }
    }

    #[test]
    fn a_loop_covers_exactly_its_positions_at_every_type() {
        check::<i32>();
        check::<i64>();
        check::<f32>();
        check::<f64>();
    }

    #[test]
    fn a_loop_that_mixes_widths_is_refused() {
        let mut function = Function::default();
        function.parameter(Type::F32);
        function.parameter(Type::F64);
        assert!(Code::compile(&Loop { function, is_uniform: vec![false; 2], sums: false }).is_none());
    }
}
