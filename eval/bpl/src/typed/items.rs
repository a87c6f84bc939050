//! Translating selections, and writes to the nearest binding of a name or to part of it.

use burin_analysis_bpl::hir::Variable;
use burin_analysis_bpl::step::{Pattern, Selector, Target};
use burin_array::{Kind, Value};
use burin_glyphs::bpl::Primitive;
use burin_jit::{self as ir, Binary, Test, Whole};

use super::actions::{Action, Selection, with_path};
use super::outer::Source;
use super::run::Request;
use super::shape::{Maker, Shape, storage};
use super::statements::Translation;
use super::symbolic::{Boxed, Hold, Number, Slot, Symbolic};
use super::unit::Decline;
use crate::function::as_primitive;
use crate::path::Level;
use crate::write::{Write, write};

/// Where a write goes: the levels of a path, and the operands that they are made from.
struct Part<'a> {
    variable: &'a Variable,
    selections: Vec<Selection>,
    selectors: Vec<Symbolic>,
}

impl Translation<'_, '_> {
    pub fn selection(&mut self, selector: &Selector) -> Result<(Selection, Vec<Symbolic>), Decline> {
        Ok(match selector {
            Selector::Field(name) => (Selection::Fixed(Level::Field(name.clone())), Vec::new()),
            Selector::Items(items) => (Selection::Items(items.len()), self.all_used(items)?),
            Selector::List(list) => (Selection::List, vec![self.used(*list)?]),
            Selector::Subscript(all) => (
                Selection::Items(all.len()),
                all.iter().map(|&at| Symbolic::Atom(self.number(&Value::int(at)))).collect(),
            ),
        })
    }

    pub fn select(
        &mut self,
        from: Symbolic,
        selection: Selection,
        selectors: Vec<Symbolic>,
    ) -> Result<Symbolic, Decline> {
        if let Symbolic::Target(selections, earlier) = from {
            return Ok(Symbolic::Target([selections, vec![selection]].concat(), [earlier, selectors].concat()));
        }
        if let (Symbolic::Record(record), Selection::Fixed(Level::Field(name))) = (&from, &selection) {
            return self.outer(Source::Field(*record, name.clone())).and_then(|it| self.read_place(it));
        }
        let from = self.present(from)?;
        match self.read(&from, &selection, &selectors)? {
            Some(item) => {
                if self.compiler.writes_inside && matches!(from, Symbolic::Boxed(_)) {
                    self.release(from);
                }
                Ok(item)
            }
            None if let (Selection::Items(1), [positions]) = (&selection, &selectors[..])
                && let Some(items) = self.gather(&from, positions) =>
            {
                Ok(items)
            }
            None => self.compute_one(Action::Select(vec![selection], false), [vec![from], selectors].concat()),
        }
    }

    /// What is selected, if that takes only instructions.
    pub fn read(
        &mut self,
        from: &Symbolic,
        how: &Selection,
        selectors: &[Symbolic],
    ) -> Result<Option<Symbolic>, Decline> {
        let Some((all, is_list)) = positions(how, selectors) else { return Ok(None) };
        let mut items = Vec::new();
        for positions in &all {
            items.push(match (from, &positions[..]) {
                (Symbolic::Built(Maker::List, items), [at]) if let Some(at) = known_position(at, items.len()) => {
                    if is_list {
                        items[at].borrowed()
                    } else {
                        items[at].clone()
                    }
                }
                (_, [at]) if let Some(numbers) = from.as_simple_list() => {
                    let len = self.code.integer(numbers.len() as i64);
                    let at = self.position(at, len, true)?;
                    let pick = |rest, (other, item): (i64, &Number)| {
                        let is_it = self.code.test(Test::Equal, at, other);
                        self.code.function.select(is_it, item.value, rest)
                    };
                    Symbolic::Atom(Number::strong(
                        (1..).zip(&numbers[1..]).fold(numbers[0].value, pick),
                        numbers[0].kind,
                    ))
                }
                (Symbolic::Boxed(array), _) if let Some((slot, kind, index)) = self.locate(array, positions)? => {
                    Symbolic::Atom(Number::strong(self.code.load(slot, storage(kind), index), kind))
                }
                (Symbolic::Lazy(lazy), _) if from.is_view() && lazy.axes.len() == positions.len() => {
                    let index = self.index(positions, &lazy.axes, true)?;
                    self.item(from, index)?
                }
                _ => return Ok(None),
            });
        }
        if is_list { self.list(items).map(Some) } else { Ok(items.pop()) }
    }

