//! Computing a lazy value: choosing the nodes to store, and making one pass for each.

use std::rc::Rc;

use burin_array::arith::{Along, Fold, View, Walk};
use burin_array::{Array, Context, Kind, Layout, Positions, Value, limits};
use burin_eval_core::{Result, error};
use burin_glyphs::bpl::Primitive;
use rustc_hash::FxHashMap;

use super::compile::Compiler;
use super::lazy::{Node, Op};
use super::{Blamed, Stop, suits};
use crate::fold::{self, Folding};
use crate::scalar::{self, Dyad, Plan, Term};

const NO_KERNEL: Stop = Stop::Declined("a call with no kernel for its arguments");

/// Stores a node, and adds the compiled loops that it ran to `loops`.
pub fn run(cx: &Context, compiler: &mut Compiler, root: &Rc<Node>, loops: &mut usize) -> Result<(), Stop> {
    // Each is let go as soon as it is stored, so that the last pass to read it can overwrite it.
    to_store(root).into_iter().try_for_each(|node| store(cx, compiler, &node, loops))
}

/// How the nodes above use a node.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: usize,
    /// The nearest node above that is stored or that rearranges. Uses that agree on it read the same items together.
    reader: Option<usize>,
    /// Whether they don't agree.
    is_scattered: bool,
    is_repeated: bool,
    is_partly_read: bool,
    /// Whether one is a view that spreads it along the rows that it folds, in a pass that stores every position.
    is_spread: bool,
}

/// The nodes that end a pass, each after those that it reads. The root is the last.
fn to_store(root: &Rc<Node>) -> Vec<Rc<Node>> {
    let (order, places) = operands_first(root);
    let (mut uses, mut stored) = (vec![Uses::default(); order.len()], Vec::new());
    for (at, node) in order.iter().enumerate().rev().filter(|(_, node)| !node.is_stored()) {
        let (op, own) = (node.op.borrow(), uses[at]);
        let is_needed_later = Rc::strong_count(node) > own.count + 1;
        let is_stored = match *op {
            _ if node.is_atom || at + 1 == order.len() => true,
            Op::View(..) => false,
            Op::Fold(..) if own.is_spread => is_needed_later || own.count > 1,
            Op::Fold(..) if node.short_window().is_none() => true,
            Op::Fold(..) => is_needed_later || own.is_scattered || own.is_repeated || own.is_partly_read,
            _ if own.is_repeated || own.is_partly_read && node.facts.may_fail => true,
            _ => (own.is_scattered || is_needed_later) && node.facts.cost > 1,
        };
        stored.extend(is_stored.then(|| node.clone()));
        let mut own = if is_stored { Uses { reader: Some(at), ..Uses::default() } } else { own };
        let is_mapped = |reader: usize| matches!(*order[reader].op.borrow(), Op::Monad(..) | Op::Dyad(..));
        let spreads =
            !own.is_scattered && !is_needed_later && own.reader.is_some_and(is_mapped) && node.spreading().is_some();
        if let (Op::View(_, y) | Op::Unrolled(.., y), false) = (&*op, spreads) {
            own.reader = Some(at);
            own.is_scattered |= is_needed_later && !is_stored;
            own.is_repeated |= node.count > y.count;
            own.is_partly_read |= matches!(*op, Op::View(..));
        }
        for operand in op.operands() {
            let theirs = &mut uses[places[&Rc::as_ptr(operand)]];
            theirs.count += 1;
            theirs.is_spread |= spreads;
            theirs.is_scattered |= own.is_scattered || theirs.reader.is_some_and(|it| Some(it) != own.reader);
            theirs.reader = own.reader;
            theirs.is_repeated |= own.is_repeated;
            theirs.is_partly_read |= own.is_partly_read;
        }
    }
    stored.reverse();
    stored
}

type Places = FxHashMap<*const Node, usize>;

/// Every node once, in the order of evaluation, and where each is in that order.
fn operands_first(root: &Rc<Node>) -> (Vec<Rc<Node>>, Places) {
    fn visit(node: &Rc<Node>, order: &mut Vec<Rc<Node>>, places: &mut Places) {
        if !places.contains_key(&Rc::as_ptr(node)) {
            node.op.borrow().operands().into_iter().for_each(|operand| visit(operand, order, places));
            places.insert(Rc::as_ptr(node), order.len());
            order.push(node.clone());
        }
    }
    let (mut order, mut places) = Default::default();
    visit(root, &mut order, &mut places);
    (order, places)
}

/// The glyphs of the calls that are waiting, and the most items that any of them takes.
pub fn describe(root: &Rc<Node>) -> (String, usize) {
    let (mut order, _) = operands_first(root);
    let items = order.iter().map(|node| node.count).max().unwrap_or(0);
    order.retain(|node| !node.is_stored());
    let slash = |node: &Node| matches!(*node.op.borrow(), Op::Fold(..) | Op::Unrolled(..)).then_some('/');
    (order.iter().flat_map(|node| [node.glyph, slash(node)]).flatten().collect(), items)
}

