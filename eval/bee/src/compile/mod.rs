//! Compiling the loops and functions that run often, through the IR that every language shares.
//!
//! Compiled code starts at a landing and covers its loop or function, with all that those call. It does the ordinary
//! case of each op and *leaves* at anything else: a check that fails, a collection that is due, a `yield`, or the
//! end of what it covers. Each of its calls then hands over the registers that are still needed, and the machine goes
//! on from that very op. So no effect is repeated, and every failure is the machine's to report.

mod bounds;
mod calls;
mod exits;
mod integers;
mod known;
mod liveness;
mod loops;
mod ops;
mod reals;
mod translate;
mod unit;

use std::rc::Rc;

use burin_eval_core::Host;
use burin_jit::{Route, Runtime, Slots, Words};
use liveness::Liveness;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use unit::{Ask, Site, Unit};

use crate::code::{Op, Word};
use crate::fault::{Fault, Result};
use crate::machine::{Machine, Purpose, World};
use crate::number;
use crate::service::Service;
use crate::store::Object;

/// About as many passes as take as long to interpret as a small loop takes to compile.
const WORTH_COMPILING: u32 = 1000;

/// How often a unit leaves at something that it could have done before it is compiled again.
const WORTH_RECOMPILING: usize = 128;

/// The most functions that one call of a method or a lambda is compiled for.
const MAX_CALLEES: usize = 8;

/// The stack that compiled calls may use. Deeper ones leave, and start again from the machine.
const STACK: usize = 64 << 20;

/// More than it takes to start a run, so that the count of calls always runs out before the stack does.
const SPARE_STACK: usize = 64 << 10;

/// A function's id, and a position in it.
type Position = (usize, usize);

pub struct Compiler {
    route: Route,
    /// The code that starts at each landing, or none if it can't be compiled.
    units: FxHashMap<Position, Option<Rc<Unit>>>,
    /// How often each has left early.
    misses: FxHashMap<Position, usize>,
    liveness: FxHashMap<usize, Option<Rc<Liveness>>>,
    /// The functions in which an index has failed, most likely because it counted from the end.
    from_end: FxHashSet<usize>,
    /// For a loop, the first op that has failed when it was done ahead.
    unhoisted: FxHashMap<Position, usize>,
    /// The functions that each call of a method or a lambda has reached, each after the word that chose it.
    callees: FxHashMap<Position, SmallVec<[(Word, usize); MAX_CALLEES]>>,
}

impl Compiler {
    pub fn new(route: Route) -> Self {
        let (units, misses, liveness, from_end, unhoisted, callees) = Default::default();
        Self { route, units, misses, liveness, from_end, unhoisted, callees }
    }

    /// Whether a landing that has had so many visits should be compiled.
    #[inline]
    pub fn wants(&self, visits: u32) -> bool {
        match self.route {
            Route::Never => false,
            Route::Auto => visits >= WORTH_COMPILING,
            Route::Always => true,
        }
    }

    pub fn note_callee(&mut self, call: Position, choice: Word, callee: usize) {
        let callees = self.callees.entry(call).or_default();
        if callees.len() < MAX_CALLEES && !callees.contains(&(choice, callee)) {
            callees.push((choice, callee));
        }
    }

    /// Notes where a unit left. If that was early, it is dropped once compiling it again would clearly pay.
    fn learn(&mut self, start: Position, site: &Site) {
        match site.purpose {
            Ask::Perform | Ask::Leave => return,
            Ask::LeaveEarly if matches!(site.function.ops[site.at], Op::Call { .. }) => {}
            Ask::LeaveEarly => _ = self.from_end.insert(site.function.id),
            Ask::LeaveAhead { landing, failed } => {
                let first = self.unhoisted.entry((site.function.id, landing)).or_insert(failed);
                *first = failed.min(*first);
            }
        }
        // Each try waits twice as long as the last, since some calls can never be compiled.
        let misses = self.misses.entry(start).or_default();
        *misses += 1;
        if *misses >= WORTH_RECOMPILING && misses.is_power_of_two() {
            self.units.remove(&start);
        }
    }
}

impl Machine<'_> {
    /// Runs compiled code from the landing that the innermost call is at, for as far as it goes.
    pub fn run_compiled(&mut self) -> Result<()> {
        let (function, at, base) = (self.frame().function.clone(), self.frame().at, self.frame().base);
        let start = (function.id, at);
        if !self.compiler.units.contains_key(&start) {
            let unit = Unit::compile(self.compiler, self.world, &function, at);
            self.compiler.units.insert(start, unit.map(Rc::new));
        }
        let Some(unit) = self.compiler.units[&start].clone() else {
            self.frame().at += 1;
            return Ok(());
        };
        let depth = self.calls_left()?.min(STACK / unit.program.frame_bytes()) as Word;
        let words: Words = [depth].into_iter().chain(unit.inputs.iter().map(|it| self.stack[base + it])).collect();
        let interrupt = self.world.store.interrupt.clone();
        let mut run = Run { world: self.world, host: self.host, unit: &unit, left: SmallVec::new(), fault: None };
        unit.program.run(0, &words, &mut run, interrupt.flag(), STACK + SPARE_STACK + unit.program.frame_bytes());
        let Run { left, fault, .. } = run;
        for (count, (site, words)) in left.iter().rev().enumerate() {
            let Site { function, at, registers, .. } = &unit.sites[*site];
            let base = if count == 0 { base } else { self.push_frame(function.clone(), *at, Purpose::Call) };
            self.frame().at = *at;
            registers.iter().zip(words).for_each(|(register, &word)| self.stack[base + register] = word);
        }
        if let Some((site, _)) = left.first() {
            self.compiler.learn(start, &unit.sites[*site]);
        }
        fault.map_or(Ok(()), Err)
    }
}

/// What compiled code asks of while it runs.
struct Run<'a> {
    world: &'a mut World,
    host: &'a mut dyn Host,
    unit: &'a Unit,
    /// Where each call left, with its registers, innermost first.
    left: SmallVec<[(usize, Words); 1]>,
    /// Why the op at which the innermost call left has failed, if it has been tried.
    fault: Option<Fault>,
}

impl Runtime for Run<'_> {
    type Boxed = Object;

    fn slots(&mut self) -> &mut Slots<Object> {
        &mut self.world.store.slots
    }

    fn answer(&mut self, site: usize, words: &mut [Word]) -> bool {
        let Site { function, at, registers, purpose } = &self.unit.sites[site];
        if *purpose != Ask::Perform {
            self.left.push((site, words[..registers.len()].into()));
            return true;
        }
        let outcome = match &function.ops[*at] {
            Op::Binary { op, kind, .. } => number::binary(*op, *kind, words[0], words[1]),
            Op::Serve { service, .. } if !self.world.store.wants_collecting() => match **service {
                // This is the commonest by far, and takes less time than the way through all the others does.
                Service::Push => self.world.store.push(words[0], words[1]).map(|()| 0),
                _ => service.perform(self.world, self.host, &words[..registers.len()]),
            },
            _ => return false,
        };
        outcome.map(|word| words[0] = word).map_err(|fault| self.fault = Some(fault)).is_ok()
    }
}
