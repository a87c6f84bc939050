//! Running a graph, one block of positions at a time.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use burin_eval_core::Result;
use smallvec::{SmallVec, smallvec};

use super::kernels::{self, Number};
use super::lane::{Block, Element, with_lane};
use super::{Graph, Lane, Op, Reg, Slice, SliceMut, Step, Walk, folding};
use crate::{Context, Data, Item, parallel};

/// The size of a block in the graph's widest lane. A few steps' blocks fit the first cache together.
const BLOCK_BYTES: usize = 8 << 10;

/// The blocks that a thread takes at once.
const BLOCKS_IN_PIECE: usize = 8;

impl Graph {
    /// Stores the root for `len` positions, over an input that nothing else holds if it can. None if the graph failed.
    pub fn map(mut self, cx: &Context, root: Reg, len: usize) -> Result<Option<Data>> {
        self.end_with(root);
        with_lane!(self.lane(root), T => self.map_to::<T>(cx, len))
    }

    #[allow(unsafe_code)]
    fn map_to<T: Element>(mut self, cx: &Context, len: usize) -> Result<Option<Data>> {
        let spare = self.take_spare::<T>(len);
        let job = Job::new(&self, self.steps.len() - 1, spare.as_ref().map(|(input, _)| *input));
        let work = |start: usize, piece: &mut [T]| job.map(start, T::erase(piece));
        let items = match spare {
            Some((_, mut items)) => parallel::update(cx, &mut items, job.piece(), job.cost, work).map(|()| items),
            // SAFETY: The last step writes every item of its block and reads none that it hasn't written. Blocks are
            // left out only after a failure, and then the items are dropped.
            None => unsafe {
                parallel::build_unfilled(cx, len, job.piece(), job.cost, |start, piece| {
                    work(start, piece.assume_init_mut())
                })
            },
        }?;
        Ok((!job.has_failed()).then(|| items.into()))
    }

    /// The most positions in a block.
    pub(super) fn block(&self) -> usize {
        let most = BLOCK_BYTES / self.steps.iter().map(|step| step.lane.size()).max().unwrap_or(1);
        self.row.map_or(most, |row| most / row * row)
    }

    /// Makes the root the last step, and one that computes, so that it can write straight to the result.
    pub(super) fn end_with(&mut self, root: Reg) {
        if root + 1 != self.steps.len() || matches!(self.steps[root].op, Op::Constant(_)) {
            self.push(self.lane(root), Op::Convert(root));
        }
    }