/// See [`super::Lazy::room`].
pub fn room(root: &Rc<Node>) -> (usize, usize) {
    let temporary = to_store(root).iter().rev().skip(1).map(|node| node.count).max();
    let read = operands_first(root).0.iter().filter(|node| node.is_stored()).map(|node| node.count).max();
    (temporary.unwrap_or(0), read.unwrap_or(0))
}

fn store(cx: &Context, compiler: &mut Compiler, node: &Node, loops: &mut usize) -> Result<(), Stop> {
    let (op, layout) = (node.op.borrow().clone(), Layout::vector(node.count));
    let is_slice = |view: &View, y: &Node| y.is_stored() && whole(view).is_straight();
    match &op {
        Op::Stored(_) => return Ok(()),
        // These are no work for a kernel.
        Op::View(view, y) if is_slice(view, y) => return by_calls(cx, node).map(drop).map_err(|it| it.0.into()),
        Op::Monad(..) | Op::Dyad(..) if node.is_atom && !node.facts.may_fail => {
            return by_calls(cx, node).map(drop).map_err(|it| it.0.into());
        }
        _ => {}
    }
    let is_mapped = !matches!(op, Op::Fold(..));
    let mut pass =
        Pass { plan: Plan::new(cx), compiler, loops, is_mapped, views: Vec::new(), terms: FxHashMap::default() };
    let term = match &op {
        Op::Fold(p, along, y) if let Some((source, own)) = y.sliding(*along) => {
            let term = pass.term(&source, &Walk::default())?;
            keep(cx, node, fold::slide(pass.plan, *p, term, own, along.len).ok_or(NO_KERNEL)??);
            return Ok(());
        }
        Op::Fold(.., y) => pass.term(y, &Walk::default())?,
        _ => pass.compute(node, &Walk::default())?,
    };
    let (mut plan, fold) = (pass.plan, if let Op::Fold(p, along, _) = op { Some((p, along)) } else { None });
    drop(op);
    if plan.is_sure() {
        // With its operands gone, the plan may find that it alone holds their items, and overwrite them.
        node.op.replace(Op::Stored(Value::Bool(false)));
    }
    let result = if let Some((p, along)) = fold {
        let whole = Layout::plain(&along.shape());
        let mut folding = Folding::new(&mut plan, p, term, &whole, 1).ok_or(NO_KERNEL)?;
        let sums = folding.fold == Fold::Sum && along.takes_sums(&plan.graph);
        *loops += compiler.compile(&mut plan.graph, &mut folding.root, sums, whole.count());
        folding.reduce(plan)?
    } else {
        let mut root = plan.root(&term);
        *loops += compiler.compile(&mut plan.graph, &mut root, false, node.count);
        let stored = plan.store(root, term.of.kind, &layout)?;
        if stored.is_some() && term.of.kind == Kind::Int {
            node.range.set(term.range());
        }
        stored
    };
    keep(cx, node, result.ok_or(Stop::Declined("a value outside its kind"))?);
    Ok(())
}

fn keep(cx: &Context, node: &Node, value: Value) -> Value {
    let value = match value {
        Value::Array(array) if node.is_atom => array.atom(0, &cx.numerics),
        value => value,
    };
    node.op.replace(Op::Stored(value.clone()));
    value
}

fn whole(view: &View) -> Walk {
    Walk::default().through(view).expect("a straight walk can follow any view")
}

/// One pass over the positions of a node.
struct Pass<'a, 'b> {
    plan: Plan<'a>,
    compiler: &'b mut Compiler,
    loops: &'b mut usize,
    /// Whether its root is stored, and not folded.
    is_mapped: bool,
    /// The views between the root and the node being planned, outermost first.
    views: Vec<Rc<View>>,
    /// By the address of a node or of a stored array.
    terms: FxHashMap<(usize, Walk), Term>,
}

impl Pass<'_, '_> {
    /// The items of a node that a walk reads.
    fn term(&mut self, node: &Node, walk: &Walk) -> Result<Term, Stop> {
        let address = match &*node.op.borrow() {
            Op::Stored(Value::Array(array)) => array.address(),
            _ => std::ptr::from_ref(node).addr(),
        };
        if let Some(term) = self.terms.get(&(address, walk.clone())) {
            return Ok(term.clone());
        }
        let term = self.compute(node, walk)?;
        self.terms.insert((address, walk.clone()), term.clone());
        Ok(term)
    }

