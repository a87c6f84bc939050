//! Values that have yet to be computed, and the pervasive calls and folds that make more of them.
//!
//! Nothing here does any work on items. Each method gives None for a call that must be made in the usual way, which is
//! also how every error of shape is found.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use burin_array::arith::{Along, Fold, View, Walk, Window};
use burin_array::{Context, Kind, Layout, Type, Value, limits};
use burin_glyphs::bpl::Primitive;
use smallvec::{SmallVec, smallvec};

use super::{passes, suits};
use crate::fold::choose;
use crate::scalar::{Conversion, Dyad, Monad, Plan, Term};

/// An atom, or a simple array that has both axes and items.
#[derive(Clone)]
pub struct Lazy {
    pub(super) layout: Layout,
    pub(super) node: Rc<Node>,
}

/// Who is making a call.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub cx: &'a Context,
    /// A number that comes back with any error that the call turns out to raise.
    pub site: usize,
}

#[derive(Clone, Copy)]
pub enum Pervasive {
    Primitive(Primitive),
    Inverse(Primitive),
    Convert(Conversion),
}

/// Items in row-major order. A node has no shape, so that reshaping is free.
pub(super) struct Node {
    pub op: RefCell<Op>,
    pub count: usize,
    pub is_atom: bool,
    pub of: Type,
    pub glyph: Option<char>,
    pub site: usize,
    pub facts: Facts,
    /// Bounds on its integers, as far as the pass that stored it knew them.
    pub range: Cell<(i64, i64)>,
}

/// An operand of a pervasive call is an atom, or has as many items as the result.
#[derive(Clone)]
pub(super) enum Op {
    Stored(Value),
    Monad(Monad, Rc<Node>),
    Dyad(Dyad, Rc<Node>, Rc<Node>),
    View(Rc<View>, Rc<Node>),
    /// A fold by its kernel, which ends a pass.
    Fold(Primitive, Along, Rc<Node>),
    /// A fold along a short axis, as a call between each slice and the next. The pass goes on.
    Unrolled(Primitive, Along, Rc<Node>),
}

/// What is true of a node together with those that it is computed from.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// Whether some item could be an error, or have another kind than the one foreseen.
    pub may_fail: bool,
    /// Whether it reads some item more than once.
    pub repeats: bool,
    /// Roughly how many additions an item takes, beyond those of earlier passes.
    pub cost: usize,
    pub calls: usize,
    pub depth: usize,
}

/// Planning recurses through the graph.
const MOST_DEPTH: usize = 200;

/// The longest axis that is unrolled, and the most steps that may come of it.
const MOST_SLICES: usize = 64;
const MOST_UNROLLED: usize = 400;

/// Slices with fewer items than this don't repay planning each.
const LEAST_SLICE: usize = 64;

/// Along an axis this short, even the fold of a stored array is quicker unrolled.
const FEW_SLICES: usize = 4;

impl Lazy {
    /// A value that is already computed.
    pub fn of(value: &Value) -> Option<Self> {
        let is_plain = match value {
            Value::Array(array) => array.rank() > 0 && !array.is_empty() && array.renderer().is_none(),
            other => !matches!(other, Value::Tracked(_)),
        };
        let op = (is_plain && suits(value.kind())).then(|| Op::Stored(value.clone()))?;
        Self::new(value.layout().clone(), op, value.type_of(), None, 0, Facts::default())
    }

