//! Giving each selector its axes, and combining what they select into one mapping.

use burin_array::{Axis, Context, FILL, Keys, Label, Layout, Mapping, Pairing, Positions, Value, limits, select_axis};
use burin_eval_core::{Result, bail, error};

use super::selector::{ONE_AXIS, Selector, own_layout, position, positions};

pub struct Plan<'a> {
    pub layout: Layout,
    pub mapping: Mapping<'a>,
    pub is_item: bool,
}

/// The axes that one selector puts in the result, and what they read.
struct Part<'a> {
    /// Parts go in the order of this: twice their first axis plus one, which leaves room for new axes between.
    place: usize,
    /// Its own axes, by which it pairs with other parts.
    layout: Layout,
    /// Its axes if it pairs with none. A vector of positions then inherits the labels of the axis that it selects.
    alone: Layout,
    positions: Positions<'a>,
    stride: usize,
    is_array: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        cx: &Context,
        of: &Layout,
        selectors: Vec<Selector<'a>>,
        chosen: Option<&Value>,
        paired: bool,
    ) -> Result<Self> {
        let selectors = spell_out_rest(of, selectors)?;
        let assigned = match chosen {
            Some(chosen) => listed_axes(&selectors, crate::axes(of, chosen)?)?,
            None => free_axes(of, &selectors)?,
        };
        let mut parts = Vec::new();
        for (at, (&selector, axes)) in selectors.iter().zip(&assigned).enumerate() {
            // A new axis goes before the next selector's axes, or else after the last one's.
            let before = assigned[at..].iter().find_map(|axes| Some(2 * axes.iter().min()?));
            let place = before.or_else(|| assigned.iter().rev().find_map(|axes| Some(2 * axes.iter().max()? + 2)));
            parts.push(Part::new(cx, of, selector, axes, place.unwrap_or(0) + usize::from(!axes.is_empty()))?);
        }
        for axis in (0..of.rank()).filter(|axis| !assigned.iter().flatten().any(|taken| taken == axis)) {
            parts.push(Part::new(cx, of, Selector::Whole, &[axis], 2 * axis + 1)?);
        }
        let is_item = of.rank() > 0 && parts.iter().all(|part| !part.is_array && part.layout.rank() == 0);
        parts.sort_by_key(|part| part.place);
        if paired {
            parts = pair_arrays(parts)?;
        }
        if !shares_names(&parts) {
            return Self::product(parts, is_item);
        }
        let Part { layout, positions, .. } = pair_names(parts)?;
        Ok(Self { layout, mapping: Mapping::of(positions), is_item })
    }

    /// Every combination of the parts' positions.
    fn product(parts: Vec<Part<'a>>, is_item: bool) -> Result<Self> {
        let (mut axes, mut mapping) = (Vec::new(), Mapping::default());
        for part in parts {
            axes.extend(part.alone.axes());
            mapping.push(part.positions, part.stride);
        }
        limits::check_rank(axes.len())?;
        Ok(Self { layout: axes.into_iter().collect(), mapping, is_item })
    }
}

/// Replaces `∞` by a `:` for each axis that it takes.
fn spell_out_rest<'a>(of: &Layout, mut selectors: Vec<Selector<'a>>) -> Result<Vec<Selector<'a>>> {
    let taken: usize = selectors.iter().map(|selector| selector.width()).sum();
    let Some(left) = of.rank().checked_sub(taken) else {
        let error = error!(Index, "the selectors take {taken} axes, but the shape {of} has only {}", of.rank());
        let all_single = of.rank() > 0 && selectors.iter().all(|selector| matches!(selector, Selector::Single(_)));
        return Err(if all_single { error.with_hint(ONE_AXIS) } else { error });
    };
    let mut rests = (0..selectors.len()).filter(|&at| matches!(selectors[at], Selector::Rest));
    match (rests.next(), rests.next()) {
        (Some(_), Some(_)) => bail!(Index, "only one selector can be ∞"),
        (Some(at), _) => drop(selectors.splice(at..=at, std::iter::repeat_n(Selector::Whole, left))),
        _ => {}
    }
    Ok(selectors)
}

fn listed_axes(selectors: &[Selector], listed: Vec<usize>) -> Result<Vec<Vec<usize>>> {
    let taken: usize = selectors.iter().map(|selector| selector.width()).sum();
    if taken != listed.len() {
        bail!(Length, "the selectors take {taken} axes, but {} are listed", listed.len());
    }
    let mut listed = listed.into_iter();
    Ok(selectors.iter().map(|selector| listed.by_ref().take(selector.width()).collect()).collect())
}

/// A selector with a name of its own takes the axis with that name. The others take the free axes in order.
fn free_axes(of: &Layout, selectors: &[Selector]) -> Result<Vec<Vec<usize>>> {
    let names = |selector: &Selector| -> Vec<Label> {
        selector.array().into_iter().flat_map(|array| array.layout().axes()).filter_map(|axis| axis.name).collect()
    };
    let own_name = |selector: &Selector| match &names(selector)[..] {
        [name] if selectors.iter().filter(|other| names(other).contains(name)).count() == 1 => Some(name.clone()),
        _ => None,
    };
    let mut order: Vec<_> = selectors.iter().map(own_name).enumerate().collect();
    order.sort_by_key(|(_, name)| name.as_ref().and_then(|name| of.axis_named(name)).is_none());
    let (mut assigned, mut free) = (vec![Vec::new(); selectors.len()], (0..of.rank()).collect::<Vec<_>>());
    for (at, name) in order {
        let first = match &name {
            None => Some(0),
            Some(name) if of.axis_named(name).is_some() => free.iter().position(|&axis| of.name(axis) == Some(name)),
            Some(_) => free.iter().position(|&axis| of.name(axis).is_none()),
        };
        let Some(first) = first.filter(|first| first + selectors[at].width() <= free.len()) else {
            bail!(Index, "the shape {of} has no axis for the selector named \"{}\"", name.unwrap_or_default());
        };
        assigned[at] = free.drain(first..first + selectors[at].width()).collect();
    }
    Ok(assigned)
}

