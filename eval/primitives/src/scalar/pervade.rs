//! Carrying a pervasive function through arrays: by kernels where they apply, and otherwise item by item.

use burin_array::arith::Walk;
use burin_array::{Array, Axis, Complex, Context, FILL, Kind, Layout, Pairing, Ratio, Value, agree, limits};
use burin_eval_core::{Result, bail};

use super::{Dyad, Monad, Plan, atom};
use crate::Options;

pub fn monad(cx: &Context, f: Monad, y: Value) -> Result<Value> {
    Pervader { cx, options: None, is_sample: false }.monad(f, y)
}

pub fn dyad(cx: &Context, f: Dyad, x: Value, y: Value) -> Result<Value> {
    Pervader { cx, options: None, is_sample: false }.dyad(f, x, y)
}

/// With axes, those of the lower rank's argument pair with the chosen axes of the other. At equal ranks the right
/// moves.
#[inline]
pub fn dyad_with(cx: &Context, f: Dyad, mut x: Value, mut y: Value, options: &Options) -> Result<Value> {
    if let Some(axes) = &options.axes {
        if x.rank() < y.rank() {
            x = spread(cx, x, y.layout(), axes)?;
        } else {
            y = spread(cx, y, x.layout(), axes)?;
        }
    }
    Pervader { cx, options: options.fill.as_ref().and(Some(options)), is_sample: false }.dyad(f, x, y)
}

/// Moves a value's axes to the chosen places in a layout, with axes of length 1 between.
fn spread(cx: &Context, value: Value, over: &Layout, axes: &Value) -> Result<Value> {
    let places = crate::axes(over, axes)?;
    if places.len() != value.rank() {
        bail!(Length, "⍠ needs one axis for each of the shape {}, not {}", value.layout(), places.len());
    }
    if places.is_empty() {
        return Ok(value);
    }
    let mut order: Vec<usize> = (0..places.len()).collect();
    order.sort_by_key(|&axis| places[axis]);
    let axis_at = |place: usize| match places.iter().position(|&it| it == place).map(|own| value.layout().axis(own)) {
        // Names would pair the axes anew.
        Some(axis) if over.has_names() => Axis { name: None, ..axis },
        axis => axis.unwrap_or(Axis::plain(1)),
    };
    let layout = (0..over.rank()).map(axis_at).collect();
    let moved = if places.is_sorted() { value } else { crate::permute(cx, &value, &order)? };
    Ok(moved.into_array()?.with_layout(layout).into())
}

/// The layout of a result, and how to read each argument for it, unless positions pair by key.
#[inline]
fn line_up(x: &Layout, y: &Layout) -> Result<(Layout, Option<[Walk; 2]>)> {
    if x.rank() == 0 || y.rank() == 0 || x == y {
        return Ok((if x.rank() == 0 { y } else { x }.clone(), Some(Default::default())));
    }
    let agreed = agree(x, y)?;
    limits::check_layout(&agreed.layout)?;
    let walks = Walk::along(&agreed.layout, x, &agreed.left).zip(Walk::along(&agreed.layout, y, &agreed.right));
    Ok((agreed.layout, walks.map(Into::into)))
}

#[derive(Clone, Copy)]
struct Pervader<'a> {
    cx: &'a Context,
    /// Present if they choose what a missing key reads.
    options: Option<&'a Options>,
    /// Whether the arguments are prototypes, so that only the kinds of the results matter.
    is_sample: bool,
}

