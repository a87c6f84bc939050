//! Running compiled code, as a transaction.
//!
//! The outer names lend their values to the code's slots. A failure takes back the writes to those, puts the random
//! streams back, and leaves a journal of what has been done outside, so that the interpreter can make the same call
//! without doing that again.

use burin_array::{Array, Kind, Layout, Type, Value, assemble};
use burin_eval_core::OutputKind;
use burin_glyphs::bpl::System;
use burin_jit::{Program, Runtime, Slots, Words};
use smallvec::SmallVec;

use super::Arguments;
use super::actions::{one_item, with_path};
use super::effects::Journal;
use super::held::{Held, fetch};
use super::lazy::LARGE;
use super::making::{blank, join};
use super::outer::{Found, Gathered};
use super::shape::{Maker, Shape, atom};
use super::site::{Cause, Location, Request, Site};
use super::undo::Undo;
use super::unit::{Key, Unit};
use crate::write::{Write, write};
use crate::{Interpreter, Returned, system};

/// The most stack that a run uses.
const STACK: usize = 16 << 20;

/// A loop that fails within fewer passes than this has got nowhere.
const FEW_PASSES: u64 = 8;

/// Where the next result of a request goes.
pub struct Answer<'a> {
    words: &'a mut [u64],
    word: usize,
    slot: usize,
    result: usize,
}

impl<'a> Answer<'a> {
    #[inline]
    pub fn new(words: &'a mut [u64]) -> Self {
        Self { slot: words[0] as usize, words, word: 0, result: 0 }
    }
}

pub enum Outcome {
    Done(Returned),
    /// The interpreter must go on from these arguments.
    Reached(Arguments),
    /// Nothing has changed.
    Failed,
    /// The same, but the code has been dropped for a wrong guess, and the next will know better.
    Corrected,
    /// The arguments have other shapes.
    Unsuited,
    Interrupted(Option<Location>),
}

pub struct Run<'a> {
    pub interpreter: &'a mut Interpreter,
    unit: &'a Unit,
    program: &'a Program,
    gathered: Gathered,
    pub slots: Box<Slots<Held>>,
    /// The slots of the outer names that the code may write.
    written: SmallVec<[usize; 4]>,
    pub undo: Undo,
    values: Vec<Value>,
    journal: Journal,
    /// Where the code was when it first failed, if that is known.
    stopped: Option<&'a Location>,
    fuel: Option<u64>,
    reached: Option<Arguments>,
    /// What the code turned out to have guessed wrongly.
    pub lesson: Option<(Key, Shape)>,
}

impl<'a> Run<'a> {
    pub fn start(
        interpreter: &'a mut Interpreter,
        unit: &'a Unit,
        program: &'a Program,
        mut gathered: Gathered,
    ) -> Self {
        let (mut slots, mut written) = (interpreter.typed.slots.take().unwrap_or_default(), SmallVec::new());
        for (at, place) in unit.outer.subjects() {
            let (value, mut words) = (gathered[at].1.take(), Words::new());
            if place.shape.is_boxed() {
                slots.set(at, value.map_or(Held::Nothing, Held::Value));
            } else if place.shape.encode(value.as_ref(), &mut |word| words.push(word), &mut |_| {}).is_some() {
                slots.set(at, Held::Words([words[0], words[words.len() - 1]]));
            }
            // A name gives up its value for the time being, so that writes can be made in place.
            if let (true, Found::Name(address)) = (place.is_written, gathered[at].0)
                && let Some((value, _)) = interpreter.names.at_mut(address)
            {
                *value = Value::Bool(false);
                written.push(at);
            }
        }
        let (undo, values, journal, stopped, fuel, reached, lesson) = Default::default();
        Self {
            interpreter,
            unit,
            program,
            gathered,
            slots,
            written,
            undo,
            values,
            journal,
            stopped,
            fuel,
            reached,
            lesson,
        }
    }

