//! Turning pervasive calls on uniform arrays into steps of a kernel graph.
//!
//! Each term carries its type and, for integers, the range of its values, from which it gets the narrowest lane that
//! can't overflow. A method gives None for what the kernels lack. Where a value could leave its kind (`√¯1`) or be an
//! error, a guard makes the graph fail, and the caller does the work item by item.

mod dyads;
mod monads;

use std::ops::Range;

use burin_array::arith::{Along, Binary, Constant, Fold, Graph, Lane, Reg, Unary, Walk, Window, extremes};
use burin_array::{Array, Complex, Context, Data, Kind, Layout, Type, Value, limits};
use burin_eval_core::Result;

use super::atom;
use super::function::{limits as limits_of, width};

pub struct Plan<'a> {
    pub cx: &'a Context,
    pub graph: Graph,
    /// The ranges found for arguments, by where they are in memory.
    measured: Vec<(Range<usize>, (i64, i64))>,
}

/// An argument or a result.
#[derive(Clone)]
pub struct Term {
    place: Place,
    pub of: Type,
    /// Bounds on the values of integers, Booleans and characters.
    range: (i64, i64),
}

#[derive(Clone)]
enum Place {
    /// It becomes a constant once its lane is known.
    Atom(Value),
    Step(Reg),
}

/// Below this many items, a wider lane costs less than finding the true range.
const WORTH_MEASURING: usize = 512;

