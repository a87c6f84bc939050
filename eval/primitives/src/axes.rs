//! Reading the axes that a program chooses, by number or by name.

use burin_array::{Label, Layout, Value};
use burin_eval_core::{Result, bail, error};

use crate::Options;
use crate::structure::keys::as_key;

/// The distinct axes that an operand of `⍠` lists.
pub fn axes(layout: &Layout, spec: &Value) -> Result<Vec<usize>> {
    if spec.rank() > 1 {
        bail!(Rank, "axes must be given as a unit or a vector, not {}", spec.describe());
    }
    if as_name(spec).is_some() {
        return Ok(vec![axis(layout, spec)?]);
    }
    let mut axes = Vec::new();
    spec.items().try_for_each(|item| add_distinct(&mut axes, axis(layout, &item)?))?;
    Ok(axes)
}

pub(crate) fn add_distinct(axes: &mut Vec<usize>, axis: usize) -> Result<()> {
    if axes.contains(&axis) {
        bail!(Domain, "axis {axis} is listed twice");
    }
    axes.push(axis);
    Ok(())
}

/// The axis that one number, name or named index stands for.
pub(crate) fn axis(layout: &Layout, spec: &Value) -> Result<usize> {
    if let Some(name) = as_name(spec) {
        let missing = || error!(Index, "there is no axis named \"{name}\" in the shape {layout}");
        return layout.axis_named(&name).ok_or_else(missing);
    }
    let number = spec.as_whole().ok_or_else(|| spec.unsuitable("an axis", "a whole number or a name"))?;
    let rank = layout.rank() as i64;
    if !(-rank..rank).contains(&number) {
        bail!(Domain, "there is no axis {} in an array of rank {rank}", spec.describe());
    }
    Ok(number.rem_euclid(rank) as usize)
}

/// A string, or a vector along a named axis, which stands for that name.
pub(crate) fn as_name(spec: &Value) -> Option<Label> {
    spec.layout().name(0).filter(|_| spec.rank() == 1).cloned().or_else(|| as_key(spec))
}

/// The axis that a function of one axis works along.
#[derive(Clone, Copy)]
pub(crate) enum Along<'a> {
    First,
    Last,
    Chosen(&'a Value),
}

impl Along<'_> {
    /// A unit counts as a vector, unless the axis was chosen.
    #[inline]
    pub fn of(self, layout: &Layout) -> Result<usize> {
        match self {
            Self::First => Ok(0),
            Self::Last => Ok(layout.rank().saturating_sub(1)),
            Self::Chosen(spec) => match axes(layout, spec)?[..] {
                [axis] => Ok(axis),
                ref axes => bail!(Rank, "this function works along one axis, not {}", axes.len()),
            },
        }
    }
}

impl Options {
    pub(crate) fn axis_or<'a>(&'a self, default: Along<'a>) -> Along<'a> {
        self.axes.as_ref().map_or(default, Along::Chosen)
    }
}