    #[inline]
    pub fn call(&mut self, x: Option<&Value>, y: &Value) -> Outcome {
        match self.attempt(x, y, u64::MAX) {
            // A loop is run again as far as the pass that failed, so that the interpreter need do only that one.
            Outcome::Failed if let Some(fuel) = self.fuel.take().filter(|&it| it < u64::MAX - FEW_PASSES) => {
                self.attempt(x, y, u64::MAX - fuel)
            }
            outcome => outcome,
        }
    }

    #[inline]
    fn attempt(&mut self, x: Option<&Value>, y: &Value, fuel: u64) -> Outcome {
        let (unit, base) = (self.unit, self.unit.outer.variables.len());
        let (mut words, mut next) = (Words::new(), base);
        words.extend_from_slice(&[base as u64, self.interpreter.names.calls_left() as u64, fuel]);
        let (word, slot) = (&mut |word| words.push(word), &mut |value: &Value| {
            self.slots.set(next, Held::Value(value.clone()));
            next += 1;
        });
        if unit.x.encode(x, word, slot).and_then(|()| unit.y.encode(Some(y), word, slot)).is_none() {
            return Outcome::Unsuited;
        }
        self.undo.start(&self.slots, &self.written);
        let (rng, interrupt) = (self.interpreter.rng.clone(), self.interpreter.cx.interrupt.clone());
        let streams = unit.has_native.then(|| self.interpreter.system.streams.clone());
        (self.journal, self.stopped, self.fuel) = Default::default();
        if let Some(words) = self.program.run(0, &words, self, interrupt.flag(), STACK)
            && let Some(value) = self.decode(&unit.result, &mut &words[1..])
        {
            return Outcome::Done(Returned { value, shy: words[0] != 0 });
        }
        self.slots.truncate(base);
        if let Some(arguments) = self.reached.take() {
            return Outcome::Reached(arguments);
        }
        if interrupt.check().is_err_and(|error| error.kind.is_cancellation()) {
            return Outcome::Interrupted(self.stopped.cloned());
        }
        self.undo.take_back(&mut self.slots);
        self.interpreter.rng = rng;
        streams.into_iter().for_each(|streams| self.interpreter.system.streams = streams);
        self.interpreter.typed.journal.expect(std::mem::take(&mut self.journal));
        Outcome::Failed
    }

    /// Gives the names what was written to them.
    pub fn finish(mut self) {
        for (at, place) in self.unit.outer.subjects().filter(|(_, place)| place.is_written) {
            let value = match self.slots.take(at) {
                Held::Value(value) => Some(value),
                Held::Words(words) => self.decode(&place.shape, &mut &words[..]).flatten(),
                _ => None,
            };
            if let (Found::Name(address), Some(value)) = (self.gathered[at].0, value)
                && let Some((target, _)) = self.interpreter.names.at_mut(address)
            {
                *target = value;
            }
        }
        self.slots.truncate(0);
        self.interpreter.typed.slots = Some(self.slots);
    }

    /// The value that some lent words stand for. The outer None means that it can't be made.
    #[inline(always)]
    pub fn decode(&mut self, shape: &Shape, words: &mut &[u64]) -> Option<Option<Value>> {
        let mut next = || words.split_off_first().copied();
        Some(Some(match shape {
            &Shape::Atom { kind, weak } => {
                let word = next()?;
                atom(Type { kind, weak: weak.or_else(|| Some(next()? != 0))? }, word)
            }
            Shape::Tacit(f) => f.0.clone(),
            Shape::Built(maker, parts) => self.build(*maker, parts, words)?,
            Shape::Array { .. } | Shape::Any | Shape::Optional => return Some(fetch(&mut self.slots, next()?)),
            Shape::Absent => return Some(None),
            Shape::Place(_) | Shape::Dfn(_) => return None,
        }))
    }

