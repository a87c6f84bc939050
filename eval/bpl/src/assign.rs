//! Assignment in all its forms.

use burin_analysis_bpl::step::{Category, Pattern, Rule, Target};
use burin_array::{FILL, Value, limits};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use burin_primitives::group;
use rustc_hash::FxHashMap;

use crate::function::{as_primitive, category, with_derivative, with_inverse, youngest};
use crate::names::Place;
use crate::path::{self, Level, Path};
use crate::steps::{Register, Run};
use crate::track::positions::Positions;
use crate::write::{Write, fit, write};
use crate::{Interpreter, track};

/// A modified write at fewer positions than this is made one item at a time.
const WORTH_A_KERNEL: usize = 4;

/// The part of a variable that a target selects.
enum Part {
    Path(Path),
    /// The shadow of what some function selected.
    Tracked(Positions, Value),
}

impl Interpreter {
    /// `target←value`.
    #[inline]
    pub(crate) fn assign(&mut self, run: &Run, target: &Target, places: &[Place], value: Value) -> Result<()> {
        match target {
            Target::Pattern(Pattern::Variable(..)) => self.names.set(places[0], value),
            Target::Pattern(pattern) => {
                for (&place, value) in places.iter().zip(self.destructure(pattern, value)?).rev() {
                    self.names.set(place, value);
                }
            }
            _ => match self.part(run, target)? {
                Part::Path(path) => self.store(places[0], &path, value, Write::Replace)?,
                Part::Tracked(positions, shadow) => {
                    let changed = positions.replace(&self.cx, self.variable(places[0])?, &shadow, value)?;
                    self.store(places[0], &[], changed, Write::Replace)?;
                }
            },
        }
        Ok(())
    }

    /// `target f←value`, or `target f←`.
    pub(crate) fn modify(
        &mut self,
        run: &Run,
        target: &Target,
        places: &[Place],
        f: &Value,
        value: Option<Value>,
    ) -> Result<()> {
        match (target, value) {
            (Target::Pattern(Pattern::Variable(..)), value) => self.modify_item(places[0], &[], f, value),
            (Target::Pattern(_), None) => places.iter().try_for_each(|&place| self.modify_item(place, &[], f, None)),
            (Target::Pattern(pattern), Some(value)) => {
                let mut items = places.iter().zip(self.destructure(pattern, value)?);
                items.try_for_each(|(&place, item)| self.modify_item(place, &[], f, Some(item)))
            }
            (_, value) => match self.part(run, target)? {
                Part::Path(path) => self.modify_path(places[0], &path, f, value),
                Part::Tracked(positions, shadow) => self.modify_tracked(places[0], &positions, &shadow, f, value),
            },
        }
    }

    /// `f⁻¹←rule` or `f∂←rule`.
    pub(crate) fn attach(&mut self, place: Place, rule: Rule, value: Value) -> Result<()> {
        let Some(f) = self.names.get(place).filter(|f| category(f) == Category::Function) else {
            bail!(Syntax, "a rule can be attached only to a name that holds a function")
        };
        if category(&value) != Category::Function {
            return Err(value.unsuitable("a rule", "a function"));
        }
        let ruled = if rule == Rule::Inverse { with_inverse(f, value) } else { with_derivative(f, value) };
        self.store(place, &[], ruled?, Write::Replace)
    }

