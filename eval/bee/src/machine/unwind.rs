//! Taking a failure outward to the nearest trial, or else to the host.

use burin_analysis_bee::tree::System;
use burin_eval_core::Error;

use super::world::{CODE, MESSAGE, TRAIL};
use super::{Coroutine, Machine, Purpose};
use crate::catalogue::Entry;
use crate::code::Word;
use crate::fault::{Fault, Result, unhandled};
use crate::store::Object;

impl Machine<'_> {
    /// Leaves the machine at a handler, or else gives the report.
    pub(super) fn unwind(&mut self, fault: Fault) -> Result<(), Error> {
        let record = match fault {
            Fault::Raised { code, message } => self.world.error(code, &message),
            Fault::Again(record) => record,
            Fault::Ended(mut error) => {
                let trail: Vec<_> = self.frames.iter().rev().map(|it| (it.function.id, it.at)).collect();
                while !self.frames.is_empty() {
                    self.drop_frame(&error.message);
                }
                self.locate(&mut error, trail);
                return Err(error);
            }
        };
        let [code, message, trail] = [CODE, MESSAGE, TRAIL].map(|at| self.world.store.load(record, at).unwrap_or(0));
        let message = self.world.store.text(message).unwrap_or_default();
        // A failure that is raised again keeps the place where it first was.
        let mut is_placed = self.world.store.length(trail).is_ok_and(|len| len > 0);
        while let Some(frame) = self.frames.last_mut() {
            if let (false, Object::Sequence { items, .. }) = (is_placed, self.world.store.slots.get_mut(trail as usize))
            {
                items.push((frame.function.id as Word) << 32 | frame.at as Word);
            }
            if let Some(handler) = frame.function.handlers[frame.at] {
                frame.at = handler;
                self.set_error(record);
                if let Some(tracer) = &mut self.tracer {
                    tracer.interrupt(self.world, &self.stack, self.frames.len(), &message);
                }
                return Ok(());
            }
            self.drop_frame(&message);
            is_placed = false;
        }
        let mut error = unhandled(code as i64, message);
        let trail = self.world.store.words(trail).into_iter().flatten();
        let trail = trail.map(|word| ((word >> 32) as usize, word as u32 as usize)).collect();
        self.locate(&mut error, trail);
        Err(error)
    }

    fn drop_frame(&mut self, error: &str) {
        self.close_steps(Some(error));
        let Some(frame) = self.frames.pop() else { return };
        self.stack.truncate(frame.base);
        if let (Purpose::Coroutine, Some((coroutine, result))) = (frame.purpose, self.running(&frame.function)) {
            *coroutine = Coroutine::Ended(result);
        }
    }

    fn set_error(&mut self, record: Word) {
        // The cell is permanent, so the store can't fail.
        _ = self.world.store.put(self.world.cell(System::Error), 0, record);
    }

    /// Ends a run that failed, giving its error the sites of some ops, by their functions' ids.
    fn locate(&mut self, error: &mut Error, trail: Vec<(usize, usize)>) {
        self.set_error(self.world.no_error);
        for (id, at) in trail {
            if let Entry::Lowered(function) = &self.world.catalogue.functions[id] {
                error.sites.push(function.sites[at].clone());
                error.routines.push(function.name.clone());
            }
        }
    }
}
