//! Translating selections.

use burin_analysis_bpl::step::Selector;
use burin_array::{Kind, Value};
use burin_glyphs::bpl::Primitive;
use burin_jit::{self as ir, Binary, Test, Whole};

use super::actions::{Action, Selection};
use super::outer::Source;
use super::shape::{Maker, Shape, storage};
use super::statements::Translation;
use super::symbolic::{Boxed, Number, Symbolic};
use super::unit::Decline;
use crate::path::Level;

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
                if self.compiler.writes_inside && matches!(from, Symbolic::Boxed(_)) && !item.is_view() {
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
                (Symbolic::Boxed(_), _)
                    if !is_list
                        && from.shape().rank() > Some(positions.len())
                        && let Some(axes) = self.axes(from) =>
                {
                    let (frame, cell) = axes.split_at(positions.len());
                    let index = self.index(positions, frame, true)?;
                    self.cell(from, cell, None, index)?
                }
                _ => return Ok(None),
            });
        }
        if is_list { self.list(items).map(Some) } else { Ok(items.pop()) }
    }

    /// The slot and the kind of a simple array, and the row-major position of one item.
    pub fn locate(
        &mut self,
        array: &Boxed,
        positions: &[Number],
    ) -> Result<Option<(ir::Value, Kind, ir::Value)>, Decline> {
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
pub fn positions(how: &Selection, selectors: &[Symbolic]) -> Option<(Vec<Vec<Number>>, bool)> {
    let atoms = || selectors.iter().map(|it| it.as_atom().cloned()).collect::<Option<Vec<_>>>();
    let (all, is_list) = match (how, selectors) {
        (Selection::Items(1), [only]) if let Some(list) = only.as_flat_list() => {
            (list.into_iter().map(|it| vec![it]).collect(), true)
        }
        (Selection::Call(Primitive::Squad), [only]) if let Some(list) = only.as_flat_list() => (vec![list], false),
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

pub fn known_position(position: &Number, len: usize) -> Option<usize> {
    let at = position.constant.as_ref()?.as_whole().filter(|at| (-(len as i64)..len as i64).contains(at))?;
    Some(at.rem_euclid(len as i64) as usize)
}
