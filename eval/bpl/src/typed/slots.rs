//! Who owns the slots, and how values pass to procedures, to blocks and to the runtime.
//!
//! A procedure's slots start at its `base`, and are handed out in order along each path. A callee's start after them.

use burin_jit::{self as ir, Binary, Block};

use super::shape::{Maker, Shape};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Flag, Hold, Number, Slot, Symbolic};
use super::unit::{Decline, Key};

/// A block that takes a value: in variables, and in the slots from `to` on.
#[derive(Clone)]
pub struct Label {
    block: Block,
    pub shape: Shape,
    variables: Vec<ir::Variable>,
    to: usize,
}

/// A block, not yet started, where a loop or a dfn ends with a value.
pub struct Way {
    pub block: Block,
    pub top: usize,
    pub value: Symbolic,
    /// If it is seldom taken, the key under which it is assumed never to be, should its value have another shape.
    pub rare: Option<Key>,
}

impl Translation<'_, '_> {
    /// The value in a form that outlasts its statement.
    pub fn made(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        match value {
            Symbolic::Lazy(lazy) => self.force(&lazy),
            Symbolic::Absent | Symbolic::Target(..) | Symbolic::Record(_) => self.present(value),
            _ if value.has_dfn() => Err("it gives a dfn to an operator that isn't compiled".into()),
            _ => Ok(value),
        }
    }

    /// The same, but that it may be missing or hold a dfn.
    pub fn forced(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        if let Symbolic::Lazy(lazy) = &value { self.force(lazy) } else { Ok(value) }
    }

    /// The subject in a slot of its own.
    pub fn own(&mut self, value: Symbolic) -> Result<Boxed, Decline> {
        match self.made(value)? {
            Symbolic::Boxed(boxed) if boxed.hold == Hold::Owned => Ok(boxed),
            value => {
                let (slot, shape) = (self.fresh(), value.shape().boxed());
                let example = value.example().filter(|_| shape == Shape::Any || matches!(value, Symbolic::Boxed(_)));
                self.ask(Request::Move, Some(slot), &[value], &[], self.here);
                Ok(Boxed { slot, shape, hold: Hold::Owned, example })
            }
        }
    }

    /// The value, with a copy of each part that is borrowed from a slot which `is_at_risk`.
    pub fn detach(&mut self, value: Symbolic, is_at_risk: &dyn Fn(&Boxed) -> bool) -> Result<Symbolic, Decline> {
        if !value.any_boxed(&|it| it.hold != Hold::Owned && is_at_risk(it)) {
            return Ok(value);
        }
        let mut all = |parts: Vec<_>| parts.into_iter().map(|it| self.detach(it, is_at_risk)).collect::<Result<_, _>>();
        match value {
            Symbolic::Built(maker, parts) => Ok(Symbolic::Built(maker, all(parts)?)),
            Symbolic::Target(selections, parts) => Ok(Symbolic::Target(selections, all(parts)?)),
            _ => self.own(value).map(Symbolic::Boxed),
        }
    }

    /// Detaches the values that the statement has yet to use.
    pub fn settle(&mut self, is_at_risk: &dyn Fn(&Boxed) -> bool) -> Result<(), Decline> {
        for at in 0..self.values.len() {
            let value = self.take(at);
            self.values[at] = self.detach(value, is_at_risk)?;
        }
        Ok(())
    }

    /// Empties the slot of a value that has had its last use.
    pub fn release(&mut self, value: Symbolic) {
        if value.any_boxed(&|it| it.hold == Hold::Owned) {
            self.tell(Request::Release, &[value]);
        }
    }

    pub fn fresh(&mut self) -> Slot {
        self.path.top += 1;
        Slot::Own(self.path.top - 1)
    }

    pub fn slot(&mut self, slot: Slot) -> ir::Value {
        match slot {
            Slot::Outer(at) => self.code.integer(at as i64),
            Slot::Own(0) => self.base,
            Slot::Own(at) => self.offset(self.base, at as i64),
            Slot::Lent(number) => number,
        }
    }

