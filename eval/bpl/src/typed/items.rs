//! Translating reads and writes of single items, and of outer atoms.

use burin_array::{Kind, Type};
use burin_jit::tree::{Conversion, Storage};
use burin_jit::{self as ir, Binary, Test};

use super::outer::{CELLS, Holds};
use super::shape::register;
use super::statements::{Number, Symbolic, Translation, Weak};
use super::unit::Decline;

impl Translation<'_, '_> {
    /// The item at one position on each axis.
    pub fn read(&mut self, from: &Symbolic, positions: &[Symbolic]) -> Result<Symbolic, Decline> {
        match *from {
            Symbolic::Vector(ref items) => Ok(Symbolic::Atom(match self.choose(items.len(), positions)? {
                Choice::Known(at) => items[at].clone(),
                Choice::Tests(tests) => {
                    let pick = |rest, (item, is_it): (&Number, _)| self.code.function.select(is_it, item.value, rest);
                    Number::strong(items.iter().zip(tests).fold(items[0].value, pick), items[0].kind)
                }
            })),
            Symbolic::Array(variable, effects) => {
                if effects != self.effects && self.compiler.outer.variables[variable].is_written {
                    return Err("it reads an array as it was before a write".into());
                }
                let (kind, storage, table, index) = self.locate(variable, positions)?;
                Ok(Symbolic::Atom(Number::strong(self.code.load(table, storage, index), kind)))
            }
            _ => Err("it selects from an atom".into()),
        }
    }

    /// A short vector with one item changed.
    pub fn replace_item(
        &mut self,
        vector: Symbolic,
        positions: &[Symbolic],
        new: Symbolic,
    ) -> Result<Symbolic, Decline> {
        let (Symbolic::Vector(mut items), Symbolic::Atom(new)) = (vector, new) else {
            return Err("it writes to a local array that isn't a short vector".into());
        };
        if new.kind != items[0].kind {
            return Err(another_kind());
        }
        match self.choose(items.len(), positions)? {
            Choice::Known(at) => items[at] = Number::strong(new.value, new.kind),
            Choice::Tests(tests) => {
                for (item, is_it) in items.iter_mut().zip(tests) {
                    *item = Number::strong(self.code.function.select(is_it, new.value, item.value), new.kind);
                }
            }
        }
        Ok(Symbolic::Vector(items))
    }

    /// Writes an outer atom, or one item of an outer array.
    pub fn write(&mut self, variable: usize, positions: Option<&[Symbolic]>, new: Symbolic) -> Result<(), Decline> {
        let Symbolic::Atom(new) = new else { return Err("it writes an array to an outer name".into()) };
        let outer = &self.compiler.outer.variables[variable];
        let (table, index) = match (&outer.holds, positions) {
            (Holds::Atom(of), None) if (of.kind, Weak::Known(of.weak)) == (new.kind, new.weak) => {
                (CELLS, self.code.integer(outer.cell as i64))
            }
            (&Holds::Array { kind, .. }, Some(positions)) if kind == new.kind && kind != Kind::Char => {
                let (.., table, index) = self.locate(variable, positions)?;
                (table, index)
            }
            _ => return Err(another_kind()),
        };
        self.compiler.pass.is_stale |= self.compiler.outer.write(variable);
        self.code.store(table, index, new.value);
        self.effects += 1;
        Ok(())
    }

    pub fn read_cell(&mut self, variable: usize, of: Type) -> Number {
        let word = self.cell(variable, 0);
        let value = match register(of.kind) {
            ir::Type::F64 => self.code.convert(Conversion::Reinterpret(ir::Type::F64), word),
            ir::Type::Bool => {
                let zero = self.code.integer(0);
                self.code.function.test(Test::NotEqual, word, zero)
            }
            _ => word,
        };
        Number { weak: Weak::Known(of.weak), ..Number::strong(value, of.kind) }
    }