/// Sums and products in this range are in the narrowest lane already.
const SMALL: Range<i64> = 0..16;

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, graph: Graph::default(), measured: Vec::new() }
    }

    #[inline]
    pub fn read(&mut self, value: &Value, walk: Walk) -> Option<Term> {
        let of = value.type_of();
        if matches!(of.kind, Kind::Mixed | Kind::Ratio | Kind::C32) || self.is_really_real(value) {
            return None;
        }
        let codes = (0, u32::from(char::MAX).into());
        match value.as_array().filter(|array| array.rank() > 0) {
            Some(array) => {
                let place = Place::Step(self.graph.read(array.data(), walk)?);
                Some(Term { place, of, range: array.data().bounds().unwrap_or(codes) })
            }
            None => {
                let atom = value.item(0);
                let range = match atom {
                    Value::Int(value, _) => (value, value),
                    Value::Bool(value) => (value.into(), value.into()),
                    _ => codes,
                };
                Some(Term { place: Place::Atom(atom), of, range })
            }
        }
    }

    /// The folds of a short window that slides over an array of 64-bit floats.
    pub fn read_windows(&mut self, array: &Array, window: Window) -> Option<Term> {
        let step = self.graph.read_windows(array.data(), window)?;
        self.approximate(step, Type::strong(Kind::F64))
    }

    /// The fold of each row of 64-bit floats, at every position of that row.
    pub fn spread(&mut self, y: &Term, fold: Fold, along: Along) -> Option<Term> {
        let step = self.in_lane(y, Lane::F64);
        let step = self.graph.spread(step, fold, along)?;
        self.approximate(step, Type::strong(Kind::F64))
    }

    /// A term that could have any values of its type. A graph that has one is for looking at, not for running.
    pub fn stand_in(&mut self, of: Type) -> Term {
        let range = match of.kind {
            Kind::Bool => (0, 1),
            kind if kind.is_integer() => limits_of(kind, &self.cx.numerics),
            _ => (0, u32::from(char::MAX).into()),
        };
        Term { place: Place::Step(self.integer(Lane::of(of.kind), 0)), of, range }
    }

    fn is_really_real(&self, value: &Value) -> bool {
        value.as_array().and_then(|array| real_items(self.cx, array)).is_some()
    }

    /// Whether the graph is certain to give a result.
    pub fn is_sure(&self) -> bool {
        !self.graph.can_fail()
    }

    /// Runs the plan. None if a guard failed.
    pub fn store(self, root: Reg, kind: Kind, layout: &Layout) -> Result<Option<Value>> {
        let data = self.graph.map(self.cx, root, layout.count())?;
        data.map(|data| settle(self.cx, layout.clone(), kind, data)).transpose()
    }

    #[inline]
    pub fn store_surely(self, root: Reg, kind: Kind, layout: Layout) -> Result<Value> {
        let data = self.graph.map(self.cx, root, layout.count())?.expect("the graph has no guard");
        settle(self.cx, layout, kind, data)
    }

    /// The term in the lane that stores it.
    pub fn root(&mut self, term: &Term) -> Reg {
        let lane = if term.of.kind == Kind::Int { term.lane() } else { Lane::of(term.of.kind) };
        self.in_lane(term, lane)
    }

    /// The term's values in another lane, which holds them. Floats aren't rounded for it.
    pub fn in_lane(&mut self, term: &Term, lane: Lane) -> Reg {
        match &term.place {
            Place::Step(step) => self.graph.convert(lane, *step),
            Place::Atom(Value::Char(character)) => self.integer(lane, u32::from(*character).into()),
            Place::Atom(_) if term.of.kind.is_exact() => self.integer(lane, term.range.0),
            Place::Atom(atom) => self.graph.constant(lane, Constant::Number(atom.as_complex().unwrap_or_default())),
        }
    }

    /// The term in the lane that it has, or the narrowest that holds it.
    pub fn as_it_is(&mut self, term: &Term) -> Reg {
        if let Place::Step(step) = term.place { step } else { self.root(term) }
    }

    /// The term rounded to an approximate kind, in a lane at least as wide.
    fn rounded(&mut self, term: &Term, kind: Kind, lane: Lane) -> Reg {
        if let Place::Atom(atom) = &term.place {
            return self.graph.constant(lane, Constant::Number(atom::rounded(atom, kind)));
        }
        let mut step = self.in_lane(term, if term.of.kind == Kind::C64 { lane } else { Lane::of(kind.real()) });
        if kind == Kind::F16 && term.of.kind != Kind::F16 {
            step = self.graph.unary(Unary::Half, step);
        }
        self.graph.convert(lane, step)
    }

    /// An approximate result, rounded to its type.
    fn approximate(&mut self, step: Reg, of: Type) -> Option<Term> {
        let mut step = self.graph.convert(Lane::of(of.kind), step);
        if of.kind == Kind::F16 {
            step = self.graph.unary(Unary::Half, step);
        }
        Some(Term { place: Place::Step(step), of, range: (0, 0) })
    }

    /// An integer result whose true values lie in a range. Where that passes the kind's limits, it wraps.
    fn exact(&mut self, step: Reg, of: Type, range: (i128, i128)) -> Option<Term> {
        let (range, wraps) = self.clip(of.kind, range);
        let step = if wraps { self.graph.convert(Lane::of(width(of.kind, &self.cx.numerics)), step) } else { step };
        Some(Term { place: Place::Step(step), of, range })
    }

    /// The range of results of a kind, and whether some wrap to be in it.
    fn clip(&self, kind: Kind, (least, most): (i128, i128)) -> ((i64, i64), bool) {
        let limits = limits_of(kind, &self.cx.numerics);
        let wraps = least < limits.0.into() || most > limits.1.into();
        (if wraps { limits } else { (least as i64, most as i64) }, wraps)
    }

    fn boolean(&mut self, step: Reg) -> Option<Term> {
        Some(Term { place: Place::Step(step), of: Type::strong(Kind::Bool), range: (0, 1) })
    }

    fn integer(&mut self, lane: Lane, value: i64) -> Reg {
        self.graph.constant(lane, Constant::Integer(value))
    }

    fn number(&mut self, beside: Reg, value: f64) -> Reg {
        self.graph.constant(self.graph.lane(beside), Constant::Number(value.into()))
    }

    /// Narrows the range of an argument to that of its items, so that results can stay in narrow lanes.
    pub fn measure(&mut self, term: &mut Term) -> (i128, i128) {
        let (&Place::Step(step), Kind::Int) = (&term.place, term.of.kind) else { return term.wide_range() };
        let is_small = SMALL.contains(&term.range.0) && SMALL.contains(&term.range.1);
        let Some(data) = self.graph.input(step).filter(|it| it.len() >= WORTH_MEASURING && !is_small) else {
            return term.wide_range();
        };
        if let Some(&(_, range)) = self.measured.iter().find(|(measured, _)| *measured == data.extent()) {
            term.range = range;
        } else if let Ok(Some(range)) = extremes(self.cx, data) {
            term.range = range;
            self.measured.push((data.extent(), range));
        }
        term.wide_range()
    }

    /// Under dynamic kinds, fails where a result is NaN although its arguments aren't.
    fn guard_domain(&mut self, arguments: &[Reg], result: Reg) {
        if !self.cx.numerics.static_kinds {
            let lost: Vec<Reg> = arguments.iter().map(|&it| self.graph.binary(Binary::Lost, it, result)).collect();
            let all = lost.into_iter().reduce(|a, b| self.graph.binary(Binary::Min, a, b));
            all.into_iter().for_each(|all| self.graph.guard(all));
        }
    }

    /// The term as Booleans, failing unless it holds zeros and ones.
    fn flags(&mut self, term: &Term) -> Option<Reg> {
        if term.of.kind == Kind::Bool {
            return Some(self.in_lane(term, Lane::Bool));
        }
        let step = Some(self.as_it_is(term)).filter(|_| term.of.kind <= Kind::F64)?;
        let flags = self.graph.convert(Lane::Bool, step);
        let back = self.graph.convert(self.graph.lane(step), flags);
        let differs = self.graph.binary(Binary::NotEqual, step, back);
        self.graph.guard(differs);
        Some(flags)
    }

    /// The term in `I64`, failing unless it holds whole numbers that fit.
    fn wholes(&mut self, term: &Term) -> Option<Reg> {
        if !term.of.kind.is_float() {
            return term.of.kind.is_exact().then(|| self.in_lane(term, Lane::I64));
        }
        if let Place::Atom(_) = term.place {
            return Some(self.integer(Lane::I64, term.small_whole()?));
        }
        let step = self.in_lane(term, Lane::F64);
        let narrow = self.graph.convert(Lane::I32, step);
        let back = self.graph.convert(Lane::F64, narrow);
        let differs = self.graph.binary(Binary::NotEqual, step, back);
        self.graph.guard(differs);
        Some(self.graph.convert(Lane::I64, narrow))
    }
}