    pub fn offset(&mut self, value: ir::Value, by: i64) -> ir::Value {
        let by = self.code.integer(by);
        self.code.function.binary(Binary::Add, value, by)
    }

    pub fn flag(&mut self, flag: Flag) -> ir::Value {
        match flag {
            Flag::Known(holds) => self.code.boolean(holds),
            Flag::Computed(value) => value,
        }
    }

    /// Adds the registers that lend a value, as a shape that it has. Slots that it owns may be taken if `gives`.
    pub fn lend(&mut self, shape: &Shape, value: &Symbolic, gives: bool, registers: &mut Vec<ir::Value>) {
        match (shape, value) {
            (Shape::Atom { weak, .. }, Symbolic::Atom(number)) => {
                registers.push(number.value);
                registers.extend(weak.is_none().then(|| self.flag(number.weak)));
            }
            (Shape::Built(_, shapes), Symbolic::Built(_, parts)) => {
                shapes.iter().zip(parts).for_each(|(shape, part)| self.lend(shape, part, gives, registers));
            }
            (_, &Symbolic::Boxed(Boxed { slot, hold: Hold::Owned, .. })) if gives => {
                let (number, all) = (self.slot(slot), self.code.integer(-1));
                registers.push(self.code.function.binary(Binary::Xor, number, all));
            }
            (_, &Symbolic::Boxed(Boxed { slot, .. }) | &Symbolic::Place(_, slot, _)) => registers.push(self.slot(slot)),
            _ => {}
        }
    }

    /// Takes a value apart, as a shape that covers it: into registers, and what must be moved to slots.
    pub fn split(
        &mut self,
        shape: &Shape,
        value: Symbolic,
        registers: &mut Vec<ir::Value>,
        moved: &mut Vec<Symbolic>,
    ) -> Result<(), Decline> {
        match (shape, value) {
            (Shape::Built(Maker::List, shapes), Symbolic::Built(_, parts)) => {
                for (shape, part) in shapes.iter().zip(parts) {
                    self.split(shape, part, registers, moved)?;
                }
            }
            (Shape::Optional, Symbolic::Absent) => moved.push(Symbolic::Absent),
            (_, value) if shape.is_boxed() => moved.push(self.made(value)?),
            (_, value) => {
                let value = self.conform(shape, value)?;
                self.lend(shape, &value, false, registers);
            }
        }
        Ok(())
    }

    /// A function whose parts are in slots wherever a shape that covers it says so.
    pub fn conform(&mut self, shape: &Shape, value: Symbolic) -> Result<Symbolic, Decline> {
        match (shape, value) {
            (Shape::Built(_, shapes), Symbolic::Built(maker, parts)) => {
                let parts = shapes.iter().zip(parts).map(|(shape, part)| self.conform(shape, part));
                Ok(Symbolic::Built(maker, parts.collect::<Result<_, _>>()?))
            }
            (_, value @ Symbolic::Boxed(_)) => Ok(value),
            (_, value) if shape.is_boxed() => self.own(value).map(Symbolic::Boxed),
            (_, value) => Ok(value),
        }
    }

    /// Moves values to the slots from `to` on. If it `clears`, nothing is left after them.
    pub fn move_to(&mut self, to: usize, moved: &[Symbolic], clears: bool) {
        if !are_at(to, moved) || (clears && self.path.top > to + moved.len()) {
            self.ask(Request::Move, Some(Slot::Own(to)), moved, &[], self.here);
        }
    }