    #[inline(never)]
    fn build(&mut self, maker: Maker, parts: &[Shape], words: &mut &[u64]) -> Option<Value> {
        if let (Maker::List, Some(&Shape::Atom { kind: kind @ (Kind::Int | Kind::F64), weak: Some(_) })) =
            (maker, parts.first())
            && parts.iter().all(|it| *it == parts[0])
        {
            let bits = words.split_off(..parts.len())?.iter();
            return Some(match kind {
                Kind::Int => Array::vector(bits.map(|&it| it as i64).collect()).into(),
                _ => Array::vector(bits.map(|&it| f64::from_bits(it)).collect()).into(),
            });
        }
        let mut all = Vec::with_capacity(parts.len());
        for part in parts {
            all.push(self.decode(part, words)??);
        }
        maker.make(all)?.ok()
    }

    #[inline]
    fn serve(&mut self, site: &Site, words: &mut [u64]) -> Option<()> {
        let made = match &site.request {
            Request::Blank(kind) => {
                let lengths = &words[1..=site.operands.len()];
                let layout = match *lengths {
                    [len] => Layout::vector(len as usize),
                    _ => Layout::plain(&lengths.iter().map(|&len| len as usize).collect::<Vec<_>>()),
                };
                blank(layout, *kind)?
            }
            Request::Join(kind, pieces) => join(&self.interpreter.cx, &mut self.slots, *kind, pieces, &words[1..])?,
            _ if let Some(is_done) = site.shortcut.as_ref().and_then(|it| self.take_shortcut(it, site, words)) => {
                return is_done.then_some(());
            }
            _ => {
                let mut values = std::mem::take(&mut self.values);
                let outcome = self.serve_values(site, words, &mut values);
                values.clear();
                self.values = values;
                return outcome;
            }
        };
        self.slots.set(words[0] as usize, Held::Value(made.into()));
        Some(())
    }

    /// `values` is empty, and only spares an allocation.
    #[inline(never)]
    fn serve_values(&mut self, site: &Site, words: &mut [u64], values: &mut Vec<Value>) -> Option<()> {
        let (slot, mut rest) = (words[0] as usize, &words[1..]);
        for shape in &site.operands {
            if let Some(value) = self.decode(shape, &mut rest)? {
                values.push(value);
            }
        }
        if let Some(key) = site.small.filter(|_| values.iter().any(|it| it.size() > LARGE)) {
            self.lesson = Some((key, Shape::Any));
            return None;
        }
        match &site.request {
            Request::Compute(action) => action.run(self.interpreter, values)?,
            &Request::Outside(function, root) => self.call_outside(function, root, values)?,
            Request::Replace => self.undo.keep(&self.slots, slot),
            _ => return self.change(site, slot, values),
        }
        (values.len() == site.results.len()).then_some(())?;
        let answer = &mut Answer::new(words);
        values.drain(..).try_for_each(|value| self.give(site, answer, value))
    }

    /// Hands the code its next result, unless that has another shape than it expects.
    #[inline(always)]
    pub fn give(&mut self, site: &Site, answer: &mut Answer, value: Value) -> Option<()> {
        let shape = &site.results[answer.result];
        let word = &mut |word| (answer.words[answer.word], answer.word) = (word, answer.word + 1);
        if shape.encode(Some(&value), word, &mut |_| {}).is_none() {
            return self.learn(site, answer.result, Shape::of(&value)?);
        }
        if shape.is_boxed() {
            self.slots.set(answer.slot, Held::Value(value));
            answer.slot += 1;
        }
        answer.result += 1;
        site.has_succeeded.set(site.has_succeeded.get() || answer.result == site.results.len());
        Some(())
    }

    #[inline(never)]
    fn call_outside(&mut self, function: System, root: Option<usize>, values: &mut Vec<Value>) -> Option<()> {
        // A path may be relative to the module of the frame that is running, which is the caller's.
        let here = self.interpreter.names.here();
        let is_foreign = |root: usize| !matches!(self.gathered[root].0, Found::Dfn(_, it) if it.module == here.module);
        if root.is_some_and(is_foreign) || self.journal.is_full() {
            return None;
        }
        let (y, x) = (values.pop()?, values.pop());
        let answer = system::call(self.interpreter, function, x, y);
        self.journal.note_answer(function, answer.clone());
        let Returned { value, shy } = answer.ok()?;
        values.extend([value?, Value::Bool(shy)]);
        Some(())
    }

