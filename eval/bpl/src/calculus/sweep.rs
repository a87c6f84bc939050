//! Sweeping a tape, in either direction.
//!
//! A change of zero adds nothing, even through an infinite slope, and nothing passes a slope of zero. So a branch that
//! the result doesn't use can't spoil it with NaN.

use std::borrow::Cow;

use burin_array::{Array, Context, Item, Layout, Value, limits, parallel, with_buffer};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use burin_primitives::product;

use super::tape::{Entries, Map, Tape, Term, with_entries};
use crate::Interpreter;
use crate::function::primitive;
use crate::operators::Lanes;
use crate::track::{self, is_tracked, split};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

/// A number for each entry, as a sweep adds them up.
pub struct Sums {
    plain: Vec<f64>,
    /// For each outer `∂` that some of the sums depend on, oldest first, its level and their entries on its tape.
    shadows: Vec<(usize, Vec<i32>)>,
}

impl Interpreter {
    /// Going forwards, how much every entry changes when `starts` change by `seeds`. Going backwards, how much their
    /// sum, weighted by `seeds`, changes with every entry.
    pub(super) fn sweep(&mut self, tape: &Tape, starts: &Entries, seeds: &[f64], direction: Direction) -> Result<Sums> {
        let mut sums = Sums { plain: parallel::build(&self.cx, tape.entries, 1, 1, |_, _| {})?, shadows: Vec::new() };
        starts.iter().zip(seeds).for_each(|(entry, seed)| sums.plain[entry] += seed);
        for index in 0..tape.terms.len() {
            self.cx.interrupt.check()?;
            let index = if direction == Direction::Forward { index } else { tape.terms.len() - 1 - index };
            self.pass(&tape.terms[index], direction, &mut sums)?;
        }
        Ok(sums)
    }

    fn pass(&mut self, term: &Term, direction: Direction, sums: &mut Sums) -> Result<()> {
        let backward = direction == Direction::Backward;
        let (sources, targets) = if backward { (&term.to, &term.from) } else { (&term.from, &term.to) };
        match &term.map {
            Map::Scale(slopes) if sums.shadows.is_empty() && !is_tracked(slopes) => match slopes {
                Value::Array(_) => add_scaled(&self.cx, &mut sums.plain, sources, targets, &reals(slopes)?),
                atom => add_scaled(&self.cx, &mut sums.plain, sources, targets, &[real(atom)]),
            },
            Map::Scale(slopes) => {
                let live: Vec<_> = (0..sources.len()).filter(|&at| !sums.is_zero(sources.get(at))).collect();
                let among =
                    |all: &Entries| Entries::listed(Vec::from_iter(live.iter().map(|&at| all.get(at) as i32)).into());
                if live.is_empty() {
                    return Ok(());
                }
                let (layout, slopes) = (Layout::vector(live.len()), slopes.clone());
                let slopes = if slopes.is_atom() { slopes } else { track::select(slopes, &layout, &live)? };
                let changes = self.dyad(sums.read(&among(sources), layout)?, Primitive::Times, slopes)?;
                self.add(sums, &among(targets), changes)
            }
            Map::Carry(lanes, slopes) => {
                carry(&mut sums.plain[term.to.get(0)..][..term.to.len()], **lanes, slopes, direction);
                Ok(())
            }
            _ if sources.iter().all(|entry| sums.is_zero(entry)) => Ok(()),
            Map::Times(matrix) | Map::TimesLeft(matrix)
                if sums.shadows.is_empty()
                    && !is_tracked(matrix)
                    && let Some([from, to]) = runs(&mut sums.plain, sources, targets) =>
            {
                let items = reals(matrix)?;
                let matrix = product::matrix(&items, matrix.shape()[1]);
                let matrix = if backward { matrix.transpose() } else { matrix };
                let (x, y) = match term.map {
                    Map::TimesLeft(_) => (matrix, product::matrix(from, from.len() / matrix.ncols())),
                    _ => (product::matrix(from, matrix.nrows()), matrix),
                };
                product::add_product(&self.cx, x, y, to)
            }
            Map::Times(matrix) | Map::TimesLeft(matrix) => {
                let matrix = if backward { track::permute(&self.cx, matrix.clone(), &[1, 0])? } else { matrix.clone() };
                let (rows, columns, len) = (matrix.shape()[0], matrix.shape()[1], sources.len());
                let (x, y) = match term.map {
                    Map::TimesLeft(_) => (matrix, sums.read(sources, Layout::plain(&[columns, len / columns]))?),
                    _ => (sums.read(sources, Layout::plain(&[len / rows, rows]))?, matrix),
                };
                let changes = self.inner_product(&primitive(Primitive::Plus), &primitive(Primitive::Times), x, y)?;
                self.add(sums, targets, changes)
            }
        }
    }

    /// Adds changes to their entries, which may repeat. Each outer `∂` that tracks them records the additions.
    fn add(&mut self, sums: &mut Sums, targets: &Entries, changes: Value) -> Result<()> {
        let changes = self.levels.live(changes);
        let Some(level) = track::newest([&changes]) else {
            let changes = reals(&changes)?;
            match targets {
                Entries::Run(run) => sums.plain[run.clone()].iter_mut().zip(&*changes).for_each(|(sum, it)| *sum += it),
                _ => targets.iter().zip(&*changes).for_each(|(entry, change)| sums.plain[entry] += change),
            }
            return Ok(());
        };
        let (changes, shadow) = split(changes, level);
        if let (Some(shadow), Ok(tape)) = (shadow, self.tape(level)) {
            let (entries, first) = (sums.shadow(level)?, tape.entries as i32);
            // Each target gets one new entry, which its old one and all its changes add to.
            let mut old = Vec::new();
            for target in targets.iter() {
                if entries[target] < first {
                    old.push(entries[target]);
                    entries[target] = first.saturating_add(old.len() as i32 - 1);
                }
            }
            let old = Array::vector(old).into();
            let (new, _) = tape.allocate(&old)?;
            tape.record(Entries::of(&old)?, new, Map::Scale(Value::int(1)))?;
            let to = Entries::listed(limits::collect(targets.iter().map(|target| entries[target]))?.into());
            tape.record(Entries::of(&shadow)?, to, Map::Scale(Value::int(1)))?;
        }
        self.add(sums, targets, changes)
    }
}

