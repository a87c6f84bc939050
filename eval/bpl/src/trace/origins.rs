//! Which items of a call's arguments each item of its result came from.
//!
//! A primitive that only moves items is asked, by running it on tracked values. One that computes has a rule, and so
//! has each operator. A train or a dfn joins up the origins of the calls that it made. Where nothing finer is known, an
//! item came from all of the arguments.

use burin_array::{Array, Context, FILL, Layout, Pairing, Value};
use burin_eval_core::trace::{MAX_ITEMS, Origin};
use burin_glyphs::bpl::{Operator, Primitive};
use burin_primitives::Options;
use rustc_hash::FxHashMap;

use crate::dfn::is_dfn;
use crate::function::{Form, form, pervades};
use crate::operators::rank::{cell_rank, read_ranks};
use crate::operators::{Fold, Lanes};
use crate::track;

/// The origins of each item of a value. Items beyond its end have none that are known.
pub type Flow = Vec<Vec<Origin>>;

/// The most calls, inside one call, whose origins are of any use.
pub const MAX_PARTS: usize = MAX_ITEMS;

/// The most origins in one flow, and the most atoms in a value that has one.
const MAX_ORIGINS: usize = 1 << 13;

/// A level that no running tracker has.
const LEVEL: usize = usize::MAX;

/// The arguments of a call, where they are small enough to point at.
pub struct Arguments {
    x: Option<Value>,
    y: Value,
}

impl Arguments {
    pub fn of(x: Option<&Value>, y: &Value) -> Option<Self> {
        x.into_iter().chain([y]).all(fits).then(|| Self { x: x.map(|x| x.plain().clone()), y: y.plain().clone() })
    }

    /// The flows that a dfn starts with.
    pub fn named(&self) -> FxHashMap<String, Flow> {
        self.x.iter().map(|_| ("⍺".into(), self.left())).chain([("⍵".into(), self.right())]).collect()
    }

    /// The flow of the left argument or, if there is none, of the right.
    fn left(&self) -> Flow {
        (0..self.x.as_ref().unwrap_or(&self.y).size()).map(|item| vec![Origin { input: 0, item }]).collect()
    }

    pub fn right(&self) -> Flow {
        (0..self.y.size()).map(|item| self.items([], [item])).collect()
    }

    /// Some items of each argument, without any that stand for fill.
    fn items(&self, left: impl IntoIterator<Item = usize>, right: impl IntoIterator<Item = usize>) -> Vec<Origin> {
        let sizes = [self.x.as_ref().map_or(0, Value::size), self.y.size()];
        let left = left.into_iter().filter(|&item| item < sizes[0]).map(|item| Origin { input: 0, item });
        let right = right.into_iter().filter(|&item| item < sizes[1]);
        left.chain(right.map(|item| Origin { input: self.x.iter().len(), item })).collect()
    }

    /// The origins of a call's result. `parts` are those of the calls that it made, unless some were left out.
    pub fn call(&self, cx: &Context, f: &Value, parts: Option<&[Flow]>, result: &Value) -> Flow {
        let (result, size) = (result.plain(), result.size());
        let Some(form) = form(f).filter(|_| fits(result)) else { return Flow::new() };
        let known = match form {
            Form::Primitive(primitive) => self.primitive(cx, *primitive, result),
            _ if is_dfn(f) => return parts.and_then(<[Flow]>::last).cloned().unwrap_or_default(),
            _ => self.mapped(form, parts.unwrap_or_default(), size).or_else(|| self.composed(form, parts?)),
        };
        let flow = known.filter(|flow| flow.len() == size);
        bounded(flow.unwrap_or_else(|| spread(self.items(0..MAX_ITEMS, 0..MAX_ITEMS), size)))
    }

    fn primitive(&self, cx: &Context, p: Primitive, result: &Value) -> Option<Flow> {
        if pervades(p, self.x.is_some()) {
            return self.paired();
        }
        let (x, y, options) = (self.x.as_ref(), &self.y, &Options::default());
        let positions =
            |of: &Value| of.items().map(|it| usize::try_from(it.as_whole()?).ok()).collect::<Option<Vec<_>>>();
        let search = |among: &Value, sought: &Value| {
            let (among, sought) = (track::reshape(among.clone(), &Layout::vector(among.size())).ok()?, sought.clone());
            positions(&burin_primitives::call(cx, Primitive::Iota, Some(among), sought, options).ok()?)
        };
        let are_lists = x.into_iter().chain([y]).all(|it| it.rank() <= 1);
        Some(match (x, p.glyph()) {
            (_, '⊣') => self.left(),
            (_, '⊢') | (None, '⌷') => self.right(),
            (None, '≠' | '=') if are_lists => self.right(),
            (None, '⍋' | '⍒' | '⍸') if are_lists => {
                positions(result)?.iter().map(|&at| self.items([], [at])).collect()
            }
            (Some(x), '⍳') if are_lists => {
                search(x, y)?.iter().enumerate().map(|(at, &found)| self.items([found], [at])).collect()
            }
            (Some(x), '∊') if are_lists => {
                search(y, x)?.iter().enumerate().map(|(at, &found)| self.items([at], [found])).collect()
            }
            (Some(x), '~' | '∪' | '∩') if are_lists => {
                search(x, result)?.into_iter().zip(search(y, result)?).map(|(a, b)| self.items([a], [b])).collect()
            }
            _ => Some(self.moved(result, |x, y| track::primitives::moved(cx, p, x, y, options)?.ok()))
                .filter(|flow| !flow.is_empty())?,
        })
    }

