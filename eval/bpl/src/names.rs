//! Where names live: a stack of frames, and a table for each module.
//!
//! Closures don't escape, so a frame can refer to its parent by position. Frame 0 stands for every module's top level.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use burin_array::{Label, Numerics, Value};
use burin_eval_core::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dfn::{Body, Closure};
use crate::track;

/// How deep calls may nest.
const MAX_CALLS: usize = 20_000;

/// An interned name. Those that a call binds come first, and are also the numbers of their slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

const RESERVED: [&str; 7] = ["⍺", "⍵", "∇", "⍶", "⍹", "⍢", "$e"];

impl Symbol {
    pub const ALPHA: Self = Self(0);
    pub const CAUGHT_ERROR: Self = Self(6);

    /// What a call of a function binds, or of an operator.
    pub fn arguments(of_operator: bool) -> impl Iterator<Item = Self> {
        (0..if of_operator { 6 } else { 3 }).map(Self)
    }
}

/// A name, with its slot if the frame that it was resolved in has one for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub symbol: Symbol,
    pub slot: Option<u32>,
}

impl Place {
    pub const ALPHA: Self = Self { symbol: Symbol::ALPHA, slot: Some(0) };
    pub const OMEGA: Self = Self { symbol: Symbol(1), slot: Some(1) };
}

impl From<Symbol> for Place {
    fn from(symbol: Symbol) -> Self {
        Self { symbol, slot: None }
    }
}

/// The frame that a dfn was written in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parent {
    pub frame: usize,
    /// Tells that frame from a later one at the same position.
    serial: u64,
    pub module: usize,
}

/// Where one binding is, for as long as no frame comes or goes.
#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    pub frame: usize,
    module: usize,
    symbol: Symbol,
}

#[derive(Default)]
pub struct Module {
    pub path: Option<PathBuf>,
    values: FxHashMap<Symbol, Value>,
}

/// A name at the top level of a module, which is given by its number.
pub type Global = (usize, Symbol);

/// The top-level names that a notebook's cell has used.
#[derive(Default)]
pub struct Uses {
    /// Those that it looked up before it wrote them, whether or not they held anything.
    pub read: FxHashSet<Global>,
    pub written: FxHashSet<Global>,
    /// Whether it asked which names there are.
    pub listed: bool,
}

pub struct Names {
    /// While this is present, each use of a top-level name is added to it.
    pub uses: Option<RefCell<Uses>>,
    symbols: FxHashMap<Label, Symbol>,
    spellings: Vec<Label>,
    frames: Vec<Frame>,
    slots: Vec<Option<Value>>,
    modules: Vec<Module>,
    serial: u64,
}

struct Frame {
    owner: Owner,
    parent: Parent,
    serial: u64,
    /// Where its slots start.
    base: usize,
    /// The names that it gained through `⍎`, a scope or a guard.
    extras: FxHashMap<Symbol, Value>,
}

enum Owner {
    Module,
    Call(Rc<Body>),
    /// The array whose keys are names here.
    Scope(Value),
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Update,
    Write,
}

/// Where a frame keeps a name.
enum Home {
    Slot(usize),
    Extra,
    Key(Value),
    Module,
}