/// The sums of two runs of entries that are apart.
fn runs<'a>(sums: &'a mut [f64], sources: &Entries, targets: &Entries) -> Option<[&'a mut [f64]; 2]> {
    let (Entries::Run(from), Entries::Run(to)) = (sources, targets) else { return None };
    sums.get_disjoint_mut([from.clone(), to.clone()]).ok()
}

/// `slopes` has one number for each entry, or one for all.
fn add_scaled(cx: &Context, sums: &mut [f64], sources: &Entries, targets: &Entries, slopes: &[f64]) -> Result<()> {
    if let Some([from, to]) = runs(sums, sources, targets) {
        return parallel::update(cx, to, 1, 2, |start, to| {
            let pairs = to.iter_mut().zip(&from[start..]);
            match *slopes {
                [slope] => pairs.for_each(|(sum, &change)| *sum += through(change, slope)),
                _ => pairs.zip(&slopes[start..]).for_each(|((sum, &change), &slope)| *sum += through(change, slope)),
            }
        });
    }
    let last = slopes.len() - 1;
    match (sources, targets) {
        (&Entries::Same { entry, .. }, Entries::Run(to)) if last == 0 => {
            let change = through(sums[entry], slopes[0]);
            sums[to.clone()].iter_mut().for_each(|sum| *sum += change);
        }
        // Each loop is compiled for its own kinds of entries.
        _ => with_entries!(sources, sources => with_entries!(targets, targets => {
            for (at, (source, target)) in sources.zip(targets).enumerate() {
                sums[target] += through(sums[source], slopes[at.min(last)]);
            }
        })),
    }
    Ok(())
}

fn carry(sums: &mut [f64], Lanes { len, stride, .. }: Lanes, slopes: &[f64], direction: Direction) {
    for (sums, slopes) in sums.chunks_mut(len * stride).zip(slopes.chunks(len * stride)) {
        let later = stride..sums.len();
        match direction {
            Direction::Forward => later.for_each(|at| sums[at] += through(sums[at - stride], slopes[at])),
            Direction::Backward => later.rev().for_each(|at| sums[at - stride] += through(sums[at], slopes[at])),
        }
    }
}

#[inline]
fn through(change: f64, slope: f64) -> f64 {
    if (change == 0.0) | (slope == 0.0) { 0.0 } else { change * slope }
}

impl Sums {
    pub fn with_room(count: usize) -> Result<Self> {
        Ok(Self { plain: limits::allocate(count)?, shadows: Vec::new() })
    }

    /// Copies some of another's sums to the end of these.
    pub fn append(&mut self, other: &Self, entries: &Entries) -> Result<()> {
        let start = self.plain.len();
        match entries {
            Entries::Run(run) => self.plain.extend_from_slice(&other.plain[run.clone()]),
            _ => self.plain.extend(entries.iter().map(|entry| other.plain[entry])),
        }
        self.shadows.iter_mut().for_each(|(_, shadow)| shadow.resize(start + entries.len(), 0));
        for (level, theirs) in &other.shadows {
            self.shadow(*level)?[start..].iter_mut().zip(entries.iter()).for_each(|(ours, at)| *ours = theirs[at]);
        }
        Ok(())
    }

    pub fn into_value(self, layout: Layout) -> Value {
        let plain = Array::new(layout.clone(), self.plain).into();
        let wrap = |value, (level, shadow)| track::wrap(level, value, Array::new(layout.clone(), shadow).into());
        self.shadows.into_iter().fold(plain, wrap)
    }

    pub fn read(&self, entries: &Entries, layout: Layout) -> Result<Value> {
        let mut part = Self::with_room(entries.len())?;
        part.append(self, entries)?;
        Ok(part.into_value(layout))
    }

    fn shadow(&mut self, level: usize) -> Result<&mut [i32]> {
        let at = self.shadows.partition_point(|it| it.0 < level);
        if self.shadows.get(at).is_none_or(|it| it.0 != level) {
            self.shadows.insert(at, (level, limits::collect(std::iter::repeat_n(0, self.plain.len()))?));
        }
        Ok(&mut self.shadows[at].1)
    }

    fn is_zero(&self, entry: usize) -> bool {
        self.plain[entry] == 0.0 && self.shadows.iter().all(|(_, shadow)| shadow[entry] == 0)
    }
}

/// The numbers of a simple value. One that isn't real is NaN.
pub fn reals(value: &Value) -> Result<Cow<'_, [f64]>> {
    let Value::Array(array) = value.plain() else { return Ok(vec![real(value.plain())].into()) };
    if let Some(floats) = array.as_slice() {
        return Ok(floats.into());
    }
    let kind = array.kind();
    Ok(with_buffer!(array.data(), items => limits::collect(items.iter().map(|it| real(&it.to_value(kind))))?).into())
}

#[inline]
fn real(atom: &Value) -> f64 {
    atom.as_real().unwrap_or(f64::NAN)
}