impl Term {
    fn atom(value: Value) -> Self {
        let whole = value.as_whole().unwrap_or_default();
        Self { of: value.type_of(), place: Place::Atom(value), range: (whole, whole) }
    }

    fn as_atom(&self) -> Option<&Value> {
        if let Place::Atom(atom) = &self.place { Some(atom) } else { None }
    }

    fn as_real(&self) -> Option<f64> {
        self.as_atom()?.as_real()
    }

    /// The value of an atom that is exactly a whole number of 32 bits.
    fn small_whole(&self) -> Option<i64> {
        self.as_real().filter(|&real| real == f64::from(real as i32)).map(|real| real as i64)
    }

    /// The narrowest lane that holds an integer term.
    pub fn lane(&self) -> Lane {
        Lane::holding(self.range.0, self.range.1)
    }

    pub fn range(&self) -> (i64, i64) {
        self.range
    }

    /// The same term, whose values are known to be in a range.
    pub fn within(self, (least, most): (i64, i64)) -> Self {
        Self { range: (self.range.0.max(least), self.range.1.min(most)), ..self }
    }

    fn wide_range(&self) -> (i128, i128) {
        (self.range.0.into(), self.range.1.into())
    }
}

/// An array of results. Under dynamic kinds, complex numbers that are all real become floats.
#[inline]
pub fn settle(cx: &Context, layout: Layout, kind: Kind, data: Data) -> Result<Value> {
    let array = Array::uniform(layout, kind, data);
    Ok(match real_items(cx, &array) {
        Some(items) => Array::new(array.layout().clone(), limits::collect(items.iter().map(|z| z.re))?).into(),
        None => array.into(),
    })
}

/// The items of a complex array, if dynamic kinds make every one of them real.
#[inline]
fn real_items<'a>(cx: &Context, array: &'a Array) -> Option<&'a [Complex]> {
    array.as_slice::<Complex>().filter(|items| !cx.numerics.static_kinds && items.iter().all(|z| z.im == 0.0))
}
