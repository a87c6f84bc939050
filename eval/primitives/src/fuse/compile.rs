//! Replacing stretches of a graph with compiled loops, and keeping those loops for the next time.
//!
//! A loop computes in one lane and gives one result. Steps that the IR lacks, such as `exp` and changes of width, stay
//! as kernels between the loops. Where the machine has wider vectors than Cranelift, 64-bit floats go instead to
//! [`Graph::join_floats`], whose loops are faster there and need no compiling.

use std::sync::Arc;

use burin_array::arith::{Constant, Graph, Lane, Number, Op, Reg, Routine, Slice, SliceMut, has_wide_vectors};
use burin_jit::{Code, Loop};
use rustc_hash::FxHashMap;

use super::lower::{Argument, Lowering, loop_lanes};

/// The instructions that a loop must run, over all its uses, to repay the half millisecond or so of compiling it.
const WORTH_COMPILING: usize = 12 << 20;

/// When this many loops are known, all are forgotten and their code is freed.
const MOST_LOOPS: usize = 256;

pub struct Compiler {
    is_eager: bool,
    loops: FxHashMap<Loop, Entry>,
}

enum Entry {
    /// The instructions that it would have run so far.
    Waiting(usize),
    /// None if this machine can't compile it.
    Compiled(Option<Arc<Code>>),
}

impl Compiler {
    pub fn new(is_eager: bool) -> Self {
        Self { is_eager, loops: FxHashMap::default() }
    }

    /// Gives the number of loops that it put in, which may move the root. If `sums`, the root's loop may give a sum for
    /// each block.
    pub fn compile(&mut self, graph: &mut Graph, root: &mut Reg, sums: bool, positions: usize) -> usize {
        let joins_floats = !self.is_eager && has_wide_vectors();
        let mut loops = if joins_floats { graph.join_floats(root) } else { 0 };
        let (root, lanes) = (*root, loop_lanes(graph));
        // What a kernel reads must be stored, so a loop ends there.
        let mut is_stored = vec![false; graph.steps.len()];
        for (step, _) in graph.steps.iter().zip(&lanes).filter(|(_, lane)| lane.is_none()) {
            step.op.operands().into_iter().for_each(|operand| is_stored[operand] = true);
        }
        let mut is_needed: Vec<_> = graph.steps.iter().map(|step| matches!(step.op, Op::Guard(_))).collect();
        for at in (0..graph.steps.len()).rev() {
            if !is_needed[at] && at != root {
                graph.steps[at].op = Op::Skip;
                continue;
            }
            let lane = graph.lane(at);
            // A sum of narrow integers is wider than they are.
            let sums = sums && at == root && !is_needed[at] && lane != Lane::I32;
            if lanes[at] == Some(lane)
                && !(joins_floats && lane == Lane::F64)
                && let (source, arguments) = Lowering::lower(graph, &lanes, &is_stored, at, sums)
                && let Some(code) = self.code(source, positions)
            {
                let streams = arguments.iter().filter_map(Argument::step).collect();
                let routine = routine(code, lane, &arguments);
                graph.steps[at].op = if sums { Op::Sum(routine, streams) } else { Op::Call(routine, streams) };
                loops += 1;
            }
            graph.steps[at].op.operands().into_iter().for_each(|operand| is_needed[operand] = true);
        }
        loops
    }

    fn code(&mut self, source: Loop, positions: usize) -> Option<Arc<Code>> {
        let size = source.function.size() + usize::from(source.sums);
        // The kernels' vectors are twice as wide, so a loop wins only by keeping several steps in registers.
        if !self.is_eager && size < 3 || source.is_uniform.iter().all(|&it| it) {
            return None;
        }
        if self.loops.len() >= MOST_LOOPS && !self.loops.contains_key(&source) {
            self.loops.clear();
        }
        let entry = self.loops.entry(source.clone()).or_insert(Entry::Waiting(0));
        if let Entry::Waiting(work) = entry {
            *work = work.saturating_add(size.saturating_mul(positions));
            if self.is_eager || *work >= WORTH_COMPILING {
                *entry = Entry::Compiled(Code::compile(&source).map(Arc::new));
            }
        }
        if let Entry::Compiled(code) = entry { code.clone() } else { None }
    }
}

fn routine(code: Arc<Code>, lane: Lane, arguments: &[Argument]) -> Routine {
    fn typed<T: Number + burin_jit::Number>(code: Arc<Code>, arguments: &[Argument]) -> Routine {
        let constants: Vec<Option<T>> = arguments.iter().map(|it| it.constant().map(T::constant)).collect();
        Arc::new(move |streams: &[Slice<'_>], out: SliceMut<'_>| {
            let (len, mut streams) = (streams[0].count(), streams.iter().copied().map(T::of));
            let arguments =
                constants.iter().filter_map(|it| if it.is_some() { Some(it.as_slice()) } else { streams.next() });
            code.run(arguments, T::of_mut(out), len);
            true
        })
    }
    match lane {
        Lane::I32 => typed::<i32>(code, arguments),
        Lane::I64 => typed::<i64>(code, arguments),
        Lane::F32 => typed::<f32>(code, arguments),
        _ => typed::<f64>(code, arguments),
    }
}

impl Argument {
    fn step(&self) -> Option<Reg> {
        if let Self::Step(step) = self { Some(*step) } else { None }
    }

    fn constant(&self) -> Option<Constant> {
        if let Self::Constant(constant) = self { Some(*constant) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use burin_jit::{Function, Type, Unary};

    use super::*;

    #[test]
    fn code_is_reused_and_in_the_end_freed() {
        let source = |size: usize| {
            let mut function = Function::default();
            (0..size).fold(function.parameter(Type::F64), |y, _| function.unary(Unary::Negate, y));
            Loop { function, is_uniform: vec![false], sums: false }
        };
        let mut compiler = Compiler::new(false);
        assert!(compiler.code(source(3), WORTH_COMPILING / 6).is_none());
        let code = Arc::downgrade(&compiler.code(source(3), WORTH_COMPILING / 6).unwrap());
        assert!(Arc::ptr_eq(&code.upgrade().unwrap(), &compiler.code(source(3), 1).unwrap()));
        (4..4 + MOST_LOOPS).for_each(|size| _ = compiler.code(source(size), 1));
        assert!(code.upgrade().is_none());
    }
}