    /// `target←value` for part of a variable, or `target f←value`. It gives the value.
    pub fn update(&mut self, target: &Target, f: Option<usize>, value: Option<usize>) -> Result<Symbolic, Decline> {
        let (mut selections, mut selectors) = (Vec::new(), Vec::new());
        let variable = match target {
            Target::Pattern(Pattern::Variable(variable, _)) => variable,
            Target::Pattern(_) => return Err("it modifies several names at once".into()),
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
        match (f, value.as_ref().map(Symbolic::borrowed)) {
            (None, Some(value)) => self.store(&part, value, Write::Replace)?,
            (Some(Symbolic::Tacit(f)), Some(value)) if as_primitive(&f) == Some(Primitive::Comma) => {
                self.store(&part, value, Write::Append)?
            }
            (Some(f), value) => {
                let old = self.old_value(&part)?;
                let new = if let Some(value) = value {
                    self.value_of(&f, Some(old), value)
                } else {
                    self.value_of(&f, None, old)
                }?;
                self.made(new).and_then(|new| self.store(&part, new, Write::Replace))?
            }
            (None, None) => {}
        }
        Ok(value.unwrap_or(Symbolic::Absent))
    }

    /// The whole of a variable, or the one item that a path selects.
    fn old_value(&mut self, Part { variable, selections, selectors }: &Part) -> Result<Symbolic, Decline> {
        let whole = self.binding(variable)?.unwrap_or(Symbolic::Absent);
        let whole = self.present(whole).and_then(|whole| self.read_place(whole.borrowed()))?;
        match &selections[..] {
            [] => Ok(whole),
            [only]
                if positions(only, selectors).is_some_and(|it| !it.1)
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

    /// The slot and the kind of a simple array, and the row-major position of one item.
    fn locate(&mut self, array: &Boxed, positions: &[Number]) -> Result<Option<(ir::Value, Kind, ir::Value)>, Decline> {
        let Shape::Array { kind, rank } = array.shape else { return Ok(None) };
        if rank != positions.len() {
            return Ok(None);
        }
        let slot = self.slot(array.slot);
        let axes: Vec<_> = (0..rank).map(|axis| self.code.axis(slot, storage(kind), axis)).collect();
        // The table checks the position as a whole.
        Ok(Some((slot, kind, self.index(positions, &axes, rank > 1)?)))
    }

    /// The row-major position for a position on each axis.
    fn index(&mut self, positions: &[Number], axes: &[ir::Value], checks: bool) -> Result<ir::Value, Decline> {
        let mut index = self.position(&positions[0], axes[0], checks)?;
        for (position, &len) in positions.iter().zip(axes).skip(1) {
            let (at, f) = (self.position(position, len, checks)?, &mut self.code.function);
            let before = f.binary(Binary::Multiply, index, len);
            index = f.binary(Binary::Add, before, at);
        }
        Ok(index)
    }

    /// A position counted from the start.
    fn position(&mut self, position: &Number, len: ir::Value, checks: bool) -> Result<ir::Value, Decline> {
        let mut at = self.whole(position).ok_or("it uses a character as a position")?;
        if position.constant.as_ref().and_then(Value::as_whole).is_none_or(|at| at < 0) {
            let (is_negative, f) = (self.code.test(Test::Less, at, 0), &mut self.code.function);
            let from_end = f.binary(Binary::Add, at, len);
            at = f.select(is_negative, from_end, at);
        }
        if checks {
            let is_inside = self.code.whole(Whole::LessUnsigned, at, len);
            self.code.check(is_inside);
        }
        Ok(at)
    }
}

/// For each item that some numbers select, its position on each axis. It also says whether they select a list.
fn positions(how: &Selection, selectors: &[Symbolic]) -> Option<(Vec<Vec<Number>>, bool)> {
    let atoms = || selectors.iter().map(|it| it.as_atom().cloned()).collect::<Option<Vec<_>>>();
    let (all, is_list) = match (how, selectors) {
        (Selection::Items(1), [only]) if let Some(list) = only.as_simple_list() => {
            (list.into_iter().map(|it| vec![it]).collect(), true)
        }
        (Selection::Call(Primitive::Squad), [only]) if let Some(list) = only.as_simple_list() => (vec![list], false),
        (Selection::Items(1..) | Selection::Call(_), _) => (vec![atoms()?], false),
        _ => return None,
    };
    // An infinity stands for whole axes.
    let is_position = |it: &Number| {
        let is_finite = it.constant.as_ref().is_none_or(|it| it.as_whole().is_some());
        is_finite && it.kind != Kind::Char && (it.kind != Kind::Bool || matches!(how, Selection::Items(_)) && !is_list)
    };
    all.iter().flatten().all(is_position).then_some((all, is_list))
}

fn known_position(position: &Number, len: usize) -> Option<usize> {
    let at = position.constant.as_ref()?.as_whole().filter(|at| (-(len as i64)..len as i64).contains(at))?;
    Some(at.rem_euclid(len as i64) as usize)
}
