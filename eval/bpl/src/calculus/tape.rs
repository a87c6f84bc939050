//! The record of linear steps that `∂` keeps.

use std::ops::Range;

use burin_array::{Array, Buffer, Data, Value, limits};
use burin_eval_core::{Result, bail};

use crate::operators::Lanes;

/// Entry 0 stands for every constant.
pub struct Tape {
    pub entries: usize,
    pub terms: Vec<Term>,
}

/// A linear function of some older entries, which adds to some newer ones.
pub struct Term {
    pub from: Entries,
    pub to: Entries,
    pub map: Map,
}

/// The values here may be tracked by an outer `∂`.
pub enum Map {
    /// Multiplies each entry by its own slope, or all by one.
    Scale(Value),
    /// Goes along each lane of the new entries, adding each to the next, times the slope for that next one.
    Carry(Box<Lanes>, Vec<f64>),
    /// Multiplies a matrix of entries by this matrix, which is on its right.
    Times(Value),
    /// Multiplies this matrix by a matrix of entries.
    TimesLeft(Value),
}

/// The entries of an array's numbers, in row-major order.
#[derive(Clone)]
pub enum Entries {
    Run(Range<usize>),
    Same {
        entry: usize,
        len: usize,
    },
    /// A shadow's own numbers. Those below 1 are constants.
    Listed(Buffer<i32>),
}

/// Runs generic code on an iterator over some entries.
macro_rules! with_entries {
    ($entries:expr, $iterator:ident => $body:expr) => {
        match $entries {
            Entries::Run(run) => {
                let $iterator = run.clone();
                $body
            }
            &Entries::Same { entry, len } => {
                let $iterator = (0..len).map(|_| entry);
                $body
            }
            Entries::Listed(ids) => {
                let $iterator = ids.iter().map(|&id| id.max(0) as usize);
                $body
            }
        }
    };
}
pub(super) use with_entries;

impl Tape {
    /// The most terms. A loop on single numbers makes one for each operation, and would otherwise fill the memory.
    const MAX_TERMS: usize = 1 << 26;

    pub fn new(entries: usize) -> Self {
        Self { entries, terms: Vec::new() }
    }

    /// New entries for the numbers of a result, and the shadow that names them.
    pub fn allocate(&mut self, result: &Value) -> Result<(Entries, Value)> {
        let (first, end) = (self.entries, self.entries + result.size());
        if end > i32::MAX as usize {
            bail!(Limit, "∂ can follow at most {} intermediate numbers", i32::MAX);
        }
        self.entries = end;
        let shadow = match result.is_atom() {
            true => Value::count(first),
            false => Array::new(result.layout().clone(), limits::collect(first as i32..end as i32)?).into(),
        };
        Ok((Entries::Run(first..end), shadow))
    }

    pub fn record(&mut self, from: Entries, to: Entries, map: Map) -> Result<()> {
        if self.terms.len() >= Self::MAX_TERMS {
            bail!(Limit, "∂ can follow at most {} operations", Self::MAX_TERMS);
        }
        limits::reserve(&mut self.terms, 1)?;
        self.terms.push(Term { from, to, map });
        Ok(())
    }
}

impl Entries {
    /// The entry of each number in a simple shadow.
    pub fn of(shadow: &Value) -> Result<Self> {
        let entry = |item: Value| item.as_whole().unwrap_or(0).max(0);
        match shadow.as_array().map(Array::data) {
            None => Ok(Self::Same { entry: entry(shadow.clone()) as usize, len: 1 }),
            Some(Data::I32(ids)) => Ok(Self::listed(ids.clone())),
            Some(_) => Ok(Self::listed(limits::collect(shadow.items().map(|it| entry(it) as i32))?.into())),
        }
    }

    pub fn constants(len: usize) -> Self {
        Self::Same { entry: 0, len }
    }

    /// Most lists are runs, which sweep faster and let the shadow be freed.
    pub fn listed(ids: Buffer<i32>) -> Self {
        // Without an early exit, the comparison runs on vectors.
        let rises = || ids.array_windows().fold(0, |any, [a, b]| any | b.wrapping_sub(*a).wrapping_sub(1)) == 0;
        match ids[..] {
            [first @ (1..), ..] if ids[ids.len() - 1].abs_diff(first) as usize + 1 == ids.len() && rises() => {
                Self::Run(first as usize..first as usize + ids.len())
            }
            _ => Self::Listed(ids),
        }
    }

    /// As many entries as a result has. The entry of an atom goes with each of them.
    pub fn stretched(self, len: usize) -> Self {
        if self.len() == len { self } else { Self::Same { entry: self.get(0), len } }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Same { len, .. } => *len,
            Self::Listed(ids) => ids.len(),
        }
    }

    #[inline]
    pub fn get(&self, at: usize) -> usize {
        match self {
            Self::Run(run) => run.start + at,
            Self::Same { entry, .. } => *entry,
            Self::Listed(ids) => ids[at].max(0) as usize,
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.len()).map(|at| self.get(at))
    }
}
