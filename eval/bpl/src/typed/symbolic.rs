//! What stands for a value while translating, who owns the slots, and how values pass to procedures and the runtime.
//!
//! A procedure's slots start at its `base`, and are handed out in order along each path. A callee's start after them.

use std::cell::Cell;
use std::rc::Rc;

use burin_array::{Array, Kind, Layout, Type, Value};
use burin_glyphs::bpl::Operator;
use burin_jit::{self as ir, Binary};

use super::actions::{Action, Selection};
use super::functions::find_form;
use super::pervasive::{LARGE, Lazy};
use super::run::{Request, Site};
use super::shape::{MAX_LIST, Maker, Shape, Tacit, atom};
use super::statements::Translation;
use super::unit::{Decline, Key};
use crate::function::{Form, as_primitive};

#[derive(Clone)]
pub enum Symbolic {
    Absent,
    Atom(Number),
    Boxed(Boxed),
    /// A vector whose items are computed as they are needed.
    Lazy(Rc<Lazy>),
    /// One of the compiler's places, its slot, and an example of what it holds.
    Place(usize, Slot, Option<Value>),
    Tacit(Value),
    Dfn(usize),
    /// The items of a list are strong, and placing them would change none.
    Built(Maker, Vec<Symbolic>),
    /// The part of an assignment's target that has been selected so far.
    Target(Vec<Selection>, Vec<Symbolic>),
}

#[derive(Clone)]
pub struct Number {
    pub value: ir::Value,
    pub kind: Kind,
    pub weak: Flag,
    pub constant: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flag {
    Known(bool),
    Computed(ir::Value),
}

#[derive(Clone)]
pub struct Boxed {
    pub slot: Slot,
    pub shape: Shape,
    pub hold: Hold,
    /// A value that it has had, or one like it.
    pub example: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// That of an outer variable.
    Outer(usize),
    /// Counted from the procedure's base.
    Own(usize),
    /// One that a caller has lent.
    Lent(ir::Value),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// Nothing else reads the slot, so whatever uses the value may take it.
    Owned,
    Borrowed,
    /// It is borrowed from a place that is written, so it must be copied before anything that may write.
    Volatile,
}

impl Translation<'_, '_> {
    pub fn shape(&self, value: &Symbolic) -> Shape {
        match value {
            Symbolic::Absent | Symbolic::Target(..) => Shape::Absent,
            Symbolic::Atom(number) => Shape::Atom { kind: number.kind, weak: number.weak.known() },
            Symbolic::Boxed(boxed) => boxed.shape.clone(),
            Symbolic::Lazy(lazy) => Shape::Array { kind: lazy.kind, rank: 1 },
            Symbolic::Place(place, ..) => Shape::Place(*place),
            Symbolic::Tacit(f) => Shape::Tacit(Tacit(f.clone())),
            Symbolic::Dfn(dfn) => Shape::Dfn(*dfn),
            Symbolic::Built(maker, parts) => Shape::Built(*maker, parts.iter().map(|it| self.shape(it)).collect()),
        }
    }

