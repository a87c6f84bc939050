//! Running a graph, one block of positions at a time.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use burin_eval_core::Result;
use smallvec::SmallVec;

use super::kernels::{self, Number};
use super::lane::{Block, Element, with_lane};
use super::{Graph, Lane, Op, Reg, Slice, SliceMut, Step};
use crate::{Context, Data, Item, parallel};

/// The size of a block in the graph's widest lane. A few steps' blocks fit the first cache together.
const BLOCK_BYTES: usize = 8 << 10;

/// The blocks that a thread takes at once, which is enough to hide allocating room for each step.
const BLOCKS_IN_PIECE: usize = 16;

impl Graph {
    /// Stores the root for `len` positions, over an input that nothing else holds if it can. None if the graph failed.
    pub fn map(mut self, cx: &Context, root: Reg, len: usize) -> Result<Option<Data>> {
        self.end_with(root);
        with_lane!(self.lane(root), T => self.map_to::<T>(cx, len))
    }

    fn map_to<T: Element>(mut self, cx: &Context, len: usize) -> Result<Option<Data>> {
        let spare = self.take_spare::<T>(len);
        let job = Job::new(&self, spare.as_ref().map(|(input, _)| *input));
        let work = |start: usize, piece: &mut [T]| job.map(start, T::erase(piece));
        let items = match spare {
            Some((_, mut items)) => parallel::update(cx, &mut items, job.piece(), job.cost, work).map(|()| items),
            None => parallel::build(cx, len, job.piece(), job.cost, work),
        }?;
        Ok((!job.has_failed()).then(|| items.into()))
    }

    /// Makes the root the last step, and one that computes, so that it can write straight to the result.
    pub(super) fn end_with(&mut self, root: Reg) {
        if root + 1 != self.steps.len() || matches!(self.steps[root].op, Op::Read(..) | Op::Constant(_)) {
            self.push(self.lane(root), Op::Convert(root));
        }
    }

    /// An input to overwrite. It is copied out block by block, which a small array doesn't repay.
    fn take_spare<T: Element>(&mut self, len: usize) -> Option<(usize, Vec<T>)> {
        if len * size_of::<T>() < BLOCK_BYTES || self.can_fail() {
            return None;
        }
        let is_spare = |input: usize| T::buffer(&self.inputs[input]).is_some_and(|items| !items.is_shared());
        let input = self.steps.iter().find_map(|step| match &step.op {
            Op::Read(input, walk) if walk.is_straight() && is_spare(*input) => Some(*input),
            _ => None,
        })?;
        let buffer = T::buffer(&std::mem::replace(&mut self.inputs[input], Vec::<T>::new().into()))?.clone();
        match buffer.into_unshared() {
            Ok(items) => Some((input, items)),
            Err(buffer) => {
                self.inputs[input] = Item::wrap(buffer);
                None
            }
        }
    }
}

/// What the threads that run a graph share.
pub(super) struct Job<'a> {
    steps: &'a [Step],
    inputs: Vec<Slice<'a>>,
    /// The input whose items are in the result until they are overwritten.
    overwritten: Option<usize>,
    failed: AtomicBool,
    /// The most positions in a block.
    pub block: usize,
    /// The work for one position, as [`parallel`] counts it.
    pub cost: usize,
}

impl<'a> Job<'a> {
    pub fn new(graph: &'a Graph, overwritten: Option<usize>) -> Self {
        let widest = graph.steps.iter().map(|step| step.lane.size()).max().unwrap_or(1);
        Self {
            steps: &graph.steps,
            inputs: graph.inputs.iter().filter_map(Slice::new).collect(),
            overwritten,
            failed: AtomicBool::new(false),
            block: BLOCK_BYTES / widest,
            cost: graph.steps.iter().map(|step| kernels::cost(&step.op)).sum::<usize>().max(1),
        }
    }

