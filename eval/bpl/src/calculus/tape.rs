//! The record of linear steps that `∂` keeps, and sweeping it in either direction.

use burin_array::{Array, Kind, Layout, Type, Value, limits, with_buffer};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use rustc_hash::FxHashMap;

use crate::function::primitive;
use crate::track::{self, is_tracked};
use crate::{Interpreter, operators::Lanes};

/// Entry 0 stands for every constant.
pub struct Tape {
    entries: usize,
    terms: Vec<Term>,
}

/// A linear function of some older entries, which adds to some newer ones.
pub struct Term {
    pub from: Vec<u32>,
    pub to: Vec<u32>,
    pub map: Map,
}

/// The values here may be tracked by an outer `∂`.
pub enum Map {
    /// Multiplies each entry by its own slope, or all by one.
    Scale(Value),
    RunningSum(Lanes),
    /// Multiplies a matrix of entries by this matrix, which is on its right.
    Times(Value),
    /// Multiplies this matrix by a matrix of entries.
    TimesLeft(Value),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

/// A number for each entry, as a sweep adds them up.
pub struct Sums {
    plain: Vec<f64>,
    /// The sums that an outer `∂` is tracking.
    tracked: FxHashMap<u32, Value>,
}

impl Tape {
    pub fn new(entries: usize) -> Self {
        Self { entries, terms: Vec::new() }
    }

    /// New entries for the numbers of a result, and the shadow that names them.
    pub fn allocate(&mut self, result: &Value) -> Result<(Vec<u32>, Value)> {
        let first = self.entries;
        if first + result.size() > i32::MAX as usize {
            bail!(Limit, "∂ can follow at most {} intermediate numbers", i32::MAX);
        }
        self.entries += result.size();
        let numbers = first as i32..self.entries as i32;
        let shadow = match result.is_atom() {
            true => Value::count(first),
            false => Array::new(result.layout().clone(), limits::collect(numbers)?).into(),
        };
        Ok((limits::collect(first as u32..self.entries as u32)?, shadow))
    }

    pub fn record(&mut self, term: Term) -> Result<()> {
        limits::reserve(&mut self.terms, 1)?;
        self.terms.push(term);
        Ok(())
    }
}

/// The entry of each number in a simple shadow.
pub fn entries(shadow: &Value) -> Result<Vec<u32>> {
    let entry = |item: Value| item.as_whole().unwrap_or(0).max(0) as u32;
    match shadow.as_array().and_then(Array::as_slice::<i32>) {
        Some(ids) => limits::collect(ids.iter().map(|&id| id.max(0) as u32)),
        None => limits::collect(shadow.items().map(entry)),
    }
}

impl Interpreter {
    /// How much each entry changes with `start`, going forwards, or how much `start` changes with each, going backwards.
    pub(crate) fn sweep(&mut self, tape: &Tape, start: u32, direction: Direction) -> Result<Sums> {
        let mut sums =
            Sums { plain: limits::collect(std::iter::repeat_n(0.0, tape.entries))?, tracked: FxHashMap::default() };
        sums.plain[start as usize] = 1.0;
        for index in 0..tape.terms.len() {
            self.cx.interrupt.check()?;
            sums.clear_constant();
            match direction {
                Direction::Forward => self.pass(&tape.terms[index], direction, &mut sums)?,
                Direction::Backward => self.pass(&tape.terms[tape.terms.len() - 1 - index], direction, &mut sums)?,
            }
        }
        sums.clear_constant();
        Ok(sums)
    }