    /// The runtime's results for an action, in the shapes that samples suggest or that earlier runs have shown.
    pub fn compute(&mut self, action: Action, operands: Vec<Symbolic>, count: usize) -> Result<Vec<Symbolic>, Decline> {
        let operands = operands.into_iter().map(|it| self.made(it)).collect::<Result<Vec<_>, _>>()?;
        let shapes: Vec<_> = operands.iter().map(|it| self.shape(it)).collect();
        let (key, samples) =
            (self.here.and((std::mem::discriminant(&action), &shapes)), self.try_out(&action, &operands));
        let is_vague = |it: &Shape| matches!(it, Shape::Any | Shape::Atom { weak: None, .. });
        let (mut results, mut likes) = (Vec::new(), Vec::new());
        for at in 0..count {
            let sample = samples.as_ref().and_then(|all| all.get(at));
            let guess = sample.map(|it| Shape::of(it).ok_or("it has the runtime make a function")).transpose()?;
            let shape = match (self.compiler.lessons.get(key.and(at)).cloned().or(guess), &action) {
                (Some(Shape::Atom { kind, .. }), Action::Call | Action::Convert(_) | Action::Join(_))
                    if kind != Kind::Bool && shapes.iter().any(is_vague) =>
                {
                    Shape::Atom { kind, weak: None }
                }
                (shape, _) => shape.unwrap_or(Shape::Any),
            };
            // What is made from a large array is most likely large.
            let large = operands.iter().find(|it| it.is_large() && self.shape(it) == shape).and_then(Symbolic::example);
            likes.push(if shape == Shape::Any { sample.cloned() } else { large });
            results.push(shape);
        }
        let mut results = self.ask(Request::Compute(action), None, &operands, &results, key);
        for (result, like) in results.iter_mut().zip(likes) {
            if let Symbolic::Boxed(boxed) = result {
                boxed.example = like;
            }
        }
        Ok(results)
    }

    pub fn compute_one(&mut self, action: Action, operands: Vec<Symbolic>) -> Result<Symbolic, Decline> {
        Ok(self.compute(action, operands, 1)?.swap_remove(0))
    }

    /// Declines if any of the operands is known to be large, or has turned out to be.
    pub fn expect_small(&self, operands: &[Symbolic]) -> Result<(), Decline> {
        let is_large = operands.iter().any(Symbolic::is_large) || self.is_refuted(self.here.and(LARGE));
        if is_large { Err("it works on large arrays, which fused loops do faster".into()) } else { Ok(()) }
    }

    /// Makes the last request of the runtime find out if that was wrong.
    pub fn assume_small(&mut self) {
        self.compiler.pass.sites.last_mut().into_iter().for_each(|site| site.small = Some(self.here.and(LARGE)));
    }

    /// An action's results on samples of its operands.
    fn try_out(&mut self, action: &Action, operands: &[Symbolic]) -> Option<Vec<Value>> {
        let glyph = match (action, operands.first()) {
            (Action::Call, Some(Symbolic::Tacit(f))) => as_primitive(f).map(|it| it.glyph()),
            _ => None,
        };
        let selects = matches!(action, Action::Select(..) | Action::Item | Action::StandIn | Action::Destructure(_))
            || matches!((glyph, operands.len()), (Some('⊃' | '⌷'), 3) | (Some('↑'), 2));
        let is_wary = self.compiler.lessons.is_wary();
        let sample = |it: &Symbolic| match it {
            // These give one kind for any arguments.
            _ if matches!((glyph, operands.len()), (Some('≢'), _) | (Some('≡'), 3)) && !it.is_function() => {
                Some("".into())
            }
            Symbolic::Boxed(Boxed { shape: Shape::Any, example, .. }) => {
                example.clone().filter(|it| !is_wary && (selects || it.size() <= 64 && it.nesting() <= 3))
            }
            _ => it.sample(if selects { 0 } else { 1 }),
        };
        let mut samples: Vec<_> = operands.iter().map(sample).collect::<Option<_>>()?;
        // A power might never end on a sample.
        let repeats = &|it: &Form| matches!(it, Form::Dyadic(Operator::StarDiaeresis, ..)).then_some(());
        if samples.iter().any(|it| find_form(it, repeats).is_some()) {
            return None;
        }
        let (interpreter, first) = (&mut *self.compiler.interpreter, samples.first().cloned());
        let rng = interpreter.rng.clone();
        let results = action.run(interpreter, &mut samples).map(|()| samples);
        interpreter.rng = rng;
        // A sample of a key is seldom one that the array has.
        let any_item = first.filter(|it| matches!(action, Action::Select(..)) && it.rank() == 1 && it.size() > 0);
        results.or_else(|| any_item.map(|array| vec![array.item(0)]))
    }