    /// The positions that a thread takes at once.
    pub fn piece(&self) -> usize {
        self.block * BLOCKS_IN_PIECE
    }

    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    fn map(&self, start: usize, mut out: SliceMut<'_>) {
        let len = out.shared().count();
        let last = self.steps.len() - 1;
        let mut machine = Machine::new(self, last, len);
        for from in (0..len).step_by(self.block).take_while(|_| !self.has_failed()) {
            let to = len.min(from + self.block);
            let out = out.part(from..to);
            machine.run(start + from..start + to, Some(out.shared()));
            self.step(last, &machine.blocks, start + from..start + to, out);
        }
    }

    /// Whether a step's items are used where they lie.
    fn lends(&self, step: &Step) -> bool {
        matches!(&step.op, Op::Read(input, walk) if walk.is_straight() && self.overwritten != Some(*input))
    }

    #[inline]
    fn result<'b>(&'b self, of: Reg, blocks: &'b [Block], range: Range<usize>) -> Slice<'b> {
        match &self.steps[of].op {
            Op::Read(input, _) if self.lends(&self.steps[of]) => self.inputs[*input].part(range),
            Op::Sum(..) => blocks[of].first(1),
            _ => blocks[of].first(range.len()),
        }
    }

    fn step(&self, at: Reg, blocks: &[Block], range: Range<usize>, mut out: SliceMut<'_>) {
        let operand = |of: &Reg| self.result(*of, blocks, range.clone());
        let all = |operands: &[Reg]| operands.iter().map(operand).collect::<SmallVec<[_; 8]>>();
        let Step { lane, op } = &self.steps[at];
        let mut succeeded = true;
        match op {
            Op::Read(input, walk) => {
                with_lane!(*lane, T => walk.read(T::of(self.inputs[*input]), range.start, T::of_mut(out)));
            }
            Op::Convert(y) => succeeded = kernels::convert(operand(y), out),
            Op::Unary(op, y) => kernels::unary(*op, operand(y), out),
            Op::Binary(op, x, y) => kernels::binary(*op, operand(x), operand(y), out),
            Op::Guard(failed) => succeeded = !kernels::any(bool::of(operand(failed))),
            Op::Call(routine, operands) => routine(&all(operands), out),
            Op::Sum(routine, operands) => routine(&all(operands), out.part(0..1)),
            Op::Constant(_) | Op::Skip => {}
        }
        if !succeeded {
            self.failed.store(true, Relaxed);
        }
    }
}

/// One thread's room for a block of each of a job's first steps.
pub(super) struct Machine<'a> {
    job: &'a Job<'a>,
    blocks: SmallVec<[Block; 4]>,
}

impl<'a> Machine<'a> {
    fn new(job: &'a Job<'a>, steps: usize, positions: usize) -> Self {
        let len = positions.min(job.block);
        let room = |step: &Step| match step.op {
            Op::Constant(value) => with_lane!(step.lane, T => T::block(vec![T::constant(value); len])),
            _ if job.lends(step) || matches!(step.op, Op::Skip) => Block::Bool(Vec::new()),
            _ => with_lane!(step.lane, T => T::block(vec![T::default(); len])),
        };
        Self { job, blocks: job.steps[..steps].iter().map(room).collect() }
    }

    /// A machine for [`Machine::root`], to be asked for no more than this many positions at once.
    pub fn whole(job: &'a Job<'a>, positions: usize) -> Self {
        Self::new(job, job.steps.len(), positions)
    }

    /// Computes one block.
    pub fn root(&mut self, root: Reg, range: Range<usize>) -> Slice<'_> {
        self.run(range.clone(), None);
        self.job.result(root, &self.blocks, range)
    }

    fn run(&mut self, range: Range<usize>, old: Option<Slice<'_>>) {
        let (job, blocks) = (self.job, &mut self.blocks[..]);
        for (at, step) in job.steps[..blocks.len()].iter().enumerate() {
            if job.lends(step) || matches!(step.op, Op::Skip | Op::Constant(_)) {
                continue;
            }
            let (earlier, rest) = blocks.split_at_mut(at);
            let out = rest[0].first_mut(range.len());
            match (&step.op, old) {
                (Op::Read(input, _), Some(old)) if job.overwritten == Some(*input) => _ = kernels::convert(old, out),
                _ => job.step(at, earlier, range.clone(), out),
            }
        }
    }
}
