//! Entering a loop: doing once what each pass would do alike, and forgetting what a pass may change.
//!
//! What is hoisted only adds to what is [known](super::known), so it needn't be something that a pass is sure to do. If
//! it fails, the machine runs the pass, and the loop is later compiled to hoist less.

use std::ops::Range;

use burin_jit::{Block, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::exits::always_leaves;
use super::known::Fact;
use super::liveness::{reads, writes};
use super::translate::Translator;
use super::unit::is_copied;
use crate::code::{Area, Callee, Function, Kind, Op, Register};

/// The registers whose values are the same on every pass.
type Steady = FxHashMap<Register, Value>;

impl Translator<'_, '_> {
    /// Starts the block that jumps come back to, and goes there if the code before it is open.
    pub fn start_loop(&mut self, head: Block, is_open: bool) {
        if !is_open {
            return self.join(head);
        }
        self.end_stretch();
        let counter = if let Op::Landing { counter, .. } = self.function.ops[self.at] { counter } else { None };
        let least = counter.map(|it| self.get(it)).map(|first| self.known.bounds(first).low);
        self.prepare_loop();
        self.go_to(head);
        self.join(head);
        if let Some((counter, low)) = counter.zip(least) {
            let count = self.get(counter);
            self.known.narrow(count, Bounds { low, ..Bounds::ANY });
        }
    }

    /// Leaves known only what stays true on the way back to the current op.
    fn prepare_loop(&mut self) {
        let (function, start) = (self.function, self.at);
        let Some(body) = loop_at(function, start) else { return self.known.forget_all() };
        let (written, stored) =
            (written(function, body.clone()), self.stored(function, body.clone(), self.role.depth()));
        if let (Some(stored), Op::Landing { .. }) = (&stored, &function.ops[start]) {
            let read = body.clone().flat_map(|at| reads(function, at)).filter(|it| !written.contains(it));
            let steady = read.map(|it| (it, self.get(it))).collect();
            self.hoist_all(function, start + 1..body.end.min(self.plan.hoisting_end(function, start)), steady, stored);
        }
        for register in written {
            let variable = self.variable(register);
            self.known.forget(Fact::Variable(variable));
        }
        self.known.forget_items(|area| stored.as_ref().is_none_or(|all| all.iter().any(|it| it.overlaps(area))));
    }

    /// Where some ops and the copies of their callees store. None if they also use the runtime or make a real call.
    fn stored(&mut self, function: &Function, ops: Range<usize>, depth: usize) -> Option<FxHashSet<Area>> {
        let mut areas = FxHashSet::default();
        for op in function.ops[ops].iter().filter(|it| !always_leaves(it)) {
            match *op {
                Op::Store { area, .. } => _ = areas.insert(area),
                Op::Call { callee: Callee::Known(id), .. } => {
                    let callee = self.plan.function(id).filter(|it| is_copied(it, depth))?;
                    areas.extend(self.stored(&callee, 0..callee.ops.len(), depth + 1)?);
                }
                Op::Call { .. } | Op::Serve { .. } => return None,
                _ => {}
            }
        }
        Some(areas)
    }

    /// Inner loops are left to hoist their own.
    fn hoist_all(&mut self, function: &Function, ops: Range<usize>, steady: Steady, stored: &FxHashSet<Area>) {
        let targets: FxHashSet<_> = function.ops[ops.clone()].iter().filter_map(Op::target).collect();
        let (mut now, mut at, in_call) = (steady.clone(), ops.start, self.hoisted);
        while at < ops.end {
            if targets.contains(&at) {
                now.clone_from(&steady);
            }
            let op = &function.ops[at];
            self.hoisted = in_call.or(Some(at));
            let value = self.hoist(function, op, &now, stored);
            writes(op).iter().for_each(|to| _ = now.remove(to));
            now.extend(writes(op).first().copied().zip(value));
            at = if let Op::Landing { end, .. } = *op { end.max(at + 1) } else { at + 1 };
        }
        self.hoisted = in_call;
    }

    /// Does as much of an op as is the same on every pass, and gives its result if that is all of it.
    fn hoist(&mut self, function: &Function, op: &Op, steady: &Steady, stored: &FxHashSet<Area>) -> Option<Value> {
        let word = |this: &Self, register| {
            steady.get(&register).copied().filter(|&it| this.procedure.function.type_of(it) == Type::I64)
        };
        match *op {
            Op::Constant { word, .. } => return Some(self.constant(word)),
            Op::Move { from, .. } => return word(self, from),
            Op::Binary { op, kind: kind @ (Kind::Signed | Kind::Unsigned), left, right, .. } => {
                return self.integer(op, kind, word(self, left)?, word(self, right)?);
            }
            Op::Within { value, low, span, .. } => self.within(word(self, value)?, low, span),
            Op::Load { to, table, index, area }
                if let (Some(table), Some(index)) = (word(self, table), word(self, index))
                    && !stored.iter().any(|it| it.overlaps(area)) =>
            {
                return Some(self.load(area, table, index, function.reals[to]));
            }
            Op::Length { table, area, .. } | Op::Load { table, area, .. } | Op::Store { table, area, .. } => {
                self.length(area, word(self, table)?);
            }
            Op::Call { callee: Callee::Known(id), ref arguments, .. } => {
                let callee = self.plan.function(id)?;
                let written = written(&callee, 0..callee.ops.len());
                let given = arguments.iter().enumerate().filter(|(at, _)| !written.contains(at));
                let given = given.filter_map(|(at, &argument)| Some((at, word(self, argument)?))).collect();
                self.hoist_all(&callee, 1..callee.ops.len(), given, stored);
            }
            _ => {}
        }
        None
    }
}

/// The ops from one to the last that jumps back to it, unless there is another way in.
fn loop_at(function: &Function, start: usize) -> Option<Range<usize>> {
    let end = 1 + function.ops.iter().rposition(|op| op.target() == Some(start))?;
    let outside = function.ops[..start].iter().chain(&function.ops[end..]);
    outside.filter_map(Op::target).all(|target| !(start + 1..end).contains(&target)).then_some(start..end)
}

fn written(function: &Function, ops: Range<usize>) -> FxHashSet<Register> {
    function.ops[ops].iter().flat_map(writes).copied().collect()
}