    /// Has the runtime do something to a slot, which by default is the next one. No operand may be lazy.
    pub fn ask(
        &mut self,
        request: Request,
        slot: Option<Slot>,
        operands: &[Symbolic],
        results: &[Shape],
        key: Key,
    ) -> Vec<Symbolic> {
        let mut words = vec![self.slot(slot.unwrap_or(Slot::Own(self.path.top)))];
        let shapes: Vec<_> = operands.iter().map(|it| self.shape(it)).collect();
        operands.iter().zip(&shapes).for_each(|(operand, shape)| self.lend(shape, operand, true, &mut words));
        let site = Site {
            request,
            operands: shapes,
            results: results.to_vec(),
            key,
            has_succeeded: Cell::new(false),
            small: None,
        };
        self.compiler.pass.sites.push(site);
        let types: Vec<_> = results.iter().flat_map(|it| it.types(false)).collect();
        let registers = &mut self.code.ask(self.compiler.pass.sites.len() - 1, &words, &types).into_iter();
        let results = results.iter().filter(|_| slot.is_none());
        results.map(|shape| self.receive(shape, registers, false, None)).collect()
    }

    /// Fails, with a lesson that the next compiling can find under the key, unless the condition holds.
    pub fn assume(&mut self, key: Key, condition: ir::Value) {
        let (holds, wrong) = (self.code.block(), self.code.cold_block());
        self.code.branch(condition, holds, wrong);
        self.refute(wrong, key);
        self.code.start(holds);
    }

    pub fn refute(&mut self, block: ir::Block, key: Key) {
        self.code.start(block);
        self.ask(Request::Refute, Some(Slot::Outer(0)), &[], &[], key);
        self.code.jump(self.failure);
    }

    pub fn is_refuted(&self, key: Key) -> bool {
        self.compiler.lessons.get(key).is_some()
    }

    /// The value in a form that outlasts its statement.
    pub fn made(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        match value {
            Symbolic::Lazy(lazy) => self.force(&lazy),
            Symbolic::Absent | Symbolic::Target(..) => Err("it uses a value that is missing".into()),
            _ if value.has_dfn() => Err("it gives a dfn to an operator that isn't compiled".into()),
            _ => Ok(value),
        }
    }