    /// The requests that give nothing back.
    #[inline]
    fn change(&mut self, site: &Site, slot: usize, operands: &mut Vec<Value>) -> Option<()> {
        let interpreter = &mut *self.interpreter;
        match &site.request {
            Request::Move => {
                self.slots.truncate(slot);
                (slot..).zip(operands.drain(..)).for_each(|(at, value)| self.slots.set(at, Held::Value(value)));
            }
            Request::Write(selections, how) => {
                let (value, cx) = (operands.pop()?, &interpreter.cx);
                self.undo.before_write(&self.slots, slot, Some(&value).filter(|_| selections.is_empty()));
                let Held::Value(target) = self.slots.get_mut(slot) else { return None };
                with_path(selections, operands, |path| {
                    if *how == Write::Append && !path.is_empty() {
                        one_item(cx, target, path)?;
                    }
                    write(cx, target, path, value, *how).ok()
                })?;
                if site.results[0] != Shape::Any && Shape::of(target)? != site.results[0] {
                    let actual = Shape::of(target)?.boxed();
                    return self.learn(site, 0, actual);
                }
                site.has_succeeded.set(true);
            }
            Request::Print => {
                // The display settings tell what is printed inside a dfn from what isn't.
                let boxed = interpreter.style.boxed;
                interpreter.style.boxed &= interpreter.system.prefs.boxed_in_functions;
                let outcome = interpreter.emit(OutputKind::Explicit, &operands[0]);
                interpreter.style.boxed = boxed;
                outcome.map(|()| self.journal.note_output()).ok()?;
            }
            Request::Prepare => self.slots.set(slot, Held::Words([0; 2])),
            Request::Collect => {
                let item = Returned { value: operands.pop(), shy: false }.or_empty(interpreter).ok()?;
                self.slots.get_mut(slot).collect(item)?;
            }
            Request::Finish(frame) => {
                let Held::Results(items) = self.slots.take(slot) else { return None };
                let layout = frame.layout(operands).filter(|it| it.count() == items.len())?;
                self.slots.set(slot, Held::Value(Array::from_items(layout, items).ok()?.into()));
            }
            Request::Assemble => {
                let Held::Results(cells) = self.slots.take(slot) else { return None };
                let frame: Vec<_> = operands.iter().map(|len| Some(len.as_whole()? as usize)).collect::<Option<_>>()?;
                self.slots.set(slot, Held::Value(assemble(&Layout::plain(&frame), cells, None).ok()?.into()));
            }
            Request::Report => match &self.unit.causes[operands[0].as_whole()? as usize] {
                Cause::Refuted(key) => self.lesson = Some((*key, Shape::Any)),
                Cause::Stopped(location) => self.stopped = Some(location),
            },
            Request::Stall => self.fuel = operands[0].as_whole().map(|fuel| fuel as u64),
            Request::Yield => {
                let y = operands.pop()?;
                self.reached = Some((operands.pop(), y));
            }
            _ => {}
        }
        Some(())
    }

    #[cold]
    fn learn(&mut self, site: &Site, result: usize, actual: Shape) -> Option<()> {
        let shape = if site.has_succeeded.get() { site.results[result].join(&actual) } else { actual };
        self.lesson = Some((site.key.and(result), shape));
        None
    }
}

impl Runtime for Run<'_> {
    type Boxed = Held;

    fn slots(&mut self) -> &mut Slots<Held> {
        &mut self.slots
    }

    fn answer(&mut self, site: usize, words: &mut [u64]) -> bool {
        let site = &self.unit.sites[site];
        let has_succeeded = self.serve(site, words).is_some();
        if !has_succeeded {
            self.stopped = site.location.as_ref();
        }
        has_succeeded
    }

    #[inline]
    fn watches(&mut self, slot: usize, index: usize) -> bool {
        self.undo.before_item(&self.slots, slot, index)
    }
}
