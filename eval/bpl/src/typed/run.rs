//! Running compiled code, as a transaction.
//!
//! The code works on its own copies of the outer names, which share their items until they are written. Success gives
//! the copies to the names. Failure drops them, puts the random stream back, and notes how much has been printed, so
//! that the interpreter can make the same call without printing that again.

use std::cell::Cell;

use burin_array::{Array, Data, Kind, Type, Value, limits};
use burin_eval_core::OutputKind;
use burin_jit::{Boxed, Program, Runtime, Slots, Table, Words};
use smallvec::SmallVec;

use super::Arguments;
use super::actions::{Action, Frame, Selection, Values, one_item, path_of};
use super::outer::{Found, Gathered};
use super::shape::{Shape, atom};
use super::unit::{Key, Unit};
use crate::write::{Write, write};
use crate::{Interpreter, Returned};

/// The most stack that a run uses.
const STACK: usize = 16 << 20;

/// A loop that fails within fewer passes than this has got nowhere.
const FEW_PASSES: u64 = 8;

/// What a slot holds.
#[derive(Clone, Default)]
pub enum Held {
    #[default]
    Nothing,
    Value(Value),
    /// The atom in a place, and whether it is weak.
    Words([u64; 2]),
    /// The results of an operator so far.
    Results(Vec<Value>),
}

/// One place where the code asks the runtime. Its words are a slot's number and then the operands, which are lent. A
/// slot whose number is inverted may be emptied.
pub struct Site {
    pub request: Request,
    pub operands: Vec<Shape>,
    /// Those that are in slots go in that slot and the next.
    pub results: Vec<Shape>,
    /// What its guesses are remembered under.
    pub key: Key,
    pub has_succeeded: Cell<bool>,
}

pub enum Request {
    Compute(Action),
    /// Drops all that is in the slot and after it, and puts the operands there.
    Move,
    /// Writes the last operand to part of the slot, which must then have the result's shape.
    Write(Vec<Selection>, Write),
    Print,
    /// Only drops its operands.
    Release,
    /// Gives the slot words for an atom.
    Prepare,
    /// Adds the operand, or `⍬`, to the results in the slot.
    Collect,
    /// Makes those results an array.
    Finish(Frame),
    /// Says that an assumption was wrong.
    Refute,
    /// Says how much fuel the outermost loop had when it failed.
    Stall,
    /// Gives the arguments that the outermost loop had reached when its fuel ran out.
    Yield,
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
    Interrupted,
}