impl<'a> Part<'a> {
    fn new(cx: &Context, of: &Layout, selector: Selector<'a>, axes: &[usize], place: usize) -> Result<Self> {
        let strides = of.strides();
        let stride = if let [axis] = *axes { strides[axis] } else { 1 };
        let (layout, positions) = match selector {
            Selector::Rest | Selector::NewAxis => (Layout::vector(1), Positions::all(1)),
            Selector::Whole => (of.axis(axes[0]).into(), Positions::all(of.shape()[axes[0]])),
            Selector::Single(item) => (Layout::scalar(), vec![position(of, axes[0], item)?].into()),
            Selector::Many(array) => (array.layout().clone(), positions(cx, of, axes[0], array)?),
            Selector::Coordinates(array, _) => {
                let offset = |coordinate: Value| match *axes {
                    [axis] => position(of, axis, &if coordinate.is_text() { coordinate } else { coordinate.item(0) }),
                    _ => axes.iter().zip(coordinate.items()).try_fold(0_usize, |offset, (&axis, item)| {
                        Ok(offset.saturating_add(position(of, axis, &item)?.saturating_mul(strides[axis].max(1))))
                    }),
                };
                let offsets = array.items().map(|coordinate| cx.interrupt.check().and_then(|()| offset(coordinate)));
                (array.layout().clone(), limits::try_collect(offsets)?.into())
            }
            Selector::Paths(_) => bail!(Domain, "coordinates beside another selector must all have one length"),
        };
        let is_array = selector.array().is_some();
        let mut alone = if is_array { own_layout(&layout) } else { layout.clone() };
        if let (true, &[axis]) = (is_array && of.has_labels(), axes)
            && let (selected, 1) = (select_axis(&of.axis(axis), &positions)?, layout.rank())
        {
            let Axis { len, name, keys } = alone.axis(0);
            alone = Axis { len, name: name.or(selected.name), keys: keys.or(selected.keys) }.into();
        }
        Ok(Self { place, layout, alone, positions, stride, is_array })
    }

    /// Reads both parts at once, along the axes on which their layouts agree.
    fn pair(self, other: Self) -> Result<Self> {
        let pairing = Pairing::new(&self.layout, &other.layout)?;
        let offset = |part: &Self, at| match at {
            FILL => FILL,
            at => part.positions.get(at).saturating_mul(part.stride.max(1)),
        };
        let offsets = (0..pairing.layout.count()).map(|at| pairing.get(at));
        let offsets = limits::collect(offsets.map(|(i, j)| offset(&self, i).saturating_add(offset(&other, j))))?;
        Ok(Self { layout: pairing.layout.clone(), alone: pairing.layout, positions: offsets.into(), stride: 1, ..self })
    }
}

/// The arrays of positions become one, in the place of the first.
fn pair_arrays(parts: Vec<Part>) -> Result<Vec<Part>> {
    let (arrays, mut others): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_array && part.layout.rank() > 0);
    let mut arrays = arrays.into_iter();
    if let Some(first) = arrays.next() {
        others.push(arrays.try_fold(first, Part::pair)?);
    }
    others.sort_by_key(|part| part.place);
    Ok(others)
}

fn shares_names(parts: &[Part]) -> bool {
    let names = parts.iter().filter(|part| part.layout.has_labels()).flat_map(|part| part.layout.axes());
    Keys::new(names.map(|axis| axis.name).filter(Option::is_some)).is_err()
}

/// Combines all the parts, pairing only the axes that share a name. For that the others get names of their own.
fn pair_names(mut parts: Vec<Part>) -> Result<Part> {
    let names: Vec<_> = parts.iter().flat_map(|part| part.layout.axes()).filter_map(|axis| axis.name).collect();
    let is_shared = |name: &Label| names.iter().filter(|&other| other == name).count() > 1;
    let prefix = "_".repeat(1 + names.iter().map(|name| name.len()).max().unwrap_or(0));
    let mut real_names = Vec::new();
    for part in &mut parts {
        let shares = part.layout.axes().any(|axis| axis.name.as_ref().is_some_and(is_shared));
        let layout = if shares { &part.layout } else { &part.alone }.clone();
        let rename = |axis: Axis| match &axis.name {
            Some(name) if shares && is_shared(name) => axis,
            _ => {
                let stand_in = Label::from(format!("{prefix}{}", real_names.len()));
                real_names.push((stand_in.clone(), axis.name));
                Axis { name: Some(stand_in), ..axis }
            }
        };
        part.layout = layout.axes().map(rename).collect();
    }
    let first = parts.remove(0);
    let whole = parts.into_iter().try_fold(first, Part::pair)?;
    let restore = |axis: Axis| match real_names.iter().find(|(stand_in, _)| axis.name.as_ref() == Some(stand_in)) {
        Some((_, name)) => Axis { name: name.clone(), ..axis },
        None => axis,
    };
    Ok(Part { layout: whole.layout.axes().map(restore).collect(), ..whole })
}