    pub(super) fn new(
        layout: Layout,
        op: Op,
        of: Type,
        glyph: Option<char>,
        site: usize,
        facts: Facts,
    ) -> Option<Self> {
        let (count, is_atom) = (layout.count(), layout.rank() == 0);
        let fits = count > 0 && facts.depth <= MOST_DEPTH && limits::check_layout(&layout).is_ok();
        let facts = Facts { cost: if is_atom { 0 } else { facts.cost }, ..facts };
        let node =
            Node { op: RefCell::new(op), count, is_atom, of, glyph, site, facts, range: (i64::MIN, i64::MAX).into() };
        (fits && suits(of.kind)).then(|| Self { layout, node: Rc::new(node) })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether computing it could raise an error, or give another kind than the one foreseen.
    pub fn may_fail(&self) -> bool {
        self.node.facts().may_fail
    }

    /// Whether it reads some item more than once, as windows and stretched arguments do.
    pub fn repeats(&self) -> bool {
        self.node.facts().repeats
    }

    /// How many calls are waiting in it.
    pub fn calls(&self) -> usize {
        self.node.facts().calls
    }

    /// The size of the largest temporary array that computing it would need, and that of the largest that it reads.
    pub fn room(&self) -> (usize, usize) {
        passes::room(&self.node)
    }

    /// Its value, if nothing is left to compute.
    pub fn stored(&self) -> Option<Value> {
        match &*self.node.op.borrow() {
            Op::Stored(Value::Array(array)) if array.layout() != &self.layout => {
                Some(array.clone().with_layout(self.layout.clone()).into())
            }
            Op::Stored(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub(super) fn into_stored(self) -> Value {
        self.stored().expect("the passes have run")
    }

    pub fn pervade(caller: Caller, f: Pervasive, x: Option<Self>, y: Self) -> Option<Self> {
        let glyph = if let Pervasive::Primitive(p) | Pervasive::Inverse(p) = f { Some(p.glyph()) } else { None };
        let mut plan = Plan::new(caller.cx);
        let right = y.node.stand_in(&mut plan)?;
        let (layout, op, term, cost) = match (f, x) {
            (f, None) => {
                let f = match f {
                    Pervasive::Primitive(p) => Monad::of(p)?,
                    Pervasive::Convert(to) => Monad::Convert(to),
                    Pervasive::Inverse(_) => return None,
                };
                (y.layout, Op::Monad(f, y.node), plan.monad(f, right)?, 2)
            }
            (f, Some(x)) => {
                let f = match f {
                    Pervasive::Primitive(p) => Dyad::of(p)?,
                    Pervasive::Inverse(Primitive::Circle) => Dyad::Circular(true),
                    _ => return None,
                };
                let (left, (layout, x, y)) = (x.node.stand_in(&mut plan)?, Self::agreed(x, y)?);
                let is_cheap = matches!(f, Dyad::Add | Dyad::Subtract | Dyad::Multiply | Dyad::Min | Dyad::Max);
                (layout, Op::Dyad(f, x.node, y.node), plan.dyad(f, left, right)?, if is_cheap { 1 } else { 2 })
            }
        };
        let facts = op.facts(&plan, cost);
        let of = if layout.rank() == 0 { term.of } else { Type::strong(term.of.kind) };
        Self::new(layout, op, of, glyph, caller.site, facts)
    }

    /// `p/` along an axis.
    pub fn fold(self, caller: Caller, p: Primitive, axis: usize) -> Option<Self> {
        let (f, along, own) = (Dyad::of(p)?, Along::new(self.layout.shape(), axis), self.node.facts());
        if along.len == 1 {
            return self.at(axis, 0);
        }
        let (layout, kernel) = (self.layout.without_axis(axis), choose(p, self.node.of.kind));
        let may_unroll = along.len <= MOST_SLICES && along.len * own.cost.min(MOST_UNROLLED) <= MOST_UNROLLED;
        let slides = along.len > 2 * FEW_SLICES && self.node.sliding(along).is_some();
        let gains = !slides && (along.len <= FEW_SLICES || along.inner >= LEAST_SLICE || own.repeats);
        let mut plan = Plan::new(caller.cx);
        let (op, kind) = match kernel {
            Some((_, kind)) if !(may_unroll && gains && layout.count() >= LEAST_SLICE) => {
                (Op::Fold(p, along, self.node), kind)
            }
            _ if !may_unroll || layout.rank() == 0 => return None,
            _ => {
                let slice = self.node.stand_in(&mut plan)?;
                let total = (1..along.len).try_fold(slice.clone(), |total, _| plan.dyad(f, slice.clone(), total))?;
                (Op::Unrolled(p, along, self.node), total.of.kind)
            }
        };
        let cost = if matches!(op, Op::Fold(..)) { 0 } else { along.len * (own.cost + 1) };
        let facts = Facts { cost, repeats: false, ..op.facts(&plan, 0) };
        Self::new(layout, op, Type::strong(kind), Some(p.glyph()), caller.site, facts)
    }
}

impl Node {
    pub fn is_stored(&self) -> bool {
        matches!(*self.op.borrow(), Op::Stored(_))
    }

    pub fn facts(&self) -> Facts {
        if self.is_stored() { Facts::default() } else { self.facts }
    }

    /// If its items along an axis are a sliding window, the node and the axis that the window slides along.
    pub fn sliding(&self, along: Along) -> Option<(Rc<Self>, Along)> {
        if let Op::View(view, y) = &*self.op.borrow() { Some((y.clone(), view.sliding(along)?)) } else { None }
    }

    /// If it is the fold of a short window of floats, which needn't end a pass, the node that the window slides over.
    pub fn short_window(&self) -> Option<(Rc<Self>, Window)> {
        let Op::Fold(p, along, y) = &*self.op.borrow() else { return None };
        let (source, own) = y.sliding(*along).filter(|_| y.of.kind == Kind::F64)?;
        let window = Window { fold: choose(*p, Kind::F64)?.0, along: own, size: along.len };
        window.is_short().then_some((source, window))
    }

    /// If it repeats the fold of each short row of floats along that row, which needn't end a pass, the node folded.
    pub fn spreading(&self) -> Option<(Rc<Self>, Fold, Along)> {
        let Op::View(view, totals) = &*self.op.borrow() else { return None };
        let Op::Fold(p, along, y) = &*totals.op.borrow() else { return None };
        let suits =
            y.of.kind == Kind::F64 && along.can_spread() && self.count == y.count && y.sliding(*along).is_none();
        let is_spread =
            suits && Walk::default().through(view)? == Walk::new([(along.outer, 1), (along.len, 0)].into_iter());
        is_spread.then_some((y.clone(), choose(*p, Kind::F64)?.0, *along))
    }

    /// A term of the same type, from which a plan can tell the type of a call and whether it may fail.
    fn stand_in(&self, plan: &mut Plan<'_>) -> Option<Term> {
        match &*self.op.borrow() {
            Op::Stored(atom) if self.is_atom => plan.read(atom, Walk::default()),
            Op::Stored(array) => Some(plan.stand_in(array.type_of())),
            _ => Some(plan.stand_in(self.of)),
        }
    }
}

impl Op {
    /// Right before left, as they are evaluated.
    pub fn operands(&self) -> SmallVec<[&Rc<Node>; 2]> {
        match self {
            Self::Stored(_) => smallvec![],
            Self::Monad(_, y) | Self::View(_, y) | Self::Fold(.., y) | Self::Unrolled(.., y) => smallvec![y],
            Self::Dyad(_, x, y) => smallvec![y, x],
        }
    }

    /// The facts of a call, given its plan on stand-ins and its own cost.
    fn facts(&self, plan: &Plan<'_>, cost: usize) -> Facts {
        let own = Facts { may_fail: !plan.is_sure(), repeats: false, cost, calls: 1, depth: 1 };
        self.operands().into_iter().map(|it| it.facts()).fold(own, |all, it| Facts {
            may_fail: all.may_fail || it.may_fail,
            repeats: all.repeats || it.repeats,
            cost: all.cost.saturating_add(it.cost),
            calls: all.calls.saturating_add(it.calls),
            depth: all.depth.max(it.depth + 1),
        })
    }
}
