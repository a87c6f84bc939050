//! What compiled code uses from outside its own frames: outer names, and arguments that are large arrays.
//!
//! Each is a *variable*. Before a run they are gathered, and checked against what the code was compiled for. Atoms and
//! the lengths of axes go in the cells of table 0, and each array is a table of its own.

use std::rc::{Rc, Weak};

use burin_array::{Data, Kind, Type, Value};
use burin_jit::tree::{MAX_TABLES, Storage, Table};
use smallvec::SmallVec;

use super::Arguments;
use super::shape::{atom, is_machine, word};
use crate::dfn::{Body, Closure};
use crate::function::{Form, form};
use crate::names::{Address, Names, Parent, Symbol};

pub const CELLS: usize = 0;

#[derive(Default)]
pub struct Outer {
    /// How to find each variable. Several ways may lead to one.
    sources: Vec<(Source, usize)>,
    pub variables: Vec<Variable>,
    cells: usize,
    arrays: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The dfn that is being called.
    Entry,
    Left,
    Right,
    /// A name, as the dfn in an earlier variable sees it.
    Name(usize, Symbol),
}

pub struct Variable {
    pub holds: Holds,
    pub is_written: bool,
    /// Its first cell.
    pub cell: usize,
}

#[derive(Clone)]
pub enum Holds {
    Dfn(Weak<Body>),
    /// Any other function or operator, which the code has built in.
    Tacit(Value),
    Atom(Type),
    Array {
        kind: Kind,
        storage: Storage,
        rank: usize,
        table: usize,
    },
    /// Nothing, or something that the code fails on without looking at it.
    Unusable,
}

/// The variables of one run.
#[derive(Default)]
pub struct Gathered {
    found: SmallVec<[Found; 6]>,
    /// The values, except for written arrays while they are lent to the code.
    values: SmallVec<[Option<Value>; 6]>,
    lent: SmallVec<[Value; 2]>,
    cells: SmallVec<[i64; 8]>,
}

/// Two sources with the same of these lead to one variable.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Dfn(*const Body, Parent),
    Name(Address),
    Apart,
}

impl Outer {
    /// The variable that a source leads to, which is added if it is new. `gathered` is kept in step.
    pub fn variable(
        &mut self,
        source: Source,
        gathered: &mut Gathered,
        names: &Names,
        entry: &Closure,
        arguments: &Arguments,
    ) -> usize {
        if let Some(&(_, known)) = self.sources.iter().find(|it| it.0 == source) {
            return known;
        }
        let (found, value) = gathered.find(source, names, entry, arguments);
        let known = gathered.found.iter().position(|&other| other == found && found != Found::Apart);
        self.sources.push((source, known.unwrap_or(self.variables.len())));
        known.unwrap_or_else(|| {
            let holds = if source == Source::Entry {
                Holds::Dfn(Rc::downgrade(&entry.body))
            } else {
                self.holds(value.as_ref())
            };
            let cell = self.cells;
            self.cells += match holds {
                Holds::Atom(_) => 1,
                Holds::Array { rank, .. } => rank,
                _ => 0,
            };
            self.variables.push(Variable { holds, is_written: false, cell });
            gathered.found.push(found);
            gathered.values.push(value);
            self.variables.len() - 1
        })
    }

    fn holds(&mut self, value: Option<&Value>) -> Holds {
        match (value, value.and_then(form)) {
            (_, Some(Form::Dfn(closure))) => Holds::Dfn(Rc::downgrade(&closure.body)),
            // One that held a dfn would keep that dfn's own code alive for ever.
            (Some(function), Some(form)) if form.is_tacit() => Holds::Tacit(function.clone()),
            (Some(Value::Array(array)), _) if self.arrays + 1 < MAX_TABLES => match storage(array.data()) {
                Some(storage) if array.rank() > 0 => {
                    self.arrays += 1;
                    Holds::Array { kind: array.kind(), storage, rank: array.rank(), table: self.arrays }
                }
                _ => Holds::Unusable,
            },
            (Some(atom), _) if is_machine(atom.kind()) && word(atom).is_some() => Holds::Atom(atom.type_of()),
            _ => Holds::Unusable,
        }
    }

    /// Marks a variable as written, and says whether that is news. Integers get room for any value.
    pub fn write(&mut self, variable: usize) -> bool {
        let variable = &mut self.variables[variable];
        if let Holds::Array { kind: Kind::Int, storage, .. } = &mut variable.holds {
            *storage = Storage::I64;
        }
        !std::mem::replace(&mut variable.is_written, true)
    }

    /// The variables as they are now, unless the code doesn't suit them.
    pub fn gather(&self, names: &Names, entry: &Closure, arguments: &Arguments) -> Option<Gathered> {
        let mut gathered = Gathered::default();
        for &(source, at) in &self.sources {
            let (found, value) = gathered.find(source, names, entry, arguments);
            if let Some(&first) = gathered.found.get(at) {
                (first == found).then_some(())?;
                continue;
            }
            let variable = &self.variables[at];
            let is_shared = matches!(found, Found::Name(_)) && gathered.found.contains(&found);
            if is_shared || (source != Source::Entry && !variable.admits(value.as_ref())) {
                return None;
            }
            match (&variable.holds, &value) {
                (Holds::Atom(_), Some(atom)) => gathered.cells.push(word(atom)? as i64),
                (Holds::Array { .. }, Some(array)) => {
                    gathered.cells.extend(array.shape().iter().map(|&len| len as i64))
                }
                _ => {}
            }
            gathered.found.push(found);
            gathered.values.push(value);
        }
        Some(gathered)
    }
}