    /// One of a variable's cells. An array has one for the length of each axis.
    pub fn cell(&mut self, variable: usize, offset: usize) -> ir::Value {
        let index = self.code.integer((self.compiler.outer.variables[variable].cell + offset) as i64);
        self.code.load(CELLS, Storage::I64, index)
    }

    /// An array's kind, storage and table, and the row-major position of an item.
    fn locate(
        &mut self,
        variable: usize,
        positions: &[Symbolic],
    ) -> Result<(Kind, Storage, usize, ir::Value), Decline> {
        let Holds::Array { kind, storage, rank, table } = self.compiler.outer.variables[variable].holds else {
            return Err("it selects from an atom".into());
        };
        if positions.len() != rank {
            return Err(several_items());
        }
        let mut index = None;
        for (axis, position) in positions.iter().enumerate() {
            let len = self.cell(variable, axis);
            let (at, f) = (self.position(position, len)?, &mut self.code.function);
            let before = index.map(|index| f.binary(Binary::Multiply, index, len));
            index = Some(before.map_or(at, |before| f.binary(Binary::Add, before, at)));
            // The table checks the position as a whole.
            if rank > 1 {
                self.check_inside(at, len);
            }
        }
        Ok((kind, storage, table, index.ok_or_else(several_items)?))
    }

    fn choose(&mut self, len: usize, positions: &[Symbolic]) -> Result<Choice, Decline> {
        let [position] = positions else { return Err(several_items()) };
        if let Symbolic::Atom(Number { constant: Some(constant), .. }) = position
            && let Some(at) = constant.as_whole().filter(|at| (-(len as i64)..len as i64).contains(at))
        {
            return Ok(Choice::Known(at.rem_euclid(len as i64) as usize));
        }
        let length = self.code.integer(len as i64);
        let at = self.position(position, length)?;
        self.check_inside(at, length);
        let is_at = |other| {
            let other = self.code.integer(other);
            self.code.function.test(Test::Equal, at, other)
        };
        Ok(Choice::Tests((0..len as i64).map(is_at).collect()))
    }

    /// A position counted from the start.
    fn position(&mut self, position: &Symbolic, len: ir::Value) -> Result<ir::Value, Decline> {
        let Symbolic::Atom(position) = position else { return Err(several_items()) };
        let (at, zero, f) = (self.whole(position)?, self.code.integer(0), &mut self.code.function);
        let (is_negative, from_end) = (f.test(Test::Less, at, zero), f.binary(Binary::Add, at, len));
        Ok(f.select(is_negative, from_end, at))
    }

    fn check_inside(&mut self, at: ir::Value, len: ir::Value) {
        let (zero, f) = (self.code.integer(0), &mut self.code.function);
        let (is_after_start, is_before_end) = (f.test(Test::LessEqual, zero, at), f.test(Test::Less, at, len));
        let is_inside = f.binary(Binary::And, is_after_start, is_before_end);
        self.code.check(is_inside);
    }

    /// A number as an integer. The code fails unless it is exactly whole.
    pub fn whole(&mut self, number: &Number) -> Result<ir::Value, Decline> {
        match number.kind {
            Kind::Char => Err("it uses a character as a number".into()),
            Kind::Bool => Ok(self.code.convert(Conversion::Count, number.value)),
            kind if kind.is_float() => {
                let whole = self.code.convert(Conversion::ToInteger, number.value);
                let again = self.code.convert(Conversion::ToFloat, whole);
                let is_whole = self.code.function.test(Test::Equal, again, number.value);
                self.code.check(is_whole);
                Ok(whole)
            }
            _ => Ok(number.value),
        }
    }
}

/// Which item of a short vector a position selects.
enum Choice {
    Known(usize),
    /// For each item, whether it is the one.
    Tests(Vec<ir::Value>),
}

fn several_items() -> Decline {
    "it selects several items at once".into()
}

fn another_kind() -> Decline {
    "it writes a value of another kind than the one that is there".into()
}
