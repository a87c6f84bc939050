//! Following a call through trains, operators and dfns without making it, to give one lazy value.
//!
//! That is how fusion reaches through functions and their locals. It is also how a function under Rank, Each, an outer
//! product or a stencil runs once for all its cells: each value then has the frame as its leading axes (see `cells`).
//!
//! Nothing here has an effect. At anything that would, and at any error, the attempt is *declined* and the interpreter
//! makes the call in the usual way, so results and errors are always those of the interpreter.

mod cells;
mod dfn;
mod groups;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use burin_analysis_bpl::hir::Mark;
use burin_array::{Kind, Layout, Type, Value};
use burin_eval_core::{Error, Result};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::axes;
use burin_primitives::fuse::{Caller, Fusion, Lazy, Pervasive, Stop};

pub use self::dfn::Attempts;
use self::groups::Groups;
use crate::dfn::Body;
use crate::function::{Form, as_primitive, form, is_callable, pervades};
use crate::names::Address;
use crate::operators::Fold;
use crate::track::is_tracked;
use crate::{Interpreter, literal};

/// With fewer items than this, calling a function on each cell costs less than following it.
const WORTH_MAPPING: usize = 64;

/// The most calls and steps that are followed. Recursion soon gets there.
const MOST_STEPS: usize = 2000;

/// A frame may make a temporary array this large, even if its arguments and its result are smaller.
const SPARE_ROOM: usize = 1 << 20;

const NO_LOOP: Stop = Stop::Declined("a call that has no form for whole arrays");

/// What stands for a value.
#[derive(Clone)]
pub enum Item {
    /// The same for every cell.
    Known(Value),
    /// Cells, after this many axes of the frame. One that they don't vary along has length 1.
    Lazy(Lazy, usize),
    /// The groups of Key, which are the cells of a frame of one axis.
    Groups(Rc<Groups>),
    /// Cells that can only be ignored, such as keys that are strings.
    Opaque,
}

pub type Attempt<T> = Result<T, Stop>;

pub struct Inliner<'a> {
    interpreter: &'a mut Interpreter,
    site: usize,
    /// The rank of the frame that the current call is inside.
    frame: usize,
    /// The lazy values of locals, whose slots hold only placeholders.
    locals: Vec<(Address, Option<Item>)>,
    /// Values that may fail, and that the result may not use. They must be computed even so.
    doubts: Vec<Lazy>,
    /// The outermost dfn that was entered, and whether that was inside a frame.
    first: Option<(Rc<Body>, bool)>,
    /// Whether a call for each cell has been saved.
    has_mapped: bool,
    /// Whether the cells of any frame have been arrays. Compiled code does better with a function of atoms alone.
    has_taken_arrays: bool,
    /// How many dfns are being followed.
    depth: usize,
    steps: usize,
}

impl Interpreter {
    /// Whether a call is large enough to be worth following.
    #[inline]
    pub(crate) fn is_promising(&self, f: &Value, x: Option<&Value>, y: &Value) -> bool {
        if self.fuser.wants(y) || x.is_some_and(|x| self.fuser.wants(x)) {
            return as_primitive(f).is_none_or(|p| pervades(p, x.is_some()) || Lazy::saves_copy(p, x.is_some()));
        }
        maps(f) && self.fuser.repays(y.size().saturating_mul(x.map_or(1, Value::size)), WORTH_MAPPING)
    }

    /// The result of a call, if following it gains anything. Computing that can't fail.
    #[inline]
    pub(crate) fn inline_call(&mut self, f: &Value, x: Option<&Value>, y: &Value) -> Result<Option<Lazy>> {
        if !self.is_promising(f, x, y) {
            return Ok(None);
        }
        self.inline(0, 2, |inliner| {
            let result = inliner.call(f, x.cloned().map(Item::Known), Item::Known(y.clone()))?;
            inliner.doubt(&result);
            Ok(result)
        })
    }

