//! Each and the outer product, which call a function on items and keep each result as one item.

use burin_array::{Array, Kind, Layout, Pairing, Value, limits};
use burin_eval_core::Result;
use burin_glyphs::bpl::Operator;
use burin_primitives::{Options, product};

use crate::function::{as_primitive, pervades};
use crate::track::{self, is_tracked, item, item_or_fill};
use crate::typed::Arguments;
use crate::{Interpreter, Returned};

impl Interpreter {
    pub(crate) fn each(&mut self, f: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        if x.iter().chain([&y]).all(Value::is_atom) {
            return self.apply(f, x, y);
        }
        if let Some(primitive) = as_primitive(f).filter(|&it| pervades(it, x.is_some()))
            && x.iter().chain([&y]).all(|it| it.kind() != Kind::Mixed && it.size() > 0)
        {
            return Ok(self.primitive(primitive, x, y, &Options::default())?.into());
        }
        let count = x.as_ref().map_or(0, Value::size).max(y.size());
        if let Some(returned) = self.loop_compiled((Operator::Diaeresis, f, None), count, x.as_ref(), &y)? {
            return Ok(returned);
        }
        let numerics = self.cx.numerics;
        let Some(x) = x else {
            return Ok(self.map(f, y.layout(), None, &y, |at| Ok((None, item(&y, at, &numerics))))?.into());
        };
        let pairing = Pairing::new(x.layout(), y.layout())?;
        let pair = |at| {
            let (left, right) = pairing.get(at);
            Ok((Some(item_or_fill(&x, left, &numerics)?), item_or_fill(&y, right, &numerics)?))
        };
        Ok(self.map(f, &pairing.layout, Some(&x), &y, pair)?.into())
    }

    pub(crate) fn outer_product(&mut self, f: &Value, x: Value, y: Value) -> Result<Returned> {
        if x.is_atom() && y.is_atom() {
            return self.apply(f, Some(x), y);
        }
        let (layout, width, numerics) = (x.layout().then(y.layout()), y.size(), self.cx.numerics);
        limits::check_count(layout.count())?;
        match as_primitive(f).filter(|&it| pervades(it, true)) {
            Some(primitive) if !is_tracked(&x) && !is_tracked(&y) => {
                if let Some(table) = product::outer(&self.cx, primitive, &x, &y) {
                    return Ok(table?.into());
                }
            }
            Some(primitive) if layout.count() > 0 => {
                let rows = limits::collect((0..layout.count()).map(|at| at / width))?;
                let columns = limits::collect((0..layout.count()).map(|at| at % width))?;
                let (x, y) = (track::select(x, &layout, &rows)?, track::select(y, &layout, &columns)?);
                return Ok(self.dyad(x, primitive, y)?.into());
            }
            _ => {}
        }
        if let Some(returned) = self.loop_compiled((Operator::CircleTimes, f, None), layout.count(), Some(&x), &y)? {
            return Ok(returned);
        }
        let pair = |at| Ok((Some(item(&x, at / width, &numerics)), item(&y, at % width, &numerics)));
        Ok(self.map(f, &layout, Some(&x), &y, pair)?.into())
    }

    /// The results of one or more calls of `f`, with `⍬` in place of none.
    #[inline]
    pub(super) fn call_on_each(
        &mut self,
        f: &Value,
        count: usize,
        arguments: impl Fn(usize) -> Result<Arguments>,
    ) -> Result<Vec<Value>> {
        let mut results = limits::allocate(count)?;
        self.call_repeatedly(f, count, true, arguments(0)?, |result| {
            results.push(result);
            (results.len() < count).then(|| arguments(results.len())).transpose()
        })?;
        Ok(results)
    }

    /// Calls `f` on the arguments that each position of a layout has, or on prototypes if there is none.
    fn map(
        &mut self,
        f: &Value,
        layout: &Layout,
        x: Option<&Value>,
        y: &Value,
        arguments: impl Fn(usize) -> Result<Arguments>,
    ) -> Result<Value> {
        if layout.count() == 0 {
            let stand_in =
                |whole: &Value| if whole.size() == 0 { whole.plain().prototype() } else { Ok(whole.plain().item(0)) };
            let sample = self.sample(f, x.map(stand_in).transpose()?, stand_in(y)?)?;
            return Ok(Array::empty(layout.clone(), sample)?.into());
        }
        let results = self.call_on_each(f, layout.count(), arguments)?;
        track::place(layout, results)
    }
}
