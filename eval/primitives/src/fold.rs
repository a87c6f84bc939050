//! Reduce and scan by a primitive, where a kernel can do it, and the identities of empty reductions.

use burin_array::arith::{Along, Fold, Lane, Reg, Walk, Window};
use burin_array::{Array, Context, Data, Kind, Layout, Type, Value, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;

use crate::append;
use crate::scalar::{self, Comparison, Conversion, Dyad, Plan, Term, settle};

/// `p/` along an axis. A vector gives the item itself. None means that `p` must be called item by item.
pub fn reduce(cx: &Context, p: Primitive, y: &Array, axis: usize) -> Option<Result<Value>> {
    if matches!(p, Primitive::Comma | Primitive::CommaBar) {
        return join_all(cx, y).transpose();
    }
    if let Some(result) = scalar::fold_few(&cx.numerics, p, y) {
        return Some(Ok(result));
    }
    let mut plan = Plan::new(cx);
    let term = plan.read(&y.clone().into(), Walk::default())?;
    Folding::new(&mut plan, p, term, y.layout(), axis)?.reduce(plan).transpose()
}

/// Whether `seed p/y` is `(p/y) p seed`. A seed of another kind could widen each step.
pub fn takes_seed_last(p: Primitive, seed: &Value, y: &Value) -> bool {
    let keeps_kind = y.kind().is_number() && y.type_of().promote(seed.type_of()).kind == y.kind();
    "+×⌈⌊".contains(p.glyph()) && seed.is_atom() && keeps_kind
}

/// Whether `seed p/y` gives the seed in the kind of `y`. Arithmetic on no floats still gives floats.
pub fn widens_seed(p: Primitive, seed: &Value, y: &Value) -> bool {
    y.size() == 0 && y.kind().is_float() && "+-×".contains(p.glyph()) && seed.is_atom() && seed.kind().is_exact()
}

/// Whether the items of `p\y`, found one by one, must be widened to the kind of `y`. A test gives Booleans after each
/// lane's first item, and they take that item's kind to keep the result uniform.
pub fn widens_scan(p: Primitive, y: &Value, scanned: &Value) -> bool {
    let mixes = scanned.kind() == Kind::Mixed && y.kind().is_number() && p.record().dyad.is_some_and(|it| it.pervasive);
    mixes && scanned.items().any(|item| matches!(item, Value::Bool(_)))
}

/// Simple vectors of one kind join alike from either end. From the left each is copied once, not once for each item.
fn join_all(cx: &Context, y: &Array) -> Result<Option<Value>> {
    let mut whole = y.item(0);
    let is_alike = |item: Value| item.rank() <= 1 && item.kind() == whole.kind() && !item.layout().has_labels();
    if y.rank() != 1 || y.len() < 2 || whole.kind().class().is_none() || !y.items().all(is_alike) {
        return Ok(None);
    }
    for item in y.items().skip(1) {
        cx.interrupt.check()?;
        append(cx, &mut whole, item)?;
    }
    Ok(Some(whole))
}

/// `p\` along an axis. None means that `p` must be called item by item.
pub fn scan(cx: &Context, p: Primitive, y: &Array, axis: usize) -> Option<Result<Value>> {
    let mut plan = Plan::new(cx);
    let term = plan.read(&y.clone().into(), Walk::default())?;
    let (fold, kind) = choose(p, term.of.kind).filter(|_| !y.is_empty() && y.shape()[axis] > 1)?;
    let along = Along::new(y.shape(), axis);
    let root = accumulating(&mut plan, fold, kind, term, along.len);
    let data = plan.graph.scan(cx, root, fold, along).transpose()?;
    Some(data.and_then(|data| finish(cx, y.layout().clone(), kind, data)))
}

/// `p/` of each window of `size` rows of a term, as a vector. None if there is no kernel, or a guard failed.
pub(crate) fn slide(mut plan: Plan<'_>, p: Primitive, term: Term, along: Along, size: usize) -> Option<Result<Value>> {
    let (fold, kind) = choose(p, term.of.kind)?;
    let root = accumulating(&mut plan, fold, kind, term, size);
    let data = plan.graph.slide(plan.cx, root, Window { fold, along, size }).transpose()?;
    Some(data.and_then(|data| finish(plan.cx, Layout::vector(data.len()), kind, data)))
}

/// The term in a lane that holds the fold of `count` of its items.
fn accumulating(plan: &mut Plan<'_>, fold: Fold, kind: Kind, mut term: Term, count: usize) -> Reg {
    let lane = match fold {
        Fold::Sum if kind.is_integer() => {
            let (least, most) = plan.measure(&mut term);
            if least.abs().max(most.abs()) * count as i128 <= i32::MAX.into() { Lane::I32 } else { Lane::I64 }
        }
        _ => lane(fold, kind, &term),
    };
    plan.in_lane(&term, lane)
}

/// What `p/` gives for no items, shaped like the prototype.
pub fn identity(cx: &Context, p: Primitive, prototype: &Value) -> Result<Value> {
    use Primitive::*;
    if matches!(p, Comma | CommaBar | DownShoe) {
        let sample = if prototype.is_atom() { prototype.clone() } else { prototype.prototype()? };
        return Array::empty(Layout::vector(0), sample).map(Value::from);
    }
    let number = match p.record().identity {
        Some("$t") => Value::Bool(true),
        Some("$f") => Value::Bool(false),
        Some("0") => scalar::weak(0),
        Some("1") => scalar::weak(1),
        Some("∞") => Value::Float(f64::INFINITY, Type::weak(cx.numerics.default_float())),
        Some("¯∞") => Value::Float(f64::NEG_INFINITY, Type::weak(cx.numerics.default_float())),
        _ => bail!(Domain, "{} has no identity, so it can't reduce an empty axis", p.glyph()),
    };
    like(cx, p, &number, prototype)
}

/// The number in the structure and the kinds of a prototype.
fn like(cx: &Context, p: Primitive, number: &Value, prototype: &Value) -> Result<Value> {
    match (prototype, number) {
        (Value::Array(array), _) if array.is_empty() => {
            Array::empty(array.layout().clone(), like(cx, p, number, &array.prototype()?)?).map(Value::from)
        }
        (Value::Array(array), _) => {
            let items = limits::try_collect(array.items().map(|item| like(cx, p, number, &item)))?;
            Array::from_items(array.layout().clone(), items).map(Value::from)
        }
        (_, Value::Bool(_)) => Ok(number.clone()),
        (Value::Bool(_), &Value::Int(bit, _)) if matches!(p, Primitive::Vee | Primitive::Wedge) => {
            Ok(Value::Bool(bit == 1))
        }
        _ => {
            let kind = if prototype.kind().is_number() { prototype.kind() } else { cx.numerics.default_float() };
            scalar::dyad(cx, Dyad::Add, Value::zero(kind), number.clone())
        }
    }
}

/// A reduction of a term that a plan has yet to compute.
pub(crate) struct Folding {
    pub root: Reg,
    pub fold: Fold,
    pub along: Along,
    kind: Kind,
    layout: Layout,
}

impl Folding {
    pub fn new(plan: &mut Plan<'_>, p: Primitive, term: Term, layout: &Layout, axis: usize) -> Option<Self> {
        let (fold, kind) = choose(p, term.of.kind).filter(|_| layout.count() > 0 && layout.shape()[axis] > 1)?;
        let root = if fold == Fold::Sum { plan.as_it_is(&term) } else { plan.in_lane(&term, lane(fold, kind, &term)) };
        let rest = if layout.rank() == 1 { Layout::scalar() } else { layout.without_axis(axis) };
        Some(Self { root, fold, along: Along::new(layout.shape(), axis), kind, layout: rest })
    }

    /// None if a guard of the plan failed.
    pub fn reduce(self, plan: Plan<'_>) -> Result<Option<Value>> {
        let Some(data) = plan.graph.fold(plan.cx, self.root, self.fold, self.along)? else { return Ok(None) };
        let result = finish(plan.cx, self.layout, self.kind, data)?;
        Ok(Some(if result.rank() == 0 { result.item(0) } else { result }))
    }
}

/// The kernel for a primitive on items of a kind, and the kind of its results.
pub(crate) fn choose(p: Primitive, kind: Kind) -> Option<(Fold, Kind)> {
    let arithmetic = if kind == Kind::Bool { Kind::Int } else { kind };
    Some(match (Dyad::of(p)?, kind) {
        // Each 16-bit result is rounded, which a kernel that regroups can't do.
        (_, Kind::Char) | (Dyad::Add | Dyad::Multiply, Kind::F16) => return None,
        (Dyad::Add, _) => (Fold::Sum, arithmetic),
        (Dyad::Multiply, _) => (Fold::Product, arithmetic),
        (_, Kind::C64) => return None,
        (Dyad::Min, _) | (Dyad::Lcm, Kind::Bool) => (Fold::Min, kind),
        (Dyad::Max, _) | (Dyad::Gcd, Kind::Bool) => (Fold::Max, kind),
        (Dyad::Compare(Comparison::NotEqual), Kind::Bool) => (Fold::Parity, kind),
        _ => return None,
    })
}

fn lane(fold: Fold, kind: Kind, term: &Term) -> Lane {
    match fold {
        _ if !kind.is_integer() => Lane::of(kind),
        Fold::Min | Fold::Max => term.lane().max(Lane::I32),
        _ => Lane::I64,
    }
}

/// Integers are folded as ordinary ones of 64 bits, and wrap to their own width afterwards.
fn finish(cx: &Context, layout: Layout, kind: Kind, data: Data) -> Result<Value> {
    match kind {
        Kind::Int if cx.numerics.int_width() != Kind::I64 => {
            let narrow = finish(cx, layout, cx.numerics.int_width(), data)?;
            scalar::convert(cx, Conversion::To(kind), narrow)
        }
        _ if kind.is_fixed() => scalar::convert(cx, Conversion::To(kind), settle(cx, layout, Kind::Int, data)?),
        _ => settle(cx, layout, kind, data),
    }
}
