//! Running a program on one strip after another.
#![allow(unsafe_code)]

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use super::{Action, Operand, Program};
use crate::arith::lane::{Block, Element, with_lane};
use crate::arith::{Lane, Slice, SliceMut, kernels, math};

/// The most positions in a strip, which is eight vectors.
pub const WIDEST: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Slot(pub [f64; WIDEST]);

/// An instruction whose operand has been found.
struct Located {
    action: Action,
    address: *mut u8,
    /// The bytes that the operand moves on for each position.
    step: usize,
}

/// Whether this machine's vectors hold more than two floats. Where they don't, Cranelift's loops use all of them.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn has_wide_vectors() -> bool {
    target_cfg_f!(target_feature = "avx2")
}

impl Program {
    /// False if a guard failed.
    pub fn run(&self, inputs: &[Slice<'_>], mut out: SliceMut<'_>) -> bool {
        let len = out.shared().count();
        if len < WIDEST {
            return self.run_padded(inputs, out);
        }
        let mut kept = Vec::<Slot>::with_capacity(self.slots);
        let (kept, results) = (kept.as_mut_ptr(), out.shared().lane());
        let out = match &mut out {
            SliceMut::Bool(flags) => flags.as_mut_ptr().cast(),
            out => f64::of_mut(out.part(0..len)).as_mut_ptr().cast(),
        };
        let locate = |&(action, operand): &(Action, Operand)| {
            let (address, step) = match (action, operand) {
                (_, Operand::None) => (kept.cast(), 0),
                (Action::LoadFlags, Operand::Input(at)) => (bool::of(inputs[at])[..len].as_ptr().cast_mut().cast(), 1),
                (_, Operand::Input(at)) => (f64::of(inputs[at])[..len].as_ptr().cast_mut().cast(), size_of::<f64>()),
                (_, Operand::Constant(at)) => (self.constants[at].0.as_ptr().cast_mut().cast(), 0),
                (_, Operand::Kept(at)) => (kept.wrapping_add(at).cast(), 0),
            };
            Located { action, address, step }
        };
        let action = if results == Lane::Bool { Action::StoreFlags } else { Action::Store };
        let store = Located { action, address: out, step: results.size() };
        let program = Vec::from_iter(self.instructions.iter().map(locate).chain([store]));
        // SAFETY: Each address has a whole slot behind it, or `len` items of the type that its action takes. The
        // assembler gives an operand to each action that needs one, and stores only to kept slots, each before it is
        // read.
        unsafe { run(&program, len) }
    }

    /// Positions that are repeated fail no guard that the others pass.
    #[cold]
    fn run_padded(&self, inputs: &[Slice<'_>], out: SliceMut<'_>) -> bool {
        let padded = |items: Slice<'_>| {
            with_lane!(items.lane(), T in [Bool bool, F64 f64] => {
                T::block((0..WIDEST).map(|at| T::of(items)[at % items.count()]).collect())
            })
        };
        let inputs = Vec::from_iter(inputs.iter().copied().map(padded));
        let mut results =
            with_lane!(out.shared().lane(), T in [Bool bool, F64 f64] => T::block(vec![T::default(); WIDEST]));
        let has_passed = self.run(&Vec::from_iter(inputs.iter().map(Block::all)), results.first_mut(WIDEST));
        has_passed & kernels::convert(results.all().part(0..out.shared().count()), out)
    }
}

/// # Safety
///
/// There must be [`WIDEST`] positions or more, and each instruction must be able to act at its address for them all.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2+fma"))]
unsafe fn run(program: &[Located], len: usize) -> bool {
    const N: usize = if target_cfg_f!(target_feature = "avx512f") { WIDEST } else { WIDEST / 2 };
    let mut failures = 0;
    // The last strip may overlap the one before.
    for start in (0..len).step_by(N).map(|start| start.min(len - N)) {
        let mut strip = [0.0; N];
        for &Located { action, address, step } in program {
            let address = address.wrapping_add(start * step);
            let (floats, flags) = (address.cast::<f64>(), address.cast::<bool>());
            // The strip stays in registers only if every loop over it is short enough for the compiler to unroll.
            macro_rules! each {
                ($at:ident => $body:expr) => {{ each!($at => $body; 0 1 2 3 4 5 6 7); }};
                ($at:ident => $body:expr; $($vector:literal)*) => {$(
                    for lane in 0..N / 8 {
                        let $at = usize::wrapping_mul($vector, N / 8) + lane;
                        $body;
                    }
                )*};
            }
            macro_rules! map {
                ($f:expr) => { each!(at => strip[at] = $f(strip[at])) };
            }
            macro_rules! zip {
                ($f:expr) => { each!(at => strip[at] = $f(strip[at], *floats.add(at))) };
            }
            // SAFETY: The caller has promised a strip of items at the address.
            unsafe {
                match action {
                    Action::Load => each!(at => strip[at] = *floats.add(at)),
                    Action::LoadFlags => each!(at => strip[at] = number(*flags.add(at))),
                    Action::Store => each!(at => *floats.add(at) = strip[at]),
                    Action::StoreFlags => each!(at => *flags.add(at) = strip[at] != 0.0),
                    Action::Guard => each!(at => failures |= f64::to_bits(strip[at])),
                    Action::Negate => map!(|y: f64| -y),
                    Action::Abs => map!(f64::abs),
                    Action::Not => map!(|y| 1.0 - y),
                    Action::Sqrt => map!(f64::sqrt),
                    Action::AddConstant => each!(at => strip[at] += *floats),
                    Action::MultiplyByConstant => each!(at => strip[at] *= *floats),
                    Action::Add => zip!(|x, y| x + y),
                    Action::Multiply => zip!(|x, y| x * y),
                    Action::Subtract => zip!(|x, y| x - y),
                    Action::SubtractFrom => zip!(|y, x| x - y),
                    Action::Divide => zip!(|x, y| x / y),
                    Action::DivideInto => zip!(|y, x| x / y),
                    Action::TolerantDivide => zip!(math::tolerant_divide),
                    Action::TolerantDivideInto => zip!(|y, x| math::tolerant_divide(x, y)),
                    Action::Min => zip!(f64::min),
                    Action::MinAfter => zip!(|y, x| f64::min(x, y)),
                    Action::Max => zip!(f64::max),
                    Action::MaxAfter => zip!(|y, x| f64::max(x, y)),
                    Action::Less => zip!(|x, y| number(x < y)),
                    Action::Greater => zip!(|y, x| number(x < y)),
                    Action::LessEqual => zip!(|x, y| number(x <= y)),
                    Action::GreaterEqual => zip!(|y, x| number(x <= y)),
                    Action::Equal => zip!(|x, y| number(x == y)),
                    Action::NotEqual => zip!(|x, y| number(x != y)),
                }
            }
        }
    }
    failures == 0
}

#[inline(always)]
fn number(flag: bool) -> f64 {
    f64::from_bits(u64::from(flag).wrapping_neg() & 1f64.to_bits())
}