    /// The values that a pattern's variables get, from left to right.
    pub(crate) fn destructure(&self, pattern: &Pattern, value: Value) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        self.take_apart(pattern, value, &mut values)?;
        Ok(values)
    }

    fn take_apart(&self, pattern: &Pattern, value: Value, values: &mut Vec<Value>) -> Result<()> {
        let numerics = &self.cx.numerics;
        match pattern {
            Pattern::Variable(..) => values.push(value),
            Pattern::Positions(patterns) => {
                let is_single = value.size() == 1 && (value.rank() <= 1 || patterns.len() > 1);
                if !is_single && value.tally() != patterns.len() {
                    bail!(Length, "{} names can't share {}", patterns.len(), value.describe());
                }
                for (at, pattern) in patterns.iter().enumerate() {
                    let part =
                        if is_single { track::item(&value, 0, numerics) } else { track::major(&value, at, numerics)? };
                    self.take_apart(pattern, part, values)?;
                }
            }
            Pattern::Keys(patterns) => {
                let Some(keys) = value.layout().keys(0) else {
                    bail!(Domain, "names can be taken by key only from a keyed array, not {}", value.describe())
                };
                for (key, pattern) in patterns {
                    let Some(at) = keys.position(key) else { bail!(Value, "the value has no key \"{key}\"") };
                    self.take_apart(pattern, track::major(&value, at, numerics)?, values)?;
                }
            }
        }
        Ok(())
    }

    fn part(&mut self, run: &Run, target: &Target) -> Result<Part> {
        match target {
            Target::Pattern(_) => Ok(Part::Path(Path::new())),
            Target::Path { selectors, .. } => {
                selectors.iter().map(|it| self.level(run, it)).collect::<Result<_>>().map(Part::Path)
            }
            Target::Selection { selection, .. } => {
                let selected = match self.operand(run, *selection)? {
                    Register::Path(target) => return Ok(Part::Path(target.1)),
                    other => self.force(run, other)?,
                };
                match self.levels.stop_positions(selected) {
                    Some((positions, _, Some(shadow))) => Ok(Part::Tracked(positions, shadow)),
                    _ => bail!(
                        Domain,
                        "a target must only select from its variable, and this one computes something new"
                    ),
                }
            }
        }
    }

    /// A path of a target, with the positions of its variable tracked from here on.
    pub(crate) fn track_target(&mut self, place: Place, path: &[Level]) -> Result<Value> {
        let whole = self.variable(place)?;
        let tracked = self.levels.start_positions(&self.cx, whole)?;
        path::read(&self.cx, tracked, path)
    }

    /// Calls `f` on each selected item, once for each time that it is selected.
    fn modify_path(&mut self, place: Place, path: &[Level], f: &Value, value: Option<Value>) -> Result<()> {
        let Some((last, above)) = path.split_last() else { return self.modify_item(place, path, f, value) };
        let mut container = path::read(&self.cx, self.variable(place)?, above)?;
        let selection = match last.position(container.layout()) {
            Some(_) => None,
            None if last.enters_items(container.layout()) => {
                let (positions, shadow) = Positions::of(&self.cx, self.variable(place)?.plain())?;
                return self.modify_tracked(place, &positions, &path::read(&self.cx, shadow, path)?, f, value);
            }
            None => Some(last.locate(&self.cx, container.layout())?).filter(|selection| !selection.is_item),
        };
        let Some(selection) = selection else {
            drop(container);
            return self.modify_item(place, path, f, value);
        };
        let value = value.map(|value| fit(&selection.layout, value)).transpose()?;
        if let (Some(p), Some(values), []) = (as_primitive(f), &value, above)
            && self.fuser.repays(selection.positions.len(), WORTH_A_KERNEL)
            && !track::is_tracked(values)
            && !track::is_tracked(&container)
        {
            // The target is changed in place only if nothing else holds it.
            drop(container);
            if let Some((Value::Array(target), _)) = self.names.get_mut(place)
                && group::modify(&self.cx, p, target, &selection.positions, values)?
            {
                return Ok(());
            }
            container = self.variable(place)?;
        }
        let (mut latest, numerics) = (FxHashMap::default(), self.cx.numerics);
        for (index, &at) in selection.positions.iter().enumerate().filter(|(_, at)| **at != FILL) {
            let item = value.as_ref().map(|value| track::item(value, index % value.size(), &numerics));
            let slot = latest.entry(at).or_insert_with(|| track::item(&container, at, &numerics));
            *slot = self.update(f, std::mem::replace(slot, Value::Bool(false)), item)?;
        }
        drop(container);
        let Some(any) = latest.values().next() else { return Ok(()) };
        let items = limits::collect(selection.positions.iter().map(|at| latest.get(at).unwrap_or(any).clone()))?;
        self.store(place, path, track::place(&selection.layout, items)?, Write::Replace)
    }

    fn modify_tracked(
        &mut self,
        place: Place,
        positions: &Positions,
        shadow: &Value,
        f: &Value,
        value: Option<Value>,
    ) -> Result<()> {
        let mut whole = self.variable(place)?;
        for (id, item) in positions.pair(&self.cx, shadow, value.clone().unwrap_or(Value::Bool(false)))? {
            let new = self.update(f, positions.read(&self.cx, &whole, id), value.as_ref().map(|_| item))?;
            positions.set(&mut whole, id, new)?;
        }
        self.store(place, &[], whole, Write::Replace)
    }

    fn modify_item(&mut self, place: Place, path: &[Level], f: &Value, value: Option<Value>) -> Result<()> {
        match value {
            Some(value) if as_primitive(f) == Some(Primitive::Comma) => self.store(place, path, value, Write::Append),
            _ => {
                let old = path::read(&self.cx, self.variable(place)?, path)?;
                let new = self.update(f, old, value)?;
                self.store(place, path, new, Write::Replace)
            }
        }
    }

    #[inline]
    fn update(&mut self, f: &Value, old: Value, value: Option<Value>) -> Result<Value> {
        match value {
            Some(value) => self.call(f, Some(old), value),
            None => self.call(f, None, old),
        }
    }

    #[inline]
    fn variable(&self, place: Place) -> Result<Value> {
        self.names.get(place).map(|value| self.levels.live(value)).ok_or_else(|| self.undefined(place))
    }

    /// Writes to the nearest binding.
    #[inline]
    fn store(&mut self, place: Place, path: &[Level], value: Value, how: Write) -> Result<()> {
        let Some((target, frame)) = self.names.get_mut(place) else { return Err(self.undefined(place)) };
        if youngest(&value) > frame {
            bail!(Domain, "a dfn can't be written to a name outside the call that it was written in");
        }
        if track::is_tracked(target) {
            *target = self.levels.live(std::mem::replace(target, Value::Bool(false)));
        }
        write(&self.cx, target, path, value, how)
    }
}
