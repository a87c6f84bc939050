//! What a call gives a primitive besides its arguments.

use burin_array::Value;

/// The right operands of `⍠`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub axes: Option<Value>,
    pub fill: Option<Value>,
}

/// The argument that an inverse holds still while it solves for the other.
#[derive(Clone, Debug)]
pub enum Fixed {
    /// The call is monadic.
    None,
    Left(Value),
    Right(Value),
}