    /// Follows some calls, if they come to `least_calls` or save a call for each cell. The result may fail only where
    /// the error would belong to `site`.
    #[inline(never)]
    pub(crate) fn inline(
        &mut self,
        site: usize,
        least_calls: usize,
        follow: impl FnOnce(&mut Inliner) -> Attempt<Item>,
    ) -> Result<Option<Lazy>> {
        if self.sampling {
            return Ok(None);
        }
        let (depth, (locals, doubts)) = (self.names.depth(), Default::default());
        let mut inliner = Inliner {
            interpreter: self,
            site,
            frame: 0,
            locals,
            doubts,
            first: None,
            has_mapped: false,
            has_taken_arrays: false,
            depth: 0,
            steps: 0,
        };
        let followed = follow(&mut inliner);
        inliner.interpreter.names.truncate(depth);
        let outcome = followed.and_then(|result| inliner.finish(result, least_calls));
        if let Some((body, is_mapped)) = inliner.first {
            body.attempts.record(is_mapped, matches!(outcome, Ok(Some(_))));
            if let (Err(Stop::Declined(why)), Some(log)) = (&outcome, &mut self.fuser.log) {
                let entry = Fusion { glyphs: body.dfn.source.to_string(), items: 0, loops: 0, declined: Some(why) };
                log.extend((!log.contains(&entry)).then_some(entry));
            }
        }
        match outcome {
            Err(Stop::Failed(error)) => Err(error),
            outcome => Ok(outcome.ok().flatten()),
        }
    }

    /// Computes what [`Self::inline_call`] gave. Drop the arguments first, so that they may be overwritten.
    pub(crate) fn compute(&mut self, lazy: Lazy) -> Result<Value> {
        self.fuser.force(&self.cx, lazy).map_err(|(error, _)| error)
    }
}

/// Whether a function calls its operand on each item or cell.
#[inline]
fn maps(f: &Value) -> bool {
    matches!(
        form(f),
        Some(
            Form::Monadic(Operator::Diaeresis | Operator::CircleTimes, _)
                | Form::Dyadic(Operator::JotDiaeresis | Operator::QuadDiamond, ..)
        )
    )
}

