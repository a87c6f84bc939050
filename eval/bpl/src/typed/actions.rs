//! What compiled code leaves to the runtime. Each action works on whole values, by the interpreter's own rules.
//!
//! The compiler runs the same actions on samples, to guess the shapes of their results.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use burin_analysis_bpl::hir::Joiner;
use burin_analysis_bpl::step::Pattern;
use burin_array::{Array, Context, Data, Item, Kind, Label, Layout, Value, limits, with_buffer};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::scalar::Conversion;
use smallvec::{SmallVec, smallvec};

use super::shape::Maker;
use crate::function::native;
use crate::path::{self, Level, Path};
use crate::{Interpreter, Returned, brackets, track};

pub type Values = SmallVec<[Value; 4]>;

/// It gives a value for each result, from the operands that its comment names.
#[derive(Clone, Debug)]
pub enum Action {
    /// A value, as it is.
    Keep,
    /// A function and its arguments.
    Call,
    Convert(Conversion),
    Join(Joiner),
    /// The keys and values of a list's entries. It says which have keys.
    Entries(Vec<bool>),
    Cells,
    /// An array and its selectors. If it says so, they must select one item.
    Select(Vec<Selection>, bool),
    Destructure(Pattern),
    /// A predicate's value.
    Flag,
    /// A vector, whose length it gives.
    Length,
    /// An array and a position in row-major order. A scalar has its item at every position.
    Item,
    /// An argument of an operator that has no calls to make.
    StandIn,
    /// The arguments of an operator. It gives the number of results and, for a kind, an array to fill with them.
    Begin(Frame, Option<Kind>),
    /// The same arguments when there are no results, and then any sample of one.
    Empty(Frame),
    /// Any right operand, then the arguments, of Rank, Key or a stencil. It gives a vector of the left arguments, if
    /// there are any, and one of the right arguments that the operator would call its operand with.
    Calls(Operator),
    /// The same, and then a vector of the results of those calls. It gives what the operator makes of them.
    Assemble(Operator),
}

/// How one level of a path is made from operands.
#[derive(Clone, Debug)]
pub enum Selection {
    Field(Label),
    /// `.[I J]`, with the number of selectors.
    Items(usize),
    List,
    /// The left argument of `⌷` or `⊃`.
    Call(Primitive),
}

/// How the arguments of an operator give the layout of its result.
#[derive(Clone, Debug)]
pub struct Frame {
    /// For each argument, whether it is only the length of a vector that was never made.
    pub are_lengths: SmallVec<[bool; 2]>,
    pub is_outer: bool,
}

impl Action {
    /// None wherever the interpreter might not give just these values.
    #[inline]
    pub fn run(&self, interpreter: &mut Interpreter, mut operands: Values) -> Option<Values> {
        let numerics = &interpreter.cx.numerics;
        let result = match self {
            Self::Keep => operands.pop()?,
            Self::Call => {
                let (y, x) = (operands.pop()?, (operands.len() > 1).then(|| operands.pop()).flatten());
                let Returned { value, shy } = interpreter.apply(&operands[0], x, y).ok()?;
                value.filter(|_| !shy)?
            }
            Self::Convert(to) => interpreter.convert(*to, operands.pop()?).ok()?,
            Self::Join(joiner) => {
                let y = operands.pop()?;
                interpreter.join(operands.pop()?, *joiner, y).ok()?
            }
            Self::Entries(has_keys) => {
                let mut all = operands.into_iter();
                let entries = has_keys.iter().map(|has_key| Some((has_key.then(|| all.next()).flatten(), all.next()?)));
                brackets::entries(entries.collect::<Option<_>>()?, &interpreter.cx).ok()?
            }
            Self::Cells => brackets::cells(operands.into_vec()).ok()?,
            Self::Select(selections, is_one) => {
                let (path, cx) = (path_of(selections, &operands[1..])?, &interpreter.cx);
                let from = operands.swap_remove(0);
                if *is_one { one_item(cx, from, &path) } else { path::read(cx, from, &path).ok() }?
            }
            Self::Destructure(pattern) => {
                return interpreter.destructure(pattern, operands.pop()?).ok().map(Into::into);
            }
            Self::Flag => Value::Bool(operands[0].flag("a predicate").ok()?),
            Self::Length => Value::count(Some(&operands[0]).filter(|it| it.rank() == 1)?.size()),
            Self::Item => {
                let at = if operands[0].rank() == 0 { 0 } else { operands[1].as_whole()? as usize };
                (at < operands[0].size()).then(|| track::item(&operands[0], at, numerics))?
            }
            Self::StandIn if operands[0].size() == 0 => operands[0].prototype().ok()?,
            Self::StandIn => operands[0].item(0),
            Self::Begin(frame, kind) => {
                let layout = frame.layout(&operands)?;
                let count = Value::count(layout.count());
                let Some(kind) = *kind else { return Some(smallvec![count]) };
                return Some(smallvec![count, blank(layout, kind)?]);
            }
            Self::Empty(frame) => {
                let sample = operands.drain(frame.are_lengths.len()..).next();
                let sample = Returned { value: sample, shy: false }.or_empty(interpreter).ok()?;
                Array::empty(frame.layout(&operands).filter(|it| it.count() == 0)?, sample).ok()?.into()
            }
            Self::Calls(operator) => {
                let (calls, mark) = (Rc::new(RefCell::new([Vec::new(), Vec::new()])), Value::Bool(false));
                let kept = calls.clone();
                let record = native("", move |_, x, y| {
                    let [left, right] = &mut *kept.borrow_mut();
                    left.extend(x);
                    right.push(y);
                    Ok(mark.clone())
                });
                // An atom is the operand's own result, which may be weak or shy.
                operate(interpreter, *operator, record, operands).filter(|it| !it.is_atom())?;
                let sides = calls.take().into_iter().filter(|it| !it.is_empty());
                return sides.map(|all| brackets::list(all).ok()).collect();
            }
            Self::Assemble(operator) => {
                let (results, done) = (operands.pop()?, Cell::new(0));
                let replay = native("", move |_, _, _| Ok(results.item(done.replace(done.get() + 1) % results.size())));
                operate(interpreter, *operator, replay, operands)?
            }
        };
        Some(smallvec![result])
    }
}