impl Default for Names {
    fn default() -> Self {
        let (symbols, spellings, frames, slots) = Default::default();
        let modules = vec![Module::default()];
        let mut names = Self { uses: None, symbols, spellings, frames, slots, modules, serial: 0 };
        names.push(Owner::Module, Parent::default());
        for name in RESERVED {
            names.intern(name);
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.symbols.get(name) {
            return symbol;
        }
        let (symbol, name) = (Symbol(self.spellings.len() as u32), Label::from(name));
        self.spellings.push(name.clone());
        self.symbols.insert(name, symbol);
        symbol
    }

    pub fn spelling(&self, symbol: Symbol) -> &Label {
        &self.spellings[symbol.0 as usize]
    }

    /// Resolves a name for code that runs in frames like the current one.
    pub fn place(&mut self, name: &str) -> Place {
        let symbol = self.intern(name);
        Place { symbol, slot: self.current().slot(symbol) }
    }

    /// As [`Self::place`], for a name that code has mentioned.
    pub fn known(&self, name: &str) -> Option<Place> {
        self.symbols.get(name).map(|&symbol| Place { symbol, slot: self.current().slot(symbol) })
    }

    /// As [`Self::get`], by spelling. A name that no code has mentioned can only be a key of a scope.
    pub fn get_named(&self, name: &str) -> Option<Value> {
        match self.known(name) {
            Some(place) => self.get(place),
            None => {
                self.note_listing();
                self.enclosing().find_map(|(_, frame)| frame.key(name))
            }
        }
    }

    /// The value of the nearest binding.
    #[inline]
    pub fn get(&self, place: Place) -> Option<Value> {
        if let Some(Some(value)) = place.slot.map(|slot| &self.slots[self.current().base + slot as usize]) {
            return Some(value.clone());
        }
        self.read(self.address(place)).map(|(_, value)| value)
    }

    /// The nearest binding, as a dfn that was written in `parent` sees it.
    pub fn locate(&self, parent: Parent, symbol: Symbol) -> Option<(Address, Value)> {
        let from = Address { frame: parent.frame, module: parent.module, symbol };
        let (frame, value) = self.is_running(parent).then(|| self.read(from))??;
        Some((Address { frame, ..from }, value))
    }

    /// Where the search for a name starts.
    #[inline]
    fn address(&self, place: Place) -> Address {
        Address { frame: self.frames.len() - 1, module: self.current().parent.module, symbol: place.symbol }
    }

    #[inline]
    fn read(&self, from: Address) -> Option<(usize, Value)> {
        let (frame, home) = self.find(from);
        let value = match home {
            Home::Slot(at) => self.slots[at].clone(),
            Home::Extra => self.frames[frame].extras.get(&from.symbol).cloned(),
            Home::Key(value) => Some(value),
            Home::Module => {
                self.note((from.module, from.symbol), Access::Read);
                self.global((from.module, from.symbol)).cloned()
            }
        };
        Some((frame, value?))
    }

    /// As [`Self::get`], for a last use: a local array leaves its slot, so that a primitive can reuse its memory.
    #[inline]
    pub fn take(&mut self, place: Place) -> Option<Value> {
        let base = self.current().base;
        match place.slot.map(|slot| &mut self.slots[base + slot as usize]) {
            Some(slot @ Some(Value::Array(_))) => slot.replace(Value::Bool(false)),
            _ => self.get(place),
        }
    }

    /// The nearest binding, for writing, with the position of its frame.
    pub fn get_mut(&mut self, place: Place) -> Option<(&mut Value, usize)> {
        self.at_mut(self.address(place))
    }

    pub fn at_mut(&mut self, from: Address) -> Option<(&mut Value, usize)> {
        let (frame, home) = self.find(from);
        let value = match home {
            Home::Slot(at) => self.slots[at].as_mut(),
            Home::Extra => self.frames[frame].extras.get_mut(&from.symbol),
            Home::Key(value) => Some(self.frames[frame].extras.entry(from.symbol).or_insert(value)),
            Home::Module => {
                self.note((from.module, from.symbol), Access::Update);
                self.modules[from.module].values.get_mut(&from.symbol)
            }
        };
        Some((value?, frame))
    }

    /// Binds a name in the current frame.
    #[inline]
    pub fn set(&mut self, place: Place, value: Value) {
        let (at, base) = (self.frames.len() - 1, self.current().base);
        match (place.slot, &self.current().owner) {
            (Some(slot), _) => self.slots[base + slot as usize] = Some(value),
            (None, Owner::Module) => {
                self.note((self.current().parent.module, place.symbol), Access::Write);
                self.module_mut().values.insert(place.symbol, value);
            }
            (None, _) => drop(self.frames[at].extras.insert(place.symbol, value)),
        }
    }

    pub fn erase(&mut self, place: Place) -> bool {
        let old = match self.find(self.address(place)) {
            (_, Home::Slot(at)) => self.slots[at].take(),
            (frame, Home::Extra) => self.frames[frame].extras.remove(&place.symbol),
            (_, Home::Key(_)) => None,
            (_, Home::Module) => {
                self.note((self.current().parent.module, place.symbol), Access::Update);
                self.module_mut().values.remove(&place.symbol)
            }
        };
        old.is_some()
    }

    #[inline]
    pub fn global(&self, (module, symbol): Global) -> Option<&Value> {
        self.modules[module].values.get(&symbol)
    }

    /// Gives the top levels of all modules these names and no others. Call it between inputs.
    pub fn restore(&mut self, globals: impl Iterator<Item = (Global, Value)>) {
        self.modules.iter_mut().for_each(|module| module.values.clear());
        for ((module, symbol), value) in globals {
            self.modules[module].values.insert(symbol, value);
        }
    }

    #[inline]
    fn note(&self, global: Global, access: Access) {
        let Some(uses) = &self.uses else { return };
        let uses = &mut *uses.borrow_mut();
        if access != Access::Write && !uses.written.contains(&global) {
            uses.read.insert(global);
        }
        if access != Access::Read {
            uses.written.insert(global);
        }
    }

    fn note_listing(&self) {
        self.uses.iter().for_each(|uses| uses.borrow_mut().listed = true);
    }

    /// The nearest frame that binds a name, or else the module.
    #[inline]
    fn find(&self, Address { frame, symbol, .. }: Address) -> (usize, Home) {
        for (at, frame) in self.outwards(frame) {
            // An absent `⍺` is still this call's own.
            if let Some(slot) = frame.slot(symbol).map(|slot| frame.base + slot as usize)
                && (self.slots[slot].is_some() || symbol == Symbol::ALPHA)
            {
                return (at, Home::Slot(slot));
            }
            if frame.extras.contains_key(&symbol) {
                return (at, Home::Extra);
            }
            if let Some(value) = frame.key(self.spelling(symbol)) {
                return (at, Home::Key(value));
            }
        }
        (0, Home::Module)
    }

    /// The current frame and those that its code was written in, innermost first.
    #[inline]
    fn enclosing(&self) -> impl Iterator<Item = (usize, &Frame)> {
        self.outwards(self.frames.len() - 1)
    }

    #[inline]
    fn outwards(&self, from: usize) -> impl Iterator<Item = (usize, &Frame)> {
        let outwards = std::iter::successors(Some(from), |&at| Some(self.frames[at].parent.frame));
        outwards.take_while(|&at| at > 0).map(|at| (at, &self.frames[at]))
    }

    pub fn visible(&self) -> Vec<String> {
        // A module that is being loaded holds only what this cell gave it.
        if self.current().parent.module == 0 || self.in_call() {
            self.note_listing();
        }
        let mut symbols: Vec<Symbol> = self.module().values.keys().copied().collect();
        for (_, frame) in self.enclosing() {
            symbols.extend(frame.extras.keys());
            if let Owner::Call(body) = &frame.owner {
                let slots = body.symbols.iter().zip(&self.slots[frame.base..]);
                symbols.extend(slots.filter_map(|(symbol, value)| value.as_ref().map(|_| symbol)));
            }
        }
        symbols.retain(|symbol| symbol.0 as usize >= RESERVED.len());
        let mut names: Vec<_> = symbols.into_iter().map(|symbol| self.spelling(symbol).to_string()).collect();
        for (_, frame) in self.enclosing() {
            if let Owner::Scope(record) = &frame.owner {
                names.extend(
                    record
                        .layout()
                        .keys(0)
                        .into_iter()
                        .flat_map(|keys| keys.iter().flatten())
                        .map(|key| key.to_string()),
                );
            }
        }
        names.sort();
        names.dedup();
        names
    }

    /// Whether the running code is inside a dfn.
    pub fn in_call(&self) -> bool {
        self.enclosing().any(|(_, frame)| matches!(frame.owner, Owner::Call(_)))
    }

    /// The dfn whose frame is the current one.
    pub fn body(&self) -> Option<&Body> {
        if let Owner::Call(body) = &self.current().owner { Some(body) } else { None }
    }

    pub fn module(&self) -> &Module {
        &self.modules[self.current().parent.module]
    }

    pub fn module_mut(&mut self) -> &mut Module {
        let module = self.current().parent.module;
        &mut self.modules[module]
    }

    /// The current frame, as the parent of a dfn or a scope.
    pub fn here(&self) -> Parent {
        let current = self.current();
        let frame = if matches!(current.owner, Owner::Module) { 0 } else { self.frames.len() - 1 };
        Parent { frame, serial: self.frames[frame].serial, module: current.parent.module }
    }

    /// The number of frames, which is the position that the next will have.
    #[inline]
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Starts a call, with the values of [`Symbol::arguments`].
    #[inline]
    pub fn enter_call<const N: usize>(&mut self, closure: &Closure, arguments: [Option<Value>; N]) -> Result<()> {
        let Closure { body, parent } = closure;
        if !self.is_running(*parent) {
            bail!(Domain, "this dfn can't run: the call that it was written in has ended");
        }
        self.check_depth()?;
        let end = self.slots.len() + body.symbols.len();
        self.push(Owner::Call(body.clone()), *parent);
        self.slots.extend(arguments);
        self.slots.resize_with(end, || None);
        Ok(())
    }

    pub fn enter_scope(&mut self, record: Value) -> Result<()> {
        self.check_depth()?;
        self.push(Owner::Scope(record), self.here());
        Ok(())
    }

    pub fn enter_module(&mut self) -> Result<()> {
        self.check_depth()?;
        self.push(Owner::Module, Parent { module: self.modules.len(), ..Parent::default() });
        self.modules.push(Module::default());
        Ok(())
    }

    pub fn leave(&mut self) {
        self.truncate(self.depth() - 1);
    }

    #[inline]
    pub fn truncate(&mut self, depth: usize) {
        if let Some(first) = self.frames.get(depth) {
            self.slots.truncate(first.base);
            self.frames.truncate(depth);
        }
    }

    /// How much deeper calls may nest.
    pub fn calls_left(&self) -> usize {
        (MAX_CALLS + 1).saturating_sub(self.frames.len())
    }

    #[inline]
    pub fn is_running(&self, parent: Parent) -> bool {
        self.frames.get(parent.frame).is_some_and(|frame| frame.serial == parent.serial)
    }

    #[inline]
    fn check_depth(&self) -> Result<()> {
        if self.frames.len() > MAX_CALLS {
            bail!(Limit, "calls nest more than {MAX_CALLS} deep");
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, owner: Owner, parent: Parent) {
        let (serial, base) = (self.serial, self.slots.len());
        self.frames.push(Frame { owner, parent, serial, base, extras: FxHashMap::default() });
        self.serial += 1;
    }

    #[inline]
    fn current(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }
}

impl Frame {
    /// What a key names, if this is a scope that has it.
    #[inline]
    fn key(&self, name: &str) -> Option<Value> {
        let Owner::Scope(record) = &self.owner else { return None };
        track::major(record, record.layout().keys(0)?.position(name)?, &Numerics::default()).ok()
    }

    #[inline]
    fn slot(&self, symbol: Symbol) -> Option<u32> {
        let Owner::Call(body) = &self.owner else { return None };
        body.symbols.binary_search(&symbol).ok().map(|slot| slot as u32)
    }
}