impl Inliner<'_> {
    fn finish(&mut self, result: Item, least_calls: usize) -> Attempt<Option<Lazy>> {
        self.locals.clear();
        let Item::Lazy(lazy, _) = result else { return Ok(None) };
        if !self.has_mapped && lazy.calls() < least_calls {
            return Ok(None);
        }
        // An error in a dfn has more places than one, and a failure in one cell may change only that cell's kind.
        if lazy.may_fail() && (self.first.is_some() || self.has_mapped) {
            self.doubts.push(lazy.clone());
        }
        for doubt in std::mem::take(&mut self.doubts) {
            self.store(doubt)?;
        }
        self.check_room(&lazy)?;
        Ok(Some(lazy))
    }

    pub fn call(&mut self, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        self.count_step()?;
        let is_odd = |it: &Item| matches!(it, Item::Known(value) if is_tracked(value) || is_callable(value));
        if x.iter().chain([&y]).any(is_odd) {
            return Err(Stop::Declined("an argument that is tracked or holds a function"));
        }
        let Some(form) = form(f) else {
            return if is_callable(f) { Err(NO_LOOP) } else { Ok(self.discard([x, Some(y)], Item::Known(f.clone()))) };
        };
        match (form, x) {
            (&Form::Primitive(p), x) => self.primitive(f, p, x, y),
            (Form::Dfn(_) | Form::Derived { .. }, x) => self.call_dfn(f, x, y),
            (Form::BoundLeft { argument, function }, None) => {
                self.call(function, Some(Item::Known(argument.clone())), y)
            }
            (Form::BoundRight { function, argument }, None) => {
                self.call(function, Some(y), Item::Known(argument.clone()))
            }
            (Form::Fork([left, middle, right]), x) => {
                let second = self.call(right, x.clone(), y.clone())?;
                let first = self.call(left, x, y)?;
                self.call(middle, Some(first), second)
            }
            (Form::Inverse(inner), x) if let Some(p) = as_primitive(inner) => {
                self.pervade(Pervasive::Inverse(p), x, y).ok_or(NO_LOOP)
            }
            (Form::Monadic(operator, operand), x) => self.monadic_operator(f, *operator, operand, x, y),
            (Form::Dyadic(operator, left, right), x) => self.dyadic_operator(f, *operator, [left, right], x, y),
            _ => Err(NO_LOOP),
        }
    }

    pub fn mark(&mut self, mark: Mark, y: Item) -> Attempt<Item> {
        let result = match (mark, y) {
            (Mark::Power(exponent), y) => {
                let exponent = Item::Known(Value::Int(exponent, Type::weak(Kind::Int)));
                return self.call(&crate::function::primitive(Primitive::Star), Some(y), exponent);
            }
            (Mark::Convert(to), Item::Known(y)) if y.is_atom() => {
                return self.interpreter.convert(literal::conversion(to), y).map(Item::Known).map_err(declining);
            }
            (Mark::Convert(to), y) => self.pervade(Pervasive::Convert(literal::conversion(to)), None, y),
            _ => None,
        };
        result.ok_or(NO_LOOP)
    }

    fn primitive(&mut self, f: &Value, p: Primitive, x: Option<Item>, y: Item) -> Attempt<Item> {
        if !p.record().effects.is_empty() {
            return Err(Stop::Declined("a call that has an effect"));
        }
        let lazily = match (p, x.clone()) {
            (Primitive::RightTack, x) | (Primitive::LeftTack, x @ None) => return Ok(self.discard([x], y)),
            (Primitive::LeftTack, Some(x)) => return Ok(self.discard([Some(y)], x)),
            (Primitive::EqualUnderbarSlash, None) if let Item::Groups(groups) = &y => return self.count_groups(groups),
            (Primitive::EqualUnderbarSlash, None) if !matches!(y, Item::Opaque) => {
                let tally = Value::count(y.cell().shape().first().copied().unwrap_or(1));
                return Ok(self.discard([Some(y)], Item::Known(tally)));
            }
            _ if x.iter().chain([&y]).all(|it| self.is_small(it)) => None,
            (_, x) if pervades(p, x.is_some()) => self.pervade(Pervasive::Primitive(p), x, y.clone()),
            (_, None) => y.restructure(self, p, None),
            (_, Some(Item::Known(x))) => y.restructure(self, p, Some(&x)),
            _ => None,
        };
        lazily.map_or_else(|| self.call_at_once(f, x, y), Ok)
    }

    fn pervade(&self, f: Pervasive, x: Option<Item>, y: Item) -> Option<Item> {
        let frame = x.iter().chain([&y]).map(Item::frame).max()?;
        let operand = |it: Item| if it.is_one_atom() { it.lazy() } else { it.framed(frame) };
        let x = if let Some(x) = x { Some(operand(x)?) } else { None };
        Some(Item::Lazy(Lazy::pervade(self.caller(), f, x, operand(y)?)?, frame))
    }

    fn monadic_operator(&mut self, whole: &Value, op: Operator, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        match (op, x) {
            (_, x) if let Some(fold) = Fold::of(op) => self.fold(whole, fold, f, fold.axis(y.cell().rank()), x, y),
            (Operator::TildeDiaeresis, x) if form(f).is_none() => {
                Ok(self.discard([x, Some(y)], Item::Known(f.clone())))
            }
            (Operator::TildeDiaeresis, x) => self.call(f, Some(y.clone()), x.unwrap_or(y)),
            (Operator::Diaeresis, x) => self.each(f, x, y),
            (Operator::CircleTimes, Some(x)) => self.outer_product(f, x, y),
            _ => Err(NO_LOOP),
        }
    }

    fn dyadic_operator(
        &mut self,
        whole: &Value,
        operator: Operator,
        [f, g]: [&Value; 2],
        x: Option<Item>,
        y: Item,
    ) -> Attempt<Item> {
        match operator {
            Operator::Jot => {
                let inner = self.call(g, x, y)?;
                self.call(f, None, inner)
            }
            Operator::RightTailArrow => {
                let left = self.call(f, None, x.unwrap_or_else(|| y.clone()))?;
                self.call(g, Some(left), y)
            }
            Operator::LeftTailArrow => {
                let right = self.call(g, None, y.clone())?;
                self.call(f, x.or(Some(y)), right)
            }
            Operator::CircleDiaeresis => {
                let (y, x) = (self.call(g, None, y)?, x.map(|x| self.call(g, None, x)).transpose()?);
                self.call(f, x, y)
            }
            Operator::CircleSlash => self.call(if x.is_some() { g } else { f }, x, y),
            Operator::Dot if as_primitive(f).is_some() && as_primitive(g).is_some() => {
                self.product(whole, [f, g], x, y)
            }
            _ if form(g).is_some() || is_tracked(g) => Err(NO_LOOP),
            Operator::JotDiaeresis => self.rank(f, g, x, y),
            Operator::QuadDiamond if x.is_none() => self.stencil(f, g, y),
            Operator::QuadColon
                if let Some(Form::Monadic(operator, operand)) = form(f)
                    && let Some(fold) = Fold::of(*operator).filter(|_| g.is_atom())
                    && let Ok(&[axis]) = axes(&y.cell(), g).as_deref() =>
            {
                self.fold(whole, fold, operand, axis, x, y)
            }
            _ => Err(NO_LOOP),
        }
    }

    fn fold(&mut self, whole: &Value, fold: Fold, f: &Value, axis: usize, x: Option<Item>, y: Item) -> Attempt<Item> {
        let p = as_primitive(f).filter(|it| it.record().effects.is_empty()).ok_or(NO_LOOP)?;
        let (frame, is_plain) = (y.frame(), x.is_none() && y.cell().rank() > 0 && pervades(p, true));
        if let (Item::Groups(groups), true) = (&y, is_plain && axis == 0 && !fold.scans) {
            return self.fold_groups(p, groups);
        }
        match y.lazy().filter(|_| is_plain && !self.is_small(&y)) {
            Some(lazy) if fold.scans && frame > 0 => {
                let y = self.store(lazy)?;
                Item::framing(&self.interpreter.scan(f, frame + axis, None, y).map_err(declining)?, frame)
            }
            Some(lazy)
                if !fold.scans
                    && let Some(total) = lazy.clone().fold(self.caller(), p, frame + axis) =>
            {
                Ok(Item::Lazy(total, frame))
            }
            _ => self.call_at_once(whole, x, y),
        }
    }

    /// Makes a call of a function that has no effects and calls no dfn.
    fn call_at_once(&mut self, f: &Value, x: Option<Item>, y: Item) -> Attempt<Item> {
        if x.iter().chain([&y]).any(|it| it.frame() > 0) {
            return self.call_on_cells(f, x, y);
        }
        // Outside a frame the interpreter does as well, and it can work in place.
        if self.frame == 0 && !x.iter().chain([&y]).all(|it| self.is_small(it)) {
            return Err(NO_LOOP);
        }
        let (y, x) = (self.value(y)?, x.map(|x| self.value(x)).transpose()?);
        self.interpreter.call(f, x, y).map(Item::Known).map_err(declining)
    }

    /// Whether a call on this costs so little that it may be made now, and again if the attempt is declined.
    fn is_small(&self, item: &Item) -> bool {
        matches!(item, Item::Known(value) if value.is_atom() || !self.interpreter.fuser.is_large(value.size()))
    }

    /// The value of an item that is the same for every cell.
    fn value(&mut self, item: Item) -> Attempt<Value> {
        match item {
            Item::Known(value) => Ok(value),
            Item::Lazy(lazy, 0) => self.store(lazy),
            _ => Err(Stop::Declined("a value that must be the same for every cell")),
        }
    }

    fn store(&mut self, lazy: Lazy) -> Attempt<Value> {
        self.check_room(&lazy)?;
        self.interpreter.fuser.run(&self.interpreter.cx, lazy)
    }

    /// A cell at a time, a function needs room for only one cell's temporaries.
    fn check_room(&self, lazy: &Lazy) -> Attempt<()> {
        let (temporary, read) = if self.has_mapped { lazy.room() } else { (0, 0) };
        let count = lazy.layout().count();
        let (temporary, needed) =
            if self.frame == 0 { (temporary, read.max(count)) } else { (temporary.max(count), read) };
        if self.has_mapped && temporary > SPARE_ROOM.max(2 * needed) {
            return Err(Stop::Declined("temporary arrays that would be too large"));
        }
        Ok(())
    }

    fn doubt(&mut self, item: &Item) {
        if let Item::Lazy(lazy, _) = item
            && lazy.may_fail()
        {
            self.doubts.push(lazy.clone());
        }
    }

    /// Gives a result that doesn't use some arguments.
    fn discard<const N: usize>(&mut self, unused: [Option<Item>; N], result: Item) -> Item {
        unused.iter().flatten().for_each(|it| self.doubt(it));
        result
    }

    fn count_step(&mut self) -> Attempt<()> {
        self.steps += 1;
        self.interpreter.check_progress().map_err(declining)?;
        if self.steps > MOST_STEPS { Err(Stop::Declined("too many calls")) } else { Ok(()) }
    }

    fn caller(&self) -> Caller<'_> {
        Caller { cx: &self.interpreter.cx, site: self.site }
    }
}