    /// The origins of what an action that only moves items gives. It runs again, on arguments that are tracked.
    pub fn moved(&self, result: &Value, action: impl FnOnce(Option<Value>, Value) -> Option<Value>) -> Flow {
        // Padding is 0 in a shadow, so items are numbered from 1.
        let all = self.items(0..MAX_ITEMS, 0..MAX_ITEMS);
        let numbered = |value: &Value, first: usize| {
            let shadows = value.items().zip(first as i64..).map(|(item, id)| track::shadow_of(&item, id).ok());
            let shadow = match value.as_array().filter(|array| !array.is_empty()) {
                Some(array) => Array::from_items(array.layout().clone(), shadows.collect::<Option<_>>()?).ok()?.into(),
                None => track::shadow_of(value, first as i64).ok()?,
            };
            Some(track::wrap(LEVEL, value.clone(), shadow))
        };
        let shadow = || {
            let x = if let Some(x) = &self.x { Some(numbered(x, 1)?) } else { None };
            track::split(action(x, numbered(&self.y, 1 + all.len() - self.y.size())?)?, LEVEL).1
        };
        let origins = |item: Value| {
            let ids = atoms(&item).filter(Value::is_atom).filter_map(|id| usize::try_from(id.as_whole()? - 1).ok());
            sorted(ids.filter_map(|at| all.get(at).copied()).collect())
        };
        fits(result).then(shadow).flatten().map(|shadow| shadow.items().map(origins).collect()).unwrap_or_default()
    }

    /// Each item from the items that agreement pairs.
    fn paired(&self) -> Option<Flow> {
        let Some(x) = &self.x else { return Some(self.right()) };
        let pairing = Pairing::new(x.layout(), self.y.layout()).ok()?;
        Some((0..pairing.layout.count()).map(|at| pairing.get(at)).map(|(a, b)| self.items([a], [b])).collect())
    }

    /// For an operator that shares out its arguments' items among calls.
    fn mapped(&self, f: &Form, parts: &[Flow], size: usize) -> Option<Flow> {
        let (y, width) = (&self.y, self.y.size().max(1));
        match f {
            Form::Monadic(Operator::Diaeresis, _) => self.paired(),
            Form::Monadic(Operator::CircleTimes, _) => {
                Some((0..size).map(|at| self.items([at / width], [at % width])).collect())
            }
            Form::Monadic(operator, _) => Fold::of(*operator).and_then(|fold| self.folded(fold, fold.axis(y.rank()))),
            Form::Dyadic(Operator::QuadColon, inner, axis) if let Some(Form::Monadic(operator, _)) = form(inner) => {
                self.folded(Fold::of(*operator)?, usize::try_from(axis.as_whole()?).ok()?)
            }
            Form::Dyadic(Operator::Dot, ..) => {
                let len = *self.x.as_ref()?.shape().last().filter(|&&len| len == y.tally() && len > 0)?;
                let columns = (width / len).max(1);
                let row = |at: usize| at / columns * len..(at / columns + 1) * len;
                Some((0..size).map(|at| self.items(row(at), (at % columns..width).step_by(columns))).collect())
            }
            Form::Dyadic(Operator::JotDiaeresis, _, ranks) if form(ranks).is_none() => self.cells(ranks, parts, size),
            _ => None,
        }
    }

    fn folded(&self, fold: Fold, axis: usize) -> Option<Flow> {
        let lanes = (axis < self.y.rank()).then(|| Lanes::along(self.y.shape(), axis))?;
        let start = |lane, len| self.items(0..MAX_ITEMS, (0..len).map(|index| lanes.at(lane, index)));
        if !fold.scans {
            return (lanes.count <= MAX_ITEMS).then(|| (0..lanes.count).map(|lane| start(lane, lanes.len)).collect());
        }
        let place = |at: usize| {
            (at / lanes.stride / lanes.len * lanes.stride + at % lanes.stride, at / lanes.stride % lanes.len)
        };
        Some((0..self.y.size()).map(place).map(|(lane, index)| start(lane, index + 1)).collect())
    }