    /// An input to overwrite. It is copied out block by block, which a small array doesn't repay.
    fn take_spare<T: Element>(&mut self, len: usize) -> Option<(usize, Vec<T>)> {
        if len * size_of::<T>() < BLOCK_BYTES || self.can_fail() {
            return None;
        }
        let is_spare =
            |input: usize| T::buffer(&self.inputs[input]).is_some_and(|it| !it.is_shared() && it.len() == len);
        let input = self.steps[..self.steps.len() - 1].iter().find_map(|step| match &step.op {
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
    /// The room that each step writes in. Steps share rooms, so that a long graph stays in the first cache.
    rooms: SmallVec<[usize; 8]>,
    /// The rooms of machines that have finished a piece, for the next to use.
    spares: Mutex<Vec<Rooms>>,
    failed: AtomicBool,
    row: usize,
    /// The most positions in a block.
    pub block: usize,
    /// The work for one position, as [`parallel`] counts it.
    pub cost: usize,
}

impl<'a> Job<'a> {
    pub fn new(graph: &'a Graph, root: Reg, overwritten: Option<usize>) -> Self {
        let mut job = Self {
            steps: &graph.steps,
            inputs: graph.inputs.iter().filter_map(Slice::new).collect(),
            overwritten,
            rooms: (0..graph.steps.len()).collect(),
            spares: Mutex::default(),
            failed: AtomicBool::new(false),
            row: graph.row.unwrap_or(1),
            block: graph.block(),
            cost: graph.steps.iter().map(|step| kernels::cost(&step.op)).sum::<usize>().max(1),
        };
        if graph.steps.spilled() {
            job.share_rooms(root);
        }
        job
    }

    /// Gives each step the room of one whose result has been used for the last time, where there is one.
    fn share_rooms(&mut self, root: Reg) {
        let mut last_uses = vec![0; self.steps.len()];
        for (at, step) in self.steps.iter().enumerate() {
            step.op.operands().into_iter().for_each(|operand| last_uses[operand] = at);
        }
        last_uses[root] = usize::MAX;
        let mut free: Vec<usize> = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            if !self.rewrites_room(step) {
                last_uses[at] = usize::MAX;
            } else if let Some(found) = free.iter().rposition(|&room| self.steps[room].lane == step.lane) {
                self.rooms[at] = free.remove(found);
            }
            for operand in step.op.operands() {
                if last_uses[operand] == at {
                    last_uses[operand] = usize::MAX;
                    free.push(self.rooms[operand]);
                }
            }
        }
    }

    /// Whether a step may write a new block in its room each time.
    fn rewrites_room(&self, step: &Step) -> bool {
        match &step.op {
            Op::Read(input, walk) if walk.is_straight() => self.overwritten == Some(*input),
            Op::Read(_, walk) => self.short_period(walk).is_none(),
            op => !matches!(op, Op::Constant(_) | Op::Skip | Op::Guard(_)),
        }
    }

    fn short_period(&self, walk: &Walk) -> Option<usize> {
        walk.period(self.block)
    }

    /// The positions that a thread takes at once.
    pub fn piece(&self) -> usize {
        self.block * BLOCKS_IN_PIECE
    }

    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    fn map(&self, start: usize, mut out: SliceMut<'_>) {
        let (len, last) = (out.shared().count(), self.steps.len() - 1);
        let mut machine = Machine::new(self, len);
        for from in (0..len).step_by(self.block).take_while(|_| !self.has_failed()) {
            let to = len.min(from + self.block);
            let out = out.part(from..to);
            machine.run(last, start + from..start + to, self.overwritten.map(|_| out.shared()));
            machine.step(last, start + from..start + to, out);
        }
    }
}

/// One thread's room for a block of each of a job's steps.
pub(super) struct Machine<'a> {
    job: &'a Job<'a>,
    /// The most positions that it is asked for at once.
    len: usize,
    rooms: Rooms,
    /// Where the latest block of each step is.
    places: SmallVec<[Place; 5]>,
}

/// Each is empty until it is first written.
type Rooms = SmallVec<[Block; 5]>;

#[derive(Clone, Copy)]
enum Place {
    /// In the step's room, from this position.
    Room(usize),
    /// Where it lies in this input, from this position.
    Input(usize, usize),
}

impl<'a> Machine<'a> {
    /// A machine to be asked for no more than this many positions at once.
    pub fn new(job: &'a Job<'a>, positions: usize) -> Self {
        let (len, places) = (positions.min(job.block), smallvec![Place::Room(0); job.steps.len()]);
        if let Some(rooms) = (len == job.block).then(|| job.spares.lock().ok()?.pop()).flatten() {
            return Self { job, len, rooms, places };
        }
        let room = |step: &Step| match &step.op {
            &Op::Constant(value) => with_lane!(step.lane, T => T::block(vec![T::constant(value); len])),
            // Any block of an argument that soon repeats is somewhere in this one.
            Op::Read(input, walk) if let Some(period) = job.short_period(walk) => with_lane!(step.lane, T => {
                let mut items = vec![T::default(); len + period - 1];
                walk.read(T::of(job.inputs[*input].read_as(step.lane)), 0, &mut items);
                T::block(items)
            }),
            _ => Block::EMPTY,
        };
        Self { job, len, rooms: job.steps.iter().map(room).collect(), places }
    }

