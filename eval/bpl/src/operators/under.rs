//! Under, which changes the part of an array that its right operand selects.

use burin_array::{Array, Value};
use burin_eval_core::{Result, bail};
use burin_primitives::Fixed;

use crate::Interpreter;
use crate::function::form;
use crate::operators::agenda::lined_up;
use crate::path::Level;
use crate::write::{Write, write};

impl Interpreter {
    /// `f@g`.
    pub(crate) fn under(&mut self, f: &Value, g: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let (g, y) = (g.plain(), self.levels.without_positions(y));
        if form(g).is_some() {
            return self.under_function(f, g, x, y);
        }
        if g.shape() == [1] && form(&g.item(0)).is_some() {
            let mask = self.call(&g.item(0), None, y.clone())?;
            return self.under_mask(f, mask.plain(), x, y);
        }
        if g.size() == 0 && !g.is_text() {
            return Ok(y);
        }
        let level = Level::Crossed(Array::list(vec![g.clone()])?.into());
        let x = x.map(|x| if x.rank() == 0 { Ok(x) } else { self.same_cells(x, &level, g, &y) }).transpose()?;
        self.under_level(f, &level, x, y)
    }

    pub(crate) fn under_level(&mut self, f: &Value, level: &Level, x: Option<Value>, mut y: Value) -> Result<Value> {
        let part = level.read(&self.cx, y.clone())?;
        let changed = self.call(f, x, part)?;
        write(&self.cx, &mut y, std::slice::from_ref(level), changed, Write::Replace)?;
        Ok(y)
    }

    /// The cells of `x` at the positions that `g` lists in `y`.
    fn same_cells(&self, x: Value, level: &Level, g: &Value, y: &Value) -> Result<Value> {
        let axes = g.items().map(|path| if path.is_text() { 1 } else { path.size() }).max().unwrap_or(1);
        let frame = y.layout().part(0..axes.min(y.rank()));
        level.read(&self.cx, lined_up(&frame, &frame, x)?)
    }

    /// Runs `g` with positions tracked. The change goes back to where its result came from, or else through `g⁻¹`.
    fn under_function(&mut self, f: &Value, g: &Value, x: Option<Value>, y: Value) -> Result<Value> {
        let levels = self.levels.len();
        let tracked = self.levels.start_positions(&self.cx, y.clone())?;
        let selected = self.call(g, None, tracked).inspect_err(|_| self.levels.truncate(levels))?;
        let Some((positions, part, shadow)) = self.levels.stop_positions(selected) else {
            unreachable!("trackers stop in the reverse of the order that they start in")
        };
        if shadow.is_none() && positions.may_have_dropped {
            bail!(Domain, "the right operand of @ can drop items and also computes new ones, so it can't be undone");
        }
        let x = x.map(|x| self.call(g, None, x)).transpose()?;
        let changed = self.call(f, x, part)?;
        match shadow {
            Some(shadow) => positions.replace(&self.cx, y, &shadow, changed),
            None => self.invert(g, Fixed::None, changed),
        }
    }
}
