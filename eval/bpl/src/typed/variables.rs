//! Translating reads and writes of whole variables: locals, the locals of enclosing dfns, and outer names.

use burin_analysis_bpl::hir::{Name, Variable};
use burin_analysis_bpl::step::Pattern;
use burin_array::{Kind, Value};
use burin_jit::{self as ir, Conversion, Storage, Test};

use super::actions::Action;
use super::outer::{Holds, Place, Source};
use super::shape::{MAX_LIST, Maker, Shape, Tacit, register};
use super::site::Request;
use super::statements::Translation;
use super::steps::SUBJECT;
use super::symbolic::{Boxed, Flag, Hold, Number, Slot, Symbolic};
use super::unit::{Decline, Dfn};

impl Translation<'_, '_> {
    pub fn load(&mut self, variable: &Variable) -> Result<Symbolic, Decline> {
        let found = self.binding(variable)?.ok_or_else(|| format!("{} isn't defined", variable.text()))?;
        if found.any_boxed(&|it| it.hold == Hold::Owned) {
            let step = self.values.len();
            self.last_uses.1.push(step);
            if self.last_uses.0.get(step) == Some(&true) && !self.is_in_use(&found) {
                return Ok(found);
            }
        }
        self.read_place(found.borrowed())
    }

    /// Whether a value that the statement has yet to use shares a slot with this one.
    pub fn is_in_use(&self, value: &Symbolic) -> bool {
        value.any_boxed(&|own| self.values.iter().any(|it| it.any_boxed(&|other| other.slot == own.slot)))
    }

    /// Something of the category that `variable.field.field…` has.
    pub fn peek(&mut self, variable: &Variable, fields: &[Name]) -> Result<Symbolic, Decline> {
        let Some(mut found) = self.binding(variable)? else { return Ok(SUBJECT) };
        for field in fields {
            found = match found {
                Symbolic::Record(record) => self.outer(Source::Field(record, field.clone()))?,
                Symbolic::Absent => break,
                _ => SUBJECT,
            };
        }
        Ok(if matches!(found, Symbolic::Absent) || found.is_function() { found.borrowed() } else { SUBJECT })
    }

    /// What the nearest binding holds.
    pub fn binding(&mut self, variable: &Variable) -> Result<Option<Symbolic>, Decline> {
        let captured = || self.captured.iter().rev().find(|it| it.0.1 == *variable).map(|it| &it.1);
        if let Some(local) = self.path.locals.get(variable).or_else(captured) {
            return Ok(Some(local.clone()));
        }
        let source = Source::Name(self.dfn().root, self.compiler.interpreter.names.intern(variable.text()));
        let at = self.compiler.variable(source.clone());
        if let Holds::Nothing = self.compiler.outer.variables[at] {
            return Ok(None);
        }
        self.outer(source).map(Some).map_err(|what| format!("{} {what}", variable.text()))
    }

    pub fn outer(&mut self, source: Source) -> Result<Symbolic, Decline> {
        let at = self.compiler.variable(source);
        match self.compiler.outer.variables[at].clone() {
            Holds::Dfn(body) if let Some(body) = body.upgrade() => {
                let (text, code) = (body.dfn.clone(), body.code.clone());
                let entry = self.dfn_number().is_none().then_some(body);
                Ok(Symbolic::Dfn(self.compiler.dfn(Dfn { text, code, root: at, level: 0, entry })))
            }
            Holds::Tacit(constant) => self.constant(&constant.0),
            Holds::Built(maker, count) => {
                let parts =
                    (0..count).map(|part| self.outer(Source::Part(at, part)).and_then(|it| self.read_place(it)));
                Ok(Symbolic::Built(maker, parts.collect::<Result<_, _>>()?))
            }
            Holds::Record => Ok(Symbolic::Record(at)),
            Holds::Subject(place) => Ok(Symbolic::Place(place, Slot::Outer(at), self.compiler.gathered[at].1.clone())),
            _ => Err("holds a function, or a tracked value, that compiled code can't use".into()),
        }
    }

    pub fn constant(&mut self, value: &Value) -> Result<Symbolic, Decline> {
        match (value, Shape::of(value)) {
            (Value::Function(_), _) => Ok(Symbolic::Tacit(value.clone())),
            (_, Some(Shape::Atom { .. })) => Ok(Symbolic::Atom(self.number(value))),
            (_, Some(Shape::Array { kind, rank: 1 }))
                if kind != Kind::Char && (1..=MAX_LIST).contains(&value.size()) =>
            {
                Ok(Symbolic::Built(Maker::List, value.items().map(|item| Symbolic::Atom(self.number(&item))).collect()))
            }
            _ => self.outer(Source::Constant(Tacit(value.clone()))).and_then(|it| self.read_place(it)),
        }
    }

    /// The value, if it is the same in every run.
    pub fn constant_of(&self, value: &Symbolic) -> Option<Value> {
        match value {
            Symbolic::Tacit(function) => Some(function.clone()),
            Symbolic::Atom(number) => number.constant.clone(),
            Symbolic::Boxed(Boxed { slot: Slot::Outer(at), .. }) => self.compiler.outer.constant(*at),
            Symbolic::Built(Maker::List, items) => {
                Maker::List.make(items.iter().map(|it| self.constant_of(it)).collect::<Option<_>>()?)?.ok()
            }
            _ => None,
        }
    }

