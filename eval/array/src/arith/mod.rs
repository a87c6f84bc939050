//! Arithmetic on whole arrays. A [`Graph`] of typed steps runs over blocks that stay in cache, so one call and a chain
//! of calls take the same route: one pass, with no temporary arrays, split across threads when it is large.
//!
//! The root of a graph is stored ([`Graph::map`]), folded ([`Graph::fold`]) or scanned ([`Graph::scan`]).

mod folding;
mod graph;
mod kernels;
mod lane;
mod machine;
pub mod math;
mod product;
mod sliding;
mod strip;
mod walk;

pub use folding::{Along, Fold};
pub use graph::{Binary, Constant, Elementary, Graph, Op, Reg, Routine, Step, Unary};
pub use kernels::{Number, extremes};
pub use lane::{Lane, Slice, SliceMut};
pub use product::extreme_product;
pub use sliding::Window;
pub use strip::has_wide_vectors;
pub use walk::{View, Walk};
