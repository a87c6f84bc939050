//! Entering and leaving frames: calls, jobs and coroutines.

use std::rc::Rc;

use burin_analysis_bee::tree::{Id, System};

use super::{Coroutine, Frame, Job, Machine, Paused, Purpose};
use crate::code::{Callee, Function, Op, Register, Word};
use crate::fault::{Result, raise};
use crate::number::Conversion;

/// The most registers that the active calls may have together, whatever `$max_recursion` allows.
const MAX_STACK: usize = 1 << 27;

/// The most jobs that may wait at once.
const MAX_JOBS: usize = 1 << 24;

impl Machine<'_> {
    /// How many more calls may be active.
    pub fn calls_left(&self) -> Result<usize> {
        let most = usize::try_from(self.world.setting(System::MaxRecursion)? as i64).unwrap_or(0);
        Ok(most.saturating_sub(self.frames.len()))
    }

    /// Adds a frame whose registers are all zero, and gives where they start.
    pub fn push_frame(&mut self, function: Rc<Function>, at: usize, purpose: Purpose) -> usize {
        let base = self.stack.len();
        self.stack.resize(base + function.reals.len(), 0);
        self.frames.push(Frame { function, at, base, purpose });
        base
    }

    fn check_depth(&self) -> Result<()> {
        if self.calls_left()? == 0 || self.stack.len() + self.frames.len() * size_of::<Frame>() / 8 > MAX_STACK {
            raise!(Unexpected, "recursion limit exceeded");
        }
        Ok(())
    }

    fn callee(&mut self, callee: Callee) -> Result<Rc<Function>> {
        let Frame { ref function, at, base, .. } = *self.frame();
        let (call, choice) = ((function.id, at), callee.chooser().map(|register| self.stack[base + register]));
        let id = match callee {
            Callee::Known(id) => id,
            Callee::Lambda(register) => self.stack[base + register] as usize,
            Callee::Method(register, selector) => self.world.catalogue.method(self.stack[base + register], selector),
        };
        choice.into_iter().for_each(|choice| self.compiler.note_callee(call, choice, id));
        self.world.function(id)
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: &[Register]) -> Result<()> {
        self.check_depth()?;
        let (function, caller) = (self.callee(callee)?, self.frame().base);
        let base = self.push_frame(function, 0, Purpose::Call);
        for (at, &argument) in arguments.iter().enumerate() {
            self.stack[base + at] = self.stack[caller + argument];
        }
        Ok(())
    }

    pub(super) fn finish_call(&mut self) -> Result<()> {
        self.close_steps(None);
        let Some(Frame { function, base, purpose, .. }) = self.frames.pop() else { return Ok(()) };
        // A constructor has no result but the object that it was given.
        let first = self.stack.get(base + function.results.first().unwrap_or(&0)).copied().unwrap_or(0);
        match purpose {
            Purpose::Call => {
                let caller = self.frames.last_mut().expect("only the outermost frame has no caller");
                if let Op::Call { results, .. } = &caller.function.ops[caller.at] {
                    for (to, from) in results.iter().zip(&function.results) {
                        self.stack[caller.base + to] = self.stack[base + from];
                    }
                }
                caller.at += 1;
                self.stack.truncate(base);
            }
            Purpose::Coroutine => self.hand_back(&function, base, first, Coroutine::Ended(first)),
            Purpose::Job(delivery) => {
                self.stack.truncate(base);
                if let Some((list, conversion)) = delivery.as_deref() {
                    let result = conversion.apply(first)?;
                    self.world.store.push(*list, result)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn begin(
        &mut self,
        callee: Callee,
        arguments: &[Register],
        delivery: Option<&(Register, Box<Conversion>)>,
    ) -> Result<()> {
        let (function, base) = (self.callee(callee)?, self.frame().base);
        let registers = arguments.iter().map(|it| self.stack[base + it]).collect();
        let call = Paused { function: function.clone(), at: 0, registers };
        if let Some(rule) = &function.coroutine {
            self.world.coroutines.insert(rule.clone(), Coroutine::Paused(call, 0));
        } else if self.world.jobs.len() < MAX_JOBS {
            let delivery = delivery.map(|(list, conversion)| (self.stack[base + list], (**conversion).clone()));
            self.world.jobs.push_back(Job { call, delivery });
        } else {
            raise!(Unexpected, "job limit exceeded: {MAX_JOBS} may wait at once");
        }
        self.frame().at += 1;
        Ok(())
    }

    pub(super) fn wait(&mut self) -> Result<()> {
        if !self.world.jobs.is_empty() {
            self.check_depth()?;
        }
        match self.world.jobs.pop_front() {
            Some(Job { call, delivery }) => self.go_on(&call, Purpose::Job(delivery.map(Box::new))),
            None => self.frame().at += 1,
        }
        Ok(())
    }

    pub(super) fn pull(&mut self, to: Register, rule: &Id) -> Result<()> {
        self.check_depth()?;
        let Some(coroutine) = self.world.coroutines.get_mut(rule) else {
            raise!(Unexpected, "the coroutine \"{}\" has not been begun", rule.name);
        };
        match *coroutine {
            Coroutine::Running(_) => raise!(Unexpected, "the coroutine \"{}\" is running already", rule.name),
            Coroutine::Ended(result) => self.receive(to, result),
            Coroutine::Paused(_, result) => {
                if let Coroutine::Paused(call, _) = std::mem::replace(coroutine, Coroutine::Running(result)) {
                    self.go_on(&call, Purpose::Coroutine);
                }
            }
        }
        Ok(())
    }

    /// `yield;`
    pub(super) fn pause(&mut self) -> Result<()> {
        if !matches!(self.frame().purpose, Purpose::Coroutine) {
            raise!(Unexpected, "\"{}\" yields, so it must be started with `begin`", self.frame().function.name);
        }
        self.close_steps(None);
        let Some(Frame { function, at, base, .. }) = self.frames.pop() else { return Ok(()) };
        let result = function.results.first().map_or(0, |register| self.stack[base + register]);
        let call = Paused { function: function.clone(), at: at + 1, registers: self.stack[base..].to_vec() };
        self.hand_back(&function, base, result, Coroutine::Paused(call, result));
        Ok(())
    }

    fn go_on(&mut self, Paused { function, at, registers }: &Paused, purpose: Purpose) {
        let base = self.push_frame(function.clone(), *at, purpose);
        self.stack[base..base + registers.len()].copy_from_slice(registers);
    }

    /// Gives a result to the call that resumed a coroutine, whose frame has just gone.
    fn hand_back(&mut self, function: &Function, base: usize, result: Word, state: Coroutine) {
        self.stack.truncate(base);
        if let Some((coroutine, _)) = self.running(function) {
            *coroutine = state;
        }
        let frame = self.frame();
        if let Op::Pull { to, .. } = frame.function.ops[frame.at] {
            self.receive(to, result);
        }
    }

    /// A function's coroutine and its last result, unless another `begin` has replaced it since it was resumed.
    pub(super) fn running(&mut self, function: &Function) -> Option<(&mut Coroutine, Word)> {
        let coroutine = self.world.coroutines.get_mut(function.coroutine.as_ref()?)?;
        let Coroutine::Running(result) = *coroutine else { return None };
        Some((coroutine, result))
    }

    fn receive(&mut self, to: Register, result: Word) {
        let base = self.frame().base;
        self.stack[base + to] = result;
        self.frame().at += 1;
    }
}
