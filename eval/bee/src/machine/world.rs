//! All that a program can change, and that lasts from one input to the next.

use std::collections::VecDeque;
use std::rc::Rc;

use burin_analysis_bee::tree::{Id, System};
use burin_analysis_bee::types::Type;
use burin_eval_core::Interrupt;
use rustc_hash::FxHashMap;

use crate::catalogue::{Catalogue, Entry};
use crate::code::{Function, Word};
use crate::compare::Typed;
use crate::fault::Result;
use crate::lower;
use crate::number::Conversion;
use crate::store::{Items, Layout, Object, Packing, Store};
use crate::text::Writer;

#[derive(Clone)]
pub struct World {
    pub store: Store,
    pub catalogue: Catalogue,
    /// The cells of the system names, by their order in [`System`].
    system: Vec<Word>,
    /// An error's record has its code, its message, and out of sight the places that it has passed through.
    error_layout: Rc<Layout>,
    /// What `$error` holds outside trials.
    pub no_error: Word,
    pub jobs: VecDeque<Job>,
    pub coroutines: FxHashMap<Id, Coroutine>,
}

/// A call that is waiting to start or to go on.
#[derive(Clone)]
pub struct Paused {
    pub function: Rc<Function>,
    pub at: usize,
    pub registers: Vec<Word>,
}

#[derive(Clone)]
pub struct Job {
    pub call: Paused,
    /// The list that takes its result.
    pub delivery: Option<(Word, Conversion)>,
}

#[derive(Clone)]
pub enum Coroutine {
    /// It has the result that it last gave, as do the others.
    Paused(Paused, Word),
    Running(Word),
    Ended(Word),
}

/// The positions in an error's record.
pub const CODE: Word = 0;
pub const MESSAGE: Word = 1;
pub const TRAIL: Word = 2;

impl World {
    pub fn new(interrupt: Interrupt) -> Self {
        let mut layout = Layout::of_record(&Type::error());
        layout.handles.push(TRAIL as usize);
        let (catalogue, system, jobs, coroutines) = Default::default();
        let store = Store::new(interrupt);
        let mut world = Self { store, catalogue, system, error_layout: layout.into(), no_error: 0, jobs, coroutines };
        world.no_error = world.error(0, "");
        world.store.add_permanent(world.no_error);
        let real = f64::to_bits;
        let mut first = [
            (System::Precision, real(1e-5)),
            (System::MaxRecursion, 10_000),
            (System::MaxIteration, 0),
            (System::Deci, real(0.1)),
            (System::Centi, real(0.01)),
            (System::Mili, real(0.001)),
            (System::Micro, real(1e-6)),
            (System::Error, world.no_error),
        ];
        first.sort_by_key(|(system, _)| *system as usize);
        world.system = first.iter().map(|(_, word)| world.store.add_permanent(*word)).collect();
        world
    }

    pub fn cell(&self, system: System) -> Word {
        self.system[system as usize]
    }

    pub fn setting(&self, system: System) -> Result<Word> {
        self.store.load(self.cell(system), 0)
    }

    /// A record for `$error`. This can't fail, since the error may be a lack of memory.
    pub fn error(&mut self, code: i64, message: &str) -> Word {
        let message = self.store.add_items(Items::Characters(message.chars().collect()));
        let trail = self.store.add_items(Items::new(Packing::Numbers));
        self.store.add(Object::Record(self.error_layout.clone(), [code as Word, message, trail].into()))
    }

    pub fn function(&mut self, id: usize) -> Result<Rc<Function>> {
        let function = match &self.catalogue.functions[id] {
            Entry::Lowered(function) => return Ok(function.clone()),
            Entry::Waiting(instance) => Rc::new(lower::instance(self, id, &instance.clone())?),
        };
        self.catalogue.functions[id] = Entry::Lowered(function.clone());
        Ok(function)
    }

    pub fn writer(&self) -> Result<Writer<'_>> {
        Ok(Writer::new(&self.store, f64::from_bits(self.setting(System::Precision)?)))
    }

    /// The display forms of some values.
    pub fn joined<'a>(&self, values: impl Iterator<Item = Typed<'a>>, separator: &str) -> Result<String> {
        let mut writer = self.writer()?;
        for (at, value) in values.enumerate() {
            writer.push(if at == 0 { "" } else { separator })?;
            writer.value(value)?;
        }
        Ok(writer.text)
    }

    /// Frees what neither these words nor the world's own can reach.
    pub fn collect(&mut self, roots: impl Iterator<Item = Word>) -> Result<()> {
        let jobs = self.jobs.iter().flat_map(|it| it.call.registers.iter().chain(it.delivery.as_ref().map(|it| &it.0)));
        let coroutines = self.coroutines.values().flat_map(|it| match it {
            Coroutine::Paused(call, result) => call.registers.iter().chain([result]),
            Coroutine::Running(result) | Coroutine::Ended(result) => [].iter().chain([result]),
        });
        self.store.collect(roots.chain(jobs.chain(coroutines).copied()))
    }
}