    fn compute(&mut self, node: &Node, walk: &Walk) -> Result<Term, Stop> {
        let op = node.op.borrow().clone();
        let term = match &op {
            Op::Stored(value) => self.plan.read(value, walk.clone()).map(|it| it.within(node.range.get())),
            Op::Monad(f, y) => {
                let y = self.term(y, walk)?;
                self.plan.monad(*f, y)
            }
            Op::Dyad(f, x, y) => {
                let (y, x) = (self.term(y, walk)?, self.term(x, walk)?);
                self.plan.dyad(*f, x, y)
            }
            Op::View(..) if let Some(term) = self.spread(node)? => Some(term),
            Op::View(view, y) if let Some(term) = self.viewed(view.clone(), y)? => Some(term),
            Op::Unrolled(p, along, y) if let Some(term) = self.unrolled(*p, *along, y)? => Some(term),
            Op::Fold(..)
                if let Some((source, window)) = node.short_window().filter(|_| *walk == Walk::default())
                    && let Op::Stored(Value::Array(array)) = &*source.op.borrow() =>
            {
                self.plan.read_windows(array, window)
            }
            Op::View(..) | Op::Unrolled(..) | Op::Fold(..) => {
                store(self.plan.cx, self.compiler, node, self.loops)?;
                // That frees its operands, whose addresses may be used again.
                self.terms.clear();
                return self.compute(node, walk);
            }
        };
        let mut term = term.filter(|term| suits(term.of.kind)).ok_or(NO_KERNEL)?;
        term.of.weak &= node.is_atom;
        Ok(term)
    }

    /// None unless the node spreads a fold that this pass can do.
    fn spread(&mut self, node: &Node) -> Result<Option<Term>, Stop> {
        let Some((y, fold, along)) = node.spreading().filter(|_| self.is_mapped && self.views.is_empty()) else {
            return Ok(None);
        };
        let rows = self.term(&y, &Walk::default())?;
        Ok(self.plan.spread(&rows, fold, along))
    }

    /// None if no walk can follow this view and then those above it.
    fn viewed(&mut self, view: Rc<View>, y: &Node) -> Result<Option<Term>, Stop> {
        let Some(walk) = self.views.iter().rev().try_fold(whole(&view), |walk, view| walk.through(view)) else {
            return Ok(None);
        };
        self.views.push(view);
        let term = self.term(y, &walk)?;
        self.views.pop();
        Ok(Some(term))
    }

    fn unrolled(&mut self, p: Primitive, along: Along, y: &Node) -> Result<Option<Term>, Stop> {
        let mut total = None;
        for at in (0..along.len).rev() {
            let slice = View::along(&along.shape(), 1, Positions::range(at, 1));
            let Some(slice) = self.viewed(slice.into(), y)? else { return Ok(None) };
            total = Some(match total {
                Some(total) => Dyad::of(p).and_then(|f| self.plan.dyad(f, slice, total)).ok_or(NO_KERNEL)?,
                None => slice,
            });
        }
        Ok(total)
    }
}

/// Stores a node and all below it, with one call for each. These calls take any kind, and raise any error.
pub fn by_calls(cx: &Context, node: &Node) -> Result<Value, Blamed> {
    let flat = |operand: &Node| match by_calls(cx, operand)? {
        Value::Array(array) => Ok::<_, Blamed>(array.with_layout(Layout::vector(operand.count)).into()),
        atom => Ok(atom),
    };
    let op = node.op.borrow().clone();
    let result = match &op {
        Op::Stored(value) => return Ok(value.clone()),
        Op::Monad(f, y) => scalar::monad(cx, *f, flat(y)?),
        Op::Dyad(f, x, y) => {
            let y = flat(y)?;
            scalar::dyad(cx, *f, flat(x)?, y)
        }
        Op::View(view, y) => select(flat(y)?, &whole(view), node.count),
        Op::Fold(p, along, y) | Op::Unrolled(p, along, y) => reduce(cx, *p, *along, flat(y)?),
    };
    Ok(keep(cx, node, result.map_err(|error| (error, Some(node.site)))?))
}

fn select(y: Value, walk: &Walk, count: usize) -> Result<Value> {
    let (y, layout, first) = (y.into_array()?, Layout::vector(count), walk.position(0));
    Ok(Value::from(match walk.is_straight() {
        true => y.slice(layout, first..first + count)?,
        false => y.select(layout, &limits::collect((0..count).map(|at| walk.position(at)))?)?,
    }))
}

fn reduce(cx: &Context, p: Primitive, along: Along, y: Value) -> Result<Value> {
    let (Along { outer, len, inner }, y) = (along, y.into_array()?.with_layout(Layout::plain(&along.shape())));
    if let Some(result) = fold::reduce(cx, p, &y, 1) {
        return result;
    }
    let f = Dyad::of(p).ok_or_else(|| error!(Domain, "{} doesn't pervade", p.glyph()))?;
    let lane = |lane: usize| {
        let item = |at: usize| y.atom((lane / inner * len + at) * inner + lane % inner, &cx.numerics);
        (0..len - 1).try_rfold(item(len - 1), |total, at| {
            cx.interrupt.check()?;
            scalar::dyad(cx, f, item(at), total)
        })
    };
    Ok(Array::list(limits::try_collect((0..outer * inner).map(lane))?)?.into())
}
