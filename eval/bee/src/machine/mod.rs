//! The interpreter of register code. Its frames are data, so a call takes none of the thread's stack, a coroutine is a
//! frame that has been put aside, and compiled code can hand over any number of calls in mid-step.

mod calls;
mod unwind;
mod world;

use std::rc::Rc;

use burin_eval_core::{Error, Host};
use smallvec::SmallVec;
pub use world::{Coroutine, Job, Paused, World};

use crate::code::{Function, Op, Word};
use crate::compile::Compiler;
use crate::fault::Result;
use crate::number;
use crate::trace::Tracer;

pub struct Machine<'a> {
    pub world: &'a mut World,
    pub host: &'a mut dyn Host,
    pub compiler: &'a mut Compiler,
    pub tracer: Option<&'a mut Tracer>,
    /// The registers of every frame.
    pub stack: Vec<Word>,
    pub frames: Vec<Frame>,
}

pub struct Frame {
    pub function: Rc<Function>,
    /// The op that is under way.
    pub at: usize,
    /// Where its registers start in the stack.
    pub base: usize,
    pub purpose: Purpose,
}

pub enum Purpose {
    Call,
    Coroutine,
    Job(Option<Box<(Word, number::Conversion)>>),
}

impl Machine<'_> {
    /// Runs a function that takes no arguments, and gives its first result.
    pub fn run(mut self, function: Rc<Function>) -> Result<Option<Word>, Error> {
        self.stack.resize(function.reals.len(), 0);
        self.frames.push(Frame { function: function.clone(), at: 0, base: 0, purpose: Purpose::Call });
        loop {
            match self.advance().and_then(|()| self.transfer()) {
                Ok(true) => return Ok(function.results.first().map(|&register| self.stack[register])),
                Ok(false) => {}
                Err(fault) => self.unwind(fault)?,
            }
        }
    }

    /// Runs the innermost call up to an op that concerns more than its own frame.
    fn advance(&mut self) -> Result<()> {
        let Some(Frame { function, at, base, .. }) = self.frames.last_mut() else { return Ok(()) };
        let (ops, registers, world) = (&function.ops[..], &mut self.stack[*base..], &mut *self.world);
        loop {
            match ops[*at] {
                Op::Constant { to, word } => registers[to] = word,
                Op::Move { to, from } => registers[to] = registers[from],
                Op::Unary { op, to, from } => registers[to] = number::unary(op, registers[from])?,
                Op::Binary { op, kind, to, left, right } => {
                    registers[to] = number::binary(op, kind, registers[left], registers[right])?;
                }
                Op::Compare { test, kind, to, left, right } => {
                    registers[to] = kind.holds(test, registers[left], registers[right]).into();
                }
                Op::Within { value, low, span, ref conversion } if registers[value].wrapping_sub(low) > span => {
                    conversion.apply(registers[value])?;
                }
                Op::Within { .. } => {}
                Op::Length { to, table, .. } => registers[to] = world.store.length(registers[table])? as Word,
                Op::Load { to, table, index, .. } => {
                    registers[to] = world.store.load(registers[table], registers[index])?
                }
                Op::Store { table, index, value, .. } => {
                    world.store.put(registers[table], registers[index], registers[value])?;
                }
                Op::Serve { to, ref service, ref arguments } if !world.store.wants_collecting() => {
                    let words: SmallVec<[Word; 8]> = arguments.iter().map(|&it| registers[it]).collect();
                    registers[to] = service.perform(world, self.host, &words)?;
                }
                Op::JumpIf { condition, is, .. } if (registers[condition] != 0) != is => {}
                Op::Jump(target) | Op::JumpIf { target, .. } => {
                    *at = target;
                    continue;
                }
                Op::Landing { ref visits, .. } => {
                    world.store.interrupt.check()?;
                    visits.set(visits.get().saturating_add(1));
                    if self.compiler.wants(visits.get()) {
                        return Ok(());
                    }
                }
                _ => return Ok(()),
            }
            *at += 1;
        }
    }

    /// Carries out the op that [`Self::advance`] stopped at, and says whether the run is over.
    fn transfer(&mut self) -> Result<bool> {
        let (function, at) = (self.frame().function.clone(), self.frame().at);
        match &function.ops[at] {
            Op::Landing { .. } => self.run_compiled()?,
            Op::Call { callee, arguments, .. } => self.call(*callee, arguments)?,
            Op::Return if self.frames.len() == 1 => {
                self.close_steps(None);
                return Ok(true);
            }
            Op::Return => self.finish_call()?,
            Op::Begin { callee, arguments, delivery } => self.begin(*callee, arguments, delivery.as_ref())?,
            Op::Wait => self.wait()?,
            Op::Pull { to, rule } => self.pull(*to, rule)?,
            Op::Yield => self.pause()?,
            Op::Mark { .. } => {
                if let (Some(tracer), Some(frame)) = (&mut self.tracer, self.frames.last()) {
                    tracer.mark(self.world, &self.stack, self.frames.len(), frame);
                }
                self.frame().at += 1;
            }
            _ => {
                let lists = self.frames.iter().filter_map(|frame| match &frame.purpose {
                    Purpose::Job(Some(delivery)) => Some(delivery.0),
                    _ => None,
                });
                self.world.collect(self.stack.iter().copied().chain(lists))?;
            }
        }
        Ok(false)
    }

    /// The innermost call.
    pub fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a run has a frame until it ends")
    }

    /// Ends the traced steps of the innermost call.
    fn close_steps(&mut self, error: Option<&str>) {
        if let Some(tracer) = &mut self.tracer {
            tracer.close(self.world, &self.stack, (self.frames.len(), 0), error);
        }
    }
}