    /// The value that some registers hold. What was given is in the next slots.
    pub fn receive(
        &mut self,
        shape: &Shape,
        registers: &mut impl Iterator<Item = ir::Value>,
        is_lent: bool,
        like: Option<&Symbolic>,
    ) -> Symbolic {
        let mut next = || registers.next().expect("there is a register for each of a shape's types");
        match shape {
            Shape::Absent => Symbolic::Absent,
            &Shape::Atom { kind, weak } => {
                let value = next();
                let weak = weak.map_or_else(|| Flag::Computed(next()), Flag::Known);
                Symbolic::Atom(Number { value, kind, weak, constant: None })
            }
            Shape::Place(place) => Symbolic::Place(*place, Slot::Lent(next()), like.and_then(Symbolic::example)),
            Shape::Tacit(f) => Symbolic::Tacit(f.0.clone()),
            Shape::Dfn(dfn) => Symbolic::Dfn(*dfn),
            Shape::Built(maker, shapes) => {
                let (is_lent, likes) = (is_lent || *maker != Maker::List, like.map_or(&[][..], Symbolic::parts));
                let parts =
                    shapes.iter().enumerate().map(|(at, it)| self.receive(it, registers, is_lent, likes.get(at)));
                Symbolic::Built(*maker, parts.collect())
            }
            _ => {
                let (slot, hold) =
                    if is_lent { (Slot::Lent(next()), Hold::Borrowed) } else { (self.fresh(), Hold::Owned) };
                Symbolic::Boxed(Boxed { slot, shape: shape.clone(), hold, example: like.and_then(Symbolic::example) })
            }
        }
    }

    /// Ends the block, on the way to a [`Self::merge`].
    pub fn way(&mut self, value: Symbolic) -> Way {
        let block = self.code.block();
        self.code.jump(block);
        Way { block, top: self.path.top, value, rare: None }
    }

    /// Brings some ways together. The slots from `to` on are free again, and if it `clears` they are emptied too.
    pub fn merge(&mut self, mut ways: Vec<Way>, to: usize, clears: bool) -> Result<Symbolic, Decline> {
        // The last way is that of the loop which goes on longest.
        let like = ways[ways.len() - 1].value.clone();
        let mut shape = like.shape();
        for way in std::mem::take(&mut ways).into_iter().rev() {
            let own = way.value.shape();
            match way.rare.filter(|&key| shape.blend(&own).is_none() && shape != Shape::Any && !self.is_refuted(key)) {
                Some(key) => self.refute(way.block, key),
                None => (shape, _) = (shape.join(&own), ways.push(way)),
            }
        }
        let label = self.label(shape, to);
        for way in ways {
            self.code.start(way.block);
            self.path.top = way.top;
            self.go(&label, way.value, clears)?;
        }
        Ok(self.arrive(&label, &like))
    }

    pub fn label(&mut self, shape: Shape, to: usize) -> Label {
        let variables = shape.types(false).into_iter().map(|of| self.code.variable(of)).collect();
        Label { block: self.code.block(), shape, variables, to }
    }

    pub fn go(&mut self, label: &Label, value: Symbolic, clears: bool) -> Result<(), Decline> {
        let (mut registers, mut moved) = (Vec::new(), Vec::new());
        self.split(&label.shape, value, &mut registers, &mut moved)?;
        self.move_to(label.to, &moved, clears);
        self.jump(label, &registers);
        Ok(())
    }

    pub fn jump(&mut self, label: &Label, registers: &[ir::Value]) {
        label.variables.iter().zip(registers).for_each(|(&variable, &value)| self.code.set(variable, value));
        self.code.jump(label.block);
    }

    pub fn arrive(&mut self, label: &Label, like: &Symbolic) -> Symbolic {
        self.code.start(label.block);
        self.path.top = label.to;
        let registers: Vec<_> = label.variables.iter().map(|&it| self.code.get(it)).collect();
        self.receive(&label.shape, &mut registers.into_iter(), false, Some(like))
    }
}

/// Whether values are in the procedure's own slots from `start` on.
pub fn are_at(start: usize, values: &[Symbolic]) -> bool {
    (start..).zip(values).all(|(at, value)| matches!(value, Symbolic::Boxed(it) if it.slot == Slot::Own(at)))
}