    /// The subject in a slot of its own.
    pub fn own(&mut self, value: Symbolic) -> Result<Boxed, Decline> {
        match self.made(value)? {
            Symbolic::Boxed(boxed) if boxed.hold == Hold::Owned => Ok(boxed),
            value => {
                let (slot, shape) = (self.fresh(), self.shape(&value).boxed());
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
            self.ask(Request::Release, Some(Slot::Outer(0)), &[value], &[], self.here);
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

    /// Adds the registers that lend a value, as a shape that it already has. Slots that it owns may be taken if `gives`.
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

    /// A vector of some values.
    pub fn list(&mut self, items: Vec<Symbolic>) -> Result<Symbolic, Decline> {
        if items.iter().any(Symbolic::is_function) {
            return Err("it puts a function in an array".into());
        }
        let items = items.into_iter().map(|it| self.made(it)).collect::<Result<Vec<_>, _>>()?;
        let kinds: Option<Vec<_>> = items.iter().map(|it| Some(it.as_atom()?.kind)).collect();
        let unifies = kinds
            .is_some_and(|all| all.iter().all(|it| it.class() == all[0].class()) && all.iter().any(|it| *it != all[0]));
        if unifies || !(1..=MAX_LIST).contains(&items.len()) || items.iter().any(|it| self.shape(it) == Shape::Any) {
            return self.compute_one(Action::Entries(vec![false; items.len()]), items);
        }
        let strong = |item| match item {
            Symbolic::Atom(it) => {
                Symbolic::Atom(Number { weak: Flag::Known(false), constant: it.constant.map(Value::strong), ..it })
            }
            other => other,
        };
        Ok(Symbolic::Built(Maker::List, items.into_iter().map(strong).collect()))
    }
}

/// Whether values are in the procedure's own slots from `start` on.
pub fn are_at(start: usize, values: &[Symbolic]) -> bool {
    (start..).zip(values).all(|(at, value)| matches!(value, Symbolic::Boxed(it) if it.slot == Slot::Own(at)))
}

impl Symbolic {
    pub fn as_atom(&self) -> Option<&Number> {
        if let Self::Atom(number) = self { Some(number) } else { None }
    }

    /// The items of a list of atoms of one kind.
    pub fn as_simple_list(&self) -> Option<Vec<Number>> {
        let Self::Built(Maker::List, items) = self else { return None };
        let kind = items[0].as_atom()?.kind;
        items.iter().map(|it| it.as_atom().filter(|it| it.kind == kind).cloned()).collect()
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Built(_, parts) | Self::Target(_, parts) = self { parts } else { &[] }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Tacit(_) | Self::Dfn(_)) || matches!(self, Self::Built(maker, _) if *maker != Maker::List)
    }

    pub fn has_dfn(&self) -> bool {
        matches!(self, Self::Dfn(_) | Self::Built(Maker::Closure(_), _)) || self.parts().iter().any(Self::has_dfn)
    }

    pub fn any_boxed(&self, test: &dyn Fn(&Boxed) -> bool) -> bool {
        match self {
            Self::Boxed(boxed) => test(boxed),
            Self::Lazy(lazy) => lazy.operands.iter().any(|it| it.any_boxed(test)),
            _ => self.parts().iter().any(|it| it.any_boxed(test)),
        }
    }

    /// The same value, for a use that isn't its last.
    pub fn borrowed(&self) -> Self {
        match self {
            Self::Boxed(it) if it.hold == Hold::Owned => Self::Boxed(Boxed { hold: Hold::Borrowed, ..it.clone() }),
            Self::Built(maker, parts) => Self::Built(*maker, parts.iter().map(Self::borrowed).collect()),
            _ => self.clone(),
        }
    }

    pub fn is_large(&self) -> bool {
        matches!(self, Self::Boxed(Boxed { example: Some(it), .. }) if it.size() > LARGE)
    }

    pub fn example(&self) -> Option<Value> {
        match self {
            Self::Boxed(Boxed { example: example @ Some(_), .. }) | Self::Place(.., example) => example.clone(),
            _ => self.sample(1),
        }
    }

    /// A small value of its shape, made of one whole number.
    pub fn sample(&self, number: u8) -> Option<Value> {
        let ordinary = |of: Type| match of.kind {
            Kind::Char => Value::Char('a'),
            kind if kind.is_float() => Value::Float(number.into(), of),
            _ => atom(of, number.into()),
        };
        let filled = |kind, rank| Array::filled(Layout::plain(&vec![2; rank]), ordinary(Type::strong(kind))).ok();
        match self {
            Self::Atom(Number { constant: Some(it), .. }) if it.as_real().is_none_or(|it| it.abs() <= 3.0) => {
                Some(it.clone())
            }
            Self::Atom(it) => Some(ordinary(Type { kind: it.kind, weak: it.weak == Flag::Known(true) })),
            Self::Boxed(Boxed { example: Some(it), shape, .. }) if it.size() == 0 || *shape == Shape::Any => {
                Some(it.clone())
            }
            Self::Boxed(Boxed { shape: Shape::Array { kind, rank }, .. }) => filled(*kind, *rank).map(Value::from),
            Self::Lazy(lazy) => filled(lazy.kind, 1).map(Value::from),
            Self::Tacit(f) => Some(f.clone()),
            Self::Built(maker, parts) => {
                maker.make(parts.iter().map(|it| it.sample(number)).collect::<Option<_>>()?)?.ok()
            }
            _ => None,
        }
    }
}

impl Number {
    pub fn strong(value: ir::Value, kind: Kind) -> Self {
        Self { value, kind, weak: Flag::Known(false), constant: None }
    }
}

impl Flag {
    pub fn known(self) -> Option<bool> {
        if let Self::Known(holds) = self { Some(holds) } else { None }
    }
}
