//! Translating writes to the nearest binding of a name, or to part of it.

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::{Pattern, Target};
use burin_array::Kind;
use burin_glyphs::bpl::Primitive;
use burin_jit::Test;

use super::actions::{Action, Selection, with_path};
use super::items::{known_position, positions};
use super::pervasive::Operation;
use super::shape::{Maker, Shape, storage};
use super::site::Request;
use super::statements::Translation;
use super::symbolic::{Boxed, Hold, Slot, Symbolic};
use super::unit::Decline;
use crate::function::as_primitive;
use crate::write::{Write, write};

/// Where a write goes: the levels of a path, and the operands that they are made from.
struct Part<'a> {
    variable: &'a Variable,
    selections: Vec<Selection>,
    selectors: Vec<Symbolic>,
}

impl<'a> Part<'a> {
    fn whole(variable: &'a Variable) -> Self {
        Self { variable, selections: Vec::new(), selectors: Vec::new() }
    }
}

const SEVERAL_NAMES: &str = "it modifies several names with other than a list of atoms";

impl Translation<'_, '_> {
    /// `target←value` for part of a variable, or `target f←value`. It gives the value.
    pub fn update(&mut self, target: &Target, f: Option<usize>, value: Option<usize>) -> Result<Symbolic, Decline> {
        let (mut selections, mut selectors) = (Vec::new(), Vec::new());
        let variable = match target {
            Target::Pattern(Pattern::Variable(variable, _)) => variable,
            Target::Pattern(pattern) => return self.modify_names(pattern, f, value),
            Target::Path { variable, selectors: all, .. } => {
                for selector in all {
                    let (selection, operands) = self.selection(selector)?;
                    selections.push(selection);
                    selectors.extend(operands);
                }
                variable
            }
            Target::Selection { variable, selection } => {
                let Symbolic::Target(own, operands) = self.take(*selection) else {
                    return Err("it writes through a selecting function".into());
                };
                (selections, selectors) = (own, operands);
                variable
            }
        };
        // All of these are used after the variable may have changed.
        let whole = self.binding(variable)?.ok_or_else(|| format!("{} isn't defined", variable.text()))?;
        let is_at_risk = &|it: &Boxed| it.hold == Hold::Volatile || whole.any_boxed(&|own| own.slot == it.slot);
        let keep = |this: &mut Self, value| this.made(value).and_then(|value| this.detach(value, is_at_risk));
        let value = value.map(|at| self.used(at).and_then(|value| keep(self, value))).transpose()?;
        let selectors = selectors.into_iter().map(|it| keep(self, it)).collect::<Result<_, _>>()?;
        let (part, f) = (Part { variable, selections, selectors }, f.map(|at| self.take(at)));
        let selects = part.selections.iter().any(|it| matches!(it, Selection::Through(..)));
        match (f, value.as_ref().map(Symbolic::borrowed)) {
            (None, Some(value)) if selects => self.store_through(part, value)?,
            _ if selects => return Err("it modifies through a selecting function".into()),
            (None, Some(value)) => self.store(&part, value, Write::Replace)?,
            (Some(f), value) => self.modify(&part, &f, value)?,
            (None, None) => {}
        }
        Ok(value.unwrap_or(Symbolic::Absent))
    }

    fn modify(&mut self, part: &Part, f: &Symbolic, value: Option<Symbolic>) -> Result<(), Decline> {
        let new = match (f, value) {
            (Symbolic::Tacit(g), Some(value))
                if Operation::of(g, true).is_some() && self.modify_each(part, f, &value)? =>
            {
                return Ok(());
            }
            (Symbolic::Tacit(f), Some(value)) if as_primitive(f) == Some(Primitive::Comma) => {
                return self.store(part, value, Write::Append);
            }
            (_, Some(value)) => self.old_value(part).and_then(|old| self.value_of(f, Some(old), value))?,
            (_, None) => self.old_value(part).and_then(|old| self.value_of(f, None, old))?,
        };
        self.made(new).and_then(|new| self.store(part, new, Write::Replace))
    }