/// Calls what an operator makes of a function and any right operand, which comes before the arguments.
fn operate(interpreter: &mut Interpreter, operator: Operator, f: Value, mut operands: Values) -> Option<Value> {
    let parts = [f].into_iter().chain((operator != Operator::QuadEqual).then(|| operands.remove(0)));
    let maker = if operator == Operator::QuadEqual { Maker::Monadic(operator) } else { Maker::Dyadic(operator) };
    let (derived, y) = (maker.make(parts.collect())?.ok()?, operands.pop()?);
    interpreter.call(&derived, operands.pop(), y).ok()
}

impl Frame {
    /// None unless the arguments pair item by item, or one is a scalar.
    pub fn layout(&self, arguments: &[Value]) -> Option<Layout> {
        let of = |at: usize| match (&arguments[at], self.are_lengths[at]) {
            (length, true) => Some(Layout::vector(usize::try_from(length.as_whole()?).ok()?)),
            (array, false) => Some(array.layout().clone()),
        };
        let carries_more = |it: &Value| it.as_array().is_some_and(|array| array.renderer().is_some());
        let layout = match (of(0)?, self.are_lengths.get(1).and_then(|_| of(1))) {
            _ if arguments.iter().any(carries_more) => return None,
            (only, None) => only,
            (x, Some(y)) if self.is_outer => x.then(&y),
            (x, Some(y)) if x.rank() == 0 => y,
            (x, Some(y)) => (y.rank() == 0 || x == y).then_some(x)?,
        };
        limits::check_layout(&layout).ok()?;
        (layout.rank() > 0).then_some(layout)
    }
}

/// What a path selects, if that is one item.
pub fn one_item(cx: &Context, from: Value, path: &[Level]) -> Option<Value> {
    let (last, above) = path.split_last()?;
    let container = path::read(cx, from, above).ok()?;
    let layout = container.layout();
    let is_one = last.position(layout).is_some() || !last.enters_items(layout) && last.locate(cx, layout).ok()?.is_item;
    is_one.then(|| last.read(cx, container).ok())?
}

pub fn path_of(selections: &[Selection], mut operands: &[Value]) -> Option<Path> {
    let mut path = Path::new();
    for selection in selections {
        match *selection {
            Selection::Field(ref name) => path.push(Level::Field(name.clone())),
            Selection::Items(count) => {
                let items = operands.split_off(..count)?;
                path.push(match items.iter().map(Value::as_whole).collect() {
                    Some(positions) => Level::At(positions),
                    None => Level::Paired(brackets::list(items.to_vec()).ok()?),
                });
            }
            Selection::List => path.push(Level::Paired(operands.split_off_first()?.clone())),
            Selection::Call(primitive) => path.extend(Level::of_call(primitive, operands.split_off_first()?).ok()?),
        }
    }
    Some(path)
}

/// An array with room for any item of its kind.
fn blank(layout: Layout, kind: Kind) -> Option<Value> {
    fn zeros<T: Item>(_: &[T], kind: Kind, count: usize) -> Option<Data> {
        Some(limits::collect(std::iter::repeat_n(T::from_value(&Value::zero(kind)), count)).ok()?.into())
    }
    let data = match kind {
        Kind::Int => zeros::<i64>(&[], kind, layout.count()),
        Kind::F64 => zeros::<f64>(&[], kind, layout.count()),
        _ => with_buffer!(&Data::empty(kind, 0, 0), like => zeros(like, kind, layout.count())),
    };
    Some(Array::uniform(layout, kind, data?).into())
}