    fn pass(&mut self, term: &Term, direction: Direction, sums: &mut Sums) -> Result<()> {
        let backward = direction == Direction::Backward;
        let (sources, targets) = if backward { (&term.to, &term.from) } else { (&term.from, &term.to) };
        let (plus, times) = (primitive(Primitive::Plus), primitive(Primitive::Times));
        let changes = match &term.map {
            Map::Scale(slopes) => return self.add_scaled(sums, sources, targets, slopes),
            _ if sources.iter().all(|&entry| sums.is_zero(entry)) => return Ok(()),
            Map::RunningSum(lanes) => {
                let along = |at: usize| {
                    lanes.at(at / lanes.len, if backward { lanes.len - 1 - at % lanes.len } else { at % lanes.len })
                };
                let reorder = |entries: &[u32]| (0..entries.len()).map(|at| entries[along(at)]).collect::<Vec<_>>();
                let totals = self.scan(&plus, 1, None, sums.matrix(&reorder(sources), lanes.count)?)?;
                return self.add_all(sums, &reorder(targets), &totals);
            }
            Map::Times(matrix) | Map::TimesLeft(matrix) => {
                let matrix = if backward { track::permute(&self.cx, matrix.clone(), &[1, 0])? } else { matrix.clone() };
                if matches!(term.map, Map::Times(_)) {
                    let entries = sums.matrix(sources, sources.len() / matrix.shape()[0])?;
                    self.inner_product(&plus, &times, entries, matrix)?
                } else {
                    let entries = sums.matrix(sources, matrix.shape()[1])?;
                    self.inner_product(&plus, &times, matrix, entries)?
                }
            }
        };
        self.add_all(sums, targets, &changes)
    }

    /// A sum of zero adds nothing, even where the slope is infinite: no change came that way.
    fn add_scaled(&mut self, sums: &mut Sums, sources: &[u32], targets: &[u32], slopes: &Value) -> Result<()> {
        if sums.tracked.is_empty() && !is_tracked(slopes) {
            let slopes = reals(slopes)?;
            for ((&source, &target), slope) in sources.iter().zip(targets).zip(slopes.iter().cycle()) {
                let change = sums.plain[source as usize];
                if change != 0.0 {
                    sums.plain[target as usize] += change * slope;
                }
            }
            return Ok(());
        }
        for (at, (&source, &target)) in sources.iter().zip(targets).enumerate() {
            if !sums.is_zero(source) {
                let slope = track::item(slopes, at % slopes.size(), &self.cx.numerics);
                let change = self.dyad(sums.get(source), Primitive::Times, slope)?;
                self.add(sums, target, change)?;
            }
        }
        Ok(())
    }

    fn add_all(&mut self, sums: &mut Sums, targets: &[u32], changes: &Value) -> Result<()> {
        let numerics = self.cx.numerics;
        targets
            .iter()
            .enumerate()
            .try_for_each(|(at, &target)| self.add(sums, target, track::item(changes, at, &numerics)))
    }

    fn add(&mut self, sums: &mut Sums, entry: u32, change: Value) -> Result<()> {
        if is_tracked(&change) || sums.tracked.contains_key(&entry) {
            let total = self.dyad(sums.get(entry), Primitive::Plus, change)?;
            sums.tracked.insert(entry, total);
        } else {
            sums.plain[entry as usize] += change.as_real().unwrap_or(f64::NAN);
        }
        Ok(())
    }
}

impl Sums {
    pub fn get(&self, entry: u32) -> Value {
        let plain = || Value::Float(self.plain[entry as usize], Type::strong(Kind::F64));
        self.tracked.get(&entry).cloned().unwrap_or_else(plain)
    }

    fn is_zero(&self, entry: u32) -> bool {
        self.plain[entry as usize] == 0.0 && !self.tracked.contains_key(&entry)
    }

    fn clear_constant(&mut self) {
        self.plain[0] = 0.0;
        self.tracked.remove(&0);
    }

    fn matrix(&self, entries: &[u32], rows: usize) -> Result<Value> {
        let layout = Layout::plain(&[rows, entries.len() / rows]);
        if self.tracked.is_empty() {
            return Ok(Array::new(layout, limits::collect(entries.iter().map(|&it| self.plain[it as usize]))?).into());
        }
        track::place(&layout, limits::collect(entries.iter().map(|&entry| self.get(entry)))?)
    }
}

/// A slope that isn't real, such as that of a power of a negative number, is NaN.
fn reals(value: &Value) -> Result<Vec<f64>> {
    use burin_array::Item;
    let real = |item: Value| item.as_real().unwrap_or(f64::NAN);
    let Value::Array(array) = value else { return Ok(vec![real(value.clone())]) };
    with_buffer!(array.data(), items => limits::collect(items.iter().map(|item| real(item.to_value(array.kind())))))
}