impl Variable {
    fn admits(&self, value: Option<&Value>) -> bool {
        match (&self.holds, value) {
            (Holds::Unusable, _) => true,
            (Holds::Dfn(body), Some(f)) => {
                matches!(form(f), Some(Form::Dfn(it)) if Rc::as_ptr(&it.body) == body.as_ptr())
            }
            (Holds::Tacit(Value::Function(known)), Some(Value::Function(f))) => known.is(f),
            (Holds::Atom(of), Some(atom)) => atom.type_of() == *of && word(atom).is_some(),
            (&Holds::Array { kind, storage: wanted, rank, .. }, Some(Value::Array(array))) => {
                array.kind() == kind
                    && array.rank() == rank
                    && (self.is_written || storage(array.data()) == Some(wanted))
            }
            _ => false,
        }
    }
}

impl Gathered {
    fn find(&self, source: Source, names: &Names, entry: &Closure, (x, y): &Arguments) -> (Found, Option<Value>) {
        let of_dfn = |closure: &Closure| Found::Dfn(Rc::as_ptr(&closure.body), closure.parent);
        match source {
            Source::Entry => (of_dfn(entry), None),
            Source::Left => (Found::Apart, x.clone()),
            Source::Right => (Found::Apart, Some(y.clone())),
            Source::Name(scope, symbol) => {
                let Found::Dfn(_, parent) = self.found[scope] else { return (Found::Apart, None) };
                let Some((address, value)) = names.locate(parent, symbol) else { return (Found::Apart, None) };
                let found = match form(&value) {
                    Some(Form::Dfn(closure)) => of_dfn(closure),
                    Some(_) => Found::Apart,
                    None => Found::Name(address),
                };
                (found, Some(value))
            }
        }
    }

    /// Takes each written array from its name, so that it can be changed in place.
    pub fn borrow(&mut self, outer: &Outer, names: &mut Names) {
        for (at, home) in self.written(outer) {
            if let (Holds::Array { .. }, Some((array, _))) = (&outer.variables[at].holds, names.at_mut(home)) {
                self.values[at] = None;
                self.lent.push(std::mem::replace(array, Value::Bool(false)));
            }
        }
    }

    /// The tables, and the value of each variable that is only read. None if there is no room to copy a shared array.
    #[expect(clippy::type_complexity, reason = "it is a pair of lists")]
    pub fn tables(&mut self, outer: &Outer) -> Option<(SmallVec<[Table<'_>; 4]>, &[Option<Value>])> {
        let (mut tables, mut lent) = (SmallVec::new(), self.lent.iter_mut());
        tables.push(Table::write(&mut self.cells));
        for (variable, value) in outer.variables.iter().zip(&self.values) {
            match (&variable.holds, value) {
                (Holds::Array { .. }, Some(Value::Array(array))) => tables.push(readable(array.data())?),
                (Holds::Array { .. }, _) => {
                    let Value::Array(array) = lent.next()? else { return None };
                    tables.push(writable(array.widest_data_mut().ok()?)?);
                }
                _ => {}
            }
        }
        Some((tables, &self.values))
    }

    /// Gives the names what was written to them.
    pub fn restore(&mut self, outer: &Outer, names: &mut Names) {
        let mut lent = std::mem::take(&mut self.lent).into_iter();
        for (at, home) in self.written(outer) {
            let Variable { holds, cell, .. } = &outer.variables[at];
            let value =
                if let Holds::Atom(of) = holds { Some(atom(*of, self.cells[*cell] as u64)) } else { lent.next() };
            if let (Some((target, _)), Some(value)) = (names.at_mut(home), value) {
                *target = value;
            }
        }
    }

    fn written(&self, outer: &Outer) -> SmallVec<[(usize, Address); 2]> {
        let address =
            |(at, found): (usize, &Found)| if let Found::Name(address) = found { Some((at, *address)) } else { None };
        self.found.iter().enumerate().filter(|(at, _)| outer.variables[*at].is_written).filter_map(address).collect()
    }
}

fn storage(data: &Data) -> Option<Storage> {
    readable(data).map(|table| table.storage())
}

fn readable(data: &Data) -> Option<Table<'_>> {
    Some(match data {
        Data::Bool(items) => Table::read(items),
        Data::U8(items) => Table::read(items),
        Data::I16(items) => Table::read(items),
        Data::I32(items) => Table::read(items),
        Data::I64(items) => Table::read(items),
        Data::F32(items) => Table::read(items),
        Data::F64(items) => Table::read(items),
        Data::Char(items) => Table::read(items),
        Data::Complex(_) | Data::Mixed(_) => return None,
    })
}

fn writable(data: &mut Data) -> Option<Table<'_>> {
    Some(match data {
        Data::Bool(items) => Table::write(items.make_mut().ok()?),
        Data::U8(items) => Table::write(items.make_mut().ok()?),
        Data::I16(items) => Table::write(items.make_mut().ok()?),
        Data::I32(items) => Table::write(items.make_mut().ok()?),
        Data::I64(items) => Table::write(items.make_mut().ok()?),
        Data::F32(items) => Table::write(items.make_mut().ok()?),
        Data::F64(items) => Table::write(items.make_mut().ok()?),
        Data::Char(_) | Data::Complex(_) | Data::Mixed(_) => return None,
    })
}