pub struct Run<'a> {
    pub interpreter: &'a mut Interpreter,
    unit: &'a Unit,
    program: &'a Program,
    gathered: Gathered,
    slots: Box<Slots<Held>>,
    /// The slots of the outer names that the code may write.
    written: SmallVec<[usize; 4]>,
    printed: usize,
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
            written.extend(place.is_written.then_some(at));
        }
        let (fuel, reached, lesson) = (None, None, None);
        Self { interpreter, unit, program, gathered, slots, written, printed: 0, fuel, reached, lesson }
    }

    /// The items of the outer arrays that a call may have to copy, so as to be able to fail.
    pub fn items_at_stake(&self) -> usize {
        let size = |&at: &usize| if let Some(Held::Value(value)) = self.slots.get(at) { value.size() } else { 0 };
        self.written.iter().map(size).sum()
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
        let before: SmallVec<[_; 2]> = self.written.iter().map(|&at| self.slots.get(at).cloned()).collect();
        let (rng, interrupt) = (self.interpreter.rng.clone(), self.interpreter.cx.interrupt.clone());
        (self.printed, self.fuel) = (0, None);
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
            return Outcome::Interrupted;
        }
        for (&at, held) in self.written.iter().zip(before) {
            self.slots.set(at, held.unwrap_or_default());
        }
        self.interpreter.rng = rng;
        self.interpreter.typed.printed += self.printed;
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
    #[inline]
    fn decode(&mut self, shape: &Shape, words: &mut &[u64]) -> Option<Option<Value>> {
        let mut next = || words.split_off_first().copied();
        Some(Some(match shape {
            &Shape::Atom { kind, weak } => {
                let word = next()?;
                atom(Type { kind, weak: weak.or_else(|| Some(next()? != 0))? }, word)
            }
            Shape::Tacit(f) => f.0.clone(),
            Shape::Built(maker, parts) => {
                let parts = parts.iter().map(|part| self.decode(part, words)?).collect::<Option<_>>()?;
                maker.make(parts)?.ok()?
            }
            Shape::Array { .. } | Shape::Any | Shape::Optional => {
                let slot = next()? as usize;
                let held =
                    if (slot as isize) < 0 { Some(self.slots.take(!slot)) } else { self.slots.get(slot).cloned() };
                let Some(Held::Value(value)) = held else { return Some(None) };
                value
            }
            Shape::Absent => return Some(None),
            Shape::Place(_) | Shape::Dfn(_) => return None,
        }))
    }

    #[inline]
    fn serve(&mut self, site: &Site, words: &mut [u64]) -> Option<()> {
        let (slot, mut rest) = (words[0] as usize, &words[1..]);
        if let Request::Move | Request::Yield = site.request {
            let all = site.operands.iter().map(|shape| self.decode(shape, &mut rest));
            let mut all: SmallVec<[_; 4]> = all.collect::<Option<_>>()?;
            if let Request::Yield = site.request {
                let y = all.pop()??;
                self.reached = Some((all.pop()?, y));
                return None;
            }
            self.slots.truncate(slot);
            for (at, value) in (slot..).zip(all) {
                self.slots.set(at, value.map_or(Held::Nothing, Held::Value));
            }
            return Some(());
        }
        let mut operands = Values::new();
        for shape in &site.operands {
            operands.extend(self.decode(shape, &mut rest)?);
        }
        let results = match &site.request {
            Request::Compute(action) => action.run(self.interpreter, operands)?,
            Request::Finish(frame) => {
                let Held::Results(items) = self.slots.take(slot) else { return None };
                let layout = frame.layout(&operands).filter(|it| it.count() == items.len())?;
                [Array::from_items(layout, items).ok()?.into()].into_iter().collect()
            }
            _ => return self.change(site, slot, operands),
        };
        let (mut next_word, mut next_slot) = (0, slot);
        for (at, (shape, value)) in site.results.iter().zip(&results).enumerate() {
            let word = &mut |word| (words[next_word], next_word) = (word, next_word + 1);
            let slot = &mut |value: &Value| {
                self.slots.set(next_slot, Held::Value(value.clone()));
                next_slot += 1;
            };
            if shape.encode(Some(value), word, slot).is_none() {
                return self.learn(site, at, Shape::of(value)?);
            }
        }
        site.has_succeeded.set(true);
        Some(())
    }

    /// The requests that give nothing back.
    fn change(&mut self, site: &Site, slot: usize, mut operands: Values) -> Option<()> {
        let interpreter = &mut *self.interpreter;
        match &site.request {
            Request::Write(selections, how) => {
                let (value, Held::Value(target)) = (operands.pop()?, self.slots.get_mut(slot)) else { return None };
                let path = path_of(selections, &operands)?;
                if *how == Write::Append && !path.is_empty() {
                    one_item(&interpreter.cx, target.clone(), &path)?;
                }
                write(&interpreter.cx, target, &path, value, *how).ok()?;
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
                self.printed += outcome.map(|()| 1).ok()?;
            }
            Request::Release => {}
            Request::Prepare => self.slots.set(slot, Held::Words([0; 2])),
            Request::Collect => {
                let item = Returned { value: operands.pop(), shy: false }.or_empty(interpreter).ok()?;
                match self.slots.get_mut(slot) {
                    Held::Results(items) => limits::reserve(items, 1).map(|()| items.push(item)).ok()?,
                    other => *other = Held::Results(vec![item]),
                }
            }
            Request::Stall => self.fuel = operands[0].as_whole().map(|fuel| fuel as u64),
            _ => self.lesson = Some((site.key, Shape::Any)),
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
        let unit = self.unit;
        self.serve(&unit.sites[site], words).is_some()
    }
}

impl Boxed for Held {
    #[inline]
    fn table(&self) -> Option<Table<'_>> {
        let array = match self {
            Self::Words(words) => return Some(Table::read(words)),
            Self::Value(Value::Array(array)) => array,
            _ => return None,
        };
        let table = match array.data() {
            Data::Bool(items) => Table::read(items),
            Data::U8(items) => Table::read(items),
            Data::I16(items) => Table::read(items),
            Data::I32(items) => Table::read(items),
            Data::I64(items) => Table::read(items),
            Data::F32(items) => Table::read(items),
            Data::F64(items) => Table::read(items),
            Data::Char(items) => Table::read(items),
            Data::Complex(_) | Data::Mixed(_) => return None,
        };
        Some(if array.kind() == Kind::Int { table.of_any_width() } else { table }.with_shape(array.shape()))
    }

    #[inline]
    fn table_mut(&mut self) -> Option<Table<'_>> {
        let array = match self {
            Self::Words(words) => return Some(Table::write(words)),
            Self::Value(Value::Array(array)) => array,
            _ => return None,
        };
        let (kind, shape) = (array.kind(), burin_array::Shape::from_slice(array.shape()));
        let table = match array.widest_data_mut().ok()? {
            Data::Bool(items) => Table::write(items.make_mut().ok()?),
            Data::U8(items) => Table::write(items.make_mut().ok()?),
            Data::I16(items) => Table::write(items.make_mut().ok()?),
            Data::I32(items) => Table::write(items.make_mut().ok()?),
            Data::I64(items) => Table::write(items.make_mut().ok()?),
            Data::F32(items) => Table::write(items.make_mut().ok()?),
            Data::F64(items) => Table::write(items.make_mut().ok()?),
            Data::Char(items) => Table::write(items.make_mut().ok()?),
            Data::Complex(_) | Data::Mixed(_) => return None,
        };
        Some(if kind == Kind::Int { table.of_any_width() } else { table }.with_shape(&shape))
    }
}
