//! Following the operand of Key once for all the groups, which are never made.
//!
//! Groups differ in size, so all that can be done with them is to count them or to fold their cells. What comes of that
//! is an ordinary lazy value, whose frame is the classes.

use std::rc::Rc;

use burin_array::{Array, Classes, Layout, Value, limits};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_primitives::group;

use super::{Attempt, Inliner, Item, NO_LOOP, WORTH_MAPPING, declining};
use crate::Interpreter;
use crate::track::is_tracked;

pub struct Groups {
    classes: Rc<Classes>,
    /// None stands for the positions of the keys.
    cells: Option<Array>,
}

impl Interpreter {
    /// `keys f⌸ values`, if `f` can be followed.
    pub(crate) fn inline_groups(
        &mut self,
        f: &Value,
        keys: &Value,
        values: Option<&Value>,
        classes: &Rc<Classes>,
    ) -> Result<Option<Value>> {
        if !self.fuser.repays(keys.tally(), WORTH_MAPPING) || values.into_iter().chain([keys]).any(is_tracked) {
            return Ok(None);
        }
        let groups = Groups { classes: classes.clone(), cells: values.and_then(Value::as_array).cloned() };
        let lazy = self.inline(0, 0, |inliner| {
            let is_simple = keys.kind().class().is_some() && !keys.layout().has_labels();
            let firsts = is_simple.then(|| inliner.interpreter.major_cells(keys.clone(), &classes.firsts));
            let x = firsts.and_then(|firsts| Item::framing(&firsts.ok()?, 1).ok()).unwrap_or(Item::Opaque);
            inliner.inside(&Layout::vector(classes.firsts.len()), f, Some(x), Item::Groups(groups.into()), false)
        })?;
        lazy.map(|lazy| self.compute(lazy)).transpose()
    }
}

impl Inliner<'_> {
    pub(super) fn count_groups(&mut self, groups: &Groups) -> Attempt<Item> {
        let sizes = groups.classes.sizes().and_then(|sizes| limits::collect(sizes.into_iter().map(|it| it as i64)));
        Item::framing(&Array::vector(sizes.map_err(declining)?).into(), 1)
    }

    pub(super) fn fold_groups(&mut self, p: Primitive, groups: &Groups) -> Attempt<Item> {
        let cells = groups.cells.as_ref().ok_or(NO_LOOP)?;
        let totals = group::reduce(&self.interpreter.cx, p, cells, &groups.classes).ok_or(NO_LOOP)?;
        Item::framing(&totals.map_err(declining)?, 1)
    }
}

impl Groups {
    /// The layout of a group, but for the length of its first axis.
    pub fn cell(&self) -> Layout {
        let rest = self.cells.as_ref().map_or(Layout::scalar(), |it| it.layout().part(1..it.rank()));
        Layout::vector(0).then(&rest)
    }
}