    /// Each cell of the result from the cells that it was made of and, if its call says so, from which items.
    fn cells(&self, ranks: &Value, parts: &[Flow], size: usize) -> Option<Flow> {
        let [monadic, left, right] = read_ranks(ranks).ok()?;
        let framed = |value: &Value, rank| {
            let split = value.rank() - cell_rank(rank, value.rank());
            (value.layout().part(0..split), value.layout().part(split..value.rank()).count())
        };
        let (left, left_len) = self.x.as_ref().map_or((Layout::scalar(), 0), |x| framed(x, left));
        let (right, right_len) = framed(&self.y, if self.x.is_some() { right } else { monadic });
        let pairing = Pairing::new(&left, &right).ok()?;
        let (count, mut flow) = (pairing.layout.count(), Flow::new());
        let len = size.checked_div(count).filter(|&len| len > 0)?;
        for at in 0..count {
            let cell = |at: usize, len: usize| if at == FILL { 0..0 } else { at * len..(at + 1) * len };
            let (a, b) = pairing.get(at);
            let (x, y) = (self.items(cell(a, left_len), []), self.items([], cell(b, right_len)));
            let inputs = [&x, &y].map(|items| items.iter().map(|&it| vec![it]).collect::<Flow>());
            flow.extend(match parts.get(at).filter(|part| parts.len() == count && part.len() == len) {
                Some(part) => through(part, &[&inputs[0], &inputs[1]][usize::from(self.x.is_none())..]),
                None => vec![[x, y].concat(); len],
            });
        }
        Some(flow)
    }

    /// For a function that hands whole arguments and results from one call to the next.
    fn composed(&self, f: &Form, parts: &[Flow]) -> Option<Flow> {
        use Operator::*;
        let (left, right, constant) = (&self.left(), &self.right(), &Flow::new());
        Some(match (f, parts) {
            (Form::Fork(_), [second, first, middle]) => through(middle, &[first, second]),
            (Form::Dyadic(Jot, ..), [inner, outer]) => through(outer, &[inner]),
            (Form::BoundLeft { .. }, [only]) => through(only, &[constant, right]),
            (Form::BoundRight { .. }, [only]) => through(only, &[right, constant]),
            (Form::Monadic(TildeDiaeresis, _), [only]) => through(only, &[right, left]),
            (Form::Dyadic(RightTailArrow, ..), [first, last]) => through(last, &[&through(first, &[left]), right]),
            (Form::Dyadic(LeftTailArrow, ..), [first, last]) => through(last, &[left, &through(first, &[right])]),
            (Form::Dyadic(CircleDiaeresis, ..), [first, last]) => through(last, &[first]),
            (Form::Dyadic(CircleDiaeresis, ..), [y, x, last]) => {
                through(last, &[&through(x, &[left]), &through(y, &[right])])
            }
            (Form::Dyadic(StarDiaeresis, _, count), _) if count.as_whole() == Some(parts.len() as i64) => {
                let pass = |state: Flow, part| through(part, &[left, &state][usize::from(self.x.is_none())..]);
                parts.iter().fold(right.clone(), pass)
            }
            (Form::Dyadic(CircleSlash, ..) | Form::Ruled { .. } | Form::Converted(..), [only]) => only.clone(),
            _ => return None,
        })
    }
}

/// The origins of a call's result, given those of its inputs.
pub fn through(call: &Flow, inputs: &[&Flow]) -> Flow {
    let sources = |it: &Origin| inputs.get(it.input).and_then(|flow| flow.get(it.item)).into_iter().flatten().copied();
    bounded(call.iter().map(|item| sorted(item.iter().flat_map(sources).collect())).collect())
}

/// Every origin in some flows.
pub fn union<'a>(flows: impl IntoIterator<Item = &'a Flow>) -> Vec<Origin> {
    sorted(flows.into_iter().flatten().flatten().copied().collect())
}

/// The same origins for each of so many items.
pub fn spread(origins: Vec<Origin>, size: usize) -> Flow {
    if size <= MAX_ITEMS && size * origins.len() <= MAX_ORIGINS { vec![origins; size] } else { Flow::new() }
}

/// Whether a value is small enough to have origins, or to be one.
pub fn fits(value: &Value) -> bool {
    value.size() <= MAX_ITEMS && atoms(value).nth(MAX_ORIGINS).is_none()
}

/// A value's atoms, at any depth, among the arrays that hold them, so that even empty arrays take their turn.
fn atoms(value: &Value) -> impl Iterator<Item = Value> {
    let mut open = vec![(value.plain().clone(), 0)];
    std::iter::from_fn(move || {
        while open.pop_if(|(value, at)| *at == value.size()).is_some() {}
        let (value, at) = open.last_mut()?;
        let item = value.item(std::mem::replace(at, *at + 1));
        open.extend((!item.is_atom()).then(|| (item.clone(), 0)));
        Some(item)
    })
}

fn sorted(mut origins: Vec<Origin>) -> Vec<Origin> {
    origins.sort_unstable();
    origins.dedup();
    origins
}

fn bounded(flow: Flow) -> Flow {
    if flow.iter().map(Vec::len).sum::<usize>() <= MAX_ORIGINS { flow } else { Flow::new() }
}