/// The interpreter will raise the error again, and in its place.
fn declining(_: Error) -> Stop {
    Stop::Declined("an error")
}

impl Item {
    fn framing(value: &Value, frame: usize) -> Attempt<Self> {
        Ok(Self::Lazy(Lazy::of(value).ok_or(cells::NOT_SIMPLE)?, frame))
    }

    fn frame(&self) -> usize {
        match self {
            Self::Known(_) => 0,
            Self::Lazy(_, frame) => *frame,
            Self::Groups(_) | Self::Opaque => 1,
        }
    }

    /// The layout that the function being followed sees.
    fn cell(&self) -> Layout {
        match self {
            Self::Known(value) => value.layout().clone(),
            Self::Lazy(lazy, frame) => lazy.layout().part(*frame..lazy.layout().rank()),
            Self::Groups(groups) => groups.cell(),
            Self::Opaque => Layout::scalar(),
        }
    }

    fn is_one_atom(&self) -> bool {
        self.frame() == 0 && self.cell().rank() == 0
    }

    fn lazy(&self) -> Option<Lazy> {
        match self {
            Self::Known(value) => Lazy::of(value),
            Self::Lazy(lazy, _) => Some(lazy.clone()),
            Self::Groups(_) | Self::Opaque => None,
        }
    }

    /// The cells in a frame of at least their own rank, which they don't vary along the rest of.
    fn framed(&self, frame: usize) -> Option<Lazy> {
        let (lazy, own) = (self.lazy()?, self.frame());
        if own == frame {
            return Some(lazy);
        }
        let layout = lazy.layout().part(0..own).then(&Layout::plain(&vec![1; frame - own])).then(&self.cell());
        if self.is_one_atom() { lazy.stretch(layout) } else { Some(lazy.with_layout(layout)) }
    }

    fn restructure(&self, inliner: &Inliner, p: Primitive, x: Option<&Value>) -> Option<Self> {
        Some(Self::Lazy(self.lazy()?.restructure(&inliner.interpreter.cx, p, x, self.frame())?, self.frame()))
    }
}
