//! What compiled code leaves to the runtime. Each action works on whole values, by the interpreter's own rules.
//!
//! The compiler runs the same actions on samples, to guess the shapes of their results.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use burin_analysis_bpl::hir::Joiner;
use burin_analysis_bpl::step::Pattern;
use burin_array::{Array, Context, Kind, Layout, Value, limits};
use burin_eval_core::bail;
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::Options;
use burin_primitives::scalar::Conversion;
use smallvec::{SmallVec, smallvec};

use super::effects::is_closed;
use super::making::blank;
use super::shape::Maker;
use crate::function::{Form, as_primitive, native};
use crate::path::{self, Level, Path};
use crate::{Interpreter, Returned, brackets, track};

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
    /// Text that [`is_closed`].
    Execute,
    /// The right operand and the arguments of `@`. It gives the arguments for the left operand.
    Part,
    /// The right operand and the right argument of `@`, and the result of the left operand.
    Put,
    /// An array, the selectors of a target, and a value. It gives the array after the write.
    PutThrough(Vec<Selection>),
    /// The argument of a stencil. It gives the items of all the windows, and the length of each axis that they have.
    Windows(Value),
    /// The arguments of Key. It gives what [`Interpreter::groups`] does, and the number of groups.
    Groups,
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
    /// One that needs none, such as a field.
    Fixed(Level),
    /// `.[I J]`, with the number of selectors.
    Items(usize),
    List,
    /// The left argument of `⌷` or `⊃`.
    Call(Primitive),
    /// Any other primitive in a target, and whether it has a left argument. Only tracking can follow it.
    Through(Primitive, bool),
}

/// How the arguments of an operator give the layout of its result.
#[derive(Clone, Debug)]
pub struct Frame {
    /// For each argument, whether it is only the length of a vector that was never made.
    pub are_lengths: SmallVec<[bool; 2]>,
    pub is_outer: bool,
}

impl Action {
    /// Replaces the operands with the results. None wherever the interpreter might not give just those.
    #[inline]
    pub fn run(&self, interpreter: &mut Interpreter, values: &mut Vec<Value>) -> Option<()> {
        let result = match self {
            Self::Keep => return Some(()),
            Self::Call => {
                let (y, x) = (values.pop()?, if values.len() > 1 { values.pop() } else { None });
                match as_primitive(&values[0]) {
                    Some(primitive) => interpreter.primitive(primitive, x, y, &Options::default()).ok()?,
                    None => interpreter.apply(&values[0], x, y).ok().filter(|it| !it.shy)?.value?,
                }
            }
            Self::Select(selections, is_one) => {
                let ((from, selectors), cx) = (values.split_first()?, &interpreter.cx);
                let read = |path: &[Level]| match is_one {
                    true => one_item(cx, from, path),
                    false => path::read(cx, from.clone(), path).ok(),
                };
                with_path(selections, selectors, read)?
            }
            Self::Item => {
                let at = if values[0].rank() == 0 { 0 } else { values[1].as_whole()? as usize };
                (at < values[0].size()).then(|| track::item(&values[0], at, &interpreter.cx.numerics))?
            }
            Self::Begin(frame, kind) => {
                let layout = frame.layout(values)?;
                values.clear();
                values.push(Value::count(layout.count()));
                return kind.map_or(Some(()), |kind| blank(layout, kind).map(|array| values.push(array.into())));
            }
            Self::Flag => Value::Bool(values[0].flag("a predicate").ok()?),
            Self::Length => Value::count(Some(&values[0]).filter(|it| it.rank() == 1)?.size()),
            _ => return self.run_rare(interpreter, std::mem::take(values)).map(|results| *values = results),
        };
        values.clear();
        values.push(result);
        Some(())
    }