    /// Computes one block.
    pub fn root(&mut self, root: Reg, range: Range<usize>) -> Slice<'_> {
        self.run(self.job.steps.len(), range.clone(), None);
        self.result(root, range.len())
    }

    /// Runs the first steps. `old` is the block of the input that is being overwritten.
    fn run(&mut self, steps: usize, range: Range<usize>, old: Option<Slice<'_>>) {
        let job = self.job;
        for (at, step) in job.steps[..steps].iter().enumerate() {
            match &step.op {
                Op::Skip | Op::Constant(_) => {}
                Op::Guard(_) => self.step(at, range.clone(), SliceMut::Bool(&mut [])),
                Op::Read(input, _) if let Some(old) = old.filter(|_| job.overwritten == Some(*input)) => {
                    self.write(at, range.len(), |_, out| _ = kernels::convert(old, out));
                }
                Op::Read(_, walk) if let Some(period) = job.short_period(walk) => {
                    self.places[at] = Place::Room(range.start % period);
                }
                Op::Read(input, walk) if let Some(from) = walk.run(range.start, range.len()) => {
                    self.places[at] = Place::Input(*input, from);
                }
                _ => self.write(at, range.len(), |this, out| this.step(at, range.clone(), out)),
            }
        }
    }

    #[inline]
    fn write(&mut self, at: Reg, len: usize, work: impl FnOnce(&Self, SliceMut<'_>)) {
        let mut room = std::mem::replace(&mut self.rooms[self.job.rooms[at]], Block::EMPTY);
        if room.all().count() == 0 {
            room = with_lane!(self.job.steps[at].lane, T => T::block(vec![T::default(); self.len]));
        }
        work(self, room.first_mut(len));
        (self.rooms[self.job.rooms[at]], self.places[at]) = (room, Place::Room(0));
    }

    #[inline]
    fn result(&self, of: Reg, len: usize) -> Slice<'_> {
        let len = if matches!(self.job.steps[of].op, Op::Sum(..)) { 1 } else { len };
        match self.places[of] {
            Place::Room(from) => self.rooms[self.job.rooms[of]].all().part(from..from + len),
            Place::Input(input, from) => self.job.inputs[input].read_as(self.job.steps[of].lane).part(from..from + len),
        }
    }

    fn step(&self, at: Reg, range: Range<usize>, mut out: SliceMut<'_>) {
        let operand = |of: &Reg| self.result(*of, range.len());
        let all = |operands: &[Reg]| operands.iter().map(operand).collect::<Vec<_>>();
        let Step { lane, op } = &self.job.steps[at];
        let mut succeeded = true;
        match op {
            Op::Read(input, walk) => {
                let items = self.job.inputs[*input].read_as(*lane);
                with_lane!(*lane, T => walk.read(T::of(items), range.start, T::of_mut(out)));
            }
            Op::Slide(input, window) => window.read(f64::of(self.job.inputs[*input]), range.start, f64::of_mut(out)),
            Op::Spread(fold, y) => folding::spread(*fold, f64::of(operand(y)), self.job.row, f64::of_mut(out)),
            Op::Convert(y) => succeeded = kernels::convert(operand(y), out),
            Op::Unary(op, y) => kernels::unary(*op, operand(y), out),
            Op::Binary(op, x, y) => kernels::binary(*op, operand(x), operand(y), out),
            Op::Guard(failed) => succeeded = !kernels::any(bool::of(operand(failed))),
            Op::Call(routine, operands) => succeeded = routine(&all(operands), out),
            Op::Sum(routine, operands) => succeeded = routine(&all(operands), out.part(0..1)),
            Op::Constant(_) | Op::Skip => {}
        }
        if !succeeded {
            self.job.failed.store(true, Relaxed);
        }
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        if self.len == self.job.block
            && let Ok(mut spares) = self.job.spares.lock()
        {
            spares.push(std::mem::take(&mut self.rooms));
        }
    }
}
