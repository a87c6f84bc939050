//! Pairing the positions of two arguments, by the rules of agreement.

use burin_eval_core::{Error, Result, error};
use burin_layout::{Agreement, Along, Label, Layout};

use crate::{FILL, limits};

/// [`burin_layout::agree`], failing with LENGTH.
pub fn agree(left: &Layout, right: &Layout) -> Result<Agreement> {
    burin_layout::agree(left, right).map_err(|why| error!(Length, "{why}: the shapes are {left} and {right}"))
}

/// The error for a key that one axis would hold twice.
pub fn repeated_key(key: Label) -> Error {
    error!(Domain, "the key \"{key}\" would appear twice on one axis")
}

/// For each position of a result, the position to read in each argument.
pub struct Pairing {
    pub layout: Layout,
    left: Side,
    right: Side,
}

enum Side {
    Same,
    Only,
    Listed(Vec<usize>),
}

impl Pairing {
    pub fn new(left: &Layout, right: &Layout) -> Result<Self> {
        if right.rank() == 0 || left.rank() == 0 || left == right {
            let layout = if left.rank() == 0 { right } else { left }.clone();
            let side = |of: &Layout| if of.rank() == 0 { Side::Only } else { Side::Same };
            return Ok(Self { left: side(left), right: side(right), layout });
        }
        let Agreement { layout, left: along_left, right: along_right } = agree(left, right)?;
        let (left, right) = (Side::new(&layout, left, &along_left)?, Side::new(&layout, right, &along_right)?);
        Ok(Self { layout, left, right })
    }

    /// The row-major positions in the left and the right argument. One that lacks the key gives [`FILL`].
    #[inline]
    pub fn get(&self, at: usize) -> (usize, usize) {
        (self.left.get(at), self.right.get(at))
    }
}

impl Side {
    fn new(result: &Layout, own: &Layout, alongs: &[Along]) -> Result<Self> {
        let strides = own.strides();
        let mut positions = vec![0; result.count().min(1)];
        limits::check_count(result.count())?;
        for (along, &len) in alongs.iter().zip(result.shape()) {
            let offset = |at: usize| match along {
                Along::Stretch => 0,
                Along::Axis(axis) => at * strides[*axis],
                Along::Keyed(axis, from) => from[at].map_or(FILL, |at| at * strides[*axis]),
            };
            let mut longer = limits::allocate(positions.len() * len)?;
            longer.extend(positions.iter().flat_map(|base: &usize| (0..len).map(|at| base.saturating_add(offset(at)))));
            positions = longer;
        }
        Ok(Self::Listed(positions))
    }

    #[inline]
    fn get(&self, at: usize) -> usize {
        match self {
            Self::Same => at,
            Self::Only => 0,
            Self::Listed(positions) => positions[at],
        }
    }
}