    #[inline(never)]
    fn run_rare(&self, interpreter: &mut Interpreter, mut operands: Vec<Value>) -> Option<Vec<Value>> {
        let result = match self {
            Self::Convert(to) => interpreter.convert(*to, operands.pop()?).ok()?,
            Self::Join(joiner) => {
                let y = operands.pop()?;
                interpreter.join(operands.pop()?, *joiner, y).ok()?
            }
            Self::Entries(has_keys) if !has_keys.is_empty() && !has_keys.contains(&true) => {
                Array::list(std::mem::take(&mut operands)).ok()?.into()
            }
            Self::Entries(has_keys) => {
                let mut all = operands.drain(..);
                let entries = has_keys.iter().map(|has_key| Some((has_key.then(|| all.next()).flatten(), all.next()?)));
                brackets::entries(entries.collect::<Option<_>>()?, &interpreter.cx).ok()?
            }
            Self::Cells => brackets::cells(std::mem::take(&mut operands)).ok()?,
            Self::Execute => interpreter.execute(None, operands.pop().filter(is_closed)?).ok()?.value?,
            Self::Part => {
                let arguments = Rc::new(Cell::new(None));
                let kept = arguments.clone();
                let record = native("", move |_, x, y| {
                    kept.set(Some(x.into_iter().chain([y]).collect()));
                    bail!(Domain, "the rest of the call isn't wanted")
                });
                operate(interpreter, Operator::At, record, &mut operands);
                return arguments.take();
            }
            Self::Put => {
                let constant = Form::Monadic(Operator::TildeDiaeresis, operands.pop()?).build().ok()?;
                let y = operands.pop()?;
                interpreter.under(&constant, &operands[0], None, y).ok()?
            }
            Self::PutThrough(selections) => put_through(interpreter, selections, &mut operands)?,
            Self::Windows(spec) => {
                let windows = burin_primitives::windows(&interpreter.cx, spec, &operands[0]).ok()?.into_whole();
                let lengths: Vec<_> = windows.shape().iter().copied().map(Value::count).collect();
                let (all, windows) = (Layout::vector(windows.size()), windows.into_array().ok()?);
                return Some([windows.with_layout(all).into()].into_iter().chain(lengths).collect());
            }
            Self::Groups => {
                let y = operands.pop()?;
                let [keys, members, starts] = interpreter.groups(operands.pop(), y).ok()?;
                let count = Value::count(keys.size());
                return Some(vec![keys, members, starts, count]);
            }
            Self::Destructure(pattern) => return interpreter.destructure(pattern, operands.pop()?).ok(),
            Self::StandIn if operands[0].size() == 0 => operands[0].prototype().ok()?,
            Self::StandIn => operands[0].item(0),
            Self::Empty(frame) => {
                let sample = operands.drain(frame.are_lengths.len()..).next();
                let sample = Returned { value: sample, shy: false }.or_empty(interpreter).ok()?;
                Array::empty(frame.layout(&operands).filter(|it| it.count() == 0)?, sample).ok()?.into()
            }
            Self::Calls(operator) => {
                let calls = Rc::new(RefCell::new([Vec::new(), Vec::new()]));
                let kept = calls.clone();
                let record = native("", move |_, x, y| {
                    let [left, right] = &mut *kept.borrow_mut();
                    left.extend(x);
                    right.push(y);
                    Ok(Value::Bool(false))
                });
                // An atom is the operand's own result, which may be weak or shy.
                operate(interpreter, *operator, record, &mut operands).filter(|it| !it.is_atom())?;
                let sides = calls.take().into_iter().filter(|it| !it.is_empty());
                return sides.map(|all| brackets::list(all).ok()).collect();
            }
            Self::Assemble(operator) => {
                let (results, done) = (operands.pop()?, Cell::new(0));
                let replay = native("", move |_, _, _| Ok(results.item(done.replace(done.get() + 1) % results.size())));
                operate(interpreter, *operator, replay, &mut operands)?
            }
            _ => return None,
        };
        operands.clear();
        operands.push(result);
        Some(operands)
    }
}

fn put_through(interpreter: &mut Interpreter, selections: &[Selection], operands: &mut Vec<Value>) -> Option<Value> {
    let (value, whole, levels) = (operands.pop()?, operands.remove(0), interpreter.levels.len());
    let (tracked, mut selectors) =
        (interpreter.levels.start_positions(&interpreter.cx, whole.clone()).ok()?, operands.drain(..));
    let selected = selections.iter().try_fold(tracked, |from, selection| {
        let &Selection::Through(p, is_dyadic) = selection else { return None };
        interpreter.primitive(p, is_dyadic.then(|| selectors.next()).flatten(), from, &Options::default()).ok()
    });
    let stopped = selected.and_then(|selected| interpreter.levels.stop_positions(selected));
    interpreter.levels.truncate(levels);
    let (positions, _, shadow) = stopped?;
    positions.replace(&interpreter.cx, whole, &shadow?, value).ok()
}

/// Calls what an operator makes of a function and any right operand, which comes before the arguments.
fn operate(interpreter: &mut Interpreter, operator: Operator, f: Value, operands: &mut Vec<Value>) -> Option<Value> {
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
#[inline]
pub fn one_item(cx: &Context, from: &Value, path: &[Level]) -> Option<Value> {
    let (last, above) = path.split_last()?;
    let container = path::read(cx, from.clone(), above).ok()?;
    let layout = container.layout();
    if let Some(at) = last.position(layout) {
        return Some(track::item(&container, at, &cx.numerics));
    }
    let is_one = !last.enters_items(layout) && last.locate(cx, layout).ok()?.is_item;
    is_one.then(|| last.read(cx, container).ok())?
}

#[inline]
pub fn with_path<T>(
    selections: &[Selection],
    operands: &[Value],
    work: impl FnOnce(&[Level]) -> Option<T>,
) -> Option<T> {
    match (selections, operands) {
        ([], _) => work(&[]),
        ([Selection::Fixed(level)], _) => work(std::slice::from_ref(level)),
        ([Selection::Items(1)], [at]) if let Some(at) = at.as_whole() => work(&[Level::At(smallvec![at])]),
        _ => work(&path_of(selections, operands)?),
    }
}

fn path_of(selections: &[Selection], mut operands: &[Value]) -> Option<Path> {
    let mut path = Path::new();
    for selection in selections {
        match *selection {
            Selection::Fixed(ref level) => path.push(level.clone()),
            Selection::Items(count) => {
                let items = operands.split_off(..count)?;
                path.push(match items.iter().map(Value::as_whole).collect() {
                    Some(positions) => Level::At(positions),
                    None => Level::Paired(brackets::list(items.to_vec()).ok()?),
                });
            }
            Selection::List => path.push(Level::Paired(operands.split_off_first()?.clone())),
            Selection::Call(primitive) => path.extend(Level::of_call(primitive, operands.split_off_first()?).ok()?),
            Selection::Through(..) => return None,
        }
    }
    Some(path)
}
