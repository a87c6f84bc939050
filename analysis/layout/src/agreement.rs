//! How two arrays line up for a pervasive function, Each, or the frames of Rank.

use std::fmt;

use crate::{Axis, Keys, Layout, is_hidden};

/// The layout of the result, and how each argument runs along each of its axes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agreement {
    pub layout: Layout,
    pub left: Vec<Along>,
    pub right: Vec<Along>,
}

/// What an argument does along one axis of the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Along {
    /// It repeats.
    Stretch,
    /// It follows this axis of its own, position by position.
    Axis(usize),
    /// It gives these positions of this axis of its own, and fill where it lacks the key.
    Keyed(usize, Vec<Option<usize>>),
}

/// Why two axes can't pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disagreement {
    Lengths(usize, usize),
    /// Two keyed axes have these numbers of positions without keys.
    Unkeyed(usize, usize),
}

/// Axes with equal names pair first. The rest pair in order, except that different names never pair. A
/// hidden name counts as none beside a visible one.
pub fn agree(left: &Layout, right: &Layout) -> Result<Agreement, Disagreement> {
    let twin = |of: &Layout, axis: usize, among: &Layout| among.axis_named(of.name(axis)?);
    let mut free = (0..right.rank()).filter(|&axis| twin(right, axis, left).is_none());
    let mut unpaired = Vec::new();
    let mut axes = Vec::new();
    for l in 0..left.rank() {
        let partner = twin(left, l, right).or_else(|| {
            let r = free.next()?;
            let differ = left.name(l).zip(right.name(r)).is_some_and(|(a, b)| is_hidden(a) == is_hidden(b));
            unpaired.extend(differ.then_some(r));
            (!differ).then_some(r)
        });
        axes.push(match partner {
            Some(r) => pair((l, left.axis(l)), (r, right.axis(r)))?,
            None => (left.axis(l), Along::Axis(l), Along::Stretch),
        });
    }
    axes.extend(unpaired.into_iter().chain(free).map(|r| (right.axis(r), Along::Stretch, Along::Axis(r))));
    let (layout, left, right): (Vec<_>, _, _) = axes.into_iter().collect();
    Ok(Agreement { layout: layout.into_iter().collect(), left, right })
}

fn pair((l, left): (usize, Axis), (r, right): (usize, Axis)) -> Result<(Axis, Along, Along), Disagreement> {
    let name = left.name.into_iter().chain(right.name).min_by_key(|name| is_hidden(name));
    if let (Some(left), Some(right)) = (&left.keys, &right.keys)
        && left != right
    {
        let (keys, from_right) = unite(left, right)?;
        let from_left = (0..keys.len()).map(|at| (at < left.len()).then_some(at)).collect();
        return Ok((Axis { name, ..Axis::keyed(keys) }, Along::Keyed(l, from_left), Along::Keyed(r, from_right)));
    }
    Ok(match (left.len, right.len) {
        (a, b) if a == b => (Axis { len: a, name, keys: left.keys.or(right.keys) }, Along::Axis(l), Along::Axis(r)),
        (1, len) => (Axis { len, name, keys: right.keys }, Along::Stretch, Along::Axis(r)),
        (len, 1) => (Axis { len, name, keys: left.keys }, Along::Axis(l), Along::Stretch),
        (a, b) => return Err(Disagreement::Lengths(a, b)),
    })
}

/// The left's keys and then those only the right has, with the right's position for each.
fn unite(left: &Keys, right: &Keys) -> Result<(Keys, Vec<Option<usize>>), Disagreement> {
    let (left_unkeyed, right_unkeyed) = (left.len() - left.keyed(), right.len() - right.keyed());
    if left_unkeyed != right_unkeyed {
        return Err(Disagreement::Unkeyed(left_unkeyed, right_unkeyed));
    }
    let mut from_right: Vec<_> = left.positions_in(right).collect();
    let mut keys = left.clone();
    for (at, key) in right.iter().enumerate() {
        if key.is_some_and(|key| left.position(key).is_none()) && keys.push(key.cloned()).is_ok() {
            from_right.push(Some(at));
        }
    }
    Ok((keys, from_right))
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lengths(a, b) => write!(f, "lengths {a} and {b} don't agree"),
            Self::Unkeyed(a, b) => write!(f, "keyed axes with {a} and {b} unkeyed positions don't line up"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(axes: &[(&str, usize)]) -> Layout {
        axes.iter().map(|&(name, len)| Axis { len, name: Some(name.into()), keys: None }).collect()
    }

    fn record(keys: &[&str]) -> Layout {
        Axis::keyed(Keys::new(keys.iter().map(|&key| Some(key.into()))).unwrap()).into()
    }

    #[test]
    fn leading_axes_pair_and_length_one_stretches() {
        let agreed = agree(&Layout::plain(&[2, 1]), &Layout::plain(&[2, 0, 3])).unwrap();
        assert_eq!(agreed.layout.shape(), [2, 0, 3]);
        assert_eq!(agreed.left, [Along::Axis(0), Along::Stretch, Along::Stretch]);
        assert_eq!(agree(&Layout::plain(&[2, 3]), &Layout::vector(3)), Err(Disagreement::Lengths(2, 3)));
    }

    #[test]
    fn equal_names_pair_and_different_names_do_not() {
        let agreed = agree(&named(&[("i", 2), ("j", 3)]), &named(&[("k", 4), ("i", 2)])).unwrap();
        assert_eq!(agreed.layout, named(&[("i", 2), ("j", 3), ("k", 4)]));
        assert_eq!(agreed.right, [Along::Axis(1), Along::Stretch, Along::Axis(0)]);
    }

    #[test]
    fn a_hidden_name_yields_to_a_visible_one() {
        assert_eq!(agree(&named(&[("_i", 2)]), &named(&[("j", 2)])).unwrap().layout, named(&[("j", 2)]));
        assert_eq!(agree(&named(&[("_i", 2)]), &named(&[("_j", 2)])).unwrap().layout.rank(), 2);
    }

    #[test]
    fn keys_pair_by_key() {
        let agreed = agree(&record(&["p", "q"]), &record(&["q", "s"])).unwrap();
        assert_eq!(agreed.layout, record(&["p", "q", "s"]));
        assert_eq!(agreed.right, [Along::Keyed(0, vec![None, Some(0), Some(1)])]);
    }
}