    /// `[a b]f←list`, where the list holds atoms.
    fn modify_names(&mut self, pattern: &Pattern, f: Option<usize>, value: Option<usize>) -> Result<Symbolic, Decline> {
        let (f, value) = (f.map(|at| self.take(at)), value.map(|at| self.used(at)).transpose()?);
        let (Pattern::Positions(names), Some(f), Some(list @ Symbolic::Built(_, items))) = (pattern, f, &value) else {
            return Err(SEVERAL_NAMES.into());
        };
        for (name, item) in names.iter().zip(items) {
            match (name, item) {
                (Pattern::Variable(variable, _), Symbolic::Atom(_))
                    if names.len() == items.len() && !f.any_boxed(&|_| true) =>
                {
                    self.modify(&Part::whole(variable), &f, Some(item.clone()))?
                }
                _ => return Err(SEVERAL_NAMES.into()),
            }
        }
        Ok(list.clone())
    }

    /// Modifies a simple vector at each of a vector of positions, in a loop. False means that this isn't such a write.
    fn modify_each(&mut self, part: &Part, f: &Symbolic, value: &Symbolic) -> Result<bool, Decline> {
        let (Some(vector), [Selection::Items(1)], [positions]) =
            (self.binding(part.variable)?, &part.selections[..], &part.selectors[..])
        else {
            return Ok(false);
        };
        let shape = self.read_place(vector.borrowed())?.shape().boxed();
        let (Shape::Array { kind, rank: 1 }, Shape::Array { kind: Kind::Int | Kind::F64, rank: 1 }, true) =
            (shape, positions.shape().boxed(), value.as_atom().is_some() || value.shape().boxed().rank() == Some(1))
        else {
            return Ok(false);
        };
        self.expect_small(std::slice::from_ref(positions))?;
        // A local must be in a slot of its own before the loop, which can't move it.
        if !matches!(vector, Symbolic::Place(..)) && self.path.locals.contains_key(part.variable) {
            self.settle(&|it| vector.any_boxed(&|own| own.slot == it.slot))?;
            let owned = self.own(vector)?;
            self.path.locals.insert(part.variable.clone(), Symbolic::Boxed(owned));
        }
        self.settle(&|it| it.hold == Hold::Volatile)?;
        let (positions, value) = (self.indexable(positions.borrowed())?, self.indexable(value.clone())?);
        let count = self.length(&positions).ok_or("it has no positions to modify")?;
        if let Some(len) = self.length(&value) {
            let agree = self.code.function.test(Test::Equal, len, count);
            self.code.check(agree);
        }
        self.count_from_none(count, |this, at| {
            let one =
                Part { selectors: vec![this.item(&positions, at)?], selections: part.selections.clone(), ..*part };
            let (old, item) = (this.old_value(&one)?, this.item(&value, at)?);
            match this.value_of(f, Some(old), item)? {
                new if new.as_atom().is_some_and(|it| it.kind == kind) => this.store(&one, new, Write::Replace),
                _ => Err("it changes the kind of several items at once".into()),
            }
        })?;
        Ok(true)
    }

    /// The runtime makes the selections with positions tracked, and gives the whole of the variable.
    fn store_through(&mut self, part: Part, value: Symbolic) -> Result<(), Decline> {
        let whole = Part::whole(part.variable);
        let operands = [vec![self.old_value(&whole)?], part.selectors, vec![value]].concat();
        let new = self.compute_one(Action::PutThrough(part.selections), operands)?;
        self.store(&whole, new, Write::Replace)
    }

    /// The whole of a variable, or the one item that a path selects.
    fn old_value(&mut self, Part { variable, selections, selectors }: &Part) -> Result<Symbolic, Decline> {
        let whole = self.binding(variable)?.unwrap_or(Symbolic::Absent);
        let whole = self.present(whole).and_then(|whole| self.read_place(whole.borrowed()))?;
        match &selections[..] {
            [] => Ok(whole),
            [only]
                if positions(only, selectors)
                    .is_some_and(|it| !it.1 && whole.shape().boxed().rank() <= Some(it.0[0].len()))
                    && let Some(item) = self.read(&whole, only, selectors)? =>
            {
                Ok(item)
            }
            _ if selectors
                .iter()
                .any(|it| matches!(it.shape().boxed(), Shape::Array { kind, .. } if kind.is_number())) =>
            {
                Err("it modifies several items at once".into())
            }
            _ => {
                let operands = [whole].into_iter().chain(selectors.iter().map(Symbolic::borrowed)).collect();
                self.compute_one(Action::Select(selections.clone(), true), operands)
            }
        }
    }

