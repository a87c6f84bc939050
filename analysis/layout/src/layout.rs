//! An array's axes: their lengths, keys and names.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

use crate::{Keys, Label};

pub type Shape = SmallVec<[usize; 3]>;

/// A shape with its labels. A layout without labels allocates nothing up to rank 3.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    shape: Shape,
    /// One for each axis, or none if no axis has a label.
    labels: Option<Box<[Labels]>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Labels {
    name: Option<Label>,
    keys: Option<Keys>,
}

/// One axis, taken out of a layout. Collecting axes makes a layout again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axis {
    pub len: usize,
    pub name: Option<Label>,
    pub keys: Option<Keys>,
}

impl Axis {
    pub fn plain(len: usize) -> Self {
        Self { len, name: None, keys: None }
    }

    pub fn keyed(keys: Keys) -> Self {
        Self { len: keys.len(), name: None, keys: Some(keys) }
    }
}

impl Layout {
    /// The layout with no axes.
    pub fn scalar() -> Self {
        Self::default()
    }

    #[inline]
    pub fn vector(len: usize) -> Self {
        Self { shape: Shape::from_buf_and_len([len, 0, 0], 1), labels: None }
    }

    #[inline]
    pub fn plain(shape: &[usize]) -> Self {
        Self { shape: Shape::from_slice(shape), labels: None }
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The number of items. It saturates, so that an impossible size is refused when it is allocated.
    #[inline]
    pub fn count(&self) -> usize {
        self.shape.iter().fold(1, |count, &len| count.saturating_mul(len))
    }

    /// How many items apart neighbours are along each axis, in row-major order.
    pub fn strides(&self) -> Shape {
        let mut strides = Shape::from_elem(1, self.rank());
        for axis in (1..self.rank()).rev() {
            strides[axis - 1] = strides[axis].saturating_mul(self.shape[axis]);
        }
        strides
    }

    #[inline]
    pub fn has_labels(&self) -> bool {
        self.labels.is_some()
    }

    pub fn has_names(&self) -> bool {
        (0..self.rank()).any(|axis| self.name(axis).is_some())
    }

    #[inline]
    pub fn keys(&self, axis: usize) -> Option<&Keys> {
        self.labels.as_ref()?.get(axis)?.keys.as_ref()
    }

    #[inline]
    pub fn name(&self, axis: usize) -> Option<&Label> {
        self.labels.as_ref()?.get(axis)?.name.as_ref()
    }

    pub fn axis_named(&self, name: &str) -> Option<usize> {
        (0..self.rank()).find(|&axis| self.name(axis).is_some_and(|it| **it == *name))
    }

    pub fn axis(&self, axis: usize) -> Axis {
        Axis { len: self.shape[axis], name: self.name(axis).cloned(), keys: self.keys(axis).cloned() }
    }

    pub fn axes(&self) -> impl DoubleEndedIterator<Item = Axis> + ExactSizeIterator {
        (0..self.rank()).map(|axis| self.axis(axis))
    }

    /// The layout of some neighbouring axes, such as a frame or a cell.
    pub fn part(&self, axes: Range<usize>) -> Self {
        if self.has_labels() { axes.map(|axis| self.axis(axis)).collect() } else { Self::plain(&self.shape[axes]) }
    }

    /// These axes, then the other's.
    pub fn then(&self, other: &Self) -> Self {
        self.axes().chain(other.axes()).collect()
    }

    /// This layout with one axis replaced.
    pub fn with_axis(&self, at: usize, axis: Axis) -> Self {
        (0..self.rank()).map(|it| if it == at { axis.clone() } else { self.axis(it) }).collect()
    }

    pub fn without_axis(&self, at: usize) -> Self {
        (0..self.rank()).filter(|&it| it != at).map(|it| self.axis(it)).collect()
    }

    /// Adds a position to the end of an axis, in place. Fails with the key if the axis has it already.
    pub fn push(&mut self, axis: usize, key: Option<Label>) -> Result<(), Label> {
        if key.is_some() || self.keys(axis).is_some() {
            let labels = self.labels.get_or_insert_with(|| vec![Labels::default(); self.shape.len()].into());
            labels[axis].keys.get_or_insert_with(|| Keys::blank(self.shape[axis])).push(key)?;
        }
        self.shape[axis] += 1;
        Ok(())
    }
}

/// A name that several axes claim is dropped from all of them, and positions that all lack keys aren't keyed.
impl FromIterator<Axis> for Layout {
    fn from_iter<I: IntoIterator<Item = Axis>>(axes: I) -> Self {
        let axes: SmallVec<[Axis; 4]> = axes.into_iter().collect();
        let shape = axes.iter().map(|axis| axis.len).collect();
        if axes.iter().all(|axis| axis.name.is_none() && axis.keys.is_none()) {
            return Self { shape, labels: None };
        }
        let unique = |name: &Label| axes.iter().filter(|axis| axis.name.as_ref() == Some(name)).count() == 1;
        let labels = axes.iter().map(|axis| Labels {
            name: axis.name.clone().filter(unique),
            keys: axis.keys.clone().filter(|keys| keys.is_empty() || keys.keyed() > 0),
        });
        let labels: Box<[Labels]> = labels.collect();
        Self { shape, labels: labels.iter().any(|it| *it != Labels::default()).then_some(labels) }
    }
}

impl From<Axis> for Layout {
    fn from(axis: Axis) -> Self {
        Self::from_iter([axis])
    }
}

/// The shape as messages give it, such as `[2 3]` or `["row":2 3]`.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axes = self.axes().map(|Axis { len, name, .. }| match name {
            Some(name) => format!("\"{name}\":{len}"),
            None => len.to_string(),
        });
        write!(f, "[{}]", axes.collect::<Vec<_>>().join(" "))
    }
}