    /// What a place holds now. Any other value is itself.
    pub fn read_place(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        let Symbolic::Place(at, slot, example) = value else { return Ok(value) };
        let Place { shape, is_written } = self.compiler.outer.places[at].clone();
        let Shape::Atom { kind, weak } = shape else {
            let hold = if is_written { Hold::Volatile } else { Hold::Borrowed };
            return Ok(Symbolic::Boxed(Boxed { slot, shape, hold, example }));
        };
        if let Some(known) = self.path.read.get(&at) {
            return Ok(Symbolic::Atom(known.clone()));
        }
        let slot = self.slot(slot);
        let mut word = |at, of| {
            let index = self.code.integer(at);
            let word = self.code.load(slot, Storage::I64, index);
            match of {
                ir::Type::F64 => self.code.convert(Conversion::Reinterpret(of), word),
                ir::Type::Bool => self.code.test(Test::NotEqual, word, 0),
                _ => word,
            }
        };
        let (value, weak) =
            (word(0, register(kind)), weak.map_or_else(|| Flag::Computed(word(1, ir::Type::Bool)), Flag::Known));
        let number = Number { value, kind, weak, constant: None };
        self.path.read.extend((!is_written).then(|| (at, number.clone())));
        Ok(Symbolic::Atom(number))
    }

    /// Replaces what a place holds.
    pub fn write_place(&mut self, at: usize, slot: Slot, value: Symbolic) -> Result<(), Decline> {
        let value = self.made(value)?;
        if value.is_function() {
            return Err("it writes a function to an outer name".into());
        }
        self.compiler.widen(at, &value.shape());
        match (self.compiler.outer.places[at].shape.clone(), value) {
            (Shape::Atom { weak, .. }, Symbolic::Atom(number)) => {
                let (slot, flag) = (self.slot(slot), weak.is_none().then(|| self.flag(number.weak)));
                for (at, value) in (0..).zip([number.value].into_iter().chain(flag)) {
                    let word = match self.code.function.type_of(value) {
                        ir::Type::F64 => self.code.convert(Conversion::Reinterpret(ir::Type::I64), value),
                        ir::Type::Bool => self.code.convert(Conversion::Count, value),
                        _ => value,
                    };
                    let index = self.code.integer(at);
                    self.code.store(slot, Storage::I64, index, word);
                }
            }
            (shape, value) => {
                self.settle(&|it| it.hold == Hold::Volatile)?;
                self.ask(Request::Replace, Some(slot), &[value], &[shape], self.here);
            }
        }
        Ok(())
    }

    /// `pattern←value`, which gives the value.
    pub fn assign(&mut self, pattern: &Pattern, value: Symbolic) -> Result<Symbolic, Decline> {
        if let Pattern::Variable(variable, _) = pattern {
            return self.define(variable, value);
        }
        let value = self.readable(value)?;
        match (pattern, value) {
            (Pattern::Positions(patterns), Symbolic::Built(Maker::List, items))
                if items.len() == patterns.len() && items.len() > 1 =>
            {
                let items = patterns.iter().zip(items).rev().map(|(pattern, item)| self.assign(pattern, item));
                let items = items.collect::<Result<Vec<_>, _>>()?;
                Ok(Symbolic::Built(Maker::List, items.into_iter().rev().collect()))
            }
            (Pattern::Positions(patterns), value)
                if patterns.iter().all(|it| matches!(it, Pattern::Variable(..)))
                    && let Some(list) = self.as_list(&value, patterns.len())? =>
            {
                for (pattern, item) in patterns.iter().zip(list.parts()).rev() {
                    self.assign(pattern, item.clone())?;
                }
                Ok(value)
            }
            (_, value) => {
                let variables = pattern.variables();
                let parts =
                    self.compute(Action::Destructure(pattern.clone()), vec![value.borrowed()], variables.len())?;
                for ((variable, _), part) in variables.into_iter().zip(parts).rev() {
                    self.define(variable, part)?;
                }
                Ok(value)
            }
        }
    }

    /// Binds a local, and gives its value.
    pub fn define(&mut self, variable: &Variable, value: Symbolic) -> Result<Symbolic, Decline> {
        let value = self.forced(value)?;
        let value = self.detach(value, &|it| it.hold == Hold::Volatile || matches!(it.slot, Slot::Own(_)))?;
        let is_shared = matches!(variable, Variable::Name(name) if self.dfn().text.scope.updated_inside.contains(name));
        if !is_shared || value.is_function() {
            self.path.locals.insert(variable.clone(), value.clone());
            return Ok(value.borrowed());
        }
        let (shape, places) = (value.shape().in_place(), &mut self.compiler.outer.places);
        let at = *self.compiler.places.entry(self.here.and((variable, &shape))).or_insert_with(|| {
            places.push(Place { shape, is_written: true });
            places.len() - 1
        });
        let (slot, example) = (self.fresh(), value.example());
        if !self.compiler.outer.places[at].shape.is_boxed() {
            self.ask(Request::Prepare, Some(slot), &[], &[], self.here);
        }
        let place = Symbolic::Place(at, slot, example);
        self.path.locals.insert(variable.clone(), place.clone());
        self.write_place(at, slot, value.clone())?;
        if value.any_boxed(&|_| true) && self.compiler.outer.places[at].shape.is_boxed() {
            self.read_place(place)
        } else {
            Ok(value)
        }
    }
}