impl Pervader<'_> {
    fn monad(self, f: Monad, y: Value) -> Result<Value> {
        let Value::Array(array) = &y else {
            return self.atom(&y, &y, f.result_kind(), |_, y| atom::monad(self.cx, f, y));
        };
        let layout = array.layout().clone();
        if array.is_empty() {
            return self.empty(layout, self.sampler().monad(f, array.prototype()?)?);
        }
        let mut plan = Plan::new(self.cx);
        if !self.is_sample
            && let Some(term) = plan.read(&y, Walk::default()).and_then(|y| plan.monad(f, y))
        {
            let root = plan.root(&term);
            if plan.is_sure() {
                drop(y);
                return plan.store_surely(root, term.of.kind, layout);
            }
            if let Some(result) = plan.store(root, term.of.kind, &layout)? {
                return Ok(result);
            }
        }
        self.each(layout, |at| self.monad(f, self.item(&y, at)?))
    }

    fn dyad(self, f: Dyad, x: Value, y: Value) -> Result<Value> {
        if x.is_atom() && y.is_atom() {
            return self.atom(&x, &y, f.result_kind(), |x, y| atom::dyad(self.cx, f, x, y));
        }
        let (layout, walks) = line_up(x.layout(), y.layout())?;
        if layout.count() == 0 {
            let sample = |it: &Value| if it.is_atom() { Ok(it.clone()) } else { it.prototype() };
            return self.empty(layout, self.sampler().dyad(f, sample(&x)?, sample(&y)?)?);
        }
        if let Some(options) = self.options {
            for keyed in [&x, &y].into_iter().filter(|it| it.layout().has_labels()) {
                options.fill_for(keyed.kind())?;
            }
        }
        let Some([x_walk, y_walk]) = walks else { return self.by_key(f, x, y) };
        let mut plan = Plan::new(self.cx);
        if !self.is_sample
            && let Some(term) = (|| {
                let (x, y) = (plan.read(&x, x_walk)?, plan.read(&y, y_walk)?);
                plan.dyad(f, x, y)
            })()
        {
            let root = plan.root(&term);
            // With the arguments gone, the plan may find that it alone holds their items, and overwrite them.
            if plan.is_sure() {
                drop((x, y));
                return plan.store_surely(root, term.of.kind, layout);
            }
            if let Some(result) = plan.store(root, term.of.kind, &layout)? {
                return Ok(result);
            }
        }
        self.pairs(f, &x, &y, &Pairing::new(x.layout(), y.layout())?)
    }

    /// Uniform arrays are put in line first, so that the kernels apply.
    fn by_key(self, f: Dyad, x: Value, y: Value) -> Result<Value> {
        let pairing = Pairing::new(x.layout(), y.layout())?;
        if self.options.is_some() || x.kind() == Kind::Mixed || y.kind() == Kind::Mixed {
            return self.pairs(f, &x, &y, &pairing);
        }
        let aligned = |value: Value, side: fn((usize, usize)) -> usize| {
            let positions = limits::collect((0..pairing.layout.count()).map(|at| side(pairing.get(at))))?;
            value.into_array()?.select(pairing.layout.clone(), &positions).map(Value::from)
        };
        self.dyad(f, aligned(x, |at| at.0)?, aligned(y, |at| at.1)?)
    }

    fn pairs(self, f: Dyad, x: &Value, y: &Value, pairing: &Pairing) -> Result<Value> {
        self.each(pairing.layout.clone(), |at| {
            let (left, right) = pairing.get(at);
            self.dyad(f, self.item(x, left)?, self.item(y, right)?)
        })
    }

    fn each(self, layout: Layout, item: impl Fn(usize) -> Result<Value>) -> Result<Value> {
        let items = limits::try_collect((0..layout.count()).map(|at| {
            self.cx.interrupt.check()?;
            item(at)
        }))?;
        Array::from_items(layout, items).map(Value::from)
    }

    fn item(self, of: &Value, at: usize) -> Result<Value> {
        match of {
            Value::Array(array) if at == FILL => {
                let chosen = self.options.map_or(Ok(None), |options| options.fill_for(array.kind()))?;
                chosen.map_or_else(|| array.prototype(), Ok)
            }
            Value::Array(array) => Ok(array.atom(at, &self.cx.numerics)),
            atom => Ok(atom.clone()),
        }
    }

    /// A sample is computed from ones, which lie in every function's domain, and is a zero of `kind` if the call
    /// fails even so.
    #[inline]
    fn atom(
        self,
        x: &Value,
        y: &Value,
        kind: Option<Kind>,
        call: impl Fn(&Value, &Value) -> Result<Value>,
    ) -> Result<Value> {
        if !self.is_sample {
            return call(x, y);
        }
        let one = |it: &Value| match *it {
            Value::Int(_, of) => Value::Int(1, of),
            Value::Float(_, of) => Value::Float(1.0, of),
            Value::Complex(_, of) => Value::complex(Complex::ONE, of, &self.cx.numerics),
            Value::Ratio(_) => Ratio::ONE.into(),
            Value::Bool(_) => Value::Bool(true),
            _ => it.clone(),
        };
        Ok(call(&one(x), &one(y)).unwrap_or(Value::zero(kind.unwrap_or(self.cx.numerics.default_float()))))
    }

    fn sampler(self) -> Self {
        Self { is_sample: true, options: None, ..self }
    }

    fn empty(self, layout: Layout, sample: Value) -> Result<Value> {
        let is_real = sample.is_atom() && sample.kind().is_complex() && !self.cx.numerics.static_kinds;
        Array::empty(layout, if is_real { Value::zero(sample.kind().real()) } else { sample }).map(Value::from)
    }
}