    fn store(&mut self, part: &Part, value: Symbolic, how: Write) -> Result<(), Decline> {
        let (variable, is_whole) = (part.variable, part.selections.is_empty() && how == Write::Replace);
        if value.is_function() {
            return Err("it writes a function to a name that it doesn't bind".into());
        }
        match self.binding(variable)? {
            Some(Symbolic::Place(at, slot, _)) if is_whole => self.write_place(at, slot, value),
            Some(Symbolic::Place(at, slot, example)) => {
                self.settle(&|it| it.hold == Hold::Volatile)?;
                let shape = self.compiler.outer.places[at].shape.boxed();
                self.compiler.widen(at, &shape);
                let shape = self.write_in(&Boxed { slot, shape, hold: Hold::Volatile, example }, part, value, how)?;
                self.compiler.widen(at, &shape);
                self.compiler.pass.changes_arrays |= !matches!(slot, Slot::Outer(_));
                Ok(())
            }
            Some(old) if self.path.locals.contains_key(variable) && !old.is_function() => {
                let new = match (old, &part.selections[..], value) {
                    (.., value) if is_whole => value,
                    (Symbolic::Built(Maker::List, mut items), [Selection::Items(1)], value)
                        if how == Write::Replace
                            && let Some(at) =
                                part.selectors[0].as_atom().and_then(|it| known_position(it, items.len()))
                            && value
                                .as_atom()
                                .is_some_and(|new| Some(new.kind) == items[at].as_atom().map(|it| it.kind)) =>
                    {
                        items[at] = value;
                        self.list(items)?
                    }
                    (old, _, value) => {
                        self.settle(&|it| old.any_boxed(&|own| own.slot == it.slot))?;
                        let array = self.own(old)?;
                        self.compiler.pass.changes_arrays = true;
                        Symbolic::Boxed(Boxed { shape: self.write_in(&array, part, value, how)?, ..array })
                    }
                };
                self.define(variable, new).map(drop)
            }
            _ => Err(format!("it writes to {}, which isn't a subject that it can reach", variable.text())),
        }
    }

    /// Writes to part of the array in a slot, and gives the shape that it then has.
    fn write_in(&mut self, array: &Boxed, part: &Part, value: Symbolic, how: Write) -> Result<Shape, Decline> {
        let numbers = value.as_numbers();
        if let ([only], Write::Replace, Some(numbers)) = (&part.selections[..], how, numbers)
            && let Some((all, is_list)) = positions(only, &part.selectors)
            && (value.as_atom().is_some() || is_list && numbers.len() == all.len())
            && array.shape == (Shape::Array { kind: numbers[0].kind, rank: all[0].len() })
        {
            for (positions, number) in all.iter().zip(numbers.iter().cycle()) {
                if let Some((slot, kind, index)) = self.locate(array, positions)? {
                    self.code.store(slot, storage(kind), index, number.value);
                }
            }
            return Ok(array.shape.clone());
        }
        if part.selections.len() + usize::from(how == Write::Append) > 1 && !self.compiler.writes_inside {
            (self.compiler.writes_inside, self.compiler.pass.is_stale) = (true, true);
        }
        let operands: Vec<_> = part.selectors.iter().map(Symbolic::borrowed).chain([value]).collect();
        let key = self.here.and((&array.shape, operands.iter().map(Symbolic::shape).collect::<Vec<_>>()));
        let guess = || {
            let mut samples: Vec<_> = operands.iter().map(|it| it.sample(0)).collect::<Option<_>>()?;
            let (mut target, value) = (Symbolic::Boxed(array.clone()).sample(0)?, samples.pop()?);
            let cx = &self.compiler.interpreter.cx;
            with_path(&part.selections, &samples, |path| write(cx, &mut target, path, value, how).ok())?;
            Shape::of(&target).map(|it| it.boxed())
        };
        let known = self.compiler.lessons.get(key.and(0usize)).cloned();
        let shape = known.or_else(|| (array.shape != Shape::Any).then(guess).flatten()).unwrap_or(array.shape.clone());
        self.ask(
            Request::Write(part.selections.clone(), how),
            Some(array.slot),
            &operands,
            std::slice::from_ref(&shape),
            key,
        );
        Ok(shape)
    }
}
